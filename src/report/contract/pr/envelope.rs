//! The `mstar.review/v1` envelope. Its mix of letter cases is the contract's.

use schemars::JsonSchema;
use serde::Serialize;

use super::template;
use crate::code::change::Side;
use crate::code::finding::Category;
use crate::code::text::{json, markdown, printable};
use crate::record::{AcceptedFinding, MergeClass, Review, Status, Tally, Verdict};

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

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    verdict: Option<Verdict>,
    score_pct: Option<u8>,
    tally: Counts,
    chat_header: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Counts {
    must_fix: usize,
    should_fix: usize,
    nit: usize,
    unverified: usize,
}

#[derive(Serialize, JsonSchema)]
struct Target {
    #[serde(flatten)]
    request: Option<Request>,
    head_sha: String,
}

#[derive(Serialize, JsonSchema)]
struct Request {
    owner: String,
    repo: String,
    pr: u64,
}

/// An envelope must hold a verdict, so an empty scope has none, and gives the line that says so.
pub fn render(review: &Review) -> String {
    if review.status == Status::Empty {
        return super::render::render(review);
    }
    let tally @ Tally {
        must_fix,
        should_fix,
        nit,
        unverified,
    } = review.tally;
    let mut facts = template::checked(review);
    facts.extend(template::criteria(review));
    facts.extend(
        template::notes(review)
            .iter()
            .map(|note| format!("- Note → {note}")),
    );
    facts.extend(
        review
            .unverified
            .iter()
            .map(|item| format!("- ❓ {}", markdown(&item.text))),
    );
    let summary = format!("{} {}", template::SUMMARY, template::summary(review));
    let summary = template::status(review)
        .into_iter()
        .chain([summary, facts.join("\n")]);
    let request = review.pull.as_ref().map(|pull| {
        let (owner, repo) = pull.project.rsplit_once('/').unwrap_or(("", &pull.project));
        Request {
            owner: owner.into(),
            repo: repo.into(),
            pr: pull.number,
        }
    });
    let is_incomplete = review.status == Status::Incomplete;
    let verdict = review.has_verdict().then(|| tally.verdict());
    let header = if is_incomplete {
        tally.incomplete_headline()
    } else {
        tally.headline()
    };
    json(&Envelope {
        schema: SCHEMA,
        status: is_incomplete.then_some(review.status),
        verdict,
        summary_md: summary.collect::<Vec<_>>().join("\n\n"),
        findings: review.findings.iter().map(entry).collect(),
        tally: Outcome {
            verdict,
            score_pct: verdict.map(|_| tally.score()),
            tally: Counts {
                must_fix,
                should_fix,
                nit,
                unverified,
            },
            chat_header: header.join("\n"),
        },
        target: review
            .scope
            .head
            .clone()
            .map(|head_sha| Target { request, head_sha }),
    })
}

fn entry(accepted: &AcceptedFinding) -> Entry {
    let finding = &accepted.finding;
    // A reader takes these for lines of the head.
    let lines = finding
        .location
        .lines()
        .filter(|_| finding.location.side == Side::Head);
    let title = printable(&finding.title);
    Entry {
        merge_class: finding.severity.into(),
        title: if title.is_empty() {
            template::said("")
        } else {
            title
        },
        body: template::fields(accepted).join("\n"),
        category: finding.category,
        file_path: finding.location.path.clone(),
        line_start: lines.map(|lines| lines.first),
        line_end: lines.map(|lines| lines.last),
        fingerprint_hint: accepted.fingerprint.clone(),
    }
}
