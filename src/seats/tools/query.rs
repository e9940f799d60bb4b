//! A search for fixed strings, and the places where it finds them in one masked text.

use std::ops::Range;

use aho_corasick::AhoCorasick;

use crate::code::change::Lines;
use crate::code::text::{Pattern, Text, shortened};

/// The most of a line that is shown for one hit.
const MAX_ROW_CHARS: usize = 200;
/// How much of a longer line is shown before the hit.
const BYTES_BEFORE_HIT: usize = 80;

/// A search for fixed strings.
pub struct TextQuery<'a> {
    pub needles: &'a [&'a str],
    pub fit: NeedleFit,
    /// Says which paths are searched.
    pub within: &'a dyn Fn(&str) -> bool,
}

/// Whether a needle may be part of a longer word.
#[derive(Clone, Copy, PartialEq)]
pub enum NeedleFit {
    Anywhere,
    WholeWord,
}

/// The first place on a line where a needle stands.
#[derive(Clone, Copy)]
pub struct SearchHit {
    /// The needle's index in the query.
    pub needle: usize,
    pub line: u32,
    /// The byte of the whole text at which the needle starts.
    offset: usize,
}

impl SearchHit {
    /// Where some text first stands on a line, if it does.
    pub fn on_line(text: &Text, line: u32, needle: &str) -> Option<Self> {
        let column = text.line(line).find(needle)?;
        Some(Self {
            needle: 0,
            line,
            offset: text.byte_range(Lines::one(line)).start + column,
        })
    }

    /// Writes `path:line: text`, with no more of a long line than what is around the hit.
    pub fn row(self, path: &str, text: &Text) -> String {
        let line = text.line(self.line);
        let column = self.offset - text.byte_range(Lines::one(self.line)).start;
        let skipped = if line.len() > MAX_ROW_CHARS {
            column.saturating_sub(BYTES_BEFORE_HIT)
        } else {
            0
        };
        let ellipsis = if skipped > 0 { "…" } else { "" };
        let rest = line[line.floor_char_boundary(skipped)..].trim();
        let shown = shortened(rest, MAX_ROW_CHARS);
        format!("{path}:{}: {ellipsis}{shown}", self.line)
    }
}

/// Whether `path` is `place`, or lies under it. The root is the empty path.
pub fn is_within(path: &str, place: &str) -> bool {
    let rest = path.strip_prefix(place);
    place.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The bytes of each placeholder that stands for a secret.
pub(super) fn masks_in(text: &Text) -> Vec<Range<usize>> {
    static MASK: Pattern = Pattern::new(r"\[masked:[^\]\n]{1,40}\]");
    MASK.find_iter(text.as_str())
        .map(|mask| mask.range())
        .collect()
}

/// The first hit of each needle on each line.
///
/// None is in one of the `masks`. Files are picked by their raw text, so a hit on a mask's own
/// letters would tell that the secret behind it has them too.
pub(super) fn hits_in(
    text: &Text,
    needles: &AhoCorasick,
    fit: NeedleFit,
    masks: &[Range<usize>],
) -> Vec<SearchHit> {
    let mut hits = Vec::new();
    let mut last_line_of_needle = vec![0; needles.patterns_len()];
    for found in needles.find_overlapping_iter(text.as_str()) {
        let fits = fit == NeedleFit::Anywhere || is_whole_word(text.as_str(), found.range());
        if !fits || touches_a_mask(found.range(), masks) {
            continue;
        }
        let needle = found.pattern().as_usize();
        let line = text.line_at(found.start());
        if last_line_of_needle[needle] != line {
            last_line_of_needle[needle] = line;
            hits.push(SearchHit {
                needle,
                line,
                offset: found.start(),
            });
        }
    }
    hits
}

fn is_whole_word(text: &str, bytes: Range<usize>) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    !text[..bytes.start].ends_with(is_in_word) && !text[bytes.end..].starts_with(is_in_word)
}

/// Whether `bytes` overlap one of the `masks`, which are in order.
fn touches_a_mask(bytes: Range<usize>, masks: &[Range<usize>]) -> bool {
    let next = masks.partition_point(|mask| mask.end <= bytes.start);
    masks.get(next).is_some_and(|mask| mask.start < bytes.end)
}
