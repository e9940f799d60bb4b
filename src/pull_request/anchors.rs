//! Where in the diff a finding can be commented on. A forge refuses, or misplaces, any other line.

use crate::code::change::{Change, FileChange, Lines, Side};
use crate::code::mask::Masker;
use crate::code::syntax::{Language, SyntaxTree};
use crate::code::text::{Text, visible};
use crate::record::{AcceptedFinding, Anchor};
use crate::report::is_quick_action;

/// The lines of context on each side of an edit in a forge's diff.
const CONTEXT_LINES: u32 = 3;
const MAX_SUGGESTION_BYTES: usize = 8000;

/// The place for a finding's inline comment: the part of its lines that lies in one hunk.
pub(super) fn anchor_for(
    accepted: &AcceptedFinding,
    change: &Change,
    masker: &Masker,
) -> Option<Anchor> {
    let location = &accepted.finding.location;
    let file = change.file(&location.path)?;
    let cited = location.lines()?;
    let lines = lines_in_diff(file, location.side, cited)?;
    let mut anchor = Anchor {
        finding: accepted.id.clone(),
        path: file.path.clone(),
        old_path: file.old_path().map(Into::into),
        side: location.side,
        first: lines.first,
        last: lines.last,
        first_at_base: None,
        suggestion: None,
    };
    if location.side == Side::Head {
        anchor.first_at_base = file.line_at_base(lines.first);
        // A suggestion replaces the comment's lines, so those must be all that was cited.
        if let Some(replacement) = &accepted.finding.replacement
            && lines == cited
        {
            anchor.suggestion = suggestion(file, lines, replacement, masker);
        }
    }
    Some(anchor)
}

/// The first of the cited lines that a forge's diff shows together.
fn lines_in_diff(file: &FileChange, side: Side, cited: Lines) -> Option<Lines> {
    match side {
        Side::Head => {
            let hunk = hunks(file).into_iter().find(|hunk| hunk.overlaps(cited))?;
            let first = cited.first.max(hunk.first);
            Some(Lines::new(first, cited.last.min(hunk.last)))
        }
        // On that side, only a removed line is sure to be taken.
        Side::Base => {
            let mut removed = file.changed_lines(Side::Base).map(Lines::one);
            removed.find(|&line| cited.overlaps(line))
        }
    }
}

/// The lines of the head that each hunk of a forge's diff shows.
fn hunks(file: &FileChange) -> Vec<Lines> {
    let line_count = file.text(Side::Head).map_or(0, Text::line_count);
    if line_count == 0 {
        return Vec::new();
    }
    let mut hunks: Vec<Lines> = Vec::new();
    for edit in file.edits() {
        let first = edit.added.start.saturating_sub(CONTEXT_LINES).max(1);
        let last = (edit.added.end + CONTEXT_LINES - 1).min(line_count);
        let lines = Lines::new(first, last);
        match hunks.last_mut() {
            Some(hunk) if lines.first <= hunk.last + 1 => hunk.last = lines.last,
            _ => hunks.push(lines),
        }
    }
    hunks
}

/// The replacement as a suggestion, if it can be applied with one click and leave the file sound.
fn suggestion(
    file: &FileChange,
    lines: Lines,
    replacement: &str,
    masker: &Masker,
) -> Option<String> {
    let text = file.text(Side::Head)?;
    let suggested: String = replacement.lines().flat_map(|line| [line, "\n"]).collect();
    if suggested.len() > MAX_SUGGESTION_BYTES || !can_post_verbatim(&suggested, masker) {
        return None;
    }
    if let Some(language) = Language::detect(&file.path, text) {
        let mut edited = text.as_str().to_owned();
        edited.replace_range(text.byte_range(lines), &suggested);
        if SyntaxTree::parse(language, &file.path, &Text::new(edited))?.is_damaged() {
            return None;
        }
    }
    Some(suggested)
}

/// Whether code holds nothing that a post would have to mask or escape.
fn can_post_verbatim(code: &str, masker: &Masker) -> bool {
    let has_secret = code.contains("[masked:") || masker.mask(code) != code;
    let is_plain = |line| visible(line) == line && !is_quick_action(line);
    !has_secret && code.lines().all(is_plain)
}
