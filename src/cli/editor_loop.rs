//! `proofmark loop`.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output::{self, TextOrJson};
use super::repeat;
use super::review_args::{TierArgs, VerifyArgs};
use super::spinner::Spinner;
use crate::app::{self, Session};
use crate::code::error::Result;
use crate::code::text::json;
use crate::config::UserSettings;
use crate::editor_loop::{DEFAULT_PASSES, Editor, LoopCommand, LoopOutcome, LoopRequest};
use crate::git::ScopeRequest;
use crate::record::Decision;
use crate::report::Format;
use crate::review;
use crate::seats::SeatMode;
use crate::store::ExchangeFolder;

const EXITS: &str = "\
Exit codes:
  0 APPROVED   1 BLOCKED, STALLED, USER_STOP or SUPERSEDED   2 could not run
  3 the Editor gave no valid answer   4 nothing to review   5 NEEDS_USER, or waiting for replies";

#[derive(Debug, clap::Args)]
#[command(after_help = EXITS)]
pub(super) struct LoopArgs {
    /// Names the loop and its report; the same name resumes it
    #[arg(long, value_name = "SLUG")]
    task: String,

    /// What to review, as for `review`; its head is always the work tree
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    scope: Vec<String>,

    /// Limit the change to these paths
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<String>,

    /// Compare with REV in place of the default branch
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// The Editor: gets the open items on standard input, edits, and answers on standard output
    #[arg(long, value_name = "CMD", value_parser = NonEmptyStringValueParser::new(), required_unless_present_any = ["exchange", "answer", "stop", "status"])]
    editor: Option<String>,

    /// How long one turn of that command may take
    #[arg(long, value_name = "SECONDS", default_value = "1800")]
    editor_timeout: NonZeroU32,

    /// Be the Editor yourself, through files in DIR; with no model, answer the seats there too
    #[arg(long, value_name = "DIR")]
    exchange: Option<PathBuf>,

    /// Review with the checks alone; the outcome says so
    #[arg(long, conflicts_with_all = ["model", "seat_command"])]
    checks_only: bool,

    /// Resume from NEEDS_USER with the user's answer; with no Editor, only record it
    #[arg(long, value_name = "TEXT", group = "order", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    answer: Option<String>,

    /// End the loop as USER_STOP, also while another process runs it
    #[arg(long, group = "order")]
    stop: bool,

    /// Only say where the loop stands, and whether its approval still holds
    #[arg(long, group = "order")]
    status: bool,

    /// Pause as BLOCKED after N Reviewer passes [default: 10]
    #[arg(long, value_name = "N")]
    max_passes: Option<NonZeroU32>,

    /// How to show the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,

    #[command(flatten)]
    verify: VerifyArgs,

    #[command(flatten)]
    tier: TierArgs,

    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: LoopArgs, session: &Session) -> Result<Exit> {
    let exchange = args.exchange.map(|path| session.start.join(path));
    let scope = ScopeRequest {
        base: args.base,
        paths: args.paths,
        outputs: exchange
            .iter()
            .flat_map(|path| ExchangeFolder::outputs(path))
            .collect(),
        ..session.scope(args.scope)
    };
    let session = session.with_settings(UserSettings::load(args.tier.over(args.model.into()))?);
    // With a model, the exchange folder is for the Editor alone.
    let mode = match &exchange {
        Some(folder) if !session.settings.names_a_model() => SeatMode::Exchange(folder.clone()),
        _ => SeatMode::Ask,
    };
    let request = LoopRequest {
        task: args.task,
        order: match args.answer {
            Some(said) if args.editor.is_none() && exchange.is_none() => LoopCommand::Record(said),
            Some(said) => LoopCommand::Answer(said),
            None if args.stop => LoopCommand::Stop,
            None if args.status => LoopCommand::Status,
            None => LoopCommand::Run,
        },
        checks_only: args.checks_only,
        editor: match (args.editor, exchange.clone()) {
            (Some(line), _) => Editor::Command {
                line,
                timeout: Duration::from_secs(NonZeroU64::from(args.editor_timeout).get()),
            },
            (None, Some(folder)) => Editor::Exchange(folder),
            (None, None) => Editor::Caller(None),
        },
        max_passes: args.max_passes.map_or(DEFAULT_PASSES, NonZeroU32::get),
        answer_command: repeat::with_answer(),
        review: review::ReviewRequest {
            verify: args.verify.into_verify()?,
            mode,
            command: repeat::command(),
            ..session.review_request(scope)
        },
    };
    let outcome = app::run_loop(&session.with_progress(&Spinner::start()), &request)?;
    let is_json = matches!(args.format, TextOrJson::Json);
    let (text, exit) = match outcome {
        LoopOutcome::Stands(handoff) => {
            let exit = match handoff.decision {
                Some(Decision::Approved) => Exit::Passed,
                Some(Decision::NeedsUser) => Exit::Waiting,
                None if !args.status => Exit::Waiting,
                _ => Exit::Failed,
            };
            (
                if is_json {
                    json(&handoff)
                } else {
                    handoff.text()
                },
                exit,
            )
        }
        LoopOutcome::Waiting(waiting) => (
            waiting.render(if is_json { Format::Json } else { Format::Text }),
            Exit::Waiting,
        ),
        LoopOutcome::EditorsTurn(brief) => (json(&brief), Exit::Waiting),
        LoopOutcome::Unanswered(error) => {
            output::complain(&error);
            return Ok(Exit::Incomplete);
        }
        LoopOutcome::NothingToReview => {
            output::log("Nothing to review, so no loop was started.");
            return Ok(Exit::NothingToReview);
        }
    };
    output::print(&text).map(|()| exit)
}
