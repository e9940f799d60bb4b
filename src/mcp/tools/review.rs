//! `review`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Effect, Entry, ToolStatus, capped, parse, verify, without, word};
use crate::app;
use crate::code::error::{Error, Result};
use crate::code::finding::Override;
use crate::config::ConfigLayer;
use crate::mcp::schema::{self, Object, choice};
use crate::mcp::seats::PendingSeats;
use crate::mcp::server::{Call, Server};
use crate::record::{
    AcceptedFinding, Contract, Criterion, FileRecord, Posting, Review, Status, Tier, Unverified,
};
use crate::review::{Purpose, ReviewOutcome, ReviewRequest};
use crate::seats::SeatMode;
use crate::store::{ReplyRetention, SinceOption};

pub(super) const TOOL: Entry = Entry {
    name: "review",
    description: "Review a change, and get verified findings and a computed verdict. With no \
        arguments: this branch and its uncommitted work. Unless the server has a model, you are the \
        reviewer: status `waiting` lists the seats to take_seat and answer_seat. It ends \
        `complete`, `checks-only`, `incomplete` or `empty`. Edits nothing.",
    input: schema::of::<Arguments>,
    output: schema::extended::<ToolStatus, Reviewed>,
    effect,
    run,
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
    /// One of: uncommitted, staged, unpushed, a branch, a commit, A..B, a pull request's number. Or files to read whole
    scope: Vec<String>,
    /// Compare with this revision, not the default branch
    base: Option<String>,
    /// Limit the change to these paths
    paths: Vec<String>,
    #[schemars(schema_with = "choice::<Contract>")]
    contract: Option<Contract>,
    /// Default: inferred from the change
    #[schemars(schema_with = "choice::<Tier>")]
    tier: Option<Tier>,
    /// Follow up the last review of this branch
    since_last: bool,
    /// Run the built-in checks alone, with no seats
    checks_only: bool,
    /// A test command to run in a clone of the change
    verify: Option<String>,
    /// Post the review on its pull request
    post: bool,
}

#[derive(Serialize, JsonSchema)]
struct Reviewed {
    scope: String,
    verdict: Option<String>,
    score: Option<u8>,
    /// Also true if the review is incomplete
    fails: bool,
    findings: Vec<Found>,
    unmet_criteria: Vec<String>,
    unverified: Vec<String>,
    /// Markers and dismissals that set findings aside: tell the user
    overrides: Vec<String>,
    not_reviewed: Vec<String>,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    id: String,
    severity: String,
    path: String,
    line: Option<u32>,
    title: String,
    impact: String,
    fix: String,
}

/// A pull request is read from its forge, whatever the permissions.
pub(super) fn effect(Server { options, .. }: &Server) -> (Effect, bool) {
    (
        if options.allow_verify || options.allow_post {
            Effect::Any
        } else {
            Effect::Records
        },
        true,
    )
}

fn run(call: Call, arguments: Object) -> Result<Value> {
    let asked: Arguments = parse(&arguments)?;
    let scope = call.scope(asked.scope, asked.base, asked.paths)?;
    let verify = verify(asked.verify)?;
    // Neither changes a prompt, so the seats of a review serve again to post it.
    let subject = format!(
        "review {}",
        Value::from(without(&arguments, &["post", "verify"]))
    );
    let has_seats = !asked.checks_only && !call.server.has_model();
    let bench = has_seats
        .then(|| PendingSeats::open(call, &subject))
        .transpose()?;
    let mut session = call.session();
    if asked.checks_only {
        session.settings = session.settings.without_models();
    }
    let choices = ConfigLayer {
        tier: asked.tier,
        contract: asked.contract,
        ..ConfigLayer::default()
    };
    session.settings = session.settings.with_override(choices);
    let request = ReviewRequest {
        verify,
        purpose: Purpose::Review {
            since: asked.since_last.then_some(SinceOption::Last),
        },
        forge: call.server.options.forge.clone(),
        post: asked.post,
        mode: bench.as_ref().map_or(SeatMode::Ask, PendingSeats::mode),
        command: "the `review` tool, with the same arguments".into(),
        ..session.review_request(scope)
    };
    match (app::review(&session, &request)?, bench) {
        (ReviewOutcome::Reviewed(finished), bench) => {
            let review = finished.review;
            let replies = ReplyRetention::unless(review.status == Status::Incomplete);
            bench.iter().for_each(|bench| bench.clear(replies));
            present(&review)
        }
        (ReviewOutcome::Waiting(waiting), Some(bench)) => {
            ToolStatus::waiting(bench.wait(TOOL.name, arguments, waiting)?)
        }
        _ => Err(Error::bug("the review neither ended nor has seats")),
    }
}

fn present(review: &Review) -> Result<Value> {
    let mut notes = Vec::from_iter(review.notes.iter().map(|note| note.text.clone()));
    let posting = review.pull.as_ref().map(|pull| &pull.posting);
    notes.extend(match posting {
        Some(Posting::Posted { review_url, .. }) => Some(format!("Posted: {review_url}")),
        Some(Posting::Failed { error }) => Some(format!("The review was not posted: {error}")),
        Some(Posting::Skipped) | None => None,
    });
    let is_unposted = matches!(posting, Some(Posting::Failed { .. }));
    let next = match review.status {
        Status::Empty if !review.files.is_empty() => {
            "The configuration excludes every source file, so there is no verdict. Tell the user."
        }
        Status::Empty => "Nothing was reviewed, so there is no verdict. Name another scope.",
        Status::Incomplete => "This is no pass. Mend what `unverified` names, and review again.",
        _ if is_unposted => "Tell the user why the review was not posted.",
        _ if review.fails() => "Fix the findings, then call review again with `since_last`.",
        _ => "Tell the user the verdict, with what is unverified or overridden.",
    };
    let dismissed = review.dismissed.iter().map(|it| {
        format!(
            "{}: dismissed \"{}\": {}",
            it.finding.path(),
            it.finding.title(),
            it.reason
        )
    });
    let overrides = review.overrides.iter().map(marker).chain(dismissed);
    let unverified = review.unverified.iter().map(unverified_text);
    let unread = |file: &FileRecord| Some(format!("{}: {}", file.path, file.coverage.reason()?));
    let unmet = |it: &Criterion| it.severity().map(|_| format!("{}: {}", it.text, it.reason));
    ToolStatus::new(review.status, next).with(Reviewed {
        scope: review.scope.to_string(),
        verdict: review.verdict.map(word),
        score: review.score,
        fails: review.fails(),
        findings: capped(review.findings.iter().map(found), "findings", &mut notes),
        unmet_criteria: capped(
            review.criteria.iter().filter_map(unmet),
            "criteria",
            &mut notes,
        ),
        unverified: capped(unverified, "unverified items", &mut notes),
        overrides: capped(overrides, "overrides", &mut notes),
        not_reviewed: capped(
            review.files.iter().filter_map(unread),
            "unread files",
            &mut notes,
        ),
        notes,
    })
}

/// A caller cannot name a model, so it gets other advice when there was none.
fn unverified_text(item: &Unverified) -> String {
    if item.topic.as_deref() == Some(Unverified::NO_MODEL) {
        return "No model read the change or judged gate G4; review it with its seats for that."
            .into();
    }
    item.text.clone()
}

fn found(accepted: &AcceptedFinding) -> Found {
    Found {
        id: accepted.id.clone(),
        severity: word(accepted.severity()),
        path: accepted.path().into(),
        line: accepted.line(),
        title: accepted.title().into(),
        impact: accepted.finding.impact.clone(),
        fix: accepted.finding.fix.clone(),
    }
}

fn marker(
    Override {
        check,
        path,
        line,
        text,
        honoured,
        ..
    }: &Override,
) -> String {
    let effect = if *honoured {
        "silences"
    } else {
        "was not allowed to silence"
    };
    format!("{path}:{line}: the marker \"{text}\" {effect} {check}")
}
