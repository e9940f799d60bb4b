//! Tells what a change brings in from what was already there, by pairing the hits of both sides.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::check::{Check, Hit};
use super::markers::Markers;
use super::source::ParsedSource;
use crate::code::change::{FileChange, Side};

/// A hit on either side, with what is needed to pair it.
#[derive(Debug)]
pub(super) struct LocatedHit {
    pub check: &'static Check,
    pub hit: Hit,
    /// The index of its file in the change.
    pub file: usize,
    pub definition: Option<String>,
    /// Whether an edit lies within its extent.
    pub is_touched: bool,
    /// The indexes of its file's markers that answer it.
    pub markers: Vec<usize>,
}

impl LocatedHit {
    pub fn new(
        source: &ParsedSource,
        file: usize,
        markers: &Markers,
        (check, hit): (&'static Check, Hit),
    ) -> Self {
        Self {
            file,
            definition: source.definition_at(hit.lines.first),
            is_touched: source.touches(hit.extent),
            markers: markers.answering(check, &hit),
            check,
            hit,
        }
    }
}

/// The files whose base may hold one of `head`: their own, and those that lose a line they cite.
pub(super) fn possible_origins(files: &[FileChange], head: &[LocatedHit]) -> Vec<usize> {
    let own: HashSet<usize> = head.iter().map(|sighting| sighting.file).collect();
    let sites: HashSet<_> = head
        .iter()
        .map(|it| (it.file, it.hit.lines.first))
        .collect();
    let cited =
        |&(file, line): &(usize, u32)| Some(files[file].text(Side::Head)?.line(line).trim());
    let cited: HashSet<&str> = sites.iter().filter_map(cited).collect();
    let loses_cited_line = |file: &FileChange| {
        file.text(Side::Base)
            .filter(|_| !cited.is_empty())
            .is_some_and(|text| {
                file.changed_lines(Side::Base)
                    .any(|line| cited.contains(text.line(line).trim()))
            })
    };
    (0..files.len())
        .filter(|index| own.contains(index) || loses_cited_line(&files[*index]))
        .collect()
}

/// For each of `head`, whether one of `base` is the same defect. Each of `base` accounts for one,
/// so a copy is new.
pub(super) fn are_old(files: &[FileChange], head: &[LocatedHit], base: &[LocatedHit]) -> Vec<bool> {
    let mut pairs = Pairs {
        head,
        base,
        old: vec![false; head.len()],
        spent: vec![false; base.len()],
    };
    // Left where it was.
    pairs.by(|side, it| match side {
        Side::Head => Some((
            it.file,
            files[it.file].line_at_base(it.hit.lines.first)?,
            &it.hit.identity,
        )),
        Side::Base => Some((it.file, it.hit.lines.first, &it.hit.identity)),
    });
    // Re-indented, or moved within its file.
    pairs.by(|_, it| it.is_touched.then_some((it.file, &it.hit.code)));
    // Edited, but the same defect in the same definition.
    pairs.by(|_, it| {
        it.is_touched
            .then_some((it.file, &it.definition, &it.hit.identity))
    });
    // Moved to another file.
    pairs.by(|_, it| it.is_touched.then_some(&it.hit.code));
    pairs.old
}

struct Pairs<'a> {
    head: &'a [LocatedHit],
    base: &'a [LocatedHit],
    old: Vec<bool>,
    spent: Vec<bool>,
}

impl<'a> Pairs<'a> {
    /// Pairs what is left by equal keys. A defect that got worse, or lost its marker, is new.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(Side, &'a LocatedHit) -> Option<K>) {
        let full_key =
            |side, it: &'a LocatedHit| Some((it.check.id, it.hit.severity.name(), key(side, it)?));
        let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, sighting) in self.base.iter().enumerate().rev() {
            if let Some(key) = full_key(Side::Base, sighting).filter(|_| !self.spent[index]) {
                waiting.entry(key).or_default().push(index);
            }
        }
        for (sighting, old) in self
            .head
            .iter()
            .zip(&mut self.old)
            .filter(|(_, old)| !**old)
        {
            let equal = full_key(Side::Head, sighting).and_then(|key| waiting.get_mut(&key));
            if let Some(index) = equal.and_then(Vec::pop) {
                self.spent[index] = true;
                *old = self.base[index].markers.is_empty() || !sighting.markers.is_empty();
            }
        }
    }
}
