//! Private keys in PEM armour: as files, inside strings, or cut off by the edge of a hunk.

use std::collections::HashSet;
use std::ops::Range;

use super::input::prefix_while;
use super::{Secret, value};
use crate::code::finding::Confidence;

/// The end of a BEGIN or END line.
pub const KEYWORDS: [&str; 2] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"];
pub const KIND: &str = "private key";
const DASHES: &str = "-----";
/// How many other words may stand between two lines of a key: headers, line numbers, `append`.
const GLUE_LIMIT: usize = 16;

/// The base64 lines of one key, without the quotes, escapes and code between them.
#[derive(Debug)]
pub struct KeyBlock {
    lines: Vec<Range<usize>>,
    confidence: Option<Confidence>,
}

impl KeyBlock {
    pub fn whole(&self) -> Option<Secret> {
        let range = self.lines.first()?.start..self.lines.last()?.end;
        Some(Secret {
            range,
            kind: KIND,
            confidence: self.confidence,
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = Secret> {
        let confidence = self.confidence;
        self.lines.iter().map(move |line| Secret {
            range: line.clone(),
            kind: KIND,
            confidence,
        })
    }

    pub fn end(&self) -> usize {
        self.lines.last().map_or(0, |line| line.end)
    }
}

/// The key after a BEGIN line or before an END line, given the keyword's place. Text before
/// `floor` belongs to an earlier key.
pub fn beside(text: &str, keyword: Range<usize>, floor: usize) -> Option<KeyBlock> {
    let in_label = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || *byte == b' ';
    let label = keyword.start
        - text[..keyword.start]
            .bytes()
            .rev()
            .take_while(in_label)
            .count();
    let start = if text[label..].starts_with("END") {
        let end = text[..label].trim_end_matches('-').len();
        let earliest = text[..end]
            .rfind(DASHES)
            .map_or(0, |at| at + DASHES.len())
            .max(floor);
        let words: Vec<_> = words(text, earliest..end).collect();
        let mut first = None;
        for (index, word) in words.iter().enumerate().rev() {
            if first.unwrap_or(words.len()) - index > GLUE_LIMIT {
                break;
            }
            first = is_body(&text[word.clone()]).then_some(index).or(first);
        }
        words[first?].start
    } else {
        keyword.end
    };
    let lines = body_from(text, start);
    let is_whole_line = |line: &Range<usize>| line.len() >= 40 && !is_made_up(&text[line.clone()]);
    let confidence = lines.iter().any(is_whole_line).then_some(Confidence::High);
    (!lines.is_empty()).then_some(KeyBlock { lines, confidence })
}

/// Lines of PEM's width with a gap before them and no armour: a hunk from the middle of a key.
pub fn unarmoured(text: &str) -> impl Iterator<Item = KeyBlock> {
    let after_gaps = memchr::memmem::find_iter(text.as_bytes(), b"\n\n\n").map(|at| at + 3);
    after_gaps.filter_map(|start| {
        // A third or fourth blank line is skipped here, as the search does not overlap.
        let start = start + prefix_while(&text[start..], 2, |byte| byte == b'\n').len();
        let is_full = |line: &&str| {
            let line = line.trim();
            matches!(line.len(), 64 | 70) && line.bytes().all(is_base64) && is_body(line)
        };
        let mut lines = text[start..].split_inclusive('\n');
        let length: usize = lines.by_ref().take_while(is_full).map(str::len).sum();
        let is_cut = length > 0 && !lines.next().is_some_and(|line| line.contains(DASHES));
        let next = text[start + length..].lines().next().unwrap_or_default();
        (is_cut && next.is_empty()).then(|| KeyBlock {
            lines: words(text, start..start + length).collect(),
            confidence: None,
        })
    })
}

fn body_from(text: &str, start: usize) -> Vec<Range<usize>> {
    let end = text[start..]
        .find(DASHES)
        .map_or(text.len(), |at| start + at);
    let mut lines = Vec::new();
    let mut glue = HashSet::new();
    let mut since_last: Vec<Range<usize>> = Vec::new();
    for word in words(text, start..end) {
        if is_body(&text[word.clone()]) || (!lines.is_empty() && word.len() >= 60) {
            glue.extend(since_last.drain(..).map(|word| &text[word]));
            lines.push(word);
        } else if since_last.len() < GLUE_LIMIT {
            since_last.push(word);
        } else {
            break;
        }
    }
    // The last line is as short as a word. It differs from the code around the other lines.
    let is_closed = since_last.len() <= 8 && text[end..].starts_with("-----END");
    let is_last_line = |word: &str| {
        let is_padded = word.len() >= 4 && word.ends_with('=');
        let could_be = is_closed || is_padded || (word.len() >= 8 && !value::is_wordy(word));
        could_be && !glue.contains(word) && !word.bytes().all(|byte| byte.is_ascii_digit())
    };
    if !lines.is_empty() {
        since_last.truncate(if is_closed { 8 } else { 1 });
        lines.extend(
            since_last
                .into_iter()
                .filter(|word| is_last_line(&text[word.clone()])),
        );
    }
    lines
}

/// The runs of base64 in `range`. JSON's `\/` is part of a run; other escapes end one.
fn words(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let in_word = move |at: usize| match bytes[at] {
        b'\\' => bytes.get(at + 1) == Some(&b'/'),
        b'n' | b'r' | b't' if at > 0 && bytes[at - 1] == b'\\' => false,
        byte => is_base64(byte),
    };
    let mut next = range.start;
    let runs = std::iter::from_fn(move || {
        let start = (next..bytes.len()).find(|&at| in_word(at))?;
        next = (start..bytes.len())
            .find(|&at| !in_word(at))
            .unwrap_or(bytes.len());
        Some(start..next)
    });
    runs.filter(move |run| bytes[run.clone()].iter().any(u8::is_ascii_alphanumeric))
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}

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
