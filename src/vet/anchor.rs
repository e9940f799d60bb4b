//! Finds the lines that a quote was taken from.
//!
//! White space is ignored, and so is whatever a model copies along with the code. Evidence against
//! a finding must be exact. A finding's own quote may be a near miss, since losing a real defect to
//! a typo is worse than asking a refuter about it.

use std::cmp::Reverse;

use super::compact_text::CompactText;
use crate::code::change::{FileChange, Lines, Side};
use crate::code::text::Pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Anchor {
    pub side: Side,
    pub lines: Lines,
    /// Whether the quote is whole lines, and not a fragment.
    pub is_whole: bool,
}

/// Where exactly this quote is. The claimed line, `hint`, only breaks ties.
pub(super) fn find(file: &FileChange, quote: &str, hint: Option<u32>) -> Option<Anchor> {
    let sides = sides_of(file);
    readings(quote)
        .iter()
        .find_map(|pieces| best_match(file, &sides, pieces, hint))
}

/// The same among the lines of the head alone.
pub(super) fn find_at_head(file: &FileChange, quote: &str) -> Option<Anchor> {
    let sides = [CompactText::of(file.text(Side::Head)?, Side::Head)];
    readings(quote)
        .iter()
        .find_map(|pieces| best_match(file, &sides, pieces, None))
}

/// Where a quote that [`find`] does not find was most likely taken from: it leaves lines out, lacks
/// the escapes of the JSON that holds the code, or has a few wrong characters.
pub(super) fn find_near(file: &FileChange, quote: &str, hint: Option<u32>) -> Option<Anchor> {
    let sides = sides_of(file);
    for lines in without_margins(quote) {
        let pieces = squeezed(lines.iter().map(|&line| line.to_owned()));
        let escaped = pieces
            .iter()
            .map(|it| it.replace('\\', "\\\\").replace('"', "\\\""))
            .collect();
        for pieces in [pieces, escaped] {
            if let Some(anchor) = best_match(file, &sides, &pieces, hint) {
                return Some(anchor);
            }
        }
    }
    let mut misses = Vec::new();
    for pieces in readings(quote) {
        if let [piece] = &pieces[..] {
            misses.extend(sides.iter().flat_map(|side| side.near_misses(piece)));
        }
    }
    misses.retain(|(anchor, _)| is_shown(file, anchor));
    let best = misses
        .into_iter()
        .max_by_key(|(it, distance)| (Reverse(*distance), rank(file, it, hint)));
    best.map(|(anchor, _)| anchor)
}

fn sides_of(file: &FileChange) -> Vec<CompactText<'_>> {
    let sides = [Side::Head, Side::Base].into_iter();
    sides
        .filter_map(|side| Some(CompactText::of(file.text(side)?, side)))
        .collect()
}

fn best_match(
    file: &FileChange,
    sides: &[CompactText],
    pieces: &[String],
    hint: Option<u32>,
) -> Option<Anchor> {
    let all = sides.iter().flat_map(|side| side.matches(pieces));
    all.filter(|anchor| is_shown(file, anchor))
        .max_by_key(|anchor| rank(file, anchor, hint))
}

/// Of the base, a seat is shown only the removed lines.
fn is_shown(file: &FileChange, anchor: &Anchor) -> bool {
    anchor.side == Side::Head || file.changes(Side::Base, anchor.lines)
}

/// Whole lines before fragments; then added, removed and untouched lines in that order.
fn rank(file: &FileChange, anchor: &Anchor, hint: Option<u32>) -> (bool, u8, Reverse<u32>) {
    let is_hinted = hint.is_some_and(|line| anchor.lines.overlaps(Lines::one(line)));
    let standing = match anchor.side {
        Side::Head if file.changes(Side::Head, anchor.lines) => 3,
        Side::Head if is_hinted => 2,
        Side::Base => 1,
        Side::Head => 0,
    };
    let distance = hint.unwrap_or(0).abs_diff(anchor.lines.first);
    (anchor.is_whole || is_hinted, standing, Reverse(distance))
}

/// The ways to read a quote, most literal first. Each is a list of pieces, parted where the quote
/// elides lines.
pub(super) fn readings(quote: &str) -> Vec<Vec<String>> {
    let is_elision = |line: &&str| {
        matches!(
            line.trim().trim_start_matches(['/', '#', ' ']),
            "..." | "…" | "⋮"
        )
    };
    let mut readings: Vec<Vec<String>> = Vec::new();
    for lines in without_margins(quote) {
        for pieces in [vec![&lines[..]], lines.split(is_elision).collect()] {
            let reading = squeezed(pieces.iter().map(|piece| piece.concat()));
            if !reading.is_empty() && !readings.contains(&reading) {
                readings.push(reading);
            }
        }
    }
    readings
}

/// The pieces that are not blank, without their white space.
fn squeezed(pieces: impl Iterator<Item = String>) -> Vec<String> {
    let pieces = pieces.map(|piece| piece.split_whitespace().collect::<String>());
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// A quote's lines as given, and then without each thing that a model may have copied with them:
/// a fence, line numbers, and the margin of a diff.
fn without_margins(quote: &str) -> [Vec<&str>; 6] {
    static NUMBER: Pattern = Pattern::new(r"^\s*L?[0-9]+\s*[|:→]?");
    let lines: Vec<&str> = quote.trim().lines().collect();
    let unfenced: Vec<&str> = match lines[..] {
        [line] => vec![line.trim_matches('`')],
        _ => lines
            .iter()
            .copied()
            .filter(|line| !line.trim_start().starts_with("```"))
            .collect(),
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
        lines
            .map(|line| line.strip_prefix(kept).unwrap_or(line))
            .collect()
    };
    let (new_side, old_side) = (one_side('-', '+'), one_side('+', '-'));
    // Code that itself starts with `-`, such as a YAML list, behind an added line's margin.
    let unmarked = one_side('\0', '+');
    [lines, unfenced, unnumbered, unmarked, new_side, old_side]
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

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
        assert_eq!(
            place("def b():\n    ...\n    if x:", None),
            Some((Side::Head, 4, 6))
        );
    }

    #[test]
    fn changed_lines_come_before_untouched_ones() {
        assert_eq!(place("return 1", Some(2)), Some((Side::Head, 7, 7)));
        assert_eq!(place("check()", None), Some((Side::Base, 2, 2)));
        assert_eq!(place("check()", Some(5)), Some((Side::Head, 5, 5)));
    }

    #[test]
    fn an_invented_or_empty_quote_has_no_place() {
        for quote in [
            "if y:",
            "if x:\n    return 2",
            "if x:\n...\nraise",
            "",
            " \n",
            "...",
            "x",
            "12",
        ] {
            assert_eq!(place(quote, Some(6)), None, "{quote}");
        }
    }

    #[test]
    fn a_near_miss_is_matched_and_other_code_is_not() {
        let code = "def price(item, currency):\n    # In cents.\n    rate = RATES[currency]\n    return \"é\" * rate\n";
        let near = |text: &str, quote| {
            let lines = find_near(&FileChange::for_test("a.py", "", text), quote, None)?.lines;
            Some((lines.first, lines.last))
        };
        assert_eq!(near(code, "def price(item, curency):"), Some((1, 1)));
        assert_eq!(near(code, "3 + rate = RATES(currency)"), Some((3, 3)));
        assert_eq!(near(code, "price(item, Currency)"), Some((1, 1)));
        assert_eq!(
            near(code, "rate = RATES[currency]\nreturn 'é' * rate"),
            Some((3, 4))
        );
        assert_eq!(
            near(code, "def price(item, currency):\nrate = RATES[currency]"),
            Some((1, 3))
        );
        assert_eq!(
            near(
                "[\n \"go(\\\"a\\\")\\n\",\n \"stop()\"\n]",
                "go(\"a\")\nstop()"
            ),
            Some((2, 3))
        );
        for other in [
            "def cost(basket, country):",
            "rate = 1",
            "return rate * item.cents",
        ] {
            assert_eq!(near(code, other), None, "{other}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn one_wrong_character_loses_no_line(
            lines in prop::collection::vec("[a-zé(]{16,40}", 1..12), from in 0..12usize, at in 0..16usize, slip in "#?#?",
        ) {
            let line = from % lines.len();
            let mut quote: Vec<String> = lines[line].chars().map(String::from).collect();
            quote[at] = slip;
            let file = FileChange::for_test("f", "", &lines.join("\n"));
            let found = find_near(&file, &quote.concat(), None).map(|anchor| anchor.lines);
            prop_assert_eq!(found, Some(Lines::one(line as u32 + 1)));
        }

        #[test]
        fn no_quote_panics(text in "[aé€ \n]{1,60}", quote in "[aé€ \n]{0,40}") {
            if let Some(anchor) = find_near(&FileChange::for_test("f", "", &text), &quote, None) {
                prop_assert!(anchor.lines.first <= anchor.lines.last && anchor.lines.last as usize <= text.lines().count());
            }
        }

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
