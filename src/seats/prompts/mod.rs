//! What a model is told.
//!
//! A prompt has three parts. The role's standing instructions are the Markdown files here, and
//! `instructions` picks among them. Then comes the text that all of a review's seats share, and last
//! the seat's own code and task: `review`, `prove`, `refute`, `skill` and `eval` word those for each kind of
//! seat. The other files hold the pieces that they put in, and `tools` words the answers to a seat's
//! look-ups.
//!
//! A back end may wrap a prompt in a line that its program needs; `model/prompt_text.rs` has those four.
//! The error for a mistaken look-up is beside its tool, in `seats/tools/`.
//!
//! Text from the change is always fenced as data. A prompt holds no time, random value or machine
//! path, because a reply is stored under its prompt: to reword one is to ask every model again.

pub mod dialogue;
pub mod eval;
pub mod headings;
pub mod hints;
pub mod instructions;
mod leads;
pub mod omissions;
pub mod prove;
pub mod refute;
pub mod requirements;
pub mod review;
mod rules;
pub mod skill;
pub mod tools;

pub use self::rules::RulesBriefing;
