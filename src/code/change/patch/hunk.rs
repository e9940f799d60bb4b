//! One hunk of a unified diff.

use super::cursor::Cursor;
use super::rows::Row;
use super::{LINE_LIMIT, PatchError};
use crate::code::change::file::Side;

#[derive(Debug)]
pub struct Hunk {
    /// The patch's line that holds the header.
    pub header: usize,
    /// How many old lines precede it.
    pub skipped: usize,
    /// Never a gap.
    pub rows: Vec<Row>,
}

/// How many bytes of each side a file's hunks have shown so far.
pub struct Size {
    sides: [u64; 2],
    limit: u64,
}

impl Size {
    pub fn within(limit: u64) -> Self {
        Self {
            sides: [0; 2],
            limit,
        }
    }

    /// The larger side, if it is over the limit.
    pub fn excessive(&self) -> Option<u64> {
        self.sides
            .into_iter()
            .max()
            .filter(|&size| size > self.limit)
    }

    fn add(&mut self, row: &Row) {
        for (size, side) in self.sides.iter_mut().zip([Side::Base, Side::Head]) {
            *size += row.text(side).map_or(0, <[u8]>::len) as u64;
        }
    }
}

/// Reads the hunks at the cursor, and refuses lines that their counts leave over. Once `size` is
/// excessive, rows are checked but no longer kept.
pub fn read_all(cursor: &mut Cursor<'_>, size: &mut Size) -> Result<Vec<Hunk>, PatchError> {
    let mut hunks = Vec::new();
    while let Some(ranges) = cursor.take("@@ ") {
        let hunk = read(ranges, cursor, size)?;
        let is_adjacent = cursor.peek(0).is_some_and(|line| !line.trim().is_empty());
        while cursor.peek(0).is_some_and(|line| line.trim().is_empty()) {
            cursor.advance();
        }
        let line = cursor.peek(0).unwrap_or_default();
        let is_content = line.starts_with(['+', '-']) || (is_adjacent && line.starts_with(' '));
        let is_signature = matches!(line, "-- " | "--") || line.starts_with("-----");
        let is_boundary = !is_adjacent && line.starts_with("--");
        if is_content && !is_signature && !is_boundary && !cursor.is_at_names() {
            return Err(PatchError::Miscounted {
                header: hunk.header,
                line: cursor.number() + 1,
            });
        }
        hunks.push(hunk);
    }
    Ok(hunks)
}

fn read(ranges: &str, cursor: &mut Cursor<'_>, size: &mut Size) -> Result<Hunk, PatchError> {
    let header = cursor.number();
    let mut parts = ranges.split(' ');
    let mut side = |sign| {
        range(
            parts.next().and_then(|part| part.strip_prefix(sign)),
            header,
        )
    };
    let ((old_start, mut old_left), (_, mut new_left)) = (side('-')?, side('+')?);
    let skipped = if old_left == 0 {
        old_start
    } else {
        old_start.saturating_sub(1)
    };
    let mut rows = Vec::new();
    while old_left + new_left > 0 {
        let swallows_next_file = (old_left, new_left) == (1, 1)
            && cursor.is_at_names()
            && cursor.peek(2).is_some_and(|line| line.starts_with("@@ "));
        let line = cursor.advance().ok_or(PatchError::CutOff(header))?;
        let miscounted = PatchError::Miscounted {
            header,
            line: cursor.number(),
        };
        // An editor may have stripped the space from a blank line of context.
        let signed = if line.is_empty() {
            Some((" ", ""))
        } else {
            line.split_at_checked(1)
        };
        let Some((sign, _)) = signed.filter(|_| !swallows_next_file) else {
            return Err(miscounted);
        };
        let mut text = cursor.bytes().get(1..).unwrap_or_default();
        if skipped == 0 && rows.len() < 2 {
            text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        }
        let mut text = text.to_vec();
        if cursor.take("\\ ").is_none() {
            text.push(b'\n');
        }
        let row = match sign {
            " " if old_left > 0 && new_left > 0 => Row::Same(text),
            "-" if old_left > 0 => Row::Removed(text),
            "+" if new_left > 0 => Row::Added(text),
            _ => return Err(miscounted),
        };
        old_left -= usize::from(sign != "+");
        new_left -= usize::from(sign != "-");
        size.add(&row);
        if size.excessive().is_none() {
            rows.push(row);
        }
    }
    Ok(Hunk {
        header,
        skipped,
        rows,
    })
}

/// Reads `12,3` or `12` as a start and a count.
fn range(text: Option<&str>, header: usize) -> Result<(usize, usize), PatchError> {
    let text = text.ok_or(PatchError::BadHeader(header))?;
    let number = |digits: &str| {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(PatchError::BadHeader(header));
        }
        digits
            .parse()
            .ok()
            .filter(|&it| it <= LINE_LIMIT)
            .ok_or(PatchError::AbsurdLine(header))
    };
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    Ok((number(start)?, number(count)?))
}
