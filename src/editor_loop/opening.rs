//! Starts a loop, or finds the one to resume and holds this run to its terms.

use super::ledger::Ledger;
use super::state::{LoopOptions, LoopState};
use super::{LoopCommand, LoopRequest};
use crate::code::error::{Error, Result};
use crate::code::text::digest;
use crate::config::ConfigLayer;
use crate::git::Repo;
use crate::process::Cancel;
use crate::report::LoopReport;
use crate::seats::SeatMode;
use crate::store::LoopFiles;

pub(super) fn session(
    request: &LoopRequest,
    repo: &Repo,
    files: &LoopFiles,
    cancel: &Cancel,
) -> Result<LoopState> {
    let (review, task) = (&request.review, &request.task);
    let scope = &review.scope;
    let terms = LoopOptions {
        scope: scope
            .words
            .iter()
            .chain(&scope.base)
            .chain(&scope.paths)
            .cloned()
            .collect(),
        checks_only: request.checks_only,
        verify: review
            .verify
            .as_ref()
            .map(|verify| digest([verify.command()])),
    };
    let only_looks = matches!(
        request.order,
        LoopCommand::Stop | LoopCommand::Status | LoopCommand::Record(_)
    );
    let config = review.settings.resolve(None)?;
    let stored = files.ledger::<LoopState>()?;
    if stored.is_none() && request.order != LoopCommand::Run {
        return Err(Error::usage(
            format!("no loop has the task `{task}`"),
            "check the name, or start it with `--editor` or `--exchange`",
        )
        .with_tool_help("check the name, or start it with `task` and a scope alone"));
    } else if !only_looks
        && !request.checks_only
        && config.models.is_none()
        && matches!(review.mode, SeatMode::Ask)
    {
        let help =
            "pass `--model`, `--seat-command` or `--exchange`; or `--checks-only` to do without";
        return Err(Error::usage("no model is named for the Reviewer", help));
    }
    if let Some(session) = stored {
        if only_looks {
            return Ok(session);
        }
        let branch = branch_of_work(repo, session.branch.as_deref(), task)?;
        return resumed(LoopState { branch, ..session }, terms, task);
    }

    // A report with no ledger came with the clone. Its date and its count go on.
    let foreign = || {
        Error::usage(
            format!("{} is there, and is no loop's report", files.report),
            "move it, or choose another `--task`",
        )
        .with_tool_help("move it, or choose another `task`")
    };
    let inherited = files
        .read_report()?
        .map(|text| LoopReport::history_in(text.as_str()).ok_or_else(foreign));
    let (created, cycles) = inherited.transpose()?.unzip();
    Ok(LoopState {
        identity: jiff::Timestamp::now().to_string(),
        created,
        inherited_cycles: cycles.unwrap_or(0),
        branch: branch_of_work(repo, None, task)?,
        terms,
        anchorage: scope.resolve(cancel)?.freeze()?,
        standards: (
            review
                .settings
                .overrides
                .iter()
                .map(ConfigLayer::standards)
                .collect(),
            review.settings.user_defaults.standards(),
        ),
        ledger: Ledger::default(),
        last: None,
    })
}

/// The branch that the loop belongs to from now on. Work may move off the default branch, and a
/// branch may be renamed, but a loop does not follow its user to another branch.
fn branch_of_work(repo: &Repo, so_far: Option<&str>, task: &str) -> Result<Option<String>> {
    let current = repo.current_branch()?;
    if let Some(own) = so_far
        && repo.commit(&format!("refs/heads/{own}"))?.is_some()
    {
        if current.is_some_and(|current| current != own) {
            return Err(Error::usage(
                format!("the loop `{task}` belongs to the branch `{own}`"),
                "switch back to it, or choose another `--task`",
            )
            .with_tool_help("switch back to it, or choose another `task`"));
        }
        return Ok(Some(own.to_owned()));
    }
    match current {
        Some(current) if !repo.is_default_branch(&current)? => Ok(Some(current)),
        _ => Ok(None),
    }
}

/// Holds this run to the terms that the loop began on. It may raise the bar, but not lower it.
fn resumed(mut session: LoopState, now: LoopOptions, task: &str) -> Result<LoopState> {
    let then = &session.terms;
    let refusal = |difference: &str, tool_difference: &str| {
        let cause = format!("the loop `{task}` began with {difference}");
        Err(Error::usage(
            cause,
            "repeat its first command, or choose another `--task`",
        )
        .with_tool_cause(format!("the loop `{task}` began with {tool_difference}"))
        .with_tool_help("repeat its first arguments, or choose another `task`"))
    };
    if !now.scope.is_empty() && now.scope != then.scope {
        return refusal("another scope", "another scope");
    }
    if now.checks_only && !then.checks_only {
        return refusal(
            "a model, so `--checks-only` cannot finish it",
            "a model, so `checks_only` cannot finish it",
        );
    }
    if then.verify.is_some() && now.verify != then.verify {
        return refusal(
            "a `--verify` command that this run lacks",
            "a `verify` command that this run lacks",
        );
    }
    // An approval does not cover a model that has not read, or a command that has not run.
    if (then.checks_only && !now.checks_only) || now.verify != then.verify {
        session.ledger.withdraw_approval();
    }
    session.terms = LoopOptions {
        scope: session.terms.scope,
        ..now
    };
    Ok(session)
}
