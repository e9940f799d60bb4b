//! What a report must say about its own depth, and how to split a change that is too large.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::domain::{FileGroup, FileUnit};
use super::facts::ChangeFacts;
use super::shape::ChangeShape;
use super::tier::TierChoice;
use crate::code::text::{WordList, counted, folder_of, some_of};
use crate::record::Tier;

/// The note on a quick review of a sensitive change. The `pr` contract fixes these words.
const QUICK_ON_SENSITIVE: &str = "quick tier — reduced coverage on a security-sensitive surface";

/// The folders and domains whose code the rest of a change is likely to build on.
const SHARED_CODE: WordList = WordList("common core lib shared util utils database");

/// What the report must say about the depth of its review.
pub fn notes(choice: &TierChoice, facts: &ChangeFacts) -> Vec<String> {
    let mut notes = Vec::new();
    if choice.tier == Tier::Quick && facts.is_sensitive() {
        notes.push(QUICK_ON_SENSITIVE.into());
    }
    if let Some(omitted) = omitted_seats(choice) {
        notes.push(format!(
            "{} tier ({}): {omitted}",
            choice.tier, choice.reason
        ));
    }

    let escalating = facts.shapes.iter().filter(|shape| shape.escalates());
    let mut causes: Vec<String> = escalating.map(ChangeShape::to_string).collect();
    // Where the tier was lowered, the note above already names the surface or the size.
    if facts.is_sensitive() && choice.tier >= choice.inferred {
        causes.push(format!("sensitive surface ({})", facts.surface_kinds()));
    }
    if !causes.is_empty() {
        notes.push(format!("calls for closer reading: {}", causes.join(", ")));
    }
    notes
}

/// The seats that a quick or a lowered tier goes without, in words.
fn omitted_seats(choice: &TierChoice) -> Option<&'static str> {
    if choice.tier == Tier::Quick {
        Some("no collectors, split by domain or separate security seat")
    } else if choice.tier < choice.inferred {
        Some("no collectors or cross-domain security seat")
    } else {
        None
    }
}

/// A domain, a folder or a file that could be reviewed apart.
struct SplitPart {
    name: String,
    changed_lines: usize,
}

impl SplitPart {
    fn is_shared_code(&self) -> bool {
        SHARED_CODE.has_folder_of(&format!("{}/", self.name))
    }
}

/// Names a strategy, and the groups to split along.
pub fn split_advice(lines: usize, shapes: &[ChangeShape], groups: &[FileGroup]) -> String {
    let mut parts = match groups {
        [only] => parts_by_folder(only),
        _ => groups.iter().map(whole_group).collect(),
    };
    parts.sort_by_key(|part| (!part.is_shared_code(), Reverse(part.changed_lines)));
    let strategy = if shapes.contains(&ChangeShape::Refactor) {
        "as a stack, with the moved code before the new behaviour"
    } else if parts.len() < 2 {
        "as a stack of steps that each work alone"
    } else if parts.iter().any(SplitPart::is_shared_code) {
        "horizontally, with the shared code first"
    } else if groups.len() > 1 && shapes.contains(&ChangeShape::Ui) {
        "vertically, one feature at a time through"
    } else {
        "by file group"
    };
    let parts: Vec<String> = parts
        .iter()
        .map(|part| format!("{} ({})", part.name, counted(part.changed_lines, "line")))
        .collect();
    format!(
        "{lines} changed lines are too many for one review; split {strategy}: {}",
        some_of(&parts)
    )
}

fn whole_group(group: &FileGroup) -> SplitPart {
    SplitPart {
        name: group.name.clone(),
        changed_lines: group.changed_lines(),
    }
}

/// Divides a group at the first folder or file at which its paths differ.
fn parts_by_folder(group: &FileGroup) -> Vec<SplitPart> {
    let units: Vec<&FileUnit> = group
        .units
        .iter()
        .filter(|unit| unit.changed_lines() > 0)
        .collect();
    let common = common_folder(units.iter().map(|unit| unit.main.path()));
    let depth = common.split_terminator('/').count() + 1;
    let mut lines_by_name: BTreeMap<String, usize> = BTreeMap::new();
    for unit in units {
        let name: String = unit.main.path().split_inclusive('/').take(depth).collect();
        *lines_by_name.entry(name).or_default() += unit.changed_lines();
    }
    lines_by_name
        .into_iter()
        .map(|(name, changed_lines)| SplitPart {
            name,
            changed_lines,
        })
        .collect()
}

/// The deepest folder that holds all the paths. The root is the empty text.
fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let mut common = paths.next().map_or("", folder_of);
    for path in paths {
        let is_inside = |folder| {
            path.strip_prefix(folder)
                .is_some_and(|rest| rest.starts_with('/'))
        };
        while !common.is_empty() && !is_inside(common) {
            common = folder_of(common);
        }
    }
    common
}
