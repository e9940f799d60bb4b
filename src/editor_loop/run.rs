//! One run of a loop: finds its files, locks them, and runs it while watching for `--stop`.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::request::{LoopCommand, LoopOutcome, LoopRequest};
use super::runner::LoopRunner;
use super::start::start_or_resume;
use crate::code::error::{Error, Result};
use crate::git::{Repo, ScopeRequest};
use crate::process::{Cancel, Progress};
use crate::store::{LoopFiles, LoopLock, Saving, Store};

const MAX_TASK_BYTES: usize = 100;
/// How often to look for a request to stop, or for a free lock.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long `--stop` waits for the process that is running the loop.
const STOP_TIMEOUT: Duration = Duration::from_secs(30);

/// Runs a loop up to its end, a pause or a wait.
pub fn run(request: &LoopRequest, progress: &dyn Progress, cancel: &Cancel) -> Result<LoopOutcome> {
    check_task_name(&request.task)?;
    let repo = find_repo(&request.review.scope, cancel)?;
    let root = repo.work_tree()?;
    // This is not the common git folder, since a linked work tree has loops of its own.
    let store = Store::new(repo.git_dir(), Saving::On);
    let files = store.loop_files(&request.task, root);
    let lock = lock(&files, request, cancel)?;
    let state = start_or_resume(request, &repo, &files, cancel)?;
    let runner = LoopRunner::new(request, &files, &lock, state, root, progress, cancel);

    thread::scope(|scope| {
        // The sender is dropped when the run is over, which ends the watching thread.
        let (_running, finished) = mpsc::channel();
        let files = &files;
        scope.spawn(move || watch_for_stop(files, &finished, cancel));
        runner.run()
    })
}

/// Refuses a task whose name would not be safe as a file's name.
fn check_task_name(task: &str) -> Result<()> {
    let starts_plainly = task.starts_with(|first: char| first.is_ascii_alphanumeric());
    let is_plain = task
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character));
    if starts_plainly && is_plain && task.len() <= MAX_TASK_BYTES {
        return Ok(());
    }
    Err(Error::usage(
        format!("`{task}` cannot name a task"),
        "use letters, digits and hyphens, as in `fix-login`",
    ))
}

fn find_repo(scope: &ScopeRequest, cancel: &Cancel) -> Result<Repo> {
    let start = scope.start()?;
    let Some(repo) = Repo::discover(scope.folder.as_deref(), cancel)? else {
        return Err(Error::usage(
            format!("{} is not in a git repository", start.display()),
            "a loop keeps its ledger in one; run `git init`",
        ));
    };
    Ok(repo)
}

/// Takes the loop's lock. If another process holds it, only `--stop` goes on: it asks that process
/// to stop, and waits for it.
fn lock(files: &LoopFiles, request: &LoopRequest, cancel: &Cancel) -> Result<LoopLock> {
    let deadline = Instant::now() + STOP_TIMEOUT;
    loop {
        if let Some(lock) = files.lock()? {
            return Ok(lock);
        }
        if request.command != LoopCommand::Stop || Instant::now() > deadline {
            let cause = format!("the loop `{}` is running in another process", request.task);
            return Err(Error::usage(cause, "wait for it, or end it with `--stop`")
                .with_tool_help("wait for it, or end it with `stop`"));
        }
        files.ask_to_stop()?;
        cancel.sleep(POLL_INTERVAL);
        cancel.check()?;
    }
}

/// Cancels the run if another process asks for that. Returns once `finished` is disconnected.
fn watch_for_stop(files: &LoopFiles, finished: &Receiver<()>, cancel: &Cancel) {
    while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if files.is_asked_to_stop() {
            cancel.cancel();
        }
    }
}
