//! The descriptions of a seat's tools, and the sentences in their answers.
//!
//! The descriptions are terse, as they are sent with every request. The advice for a mistaken call
//! is beside each tool, in `seats/tools/`.

use crate::code::text::counted;

/// Describes `read_file`.
pub const READ_FILE: &str =
    "Read a file, or lines start to end. With base, any tool sees the code from before the change.";
/// Describes `search`.
pub const SEARCH: &str = "Find exact text (no regex), optionally under a path.";
/// Describes `list_files`.
pub const LIST_FILES: &str = "List a folder.";
/// Describes `find_definition`.
pub const FIND_DEFINITION: &str = "Show a function or type.";
/// Describes `find_uses`.
pub const FIND_USES: &str = "Find the lines that use a name.";

/// Follows a symlink in a list of files.
pub const SYMLINK_MARK: &str = " (symlink)";
/// Follows a submodule in a list of files.
pub const SUBMODULE_MARK: &str = " (submodule)";
/// Follows a file that no model may read, in a list of files.
pub const WITHHELD_MARK: &str = " (withheld)";

/// The advice under a list of files that was cut short.
pub const FOR_FEWER_FILES: &str = "list a folder further down, or search";
/// The advice under a list of matches that was cut short.
pub const FOR_FEWER_MATCHES: &str = "give a `path`, or longer text";
/// The advice under a list of definitions that was cut short.
pub const FOR_FEWER_DEFINITIONS: &str = "give a `path`, or a name like `Type.method`";

/// The answer to a search that finds nothing.
pub const NO_MATCH: &str = "No match. The search is literal, and letter case counts.\n";
/// Ends the answer to a search when only part of the repository was pinned.
pub const PARTIAL_SEARCH: &str = "Only part of the repository can be searched.\n";
/// Opens the answer of `find_definition` when it falls back on a search.
pub const NO_DEFINITION: &str = "Found no such function or type, so searched for the name.\n";
/// The row that stands for the rest of a long definition.
pub const DEFINITION_GOES_ON: &str = "⋮ (cut short)";

/// The advice under a file that was cut short before `line`.
pub fn read_on(line: u32) -> String {
    format!("read on with start={line}")
}

/// Ends the answer to a search that had to skip some files.
pub fn not_searched(count: usize) -> String {
    let files = counted(count, "file");
    format!("Not searched, being too large or unreadable: {files}.\n")
}

/// Ends the answer of `find_definition` when it stopped after parsing `count` files.
pub fn stopped_after_files(count: usize) -> String {
    format!("Cut short after {count} files with that name: give a `path`.\n")
}
