//! What is known of a value without running anything: its text, with a marker for each unknown
//! part.
//!
//! Markers are Unicode noncharacters, so a value can be joined, split and parsed again like any
//! text.

use crate::code::text::{WordList, words_and_numbers};
use crate::skills::text::starts_with_any;

/// Stands for some text that is not empty.
pub const UNKNOWN: &str = "\u{fdd0}";
/// Stands for some text, or none.
pub const MAYBE_EMPTY: &str = "\u{fdd1}";
/// Stands for what was downloaded from the address that follows it.
pub const FETCHED: &str = "\u{fdd2}";
/// Stands for the ids of whichever processes hold a port.
pub const PORT_HOLDERS: &str = "\u{fdd3}";
/// Stands for the ids of the processes with the name that follows it, or of all.
pub const PROCESSES: &str = "\u{fdd4}";
/// Stands for what a person answered.
pub const ANSWER: &str = "\u{fdd5}";
/// Divides the items of a list.
pub const LIST_SEPARATOR: &str = "\u{fdd6}";
/// The path of a fresh temporary folder.
pub const TEMPORARY: &str = "/tmp/\u{fdd0}";

const MAX_BYTES: usize = 1 << 16;
const CONSENT_WORDS: WordList = WordList("confirm confirmed confirmation approved consent yesno");
const WAIVER_WORDS: WordList = WordList("no skip without auto");

/// The value of a well-known environment variable.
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

/// Cuts a value to a fixed length, so that a variable that doubles itself cannot fill the memory.
pub fn bounded(mut value: String) -> String {
    value.truncate(value.floor_char_boundary(MAX_BYTES));
    value
}

/// Whether a value has no marker.
pub fn is_known(value: &str) -> bool {
    !value.contains(|letter| ('\u{fdd0}'..='\u{fdd6}').contains(&letter))
}

/// Whether nothing at all is known of a value.
pub fn is_wholly_unknown(value: &str) -> bool {
    value == UNKNOWN || value == MAYBE_EMPTY
}

/// Whether a value's origin matters, and passes to whatever is made from the value.
pub fn is_tracked(value: &str) -> bool {
    starts_with_any(value, &[FETCHED, PORT_HOLDERS, PROCESSES, ANSWER])
}

/// The value of what is downloaded from an address.
pub fn fetched_from(address: &str) -> String {
    format!("{FETCHED}{address}")
}

/// The address that a value was downloaded from, if it is a download.
pub fn download_address(value: &str) -> Option<&str> {
    let rest = value.trim_start().strip_prefix(FETCHED)?;
    Some(rest.split_whitespace().next().unwrap_or_default())
}

/// Whether the name of a function, a flag or a variable says that it holds a person's consent.
pub fn names_consent(name: &str) -> bool {
    let has = |list: WordList| words_and_numbers(name).any(|word| list.has_any_case(word));
    has(CONSENT_WORDS) && !has(WAIVER_WORDS)
}
