//! Says what became of each earlier finding. Silence from a model resolves nothing.

use super::trace::{Traced, Tracer, pair};
use super::{Previous, memory};
use crate::change::{Change, Side};
use crate::checks::{self, Settings};
use crate::error::Result;
use crate::finding::{Finding, Gate, Location, Severity, Source};
use crate::pipeline::Cleared;
use crate::report::{
    AcceptedFinding, Coverage, Disposition, Earlier, GateStatus, Note, Review, Round,
};
use crate::review::Request;
use crate::util::digest;

/// What a disposition may rest on.
pub struct Evidence<'a> {
    pub request: &'a Request,
    pub tracer: &'a Tracer<'a>,
    pub settings: &'a Settings,
    pub cleared: &'a [Cleared],
}

impl Previous {
    /// Adds to the review's findings those that are outstanding, takes out late nits, and gives the
    /// round. Its `now` and `new` hold fingerprints until [`Self::conclude`] has the final ids.
    pub fn carry(&self, review: &mut Review, evidence: &Evidence) -> Result<Round> {
        let looser = [Traced::is_restated_by, Traced::is_outlived_by];
        let mut taken = vec![false; review.findings.len()];
        let repeats = pair(&self.findings, &review.findings, &mut taken, &looser);
        let returns = pair(&self.closed, &review.findings, &mut taken, &looser);

        let (mut earlier, mut carried) = (Vec::new(), Vec::new());
        let mut add =
            |traced: &Traced, disposition, evidence: String, now: Option<&AcceptedFinding>| {
                earlier.push(Earlier {
                    disposition,
                    evidence,
                    now: now.map(|it| it.fingerprint.clone()),
                    finding: traced.then.clone(),
                });
            };
        for (traced, repeat) in self.findings.iter().zip(repeats) {
            if let Some(fresh) = repeat.map(|at| &review.findings[at]) {
                add(
                    traced,
                    Disposition::Outstanding,
                    format!("found again at {}", fresh.finding.location),
                    Some(fresh),
                );
                continue;
            }
            match unrepeated(traced, review, evidence)? {
                Standing::Resolved(why) => add(traced, Disposition::Resolved, why, None),
                Standing::Outstanding(finding, why) => {
                    let finding = AcceptedFinding {
                        finding: *finding,
                        fingerprint: unique(&traced.then.fingerprint, review),
                        ..traced.then.clone()
                    };
                    add(traced, Disposition::Outstanding, why, Some(&finding));
                    carried.push(finding);
                }
            }
        }
        for (traced, fresh) in self.closed.iter().zip(returns) {
            match fresh.map(|at| &review.findings[at]) {
                Some(fresh) => add(
                    traced,
                    Disposition::Regressed,
                    format!("it was resolved, and is back at {}", fresh.finding.location),
                    Some(fresh),
                ),
                None => review.memory.closed.push(traced.then.clone()),
            }
        }

        let change = &evidence.tracer.loaded.change;
        let (mut new, mut deferred) = (Vec::new(), Vec::new());
        for (fresh, is_known) in std::mem::take(&mut review.findings).into_iter().zip(taken) {
            let is_late_nit = fresh.severity() == Severity::Low
                && memory::has_seen(&self.review, change, &fresh.finding.location);
            if !is_known && is_late_nit {
                deferred.push(fresh);
                continue;
            }
            new.extend((!is_known).then(|| fresh.fingerprint.clone()));
            review.findings.push(fresh);
        }
        review.findings.extend(carried);
        for traced in &self.deferred {
            if !deferred.iter().chain(&review.findings).any(|it| traced.is_restated_by(&it.finding))
            {
                deferred.extend(
                    traced
                        .now
                        .clone()
                        .map(|finding| AcceptedFinding { finding, ..traced.then.clone() }),
                );
            }
        }
        let number = self.review.round.as_ref().map_or(2, |round| round.number.saturating_add(1));
        Ok(Round { number, earlier, new, deferred, g5_unchanged_since: None })
    }

    /// Puts the round in the record, once the findings are ranked and the gates known.
    pub fn conclude(&self, mut round: Round, review: &mut Review) {
        let id_of = |fingerprint: &String| {
            review.findings.iter().find(|it| it.fingerprint == *fingerprint).map(|it| it.id.clone())
        };
        round.new = round.new.iter().filter_map(id_of).collect();
        for it in &mut round.earlier {
            let dismissal = review
                .dismissed
                .iter()
                .find(|other| Some(&other.finding.fingerprint) == it.now.as_ref());
            if let Some(dismissal) = dismissal {
                (it.disposition, it.evidence) =
                    (Disposition::Resolved, format!("dismissed: {}", dismissal.reason));
            }
            it.now = it.now.as_ref().and_then(id_of);
        }
        // A dismissal is news only once.
        round.earlier.retain(|it| it.now.is_some() || !self.review.has_dismissed(&it.finding));
        (1..).zip(&mut round.deferred).for_each(|(number, nit)| nit.id = format!("N{number}"));

        let passed = |review: &Review| review.gates.get(&Gate::G5) == Some(&GateStatus::Passed);
        if review.memory.regexes.is_some()
            && review.memory.regexes == self.review.memory.regexes
            && passed(review)
            && passed(&self.review)
        {
            let since = self
                .review
                .round
                .as_ref()
                .and_then(|round| round.g5_unchanged_since)
                .unwrap_or(round.number - 1);
            round.g5_unchanged_since = Some(since);
            review.notes.push(Note::new(format!("G5 PASS — unchanged since round {since}")));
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
}

/// What became of a finding that nobody repeated, with the evidence.
enum Standing {
    Resolved(String),
    /// With the finding where it now stands.
    Outstanding(Box<Finding>, String),
}

fn unrepeated(traced: &Traced, review: &Review, evidence: &Evidence) -> Result<Standing> {
    let change = &evidence.tracer.loaded.change;
    let Some(now) = &traced.now else {
        let coverage =
            review.files.iter().find(|file| file.path == traced.path).map(|file| &file.coverage);
        let is_there =
            change.file(&traced.path).is_some_and(|file| file.version(Side::Head).is_some());
        if traced.then.finding.source.is_seat() && is_there && coverage != Some(&Coverage::Read) {
            let finding = Finding {
                location: Location::new(&traced.path, Side::Head, None),
                ..traced.then.finding.clone()
            };
            return Ok(Standing::Outstanding(
                finding.into(),
                "its code changed, but no seat has read the new code".into(),
            ));
        }
        return Ok(Standing::Resolved(format!(
            "the cited code in {} has changed, and the finding did not come up again",
            traced.path
        )));
    };
    let is_in_the_diff = change.file(&now.location.path).is_some_and(|file| {
        now.location.lines().is_none_or(|it| file.changes(now.location.side, it))
    });
    let no_longer =
        || Standing::Resolved(format!("{} no longer reports it at {}", now.source, now.location));
    let still_there = || {
        Standing::Outstanding(
            now.clone().into(),
            format!("the cited code is still at {}", now.location),
        )
    };
    Ok(match &now.source {
        Source::Seat(_) => match evidence.cleared.iter().find(|cleared| cleared.finding == *now) {
            Some(cleared) => Standing::Resolved(cleared.reason.clone()),
            None => still_there(),
        },
        Source::Import(_) if evidence.request.imports.is_empty() => still_there(),
        Source::Verify if evidence.request.verify.is_none() => still_there(),
        _ if is_in_the_diff => no_longer(),
        Source::Check(_) | Source::Rule(_) if !still_fires(now, evidence)? => no_longer(),
        _ => still_there(),
    })
}

/// For code outside this round's diff, which the checks would otherwise pass over as old.
fn still_fires(finding: &Finding, evidence: &Evidence) -> Result<bool> {
    let whole = Change { files: evidence.tracer.files_at_head(&[&finding.location.path])? };
    let (loaded, settings) = (evidence.tracer.loaded, evidence.settings);
    let mut found = checks::run(&whole, loaded.repository.as_deref(), settings).findings;
    found.extend(checks::run_rows(&whole, &loaded.rules, settings.overrides).findings);
    Ok(found.iter().any(|it| (&it.source, &it.location) == (&finding.source, &finding.location)))
}

/// Another defect in the same code may have been given the fingerprint of one that is carried.
fn unique(fingerprint: &str, review: &Review) -> String {
    let is_taken = review.findings.iter().any(|it| it.fingerprint == fingerprint);
    if is_taken {
        digest([fingerprint])[..fingerprint.len().min(16)].to_owned()
    } else {
        fingerprint.to_owned()
    }
}
