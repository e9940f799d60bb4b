//! A three-way merge of text that always succeeds, because their side wins each conflict.

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// `fork` with all of their edits, and those of ours that collide with none of theirs.
pub(super) fn merge_lines(fork: &[u8], ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let fork_lines = lines(fork);
    let our_lines = lines(ours);
    let their_lines = lines(theirs);

    // Each edit is a hunk, with the lines of the side that made it.
    let their_hunks = hunks(fork, theirs);
    let mut edits: Vec<(Hunk, &[&[u8]])> = Vec::new();
    for hunk in hunks(fork, ours) {
        if !collides(&hunk, &their_hunks) {
            edits.push((hunk, &our_lines));
        }
    }
    for hunk in their_hunks {
        edits.push((hunk, &their_lines));
    }
    edits.sort_by_key(|(hunk, _)| hunk.before.start);

    let mut merged: Vec<&[u8]> = Vec::new();
    let mut copied = 0;
    for (Hunk { before, after }, side) in edits {
        merged.extend(&fork_lines[copied..before.start as usize]);
        merged.extend(&side[after.start as usize..after.end as usize]);
        copied = before.end as usize;
    }
    merged.extend(&fork_lines[copied..]);
    merged.concat()
}

/// Whether a hunk overlaps one of the sorted `others`, or starts on the same line as one.
fn collides(hunk: &Hunk, others: &[Hunk]) -> bool {
    let start = hunk.before.start;
    let is_earlier = |other: &Hunk| other.before.start < start && other.before.end <= start;
    match others.get(others.partition_point(is_earlier)) {
        Some(next) => next.before.start < hunk.before.end || next.before.start == start,
        None => false,
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn hunks(before: &[u8], after: &[u8]) -> Vec<Hunk> {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn both_sides_edits_are_kept_and_theirs_win_a_conflict() {
        let merged = merge_lines(
            b"a\nb\nc\nd\ne\n",
            b"A\nb\nours\nd\ne\n",
            b"a\nb\ntheirs\nd\n",
        );
        assert_eq!(merged, b"A\nb\ntheirs\nd\n");
    }

    #[test]
    fn a_merge_with_an_unchanged_or_equal_side_is_the_other_side() {
        let mut texts = vec![String::new()];
        for index in 0..13 {
            for line in ["a\n", "b\n", "c"] {
                texts.push(format!("{}{line}", texts[index]));
            }
        }
        for fork in texts.iter().map(String::as_bytes) {
            for side in texts.iter().map(String::as_bytes) {
                assert_eq!(merge_lines(fork, side, fork), side);
                assert_eq!(merge_lines(fork, fork, side), side);
                assert_eq!(merge_lines(fork, side, side), side);
                for other in &texts {
                    // Edits that overlapped would make it panic.
                    merge_lines(fork, side, other.as_bytes());
                }
            }
        }
    }
}
