//! The Markdown report of each contract: its template, its renderer and its validator.

pub mod editor_loop;
pub mod pr;
pub mod rereview;
pub mod rules;
pub mod skill;
pub mod staff;
