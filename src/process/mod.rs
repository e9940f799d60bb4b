//! Child processes, and stopping them.

mod cancel;
mod capture;
pub mod platform;
mod stream;

pub use cancel::Cancel;
pub use capture::{Bounds, Captured, RunError, capture};
pub use stream::{Exit, stream};
