//! Checks: findings that need no model.
//!
//! - `builtin` has one file or folder for each check, and `catalogue` lists them. A check only
//!   recognises a symptom.
//! - `engine` runs the checks that it is given. It decides, alike for all of them, whether the
//!   change brought a symptom in, whether it lies in test code, and whether a marker silences it.
//! - `run` hands the catalogue to the engine.
//! - `rules` reads a repository's own rules, and `import` reads other linters' results.

mod builtin;
mod catalogue;
mod engine;
#[cfg(test)]
mod fixtures;
mod import;
#[cfg(test)]
mod manual;
mod rules;
mod run;
#[cfg(test)]
mod tests;

pub use self::builtin::committed_secret::{Exposure, LargeFiles, MESSAGE_PATH};
pub use self::builtin::unexecuted_regex::regex_inputs;
pub use self::catalogue::{catalogue, find};
pub use self::engine::{
    CheckResults, CheckSettings, CheckSeverity, Gap, GapKind, OverridePolicy, TOO_COMPLEX,
    mentions_marker, run_rows,
};
pub use self::import::{ImportRoot, Imported, import};
pub use self::rules::{
    Condition, FILE_NAME, Priority, PriorityCounts, Rule, RuleEffect, RuleProposal, Rules,
    RulesFile, ScoreRow, ScoreTable, is_rules_file, leave_alone_row, parse_count, pasteable,
};
pub use self::run::{run, run_on_old_code, run_on_skills};
