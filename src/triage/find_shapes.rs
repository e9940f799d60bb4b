//! Finds the shapes of a change.

use std::collections::{BTreeSet, HashSet};

use super::file::AuthoredFile;
use super::mechanical;
use super::paths::{FileRole, is_ui};
use super::shape::ChangeShape;
use super::vocabulary::CueTopic;
use crate::code::change::{Change, ChangeKind, FileChange, Side};

/// How many lines of each side are compared to tell whether code only moves.
const SAMPLED_LINES: usize = 2000;
/// A line that is shorter than this, such as `} else {`, recurs by chance.
const MIN_DISTINCTIVE_BYTES: usize = 9;
/// The fewest moved lines that make a refactor.
const MIN_MOVED_LINES: usize = 8;

/// The shapes of a change, in the order of their declaration.
pub fn shapes(change: &Change, files: &[AuthoredFile]) -> Vec<ChangeShape> {
    let mut shapes = BTreeSet::new();
    for file in files {
        for hit in &file.hits {
            if let CueTopic::Shape(shape) = hit.topic {
                shapes.insert(shape);
            }
        }
        if file
            .dependencies
            .as_ref()
            .is_some_and(|dependencies| dependencies.has_new)
        {
            shapes.insert(ChangeShape::NewDependency);
        }
        if is_ui(file.path()) && file.role != FileRole::Test {
            shapes.insert(ChangeShape::Ui);
        }
    }
    if let Some(mechanical) = mechanical::shapes(change) {
        shapes.extend(mechanical);
    } else if is_refactor(files) {
        shapes.insert(ChangeShape::Refactor);
    }
    shapes.into_iter().collect()
}

/// Whether most source files are renamed, or most removed lines of source come back and are over a
/// third of what is added.
fn is_refactor(files: &[AuthoredFile]) -> bool {
    let sources: Vec<&FileChange> = files
        .iter()
        .filter(|file| file.role == FileRole::Source)
        .map(|file| file.change)
        .collect();
    let renamed = sources
        .iter()
        .filter(|file| file.kind() == ChangeKind::Renamed)
        .count();
    if renamed * 2 > sources.len() {
        return true;
    }
    let removed = sample_changed_lines(&sources, Side::Base);
    let added = sample_changed_lines(&sources, Side::Head);
    let moved = removed.intersection(&added).count();
    moved >= MIN_MOVED_LINES && moved * 2 > removed.len() && moved * 3 > added.len()
}

/// The first distinctive changed lines of one side, without their indentation.
fn sample_changed_lines<'a>(files: &[&'a FileChange], side: Side) -> HashSet<&'a str> {
    files
        .iter()
        .filter_map(|&file| Some((file, file.text(side)?)))
        .flat_map(|(file, text)| file.changed_lines(side).map(|number| text.line(number)))
        .map(str::trim_ascii)
        .filter(|line| line.len() >= MIN_DISTINCTIVE_BYTES)
        .take(SAMPLED_LINES)
        .collect()
}
