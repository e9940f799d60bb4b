//! The Editor–Reviewer loop. The Reviewer is our own review, and the engine owns the ledger.

mod editor;
mod item;
mod ledger;
mod message;
mod opening;
mod pass;
mod run;
mod state;

pub use self::editor::Editor;
pub use self::message::{Answer, EditorReply};

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use self::run::Run;
use crate::code::error::{Error, Result};
use crate::git::Repo;
use crate::process::{Cancel, Progress};
use crate::record::{Brief, Handoff, Waiting};
use crate::review;
use crate::store::{LoopFiles, LoopLock, Saving, Store};

pub const DEFAULT_PASSES: u32 = 10;
const POLL: Duration = Duration::from_millis(100);

/// All that a front end decides.
#[derive(Debug, Clone)]
pub struct LoopRequest {
    pub task: String,
    pub order: LoopCommand,
    /// The Reviewer. Its scope counts only when the loop starts.
    pub review: review::ReviewRequest,
    pub checks_only: bool,
    pub editor: Editor,
    /// Between two pauses.
    pub max_passes: u32,
    /// How to go on with the user's answer.
    pub answer_command: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum LoopCommand {
    /// Start, or go on.
    Run,
    /// Go on, with the user's answer.
    Answer(String),
    /// The same, but an agent brings the answer, so it cannot accept an exemption.
    Relay(String),
    /// Only keep the user's answer, for an Editor that is at work elsewhere.
    Record(String),
    Stop,
    /// Only say where the loop stands.
    Status,
}

pub enum LoopOutcome {
    /// An end, a pause or, for [`LoopCommand::Status`], wherever it stands.
    Stands(Handoff),
    /// For replies in the exchange folder.
    Waiting(Waiting),
    /// For [`Editor::Caller`].
    EditorsTurn(Brief),
    /// The Editor's command gave no valid message, so nothing has changed.
    Unanswered(Error),
    NothingToReview,
}

pub fn run(request: &LoopRequest, progress: &dyn Progress, cancel: &Cancel) -> Result<LoopOutcome> {
    let task = &request.task;
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
    if !task.starts_with(|it: char| it.is_ascii_alphanumeric())
        || task.len() > 100
        || !task.chars().all(is_plain)
    {
        return Err(Error::usage(
            format!("`{task}` cannot name a task"),
            "use letters, digits and hyphens, as in `fix-login`",
        ));
    }
    let start = request.review.scope.start()?;
    let outside = || {
        Error::usage(
            format!("{} is not in a git repository", start.display()),
            "a loop keeps its ledger in one; run `git init`",
        )
    };
    let repo =
        Repo::discover(request.review.scope.folder.as_deref(), cancel)?.ok_or_else(outside)?;
    // A linked work tree has loops of its own.
    let store = Store::new(repo.git_dir(), Saving::On);
    let files = store.loop_files(task, repo.work_tree()?);
    let lock = lock(&files, request, cancel)?;
    let session = opening::session(request, &repo, &files, cancel)?;
    let run = Run::new(
        request,
        &files,
        &lock,
        session,
        repo.work_tree()?,
        progress,
        cancel,
    );

    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let files = &files;
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if files.is_asked_to_stop() {
                    cancel.cancel();
                }
            }
        });
        run.obey()
    })
}

/// To stop a loop that another process runs is to ask that process, and wait for it.
fn lock(files: &LoopFiles, request: &LoopRequest, cancel: &Cancel) -> Result<LoopLock> {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        if let Some(lock) = files.lock()? {
            return Ok(lock);
        } else if request.order != LoopCommand::Stop || Instant::now() > deadline {
            let cause = format!("the loop `{}` is running in another process", request.task);
            return Err(Error::usage(cause, "wait for it, or end it with `--stop`")
                .with_tool_help("wait for it, or end it with `stop`"));
        }
        files.ask_to_stop()?;
        cancel.sleep(POLL);
        cancel.check()?;
    }
}
