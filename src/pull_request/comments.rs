//! The inline comments that others have made: seats judge them, and a finding does not repeat one.

use crate::code::change::Lines;
use crate::code::finding::{Finding, Source};
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::forge::PullComment;
use crate::record::Note;
use crate::seats::SeatReply;
use crate::seats::prompts::requirements::{self as prompt, OthersComment};
use crate::vet::merge_duplicates;

/// The topic of a note on someone else's comment.
pub(super) const NOTE_TOPIC: &str = "comment";
/// The most comments that seats are asked to judge.
const MAX_JUDGED: usize = 30;
/// How many lines from a finding a comment on it may stand.
const MAX_LINES_APART: u32 = 3;
/// How much of a comment is compared with a finding.
const MAX_COMPARED_CHARS: usize = 600;

/// The inline comments on a pull request that are neither ours nor commands, oldest first.
#[derive(Default)]
pub struct InlineComments(pub(super) Vec<PullComment>);

impl InlineComments {
    /// The part of a prompt that asks reviewers to judge the comments.
    pub fn prompt(&self, masker: &Masker) -> String {
        let mut comments = Vec::new();
        for (id, comment) in self.numbered() {
            comments.push(OthersComment {
                id,
                path: comment.path.as_deref().unwrap_or_default(),
                line: comment.line.unwrap_or_default(),
                body: &comment.body,
            });
        }
        prompt::comments(&comments, masker)
    }

    /// A note for each comment that a seat has judged.
    pub fn judgements(&self, replies: &[SeatReply]) -> Vec<Note> {
        let mut notes = Vec::new();
        for (id, comment) in self.numbered() {
            let mut answers = replies.iter().flat_map(|reply| &reply.remarks.comments);
            let Some(answer) = answers.find(|answer| answer.id == id) else {
                continue;
            };
            let Some(path) = &comment.path else { continue };
            let validity = if answer.is_valid {
                "valid"
            } else {
                "not valid"
            };
            let text = format!(
                "The comment of {} on {path} is {validity}: {}",
                comment.author.name, answer.reason
            );
            notes.push(Note::about(NOTE_TOPIC, text));
        }
        notes
    }

    /// The first comment that says what this finding says.
    pub(super) fn raising(&self, finding: &Finding) -> Option<&PullComment> {
        self.0.iter().find(|comment| raises(comment, finding))
    }

    /// The comments that seats are shown, with their ids. One whose line has changed is left out.
    fn numbered(&self) -> impl Iterator<Item = (String, &PullComment)> {
        let current = self.0.iter().filter(|comment| comment.line.is_some());
        let ids = (1..=MAX_JUDGED).map(|number| format!("R{number}"));
        ids.zip(current)
    }
}

/// Whether a comment stands near a finding, and would be merged with it if a seat had made it.
fn raises(comment: &PullComment, finding: &Finding) -> bool {
    if comment.path.as_ref() != Some(&finding.location.path) {
        return false;
    }
    if let Some(line) = comment.line
        && let Some(cited) = finding.location.lines()
        && !cited.widened(MAX_LINES_APART).overlaps(Lines::one(line))
    {
        return false;
    }
    let as_finding = Finding {
        source: Source::Seat(String::new()),
        gate: None,
        title: shortened(&comment.body, MAX_COMPARED_CHARS),
        impact: String::new(),
        fix: String::new(),
        ..finding.clone()
    };
    let merged = merge_duplicates(vec![finding.clone(), as_finding]);
    merged.kept.len() == 1
}
