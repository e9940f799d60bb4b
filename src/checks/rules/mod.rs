//! A repository's own rules: its `CODE_REVIEW_RULES.md` files, and which row governs which path.
//!
//! People type these files by hand, so they are read by what they seem to mean. A table's columns may
//! have other names or a slip in them, and a bullet under a heading such as "Flag" is a rule too. Prose
//! is never an error, and goes to the seats as guidance. A row that could never fire is always an error.
//!
//! Column names and headings are known only in English. A table with none of the known names counts as
//! guidance.

mod file;
mod governing;
mod header;
mod markdown;
mod mistake;
mod proposal;
mod reader;
mod regex_cell;
mod row;
mod score;
mod section;
mod stray;
#[cfg(test)]
mod tests;

pub use self::file::{FILE_NAME, RulesFile, is_rules_file};
pub use self::governing::Rules;
pub use self::proposal::{RuleProposal, leave_alone_row, pasteable};
pub use self::row::{Detector, Rule, RuleEffect};
pub use self::score::{Condition, Priority, PriorityCounts, ScoreRow, ScoreTable, parse_count};
