//! Reads the hunks of a unified diff.

use super::cursor::Cursor;
use super::error::{MAX_LINES, PatchError};
use super::rows::PatchRow;
use crate::code::change::edits::Side;

/// One hunk: a run of changed lines with their context.
#[derive(Debug)]
pub struct PatchHunk {
    /// The number of the patch's line that holds the `@@` header.
    pub header: usize,
    /// How many old lines precede it.
    pub skipped: usize,
    /// Its lines, none of which is a gap.
    pub rows: Vec<PatchRow>,
}

/// How many bytes of each side a file's hunks have shown so far.
pub struct ShownSize {
    old: u64,
    new: u64,
    limit: u64,
}

impl ShownSize {
    /// Starts at nothing, with a limit for each side.
    pub fn new(limit: u64) -> Self {
        Self {
            old: 0,
            new: 0,
            limit,
        }
    }

    /// The size of the larger side, if it is over the limit.
    pub fn over_limit(&self) -> Option<u64> {
        let larger = self.old.max(self.new);
        if larger > self.limit {
            Some(larger)
        } else {
            None
        }
    }

    fn add(&mut self, row: &PatchRow) {
        self.old += row.text(Side::Base).map_or(0, <[u8]>::len) as u64;
        self.new += row.text(Side::Head).map_or(0, <[u8]>::len) as u64;
    }
}

/// Reads the hunks at the cursor, and refuses lines that their counts leave over. Once `size` is
/// over its limit, rows are checked but not kept.
pub fn read_all(
    cursor: &mut Cursor<'_>,
    size: &mut ShownSize,
) -> Result<Vec<PatchHunk>, PatchError> {
    let mut hunks = Vec::new();
    while let Some(ranges) = cursor.take("@@ ") {
        let hunk = read(ranges, cursor, size)?;
        let is_adjacent = cursor.peek(0).is_some_and(|line| !line.trim().is_empty());
        while cursor.peek(0).is_some_and(|line| line.trim().is_empty()) {
            cursor.advance();
        }
        if is_at_leftover_line(cursor, is_adjacent) {
            return Err(PatchError::Miscounted {
                header: hunk.header,
                line: cursor.number() + 1,
            });
        }
        hunks.push(hunk);
    }
    Ok(hunks)
}

/// Whether the next line looks like more of the hunk that has just ended. `is_adjacent` says that
/// no blank line came between them.
fn is_at_leftover_line(cursor: &Cursor<'_>, is_adjacent: bool) -> bool {
    let line = cursor.peek(0).unwrap_or_default();
    let is_content = line.starts_with(['+', '-']) || (is_adjacent && line.starts_with(' '));
    let is_mail_signature = matches!(line, "-- " | "--") || line.starts_with("-----");
    let is_mime_boundary = !is_adjacent && line.starts_with("--");
    is_content && !is_mail_signature && !is_mime_boundary && !cursor.is_at_names()
}

/// Reads one hunk. `ranges` is the rest of the `@@` line just read.
fn read(
    ranges: &str,
    cursor: &mut Cursor<'_>,
    size: &mut ShownSize,
) -> Result<PatchHunk, PatchError> {
    let header = cursor.number();
    let mut parts = ranges.split(' ');
    let (old_start, mut old_left) = parse_range(parts.next(), '-', header)?;
    let (_, mut new_left) = parse_range(parts.next(), '+', header)?;
    // An empty range names the line before it, and any other its own first line.
    let skipped = if old_left == 0 {
        old_start
    } else {
        old_start.saturating_sub(1)
    };

    let mut rows = Vec::new();
    while old_left + new_left > 0 {
        // The next file's `---` and `+++` lines would pass for a removal and an addition.
        let swallows_next_file = (old_left, new_left) == (1, 1)
            && cursor.is_at_names()
            && cursor.peek(2).is_some_and(|line| line.starts_with("@@ "));
        let line = cursor.advance().ok_or(PatchError::CutOff(header))?;
        let miscounted = PatchError::Miscounted {
            header,
            line: cursor.number(),
        };
        if swallows_next_file {
            return Err(miscounted);
        }
        // An editor may have stripped the space from a blank line of context.
        let sign = line.chars().next().unwrap_or(' ');
        let may_open_file = skipped == 0 && rows.len() < 2;
        let text = row_text(cursor, may_open_file);
        let row = match sign {
            ' ' if old_left > 0 && new_left > 0 => PatchRow::Same(text),
            '-' if old_left > 0 => PatchRow::Removed(text),
            '+' if new_left > 0 => PatchRow::Added(text),
            _ => return Err(miscounted),
        };
        old_left -= row.length(Side::Base);
        new_left -= row.length(Side::Head);
        size.add(&row);
        if size.over_limit().is_none() {
            rows.push(row);
        }
    }
    Ok(PatchHunk {
        header,
        skipped,
        rows,
    })
}

/// The line just read, without its sign, and without a BOM if it may be the file's first. It gets
/// a line end unless `\ No newline at end of file` follows, which is then read too.
fn row_text(cursor: &mut Cursor<'_>, may_open_file: bool) -> Vec<u8> {
    let mut text = cursor.bytes().get(1..).unwrap_or_default();
    if may_open_file {
        text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    }
    let mut text = text.to_vec();
    if cursor.take("\\ ").is_none() {
        text.push(b'\n');
    }
    text
}

/// Reads `-12,3` or `-12`, with the given sign, as a start and a count.
fn parse_range(
    text: Option<&str>,
    sign: char,
    header: usize,
) -> Result<(usize, usize), PatchError> {
    let Some(text) = text.and_then(|text| text.strip_prefix(sign)) else {
        return Err(PatchError::BadHeader(header));
    };
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    Ok((parse_number(start, header)?, parse_number(count, header)?))
}

fn parse_number(digits: &str, header: usize) -> Result<usize, PatchError> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(PatchError::BadHeader(header));
    }
    match digits.parse() {
        Ok(number) if number <= MAX_LINES => Ok(number),
        _ => Err(PatchError::AbsurdLine(header)),
    }
}
