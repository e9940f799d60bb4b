//! P0 to P2, and the table that turns their counts into a score out of 5.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::Severity;

const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

/// A severity in the words of a rules file, worst first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Priority {
    P0,
    P1,
    P2,
}

/// How many findings are P0, P1 and P2.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct PriorityCounts(pub [usize; 3]);

/// Rows that are tried from the top.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScoreTable {
    /// The rules file that holds it; `None` for the default table.
    pub path: Option<String>,
    pub rows: Vec<ScoreRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScoreRow {
    /// A [`Condition`], as written.
    pub counts: String,
    pub score: u8,
}

/// The range that each count must lie in.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition([RangeInclusive<usize>; 3]);

impl Priority {
    pub const ALL: [Self; 3] = [Self::P0, Self::P1, Self::P2];

    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|it| word.eq_ignore_ascii_case(it.name()))
    }

    pub fn name(self) -> &'static str {
        ["P0", "P1", "P2"][self as usize]
    }

    pub fn severity(self) -> Severity {
        [Severity::Critical, Severity::High, Severity::Low][self as usize]
    }
}

impl From<Severity> for Priority {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Critical => Self::P0,
            Severity::High | Severity::Medium => Self::P1,
            Severity::Low => Self::P2,
        }
    }
}

impl FromIterator<Priority> for PriorityCounts {
    fn from_iter<I: IntoIterator<Item = Priority>>(priorities: I) -> Self {
        let mut counts = [0; 3];
        priorities
            .into_iter()
            .for_each(|priority| counts[priority as usize] += 1);
        Self(counts)
    }
}

impl fmt::Display for PriorityCounts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [p0, p1, p2] = self.0;
        write!(out, "P0: {p0}, P1: {p1}, P2: {p2}")
    }
}

impl Default for ScoreTable {
    fn default() -> Self {
        let phrases = [
            "More than one P0",
            "Any P0",
            "Three or more P1",
            "One or two P1",
            "Otherwise",
        ];
        let rows = (1..).zip(phrases).map(|(score, it)| ScoreRow {
            counts: it.into(),
            score,
        });
        Self {
            path: None,
            rows: rows.collect(),
        }
    }
}

impl ScoreTable {
    /// The first row that matches.
    pub fn row_for(&self, counts: PriorityCounts) -> Option<&ScoreRow> {
        self.rows
            .iter()
            .find(|row| Condition::parse(&row.counts).is_some_and(|it| it.holds(counts)))
    }

    /// Counts that no row matches, if there are any.
    pub(super) fn gap(&self) -> Option<PriorityCounts> {
        let conditions: Vec<_> = self
            .rows
            .iter()
            .filter_map(|row| Condition::parse(&row.counts))
            .collect();
        // A row's answer changes only at the ends of its bounds.
        let [p0, p1, p2] = &Priority::ALL.map(|priority| -> BTreeSet<usize> {
            let ranges = conditions.iter().map(|it| &it.0[priority as usize]);
            let ends = ranges.flat_map(|range| [*range.start(), range.end().wrapping_add(1)]);
            ends.chain([0]).collect()
        });
        let pairs = p0.iter().flat_map(|&a| p1.iter().map(move |&b| (a, b)));
        let mut all = pairs.flat_map(|(a, b)| p2.iter().map(move |&c| PriorityCounts([a, b, c])));
        all.find(|&counts| !conditions.iter().any(|it| it.holds(counts)))
    }
}

impl Condition {
    /// Reads phrases such as `Three or more P1` and `No P0 and no P1`.
    pub fn parse(phrase: &str) -> Option<Self> {
        let phrase = phrase.to_lowercase();
        let words: Vec<&str> = phrase.trim_end_matches('.').split_whitespace().collect();
        let mut ranges = Priority::ALL.map(|_| 0..=usize::MAX);
        if !matches!(
            words[..],
            ["otherwise" | "else"] | ["anything" | "everything", "else"]
        ) {
            for clause in words.split(|&word| word == "and") {
                let (priority, bound) = bound(clause)?;
                let range = &mut ranges[priority as usize];
                *range = *range.start().max(bound.start())..=*range.end().min(bound.end());
            }
        }
        Some(Self(ranges))
    }

    pub fn holds(&self, counts: PriorityCounts) -> bool {
        self.0
            .iter()
            .zip(counts.0)
            .all(|(range, count)| range.contains(&count))
    }
}

/// A count in digits, or a small one in lower-case letters.
pub fn number(word: &str) -> Option<usize> {
    let in_digits = || usize::try_from(word.parse::<u32>().ok()?.min(u32::MAX - 1)).ok();
    NUMBERS
        .split(' ')
        .position(|it| it == word)
        .or_else(in_digits)
}

fn bound(words: &[&str]) -> Option<(Priority, RangeInclusive<usize>)> {
    let words = words
        .strip_suffix(&["findings"])
        .or(words.strip_suffix(&["finding"]))
        .unwrap_or(words);
    let (priority, amount) = words.split_last()?;
    let range = match *amount {
        ["any"] => 1..=usize::MAX,
        ["no"] => 0..=0,
        ["more", "than", count] => number(count)? + 1..=usize::MAX,
        ["fewer" | "less", "than", count] => 0..=number(count)?.checked_sub(1)?,
        [count, "or", "more"] | ["at", "least", count] => number(count)?..=usize::MAX,
        [count, "or", "fewer" | "less"] | ["at", "most", count] => 0..=number(count)?,
        [least, "or", most] if number(most)? == number(least)? + 1 => {
            number(least)?..=number(most)?
        }
        [least, "to", most] => number(least)?..=number(most)?,
        [count] | ["exactly", count] => number(count)?..=number(count)?,
        _ => return None,
    };
    Some((Priority::parse(priority.trim_end_matches('s'))?, range)).filter(|it| !it.1.is_empty())
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_first_row_that_matches_decides(p0 in 0..4usize, p1 in 0..8usize, p2 in 0..99usize) {
            let expected = match (p0, p1) {
                (2.., _) => 1,
                (1, _) => 2,
                (0, 3..) => 3,
                (0, 1..) => 4,
                (0, 0) => 5,
            };
            let table = ScoreTable::default();
            prop_assert_eq!(table.row_for(PriorityCounts([p0, p1, p2])).unwrap().score, expected);
        }
    }

    #[test]
    fn phrases_mean_what_they_say() {
        let p1_counts = |phrase| {
            let condition = Condition::parse(phrase)?;
            Some(
                (0..5)
                    .filter(|&it| condition.holds(PriorityCounts([0, it, 0])))
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(p1_counts("at least 3 P1s"), Some(vec![3, 4]));
        assert_eq!(p1_counts("No P0 and fewer than two P1"), Some(vec![0, 1]));
        assert_eq!(p1_counts("Two to three p1 findings."), Some(vec![2, 3]));
        for unreadable in [
            "",
            "Lots of P1",
            "Any P7",
            "One or four P1",
            "3 to 1 P1",
            "Any P1 and",
        ] {
            assert_eq!(p1_counts(unreadable), None, "{unreadable}");
        }
    }

    #[test]
    fn a_row_of_thousands_of_clauses_is_three_ranges() {
        let clauses = (0..9000).map(|count| format!("at least {count} P{}", count % 3));
        let long = Vec::from_iter(clauses).join(" and ");
        let short = "at least 8997 P0 and at least 8998 P1 and at least 8999 P2";
        assert_eq!(
            Condition::parse(&long),
            Some(Condition::parse(short).unwrap())
        );
        let rows = [long, "Otherwise".into()].map(|counts| ScoreRow { counts, score: 1 });
        assert_eq!(
            ScoreTable {
                path: None,
                rows: rows.into()
            }
            .gap(),
            None
        );
    }
}
