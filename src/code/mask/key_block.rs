//! Private keys in PEM armour: as files, inside strings, or cut off by the edge of a hunk.

use std::collections::HashSet;
use std::ops::Range;

use super::secret::{Secret, reported_if};
use super::slices::{prefix_while, suffix_while};
use super::value;
use crate::code::finding::Confidence;

/// The end of a BEGIN or END line.
pub const KEYWORDS: [&str; 2] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"];
/// The kind of secret that a private key is.
pub const KIND: &str = "private key";
const DASHES: &str = "-----";
/// How many other words may stand between two lines of a key: headers, line numbers, `append`.
const MAX_WORDS_BETWEEN: usize = 16;

/// The base64 lines of one key, without the quotes, escapes and code between them.
#[derive(Debug)]
pub struct KeyBlock {
    lines: Vec<Range<usize>>,
    confidence: Option<Confidence>,
}

impl KeyBlock {
    /// The key as one secret, from its first line to its last.
    pub fn whole(&self) -> Option<Secret> {
        let range = self.lines.first()?.start..self.lines.last()?.end;
        Some(Secret {
            range,
            kind: KIND,
            confidence: self.confidence,
        })
    }

    /// Each line as a secret of its own, so that masking keeps what lies between them.
    pub fn lines(&self) -> impl Iterator<Item = Secret> {
        let confidence = self.confidence;
        self.lines.iter().map(move |line| Secret {
            range: line.clone(),
            kind: KIND,
            confidence,
        })
    }

    /// The offset at which the key's last line ends.
    pub fn end(&self) -> usize {
        self.lines.last().map_or(0, |line| line.end)
    }
}

/// The key after a BEGIN line or before an END line, given the keyword's place. Text before
/// `floor` belongs to an earlier key.
pub fn beside(text: &str, keyword: Range<usize>, floor: usize) -> Option<KeyBlock> {
    const MIN_FULL_LINE_BYTES: usize = 40;
    let in_label = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ';
    let label = keyword.start - suffix_while(&text[..keyword.start], usize::MAX, in_label).len();
    let start = if text[label..].starts_with("END") {
        start_of_body_before(text, label, floor)?
    } else {
        keyword.end
    };
    let lines = body_from(text, start);
    if lines.is_empty() {
        return None;
    }
    let is_real = lines
        .iter()
        .any(|line| line.len() >= MIN_FULL_LINE_BYTES && !is_made_up(&text[line.clone()]));
    let confidence = reported_if(is_real, Confidence::High);
    Some(KeyBlock { lines, confidence })
}

/// Where the body starts that the END line at `label` closes. It is found by going back from line
/// to line, but not past other armour or `floor`.
fn start_of_body_before(text: &str, label: usize, floor: usize) -> Option<usize> {
    let end = text[..label].trim_end_matches('-').len();
    let after_armour = text[..end].rfind(DASHES).map_or(0, |at| at + DASHES.len());
    let words: Vec<_> = words(text, after_armour.max(floor)..end).collect();
    let mut first = None;
    for (index, word) in words.iter().enumerate().rev() {
        if first.unwrap_or(words.len()) - index > MAX_WORDS_BETWEEN {
            break;
        }
        if is_body(&text[word.clone()]) {
            first = Some(index);
        }
    }
    Some(words[first?].start)
}

/// Finds hunks from the middle of a key: lines of PEM's width, with a gap before them and no
/// armour.
pub fn unarmoured(text: &str) -> impl Iterator<Item = KeyBlock> {
    const GAP: &[u8] = b"\n\n\n";
    let gaps = memchr::memmem::find_iter(text.as_bytes(), GAP);
    gaps.filter_map(|at| unarmoured_at(text, at + GAP.len()))
}

/// The full lines of a key that start at `gap_end`, if a blank line or the end of the text follows.
fn unarmoured_at(text: &str, gap_end: usize) -> Option<KeyBlock> {
    // A third or fourth blank line is skipped here, as the search for gaps does not overlap.
    let start = gap_end + prefix_while(&text[gap_end..], 2, |byte| byte == b'\n').len();
    let mut lines = text[start..].split_inclusive('\n');
    let full_lines = lines.by_ref().take_while(|line| is_full_line(line.trim()));
    let end = start + full_lines.map(str::len).sum::<usize>();
    let next_line = text[end..].lines().next().unwrap_or_default();
    // `take_while` has used up the next line, so this is the one after it.
    let has_armour = lines.next().is_some_and(|line| line.contains(DASHES));
    if end == start || !next_line.is_empty() || has_armour {
        return None;
    }
    Some(KeyBlock {
        lines: words(text, start..end).collect(),
        confidence: None,
    })
}

/// Whether a line is base64 of the width that PEM or OpenSSH wraps a key to.
fn is_full_line(line: &str) -> bool {
    matches!(line.len(), 64 | 70) && line.bytes().all(is_base64) && is_body(line)
}

/// The lines of the key whose body comes after `start`.
fn body_from(text: &str, start: usize) -> Vec<Range<usize>> {
    /// Within a key, any word of this length is one of its lines.
    const LONG_WORD_BYTES: usize = 60;
    /// An END line closes the key if at most so many words come between them.
    const MAX_WORDS_BEFORE_END: usize = 8;
    let end = text[start..]
        .find(DASHES)
        .map_or(text.len(), |at| start + at);
    let mut lines = Vec::new();
    let mut words_between = HashSet::new();
    let mut since_last: Vec<Range<usize>> = Vec::new();
    for word in words(text, start..end) {
        if is_body(&text[word.clone()]) || (!lines.is_empty() && word.len() >= LONG_WORD_BYTES) {
            words_between.extend(since_last.drain(..).map(|word| &text[word]));
            lines.push(word);
        } else if since_last.len() < MAX_WORDS_BETWEEN {
            since_last.push(word);
        } else {
            break;
        }
    }
    if lines.is_empty() {
        return lines;
    }

    // The last line may be as short as a word. It differs from the code between the other lines.
    let is_closed = since_last.len() <= MAX_WORDS_BEFORE_END && text[end..].starts_with("-----END");
    if !is_closed {
        since_last.truncate(1);
    }
    for range in since_last {
        let word = &text[range.clone()];
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        if (is_closed || looks_like_last_line(word)) && !words_between.contains(word) && !is_number
        {
            lines.push(range);
        }
    }
    lines
}

fn looks_like_last_line(word: &str) -> bool {
    let is_padded = word.len() >= 4 && word.ends_with('=');
    is_padded || (word.len() >= 8 && !value::is_wordy(word))
}

/// The runs of base64 in `range`. JSON's `\/` is part of a run; other escapes end one.
fn words(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut next = range.start;
    let runs = std::iter::from_fn(move || {
        let start = (next..bytes.len()).find(|&at| is_in_word(bytes, at))?;
        next = (start..bytes.len())
            .find(|&at| !is_in_word(bytes, at))
            .unwrap_or(bytes.len());
        Some(start..next)
    });
    runs.filter(move |run| bytes[run.clone()].iter().any(u8::is_ascii_alphanumeric))
}

fn is_in_word(bytes: &[u8], at: usize) -> bool {
    match bytes[at] {
        b'\\' => bytes.get(at + 1) == Some(&b'/'),
        b'n' | b'r' | b't' if at > 0 && bytes[at - 1] == b'\\' => false,
        byte => is_base64(byte),
    }
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}

/// Whether a run of base64 looks like a line of a key. Most keys' first line starts with `MII`.
fn is_body(word: &str) -> bool {
    let is_der = word.len() >= 12 && word.starts_with("MII");
    is_der
        || (word.len() >= 24
            && word.bytes().any(|byte| byte.is_ascii_uppercase())
            && word.bytes().any(|byte| byte.is_ascii_lowercase())
            && !value::is_plain_words(word))
}

fn is_made_up(line: &str) -> bool {
    value::is_example(line) || !value::is_varied(line)
}
