//! Proofmark reviews a change and returns a verdict that can be checked.
//!
//! Checks and models propose findings. The engine pins what was read, verifies each finding against
//! the code, and computes the verdict.
//!
//! ```no_run
//! use proofmark::{Format, Reviewer, Verdict};
//!
//! let review = Reviewer::new(".").scope("main..feature").run()?;
//! let passed = review.verdict() == Some(Verdict::ShipIt);
//! if !passed {
//!     print!("{}", review.render(Format::Text));
//! }
//! # Ok::<(), proofmark::Error>(())
//! ```

mod change;
mod checks;
mod cli;
mod config;
mod context;
mod error;
mod eval;
mod facade;
mod finding;
mod forge;
#[cfg(test)]
mod fuzz;
mod git;
mod http;
mod mask;
mod mcp;
mod model;
mod package;
mod pipeline;
mod process;
mod report;
mod review;
mod rounds;
mod rules;
mod seats;
mod skill;
mod store;
mod syntax;
mod triage;
mod util;
mod verdict;
mod vet;

/// The binary's entry point, and no part of the library's interface.
#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use facade::{Reviewer, validate};
pub use finding::Severity;
pub use report::{AcceptedFinding, Format, Review, Status, Violation};
pub use verdict::Verdict;
