//! What surrounds a pull request: its description and issues, its CI, and what has been said on it.

use std::collections::BTreeSet;

use super::anchors::anchor_for;
use super::comments::{self, InlineComments};
use super::criteria::RequirementsDocument;
use super::dismiss_command::{DismissCommands, has_dismiss_command};
use super::open::PullRequest;
use crate::code::change::Change;
use crate::code::mask::Masker;
use crate::code::text::{Pattern, some_of};
use crate::forge::{Forge, ForgeResult, JobState};
use crate::record::{Dismissal, Note, Review, Unverified};
use crate::report::PostMarker;
use crate::seats::prompts::requirements as prompt;

/// The most issues that a review reads.
const MAX_ISSUES: usize = 5;

/// All that the forge tells of a pull request, beyond its commits.
#[derive(Default)]
pub struct PullContext {
    /// The title, and then the description.
    pub description: String,
    /// The issues that it closes.
    pub issues: Vec<RequirementsDocument>,
    pub comments: InlineComments,
    /// The last review that our account posted.
    pub posted: Option<Review>,
    /// The dismissals that were made in comments.
    pub dismissals: Vec<Dismissal>,
    pub notes: Vec<Note>,
    pub unverified: Vec<Unverified>,
}

impl PullContext {
    /// Asks the forge. What cannot be read is said in the review, and stops nothing.
    pub fn read(request: &PullRequest, merge_base: Option<&str>) -> Self {
        let mut context = Self {
            description: format!("{}\n\n{}", request.pull.title, request.pull.description),
            ..Self::default()
        };
        context.read_issues(request);
        if let Err(refusal) = context.read_ci_status(request, merge_base) {
            let text = format!("The CI status was not read: {refusal}.");
            context.notes.push(Note::new(text));
        }
        if let Err(refusal) = context.read_comments(request) {
            let text = format!("The earlier comments were not read: {refusal}.");
            context.notes.push(Note::new(text));
        }
        context
    }

    /// What every seat is told: the description, and the issues that it closes.
    pub fn shared_prompt(&self, masker: &Masker) -> String {
        let issues: Vec<&str> = self.issues.iter().map(|issue| &*issue.text).collect();
        prompt::pull_request(&self.description, &issues, masker)
    }

    /// Puts the pull request in the finished record. A finding that someone else has raised still
    /// counts, since anyone can comment or resolve a thread, but gets no comment of its own.
    pub fn add_to_record(
        &self,
        request: &PullRequest,
        review: &mut Review,
        change: &Change,
        masker: &Masker,
    ) {
        let mut anchors = Vec::new();
        for accepted in &review.findings {
            if let Some(comment) = self.comments.raising(&accepted.finding) {
                let author = &comment.author.name;
                let text = format!("{} was already raised by {author}.", accepted.id);
                review.notes.push(Note::about(comments::NOTE_TOPIC, text));
            } else if let Some(anchor) = anchor_for(accepted, change, masker) {
                anchors.push(anchor);
            }
        }
        review.pull = Some(request.record(anchors));
    }

    /// Reads the first few issues that the description closes.
    fn read_issues(&mut self, request: &PullRequest) {
        let numbers = closed_issues(&request.pull.description, &request.address.project);
        let too_many = numbers.iter().skip(MAX_ISSUES);
        let unread: Vec<String> = too_many.map(|number| format!("#{number}")).collect();
        if !unread.is_empty() {
            self.unverified.push(Unverified::new(format!(
                "The criteria of {} were not read: a review reads {MAX_ISSUES} issues at most.",
                some_of(&unread)
            )));
        }
        for number in numbers.into_iter().take(MAX_ISSUES) {
            let name = format!("#{number}");
            match request.forge.issue(number) {
                Ok(text) => self.issues.push(RequirementsDocument { name, text }),
                Err(refusal) => {
                    let text = format!("The criteria of issue {name} were not read: {refusal}.");
                    self.unverified.push(Unverified::new(text));
                }
            }
        }
    }

    /// Notes the jobs that fail at the head, and whether each failed at the base too.
    fn read_ci_status(
        &mut self,
        request: &PullRequest,
        merge_base: Option<&str>,
    ) -> ForgeResult<()> {
        let at_head = failed_jobs(&*request.forge, &request.pull.head)?;
        if at_head.is_empty() {
            return Ok(());
        }
        let at_base = match merge_base {
            Some(commit) => failed_jobs(&*request.forge, commit)?,
            None => BTreeSet::new(),
        };
        let new: Vec<&String> = at_head.difference(&at_base).collect();
        self.note_jobs("CI fails at the head, and did not at the base", &new);
        let old: Vec<&String> = at_head.intersection(&at_base).collect();
        self.note_jobs(
            "CI also fails at the base, so not because of this change",
            &old,
        );
        Ok(())
    }

    fn note_jobs(&mut self, statement: &str, jobs: &[&String]) {
        if !jobs.is_empty() {
            let text = format!("{statement}: {}.", some_of(jobs));
            self.notes.push(Note::about("ci", text));
        }
    }

    /// Sorts the comments into our own posts, commands, and the inline comments of others.
    fn read_comments(&mut self, request: &PullRequest) -> ForgeResult<()> {
        let comments = request.forge.comments()?;
        // Anyone can write a marker, so one is believed only from our own account.
        let has_marker = comments
            .iter()
            .any(|comment| PostMarker::parse_last_line(&comment.body).is_some());
        let mut account = None;
        if has_marker && request.token.is_some() {
            account = Some(request.forge.account()?);
        }

        let mut commands = DismissCommands::new(&*request.forge);
        for comment in comments {
            if let Some(marker) = PostMarker::parse_last_line(&comment.body) {
                if account.as_ref() == Some(&comment.author.name)
                    && let Some(review) = marker.review()
                {
                    self.posted = Some(review);
                }
            } else if has_dismiss_command(&comment) {
                if let Some(posted) = &self.posted {
                    commands.read(&comment, posted);
                }
            } else if comment.path.is_some() {
                self.comments.0.push(comment);
            }
        }
        self.dismissals = commands.dismissals;
        self.notes.extend(commands.refusals);
        Ok(())
    }
}

/// The names of the CI jobs that failed on a commit.
fn failed_jobs(forge: &dyn Forge, commit: &str) -> ForgeResult<BTreeSet<String>> {
    let jobs = forge.jobs(commit)?.into_iter();
    let failed = jobs.filter(|(_, state)| *state == JobState::Failed);
    Ok(failed.map(|(name, _)| name).collect())
}

/// The issues of this project that a description closes.
fn closed_issues(description: &str, project: &str) -> BTreeSet<u64> {
    // It captures what stands for the project, which may be nothing or a URL, and the number.
    static CLOSES: Pattern = Pattern::new(
        r"(?i-u)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([!-~]*?)(?:#|(?:/-)?/issues/)([0-9]+)",
    );
    let project = project.to_lowercase();
    let mut numbers = BTreeSet::new();
    for closing in CLOSES.captures_iter(description) {
        let place = closing[1].to_lowercase();
        let is_here =
            place.is_empty() || place == project || place.ends_with(&format!("/{project}"));
        if is_here && let Ok(number) = closing[2].parse() {
            numbers.insert(number);
        }
    }
    numbers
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
