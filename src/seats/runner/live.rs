//! Replies from models, through the store.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use super::dialogue::Dialogue;
use super::source::{ReplySource, SeatError};
use crate::code::mask::Masker;
use crate::code::text::{digest, shortened};
use crate::config::{Budget, Models};
use crate::forge;
use crate::model::{CallLimits, CodeAccess, Meter, Model, ModelError, ModelSpec};
use crate::process::{Cancel, Progress, platform};
use crate::record::Usage;
use crate::seats::seat::{Seat, SeatRole};
use crate::seats::tools::Toolbox;
use crate::store::{Store, StoredReply, ToolUse};

/// The models of a run, each opened once however many roles it serves.
pub struct Backends<'a> {
    models: &'a Models,
    opened: Vec<Backend<'a>>,
}

struct Backend<'a> {
    spec: &'a ModelSpec,
    model: Box<dyn Model>,
    /// Why it is not asked again.
    stopped: OnceLock<ModelError>,
}

/// What seats work in.
#[derive(Clone, Copy)]
pub struct SeatContext<'a> {
    pub masker: &'a Masker,
    pub toolbox: Option<&'a Toolbox<'a>>,
    /// Names the whole tree, for the key of a reply whose look-ups cannot be seen.
    pub tree: &'a str,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

pub struct Live<'a> {
    backends: &'a Backends<'a>,
    around: SeatContext<'a>,
    spending: Budget,
    store: Option<&'a Store>,
    deadline: Instant,
    meter: Meter,
    stored_replies: AtomicU64,
    export: OnceLock<Result<TempDir, ModelError>>,
}

impl<'a> Backends<'a> {
    /// Seat commands will run in `folder`. The masker learns every key.
    pub fn open(models: &'a Models, folder: &Path, masker: &mut Masker) -> Self {
        let mut opened: Vec<Backend> = Vec::new();
        for spec in [&models.review, &models.collect, &models.refute] {
            if opened.iter().all(|backend| backend.spec != spec) {
                let model = spec.open(folder, forge::token_policy());
                for key in model.keys() {
                    masker.learn(&key);
                }
                opened.push(Backend {
                    spec,
                    model,
                    stopped: OnceLock::new(),
                });
            }
        }
        Self { models, opened }
    }

    fn of(&self, role: SeatRole) -> &Backend<'a> {
        let spec = match role {
            SeatRole::Collect => &self.models.collect,
            SeatRole::Review | SeatRole::Skill | SeatRole::Bare | SeatRole::Judge { .. } => {
                &self.models.review
            }
            SeatRole::Refute { .. } => &self.models.refute,
        };
        self.opened
            .iter()
            .find(|backend| backend.spec == spec)
            .unwrap_or(&self.opened[0])
    }
}

impl<'a> Live<'a> {
    pub fn new(
        backends: &'a Backends,
        around: SeatContext<'a>,
        spending: Budget,
        store: Option<&'a Store>,
    ) -> Self {
        Self {
            backends,
            around,
            spending,
            store,
            deadline: Instant::now() + spending.time,
            meter: Meter::new(spending.caps),
            stored_replies: AtomicU64::new(0),
            export: OnceLock::new(),
        }
    }

    pub fn usage(&self) -> Usage {
        Usage {
            stored_replies: self.stored_replies.load(Ordering::Relaxed),
            ..self.meter.usage()
        }
    }

    /// Whether a limit that will pass stopped the run, so that the same command can finish it.
    pub fn can_resume(&self) -> bool {
        self.backends
            .opened
            .iter()
            .any(|it| matches!(it.stopped.get(), Some(ModelError::UsageLimit(_))))
    }

    fn key(&self, seat: &Seat, spec: &ModelSpec) -> String {
        let unseen = if spec.access() == CodeAccess::Tools {
            ""
        } else {
            self.around.tree
        };
        let tools = if self.around.toolbox.is_some() {
            "tools"
        } else {
            ""
        };
        digest([
            &spec.identity(),
            seat.role.name(),
            &seat.number.to_string(),
            &seat.prompt(),
            unseen,
            tools,
        ])
    }

    fn recall(&self, key: &str) -> Option<Result<Value, SeatError>> {
        let still_holds = |lookup: &ToolUse| {
            let result = self
                .around
                .toolbox
                .map(|toolbox| toolbox.call(&lookup.tool, &lookup.arguments));
            result.is_some_and(|result| digest([result]) == lookup.result)
        };
        match self.store.filter(|_| self.spending.use_cache)?.reply(key)? {
            StoredReply::Overflow(cause) => Some(Err(SeatError::Overflow(format!(
                "{cause}, then pass `--no-cache`"
            )))),
            StoredReply::Reply { reply, lookups } => lookups.iter().all(still_holds).then(|| {
                self.stored_replies.fetch_add(1, Ordering::Relaxed);
                Ok(self.around.masker.mask_json(reply))
            }),
        }
    }

    fn converse(
        &self,
        seat: &Seat,
        backend: &Backend,
    ) -> Result<(Value, Vec<ToolUse>), ModelError> {
        let SeatContext {
            masker,
            toolbox,
            cancel,
            ..
        } = self.around;
        let out_of_time = || {
            ModelError::Capped(
                format!("{} seconds", self.spending.time.as_secs()),
                "--max-time",
            )
        };
        if let Some(failure) = backend.stopped.get() {
            return Err(failure.clone());
        }
        if Instant::now() >= self.deadline || cancel.is_cancelled() {
            return Err(out_of_time());
        }
        self.around
            .progress
            .event(&format!("asking seat {}", seat.name));
        let access = backend.spec.access();
        let call = CallLimits {
            export: if access == CodeAccess::Export {
                self.export()?
            } else {
                None
            },
            deadline: self.deadline.min(Instant::now() + self.spending.seat_time),
            reply_bytes: self.spending.reply_bytes,
            meter: &self.meter,
            cancel,
        };
        let mut dialogue = Dialogue {
            model: backend.model.as_ref(),
            call,
            masker,
            toolbox: toolbox.filter(|_| access == CodeAccess::Tools),
            room: self.spending.lookup_bytes(),
            lookups: Vec::new(),
        };
        match dialogue.hold(seat) {
            Ok(reply) => Ok((reply, dialogue.lookups)),
            Err(ModelError::TimedOut) if call.deadline == self.deadline => Err(out_of_time()),
            Err(failure) => Err(failure),
        }
    }

    fn export(&self) -> Result<Option<&Path>, ModelError> {
        let Some(toolbox) = self.around.toolbox else {
            return Ok(None);
        };
        let export = self.export.get_or_init(|| {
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
        });
        export
            .as_ref()
            .map(|folder| Some(folder.path()))
            .map_err(ModelError::clone)
    }

    /// A server can say anything at any length; the advice is at the end.
    fn describe(&self, failure: &ModelError) -> String {
        let text = self.around.masker.mask(&failure.to_string()).into_owned();
        match text.rsplit_once("); ") {
            Some((cause, advice)) => {
                format!("{}); {}", shortened(cause, 300), shortened(advice, 300))
            }
            None => shortened(&text, 600),
        }
    }
}

impl ReplySource for Live<'_> {
    fn answer(&self, seat: &Seat) -> Result<Value, SeatError> {
        let backend = self.backends.of(seat.role);
        let key = self.key(seat, backend.spec);
        if let Some(stored) = self.recall(&key) {
            return stored;
        }
        let save = |outcome| {
            self.store
                .into_iter()
                .for_each(|store| store.save_reply(&key, StoredReply::clone(&outcome)))
        };
        let say = |what: &str| {
            if !self.around.cancel.is_cancelled() {
                self.around
                    .progress
                    .event(&format!("seat {} {what}", seat.name));
            }
        };
        match self.converse(seat, backend) {
            Ok((reply, lookups)) => {
                save(StoredReply::Reply {
                    reply: reply.clone(),
                    lookups,
                });
                say("answered");
                Ok(reply)
            }
            Err(failure @ ModelError::Overflow(_)) => {
                save(StoredReply::Overflow(self.describe(&failure)));
                say("has more to read than the model can hold");
                Err(SeatError::Overflow(self.describe(&failure)))
            }
            Err(failure) => {
                let cause = self.describe(&failure);
                if !failure.stops_the_model() || backend.stopped.set(failure).is_ok() {
                    say(&format!("failed: {cause}"));
                }
                Err(SeatError::Failed(cause))
            }
        }
    }

    fn jobs(&self) -> usize {
        self.spending.jobs
    }
}
