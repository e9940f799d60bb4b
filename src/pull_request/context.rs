//! What surrounds a pull request: its description and issues, its CI, and what has been said on it.

use std::collections::{BTreeSet, HashMap};

use super::anchors;
use super::open::PullRequest;
use crate::code::change::{Change, Lines};
use crate::code::finding::{Finding, Location, Source};
use crate::code::mask::Masker;
use crate::code::text::{Pattern, shortened, some_of};
use crate::forge::{ForgeResult, JobState, PullComment};
use crate::record::{Dismissal, Note, PullRecord, Review, Unverified};
use crate::report::PostMarker;
use crate::seats::SeatReply;
use crate::seats::prompts::requirements::{self as prompt, OthersComment};
use crate::vet::merge_duplicates;

const MAX_ISSUES: usize = 5;
const MAX_COMMENTS: usize = 30;
/// How far from a finding a comment on it may stand.
const NEAR: u32 = 3;

#[derive(Default)]
pub struct PullContext {
    description: String,
    /// Each issue that it closes, with its text.
    pub issues: Vec<(String, String)>,
    /// The inline comments of others.
    remarks: Vec<PullComment>,
    /// The last review that our account posted.
    pub posted: Option<Review>,
    pub dismissals: Vec<Dismissal>,
    pub notes: Vec<Note>,
    pub unverified: Vec<Unverified>,
}

impl PullContext {
    /// What cannot be read is said, and stops nothing.
    pub fn read(opened: &PullRequest, merge_base: Option<&str>) -> Self {
        let mut around = Self {
            description: format!("{}\n\n{}", opened.pull.title, opened.pull.description),
            ..Self::default()
        };
        let closed = closed_issues(&opened.pull.description, &opened.address.project);
        let unread: Vec<String> = closed
            .iter()
            .skip(MAX_ISSUES)
            .map(|it| format!("#{it}"))
            .collect();
        if !unread.is_empty() {
            around.unverified.push(Unverified::new(format!(
                "The criteria of {} were not read: a review reads {MAX_ISSUES} issues at most.",
                some_of(&unread)
            )));
        }
        for number in closed.into_iter().take(MAX_ISSUES) {
            match opened.forge.issue(number) {
                Ok(text) => around.issues.push((format!("#{number}"), text)),
                Err(refusal) => around.unverified.push(Unverified::new(format!(
                    "The criteria of issue #{number} were not read: {refusal}."
                ))),
            }
        }
        if let Err(refusal) = around.read_jobs(opened, merge_base) {
            around
                .notes
                .push(Note::new(format!("The CI status was not read: {refusal}.")));
        }
        if let Err(refusal) = around.read_comments(opened) {
            around.notes.push(Note::new(format!(
                "The earlier comments were not read: {refusal}."
            )));
        }
        around
    }

    /// What every seat is told: the description, and the issues that it closes.
    pub fn shared_prompt(&self, masker: &Masker) -> String {
        let issues: Vec<&str> = self.issues.iter().map(|(_, text)| text.as_str()).collect();
        prompt::pull_request(&self.description, &issues, masker)
    }

    /// Asks reviewers to judge others' comments.
    pub fn comments_prompt(&self, masker: &Masker) -> String {
        let mut comments = Vec::new();
        for (id, comment) in self.numbered() {
            comments.push(OthersComment {
                id,
                path: comment.path.as_deref().unwrap_or_default(),
                line: comment.line.unwrap_or_default(),
                body: &comment.body,
            });
        }
        prompt::comments(&comments, masker)
    }

    /// The seats' judgements of others' comments.
    pub fn judgements(&self, replies: &[SeatReply]) -> Vec<Note> {
        let mut notes = Vec::new();
        for (id, comment) in self.numbered() {
            let mut answers = replies.iter().flat_map(|reply| &reply.remarks.comments);
            let Some(answer) = answers.find(|answer| answer.id == id) else {
                continue;
            };
            let Some(path) = &comment.path else { continue };
            let word = if answer.is_valid {
                "valid"
            } else {
                "not valid"
            };
            let name = &comment.author.name;
            let text = format!(
                "The comment of {name} on {path} is {word}: {}",
                answer.reason
            );
            notes.push(Note::about("comment", text));
        }
        notes
    }

    /// Puts the pull request in the finished record. A finding that someone else has raised still
    /// counts, since anyone can comment or resolve a thread, but gets no comment of its own.
    pub fn record(
        &self,
        opened: &PullRequest,
        review: &mut Review,
        change: &Change,
        masker: &Masker,
    ) {
        let mut anchors = Vec::new();
        for accepted in &review.findings {
            match self
                .remarks
                .iter()
                .find(|remark| raises(remark, &accepted.finding))
            {
                Some(remark) => review.notes.push(Note::about(
                    "comment",
                    format!(
                        "{} was already raised by {}.",
                        accepted.id, remark.author.name
                    ),
                )),
                None => anchors.extend(anchors::of(accepted, change, masker)),
            }
        }
        review.pull = Some(PullRecord {
            anchors,
            ..opened.record()
        });
    }

    fn numbered(&self) -> impl Iterator<Item = (String, &PullComment)> {
        (1..)
            .zip(self.remarks.iter().filter(|it| it.line.is_some()))
            .take(MAX_COMMENTS)
            .map(|(number, it)| (format!("R{number}"), it))
    }

    fn read_jobs(&mut self, opened: &PullRequest, merge_base: Option<&str>) -> ForgeResult<()> {
        let failed = |commit: &str| -> ForgeResult<BTreeSet<String>> {
            Ok(opened
                .forge
                .jobs(commit)?
                .into_iter()
                .filter(|(_, state)| *state == JobState::Failed)
                .map(|(name, _)| name)
                .collect())
        };
        let at_head = failed(&opened.pull.head)?;
        let at_base = merge_base
            .filter(|_| !at_head.is_empty())
            .map(failed)
            .transpose()?
            .unwrap_or_default();
        let (old, new): (Vec<&String>, Vec<&String>) =
            at_head.iter().partition(|name| at_base.contains(*name));
        for (names, text) in [
            (new, "CI fails at the head, and did not at the base"),
            (
                old,
                "CI also fails at the base, so not because of this change",
            ),
        ] {
            self.notes.extend(
                (!names.is_empty())
                    .then(|| Note::about("ci", format!("{text}: {}.", some_of(&names)))),
            );
        }
        Ok(())
    }

    fn read_comments(&mut self, opened: &PullRequest) -> ForgeResult<()> {
        static COMMAND: Pattern = Pattern::new(r"(?m)^/proofmark dismiss ([Ff][0-9]+) +(\S.*)");
        let comments = opened.forge.comments()?;
        let has_marker = comments
            .iter()
            .any(|it| PostMarker::ending(&it.body).is_some());
        let account = (has_marker && opened.token.is_some())
            .then(|| opened.forge.account())
            .transpose()?;
        let mut writers: HashMap<String, bool> = HashMap::new();
        for comment in comments {
            if let Some(marker) = PostMarker::ending(&comment.body) {
                if account.as_ref() == Some(&comment.author.name) {
                    self.posted = marker.review().or(self.posted.take());
                }
                continue;
            }
            // An id means what it meant in the last review before the comment.
            for command in COMMAND.captures_iter(&comment.body) {
                let mut findings = self.posted.iter().flat_map(|review| &review.findings);
                let Some(finding) = findings
                    .find(|it| it.id.eq_ignore_ascii_case(&command[1]))
                    .cloned()
                else {
                    continue;
                };
                let name = &comment.author.name;
                if *writers
                    .entry(name.clone())
                    .or_insert_with(|| opened.forge.can_write(&comment.author).unwrap_or(false))
                {
                    self.dismissals.push(Dismissal {
                        dismissal: format!("{name}'s comment"),
                        reason: command[2].trim().into(),
                        finding,
                    });
                } else {
                    self.notes.push(Note::new(format!(
                        "{name} is not known to have write access, so cannot dismiss {}.",
                        finding.id
                    )));
                }
            }
            if comment.path.is_some() && !COMMAND.is_match(&comment.body) {
                self.remarks.push(comment);
            }
        }
        Ok(())
    }
}

/// The issues of this project that a description closes.
fn closed_issues(description: &str, project: &str) -> BTreeSet<u64> {
    static CLOSES: Pattern = Pattern::new(
        r"(?i-u)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([!-~]*?)(?:#|(?:/-)?/issues/)([0-9]+)",
    );
    let (project, closings) = (project.to_lowercase(), CLOSES.captures_iter(description));
    let is_here = |place: &str| {
        place.is_empty() || place == project || place.ends_with(&format!("/{project}"))
    };
    closings
        .filter(|it| is_here(&it[1].to_lowercase()))
        .filter_map(|it| it[2].parse().ok())
        .collect()
}

fn raises(remark: &PullComment, finding: &Finding) -> bool {
    let Location { path, .. } = &finding.location;
    let is_near = remark
        .line
        .zip(finding.location.lines())
        .is_none_or(|(line, lines)| lines.widened(NEAR).overlaps(Lines::one(line)));
    let as_finding = || {
        let source = Source::Seat(String::new());
        Finding {
            source,
            gate: None,
            title: shortened(&remark.body, 600),
            impact: String::new(),
            fix: String::new(),
            ..finding.clone()
        }
    };
    remark.path.as_ref() == Some(path)
        && is_near
        && merge_duplicates(vec![finding.clone(), as_finding()])
            .kept
            .len()
            == 1
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn only_a_closing_keyword_links_an_issue() {
        let text = "Fixes #1, closes: O/R#2, resolved https://a.test/o/r/issues/3. See #4. Fixes x/y#5, prefixes #6.";
        assert_eq!(Vec::from_iter(closed_issues(text, "o/r")), [1, 2, 3]);
    }
}
