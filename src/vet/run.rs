//! Takes each claim through: anchor, search, merge, refute. Nothing vanishes on the way.

use super::candidate::{Candidate, absent_names, merge_candidates, names_called_missing};
use super::placing::place_all;
use super::refute::Refuter;
use super::ruling::Fate;
use crate::code::finding::{Finding, Location, Severity};
use crate::code::text::shortened;
use crate::record::{Contract, Note, Rejected, Stage, Unverified};
use crate::seats::{Claim, ReviewComment};

pub struct Vetting<'a> {
    bench: Refuter<'a>,
    /// What the checks found.
    known: &'a [Finding],
    pub vetted: Vetted,
}

/// Where each claim ended.
#[derive(Default)]
pub struct Vetted {
    pub findings: Vec<Finding>,
    pub cleared: Vec<Cleared>,
    pub rejected: Vec<Rejected>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
    /// Whatever will not count, in full, so that each stage can be measured.
    pub removed: Vec<RemovedCandidate>,
}

#[derive(Debug, Clone)]
pub struct RemovedCandidate {
    pub stage: Stage,
    pub comment: ReviewComment,
}

impl Vetted {
    pub(super) fn remove(&mut self, stage: Stage, what: impl Into<ReviewComment>) {
        self.removed.push(RemovedCandidate {
            stage,
            comment: what.into(),
        });
    }
}

/// An earlier finding that a refuter has shown to be fixed.
pub struct Cleared {
    pub finding: Finding,
    pub reason: String,
}

impl<'a> Vetting<'a> {
    pub fn new(bench: Refuter<'a>, known: &'a [Finding]) -> Self {
        Self {
            bench,
            known,
            vetted: Vetted::default(),
        }
    }

    /// The candidates that are worth a refuter's time.
    pub fn candidates(&mut self, claims: Vec<Claim>) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (claim, mut candidate) in place_all(&self.bench, claims, &mut self.vetted) {
            self.apply_rule(&mut candidate.finding);
            self.doubt_age(&mut candidate);
            candidates.extend(self.search(&claim, candidate));
        }
        let anchored = Vec::from_iter(candidates.iter().map(|it| it.finding.clone()));
        let Refuter {
            briefing, shown, ..
        } = self.bench;
        let is_uncounted = |finding: &Finding| briefing.contract.ignores_as_old(finding, shown);
        let (candidates, settled) = merge_candidates(candidates, self.known, is_uncounted);
        let mut kept = Vec::from_iter(candidates.iter().map(|it| &it.finding).chain(&settled));
        for finding in &anchored {
            match kept
                .iter()
                .position(|it| (&it.location, &it.title) == (&finding.location, &finding.title))
            {
                Some(at) => _ = kept.swap_remove(at),
                None => self.vetted.remove(Stage::Merge, finding),
            }
        }
        for finding in settled.iter().filter(|it| is_uncounted(it)) {
            self.vetted.remove(Stage::Age, finding);
        }
        self.vetted.findings.extend(settled);
        candidates
    }

    pub fn refute(&mut self, candidates: Vec<Candidate>) {
        let (fates, failures) = self.bench.of(candidates.clone());
        let mut left_behind = Vec::new();
        for fate in &fates {
            if let Fate::Rejected(fallen, _) | Fate::Predates(fallen, _) = fate
                && let Some(candidate) = candidates.iter().find(|it| it.finding == *fallen)
            {
                left_behind.extend(candidate.merged.iter().cloned().map(Candidate::new));
            }
        }
        if let Some(cause) = failures.first() {
            let text =
                format!("The refuter failed: {cause}. The findings that it did not judge stand.");
            self.vetted.unverified.push(Unverified::failure(text));
        }
        for fate in fates {
            match fate {
                Fate::Accepted(finding) => self.vetted.findings.push(finding),
                Fate::Rejected(finding, reason) => {
                    self.vetted.remove(Stage::Refute, &finding);
                    self.vetted.rejected.push(Rejected::of(finding, reason))
                }
                Fate::Predates(finding, _) if self.counts_old_code(&finding) => {
                    self.vetted.findings.push(Finding {
                        predates_change: true,
                        ..finding
                    });
                }
                Fate::Predates(finding, reason) => {
                    self.vetted.remove(Stage::Age, &finding);
                    let Note { text, .. } = Note::predates(&finding);
                    self.vetted
                        .notes
                        .push(Note::new(format!("{text} {reason}")));
                }
                Fate::Unverified(finding, reason) => {
                    self.vetted.remove(Stage::Unsure, &finding);
                    let Finding {
                        title, location, ..
                    } = finding;
                    self.vetted
                        .unverified
                        .push(Unverified::new(format!("{title} ({location}): {reason}")));
                }
            }
        }
        if !left_behind.is_empty() && !self.bench.seating.is_waiting() {
            self.refute(left_behind);
        }
    }

    /// Asks whether earlier findings still hold. Any that is not disproved stays outstanding.
    pub fn recheck(&mut self, mut earlier: Vec<Candidate>) {
        const HINT: &str = "this was reported on an earlier version, and may have been fixed since. \
            If it was, rule \"refuted\" and quote the present code that shows it";
        for candidate in &mut earlier {
            candidate.hints.insert(0, HINT.into());
        }
        let (fates, failures) = self.bench.of(earlier);
        self.vetted.unverified.extend(failures.first().map(|cause| {
            Unverified::failure(format!(
                "The refuter failed: {cause}. The earlier findings that it did not judge stand."
            ))
        }));
        for fate in fates {
            match fate {
                Fate::Rejected(finding, reason) => {
                    self.vetted.cleared.push(Cleared { finding, reason })
                }
                Fate::Predates(finding, reason) if !self.counts_old_code(&finding) => {
                    let reason = format!("it predates the change: {reason}");
                    self.vetted.cleared.push(Cleared { finding, reason });
                }
                _ => {}
            }
        }
    }

    pub fn accept_unrefuted(&mut self, candidates: Vec<Candidate>) {
        self.vetted
            .findings
            .extend(candidates.into_iter().map(|candidate| candidate.finding));
        self.vetted.notes.push(Note::about(
            Note::DEPTH,
            "No refuter judged the seats' findings, because of `--no-refute`.",
        ));
    }

    fn counts_old_code(&self, finding: &Finding) -> bool {
        self.bench
            .briefing
            .contract
            .counts_old_code(&finding.location.path, self.bench.shown)
    }

    /// Gives a finding the severity of the rule that it names. Which rule fits is only the
    /// reviewer's word, so that unblocks a blocker under the `rules` contract alone, which says so.
    fn apply_rule(&self, finding: &mut Finding) {
        let (severity, gate) = (finding.severity, finding.gate);
        self.bench.briefing.rules.assign(finding);
        let unblocks = severity >= Severity::High && finding.severity < Severity::High;
        if unblocks && self.bench.briefing.contract != Contract::Rules {
            finding.severity = severity;
            finding.gate = gate;
            finding.details.rule = None;
        }
    }

    /// A blocker that looks old counts until refuters show that it is.
    fn doubt_age(&self, Candidate { finding, hints, .. }: &mut Candidate) {
        if finding.predates_change
            && finding.severity >= Severity::High
            && !self.counts_old_code(finding)
        {
            finding.predates_change = false;
            hints
                .push("the change does not touch these lines, so it may predate the change".into());
        }
    }

    /// Holds the rest of a claim against the repository. `None` if a search disproves it.
    fn search(&mut self, claim: &Claim, candidate: Candidate) -> Option<Candidate> {
        let Candidate {
            finding, mut hints, ..
        } = candidate;
        let shown = self.bench.shown;
        let cited = shown
            .file_as_cited(&claim.path)
            .map_or(&claim.path, |file| &file.path);
        let is_cited = |place: &Location| place.path == cited.trim_start_matches("./");
        if !is_cited(&finding.location) && !finding.related.iter().any(|it| is_cited(&it.location))
        {
            let note = Note::new(format!(
                "\"{}\" cited {}, but its quote is at {}.",
                claim.title, claim.path, finding.location
            ));
            if !self.vetted.notes.contains(&note) {
                self.vetted.notes.push(note);
            }
        }

        hints.extend(absent_names(&finding, shown));
        if let Some(absence) = &claim.absence {
            let found = self.occurrences(&absence.text, absence.path.as_deref(), &finding);
            if let Some(place) = found
                .as_ref()
                .and_then(|found| found.first())
                .filter(|_| finding.severity < Severity::High)
            {
                self.vetted.remove(Stage::Search, &finding);
                let rejected = Rejected::of(
                    finding,
                    format!(
                        "it says that `{}` is missing, but a search finds {place}",
                        absence.text
                    ),
                );
                if !self.vetted.rejected.contains(&rejected) {
                    self.vetted.rejected.push(rejected);
                }
                return None;
            }
            hints.extend(found.map(|found| search_hint(&absence.text, &found)));
        } else {
            let searched =
                |name: &str| Some(search_hint(name, &self.occurrences(name, None, &finding)?));
            hints.extend(
                names_called_missing(&finding)
                    .into_iter()
                    .filter_map(searched),
            );
        }
        Some(Candidate {
            hints,
            ..Candidate::new(finding)
        })
    }

    /// Lines that hold `text`, other than the cited ones. `None` if no search can be made.
    fn occurrences(
        &self,
        text: &str,
        within: Option<&str>,
        finding: &Finding,
    ) -> Option<Vec<String>> {
        let matches = self.bench.toolbox?.find(text, within, 8).ok()?;
        if matches.found.is_empty() && !matches.unread.is_empty() {
            return None;
        }
        let location = &finding.location;
        let is_cited = |path: &str, line| {
            path == location.path
                && location
                    .lines()
                    .is_some_and(|it| (it.first..=it.last).contains(&line))
        };
        let others = matches
            .found
            .iter()
            .filter(|it| !is_cited(&it.path, it.line));
        Some(
            others
                .map(|it| {
                    format!(
                        "{}:{}: {}",
                        it.path,
                        it.line,
                        shortened(it.text.trim(), 160)
                    )
                })
                .collect(),
        )
    }
}

fn search_hint(text: &str, found: &[String]) -> String {
    match found {
        [] => format!("`{text}` is nowhere else"),
        _ => format!("`{text}` is at\n  {}", found.join("\n  ")),
    }
}
