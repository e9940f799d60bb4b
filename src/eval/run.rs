//! A whole measurement: reads the cases, runs each, and adds up the scores.

use super::case_run::{CaseRun, CaseStep};
use super::cases::{LabelledCase, parse_cases};
use super::request::{EvalOutcome, EvalRequest};
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::config::Config;
use crate::process::{Cancel, Progress};
use crate::record::{EvalReviewer, Evaluation, Matching, Skipped, Waiting};
use crate::seats::SeatMode;
use crate::store::{input_name, read_text};

/// Measures a reviewer. A case that cannot be run is listed as skipped, and does not stop the others.
pub fn run(request: &EvalRequest, progress: &dyn Progress, cancel: &Cancel) -> Result<EvalOutcome> {
    let config = request.settings.resolve(None)?;
    let judge_settings = request
        .settings
        .clone()
        .with_override(request.judge.clone());
    let judge_config = judge_settings.resolve(None)?;
    check_models(request, &config, &judge_config)?;
    let cases = chosen_cases(request, &config)?;

    let mut scores = Vec::new();
    let mut skipped = Vec::new();
    let mut pending = Vec::new();
    for (number, case) in (1..).zip(&cases) {
        progress.event(&format!("case {number} of {}: {}", cases.len(), case.id));
        let case_run = CaseRun {
            request,
            case,
            judge_config: &judge_config,
            progress,
            cancel,
        };
        let step = case_run.run();
        cancel.check()?;
        match step {
            Ok(CaseStep::Done(score)) => scores.push(score),
            Ok(CaseStep::Waiting(seats)) => pending.extend(seats),
            Err(error) => skipped.push(Skipped {
                id: case.id.clone(),
                reason: error.with_help(),
            }),
        }
    }

    let masker = Masker::default();
    if !pending.is_empty() {
        let command = masker.mask(&request.command).into();
        return Ok(EvalOutcome::Waiting(Waiting::for_replies(pending, command)));
    }
    let model = request.mode.model_name(config.models.as_ref());
    let judge = match request.matching {
        Matching::Judge => request.mode.model_name(judge_config.models.as_ref()),
        Matching::Location => None,
    };
    let evaluation = Evaluation::new(request.reviewer, model, judge, scores, skipped);
    Ok(EvalOutcome::Done(Box::new(masker.mask_all(&evaluation)?)))
}

/// Fails if the judge or the bare reviewer is needed, and nobody would answer for it.
fn check_models(request: &EvalRequest, config: &Config, judge_config: &Config) -> Result<()> {
    if !matches!(request.mode, SeatMode::Ask) {
        return Ok(());
    }
    if request.matching == Matching::Judge && judge_config.models.is_none() {
        return Err(Error::usage(
            "no model is named to judge the matches",
            "name one, or pass `--match location`",
        ));
    }
    if request.reviewer == EvalReviewer::Bare && config.models.is_none() {
        return Err(Error::usage(
            "`--bare` needs a model",
            "pass `--model`, `--seat-command` or `--exchange`",
        ));
    }
    Ok(())
}

/// Reads the cases, and keeps those that `--only` names.
fn chosen_cases(request: &EvalRequest, config: &Config) -> Result<Vec<LabelledCase>> {
    let help = "name a file of cases";
    let text = read_text(&request.start, &request.cases, config.sizes, help)?;
    let mut cases = parse_cases(&text, &input_name(&request.cases))?;
    for name in &request.only {
        if !cases.iter().any(|case| case.is_named(name)) {
            return Err(Error::usage(
                format!("no case has the id or repository `{name}`"),
                "check `--only`",
            ));
        }
    }
    if !request.only.is_empty() {
        cases.retain(|case| request.only.iter().any(|name| case.is_named(name)));
    }
    Ok(cases)
}
