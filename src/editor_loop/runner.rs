//! Carries out a command on a locked loop: turn after turn, saving each, up to an end, a pause or a wait.

use std::num::NonZeroU64;
use std::path::Path;

use super::editor::{Editor, EditorOutcome, EditorTurn};
use super::pass::ReviewerPass;
use super::phase::LoopPhase;
use super::request::{LoopCommand, LoopOutcome, LoopRequest};
use super::state::LoopState;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::config::{ConfigLayer, PinnedSettings, UserSettings};
use crate::git::ScopeMode;
use crate::model::Caps;
use crate::process::{Cancel, Progress};
use crate::record::{Decision, Handoff, Review, Status, Usage, Waiting};
use crate::review::{self, LoopPass, Purpose, ReviewOutcome, ReviewRequest, WorkDigest};
use crate::seats::SeatMode;
use crate::store::{LoopFiles, LoopLock, today};

/// Does the I/O of one run: it reviews, asks the Editor, and saves the ledger and the report.
pub(super) struct LoopRunner<'a> {
    request: &'a LoopRequest,
    files: &'a LoopFiles<'a>,
    lock: &'a LoopLock,
    state: LoopState,
    /// The top of the work tree.
    root: &'a Path,
    /// A copy of the request's Editor, since a caller's message serves only one turn.
    editor: Editor,
    /// What this run's passes have left of the caps on cost; `None` before the first.
    caps_left: Option<Caps>,
    /// The work that the last pass read, kept so that the Editor's turn need not read it again.
    reviewed_work: Option<WorkDigest>,
    progress: &'a dyn Progress,
    cancel: &'a Cancel,
}

impl<'a> LoopRunner<'a> {
    /// A runner that has taken no turn yet.
    pub fn new(
        request: &'a LoopRequest,
        files: &'a LoopFiles,
        lock: &'a LoopLock,
        state: LoopState,
        root: &'a Path,
        progress: &'a dyn Progress,
        cancel: &'a Cancel,
    ) -> Self {
        Self {
            request,
            files,
            lock,
            state,
            root,
            editor: request.editor.clone(),
            caps_left: None,
            reviewed_work: None,
            progress,
            cancel,
        }
    }

    /// Carries out the request's command. If the run is cancelled, the loop ends as USER_STOP.
    pub fn run(mut self) -> Result<LoopOutcome> {
        let outcome = self.run_command();
        // A killed child can make any step fail, so the kind of error does not matter.
        let was_stopped = outcome.is_err() && self.cancel.is_cancelled();
        if was_stopped && self.request.command != LoopCommand::Status {
            // An approval that could not be checked is not repeated.
            self.state.ledger.withdraw_approval();
            self.state.ledger.stop();
            return self.hand_off();
        }
        outcome
    }

    fn run_command(&mut self) -> Result<LoopOutcome> {
        self.check_approval()?;
        match &self.request.command {
            LoopCommand::Run => {
                self.state.ledger.resume();
                self.take_turns()
            }
            LoopCommand::Answer(answer) => {
                self.take_user_answer(answer)?;
                self.take_turns()
            }
            LoopCommand::RelayAnswer(answer) => {
                if self.state.ledger.phase().awaits_exemption_ruling() {
                    return Err(Error::usage(
                        "only the user can rule on an exemption",
                        "have them run `proofmark loop` with `--answer` in a terminal",
                    ));
                }
                self.take_user_answer(answer)?;
                self.take_turns()
            }
            LoopCommand::SaveAnswer(answer) => {
                self.take_user_answer(answer)?;
                self.save()?;
                self.hand_off()
            }
            LoopCommand::Stop => {
                self.state.ledger.stop();
                self.hand_off()
            }
            LoopCommand::Status => self.hand_off(),
        }
    }

    fn take_user_answer(&mut self, answer: &str) -> Result<()> {
        let answer = Masker::default().mask(answer);
        if self.state.ledger.take_user_answer(&answer) {
            return Ok(());
        }
        Err(Error::usage(
            "this loop has no question for the user",
            "run it without an answer",
        ))
    }

    fn take_turns(&mut self) -> Result<LoopOutcome> {
        loop {
            let early_outcome = match self.state.ledger.phase() {
                LoopPhase::ReviewersTurn => self.reviewers_turn()?,
                LoopPhase::EditorsTurn => self.editors_turn()?,
                _ => return self.hand_off(),
            };
            if let Some(outcome) = early_outcome {
                return Ok(outcome);
            }
        }
    }

    /// Withdraws an approval if the work has changed, and has the report say so at once.
    fn check_approval(&mut self) -> Result<()> {
        if self.state.ledger.phase().is_approved() {
            let work = self.read_work()?;
            self.state.ledger.withdraw_approval_unless_of(&work.digest);
        }
        if *self.state.ledger.phase() == LoopPhase::Superseded {
            tracing::debug!("the loop's approval does not cover this work");
            self.hand_off()?;
        }
        Ok(())
    }

    /// Runs one pass. Gives an outcome if the run must end here.
    fn reviewers_turn(&mut self) -> Result<Option<LoopOutcome>> {
        let mut request = self.pinned_request();
        request.purpose = Purpose::LoopPass(Box::new(self.earlier_pass()));

        // The caps on cost cover all the passes of a run.
        if let Some(caps) = self.caps_left {
            if let Some(flag) = exhausted_flag(caps) {
                self.state.ledger.block(format!(
                    "The cost cap was reached. Run the loop again to allow as much more, or raise `{flag}`."
                ));
                return Ok(None);
            }
            request.settings = request.settings.with_override(ConfigLayer {
                max_requests: NonZeroU64::new(caps.requests),
                max_tokens: NonZeroU64::new(caps.tokens),
                ..ConfigLayer::default()
            });
        }

        let number = self.state.total_passes() + 1;
        self.progress.stage(&format!("Reviewer pass {number}"));
        let finished = match review::run(&request, self.progress, self.cancel)? {
            ReviewOutcome::Reviewed(finished) => finished,
            ReviewOutcome::Waiting(waiting) => {
                self.save()?;
                return Ok(Some(LoopOutcome::Waiting(waiting)));
            }
            ReviewOutcome::Planned(_) => return Err(Error::bug("a loop's pass read nothing")),
        };
        let Some(work) = finished.work else {
            return Err(Error::bug("a loop's pass read nothing"));
        };
        self.cancel.check()?;
        if finished.review.status == Status::Empty && self.state.ledger.passes == 0 {
            return Ok(Some(LoopOutcome::NothingToReview));
        }

        self.record_pass(finished.review, work);
        self.save()?;
        // The work may have been edited while the seats read it.
        self.check_approval()?;
        Ok(None)
    }

    /// What the next pass must follow up: the last review, and the Editor's arguments against it.
    fn earlier_pass(&self) -> LoopPass {
        let items = self.state.ledger.items.iter();
        let disputes =
            items.filter_map(|item| Some((item.finding.key.clone(), item.dispute()?.to_owned())));
        LoopPass {
            earlier: self.state.last_review.clone(),
            disputes: disputes.collect(),
        }
    }

    fn record_pass(&mut self, review: Review, work: WorkDigest) {
        let state = &mut self.state;
        // A file that was reviewed once stays in the review, even if git is then told to ignore it.
        let paths = review.files.iter().map(|file| file.path.clone());
        state.frozen_scope.kept.extend(paths);

        let previous = state.last_review.as_ref();
        let pass = ReviewerPass::from_review(&review, previous, work.digest.clone());
        self.caps_left = Some(caps_after(work.spending.caps, review.usage));
        self.reviewed_work = Some(work);

        if state.ledger.record(pass, self.request.max_passes) {
            state.last_review = Some(review);
        } else {
            tracing::debug!("the pass resolves nothing: it is incomplete, or has a new exemption");
            state.keep_findings_of(review);
        }
    }

    /// Has the Editor answer the open items. Gives an outcome if the run must end here.
    fn editors_turn(&mut self) -> Result<Option<LoopOutcome>> {
        self.save()?;
        self.progress.stage("the Editor is at work");
        let work = match self.reviewed_work.take() {
            Some(work) => work,
            None => self.read_work()?,
        };
        let turn = EditorTurn {
            brief: self.state.brief(&self.request.task),
            ledger: &mut self.state.ledger,
            loop_identity: &self.state.identity,
            start: &self.request.review.scope.start()?,
            reply_bytes: work.spending.reply_bytes,
            masker: &work.masker,
            cancel: self.cancel,
        };
        let outcome = match turn.run(&mut self.editor)? {
            EditorOutcome::Answered => {
                self.save()?;
                return Ok(None);
            }
            EditorOutcome::AwaitingCaller(brief) => LoopOutcome::EditorsTurn(brief),
            EditorOutcome::AwaitingFile(pending) => {
                let command = work.masker.mask(&self.request.review.command);
                LoopOutcome::Waiting(Waiting::for_replies(vec![pending], command.into()))
            }
            EditorOutcome::Failed(cause) => LoopOutcome::EditorFailed(Error::system(
                format!("the Editor gave no valid answer: {cause}"),
                "no state has changed; mend the command, and run this again",
            )),
        };
        Ok(Some(outcome))
    }

    /// Reads the work as it stands, without reviewing it.
    fn read_work(&self) -> Result<WorkDigest> {
        let request = self.pinned_request();
        review::digest_work(&request.scope, &request.settings, self.cancel)
    }

    /// The review as it was set up when the loop began, but with this run's models.
    fn pinned_request(&self) -> ReviewRequest {
        let mut request = self.request.review.clone();
        request.scope.mode = ScopeMode::Fixed(self.state.frozen_scope.clone());
        let report = self.root.join(&self.files.report);
        request.scope.outputs.push(report);

        let (overrides, defaults) = &self.state.pinned_settings;
        request.settings = pin_settings(request.settings, overrides, defaults);
        if self.state.options.checks_only {
            request.settings = request.settings.without_models();
            request.mode = SeatMode::Ask;
        }
        request
    }

    /// Says where the loop stands. If it has ended or paused, saves it and writes its report.
    fn hand_off(&mut self) -> Result<LoopOutcome> {
        let decision = self.state.ledger.phase().decision();
        let mut handoff = Handoff {
            task: self.request.task.clone(),
            decision,
            outcome: self.state.outcome(),
            remaining: self.state.remaining(),
            report: None,
            review_cycles: self.state.total_passes(),
            open: self.state.open_items(),
            waiting_for: None,
            next: None,
        };
        if let Some(decision) = decision {
            self.write_report(decision)?;
            handoff.report = Some(self.report_path_from_start()?);
        }
        if decision == Some(Decision::NeedsUser) {
            let command = Masker::default().mask(&self.request.answer_command);
            handoff.waiting_for = Some("user".into());
            handoff.next = Some(command.into_owned());
        }
        Ok(LoopOutcome::Handoff(handoff))
    }

    fn write_report(&mut self, decision: Decision) -> Result<()> {
        let state = &mut self.state;
        let created = state.created.get_or_insert_with(|| today().to_string());
        let created = created.clone();
        self.save()?;
        let report = self.state.report(&self.request.task, decision, created);
        self.files.write_report(&report.render())
    }

    /// The report's path from the folder that the user works in.
    fn report_path_from_start(&self) -> Result<String> {
        let start = self.request.review.scope.start()?;
        let depth = match start.strip_prefix(self.root) {
            Ok(below_root) => below_root.iter().count(),
            Err(_) => 0,
        };
        Ok(format!("{}{}", "../".repeat(depth), self.files.report))
    }

    fn save(&self) -> Result<()> {
        self.files.save_ledger(&self.state, self.lock)
    }
}

/// This run's settings, with whatever decides how strict the review is put back as the loop began.
fn pin_settings(
    current: UserSettings,
    pinned_overrides: &[PinnedSettings],
    pinned_defaults: &PinnedSettings,
) -> UserSettings {
    let mut overrides = Vec::new();
    for pinned in pinned_overrides {
        overrides.push(ConfigLayer::default().with_pinned(pinned));
    }
    // This run's own flags and variables keep only the settings that cannot be pinned.
    for layer in current.overrides {
        overrides.push(layer.with_pinned(&PinnedSettings::default()));
    }
    UserSettings {
        overrides,
        user_defaults: current.user_defaults.with_pinned(pinned_defaults),
    }
}

/// What is left of `caps` once `usage` is spent.
fn caps_after(caps: Caps, usage: Usage) -> Caps {
    let tokens = caps.tokens.saturating_sub(usage.input_tokens);
    Caps {
        requests: caps.requests.saturating_sub(usage.requests),
        tokens: tokens.saturating_sub(usage.output_tokens),
    }
}

/// The flag that raises a cap of which nothing is left.
fn exhausted_flag(caps_left: Caps) -> Option<&'static str> {
    if caps_left.requests == 0 {
        Some("--max-requests")
    } else if caps_left.tokens == 0 {
        Some("--max-tokens")
    } else {
        None
    }
}
