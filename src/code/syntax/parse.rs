//! Runs the parser, within a budget.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::languages::Language;
use super::spec::{LanguageSpec, NodeShape};
use crate::code::text::Lines;

/// A parse may take this many steps, and one more for each [`BYTES_PER_STEP`] of its text.
/// Ordinary code takes less than a tenth of that.
const BASE_STEPS: usize = 2000;
const BYTES_PER_STEP: usize = 12;
/// The most text that the parser gets from one read.
const READ_BYTES: usize = 1024;

/// A language with the grammar that one file needs.
#[derive(Debug, Clone)]
pub(super) struct FileGrammar {
    pub spec: &'static LanguageSpec,
    raw: tree_sitter::Language,
}

/// One parsed run of text: a file, or a hunk with what was put round it.
#[derive(Debug)]
pub(super) struct ParsedPart<'a> {
    pub grammar: FileGrammar,
    pub source: Cow<'a, str>,
    pub tree: tree_sitter::Tree,
    /// The file's lines that `source` holds.
    pub lines: Lines,
    /// How many lines were put before them.
    pub lines_before: u32,
    shapes: ShapeCache,
}

/// A grammar's shapes by kind id, each looked up when first met.
type ShapeCache = Arc<[OnceLock<Option<&'static NodeShape>>]>;

impl FileGrammar {
    /// Picks the language's grammar for a file with this extension.
    pub fn new(language: Language, extension: &str) -> Self {
        let spec = language.spec();
        Self {
            spec,
            raw: (spec.grammar)(&extension.to_ascii_lowercase()),
        }
    }

    /// Parses `source`, which holds `lines` of a file after `lines_before` added ones. `None` when
    /// the budget runs out.
    pub fn parse<'a>(
        &self,
        source: Cow<'a, str>,
        lines: Lines,
        lines_before: u32,
    ) -> Option<ParsedPart<'a>> {
        let tree = self.tree_within_budget(source.as_bytes())?;
        Some(ParsedPart {
            grammar: self.clone(),
            source,
            tree,
            lines,
            lines_before,
            shapes: self.shapes(),
        })
    }

    fn tree_within_budget(&self, source: &[u8]) -> Option<tree_sitter::Tree> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        let budget = StepBudget::for_source(source);
        let mut progress = |_: &ParseState| budget.spend();
        let mut read = |at: usize, _| budget.read(source, at);
        let tree = PARSER.with_borrow_mut(|parser| {
            // This also drops what a cancelled parse left behind.
            parser.set_language(&self.raw).ok()?;
            let options = ParseOptions::new().progress_callback(&mut progress);
            parser.parse_with_options(&mut read, None, Some(options))
        });
        // A read that was refused looks like the end of the text, so the tree may be cut short.
        if budget.spend().is_break() {
            return None;
        }
        tree
    }

    /// The cache that this thread's parses with this grammar share.
    fn shapes(&self) -> ShapeCache {
        thread_local!(static CACHES: RefCell<HashMap<tree_sitter::Language, ShapeCache>> = RefCell::default());
        let empty = || vec![OnceLock::new(); self.raw.node_kind_count()].into();
        CACHES.with_borrow_mut(|caches| {
            Arc::clone(caches.entry(self.raw.clone()).or_insert_with(empty))
        })
    }
}

/// The steps that a parse may still take. It counts steps and not time, so every run ends alike.
struct StepBudget(Cell<usize>);

impl StepBudget {
    fn for_source(source: &[u8]) -> Self {
        Self(Cell::new(BASE_STEPS + source.len() / BYTES_PER_STEP))
    }

    /// Takes one step, or breaks if none is left.
    fn spend(&self) -> ControlFlow<()> {
        let Some(left) = self.0.get().checked_sub(1) else {
            return ControlFlow::Break(());
        };
        self.0.set(left);
        ControlFlow::Continue(())
    }

    /// Gives the parser its next piece of text. Reads cost a step too, since a lexer can rescan a
    /// long line at every token.
    fn read<'s>(&self, source: &'s [u8], at: usize) -> &'s [u8] {
        if at > source.len() || self.spend().is_break() {
            return &[];
        }
        &source[at..source.len().min(at + READ_BYTES)]
    }
}

impl ParsedPart<'_> {
    /// The row of the language's table that lists a node's kind, if one does.
    pub fn shape_of(&self, node: tree_sitter::Node) -> Option<&'static NodeShape> {
        let cached = self.shapes.get(usize::from(node.kind_id()))?;
        *cached.get_or_init(|| self.look_up_shape(node))
    }

    fn look_up_shape(&self, node: tree_sitter::Node) -> Option<&'static NodeShape> {
        // A keyword can be spelt as a kind of node is.
        if !node.is_named() {
            return None;
        }
        let mut shapes = self.grammar.spec.shapes.iter();
        shapes.find(|(kinds, _, _)| kinds.split(' ').any(|kind| kind == node.kind()))
    }

    /// The file's line for a row of `source`. Rows put round a hunk fall just outside it.
    pub fn line_of(&self, row: usize) -> u32 {
        let line = (self.lines.first + row as u32).saturating_sub(self.lines_before);
        line.clamp(self.lines.first.saturating_sub(1), self.lines.last + 1)
    }
}
