//! `proofmark eval`.

use std::path::PathBuf;

use super::exit::Exit;
use super::model_args::ModelArgs;
use super::output::{self, TextOrJson};
use super::review_args::{ThoroughnessArgs, TierArgs};
use super::spinner::Spinner;
use crate::app::Session;
use crate::code::error::Result;
use crate::code::text::json;
use crate::config::{ConfigLayer, UserSettings};
use crate::eval::{self, EvalOutcome, EvalRequest};
use crate::record::{Matching, Reviewer};
use crate::report::Format;
use crate::seats::SeatMode;

const EXITS: &str = "\
Exit codes:
  0 measured   2 could not run   3 a case was incomplete or not run   4 no cases   5 waiting for replies";

#[derive(Debug, clap::Args)]
#[command(after_help = EXITS)]
pub(super) struct EvalArgs {
    /// Labelled changes, one JSON object a line
    #[arg(value_name = "CASES.jsonl")]
    cases: PathBuf,

    /// The folder that holds a clone of each case's repository
    #[arg(long, value_name = "DIR")]
    repos: PathBuf,

    /// Run only this case, or this repository's; may be repeated
    #[arg(long, value_name = "ID|REPO")]
    only: Vec<String>,

    /// Measure the model alone, told only to review the change
    #[arg(long)]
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
    tier: TierArgs,

    #[command(flatten)]
    seats: ThoroughnessArgs,

    /// Write each seat's prompt below DIR, and go on once the replies are there
    #[arg(long, value_name = "DIR", conflicts_with_all = ["model", "seat_command", "judge_model"], help_heading = "Model")]
    exchange: Option<PathBuf>,

    /// Another model for the judge, so that two models can be compared under one
    #[arg(long, value_name = "PROVIDER/NAME", help_heading = "Model")]
    judge_model: Option<String>,

    #[command(flatten)]
    model: ModelArgs,
}

pub(super) fn run(args: EvalArgs, session: &Session) -> Result<Exit> {
    let flags = args.seats.over(args.tier.over(args.model.into()));
    let request = EvalRequest {
        cases: args.cases,
        repos: args.repos,
        only: args.only,
        reviewer: if args.bare {
            Reviewer::Bare
        } else {
            Reviewer::Pipeline
        },
        matching: args.matching,
        judge: args.judge_model.map(|model| ConfigLayer {
            model: Some(model),
            ..ConfigLayer::default()
        }),
        settings: UserSettings::load(flags)?,
        mode: args.exchange.map_or(SeatMode::Ask, |folder| {
            SeatMode::Exchange(session.start.join(folder))
        }),
        command: super::repeat::command(),
        start: session.start.clone(),
    };
    let outcome = eval::run(&request, &Spinner::start(), session.cancel)?;
    let is_json = matches!(args.format, TextOrJson::Json);
    let (text, exit) = match outcome {
        EvalOutcome::Waiting(waiting) => (
            waiting.render(if is_json { Format::Json } else { Format::Text }),
            Exit::Waiting,
        ),
        EvalOutcome::Done(evaluation) => {
            let exit = match evaluation.cases.len() {
                _ if !evaluation.is_whole() => Exit::Incomplete,
                0 => Exit::NothingToReview,
                _ => Exit::Passed,
            };
            (
                if is_json {
                    json(&evaluation)
                } else {
                    evaluation.text()
                },
                exit,
            )
        }
    };
    output::print(&text).map(|()| exit)
}
