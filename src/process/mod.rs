//! Child processes, and stopping them.

mod cancel;
mod capture;
pub mod platform;
mod progress;
mod stream;

pub use self::cancel::Cancel;
pub use self::capture::{Captured, ProcessLimits, RunError, capture};
pub use self::progress::{NoProgress, Progress};
pub use self::stream::{ProcessExit, stream};
