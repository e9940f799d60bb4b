//! Checks: findings that need no model.
//!
//! A check only recognises a symptom. Whether the change brought it in, whether it lies in test
//! code and whether a marker answers it are settled here, alike for all.

mod check;
#[cfg(test)]
mod fixtures;
mod gap;
mod import;
mod leads;
#[cfg(test)]
mod manual;
mod markers;
mod novelty;
mod reading;
mod rule_rows;
mod run;
pub mod skill;
mod source;
mod survey;
mod test_modules;
mod whole_files;

mod committed_secret;
mod conflict_marker;
mod debug_leftover;
mod declared_path;
mod focused_test;
mod invisible_character;
mod long_file;
mod reviewer_instruction;
mod shared_mutation;
mod swallowed_error;
mod syntax_error;
mod toothless_test;
mod unexecuted_regex;
mod unparsed_input;
mod unused_marker;

pub use check::Check;
pub use committed_secret::{Exposure, LargeFiles, MESSAGE_PATH};
pub use gap::{Gap, GapKind, TOO_COMPLEX};
pub use import::{Checkout, Imported, import};
pub use leads::leads;
pub use markers::mentions_marker;
pub use rule_rows::run_rows;
pub use run::{Level, Outcome, OverridePolicy, Settings, run};
pub use unexecuted_regex::regex_inputs;
pub use whole_files::run_on_old_code;

static CATALOGUE: &[&Check] = &[
    &committed_secret::CHECK,
    &conflict_marker::CHECK,
    &debug_leftover::CHECK,
    &declared_path::CHECK,
    &focused_test::CHECK,
    &invisible_character::CHECK,
    &long_file::CHECK,
    &reviewer_instruction::CHECK,
    &shared_mutation::CHECK,
    &skill::DEFECT,
    &swallowed_error::CHECK,
    &syntax_error::CHECK,
    &toothless_test::CHECK,
    &unexecuted_regex::CHECK,
    &unparsed_input::CHECK,
    &skill::UNSAFE,
    &unused_marker::CHECK,
];

/// Every check, by id.
pub fn catalogue() -> &'static [&'static Check] {
    CATALOGUE
}

pub fn find(id: &str) -> Option<&'static Check> {
    catalogue().iter().copied().find(|check| check.id == id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_is_sorted_and_documented() {
        assert!(catalogue().is_sorted_by(|one, next| one.id < next.id));
        for check in catalogue() {
            let manual = check.manual();
            assert!(check.id.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'));
            assert!((10..80).contains(&check.summary.len()), "{}", check.id);
            assert!(manual.starts_with(&format!("# {}\n", check.id)));
            let sections: Vec<&str> = manual.split("\n## ").skip(1).collect();
            assert_eq!(sections.len(), 5, "{}", check.id);
            assert!(sections.iter().all(|section| section.len() > 40), "{}", check.id);
        }
    }
}
