//! Stopping a run from another thread.

use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::platform;
use crate::code::error::{Error, Result};

/// Stops a run: kills its children at once, and makes every wait return. The run then unwinds
/// normally, so its temporary files are removed.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    cancelled: bool,
    children: Vec<u32>,
}

/// Keeps a child within reach of [`Cancel::cancel`] until dropped.
pub(super) struct Tracked<'a> {
    cancel: &'a Cancel,
    id: u32,
}

impl Cancel {
    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        state.children.iter().copied().for_each(platform::kill_tree);
    }

    pub fn is_cancelled(&self) -> bool {
        self.state().cancelled
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::interrupted())
        } else {
            Ok(())
        }
    }

    /// Waits for a message. `None` once the deadline passes, the sender goes or the run is stopped.
    pub fn receive<T>(&self, from: &Receiver<T>, deadline: Instant) -> Option<T> {
        const POLL: Duration = Duration::from_millis(50);
        while !self.is_cancelled() {
            match from.recv_timeout(deadline.checked_duration_since(Instant::now())?.min(POLL)) {
                Ok(message) => return Some(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        None
    }

    /// Sleeps, unless the run is stopped.
    pub fn sleep(&self, time: Duration) {
        let (_sender, never) = std::sync::mpsc::channel::<()>();
        self.receive(&never, Instant::now() + time);
    }

    /// Starts a child with all three streams piped. The lock is held, so no child slips past.
    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<(Child, Tracked<'_>)> {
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
        Ok((child, Tracked { cancel: self, id }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Tracked<'_> {
    fn drop(&mut self) {
        self.cancel.state().children.retain(|&id| id != self.id);
    }
}
