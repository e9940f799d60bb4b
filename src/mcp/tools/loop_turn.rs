//! The `loop_turn` tool, whose caller is the Editor of a loop.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::arguments::{parse_arguments, prove_options, verify_command, without};
use super::caller_seats::CallerSeats;
use super::result::{ToolStatus, spelling, to_json};
use super::tool::{McpTool, ToolEffect, ToolHints};
use crate::app;
use crate::code::error::{Error, Result};
use crate::editor_loop::{Answer, DEFAULT_PASSES, Editor, LoopCommand, LoopOutcome, LoopRequest};
use crate::mcp::job::JobFolder;
use crate::mcp::schema::{JsonObject, extended_schema_of, schema_of};
use crate::mcp::server::{McpCall, McpServer};
use crate::record::{Brief, Decision, Handoff, OpenItem};
use crate::review::ReviewRequest;
use crate::store::ReplyRetention;

/// Runs a loop up to the Editor's next turn, an end, a pause or a wait.
pub(super) const LOOP_TURN: McpTool = McpTool {
    name: "loop_turn",
    description: "Take a turn as the Editor in a review loop, which only the Reviewer can approve. \
        The same `task` resumes it. Status `waiting` lists seats, as in `review`; `editors-turn` \
        lists items to fix and answer; `decided` gives APPROVED, NEEDS_USER, BLOCKED, STALLED, \
        USER_STOP or SUPERSEDED, and writes a report under reports/.",
    input_schema: schema_of::<LoopToolArguments>,
    output_schema: extended_schema_of::<ToolStatus, LoopToolResult>,
    hints,
    run,
};

/// What the caller is told when it is the Editor's turn.
const EDITOR_INSTRUCTIONS: &str = "Fix what is right, then call loop_turn with `answers` to every item. ACCEPT: \
    fixed. NARROW: part is right and fixed; say why the rest is not. REJECT: wrong; name the code \
    that shows so. ACKNOWLEDGE: you read a NOTE, or your response answers a QUESTION. NEEDS_USER: \
    your response is a question that only the user can decide. Where `arguable` is false, only an \
    edit helps. Editing the settings has no effect, and a new marker stops the loop for the user.";

// The arguments of `loop_turn`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LoopToolArguments {
    /// A slug, such as fix-login
    task: String,
    /// As for `review`; fixed at the start
    #[serde(default)]
    scope: Vec<String>,
    base: Option<String>,
    /// One for each item, after your edits
    #[schemars(with = "Option<Vec<Answer>>")]
    answers: Option<Vec<Value>>,
    /// After NEEDS_USER: the user's own words
    user_answer: Option<String>,
    /// End the loop, at the user's wish
    #[serde(default)]
    stop: bool,
    /// Only say where it stands
    #[serde(default)]
    status: bool,
    /// No seats; repeat it on every turn
    #[serde(default)]
    checks_only: bool,
    /// A test command to run in a clone; repeat it on every turn
    verify: Option<String>,
    /// Reproduce findings by running probes in a sandbox; repeat it on every turn
    #[serde(default)]
    prove: bool,
    /// With `prove`: a command that installs dependencies or builds
    setup: Option<String>,
}

// Where the loop stands after the call.
#[derive(Default, Serialize, JsonSchema)]
struct LoopToolResult {
    items: Vec<LoopToolItem>,
    decision: Option<String>,
    outcome: Option<String>,
    /// The question for the user, or the condition for resuming
    remaining: Option<String>,
    report: Option<String>,
    review_cycles: u32,
}

// One open item.
#[derive(Serialize, JsonSchema)]
struct LoopToolItem {
    id: String,
    kind: String,
    title: String,
    place: Option<String>,
    evidence: Option<String>,
    risk: String,
    required_outcome: String,
    arguable: bool,
    reviewer_said: Option<String>,
    user_said: Option<String>,
}

fn hints(server: &McpServer) -> ToolHints {
    if !server.options.may_run_code() {
        return ToolHints::writes_records(server);
    }
    ToolHints {
        effect: ToolEffect::RunsOrPosts,
        may_use_network: true,
    }
}

fn run(call: McpCall, arguments: JsonObject) -> Result<Value> {
    let asked: LoopToolArguments = parse_arguments(&arguments)?;
    let command = command(&asked)?;
    let scope = call.scope(asked.scope, asked.base, Vec::new())?;
    let verify = verify_command(asked.verify)?;
    let prove = prove_options(asked.prove, asked.setup, call.server.options.is_unconfined)?;
    // `stop` and `status` must not wait behind the turn that they are to stop or look at.
    let wants_seats = command.takes_turns() && !asked.checks_only;
    let job_key = format!("loop {}", asked.task);
    let seats = CallerSeats::open(call, &job_key, wants_seats)?;

    let session = call.session();
    let message = asked
        .answers
        .map(|answers| json!({"answers": answers}).to_string());
    let request = LoopRequest {
        task: asked.task,
        command,
        checks_only: asked.checks_only,
        editor: Editor::Caller(message),
        max_passes: DEFAULT_PASSES,
        answer_command: "the `loop_turn` tool, with the same task and `user_answer`".into(),
        review: ReviewRequest {
            verify,
            prove,
            mode: seats.mode(),
            command: "the `loop_turn` tool, with the same task".into(),
            ..session.review_request(scope)
        },
    };
    let outcome = app::run_loop(&session, &request)?;
    // A seat that was left pending would, once answered, resume a loop that has been stopped.
    if request.command == LoopCommand::Stop {
        JobFolder::open(call, &job_key)?.clear(ReplyRetention::Keep);
    }

    match outcome {
        LoopOutcome::Waiting(waiting) => {
            // The loop has taken these, so the call must not bring them a second time.
            let arguments = without(&arguments, &["answers", "user_answer"]);
            seats.wait(&LOOP_TURN, arguments, waiting)
        }
        LoopOutcome::EditorsTurn(brief) => {
            seats.clear(ReplyRetention::Keep);
            present_brief(brief)
        }
        LoopOutcome::Handoff(handoff) => {
            let is_blocked = handoff.decision == Some(Decision::Blocked);
            seats.clear(ReplyRetention::unless(is_blocked));
            present_handoff(handoff)
        }
        LoopOutcome::NothingToReview => {
            seats.clear(ReplyRetention::Keep);
            let next = "Nothing is there to review, so no loop was started. Name another scope.";
            to_json(&ToolStatus::new("empty", next))
        }
        LoopOutcome::EditorFailed(error) => Err(error),
    }
}

/// What the caller wants done. The arguments that say so exclude one another.
fn command(asked: &LoopToolArguments) -> Result<LoopCommand> {
    let are_given = [
        asked.answers.is_some(),
        asked.user_answer.is_some(),
        asked.stop,
        asked.status,
    ];
    if are_given.into_iter().filter(|&is_given| is_given).count() > 1 {
        return Err(Error::usage(
            "`answers`, `user_answer`, `stop` and `status` do not go together",
            "give one of them",
        ));
    }
    match &asked.user_answer {
        Some(answer) if answer.trim().is_empty() => Err(Error::usage(
            "`user_answer` is blank",
            "ask the user, and give their words",
        )),
        Some(answer) => Ok(LoopCommand::RelayAnswer(answer.clone())),
        None if asked.stop => Ok(LoopCommand::Stop),
        None if asked.status => Ok(LoopCommand::Status),
        None => Ok(LoopCommand::Run),
    }
}

fn present_brief(brief: Brief) -> Result<Value> {
    if let Some(problem) = brief.error {
        return Err(Error::usage(
            format!("`answers` is invalid: {problem}"),
            "nothing has changed; answer every item again, or omit `answers` to see them",
        ));
    }
    ToolStatus::new("editors-turn", EDITOR_INSTRUCTIONS).with_fields(&LoopToolResult {
        items: brief.items.into_iter().map(item).collect(),
        review_cycles: brief.pass,
        ..LoopToolResult::default()
    })
}

fn present_handoff(handoff: Handoff) -> Result<Value> {
    let status = match handoff.decision {
        Some(_) => "decided",
        None => "active",
    };
    let next = match handoff.decision {
        None => "Call loop_turn with this task to go on.",
        Some(Decision::Approved) => "Tell the user the outcome. Any further edit voids it.",
        Some(Decision::NeedsUser) => {
            "Ask the user what `remaining` asks, then call loop_turn with their `user_answer`."
        }
        Some(Decision::Superseded) => "Call loop_turn with this task, to have the work reviewed.",
        Some(_) => "The work is not approved. Tell the user the outcome, and what remains.",
    };
    ToolStatus::new(status, next).with_fields(&LoopToolResult {
        items: handoff.open.into_iter().map(item).collect(),
        decision: handoff.decision.map(spelling),
        outcome: Some(handoff.outcome),
        remaining: handoff.remaining,
        report: handoff.report,
        review_cycles: handoff.review_cycles,
    })
}

fn item(open: OpenItem) -> LoopToolItem {
    let point = open.point;
    LoopToolItem {
        id: open.id,
        kind: spelling(point.kind),
        title: point.title,
        place: point.place,
        evidence: point.evidence,
        risk: point.risk,
        required_outcome: point.required_outcome,
        arguable: open.arguable,
        reviewer_said: open.reviewer_said,
        user_said: open.user_said,
    }
}
