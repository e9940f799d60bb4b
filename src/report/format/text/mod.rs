//! `--format text`: the report for a terminal.

pub mod review;
pub mod skills;
mod terminal;

pub use self::terminal::{Colour, LabelledLines};
