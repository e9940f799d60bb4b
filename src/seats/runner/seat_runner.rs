//! The source of replies for one run, from its first seat to its last.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use super::backend::ReplyBackend;
use super::exchange::ExchangeReplies;
use super::live::LiveReplies;
use super::source::{ReplySource, SeatContext, SeatError};
use crate::code::error::Result;
use crate::code::text::estimate_tokens;
use crate::config::Budget;
use crate::record::{PendingSeat, Usage};
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;
use crate::store::Store;

/// Answers a run's seats, and counts what they cost.
pub struct SeatRunner<'a> {
    context: SeatContext<'a>,
    replies: RunReplies<'a>,
    /// The size of every prompt that was answered, and of its reply.
    bytes: AtomicUsize,
}

/// Where the replies of one run come from.
enum RunReplies<'a> {
    Live(Box<LiveReplies<'a>>),
    Exchange(ExchangeReplies),
    #[cfg(test)]
    Scripted(&'a crate::testing::ScriptedReplies),
}

/// How a run's seats ended. While one is awaited, whatever was made of the others is dropped.
pub enum SeatRun {
    Done(Spent),
    Waiting(Vec<PendingSeat>),
}

/// What a run's seats cost.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spent {
    pub usage: Usage,
    /// An estimate from the size of the prompts and the replies, whoever answered.
    pub estimated_tokens: u64,
    /// Whether a limit that will pass stopped the run, so that the same command can finish it.
    pub can_resume: bool,
}

impl<'a> SeatRunner<'a> {
    /// Starts the clock and the meter. Replies from models are kept in `store`.
    pub fn start(
        backend: ReplyBackend<'a>,
        context: SeatContext<'a>,
        budget: Budget,
        store: Option<&'a Store>,
    ) -> Result<Self> {
        let replies = match backend {
            ReplyBackend::Models(models) => {
                RunReplies::Live(Box::new(LiveReplies::new(models, budget, store)))
            }
            ReplyBackend::Exchange(folder) => {
                RunReplies::Exchange(ExchangeReplies::open(folder, budget.reply_bytes)?)
            }
            #[cfg(test)]
            ReplyBackend::Scripted(script) => RunReplies::Scripted(script),
        };
        Ok(Self {
            context,
            replies,
            bytes: AtomicUsize::new(0),
        })
    }

    /// The repository as the seats may see it.
    pub fn toolbox(&self) -> Option<&Toolbox<'a>> {
        self.context.toolbox.as_ref()
    }

    /// Ends the run. In an exchange folder, this writes the prompts that lack a reply.
    pub fn finish(self) -> Result<SeatRun> {
        self.context.cancel.check()?;
        let mut spent = Spent {
            estimated_tokens: estimate_tokens(self.bytes.into_inner()) as u64,
            ..Spent::default()
        };
        match self.replies {
            RunReplies::Live(live) => {
                spent.usage = live.usage();
                spent.can_resume = live.can_resume();
            }
            RunReplies::Exchange(exchange) => {
                let pending = exchange.publish(&self.context)?;
                if !pending.is_empty() {
                    return Ok(SeatRun::Waiting(pending));
                }
            }
            #[cfg(test)]
            RunReplies::Scripted(script) => {
                if script.is_waiting() {
                    return Ok(SeatRun::Waiting(Vec::new()));
                }
            }
        }
        Ok(SeatRun::Done(spent))
    }
}

impl ReplySource for SeatRunner<'_> {
    fn answer(&self, seat: &Seat) -> std::result::Result<Value, SeatError> {
        let reply = match &self.replies {
            RunReplies::Live(live) => live.answer(seat, &self.context)?,
            RunReplies::Exchange(exchange) => exchange.answer(seat, &self.context)?,
            #[cfg(test)]
            RunReplies::Scripted(script) => script.answer(seat)?,
        };
        let prompt_bytes = seat.prompt().len();
        self.bytes
            .fetch_add(prompt_bytes + reply.to_string().len(), Ordering::Relaxed);
        Ok(reply)
    }

    fn jobs(&self) -> usize {
        match &self.replies {
            RunReplies::Live(live) => live.jobs(),
            _ => 1,
        }
    }

    fn is_waiting(&self) -> bool {
        match &self.replies {
            RunReplies::Live(_) => false,
            RunReplies::Exchange(exchange) => exchange.is_waiting(),
            #[cfg(test)]
            RunReplies::Scripted(script) => script.is_waiting(),
        }
    }
}
