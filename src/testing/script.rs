//! A source of replies that a test writes.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use crate::seats::{ReplySource, Seat, SeatError};

type Script = dyn Fn(&Seat) -> Result<Value, SeatError> + Send + Sync;

/// Answers each seat with a function, and remembers which seats were asked.
pub struct ScriptedReplies {
    script: Box<Script>,
    asked: Mutex<Vec<Seat>>,
    is_waiting: AtomicBool,
}

impl ScriptedReplies {
    pub fn new(script: impl Fn(&Seat) -> Result<Value, SeatError> + Send + Sync + 'static) -> Self {
        Self {
            script: Box::new(script),
            asked: Mutex::default(),
            is_waiting: AtomicBool::new(false),
        }
    }

    /// The seats that were asked, in order.
    pub fn asked(&self) -> Vec<Seat> {
        self.asked.lock().unwrap().clone()
    }

    /// The names of those seats.
    pub fn names(&self) -> Vec<String> {
        self.asked().into_iter().map(|seat| seat.name).collect()
    }
}

impl ReplySource for ScriptedReplies {
    fn answer(&self, seat: &Seat) -> Result<Value, SeatError> {
        self.asked.lock().unwrap().push(seat.clone());
        let reply = (self.script)(seat);
        self.is_waiting
            .fetch_or(reply == Err(SeatError::Pending), Ordering::Relaxed);
        seat.role
            .validate(&reply?.to_string())
            .map_err(SeatError::Failed)
    }

    fn is_waiting(&self) -> bool {
        self.is_waiting.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for ScriptedReplies {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("ScriptedReplies")
    }
}
