//! Runs the checks over a change, and settles which of their hits are findings.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::thread;

use super::check::{Check, Hit};
use super::cross_file::{AffectedFile, ChangeView, survey};
use super::gap::Gap;
use super::markers::{Marker, Markers};
use super::novelty::{self, LocatedHit};
use super::per_file::{Reading, read_all, read_head};
use super::source::ParsedSource;
use crate::checks::builtin::unused_marker;
use crate::checks::catalogue::catalogue;
use crate::code::change::{Change, FileChange, Repository, Side};
use crate::code::finding::{self, Finding, Location, Override, Related, Severity};
use crate::code::text::Text;

/// What the user asked of the checks.
#[derive(Debug, Clone, Default)]
pub struct CheckSettings {
    /// By check id. A check that is not listed picks its own severities.
    pub levels: BTreeMap<String, CheckSeverity>,
    pub overrides: OverridePolicy,
    /// The committed versions of files that are read whole. Every line of such a file looks added,
    /// but a marker that is committed is not.
    pub committed: BTreeMap<String, Text>,
}

impl CheckSettings {
    /// Whether the change itself adds this marker.
    pub(super) fn is_added(&self, path: &str, marker: &Marker) -> bool {
        let is_committed = self
            .committed
            .get(path)
            .is_some_and(|it| it.as_str().contains(&marker.text));
        marker.is_added && !is_committed
    }

    /// Whether this marker silences a finding of this severity.
    pub(super) fn honours(&self, path: &str, marker: &Marker, severity: Severity) -> bool {
        match self.overrides {
            OverridePolicy::Honour => severity < Severity::Critical || !self.is_added(path, marker),
            OverridePolicy::Strict => !marker.is_added,
            OverridePolicy::Trust => true,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckSeverity {
    Off,
    /// Every finding gets this severity. Below `high`, none trips a gate.
    At(Severity),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum OverridePolicy {
    /// A marker that the change itself adds silences anything but a critical finding.
    #[default]
    Honour,
    /// A marker that the change itself adds is listed, but silences nothing.
    Strict,
    /// For old code, whose markers no change added.
    Trust,
}

/// What the checks made of a change, in the order of its files and lines.
#[derive(Debug, Default)]
pub struct CheckResults {
    pub findings: Vec<Finding>,
    pub overrides: Vec<Override>,
    pub gaps: Vec<Gap>,
}

pub fn run(
    change: &Change,
    repository: Option<&dyn Repository>,
    settings: &CheckSettings,
) -> CheckResults {
    let is_on = |check: &&Check| settings.levels.get(check.id) != Some(&CheckSeverity::Off);
    let checks: Vec<&Check> = catalogue().iter().copied().filter(is_on).collect();
    run_checks(
        ChangeView {
            files: &change.files,
            repository,
        },
        &checks,
        settings,
    )
}

fn run_checks(
    scene: ChangeView,
    checks: &[&'static Check],
    settings: &CheckSettings,
) -> CheckResults {
    let files = scene.files;
    // A survey mostly waits for git, so it runs beside the reading.
    let ((mut readings, test_only), mut surveyed) = thread::scope(|scope| {
        let surveying = scope.spawn(|| survey(scene, checks));
        (
            read_head(scene, checks),
            surveying
                .join()
                .unwrap_or_else(|cause| resume_unwind(cause)),
        )
    });
    let head: Vec<_> = readings
        .iter_mut()
        .flat_map(|it| it.sightings.drain(..))
        .collect();
    let has_fired = |check: &&Check| head.iter().any(|sighting| sighting.check.id == check.id);
    let fired: Vec<&Check> = checks.iter().copied().filter(has_fired).collect();
    let base = read_all(
        files,
        &novelty::possible_origins(files, &head),
        Side::Base,
        &fired,
        &test_only,
    );
    let base: Vec<_> = base
        .into_iter()
        .flat_map(|reading| reading.sightings)
        .collect();
    let are_old = novelty::are_old(files, &head, &base);

    let mut judged = head.into_iter().zip(are_old).peekable();
    let mut outcome = CheckResults::default();
    for (index, (file, reading)) in files.iter().zip(readings).enumerate() {
        let own = std::iter::from_fn(|| judged.next_if(|(sighting, _)| sighting.file == index));
        let hits = surveyed.hits.remove(&index).unwrap_or_default();
        let new = surveyed_sightings(file, index, hits)
            .into_iter()
            .map(|it| (it, false));
        outcome.settle(&file.path, reading, own.chain(new), settings);
    }
    outcome.settle_bystanders(files, surveyed.bystanders, settings);
    outcome.gaps.extend(
        surveyed
            .problems
            .into_iter()
            .filter_map(|(index, (kind, reason))| {
                Some(Gap {
                    path: files.get(index)?.path.clone(),
                    kind,
                    reason,
                })
            }),
    );
    outcome
        .findings
        .sort_by(|one, other| one.location.cmp(&other.location));
    outcome
}

fn surveyed_sightings(
    file: &FileChange,
    index: usize,
    hits: Vec<(&'static Check, Hit)>,
) -> Vec<LocatedHit> {
    let source = if hits.is_empty() {
        None
    } else {
        ParsedSource::new(file, Side::Head)
    };
    let Some(source) = source else {
        return Vec::new();
    };
    let markers = Markers::of(&source);
    hits.into_iter()
        .map(|found| LocatedHit::new(&source, index, &markers, found))
        .collect()
}

impl CheckResults {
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
        sightings: impl Iterator<Item = (LocatedHit, bool)>,
        settings: &CheckSettings,
    ) {
        let Reading {
            markers,
            if_unused,
            problems,
            ..
        } = reading;
        let mut answered: Vec<Option<&Check>> = vec![None; markers.len()];
        let mut refused = BTreeSet::new();
        for (sighting, is_old) in sightings {
            for &index in sighting
                .markers
                .iter()
                .filter(|&&it| !is_old || markers[it].is_added)
            {
                answered[index] = Some(sighting.check);
            }
            if is_old {
                continue;
            }
            let answering = sighting.markers.clone();
            let finding = finding(path, sighting, settings);
            if !answering
                .iter()
                .any(|&it| settings.honours(path, &markers[it], finding.severity))
            {
                refused.extend(answering);
                self.findings.push(finding);
            }
        }
        let markers = markers.into_iter().zip(answered).zip(if_unused);
        for (index, ((marker, check), if_unused)) in markers.enumerate() {
            let is_for_seats = marker.is_added && unused_marker::is_for_seats(&marker);
            if check.is_some() || is_for_seats {
                self.overrides.push(Override {
                    gate: marker
                        .gate()
                        .map(|named| check.and_then(|it| it.gate).unwrap_or(named)),
                    check: check.map(|check| check.id).unwrap_or_default().to_owned(),
                    path: path.to_owned(),
                    line: marker.line,
                    honoured: !refused.contains(&index)
                        && settings.honours(path, &marker, Severity::Low),
                    added: settings.is_added(path, &marker),
                    text: marker.text,
                });
            } else {
                self.findings
                    .extend(if_unused.map(|sighting| finding(path, sighting, settings)));
            }
        }
        let gap = |(kind, reason)| Gap {
            path: path.to_owned(),
            kind,
            reason,
        };
        self.gaps.extend(problems.into_iter().map(gap));
    }

    /// Makes one finding of all that a changed file breaks elsewhere, with each place as related.
    fn settle_bystanders(
        &mut self,
        files: &[FileChange],
        bystanders: Vec<(&'static Check, AffectedFile)>,
        settings: &CheckSettings,
    ) {
        let mut by_cause: BTreeMap<(usize, &str), Finding> = BTreeMap::new();
        for (check, AffectedFile { file, hits }) in bystanders {
            let Some(source) = ParsedSource::new(&file, Side::Head) else {
                continue;
            };
            let markers = Markers::of(&source);
            for (cause, hit) in hits {
                let sighting = LocatedHit::new(&source, cause, &markers, (check, hit));
                if let Some(&index) = sighting.markers.first() {
                    let Marker { line, text, .. } = markers.all[index].clone();
                    let (gate, check) = (markers.all[index].gate(), check.id.to_owned());
                    let path = file.path.clone();
                    self.overrides.push(Override {
                        gate,
                        check,
                        path,
                        line,
                        text,
                        honoured: true,
                        added: false,
                    });
                    continue;
                }
                let there = finding(&file.path, sighting, settings);
                let side = files[cause]
                    .version(Side::Head)
                    .map_or(Side::Base, |_| Side::Head);
                let location = Location::new(&files[cause].path, side, None);
                let here = Finding {
                    location,
                    definition: None,
                    ..there.clone()
                };
                let merged = by_cause
                    .entry((cause, check.id))
                    .or_insert_with(|| here.clone());
                if here.severity > merged.severity {
                    *merged = Finding {
                        related: std::mem::take(&mut merged.related),
                        ..here
                    };
                }
                let label = "still depends on it".to_owned();
                merged.related.push(Related {
                    location: there.location,
                    label,
                });
            }
        }
        self.findings.extend(by_cause.into_values());
    }
}

fn finding(path: &str, sighting: LocatedHit, settings: &CheckSettings) -> Finding {
    let LocatedHit {
        check,
        hit,
        definition,
        ..
    } = sighting;
    let severity = match settings.levels.get(check.id) {
        Some(&CheckSeverity::At(severity)) => severity,
        Some(CheckSeverity::Off) | None => hit.severity,
    };
    Finding {
        gate: check
            .gate
            .filter(|_| severity.min(hit.severity) >= Severity::High),
        category: check.category,
        confidence: hit.confidence,
        definition,
        impact: hit.message.impact.to_owned(),
        fix: hit.message.fix.to_owned(),
        secret_digest: hit.secret_digest,
        ..Finding::new(
            finding::Source::Check(check.id.to_owned()),
            severity,
            Location::at(path, hit.lines),
            hit.message.title,
        )
    }
}
