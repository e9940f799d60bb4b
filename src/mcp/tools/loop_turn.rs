//! `loop_turn`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Effect, Entry, ToolStatus, parse, verify, without, word};
use crate::code::error::{Error, Result};
use crate::editor_loop::{Answer, DEFAULT_PASSES, Editor, LoopCommand, LoopOutcome, LoopRequest};
use crate::mcp::schema::{self, Object};
use crate::mcp::seats::PendingSeats;
use crate::mcp::server::{Call, Server};
use crate::record::{Brief, Decision, Handoff, OpenItem};
use crate::seats::SeatMode;
use crate::store::ReplyRetention;
use crate::{app, review};

pub(super) const TOOL: Entry = Entry {
    name: "loop_turn",
    description: "Take a turn as the Editor in a review loop, which only the Reviewer can approve. \
        The same `task` resumes it. Status `waiting` lists seats, as in `review`; `editors-turn` \
        lists items to fix and answer; `decided` gives APPROVED, NEEDS_USER, BLOCKED, STALLED, \
        USER_STOP or SUPERSEDED, and writes a report under reports/.",
    input: schema::of::<Arguments>,
    output: schema::extended::<ToolStatus, Turn>,
    effect,
    run,
};

const EDIT: &str = "Fix what is right, then call loop_turn with `answers` to every item. ACCEPT: \
    fixed. NARROW: part is right and fixed; say why the rest is not. REJECT: wrong; name the code \
    that shows so. ACKNOWLEDGE: you read a NOTE, or your response answers a QUESTION. NEEDS_USER: \
    your response is a question that only the user can decide. Where `arguable` is false, only an \
    edit helps. Editing the settings has no effect, and a new marker stops the loop for the user.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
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
}

#[derive(Default, Serialize, JsonSchema)]
struct Turn {
    items: Vec<Item>,
    decision: Option<String>,
    outcome: Option<String>,
    /// The question for the user, or the condition for resuming
    remaining: Option<String>,
    report: Option<String>,
    review_cycles: u32,
}

#[derive(Serialize, JsonSchema)]
struct Item {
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

fn effect(server: &Server) -> (Effect, bool) {
    match server.options.allow_verify {
        true => (Effect::Any, true),
        false => (Effect::Records, server.has_model()),
    }
}

fn run(call: Call, arguments: Object) -> Result<Value> {
    let asked: Arguments = parse(&arguments)?;
    let order = order(&asked)?;
    let scope = call.scope(asked.scope, asked.base, Vec::new())?;
    let verify = verify(asked.verify)?;
    let open = || PendingSeats::open(call, &format!("loop {}", asked.task));
    // These two must not wait behind the turn that they are to stop or look at.
    let only_looks = matches!(order, LoopCommand::Stop | LoopCommand::Status);
    let has_seats = !only_looks && !asked.checks_only && !call.server.has_model();
    let bench = has_seats.then(open).transpose()?;
    let session = call.session();
    let request = LoopRequest {
        task: asked.task.clone(),
        order,
        checks_only: asked.checks_only,
        editor: Editor::Caller(asked.answers.map(|all| json!({"answers": all}).to_string())),
        max_passes: DEFAULT_PASSES,
        answer_command: "the `loop_turn` tool, with the same task and `user_answer`".into(),
        review: review::ReviewRequest {
            verify,
            mode: bench.as_ref().map_or(SeatMode::Ask, PendingSeats::mode),
            command: "the `loop_turn` tool, with the same task".into(),
            ..session.review_request(scope)
        },
    };
    let outcome = app::run_loop(&session, &request)?;
    // A seat that was left pending would, once answered, resume a loop that has been stopped.
    let bench = if request.order == LoopCommand::Stop {
        Some(open()?)
    } else {
        bench
    };
    let clear = |replies| bench.iter().for_each(|bench| bench.clear(replies));
    match (outcome, &bench) {
        (LoopOutcome::Waiting(waiting), Some(bench)) => {
            let again = without(&arguments, &["answers", "user_answer"]);
            ToolStatus::waiting(bench.wait(TOOL.name, again, waiting)?)
        }
        (LoopOutcome::Waiting(_), None) => Err(Error::bug("the loop waits, but has no seats")),
        (LoopOutcome::EditorsTurn(brief), _) => {
            clear(ReplyRetention::Keep);
            editors_turn(brief)
        }
        (LoopOutcome::Stands(handoff), _) => {
            clear(ReplyRetention::unless(
                handoff.decision == Some(Decision::Blocked),
            ));
            hand_off(handoff)
        }
        (LoopOutcome::NothingToReview, _) => {
            clear(ReplyRetention::Keep);
            let next = "Nothing is there to review, so no loop was started. Name another scope.";
            super::json(&ToolStatus::new("empty", next))
        }
        (LoopOutcome::Unanswered(error), _) => Err(error),
    }
}

fn order(asked: &Arguments) -> Result<LoopCommand> {
    match (&asked.answers, &asked.user_answer, asked.stop, asked.status) {
        (_, None, false, false) => Ok(LoopCommand::Run),
        (None, Some(said), false, false) if said.trim().is_empty() => Err(Error::usage(
            "`user_answer` is blank",
            "ask the user, and give their words",
        )),
        (None, Some(said), false, false) => Ok(LoopCommand::Relay(said.clone())),
        (None, None, true, false) => Ok(LoopCommand::Stop),
        (None, None, false, true) => Ok(LoopCommand::Status),
        _ => Err(Error::usage(
            "`answers`, `user_answer`, `stop` and `status` do not go together",
            "give one of them",
        )),
    }
}

fn editors_turn(
    Brief {
        pass, items, error, ..
    }: Brief,
) -> Result<Value> {
    if let Some(why) = error {
        let help = "nothing has changed; answer every item again, or omit `answers` to see them";
        return Err(Error::usage(format!("`answers` is invalid: {why}"), help));
    }
    let items = items.into_iter().map(item).collect();
    ToolStatus::new("editors-turn", EDIT).with(Turn {
        items,
        review_cycles: pass,
        ..Turn::default()
    })
}

fn hand_off(handoff: Handoff) -> Result<Value> {
    let Handoff {
        decision,
        outcome,
        remaining,
        report,
        review_cycles,
        open,
        ..
    } = handoff;
    let next = match decision {
        None => "Call loop_turn with this task to go on.",
        Some(Decision::Approved) => "Tell the user the outcome. Any further edit voids it.",
        Some(Decision::NeedsUser) => {
            "Ask the user what `remaining` asks, then call loop_turn with their `user_answer`."
        }
        Some(Decision::Superseded) => "Call loop_turn with this task, to have the work reviewed.",
        Some(_) => "The work is not approved. Tell the user the outcome, and what remains.",
    };
    ToolStatus::new(
        if decision.is_some() {
            "decided"
        } else {
            "active"
        },
        next,
    )
    .with(Turn {
        items: open.into_iter().map(item).collect(),
        decision: decision.map(word),
        outcome: Some(outcome),
        remaining,
        report,
        review_cycles,
    })
}

fn item(
    OpenItem {
        id,
        point,
        arguable,
        reviewer_said,
        user_said,
    }: OpenItem,
) -> Item {
    Item {
        id,
        kind: word(point.kind),
        title: point.title,
        place: point.place,
        evidence: point.evidence,
        risk: point.risk,
        required_outcome: point.required_outcome,
        arguable,
        reviewer_said,
        user_said,
    }
}
