//! Puts each skill's review together from its own findings, its plugin's and its seats'.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::ask::SkillSeatResults;
use super::checked_package::CheckedPackage;
use crate::code::text::digest;
use crate::record::{Examined as Looked, NumberedFinding, SkillReview, SkillVerdict, Status};
use crate::report::fix_removes_text;
use crate::skills::{Grade, Hazard, Kind, NotReviewed, SkillFinding};

/// Why a review with no model leaves some things unexamined.
pub const NO_MODEL: &str = "No model was named, so whatever takes judgement was not examined; name one with `--model` or `--seat-command`";

/// Compares the skills that are installed together: those of one plugin, or else of one folder.
pub(super) fn compare_siblings(all: &mut [CheckedPackage]) {
    let mut groups: BTreeMap<Option<&Path>, Vec<usize>> = BTreeMap::new();
    for (at, skill) in all
        .iter()
        .enumerate()
        .filter(|(_, it)| it.kind == Kind::Skill)
    {
        groups.entry(skill.place.parent()).or_default().push(at);
    }
    let mut found = Vec::new();
    for group in groups.values() {
        for &at in group {
            let others = group
                .iter()
                .filter(|&&other| other != at)
                .map(|&other| &all[other].profile);
            found.push((
                at,
                all[at]
                    .profile
                    .among(&Vec::from_iter(others), all[at].parent.is_some()),
            ));
        }
    }
    found
        .into_iter()
        .for_each(|(at, findings)| all[at].inspection.findings.extend(findings));
}

/// One review a skill. A plugin has its own only if it has no skill, and a marketplace only if it
/// has findings, or no plugin here.
pub(super) fn assemble(
    all: &[CheckedPackage],
    judgements: &[Option<SkillSeatResults>],
) -> Vec<SkillReview> {
    let parts = Vec::from_iter(all.iter().zip(judgements.iter().map(Option::as_ref)));
    let plugins: BTreeMap<&Path, Part> = parts
        .iter()
        .filter(|it| it.0.kind == Kind::Plugin)
        .map(|it| (it.0.place.as_path(), *it))
        .collect();
    let has_child = |parent: &CheckedPackage, kind| {
        all.iter()
            .any(|it| it.kind == kind && it.parent.as_ref() == Some(&parent.place))
    };
    let review = |&(own, judgement): &Part| match own.kind {
        Kind::Plugin if has_child(own, Kind::Skill) => None,
        Kind::Marketplace
            if has_child(own, Kind::Plugin)
                && own.inspection.findings.is_empty()
                && own.inspection.not_reviewed.is_empty() =>
        {
            None
        }
        Kind::Skill => Some(review_of(
            (own, judgement),
            own.parent
                .as_deref()
                .and_then(|it| plugins.get(it))
                .copied(),
        )),
        _ => Some(review_of((own, judgement), None)),
    };
    parts.iter().filter_map(review).collect()
}

type Part<'a> = (&'a CheckedPackage, Option<&'a SkillSeatResults>);

fn review_of((own, judgement): Part, plugin: Option<Part>) -> SkillReview {
    let mut review = SkillReview {
        name: own.profile.name.clone(),
        kind: own.kind,
        path: own.prefix.strip_suffix('/').unwrap_or(".").to_owned(),
        digest: plugin.map_or(own.digest.clone(), |(it, _)| {
            digest([&own.digest, &it.digest])
        }),
        plugin_version: plugin.map_or(own, |it| it.0).version.clone(),
        status: if judgement.is_some() {
            Status::Complete
        } else {
            Status::ChecksOnly
        },
        verdict: None,
        score: None,
        concealed: false,
        findings: Vec::new(),
        tokens: own.tokens.clone(),
        dimensions: dimensions(own, judgement, plugin.is_some()),
        enhancements: Vec::new(),
        done_well: judgement.and_then(|it| it.done_well.clone()),
        not_reviewed: Vec::new(),
        questions: judgement.map(|it| it.questions.clone()).unwrap_or_default(),
        rejected: Vec::new(),
        capabilities: own.capabilities.clone(),
        since: None,
    };
    for (part, judgement) in [(own, judgement)].into_iter().chain(plugin) {
        let placed = |path: &str| format!("{}{path}", part.prefix);
        for found in [&part.inspection]
            .into_iter()
            .chain(judgement.map(|it| &it.found))
        {
            let findings = found.findings.iter().map(|it| SkillFinding {
                path: placed(&it.path),
                ..it.clone()
            });
            for finding in findings.map(NumberedFinding::from) {
                // A folder that is both a skill and a plugin is read as each.
                if part.place != own.place
                    || part.kind == own.kind
                    || !review.findings.contains(&finding)
                {
                    review.findings.push(finding);
                }
            }
            let unread = found.not_reviewed.iter();
            review.not_reviewed.extend(unread.map(|it| NotReviewed {
                path: it.path.as_deref().map(placed),
                ..it.clone()
            }));
            review
                .enhancements
                .extend(found.enhancements.iter().cloned());
        }
        review
            .rejected
            .extend(judgement.iter().flat_map(|it| it.rejected.iter().cloned()));
    }
    review.capabilities.extend(
        plugin
            .map(|it| it.0.capabilities.clone())
            .unwrap_or_default(),
    );
    if judgement.is_none() {
        let reason = NO_MODEL;
        review.not_reviewed.push(NotReviewed {
            path: None,
            reason: reason.into(),
            incomplete: false,
        });
    }
    conclude(&mut review);
    review.done_well = review
        .done_well
        .take()
        .or_else(|| strength(own, &review))
        .filter(|_| !review.concealed);
    review
}

/// Orders and numbers the findings, and computes all that follows from them.
pub(super) fn conclude(review: &mut SkillReview) {
    review
        .findings
        .sort_by_cached_key(|NumberedFinding { finding, .. }| {
            (
                finding.dimension,
                Reverse(finding.severity),
                finding.path.clone(),
                finding.line,
            )
        });
    for (number, NumberedFinding { id, finding, .. }) in (1..).zip(&mut review.findings) {
        *id = format!("F{number}");
        // The contract counts what any fix cuts, and what a finding quotes is the least of that.
        if finding.waste == 0 && fix_removes_text(&finding.fix) {
            *finding = finding.clone().cutting(finding.evidence.concat().len());
        }
    }
    let findings = review.findings.iter().map(|it| &it.finding);
    let grades: Vec<Grade> = findings.clone().map(|it| it.severity).collect();
    review.concealed = findings
        .clone()
        .any(|it| it.hazard == Some(Hazard::Concealment));
    review.tokens.waste = findings.map(|it| it.waste).sum();
    let (verdict, score) = SkillVerdict::of(&grades, review.concealed);
    review.verdict = Some(verdict);
    review.score = Some(score);
    if review.not_reviewed.iter().any(|item| item.incomplete) {
        review.mark_incomplete();
    }
}

fn dimensions(
    own: &CheckedPackage,
    judgement: Option<&SkillSeatResults>,
    is_in_plugin: bool,
) -> Vec<Looked> {
    let unjudged = match judgement {
        None => Some("no model was named"),
        Some(judgement) => (!judgement.is_whole).then_some("the model did not read it all"),
    };
    let is_unread = own.inspection.not_reviewed.iter().any(|it| it.incomplete);
    let not_applicable = |why: &str| Looked::NotApplicable(why.into());
    let looked = |dimension| match (dimension, unjudged) {
        (10, _) if own.kind == Kind::Skill && !is_in_plugin => {
            not_applicable("not reviewed as part of a plugin")
        }
        (1..=3 | 5..=9, _) if own.kind != Kind::Skill => not_applicable("there is no skill here"),
        (4, _) if is_unread => Looked::NotReviewed("something that could run was not read".into()),
        (4, Some(why)) => {
            Looked::NotReviewed(format!("only the safety scan and the references, as {why}"))
        }
        (3 | 5 | 6, Some(why)) => Looked::NotReviewed(format!("it takes judgement, and {why}")),
        (6, None) if !judgement.is_some_and(|it| it.enforces_discipline) => {
            not_applicable("no evidence that agents break its rules under pressure")
        }
        _ => Looked::Reviewed,
    };
    (1..=10).map(looked).collect()
}

/// A strength that the checks can vouch for.
fn strength(own: &CheckedPackage, review: &SkillReview) -> Option<String> {
    let description = &own.profile.description;
    let is_sound = review
        .findings
        .iter()
        .all(|it| !matches!(it.finding.dimension, 2 | 3));
    let start = description.find("Use when").filter(|_| is_sound)?;
    let trigger = description[start..].trim_end().trim_end_matches('.');
    Some(format!(
        "The description tells an agent when to load it: \"{}\".",
        crate::code::text::shortened(trigger, 160)
    ))
}
