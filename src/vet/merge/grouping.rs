//! Decides which finding stands for each of the others.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::description::DefectDescription;
use crate::code::finding::{Finding, Location, LocationIndex, Severity};

/// How far apart two reviewers may report one `low` finding.
const MAX_LINES_APART: u32 = 20;

/// For each finding, the index of the one that stands for it, which may be its own.
pub(super) fn representatives(findings: &[Finding]) -> Vec<usize> {
    let described = DescribedFindings::new(findings);
    let mut representatives = vec![0; findings.len()];
    let mut by_wording = BTreeMap::new();
    let mut kept = LocationIndex::default();
    for index in keeping_order(findings) {
        let finding = &findings[index];
        // An exact repeat goes wherever the first with its wording went.
        let representative = *by_wording
            .entry(ExactWording::new(finding))
            .or_insert_with(|| described.closest_restated(index, &kept).unwrap_or(index));
        if representative == index {
            kept.insert(&finding.location, index);
        }
        representatives[index] = representative;
    }
    representatives
}

/// The indexes of the findings, those with the best claim to be kept first.
///
/// The checks' come before the seats'. Narrow findings come before wide ones, so that a wide one
/// cannot swallow two separate places. Last, the worse come first.
fn keeping_order(findings: &[Finding]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..findings.len()).collect();
    order.sort_by_key(|&index| {
        let finding = &findings[index];
        let lines = finding.location.lines();
        let width = lines.map(|lines| lines.last - lines.first);
        (finding.source.is_seat(), width, Reverse(finding.severity))
    });
    order
}

/// All that two findings share if one is an exact repeat of the other.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ExactWording<'a> {
    location: &'a Location,
    /// The source, unless it is a seat: two seats can repeat each other, and two checks cannot.
    check: Option<String>,
    texts: [&'a str; 3],
}

impl<'a> ExactWording<'a> {
    fn new(finding: &'a Finding) -> Self {
        let check = if finding.source.is_seat() {
            None
        } else {
            Some(finding.source.to_string())
        };
        Self {
            location: &finding.location,
            check,
            texts: [&finding.title, &finding.impact, &finding.fix],
        }
    }
}

/// Findings whose words are analysed only when they are first compared, as most never are.
struct DescribedFindings<'a> {
    findings: &'a [Finding],
    descriptions: Vec<OnceCell<DefectDescription>>,
}

impl<'a> DescribedFindings<'a> {
    fn new(findings: &'a [Finding]) -> Self {
        Self {
            findings,
            descriptions: findings.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    fn description(&self, index: usize) -> &DefectDescription {
        self.descriptions[index].get_or_init(|| DefectDescription::new(&self.findings[index]))
    }

    /// The most alike of the `kept` findings that this one restates. Only a seat's restates any.
    fn closest_restated(&self, index: usize, kept: &LocationIndex) -> Option<usize> {
        if !self.findings[index].source.is_seat() {
            return None;
        }
        let similarity = |other: usize| self.description(index).similarity(self.description(other));
        kept.near(&surroundings_of(&self.findings[index]))
            .into_iter()
            .filter(|&other| self.restates(index, other))
            .max_by(|&one, &other| similarity(one).total_cmp(&similarity(other)))
    }

    /// Whether a `low` finding has much the same title as another reviewer's, in the same definition.
    /// No refuter will compare the two, and little is lost if they differ.
    fn repeats_minor_point(&self, index: usize, kept_index: usize) -> bool {
        let finding = &self.findings[index];
        let kept = &self.findings[kept_index];
        finding.severity == Severity::Low
            && kept.source.is_seat()
            && kept.source != finding.source
            && kept.definition == finding.definition
            && overlap(&kept.location, &surroundings_of(finding))
            && self
                .description(index)
                .has_title_like(self.description(kept_index))
    }

    /// Whether a seat's finding is about the same lines and the same defect as a kept one.
    fn restates(&self, index: usize, kept_index: usize) -> bool {
        let finding = &self.findings[index];
        let kept = &self.findings[kept_index];
        if self.repeats_minor_point(index, kept_index) {
            return true;
        }
        if !overlap(&kept.location, &finding.location) {
            return false;
        }
        let description = self.description(index);
        let kept_description = self.description(kept_index);
        if description.restates(kept_description) {
            return true;
        }
        if kept.source.is_seat() {
            return false;
        }
        // A check words all its findings alike, so a seat's words for one may share little.
        let names_its_rule =
            kept.details.rule.is_some() && kept.details.rule == finding.details.rule;
        let names_its_gate = kept.gate.is_some() && kept.gate == finding.gate;
        names_its_rule || names_its_gate || description.is_of_same_kind(kept_description)
    }
}

/// A finding's place, with the lines round it at which another reviewer might report the same.
fn surroundings_of(finding: &Finding) -> Location {
    let Location { path, side, .. } = &finding.location;
    let lines = finding
        .location
        .lines()
        .map(|it| it.widened(MAX_LINES_APART));
    Location::new(path, *side, lines)
}

/// Whether two places in one file share a line, or are both the whole file.
fn overlap(one: &Location, other: &Location) -> bool {
    match (one.lines(), other.lines()) {
        (Some(these), Some(those)) => one.side == other.side && these.overlaps(those),
        (None, None) => true,
        _ => false,
    }
}
