//! What is known of a value without running anything: its text, with a mark for each unknown part.
//!
//! Marks are Unicode noncharacters, so a value can be joined, split and parsed again like any text.

/// Some text that is not empty.
pub const UNKNOWN: &str = "\u{fdd0}";
/// Some text, or none.
pub const MAYBE_EMPTY: &str = "\u{fdd1}";
/// What was downloaded from the address that follows.
pub const FETCHED: &str = "\u{fdd2}";
/// The ids of whichever processes hold a port.
pub const PORT_HOLDERS: &str = "\u{fdd3}";
/// The ids of the processes with the name that follows, or of all.
pub const PROCESSES: &str = "\u{fdd4}";
/// What a person answered.
pub const ANSWER: &str = "\u{fdd5}";
/// Parts the items of a list.
pub const NEXT: &str = "\u{fdd6}";
/// A fresh temporary folder.
pub const TEMPORARY: &str = "/tmp/\u{fdd0}";

const MAX_BYTES: usize = 1 << 16;

/// The folder that a well-known environment variable holds.
pub fn of_environment(name: &str) -> Option<&'static str> {
    Some(match name {
        "HOME" | "USERPROFILE" | "HOMEPATH" => "~",
        "APPDATA" | "LOCALAPPDATA" => "~/AppData",
        "PWD" | "CD" | "CLAUDE_PROJECT_DIR" | "GITHUB_WORKSPACE" | "CURDIR" => ".",
        "SYSTEMROOT" | "WINDIR" => "/Windows",
        "SYSTEMDRIVE" | "HOMEDRIVE" => "C:",
        "PROGRAMFILES" => "/Program Files",
        "TEMP" | "RUNNER_TEMP" => "/tmp",
        "SHELL" => "sh",
        "0" | "_" | "USER" | "USERNAME" | "BASH_SOURCE" | "PSSCRIPTROOT" | "$" | "!" | "RANDOM"
        | "CLAUDE_SKILL_DIR" | "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA" => UNKNOWN,
        _ => return None,
    })
}

/// A variable that doubles itself cannot fill the memory.
pub fn bounded(mut value: String) -> String {
    value.truncate(value.floor_char_boundary(MAX_BYTES));
    value
}

pub fn is_known(value: &str) -> bool {
    !value.contains(|letter| ('\u{fdd0}'..='\u{fdd6}').contains(&letter))
}

/// The address that a value was downloaded from, if it is a download.
pub fn source_of(value: &str) -> Option<&str> {
    Some(
        value
            .trim_start()
            .strip_prefix(FETCHED)?
            .split_whitespace()
            .next()
            .unwrap_or_default(),
    )
}

/// Whether the name of a function, a flag or a variable says that it holds a person's consent.
pub fn names_consent(name: &str) -> bool {
    use crate::code::text::{identifier_words, is_listed};

    let has = |list| identifier_words(name).any(|word| is_listed(list, word));
    has("confirm confirmed confirmation approved consent yesno") && !has("no skip without auto")
}
