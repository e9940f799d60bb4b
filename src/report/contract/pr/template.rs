//! The contract's fixed words, and the lines that its documents share.

use crate::code::change::Side;
use crate::code::text::{code, markdown, printable, shortened};
use crate::record::{
    AcceptedFinding, INCOMPLETE, MergeClass, Posting, Review, Status, Tier, Verdict,
};
use crate::report::sentences;

pub(super) const VERDICTS: [(Verdict, &str); 3] = [
    (Verdict::ShipIt, "✅"),
    (Verdict::NeedsFixes, "⚠️"),
    (Verdict::Blocked, "⛔"),
];
/// The rows of the tally: the three classes, worst first, and then what is unverified.
pub(super) const ROWS: [(&str, &str); 4] = [
    ("must-fix", "🔴"),
    ("should-fix", "🟠"),
    ("nit", "🔵"),
    ("unverified", "❓"),
];
pub(super) const EFFORTS: [&str; 5] = ["XS", "S", "M", "L", "XL"];
pub(super) const RISKS: [&str; 3] = ["LOW", "MED", "HIGH"];

/// The body's headings after the verdict's.
pub(super) const HEADINGS: [&str; 6] = [
    "## 📋 Review",
    "### Findings",
    "### Linked-issue AC",
    "### ✅ Verified",
    "### 🗑️ Considered & rejected",
    "## 🛠️ Plan to fix",
];
/// In place of the fourth heading: an incomplete review shows no tick.
pub(super) const VERIFIED_IN_PART: &str = "### Verified";
/// In place of an incomplete review's score.
pub(super) const NO_SCORE: &str = "none";
pub(super) const SUMMARY: &str = "**What this PR does**:";
pub(super) const PLAN_OPENING: &str = "<details><summary>Expand fix plan</summary>";
pub(super) const WHOLE_FILE: &str = "the whole file";
/// What the template has where a finding's own words belong.
pub(super) const SAMPLES: [&str; 2] = ["why it matters", "one-line suggestion"];

pub(super) fn verdict_emoji(verdict: Verdict) -> &'static str {
    VERDICTS
        .iter()
        .find(|(known, _)| *known == verdict)
        .map_or("", |(_, emoji)| emoji)
}

/// The verdict and the score, as the archive's keys have them.
pub(super) fn outcome(review: &Review) -> (String, String) {
    match review.status {
        Status::Incomplete => (INCOMPLETE.into(), NO_SCORE.into()),
        _ => (
            review.tally.verdict().to_string(),
            review.tally.score().to_string(),
        ),
    }
}

pub(super) fn class_emoji(class: MergeClass) -> &'static str {
    ROWS[class as usize].1
}

/// Outside text for a slot, which may be neither blank nor taken for the template's own words.
pub(super) fn said(text: &str) -> String {
    let text = markdown(text);
    match text.trim() {
        "" => "(not stated)".into(),
        word if is_none(word) || SAMPLES.contains(&word) => format!("“{word}”"),
        _ => text,
    }
}

pub(super) fn is_none(text: &str) -> bool {
    let word = text.trim_start_matches(['-', ' ']).trim_matches(['`', '.']);
    word.eq_ignore_ascii_case("none")
}

pub(super) fn summary(review: &Review) -> String {
    match review
        .summary
        .as_deref()
        .filter(|summary| !summary.trim().is_empty())
    {
        Some(summary) => said(summary),
        None => format!(
            "No model described it. It changes {}.",
            sentences::coverage_line(review)
        ),
    }
}

/// The quote block under the verdict of a review that is not complete.
pub(super) fn status(review: &Review) -> Option<String> {
    sentences::status_line(review).map(|line| format!("> {}", markdown(&line)))
}

/// A finding's bullets.
pub(super) fn fields(accepted: &AcceptedFinding) -> [String; 5] {
    let finding = &accepted.finding;
    let removed = if finding.location.side == Side::Base {
        "removed: "
    } else {
        ""
    };
    let shown = match (&accepted.quote, finding.location.lines()) {
        (_, None) => WHOLE_FILE.into(),
        (Some(quote), _) => format!("{removed}{}", code(&shortened(&printable(quote), 160))),
        (None, _) => format!("{removed}these lines"),
    };
    let related = finding.related.iter();
    let related: String = related
        .map(|it| format!("; {} — {}", code(&it.location.to_string()), said(&it.label)))
        .collect();
    [
        format!(
            "- **Evidence**: {} — {shown}{related}",
            code(&finding.location.to_string())
        ),
        format!("- **Impact**: {}", said(&finding.impact)),
        format!(
            "- **Merge class**: {}",
            MergeClass::from(finding.severity).name()
        ),
        format!(
            "- **Confidence**: {}",
            format!("{:?}", finding.confidence).to_uppercase()
        ),
        format!("- **Fix sketch**: {}", said(&finding.fix)),
    ]
}

/// What was looked at, as `subject → result` bullets.
pub(super) fn checked(review: &Review) -> Vec<String> {
    let mut lines = vec![
        format!("- Scope → {}", markdown(&review.scope.to_string())),
        format!("- Coverage → {}", sentences::coverage_line(review)),
    ];
    lines
        .extend(sentences::model_line(review).map(|line| format!("- Model → {}", markdown(&line))));
    for ((coverage, reason), paths) in sentences::shortfalls(review) {
        let paths: Vec<String> = paths.into_iter().map(code).collect();
        lines.push(format!(
            "- Coverage, {coverage} → {}: {}",
            paths.join(", "),
            markdown(reason)
        ));
    }
    lines.extend(review.overrides.iter().map(|marker| {
        let place = code(&format!("{}:{}", marker.path, marker.line));
        let subject = markdown(&sentences::override_subject(marker));
        format!("- Override ({subject}) → {place} {}", code(&marker.text))
    }));
    lines
}

/// The record's notes, and what the quick tier must declare.
pub(super) fn notes(review: &Review) -> Vec<String> {
    let reduced = "The quick tier has reduced coverage: no collectors, no split by domain and no \
        independent security seat.";
    let is_reduced = review.tier == Tier::Quick && review.model.is_some();
    let notes = review.notes.iter().map(|note| said(&note.text));
    notes
        .chain(is_reduced.then(|| reduced.to_owned()))
        .collect()
}

pub(super) fn criteria(review: &Review) -> impl Iterator<Item = String> {
    review.criteria.iter().map(|it| {
        let [id, text, source, reason] =
            [&it.id, &it.text, &it.source, &it.reason].map(|it| said(it));
        format!(
            "- **{}** — {id}: {text} ({source}) — {reason}",
            it.status.name()
        )
    })
}

/// The front matter's `comments` and `review_url`.
pub(super) fn posting(review: &Review) -> (&'static str, String) {
    match review.pull.as_ref().map(|pull| &pull.posting) {
        None => ("n/a-no-pr", "n/a-no-pr".into()),
        Some(Posting::Skipped) => ("skipped", "n/a-no-pr".into()),
        Some(Posting::Posted { review_url, .. }) => ("posted", review_url.clone()),
        Some(Posting::Failed { error }) => ("failed", format!("failed: {error}")),
    }
}

pub(super) fn rejected(review: &Review) -> impl Iterator<Item = String> {
    review
        .rejected
        .iter()
        .map(|it| format!("- **{}**: rejected — {}", said(&it.title), said(&it.reason)))
}

/// Lower-case words and hyphens: safe in a file's name on any system. It may be empty.
pub(super) fn slug(text: &str) -> String {
    const LONGEST: usize = 60;
    let words = text
        .split(|it: char| !it.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(LONGEST);
    slug.trim_end_matches('-').to_owned()
}

/// A commit id from a record, which anyone may have edited.
pub(super) fn hex_digits(id: &str) -> String {
    id.chars().filter(char::is_ascii_hexdigit).collect()
}
