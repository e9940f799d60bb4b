//! The list of built-in checks.

use super::builtin::{
    committed_secret, conflict_marker, debug_leftover, declared_path, focused_test,
    invisible_character, long_file, reviewer_instruction, shared_mutation, skill_changes,
    swallowed_error, syntax_error, toothless_test, unexecuted_regex, unparsed_input, unused_marker,
};
use super::engine::Check;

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
    &skill_changes::DEFECT,
    &swallowed_error::CHECK,
    &syntax_error::CHECK,
    &toothless_test::CHECK,
    &unexecuted_regex::CHECK,
    &unparsed_input::CHECK,
    &skill_changes::UNSAFE,
    &unused_marker::CHECK,
];

/// Every check, by id.
pub fn catalogue() -> &'static [&'static Check] {
    CATALOGUE
}

pub fn find(id: &str) -> Option<&'static Check> {
    catalogue().iter().copied().find(|check| check.id == id)
}
