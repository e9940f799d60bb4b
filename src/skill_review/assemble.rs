//! Puts each skill's review together from its own findings, its plugin's and its seats'.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::ask::SkillSeatResults;
use super::check::CheckedPackage;
use crate::code::text::{digest, shortened};
use crate::record::{Examined, NumberedFinding, SkillReview, SkillVerdict, Status};
use crate::report::fix_removes_text;
use crate::skills::dimension::{self, Dimension};
use crate::skills::{Grade, Hazard, Inspection, Kind, NotReviewed};

/// Why a review with no model leaves some things unexamined.
pub const NO_MODEL: &str = "No model was named, so whatever takes judgement was not examined; name one with `--model` or `--seat-command`";

/// The most characters of a description that its praise quotes.
const MAX_TRIGGER_CHARS: usize = 160;

/// A package, with what the checks and the seats made of it.
#[derive(Clone, Copy)]
struct ReviewedPackage<'a> {
    checked: &'a CheckedPackage,
    /// `None` when no model was named.
    from_seats: Option<&'a SkillSeatResults>,
}

/// One review for each skill. A plugin has its own only if it has no skill, and a marketplace only if
/// it has findings, or no plugin here. `from_seats` is empty when no model was named.
pub(super) fn assemble(
    packages: &[CheckedPackage],
    from_seats: &[SkillSeatResults],
) -> Vec<SkillReview> {
    let mut all = Vec::new();
    let mut plugins: BTreeMap<&Path, ReviewedPackage> = BTreeMap::new();
    for (index, checked) in packages.iter().enumerate() {
        let package = ReviewedPackage {
            checked,
            from_seats: from_seats.get(index),
        };
        if checked.kind == Kind::Plugin {
            plugins.insert(&checked.folder, package);
        }
        all.push(package);
    }

    let mut reviews = Vec::new();
    for package in all {
        let checked = package.checked;
        if checked.kind == Kind::Skill {
            let plugin = checked
                .parent
                .as_deref()
                .and_then(|folder| plugins.get(folder));
            reviews.push(review_of(package, plugin.copied()));
        } else if needs_own_review(checked, packages) {
            reviews.push(review_of(package, None));
        }
    }
    reviews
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

    let findings = || review.findings.iter().map(|numbered| &numbered.finding);
    let grades: Vec<Grade> = findings().map(|finding| finding.severity).collect();
    review.concealed = findings().any(|finding| finding.hazard == Some(Hazard::Concealment));
    review.tokens.waste = findings().map(|finding| finding.waste).sum();
    let (verdict, score) = SkillVerdict::from_grades(&grades, review.concealed);
    review.verdict = Some(verdict);
    review.score = Some(score);
    if review.not_reviewed.iter().any(|item| item.incomplete) {
        review.mark_incomplete();
    }
}

/// Whether a plugin or a marketplace has something to say that no review of its children will.
fn needs_own_review(package: &CheckedPackage, all: &[CheckedPackage]) -> bool {
    let has_child = |kind| {
        all.iter()
            .any(|other| other.kind == kind && other.parent.as_ref() == Some(&package.folder))
    };
    if package.kind == Kind::Plugin {
        return !has_child(Kind::Skill);
    }
    let inspection = &package.inspection;
    !has_child(Kind::Plugin)
        || !inspection.findings.is_empty()
        || !inspection.not_reviewed.is_empty()
}

fn review_of(package: ReviewedPackage, plugin: Option<ReviewedPackage>) -> SkillReview {
    let own = package.checked;
    let mut review = SkillReview {
        name: own.profile.name.clone(),
        kind: own.kind,
        path: own.prefix.strip_suffix('/').unwrap_or(".").to_owned(),
        digest: own.digest.clone(),
        plugin_version: own.version.clone(),
        status: Status::ChecksOnly,
        verdict: None,
        score: None,
        concealed: false,
        findings: Vec::new(),
        tokens: own.tokens.clone(),
        dimensions: (dimension::LOADING..=dimension::PLUGIN)
            .map(|number| examined(number, package, plugin.is_some()))
            .collect(),
        enhancements: Vec::new(),
        done_well: None,
        not_reviewed: Vec::new(),
        questions: Vec::new(),
        rejected: Vec::new(),
        capabilities: own.capabilities.clone(),
        since: None,
    };
    add_results(&mut review, package, own);

    // Whoever installs a skill of a plugin gets all that the plugin does.
    if let Some(plugin) = plugin {
        review.digest = digest([&own.digest, &plugin.checked.digest]);
        review.plugin_version.clone_from(&plugin.checked.version);
        review
            .capabilities
            .extend(plugin.checked.capabilities.clone());
        add_results(&mut review, plugin, own);
    }

    if let Some(results) = package.from_seats {
        review.status = Status::Complete;
        review.done_well.clone_from(&results.done_well);
        review.questions.clone_from(&results.questions);
    } else {
        review.not_reviewed.push(NotReviewed {
            path: None,
            reason: NO_MODEL.into(),
            incomplete: false,
        });
    }
    conclude(&mut review);

    // A skill that hides instructions gets no praise.
    if review.concealed {
        review.done_well = None;
    } else if review.done_well.is_none() {
        review.done_well = strength(own, &review);
    }
    review
}

/// Adds what was found in `source` to the review of `reviewed`, which is that package or its skill.
fn add_results(review: &mut SkillReview, source: ReviewedPackage, reviewed: &CheckedPackage) {
    let checked = source.checked;
    // A folder that is both a skill and a plugin is read as each.
    let may_repeat = checked.folder == reviewed.folder && checked.kind != reviewed.kind;
    let mut inspections: Vec<&Inspection> = vec![&checked.inspection];
    if let Some(results) = source.from_seats {
        inspections.push(&results.found);
        review.rejected.extend(results.rejected.iter().cloned());
    }
    for inspection in inspections {
        for mut finding in inspection.findings.iter().cloned() {
            finding.path.insert_str(0, &checked.prefix);
            let finding = NumberedFinding::from(finding);
            if !may_repeat || !review.findings.contains(&finding) {
                review.findings.push(finding);
            }
        }
        for mut item in inspection.not_reviewed.iter().cloned() {
            if let Some(path) = &mut item.path {
                path.insert_str(0, &checked.prefix);
            }
            review.not_reviewed.push(item);
        }
        review
            .enhancements
            .extend(inspection.enhancements.iter().cloned());
    }
}

/// How far one dimension of a package was looked at.
fn examined(number: Dimension, package: ReviewedPackage, is_in_plugin: bool) -> Examined {
    let is_skill = package.checked.kind == Kind::Skill;
    let has_unread = package
        .checked
        .inspection
        .not_reviewed
        .iter()
        .any(|item| item.incomplete);
    let why_unjudged = match package.from_seats {
        None => Some("no model was named"),
        Some(results) if !results.is_whole => Some("the model did not read it all"),
        Some(_) => None,
    };
    let enforces_discipline = package
        .from_seats
        .is_some_and(|results| results.enforces_discipline);
    match (number, why_unjudged) {
        (dimension::PLUGIN, _) if is_skill && !is_in_plugin => {
            Examined::NotApplicable("not reviewed as part of a plugin".into())
        }
        (dimension::SAFETY, _) if has_unread => {
            Examined::NotReviewed("something that could run was not read".into())
        }
        (dimension::SAFETY, Some(why)) => {
            Examined::NotReviewed(format!("only the safety scan and the references, as {why}"))
        }
        (dimension::PLUGIN | dimension::SAFETY, _) => Examined::Reviewed,
        _ if !is_skill => Examined::NotApplicable("there is no skill here".into()),
        (dimension::SCOPE | dimension::FORM | dimension::DISCIPLINE, Some(why)) => {
            Examined::NotReviewed(format!("it takes judgement, and {why}"))
        }
        (dimension::DISCIPLINE, None) if !enforces_discipline => {
            Examined::NotApplicable("no evidence that agents break its rules under pressure".into())
        }
        _ => Examined::Reviewed,
    }
}

/// A strength that the checks can vouch for: a description with a trigger, and no finding against it.
fn strength(package: &CheckedPackage, review: &SkillReview) -> Option<String> {
    let mut dimensions = review
        .findings
        .iter()
        .map(|numbered| numbered.finding.dimension);
    if dimensions.any(|number| matches!(number, dimension::DISCOVERABILITY | dimension::SCOPE)) {
        return None;
    }
    let description = &package.profile.description;
    let trigger = description[description.find("Use when")?..]
        .trim_end()
        .trim_end_matches('.');
    Some(format!(
        "The description tells an agent when to load it: \"{}\".",
        shortened(trigger, MAX_TRIGGER_CHARS)
    ))
}
