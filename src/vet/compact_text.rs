//! Searches a text for a quote, with all white space left out of both.

use std::cmp::Reverse;

use memchr::memmem;

use crate::code::change::{Lines, Side};
use crate::code::text::Text;

/// Part of a line is evidence only from this length.
const MIN_FRAGMENT_BYTES: usize = 4;
/// How many lines `...` may stand for.
const MAX_ELIDED_LINES: u32 = 200;
/// A near miss may have one wrong character in this many.
const CHARS_PER_TYPO: usize = 8;
/// A shorter quote must be exact.
const MIN_NEAR_MISS_CHARS: usize = 12;
/// A longer quote must be exact too, which bounds the time of one comparison.
const MAX_NEAR_MISS_CHARS: usize = 1000;
/// The most places that are compared with one quote.
const MAX_PLACES_TRIED: usize = 64;

/// The lines of a file at which a quote stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct QuoteMatch {
    pub side: Side,
    pub lines: Lines,
    /// Whether the quote is whole lines, and not a fragment.
    pub is_whole: bool,
}

/// One side of a file without its white space.
pub struct CompactText {
    side: Side,
    content: String,
    /// Where each line ends in `content`.
    line_ends: Vec<usize>,
    /// The lines that a patch does not show, in order.
    unknown_lines: Vec<u32>,
}

impl CompactText {
    /// Strips the white space from `text`, which is a file's text on `side`.
    pub fn new(text: &Text, side: Side) -> Self {
        let mut content = String::with_capacity(text.as_str().len());
        let mut line_ends = Vec::new();
        for (_, line) in text.lines() {
            content.extend(line.split_whitespace());
            line_ends.push(content.len());
        }
        let mut unknown_lines = Vec::new();
        if !text.is_whole() {
            unknown_lines.extend((1..=text.line_count()).filter(|&it| !text.knows(Lines::one(it))));
        }
        Self {
            unknown_lines,
            side,
            content,
            line_ends,
        }
    }

    /// Every place that has a record's quote as whole lines, and overlaps `near`.
    pub fn relocate(&self, quote: &str, near: Lines) -> Vec<Lines> {
        // A record cuts a long line short, and marks the cut.
        let before_cut = match quote.split_once("…\n") {
            Some((before, _)) => Some(before),
            None => quote.strip_suffix('…'),
        };
        let piece: String = before_cut.unwrap_or(quote).split_whitespace().collect();
        if piece.is_empty() {
            return Vec::new();
        }
        self.places(&piece, near)
            .into_iter()
            .filter(|place| place.is_whole || before_cut.is_some())
            .map(|place| place.lines)
            .collect()
    }

    /// Every place that has these pieces in order, each on a later line than the one before. Only
    /// the pieces that overlap `near` count.
    pub(super) fn matches(&self, pieces: &[String], near: Lines) -> Vec<QuoteMatch> {
        let places: Vec<Vec<QuoteMatch>> = pieces
            .iter()
            .map(|piece| self.places(piece, near))
            .collect();
        let Some((first_piece, later_pieces)) = places.split_first() else {
            return Vec::new();
        };
        first_piece
            .iter()
            .filter_map(|&start| extended_over(start, later_pieces))
            .filter(|found| self.knows(found.lines))
            .collect()
    }

    /// The places that differ from `piece` by a few characters, each with that edit distance.
    pub(super) fn near_misses(&self, piece: &str) -> Vec<(QuoteMatch, usize)> {
        let length = piece.chars().count();
        if !(MIN_NEAR_MISS_CHARS..=MAX_NEAR_MISS_CHARS).contains(&length) {
            return Vec::new();
        }
        let max_typos = length / CHARS_PER_TYPO;
        let mut misses = Vec::new();
        for start in self.likely_starts(piece, max_typos) {
            for (found, code) in self.spans_near(start, piece.len(), max_typos) {
                if code.chars().count().abs_diff(length) > max_typos {
                    continue;
                }
                let distance = strsim::levenshtein(piece, code);
                if distance <= max_typos && self.knows(found.lines) {
                    misses.push((found, distance));
                }
            }
        }
        misses
    }

    /// The offsets at which a near miss of `piece` may start, likeliest first.
    ///
    /// A piece with N typos that is cut into N + 1 parts has one part without any. So each part is
    /// looked for exactly, and each place where it is found votes for a start.
    fn likely_starts(&self, piece: &str, max_typos: usize) -> Vec<usize> {
        let parts = max_typos + 1;
        let start_of_part = |part: usize| piece.floor_char_boundary(piece.len() * part / parts);
        let mut votes = Vec::new();
        for part in 0..parts {
            let offset = start_of_part(part);
            let text = &piece[offset..start_of_part(part + 1)];
            for (at, _) in self.content.match_indices(text).take(MAX_PLACES_TRIED) {
                votes.push(at.saturating_sub(offset));
            }
        }
        votes.sort_unstable();
        let mut votes_by_start: Vec<&[usize]> = votes.chunk_by(usize::eq).collect();
        votes_by_start.sort_by_key(|votes| Reverse(votes.len()));
        let likeliest = votes_by_start.into_iter().take(MAX_PLACES_TRIED);
        likeliest.map(|votes| votes[0]).collect()
    }

    /// What a quote of `length` bytes at about `start` may have meant: just those bytes, or the
    /// whole lines that begin and end within `slack` of them.
    fn spans_near(&self, start: usize, length: usize, slack: usize) -> Vec<(QuoteMatch, &str)> {
        let start = self.content.floor_char_boundary(start);
        let end = self.content.floor_char_boundary(start + length);
        if end <= start + 2 * slack {
            return Vec::new();
        }
        let outer = Lines::new(self.line_of(start), self.line_of(end - 1));
        let inner = Lines::new(self.line_of(start + slack), self.line_of(end - 1 - slack));

        let mut spans = vec![(self.match_at(inner, false), &self.content[start..end])];
        for first in [outer.first, inner.first] {
            for last in [outer.last, inner.last] {
                let code = &self.content[self.end_of(first - 1)..self.end_of(last)];
                spans.push((self.match_at(Lines::new(first, last), true), code));
            }
        }
        spans.dedup();
        spans
    }

    /// Every place that has exactly this piece and overlaps `near`, in order.
    fn places(&self, piece: &str, near: Lines) -> Vec<QuoteMatch> {
        let line_count = self.line_ends.len() as u32;
        let from = self.end_of(near.first.saturating_sub(1).min(line_count));
        let from = from.saturating_sub(piece.len());
        let to = (self.end_of(near.last.min(line_count)) + piece.len()).min(self.content.len());
        let mut places = Vec::new();
        let mut next = from;
        let finder = memmem::Finder::new(piece);
        while let Some(distance) = self
            .content
            .as_bytes()
            .get(next..to)
            .and_then(|it| finder.find(it))
        {
            let start = next + distance;
            let end = start + piece.len();
            let is_whole = self.is_between_lines(start) && self.is_between_lines(end);
            let lines = Lines::new(self.line_of(start), self.line_of(end - 1));
            if lines.overlaps(near) && (is_whole || piece.len() >= MIN_FRAGMENT_BYTES) {
                places.push(self.match_at(lines, is_whole));
            }
            // One that lies just outside must not hide the next, which may start within it.
            next = if lines.overlaps(near) { end } else { start + 1 };
        }
        places
    }

    /// Whether a patch shows all of these lines.
    fn knows(&self, lines: Lines) -> bool {
        let next = self.unknown_lines.partition_point(|&it| it < lines.first);
        self.unknown_lines
            .get(next)
            .is_none_or(|&it| it > lines.last)
    }

    fn match_at(&self, lines: Lines, is_whole: bool) -> QuoteMatch {
        QuoteMatch {
            side: self.side,
            lines,
            is_whole,
        }
    }

    fn is_between_lines(&self, offset: usize) -> bool {
        offset == 0 || self.line_ends.binary_search(&offset).is_ok()
    }

    /// The line that a byte of `content` is on.
    fn line_of(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| end <= offset) as u32 + 1
    }

    /// Where a line ends in `content`. Line 0 ends at its start.
    fn end_of(&self, line: u32) -> usize {
        match line {
            0 => 0,
            _ => self.line_ends[line as usize - 1],
        }
    }
}

/// Extends the match of a quote's first piece over the nearest place of each later one. `None` if a
/// piece does not follow, or is too far on.
fn extended_over(mut found: QuoteMatch, later_pieces: &[Vec<QuoteMatch>]) -> Option<QuoteMatch> {
    for places in later_pieces {
        let passed = places.partition_point(|place| place.lines.first <= found.lines.last);
        let next = places.get(passed)?;
        if next.lines.first - found.lines.last > MAX_ELIDED_LINES {
            return None;
        }
        found.lines = Lines::new(found.lines.first, next.lines.last);
    }
    Some(found)
}
