//! The `mstar.review/v1` envelope. Its mix of letter cases is the contract's.
//!
//! `proofmark schema envelope` prints the names and the doc comments of these types.

use schemars::JsonSchema;
use serde::Serialize;

use super::lines::{self, NOT_STATED};
use crate::code::change::Side;
use crate::code::finding::Category;
use crate::code::text::{json, markdown, printable};
use crate::record::{AcceptedFinding, MergeClass, Review, Status, Verdict};
use crate::report::sentences;

/// The name and version of the envelope's format.
pub(super) const SCHEMA: &str = "mstar.review/v1";

/// A review under the `pr` contract, for other programs.
#[derive(Serialize, JsonSchema)]
pub struct Envelope {
    schema: &'static str,
    /// Only for an incomplete review.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    /// Null for an incomplete review in which nothing fails.
    verdict: Option<Verdict>,
    summary_md: String,
    findings: Vec<Entry>,
    tally: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Target>,
}

// One finding.
#[derive(Serialize, JsonSchema)]
struct Entry {
    #[serde(rename = "mergeClass")]
    merge_class: MergeClass,
    title: String,
    body: String,
    category: Category,
    file_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line_start: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line_end: Option<u32>,
    fingerprint_hint: String,
}

// The verdict and the score, with the counts behind them.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    verdict: Option<Verdict>,
    score_pct: Option<u8>,
    tally: Counts,
    chat_header: String,
}

// The tally, with its keys in camel case.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Counts {
    must_fix: usize,
    should_fix: usize,
    nit: usize,
    unverified: usize,
}

// The commit that was reviewed.
#[derive(Serialize, JsonSchema)]
struct Target {
    #[serde(flatten)]
    request: Option<TargetRequest>,
    head_sha: String,
}

// The pull request whose head that commit is.
#[derive(Serialize, JsonSchema)]
struct TargetRequest {
    owner: String,
    repo: String,
    pr: u64,
}

/// The envelope as JSON. An empty review has no verdict to put in one, and gets a line that says so.
pub fn render(review: &Review) -> String {
    let status = match review.status {
        Status::Empty => return sentences::nothing_to_review(review),
        Status::Incomplete => Some(Status::Incomplete),
        Status::Complete | Status::ChecksOnly => None,
    };
    let outcome = outcome(review);
    json(&Envelope {
        schema: SCHEMA,
        status,
        verdict: outcome.verdict,
        summary_md: summary(review),
        findings: review.findings.iter().map(entry).collect(),
        tally: outcome,
        target: target(review),
    })
}

fn outcome(review: &Review) -> Outcome {
    let tally = review.tally;
    let headline = match review.status {
        Status::Incomplete => tally.incomplete_headline(),
        _ => tally.headline(),
    };
    let mut outcome = Outcome {
        verdict: None,
        score_pct: None,
        tally: Counts {
            must_fix: tally.must_fix,
            should_fix: tally.should_fix,
            nit: tally.nit,
            unverified: tally.unverified,
        },
        chat_header: headline.join("\n"),
    };
    if review.has_verdict() {
        outcome.verdict = Some(tally.verdict());
        outcome.score_pct = Some(tally.score());
    }
    outcome
}

/// All that the report says besides its findings, in Markdown.
fn summary(review: &Review) -> String {
    let facts = [
        lines::checked(review),
        lines::criteria(review),
        lines::notes(review),
        lines::unverified(review, markdown),
    ];
    let mut blocks = Vec::from_iter(lines::status_quote(review));
    blocks.push(lines::summary(review));
    blocks.push(facts.concat().join("\n"));
    blocks.join("\n\n")
}

fn target(review: &Review) -> Option<Target> {
    let head_sha = review.scope.head.clone()?;
    let request = review.pull.as_ref().map(|pull| {
        let (owner, repo) = pull.project.rsplit_once('/').unwrap_or(("", &pull.project));
        TargetRequest {
            owner: owner.into(),
            repo: repo.into(),
            pr: pull.number,
        }
    });
    Some(Target { request, head_sha })
}

fn entry(accepted: &AcceptedFinding) -> Entry {
    let finding = &accepted.finding;
    // A reader takes any line numbers for those of the head.
    let cited = match finding.location.side {
        Side::Head => finding.location.lines(),
        Side::Base => None,
    };
    let mut title = printable(&finding.title);
    if title.is_empty() {
        title = NOT_STATED.into();
    }
    Entry {
        merge_class: finding.severity.into(),
        title,
        body: lines::finding_fields(accepted).join("\n"),
        category: finding.category,
        file_path: finding.location.path.clone(),
        line_start: cited.map(|lines| lines.first),
        line_end: cited.map(|lines| lines.last),
        fingerprint_hint: accepted.fingerprint.clone(),
    }
}
