//! Checks: findings that need no model.
//!
//! A check only recognises a symptom. Whether the change brought it in, whether it lies in test
//! code and whether a marker answers it are settled here, alike for all.

mod builtin;
mod catalogue;
mod engine;
#[cfg(test)]
mod fixtures;
mod import;
mod leads;
#[cfg(test)]
mod manual;
mod rules;

pub use self::builtin::committed_secret::{Exposure, LargeFiles, MESSAGE_PATH};
pub use self::builtin::skill_changes::of_change;
pub use self::builtin::unexecuted_regex::regex_inputs;
pub use self::catalogue::{catalogue, find};
pub use self::engine::{
    CheckResults, CheckSettings, CheckSeverity, Gap, GapKind, OverridePolicy, TOO_COMPLEX,
    mentions_marker, run, run_on_old_code, run_rows,
};
pub use self::import::{ImportRoot, Imported, import};
pub use self::leads::leads;
pub use self::rules::{
    Condition, FILE_NAME, Priority, PriorityCounts, Proposal, Rule, RuleEffect, Rules, RulesFile,
    ScoreRow, ScoreTable, is_rules_file, leave_alone_row, number, pasteable,
};

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn the_catalogue_is_sorted_and_documented() {
        assert!(catalogue().is_sorted_by(|one, next| one.id < next.id));
        for check in catalogue() {
            let manual = check.manual();
            assert!(
                check
                    .id
                    .bytes()
                    .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            );
            assert!((10..80).contains(&check.summary.len()), "{}", check.id);
            assert!(manual.starts_with(&format!("# {}\n", check.id)));
            let sections: Vec<&str> = manual.split("\n## ").skip(1).collect();
            assert_eq!(sections.len(), 5, "{}", check.id);
            assert!(
                sections.iter().all(|section| section.len() > 40),
                "{}",
                check.id
            );
        }
    }
}
