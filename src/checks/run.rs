//! Runs the checks over a change.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::check::{Check, Hit, Method};
use super::markers::{Marker, Markers, mentions_marker};
use super::novelty::{self, Sighting};
use super::source::{Focus, Source};
use super::{catalogue, unused_marker};
use crate::change::{Change, FileChange, Side};
use crate::finding::{self, Finding, Location, Override, Severity};
use crate::util::map_on_cores;

/// What the user asked of the checks.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// By check id. A check that is not listed picks its own severities.
    pub levels: BTreeMap<String, Level>,
    pub overrides: OverridePolicy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Off,
    /// Every finding gets this severity. Below `high`, none trips a gate.
    At(Severity),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum OverridePolicy {
    #[default]
    Honour,
    /// A marker that the change itself adds is listed, but silences nothing.
    Strict,
}

/// What the checks made of a change, in the order of its files and lines.
#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub overrides: Vec<Override>,
    pub gaps: Vec<Gap>,
}

/// A file that the checks could not read in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    pub path: String,
    pub reason: String,
}

pub fn run(change: &Change, settings: &Settings) -> Outcome {
    let is_on = |check: &&Check| settings.levels.get(check.id) != Some(&Level::Off);
    let checks: Vec<&Check> = catalogue().iter().copied().filter(is_on).collect();
    run_checks(&change.files, &checks, settings)
}

/// What reading one side of a file gave.
#[derive(Default)]
struct Reading {
    sightings: Vec<Sighting>,
    markers: Vec<Marker>,
    /// What to report of each marker that the change adds, should it answer nothing.
    if_unused: Vec<Option<Sighting>>,
    problems: Vec<String>,
}

fn run_checks(files: &[FileChange], checks: &[&'static Check], settings: &Settings) -> Outcome {
    let read_all = |indexes: &[usize], side, checks: &[&'static Check]| {
        let mut readings = map_on_cores(indexes, |&index| {
            // One grammar's or check's failure must not cost the other files their review.
            catch_unwind(AssertUnwindSafe(|| read(files, index, side, checks))).unwrap_or_else(
                |_| Reading { problems: vec![failure("the checks")], ..<_>::default() },
            )
        });
        let sightings: Vec<_> = readings.iter_mut().flat_map(|it| it.sightings.drain(..)).collect();
        (readings, sightings)
    };
    let (readings, head) = read_all(&Vec::from_iter(0..files.len()), Side::Head, checks);
    let has_fired = |check: &&Check| head.iter().any(|sighting| sighting.check.id == check.id);
    let fired: Vec<&Check> = checks.iter().copied().filter(has_fired).collect();
    let (_, base) = read_all(&novelty::possible_origins(files, &head), Side::Base, &fired);
    let are_old = novelty::are_old(files, &head, &base);

    let mut judged = head.into_iter().zip(are_old).peekable();
    let mut outcome = Outcome::default();
    for (index, (file, reading)) in files.iter().zip(readings).enumerate() {
        let own = std::iter::from_fn(|| judged.next_if(|(sighting, _)| sighting.file == index));
        outcome.settle(&file.path, reading, own, settings);
    }
    outcome.findings.sort_by(|one, other| one.location.cmp(&other.location));
    outcome
}

fn read(files: &[FileChange], index: usize, side: Side, checks: &[&'static Check]) -> Reading {
    let file = &files[index];
    let Some(source) = Source::new(file, side).filter(|_| !file.edits().is_empty()) else {
        return Reading::default();
    };
    let reading: Vec<&Check> = checks.iter().copied().filter(|it| source.is_read_by(it)).collect();
    let markers = Markers::of(&source);
    // A marker that comes or goes bears on code that the change does not touch.
    let moves_marker = markers.all.iter().any(|marker| marker.is_added) || loses_marker(file);
    let focus = if side == Side::Base || moves_marker { Focus::Whole } else { Focus::Change };

    let (mut hits, mut problems) = (Vec::new(), Vec::new());
    match catch_unwind(AssertUnwindSafe(|| source.syntax_hits(&reading, focus))) {
        Ok(found) => hits = found,
        Err(_) => problems.push(failure("the syntax checks")),
    }
    for &check in &reading {
        match catch_unwind(AssertUnwindSafe(|| source.text_hits(check))) {
            Ok(found) => hits.extend(found.into_iter().map(|hit| (check, hit))),
            Err(_) => problems.push(failure(check.id)),
        }
    }
    if reading.iter().any(|check| matches!(check.method, Method::Syntax { .. })) {
        problems.extend(source.parse_problem());
    }

    let sighting = |(check, hit): (&'static Check, Hit)| Sighting {
        file: index,
        definition: source.definition_at(hit.lines.first),
        is_touched: source.touches(hit.extent),
        markers: markers.answering(check, &hit),
        check,
        hit,
    };
    let if_unused = |marker| {
        let hit = unused_marker::if_unused(marker, &source, &reading)?;
        Some(sighting((&unused_marker::CHECK, hit)))
    };
    let if_unused = markers.all.iter().map(if_unused).collect();
    let sightings = hits.into_iter().map(sighting).collect();
    Reading { sightings, markers: markers.all, if_unused, problems }
}

fn loses_marker(file: &FileChange) -> bool {
    file.text(Side::Base).is_some_and(|text| {
        file.changed_lines(Side::Base).any(|line| mentions_marker(text.line(line)))
    })
}

fn failure(who: &str) -> String {
    format!("{who} failed on it, which is a bug in Proofmark: please report it")
}

impl Outcome {
    /// Takes one file's hits, each with whether it is old, and applies its markers.
    fn settle(
        &mut self,
        path: &str,
        reading: Reading,
        sightings: impl Iterator<Item = (Sighting, bool)>,
        settings: &Settings,
    ) {
        let Reading { markers, if_unused, problems, .. } = reading;
        let is_honoured =
            |marker: &Marker| settings.overrides == OverridePolicy::Honour || !marker.is_added;
        let mut answered: Vec<Option<&Check>> = vec![None; markers.len()];
        for (sighting, is_old) in sightings {
            for &index in sighting.markers.iter().filter(|&&it| !is_old || markers[it].is_added) {
                answered[index] = Some(sighting.check);
            }
            if !is_old && !sighting.markers.iter().any(|&index| is_honoured(&markers[index])) {
                self.findings.push(finding(path, sighting, settings));
            }
        }
        for ((marker, check), if_unused) in markers.into_iter().zip(answered).zip(if_unused) {
            let is_for_seats = marker.is_added && unused_marker::is_for_seats(&marker);
            if check.is_some() || is_for_seats {
                self.overrides.push(Override {
                    gate: marker.gate().map(|named| check.and_then(|it| it.gate).unwrap_or(named)),
                    check: check.map(|check| check.id).unwrap_or_default().to_owned(),
                    path: path.to_owned(),
                    line: marker.line,
                    honoured: is_honoured(&marker),
                    text: marker.text,
                });
            } else {
                self.findings.extend(if_unused.map(|sighting| finding(path, sighting, settings)));
            }
        }
        self.gaps.extend(problems.into_iter().map(|reason| Gap { path: path.to_owned(), reason }));
    }
}

fn finding(path: &str, sighting: Sighting, settings: &Settings) -> Finding {
    let Sighting { check, hit, definition, .. } = sighting;
    let severity = match settings.levels.get(check.id) {
        Some(&Level::At(severity)) => severity,
        Some(Level::Off) | None => hit.severity,
    };
    Finding {
        source: finding::Source::Check(check.id.to_owned()),
        gate: check.gate.filter(|_| severity.min(hit.severity) >= Severity::High),
        severity,
        category: check.category,
        confidence: hit.confidence,
        location: Location::at(path, hit.lines),
        definition,
        title: hit.message.title,
        impact: hit.message.impact.to_owned(),
        fix: hit.message.fix.to_owned(),
        replacement: None,
        related: Vec::new(),
        predates_change: false,
    }
}

#[cfg(test)]
mod tests;
