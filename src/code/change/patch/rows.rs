//! A file as far as a patch shows it: both sides, line by line.

use crate::code::change::edits::{Edit, Side};
use crate::code::text::{Text, Undecodable};

/// One line of a file, or a run of lines that the patch does not show. A line's text is in its
/// file's encoding, and includes its line end, if it has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PatchRow {
    /// So many unchanged lines that the patch does not show.
    Gap(usize),
    Same(Vec<u8>),
    Removed(Vec<u8>),
    Added(Vec<u8>),
}

impl PatchRow {
    /// The line's text, if it is shown and exists on that side.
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

    /// Whether it stands for lines that the patch does not show.
    pub fn is_gap(&self) -> bool {
        matches!(self, Self::Gap(_))
    }

    fn is_changed(&self) -> bool {
        matches!(self, Self::Removed(_) | Self::Added(_))
    }
}

/// How many lines the rows take up on a side.
pub fn length(rows: &[PatchRow], side: Side) -> usize {
    rows.iter().map(|row| row.length(side)).sum()
}

/// The lines of one side that the rows show.
pub fn shown(rows: &[PatchRow], side: Side) -> Vec<u8> {
    rows.iter()
        .filter_map(|row| row.text(side))
        .collect::<Vec<_>>()
        .concat()
}

/// One side's text, with a blank line for each line that is not shown.
pub fn text_with_gaps(rows: &[PatchRow], side: Side) -> Result<Text, Undecodable> {
    let mut bytes = Vec::new();
    let mut gaps = Vec::new();
    let mut line = 1;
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

/// The edits that the rows make: one for each run of removed and added lines.
pub fn edits(rows: &[PatchRow]) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut old_line = 1;
    let mut new_line = 1;
    for run in rows.chunk_by(|a, b| a.is_changed() == b.is_changed()) {
        let removed = old_line..old_line + length(run, Side::Base) as u32;
        let added = new_line..new_line + length(run, Side::Head) as u32;
        old_line = removed.end;
        new_line = added.end;
        if run[0].is_changed() {
            edits.push(Edit { removed, added });
        }
    }
    edits
}
