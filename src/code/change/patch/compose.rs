//! Applies a later commit's hunks to the rows that the earlier commits made of a file.

use super::error::PatchError;
use super::hunk::PatchHunk;
use super::rows::PatchRow;
use crate::code::change::edits::Side;

/// Applies `hunks` to the head side of `rows`. The result goes from the base of `rows` to the
/// head of `hunks`.
pub fn apply_hunks(
    mut rows: Vec<PatchRow>,
    hunks: Vec<PatchHunk>,
) -> Result<Vec<PatchRow>, PatchError> {
    rows.reverse();
    let mut walk = RowWalk {
        ahead: rows,
        done: Vec::new(),
    };
    // How many lines of the earlier head are behind the walk.
    let mut passed = 0;
    for hunk in hunks {
        let disjointed = PatchError::Disjointed(hunk.header);

        // Keep all that comes before the hunk.
        while passed < hunk.skipped {
            let row = walk.next_at_head(hunk.skipped - passed);
            passed += row.length(Side::Head);
            walk.done.push(row);
        }
        if passed > hunk.skipped {
            return Err(disjointed);
        }

        // Pair each old line of the hunk with the earlier row for that line.
        for row in hunk.rows {
            let Some(expected) = row.text(Side::Base) else {
                walk.done.push(row);
                continue;
            };
            let earlier = walk.next_at_head(1);
            passed += 1;
            if earlier
                .text(Side::Head)
                .is_some_and(|text| text != expected)
            {
                return Err(disjointed);
            }
            match (&earlier, &row) {
                // A line that is added and then removed is on neither side.
                (PatchRow::Added(_), PatchRow::Removed(_)) => {}
                (PatchRow::Added(_), _) => walk.done.push(earlier),
                _ => walk.done.push(row),
            }
        }
    }
    walk.done.extend(walk.ahead.into_iter().rev());
    Ok(walk.done)
}

/// A pass over the earlier rows, from the top of the file.
struct RowWalk {
    /// The earlier rows still to come, in reverse. Past them lies a gap without end.
    ahead: Vec<PatchRow>,
    /// The resulting rows so far.
    done: Vec<PatchRow>,
}

impl RowWalk {
    /// Takes the next row of the head side, of at most `limit` lines. Removed lines on the way
    /// go straight to the result.
    fn next_at_head(&mut self, limit: usize) -> PatchRow {
        loop {
            match self.ahead.pop() {
                None => return PatchRow::Gap(limit),
                Some(row @ PatchRow::Removed(_)) => self.done.push(row),
                Some(PatchRow::Gap(length)) if length > limit => {
                    self.ahead.push(PatchRow::Gap(length - limit));
                    return PatchRow::Gap(limit);
                }
                Some(row) => return row,
            }
        }
    }
}
