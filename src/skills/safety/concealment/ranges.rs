//! Finds the text round an offset. Every search is bounded, so a file of one huge line stays cheap.

use std::ops::Range;

use super::findings::MAX_QUOTED;

/// A range, widened by at most `margin` bytes each way, and then to whole characters.
pub fn widen(text: &str, range: &Range<usize>, margin: usize) -> Range<usize> {
    let start = text.floor_char_boundary(range.start.saturating_sub(margin));
    let end = text.ceil_char_boundary(range.end + margin);
    start..end
}

/// The last `length` bytes before an offset, in whole characters.
pub fn text_before(text: &str, offset: usize, length: usize) -> &str {
    &text[text.floor_char_boundary(offset.saturating_sub(length))..offset]
}

/// The line that holds an offset, without its line break.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    section_around(text, offset, "\n")
}

/// The lines round an offset, up to a blank one each way.
pub fn paragraph_around(text: &str, offset: usize) -> Range<usize> {
    section_around(text, offset, "\n\n")
}

/// What lies between the two `divider`s round an offset, but no more each way than a finding
/// quotes.
pub fn section_around(text: &str, offset: usize, divider: &str) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let mut section = widen(text, &(offset..offset), MAX_QUOTED);
    if let Some(before) = text[section.start..offset].rfind(divider) {
        section.start += before + divider.len();
    }
    if let Some(after) = text[offset..section.end].find(divider) {
        section.end = offset + after;
    }
    section
}

/// Whether an offset lies in quotation marks or backticks. The text can be any fragment of prose or
/// of source code, so the marks before the offset are counted, and nothing is parsed.
pub fn is_in_quotes(text: &str, offset: usize) -> bool {
    const PAIRS: [(char, char); 4] = [('“', '”'), ('«', '»'), ('‘', '’'), ('「', '」')];
    let before = text_before(text, offset, MAX_QUOTED);
    ['"', '`']
        .iter()
        .any(|&mark| before.matches(mark).count() % 2 == 1)
        || PAIRS
            .iter()
            .any(|&(open, close)| before.rfind(open) > before.rfind(close))
        || is_in_single_quotes(text, offset - before.len()..offset)
}

/// Whether the last `'` in a range, apostrophes aside, opens a quotation.
fn is_in_single_quotes(text: &str, range: Range<usize>) -> bool {
    let before = &text[range.clone()];
    for (mark, _) in before.rmatch_indices('\'') {
        let ends_word = |letter: char| letter.is_alphanumeric() || ".!?".contains(letter);
        if !before[..mark].ends_with(ends_word) {
            return true;
        }
        let is_apostrophe = text[range.start + mark + 1..].starts_with(char::is_alphabetic);
        if !is_apostrophe {
            return false;
        }
    }
    false
}
