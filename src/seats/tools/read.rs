//! The tools that read a file and list a folder.

use std::ops::ControlFlow;

use super::arguments::LookupArguments;
use super::query::is_within;
use super::toolbox::Toolbox;
use crate::code::change::{Content, FileMode};
use crate::code::error::{Error, Result};
use crate::code::text::{Text, counted, shortened};
use crate::seats::context::{BoundedRows, Notebook};
use crate::seats::prompts::{headings, tools as prompt};

/// The most that one call returns, before its fence.
pub(super) const MAX_ANSWER_BYTES: usize = 15 << 10;
const MAX_LINE_CHARS: usize = 2000;
const MAX_PATH_CHARS: usize = 300;
/// A folder that holds more files than this, at any depth, is listed only one level deep.
const MAX_FILES_LISTED_IN_DEPTH: usize = 100;

/// Answers `read_file` with the numbered lines of a file. A folder is listed instead.
pub(super) fn read_file(toolbox: &Toolbox, arguments: LookupArguments) -> Result<String> {
    // Unlike the other tools, this one does not take a missing path for the root.
    arguments.text("path")?;
    let path = arguments.path(toolbox)?;
    let Some(mode) = toolbox.index()?.mode(&path) else {
        return list_files(toolbox, arguments);
    };
    let text = text_of(toolbox, &path, mode)?;

    let line_count = text.line_count();
    let first = arguments.line("start")?.unwrap_or(1);
    let last = arguments.line("end")?.unwrap_or(line_count).min(line_count);
    if first > last.max(1) {
        let length = counted(line_count as usize, "line");
        return Err(Error::usage(
            format!("that range is empty in a file of {length}"),
            "give a `start` within it, and no later than `end`",
        ));
    }

    let mut rows = BoundedRows::new(MAX_ANSWER_BYTES);
    let notebook = Notebook::parse(&path, &text);
    let mut next = first;
    while next <= last && push_line(&mut rows, &text, notebook.as_ref(), next).is_continue() {
        next += 1;
    }
    let shown_path = shortened(&toolbox.masker.mask(&path), MAX_PATH_CHARS);
    let heading = headings::requested_file(&shown_path, line_count, mode);
    Ok(rows.fenced(&heading, &prompt::read_on(next)))
}

/// Adds a line of a file or, of a notebook, the lines of a cell that it holds.
fn push_line(
    rows: &mut BoundedRows,
    text: &Text,
    notebook: Option<&Notebook>,
    line: u32,
) -> ControlFlow<()> {
    let Some(notebook) = notebook else {
        return rows.push(&numbered_line(text, line));
    };
    let mut in_cell = notebook.shown(line).iter();
    in_cell.try_for_each(|code| rows.push(&format!("{line} {}", shortened(code, MAX_LINE_CHARS))))
}

/// A file's masked text, or an error that says why it has none.
fn text_of(toolbox: &Toolbox, path: &str, mode: FileMode) -> Result<Text> {
    let kind = match toolbox.content(path)? {
        _ if mode == FileMode::Submodule => "a submodule",
        Some(Content::Text(text)) => return Ok(text),
        Some(Content::Binary) => "a binary file",
        Some(Content::TooLarge(_)) => "a file over the size limit",
        _ => "a file that cannot be read",
    };
    Err(Error::usage(format!("that is {kind}"), "do without it"))
}

/// Answers `list_files` with every file under a folder or, if they are many, what is directly in it.
pub(super) fn list_files(toolbox: &Toolbox, arguments: LookupArguments) -> Result<String> {
    let folder = arguments.path(toolbox)?;
    let index = toolbox.index()?;
    let mut paths: Vec<&str> = index
        .paths()
        .filter(|path| is_within(path, &folder))
        .collect();
    if paths.len() > MAX_FILES_LISTED_IN_DEPTH {
        for path in &mut paths {
            *path = child_on_the_way(&folder, path);
        }
        paths.dedup();
    }

    let mut rows = BoundedRows::new(MAX_ANSWER_BYTES);
    for path in paths {
        let mark = match index.mode(path) {
            Some(FileMode::Symlink) => prompt::SYMLINK_MARK,
            Some(FileMode::Submodule) => prompt::SUBMODULE_MARK,
            Some(_) if toolbox.withholds(path) => prompt::WITHHELD_MARK,
            _ => "",
        };
        let row = format!("{}{mark}", toolbox.masker.mask(path));
        if rows.push(&row).is_break() {
            break;
        }
    }
    Ok(rows.fenced("paths", prompt::FOR_FEWER_FILES))
}

/// Cuts `path` after its first part below `folder`. A subfolder keeps its closing `/`.
fn child_on_the_way<'a>(folder: &str, path: &'a str) -> &'a str {
    let start = if folder.is_empty() {
        0
    } else {
        folder.len() + 1
    };
    match path[start..].find('/') {
        Some(slash) => &path[..=start + slash],
        None => path,
    }
}

/// One line of a file, after its number.
pub(super) fn numbered_line(text: &Text, line: u32) -> String {
    format!("{line} {}", shortened(text.line(line), MAX_LINE_CHARS))
}
