//! The descriptions of a seat's tools. They are terse, as they are sent with every request.

/// Describes `read_file`.
pub const READ_FILE: &str = "Read a file after the change, or lines start to end.";
/// Describes `search`.
pub const SEARCH: &str = "Find exact text (no regex), optionally under a path.";
/// Describes `list_files`.
pub const LIST_FILES: &str = "List a folder.";
/// Describes `find_definition`.
pub const FIND_DEFINITION: &str = "Show a function or type.";
/// Describes `find_uses`.
pub const FIND_USES: &str = "Find the lines that use a name.";
