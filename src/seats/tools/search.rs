//! The tools that find text, a name's uses, and its definition.

use std::ops::ControlFlow;

use super::arguments::LookupArguments;
use super::query::{NeedleFit, TextQuery, is_within};
use super::read::{MAX_ANSWER_BYTES, numbered_line};
use super::toolbox::Toolbox;
use crate::code::change::{Lines, PinnedExtent};
use crate::code::error::{Error, Result};
use crate::code::syntax::Outline;
use crate::code::text::Text;
use crate::seats::context::BoundedRows;
use crate::seats::prompts::tools as prompt;

/// Past this, more matching lines cost more than they tell.
const MAX_MATCH_BYTES: usize = 8 << 10;
/// The most files that one search for a definition parses.
const MAX_PARSED_FILES: usize = 300;
const MAX_DEFINITION_LINES: u32 = 80;

/// Answers `search` with the lines that hold some text.
pub(super) fn search(toolbox: &Toolbox, arguments: LookupArguments) -> Result<String> {
    let text = arguments.text("text")?;
    let place = arguments.path(toolbox)?;
    matching_lines(toolbox, text, NeedleFit::Anywhere, &place)
}

/// Answers `find_uses` with the lines that hold a name as a whole word.
pub(super) fn find_uses(toolbox: &Toolbox, arguments: LookupArguments) -> Result<String> {
    let name = RequestedName::parse(arguments.text("name")?)?;
    let place = arguments.path(toolbox)?;
    matching_lines(toolbox, name.last_part, NeedleFit::WholeWord, &place)
}

/// Answers `find_definition` with the code of each function or type that has a name.
pub(super) fn find_definition(toolbox: &Toolbox, arguments: LookupArguments) -> Result<String> {
    let name = RequestedName::parse(arguments.text("name")?)?;
    let place = arguments.path(toolbox)?;
    let query = TextQuery {
        needles: &[name.last_part],
        fit: NeedleFit::WholeWord,
        within: &|path| is_within(path, &place),
    };
    let mut rows = BoundedRows::new(MAX_ANSWER_BYTES);
    let mut parsed_files = 0;
    toolbox.scan(&query, &mut |path, text, _| {
        let Some(outline) = Outline::parse(path, text) else {
            return ControlFlow::Continue(());
        };
        for definition in outline.definitions() {
            if name.matches(&definition.name) {
                let shown_path = toolbox.masker.mask(path);
                push_definition(&mut rows, &shown_path, text, definition.lines)?;
            }
        }
        parsed_files += 1;
        if parsed_files >= MAX_PARSED_FILES {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;

    let mut answer = if rows.is_empty() {
        // It may be a constant, a macro, or in a language without a grammar here.
        let uses = matching_lines(toolbox, name.last_part, NeedleFit::WholeWord, &place)?;
        format!("{}{uses}", prompt::NO_DEFINITION)
    } else {
        rows.fenced("definitions", prompt::FOR_FEWER_DEFINITIONS)
    };
    if parsed_files >= MAX_PARSED_FILES {
        answer += &prompt::stopped_after_files(MAX_PARSED_FILES);
    }
    Ok(answer)
}

/// Adds a definition's place and its first lines. Gives `Break` once the rows are full.
fn push_definition(
    rows: &mut BoundedRows,
    path: &str,
    text: &Text,
    lines: Lines,
) -> ControlFlow<()> {
    let Lines { first, last } = lines;
    rows.push(&format!("{path}:{first}-{last}"))?;
    let last_shown = last.min(first + MAX_DEFINITION_LINES - 1);
    for line in first..=last_shown {
        rows.push(&numbered_line(text, line))?;
    }
    if last_shown < last {
        rows.push(prompt::DEFINITION_GOES_ON)?;
    }
    ControlFlow::Continue(())
}

/// The lines under `place` that hold `needle`, and a word on whatever could not be searched.
fn matching_lines(toolbox: &Toolbox, needle: &str, fit: NeedleFit, place: &str) -> Result<String> {
    let query = TextQuery {
        needles: &[needle],
        fit,
        within: &|path| is_within(path, place),
    };
    let mut rows = BoundedRows::new(MAX_MATCH_BYTES);
    let unread = toolbox.scan(&query, &mut |path, text, hits| {
        let shown_path = toolbox.masker.mask(path);
        hits.iter()
            .try_for_each(|hit| rows.push(&hit.row(&shown_path, text)))
    })?;

    let mut answer = if rows.is_empty() {
        prompt::NO_MATCH.to_owned()
    } else {
        rows.fenced("matches", prompt::FOR_FEWER_MATCHES)
    };
    if !unread.is_empty() {
        answer += &prompt::not_searched(unread.len());
    }
    if toolbox.index()?.extent == PinnedExtent::Part {
        answer += prompt::PARTIAL_SEARCH;
    }
    Ok(answer)
}

/// The name that a model asks about, in whatever language's notation it wrote it.
struct RequestedName<'a> {
    /// Every part after a dot: `.Store.save` for `Store::save()`.
    dotted: String,
    /// The part that is searched for: `save` for `Store::save()`.
    last_part: &'a str,
}

impl<'a> RequestedName<'a> {
    /// Reads the last word before any bracket, so that `def save(self)` names `save`.
    fn parse(written: &'a str) -> Result<Self> {
        let before_bracket = written.split('(').next().unwrap_or_default();
        let word = before_bracket.split_whitespace().next_back();
        let parts: Vec<&str> = word
            .unwrap_or_default()
            .split(['.', ':', '#', '\\', '`'])
            .flat_map(|part| part.split("->"))
            .filter(|part| !part.is_empty())
            .collect();
        let Some(last_part) = parts.last() else {
            return Err(Error::usage("`name` holds no name", "give one"));
        };
        Ok(Self {
            dotted: format!(".{}", parts.join(".")),
            last_part,
        })
    }

    /// Whether a definition's qualified name ends in these parts.
    fn matches(&self, qualified_name: &str) -> bool {
        format!(".{qualified_name}").ends_with(&self.dotted)
    }
}
