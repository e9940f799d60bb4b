//! Searches a text for a quote, with all white space left out of both.

use super::anchor::Anchor;
use crate::code::change::{Lines, Side};
use crate::code::text::Text;

/// Part of a line is evidence only from this many characters.
const SHORTEST_FRAGMENT: usize = 4;
/// How many lines `...` may stand for.
const LONGEST_ELISION: u32 = 200;
/// A quote may have one wrong character in this many. A shorter quote must be exact.
const CHARACTERS_PER_SLIP: usize = 8;
const SHORTEST_NEAR_MISS: usize = 12;
/// These two bound the time that one quote can take.
const LONGEST_NEAR_MISS: usize = 1000;
const MAX_PLACES_TRIED: usize = 64;

/// One side of a file without its white space.
pub struct CompactText<'a> {
    text: &'a Text,
    side: Side,
    content: String,
    /// Where each line ends in `content`.
    line_ends: Vec<usize>,
}

impl<'a> CompactText<'a> {
    pub fn of(text: &'a Text, side: Side) -> Self {
        let mut content = String::with_capacity(text.as_str().len());
        let mut line_ends = Vec::new();
        for (_, line) in text.lines() {
            content.extend(line.split_whitespace());
            line_ends.push(content.len());
        }
        Self {
            text,
            side,
            content,
            line_ends,
        }
    }

    /// Every place that has a record's quote as whole lines.
    pub fn relocate(&self, quote: &str) -> Vec<Lines> {
        // A record cuts a long line short, and marks the cut.
        let before_cut = quote
            .split_once("…\n")
            .map(|it| it.0)
            .or(quote.strip_suffix('…'));
        let piece: String = before_cut.unwrap_or(quote).split_whitespace().collect();
        if piece.is_empty() {
            return Vec::new();
        }
        let places = self.places(&piece).into_iter();
        places
            .filter(|it| it.is_whole || before_cut.is_some())
            .map(|it| it.lines)
            .collect()
    }

    /// Every place that has these pieces in order, each on a later line than the one before.
    pub(super) fn matches(&self, pieces: &[String]) -> Vec<Anchor> {
        let places: Vec<Vec<Anchor>> = pieces.iter().map(|piece| self.places(piece)).collect();
        let Some((first, later)) = places.split_first() else {
            return Vec::new();
        };
        let extend = |so_far: Anchor, places: &Vec<Anchor>| {
            let next = places
                .get(places.partition_point(|place| place.lines.first <= so_far.lines.last))?;
            let lines = Lines::new(so_far.lines.first, next.lines.last);
            (next.lines.first - so_far.lines.last <= LONGEST_ELISION)
                .then_some(Anchor { lines, ..so_far })
        };
        let whole_quote = first
            .iter()
            .filter_map(|&start| later.iter().try_fold(start, extend));
        whole_quote
            .filter(|anchor| self.text.knows(anchor.lines))
            .collect()
    }

    /// The places that differ from `piece` by a few characters, each with that edit distance.
    ///
    /// A piece with N slips that is cut into N + 1 parts has one part without any. So each part is
    /// looked for exactly, and only the text round it is compared.
    pub(super) fn near_misses(&self, piece: &str) -> Vec<(Anchor, usize)> {
        let length = piece.chars().count();
        if !(SHORTEST_NEAR_MISS..=LONGEST_NEAR_MISS).contains(&length) {
            return Vec::new();
        }
        let allowed = length / CHARACTERS_PER_SLIP;
        let cut = |number: usize| piece.floor_char_boundary(piece.len() * number / (allowed + 1));
        let mut starts = Vec::new();
        for number in 0..=allowed {
            let part = &piece[cut(number)..cut(number + 1)];
            let found = self.content.match_indices(part).take(MAX_PLACES_TRIED);
            starts.extend(found.map(|(at, _)| at.saturating_sub(cut(number))));
        }
        // The places that the most parts point at are the likeliest.
        starts.sort_unstable();
        let mut likeliest: Vec<&[usize]> = starts.chunk_by(|one, other| one == other).collect();
        likeliest.sort_by_key(|same| std::cmp::Reverse(same.len()));

        let mut misses = Vec::new();
        for same in likeliest.into_iter().take(MAX_PLACES_TRIED) {
            for (anchor, code) in self.spans_near(same[0], piece.len(), allowed) {
                if code.chars().count().abs_diff(length) > allowed {
                    continue;
                }
                let distance = strsim::levenshtein(piece, code);
                if distance <= allowed && self.text.knows(anchor.lines) {
                    misses.push((anchor, distance));
                }
            }
        }
        misses
    }

    /// What a quote of `length` bytes at about `start` may have meant: just those bytes, or the
    /// whole lines that begin and end within `slack` of them.
    fn spans_near(&self, start: usize, length: usize, slack: usize) -> Vec<(Anchor, &str)> {
        let start = self.content.floor_char_boundary(start);
        let end = self.content.floor_char_boundary(start + length);
        if end <= start + 2 * slack {
            return Vec::new();
        }
        let firsts = [start, start + slack].map(|offset| self.line_of(offset));
        let lasts = [end - 1, end - 1 - slack].map(|offset| self.line_of(offset));
        let anchor = |first, last, is_whole| Anchor {
            side: self.side,
            lines: Lines::new(first, last),
            is_whole,
        };
        let mut spans = vec![(
            anchor(firsts[1], lasts[1], false),
            &self.content[start..end],
        )];
        for first in firsts {
            for last in lasts {
                let code = &self.content[self.end_of(first - 1)..self.end_of(last)];
                spans.push((anchor(first, last, true), code));
            }
        }
        spans.dedup();
        spans
    }

    fn places(&self, piece: &str) -> Vec<Anchor> {
        let is_line_end =
            |offset: usize| offset == 0 || self.line_ends.binary_search(&offset).is_ok();
        let mut places = Vec::new();
        for (start, _) in self.content.match_indices(piece) {
            let end = start + piece.len();
            let is_whole = is_line_end(start) && is_line_end(end);
            if is_whole || piece.len() >= SHORTEST_FRAGMENT {
                let lines = Lines::new(self.line_of(start), self.line_of(end - 1));
                places.push(Anchor {
                    side: self.side,
                    lines,
                    is_whole,
                });
            }
        }
        places
    }

    fn line_of(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| end <= offset) as u32 + 1
    }

    /// Where a line ends in `content`. Line 0 ends at its start.
    fn end_of(&self, line: u32) -> usize {
        line.checked_sub(1)
            .map_or(0, |index| self.line_ends[index as usize])
    }
}
