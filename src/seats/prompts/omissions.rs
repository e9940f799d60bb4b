//! What a model is told wherever something was left out of its context for lack of room.

use crate::code::text::counted;

/// The advice under a list whose later items did not fit.
pub const THERE_ARE_MORE: &str = "there are more";
/// The advice under a guidance file whose end did not fit.
pub const FILE_GOES_ON: &str = "the file goes on";
/// The first row of the commit messages, if the change has too many commits to list.
pub const EARLIER_COMMITS: &str = "(earlier commits are left out)";

/// The line under a block whose later rows did not fit. `advice` says how to see them.
pub fn cut_short(advice: &str) -> String {
    format!("Cut short: {advice}.\n")
}

/// The line that stands for the guidance files that are not shown.
pub fn guidance_files(count: usize) -> String {
    format!("Left out for length: {}.\n", counted(count, "more file"))
}

/// The last row of an outline that does not list every file.
pub fn outline_files(count: usize) -> String {
    format!("and {count} more files\n")
}

/// The last line of a survey that does not show every hunk.
pub fn hunks(count: usize) -> String {
    format!("Hunks not shown: {count}.\n")
}

/// The line that stands for the outputs of a notebook's cell, of which the first few are described.
pub fn cell_outputs(described: &[String]) -> String {
    format!("# (output, summarised: {})", described.join(" | "))
}
