//! One fix and the commit that it blames, read and masked.

use std::collections::HashSet;

use super::blame::BlamedCommit;
use crate::code::change::{Change, FileChange, Side};
use crate::code::error::Result;
use crate::code::syntax::is_test_path;
use crate::code::text::shortened;
use crate::config::UserSettings;
use crate::git::{LoggedCommit, ScopeRequest};
use crate::process::Cancel;
use crate::review::{change_for_seats, masker_for, pin_scope};
use crate::seats::prompts::eval::label_seat;
use crate::seats::{LabelReply, ReviewComment, Seat, ShownChange};
use crate::vet::Anchorer;

/// How much of a fix's message stands as a label.
const MAX_LABEL_CHARS: usize = 500;

/// A pair that may make a case.
pub(super) struct MinedPair<'a> {
    pub commits: BlamedCommit<'a>,
    culprit: Change,
    fix: Change,
    /// The fix's message.
    message: String,
}

impl<'a> MinedPair<'a> {
    /// Reads both commits from the repository of `place`.
    pub fn read(
        commits: BlamedCommit<'a>,
        place: &ScopeRequest,
        settings: &UserSettings,
        cancel: &Cancel,
    ) -> Result<Self> {
        let pin = |commit: &LoggedCommit| {
            let scope = ScopeRequest {
                words: vec![commit.id.clone()],
                ..place.clone()
            };
            pin_scope(&scope, settings, cancel)
        };
        let (culprit, fix) = (pin(commits.culprit)?, pin(commits.fix)?);
        let mut masker = masker_for(&culprit)?;
        masker.learn_from(&masker_for(&fix)?);
        Ok(Self {
            commits,
            culprit: change_for_seats(&culprit.change, &masker),
            fix: change_for_seats(&fix.change, &masker),
            message: masker.mask(&commits.fix.message).into_owned(),
        })
    }

    /// The seat that confirms the pair, and writes its label.
    pub fn seat(&self, max_bytes: usize) -> Seat {
        let culprit = ShownChange::new(&self.culprit);
        let mut seat = label_seat(
            &culprit,
            &ShownChange::new(&self.fix),
            &self.message,
            max_bytes,
        );
        seat.name = format!("label-{:.10}", self.commits.fix.id);
        seat
    }

    /// The label of a reply, at the lines that it quotes. `None` unless it is about the culprit's files.
    pub fn confirmed_label(&self, reply: LabelReply) -> Option<ReviewComment> {
        let label = reply.labels.into_iter().next()?;
        let file = self.culprit.file_as_cited(&label.path)?;
        let anchorer = Anchorer::new(&self.culprit);
        let place = label
            .quote
            .and_then(|it| anchorer.locate_at_head(&file.path, &it));
        let lines = place.and_then(|place| place.lines());
        Some(ReviewComment {
            path: file.path.clone(),
            line: lines.map(|lines| lines.first),
            end_line: lines.map(|lines| lines.last),
            text: label.text,
        })
    }

    /// A label that needs no model: the fix's message, at the culprit's likeliest place.
    pub fn unconfirmed_label(&self) -> Option<ReviewComment> {
        let places = self
            .culprit
            .files
            .iter()
            .map(|file| (file, self.line_that_is_fixed(file)));
        let (file, line) = places.min_by_key(|(file, line)| {
            let is_left_alone = self.fix.file(&file.path).is_none();
            (is_test_path(&file.path), line.is_none(), is_left_alone)
        })?;
        Some(ReviewComment {
            path: file.path.clone(),
            line,
            end_line: line,
            text: shortened(&self.message, MAX_LABEL_CHARS),
        })
    }

    /// The first line that the culprit adds to a file, and that the fix takes out again.
    fn line_that_is_fixed(&self, file: &FileChange) -> Option<u32> {
        let fixed = self.fix.file(&file.path)?;
        let (before_fix, added) = (fixed.text(Side::Base)?, file.text(Side::Head)?);
        let removed: HashSet<&str> = fixed
            .changed_lines(Side::Base)
            .map(|line| before_fix.line(line).trim())
            .filter(|code| code.contains(char::is_alphanumeric))
            .collect();
        file.changed_lines(Side::Head)
            .find(|&line| removed.contains(added.line(line).trim()))
    }
}
