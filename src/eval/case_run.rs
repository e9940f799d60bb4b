//! Runs one case: reviews its change, matches the comments to its labels, and scores the result.

use std::path::Path;

use super::bare::ask_bare_model;
use super::cases::LabelledCase;
use super::matching::{LabelFits, fits_by_location};
use super::request::EvalRequest;
use super::score::CaseReview;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::config::Config;
use crate::git::{Repo, ScopeRequest};
use crate::process::{Cancel, Progress};
use crate::record::{CaseScore, EvalReviewer, Matching, PendingSeat, ReviewResult, Status};
use crate::review::{self, Purpose, ReviewOutcome, ReviewRequest};
use crate::seats::prompts::eval::judge_seat;
use crate::seats::{
    JudgeReply, ReplyBackend, ReviewComment, SeatContext, SeatMode, SeatRun, SeatRunner, ask,
};
use crate::store::{Saving, Store};

/// One case of a measurement, ready to be run.
pub(super) struct CaseRun<'a> {
    pub request: &'a EvalRequest,
    pub case: &'a LabelledCase,
    pub judge_config: &'a Config,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

/// The result of a step that asks seats.
pub(super) enum CaseStep<T> {
    Done(T),
    /// These seats' replies are awaited in the exchange folder.
    Waiting(Vec<PendingSeat>),
}

impl CaseRun<'_> {
    /// Scores the case, unless it must wait for replies.
    pub fn run(&self) -> Result<CaseStep<CaseScore>> {
        let start = &self.request.start;
        let clone = match &self.request.repos {
            Some(repos) => self.case.find_clone(&start.join(repos))?,
            None => start.clone(),
        };
        let review = match self.review(&clone)? {
            CaseStep::Done(review) => review,
            CaseStep::Waiting(pending) => return Ok(CaseStep::Waiting(pending)),
        };
        let fits = match self.find_fits(&review.all_comments(), &clone)? {
            CaseStep::Done(fits) => fits,
            CaseStep::Waiting(pending) => return Ok(CaseStep::Waiting(pending)),
        };
        Ok(CaseStep::Done(review.score(self.case, &fits)))
    }

    /// Who answers the seats of a reviewer or a judge. Each gets an exchange folder of its own, so
    /// that a reviewer need never see a label.
    fn seat_mode(&self, subfolder: &str) -> SeatMode {
        match &self.request.mode {
            SeatMode::Exchange(folder) => {
                SeatMode::Exchange(folder.join(subfolder).join(self.case.folder_name()))
            }
            other => other.clone(),
        }
    }

    fn review(&self, clone: &Path) -> Result<CaseStep<CaseReview>> {
        let request = ReviewRequest {
            scope: ScopeRequest {
                folder: Some(clone.into()),
                words: vec![self.case.scope()],
                ..ScopeRequest::default()
            },
            settings: self.request.settings.clone(),
            mode: self.seat_mode(self.request.reviewer.name()),
            prove: self.request.prove.clone(),
            purpose: Purpose::Eval,
            ..ReviewRequest::default()
        };
        match self.request.reviewer {
            EvalReviewer::Pipeline => self.pipeline_review(&request),
            EvalReviewer::Bare => self.bare_review(&request),
        }
    }

    fn pipeline_review(&self, request: &ReviewRequest) -> Result<CaseStep<CaseReview>> {
        let finished = match review::run(request, self.progress, self.cancel)? {
            ReviewOutcome::Reviewed(finished) => *finished,
            ReviewOutcome::Waiting(waiting) => return Ok(CaseStep::Waiting(waiting.pending)),
            ReviewOutcome::Planned(_) => return Err(Error::bug("a case was only planned")),
        };
        let review = finished.review;
        if review.status == Status::Empty {
            return Err(Error::usage(
                "its change is empty",
                "check its `base` and `head`",
            ));
        }
        let fails = review.result() == ReviewResult::Failed;
        let findings = review.findings.iter().map(|accepted| &accepted.finding);
        let first_failure = review.unverified.into_iter().find(|item| item.incomplete);
        Ok(CaseStep::Done(CaseReview {
            findings: findings.clone().cloned().collect(),
            verdict: review.verdict,
            fails: Some(fails),
            comments: findings.map(ReviewComment::from).collect(),
            removed: finished.removed,
            incomplete_reason: first_failure.map(|item| item.text),
            usage: review.usage,
            estimated_tokens: finished.estimated_tokens,
        }))
    }

    fn bare_review(&self, request: &ReviewRequest) -> Result<CaseStep<CaseReview>> {
        let (reply, run) = ask_bare_model(request, self.progress, self.cancel)?;
        let spent = match run {
            SeatRun::Done(spent) => spent,
            SeatRun::Waiting(pending) => return Ok(CaseStep::Waiting(pending)),
        };
        let mut review = CaseReview {
            usage: spent.usage,
            estimated_tokens: spent.estimated_tokens,
            ..CaseReview::default()
        };
        match reply {
            Ok(reply) => review.comments = reply.comments,
            Err(error) => review.incomplete_reason = Some(format!("Its seat failed: {error}.")),
        }
        Ok(CaseStep::Done(review))
    }

    /// Finds the labels that each comment could be paired with.
    fn find_fits(&self, comments: &[ReviewComment], clone: &Path) -> Result<CaseStep<LabelFits>> {
        let labels = &self.case.labels;
        let can_have_pairs = !comments.is_empty() && !labels.is_empty();
        if self.request.matching == Matching::Judge && can_have_pairs {
            return self.ask_judge(comments, clone);
        }
        Ok(CaseStep::Done(fits_by_location(comments, labels)))
    }

    /// Has the judge say which labels each comment matches. Its reply is stored in the case's clone.
    fn ask_judge(&self, comments: &[ReviewComment], clone: &Path) -> Result<CaseStep<LabelFits>> {
        let config = self.judge_config;
        let mode = self.seat_mode(&format!("judge-{}", self.request.reviewer.name()));
        let mut masker = Masker::default();
        let backend = ReplyBackend::open(
            &mode,
            config.models.as_ref(),
            &self.request.start,
            &mut masker,
        )
        .ok_or_else(|| Error::bug("a case has no judge"))?;
        let git_dir = Repo::discover(Some(clone), self.cancel)?.and_then(|repo| repo.common_dir);
        let store = git_dir.map(|git_dir| Store::new(&git_dir, Saving::when(config.save)));

        let context = SeatContext::without_repository(&masker, self.progress, self.cancel);
        let seats = SeatRunner::start(backend, context, config.budget, store.as_ref())?;
        let reply = ask::<JudgeReply>(&seats, &judge_seat(&self.case.labels, comments));
        if let SeatRun::Waiting(pending) = seats.finish()? {
            return Ok(CaseStep::Waiting(pending));
        }

        let failed = |cause| Error::system(format!("its judge failed: {cause}"), "run this again");
        let reply = reply.map_err(|error| failed(error.to_string()))?;
        let fits = reply.labels_by_comment(self.case.labels.len(), comments.len());
        Ok(CaseStep::Done(fits.map_err(failed)?))
    }
}
