//! Child processes: starting them, limiting what they inherit and take, and stopping them. Also what this
//! process tells of itself: its progress and its log.

mod cancel;
mod capture;
mod environment;
mod log_secrets;
mod pipes;
pub mod platform;
mod progress;
mod stream;
mod supervise;

pub use self::cancel::Cancel;
pub use self::capture::{Captured, ProcessLimits, RunError, capture};
pub use self::environment::{EnvironmentPolicy, MIN_SECRET_BYTES, VariableNames};
pub use self::log_secrets::{keep_out_of_log, masked_log_line};
pub use self::progress::{NoProgress, Progress};
pub use self::stream::{ProcessExit, stream};
pub use self::supervise::{Ending, Supervised, TreeLimits, supervise};
