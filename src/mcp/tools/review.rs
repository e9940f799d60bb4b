//! The `review` tool.

use crate::report;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::arguments::{parse_arguments, prove_options, verify_command, without};
use super::caller_seats::CallerSeats;
use super::result::{ToolStatus, capped, spelling};
use super::tool::{McpTool, ToolEffect, ToolHints};
use crate::app;
use crate::code::error::{Error, Result};
use crate::config::ConfigLayer;
use crate::mcp::schema::{JsonObject, extended_schema_of, flag_values, schema_of};
use crate::mcp::server::{McpCall, McpServer};
use crate::record::{AcceptedFinding, Contract, Posting, Review, Status, Tier, Unverified};
use crate::review::{Purpose, ReviewOutcome, ReviewRequest};
use crate::store::SinceOption;

/// Reviews a change.
pub(super) const REVIEW: McpTool = McpTool {
    name: "review",
    description: "Review a change, and get verified findings and a computed verdict. With no \
        arguments: this branch and its uncommitted work. Unless the server has a model, you are the \
        reviewer: status `waiting` lists the seats to take_seat and answer_seat. It ends \
        `complete`, `checks-only`, `incomplete` or `empty`. Edits nothing.",
    input_schema: schema_of::<ReviewToolArguments>,
    output_schema: extended_schema_of::<ToolStatus, ReviewToolResult>,
    hints,
    run,
};

// The arguments of `review`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ReviewToolArguments {
    /// One of: uncommitted, staged, unpushed, a branch, a commit, A..B, a pull request's number. Or files to read whole
    scope: Vec<String>,
    /// Compare with this revision, not the default branch
    base: Option<String>,
    /// Limit the change to these paths
    paths: Vec<String>,
    #[schemars(schema_with = "flag_values::<Contract>")]
    contract: Option<Contract>,
    /// Default: inferred from the change
    #[schemars(schema_with = "flag_values::<Tier>")]
    tier: Option<Tier>,
    /// Follow up the last review of this branch
    since_last: bool,
    /// Run the built-in checks alone, with no seats
    checks_only: bool,
    /// A test command to run in a clone of the change
    verify: Option<String>,
    /// Reproduce findings by running probes in a sandbox
    prove: bool,
    /// With `prove`: a command that installs dependencies or builds
    setup: Option<String>,
    /// Post the review on its pull request
    post: bool,
}

// The part of the record that the caller needs in order to act.
#[derive(Serialize, JsonSchema)]
struct ReviewToolResult {
    scope: String,
    verdict: Option<String>,
    score: Option<u8>,
    /// Also true if the review is incomplete
    fails: bool,
    findings: Vec<ReviewToolFinding>,
    unmet_criteria: Vec<String>,
    unverified: Vec<String>,
    /// Markers and dismissals that set findings aside: tell the user
    overrides: Vec<String>,
    not_reviewed: Vec<String>,
    notes: Vec<String>,
}

// One finding of that result.
#[derive(Serialize, JsonSchema)]
struct ReviewToolFinding {
    id: String,
    severity: String,
    path: String,
    line: Option<u32>,
    title: String,
    impact: String,
    fix: String,
    /// What came of running its probe
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<String>,
}

/// What a review may do on this server.
pub(super) fn hints(server: &McpServer) -> ToolHints {
    let effect = if server.options.may_run_code() || server.options.allow_post {
        ToolEffect::RunsOrPosts
    } else {
        ToolEffect::WritesRecords
    };
    ToolHints {
        effect,
        // A pull request is read from its forge, whatever the permissions.
        may_use_network: true,
    }
}

fn run(call: McpCall, arguments: JsonObject) -> Result<Value> {
    let asked: ReviewToolArguments = parse_arguments(&arguments)?;
    let scope = call.scope(asked.scope, asked.base, asked.paths)?;
    let verify = verify_command(asked.verify)?;
    let prove = prove_options(asked.prove, asked.setup, call.server.options.is_unconfined)?;
    // None of these changes a reviewer's prompt, so the replies of a review serve again to post or prove it.
    let job_arguments = without(&arguments, &["post", "verify", "prove", "setup"]);
    let job_key = format!("review {}", Value::from(job_arguments));
    let seats = CallerSeats::open(call, &job_key, !asked.checks_only)?;

    let mut session = call.session();
    if asked.checks_only {
        session.settings = session.settings.without_models();
    }
    session.settings = session.settings.with_override(ConfigLayer {
        tier: asked.tier,
        contract: asked.contract,
        ..ConfigLayer::default()
    });
    let since = if asked.since_last {
        Some(SinceOption::Last)
    } else {
        None
    };
    let request = ReviewRequest {
        verify,
        prove,
        purpose: Purpose::Review { since },
        forge: call.server.options.forge.clone(),
        post: asked.post,
        mode: seats.mode(),
        command: "the `review` tool, with the same arguments".into(),
        ..session.review_request(scope)
    };

    match app::review(&session, &request)? {
        ReviewOutcome::Reviewed(finished) => {
            seats.clear_after(finished.review.status);
            present(&finished.review)
        }
        ReviewOutcome::Waiting(waiting) => seats.wait(&REVIEW, arguments, waiting),
        ReviewOutcome::Planned(_) => Err(Error::bug("the review was only planned")),
    }
}

fn present(review: &Review) -> Result<Value> {
    let mut notes = notes(review);
    let findings = review.findings.iter().map(finding);
    let unverified = review.unverified.iter().map(unverified_text);
    let result = ReviewToolResult {
        scope: review.scope.to_string(),
        verdict: review.verdict.map(spelling),
        score: review.score,
        fails: review.fails(),
        findings: capped(findings, "findings", &mut notes),
        unmet_criteria: capped(unmet_criteria(review), "criteria", &mut notes),
        unverified: capped(unverified, "unverified items", &mut notes),
        overrides: capped(overrides(review), "overrides", &mut notes),
        not_reviewed: capped(unread_files(review), "unread files", &mut notes),
        notes,
    };
    ToolStatus::new(spelling(review.status), next_step(review)).with_fields(&result)
}

fn next_step(review: &Review) -> &'static str {
    match review.status {
        Status::Empty if !review.files.is_empty() => {
            "The configuration excludes every source file, so there is no verdict. Tell the user."
        }
        Status::Empty => "Nothing was reviewed, so there is no verdict. Name another scope.",
        Status::Incomplete => "This is no pass. Mend what `unverified` names, and review again.",
        _ if review.post_error().is_some() => "Tell the user why the review was not posted.",
        _ if review.fails() => "Fix the findings, then call review again with `since_last`.",
        _ => "Tell the user the verdict, with what is unverified or overridden.",
    }
}

/// The review's notes, and how its post went.
fn notes(review: &Review) -> Vec<String> {
    let mut notes: Vec<String> = review.notes.iter().map(|note| note.text.clone()).collect();
    if let Some(pull) = &review.pull {
        match &pull.posting {
            Posting::Posted { review_url, .. } => notes.push(format!("Posted: {review_url}")),
            Posting::Failed { error } => notes.push(format!("The review was not posted: {error}")),
            Posting::Skipped => {}
        }
    }
    notes
}

fn finding(accepted: &AcceptedFinding) -> ReviewToolFinding {
    ReviewToolFinding {
        id: accepted.id.clone(),
        severity: spelling(accepted.severity()),
        path: accepted.path().into(),
        line: accepted.line(),
        title: accepted.title().into(),
        impact: accepted.finding.impact.clone(),
        fix: accepted.finding.fix.clone(),
        proof: report::proof_in_sentences(accepted),
    }
}

fn unmet_criteria(review: &Review) -> impl Iterator<Item = String> {
    let unmet = review.unmet_criteria();
    unmet.map(|criterion| format!("{}: {}", criterion.text, criterion.reason))
}

/// A caller cannot name a model, so it gets other advice when there was none.
fn unverified_text(item: &Unverified) -> String {
    if item.topic.as_deref() == Some(Unverified::NO_MODEL) {
        return "No model read the change or judged gate G4; review it with its seats for that."
            .into();
    }
    item.text.clone()
}

/// A line for each marker, and then for each dismissal.
fn overrides(review: &Review) -> Vec<String> {
    let mut lines = Vec::new();
    for marker in &review.overrides {
        let effect = if marker.honoured {
            "silences"
        } else {
            "was not allowed to silence"
        };
        lines.push(format!(
            "{}:{}: the marker \"{}\" {effect} {}",
            marker.path, marker.line, marker.text, marker.check
        ));
    }
    for dismissed in &review.dismissed {
        let path = dismissed.finding.path();
        let title = dismissed.finding.title();
        lines.push(format!(
            "{path}: dismissed \"{title}\": {}",
            dismissed.reason
        ));
    }
    lines
}

/// A line for each file that was not fully examined, with the reason.
fn unread_files(review: &Review) -> impl Iterator<Item = String> {
    let files = review.files.iter();
    files.filter_map(|file| Some(format!("{}: {}", file.path, file.coverage.reason()?)))
}
