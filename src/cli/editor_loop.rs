//! `proofmark loop`: has an Editor answer the review until the Reviewer approves.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output;
use super::repeat;
use super::review_args::{TierArgs, VerifyArgs};
use super::spinner::Spinner;
use super::text_or_json::TextOrJson;
use crate::app::{self, Session};
use crate::code::error::Result;
use crate::config::UserSettings;
use crate::editor_loop::{DEFAULT_PASSES, Editor, LoopCommand, LoopOutcome, LoopRequest};
use crate::git::ScopeRequest;
use crate::record::Decision;
use crate::review::ReviewRequest;
use crate::seats::SeatMode;
use crate::store::ExchangeFolder;

const EXIT_CODES: &str = "\
Exit codes:
  0 APPROVED   1 BLOCKED, STALLED, USER_STOP or SUPERSEDED   2 could not run
  3 the Editor gave no valid answer   4 nothing to review   5 NEEDS_USER, or waiting for replies";

/// The arguments of `proofmark loop`.
#[derive(Debug, clap::Args)]
#[command(after_help = EXIT_CODES)]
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

/// Runs the loop, and prints where it then stands.
pub(super) fn run(args: LoopArgs, session: &Session) -> Result<Exit> {
    let format = args.format;
    let request = args.into_request(session)?;
    let outcome = app::run_loop(&session.with_progress(&Spinner::start()), &request)?;
    match outcome {
        LoopOutcome::Handoff(handoff) => {
            format.print(&handoff, || handoff.text())?;
            Ok(exit_code(handoff.decision, &request.command))
        }
        LoopOutcome::Waiting(waiting) => {
            output::print(&waiting.render(format.into()))?;
            Ok(Exit::Waiting)
        }
        LoopOutcome::EditorsTurn(brief) => {
            output::print_json(&brief)?;
            Ok(Exit::Waiting)
        }
        LoopOutcome::EditorFailed(error) => {
            output::complain(&error);
            Ok(Exit::Incomplete)
        }
        LoopOutcome::NothingToReview => {
            output::log("Nothing to review, so no loop was started.");
            Ok(Exit::NothingToReview)
        }
    }
}

fn exit_code(decision: Option<Decision>, command: &LoopCommand) -> Exit {
    match decision {
        Some(Decision::Approved) => Exit::Passed,
        Some(Decision::NeedsUser) => Exit::Waiting,
        Some(_) => Exit::Failed,
        // `--status` asks whether the work is approved, and a loop that is under way has not approved it.
        None if *command == LoopCommand::Status => Exit::Failed,
        None => Exit::Waiting,
    }
}

impl LoopArgs {
    fn into_request(self, session: &Session) -> Result<LoopRequest> {
        let session = session.with_settings(self.load_settings()?);
        let exchange = self.exchange.as_ref().map(|path| session.start.join(path));
        let command = self.loop_command();
        let editor = self.chosen_editor(exchange.as_deref());

        let mut scope = ScopeRequest {
            base: self.base,
            paths: self.paths,
            ..session.scope(self.scope)
        };
        let mut mode = SeatMode::Ask;
        if let Some(folder) = exchange {
            scope.outputs.extend(ExchangeFolder::outputs(&folder));
            // With a model, the exchange folder is for the Editor alone.
            if !session.settings.names_a_model() {
                mode = SeatMode::Exchange(folder);
            }
        }

        Ok(LoopRequest {
            task: self.task,
            command,
            checks_only: self.checks_only,
            editor,
            max_passes: self.max_passes.map_or(DEFAULT_PASSES, NonZeroU32::get),
            answer_command: repeat::command_with_answer(),
            review: ReviewRequest {
                verify: self.verify.command()?,
                prove: self.verify.prove_options()?,
                mode,
                command: repeat::command(),
                ..session.review_request(scope)
            },
        })
    }

    /// The user's settings, with these flags on top.
    fn load_settings(&self) -> Result<UserSettings> {
        let mut flags = self.model.to_layer();
        self.tier.add_to(&mut flags);
        UserSettings::load(flags)
    }

    fn loop_command(&self) -> LoopCommand {
        let has_editor = self.editor.is_some() || self.exchange.is_some();
        match &self.answer {
            Some(answer) if has_editor => LoopCommand::Answer(answer.clone()),
            Some(answer) => LoopCommand::SaveAnswer(answer.clone()),
            None if self.stop => LoopCommand::Stop,
            None if self.status => LoopCommand::Status,
            None => LoopCommand::Run,
        }
    }

    fn chosen_editor(&self, exchange: Option<&Path>) -> Editor {
        if let Some(line) = &self.editor {
            Editor::Command {
                line: line.clone(),
                timeout: Duration::from_secs(self.editor_timeout.get().into()),
            }
        } else if let Some(folder) = exchange {
            Editor::Exchange(folder.to_owned())
        } else {
            Editor::Caller(None)
        }
    }
}
