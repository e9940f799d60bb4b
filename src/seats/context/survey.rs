//! The view from above, for seats that do not read whole files: an outline, and the hunks that
//! matter most.

use super::annotated_file::{AnnotatedFile, FileSlice};
use super::fence::fenced;
use crate::code::change::Side;
use crate::code::text::some_of;
use crate::seats::prompts::headings;

const CONTEXT_ROWS: usize = 3;

/// `marked` holds the lines that triage or a lead points at, whose hunks come first.
pub fn survey<'a>(
    listings: &[&'a AnnotatedFile<'a>],
    marked: &[(&str, Option<u32>)],
    budget: usize,
) -> String {
    let mut outline = String::new();
    for (shown, listing) in listings.iter().enumerate() {
        if outline.len() > budget / 2 {
            outline += &format!("and {} more files\n", listings.len() - shown);
            break;
        }
        outline += &outline_line(listing);
    }

    let is_marked = |hunk: &FileSlice| {
        marked.iter().any(|&(path, line)| {
            path == hunk.path() && line.is_none_or(|line| hunk.holds(Side::Head, line))
        })
    };
    let mut hunks: Vec<FileSlice> = listings
        .iter()
        .flat_map(|listing| listing.hunks(CONTEXT_ROWS))
        .collect();
    hunks.sort_by_cached_key(|hunk| !is_marked(hunk));
    let mut text = format!("{}\n{}", headings::OUTLINE, fenced("outline", &outline));
    let mut left_out = 0;
    for mut hunk in hunks {
        // A new file is one hunk, and its start says the most.
        while is_marked(&hunk)
            && hunk.size() > budget / 4
            && let Some(halves) = hunk.halves()
        {
            hunk = halves
                .iter()
                .find(|half| is_marked(half))
                .unwrap_or(&halves[0])
                .clone();
        }
        if text.len() + hunk.size() <= budget {
            text += &hunk.render();
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        text += &format!("Hunks not shown: {left_out}.\n");
    }
    text
}

fn outline_line(listing: &AnnotatedFile) -> String {
    let file = listing.file;
    let enclosing = |line| Some(listing.outline()?.enclosing(line)?.name.as_str());
    let mut names: Vec<&str> = file
        .changed_lines(Side::Head)
        .filter_map(enclosing)
        .collect();
    names.dedup();
    let [added, removed] = [Side::Head, Side::Base].map(|side| file.changed_lines(side).count());
    format!(
        "{:?} {} +{added} -{removed} {}\n",
        file.path,
        file.kind().name(),
        some_of(&names)
    )
}
