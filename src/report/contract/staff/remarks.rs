//! What these contracts say about a change besides its findings, as plain text.

use super::template::TREE_NOTE;
use crate::code::change::ScopeKind;
use crate::record::{Review, SplitReason, Status};

/// All the remarks, each with its label, for a format that has no section for them.
pub(super) fn labelled(review: &Review) -> Vec<(&'static str, String)> {
    let mut remarks = Vec::new();
    if review.status == Status::Empty {
        return remarks;
    }
    if let Some(reason) = why_split(review) {
        remarks.push(("split", format!("{reason}; `--cohesive` waives this")));
    }
    if let Some(assessment) = &review.assessment {
        let lists = [
            ("disputed", &assessment.contradictions),
            ("question", &assessment.questions),
            ("praise", &assessment.praise),
            ("info", &assessment.info),
        ];
        for (label, texts) in lists {
            remarks.extend(texts.iter().map(|text| (label, text.clone())));
        }
    }
    if let Some(note) = tree_note(review) {
        remarks.push(("note", note));
    }
    remarks
}

/// The warning for uncommitted work, which may have moved on since it was read.
pub(super) fn tree_note(review: &Review) -> Option<String> {
    let assessment = review.assessment.as_ref();
    let is_uncommitted = match review.scope.kind {
        ScopeKind::Uncommitted | ScopeKind::Staged => true,
        ScopeKind::Working => !assessment.is_some_and(|assessment| assessment.committed),
        _ => false,
    };
    if !is_uncommitted {
        return None;
    }
    Some(format!(
        "{TREE_NOTE}{} files present; confirm implementation is signalled-complete before this verdict binds",
        review.files.len()
    ))
}

/// Why the change must be split, if it must.
pub(super) fn why_split(review: &Review) -> Option<String> {
    Some(match review.split_reason()? {
        SplitReason::TooManyFiles => {
            let lines = review.lines_added() + review.lines_removed();
            format!("{} files, {lines} lines", review.files.len())
        }
        SplitReason::AcrossDomains => "too large, and across domains".into(),
    })
}
