//! Finds the lines of one file that a quote was taken from.
//!
//! White space is ignored, in the file and in the quote. The quote is tried as it is, and then
//! without whatever a model copies along with code (see `quote`); the first reading that is in the
//! file decides. Where it is there more than once, whole lines beat a fragment, and changed lines
//! beat untouched ones. The line number that the model gave only chooses between such matches.
//! Evidence against a finding must be exact. A finding's own quote may also be a near miss, with
//! lines left out or one wrong character in eight, since losing a real defect to a typo is worse than
//! asking a refuter about it.
//!
//! A match shows that the code exists, and nothing about the claim. Code that is repeated in the file
//! may be placed at the wrong copy, and a near miss may land on a line that only looks alike. Quotes
//! that differ only in white space are the same, even where indentation has a meaning. A paraphrase
//! is not found, nor is a fragment of under four bytes, nor a line that a patch does not show.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use super::compact_text::{CompactText, QuoteMatch};
use super::quote::{QuoteReading, exact_readings, loose_readings, notebook_readings};
use crate::code::change::{FileChange, Lines, Side};
use crate::seats::is_notebook;

/// What the change did to a match's lines, from the least likely to be meant to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum MatchedLines {
    Untouched,
    Removed,
    /// Untouched, and at the line that the model gave.
    Hinted,
    Added,
}

/// How likely a match is to be the one that was meant. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MatchRank {
    is_whole_or_hinted: bool,
    lines: MatchedLines,
    /// The distance from the line that the model gave, or else from the top.
    nearness: Reverse<u32>,
}

/// Finds quotes in the files of one change and its head. Each file is prepared once.
#[derive(Default)]
pub(super) struct QuoteSearch {
    /// The head and then the base of each file, as far as it has them, by its path.
    prepared: RefCell<HashMap<String, Rc<[CompactText]>>>,
}

impl QuoteSearch {
    /// Finds exactly this quote, on either side. `hint` is the line that the model gave.
    pub fn find(&self, file: &FileChange, quote: &str, hint: Option<u32>) -> Option<QuoteMatch> {
        let sides = self.sides_of(file);
        readings_in(file, quote)
            .iter()
            .find_map(|reading| best_match(file, &sides, reading, hint))
    }

    /// Finds exactly this quote, among the lines of the head alone.
    pub fn find_at_head(&self, file: &FileChange, quote: &str) -> Option<QuoteMatch> {
        file.text(Side::Head)?;
        let sides = self.sides_of(file);
        readings_in(file, quote)
            .iter()
            .find_map(|reading| best_match(file, &sides[..1], reading, None))
    }

    /// Finds where a quote that [`Self::find`] does not find was most likely taken from.
    pub fn find_near(
        &self,
        file: &FileChange,
        quote: &str,
        hint: Option<u32>,
    ) -> Option<QuoteMatch> {
        let sides = self.sides_of(file);

        // It may leave lines out, or lack the escapes of the JSON that holds the code.
        for reading in loose_readings(quote) {
            if let Some(found) = best_match(file, &sides, &reading, hint) {
                return Some(found);
            }
        }

        // Or it may have a few wrong characters.
        let mut misses = Vec::new();
        for reading in exact_readings(quote) {
            if let [piece] = &reading[..] {
                misses.extend(sides.iter().flat_map(|side| side.near_misses(piece)));
            }
        }
        let (closest, _) = misses
            .into_iter()
            .filter(|(found, _)| is_shown(file, found))
            .max_by_key(|(found, distance)| (Reverse(*distance), rank(file, found, hint)))?;
        Some(closest)
    }

    fn sides_of(&self, file: &FileChange) -> Rc<[CompactText]> {
        let prepare = || {
            let sides = [Side::Head, Side::Base].into_iter();
            sides
                .filter_map(|side| Some(CompactText::new(file.text(side)?, side)))
                .collect()
        };
        let mut prepared = self.prepared.borrow_mut();
        Rc::clone(prepared.entry(file.path.clone()).or_insert_with(prepare))
    }
}

/// The ways in which an exact quote can stand in this file.
fn readings_in(file: &FileChange, quote: &str) -> Vec<QuoteReading> {
    let mut readings = exact_readings(quote);
    if is_notebook(&file.path) {
        readings.extend(notebook_readings(quote));
    }
    readings
}

/// The likeliest of the places that have all these pieces in order.
fn best_match(
    file: &FileChange,
    sides: &[CompactText],
    pieces: &[String],
    hint: Option<u32>,
) -> Option<QuoteMatch> {
    let best_near = |lines| {
        let all = sides.iter().flat_map(|side| side.matches(pieces, lines));
        all.filter(|found| is_shown(file, found))
            .max_by_key(|found| rank(file, found, hint))
    };
    // Added lines that start where the model says have the highest rank, so the search can end there.
    if let Some(line) = hint
        && let Some(found) = best_near(Lines::one(line))
        && found.lines.first == line
        && rank(file, &found, hint).lines == MatchedLines::Added
    {
        return Some(found);
    }
    best_near(Lines::ALL)
}

/// Whether a seat could have seen these lines. Of the base, it is shown only the removed ones.
fn is_shown(file: &FileChange, found: &QuoteMatch) -> bool {
    found.side == Side::Head || file.changes(Side::Base, found.lines)
}

fn rank(file: &FileChange, found: &QuoteMatch, hint: Option<u32>) -> MatchRank {
    let is_hinted = hint.is_some_and(|line| found.lines.overlaps(Lines::one(line)));
    let lines = match found.side {
        Side::Head if file.changes(Side::Head, found.lines) => MatchedLines::Added,
        Side::Head if is_hinted => MatchedLines::Hinted,
        Side::Head => MatchedLines::Untouched,
        Side::Base => MatchedLines::Removed,
    };
    MatchRank {
        is_whole_or_hinted: found.is_whole || is_hinted,
        lines,
        nearness: Reverse(hint.unwrap_or(0).abs_diff(found.lines.first)),
    }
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
        let anchor =
            QuoteSearch::default().find(&FileChange::for_test("a.py", OLD, NEW), quote, hint)?;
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
            let lines = QuoteSearch::default()
                .find_near(&FileChange::for_test("a.py", "", text), quote, None)?
                .lines;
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
            let found = QuoteSearch::default().find_near(&file, &quote.concat(), None).map(|anchor| anchor.lines);
            prop_assert_eq!(found, Some(Lines::one(line as u32 + 1)));
        }

        #[test]
        fn no_quote_panics(text in "[aé€ \n]{1,60}", quote in "[aé€ \n]{0,40}") {
            if let Some(anchor) = QuoteSearch::default().find_near(&FileChange::for_test("f", "", &text), &quote, None) {
                prop_assert!(anchor.lines.first <= anchor.lines.last && anchor.lines.last as usize <= text.lines().count());
            }
        }

        #[test]
        fn any_real_lines_are_found(lines in prop::collection::vec("[ \t]{0,3}[-+1aé(`.]{0,6}", 1..20), from in 0..20usize) {
            let lines: Vec<String> = lines.iter().enumerate().map(|(at, line)| format!("{line}v{at};")).collect();
            let first = from % lines.len();
            let last = (first + 2).min(lines.len() - 1);
            let file = FileChange::for_test("f", "", &lines.join("\n"));
            let found = QuoteSearch::default().find(&file, &lines[first..=last].join("\r\n"), Some(99)).map(|anchor| anchor.lines);
            prop_assert_eq!(found, Some(Lines::new(first as u32 + 1, last as u32 + 1)));
        }
    }
}
