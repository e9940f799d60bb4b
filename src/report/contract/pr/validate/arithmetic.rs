//! Recomputes what a document states.

use std::ops::RangeInclusive;

use crate::record::{INCOMPLETE, Tally, Verdict, incomplete_line};
use crate::report::contract::pr::template::{NO_SCORE, ROWS, VERDICTS};
use crate::report::validate::{Line, Violations};

/// A value, with the line that states it.
type At<T> = Option<(u32, T)>;

/// One statement of the outcome. Whatever could not be read is absent.
#[derive(Default, Clone, Copy)]
pub(super) struct Stated {
    pub verdict: At<Verdict>,
    pub score: At<usize>,
    /// Then it need not state either.
    pub is_incomplete: bool,
    /// In the order of [`ROWS`].
    pub counts: [At<usize>; 4],
}

/// What a document lists.
pub(super) struct Listed {
    /// Each finding's line and class; `None` if they cannot all be told.
    pub findings: Option<Vec<(u32, usize)>>,
    /// How many criteria may be unmet. Each adds to must-fix or to should-fix.
    pub unmet: RangeInclusive<usize>,
    pub unverified: Option<usize>,
}

impl Stated {
    /// Reads the line that opens an incomplete review. False if this is no such line.
    pub fn read_incomplete(&mut self, (line, text): Line, faults: &mut Violations) -> bool {
        if !text.starts_with(INCOMPLETE) {
            return false;
        }
        self.is_incomplete = true;
        let failing = [Verdict::NeedsFixes, Verdict::Blocked];
        self.verdict = failing
            .into_iter()
            .find(|&it| incomplete_line(Some(it)) == text)
            .map(|it| (line, it));
        if self.verdict.is_none() && text != incomplete_line(None) {
            let [none, some] = [None, Some(Verdict::Blocked)].map(incomplete_line);
            faults.add(
                line,
                "literal",
                format!("an incomplete review opens as `{none}` or `{some}`"),
            );
        }
        true
    }

    pub fn read_verdict(&mut self, word: Line, faults: &mut Violations) {
        if word.1 == INCOMPLETE {
            self.is_incomplete = true;
            return;
        }
        let names = VERDICTS.map(|(verdict, _)| verdict.to_string());
        let at = faults.one_of(word, "the verdict", &names.each_ref().map(String::as_str));
        self.verdict = at.map(|at| (word.0, VERDICTS[at].0));
    }

    pub fn read_score(&mut self, text: Line, faults: &mut Violations) {
        if self.is_incomplete && text.1 == NO_SCORE {
            return;
        }
        self.score = faults
            .number(text, "the score")
            .map(|score| (text.0, score));
    }

    /// Reads each row's count from `(name, count)` pairs, which start at `line`.
    pub fn read_counts(&mut self, line: u32, pairs: &[(&str, Line)], faults: &mut Violations) {
        let names = ROWS.map(|(name, _)| name);
        for &(name, count) in pairs {
            if let Some(row) = faults.one_of((count.0, name), "the class", &names) {
                self.counts[row] = faults
                    .number(count, "the count")
                    .map(|number| (count.0, number));
            }
        }
        for name in names
            .iter()
            .filter(|name| !pairs.iter().any(|(given, _)| given == *name))
        {
            faults.add(
                line,
                "missing",
                format!("the tally has no count of `{name}`"),
            );
        }
    }

    pub fn tally(&self) -> Option<Tally> {
        let [must_fix, should_fix, nit, unverified] =
            self.counts.map(|it| it.map(|(_, count)| count));
        Some(Tally {
            must_fix: must_fix?,
            should_fix: should_fix?,
            nit: nit?,
            unverified: unverified?,
        })
    }

    /// The verdict and the score follow from the counts.
    pub fn check(&self, faults: &mut Violations) {
        let Some(tally) = self.tally() else { return };
        let (verdict, score) = (tally.verdict(), usize::from(tally.score()));
        if let Some((line, stated)) = self.verdict.filter(|(_, stated)| *stated != verdict) {
            faults.add(
                line,
                "arithmetic",
                format!("the tally gives `{verdict}`, not `{stated}`"),
            );
        }
        if let Some((line, stated)) = self.score.filter(|(_, stated)| *stated != score) {
            faults.add(
                line,
                "arithmetic",
                format!("the tally gives a score of {score}, not {stated}"),
            );
        }
    }

    /// The counts follow from what is listed.
    pub fn check_against(&self, listed: &Listed, faults: &mut Violations) {
        let mut differs = |row: usize, due: usize| {
            if let Some((line, stated)) = self.counts[row].filter(|(_, stated)| *stated != due) {
                let message = format!(
                    "the count of {} is {stated}, but the report lists {due}",
                    ROWS[row].0
                );
                faults.add(line, "arithmetic", message);
            }
        };
        listed
            .unverified
            .into_iter()
            .for_each(|due| differs(3, due));
        let (Some(findings), Some(tally)) = (&listed.findings, self.tally()) else {
            return;
        };
        let [must_fix, should_fix, nit] =
            [0, 1, 2].map(|row| findings.iter().filter(|(_, class)| *class == row).count());
        differs(2, nit);
        let extra = tally
            .must_fix
            .checked_sub(must_fix)
            .zip(tally.should_fix.checked_sub(should_fix));
        if !extra.is_some_and(|(one, other)| listed.unmet.contains(&one.saturating_add(other))) {
            let unsafe_unmet = tally
                .must_fix
                .saturating_sub(must_fix)
                .min(*listed.unmet.start());
            differs(0, must_fix + unsafe_unmet);
            differs(1, should_fix + listed.unmet.start() - unsafe_unmet);
        }
    }

    /// Says the same as an earlier statement.
    pub fn check_repeats(&self, earlier: &Self, faults: &mut Violations) {
        fn compare<T: PartialEq>(
            this: At<T>,
            earlier: At<T>,
            subject: &str,
            faults: &mut Violations,
        ) {
            if let (Some((line, this)), Some((first, earlier))) = (this, earlier)
                && this != earlier
            {
                faults.add(
                    line,
                    "arithmetic",
                    format!("{subject} differs from that of line {first}"),
                );
            }
        }
        compare(self.verdict, earlier.verdict, "the verdict", faults);
        compare(self.score, earlier.score, "the score", faults);
        for (row, (name, _)) in ROWS.iter().enumerate() {
            compare(
                self.counts[row],
                earlier.counts[row],
                &format!("the count of {name}"),
                faults,
            );
        }
    }
}

impl Listed {
    pub fn check_ranking(&self, faults: &mut Violations) {
        for pair in self
            .findings
            .iter()
            .flat_map(|findings| findings.windows(2))
        {
            if let &[(_, before), (line, class)] = pair
                && class < before
            {
                let message = format!(
                    "a {} finding must come before a {} one",
                    ROWS[class].0, ROWS[before].0
                );
                faults.add(line, "order", message);
            }
        }
    }
}
