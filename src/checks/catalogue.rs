//! The list of built-in checks.

use super::builtin::{
    committed_secret, conflict_marker, debug_leftover, declared_path, focused_test,
    invisible_character, long_file, reviewer_instruction, shared_mutation, skill_defect,
    swallowed_error, syntax_error, toothless_test, unexecuted_regex, unparsed_input, unsafe_skill,
    unused_marker,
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
    &skill_defect::CHECK,
    &swallowed_error::CHECK,
    &syntax_error::CHECK,
    &toothless_test::CHECK,
    &unexecuted_regex::CHECK,
    &unparsed_input::CHECK,
    &unsafe_skill::CHECK,
    &unused_marker::CHECK,
];

/// The checks that judge an edit and not the code, and so have nothing to say of old code.
pub(super) static EDIT_CHECKS: &[&Check] = &[&long_file::CHECK, &unused_marker::CHECK];

/// Every built-in check, sorted by id.
pub fn catalogue() -> &'static [&'static Check] {
    CATALOGUE
}

/// The built-in check that has this id.
pub fn find(id: &str) -> Option<&'static Check> {
    catalogue().iter().copied().find(|check| check.id == id)
}
