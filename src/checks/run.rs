//! Runs the checks over a change.

use std::collections::BTreeMap;
use std::panic::resume_unwind;
use std::thread;

use super::check::{Check, Hit, Method};
use super::gap::{Gap, Problem, contained};
use super::markers::{Marker, Markers, mentions_marker};
use super::novelty::{self, Sighting};
use super::source::{Focus, Source};
use super::survey::{Bystander, Scene, survey};
use super::{catalogue, shared_mutation, unused_marker};
use crate::change::{Change, FileChange, Repository, Side};
use crate::finding::{self, Finding, Location, Override, Related, Severity};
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

pub fn run(change: &Change, repository: Option<&dyn Repository>, settings: &Settings) -> Outcome {
    let is_on = |check: &&Check| settings.levels.get(check.id) != Some(&Level::Off);
    let checks: Vec<&Check> = catalogue().iter().copied().filter(is_on).collect();
    run_checks(Scene { files: &change.files, repository }, &checks, settings)
}

/// What reading one side of a file gave.
#[derive(Default)]
struct Reading {
    sightings: Vec<Sighting>,
    markers: Vec<Marker>,
    /// What to report of each marker that the change adds, should it answer nothing.
    if_unused: Vec<Option<Sighting>>,
    problems: Vec<Problem>,
}

fn run_checks(scene: Scene, checks: &[&'static Check], settings: &Settings) -> Outcome {
    let files = scene.files;
    let read_all = |indexes: &[usize], side, checks: &[&'static Check]| {
        let mut readings = map_on_cores(indexes, |&index| {
            // One grammar's or check's failure must not cost the other files their review.
            contained("the checks", || read(files, index, side, checks))
                .unwrap_or_else(|problem| Reading { problems: vec![problem], ..<_>::default() })
        });
        let sightings: Vec<_> = readings.iter_mut().flat_map(|it| it.sightings.drain(..)).collect();
        (readings, sightings)
    };
    // A survey mostly waits for git, so it runs beside the reading.
    let ((readings, head), mut surveyed) = thread::scope(|scope| {
        let surveying = scope.spawn(|| survey(scene, checks));
        let read = read_all(&Vec::from_iter(0..files.len()), Side::Head, checks);
        (read, surveying.join().unwrap_or_else(|cause| resume_unwind(cause)))
    });
    let has_fired = |check: &&Check| head.iter().any(|sighting| sighting.check.id == check.id);
    let fired: Vec<&Check> = checks.iter().copied().filter(has_fired).collect();
    let (_, base) = read_all(&novelty::possible_origins(files, &head), Side::Base, &fired);
    let are_old = novelty::are_old(files, &head, &base);

    let mut judged = head.into_iter().zip(are_old).peekable();
    let mut outcome = Outcome::default();
    for (index, (file, reading)) in files.iter().zip(readings).enumerate() {
        let own = std::iter::from_fn(|| judged.next_if(|(sighting, _)| sighting.file == index));
        let hits = surveyed.hits.remove(&index).unwrap_or_default();
        let new = surveyed_sightings(file, index, hits).into_iter().map(|it| (it, false));
        outcome.settle(&file.path, reading, own.chain(new), settings);
    }
    outcome.settle_bystanders(files, surveyed.bystanders, settings);
    outcome.gaps.extend(surveyed.problems.into_iter().filter_map(|(index, (kind, reason))| {
        Some(Gap { path: files.get(index)?.path.clone(), kind, reason })
    }));
    outcome.findings.sort_by(|one, other| one.location.cmp(&other.location));
    outcome
}

fn read(files: &[FileChange], index: usize, side: Side, checks: &[&'static Check]) -> Reading {
    let file = &files[index];
    let Some(source) = Source::new(file, side) else {
        return Reading::default();
    };
    if file.edits().is_empty() {
        // A survey can still find something in a file that only moved.
        let markers = Markers::of(&source).all;
        let if_unused = markers.iter().map(|_| None).collect();
        return Reading { markers, if_unused, ..Reading::default() };
    }
    let mut reading: Vec<&Check> =
        checks.iter().copied().filter(|it| source.is_read_by(it)).collect();
    let markers = Markers::of(&source);
    // A marker that comes or goes bears on code that the change does not touch.
    let moves_marker = markers.all.iter().any(|marker| marker.is_added) || loses_marker(file);
    let focus = if side == Side::Base || moves_marker { Focus::Whole } else { Focus::Change };
    if focus == Focus::Change && source.keeps_its_code() {
        reading.retain(|check| check.languages().is_none());
    }
    let reads_code = reading.iter().any(|check| check.languages().is_some());
    if focus == Focus::Change && reads_code && !shared_mutation::reads_whole(&source) {
        source.skim();
    }

    let (mut hits, mut problems) = (Vec::new(), Vec::new());
    match contained("the syntax checks", || source.syntax_hits(&reading, focus)) {
        Ok(found) => hits = found,
        Err(problem) => problems.push(problem),
    }
    for &check in &reading {
        match contained(check.id, || source.text_hits(check)) {
            Ok(found) => hits.extend(found.into_iter().map(|hit| (check, hit))),
            Err(problem) => problems.push(problem),
        }
    }
    if reading.iter().any(|check| matches!(check.method, Method::Syntax { .. })) {
        problems.extend(source.parse_problem());
    }

    let sighting = |found| Sighting::new(&source, index, &markers, found);
    let if_unused = |marker| {
        let hit = unused_marker::if_unused(marker, &source, &reading)?;
        Some(sighting((&unused_marker::CHECK, hit)))
    };
    let if_unused = markers.all.iter().map(if_unused).collect();
    let sightings = hits.into_iter().map(sighting).collect();
    Reading { sightings, markers: markers.all, if_unused, problems }
}

fn surveyed_sightings(
    file: &FileChange,
    index: usize,
    hits: Vec<(&'static Check, Hit)>,
) -> Vec<Sighting> {
    let source = if hits.is_empty() { None } else { Source::new(file, Side::Head) };
    let Some(source) = source else { return Vec::new() };
    let markers = Markers::of(&source);
    hits.into_iter().map(|found| Sighting::new(&source, index, &markers, found)).collect()
}

fn loses_marker(file: &FileChange) -> bool {
    file.text(Side::Base).is_some_and(|text| {
        file.changed_lines(Side::Base).any(|line| mentions_marker(text.line(line)))
    })
}

impl Outcome {
    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.overrides.extend(other.overrides);
        self.gaps.extend(other.gaps);
    }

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
        let gap = |(kind, reason)| Gap { path: path.to_owned(), kind, reason };
        self.gaps.extend(problems.into_iter().map(gap));
    }

    /// Makes one finding of all that a changed file breaks elsewhere, with each place as related.
    fn settle_bystanders(
        &mut self,
        files: &[FileChange],
        bystanders: Vec<(&'static Check, Bystander)>,
        settings: &Settings,
    ) {
        let mut by_cause: BTreeMap<(usize, &str), Finding> = BTreeMap::new();
        for (check, Bystander { file, hits }) in bystanders {
            let Some(source) = Source::new(&file, Side::Head) else { continue };
            let markers = Markers::of(&source);
            for (cause, hit) in hits {
                let sighting = Sighting::new(&source, cause, &markers, (check, hit));
                if let Some(&index) = sighting.markers.first() {
                    let Marker { line, text, .. } = markers.all[index].clone();
                    let (gate, check) = (markers.all[index].gate(), check.id.to_owned());
                    let path = file.path.clone();
                    self.overrides.push(Override { gate, check, path, line, text, honoured: true });
                    continue;
                }
                let there = finding(&file.path, sighting, settings);
                let side = files[cause].version(Side::Head).map_or(Side::Base, |_| Side::Head);
                let location = Location::new(&files[cause].path, side, None);
                let here = Finding { location, definition: None, ..there.clone() };
                let merged = by_cause.entry((cause, check.id)).or_insert_with(|| here.clone());
                if here.severity > merged.severity {
                    *merged = Finding { related: std::mem::take(&mut merged.related), ..here };
                }
                let label = "still depends on it".to_owned();
                merged.related.push(Related { location: there.location, label });
            }
        }
        self.findings.extend(by_cause.into_values());
    }
}

fn finding(path: &str, sighting: Sighting, settings: &Settings) -> Finding {
    let Sighting { check, hit, definition, .. } = sighting;
    let severity = match settings.levels.get(check.id) {
        Some(&Level::At(severity)) => severity,
        Some(Level::Off) | None => hit.severity,
    };
    Finding {
        gate: check.gate.filter(|_| severity.min(hit.severity) >= Severity::High),
        category: check.category,
        confidence: hit.confidence,
        definition,
        impact: hit.message.impact.to_owned(),
        fix: hit.message.fix.to_owned(),
        ..Finding::new(
            finding::Source::Check(check.id.to_owned()),
            severity,
            Location::at(path, hit.lines),
            hit.message.title,
        )
    }
}

#[cfg(test)]
mod tests;
