//! Asks a seat. Everything that goes to a model, or comes back, passes through the masker here.

use std::time::{Duration, Instant};

use super::Progress;
use crate::mask::Masker;
use crate::model::{Answer, Call, Conversation, Failure, Meter, Model, Turn};
use crate::process::Cancel;
use crate::seats::{Reply, Seat};
use crate::util::shortened;

pub struct Runner<'a> {
    pub model: &'a dyn Model,
    pub masker: &'a Masker,
    pub seat_timeout: Duration,
    pub reply_bytes: u64,
    pub meter: &'a Meter,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

impl Runner<'_> {
    /// The seat's reply, or the masked reason that there is none.
    pub fn ask<R: Reply>(&self, seat: &Seat) -> Result<R, String> {
        self.progress.event(&format!("asking seat {}", seat.name));
        let outcome = self.converse(seat).map_err(|failure| self.describe(&failure));
        match &outcome {
            _ if self.cancel.is_cancelled() => {}
            Ok(_) => self.progress.event(&format!("seat {} answered", seat.name)),
            Err(reason) => self.progress.event(&format!("seat {} failed: {reason}", seat.name)),
        }
        outcome
    }

    /// An invalid reply gets one repair.
    fn converse<R: Reply>(&self, seat: &Seat) -> Result<R, Failure> {
        let deadline = Instant::now() + self.seat_timeout;
        let call = Call {
            deadline,
            reply_bytes: self.reply_bytes,
            export: None,
            meter: self.meter,
            cancel: self.cancel,
        };
        let mut conversation = Conversation {
            role: R::ROLE,
            instructions: seat.instructions.clone(),
            shared: String::new(),
            tools: Vec::new(),
            turns: vec![Turn::User(self.masked(&seat.material))],
        };
        let first = self.model.ask(&conversation, &call)?.text;
        let problem = match R::parse(&first) {
            Ok(reply) => return Ok(reply),
            Err(problem) => self.masked(&problem),
        };
        let repair = format!(
            "That reply cannot be used: {problem}. Send the whole JSON object again, and nothing else."
        );
        conversation.turns.extend([
            Turn::Assistant(Answer { text: self.masked(&first), ..Answer::default() }),
            Turn::User(repair),
        ]);
        R::parse(&self.model.ask(&conversation, &call)?.text).map_err(|problem| {
            Failure::Other(format!(
                "its reply was invalid, also after a repair ({problem}); try a stronger model"
            ))
        })
    }

    /// A server can say anything at any length; the advice is at the end.
    fn describe(&self, failure: &Failure) -> String {
        let text = self.masked(&failure.to_string());
        match text.rsplit_once("); ") {
            Some((cause, advice)) => {
                format!("{}); {}", shortened(cause, 300), shortened(advice, 300))
            }
            None => shortened(&text, 600),
        }
    }

    fn masked(&self, text: &str) -> String {
        self.masker.mask(text).into_owned()
    }
}
