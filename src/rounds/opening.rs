//! Starts a loop, or finds the one to resume and holds this run to its terms.

use super::ledger::Ledger;
use super::session::{Session, Terms};
use super::{Order, Request};
use crate::config::{Config, Layer};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::pipeline::Mode;
use crate::process::Cancel;
use crate::report::handoff::LoopReport;
use crate::store::LoopFiles;
use crate::util::digest;

pub(super) fn session(
    request: &Request,
    repo: &Repo,
    files: &LoopFiles,
    cancel: &Cancel,
) -> Result<Session> {
    let (review, task) = (&request.review, &request.task);
    let scope = &review.scope;
    let terms = Terms {
        scope: scope.words.iter().chain(&scope.base).chain(&scope.paths).cloned().collect(),
        checks_only: request.checks_only,
        verify: review.verify.as_ref().map(|verify| digest([verify.command()])),
    };
    let only_looks = matches!(request.order, Order::Stop | Order::Status | Order::Record(_));
    let config = Config::of(&Vec::from_iter(review.above.iter().chain([&review.below])))?;
    let stored = files.ledger::<Session>()?;
    if stored.is_none() && request.order != Order::Run {
        return Err(Error::new(
            format!("no loop has the task `{task}`"),
            "check the name, or start it with `--editor` or `--exchange`",
        ));
    } else if !only_looks
        && !request.checks_only
        && config.models.is_none()
        && matches!(review.mode, Mode::Ask)
    {
        let help =
            "pass `--model`, `--seat-command` or `--exchange`; or `--checks-only` to do without";
        return Err(Error::new("no model is named for the Reviewer", help));
    }
    if let Some(session) = stored {
        if only_looks {
            return Ok(session);
        }
        let branch = branch_of_work(repo, session.branch.as_deref(), task)?;
        return resumed(Session { branch, ..session }, terms, task);
    }

    // A report with no ledger came with the clone. Its date and its count go on.
    let foreign = || {
        Error::new(
            format!("{} is there, and is no loop's report", files.report),
            "move it, or choose another `--task`",
        )
    };
    let inherited =
        files.read_report()?.map(|text| LoopReport::history_in(text.as_str()).ok_or_else(foreign));
    let (created, cycles) = inherited.transpose()?.unzip();
    Ok(Session {
        identity: jiff::Timestamp::now().to_string(),
        created,
        inherited_cycles: cycles.unwrap_or(0),
        branch: branch_of_work(repo, None, task)?,
        terms,
        anchorage: scope.resolve(cancel)?.anchorage()?,
        standards: (review.above.iter().map(Layer::standards).collect(), review.below.standards()),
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
            return Err(Error::new(
                format!("the loop `{task}` belongs to the branch `{own}`"),
                "switch back to it, or choose another `--task`",
            ));
        }
        return Ok(Some(own.to_owned()));
    }
    match current {
        Some(current) if !repo.is_default_branch(&current)? => Ok(Some(current)),
        _ => Ok(None),
    }
}

fn resumed(mut session: Session, now: Terms, task: &str) -> Result<Session> {
    let then = &session.terms;
    let difference = if !now.scope.is_empty() && now.scope != then.scope {
        "with another scope"
    } else if now.checks_only && !then.checks_only {
        "with a model, so `--checks-only` cannot finish it"
    } else if then.verify.is_some() && now.verify != then.verify {
        "with a `--verify` command that this run lacks"
    } else {
        // An approval does not cover a model that has not read, or a command that has not run.
        if (then.checks_only && !now.checks_only) || now.verify != then.verify {
            session.ledger.withdraw_approval();
        }
        session.terms = Terms { scope: session.terms.scope, ..now };
        return Ok(session);
    };
    Err(Error::new(
        format!("the loop `{task}` began {difference}"),
        "repeat its first command, or choose another `--task`",
    ))
}
