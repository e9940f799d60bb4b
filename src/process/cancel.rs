//! Stopping a run from another thread.

use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::platform;
use crate::code::error::{Error, Result};

/// How often a wait looks whether the run was cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Stops a run: kills its children at once, and makes every wait return. The run then unwinds
/// normally, so its temporary files are removed.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<Mutex<CancelState>>);

/// The state that all clones of a [`Cancel`] share.
#[derive(Debug, Default)]
struct CancelState {
    cancelled: bool,
    /// The process ids of the children that are running.
    children: Vec<u32>,
}

/// Keeps a child within reach of [`Cancel::cancel`] until dropped.
pub(super) struct TrackedChild<'a> {
    cancel: &'a Cancel,
    id: u32,
}

impl Cancel {
    /// Stops the run, and kills its children.
    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        for &id in &state.children {
            platform::kill_tree(id);
        }
    }

    /// Whether the run has been stopped.
    pub fn is_cancelled(&self) -> bool {
        self.state().cancelled
    }

    /// Fails with an interruption if the run has been stopped.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::interrupted())
        } else {
            Ok(())
        }
    }

    /// Waits for a message. `None` once the deadline passes, the sender goes or the run is stopped.
    pub fn receive<T>(&self, receiver: &Receiver<T>, deadline: Instant) -> Option<T> {
        while !self.is_cancelled() {
            let time_left = deadline.checked_duration_since(Instant::now())?;
            match receiver.recv_timeout(time_left.min(POLL_INTERVAL)) {
                Ok(message) => return Some(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        None
    }

    /// Sleeps, unless the run is stopped.
    pub fn sleep(&self, time: Duration) {
        // Nothing is ever sent, so only the time or a cancellation ends the wait.
        let (_sender, never) = std::sync::mpsc::channel::<()>();
        self.receive(&never, Instant::now() + time);
    }

    /// Starts a child with all three streams piped. The lock is held, so no child slips past.
    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<(Child, TrackedChild<'_>)> {
        let mut state = self.state();
        if state.cancelled {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let id = child.id();
        state.children.push(id);
        Ok((child, TrackedChild { cancel: self, id }))
    }

    fn state(&self) -> MutexGuard<'_, CancelState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for TrackedChild<'_> {
    fn drop(&mut self) {
        self.cancel.state().children.retain(|&id| id != self.id);
    }
}
