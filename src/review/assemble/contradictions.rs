//! Says where the two reviewers of a panel disagree.

use std::collections::BTreeSet;

use crate::code::finding::{Finding, Severity, Source};
use crate::record::{Aspect, Mark, Playbook};
use crate::seats::SeatReply;

/// The aspects of risk on which a disagreement is told. Each is answered on a scale.
const COMPARED_ASPECTS: [Aspect; 2] = [Aspect::Rollback, Aspect::DataSensitivity];

/// One reviewer's answer to some question.
#[derive(Clone, Copy)]
pub(super) struct ReviewerAnswer<'a, T> {
    pub reviewer: &'a SeatReply,
    pub value: T,
}

/// A sentence for each severity, mark and risk on which the reviewers differ.
pub(super) fn contradictions(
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
    let risks = COMPARED_ASPECTS
        .into_iter()
        .filter_map(|aspect| disputed_risk(aspect, reviewers));
    severities.chain(rows).chain(risks).collect()
}

/// The mark of each reviewer that marked this row of the checklist.
pub(super) fn marks<'a>(
    playbook: Playbook,
    row: &str,
    reviewers: &[&'a SeatReply],
) -> Vec<ReviewerAnswer<'a, Mark>> {
    let mut marks = Vec::new();
    for &reviewer in reviewers {
        if let Some(value) = reviewer.remarks.mark(playbook, row) {
            marks.push(ReviewerAnswer { reviewer, value });
        }
    }
    marks
}

/// The disagreement on a row. Marks conflict only between reviewers that were shown a file in common.
fn disputed_row(row: &str, marks: &[ReviewerAnswer<Mark>]) -> Option<String> {
    let worst = marks.iter().max_by_key(|mark| mark.value)?;
    let paths: BTreeSet<&String> = worst.reviewer.paths.iter().collect();
    let best = marks
        .iter()
        .filter(|mark| mark.reviewer.paths.iter().any(|path| paths.contains(path)))
        .min_by_key(|mark| mark.value)?;
    if worst.value <= Mark::Pass || best.value == worst.value {
        return None;
    }
    Some(sentence(row, [*best, *worst], |mark| mark.word()))
}

/// The disagreement on an aspect of risk. The parts of one reviewer's work do not disagree.
fn disputed_risk(aspect: Aspect, reviewers: &[&SeatReply]) -> Option<String> {
    let mut levels = Vec::new();
    for &reviewer in reviewers {
        let answer = reviewer.remarks.risk.get(&aspect);
        if let Some(value) = answer.and_then(|answer| aspect.level(answer)) {
            levels.push(ReviewerAnswer { reviewer, value });
        }
    }
    let [low, high] = extremes(&levels)?;
    if low.reviewer.peer == high.reviewer.peer {
        return None;
    }
    let scale = aspect.scale();
    Some(sentence(aspect.label(), [low, high], |level| scale[level]))
}

/// The disagreement on a finding's severity. A merged finding has the worst of its severities, so the
/// others are read from the replies.
fn disputed_severity(finding: &Finding, reviewers: &[&SeatReply]) -> Option<String> {
    let duplicates = finding.duplicates.iter();
    let severities: Vec<_> = duplicates
        .map(|duplicate| (&duplicate.source, &duplicate.title))
        .chain([(&finding.source, &finding.title)])
        .filter_map(|(source, title)| claimed_severity(source, title, reviewers))
        .collect();
    let sides = extremes(&severities)?;
    let subject = format!("Severity of \"{}\" at {}", finding.title, finding.location);
    Some(sentence(&subject, sides, |severity| severity.name()))
}

/// The severity that a source gave its finding of this title, if that source is a reviewer.
fn claimed_severity<'a>(
    source: &Source,
    title: &str,
    reviewers: &[&'a SeatReply],
) -> Option<ReviewerAnswer<'a, Severity>> {
    let Source::Seat(name) = source else {
        return None;
    };
    let &reviewer = reviewers.iter().find(|reply| reply.name == *name)?;
    let ratings = reviewer.ratings.iter().filter(|(rated, _)| rated == title);
    let value = ratings.map(|&(_, severity)| severity).max()?;
    Some(ReviewerAnswer { reviewer, value })
}

/// The least and the greatest answer, if those differ.
fn extremes<'a, T: Ord + Copy>(
    answers: &[ReviewerAnswer<'a, T>],
) -> Option<[ReviewerAnswer<'a, T>; 2]> {
    let low = answers.iter().min_by_key(|answer| answer.value)?;
    let high = answers.iter().max_by_key(|answer| answer.value)?;
    if low.value == high.value {
        return None;
    }
    Some([*low, *high])
}

/// Words a disagreement. `word` spells an answer.
fn sentence<T>(
    subject: &str,
    sides: [ReviewerAnswer<T>; 2],
    word: impl Fn(T) -> &'static str,
) -> String {
    let [one, other] =
        sides.map(|side| format!("{} says {}", side.reviewer.name, word(side.value)));
    format!("{subject}: {one}, {other}.")
}
