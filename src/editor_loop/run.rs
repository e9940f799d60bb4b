//! One run of a loop: turn after turn, saving each, up to an end, a pause or a wait.

use std::num::NonZeroU64;
use std::path::Path;

use super::editor::{Editor, Said, Turn};
use super::ledger::State;
use super::state::LoopState;
use super::{LoopCommand, LoopOutcome, LoopRequest, pass};
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::config::ConfigLayer;
use crate::git::ScopeMode;
use crate::model::Caps;
use crate::process::{Cancel, Progress};
use crate::record::{Decision, Handoff, Status, Waiting};
use crate::review::{self, LoopPass, Purpose, WorkDigest};
use crate::seats::SeatMode;
use crate::store::{LoopFiles, LoopLock, today};

pub(super) struct Run<'a> {
    request: &'a LoopRequest,
    files: &'a LoopFiles<'a>,
    lock: &'a LoopLock,
    session: LoopState,
    root: &'a Path,
    editor: Editor,
    /// What this run's passes have left of the caps; `None` before the first.
    left: Option<Caps>,
    /// What the last pass read, until the Editor has had its turn at it.
    read: Option<WorkDigest>,
    progress: &'a dyn Progress,
    cancel: &'a Cancel,
}

impl<'a> Run<'a> {
    pub fn new(
        request: &'a LoopRequest,
        files: &'a LoopFiles,
        lock: &'a LoopLock,
        session: LoopState,
        root: &'a Path,
        progress: &'a dyn Progress,
        cancel: &'a Cancel,
    ) -> Self {
        let editor = request.editor.clone();
        Self {
            request,
            files,
            lock,
            session,
            root,
            editor,
            left: None,
            read: None,
            progress,
            cancel,
        }
    }

    pub fn obey(mut self) -> Result<LoopOutcome> {
        match self.carry_out() {
            // A killed child can make any step fail, so the cause is not asked.
            Err(_) if self.cancel.is_cancelled() && self.request.order != LoopCommand::Status => {
                // An approval that could not be checked is not repeated.
                self.session.ledger.withdraw_approval();
                self.session.ledger.stop();
                self.hand_off()
            }
            outcome => outcome,
        }
    }

    fn carry_out(&mut self) -> Result<LoopOutcome> {
        self.check_approval()?;
        let ledger = &mut self.session.ledger;
        match &self.request.order {
            LoopCommand::Status => return self.hand_off(),
            LoopCommand::Stop => ledger.stop(),
            LoopCommand::Run => ledger.resume(),
            LoopCommand::Relay(_) if matches!(ledger.state(), State::NeedsUser(all) if !all.is_empty()) =>
            {
                let help = "have them run `proofmark loop` with `--answer` in a terminal";
                return Err(Error::usage("only the user can rule on an exemption", help));
            }
            LoopCommand::Answer(said) | LoopCommand::Relay(said) | LoopCommand::Record(said) => {
                if !ledger.hear(&Masker::default().mask(said)) {
                    return Err(Error::usage(
                        "this loop has no question for the user",
                        "run it without an answer",
                    ));
                }
            }
        }
        if let LoopCommand::Record(_) = self.request.order {
            return self.save().and_then(|()| self.hand_off());
        }
        loop {
            let waiting = match self.session.ledger.state() {
                State::ReviewersTurn => self.review()?,
                State::EditorsTurn => self.edit()?,
                _ => return self.hand_off(),
            };
            if let Some(outcome) = waiting {
                return Ok(outcome);
            }
        }
    }

    /// An approval holds only for the bytes that were read. The report says so before all else.
    fn check_approval(&mut self) -> Result<()> {
        if let State::Approved(_) = self.session.ledger.state() {
            let request = self.reviewer()?;
            let artifact = review::digest_work(&request.scope, &request.settings, self.cancel)?;
            self.session.ledger.compare(&artifact.digest);
        }
        if *self.session.ledger.state() == State::Superseded {
            self.hand_off()?;
        }
        Ok(())
    }

    fn review(&mut self) -> Result<Option<LoopOutcome>> {
        let mut request = self.reviewer()?;
        if let Some(Caps { requests, tokens }) = self.left {
            let (max_requests, max_tokens) = (NonZeroU64::new(requests), NonZeroU64::new(tokens));
            if max_requests.is_none() || max_tokens.is_none() {
                let flag = if max_requests.is_none() {
                    "--max-requests"
                } else {
                    "--max-tokens"
                };
                self.session.ledger.block(format!(
                    "The cost cap was reached. Run the loop again to allow as much more, or raise `{flag}`."
                ));
                return Ok(None);
            }
            request.settings.overrides.insert(
                0,
                ConfigLayer {
                    max_requests,
                    max_tokens,
                    ..ConfigLayer::default()
                },
            );
        }
        let LoopState { ledger, last, .. } = &self.session;
        let disputes = ledger
            .items
            .iter()
            .filter_map(|it| Some((it.sighting.key.clone(), it.dispute()?.to_owned())));
        request.purpose = Purpose::LoopPass(Box::new(LoopPass {
            earlier: last.clone(),
            disputes: disputes.collect(),
        }));

        self.progress
            .stage(&format!("Reviewer pass {}", self.session.cycles() + 1));
        let (review, artifact) = match review::run(&request, self.progress, self.cancel)? {
            review::ReviewOutcome::Reviewed(finished) => match finished.work {
                Some(work) => (finished.review, work),
                None => return Err(Error::bug("a loop's pass read nothing")),
            },
            review::ReviewOutcome::Waiting(waiting) => {
                return self.save().map(|()| Some(LoopOutcome::Waiting(waiting)));
            }
            _ => return Err(Error::bug("a loop's pass read nothing")),
        };
        self.cancel.check()?;
        let session = &mut self.session;
        if review.status == Status::Empty && session.ledger.cycles == 0 {
            return Ok(Some(LoopOutcome::NothingToReview));
        }
        let (caps, spent) = (artifact.spending.caps, review.usage);
        self.left = Some(Caps {
            requests: caps.requests.saturating_sub(spent.requests),
            tokens: caps
                .tokens
                .saturating_sub(spent.input_tokens)
                .saturating_sub(spent.output_tokens),
        });
        session
            .anchorage
            .kept
            .extend(review.files.iter().map(|file| file.path.clone()));
        let pass = pass::of(&review, session.last.as_ref(), artifact.digest.clone());
        self.read = Some(artifact);
        if session.ledger.record(pass, self.request.max_passes) {
            session.last = Some(review);
        } else {
            session.keep_findings_of(review);
        }
        self.save()?;
        // The work may have been edited while the seats read it.
        self.check_approval().map(|()| None)
    }

    fn edit(&mut self) -> Result<Option<LoopOutcome>> {
        self.save()?;
        self.progress.stage("the Editor is at work");
        let request = self.reviewer()?;
        let WorkDigest {
            masker, spending, ..
        } = self.read.take().map_or_else(
            || review::digest_work(&request.scope, &request.settings, self.cancel),
            Ok,
        )?;
        let turn = Turn {
            brief: self.session.brief(&self.request.task),
            ledger: &mut self.session.ledger,
            identity: &self.session.identity,
            start: &request.scope.start()?,
            reply_bytes: spending.reply_bytes,
            masker: &masker,
            cancel: self.cancel,
        };
        Ok(Some(match self.editor.take(turn)? {
            Said::Taken => return self.save().map(|()| None),
            Said::Asked(brief) => LoopOutcome::EditorsTurn(brief),
            Said::Awaited(pending) => LoopOutcome::Waiting(Waiting::for_replies(
                vec![pending],
                masker.mask(&request.command).into(),
            )),
            Said::Invalid(cause) => LoopOutcome::Unanswered(Error::usage(
                format!("the Editor gave no valid answer: {cause}"),
                "no state has changed; mend the command, and run this again",
            )),
        }))
    }

    /// The review as it was set up at the start, with this run's models.
    fn reviewer(&self) -> Result<review::ReviewRequest> {
        let LoopState {
            anchorage,
            standards: (above, below),
            terms,
            ..
        } = &self.session;
        let mut request = self.request.review.clone();
        request.scope.mode = ScopeMode::Fixed(anchorage.clone());
        request
            .scope
            .outputs
            .push(self.root.join(&self.files.report));
        let own = |layer: &ConfigLayer| {
            let layer = layer.clone().held_to(&Default::default());
            if terms.checks_only {
                layer.without_models()
            } else {
                layer
            }
        };
        let pinned = above
            .iter()
            .map(|standards| ConfigLayer::default().held_to(standards));
        let settings = &mut request.settings;
        settings.overrides = pinned.chain(settings.overrides.iter().map(own)).collect();
        settings.user_defaults = own(&settings.user_defaults).held_to(below);
        if terms.checks_only {
            request.mode = SeatMode::Ask;
        }
        Ok(request)
    }

    /// At an end or a pause, writes the report.
    fn hand_off(&mut self) -> Result<LoopOutcome> {
        let (task, decision) = (&self.request.task, self.session.ledger.state().decision());
        if let Some(decision) = decision {
            let created = self
                .session
                .created
                .get_or_insert_with(|| today().to_string())
                .clone();
            self.save()?;
            self.files
                .write_report(&self.session.report(task, decision, created).render())?;
        }
        let start = self.request.review.scope.start()?;
        let up = "../".repeat(
            start
                .strip_prefix(self.root)
                .map_or(0, |below| below.iter().count()),
        );
        let asks = decision == Some(Decision::NeedsUser);
        Ok(LoopOutcome::Stands(Handoff {
            task: task.clone(),
            decision,
            outcome: self.session.outcome(),
            remaining: self.session.remaining(),
            report: decision.map(|_| format!("{up}{}", self.files.report)),
            review_cycles: self.session.cycles(),
            open: self.session.open_items(),
            waiting_for: asks.then(|| "user".into()),
            next: asks.then(|| {
                Masker::default()
                    .mask(&self.request.answer_command)
                    .into_owned()
            }),
        }))
    }

    fn save(&self) -> Result<()> {
        self.files.save_ledger(&self.session, self.lock)
    }
}
