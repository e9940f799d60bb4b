//! What the author and the project say about a change.

use std::cmp::Reverse;

use super::guidance::Guidance;
use super::page::{Page, quoted};
use crate::code::mask::Masker;
use crate::code::text::{counted, shortened};
use crate::git::MAX_MESSAGES;
use crate::seats::prompts::headings;

const MESSAGES_BYTES: usize = 8 << 10;
const GUIDANCE_BYTES: usize = 24 << 10;
/// Less of a file than this says nothing.
const MIN_BYTES: usize = 3 << 10;
const MAX_SHOWN: usize = GUIDANCE_BYTES / MIN_BYTES;

/// Unmasked and whole: a secret that is cut in half could not be masked.
#[derive(Debug, Default)]
pub struct Background {
    /// Oldest first.
    pub commit_messages: Vec<String>,
    pub guidance: Vec<Guidance>,
}

impl Background {
    /// What every seat is told.
    pub fn shared(&self, masker: &Masker) -> String {
        self.universal(masker) + &self.messages(masker)
    }

    /// The guidance that holds for every file.
    pub fn universal(&self, masker: &Masker) -> String {
        let everywhere = self.guidance.iter().filter(|it| it.is_universal());
        shown(headings::PROJECT_GUIDANCE, everywhere.collect(), masker)
    }

    /// The nested guidance and the specs for some changed files, closest first.
    pub fn for_paths(&self, paths: &[&str], masker: &Masker) -> String {
        let files = self.ranked(paths);
        shown(headings::FILE_GUIDANCE, files, masker)
    }

    /// The documents that a seat for these files is shown.
    pub fn documents(&self, paths: &[&str]) -> Vec<String> {
        let everywhere = self.guidance.iter().filter(|it| it.is_universal());
        let shown = everywhere
            .take(MAX_SHOWN)
            .chain(self.ranked(paths).into_iter().take(MAX_SHOWN));
        shown.map(|it| it.path.clone()).collect()
    }

    fn ranked(&self, paths: &[&str]) -> Vec<&Guidance> {
        let ranked = self
            .guidance
            .iter()
            .filter_map(|it| Some((it.bearing_on(paths)?, it)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(bearing, _)| Reverse(bearing));
        ranked.into_iter().map(|(_, file)| file).collect()
    }

    fn messages(&self, masker: &Masker) -> String {
        let count = self.commit_messages.len();
        if count == 0 {
            return String::new();
        }
        // Each gets an equal share, so that many commits keep at least their subjects.
        let share = (MESSAGES_BYTES / count).saturating_sub(8).clamp(70, 4000);
        let latest = &self.commit_messages[count.saturating_sub(MAX_MESSAGES)..];
        let mut page = Page::of(MESSAGES_BYTES);
        page.fill((count > MAX_MESSAGES).then_some("(earlier commits are left out)"));
        page.fill(latest.iter().map(|message| {
            let masked = masker.mask(message);
            let end = masked.floor_char_boundary(share);
            format!(
                "- {}{}",
                &masked[..end],
                if end < masked.len() { "…" } else { "" }
            )
        }));
        let messages = page.fenced("commit messages", "there are more");
        format!("{}\n{messages}", headings::COMMIT_MESSAGES)
    }
}

fn shown(heading: &str, files: Vec<&Guidance>, masker: &Masker) -> String {
    if files.is_empty() {
        return String::new();
    }
    let (kept, left_out) = files.split_at(files.len().min(MAX_SHOWN));
    let mut text = format!("{heading}\n");
    for (index, file) in kept.iter().enumerate() {
        // A file may take what the later ones do not need of their equal shares.
        let share = |later: &&Guidance| later.text.len().min(GUIDANCE_BYTES / kept.len());
        let reserved: usize = kept[index + 1..].iter().map(share).sum();
        let mut page = Page::of(
            GUIDANCE_BYTES
                .saturating_sub(text.len() + reserved)
                .max(MIN_BYTES),
        );
        page.fill(
            masker
                .mask_file(&file.path, &file.text)
                .lines()
                .map(|it| shortened(it, 2000)),
        );
        let heading = format!("guidance={}", quoted(&masker.mask(&file.path)));
        text += &page.fenced(&heading, "the file goes on");
    }
    if !left_out.is_empty() {
        text += &format!(
            "Left out for length: {}.\n",
            counted(left_out.len(), "more file")
        );
    }
    text
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn nothing_to_say_is_empty() {
        let (background, masker) = (Background::default(), Masker::default());
        assert_eq!(
            background.shared(&masker) + &background.for_paths(&["a"], &masker),
            ""
        );
    }

    #[test]
    fn messages_are_masked_before_they_are_cut() {
        let token = ["ghp", "_Zq8LmN3vR5tY1uW9xK2pJ4hG6fD0sA8cV7bN"].concat();
        let message = |number| format!("Step {number} {}{token} and on", "so ".repeat(16));
        let commit_messages = (0..=MAX_MESSAGES).map(message).collect();
        let text = Background {
            commit_messages,
            guidance: Vec::new(),
        }
        .shared(&Masker::default());
        assert!(
            text.contains("left out)\n- Step 1 ") && text.contains("- Step 100 "),
            "{text}"
        );
        assert!(!text.contains("ghp_") && text.len() < MESSAGES_BYTES + 200);
    }

    #[test]
    fn a_long_file_leaves_room_for_the_next() {
        let files = [
            ("AGENTS.md", "Be kind.\n".repeat(9000)),
            ("REVIEW.md", "Mind locks.".into()),
        ];
        let guidance = Guidance::among(files.map(|(path, text)| (path.into(), text)), &["a"]);
        let text = Background {
            guidance,
            ..Background::default()
        }
        .shared(&Masker::default());
        assert!(text.contains("Cut short") && text.contains("Mind locks."));
        assert!(text.len() < GUIDANCE_BYTES + 500);
    }
}
