//! Finds text, a name's uses, or its definition.

use std::ops::ControlFlow;

use super::read::numbered;
use super::toolbox::{Fit, Query, Toolbox, is_within};
use super::{ANSWER_BYTES, Arguments};
use crate::code::change::{Lines, PinnedExtent};
use crate::code::error::{Error, Result};
use crate::code::syntax::Outline;
use crate::code::text::counted;
use crate::seats::context::Page;

/// Past this, more matching lines cost more than they tell.
const MATCH_BYTES: usize = 8 << 10;
const MAX_PARSED: usize = 300;
const DEFINITION_LINES: u32 = 80;

pub(super) fn text(toolbox: &Toolbox, arguments: Arguments) -> Result<String> {
    lines(
        toolbox,
        arguments.text("text")?,
        Fit::Anywhere,
        &arguments.place(toolbox)?,
    )
}

pub(super) fn uses(toolbox: &Toolbox, arguments: Arguments) -> Result<String> {
    let (_, name) = name_in(arguments)?;
    lines(toolbox, name, Fit::WholeWord, &arguments.place(toolbox)?)
}

pub(super) fn definition(toolbox: &Toolbox, arguments: Arguments) -> Result<String> {
    let ((qualified, name), place) = (name_in(arguments)?, arguments.place(toolbox)?);
    let within = &|path: &str| is_within(path, &place);
    let (mut page, mut parsed) = (Page::of(ANSWER_BYTES), 0);
    let query = Query {
        needles: &[name],
        fit: Fit::WholeWord,
        within,
    };
    toolbox.scan(&query, &mut |path, text, _| {
        let Some(outline) = Outline::of(path, text) else {
            return ControlFlow::Continue(());
        };
        let definitions = outline.definitions().iter();
        for found in definitions.filter(|it| format!(".{}", it.name).ends_with(&qualified)) {
            let Lines { first, last } = found.lines;
            page.push(&format!("{}:{first}-{last}", toolbox.masker.mask(path)))?;
            let shown = last.min(first + DEFINITION_LINES - 1);
            (first..=shown).try_for_each(|line| page.push(&numbered(text, line)))?;
            if shown < last {
                page.push("⋮ (cut short)")?;
            }
        }
        parsed += 1;
        if parsed < MAX_PARSED {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    let answer = if page.is_empty() {
        // A constant, a macro, or a language without a grammar here.
        let uses = lines(toolbox, name, Fit::WholeWord, &place)?;
        format!("Found no such function or type, so searched for the name.\n{uses}")
    } else {
        page.fenced("definitions", "give a `path`, or a name like `Type.method`")
    };
    let limit = format!("Cut short after {MAX_PARSED} files with that name: give a `path`.\n");
    Ok(if parsed < MAX_PARSED {
        answer
    } else {
        answer + &limit
    })
}

fn lines(toolbox: &Toolbox, needle: &str, fit: Fit, place: &str) -> Result<String> {
    let mut page = Page::of(MATCH_BYTES);
    let query = Query {
        needles: &[needle],
        fit,
        within: &|path| is_within(path, place),
    };
    let unread = toolbox.scan(&query, &mut |path, text, hits| {
        let path = toolbox.masker.mask(path);
        hits.iter()
            .try_for_each(|hit| page.push(&hit.row(&path, text)))
    })?;
    let mut answer = if page.is_empty() {
        "No match. The search is literal, and letter case counts.\n".to_owned()
    } else {
        page.fenced("matches", "give a `path`, or longer text")
    };
    if !unread.is_empty() {
        let files = counted(unread.len(), "file");
        answer += &format!("Not searched, being too large or unreadable: {files}.\n");
    }
    if toolbox.repository.listing()?.extent == PinnedExtent::Part {
        answer += "Only part of the repository can be searched.\n";
    }
    Ok(answer)
}

/// `Store::save()` as `.Store.save` and `save`.
fn name_in(arguments: Arguments<'_>) -> Result<(String, &str)> {
    let written = arguments
        .text("name")?
        .split('(')
        .next()
        .unwrap_or_default();
    let word = written.split_whitespace().next_back().unwrap_or_default();
    let parts = word
        .split(['.', ':', '#', '\\', '`'])
        .flat_map(|part| part.split("->"));
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let name = parts
        .last()
        .ok_or_else(|| Error::usage("`name` holds no name", "give one"))?;
    Ok((format!(".{}", parts.join(".")), name))
}
