//! The reports of the `staff` and `security` contracts.

mod checklist;
mod items;
mod next_steps;
mod phrases;
mod prose;
mod render;
mod template;
#[cfg(test)]
mod tests;
mod validate;
mod vote;

pub use self::phrases::reword_banned_phrases;
pub use self::render::render;
pub use self::validate::{SECURITY, STAFF};
pub use self::vote::render as vote;

use self::template::{DEGRADED, TREE_NOTE};
use crate::code::change::ScopeKind;
use crate::record::{Playbook, Review, SplitReason, Status};
use crate::report::sentences;

/// The two lines that open the terminal report.
pub fn headline(playbook: Playbook, review: &Review) -> [String; 2] {
    let count = |bucket: &str| {
        review
            .findings
            .iter()
            .filter(|it| bucket.starts_with(playbook.rung(&it.finding)))
            .count()
            + items::unmet(review, bucket).len()
    };
    let ladder = template::Template::of(playbook).buckets;
    let counts = ladder
        .iter()
        .take_while(|&&it| it != "Questions" && it != "Info");
    let counts: String = counts
        .map(|it| format!("{}={} ", it.to_lowercase(), count(it)))
        .collect();
    let is_degraded = review.assessment.as_ref().is_some_and(|it| it.degraded);
    let verdict = review.computed_verdict().map(|it| it.to_string());
    let first: Vec<String> = verdict
        .into_iter()
        .chain(is_degraded.then(|| DEGRADED.into()))
        .collect();
    [
        first.join(" · "),
        format!("{counts}unverified={}", review.unverified.len()),
    ]
}

/// What the terminal report lists beyond the record's common parts, each with its label.
pub fn remarks(review: &Review) -> Vec<(&'static str, String)> {
    let mut rows = Vec::new();
    if Playbook::of(review.contract).is_none() || review.status == Status::Empty {
        return rows;
    }
    rows.extend(
        split_reason(review).map(|why| ("split", format!("{why}; `--cohesive` waives this"))),
    );
    if let Some(said) = &review.assessment {
        let lists = [
            ("disputed", &said.contradictions),
            ("question", &said.questions),
            ("praise", &said.praise),
            ("info", &said.info),
        ];
        rows.extend(
            lists
                .iter()
                .flat_map(|&(label, all)| all.iter().map(move |it| (label, it.clone()))),
        );
    }
    rows.extend(tree_note(review).map(|note| ("note", note)));
    rows
}

/// For work that may have moved on since it was read.
pub fn tree_note(review: &Review) -> Option<String> {
    let may_move = match review.scope.kind {
        ScopeKind::Uncommitted | ScopeKind::Staged => true,
        ScopeKind::Working => !review.assessment.as_ref().is_some_and(|it| it.committed),
        _ => false,
    };
    may_move.then(|| {
        format!(
            "{TREE_NOTE}{} files present; confirm implementation is signalled-complete before this verdict binds",
            review.files.len()
        )
    })
}

/// What must stand right under the heading.
pub fn caveats(review: &Review) -> Vec<String> {
    let is_degraded = review.assessment.as_ref().is_some_and(|it| it.degraded);
    sentences::status_line(review)
        .into_iter()
        .chain(is_degraded.then(|| DEGRADED.into()))
        .collect()
}

fn split_reason(review: &Review) -> Option<String> {
    Some(match review.split_reason()? {
        SplitReason::TooManyFiles => format!(
            "{} files, {} lines",
            review.files.len(),
            review.lines_added() + review.lines_removed()
        ),
        SplitReason::AcrossDomains => "too large, and across domains".into(),
    })
}
