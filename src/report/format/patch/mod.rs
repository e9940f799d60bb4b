//! `--format patch`: the findings' replacements, as one patch for `git apply` at the reviewed head.

mod hunks;
mod splice;
#[cfg(test)]
mod tests;

pub use self::splice::OriginalFile;

use std::collections::BTreeMap;

use self::splice::{Obstacle, SplicedFile};
use super::summary;
use crate::code::text::{Text, counted, printable, visible};
use crate::record::{AcceptedFinding, Review, Suggestions};
use crate::report::sentences;

impl Suggestions {
    /// Makes a patch of a review's replacements, given the files by their paths. Of two
    /// replacements that overlap, that of the worse finding is taken.
    pub fn new(review: &Review, originals: &BTreeMap<&str, OriginalFile>) -> Self {
        let mut files: BTreeMap<&str, SplicedFile> = originals
            .iter()
            .map(|(&path, original)| (path, SplicedFile::new(original)))
            .collect();
        let mut suggestions = Self::default();
        for accepted in review.worst_first() {
            let Some(replacement) = &accepted.finding.replacement else {
                continue;
            };
            let outcome = match files.get_mut(accepted.path()) {
                Some(file) => file.replace(accepted, replacement),
                None => Err(Obstacle::NoBytes),
            };
            match outcome {
                Ok(()) => suggestions.applied += 1,
                Err(obstacle) => suggestions.left_out.push(why_left_out(accepted, &obstacle)),
            }
        }
        for (path, file) in &files {
            if !file.splices.is_empty() {
                suggestions.diffs.push(hunks::diff(path, file));
            }
        }
        suggestions
    }

    /// The patch, after comments on the review and on what is left out. `git apply` skips those.
    pub fn to_bytes(&self, review: &Review) -> Vec<u8> {
        let mut comments = vec![
            format!("Proofmark: {}", summary::verdict(review)),
            format!(
                "{} for {}",
                counted(self.applied, "replacement"),
                counted(review.findings.len(), "finding")
            ),
        ];
        for marker in review.honoured_markers() {
            comments.push(printable(&sentences::marker_line(marker)));
        }
        comments.extend_from_slice(&self.left_out);

        let mut patch = Vec::new();
        for comment in comments {
            patch.extend(format!("# {comment}\n").bytes());
        }
        patch.extend(self.diffs.concat());
        patch
    }
}

impl Review {
    /// The review's patch. A record alone holds no file, so without the attachment every
    /// replacement is left out.
    pub(crate) fn suggestions(&self) -> Suggestions {
        match &self.attachments.suggestions {
            Some(attached) => attached.clone(),
            None => Suggestions::new(self, &BTreeMap::new()),
        }
    }

    /// The patch escaped for a terminal, where it is to be read and not applied.
    pub(crate) fn patch_for_display(&self) -> String {
        let text = Text::decode(self.suggestions().to_bytes(self));
        text.lines().map(|(_, line)| visible(line) + "\n").collect()
    }
}

/// The patch as a string, which cannot hold the files that are not UTF-8.
pub(super) fn render(review: &Review) -> String {
    let mut suggestions = review.suggestions();
    let file_count = suggestions.diffs.len();
    suggestions
        .diffs
        .retain(|diff| str::from_utf8(diff).is_ok());
    let dropped = file_count - suggestions.diffs.len();
    if dropped > 0 {
        let files = counted(dropped, "file");
        suggestions
            .left_out
            .push(format!("{files} left out for not being UTF-8"));
    }
    String::from_utf8(suggestions.to_bytes(review)).unwrap_or_default()
}

fn why_left_out(accepted: &AcceptedFinding, obstacle: &Obstacle) -> String {
    let location = visible(&accepted.finding.location.to_string());
    printable(&format!(
        "the replacement of {} ({location}) is left out: {obstacle}",
        accepted.id
    ))
}
