//! The formats that every contract shares.

pub mod github;
pub mod html;
pub mod patch;
pub mod sarif;
pub mod text;
