//! The headings above the blocks of context in a prompt.

/// Above the guidance that holds for every file.
pub const PROJECT_GUIDANCE: &str = "The project's guidance, to judge the change by:";
/// Above the guidance and the specs that bear on a seat's own files.
pub const FILE_GUIDANCE: &str = "Guidance and specs for these files, to judge the change by:";
/// Above the commit messages.
pub const COMMIT_MESSAGES: &str = "What the author says of the change, oldest first:";
/// Above the uses of the signatures that changed.
pub const CALLERS: &str = "Unchanged lines that name what the change alters or removes:";
/// Above the outline that opens a survey.
pub const OUTLINE: &str = "The changed files, and the definitions that change:";
/// Above the checks' findings.
pub const ALREADY_REPORTED: &str = "Already reported, so do not repeat these:";
