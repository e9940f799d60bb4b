//! The steps of mining: find the pairs, read them, have them labelled, and make the cases.

use std::path::PathBuf;

use serde::Serialize;

use super::blame::{BlamedCommit, blamed_commits};
use super::candidate::MinedPair;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::parallel::{map_on_cores, map_on_threads};
use crate::config::UserSettings;
use crate::git::{LoggedCommit, Repo, ScopeRequest};
use crate::process::{Cancel, Progress};
use crate::record::Waiting;
use crate::seats::{
    LabelReply, ReplyBackend, ReplySource, ReviewComment, SeatContext, SeatMode, SeatRun,
    SeatRunner, ask,
};
use crate::store::{Saving, Store};

/// How many of the latest commits are searched.
const MAX_COMMITS: usize = 20_000;
/// How many of the latest pairs are read.
const MAX_PAIRS: usize = 100;

/// Everything about mining that its caller decides.
pub struct MineRequest {
    /// A folder in the repository.
    pub start: PathBuf,
    pub settings: UserSettings,
    pub mode: SeatMode,
    /// What the user is told to run once the awaited replies are there.
    pub command: String,
}

/// How mining ends.
pub enum MineOutcome {
    Done(MinedCases),
    /// Replies are awaited in the exchange folder.
    Waiting(Waiting),
}

/// What a history gave.
#[derive(Default)]
pub struct MinedCases {
    /// The case of the latest fix comes first.
    pub cases: Vec<MinedCase>,
    pub commits_searched: usize,
    /// How many fixes were found that blame an earlier commit.
    pub pairs: usize,
    /// Whether a model has confirmed each case.
    pub is_confirmed: bool,
    /// Why each pair that could not be judged was not.
    pub failures: Vec<String>,
}

/// One line of a file of cases.
#[derive(Serialize)]
pub struct MinedCase {
    id: String,
    repo: String,
    base: Option<String>,
    head: String,
    /// The latest commit that blames it.
    fix: String,
    date: String,
    /// `model-labelled`, or `unconfirmed` if the label is only the fix's message.
    labelling: &'static str,
    labels: Vec<ReviewComment>,
}

/// Makes cases from the history of the repository at `request.start`.
pub fn mine(
    request: &MineRequest,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<MineOutcome> {
    let config = request.settings.resolve(None)?;
    let Some(repo) = Repo::discover(Some(&request.start), cancel)? else {
        let cause = "`--mine` reads a history, and this is not a git repository";
        return Err(Error::usage(cause, "run it in a clone"));
    };

    progress.stage("searching the history");
    let log = repo.log(MAX_COMMITS)?;
    let mut mined = MinedCases {
        commits_searched: log.len(),
        ..MinedCases::default()
    };
    progress.stage("reading the fixes, and the commits that they blame");
    let pairs = read_pairs(request, &repo, &log, &mut mined, cancel)?;

    let mut masker = Masker::default();
    let models = config.models.as_ref();
    let Some(backend) = ReplyBackend::open(&request.mode, models, &request.start, &mut masker)
    else {
        for pair in &pairs {
            mined.add(&repo, pair.commits, pair.unconfirmed_label());
        }
        return Ok(MineOutcome::Done(mined));
    };

    progress.stage("labelling the cases");
    mined.is_confirmed = true;
    let git_dir = repo.common_dir.as_deref();
    let store = git_dir.map(|folder| Store::new(folder, Saving::when(config.save)));
    let context = SeatContext::without_repository(&masker, progress, cancel);
    let seats = SeatRunner::start(backend, context, config.budget, store.as_ref())?;
    let replies = map_on_threads(seats.jobs(), &pairs, |pair| {
        ask::<LabelReply>(&seats, &pair.seat(config.budget.material_bytes(0)))
    });
    if let SeatRun::Waiting(pending) = seats.finish()? {
        let command = masker.mask(&request.command).into_owned();
        return Ok(MineOutcome::Waiting(Waiting::for_replies(pending, command)));
    }
    for (pair, reply) in pairs.iter().zip(replies) {
        match reply {
            Ok(reply) => mined.add(&repo, pair.commits, pair.confirmed_label(reply)),
            Err(error) => mined.fail(pair.commits, &format!("its seat failed: {error}")),
        }
    }
    Ok(MineOutcome::Done(mined))
}

/// The latest pairs in which the culprit has a parent, and comes before its fix.
fn read_pairs<'a>(
    request: &MineRequest,
    repo: &Repo,
    log: &'a [LoggedCommit],
    mined: &mut MinedCases,
    cancel: &Cancel,
) -> Result<Vec<MinedPair<'a>>> {
    let place = ScopeRequest {
        folder: Some(request.start.clone()),
        ..ScopeRequest::default()
    };
    let mut blamed = blamed_commits(log);
    blamed.retain(|commits| commits.culprit.parent.is_some());
    blamed.truncate(MAX_PAIRS);
    let results = map_on_cores(&blamed, |&commits| {
        if !repo.is_ancestor(commits.culprit, commits.fix)? {
            return Ok(None);
        }
        MinedPair::read(commits, &place, &request.settings, cancel).map(Some)
    });
    cancel.check()?;

    let mut pairs = Vec::new();
    for (commits, result) in blamed.into_iter().zip(results) {
        match result {
            Ok(pair) => pairs.extend(pair),
            Err(error) => mined.fail(commits, &error.with_help()),
        }
    }
    mined.pairs = pairs.len() + mined.failures.len();
    Ok(pairs)
}

impl MinedCases {
    /// Gives the culprit's case a label, if there is one.
    fn add(&mut self, repo: &Repo, commits: BlamedCommit, label: Option<ReviewComment>) {
        let Some(label) = label else {
            return;
        };
        let BlamedCommit { culprit, fix } = commits;
        if let Some(case) = self.cases.iter_mut().find(|case| case.head == culprit.id) {
            case.labels.push(label);
            return;
        }
        let folder = repo.work_tree().unwrap_or(repo.git_dir());
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        self.cases.push(MinedCase {
            id: format!("{name}@{:.10}", culprit.id),
            repo: name.into_owned(),
            base: culprit.parent.clone(),
            head: culprit.id.clone(),
            fix: fix.id.clone(),
            date: culprit.date.clone(),
            labelling: if self.is_confirmed {
                "model-labelled"
            } else {
                "unconfirmed"
            },
            labels: vec![label],
        });
    }

    fn fail(&mut self, commits: BlamedCommit, cause: &str) {
        let BlamedCommit { culprit, fix } = commits;
        self.failures.push(format!(
            "{:.10}, which {:.10} blames, is left out: {cause}",
            culprit.id, fix.id
        ));
    }
}
