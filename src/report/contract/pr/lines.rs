//! The lines of Markdown that the report, the chat display, the envelope and the archive share.

use super::template::{NO_SCORE, SAMPLES, SUMMARY, WHOLE_FILE, is_none};
use crate::code::change::Side;
use crate::code::text::{code, markdown, printable, shortened};
use crate::record::{AcceptedFinding, INCOMPLETE, MergeClass, Posting, Review, Status, Tier};
use crate::report::proof;
use crate::report::sentences;

/// What fills a slot of the template for which there are no words.
pub(super) const NOT_STATED: &str = "(not stated)";
/// The value of a key that only the review of a pull request has.
pub(super) const NO_PULL_REQUEST: &str = "n/a-no-pr";
const MAX_QUOTE_LENGTH: usize = 160;
const QUICK_TIER_NOTE: &str = "The quick tier has reduced coverage: no collectors, no split by \
    domain and no independent security seat.";

/// Escapes outside text for a slot of the template. A slot may not be blank, and its text must not
/// be taken for the template's own words.
pub(super) fn slot(text: &str) -> String {
    let text = markdown(text);
    match text.trim() {
        "" => NOT_STATED.into(),
        words if is_none(words) || SAMPLES.contains(&words) => format!("“{words}”"),
        _ => text,
    }
}

/// The values of the keys `verdict` and `score_pct`.
pub(super) fn verdict_and_score(review: &Review) -> (String, String) {
    if review.status == Status::Incomplete {
        return (INCOMPLETE.into(), NO_SCORE.into());
    }
    (
        review.tally.verdict().to_string(),
        review.tally.score().to_string(),
    )
}

/// The word for whether the review was posted.
pub(super) fn posting_status(review: &Review) -> &'static str {
    match review.pull.as_ref().map(|pull| &pull.posting) {
        None => NO_PULL_REQUEST,
        Some(Posting::Skipped) => "skipped",
        Some(Posting::Posted { .. }) => "posted",
        Some(Posting::Failed { .. }) => "failed",
    }
}

/// The line that says what the change does.
pub(super) fn summary(review: &Review) -> String {
    match &review.summary {
        Some(summary) if !summary.trim().is_empty() => format!("{SUMMARY} {}", slot(summary)),
        _ => format!(
            "{SUMMARY} No model described it. It changes {}.",
            sentences::coverage_line(review)
        ),
    }
}

/// The quote block under the verdict of a review that is not complete.
pub(super) fn status_quote(review: &Review) -> Option<String> {
    sentences::status_line(review).map(|line| format!("> {}", markdown(&line)))
}

/// The bullets under a finding's title.
pub(super) fn finding_fields(accepted: &AcceptedFinding) -> Vec<String> {
    let finding = &accepted.finding;
    let class = MergeClass::from(finding.severity).name();
    let confidence = finding.confidence.to_string().to_uppercase();
    let mut fields = vec![
        format!("- **Evidence**: {}", evidence(accepted)),
        format!("- **Impact**: {}", slot(&finding.impact)),
        format!("- **Merge class**: {class}"),
        format!("- **Confidence**: {confidence}"),
        format!("- **Fix sketch**: {}", slot(&finding.fix)),
    ];
    if let Some((mark, text)) = proof::markdown_field(accepted) {
        fields.push(format!("- **{mark}**: {text}"));
    }
    fields
}

/// A finding's place with its quote, and then its related places.
fn evidence(accepted: &AcceptedFinding) -> String {
    let location = &accepted.finding.location;
    let removed = match location.side {
        Side::Base => "removed: ",
        Side::Head => "",
    };
    let cited = match (location.lines(), &accepted.quote) {
        (None, _) => WHOLE_FILE.into(),
        (Some(_), None) => format!("{removed}these lines"),
        (Some(_), Some(quote)) => {
            let quote = shortened(&printable(quote), MAX_QUOTE_LENGTH);
            format!("{removed}{}", code(&quote))
        }
    };
    let mut evidence = format!("{} — {cited}", code(&location.to_string()));
    for related in &accepted.finding.related {
        let place = code(&related.location.to_string());
        evidence += &format!("; {place} — {}", slot(&related.label));
    }
    evidence
}

/// What was looked at, as `subject → result` bullets.
pub(super) fn checked(review: &Review) -> Vec<String> {
    let mut bullets = vec![
        format!("- Scope → {}", markdown(&review.scope.to_string())),
        format!("- Coverage → {}", sentences::coverage_line(review)),
    ];
    if let Some(model) = sentences::model_line(review) {
        bullets.push(format!("- Model → {}", markdown(&model)));
    }
    for gap in sentences::coverage_gaps(review) {
        let paths = sentences::path_list(&gap.paths);
        bullets.push(format!(
            "- Coverage, {} → {paths}: {}",
            gap.kind,
            markdown(gap.reason)
        ));
    }
    for marker in &review.overrides {
        let subject = markdown(&sentences::marker_subject(marker));
        let place = code(&sentences::marker_place(marker));
        bullets.push(format!(
            "- Override ({subject}) → {place} {}",
            code(&marker.text)
        ));
    }
    bullets
}

/// A bullet for each note of the record, and one for what the quick tier must declare.
pub(super) fn notes(review: &Review) -> Vec<String> {
    let mut notes: Vec<String> = review.notes.iter().map(|note| slot(&note.text)).collect();
    if review.tier == Tier::Quick && review.model.is_some() {
        notes.push(QUICK_TIER_NOTE.into());
    }
    notes
        .iter()
        .map(|note| format!("- Note → {note}"))
        .collect()
}

/// A bullet for each unverified item, whose text goes through `escape`.
pub(super) fn unverified(review: &Review, escape: fn(&str) -> String) -> Vec<String> {
    let items = review.unverified.iter();
    items
        .map(|item| format!("- ❓ {}", escape(&item.text)))
        .collect()
}

/// A bullet for each acceptance criterion.
pub(super) fn criteria(review: &Review) -> Vec<String> {
    let mut bullets = Vec::new();
    for criterion in &review.criteria {
        bullets.push(format!(
            "- **{}** — {}: {} ({}) — {}",
            criterion.status.name(),
            slot(&criterion.id),
            slot(&criterion.text),
            slot(&criterion.source),
            slot(&criterion.reason)
        ));
    }
    bullets
}

/// A bullet for each candidate that vetting rejected.
pub(super) fn rejected(review: &Review) -> Vec<String> {
    let mut bullets = Vec::new();
    for rejected in &review.rejected {
        let title = slot(&rejected.title);
        bullets.push(format!(
            "- **{title}**: rejected — {}",
            slot(&rejected.reason)
        ));
    }
    bullets
}
