//! `--format patch`: the findings' fixes, as one patch for `git apply` at the reviewed head.

#[cfg(test)]
mod tests;

use super::summary;
use crate::code::change::Side;
use crate::code::fix::{FixPatch, FixedFiles, HunkPlacement, Obstacle, Originals};
use crate::code::text::{Text, counted, printable, visible};
use crate::record::{AcceptedFinding, Review, Suggestions};
use crate::report::sentences;

impl Suggestions {
    /// Makes a patch of a review's fixes. A finding's verified patch is taken before its replacement,
    /// and of two fixes that overlap, that of the worse finding.
    pub fn new(review: &Review, originals: &Originals) -> Self {
        let mut files = FixedFiles::new(originals);
        let mut suggestions = Self::default();
        for accepted in review.worst_first() {
            match add_fix(&mut files, accepted) {
                Some(Ok(())) => suggestions.applied += 1,
                Some(Err(obstacle)) => suggestions.left_out.push(why_left_out(accepted, &obstacle)),
                None => {}
            }
        }
        suggestions.diffs = files.diffs();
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
            None => Suggestions::new(self, &Originals::new()),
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

/// Adds a finding's fix to the files. It is `None` if the finding has none.
fn add_fix(files: &mut FixedFiles, accepted: &AcceptedFinding) -> Option<Result<(), Obstacle>> {
    let finding = &accepted.finding;
    if let Some(patch) = finding.verified_patch() {
        let patch = FixPatch::parse(patch);
        return Some(
            patch.and_then(|patch| files.patch(&patch, HunkPlacement::Certain, &accepted.id)),
        );
    }
    let code = finding.replacement.as_ref()?;
    Some(match (finding.location.side, finding.location.lines()) {
        (Side::Head, Some(lines)) => files.replace(accepted.path(), lines, code, &accepted.id),
        _ => Err(Obstacle::NoLines),
    })
}

fn why_left_out(accepted: &AcceptedFinding, obstacle: &Obstacle) -> String {
    let location = visible(&accepted.finding.location.to_string());
    printable(&format!(
        "the replacement of {} ({location}) is left out: {obstacle}",
        accepted.id
    ))
}
