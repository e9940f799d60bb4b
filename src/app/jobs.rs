//! The commands that ask models: `review`, `skill`, `loop` and `seat`.

use std::path::{Path, PathBuf};

use super::session::Session;
use crate::code::error::{Error, Result};
use crate::editor_loop::{self, LoopOutcome, LoopRequest};
use crate::review::{self, ReviewOutcome, ReviewRequest};
use crate::seats::{SeatError, answer_prompt};
use crate::skill_review::{self, SkillOutcome, SkillRequest};

/// Reviews a change.
pub fn review(session: &Session, request: &ReviewRequest) -> Result<ReviewOutcome> {
    review::run(request, session.progress, session.cancel)
}

/// Reviews skills, plugins or marketplaces.
pub fn review_skills(session: &Session, request: &SkillRequest) -> Result<SkillOutcome> {
    skill_review::run(request, session.progress, session.cancel)
}

/// Runs an Editor–Reviewer loop, up to its end, a pause or a wait.
pub fn run_loop(session: &Session, request: &LoopRequest) -> Result<LoopOutcome> {
    editor_loop::run(request, session.progress, session.cancel)
}

/// Has the session's model answer one prompt of an exchange folder. Gives the reply's path, or why
/// the seat failed.
pub fn answer_seat(
    session: &Session,
    prompt: &Path,
) -> Result<std::result::Result<PathBuf, SeatError>> {
    let Session {
        start,
        progress,
        cancel,
        ..
    } = session;
    let config = session.settings.resolve(None)?;
    let Some(models) = &config.models else {
        return Err(Error::usage(
            "no model is named",
            "pass `--model` or `--seat-command`",
        ));
    };
    answer_prompt(
        &start.join(prompt),
        models,
        config.budget,
        start,
        *progress,
        cancel,
    )
}
