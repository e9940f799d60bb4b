//! Takes each claim through: anchor, search, merge, refute. Nothing vanishes on the way.

use super::{Refutation, ask, place_of};
use crate::context::Bundle;
use crate::finding::{Finding, Related, Severity};
use crate::report::evaluation::Stage;
use crate::report::{Note, Rejected, Unverified};
use crate::seats::{Comment, ReviewReply, Role, Seat, requote_task};
use crate::util::shortened;
use crate::vet::{
    Anchorer, Candidate, Claim, Fate, Flaw, absent_names, merge_candidates, names_called_missing,
};

pub struct Vetting<'a> {
    bench: Refutation<'a>,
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
    pub removed: Vec<Removal>,
}

#[derive(Debug, Clone)]
pub struct Removal {
    pub stage: Stage,
    pub comment: Comment,
}

impl Vetted {
    fn remove(&mut self, stage: Stage, what: impl Into<Comment>) {
        self.removed.push(Removal { stage, comment: what.into() });
    }
}

/// An earlier finding that a refuter has shown to be fixed.
pub struct Cleared {
    pub finding: Finding,
    pub reason: String,
}

impl<'a> Vetting<'a> {
    pub fn new(bench: Refutation<'a>, known: &'a [Finding]) -> Self {
        Self { bench, known, vetted: Vetted::default() }
    }

    /// The candidates that are worth a refuter's time.
    pub fn candidates(&mut self, claims: Vec<Claim>) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for (claim, mut finding) in self.anchor_all(claims) {
            self.bench.briefing.rules.assign(&mut finding);
            candidates.extend(self.search(&claim, finding));
        }
        let anchored = Vec::from_iter(candidates.iter().map(|it| it.finding.clone()));
        let (candidates, settled) =
            merge_candidates(candidates, self.known, self.bench.briefing.contract);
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
        let is_uncounted =
            |it: &&Finding| it.predates_change && !self.bench.briefing.contract.counts_old_code();
        settled.iter().filter(is_uncounted).for_each(|it| self.vetted.remove(Stage::Age, it));
        self.vetted.findings.extend(settled);
        candidates
    }

    pub fn refute(&mut self, candidates: Vec<Candidate>) {
        let (fates, failures) = self.bench.of(candidates);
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
                Fate::Unverified(finding, reason) => {
                    self.vetted.remove(Stage::Unsure, &finding);
                    let Finding { title, location, .. } = finding;
                    self.vetted
                        .unverified
                        .push(Unverified::new(format!("{title} ({location}): {reason}")));
                }
            }
        }
    }

    /// Asks whether earlier findings still hold. Any that is not disproved stays outstanding.
    pub fn recheck(&mut self, mut earlier: Vec<Candidate>) {
        const HINT: &str = "this was reported on an earlier version, and may have been fixed since";
        earlier.retain(|it| self.bench.listings.contains_key(it.finding.location.path.as_str()));
        earlier.iter_mut().for_each(|candidate| candidate.hints.insert(0, HINT.into()));
        let (fates, failures) = self.bench.of(earlier);
        self.vetted.unverified.extend(failures.first().map(|cause| {
            Unverified::failure(format!(
                "The refuter failed: {cause}. The earlier findings that it did not judge stand."
            ))
        }));
        for fate in fates {
            if let Fate::Rejected(finding, reason) = fate {
                self.vetted.cleared.push(Cleared { finding, reason });
            }
        }
    }

    pub fn accept_unrefuted(&mut self, candidates: Vec<Candidate>) {
        self.vetted.findings.extend(candidates.into_iter().map(|candidate| candidate.finding));
        self.vetted.notes.push(Note::about(
            Note::DEPTH,
            "No refuter judged the seats' findings, because of `--no-refute`.",
        ));
    }

    fn anchor_all(&mut self, claims: Vec<Claim>) -> Vec<(Claim, Finding)> {
        let mut anchorer = Anchorer::new(self.bench.shown);
        let (mut anchored, mut lost) = (Vec::new(), Vec::<(Claim, Flaw)>::new());
        for claim in claims {
            match anchorer.anchor(&claim) {
                Ok(finding) => anchored.push((claim, finding)),
                Err(_) if lost.iter().any(|(other, _)| other.is_repeated_by(&claim)) => {}
                Err(flaw) => lost.push((claim, flaw)),
            }
        }

        let is_serious = |(claim, flaw): &(Claim, Flaw)| {
            *flaw != Flaw::AlreadyThere && claim.severity >= Severity::High
        };
        let (serious, minor): (Vec<_>, Vec<_>) = lost.into_iter().partition(is_serious);
        minor.iter().for_each(|(claim, _)| self.vetted.remove(Stage::Anchor, claim));
        self.vetted.rejected.extend(minor.into_iter().map(
            |(Claim { title, path, severity, .. }, flaw)| Rejected {
                reason: format!("cites {path}, but {flaw}"),
                title,
                path,
                severity,
            },
        ));
        let second_tries = self.requote(&serious);
        for (claim, flaw) in serious {
            let tries =
                second_tries.iter().filter(|again| again.title.eq_ignore_ascii_case(&claim.title));
            let mut requoted = tries.map(|again| claim.cited_as(again));
            match requoted.find_map(|claim| Some((anchorer.anchor(&claim).ok()?, claim))) {
                Some((finding, claim)) => anchored.push((claim, finding)),
                None => {
                    self.vetted.remove(Stage::Anchor, &claim);
                    let Claim { title, severity, path, .. } = claim;
                    let text =
                        format!("{title} (claimed {}): cites {path}, but {flaw}.", severity.name());
                    self.vetted.unverified.push(Unverified::new(text));
                }
            }
        }
        anchored
    }

    /// The one repair that a serious claim gets. If it fails, the claims stay unverified.
    fn requote(&self, lost: &[(Claim, Flaw)]) -> Vec<Claim> {
        let Refutation { shown, listings, shared, .. } = self.bench;
        let cited = |claim: &Claim| listings.get(shown.file_as_cited(&claim.path)?.path.as_str());
        let claims: Vec<&Claim> =
            lost.iter().map(|(claim, _)| claim).filter(|claim| cited(claim).is_some()).collect();
        let mut pieces: Vec<_> =
            claims.iter().filter_map(|claim| Some(cited(claim)?.whole())).collect();
        pieces.sort_by_key(|piece| piece.path());
        pieces.dedup_by_key(|piece| piece.path());
        if pieces.is_empty() {
            return Vec::new();
        }
        let seat = Seat::new(
            "requote",
            Role::Review,
            shared,
            Bundle { pieces }.render() + &requote_task(&claims),
        );
        ask::<ReviewReply>(self.bench.seating, &seat)
            .map(|reply| reply.into_claims(&seat.name))
            .unwrap_or_default()
    }

    /// Holds the rest of a claim against the repository. `None` if a search disproves it.
    fn search(&mut self, claim: &Claim, mut finding: Finding) -> Option<Candidate> {
        let shown = self.bench.shown;
        if shown.file_as_cited(&claim.path).is_none_or(|cited| cited.path != finding.location.path)
        {
            let note = Note::new(format!(
                "\"{}\" cited {}, but its quote is at {}.",
                claim.title, claim.path, finding.location
            ));
            if !self.vetted.notes.contains(&note) {
                self.vetted.notes.push(note);
            }
        }
        let related = claim
            .related
            .iter()
            .filter_map(|other| place_of(&other.path, &other.quote, shown, self.bench.toolbox));
        finding.related = related
            .take(5)
            .map(|location| Related { location, label: "also involved".into() })
            .collect();

        let mut hints = absent_names(&finding, shown);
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
            hints.extend(names_called_missing(&finding).into_iter().filter_map(searched));
        }
        Some(Candidate { finding, hints })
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
                && location.lines().is_some_and(|it| (it.first..=it.last).contains(&line))
        };
        let others = matches.found.iter().filter(|it| !is_cited(&it.path, it.line));
        Some(
            others
                .map(|it| format!("{}:{}: {}", it.path, it.line, shortened(it.text.trim(), 160)))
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
