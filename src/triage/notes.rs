//! What a report must say about its own depth, and how to split a change that is too large.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::domain::{Group, changed_lines};
use super::paths::is_under;
use super::shape::Shape;
use super::tier::{Choice, Facts};
use crate::code::text::{counted, folder_of, some_of};
use crate::record::Tier;

/// The `pr` contract fixes these words.
const QUICK_ON_SENSITIVE: &str = "quick tier — reduced coverage on a security-sensitive surface";

pub fn notes(choice: &Choice, facts: &Facts) -> Vec<String> {
    let mut notes = vec![];
    if choice.tier == Tier::Quick && facts.is_sensitive() {
        notes.push(QUICK_ON_SENSITIVE.into());
    }
    let left_out = match choice.tier {
        Tier::Quick => Some("no collectors, split by domain or separate security seat"),
        tier if tier < choice.inferred => Some("no collectors or cross-domain security seat"),
        _ => None,
    };
    notes.extend(left_out.map(|it| format!("{} tier ({}): {it}", choice.tier, choice.reason)));
    let escalating = facts.shapes.iter().filter(|shape| shape.escalates());
    let mut causes: Vec<String> = escalating.map(|shape| shape.name().into()).collect();
    if facts.is_sensitive() && choice.tier >= choice.inferred {
        causes.push(format!("sensitive surface ({})", facts.surface_kinds()));
    }
    if !causes.is_empty() {
        notes.push(format!("calls for closer reading: {}", causes.join(", ")));
    }
    notes
}

/// Names a strategy, and the groups to split along.
pub fn split_advice(lines: usize, shapes: &[Shape], groups: &[Group]) -> String {
    let mut parts = match groups {
        [only] => by_folder(only),
        _ => groups
            .iter()
            .map(|group| (group.name.clone(), group.changed_lines()))
            .collect(),
    };
    let is_shared = |name: &str| {
        is_under(
            "common core lib shared util utils database",
            &format!("{name}/"),
        )
    };
    parts.sort_by_key(|(name, lines)| (!is_shared(name), Reverse(*lines)));
    let strategy = if shapes.contains(&Shape::Refactor) {
        "as a stack, with the moved code before the new behaviour"
    } else if parts.len() < 2 {
        "as a stack of steps that each work alone"
    } else if parts.iter().any(|(name, _)| is_shared(name)) {
        "horizontally, with the shared code first"
    } else if groups.len() > 1 && shapes.contains(&Shape::Ui) {
        "vertically, one feature at a time through"
    } else {
        "by file group"
    };
    let parts: Vec<String> = parts
        .iter()
        .map(|(name, lines)| format!("{name} ({})", counted(*lines, "line")))
        .collect();
    format!(
        "{lines} changed lines are too many for one review; split {strategy}: {}",
        some_of(&parts)
    )
}

/// Changed lines by the first folder or file at which the group's paths part.
fn by_folder(group: &Group) -> Vec<(String, usize)> {
    let units = || group.units.iter().filter(|unit| changed_lines(unit) > 0);
    let mut paths = units().map(|unit| unit[0].path());
    let mut shared = paths.next().map_or("", folder_of);
    for path in paths {
        while !shared.is_empty()
            && !path
                .strip_prefix(shared)
                .is_some_and(|it| it.starts_with('/'))
        {
            shared = folder_of(shared);
        }
    }
    let depth = shared.split_terminator('/').count() + 1;
    let mut parts: BTreeMap<String, usize> = BTreeMap::new();
    for unit in units() {
        let name: String = unit[0].path().split_inclusive('/').take(depth).collect();
        *parts.entry(name).or_default() += changed_lines(unit);
    }
    parts.into_iter().collect()
}
