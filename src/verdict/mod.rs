//! The verdict and the score: pure functions of the accepted findings.

mod contract;
mod fail_on;
mod tally;

pub use contract::Contract;
pub use fail_on::FailOn;
pub use tally::{MergeClass, Tally, Verdict};
