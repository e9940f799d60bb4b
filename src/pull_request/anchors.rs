//! Where in the diff a finding can be commented on. A forge refuses, or misplaces, any other line.

use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::mask::Masker;
use crate::code::syntax::{Language, SyntaxTree};
use crate::code::text::{Text, visible};
use crate::record::{AcceptedFinding, Anchor};
use crate::report::is_quick_action;

/// The lines of context round each edit in a forge's diff.
const CONTEXT: u32 = 3;
const LONGEST_SUGGESTION: usize = 8000;

/// The part of the finding's lines that lies in one hunk.
pub(super) fn of(accepted: &AcceptedFinding, change: &Change, masker: &Masker) -> Option<Anchor> {
    let location = &accepted.finding.location;
    let (file, cited, side) = (
        change.file(&location.path)?,
        location.lines()?,
        location.side,
    );
    let lines = match side {
        Side::Head => {
            let hunk = hunks(file).into_iter().find(|hunk| hunk.overlaps(cited))?;
            Lines::new(cited.first.max(hunk.first), cited.last.min(hunk.last))
        }
        // On that side, only a removed line is sure to be taken.
        Side::Base => Lines::one(
            file.changed_lines(side)
                .find(|&line| cited.overlaps(Lines::one(line)))?,
        ),
    };
    let replacement = accepted
        .finding
        .replacement
        .as_deref()
        .filter(|_| side == Side::Head && lines == cited);
    Some(Anchor {
        finding: accepted.id.clone(),
        path: file.path.clone(),
        old_path: file.old_path().map(Into::into),
        side,
        first: lines.first,
        last: lines.last,
        first_at_base: file
            .line_at_base(lines.first)
            .filter(|_| side == Side::Head),
        suggestion: replacement
            .and_then(|replacement| suggestion(file, lines, replacement, masker)),
    })
}

fn hunks(file: &FileChange) -> Vec<Lines> {
    let end = file.text(Side::Head).map_or(0, Text::line_count);
    let mut hunks: Vec<Lines> = Vec::new();
    for edit in file.edits().iter().filter(|_| end > 0) {
        let lines = Lines::new(
            edit.added.start.saturating_sub(CONTEXT).max(1),
            (edit.added.end + CONTEXT - 1).min(end),
        );
        match hunks.last_mut() {
            Some(last) if lines.first <= last.last + 1 => last.last = lines.last,
            _ => hunks.push(lines),
        }
    }
    hunks
}

/// `None` unless it can be applied with one click and leave the file sound.
fn suggestion(
    file: &FileChange,
    lines: Lines,
    replacement: &str,
    masker: &Masker,
) -> Option<String> {
    let text = file.text(Side::Head)?;
    let new: String = replacement.lines().flat_map(|line| [line, "\n"]).collect();
    let is_plain = !new.contains("[masked:")
        && masker.mask(&new) == new
        && new
            .lines()
            .all(|line| visible(line) == line && !is_quick_action(line));
    let range = text.byte_range(lines);
    let edited = Text::new(
        [
            &text.as_str()[..range.start],
            &new,
            &text.as_str()[range.end..],
        ]
        .concat(),
    );
    let parses = |language| {
        SyntaxTree::parse(language, &file.path, &edited).is_some_and(|tree| !tree.is_damaged())
    };
    (is_plain
        && new.len() <= LONGEST_SUGGESTION
        && Language::detect(&file.path, text).is_none_or(parses))
    .then_some(new)
}
