//! `proofmark eval`: measures reviews against labelled changes.

use std::path::PathBuf;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::review_args::{ProveArgs, ThoroughnessArgs, TierArgs, seat_mode};
use super::spinner::Spinner;
use super::text_or_json::TextOrJson;
use super::{output, repeat};
use crate::app::Session;
use crate::code::error::Result;
use crate::code::text::{counted, json};
use crate::config::{ConfigLayer, UserSettings};
use crate::eval::{self, EvalOutcome, EvalRequest, MineOutcome, MineRequest, MinedCases};
use crate::record::{EvalReviewer, Evaluation, Matching};

const EXIT_CODES: &str = "\
Exit codes:
  0 measured   2 could not run   3 a case was incomplete or not run   4 no cases   5 waiting for replies";

/// The arguments of `proofmark eval`.
#[derive(Debug, clap::Args)]
#[command(after_help = EXIT_CODES)]
pub(super) struct EvalArgs {
    /// Labelled changes, one JSON object a line
    #[arg(value_name = "CASES.jsonl", required_unless_present = "mine")]
    cases: Option<PathBuf>,

    /// Print cases made from this repository's own fix commits; a model, if named, confirms each
    #[arg(long, conflicts_with_all = ["cases", "repos", "only", "bare", "judge_model", "prove"])]
    mine: bool,

    /// The folder that holds a clone of each case's repository [default: all are from this one]
    #[arg(long, value_name = "DIR")]
    repos: Option<PathBuf>,

    /// Run only this case, or this repository's; may be repeated
    #[arg(long, value_name = "ID|REPO")]
    only: Vec<String>,

    /// Measure the model alone, told only to review the change
    #[arg(long, conflicts_with = "prove")]
    bare: bool,

    /// How comments are matched to labels
    #[arg(
        long = "match",
        value_enum,
        value_name = "HOW",
        default_value_t,
        ignore_case = true
    )]
    matching: Matching,

    /// How to show the figures
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: TextOrJson,

    #[command(flatten)]
    prove: ProveArgs,
    #[command(flatten)]
    tier: TierArgs,

    #[command(flatten)]
    thoroughness: ThoroughnessArgs,

    /// Write each seat's prompt below DIR, and go on once the replies are there
    #[arg(long, value_name = "DIR", conflicts_with_all = ["model", "seat_command", "judge_model"], help_heading = "Model")]
    exchange: Option<PathBuf>,

    /// Another model for the judge, so that two models can be compared under one
    #[arg(long, value_name = "PROVIDER/NAME", help_heading = "Model")]
    judge_model: Option<String>,

    #[command(flatten)]
    model: ModelArgs,
}

/// Runs the cases, and prints the figures.
pub(super) fn run(args: EvalArgs, session: &Session) -> Result<Exit> {
    if args.mine {
        return mine(&args, session);
    }
    let format = args.format;
    let request = args.into_request(session)?;
    let outcome = eval::run(&request, &Spinner::start(), session.cancel)?;
    match outcome {
        EvalOutcome::Done(evaluation) => {
            format.print(&evaluation, || evaluation.text())?;
            Ok(exit_code(&evaluation))
        }
        EvalOutcome::Waiting(waiting) => {
            output::print(&waiting.render(format.into()))?;
            Ok(Exit::Waiting)
        }
    }
}

/// Prints a case on each line of standard output, and an account of them on standard error.
fn mine(args: &EvalArgs, session: &Session) -> Result<Exit> {
    let request = MineRequest {
        start: session.start.clone(),
        settings: args.load_settings()?,
        mode: seat_mode(&session.start, args.exchange.as_deref()),
        command: repeat::command(),
    };
    let outcome = eval::mine(&request, &Spinner::start(), session.cancel)?;
    let mined = match outcome {
        MineOutcome::Done(mined) => mined,
        MineOutcome::Waiting(waiting) => {
            output::print(&waiting.render(args.format.into()))?;
            return Ok(Exit::Waiting);
        }
    };
    for case in &mined.cases {
        // Indented JSON has no line end inside a string, so its lines can be joined.
        let line: String = json(case).lines().map(str::trim_start).collect();
        output::print(&format!("{line}\n"))?;
    }
    for failure in &mined.failures {
        output::warn(failure);
    }
    output::log(&account_of(&mined));
    if !mined.failures.is_empty() {
        Ok(Exit::Incomplete)
    } else if mined.cases.is_empty() {
        Ok(Exit::NothingToReview)
    } else {
        Ok(Exit::Passed)
    }
}

fn account_of(mined: &MinedCases) -> String {
    let commits = counted(mined.commits_searched, "commit");
    if mined.pairs == 0 {
        return format!(
            "No cases: of {commits}, none blames an earlier one, as in \"a regression from 1a2b3c4\". \
             Write the cases by hand; docs/guides/eval.md shows how."
        );
    }
    let cases = counted(mined.cases.len(), "case");
    let pairs = counted(mined.pairs, "blamed commit");
    let next = if mined.is_confirmed {
        "A model confirmed and labelled each."
    } else {
        "They are unconfirmed, and about half may be wrong: add `--model` to have each confirmed and labelled."
    };
    format!("{cases}, from {pairs} in {commits}. {next}")
}

fn exit_code(evaluation: &Evaluation) -> Exit {
    if !evaluation.is_complete() {
        Exit::Incomplete
    } else if evaluation.cases.is_empty() {
        Exit::NothingToReview
    } else {
        Exit::Passed
    }
}

impl EvalArgs {
    fn into_request(self, session: &Session) -> Result<EvalRequest> {
        let settings = self.load_settings()?;
        let reviewer = if self.bare {
            EvalReviewer::Bare
        } else {
            EvalReviewer::Pipeline
        };
        Ok(EvalRequest {
            start: session.start.clone(),
            cases: self.cases.unwrap_or_default(),
            repos: self.repos,
            only: self.only,
            reviewer,
            prove: self.prove.options(None)?,
            matching: self.matching,
            judge: ConfigLayer {
                model: self.judge_model,
                ..ConfigLayer::default()
            },
            settings,
            mode: seat_mode(&session.start, self.exchange.as_deref()),
            command: repeat::command(),
        })
    }

    /// The user's settings, with these flags on top.
    fn load_settings(&self) -> Result<UserSettings> {
        let mut flags = self.model.to_layer();
        self.tier.add_to(&mut flags);
        self.thoroughness.add_to(&mut flags);
        UserSettings::load(flags)
    }
}
