//! Reads a file or a folder.

use super::toolbox::{Toolbox, is_within};
use super::{ANSWER_BYTES, Arguments};
use crate::code::change::{Content, FileMode, PinnedExtent, TreeIndex};
use crate::code::error::{Error, Result};
use crate::code::text::{Text, counted, file_name, shortened};
use crate::seats::context::{Page, quoted};

pub(super) fn file(toolbox: &Toolbox, arguments: Arguments) -> Result<String> {
    arguments.text("path")?;
    let path = arguments.place(toolbox)?;
    let Some(mode) = toolbox.repository.listing()?.mode(&path) else {
        return folder(toolbox, arguments);
    };
    let refusal = |kind| Err(Error::usage(format!("that is {kind}"), "do without it"));
    let text = match toolbox.content(&path)? {
        _ if mode == FileMode::Submodule => return refusal("a submodule"),
        Some(Content::Text(text)) => text,
        Some(Content::Binary) => return refusal("a binary file"),
        Some(Content::TooLarge(_)) => return refusal("a file over the size limit"),
        _ => return refusal("a file that cannot be read"),
    };
    let count = text.line_count();
    let first = arguments.line("start")?.unwrap_or(1);
    let last = arguments.line("end")?.map_or(count, |last| last.min(count));
    if first > last.max(1) {
        let cause = format!(
            "that range is empty in a file of {}",
            counted(count as usize, "line")
        );
        return Err(Error::usage(
            cause,
            "give a `start` within it, and no later than `end`",
        ));
    }
    let mut page = Page::of(ANSWER_BYTES);
    let next = first as usize + page.fill((first..=last).map(|line| numbered(&text, line)));
    let mut heading = format!("file={} lines={count}", named(toolbox, &path));
    if mode == FileMode::Symlink {
        heading += " (a symlink; its target is shown)";
    }
    Ok(page.fenced(&heading, &format!("read on with start={next}")))
}

/// Everything under a folder if that is little, or else what is directly in it.
pub(super) fn folder(toolbox: &Toolbox, arguments: Arguments) -> Result<String> {
    const FEW: usize = 100;
    let place = arguments.place(toolbox)?;
    let listing = toolbox.repository.listing()?;
    let mut paths: Vec<&str> = listing.paths().filter(|it| is_within(it, &place)).collect();
    if paths.len() > FEW {
        let inside = if place.is_empty() { 0 } else { place.len() + 1 };
        for path in &mut paths {
            *path = path[inside..]
                .find('/')
                .map_or(*path, |at| &path[..=inside + at]);
        }
        paths.dedup();
    }
    let mut page = Page::of(ANSWER_BYTES);
    page.fill(paths.into_iter().map(|path| {
        let remark = match listing.mode(path) {
            Some(FileMode::Symlink) => " (symlink)",
            Some(FileMode::Submodule) => " (submodule)",
            Some(_) if toolbox.withholds(path) => " (withheld)",
            _ => "",
        };
        format!("{}{remark}", toolbox.masker.mask(path))
    }));
    Ok(page.fenced("paths", "list a folder further down, or search"))
}

/// The error for a path that names nothing, with those that may be meant.
pub(super) fn absent(path: &str, listing: &TreeIndex) -> Error {
    let cause = match listing.extent {
        PinnedExtent::Whole => "the repository has no such path",
        PinnedExtent::Part => "that path is not in the part of the repository that can be read",
    };
    let alike = listing
        .paths()
        .filter(|it| file_name(it).eq_ignore_ascii_case(file_name(path)));
    let alike: Vec<String> = alike
        .take(5)
        .map(quoted)
        .filter(|it| it.len() < 300)
        .collect();
    if alike.is_empty() {
        return Error::usage(
            cause,
            "paths start at its root, and `list_files` shows them",
        );
    }
    Error::usage(cause, format!("try {}", alike.join(" or ")))
}

pub(super) fn numbered(text: &Text, line: u32) -> String {
    format!("{line} {}", shortened(text.line(line), 2000))
}

fn named(toolbox: &Toolbox, path: &str) -> String {
    quoted(&shortened(&toolbox.masker.mask(path), 300))
}
