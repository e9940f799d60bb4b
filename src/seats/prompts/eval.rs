//! The prompts that only `proofmark eval` uses: the bare model's, and the judge's.

use crate::seats::context::{ShownChange, fenced};
use crate::seats::replies::ReviewComment;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;

/// The lines of context round each edit, as `git diff` shows.
const CONTEXT_LINES: usize = 3;

/// The seat of the baseline, which gets the diff and no more.
pub fn bare_seat(shown: &ShownChange) -> Seat {
    let mut diff = String::new();
    for file in shown.files() {
        for hunk in file.hunks(CONTEXT_LINES) {
            diff += &hunk.render();
        }
    }
    Seat::new("bare", SeatRole::Bare, "", diff)
}

/// The seat that matches comments to labels. It is not told who commented, nor what vetting removed.
pub fn judge_seat(labels: &[ReviewComment], comments: &[ReviewComment]) -> Seat {
    let role = SeatRole::Judge {
        labels: labels.len(),
        comments: comments.len(),
    };
    let material = numbered("Label", 'L', labels) + &numbered("Comment", 'C', comments);
    Seat::new("judge", role, "", material)
}

/// Each comment fenced as data, under an id that starts with `letter`.
fn numbered(kind: &str, letter: char, comments: &[ReviewComment]) -> String {
    let mut text = String::new();
    for (number, comment) in (1..).zip(comments) {
        let place = match comment.line {
            Some(line) => format!("{}:{line}", comment.path),
            None => comment.path.clone(),
        };
        let block = fenced(&kind.to_lowercase(), &format!("{place}\n{}", comment.text));
        text += &format!("\n{kind} {letter}{number}:\n{block}");
    }
    text
}
