//! Tells which findings two versions of a package share.
//!
//! Lines move with any edit, so they are not compared. Two findings are the same if they have the
//! same rule, file, grade and hazard, and also the same evidence; failing that, the same text but
//! for its numbers. Each finding is paired at most once.
//!
//! A finding in a file that was renamed, or whose grade changed, is taken for a new one.

use super::finding::SkillFinding;

/// Pairs findings across two versions of a package. Gives those of `these` that have no partner,
/// and leaves in `those` the ones that have none.
pub fn unmatched(these: Vec<SkillFinding>, those: &mut Vec<SkillFinding>) -> Vec<SkillFinding> {
    let rest = remove_pairs(these, those, have_same_evidence);
    remove_pairs(rest, those, differ_only_in_numbers)
}

/// One pass of [`unmatched`], with one test of whether two findings are the same.
fn remove_pairs(
    these: Vec<SkillFinding>,
    those: &mut Vec<SkillFinding>,
    is_same: fn(&SkillFinding, &SkillFinding) -> bool,
) -> Vec<SkillFinding> {
    let mut unpaired = Vec::new();
    for finding in these {
        let is_partner = |other| are_comparable(&finding, other) && is_same(&finding, other);
        if let Some(index) = those.iter().position(is_partner) {
            those.remove(index);
        } else {
            unpaired.push(finding);
        }
    }
    unpaired
}

fn are_comparable(one: &SkillFinding, other: &SkillFinding) -> bool {
    one.dimension == other.dimension
        && one.rule == other.rule
        && one.path == other.path
        && one.severity == other.severity
        && one.hazard == other.hazard
}

/// Findings that quote nothing are compared by their text.
fn have_same_evidence(one: &SkillFinding, other: &SkillFinding) -> bool {
    one.evidence == other.evidence && (one.issue == other.issue || !one.evidence.is_empty())
}

/// A count in a finding's text changes with any edit. A hazard is never paired so loosely.
fn differ_only_in_numbers(one: &SkillFinding, other: &SkillFinding) -> bool {
    let is_in_number = |letter: char| letter.is_ascii_digit() || letter == ',';
    one.hazard.is_none()
        && one.issue.replace(is_in_number, "") == other.issue.replace(is_in_number, "")
}
