//! Tells a front end what is going on.

pub trait Progress: Sync {
    /// A quick stage has begun. Worth showing only while it lasts.
    fn stage(&self, _text: &str) {}

    /// A seat began or ended. Worth a line in a log, since seats take minutes.
    fn event(&self, _text: &str) {}
}

pub struct NoProgress;

impl Progress for NoProgress {}
