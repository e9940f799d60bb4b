//! What every job shares: running seats, and carrying out what vetting asks for.

mod progress;
mod runner;

pub use progress::{Progress, Silent};
pub use runner::Runner;
