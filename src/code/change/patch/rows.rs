//! A file as far as a patch shows it: both sides, line by line.

use std::mem;

use super::PatchError;
use super::hunk::Hunk;
use crate::code::change::edits::Edit;
use crate::code::change::file::Side;
use crate::code::text::{Text, Undecodable};

/// A line's text is in its file's encoding, and includes its line end, if it has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Row {
    /// So many unchanged lines that the patch does not show.
    Gap(usize),
    Same(Vec<u8>),
    Removed(Vec<u8>),
    Added(Vec<u8>),
}

impl Row {
    pub fn text(&self, side: Side) -> Option<&[u8]> {
        match (self, side) {
            (Self::Same(text), _)
            | (Self::Removed(text), Side::Base)
            | (Self::Added(text), Side::Head) => Some(text),
            _ => None,
        }
    }

    /// How many lines it takes up on a side.
    pub fn length(&self, side: Side) -> usize {
        match self {
            Self::Gap(length) => *length,
            _ => usize::from(self.text(side).is_some()),
        }
    }
}

/// The rows after `hunks` are applied to the head side of `rows`.
pub fn then(mut rows: Vec<Row>, hunks: Vec<Hunk>) -> Result<Vec<Row>, PatchError> {
    rows.reverse();
    let mut walk = Walk {
        ahead: rows,
        done: Vec::new(),
    };
    let mut passed = 0;
    for hunk in hunks {
        let disjointed = PatchError::Disjointed(hunk.header);
        while passed < hunk.skipped {
            let row = walk.next(hunk.skipped - passed);
            passed += row.length(Side::Head);
            walk.done.push(row);
        }
        if passed > hunk.skipped {
            return Err(disjointed);
        }
        for row in hunk.rows {
            let Some(expected) = row.text(Side::Base) else {
                walk.done.push(row);
                continue;
            };
            let earlier = walk.next(1);
            passed += 1;
            if earlier
                .text(Side::Head)
                .is_some_and(|text| text != expected)
            {
                return Err(disjointed);
            }
            match (&earlier, &row) {
                (Row::Added(_), Row::Removed(_)) => {}
                (Row::Added(_), _) => walk.done.push(earlier),
                _ => walk.done.push(row),
            }
        }
    }
    walk.done.extend(walk.ahead.into_iter().rev());
    Ok(walk.done)
}

/// The lines of one side that the rows show.
pub fn shown(rows: &[Row], side: Side) -> Vec<u8> {
    rows.iter()
        .filter_map(|row| row.text(side))
        .collect::<Vec<_>>()
        .concat()
}

/// One side's text, with a blank line for each line that is not shown.
pub fn text_with_gaps(rows: &[Row], side: Side) -> Result<Text, Undecodable> {
    let (mut bytes, mut gaps, mut line) = (Vec::new(), Vec::new(), 1);
    for row in rows.iter().filter(|row| row.length(side) > 0) {
        // Only a last line can lack its end, whatever the patch says.
        if !bytes.is_empty() && !bytes.ends_with(b"\n") {
            bytes.push(b'\n');
        }
        let next = line + row.length(side) as u32;
        match row.text(side) {
            Some([]) => bytes.push(b'\n'),
            Some(text) => bytes.extend(text),
            None => {
                bytes.resize(bytes.len() + row.length(side), b'\n');
                gaps.push(line..next);
            }
        }
        line = next;
    }
    let text = Text::from_source(&bytes)?;
    if text.encoding().is_utf16() && !gaps.is_empty() {
        return Err(Undecodable::PartOfUtf16);
    }
    Ok(text.with_gaps(gaps))
}

pub fn edits(rows: &[Row]) -> Vec<Edit> {
    let is_edit = |row: &Row| matches!(row, Row::Removed(_) | Row::Added(_));
    let (mut old, mut new) = (1, 1);
    let runs = rows
        .chunk_by(|a, b| is_edit(a) == is_edit(b))
        .filter_map(|run| {
            let pass = |line: &mut u32, side| {
                let end = *line + run.iter().map(|row| row.length(side)).sum::<usize>() as u32;
                mem::replace(line, end)..end
            };
            let edit = Edit {
                removed: pass(&mut old, Side::Base),
                added: pass(&mut new, Side::Head),
            };
            run.iter().any(is_edit).then_some(edit)
        });
    runs.collect()
}

struct Walk {
    /// In reverse. Past them lies a gap without end.
    ahead: Vec<Row>,
    done: Vec<Row>,
}

impl Walk {
    /// The next row of the head side, of at most `limit` lines.
    fn next(&mut self, limit: usize) -> Row {
        loop {
            match self.ahead.pop() {
                None => return Row::Gap(limit),
                Some(row @ Row::Removed(_)) => self.done.push(row),
                Some(Row::Gap(length)) if length > limit => {
                    self.ahead.push(Row::Gap(length - limit));
                    return Row::Gap(limit);
                }
                Some(row) => return row,
            }
        }
    }
}
