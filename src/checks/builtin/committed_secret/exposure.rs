//! A secret in text that the change's own files do not show: an earlier commit, a commit's message
//! or a file that is too large to review.

use super::{CHECK, FIX, IMPACT, scan, short_digest};
use crate::checks::engine::{CheckSettings, CheckSeverity, ParsedSource};
use crate::code::change::{FileChange, Lines, Side, Version};
use crate::code::finding::{self, Confidence, Finding, Location, Severity};
use crate::code::text::Text;

/// What stands for a path in a finding about a commit's message.
pub const MESSAGE_PATH: &str = "COMMIT_MSG";

/// A secret that is worth a finding, wherever it is.
#[derive(Debug, Clone)]
pub struct Exposure {
    /// The value or, of a private key, one line of it: what to search other texts for.
    pub needle: String,
    pub severity: Severity,
    pub line: u32,
    /// The commit that adds it. `None` if the head has it.
    pub commit: Option<String>,
    pub path: String,
    confidence: Confidence,
    /// The title that the check gives it, such as `Committed secret: GitHub token`.
    title: String,
}

impl Exposure {
    /// Whether the user has left the check on.
    pub fn is_sought(settings: &CheckSettings) -> bool {
        settings.levels.get(CHECK.id) != Some(&CheckSeverity::Off)
    }

    /// What the check would find at `medium` or worse if `text` were a new file.
    pub fn all_in(path: &str, text: Text, commit: Option<&str>) -> Vec<Self> {
        let file = FileChange::between(None, Some(Version::text_file(path, text)));
        file.map(|file| Self::added_by(&file, commit))
            .unwrap_or_default()
    }

    /// What the check would find at `medium` or worse on the lines that `file` gains.
    pub fn added_by(file: &FileChange, commit: Option<&str>) -> Vec<Self> {
        let Some(source) = ParsedSource::new(file, Side::Head) else {
            return Vec::new();
        };
        let hits = scan(&source)
            .into_iter()
            .filter(|hit| hit.severity >= Severity::Medium);
        let exposures = hits.map(|hit| Self {
            needle: needle_of(source.text.slice(hit.lines), &hit.code),
            severity: hit.severity,
            line: hit.lines.first,
            commit: commit.map(str::to_owned),
            path: file.path.clone(),
            confidence: hit.confidence,
            title: hit.message.title,
        });
        exposures.collect()
    }

    pub fn into_finding(self, settings: &CheckSettings) -> Finding {
        let Self {
            needle,
            line,
            commit,
            path,
            confidence,
            mut title,
            ..
        } = self;
        let severity = match settings.levels.get(CHECK.id) {
            Some(&CheckSeverity::At(severity)) => severity,
            Some(CheckSeverity::Off) | None => self.severity,
        };
        let mut location = Location::at(&path, Lines::one(line));
        let mut impact = IMPACT.to_owned();
        let mut fix = FIX.to_owned();
        if let Some(commit) = &commit {
            // Its line is not one of the head's.
            location = Location::new(&path, Side::Head, None);
            let place = if path == MESSAGE_PATH {
                title += &format!(", in the message of commit {commit:.12}");
                format!("The message of commit {commit:.12} has it on line {line}.")
            } else {
                title += &format!(", in commit {commit:.12}");
                format!(
                    "Commit {commit:.12} has it on line {line}. A push sends every commit, even if \
                     a later one takes it out."
                )
            };
            impact = format!("{place} {impact}");
            fix = "Revoke and rotate it. Then rewrite the history, for example with \
                   `git rebase -i`, so that no commit holds it."
                .to_owned();
        }
        Finding {
            category: CHECK.category,
            confidence,
            impact,
            fix,
            commit,
            secret_digest: Some(short_digest(&needle)),
            ..Finding::new(
                finding::Source::Check(CHECK.id.to_owned()),
                severity,
                location,
                title,
            )
        }
    }
}

/// A private key is wrapped and escaped in many ways, and its first line may be that of every key
/// of its type. So its last full line stands for it.
fn needle_of(lines: &str, value: &str) -> String {
    if lines.contains(value) && !value.contains("\\n") {
        return value.to_owned();
    }
    let parts = lines.split("\\n").flat_map(|part| {
        part.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+/".contains(letter))
    });
    let parts = parts.filter(|part| value.contains(part));
    parts
        .max_by_key(|part| part.len())
        .unwrap_or(value)
        .to_owned()
}
