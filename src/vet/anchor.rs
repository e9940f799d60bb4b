//! Finds the lines that a quote was taken from.
//!
//! White space is ignored, and so is whatever a model copies along with the code. The code itself
//! must be there: nothing is matched by likeness.

use std::cmp::Reverse;

use crate::change::{FileChange, Lines, Side, Text};
use crate::util::Pattern;

/// Part of a line is evidence only from this many characters.
const SHORTEST_FRAGMENT: usize = 4;
/// How many lines `...` may stand for.
const LONGEST_ELISION: u32 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Anchor {
    pub side: Side,
    pub lines: Lines,
    /// Whether the quote is whole lines, and not a fragment.
    pub is_whole: bool,
}

/// Of several matches: whole lines before fragments, then added, removed and untouched lines in
/// that order. The claimed line only breaks ties.
pub(super) fn find(file: &FileChange, quote: &str, hint: Option<u32>) -> Option<Anchor> {
    let sides = [Side::Head, Side::Base].map(|side| Some((side, Squeezed::of(file.text(side)?))));
    let rank = |anchor: &Anchor| {
        let is_hinted = hint.is_some_and(|line| anchor.lines.overlaps(Lines::one(line)));
        let standing = match anchor.side {
            Side::Head if file.changes(Side::Head, anchor.lines) => 3,
            Side::Head if is_hinted => 2,
            Side::Base => 1,
            Side::Head => 0,
        };
        let distance = hint.unwrap_or(0).abs_diff(anchor.lines.first);
        (anchor.is_whole || is_hinted, standing, Reverse(distance))
    };
    readings(quote).iter().find_map(|reading| {
        let all = sides.iter().flatten().flat_map(|(side, text)| text.matches(*side, reading));
        all.filter(|anchor| anchor.side == Side::Head || file.changes(Side::Base, anchor.lines))
            .max_by_key(rank)
    })
}

/// Every place on one side that has a record's quote as whole lines. At the base, only removed ones.
pub fn relocate(file: &FileChange, side: Side, quote: &str) -> Vec<Lines> {
    // A record cuts a long line short, and marks the cut.
    let (known, is_cut) = quote
        .split_once("…\n")
        .map(|it| it.0)
        .or(quote.strip_suffix('…'))
        .map_or((quote, false), |it| (it, true));
    let piece: String = known.split_whitespace().collect();
    let Some(text) = file.text(side).filter(|_| !piece.is_empty()) else { return Vec::new() };
    let places = Squeezed::of(text)
        .places(side, &piece)
        .into_iter()
        .filter(|place| place.is_whole || is_cut);
    places
        .map(|place| place.lines)
        .filter(|&lines| side == Side::Head || file.changes(side, lines))
        .collect()
}

/// The ways to read a quote, most literal first. Each is a list of pieces, parted where the quote
/// elides lines.
pub(super) fn readings(quote: &str) -> Vec<Vec<String>> {
    static NUMBER: Pattern = Pattern::new(r"^\s*L?[0-9]+\s*[|:→]?");
    let lines: Vec<&str> = quote.trim().lines().collect();
    let unfenced: Vec<&str> = match lines[..] {
        [line] => vec![line.trim_matches('`')],
        _ => lines.iter().copied().filter(|line| !line.trim_start().starts_with("```")).collect(),
    };
    let unnumbered: Vec<&str> = unfenced
        .iter()
        .map(|line| &line[NUMBER.find(line).map_or(0, |number| number.end())..])
        .collect();
    let one_side = |dropped: char, kept: char| -> Vec<&str> {
        let lines = unnumbered
            .iter()
            .map(|line| line.trim_start())
            .filter(|line| !line.starts_with(dropped));
        lines.map(|line| line.strip_prefix(kept).unwrap_or(line)).collect()
    };
    let (new_side, old_side) = (one_side('-', '+'), one_side('+', '-'));
    // Code that itself starts with `-`, such as a YAML list, behind an added line's margin.
    let unmarked = one_side('\0', '+');

    let mut readings: Vec<Vec<String>> = Vec::new();
    for lines in [lines, unfenced, unnumbered.clone(), unmarked, new_side, old_side] {
        let is_elision = |line: &&str| {
            matches!(line.trim().trim_start_matches(['/', '#', ' ']), "..." | "…" | "⋮")
        };
        for pieces in [vec![&lines[..]], lines.split(is_elision).collect()] {
            let pieces =
                pieces.iter().map(|piece| piece.concat().split_whitespace().collect::<String>());
            let reading: Vec<String> = pieces.filter(|piece| !piece.is_empty()).collect();
            if !reading.is_empty() && !readings.contains(&reading) {
                readings.push(reading);
            }
        }
    }
    readings
}

/// A text without its white space.
struct Squeezed<'a> {
    text: &'a Text,
    content: String,
    /// Where each line ends in `content`.
    line_ends: Vec<usize>,
}

impl<'a> Squeezed<'a> {
    fn of(text: &'a Text) -> Self {
        let mut content = String::with_capacity(text.as_str().len());
        let mut push = |line: &str| {
            content.extend(line.split_whitespace());
            content.len()
        };
        let line_ends = text.lines().map(|(_, line)| push(line)).collect();
        Self { text, content, line_ends }
    }

    fn matches(&self, side: Side, pieces: &[String]) -> Vec<Anchor> {
        let places: Vec<Vec<Anchor>> =
            pieces.iter().map(|piece| self.places(side, piece)).collect();
        let Some((first, later)) = places.split_first() else { return Vec::new() };
        let extend = |so_far: Anchor, places: &Vec<Anchor>| {
            let next = places
                .get(places.partition_point(|place| place.lines.first <= so_far.lines.last))?;
            let lines = Lines::new(so_far.lines.first, next.lines.last);
            (next.lines.first - so_far.lines.last <= LONGEST_ELISION)
                .then_some(Anchor { lines, ..so_far })
        };
        let whole_quote = first.iter().filter_map(|&start| later.iter().try_fold(start, extend));
        whole_quote.filter(|anchor| self.text.knows(anchor.lines)).collect()
    }

    fn places(&self, side: Side, piece: &str) -> Vec<Anchor> {
        let line_of =
            |offset: usize| self.line_ends.partition_point(|&end| end <= offset) as u32 + 1;
        let is_line_end =
            |offset: usize| offset == 0 || self.line_ends.binary_search(&offset).is_ok();
        let place = |(start, _): (usize, &str)| {
            let end = start + piece.len();
            let is_whole = is_line_end(start) && is_line_end(end);
            let lines = Lines::new(line_of(start), line_of(end - 1));
            (is_whole || piece.len() >= SHORTEST_FRAGMENT).then_some(Anchor {
                side,
                lines,
                is_whole,
            })
        };
        self.content.match_indices(piece).filter_map(place).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::util::seeded;

    const OLD: &str =
        "def a():\n    check()\n    return 1\n\ndef b():\n    check()\n    return 1\n";
    const NEW: &str = "def a():\n    return 1\n\ndef b():\n    check()\n    if x:\n        return 1\n    return 1\n";

    fn place(quote: &str, hint: Option<u32>) -> Option<(Side, u32, u32)> {
        let anchor = find(&FileChange::for_test("a.py", OLD, NEW), quote, hint)?;
        Some((anchor.side, anchor.lines.first, anchor.lines.last))
    }

    #[test]
    fn what_is_copied_along_with_the_code_is_ignored() {
        for quote in [
            "if x:\nreturn 1",
            "    if x:\r\n        return 1\r\n",
            "6 +     if x:\n7 +         return 1",
            "6: if x:\n7:     return 1",
            "+    if x:\n-    gone()\n+        return 1",
            "```python\nif x:\n    return 1\n```",
            "`if x: return 1`",
        ] {
            assert_eq!(place(quote, Some(1)), Some((Side::Head, 6, 7)), "{quote}");
        }
        assert_eq!(place("def b():\n    ...\n    if x:", None), Some((Side::Head, 4, 6)));
    }

    #[test]
    fn changed_lines_come_before_untouched_ones() {
        assert_eq!(place("return 1", Some(2)), Some((Side::Head, 7, 7)));
        assert_eq!(place("check()", None), Some((Side::Base, 2, 2)));
        assert_eq!(place("check()", Some(5)), Some((Side::Head, 5, 5)));
    }

    #[test]
    fn an_invented_or_empty_quote_has_no_place() {
        for quote in
            ["if y:", "if x:\n    return 2", "if x:\n...\nraise", "", " \n", "...", "x", "12"]
        {
            assert_eq!(place(quote, Some(6)), None, "{quote}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_real_lines_are_found(lines in prop::collection::vec("[ \t]{0,3}[-+1aé(`.]{0,6}", 1..20), from in 0..20usize) {
            let lines: Vec<String> = lines.iter().enumerate().map(|(at, line)| format!("{line}v{at};")).collect();
            let first = from % lines.len();
            let last = (first + 2).min(lines.len() - 1);
            let file = FileChange::for_test("f", "", &lines.join("\n"));
            let found = find(&file, &lines[first..=last].join("\r\n"), Some(99)).map(|anchor| anchor.lines);
            prop_assert_eq!(found, Some(Lines::new(first as u32 + 1, last as u32 + 1)));
        }
    }
}
