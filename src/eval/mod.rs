//! Measures reviews against labelled changes.
//!
//! Each *case* is a past change with its known problems, the *labels*. The change is reviewed, either
//! by the whole pipeline or by the bare model, and the comments are paired one to one with the labels.
//! A pair needs either a judge's word or nearby lines.
//!
//! A true comment that nobody labelled counts as unmatched, and nearby lines need not hold the same problem.

mod bare;
mod case_run;
mod cases;
mod matching;
mod mine;
mod request;
mod run;
mod score;

pub use self::mine::{MineOutcome, MineRequest, MinedCases, mine};
pub use self::request::{EvalOutcome, EvalRequest};
pub use self::run::run;
