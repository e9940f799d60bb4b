//! Finds the functions that a change's added lines call, for a seat that cannot look them up.
//!
//! A call is a name before a bracket. One search of the head's source finds the definitions that
//! have those names. Names are matched as text, so one with several definitions is left out.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::bounded_rows::BoundedRows;
use super::callers::is_distinctive;
use super::indentation::IndentedBlocks;
use crate::code::change::{Change, Side, is_source_path};
use crate::code::error::Result;
use crate::code::syntax::is_test_path;
use crate::code::text::{Lines, Pattern, Text, shortened};
use crate::seats::prompts::{headings, omissions};
use crate::seats::tools::{NeedleFit, TextQuery, Toolbox};

/// The most names that are searched for.
const MAX_NAMES: usize = 40;
/// The most lines of one definition that are shown.
const MAX_DEFINITION_LINES: u32 = 40;
const MAX_LINE_CHARS: usize = 200;

/// The definitions of what the change calls.
#[derive(Default)]
pub struct Callees {
    /// The shortest come first.
    definitions: Vec<Callee>,
}

/// A function that added lines call.
#[derive(Default)]
struct Callee {
    /// The changed files that call it.
    called_in: Vec<String>,
    /// The code of each definition with its name. One that the change edits has none, as a
    /// reviewer sees it already.
    code: Vec<Option<String>>,
}

impl Callees {
    /// Searches the head for what the masked `change` calls.
    pub fn find(change: &Change, toolbox: &Toolbox) -> Result<Self> {
        let mut by_name = called_names(change);
        let names: Vec<&str> = by_name.keys().copied().collect();
        if names.is_empty() {
            return Ok(Self::default());
        }
        let query = TextQuery {
            needles: &names,
            fit: NeedleFit::WholeWord,
            within: &is_product_source,
        };
        toolbox.scan(&query, &mut |path, text, _| {
            let changed = change.file(path);
            for block in IndentedBlocks::new(path, text).definitions() {
                if let Some(callee) = block.name(text).and_then(|name| by_name.get_mut(name)) {
                    let is_edited = changed.is_some_and(|file| file.touches(block.lines));
                    let code = || numbered(&toolbox.masker.mask(path), text, block.lines);
                    callee.code.push((!is_edited).then(code));
                }
            }
            ControlFlow::Continue(())
        })?;

        let mut definitions: Vec<Callee> = by_name.into_values().collect();
        definitions.retain(|callee| callee.only_definition().is_some());
        definitions.sort_by_key(|callee| callee.only_definition().map(str::len));
        Ok(Self { definitions })
    }

    /// What these changed files call, in `max_bytes` at most, as a part of a prompt.
    pub fn for_paths(&self, paths: &[&str], max_bytes: usize) -> String {
        let mut rows = BoundedRows::new(max_bytes);
        for callee in &self.definitions {
            let mut callers = callee.called_in.iter();
            if callers.any(|path| paths.contains(&path.as_str())) {
                rows.fill(callee.only_definition());
            }
        }
        if rows.is_empty() {
            return String::new();
        }
        let code = rows.fenced("definitions", omissions::THERE_ARE_MORE);
        format!("{}\n{code}", headings::CALLEES)
    }
}

impl Callee {
    fn only_definition(&self) -> Option<&str> {
        match &self.code[..] {
            [code] => code.as_deref(),
            _ => None,
        }
    }
}

/// The first names that are called on the added lines of source files.
fn called_names(change: &Change) -> BTreeMap<&str, Callee> {
    static CALL: Pattern = Pattern::new(r"([A-Za-z_][A-Za-z0-9_]*)\(");
    let mut by_name: BTreeMap<&str, Callee> = BTreeMap::new();
    for file in &change.files {
        let Some(text) = file
            .text(Side::Head)
            .filter(|_| is_product_source(&file.path))
        else {
            continue;
        };
        let runs = file.changed_runs(Side::Head);
        for call in runs.flat_map(|lines| CALL.captures_iter(text.slice(lines))) {
            let (_, [name]) = call.extract();
            if is_distinctive(name) && (by_name.len() < MAX_NAMES || by_name.contains_key(name)) {
                let called_in = &mut by_name.entry(name).or_default().called_in;
                called_in.push(file.path.clone());
                called_in.dedup();
            }
        }
    }
    by_name
}

fn is_product_source(path: &str) -> bool {
    is_source_path(path) && !is_test_path(path)
}

/// A definition's place, and its first lines.
fn numbered(path: &str, text: &Text, lines: Lines) -> String {
    let mut code = format!("{path}:{}-{}", lines.first, lines.last);
    for line in (lines.first..=lines.last).take(MAX_DEFINITION_LINES as usize) {
        code += &format!("\n{line} {}", shortened(text.line(line), MAX_LINE_CHARS));
    }
    code
}
