//! A secret in text that the change's own files do not show: an earlier commit, a commit's message
//! or a file that is too large to review.

use super::scan::{CHECK, scan, short_digest};
use crate::checks::engine::{CheckSettings, HitMessage, ParsedSource};
use crate::code::change::{FileChange, Lines, Side, Version};
use crate::code::finding::{Confidence, Finding, Location, Severity, Source};
use crate::code::text::Text;

/// What stands for a path in a finding about a commit's message.
pub const MESSAGE_PATH: &str = "COMMIT_MSG";

/// A secret that is worth a finding, wherever it is.
#[derive(Debug, Clone)]
pub struct Exposure {
    /// What to search other texts for: the value or, of a private key, one line of it.
    pub needle: String,
    pub severity: Severity,
    pub line: u32,
    /// The commit that adds it, or `None` if the head has it.
    pub commit: Option<String>,
    pub path: String,
    confidence: Confidence,
    /// What the check would say of it in a changed file.
    message: HitMessage,
}

impl Exposure {
    /// Whether the user has left the check on.
    pub fn is_check_on(settings: &CheckSettings) -> bool {
        settings.is_on(CHECK.id)
    }

    /// What the check would find at `medium` or worse if `text` were a new file.
    pub fn all_in(path: &str, text: Text, commit: Option<&str>) -> Vec<Self> {
        match FileChange::between(None, Some(Version::text_file(path, text))) {
            Some(file) => Self::added_by(&file, commit),
            None => Vec::new(),
        }
    }

    /// What the check would find at `medium` or worse on the lines that `file` gains.
    pub fn added_by(file: &FileChange, commit: Option<&str>) -> Vec<Self> {
        let Some(source) = ParsedSource::new(file, Side::Head) else {
            return Vec::new();
        };
        scan(&source)
            .into_iter()
            .filter(|hit| hit.severity >= Severity::Medium)
            .map(|hit| Self {
                needle: needle_of(source.text.slice(hit.lines), &hit.code),
                severity: hit.severity,
                line: hit.lines.first,
                commit: commit.map(str::to_owned),
                path: file.path.clone(),
                confidence: hit.confidence,
                message: hit.message,
            })
            .collect()
    }

    /// The finding for this secret. No marker is looked for.
    pub fn into_finding(self, settings: &CheckSettings) -> Finding {
        let mut finding = Finding {
            category: CHECK.category,
            confidence: self.confidence,
            impact: self.message.impact.to_owned(),
            fix: self.message.fix.to_owned(),
            secret_digest: Some(short_digest(&self.needle)),
            ..Finding::new(
                Source::Check(CHECK.id.to_owned()),
                settings.severity(CHECK.id, self.severity),
                Location::at(&self.path, Lines::one(self.line)),
                self.message.title,
            )
        };
        let Some(commit) = self.commit else {
            return finding;
        };

        // The line is not one of the head's, so it is told in words.
        let line = self.line;
        finding.location = Location::new(&self.path, Side::Head, None);
        let whereabouts = if self.path == MESSAGE_PATH {
            finding.title += &format!(", in the message of commit {commit:.12}");
            format!("The message of commit {commit:.12} has it on line {line}.")
        } else {
            finding.title += &format!(", in commit {commit:.12}");
            format!(
                "Commit {commit:.12} has it on line {line}. A push sends every commit, even if \
                 a later one takes it out."
            )
        };
        finding.impact = format!("{whereabouts} {}", finding.impact);
        finding.fix = "Revoke and rotate it. Then rewrite the history, for example with \
                       `git rebase -i`, so that no commit holds it."
            .to_owned();
        finding.commit = Some(commit);
        finding
    }
}

/// What to search for, to find the secret `value` that stands in `lines` somewhere else.
///
/// A private key is wrapped and escaped in many ways, and its first line may be that of every key
/// of its type. So its last full line stands for it.
fn needle_of(lines: &str, value: &str) -> String {
    if lines.contains(value) && !value.contains("\\n") {
        return value.to_owned();
    }
    let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || "+/".contains(letter);
    lines
        .split("\\n")
        .flat_map(|line| line.split(|letter| !is_base64(letter)))
        .filter(|run| value.contains(run))
        .max_by_key(|run| run.len())
        .unwrap_or(value)
        .to_owned()
}
