//! Runs the checks that see the whole change and the repository round it.

use std::collections::BTreeMap;
use std::mem;

use super::change_view::{AffectedFile, ChangeView};
use super::check::{Check, Method};
use super::gap::{Gap, gap_on_panic};
use super::hit::Hit;
use super::located_hit::LocatedHit;
use super::markers::{Marker, Markers};
use super::results::CheckResults;
use super::settings::CheckSettings;
use super::source::ParsedSource;
use crate::code::change::{FileChange, Side};
use crate::code::finding::{Finding, Location, Override, Related};
use crate::code::syntax::is_test_path;

/// What all the [`Method::Change`] checks found.
#[derive(Default)]
pub(super) struct CrossFileResults {
    /// The hits in each changed file, by the file's index.
    hits: BTreeMap<usize, Vec<(&'static Check, Hit)>>,
    affected_files: Vec<(&'static Check, AffectedFile)>,
    gaps: Vec<Gap>,
}

/// Runs the [`Method::Change`] checks among `checks`.
pub(super) fn run(view: ChangeView, checks: &[&'static Check]) -> CrossFileResults {
    let mut all = CrossFileResults::default();
    // A panic belongs to no one file, so its gap goes to the first.
    let Some(first_file) = view.files.first() else {
        return all;
    };
    for &check in checks {
        let Method::Change(scan) = check.method else {
            continue;
        };
        let found = match gap_on_panic(&first_file.path, check.id, || scan(view)) {
            Ok(found) => found,
            Err(gap) => {
                all.gaps.push(gap);
                continue;
            }
        };
        let reads = |index: usize| {
            let file = view.files.get(index);
            file.is_some_and(|file| check.files.admits(file, || is_test_path(&file.path)))
        };
        for (index, hit) in found.hits {
            if reads(index) {
                all.hits.entry(index).or_default().push((check, hit));
            }
        }
        for mut affected in found.affected_files {
            affected.hits.retain(|&(cause, _)| reads(cause));
            all.affected_files.push((check, affected));
        }
        all.gaps.extend(found.gaps);
    }
    all
}

impl CrossFileResults {
    /// Takes out the hits in `file`, which is the change's file number `index`.
    pub fn take_hits_in(&mut self, file: &FileChange, index: usize) -> Vec<LocatedHit> {
        let Some(hits) = self.hits.remove(&index) else {
            return Vec::new();
        };
        let Some(source) = ParsedSource::new(file, Side::Head) else {
            return Vec::new();
        };
        let markers = Markers::find(&source);
        hits.into_iter()
            .map(|(check, hit)| LocatedHit::new(check, hit, &source, index, &markers))
            .collect()
    }

    /// The gaps, and the findings about files outside the change.
    ///
    /// A finding must cite a changed file. So all that one changed file breaks elsewhere becomes
    /// one finding on that file, which lists each broken place as related.
    pub fn into_results(self, files: &[FileChange], settings: &CheckSettings) -> CheckResults {
        let mut overrides = Vec::new();
        let mut by_cause: BTreeMap<(usize, &str), Finding> = BTreeMap::new();
        for (check, AffectedFile { file, hits }) in self.affected_files {
            let Some(source) = ParsedSource::new(&file, Side::Head) else {
                continue;
            };
            let markers = Markers::find(&source);
            for (cause, hit) in hits {
                let hit = LocatedHit::new(check, hit, &source, cause, &markers);
                if let Some(&index) = hit.markers.first() {
                    overrides.push(old_override(&markers.all[index], check, &file.path));
                    continue;
                }
                let mut finding = hit.into_finding(&file.path, settings);
                let broken = mem::replace(&mut finding.location, whole_file(&files[cause]));
                finding.definition = None;
                let merged = by_cause
                    .entry((cause, check.id))
                    .or_insert_with(|| finding.clone());
                // The worst hit gives the finding its words.
                if finding.severity > merged.severity {
                    finding.related = mem::take(&mut merged.related);
                    *merged = finding;
                }
                merged.related.push(Related {
                    location: broken,
                    label: "still depends on it".to_owned(),
                });
            }
        }
        CheckResults {
            findings: by_cause.into_values().collect(),
            overrides,
            gaps: self.gaps,
        }
    }
}

/// The location of a whole changed file: at the head or, if it is deleted, at the base.
pub(super) fn whole_file(file: &FileChange) -> Location {
    let side = match file.version(Side::Head) {
        Some(_) => Side::Head,
        None => Side::Base,
    };
    Location::new(&file.path, side, None)
}

/// The listing of a marker in an unchanged file, which is always honoured.
fn old_override(marker: &Marker, check: &Check, path: &str) -> Override {
    Override {
        gate: marker.gate(),
        check: check.id.to_owned(),
        path: path.to_owned(),
        line: marker.line,
        text: marker.text.clone(),
        honoured: true,
        added: false,
    }
}
