//! Recomputes the verdict, the score and the counts that a document states.

use std::ops::RangeInclusive;

use super::text::{one_of, whole_number};
use crate::record::{INCOMPLETE, Tally, Verdict, incomplete_line};
use crate::report::contract::pr::template::{NO_SCORE, ROWS, VERDICTS};
use crate::report::validate::{ContractRule, ReportLine, Violations};

// The indexes of the tally's rows in `ROWS`.
const MUST_FIX: usize = 0;
const SHOULD_FIX: usize = 1;
const NIT: usize = 2;
const UNVERIFIED: usize = 3;

/// A value, with the line that states it.
#[derive(Clone, Copy)]
pub(super) struct StatedValue<T> {
    pub line: u32,
    pub value: T,
}

/// One statement of a review's outcome. Whatever could not be read is absent.
#[derive(Default, Clone, Copy)]
pub(super) struct StatedOutcome {
    pub verdict: Option<StatedValue<Verdict>>,
    pub score: Option<StatedValue<usize>>,
    /// Whether the review says that it is incomplete. Then it needs no verdict and no score.
    pub is_incomplete: bool,
    /// The counts, in the order of [`ROWS`].
    pub counts: [Option<StatedValue<usize>>; 4],
}

/// What a document lists, which its counts must agree with.
pub(super) struct ListedItems {
    /// The class of each finding, as an index into [`ROWS`]. It is `None` unless all can be told.
    pub classes: Option<Vec<StatedValue<usize>>>,
    /// How many criteria may be unmet. Each adds to the count of must-fix or of should-fix.
    pub unmet: RangeInclusive<usize>,
    /// How many items are unverified, if that can be told.
    pub unverified: Option<usize>,
}

/// The names of the three merge classes, worst first.
pub(super) fn class_names() -> [&'static str; 3] {
    [MUST_FIX, SHOULD_FIX, NIT].map(row_name)
}

/// The names of the tally's four rows.
pub(super) fn row_names() -> [&'static str; 4] {
    ROWS.map(|(name, _)| name)
}

fn row_name(row: usize) -> &'static str {
    row_names()[row]
}

/// Reads a merge class, as an index into [`ROWS`].
pub(super) fn read_class(
    word: ReportLine,
    subject: &str,
    violations: &mut Violations,
) -> Option<StatedValue<usize>> {
    let class = one_of(word, subject, &class_names(), violations)?;
    Some(StatedValue::new(word.number, class))
}

/// How many criteria may be unmet in a document that lists them in no fixed form. A mention of them
/// is all that can be asked for.
pub(super) fn possibly_unmet(is_mentioned: bool) -> RangeInclusive<usize> {
    if is_mentioned { 0..=usize::MAX } else { 0..=0 }
}

impl<T> StatedValue<T> {
    /// Pairs a value with its line.
    pub fn new(line: u32, value: T) -> Self {
        Self { line, value }
    }
}

impl StatedOutcome {
    /// Reads the line that opens an incomplete review.
    pub fn read_incomplete(&mut self, line: ReportLine, violations: &mut Violations) {
        self.is_incomplete = true;
        self.verdict = [Verdict::NeedsFixes, Verdict::Blocked]
            .into_iter()
            .find(|&verdict| incomplete_line(Some(verdict)) == line.text)
            .map(|verdict| StatedValue::new(line.number, verdict));
        let undecided = incomplete_line(None);
        if self.verdict.is_none() && line.text != undecided {
            let failing = incomplete_line(Some(Verdict::Blocked));
            let message = format!("an incomplete review opens as `{undecided}` or `{failing}`");
            violations.add(line.number, ContractRule::Literal, message);
        }
    }

    /// Reads a verdict, or the word that the review is incomplete.
    pub fn read_verdict(&mut self, word: ReportLine, violations: &mut Violations) {
        if word.text == INCOMPLETE {
            self.is_incomplete = true;
            return;
        }
        let verdicts = VERDICTS.map(|(verdict, _)| verdict);
        let names = verdicts.map(|verdict| verdict.to_string());
        let names = names.each_ref().map(String::as_str);
        let index = one_of(word, "the verdict", &names, violations);
        self.verdict = index.map(|index| StatedValue::new(word.number, verdicts[index]));
    }

    /// Reads a score. The verdict must have been read, as only an incomplete review may have none.
    pub fn read_score(&mut self, word: ReportLine, violations: &mut Violations) {
        if self.is_incomplete && word.text == NO_SCORE {
            return;
        }
        let score = whole_number(word, "the score", violations);
        self.score = score.map(|score| StatedValue::new(word.number, score));
    }

    /// Reads the tally from the name and the count of each row. A missing row is reported at `line`.
    pub fn read_counts(
        &mut self,
        line: u32,
        rows: &[(&str, ReportLine)],
        violations: &mut Violations,
    ) {
        let names = row_names();
        for &(name, count) in rows {
            if let Some(row) = one_of(count.with_text(name), "the class", &names, violations) {
                let number = whole_number(count, "the count", violations);
                self.counts[row] = number.map(|number| StatedValue::new(count.number, number));
            }
        }
        for name in names {
            if !rows.iter().any(|&(given, _)| given == name) {
                let message = format!("the tally has no count of `{name}`");
                violations.add(line, ContractRule::Missing, message);
            }
        }
    }

    /// The tally, if all four counts could be read.
    pub fn tally(&self) -> Option<Tally> {
        Some(Tally {
            must_fix: self.counts[MUST_FIX]?.value,
            should_fix: self.counts[SHOULD_FIX]?.value,
            nit: self.counts[NIT]?.value,
            unverified: self.counts[UNVERIFIED]?.value,
        })
    }

    /// Checks that the verdict and the score follow from the counts.
    pub fn check_formula(&self, violations: &mut Violations) {
        let Some(tally) = self.tally() else { return };
        let verdict = tally.verdict();
        if let Some(stated) = self.verdict
            && stated.value != verdict
        {
            let message = format!("the tally gives `{verdict}`, not `{}`", stated.value);
            violations.add(stated.line, ContractRule::Arithmetic, message);
        }
        let score = usize::from(tally.score());
        if let Some(stated) = self.score
            && stated.value != score
        {
            let message = format!("the tally gives a score of {score}, not {}", stated.value);
            violations.add(stated.line, ContractRule::Arithmetic, message);
        }
    }

    /// Checks that the counts follow from what the document lists.
    pub fn check_counts(&self, listed: &ListedItems, violations: &mut Violations) {
        if let Some(unverified) = listed.unverified {
            self.check_count(UNVERIFIED, unverified, violations);
        }
        let Some(classes) = &listed.classes else {
            return;
        };
        let Some(tally) = self.tally() else { return };
        let count_of = |row| classes.iter().filter(|class| class.value == row).count();
        self.check_count(NIT, count_of(NIT), violations);

        // The two worst counts may exceed their findings, by the unmet criteria in all.
        let must_fix = count_of(MUST_FIX);
        let should_fix = count_of(SHOULD_FIX);
        let extra_must_fix = tally.must_fix.saturating_sub(must_fix);
        let extra_should_fix = tally.should_fix.saturating_sub(should_fix);
        let covers_findings = tally.must_fix >= must_fix && tally.should_fix >= should_fix;
        let extra = extra_must_fix.saturating_add(extra_should_fix);
        if covers_findings && listed.unmet.contains(&extra) {
            return;
        }
        // Share the unmet criteria between the two as closely to the stated counts as can be.
        let unmet = *listed.unmet.start();
        let unmet_must_fix = extra_must_fix.min(unmet);
        self.check_count(MUST_FIX, must_fix + unmet_must_fix, violations);
        self.check_count(SHOULD_FIX, should_fix + unmet - unmet_must_fix, violations);
    }

    fn check_count(&self, row: usize, listed: usize, violations: &mut Violations) {
        if let Some(StatedValue { line, value }) = self.counts[row]
            && value != listed
        {
            let name = row_name(row);
            let message = format!("the count of {name} is {value}, but the report lists {listed}");
            violations.add(line, ContractRule::Arithmetic, message);
        }
    }

    /// Checks that this statement says the same as another one in the document.
    pub fn check_agrees_with(&self, other: &Self, violations: &mut Violations) {
        check_equal(self.verdict, other.verdict, "the verdict", violations);
        check_equal(self.score, other.score, "the score", violations);
        for (row, name) in row_names().into_iter().enumerate() {
            let subject = format!("the count of {name}");
            check_equal(self.counts[row], other.counts[row], &subject, violations);
        }
    }
}

fn check_equal<T: PartialEq>(
    stated: Option<StatedValue<T>>,
    other: Option<StatedValue<T>>,
    subject: &str,
    violations: &mut Violations,
) {
    if let (Some(stated), Some(other)) = (stated, other)
        && stated.value != other.value
    {
        let message = format!("{subject} differs from that of line {}", other.line);
        violations.add(stated.line, ContractRule::Arithmetic, message);
    }
}

impl ListedItems {
    /// Checks that the findings are listed worst first.
    pub fn check_ranking(&self, violations: &mut Violations) {
        let Some(classes) = &self.classes else { return };
        for [above, class] in classes.array_windows() {
            if class.value < above.value {
                let worse = row_name(class.value);
                let milder = row_name(above.value);
                let message = format!("a {worse} finding must come before a {milder} one");
                violations.add(class.line, ContractRule::Order, message);
            }
        }
    }
}
