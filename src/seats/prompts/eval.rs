//! The prompts that only `proofmark eval` uses: the bare model's, the judge's, and the one for a label.

use crate::code::text::shortened;
use crate::seats::context::{EDIT_MARGIN, Excerpt, ShownChange, fenced, survey};
use crate::seats::replies::ReviewComment;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;

/// The most code that is shown of a commit and its fix together.
const MAX_LABEL_BYTES: usize = 48_000;
const MAX_MESSAGE_CHARS: usize = 4000;

/// The seat of the baseline, which gets the diff and no more.
pub fn bare_seat(shown: &ShownChange) -> Seat {
    let mut diff = String::new();
    for file in shown.files() {
        diff += &Excerpt::edits(file, EDIT_MARGIN).render();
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

/// The seat that labels `culprit` from its `fix`, with about `max_bytes` of their code at most.
pub fn label_seat<'a>(
    culprit: &'a ShownChange<'a>,
    fix: &'a ShownChange<'a>,
    message: &str,
    max_bytes: usize,
) -> Seat {
    let max_bytes = max_bytes.min(MAX_LABEL_BYTES);
    let fixed_files = fix.change.files.iter();
    let marked: Vec<_> = fixed_files.map(|file| (file.path.as_str(), None)).collect();
    let material = format!(
        "The blamed commit. {}\nThe fix's message:\n{}\nThe fix. {}",
        survey(&culprit.files(), &marked, max_bytes * 2 / 3),
        fenced("message", &shortened(message, MAX_MESSAGE_CHARS)),
        survey(&fix.files(), &[], max_bytes / 3)
    );
    Seat::new("label", SeatRole::Label, "", material)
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
