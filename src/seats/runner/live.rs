//! Replies from models. The store is tried first, and keeps each new reply.

use std::fmt::Display;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;
use tracing::debug;

use super::dialogue::Dialogue;
use super::open_models::{OpenModel, OpenModels};
use super::source::{SeatContext, SeatError};
use super::stored::{reply_key, still_valid};
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::config::Budget;
use crate::model::{CallLimits, CodeAccess, Meter, ModelError};
use crate::process::platform;
use crate::record::Usage;
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;
use crate::store::{Store, StoredReply, ToolUse};

/// The most characters of a failure's cause, and of its advice, that are shown.
const MAX_FAILURE_CHARS: usize = 300;

/// Asks models, within the run's caps, for the replies that the store lacks.
pub(super) struct LiveReplies<'a> {
    models: OpenModels<'a>,
    budget: Budget,
    store: Option<&'a Store>,
    deadline: Instant,
    meter: Meter,
    /// How many seats were answered from the store.
    stored_replies: AtomicU64,
    /// The masked copy of the head that agents start in, made when first needed.
    export: OnceLock<Result<TempDir, ModelError>>,
}

impl<'a> LiveReplies<'a> {
    /// Starts the clock and the meter.
    pub fn new(models: OpenModels<'a>, budget: Budget, store: Option<&'a Store>) -> Self {
        Self {
            models,
            budget,
            store,
            deadline: Instant::now() + budget.time,
            meter: Meter::new(budget.caps),
            stored_replies: AtomicU64::new(0),
            export: OnceLock::new(),
        }
    }

    /// The seat's stored reply, or else its model's.
    pub fn answer(&self, seat: &Seat, context: &SeatContext) -> Result<Value, SeatError> {
        let model = self.models.for_role(seat.role);
        let key = reply_key(seat, model.spec, context);
        if let Some(stored) = self.recall(seat, &key, context) {
            return stored;
        }
        match self.converse(seat, model, context) {
            Ok((reply, lookups)) => {
                let stored = StoredReply::Reply {
                    reply: reply.clone(),
                    lookups,
                };
                self.save(&key, stored);
                announce(seat, "answered", context);
                Ok(reply)
            }
            Err(failure @ ModelError::Overflow(_)) => {
                let cause = describe(&failure, context.masker);
                self.save(&key, StoredReply::Overflow(cause.clone()));
                announce(seat, "has more to read than the model can hold", context);
                Err(SeatError::Overflow(cause))
            }
            Err(failure) => {
                let cause = describe(&failure, context.masker);
                // A failure that stops the model is announced once, and not for every seat.
                let is_repeat = failure.stops_the_model() && model.stopped.set(failure).is_err();
                if !is_repeat {
                    announce(seat, &format!("failed: {cause}"), context);
                }
                Err(SeatError::Failed(cause))
            }
        }
    }

    /// How many seats may be under way at once.
    pub fn jobs(&self) -> usize {
        self.budget.jobs
    }

    /// What has been spent so far.
    pub fn usage(&self) -> Usage {
        Usage {
            stored_replies: self.stored_replies.load(Ordering::Relaxed),
            ..self.meter.usage()
        }
    }

    /// Whether a limit that will pass stopped the run, so that the same command can finish it.
    pub fn can_resume(&self) -> bool {
        self.models.reached_a_usage_limit()
    }

    /// What this prompt got before, if that still holds.
    fn recall(
        &self,
        seat: &Seat,
        key: &str,
        context: &SeatContext,
    ) -> Option<Result<Value, SeatError>> {
        let Some(store) = self.store else {
            debug!(seat = seat.name, "no stored reply: this run has no store");
            return None;
        };
        if !self.budget.use_cache {
            debug!(seat = seat.name, "no stored reply: `--no-cache` is set");
            return None;
        }
        match still_valid(store, key, seat, context.toolbox.as_ref())? {
            StoredReply::Overflow(cause) => {
                let cause = format!("{cause}, then pass `--no-cache`");
                Some(Err(SeatError::Overflow(cause)))
            }
            StoredReply::Reply { reply, .. } => {
                self.stored_replies.fetch_add(1, Ordering::Relaxed);
                Some(Ok(context.masker.mask_json(reply)))
            }
        }
    }

    fn save(&self, key: &str, outcome: StoredReply) {
        if let Some(store) = self.store {
            store.save_reply(key, outcome);
        }
    }

    /// The model's reply, and the look-ups that it made on the way.
    fn converse(
        &self,
        seat: &Seat,
        open: &OpenModel,
        context: &SeatContext,
    ) -> Result<(Value, Vec<ToolUse>), ModelError> {
        if let Some(failure) = open.stopped.get() {
            return Err(failure.clone());
        }
        if Instant::now() >= self.deadline || context.cancel.is_cancelled() {
            return Err(self.out_of_time());
        }
        context
            .progress
            .event(&format!("asking seat {}", seat.name));

        // A model reads the repository through our tools, from an export, or not at all.
        let mut toolbox = None;
        let mut export = None;
        match (&context.toolbox, open.spec.access()) {
            (Some(head), CodeAccess::Tools) => toolbox = Some(head),
            (Some(head), CodeAccess::Export) => export = Some(self.export(head)?),
            _ => {}
        }
        let limits = CallLimits {
            export,
            deadline: self.deadline.min(Instant::now() + self.budget.seat_time),
            reply_bytes: self.budget.reply_bytes,
            meter: &self.meter,
            cancel: context.cancel,
        };
        let mut dialogue = Dialogue {
            model: open.model.as_ref(),
            limits,
            masker: context.masker,
            toolbox,
            room: self.budget.lookup_bytes(),
            lookups: Vec::new(),
        };
        match dialogue.run(seat) {
            Ok(reply) => Ok((reply, dialogue.lookups)),
            Err(ModelError::TimedOut) if limits.deadline == self.deadline => {
                Err(self.out_of_time())
            }
            Err(failure) => Err(failure),
        }
    }

    fn out_of_time(&self) -> ModelError {
        ModelError::Capped(
            format!("{} seconds", self.budget.time.as_secs()),
            "--max-time",
        )
    }

    /// The folder of the export, which the first caller writes.
    fn export(&self, toolbox: &Toolbox) -> Result<&Path, ModelError> {
        match self
            .export
            .get_or_init(|| export_to_private_folder(toolbox))
        {
            Ok(folder) => Ok(folder.path()),
            Err(failure) => Err(failure.clone()),
        }
    }
}

fn export_to_private_folder(toolbox: &Toolbox) -> Result<TempDir, ModelError> {
    let folder = platform::private_folder().map_err(cannot_export)?;
    toolbox.export(folder.path()).map_err(cannot_export)?;
    Ok(folder)
}

fn cannot_export(cause: impl Display) -> ModelError {
    ModelError::Other(format!(
        "the code cannot be exported ({cause}); check TMPDIR"
    ))
}

/// Tells the user how a seat ended, unless they have cancelled the run.
fn announce(seat: &Seat, what: &str, context: &SeatContext) {
    if !context.cancel.is_cancelled() {
        context
            .progress
            .event(&format!("seat {} {what}", seat.name));
    }
}

/// Words a failure, masked and bounded. A server can say anything at any length, so the advice that
/// follows its words is shortened apart from them.
fn describe(failure: &ModelError, masker: &Masker) -> String {
    let text = masker.mask(&failure.to_string()).into_owned();
    let Some((cause, advice)) = text.rsplit_once("); ") else {
        return shortened(&text, 2 * MAX_FAILURE_CHARS);
    };
    let cause = shortened(cause, MAX_FAILURE_CHARS);
    let advice = shortened(advice, MAX_FAILURE_CHARS);
    format!("{cause}); {advice}")
}
