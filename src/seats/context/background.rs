//! What the author and the project say about a change: its commit messages, guides and specs.

use std::cmp::Reverse;

use super::bounded_rows::BoundedRows;
use super::guidance::Guidance;
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::git::MAX_MESSAGES;
use crate::seats::prompts::{headings, omissions};

/// The room for all the commit messages.
const MESSAGES_BYTES: usize = 8 << 10;
/// The least and the most of one message that is shown. The least is about a subject line.
const MIN_MESSAGE_BYTES: usize = 70;
const MAX_MESSAGE_BYTES: usize = 4000;
/// The room that a message's bullet, ellipsis and line end take.
const MESSAGE_FRAME_BYTES: usize = 8;

/// The room for the documents under one heading.
const GUIDANCE_BYTES: usize = 16 << 10;
/// Less of a document than this says nothing.
const MIN_DOCUMENT_BYTES: usize = 1 << 10;
const MAX_DOCUMENTS: usize = GUIDANCE_BYTES / MIN_DOCUMENT_BYTES;
const MAX_LINE_CHARS: usize = 2000;

/// The texts that explain a change. They are kept whole, and masked before they are cut to size,
/// because half a secret is not recognised.
#[derive(Debug, Default)]
pub struct Background {
    /// The messages of the change's commits, oldest first.
    pub commit_messages: Vec<String>,
    pub guidance: Vec<Guidance>,
}

/// Some documents as a part of a prompt.
#[derive(Default)]
struct GuidanceSection<'a> {
    text: String,
    /// The documents that did not fit, in whole or in part.
    cut_short: Vec<&'a Guidance>,
}

impl Background {
    /// What every seat is told: the guidance for every file, and the commit messages.
    pub fn shared(&self, masker: &Masker) -> String {
        self.universal(masker) + &self.messages(masker)
    }

    /// The guidance that holds for every file.
    pub fn universal(&self, masker: &Masker) -> String {
        let documents = self.universal_documents();
        documents_section(headings::PROJECT_GUIDANCE, &documents, masker).text
    }

    /// The nested guidance and the specs for some changed files, closest first.
    pub fn for_paths(&self, paths: &[&str], masker: &Masker) -> String {
        documents_section(headings::FILE_GUIDANCE, &self.documents_for(paths), masker).text
    }

    /// The paths of the documents that a seat for these files is shown.
    pub fn documents(&self, paths: &[&str]) -> Vec<String> {
        let universal = self.universal_documents().into_iter().take(MAX_DOCUMENTS);
        let specific = self.documents_for(paths).into_iter().take(MAX_DOCUMENTS);
        let shown = universal.chain(specific);
        shown.map(|document| document.path.clone()).collect()
    }

    /// The paths of the guides of which a seat for these files is not shown everything.
    pub fn guides_cut_short(&self, paths: &[&str]) -> Vec<String> {
        let mut cut = Vec::new();
        for documents in [self.universal_documents(), self.documents_for(paths)] {
            cut.extend(documents_section("", &documents, &Masker::default()).cut_short);
        }
        cut.retain(|document| document.is_for_reviewers());
        let mut paths: Vec<String> = cut.iter().map(|document| document.path.clone()).collect();
        paths.dedup();
        paths
    }

    fn universal_documents(&self) -> Vec<&Guidance> {
        let all = self.guidance.iter();
        all.filter(|document| document.is_universal()).collect()
    }

    /// The documents that are about these files in particular, the most relevant first.
    fn documents_for(&self, paths: &[&str]) -> Vec<&Guidance> {
        let mut ranked = Vec::new();
        for document in &self.guidance {
            if let Some(relevance) = document.relevance_to(paths) {
                ranked.push((relevance, document));
            }
        }
        ranked.sort_by_key(|&(relevance, _)| Reverse(relevance));
        ranked.into_iter().map(|(_, document)| document).collect()
    }

    /// The latest commit messages under their heading; empty if there are none.
    fn messages(&self, masker: &Masker) -> String {
        let count = self.commit_messages.len();
        if count == 0 {
            return String::new();
        }
        // Each gets an equal share, so that many commits keep at least their subjects.
        let share = (MESSAGES_BYTES / count)
            .saturating_sub(MESSAGE_FRAME_BYTES)
            .clamp(MIN_MESSAGE_BYTES, MAX_MESSAGE_BYTES);
        let mut rows = BoundedRows::new(MESSAGES_BYTES);
        if count > MAX_MESSAGES {
            rows.fill([omissions::EARLIER_COMMITS]);
        }
        let latest = self.commit_messages[count.saturating_sub(MAX_MESSAGES)..].iter();
        rows.fill(latest.map(|message| message_row(&masker.mask(message), share)));
        let messages = rows.fenced("commit messages", omissions::THERE_ARE_MORE);
        format!("{}\n{messages}", headings::COMMIT_MESSAGES)
    }
}

/// A masked commit message as a list item, cut to `max_bytes`.
fn message_row(message: &str, max_bytes: usize) -> String {
    let end = message.floor_char_boundary(max_bytes);
    let ellipsis = if end < message.len() { "…" } else { "" };
    format!("- {}{ellipsis}", &message[..end])
}

/// The first few documents under `heading`, masked and cut to fit; empty if there are none.
fn documents_section<'a>(
    heading: &str,
    documents: &[&'a Guidance],
    masker: &Masker,
) -> GuidanceSection<'a> {
    if documents.is_empty() {
        return GuidanceSection::default();
    }
    let (shown, left_out) = documents.split_at(documents.len().min(MAX_DOCUMENTS));
    let equal_share = GUIDANCE_BYTES / shown.len();
    let mut text = format!("{heading}\n");
    let mut cut_short = Vec::new();
    for (index, document) in shown.iter().enumerate() {
        // A document may take what the later ones do not need of their equal shares.
        let reserved: usize = shown[index + 1..]
            .iter()
            .map(|later| later.text.len().min(equal_share))
            .sum();
        let room = GUIDANCE_BYTES.saturating_sub(text.len() + reserved);

        let masked = masker.mask_file(&document.path, &document.text);
        let mut rows = BoundedRows::new(room.max(MIN_DOCUMENT_BYTES));
        let shown_lines = rows.fill(masked.lines().map(|line| shortened(line, MAX_LINE_CHARS)));
        if shown_lines < masked.lines().count() {
            cut_short.push(*document);
        }
        let heading = headings::guidance_file(&masker.mask(&document.path));
        text += &rows.fenced(&heading, omissions::FILE_GOES_ON);
    }
    if !left_out.is_empty() {
        text += &omissions::guidance_files(left_out.len());
    }
    cut_short.extend(left_out);
    GuidanceSection { text, cut_short }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::seats::context::guidance::guidance_among;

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
            ("AGENTS.md", &*"Be kind.\n".repeat(9000)),
            ("REVIEW.md", "Mind locks."),
        ];
        let guidance = guidance_among(&files, &["a"]);
        let text = Background {
            guidance,
            ..Background::default()
        }
        .shared(&Masker::default());
        assert!(text.contains("Cut short") && text.contains("Mind locks."));
        assert!(text.len() < GUIDANCE_BYTES + 500);
    }
}
