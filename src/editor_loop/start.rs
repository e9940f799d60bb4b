//! Starts a loop, or finds the one to resume and holds this run to the options that it began with.

use super::ledger::Ledger;
use super::request::{LoopCommand, LoopRequest};
use super::state::{LoopOptions, LoopState};
use crate::code::error::{Error, Result};
use crate::code::text::digest;
use crate::config::ConfigLayer;
use crate::git::Repo;
use crate::process::Cancel;
use crate::report::LoopReport;
use crate::seats::SeatMode;
use crate::store::LoopFiles;

/// The saved state of the request's loop, or else a new one.
pub(super) fn start_or_resume(
    request: &LoopRequest,
    repo: &Repo,
    files: &LoopFiles,
    cancel: &Cancel,
) -> Result<LoopState> {
    let task = &request.task;
    let config = request.review.settings.resolve(None)?;
    let saved = files.ledger::<LoopState>()?;
    if saved.is_none() && request.command != LoopCommand::Run {
        return Err(Error::usage(
            format!("no loop has the task `{task}`"),
            "check the name, or start it with `--editor` or `--exchange`",
        )
        .with_tool_help("check the name, or start it with `task` and a scope alone"));
    }

    let needs_model = request.command.takes_turns()
        && !request.checks_only
        && matches!(request.review.mode, SeatMode::Ask);
    if needs_model && config.models.is_none() {
        return Err(Error::usage(
            "no model is named for the Reviewer",
            "pass `--model`, `--seat-command` or `--exchange`; or `--checks-only` to do without",
        ));
    }

    let Some(mut state) = saved else {
        tracing::debug!(task, "starting a loop");
        return new_state(request, repo, files, cancel);
    };
    tracing::debug!(task, passes = state.ledger.passes, "found a saved loop");
    if request.command.takes_turns() {
        state.branch = branch_of_work(repo, state.branch.as_deref(), task)?;
        update_options(&mut state, options_of(request), task)?;
    }
    Ok(state)
}

fn new_state(
    request: &LoopRequest,
    repo: &Repo,
    files: &LoopFiles,
    cancel: &Cancel,
) -> Result<LoopState> {
    // A report with no ledger came with the clone. Its date and its count of passes carry on.
    let mut created = None;
    let mut inherited_passes = 0;
    if let Some(report) = files.read_report()? {
        let Some((date, passes)) = LoopReport::history_in(report.as_str()) else {
            return Err(Error::usage(
                format!("{} is there, and is no loop's report", files.report),
                "move it, or choose another `--task`",
            )
            .with_tool_help("move it, or choose another `task`"));
        };
        created = Some(date);
        inherited_passes = passes;
    }

    let settings = &request.review.settings;
    let overrides = settings.overrides.iter().map(ConfigLayer::pinned);
    Ok(LoopState {
        identity: jiff::Timestamp::now().to_string(),
        created,
        inherited_passes,
        branch: branch_of_work(repo, None, &request.task)?,
        options: options_of(request),
        frozen_scope: request.review.scope.resolve(cancel)?.freeze()?,
        pinned_settings: (overrides.collect(), settings.user_defaults.pinned()),
        ledger: Ledger::default(),
        last_review: None,
    })
}

fn options_of(request: &LoopRequest) -> LoopOptions {
    let scope = &request.review.scope;
    let typed_scope = scope.words.iter().chain(&scope.base).chain(&scope.paths);
    let verify = request.review.verify.as_ref();
    LoopOptions {
        scope: typed_scope.cloned().collect(),
        checks_only: request.checks_only,
        verify_digest: verify.map(|verify| digest([verify.command()])),
        prove: request.review.prove.is_some(),
    }
}

/// The branch that the loop belongs to from here on. Work may move off the default branch, and a
/// branch may be renamed, but a loop does not follow its user to another branch.
fn branch_of_work(repo: &Repo, saved: Option<&str>, task: &str) -> Result<Option<String>> {
    let current = repo.current_branch()?;
    if let Some(saved) = saved
        && repo.commit(&format!("refs/heads/{saved}"))?.is_some()
    {
        if current.is_some_and(|current| current != saved) {
            return Err(Error::usage(
                format!("the loop `{task}` belongs to the branch `{saved}`"),
                "switch back to it, or choose another `--task`",
            )
            .with_tool_help("switch back to it, or choose another `task`"));
        }
        return Ok(Some(saved.to_owned()));
    }
    match current {
        Some(current) if !repo.is_default_branch(&current)? => Ok(Some(current)),
        _ => Ok(None),
    }
}

/// Takes this run's options. They may make the review stricter, but never weaker.
fn update_options(state: &mut LoopState, asked: LoopOptions, task: &str) -> Result<()> {
    let saved = &state.options;
    if !asked.scope.is_empty() && asked.scope != saved.scope {
        return Err(began_otherwise(task, "another scope", "another scope"));
    }
    if asked.checks_only && !saved.checks_only {
        return Err(began_otherwise(
            task,
            "a model, so `--checks-only` cannot finish it",
            "a model, so `checks_only` cannot finish it",
        ));
    }
    let changes_verify = asked.verify_digest != saved.verify_digest;
    if changes_verify && saved.verify_digest.is_some() {
        return Err(began_otherwise(
            task,
            "a `--verify` command that this run lacks",
            "a `verify` command that this run lacks",
        ));
    }

    if saved.prove && !asked.prove {
        return Err(began_otherwise(
            task,
            "`--prove`, which this run lacks",
            "`prove`, which this run lacks",
        ));
    }

    // An approval does not cover a model that has not read, or a command that has not run.
    let adds_model = saved.checks_only && !asked.checks_only;
    if adds_model || changes_verify || asked.prove != saved.prove {
        state.ledger.withdraw_approval();
    }
    state.options.checks_only = asked.checks_only;
    state.options.prove = asked.prove;
    state.options.verify_digest = asked.verify_digest;
    Ok(())
}

/// The error of a run that differs from the loop's first, worded for a terminal and for an MCP tool.
fn began_otherwise(task: &str, difference: &str, tool_difference: &str) -> Error {
    Error::usage(
        format!("the loop `{task}` began with {difference}"),
        "repeat its first command, or choose another `--task`",
    )
    .with_tool_cause(format!("the loop `{task}` began with {tool_difference}"))
    .with_tool_help("repeat its first arguments, or choose another `task`")
}
