//! The findings' replacements, as one patch for `git apply` at the reviewed head.

mod hunks;
mod splice;
#[cfg(test)]
mod tests;

pub use self::splice::OriginalFile;

use std::collections::BTreeMap;

use self::splice::{Obstacle, Target};
use crate::code::text::{counted, printable, visible};
use crate::record::{AcceptedFinding, Review, Suggestions};
use crate::report::{sentences, summary};

impl Suggestions {
    /// Of replacements that overlap, that of the worse finding is taken.
    pub fn of(review: &Review, originals: &BTreeMap<&str, OriginalFile>) -> Self {
        let mut targets: BTreeMap<&str, Target> = originals
            .iter()
            .map(|(&path, original)| (path, Target::new(original)))
            .collect();
        let mut suggestions = Self::default();
        for accepted in review.worst_first() {
            let Some(replacement) = &accepted.finding.replacement else {
                continue;
            };
            let target = targets.get_mut(accepted.path()).ok_or(Obstacle::NoBytes);
            match target.and_then(|target| target.replace(accepted, replacement)) {
                Ok(()) => suggestions.applied += 1,
                Err(obstacle) => suggestions.left_out.push(excuse(accepted, &obstacle)),
            }
        }
        suggestions.diffs = targets
            .iter()
            .filter_map(|(path, it)| hunks::diff(path, it))
            .collect();
        suggestions
    }

    /// `git apply` skips the comments that come first.
    pub fn to_bytes(&self, review: &Review) -> Vec<u8> {
        let counts = format!(
            "{} for {}",
            counted(self.applied, "replacement"),
            counted(review.findings.len(), "finding")
        );
        let opening = [format!("Proofmark: {}", summary::verdict(review)), counts];
        let markers = review.overrides.iter().filter(|marker| marker.honoured);
        let markers: Vec<String> = markers
            .map(|it| printable(&sentences::marker_line(it)))
            .collect();
        let comments = opening
            .iter()
            .chain(&markers)
            .chain(&self.left_out)
            .map(|line| format!("# {line}\n"));
        [
            comments.collect::<String>().into_bytes(),
            self.diffs.concat(),
        ]
        .concat()
    }
}

impl Review {
    /// A record alone holds no file, so without the attachment all replacements are left out.
    pub(crate) fn suggestions(&self) -> Suggestions {
        let attached = self.attachments.suggestions.clone();
        attached.unwrap_or_else(|| Suggestions::of(self, &BTreeMap::new()))
    }

    /// The patch to be read on a terminal, and not applied.
    pub(crate) fn patch_for_display(&self) -> String {
        let text = crate::code::text::Text::decode(self.suggestions().to_bytes(self));
        text.lines().map(|(_, line)| visible(line) + "\n").collect()
    }
}

/// The patch as a string, which cannot hold the files that are not UTF-8.
pub fn render(review: &Review) -> String {
    let mut suggestions = review.suggestions();
    let dropped = suggestions
        .diffs
        .extract_if(.., |diff| str::from_utf8(diff).is_err())
        .count();
    if dropped > 0 {
        let files = counted(dropped, "file");
        suggestions
            .left_out
            .push(format!("{files} left out for not being UTF-8"));
    }
    String::from_utf8(suggestions.to_bytes(review)).unwrap_or_default()
}

fn excuse(accepted: &AcceptedFinding, obstacle: &Obstacle) -> String {
    let location = visible(&accepted.finding.location.to_string());
    printable(&format!(
        "the replacement of {} ({location}) is left out: {obstacle}",
        accepted.id
    ))
}
