//! The built-in checks: one file or folder for each, which defines its `CHECK`.

pub mod committed_secret;
pub mod conflict_marker;
pub mod debug_leftover;
pub mod declared_path;
pub mod focused_test;
pub mod invisible_character;
pub mod long_file;
pub mod reviewer_instruction;
pub mod shared_mutation;
pub mod skill_defect;
pub mod swallowed_error;
pub mod syntax_error;
pub mod toothless_test;
pub mod unexecuted_regex;
pub mod unparsed_input;
pub mod unsafe_skill;
pub mod unused_marker;
