//! Gathers the seats' replies: their claims, which files they read, and which seats failed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::code::change::Change;
use crate::code::finding::Severity;
use crate::code::text::some_of;
use crate::record::Unverified;
use crate::seats::{
    AnsweredTask, Background, Claim, CollectReply, CollectorLead, Excerpt, Remarks, ReviewReply,
    SeatError, SeatReply, SeatTask,
};
use crate::triage::SeatJob;

/// The most seats whose summaries make up the review's.
const MAX_SUMMARIES: usize = 3;

/// What came of asking the collectors and the reviewers.
#[derive(Default)]
pub struct SeatResults {
    /// What the reviewers claim, as yet unverified.
    pub claims: Vec<Claim>,
    /// The paths of which one reviewer said that it read all that there was to show.
    pub read: BTreeSet<String>,
    /// The paths of which reviewers were shown every line.
    pub whole: BTreeSet<String>,
    /// The paths that have edits of which reviewers were shown only a summary.
    pub summarised: BTreeSet<String>,
    /// The paths whose reviewer failed, which `unverified` already declares.
    pub unreviewed: BTreeSet<String>,
    /// Each valid reply.
    pub replies: Vec<SeatReply>,
    /// Whether one of a panel's pair failed twice, and the other answered.
    pub lost_a_peer: bool,
    /// The reviewers' account of what the change does.
    pub summary: Option<String>,
    /// The readings that were asked for and did not happen.
    pub unverified: Vec<Unverified>,
}

/// [`SeatResults`] while the replies come in.
pub(super) struct ResultsBuilder<'a> {
    results: SeatResults,
    change: &'a Change,
    background: &'a Background,
    /// The first summary of each bundle, after the path that the bundle starts with.
    summaries: Vec<(&'a str, String)>,
    /// For each path, whether each planned seat that answers for it has read every part.
    readers: BTreeMap<&'a str, BTreeMap<&'a str, bool>>,
    /// Whether the reviewers are a panel, each of whom must read everything.
    is_panel: bool,
    /// The tasks that failed, by the cause.
    failures: BTreeMap<String, Vec<SeatTask<'a>>>,
}

impl<'a> ResultsBuilder<'a> {
    /// Starts with no replies. `change` and `background` are what the seats were shown.
    pub fn new(change: &'a Change, background: &'a Background) -> Self {
        Self {
            results: SeatResults::default(),
            change,
            background,
            summaries: Vec::new(),
            readers: BTreeMap::new(),
            is_panel: false,
            failures: BTreeMap::new(),
        }
    }

    /// Takes a collector's reply or failure, and gives its leads.
    pub fn add_collector(
        &mut self,
        answered: AnsweredTask<'a, CollectReply>,
    ) -> Vec<CollectorLead> {
        match answered.reply {
            Ok((reply, json)) => {
                self.keep_reply(&answered.task, Vec::new(), json);
                reply.into_leads()
            }
            Err(error) => {
                self.add_failure(answered.task, &error);
                Vec::new()
            }
        }
    }

    /// Takes a reviewer's reply or failure.
    pub fn add_reviewer(&mut self, answered: AnsweredTask<'a, ReviewReply>) {
        let paths_read = answered.paths_read();
        let task = answered.task;
        // Only the general review counts towards coverage; a security seat reads for one thing.
        let is_general = task.job == SeatJob::Review;
        if is_general {
            self.is_panel |= task.peer.is_some();
            for path in task.own_paths() {
                let readers = self.readers.entry(path).or_default();
                let has_read_all = readers.entry(task.reader).or_insert(true);
                *has_read_all &= paths_read.contains(path);
            }
        }
        match answered.reply {
            Ok((reply, json)) => {
                self.keep_reply(&task, reply.ratings(), json);
                if is_general {
                    self.add_summary(&task, &reply.summary);
                }
                self.results.claims.extend(reply.into_claims(&task.name));
            }
            Err(error) => {
                if is_general {
                    let paths = task.own_paths().into_iter().map(String::from);
                    self.results.unreviewed.extend(paths);
                }
                self.add_failure(task, &error);
            }
        }
    }

    /// Works out the coverage, and declares every reading that did not happen.
    pub fn finish(mut self) -> SeatResults {
        self.record_paths_read();
        self.declare_failures();
        let summaries = self.summaries.iter().take(MAX_SUMMARIES);
        let summaries: Vec<&str> = summaries.map(|(_, text)| text.as_str()).collect();
        if !summaries.is_empty() {
            self.results.summary = Some(summaries.join(" "));
        }
        self.results
    }

    /// Counts a path as read if any reviewer read all of it, and declares those that half a panel missed.
    fn record_paths_read(&mut self) {
        let mut read_by_one = Vec::new();
        for (&path, readers) in &self.readers {
            if !readers.values().any(|&has_read| has_read) {
                continue;
            }
            self.results.read.insert(path.to_owned());
            let has_edits = self
                .change
                .file(path)
                .is_some_and(|file| !file.edits().is_empty());
            let is_missed_by_one = readers.values().any(|&has_read| !has_read);
            if self.is_panel
                && is_missed_by_one
                && has_edits
                && !self.results.unreviewed.contains(path)
            {
                read_by_one.push(path);
            }
        }
        if !read_by_one.is_empty() {
            let text = format!(
                "Read by only one of the panel's reviewers: {}.",
                some_of(&read_by_one)
            );
            self.results.unverified.push(Unverified::failure(text));
        }
    }

    /// Declares the seats that failed, with one item for each cause.
    fn declare_failures(&mut self) {
        for (cause, tasks) in &self.failures {
            let names: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
            let text = format!(
                "Seat {} failed: {cause}. {}.",
                some_of(&names),
                self.loss(tasks)
            );
            self.results.unverified.push(Unverified::failure(text));
        }
        let mut failed = self.failures.values().flatten();
        self.results.lost_a_peer = failed.any(|task| self.is_covered_by_peer(task));
    }

    fn keep_reply(&mut self, task: &SeatTask, ratings: Vec<(String, Severity)>, json: Value) {
        let paths = task.bundle.paths();
        self.results.replies.push(SeatReply {
            name: task.name.clone(),
            job: task.job,
            peer: task.peer,
            documents: self.background.documents(&paths),
            paths: paths.into_iter().map(Into::into).collect(),
            remarks: Remarks::from_reply(&json),
            ratings,
            json,
        });
    }

    /// Keeps a summary that is new. A second reviewer of one bundle would only say the same again.
    fn add_summary(&mut self, task: &SeatTask<'a>, summary: &str) {
        let start = task.bundle.excerpts.first().map_or("", Excerpt::path);
        let mut earlier = self.summaries.iter();
        let is_new = !earlier.any(|(path, text)| *path == start || text == summary);
        if is_new && !summary.trim().is_empty() {
            self.summaries.push((start, summary.to_owned()));
        }
    }

    fn add_failure(&mut self, task: SeatTask<'a>, error: &SeatError) {
        self.failures
            .entry(error.to_string())
            .or_default()
            .push(task);
    }

    /// Whether the other of a panel's pair answered for all that `task` was given.
    fn is_covered_by_peer(&self, task: &SeatTask) -> bool {
        if task.peer.is_none() {
            return false;
        }
        let replies = self.results.replies.iter();
        let peers = replies.filter(|reply| reply.job == task.job && reply.peer != task.peer);
        let covered: BTreeSet<&str> = peers
            .flat_map(|reply| &reply.paths)
            .map(String::as_str)
            .collect();
        let paths = task.bundle.paths();
        paths.iter().all(|path| covered.contains(path))
    }

    /// What the review lacks because these tasks failed.
    fn loss(&self, tasks: &[SeatTask]) -> String {
        if tasks.iter().all(|task| self.is_covered_by_peer(task)) {
            return "Its peer read alone".into();
        }
        let mut general = paths_of(tasks.iter().filter(|task| task.job == SeatJob::Review));
        if !general.is_empty() {
            general.retain(|&path| !self.results.read.contains(path));
            if general.is_empty() {
                return "Its files had one reading, and not two".into();
            }
            return format!("Not reviewed: {}", some_of(&general));
        }
        let security = paths_of(tasks.iter().filter(|task| !task.collects()));
        if !security.is_empty() {
            return format!("Not reviewed for security: {}", some_of(&security));
        }
        "The reviewers had no leads from it".into()
    }
}

/// Each path of these tasks once, in order.
fn paths_of<'a: 't, 't>(tasks: impl Iterator<Item = &'t SeatTask<'a>>) -> Vec<&'a str> {
    let paths: BTreeSet<&str> = tasks.flat_map(SeatTask::own_paths).collect();
    paths.into_iter().collect()
}
