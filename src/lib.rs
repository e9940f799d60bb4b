//! Proofmark reviews a change and returns a verdict that can be checked.
//!
//! Checks and models propose findings. The engine pins what was read, verifies each finding against
//! the code, and computes the verdict.
//!
//! ```no_run
//! use proofmark::{Format, Reviewer};
//!
//! let review = Reviewer::new(".").scope("main..feature").run()?;
//! if !review.passed() {
//!     print!("{}", review.render(Format::Text));
//! }
//! # Ok::<(), proofmark::Error>(())
//! ```

mod app;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod checks;
mod cli;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod code;
mod config;
mod editor_loop;
mod eval;
mod forge;
#[cfg(test)]
mod fuzz;
mod git;
mod history;
mod http;
mod library;
mod mcp;
mod model;
mod process;
mod pull_request;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod record;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod report;
mod review;
mod sandbox;
mod seats;
mod skill_review;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod skills;
mod store;
#[cfg(test)]
mod testing;
#[cfg_attr(not(test), warn(clippy::disallowed_methods))]
mod triage;
mod vet;
mod worktree;

/// The binary's entry point, and no part of the library's interface.
#[doc(hidden)]
pub use self::cli::main;
pub use self::code::error::{Error, ErrorKind};
pub use self::code::finding::Severity;
pub use self::library::{Reviewer, validate};
pub use self::record::{AcceptedFinding, Review, Status, Verdict};
pub use self::report::{Format, Violation};
