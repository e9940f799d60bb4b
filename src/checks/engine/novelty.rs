//! Tells the hits that a change brings in from those that were already there.
//!
//! # Method
//!
//! The checks that found something at the head are run on the base too, and the hits of the two
//! sides are paired. A pair has the same check and the same severity. Four passes try in turn: a
//! hit that stayed on its line, one that was re-indented or moved within its file, one that was
//! edited within its definition, and one that moved to another file. Each hit at the base pairs
//! with one hit at the head, so a copy is new. A defect that has lost its marker is new too.
//!
//! # Blind spots
//!
//! Code that is both edited and moved to another definition or file looks new. So does code that
//! is moved from another file, unless the first line that its hit cites is among the lines that the
//! other file loses. A defect that is fixed in one place, and written again with the same code
//! in another, looks old. A hit whose severity changes is new even if it gets milder.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::located_hit::LocatedHit;
use crate::code::change::{FileChange, Side};

/// The indexes of the files whose base may hold one of the `head` hits: the hits' own files, and
/// those that lose a line which a hit cites.
pub(super) fn possible_origins(files: &[FileChange], head: &[LocatedHit]) -> Vec<usize> {
    let own_files: HashSet<usize> = head.iter().map(|located| located.file).collect();
    // Many hits may cite one long line, which is then hashed only once.
    let sites: HashSet<(usize, u32)> = head
        .iter()
        .map(|located| (located.file, located.hit.lines.first))
        .collect();
    let cited: HashSet<&str> = sites
        .iter()
        .filter_map(|&(file, line)| Some(files[file].text(Side::Head)?.line(line).trim()))
        .collect();
    (0..files.len())
        .filter(|index| own_files.contains(index) || loses_any(&files[*index], &cited))
        .collect()
}

/// Whether the change removes one of these trimmed `lines` from `file`.
fn loses_any(file: &FileChange, lines: &HashSet<&str>) -> bool {
    let Some(text) = file.text(Side::Base) else {
        return false;
    };
    !lines.is_empty()
        && file
            .changed_lines(Side::Base)
            .any(|number| lines.contains(text.line(number).trim()))
}

/// For each of the `head` hits, whether one of the `base` hits is the same defect.
pub(super) fn are_old(files: &[FileChange], head: &[LocatedHit], base: &[LocatedHit]) -> Vec<bool> {
    let mut pairing = HitPairing {
        head,
        base,
        is_old: vec![false; head.len()],
        is_paired: vec![false; base.len()],
    };
    // Left where it was.
    pairing.pair_by(|side, located| {
        let line = located.hit.lines.first;
        let line_at_base = match side {
            Side::Head => files[located.file].line_at_base(line)?,
            Side::Base => line,
        };
        Some((located.file, line_at_base, &located.hit.identity))
    });
    // Re-indented, or moved within its file.
    pairing.pair_touched_by(|located| (located.file, &located.hit.code));
    // Edited, but the same defect in the same definition.
    pairing.pair_touched_by(|located| (located.file, &located.definition, &located.hit.identity));
    // Moved to another file.
    pairing.pair_touched_by(|located| &located.hit.code);
    pairing.is_old
}

/// The hits of both sides, and which of them are paired so far.
struct HitPairing<'a> {
    head: &'a [LocatedHit],
    base: &'a [LocatedHit],
    /// One entry for each of `head`.
    is_old: Vec<bool>,
    /// One entry for each of `base`.
    is_paired: Vec<bool>,
}

impl<'a> HitPairing<'a> {
    /// Like [`Self::pair_by`], among only the hits that an edit touches.
    fn pair_touched_by<K: Hash + Eq>(&mut self, key: impl Fn(&'a LocatedHit) -> K) {
        self.pair_by(|_, located| {
            if located.is_touched {
                Some(key(located))
            } else {
                None
            }
        });
    }

    /// Pairs, in order, the remaining hits that have the same check, severity and `key`. A hit with
    /// no key sits this pass out.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(Side, &'a LocatedHit) -> Option<K>) {
        let full_key = |side, located: &'a LocatedHit| {
            Some((
                located.check.id,
                located.hit.severity.name(),
                key(side, located)?,
            ))
        };
        // Each list is in reverse, so that `pop` gives the earliest.
        let mut unpaired: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, located) in self.base.iter().enumerate().rev() {
            if !self.is_paired[index]
                && let Some(key) = full_key(Side::Base, located)
            {
                unpaired.entry(key).or_default().push(index);
            }
        }
        for (located, is_old) in self.head.iter().zip(&mut self.is_old) {
            if *is_old {
                continue;
            }
            let equal = full_key(Side::Head, located).and_then(|key| unpaired.get_mut(&key));
            if let Some(index) = equal.and_then(Vec::pop) {
                self.is_paired[index] = true;
                let lost_marker =
                    !self.base[index].markers.is_empty() && located.markers.is_empty();
                *is_old = !lost_marker;
            }
        }
    }
}
