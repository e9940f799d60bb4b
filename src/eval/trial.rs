//! One case: review it, match the comments to its labels, and count.

use std::path::Path;

use super::bare;
use super::cases::Case;
use super::matching::{self, Fits};
use super::request::EvalRequest;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::config::Config;
use crate::git::{Repo, ScopeRequest};
use crate::process::{Cancel, Progress};
use crate::record::{CaseScore, Matching, PendingSeat, Remark, Reviewer, Status, Usage};
use crate::review::{self, Purpose, ReviewOutcome};
use crate::seats::prompts::eval::judge_seat;
use crate::seats::{
    JudgeReply, ReplyBackend, ReviewComment, SeatContext, SeatMode, SeatRun, SeatRunner, ask,
};
use crate::store::{Saving, Store};
use crate::vet::RemovedCandidate;

/// A finding this high in a report is surely read.
const FIRST: usize = 3;

pub(super) struct Trial<'a> {
    pub request: &'a EvalRequest,
    pub case: &'a Case,
    pub judge: &'a Config,
    pub progress: &'a dyn Progress,
    pub cancel: &'a Cancel,
}

pub(super) enum Step<T> {
    Done(T),
    Waiting(Vec<PendingSeat>),
}

/// What a reviewer said of a change.
#[derive(Default)]
struct Said {
    /// In the order of the report.
    comments: Vec<ReviewComment>,
    removed: Vec<RemovedCandidate>,
    /// Why the review is incomplete.
    shortfall: Option<String>,
    usage: Usage,
    estimated_tokens: u64,
}

impl Trial<'_> {
    pub fn run(&self) -> Result<Step<CaseScore>> {
        let folder = self
            .case
            .folder_in(&self.request.start.join(&self.request.repos))?;
        let said = match self.review(&folder)? {
            Step::Done(said) => said,
            Step::Waiting(pending) => return Ok(Step::Waiting(pending)),
        };
        let all = Vec::from_iter(
            said.comments
                .iter()
                .chain(said.removed.iter().map(|it| &it.comment))
                .cloned(),
        );
        let fits = match self.request.matching {
            Matching::Judge if !all.is_empty() && !self.case.labels.is_empty() => {
                self.judged(&all, &folder)?
            }
            _ => Step::Done(matching::by_location(&all, &self.case.labels)),
        };
        Ok(match fits {
            Step::Done(fits) => Step::Done(self.score(said, &fits)),
            Step::Waiting(pending) => Step::Waiting(pending),
        })
    }

    /// Reviewers and the judge get folders apart, so that a reviewer need never see a label.
    fn mode(&self, part: &str) -> SeatMode {
        match &self.request.mode {
            SeatMode::Exchange(folder) => {
                SeatMode::Exchange(folder.join(part).join(self.case.slug()))
            }
            other => other.clone(),
        }
    }

    fn review(&self, folder: &Path) -> Result<Step<Said>> {
        let request = review::ReviewRequest {
            scope: ScopeRequest {
                folder: Some(folder.into()),
                words: vec![self.case.scope()],
                ..ScopeRequest::default()
            },
            settings: self.request.settings.clone(),
            mode: self.mode(self.request.reviewer.name()),
            purpose: Purpose::Eval,
            ..review::ReviewRequest::default()
        };
        if self.request.reviewer == Reviewer::Bare {
            return self.bare_review(&request);
        }
        let finished = match review::run(&request, self.progress, self.cancel)? {
            ReviewOutcome::Reviewed(finished) => *finished,
            ReviewOutcome::Waiting(waiting) => return Ok(Step::Waiting(waiting.pending)),
            ReviewOutcome::Planned(_) => return Err(Error::bug("a case was only planned")),
        };
        let review = finished.review;
        if review.status == Status::Empty {
            return Err(Error::usage(
                "its change is empty",
                "check its `base` and `head`",
            ));
        }
        Ok(Step::Done(Said {
            comments: review
                .findings
                .iter()
                .map(|accepted| ReviewComment::from(&accepted.finding))
                .collect(),
            removed: finished.removed,
            shortfall: review
                .unverified
                .into_iter()
                .find(|item| item.incomplete)
                .map(|item| item.text),
            usage: review.usage,
            estimated_tokens: finished.estimated_tokens,
        }))
    }

    fn bare_review(&self, request: &review::ReviewRequest) -> Result<Step<Said>> {
        let (reply, run) = bare::bare(request, self.progress, self.cancel)?;
        let spent = match run {
            SeatRun::Done(spent) => spent,
            SeatRun::Waiting(pending) => return Ok(Step::Waiting(pending)),
        };
        let mut said = Said {
            usage: spent.usage,
            estimated_tokens: spent.estimated_tokens,
            ..Said::default()
        };
        match reply {
            Ok(reply) => said.comments = reply.comments,
            Err(error) => said.shortfall = Some(format!("Its seat failed: {error}.")),
        }
        Ok(Step::Done(said))
    }

    /// For each comment, the labels that a judge says it matches.
    fn judged(&self, comments: &[ReviewComment], folder: &Path) -> Result<Step<Fits>> {
        let mode = self.mode(&format!("judge-{}", self.request.reviewer.name()));
        let mut masker = Masker::default();
        let backend = ReplyBackend::open(
            &mode,
            self.judge.models.as_ref(),
            &self.request.start,
            &mut masker,
        )
        .ok_or_else(|| Error::bug("a case has no judge"))?;
        let git_dir = Repo::discover(Some(folder), self.cancel)?.and_then(|repo| repo.common_dir);
        let store = git_dir.map(|git_dir| Store::new(&git_dir, Saving::when(self.judge.save)));

        let context = SeatContext::without_repository(&masker, self.progress, self.cancel);
        let seats = SeatRunner::start(backend, context, self.judge.spending, store.as_ref())?;
        let reply = ask::<JudgeReply>(&seats, &judge_seat(&self.case.labels, comments));
        if let SeatRun::Waiting(pending) = seats.finish()? {
            return Ok(Step::Waiting(pending));
        }
        let fits = match reply {
            Ok(reply) => reply.fits(self.case.labels.len(), comments.len()),
            Err(error) => Err(error.to_string()),
        };
        match fits {
            Ok(fits) => Ok(Step::Done(fits)),
            Err(cause) => Err(Error::system(
                format!("its judge failed: {cause}"),
                "run this again",
            )),
        }
    }

    fn score(&self, said: Said, fits: &Fits) -> CaseScore {
        let (labels, accepted) = (self.case.labels.len(), said.comments.len());
        // What was removed comes last, so it is paired only with labels that were otherwise missed.
        let owners = matching::pairs(fits, labels);
        let remark = |(at, (comment, removed_by)): (usize, (ReviewComment, _))| Remark {
            label: owners
                .iter()
                .position(|&owner| owner == Some(at))
                .map(|label| label + 1),
            path: comment.path,
            line: comment.line,
            text: comment.text,
            removed_by,
        };
        let kept = said.comments.into_iter().map(|comment| (comment, None));
        let removed = said
            .removed
            .into_iter()
            .map(|it| (it.comment, Some(it.stage)));
        CaseScore {
            id: self.case.id.clone(),
            labels,
            comments: accepted,
            matched: owners.iter().flatten().filter(|&&at| at < accepted).count(),
            matched_in_first_three: owners
                .iter()
                .flatten()
                .filter(|&&at| at < accepted.min(FIRST))
                .count(),
            shortfall: said.shortfall,
            usage: said.usage,
            estimated_tokens: said.estimated_tokens,
            remarks: kept.chain(removed).enumerate().map(remark).collect(),
        }
    }
}
