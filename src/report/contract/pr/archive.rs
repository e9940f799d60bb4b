//! The names and the text of the files in which the `pr` contract archives a review.

use jiff::civil::Date;
use serde_json::Value;

use super::lines::{self, NO_PULL_REQUEST};
use super::names::{hex_digits, slug};
use super::{chat, render};
use crate::code::change::ScopeKind;
use crate::code::text::{code_block, json};
use crate::record::{Posting, Review, Tier};
use crate::triage::SeatJob;

// The contract numbers the stages of a deep review.
const COLLECTING_STAGE: u8 = 1;
const REVIEWING_STAGE: u8 = 2;

/// What one seat replied, to be archived beside the report.
#[derive(Debug)]
pub struct SeatEvidence {
    stage: u8,
    seat: String,
    reply: Value,
}

/// How the name of each of a review's files starts.
pub fn archive_stem(review: &Review, date: Date) -> String {
    if let Some(pull) = &review.pull {
        return format!("{date}-pr{}", pull.number);
    }
    let scope = &review.scope;
    // A branch's name holds no space, and opens the label.
    let branch = slug(scope.label.split(' ').next().unwrap_or_default());
    if scope.kind == ScopeKind::Branch && !branch.is_empty() {
        return format!("{date}-{branch}");
    }
    match &scope.head {
        Some(head) => format!("{date}-diff-{:.7}", slug(head)),
        None => format!("{date}-diff"),
    }
}

/// The report that is saved at `path`: front matter, and then what was posted or else the chat display.
pub fn archive_report(review: &Review, seats: &[SeatEvidence], date: Date, path: &str) -> String {
    let body = match review.pull.as_ref().map(|pull| &pull.posting) {
        Some(Posting::Posted { .. }) => render::render(review),
        _ => chat::render(review, path),
    };
    format!("---\n{}\n---\n\n{body}", front_matter(review, seats, date))
}

fn front_matter(review: &Review, seats: &[SeatEvidence], date: Date) -> String {
    let mut keys = vec![
        "type: pr-review".to_owned(),
        format!("tier: {}", review.tier),
    ];
    if let Some(pull) = &review.pull {
        keys.push(format!("pr: {}", pull.number));
        keys.push(format!("url: {}", yaml_string(&pull.url)));
    }
    if let Some(head) = &review.scope.head {
        keys.push(format!("head: {}", hex_digits(head)));
    }
    if let Some(base) = &review.scope.base {
        keys.push(format!("base: {}", hex_digits(base)));
    }

    let (verdict, score) = lines::verdict_and_score(review);
    let [must_fix, should_fix, nit, unverified] = review.tally.counts();
    keys.extend([
        format!("verdict: {verdict}"),
        format!("score_pct: {score}"),
        format!(
            "tally: {{ must-fix: {must_fix}, should-fix: {should_fix}, nit: {nit}, unverified: {unverified} }}"
        ),
        format!("comments: {}", lines::posting_status(review)),
        format!("review_url: {}", review_url(review)),
        format!("generated_at: {date}"),
    ]);
    if review.tier == Tier::Deep && !seats.is_empty() {
        let names: Vec<&str> = seats
            .iter()
            .map(|evidence| evidence.seat.as_str())
            .collect();
        keys.push(format!(
            "pipeline: {{stages: 3, seats: [{}]}}",
            names.join(", ")
        ));
    }
    keys.join("\n")
}

/// The value of the key `review_url`: where the review was posted, or why it was not.
fn review_url(review: &Review) -> String {
    let Some(pull) = &review.pull else {
        return NO_PULL_REQUEST.into();
    };
    let value = match &pull.posting {
        Posting::Skipped => NO_PULL_REQUEST.into(),
        Posting::Posted { review_url, .. } => review_url.clone(),
        Posting::Failed { error } => format!("failed: {error}"),
    };
    // Some viewers would take a `<` for markup.
    yaml_string(&value).replace('<', "\\u003c")
}

/// Quotes a text for YAML, where every JSON string is valid.
fn yaml_string(text: &str) -> String {
    json(&text).trim_end().to_owned()
}

impl SeatEvidence {
    /// The evidence of the seat with this name and job.
    pub fn new(seat: &str, job: SeatJob, reply: Value) -> Self {
        let stage = match job {
            SeatJob::Collect | SeatJob::CollectSecurity => COLLECTING_STAGE,
            _ => REVIEWING_STAGE,
        };
        Self {
            stage,
            seat: slug(seat),
            reply,
        }
    }

    /// How the name of its file starts, given how the name of the report does.
    pub fn stem(&self, report_stem: &str) -> String {
        format!("{report_stem}-stage{}-{}", self.stage, self.seat)
    }

    /// The text of its file.
    pub fn text(&self) -> String {
        format!(
            "# Stage {} evidence: {}\n\nThe seat's reply before vetting. Only the report says what counts.\n\n{}\n",
            self.stage,
            self.seat,
            code_block("json", &json(&self.reply))
        )
    }
}
