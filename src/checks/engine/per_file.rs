//! Shows each file to the checks that read it.

use std::collections::BTreeSet;

use super::check::{Check, Method};
use super::cross_file::ChangeView;
use super::gap::{Problem, contained};
use super::markers::{Marker, Markers, mentions_marker};
use super::novelty::LocatedHit;
use super::source::{Focus, ParsedSource};
use super::test_modules;
use crate::checks::builtin::{shared_mutation, unused_marker};
use crate::code::change::{FileChange, Side};
use crate::code::parallel::map_on_cores;

/// What reading one side of a file gave.
#[derive(Default)]
pub(super) struct Reading {
    pub sightings: Vec<LocatedHit>,
    pub markers: Vec<Marker>,
    /// What to report of each marker that the change adds, should it answer nothing.
    pub if_unused: Vec<Option<LocatedHit>>,
    pub problems: Vec<Problem>,
}

/// Each file's reading, and the files that turned out to be test code. Telling that takes a look
/// at the repository, so it is asked only where it can matter.
pub(super) fn read_head(
    scene: ChangeView,
    checks: &[&'static Check],
) -> (Vec<Reading>, BTreeSet<usize>) {
    let all = Vec::from_iter(0..scene.files.len());
    let mut readings = read_all(scene.files, &all, Side::Head, checks, &BTreeSet::new());
    let has_sighting = |&index: &usize| {
        let Reading {
            sightings,
            if_unused,
            ..
        } = &readings[index];
        !sightings.is_empty() || if_unused.iter().any(Option::is_some)
    };
    let test_only = test_modules::among(scene, all.into_iter().filter(has_sighting));
    let again = Vec::from_iter(test_only.iter().copied());
    for (&index, reading) in again.iter().zip(read_all(
        scene.files,
        &again,
        Side::Head,
        checks,
        &test_only,
    )) {
        readings[index] = reading;
    }
    (readings, test_only)
}

pub(super) fn read_all(
    files: &[FileChange],
    indexes: &[usize],
    side: Side,
    checks: &[&'static Check],
    test_only: &BTreeSet<usize>,
) -> Vec<Reading> {
    let read_file = |index| match ParsedSource::new(&files[index], side) {
        Some(source) if test_only.contains(&index) => read(source.into_test_file(), index, checks),
        Some(source) => read(source, index, checks),
        None => Reading::default(),
    };
    map_on_cores(indexes, |&index| {
        // One grammar's or check's failure must not cost the other files their review.
        contained("the checks", || read_file(index)).unwrap_or_else(|problem| Reading {
            problems: vec![problem],
            ..<_>::default()
        })
    })
}

fn read(source: ParsedSource, index: usize, checks: &[&'static Check]) -> Reading {
    let ParsedSource { file, side, .. } = source;
    if file.edits().is_empty() {
        // A survey can still find something in a file that only moved.
        let markers = Markers::of(&source).all;
        let if_unused = markers.iter().map(|_| None).collect();
        return Reading {
            markers,
            if_unused,
            ..Reading::default()
        };
    }
    let mut reading: Vec<&Check> = checks
        .iter()
        .copied()
        .filter(|it| source.is_read_by(it))
        .collect();
    let markers = Markers::of(&source);
    // A marker that comes or goes bears on code that the change does not touch.
    let moves_marker = markers.all.iter().any(|marker| marker.is_added) || loses_marker(file);
    let focus = if side == Side::Base || moves_marker {
        Focus::Whole
    } else {
        Focus::Change
    };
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
    if reading
        .iter()
        .any(|check| matches!(check.method, Method::Syntax { .. }))
    {
        problems.extend(source.parse_problem());
    }

    let sighting = |found| LocatedHit::new(&source, index, &markers, found);
    let if_unused = |marker| {
        let hit = unused_marker::if_unused(marker, &source, &reading)?;
        Some(sighting((&unused_marker::CHECK, hit)))
    };
    let if_unused = markers.all.iter().map(if_unused).collect();
    let sightings = hits.into_iter().map(sighting).collect();
    Reading {
        sightings,
        markers: markers.all,
        if_unused,
        problems,
    }
}

fn loses_marker(file: &FileChange) -> bool {
    file.text(Side::Base).is_some_and(|text| {
        file.changed_lines(Side::Base)
            .any(|line| mentions_marker(text.line(line)))
    })
}
