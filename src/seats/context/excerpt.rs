//! Some of a file's rows, as one seat is shown them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::annotated_file::{AnnotatedFile, AnnotatedRow};
use super::fence::fenced;
use crate::code::change::Side;
use crate::code::text::Lines;
use crate::seats::prompts::headings;

/// The row that stands for lines that are not shown.
const GAP_ROW: &str = "⋮\n";
/// About how many bytes the fence round an excerpt takes, apart from its path.
const FENCE_BYTES: usize = 80;
/// How much of a long line is shown, if it is only there for context.
const MAX_CONTEXT_LINE_BYTES: usize = 300;

/// Rows of one [`AnnotatedFile`], in order and perhaps with gaps between them.
#[derive(Clone)]
pub struct Excerpt<'a> {
    pub annotated: &'a AnnotatedFile<'a>,
    /// Indexes into the file's rows.
    rows: BTreeSet<usize>,
    /// About how many bytes those rows take.
    bytes: usize,
    /// How much of an unchanged line is shown.
    context_line_bytes: usize,
    /// Why some of the file's edits are in no excerpt at all.
    pub omission: Option<Omission>,
}

/// Why a reviewer is not shown all of a file's edits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Omission {
    /// It is a snapshot or other test data, of which only the start is shown.
    TestData,
    /// An earlier round read the other edits as they are.
    ReadEarlier,
}

impl<'a> Excerpt<'a> {
    /// None of the file's rows, as yet.
    pub fn empty(annotated: &'a AnnotatedFile<'a>) -> Self {
        Self {
            annotated,
            rows: BTreeSet::new(),
            bytes: 0,
            context_line_bytes: MAX_CONTEXT_LINE_BYTES,
            omission: None,
        }
    }

    /// Every row, however long.
    pub fn whole(annotated: &'a AnnotatedFile<'a>) -> Self {
        let uncut = Self {
            context_line_bytes: usize::MAX,
            ..Self::empty(annotated)
        };
        uncut.with_only(0..annotated.rows.len())
    }

    /// Every edit, with `margin` rows of context on each side.
    pub fn edits(annotated: &'a AnnotatedFile<'a>, margin: usize) -> Self {
        let runs = annotated.changed_runs().into_iter();
        Self::empty(annotated).with_only(runs.flat_map(|run| annotated.widened(run, margin)))
    }

    /// The rows of some lines, and `margin` more on each side.
    pub fn around(
        annotated: &'a AnnotatedFile<'a>,
        side: Side,
        lines: Lines,
        margin: usize,
    ) -> Self {
        let rows = annotated.rows_at(side, lines);
        Self::empty(annotated).with_only(annotated.widened(rows, margin))
    }

    /// One excerpt for each file, in the order in which the files first come.
    pub fn joined(excerpts: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut joined: Vec<Self> = Vec::new();
        for excerpt in excerpts {
            match joined.iter_mut().rfind(|it| it.path() == excerpt.path()) {
                Some(earlier) => earlier.add(excerpt.rows),
                None => joined.push(excerpt),
            }
        }
        joined
    }

    /// Each run of consecutive rows, as an excerpt of its own.
    pub fn runs(&self) -> Vec<Self> {
        let rows = Vec::from_iter(self.rows.iter().copied());
        let runs = rows.chunk_by(|one, next| one + 1 == *next);
        runs.map(|run| self.with_only(run.iter().copied()))
            .collect()
    }

    /// Its first rows, as far as they fit in `max_bytes`.
    pub fn start(&self, max_bytes: usize) -> Self {
        let mut bytes = 0;
        self.with_only(self.rows.iter().copied().take_while(|&index| {
            bytes += self.bytes_of(index);
            bytes <= max_bytes
        }))
    }

    /// Adds rows of its file.
    pub(super) fn add(&mut self, rows: impl IntoIterator<Item = usize>) {
        for index in rows {
            if self.rows.insert(index) {
                self.bytes += self.bytes_of(index);
            }
        }
    }

    /// How many bytes these rows would add.
    pub(super) fn cost_of(&self, rows: Range<usize>) -> usize {
        let new = rows.filter(|index| !self.rows.contains(index));
        new.map(|index| self.bytes_of(index)).sum()
    }

    /// The path of the file that this is an excerpt of.
    pub fn path(&self) -> &'a str {
        &self.annotated.file.path
    }

    /// Whether one of its rows shows this line of the head.
    pub fn holds(&self, line: u32) -> bool {
        let rows = self.annotated.rows_of(Lines::one(line));
        self.rows.range(rows).next().is_some()
    }

    /// Whether one of its rows was added or removed.
    pub fn has_edits(&self) -> bool {
        self.each_row().any(|row| row.is_changed)
    }

    /// How many of its rows were added or removed.
    pub fn changed_rows(&self) -> usize {
        self.each_row().filter(|row| row.is_changed).count()
    }

    /// Whether it shows every line of its file, in full.
    pub fn is_whole(&self) -> bool {
        let is_uncut = |row: &AnnotatedRow| row.is_changed || row.bytes <= self.context_line_bytes;
        self.rows.len() == self.annotated.rows.len() && self.each_row().all(is_uncut)
    }

    /// About how many bytes [`Self::render`] gives.
    pub fn size(&self) -> usize {
        self.bytes + self.path().len() + FENCE_BYTES
    }

    /// The rows as a model sees them: fenced as data, under a heading that describes the file.
    pub fn render(&self) -> String {
        let mut body = String::with_capacity(self.bytes);
        let mut previous = None;
        for &index in &self.rows {
            let row = &self.annotated.rows[index];
            if row.follows_gap || previous.is_some_and(|previous| previous + 1 < index) {
                body.push_str(GAP_ROW);
            }
            self.annotated
                .write_row(row, self.max_line_bytes(row), &mut body);
            previous = Some(index);
        }

        let file = self.annotated.file;
        let mut heading = headings::changed_file(file);
        if self.annotated.is_notebook() {
            heading += headings::NOTEBOOK;
        }
        match self.omission {
            Some(Omission::TestData) => heading += &headings::test_data(file),
            Some(Omission::ReadEarlier) => heading += headings::READ_EARLIER,
            None if !file.is_whole() => heading += headings::ONLY_HUNKS,
            None if self.rows.len() < self.annotated.rows.len() => {
                heading += &headings::in_part(file);
            }
            None => {}
        }
        fenced(&heading, &body)
    }

    /// Cuts the excerpt near its middle: at a gap or between definitions if that can be done, or else
    /// between any two rows. `None` if it has fewer than two.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let rows = Vec::from_iter(self.rows.iter().copied());
        // Each place where it could be cut, with its distance from the middle in bytes.
        let mut cuts = Vec::new();
        let mut bytes_before = 0;
        for cut in 1..rows.len() {
            bytes_before += self.bytes_of(rows[cut - 1]);
            cuts.push((bytes_before.abs_diff(self.bytes / 2), cut));
        }
        // A clean cut must leave at least a tenth of the bytes on each side.
        let max_distance = self.bytes * 2 / 5;
        let clean = cuts.iter().filter(|&&(distance, cut)| {
            distance <= max_distance && self.is_clean_cut(rows[cut - 1], rows[cut])
        });
        let &(_, cut) = clean.min().or(cuts.iter().min())?;
        let (first, second) = rows.split_at(cut);
        Some([first, second].map(|half| self.with_only(half.iter().copied())))
    }

    /// Whether no definition is parted by a cut between the rows at these two indexes.
    fn is_clean_cut(&self, above: usize, below: usize) -> bool {
        let row = &self.annotated.rows[above];
        let blocks = self.annotated.blocks();
        let definition = blocks.and_then(|blocks| blocks.definition_at(row.line));
        let ends_definition = definition.is_some_and(|block| block.lines.last == row.line);
        above + 1 < below || (row.side == Side::Head && ends_definition)
    }

    /// An excerpt like this one, with other rows.
    fn with_only(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let rows = BTreeSet::from_iter(rows);
        Self {
            bytes: rows.iter().map(|&index| self.bytes_of(index)).sum(),
            rows,
            ..*self
        }
    }

    fn each_row(&self) -> impl Iterator<Item = &'a AnnotatedRow> {
        self.rows.iter().map(|&index| &self.annotated.rows[index])
    }

    fn bytes_of(&self, index: usize) -> usize {
        let row = &self.annotated.rows[index];
        row.bytes.min(self.max_line_bytes(row))
    }

    fn max_line_bytes(&self, row: &AnnotatedRow) -> usize {
        if row.is_changed {
            usize::MAX
        } else {
            self.context_line_bytes
        }
    }
}
