//! P0 to P2, and the table that turns their counts into a score out of 5.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::finding::Severity;

/// The score of a change with nothing to fix.
pub(super) const MAX_SCORE: u8 = 5;
/// The rows of the table that holds where a repository has none of its own.
const DEFAULT_ROWS: [(&str, u8); 5] = [
    ("More than one P0", 1),
    ("Any P0", 2),
    ("Three or more P1", 3),
    ("One or two P1", 4),
    ("Otherwise", MAX_SCORE),
];
const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

/// A severity in the words of a rules file, worst first.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::IntoStaticStr,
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

// One row of a score table. A doc comment here would become part of the published schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScoreRow {
    /// A [`Condition`], as written.
    pub counts: String,
    pub score: u8,
}

/// What a row of a score table asks for: the range that each of the three counts must lie in.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition([RangeInclusive<usize>; 3]);

impl Priority {
    /// Every priority, worst first.
    pub const ALL: [Self; 3] = [Self::P0, Self::P1, Self::P2];

    /// Reads `P0`, `P1` or `P2`, in either letter case.
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|priority| word.eq_ignore_ascii_case(priority.name()))
    }

    /// The priority as a rules file writes it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The severity that a Flag row of this priority gives to its findings.
    pub fn severity(self) -> Severity {
        match self {
            Self::P0 => Severity::Critical,
            Self::P1 => Severity::High,
            Self::P2 => Severity::Low,
        }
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
        for priority in priorities {
            counts[priority as usize] += 1;
        }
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
        let rows = DEFAULT_ROWS.map(|(counts, score)| ScoreRow {
            counts: counts.into(),
            score,
        });
        Self {
            path: None,
            rows: rows.into(),
        }
    }
}

impl ScoreTable {
    /// Finds the first row that matches.
    pub fn row_for(&self, counts: PriorityCounts) -> Option<&ScoreRow> {
        self.rows.iter().find(|row| {
            Condition::parse(&row.counts).is_some_and(|condition| condition.holds(counts))
        })
    }

    /// Finds counts that no row matches, if there are any.
    pub(super) fn gap(&self) -> Option<PriorityCounts> {
        let conditions: Vec<Condition> = self
            .rows
            .iter()
            .filter_map(|row| Condition::parse(&row.counts))
            .collect();
        let [p0_counts, p1_counts, p2_counts] =
            Priority::ALL.map(|priority| boundary_counts(&conditions, priority));
        for &p0 in &p0_counts {
            for &p1 in &p1_counts {
                for &p2 in &p2_counts {
                    let counts = PriorityCounts([p0, p1, p2]);
                    if !conditions.iter().any(|condition| condition.holds(counts)) {
                        return Some(counts);
                    }
                }
            }
        }
        None
    }
}

/// The counts of one priority at which some condition starts or stops holding. Between two of them
/// nothing changes, so no other count needs to be tried.
fn boundary_counts(conditions: &[Condition], priority: Priority) -> BTreeSet<usize> {
    let mut counts = BTreeSet::from([0]);
    for condition in conditions {
        let range = &condition.0[priority as usize];
        counts.insert(*range.start());
        // A range without an upper bound wraps round to 0, which is tried anyway.
        counts.insert(range.end().wrapping_add(1));
    }
    counts
}

impl Condition {
    /// Reads phrases such as `Three or more P1` and `No P0 and no P1`.
    pub fn parse(phrase: &str) -> Option<Self> {
        let phrase = phrase.to_lowercase();
        let words: Vec<&str> = phrase.trim_end_matches('.').split_whitespace().collect();
        let mut ranges = Priority::ALL.map(|_| 0..=usize::MAX);
        if let ["otherwise" | "else"] | ["anything" | "everything", "else"] = words[..] {
            return Some(Self(ranges));
        }
        for clause in words.split(|&word| word == "and") {
            let (priority, allowed) = parse_clause(clause)?;
            let range = &mut ranges[priority as usize];
            let least = *range.start().max(allowed.start());
            let most = *range.end().min(allowed.end());
            *range = least..=most;
        }
        Some(Self(ranges))
    }

    /// Whether each of the counts is in its range.
    pub fn holds(&self, counts: PriorityCounts) -> bool {
        self.0
            .iter()
            .zip(counts.0)
            .all(|(range, count)| range.contains(&count))
    }
}

/// Reads a count in digits, or one up to twelve as a word in lower case.
pub fn parse_count(word: &str) -> Option<usize> {
    if let Some(count) = NUMBER_WORDS.split(' ').position(|name| name == word) {
        return Some(count);
    }
    // There must be room to add one, as "more than" does.
    let count = word.parse::<u32>().ok()?.min(u32::MAX - 1);
    usize::try_from(count).ok()
}

/// Reads the words of a clause such as `at least two p1 findings`.
fn parse_clause(words: &[&str]) -> Option<(Priority, RangeInclusive<usize>)> {
    let words = match words {
        [before @ .., "finding" | "findings"] => before,
        _ => words,
    };
    let (priority, amount) = words.split_last()?;
    let range = match *amount {
        ["any"] => 1..=usize::MAX,
        ["no"] => 0..=0,
        ["more", "than", count] => parse_count(count)? + 1..=usize::MAX,
        ["fewer" | "less", "than", count] => 0..=parse_count(count)?.checked_sub(1)?,
        [count, "or", "more"] | ["at", "least", count] => parse_count(count)?..=usize::MAX,
        [count, "or", "fewer" | "less"] | ["at", "most", count] => 0..=parse_count(count)?,
        [least, "or", most] if parse_count(most)? == parse_count(least)? + 1 => {
            parse_count(least)?..=parse_count(most)?
        }
        [least, "to", most] => parse_count(least)?..=parse_count(most)?,
        [count] | ["exactly", count] => parse_count(count)?..=parse_count(count)?,
        _ => return None,
    };
    if range.is_empty() {
        return None;
    }
    Some((Priority::parse(priority.trim_end_matches('s'))?, range))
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
