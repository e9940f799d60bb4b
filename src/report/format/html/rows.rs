//! Chooses the lines of a file that the page shows.

use crate::code::change::{FileChange, Lines, Side};
use crate::code::finding::Location;

const CONTEXT: usize = 3;
/// How much of a long citation is shown, if it is not part of the diff anyway.
const CITED_LINES: u32 = 40;
/// A longer diff keeps only the surroundings of its findings or, having none, its start.
const ROWS: usize = 1500;

/// A line of the diff, by its number on each side that has it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Row {
    pub base: Option<u32>,
    pub head: Option<u32>,
    pub is_cited: bool,
    pub follows_gap: bool,
}

#[derive(Debug, Default)]
pub(super) struct Excerpt {
    pub rows: Vec<Row>,
    /// For each location, the row where it starts.
    pub starts: Vec<Option<usize>>,
    /// How many changed lines are not among the rows.
    pub left_out: usize,
}

impl Row {
    fn line(self, side: Side) -> Option<u32> {
        match side {
            Side::Head => self.head,
            Side::Base => self.base,
        }
    }

    fn is_changed(&self) -> bool {
        self.base.is_none() || self.head.is_none()
    }
}

impl Excerpt {
    pub fn of(file: &FileChange, locations: &[&Location]) -> Self {
        let mut all = every_row(file);
        let lines = Index::of(&all);
        for location in locations {
            let Some(Lines { first, last }) = location.lines() else {
                continue;
            };
            for line in first..=last.min(first.saturating_add(CITED_LINES)) {
                lines
                    .row(location.side, line)
                    .into_iter()
                    .for_each(|at| all[at].is_cited = true);
            }
        }

        let near = |test: fn(&Row) -> bool| -> Vec<usize> {
            let around =
                |at: usize| &all[at.saturating_sub(CONTEXT)..all.len().min(at + CONTEXT + 1)];
            (0..all.len())
                .filter(|&at| around(at).iter().any(test))
                .collect()
        };
        let mut kept = near(|row| row.is_cited || row.is_changed());
        if kept.len() > ROWS && all.iter().any(|row| row.is_cited) {
            kept = near(|row| row.is_cited);
        }
        kept.retain(|&at| is_known(file, all[at]));
        kept.truncate(ROWS);

        let row = |(place, &at): (usize, &usize)| {
            let expected = place.checked_sub(1).map_or(0, |before| kept[before] + 1);
            Row {
                follows_gap: at != expected,
                ..all[at]
            }
        };
        let rows: Vec<Row> = kept.iter().enumerate().map(row).collect();
        let start = |location: &&Location| {
            kept.binary_search(&lines.row(location.side, location.lines()?.first)?)
                .ok()
        };
        let changed = |rows: &[Row]| rows.iter().filter(|row| row.is_changed()).count();
        let left_out = changed(&all) - changed(&rows);
        Self {
            starts: locations.iter().map(start).collect(),
            rows,
            left_out,
        }
    }
}

/// The row of each line of the head, and of the base.
struct Index([Vec<usize>; 2]);

impl Index {
    fn of(rows: &[Row]) -> Self {
        let having = |side| {
            (0..rows.len())
                .filter(|&at| rows[at].line(side).is_some())
                .collect()
        };
        Self([Side::Head, Side::Base].map(having))
    }

    fn row(&self, side: Side, line: u32) -> Option<usize> {
        self.0[side as usize]
            .get(line.checked_sub(1)? as usize)
            .copied()
    }
}

fn every_row(file: &FileChange) -> Vec<Row> {
    let row = |base, head| Row {
        base,
        head,
        is_cited: false,
        follows_gap: false,
    };
    let unchanged = |(base, head)| row(Some(base), Some(head));
    let (mut rows, mut base, mut head) = (Vec::new(), 1, 1);
    for edit in file.edits() {
        rows.extend((base..).zip(head..edit.added.start).map(unchanged));
        rows.extend(edit.removed.clone().map(|line| row(Some(line), None)));
        rows.extend(edit.added.clone().map(|line| row(None, Some(line))));
        (base, head) = (edit.removed.end, edit.added.end);
    }
    let last = file.text(Side::Head).map_or(0, |text| text.line_count());
    rows.extend((base..).zip(head..=last).map(unchanged));
    rows
}

/// A patch shows only some of a file's lines.
fn is_known(file: &FileChange, row: Row) -> bool {
    let text = file.text(Side::Head);
    row.head
        .is_none_or(|line| text.is_some_and(|text| text.knows(Lines::one(line))))
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn edits_and_citations_are_shown_with_their_context() {
        let old: String = (1..=30).map(|line| format!("{line}\n")).collect();
        let file = FileChange::for_test("f", &old, &old.replacen("2\n", "", 1));
        let removed = Location::new("f", Side::Base, Some(Lines::one(2)));
        let (far, absent) = (
            Location::at("f", Lines::one(20)),
            Location::at("f", Lines::one(99)),
        );
        let excerpt = Excerpt::of(&file, &[&removed, &far, &absent]);
        let bases: Vec<u32> = excerpt.rows.iter().filter_map(|row| row.base).collect();
        assert_eq!(bases, [1, 2, 3, 4, 5, 18, 19, 20, 21, 22, 23, 24]);
        assert_eq!(excerpt.starts, [Some(1), Some(8), None]);
        assert!(excerpt.rows[5].follows_gap && !excerpt.rows[6].follows_gap);
    }

    #[test]
    fn a_huge_diff_keeps_its_findings() {
        let file = FileChange::for_test("f", "", &"x\n".repeat(9000));
        let excerpt = Excerpt::of(&file, &[&Location::at("f", Lines::one(8000))]);
        assert_eq!(
            (excerpt.rows.len(), excerpt.starts[0], excerpt.left_out),
            (7, Some(3), 8993)
        );
        assert_eq!(Excerpt::of(&file, &[]).rows.len(), ROWS);
    }
}
