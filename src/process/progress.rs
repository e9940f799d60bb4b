//! Tells a front end what is going on.

/// A front end that shows the user what a run is doing.
pub trait Progress: Sync {
    /// Reports that a quick stage has begun. It is worth showing only while it lasts.
    fn stage(&self, _text: &str) {}

    /// Reports that a seat began or ended. That is worth a line in a log, since seats take minutes.
    fn event(&self, _text: &str) {}
}

/// A [`Progress`] that shows nothing.
pub struct NoProgress;

impl Progress for NoProgress {}
