//! Gathers what the `staff` and `security` contracts need beyond findings.

use std::collections::{BTreeMap, BTreeSet};

use super::contradictions::{ReviewerAnswer, contradictions, marks};
use super::coverage::ModelCoverage;
use super::sources::ModelFindings;
use crate::code::change::ScopeKind;
use crate::git::PinnedTrees;
use crate::record::{Aspect, Assessment, Mark, Playbook};
use crate::review::load::PinnedChange;
use crate::review::request::PlaybookFlags;
use crate::seats::{Remarks, SeatReply};
use crate::triage::{SeatJob, SizeBand, Triage};

/// The assessment of the change, or `None` under any other contract. `opinions` is what the seats
/// said and which files they read, if a model was named.
pub(super) fn assess(
    flags: PlaybookFlags,
    pinned: &PinnedChange,
    triage: &Triage,
    opinions: Option<(&ModelFindings, &ModelCoverage)>,
) -> Option<Assessment> {
    let playbook = Playbook::of(pinned.config.contract)?;
    let mut assessment = without_model(flags, pinned, triage);
    let Some((model, coverage)) = opinions else {
        return Some(assessment);
    };

    let replies = model.results.replies.iter();
    let reviewers: Vec<&SeatReply> = replies.filter(|reply| reply.is_reviewers()).collect();
    let documents = reviewers.iter().flat_map(|reply| &reply.documents);
    let documents: BTreeSet<&String> = documents.collect();
    assessment.reference_docs = documents.into_iter().cloned().collect();
    assessment.questions = gathered(&reviewers, |remarks| &remarks.questions);
    assessment.praise = gathered(&reviewers, |remarks| &remarks.praise);
    assessment.info = gathered(&reviewers, |remarks| &remarks.info);
    assessment.risk = risk(&reviewers);
    for &row in playbook.dimensions() {
        if let Some(mark) = overall_mark(&marks(playbook, row, &reviewers), coverage) {
            assessment.dimensions.insert(row.into(), mark);
        }
    }

    let panel = triage.seats.iter().filter(|seat| seat.peer.is_some());
    assessment.panel = panel.map(|seat| seat.name.clone()).collect();
    assessment.degraded = model.results.lost_a_peer;
    if !assessment.panel.is_empty() {
        let findings = model.vetted.all_findings();
        assessment.contradictions = contradictions(playbook, &findings, &reviewers);
    }
    Some(assessment)
}

/// The part of the assessment that triage and the flags decide.
fn without_model(flags: PlaybookFlags, pinned: &PinnedChange, triage: &Triage) -> Assessment {
    let surfaces = triage.surfaces.iter();
    let mut sensitive_paths: Vec<String> = surfaces.map(|surface| surface.path.clone()).collect();
    sensitive_paths.dedup();
    let is_mechanical = triage.shapes.iter().any(|shape| shape.is_mechanical());
    Assessment {
        trivial: is_mechanical && triage.band == SizeBand::Small && sensitive_paths.is_empty(),
        too_large_across_domains: triage.band == SizeBand::TooLarge && triage.domains.len() > 1,
        cohesive: flags.cohesive,
        committed: pinned.scope.kind == ScopeKind::Working
            && pinned.trees().is_some_and(PinnedTrees::is_committed),
        sensitive_paths,
        ..Assessment::default()
    }
}

/// One of the reviewers' lists, with each sentence once.
fn gathered(reviewers: &[&SeatReply], list: fn(&Remarks) -> &Vec<String>) -> Vec<String> {
    let mut all = Vec::new();
    for sentence in reviewers.iter().flat_map(|reply| list(&reply.remarks)) {
        if !all.contains(sentence) {
            all.push(sentence.clone());
        }
    }
    all
}

/// One answer for each aspect of risk: on a scale, the least comforting; otherwise the first.
fn risk(reviewers: &[&SeatReply]) -> BTreeMap<Aspect, String> {
    let mut risk = BTreeMap::new();
    for (&aspect, text) in reviewers.iter().flat_map(|reply| &reply.remarks.risk) {
        let kept = risk.entry(aspect).or_insert_with(|| text.clone());
        if aspect.level(text) > aspect.level(kept) {
            kept.clone_from(text);
        }
    }
    risk
}

/// The worst mark. A good one counts only if those who gave it read every file between them.
fn overall_mark(marks: &[ReviewerAnswer<Mark>], coverage: &ModelCoverage) -> Option<Mark> {
    let worst = marks.iter().map(|mark| mark.value).max()?;
    let examined: BTreeSet<&String> = marks
        .iter()
        .filter(|mark| mark.reviewer.job != SeatJob::CrossSecurity)
        .flat_map(|mark| &mark.reviewer.paths)
        .collect();
    if worst > Mark::Pass || coverage.read.is_subset(&examined) {
        Some(worst)
    } else {
        None
    }
}
