//! What a front end asks of a loop, and what it gets back.

use super::editor::Editor;
use crate::code::error::Error;
use crate::record::{Brief, Handoff, Waiting};
use crate::review::ReviewRequest;

/// How many passes may run between two pauses, unless the user says otherwise.
pub const DEFAULT_PASSES: u32 = 10;

/// Everything about one run of a loop that its caller decides.
#[derive(Debug, Clone)]
pub struct LoopRequest {
    /// The name of the loop and of its report.
    pub task: String,
    pub command: LoopCommand,
    /// The review that each pass runs. Its scope counts only when the loop starts.
    pub review: ReviewRequest,
    /// Whether the passes run the checks alone.
    pub checks_only: bool,
    pub editor: Editor,
    /// How many passes may run between two pauses.
    pub max_passes: u32,
    /// What the user is told to run in order to answer a question.
    pub answer_command: String,
}

/// What one run is to do with its loop.
#[derive(Debug, Clone, PartialEq)]
pub enum LoopCommand {
    /// Starts the loop, or resumes it.
    Run,
    /// Resumes it with the user's answer.
    Answer(String),
    /// Resumes it with an answer that an agent passes on, which cannot rule on an exemption.
    RelayAnswer(String),
    /// Only saves the user's answer, for an Editor that is at work elsewhere.
    SaveAnswer(String),
    /// Ends the loop, even if another process is running it.
    Stop,
    /// Only says where the loop stands.
    Status,
}

/// How one run of a loop ends.
pub enum LoopOutcome {
    /// The loop has ended or paused, or the caller only asked where it stands.
    Handoff(Handoff),
    /// Replies are awaited in the exchange folder.
    Waiting(Waiting),
    /// The caller is the Editor, and is to answer this brief.
    EditorsTurn(Brief),
    /// The Editor's command gave no valid message, so nothing has changed.
    EditorFailed(Error),
    /// The scope is empty, so no loop was started.
    NothingToReview,
}

impl LoopCommand {
    /// Whether the Reviewer and the Editor take turns under this command.
    pub fn takes_turns(&self) -> bool {
        matches!(self, Self::Run | Self::Answer(_) | Self::RelayAnswer(_))
    }
}
