//! Measures reviews against labelled changes.

mod bare;
mod cases;
mod matching;
mod request;
mod trial;

pub use self::request::EvalRequest;

use self::trial::{Step, Trial};
use crate::code::error::{Error, Result};
use crate::config::Config;
use crate::process::{Cancel, Progress};
use crate::record::{Evaluation, Matching, Reviewer, Skipped, Waiting};
use crate::seats::SeatMode;
use crate::store::{input_name, read_text};

pub enum EvalOutcome {
    Done(Evaluation),
    Waiting(Waiting),
}

pub fn run(request: &EvalRequest, progress: &dyn Progress, cancel: &Cancel) -> Result<EvalOutcome> {
    let config = request.settings.resolve(None)?;
    let judge = request
        .settings
        .clone()
        .with_override(request.judge.clone().unwrap_or_default())
        .resolve(None)?;
    let is_unanswered =
        |config: &Config| config.models.is_none() && matches!(request.mode, SeatMode::Ask);
    if request.matching == Matching::Judge && is_unanswered(&judge) {
        return Err(Error::usage(
            "no model is named to judge the matches",
            "name one, or pass `--match location`",
        ));
    } else if request.reviewer == Reviewer::Bare && is_unanswered(&config) {
        return Err(Error::usage(
            "`--bare` needs a model",
            "pass `--model`, `--seat-command` or `--exchange`",
        ));
    }
    let text = read_text(
        &request.start,
        &request.cases,
        config.sizes,
        "name a file of cases",
    )?;
    let mut cases = cases::parse(&text, &input_name(&request.cases))?;
    if let Some(name) = request
        .only
        .iter()
        .find(|&name| !cases.iter().any(|it| it.id == *name || it.repo == *name))
    {
        return Err(Error::usage(
            format!("no case has the id or repository `{name}`"),
            "check `--only`",
        ));
    }
    cases.retain(|it| {
        request.only.is_empty() || request.only.contains(&it.id) || request.only.contains(&it.repo)
    });

    let (mut scored, mut skipped, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    for (number, case) in (1..).zip(&cases) {
        progress.event(&format!("case {number} of {}: {}", cases.len(), case.id));
        let step = Trial {
            request,
            case,
            judge: &judge,
            progress,
            cancel,
        }
        .run();
        cancel.check()?;
        match step {
            Ok(Step::Done(score)) => scored.push(score),
            Ok(Step::Waiting(seats)) => pending.extend(seats),
            Err(error) => skipped.push(Skipped {
                id: case.id.clone(),
                reason: error.with_help(),
            }),
        }
    }
    let masker = crate::code::mask::Masker::default();
    if !pending.is_empty() {
        return Ok(EvalOutcome::Waiting(Waiting::for_replies(
            pending,
            masker.mask(&request.command).into(),
        )));
    }
    let name = |config: &Config| request.mode.model_name(config.models.as_ref());
    let judge = name(&judge).filter(|_| request.matching == Matching::Judge);
    let evaluation = Evaluation::of(request.reviewer, name(&config), judge, scored, skipped);
    masker.mask_all(&evaluation).map(EvalOutcome::Done)
}
