//! Who answers a run's seats, and how the run stands once they have.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;

use super::exchange::Exchange;
use super::live::{Backends, Live, SeatContext};
use super::source::{ReplySource, SeatError};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::config::{Budget, Models};
use crate::record::{PendingSeat, Usage};
use crate::seats::seat::Seat;
use crate::store::Store;

/// Who is to answer the seats.
#[derive(Debug, Clone, Default)]
pub enum SeatMode {
    /// The configured models, if any.
    #[default]
    Ask,
    Exchange(PathBuf),
    /// Nobody: only the plan is wanted.
    DryRun,
}

pub enum ReplyBackend<'a> {
    Models(Backends<'a>),
    Exchange(&'a Path),
}

pub enum SeatRun<T> {
    Done {
        result: T,
        usage: Usage,
        /// The bytes of the prompts and replies ÷ 4, whoever answered.
        estimated_tokens: u64,
        /// Whether a limit that will pass stopped the run, so that the same command can finish it.
        can_resume: bool,
    },
    Waiting(Vec<PendingSeat>),
}

impl SeatMode {
    /// What a record names as its model.
    pub fn answerer_name(&self, models: Option<&Models>) -> Option<String> {
        match self {
            Self::Exchange(_) => Some("exchange".to_owned()),
            Self::Ask | Self::DryRun => models.map(|models| models.review.to_string()),
        }
    }
}

impl<'a> ReplyBackend<'a> {
    /// `None` if nobody is to be asked. Seat commands run in `folder`; the masker learns each key.
    pub fn open(
        mode: &'a SeatMode,
        models: Option<&'a Models>,
        folder: &Path,
        masker: &mut Masker,
    ) -> Option<Self> {
        match mode {
            SeatMode::Ask => Some(Self::Models(Backends::open(models?, folder, masker))),
            SeatMode::Exchange(folder) => Some(Self::Exchange(folder)),
            SeatMode::DryRun => None,
        }
    }

    /// Does `work`, whose result is dropped if it still awaits a reply.
    pub fn sit<T>(
        &self,
        around: SeatContext,
        spending: Budget,
        store: Option<&Store>,
        work: impl FnOnce(&dyn ReplySource) -> T,
    ) -> Result<SeatRun<T>> {
        let work = |seating: &dyn ReplySource| {
            let counted = CountingSource {
                seating,
                bytes: AtomicU64::new(0),
            };
            (work(&counted), counted.bytes.into_inner().div_ceil(4))
        };
        match self {
            Self::Models(backends) => {
                let live = Live::new(backends, around, spending, store);
                let (result, estimated_tokens) = work(&live);
                Ok(SeatRun::Done {
                    result,
                    estimated_tokens,
                    usage: live.usage(),
                    can_resume: live.can_resume(),
                })
            }
            Self::Exchange(folder) => {
                let exchange = Exchange::open(folder, around, spending.reply_bytes)?;
                let (result, estimated_tokens) = work(&exchange);
                Ok(match exchange.publish()? {
                    pending if !pending.is_empty() => SeatRun::Waiting(pending),
                    _ => SeatRun::Done {
                        result,
                        estimated_tokens,
                        usage: Usage::default(),
                        can_resume: false,
                    },
                })
            }
        }
    }
}

struct CountingSource<'a> {
    seating: &'a dyn ReplySource,
    bytes: AtomicU64,
}

impl ReplySource for CountingSource<'_> {
    fn answer(&self, seat: &Seat) -> std::result::Result<Value, SeatError> {
        let reply = self.seating.answer(seat)?;
        let bytes = seat.instructions.len()
            + seat.shared.len()
            + seat.material.len()
            + reply.to_string().len();
        self.bytes.fetch_add(bytes as u64, Ordering::Relaxed);
        Ok(reply)
    }

    fn jobs(&self) -> usize {
        self.seating.jobs()
    }

    fn is_waiting(&self) -> bool {
        self.seating.is_waiting()
    }
}
