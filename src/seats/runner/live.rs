//! Replies from models, through the store.
//!
//! A reply is stored under a key of all that shaped it: the model, the role and the prompt. For a
//! model with tools, each look-up is stored too, and the reply is reused only while every look-up
//! gives the same result. For one whose look-ups cannot be seen, the key names the whole tree.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;
use tracing::debug;

use super::dialogue::Dialogue;
use super::source::{SeatContext, SeatError};
use crate::code::mask::Masker;
use crate::code::text::{digest, shortened};
use crate::config::{Budget, Models};
use crate::forge;
use crate::model::{CallLimits, CodeAccess, Meter, Model, ModelError, ModelSpec};
use crate::process::platform;
use crate::record::Usage;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;
use crate::store::{Store, StoredReply, ToolUse};

/// The most characters of a failure's cause, and of its advice, that are shown.
const MAX_FAILURE_CHARS: usize = 300;

/// The models of a run, each opened once however many roles it serves.
pub struct OpenModels<'a> {
    roles: &'a Models,
    opened: Vec<OpenModel<'a>>,
}

struct OpenModel<'a> {
    spec: &'a ModelSpec,
    model: Box<dyn Model>,
    /// The failure after which it is not asked again.
    stopped: OnceLock<ModelError>,
}

/// Asks models, within the run's caps, for the replies that the store lacks.
pub(super) struct LiveReplies<'a> {
    models: OpenModels<'a>,
    budget: Budget,
    store: Option<&'a Store>,
    deadline: Instant,
    meter: Meter,
    stored_replies: AtomicU64,
    /// The masked copy of the head that agents start in, made when first needed.
    export: OnceLock<Result<TempDir, ModelError>>,
}

impl<'a> OpenModels<'a> {
    /// Seat commands will run in `folder`. The masker learns every key.
    pub fn open(roles: &'a Models, folder: &Path, masker: &mut Masker) -> Self {
        let mut opened: Vec<OpenModel> = Vec::new();
        for spec in [&roles.review, &roles.collect, &roles.refute] {
            if opened.iter().any(|open| open.spec == spec) {
                continue;
            }
            let model = spec.open(folder, forge::token_policy());
            for key in model.keys() {
                masker.learn(&key);
            }
            opened.push(OpenModel {
                spec,
                model,
                stopped: OnceLock::new(),
            });
        }
        Self { roles, opened }
    }

    fn for_role(&self, role: SeatRole) -> &OpenModel<'a> {
        let spec = match role {
            SeatRole::Collect => &self.roles.collect,
            SeatRole::Refute { .. } => &self.roles.refute,
            SeatRole::Review | SeatRole::Skill | SeatRole::Bare | SeatRole::Judge { .. } => {
                &self.roles.review
            }
        };
        self.opened
            .iter()
            .find(|open| open.spec == spec)
            .unwrap_or(&self.opened[0])
    }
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
        log_key_parts(seat, model.spec, context);
        if let Some(stored) = self.recall(seat, &key, context) {
            return stored;
        }
        match self.converse(seat, model, context) {
            Ok((reply, lookups)) => {
                self.save(
                    &key,
                    StoredReply::Reply {
                        reply: reply.clone(),
                        lookups,
                    },
                );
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
        let mut stops = self
            .models
            .opened
            .iter()
            .filter_map(|open| open.stopped.get());
        stops.any(|failure| matches!(failure, ModelError::UsageLimit(_)))
    }

    /// What this prompt got before, if that still holds.
    fn recall(
        &self,
        seat: &Seat,
        key: &str,
        context: &SeatContext,
    ) -> Option<Result<Value, SeatError>> {
        let name = seat.name.as_str();
        let Some(store) = self.store else {
            debug!(seat = name, "no stored reply: this run has no store");
            return None;
        };
        if !self.budget.use_cache {
            debug!(seat = name, "no stored reply: `--no-cache` is set");
            return None;
        }
        match store.reply(key) {
            None => {
                debug!(
                    seat = name,
                    "no stored reply: this model has not answered this prompt"
                );
                None
            }
            Some(StoredReply::Overflow(cause)) => {
                debug!(
                    seat = name,
                    "this prompt is stored as too long for the model"
                );
                Some(Err(SeatError::Overflow(format!(
                    "{cause}, then pass `--no-cache`"
                ))))
            }
            Some(StoredReply::Reply { reply, lookups }) => {
                let toolbox = context.toolbox.as_ref();
                if let Some(stale) = lookups
                    .iter()
                    .find(|lookup| !gives_the_same(lookup, toolbox))
                {
                    debug!(
                        seat = name,
                        tool = stale.tool,
                        arguments = %stale.arguments,
                        "the stored reply is stale: code that it looked up has changed"
                    );
                    return None;
                }
                debug!(seat = name, "the stored reply is used");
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

        let mut toolbox = None;
        let mut export = None;
        match (&context.toolbox, open.spec.access()) {
            (Some(head), CodeAccess::Tools) => toolbox = Some(head),
            (Some(head), CodeAccess::Export) => export = Some(self.export(head)?),
            _ => {}
        }
        let call = CallLimits {
            export,
            deadline: self.deadline.min(Instant::now() + self.budget.seat_time),
            reply_bytes: self.budget.reply_bytes,
            meter: &self.meter,
            cancel: context.cancel,
        };
        let mut dialogue = Dialogue {
            model: open.model.as_ref(),
            call,
            masker: context.masker,
            toolbox,
            room: self.budget.lookup_bytes(),
            lookups: Vec::new(),
        };
        match dialogue.hold(seat) {
            Ok(reply) => Ok((reply, dialogue.lookups)),
            Err(ModelError::TimedOut) if call.deadline == self.deadline => Err(self.out_of_time()),
            Err(failure) => Err(failure),
        }
    }

    fn out_of_time(&self) -> ModelError {
        ModelError::Capped(
            format!("{} seconds", self.budget.time.as_secs()),
            "--max-time",
        )
    }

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

fn reply_key(seat: &Seat, spec: &ModelSpec, context: &SeatContext) -> String {
    let tools = if context.toolbox.is_some() {
        "tools"
    } else {
        ""
    };
    let number = seat.number.to_string();
    digest([
        &spec.identity(),
        seat.role.name(),
        &number,
        &seat.prompt(),
        tree_in_key(spec, context),
        tools,
    ])
}

/// Logs a short digest of each part of a reply's key, so that two runs' logs show which part differs.
fn log_key_parts(seat: &Seat, spec: &ModelSpec, context: &SeatContext) {
    let short = |part: &str| format!("{:.8}", digest([part]));
    debug!(
        seat = seat.name,
        model = %short(&spec.identity()),
        instructions = %short(&seat.instructions),
        shared = %short(&seat.shared),
        files = %short(&seat.material),
        tree = %short(tree_in_key(spec, context)),
        "a reply's key"
    );
}

/// The whole tree, for a model that may have read any of it unseen.
fn tree_in_key<'a>(spec: &ModelSpec, context: &'a SeatContext) -> &'a str {
    if spec.access() == CodeAccess::Tools {
        ""
    } else {
        &context.tree
    }
}

/// Whether a stored look-up has the same result on the present code.
fn gives_the_same(lookup: &ToolUse, toolbox: Option<&Toolbox>) -> bool {
    toolbox.is_some_and(|toolbox| {
        digest([toolbox.call(&lookup.tool, &lookup.arguments)]) == lookup.result
    })
}

fn export_to_private_folder(toolbox: &Toolbox) -> Result<TempDir, ModelError> {
    let failure = |cause: String| {
        ModelError::Other(format!(
            "the code cannot be exported ({cause}); check TMPDIR"
        ))
    };
    let folder = platform::private_folder().map_err(|error| failure(error.to_string()))?;
    toolbox
        .export(folder.path())
        .map_err(|error| failure(error.to_string()))?;
    Ok(folder)
}

fn announce(seat: &Seat, what: &str, context: &SeatContext) {
    if !context.cancel.is_cancelled() {
        context
            .progress
            .event(&format!("seat {} {what}", seat.name));
    }
}

/// A failure, masked and bounded. A server can say anything at any length; the advice is at the end.
fn describe(failure: &ModelError, masker: &Masker) -> String {
    let text = masker.mask(&failure.to_string()).into_owned();
    match text.rsplit_once("); ") {
        Some((cause, advice)) => {
            format!(
                "{}); {}",
                shortened(cause, MAX_FAILURE_CHARS),
                shortened(advice, MAX_FAILURE_CHARS)
            )
        }
        None => shortened(&text, 2 * MAX_FAILURE_CHARS),
    }
}
