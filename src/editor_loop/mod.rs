//! The Editor–Reviewer loop: a review and its fixes take turns until the Reviewer approves.
//!
//! The Reviewer is Proofmark's own review, and one such review is a *pass*. The Editor is a command,
//! an exchange folder or an MCP client. Whatever a pass raises becomes an *item* in the *ledger*,
//! which is saved after every turn, so that a later run can go on from there.
//!
//! A loop is always in one [`LoopPhase`](phase::LoopPhase), and begins in `ReviewersTurn`. A pass that
//! leaves items open leads to `EditorsTurn`, and a valid answer to them all leads back. Every other
//! phase ends the run and writes the report. `Approved` follows a complete pass that leaves nothing
//! open, and turns into `Superseded` once the work changes. `NeedsUser` waits for the user to answer
//! the Editor's questions, after which the Editor goes on, or to rule on an exemption, after which the
//! Reviewer does. `Blocked` follows an incomplete pass or a cap, `Stalled` two passes that changed
//! nothing, and `UserStop` Ctrl-C or `--stop`. From those three and from `Superseded`, the next run
//! starts with a pass.
//!
//! The loop guards against an Editor that weakens the review through the work or the settings. It is
//! no sandbox: an Editor that rewrites the saved ledger is not noticed.

mod editor;
mod exemption;
mod item;
mod ledger;
mod message;
mod pass;
mod phase;
mod request;
mod run;
mod runner;
mod start;
mod state;
mod summary;

pub use self::editor::Editor;
pub use self::message::{Answer, EditorReply};
pub use self::request::{DEFAULT_PASSES, LoopCommand, LoopOutcome, LoopRequest};
pub use self::run::run;
