//! Chooses the lines of a file that the page shows: the changed and the cited ones, in their context.

use crate::code::change::{FileChange, Lines, Side};
use crate::code::finding::Location;

/// How many lines are shown on either side of a changed or cited one.
const CONTEXT: usize = 3;
/// How much of a long citation is shown, if it is not part of the diff anyway.
const MAX_CITED_LINES: u32 = 40;
/// A longer diff keeps only the surroundings of its findings or, if it has none, its start.
const MAX_ROWS: usize = 1500;

/// A line of the diff, by its number on each side that has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ExcerptRow {
    pub base: Option<u32>,
    pub head: Option<u32>,
    /// Whether a finding cites the line.
    pub is_cited: bool,
    /// Whether lines are left out just above it.
    pub follows_gap: bool,
}

/// The part of a file's diff that the page shows.
#[derive(Debug)]
pub(super) struct DiffExcerpt {
    pub rows: Vec<ExcerptRow>,
    /// For each cited location, the row where it starts, if that is shown.
    pub starts: Vec<Option<usize>>,
    /// How many changed lines are not among the rows.
    pub left_out: usize,
}

impl ExcerptRow {
    fn new(base: Option<u32>, head: Option<u32>) -> Self {
        Self {
            base,
            head,
            is_cited: false,
            follows_gap: false,
        }
    }

    /// The line's number on one side.
    pub fn line(self, side: Side) -> Option<u32> {
        match side {
            Side::Head => self.head,
            Side::Base => self.base,
        }
    }

    /// The side whose text the row shows: the head, unless the line was removed.
    pub fn shown_side(self) -> Side {
        if self.head.is_some() {
            Side::Head
        } else {
            Side::Base
        }
    }

    fn is_changed(&self) -> bool {
        self.base.is_none() || self.head.is_none()
    }
}

impl DiffExcerpt {
    /// The excerpt of a file in which findings cite these locations.
    pub fn new(file: &FileChange, locations: &[&Location]) -> Self {
        // Lay out the whole file, and mark what is cited.
        let mut all_rows = every_row(file);
        let index = RowsByLine::new(&all_rows);
        for location in locations {
            for position in index.cited_by(location) {
                all_rows[position].is_cited = true;
            }
        }

        // Choose the rows to keep.
        let mut kept = positions_near(&all_rows, |row| row.is_cited || row.is_changed());
        if kept.len() > MAX_ROWS && all_rows.iter().any(|row| row.is_cited) {
            kept = positions_near(&all_rows, |row| row.is_cited);
        }
        kept.retain(|&position| is_known(file, all_rows[position]));
        kept.truncate(MAX_ROWS);

        // Copy them out, noting the gaps between them.
        let mut rows = Vec::with_capacity(kept.len());
        let mut next_position = 0;
        for &position in &kept {
            rows.push(ExcerptRow {
                follows_gap: position != next_position,
                ..all_rows[position]
            });
            next_position = position + 1;
        }
        let start_of = |location| kept.binary_search(&index.start_of(location)?).ok();
        Self {
            starts: locations.iter().copied().map(start_of).collect(),
            left_out: count_changed(&all_rows) - count_changed(&rows),
            rows,
        }
    }
}

/// The position among all the rows of each line of the head, and of each line of the base.
struct RowsByLine {
    head: Vec<usize>,
    base: Vec<usize>,
}

impl RowsByLine {
    fn new(rows: &[ExcerptRow]) -> Self {
        let positions = 0..rows.len();
        Self {
            head: positions
                .clone()
                .filter(|&position| rows[position].head.is_some())
                .collect(),
            base: positions
                .filter(|&position| rows[position].base.is_some())
                .collect(),
        }
    }

    fn position(&self, side: Side, line: u32) -> Option<usize> {
        let positions = match side {
            Side::Head => &self.head,
            Side::Base => &self.base,
        };
        positions.get(line.checked_sub(1)? as usize).copied()
    }

    fn start_of(&self, location: &Location) -> Option<usize> {
        self.position(location.side, location.lines()?.first)
    }

    fn cited_by(&self, location: &Location) -> Vec<usize> {
        let Some(Lines { first, last }) = location.lines() else {
            return Vec::new();
        };
        let last = last.min(first.saturating_add(MAX_CITED_LINES));
        (first..=last)
            .filter_map(|line| self.position(location.side, line))
            .collect()
    }
}

/// A row for every line of either side, in the order of a diff.
fn every_row(file: &FileChange) -> Vec<ExcerptRow> {
    let unchanged = |(base, head)| ExcerptRow::new(Some(base), Some(head));
    let mut rows = Vec::new();
    let mut next_base = 1;
    let mut next_head = 1;
    for edit in file.edits() {
        rows.extend(
            (next_base..)
                .zip(next_head..edit.added.start)
                .map(unchanged),
        );
        rows.extend(
            edit.removed
                .clone()
                .map(|line| ExcerptRow::new(Some(line), None)),
        );
        rows.extend(
            edit.added
                .clone()
                .map(|line| ExcerptRow::new(None, Some(line))),
        );
        next_base = edit.removed.end;
        next_head = edit.added.end;
    }
    let last_head = file.text(Side::Head).map_or(0, |text| text.line_count());
    rows.extend((next_base..).zip(next_head..=last_head).map(unchanged));
    rows
}

/// The positions of the rows that are wanted, and of their context.
fn positions_near(rows: &[ExcerptRow], is_wanted: fn(&ExcerptRow) -> bool) -> Vec<usize> {
    let mut positions = Vec::new();
    for position in 0..rows.len() {
        let nearby = position.saturating_sub(CONTEXT)..rows.len().min(position + CONTEXT + 1);
        if rows[nearby].iter().any(is_wanted) {
            positions.push(position);
        }
    }
    positions
}

/// Whether the text of a row is known. A patch shows only some of a file's lines.
fn is_known(file: &FileChange, row: ExcerptRow) -> bool {
    let Some(line) = row.head else {
        return true;
    };
    file.text(Side::Head)
        .is_some_and(|text| text.knows(Lines::one(line)))
}

fn count_changed(rows: &[ExcerptRow]) -> usize {
    rows.iter().filter(|row| row.is_changed()).count()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn edits_and_citations_are_shown_with_their_context() {
        let old: String = (1..=30).map(|line| format!("{line}\n")).collect();
        let file = FileChange::for_test("f", &old, &old.replacen("2\n", "", 1));
        let removed = Location::new("f", Side::Base, Some(Lines::one(2)));
        let far = Location::at("f", Lines::one(20));
        let absent = Location::at("f", Lines::one(99));
        let excerpt = DiffExcerpt::new(&file, &[&removed, &far, &absent]);
        let bases: Vec<u32> = excerpt.rows.iter().filter_map(|row| row.base).collect();
        assert_eq!(bases, [1, 2, 3, 4, 5, 18, 19, 20, 21, 22, 23, 24]);
        assert_eq!(excerpt.starts, [Some(1), Some(8), None]);
        assert!(excerpt.rows[5].follows_gap && !excerpt.rows[6].follows_gap);
    }

    #[test]
    fn a_huge_diff_keeps_its_findings() {
        let file = FileChange::for_test("f", "", &"x\n".repeat(9000));
        let excerpt = DiffExcerpt::new(&file, &[&Location::at("f", Lines::one(8000))]);
        assert_eq!(
            (excerpt.rows.len(), excerpt.starts[0], excerpt.left_out),
            (7, Some(3), 8993)
        );
        assert_eq!(DiffExcerpt::new(&file, &[]).rows.len(), MAX_ROWS);
    }
}
