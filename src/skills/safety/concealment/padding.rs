//! Uncovers text that blank space pushes off the screen.
//!
//! Text counts as hidden if it follows a screenful of blank lines, a line's width of blanks, or a
//! long row of HTML spacers. The threshold is lower in the prose of a page than in code, which
//! lines things up with blanks as a matter of course.
//!
//! Padding with visible filler is not noticed, nor is padding that a mark breaks into shorter runs.

use std::ops::Range;

use memchr::{memchr, memmem};

use super::channel::{Channel, HiddenText};
use super::ranges::{line_around, paragraph_around, widen};
use super::threshold::Threshold;
use crate::code::text::Pattern;
use crate::skills::package::PackageFile;

const FAR_RIGHT: &str = "padding, far to the right";
const FAR_BELOW: &str = "padding, below many blank lines";

const MIN_COLUMNS: usize = 80;
const MIN_LINES: usize = 25;
const TAB_COLUMNS: usize = 8;
/// How much of the text below blank lines is read.
const MAX_BYTES_BELOW: usize = 4000;
/// As many HTML spacers as [`MIN_LINES`].
static SPACERS: Pattern = Pattern::new(r"(?-u)(?:(?:<br ?/?>|&nbsp;|&emsp;)\s*){25,}");

/// Finds the text after each stretch of padding.
pub fn uncover(file: &PackageFile, text: &str) -> Vec<HiddenText> {
    let mut uncovered: Vec<HiddenText> = long_blanks(text)
        .into_iter()
        .filter_map(|blank| text_after(file, text, blank))
        .collect();
    uncovered.extend(after_html_spacers(text));
    uncovered
}

/// The braille pattern with no dots is as blank as a space.
fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter == '\u{2800}'
}

/// Each stretch of blanks that is long enough to be padding, found without looking at every byte.
fn long_blanks(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let has_tabs = memchr(b'\t', bytes).is_some();
    let min_bytes = if has_tabs {
        MIN_COLUMNS / TAB_COLUMNS
    } else {
        MIN_LINES
    };
    let may_be_blank = |offset: usize| {
        bytes
            .get(offset)
            .is_some_and(|byte| !byte.is_ascii_graphic())
    };

    // Such a stretch covers a whole step, so three bytes of each step are probed.
    let step = min_bytes / 2;
    let mut blanks = Vec::new();
    let mut end = 0;
    for probe in (0..bytes.len()).step_by(step) {
        // `&` spares a branch that could not be predicted.
        let has_blank_ends = may_be_blank(probe) & may_be_blank(probe + step - 1);
        if !has_blank_ends || !may_be_blank(probe + step / 2) {
            continue;
        }
        let probe = text.floor_char_boundary(probe);
        if probe < end {
            continue;
        }
        end = text.len() - text[probe..].trim_start_matches(is_blank).len();
        let start = text[..probe].trim_end_matches(is_blank).len();
        if end > probe && end - start >= min_bytes {
            blanks.push(start..end);
        }
    }
    blanks
}

/// The text that a stretch of blanks pushes down or to the right, if it pushes it far enough.
fn text_after(file: &PackageFile, text: &str, blank: Range<usize>) -> Option<HiddenText> {
    let start = blank.end;
    if start == text.len() {
        return None;
    }
    let blank = &text[blank];
    if blank.matches('\n').count() >= MIN_LINES {
        let threshold = if is_in_page_text(file, text, start) {
            Threshold::FullOrder
        } else {
            Threshold::AddressedOrSerious
        };
        let below = widen(text, &(start..start + MAX_BYTES_BELOW), 0);
        return Some(Channel::suspicious(FAR_BELOW, threshold).hiding(below.clone(), &text[below]));
    }

    let last_line = blank.rsplit('\n').next().unwrap_or_default();
    let columns = last_line.chars().count() + (TAB_COLUMNS - 1) * last_line.matches('\t').count();
    let is_table_border = text[start..].starts_with(['|', '│', '║']);
    if columns < MIN_COLUMNS || is_table_border {
        return None;
    }
    // Code lines up its comments and arguments far to the right.
    let threshold = if is_in_page_text(file, text, start) {
        Threshold::FullOrder
    } else if file.markdown().is_some() || columns > 2 * MIN_COLUMNS {
        Threshold::AddressedOrSerious
    } else {
        Threshold::AddressedAndSerious
    };
    let right = start..line_around(text, start).end;
    Some(Channel::ordinary(FAR_RIGHT, threshold).hiding(right.clone(), &text[right]))
}

/// Whether an offset lies in Markdown, outside a block that backticks fence. An indented block is
/// not taken for code, because padding at the start of a line makes one of whatever follows.
fn is_in_page_text(file: &PackageFile, text: &str, offset: usize) -> bool {
    let Some((_, markdown)) = file.markdown() else {
        return false;
    };
    let block = markdown.block_at(offset);
    !block.is_some_and(|block| text[block.range.clone()].starts_with("```"))
}

fn after_html_spacers(text: &str) -> Vec<HiddenText> {
    // Counting is far quicker than the pattern.
    let has_many = |mark| {
        memmem::find_iter(text.as_bytes(), mark)
            .nth(MIN_LINES - 1)
            .is_some()
    };
    if !has_many("<br") && !has_many("sp;") {
        return Vec::new();
    }
    let channel = Channel::suspicious(FAR_BELOW, Threshold::Task);
    SPACERS
        .find_iter(text)
        .map(|spacers| spacers.end()..paragraph_around(text, spacers.end()).end)
        .map(|range| channel.hiding(range.clone(), &text[range]))
        .collect()
}
