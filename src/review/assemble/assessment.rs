//! Gathers what the `staff` and `security` contracts need beyond findings, and says where the two
//! reviewers of a panel disagree.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::change::ScopeKind;
use crate::code::finding::{Finding, Source};
use crate::git::PinnedTrees;
use crate::record::{Aspect, Assessment, Mark, Playbook};
use crate::review::ask::SeatResults;
use crate::review::load::PinnedChange;
use crate::review::request::PlaybookFlags;
use crate::seats::{Remarks, SeatReply};
use crate::triage::{SeatJob, SizeBand, Triage};

/// What the seats made of the change.
pub(super) struct Opinions<'a> {
    pub results: &'a SeatResults,
    /// Their findings, after vetting.
    pub findings: Vec<Finding>,
    /// The files that a model has read.
    pub read: &'a BTreeSet<String>,
}

/// `None` under any other contract. `opinions` is `None` when no model was named.
pub(super) fn assess(
    flags: PlaybookFlags,
    pinned: &PinnedChange,
    triage: &Triage,
    opinions: Option<Opinions>,
) -> Option<Assessment> {
    let playbook = Playbook::of(pinned.config.contract)?;
    let mut sensitive_paths: Vec<String> = triage
        .surfaces
        .iter()
        .map(|surface| surface.path.clone())
        .collect();
    sensitive_paths.dedup();
    let is_mechanical = triage.shapes.iter().any(|shape| shape.is_mechanical());
    let mut assessment = Assessment {
        trivial: is_mechanical && triage.band == SizeBand::Small && sensitive_paths.is_empty(),
        too_large_across_domains: triage.band == SizeBand::TooLarge && triage.domains.len() > 1,
        cohesive: flags.cohesive,
        committed: pinned.scope.kind == ScopeKind::Working
            && pinned.trees().is_some_and(PinnedTrees::is_committed),
        sensitive_paths,
        ..Assessment::default()
    };
    let Some(opinions) = opinions else {
        return Some(assessment);
    };

    let reviewers: Vec<&SeatReply> = opinions
        .results
        .replies
        .iter()
        .filter(|reply| reply.is_reviewers())
        .collect();
    let documents: BTreeSet<&String> = reviewers
        .iter()
        .flat_map(|reply| &reply.documents)
        .collect();
    assessment.reference_docs = documents.into_iter().cloned().collect();
    assessment.questions = gathered(&reviewers, |remarks| &remarks.questions);
    assessment.praise = gathered(&reviewers, |remarks| &remarks.praise);
    assessment.info = gathered(&reviewers, |remarks| &remarks.info);
    assessment.risk = risk(&reviewers);
    for &row in playbook.dimensions() {
        if let Some(mark) = overall_mark(&marks(playbook, row, &reviewers), opinions.read) {
            assessment.dimensions.insert(row.into(), mark);
        }
    }

    let panel = triage.seats.iter().filter(|seat| seat.peer.is_some());
    assessment.panel = panel.map(|seat| seat.name.clone()).collect();
    assessment.degraded = opinions.results.lost_a_peer;
    if !assessment.panel.is_empty() {
        assessment.contradictions = contradictions(playbook, &opinions.findings, &reviewers);
    }
    Some(assessment)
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

/// For each aspect: on a scale, the least comforting answer; otherwise the first.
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

/// Each reviewer that marked a row of the checklist, with its mark.
fn marks<'a>(
    playbook: Playbook,
    row: &str,
    reviewers: &[&'a SeatReply],
) -> Vec<(&'a SeatReply, Mark)> {
    reviewers
        .iter()
        .filter_map(|&reply| Some((reply, reply.remarks.mark(playbook, row)?)))
        .collect()
}

/// The worst mark. A good one counts only if those who gave it read every file between them.
fn overall_mark(marks: &[(&SeatReply, Mark)], read: &BTreeSet<String>) -> Option<Mark> {
    let worst = marks.iter().map(|&(_, mark)| mark).max()?;
    let readers = marks
        .iter()
        .filter(|(reply, _)| reply.job != SeatJob::CrossSecurity);
    let examined: BTreeSet<&String> = readers.flat_map(|(reply, _)| &reply.paths).collect();
    if worst > Mark::Pass || read.iter().all(|path| examined.contains(path)) {
        Some(worst)
    } else {
        None
    }
}

/// A sentence for each severity, mark and risk on which the reviewers differ.
fn contradictions(
    playbook: Playbook,
    findings: &[Finding],
    reviewers: &[&SeatReply],
) -> Vec<String> {
    let severities = findings
        .iter()
        .filter_map(|finding| disputed_severity(finding, reviewers));
    let rows = playbook
        .dimensions()
        .iter()
        .filter_map(|row| disputed_row(row, &marks(playbook, row, reviewers)));
    let risks = [Aspect::Rollback, Aspect::DataSensitivity]
        .into_iter()
        .filter_map(|aspect| disputed_risk(aspect, reviewers));
    severities.chain(rows).chain(risks).collect()
}

/// Marks conflict only between reviewers that were shown a file in common.
fn disputed_row(row: &str, marks: &[(&SeatReply, Mark)]) -> Option<String> {
    let &(critic, worst) = marks.iter().max_by_key(|(_, mark)| mark)?;
    let paths: BTreeSet<&String> = critic.paths.iter().collect();
    let peers = marks
        .iter()
        .filter(|(reply, _)| reply.paths.iter().any(|path| paths.contains(path)));
    let &(peer, best) = peers.min_by_key(|(_, mark)| mark)?;
    if worst <= Mark::Pass || best == worst {
        return None;
    }
    Some(dispute(row, [(peer, best.word()), (critic, worst.word())]))
}

fn disputed_risk(aspect: Aspect, reviewers: &[&SeatReply]) -> Option<String> {
    let levels: Vec<_> = reviewers
        .iter()
        .filter_map(|&reply| Some((reply, aspect.level(reply.remarks.risk.get(&aspect)?)?)))
        .collect();
    let [(calm, low), (wary, high)] = extremes(&levels)?;
    if calm.peer == wary.peer {
        return None;
    }
    let scale = aspect.scale();
    Some(dispute(
        aspect.label(),
        [(calm, scale[low]), (wary, scale[high])],
    ))
}

/// A merged finding has the worst of its severities, so the others are read from the replies.
fn disputed_severity(finding: &Finding, reviewers: &[&SeatReply]) -> Option<String> {
    let duplicates = finding
        .duplicates
        .iter()
        .map(|duplicate| (&duplicate.source, &duplicate.title));
    let mut severities = Vec::new();
    for (source, title) in duplicates.chain([(&finding.source, &finding.title)]) {
        let Source::Seat(name) = source else { continue };
        let Some(&reply) = reviewers.iter().find(|reply| reply.name == *name) else {
            continue;
        };
        let ratings = reply.ratings.iter().filter(|(rated, _)| rated == title);
        if let Some(severity) = ratings.map(|&(_, severity)| severity).max() {
            severities.push((reply, severity));
        }
    }
    let sides = extremes(&severities)?.map(|(reply, severity)| (reply, severity.name()));
    Some(dispute(
        &format!("Severity of \"{}\" at {}", finding.title, finding.location),
        sides,
    ))
}

/// The reviewers with the least and the greatest answer, if those differ.
fn extremes<'a, T: Ord + Copy>(answers: &[(&'a SeatReply, T)]) -> Option<[(&'a SeatReply, T); 2]> {
    let &(low_reply, low) = answers.iter().min_by_key(|(_, answer)| answer)?;
    let &(high_reply, high) = answers.iter().max_by_key(|(_, answer)| answer)?;
    if low == high {
        return None;
    }
    Some([(low_reply, low), (high_reply, high)])
}

fn dispute(subject: &str, sides: [(&SeatReply, &str); 2]) -> String {
    let [one, other] = sides.map(|(reply, answer)| format!("{} says {answer}", reply.name));
    format!("{subject}: {one}, {other}.")
}
