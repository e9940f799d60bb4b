//! Chooses the unchanged code that a seat is shown round the edits.
//!
//! Every edit is shown with a few lines on each side. An allowance of bytes, which follows the size
//! of the change and not that of its files, then buys more in the order of [`SurroundingKind`]. A
//! seat that cannot look things up gets a larger allowance, and longer pieces.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::annotated_file::AnnotatedFile;
use super::excerpt::{Excerpt, Omission};
use crate::code::change::Side;
use crate::code::parallel::map_on_cores;
use crate::code::syntax::is_test_path;
use crate::code::text::Lines;
use crate::triage::is_test_data;

/// The unchanged rows that are always shown on each side of an edit.
pub const EDIT_MARGIN: usize = 3;
/// The rows that are wanted on each side of an edit, whatever block they are in.
const WIDE_MARGIN: usize = 10;
/// The most that is shown of one file of test data, and of all such files together.
const TEST_DATA_FILE_BYTES: usize = 1500;
const TEST_DATA_BYTES: usize = 6000;

/// How much of the changed files a seat is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContextSize {
    /// Enough to start from, as the seat can look up the rest.
    WithLookups,
    /// More, as the prompt is all that the seat has.
    WithoutLookups,
    WholeFiles,
}

/// For a re-review, the lines of the head that need reading again, by path. A file that is not
/// listed has all its edits read.
pub type LinesToReread = BTreeMap<String, Vec<Lines>>;

/// The longest pieces of unchanged code that are shown.
struct PieceLimits {
    block_rows: usize,
    file_rows: usize,
    /// The most definitions in the outline of one file.
    outline_rows: usize,
}

/// Why some rows are worth showing, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SurroundingKind {
    /// The line that opens a definition round an edit.
    Signature,
    /// A block round an edit, or all of a short file.
    Block,
    /// The line that opens some other definition in a long file.
    Outline,
    /// Any of those, in a test.
    InTest,
}

/// Some rows that would help a seat. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Surrounding {
    kind: SurroundingKind,
    /// Its number of rows or, in an outline, its place in the order of nearness to an edit.
    rank: usize,
    /// The index of its excerpt.
    excerpt: usize,
    start: usize,
    end: usize,
}

impl ContextSize {
    /// The size for a seat that reads edits, and not whole files.
    pub fn for_edits(has_lookups: bool) -> Self {
        if has_lookups {
            Self::WithLookups
        } else {
            Self::WithoutLookups
        }
    }

    /// How many bytes may be added to edits that take `edit_bytes`.
    fn allowance(self, edit_bytes: usize) -> usize {
        match self {
            Self::WithLookups => {
                (4000 + edit_bytes / 12).max(10_000_usize.saturating_sub(edit_bytes))
            }
            Self::WithoutLookups | Self::WholeFiles => 9000 + 2 * edit_bytes,
        }
    }

    fn limits(self) -> PieceLimits {
        match self {
            Self::WithLookups => PieceLimits {
                block_rows: 80,
                file_rows: 150,
                outline_rows: 30,
            },
            Self::WithoutLookups | Self::WholeFiles => PieceLimits {
                block_rows: 200,
                file_rows: 500,
                outline_rows: 60,
            },
        }
    }
}

/// What a reviewer is shown of each file. If the edits fit in `room` bytes, so does the result.
pub fn excerpts_for_review<'a>(
    files: &[&'a AnnotatedFile<'a>],
    reread: &LinesToReread,
    size: ContextSize,
    room: usize,
) -> Vec<Excerpt<'a>> {
    if size == ContextSize::WholeFiles {
        return files.iter().map(|file| Excerpt::whole(file)).collect();
    }

    // Start from the edits.
    let indexed: Vec<_> = files.iter().copied().enumerate().collect();
    let (mut excerpts, wanted): (Vec<_>, Vec<_>) = map_on_cores(&indexed, |&(index, file)| {
        let (excerpt, places) = edits_to_read(file, reread.get(&file.file.path));
        (excerpt, surroundings_of(file, index, &places, size))
    })
    .into_iter()
    .unzip();
    summarise_test_data(&mut excerpts);

    // Add what is round them, while the allowance lasts.
    let edit_bytes = excerpts.iter().map(Excerpt::size).sum();
    let mut allowance = size.allowance(edit_bytes);
    if let Some(spare) = room.checked_sub(edit_bytes) {
        allowance = allowance.min(spare);
    }
    let mut wanted: Vec<Surrounding> = wanted.into_iter().flatten().collect();
    wanted.sort();
    for surrounding in wanted {
        let excerpt = &mut excerpts[surrounding.excerpt];
        let rows = surrounding.start..surrounding.end;
        let cost = excerpt.cost_of(rows.clone());
        if cost <= allowance && excerpt.omission != Some(Omission::TestData) {
            allowance -= cost;
            excerpt.add(rows);
        }
    }
    excerpts
}

/// What a refuter is shown of one cited place: the lines, and the blocks round them.
pub fn excerpt_for_citation<'a>(
    file: &'a AnnotatedFile<'a>,
    side: Side,
    lines: Lines,
    size: ContextSize,
) -> Excerpt<'a> {
    if size == ContextSize::WholeFiles {
        return Excerpt::whole(file);
    }
    let cited = file.rows_at(side, lines);
    let mut excerpt = Excerpt::empty(file);
    for (_, rows) in blocks_around(file, cited.clone(), &size.limits()) {
        excerpt.add(rows);
    }
    excerpt.add(file.widened(cited, WIDE_MARGIN));
    excerpt
}

/// The edits of a file that need reading, with their margins, and the rows of each.
fn edits_to_read<'a>(
    file: &'a AnnotatedFile<'a>,
    reread: Option<&Vec<Lines>>,
) -> (Excerpt<'a>, Vec<Range<usize>>) {
    let Some(reread) = reread else {
        return (Excerpt::edits(file, EDIT_MARGIN), file.changed_runs());
    };
    let places: Vec<_> = reread.iter().map(|&lines| file.rows_of(lines)).collect();
    let mut excerpt = Excerpt::empty(file);
    for rows in &places {
        excerpt.add(file.widened(rows.clone(), EDIT_MARGIN));
    }
    if excerpt.changed_rows() < file.changed_rows() {
        excerpt.omission = Some(Omission::ReadEarlier);
    }
    (excerpt, places)
}

/// Cuts the edits of each file of test data to their start, unless they are short.
fn summarise_test_data(excerpts: &mut [Excerpt]) {
    let mut data: Vec<&mut Excerpt> = excerpts
        .iter_mut()
        .filter(|excerpt| is_test_data(excerpt.annotated.file))
        .collect();
    // The short ones go first, since those can be read in full.
    data.sort_by_key(|excerpt| excerpt.size());
    let mut room = TEST_DATA_BYTES;
    for excerpt in data {
        let start = excerpt.start(room.min(TEST_DATA_FILE_BYTES));
        room = room.saturating_sub(start.size());
        if start.changed_rows() < excerpt.changed_rows() {
            *excerpt = start;
            excerpt.omission = Some(Omission::TestData);
        }
    }
}

/// All that would help a seat to judge these places in the file of excerpt number `excerpt`.
fn surroundings_of(
    file: &AnnotatedFile,
    excerpt: usize,
    places: &[Range<usize>],
    size: ContextSize,
) -> BTreeSet<Surrounding> {
    let limits = size.limits();
    let is_test = is_test_path(&file.file.path);
    let mut wanted = BTreeSet::new();
    let mut want = |kind, rank, rows: Range<usize>| {
        let is_minor = is_test && kind != SurroundingKind::Signature;
        wanted.insert(Surrounding {
            kind: if is_minor {
                SurroundingKind::InTest
            } else {
                kind
            },
            rank,
            excerpt,
            start: rows.start,
            end: rows.end,
        });
    };

    for place in places {
        let widened = file.widened(place.clone(), WIDE_MARGIN);
        want(SurroundingKind::Block, limits.block_rows, widened);
        for (kind, rows) in blocks_around(file, place.clone(), &limits) {
            want(kind, rows.len(), rows);
        }
    }
    let row_count = file.rows.len();
    if !places.is_empty() && (row_count <= limits.file_rows || !file.file.is_whole()) {
        want(SurroundingKind::Block, row_count, 0..row_count);
    }
    if !is_test {
        let outline = outline_near(file, places).into_iter();
        for (rank, rows) in outline.take(limits.outline_rows).enumerate() {
            want(SurroundingKind::Outline, rank, rows);
        }
    }
    wanted
}

/// The short blocks round the two ends of a place, and the opening line of each definition there.
fn blocks_around(
    file: &AnnotatedFile,
    place: Range<usize>,
    limits: &PieceLimits,
) -> Vec<(SurroundingKind, Range<usize>)> {
    let rows = &file.rows[place];
    let mut found = Vec::new();
    for end in [rows.first(), rows.last()].into_iter().flatten() {
        // Lines that are removed from the end of a block stand before the line after it.
        let line = match end.side {
            Side::Head => end.head_line,
            Side::Base => end.head_line - 1,
        };
        for block in file.blocks().into_iter().flat_map(|all| all.around(line)) {
            if block.is_definition {
                let opening = file.rows_of(Lines::one(block.opening));
                found.push((SurroundingKind::Signature, opening));
            }
            let rows = file.rows_of(block.lines);
            if rows.len() <= limits.block_rows {
                found.push((SurroundingKind::Block, rows));
            }
        }
    }
    found
}

/// The opening line of each definition, those nearest to one of the places first.
fn outline_near(file: &AnnotatedFile, places: &[Range<usize>]) -> Vec<Range<usize>> {
    let Some(blocks) = file.blocks().filter(|_| !places.is_empty()) else {
        return Vec::new();
    };
    let mut openings: Vec<Range<usize>> = blocks
        .definitions()
        .map(|block| file.rows_of(Lines::one(block.opening)))
        .collect();
    openings.sort_by_cached_key(|opening| {
        let next = places.partition_point(|place| place.start < opening.start);
        let neighbours = places[next.saturating_sub(1)..].iter().take(2);
        neighbours
            .map(|place| place.start.abs_diff(opening.start))
            .min()
    });
    openings
}
