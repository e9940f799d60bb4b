//! Holds the hard gates, the Blockers and the overrides of a `staff` report against each other.
//!
//! A gate that fired needs a Blocker, and a Blocker that names a gate needs that gate to list its
//! place. An override that is recognised must leave no Blocker of its gate on its line.

use std::collections::{BTreeMap, BTreeSet};

use super::buckets::{FindingBucket, items_under};
use super::items::{ItemSite, check_sequence, count_fields, is_none, item_lines, item_text, items};
use crate::code::change::Lines;
use crate::code::finding::Gate;
use crate::code::markdown::without_code_spans;
use crate::report::contract::staff::prose::{GATE, overridden_principle};
use crate::report::contract::staff::template::{OVERRIDES, gate_label};
use crate::report::validate::{CitedPlace, ContractRule, ReportLine, ReportPassage, Violations};

/// A gate's entry gives a place, a symptom and a mitigation.
const FIELDS_OF_ENTRY: usize = 3;

/// An entry of the Hard Gates section that reports something.
struct FiredGate {
    gate: Gate,
    line: u32,
    places: Vec<CitedPlace>,
}

/// Checks the Hard Gates section, and that it agrees with the Blockers.
pub(super) fn check_gates(
    section: &ReportPassage,
    buckets: &[FindingBucket],
    violations: &mut Violations,
) {
    let fired = read_fired_gates(section, violations);
    let mut listed: BTreeMap<Gate, CitedPlaceSet> = BTreeMap::new();
    for entry in &fired {
        listed.entry(entry.gate).or_default().add(&entry.places);
    }

    let mut blocked = CitedPlaceSet::default();
    let mut named_gates = BTreeSet::new();
    for blocker in items_under(buckets, "Blockers") {
        let places = ItemSite::parse(blocker.head_line()).places;
        blocked.add(&places);
        for gate in gates_in(blocker) {
            named_gates.insert(gate);
            if !listed
                .get(&gate)
                .is_some_and(|listed| listed.overlaps(&places))
            {
                let message = format!("this Blocker cites {gate}, which does not list its place");
                violations.add(blocker.line, ContractRule::Gate, message);
            }
        }
    }

    for FiredGate { gate, line, places } in fired {
        if !named_gates.contains(&gate) && !blocked.overlaps(&places) {
            let message = format!("{gate} fired, but no Blocker reports it");
            violations.add(line, ContractRule::Gate, message);
        }
    }
}

/// Checks that the section has an entry for each gate, and returns those that report something.
fn read_fired_gates(section: &ReportPassage, violations: &mut Violations) -> Vec<FiredGate> {
    let labels = Gate::ALL.map(gate_label);
    let mut found = Vec::new();
    let mut fired = Vec::new();
    for mut entry in items(section.body) {
        let mut gates = Gate::ALL.into_iter().zip(&labels);
        let Some((gate, label)) = gates.find(|(_, label)| entry.head.starts_with(*label)) else {
            continue;
        };
        found.push(ReportLine::new(entry.line, label));
        entry.head = entry.head[label.len()..].trim();
        if reports_nothing(entry.head) {
            continue;
        }
        let places: Vec<CitedPlace> = item_lines(&entry)
            .flat_map(|line| ItemSite::parse(line).places)
            .collect();
        let line = entry.line;
        if places.is_empty() || count_fields(&entry) < FIELDS_OF_ENTRY {
            let message = "a gate reads None, or gives file:line — symptom — mitigation";
            violations.add(line, ContractRule::Gate, message);
        }
        fired.push(FiredGate { gate, line, places });
    }
    check_sequence(section.line, "gate", &labels, &found, violations);
    fired
}

fn reports_nothing(entry: &str) -> bool {
    let opens_with = |phrase: &str| {
        let rest = entry.strip_prefix(phrase);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };
    is_none(entry)
        || ["Not examined", "PASS", "G5 PASS"]
            .into_iter()
            .any(opens_with)
}

/// Checks that each override is complete, and that its gate does not block the same line.
pub(super) fn check_overrides(buckets: &[FindingBucket], violations: &mut Violations) {
    let mut blocked = BTreeSet::new();
    for blocker in items_under(buckets, "Blockers") {
        if let Some(start) = first_cited_line(blocker) {
            blocked.extend(
                gates_in(blocker)
                    .into_iter()
                    .map(|gate| (gate, start.clone())),
            );
        }
    }
    for item in items_under(buckets, OVERRIDES) {
        let principle = overridden_principle(&item_text(item));
        let gate = gates_in(item)
            .into_iter()
            .find(|gate| Some(gate.override_id()) == principle);
        let Some(overridden) = gate.zip(first_cited_line(item)) else {
            let message =
                "an override gives file:line, its gate, and verbatim a marker for that gate";
            violations.add(item.line, ContractRule::Override, message);
            continue;
        };
        if blocked.contains(&overridden) {
            let message = "this override is recognized, yet its gate blocks at the same line";
            violations.add(item.line, ContractRule::Override, message);
        }
    }
}

/// The path and the first line of the first place that an item cites.
fn first_cited_line(item: &ReportPassage) -> Option<(String, u32)> {
    let place = ItemSite::parse(item.head_line())
        .places
        .into_iter()
        .next()?;
    Some((place.path, place.lines?.first))
}

/// The gates that an item names outside its code spans.
fn gates_in(item: &ReportPassage) -> BTreeSet<Gate> {
    let prose = without_code_spans(&item_text(item));
    let names: BTreeSet<&str> = GATE.find_iter(&prose).map(|found| found.as_str()).collect();
    let gates = Gate::ALL.into_iter();
    gates
        .filter(|&gate| names.contains(<&str>::from(gate)))
        .collect()
}

/// The cited lines of each path. `None` stands for the whole file.
#[derive(Default)]
struct CitedPlaceSet(BTreeMap<String, Vec<Option<Lines>>>);

impl CitedPlaceSet {
    fn add(&mut self, places: &[CitedPlace]) {
        for place in places {
            self.0
                .entry(place.path.clone())
                .or_default()
                .push(place.lines);
        }
    }

    /// Whether any of these places shares a line with one in the set.
    fn overlaps(&self, places: &[CitedPlace]) -> bool {
        places.iter().any(|place| {
            let mut known = self.0.get(&place.path).into_iter().flatten();
            known.any(|lines| match (lines, place.lines) {
                (Some(one), Some(other)) => one.overlaps(other),
                _ => true,
            })
        })
    }
}
