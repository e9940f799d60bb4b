//! The code that candidates cite, as the seats that prove or refute them are shown it.

use super::candidate::Candidate;
use super::subject::VetSubject;
use crate::code::change::Side;
use crate::code::finding::Location;
use crate::code::text::Lines;
use crate::seats::prompts::refute::CitedCode;
use crate::seats::{ContextSize, Excerpt, excerpt_for_citation};

/// Rows shown on each side of a candidate whose usual context does not fit, widest first.
pub(super) const MARGINS: [usize; 2] = [15, 3];
/// The most bytes of the change's other edits that a seat is shown.
const SURVEY_BYTES: usize = 8000;
/// The most lines of one place that are shown, as a finding may cite a whole file.
const MAX_CITED_LINES: u32 = 200;

/// How much code round each candidate a seat is shown: 0 is the usual, then each of [`MARGINS`].
pub(super) type Narrowing = usize;

/// When a seat is also shown the edits that its candidates do not cite.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OtherEdits {
    Always,
    WhereNeeded,
}

impl<'a> VetSubject<'a> {
    /// All that comes before a batch of candidates in a prompt.
    pub(super) fn cited_code(
        &self,
        batch: &[&Candidate],
        narrowing: Narrowing,
        other_edits: OtherEdits,
    ) -> String {
        let mut code = CitedCode {
            findings: batch.iter().map(|candidate| &candidate.finding).collect(),
            excerpts: self.excerpts(batch, narrowing),
            other_edits_bytes: None,
            unchanged_bytes: self.budget / 4,
        };
        // An edit elsewhere may be what breaks untouched lines, or what has fixed a finding.
        let is_untouched = |it: &&Candidate| self.is_untouched(&it.finding.location);
        if other_edits == OtherEdits::Always
            || self.context == ContextSize::WithoutLookups
            || batch.iter().any(|it| is_untouched(it) || it.is_earlier)
        {
            code.other_edits_bytes = Some(SURVEY_BYTES.min(self.budget / 4) / (narrowing + 1));
        }
        code.render(self.shown, self.toolbox, self.rules)
    }

    /// Cuts the candidates into runs of at most `most`, whose code fits one seat together.
    pub(super) fn batches<'c>(
        &self,
        mut rest: &'c [&'c Candidate],
        most: usize,
    ) -> Vec<&'c [&'c Candidate]> {
        let mut batches = Vec::new();
        while !rest.is_empty() {
            let mut excerpts = self.excerpts(&rest[..1], 0);
            let mut count = 1;
            while count < rest.len().min(most) {
                excerpts.extend(self.excerpts(&rest[count..=count], 0));
                excerpts = Excerpt::joined(excerpts);
                if excerpts.iter().map(Excerpt::size).sum::<usize>() > self.budget {
                    break;
                }
                count += 1;
            }
            batches.push(&rest[..count]);
            rest = &rest[count..];
        }
        batches
    }

    /// The parts of the changed files that a batch's candidates cite.
    fn excerpts(&self, batch: &[&Candidate], narrowing: Narrowing) -> Vec<Excerpt<'a>> {
        let mut excerpts = Vec::new();
        for Candidate { finding, .. } in batch {
            excerpts.extend(self.excerpt(&finding.location, narrowing));
            for related in &finding.related {
                excerpts.extend(self.excerpt(&related.location, narrowing.max(1)));
            }
        }
        Excerpt::joined(excerpts)
    }

    /// The widest view of a location that fits a seat, or else the narrowest.
    fn excerpt(&self, location: &Location, narrowing: Narrowing) -> Option<Excerpt<'a>> {
        let VetSubject {
            budget, context, ..
        } = *self;
        let file = self.shown.file(&location.path)?;
        let Some(cited) = location.lines() else {
            let all = match context {
                ContextSize::WholeFiles => Excerpt::whole(file),
                _ => Excerpt::edits(file, MARGINS[1]).start(SURVEY_BYTES),
            };
            return Some(all.start(budget / (4 * narrowing + 1)));
        };
        let lines = Lines::new(cited.first, cited.last.min(cited.first + MAX_CITED_LINES));
        let usual = excerpt_for_citation(file, location.side, lines, context);
        let [wide, narrow] = MARGINS.map(|rows| Excerpt::around(file, location.side, lines, rows));
        let mut views = [usual, wide, narrow.clone()].into_iter().skip(narrowing);
        Some(views.find(|view| view.size() <= budget).unwrap_or(narrow))
    }

    /// About how many bytes those parts take.
    pub(super) fn cited_bytes(&self, batch: &[&Candidate], narrowing: Narrowing) -> usize {
        let excerpts = self.excerpts(batch, narrowing);
        excerpts.iter().map(Excerpt::size).sum()
    }

    /// Whether the code at `location` was there before the change.
    pub(super) fn is_old(&self, location: &Location) -> bool {
        let Some(file) = self.shown.change.file(&location.path) else {
            return true;
        };
        match location.side {
            Side::Base => true,
            Side::Head => location
                .lines()
                .is_some_and(|lines| !file.changes(Side::Head, lines)),
        }
    }

    /// Whether the code at `location` is in the head, and the change left it as it was.
    fn is_untouched(&self, location: &Location) -> bool {
        location.side == Side::Head && self.is_old(location)
    }
}
