//! Holds a report's findings against their counts, the gates, the scope and the recommendation.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::{Block, Bucket, buckets, is_none, is_rung, items, site};
use crate::code::change::Lines;
use crate::code::finding::{Gate, Severity};
use crate::code::text::file_name;
use crate::record::{Playbook, RecommendationFacts, Verdict};
use crate::report::contract::staff::items::UNCHANGED;
use crate::report::contract::staff::prose::{GATE, overridden_principle};
use crate::report::contract::staff::template::{OVERRIDES, PRAISE, Template, gate_label};
use crate::report::validate::{CitedPlace, Line, Violations, code_spans, without_code_spans};

/// The Findings section of a report.
pub(super) struct Findings<'a> {
    playbook: Playbook,
    buckets: Vec<Bucket<'a>>,
}

/// False for a bucket of notes.
pub(super) fn holds_findings(bucket: &Bucket) -> bool {
    severity(bucket).is_some()
}

impl<'a> Findings<'a> {
    pub fn read(playbook: Playbook, section: &Block<'a>, faults: &mut Violations) -> Self {
        let ladder = Template::of(playbook).buckets;
        let (buckets, foreign): (Vec<_>, Vec<_>) = buckets(&section.body)
            .into_iter()
            .partition(|it| ladder.contains(&it.name));
        let tags = buckets.iter().flat_map(|it| &it.items).filter_map(|item| {
            let tag = item.head.strip_prefix(['[', '*'])?.trim_start_matches('*');
            let tag = tag.split([']', '*', ':']).next()?;
            (is_rung(tag) && !ladder.iter().any(|it| it.starts_with(tag)))
                .then_some((item.line, tag))
        });
        for (line, name) in foreign.iter().map(|it| (it.line, it.name)).chain(tags) {
            faults.add(
                line,
                "vocabulary",
                format!("`{name}` is not one of {}", ladder.join(", ")),
            );
        }
        let found: Vec<Line> = buckets.iter().map(|it| (it.line, it.name)).collect();
        faults.sequence(section.line, "bucket", ladder, &found);
        buckets
            .iter()
            .for_each(|bucket| check_bucket(bucket, faults));
        let findings = Self { playbook, buckets };
        findings.check_overrides(faults);
        findings
    }

    pub fn check_gates(&self, section: &Block, faults: &mut Violations) {
        let labels = Gate::ALL.map(gate_label);
        let (mut found, mut listed, mut fired) = (Vec::new(), Places::default(), Vec::new());
        for mut entry in items(&section.body) {
            let known = Gate::ALL
                .into_iter()
                .zip(&labels)
                .find(|(_, it)| entry.head.starts_with(*it));
            let Some((gate, label)) = known else { continue };
            found.push((entry.line, label.as_str()));
            entry.head = entry.head[label.len()..].trim();
            let is_quiet = ["Not examined", "PASS", "G5 PASS"].iter().any(|it| {
                entry
                    .head
                    .strip_prefix(it)
                    .is_some_and(|it| it.is_empty() || it.starts_with(' '))
            });
            if is_none(entry.head) || is_quiet {
                continue;
            }
            let places: Vec<CitedPlace> = entry.lines().flat_map(|line| site(line).0).collect();
            if places.is_empty() || entry.fields() < 3 {
                faults.add(
                    entry.line,
                    "gate",
                    "a gate reads None, or gives file:line — symptom — mitigation",
                );
            }
            places
                .iter()
                .for_each(|place| listed.add(Some(gate), place));
            fired.push((gate, entry.line, places));
        }
        faults.sequence(section.line, "gate", &labels, &found);

        let (mut blocked, mut cited) = (Places::default(), BTreeSet::new());
        for (item, places) in self.sites("Blockers") {
            places.iter().for_each(|place| blocked.add(None, place));
            for gate in gates_in(item) {
                cited.insert(gate);
                if !places.iter().any(|place| listed.has(Some(gate), place)) {
                    let message =
                        format!("this Blocker cites {gate:?}, which does not list its place");
                    faults.add(item.line, "gate", message);
                }
            }
        }
        for (gate, line, places) in fired {
            if !cited.contains(&gate) && !places.iter().any(|place| blocked.has(None, place)) {
                faults.add(
                    line,
                    "gate",
                    format!("{gate:?} fired, but no Blocker reports it"),
                );
            }
        }
    }

    pub fn check_mitigations(&self, section: &Block, faults: &mut Violations) {
        let steps = items(&section.body);
        let is_empty = steps.iter().all(|step| is_none(step.head));
        if is_empty && self.worst() >= Some(Severity::High) {
            faults.add(
                section.line,
                "missing",
                "a Critical or High finding needs a mitigation here",
            );
        }
    }

    /// The report shows its diff only as a count, and perhaps as a list of that many files.
    pub fn check_cited_files(&self, (line, changed): &(u32, String), faults: &mut Violations) {
        let digits = changed
            .split(|it: char| !it.is_ascii_digit() && it != ',')
            .next();
        let Some(count) = digits.and_then(|it| it.replace(',', "").parse::<usize>().ok()) else {
            return faults.add(*line, "literal", "`Files changed` must open with a number");
        };
        let prose = without_code_spans(changed);
        let words = prose.split([' ', ',', '(', ')', ';']).filter(|word| {
            word.rsplit_once('.').is_some_and(|(name, it)| {
                !["", "e", "i"].contains(&name) && it.starts_with(char::is_alphabetic)
            })
        });
        let quoted = code_spans(changed).into_iter().map(|(_, text)| text);
        let quoted = quoted.filter(|it| it.contains('.') && !it.contains([' ', '*']));
        let named: BTreeSet<&str> = quoted.chain(words).map(file_name).collect();

        let mut cited = BTreeSet::new();
        let findings = self
            .buckets
            .iter()
            .filter(|it| holds_findings(it))
            .flat_map(|it| &it.items);
        let findings = findings.filter(|item| !item.head.contains(UNCHANGED));
        for place in findings.filter_map(|item| site((item.line, item.head)).0.into_iter().next()) {
            let name = file_name(&place.path).to_owned();
            let is_unlisted = named.len() == count && !named.contains(&*name);
            if place.lines.is_some() && cited.insert(name) && (is_unlisted || cited.len() > count) {
                let message = format!("`{}` cannot be among the {count} changed", place.path);
                faults.add(place.line, "citation", message);
            }
        }
    }

    /// A report need not show why it must be split, or what its review left undone.
    pub fn check_recommendation(
        &self,
        (line, stated): (u32, Verdict),
        has_gaps: bool,
        faults: &mut Violations,
    ) {
        let has_questions = self.sites("Questions").next().is_some();
        let shown = RecommendationFacts {
            worst: self.worst(),
            has_questions,
            has_gaps,
            needs_split: false,
        };
        let possible = [
            shown,
            RecommendationFacts {
                needs_split: true,
                ..shown
            },
            RecommendationFacts {
                has_gaps: true,
                ..shown
            },
        ];
        let possible = possible.map(|grounds| self.playbook.recommend(grounds));
        if !possible.contains(&stated) {
            let message = format!(
                "`{stated}` does not follow from the report, which gives `{}`",
                possible[0]
            );
            faults.add(line, "arithmetic", message);
        }
    }

    fn check_overrides(&self, faults: &mut Violations) {
        let start =
            |gate, place: &CitedPlace| (gate, place.path.clone(), place.lines.map(|it| it.first));
        let mut blocked = BTreeSet::new();
        for (item, places) in self.sites("Blockers") {
            blocked.extend(
                gates_in(item)
                    .into_iter()
                    .filter_map(|it| Some(start(it, places.first()?))),
            );
        }
        for (item, places) in self.sites(OVERRIDES) {
            let (gates, principle) = (gates_in(item), overridden_principle(&item.text()));
            let gate = gates
                .into_iter()
                .find(|gate| Some(gate.override_id()) == principle);
            let message = match (gate, places.first().filter(|it| it.lines.is_some())) {
                (Some(gate), Some(place)) if blocked.contains(&start(gate, place)) => {
                    "this override is recognized, yet its gate blocks at the same line"
                }
                (Some(_), Some(_)) => continue,
                _ => "an override gives file:line, its gate, and verbatim a marker for that gate",
            };
            faults.add(item.line, "override", message);
        }
    }

    fn worst(&self) -> Option<Severity> {
        self.buckets
            .iter()
            .filter(|it| !it.items.is_empty())
            .filter_map(severity)
            .max()
    }

    fn sites(&self, name: &str) -> impl Iterator<Item = (&Block<'a>, Vec<CitedPlace>)> {
        let items = self
            .buckets
            .iter()
            .filter(move |it| it.name == name)
            .flat_map(|it| &it.items);
        items.map(|item| (item, site((item.line, item.head)).0))
    }
}

/// The cited lines of each path, under a gate or under none.
#[derive(Default)]
struct Places(BTreeMap<(Option<Gate>, String), Vec<Option<Lines>>>);

impl Places {
    fn add(&mut self, gate: Option<Gate>, place: &CitedPlace) {
        self.0
            .entry((gate, place.path.clone()))
            .or_default()
            .push(place.lines);
    }

    fn has(&self, gate: Option<Gate>, place: &CitedPlace) -> bool {
        let mut known = self
            .0
            .get(&(gate, place.path.clone()))
            .into_iter()
            .flatten();
        known.any(|lines| {
            lines
                .zip(place.lines)
                .is_none_or(|(one, other)| one.overlaps(other))
        })
    }
}

fn check_bucket(bucket: &Bucket, faults: &mut Violations) {
    let Bucket {
        line,
        name,
        count,
        ref items,
        says_none,
    } = *bucket;
    if items.is_empty() && !says_none {
        faults.add(
            line,
            "missing",
            format!("`{name}` must list items or read None"),
        );
    }
    match count {
        None if name == PRAISE => {}
        None => faults.add(line, "literal", format!("`{name}` lacks its count")),
        Some(count) if count.parse() == Ok(items.len()) || count.starts_with('{') => {}
        Some(count) => faults.add(
            line,
            "arithmetic",
            format!("`{name}` counts {count}, but lists {}", items.len()),
        ),
    }
    let (fields, form) = match name {
        "Blockers" => (3, "file:line — finding — fix"),
        "Critical" => (4, "file:line — finding — threat — mitigation"),
        _ => return,
    };
    for item in items {
        if site((item.line, item.head)).0.is_empty() || item.fields() < fields {
            faults.add(
                item.line,
                "structure",
                format!("an item under `{name}` reads {form}"),
            );
        }
    }
}

fn severity(bucket: &Bucket) -> Option<Severity> {
    match bucket.name {
        "Blockers" => Some(Severity::High),
        "Concerns" => Some(Severity::Medium),
        "Suggestions" => Some(Severity::Low),
        name => Severity::parse(name),
    }
}

fn gates_in(item: &Block) -> BTreeSet<Gate> {
    let prose = without_code_spans(&item.text());
    let names: BTreeSet<&str> = GATE.find_iter(&prose).map(|found| found.as_str()).collect();
    Gate::ALL
        .into_iter()
        .filter(|gate| names.contains(&*format!("{gate:?}")))
        .collect()
}
