//! Says what became of each earlier finding. Silence from a model resolves nothing.

use super::matching::{Traced, pair};
use super::memory;
use super::previous::PreviousRound;
use super::trace::Tracer;
use crate::checks::{self, CheckSettings, Rules};
use crate::code::change::Change;
use crate::code::error::Result;
use crate::code::finding::{Finding, Gate, Restatement, Severity, Source};
use crate::code::text::digest;
use crate::record::{
    AcceptedFinding, Disposition, Earlier, GateStatus, Note, Review, Round, Status,
};
use crate::vet::Cleared;

/// What a disposition may rest on.
pub struct Evidence<'a> {
    /// How reports name this review's `--verify` command, if it has one.
    pub verify_name: Option<String>,
    /// Whether this review imports other linters' results.
    pub has_imports: bool,
    pub rules: &'a Rules,
    pub tracer: &'a Tracer<'a>,
    pub settings: &'a CheckSettings,
    pub cleared: &'a [Cleared],
}

impl Evidence<'_> {
    /// Whether refuters have shown that this finding is fixed.
    fn clears(&self, finding: &Finding) -> bool {
        self.cleared.iter().any(|it| it.finding == *finding)
    }
}

impl PreviousRound<'_> {
    /// Adds to the review's findings those that are outstanding, takes out late nits, and gives the
    /// round. Its `now` and `new` hold fingerprints until [`Self::conclude`] has the final ids.
    pub fn carry(&self, review: &mut Review, evidence: &Evidence) -> Result<Round> {
        let looser = [Traced::is_restated_by, Traced::is_outlived_by];
        let mut taken = vec![false; review.findings.len()];
        let repeats = pair(&self.findings, &review.findings, &mut taken, &looser);
        let returns = pair(&self.closed, &review.findings, &mut taken, &looser);

        let (mut earlier, mut carried) = (Vec::new(), Vec::new());
        for (traced, repeat) in self.findings.iter().zip(repeats) {
            if let Some(at) = repeat {
                let fresh = &mut review.findings[at];
                keep_severity(&traced.then.finding, &mut fresh.finding);
                let why = format!("found again at {}", fresh.finding.location);
                earlier.push(entry(traced, Disposition::Outstanding, why, Some(fresh)));
                continue;
            }
            match self.unrepeated(traced, evidence)? {
                CarryOver::Resolved(why) => {
                    let mut entry = entry(traced, Disposition::Resolved, why, None);
                    let has_moved = traced.is_there && traced.now.path() != traced.then.path();
                    if has_moved && !traced.then.finding.source.is_seat() {
                        entry.moved_to = Some(traced.now.path().to_owned());
                    }
                    if !traced.is_there {
                        review.memory.gone.push(traced.then.fingerprint.clone());
                    }
                    earlier.push(entry);
                }
                CarryOver::Outstanding(why) => {
                    let fingerprint = unique(&traced.then.fingerprint, review);
                    if traced.is_edited && review.status != Status::Complete {
                        review.memory.unconfirmed.push(fingerprint.clone());
                    }
                    let finding = AcceptedFinding {
                        fingerprint,
                        ..traced.now.clone()
                    };
                    earlier.push(entry(traced, Disposition::Outstanding, why, Some(&finding)));
                    carried.push(finding);
                }
            }
        }
        for (traced, fresh) in self.closed.iter().zip(returns) {
            match fresh.map(|at| &review.findings[at]) {
                Some(fresh) => {
                    let why = format!("it was resolved, and is back at {}", fresh.finding.location);
                    earlier.push(entry(traced, Disposition::Regressed, why, Some(fresh)));
                }
                None if self.is_back(traced) && !evidence.clears(&traced.now.finding) => {
                    let fingerprint = unique(&traced.then.fingerprint, review);
                    let finding = AcceptedFinding {
                        fingerprint,
                        ..traced.now.clone()
                    };
                    let why = format!("its code is back at {}", finding.finding.location);
                    earlier.push(entry(traced, Disposition::Regressed, why, Some(&finding)));
                    carried.push(finding);
                }
                None => {
                    review.memory.closed.push(traced.then.clone());
                    if !traced.is_there {
                        review.memory.gone.push(traced.then.fingerprint.clone());
                    }
                }
            }
        }

        let change = evidence.tracer.change;
        let (mut new, mut deferred) = (Vec::new(), Vec::new());
        for (fresh, is_known) in std::mem::take(&mut review.findings).into_iter().zip(taken) {
            let is_late_nit = fresh.severity() == Severity::Low
                && memory::has_seen(self.review, change, &fresh.finding.location);
            if !is_known && is_late_nit {
                deferred.push(fresh);
                continue;
            }
            new.extend((!is_known).then(|| fresh.fingerprint.clone()));
            review.findings.push(fresh);
        }
        review.findings.extend(carried);
        for traced in self.deferred.iter().filter(|traced| traced.is_there) {
            if !deferred
                .iter()
                .chain(&review.findings)
                .any(|it| traced.is_restated_by(&it.finding))
            {
                deferred.push(traced.now.clone());
            }
        }
        let number = self
            .review
            .round
            .as_ref()
            .map_or(2, |round| round.number.saturating_add(1));
        Ok(Round {
            number,
            earlier,
            new,
            deferred,
            g5_unchanged_since: None,
        })
    }

    /// Puts the round in the record, once the findings are ranked and the gates known.
    pub fn conclude(&self, mut round: Round, review: &mut Review) {
        let id_of = |fingerprint: &String| {
            review
                .findings
                .iter()
                .find(|it| it.fingerprint == *fingerprint)
                .map(|it| it.id.clone())
        };
        round.new = round.new.iter().filter_map(id_of).collect();
        for it in &mut round.earlier {
            let dismissal = review
                .dismissed
                .iter()
                .find(|other| Some(&other.finding.fingerprint) == it.now.as_ref());
            if let Some(dismissal) = dismissal {
                (it.disposition, it.evidence) = (
                    Disposition::Resolved,
                    format!("dismissed: {}", dismissal.reason),
                );
            }
            it.now = it.now.as_ref().and_then(id_of);
        }
        // A dismissal is news only once.
        round
            .earlier
            .retain(|it| it.now.is_some() || !self.review.has_dismissed(&it.finding));
        (1..)
            .zip(&mut round.deferred)
            .for_each(|(number, nit)| nit.id = format!("N{number}"));

        let passed = |review: &Review| review.gates.get(&Gate::G5) == Some(&GateStatus::Passed);
        if review.memory.regexes.is_some()
            && review.memory.regexes == self.review.memory.regexes
            && passed(review)
            && passed(self.review)
        {
            let since = self
                .review
                .round
                .as_ref()
                .and_then(|round| round.g5_unchanged_since)
                .unwrap_or(round.number - 1);
            round.g5_unchanged_since = Some(since);
            review.notes.push(Note::new(format!(
                "G5 PASS — unchanged since round {since}"
            )));
        }
        review.notes.extend(round.earlier.iter().map(|it| {
            let (title, word) = (it.finding.title(), it.disposition.name());
            Note::about(
                word,
                format!(
                    "In round {}, the earlier {} ({title}) is {word}: {}.",
                    round.number, it.finding.id, it.evidence
                ),
            )
        }));
        review.notes.extend(round.deferred.iter().map(|nit| {
            Note::about(
                "deferred",
                format!(
                    "A new nit on unchanged code is deferred: {} ({}).",
                    nit.title(),
                    nit.finding.location
                ),
            )
        }));
        review.round = Some(round);
    }

    /// What became of a finding that nobody repeated. Only its own source can say that it is gone:
    /// a seat that was asked about it, or the check or the tool run again.
    fn unrepeated(&self, traced: &Traced, evidence: &Evidence) -> Result<CarryOver> {
        let now = &traced.now.finding;
        let Finding {
            source, location, ..
        } = now;
        if !traced.is_there && self.review.has_dismissed(&traced.then) {
            return Ok(CarryOver::Resolved(
                "it was dismissed, and its code has since changed".into(),
            ));
        }
        let is_in_the_diff = evidence
            .tracer
            .change
            .file(&location.path)
            .is_some_and(|file| {
                location
                    .lines()
                    .is_none_or(|lines| file.changes(location.side, lines))
            });
        let is_gone = match source {
            Source::Seat(_) => {
                if let Some(cleared) = evidence.cleared.iter().find(|it| it.finding == *now) {
                    return Ok(CarryOver::Resolved(cleared.reason.clone()));
                }
                false
            }
            Source::Verify => evidence
                .verify_name
                .as_ref()
                .is_some_and(|name| now.title.contains(name)),
            Source::Import(_) => evidence.has_imports && (!traced.is_there || is_in_the_diff),
            Source::Check(_) | Source::Rule(_) => {
                !traced.is_there || is_in_the_diff || !still_fires(now, evidence)?
            }
        };
        Ok(match source {
            _ if is_gone => CarryOver::Resolved(format!(
                "{source} no longer reports it in {}",
                location.path
            )),
            Source::Verify => CarryOver::Outstanding("that command has not run since".into()),
            _ if !traced.is_edited => {
                CarryOver::Outstanding(format!("the cited code is still at {location}"))
            }
            Source::Seat(_) => CarryOver::Outstanding(
                "its code changed, but no seat has shown that it is fixed".into(),
            ),
            _ => {
                CarryOver::Outstanding(format!("its code changed, but {source} has not run since"))
            }
        })
    }
}

/// What became of a finding that nobody repeated, with the evidence.
enum CarryOver {
    Resolved(String),
    Outstanding(String),
}

fn entry(
    traced: &Traced,
    disposition: Disposition,
    evidence: String,
    now: Option<&AcceptedFinding>,
) -> Earlier {
    let now = now.map(|it| it.fingerprint.clone());
    Earlier {
        disposition,
        evidence,
        now,
        moved_to: None,
        finding: traced.then.clone(),
    }
}

/// What a seat rated is not softened by being found again: not by a check, which cannot judge the
/// seat's claim, nor by milder words for a blocker, unless a rule rates it.
fn keep_severity(then: &Finding, fresh: &mut Finding) {
    if fresh.severity >= then.severity {
        return;
    }
    if fresh.source.is_seat() {
        let unblocks = then.severity >= Severity::High && fresh.severity < Severity::High;
        if then.source.is_seat() && unblocks && fresh.details.rule.is_none() {
            fresh.severity = then.severity;
        }
        return;
    }
    let claim = match then.raised_by() {
        Some(claim) => claim.clone(),
        None if then.source.is_seat() => Restatement {
            source: then.source.clone(),
            title: then.title.clone(),
            raised: true,
        },
        None => return,
    };
    fresh.severity = then.severity;
    fresh.impact.clone_from(&then.impact);
    fresh.duplicates.push(claim);
}

/// For code outside this round's diff, which the checks would otherwise pass over as old.
fn still_fires(finding: &Finding, evidence: &Evidence) -> Result<bool> {
    let whole = Change {
        files: evidence.tracer.files_at_head(&[&finding.location.path])?,
    };
    let settings = evidence.settings;
    let mut found = checks::run(&whole, evidence.tracer.repository, settings).findings;
    found.extend(checks::run_rows(&whole, evidence.rules, settings).findings);
    Ok(found
        .iter()
        .any(|it| (&it.source, &it.location) == (&finding.source, &finding.location)))
}

/// Another defect in the same code may have been given the fingerprint of one that is carried.
fn unique(fingerprint: &str, review: &Review) -> String {
    let is_taken = review
        .findings
        .iter()
        .any(|it| it.fingerprint == fingerprint);
    if is_taken {
        digest([fingerprint])[..fingerprint.len().min(16)].to_owned()
    } else {
        fingerprint.to_owned()
    }
}
