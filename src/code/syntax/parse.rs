//! Runs the parser, within a budget.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::languages::Language;
use super::node::Node;
use super::spec::{LanguageSpec, Shape};
use crate::code::change::Lines;

/// A language with the grammar that one file needs.
#[derive(Debug, Clone)]
pub(super) struct Grammar {
    pub spec: &'static LanguageSpec,
    raw: tree_sitter::Language,
}

/// One parsed run of text: a file, or a hunk with what was put round it.
#[derive(Debug)]
pub(super) struct Part<'a> {
    pub grammar: Grammar,
    pub source: Cow<'a, str>,
    pub tree: tree_sitter::Tree,
    /// The file's lines that `source` holds.
    pub lines: Lines,
    /// How many lines were put before them.
    pub lead: u32,
    shapes: Shapes,
}

/// A grammar's shapes by kind id, each looked up when first met.
type Shapes = Arc<[OnceLock<Option<&'static Shape>>]>;

impl Grammar {
    pub fn new(language: Language, extension: &str) -> Self {
        let spec = language.spec();
        Self {
            spec,
            raw: (spec.grammar)(&extension.to_ascii_lowercase()),
        }
    }

    /// `None` when the budget runs out. It counts steps, not time, so every run ends alike.
    pub fn parse<'a>(&self, source: Cow<'a, str>, lines: Lines, lead: u32) -> Option<Part<'a>> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        const CHUNK: usize = 1024;
        // Ordinary code takes less than a tenth of this.
        let budget = 2000 + source.len() / 12;
        let spent = Cell::new(0);
        let spend = || spent.replace(spent.get() + 1) < budget;
        let mut progress = |_: &ParseState| {
            if spend() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        // Reads count too: a lexer can rescan a long line at every token.
        let mut read = |at: usize, _| {
            let rest = source
                .as_bytes()
                .get(at..)
                .filter(|_| spend())
                .unwrap_or_default();
            &rest[..rest.len().min(CHUNK)]
        };
        let tree = PARSER.with_borrow_mut(|parser| {
            // This also drops what a cancelled parse left behind.
            parser.set_language(&self.raw).ok()?;
            let options = ParseOptions::new().progress_callback(&mut progress);
            parser.parse_with_options(&mut read, None, Some(options))
        });
        let tree = tree.filter(|_| spend())?;
        Some(Part {
            grammar: self.clone(),
            source,
            tree,
            lines,
            lead,
            shapes: self.shapes(),
        })
    }

    fn shapes(&self) -> Shapes {
        thread_local!(static KNOWN: RefCell<HashMap<tree_sitter::Language, Shapes>> = RefCell::default());
        let unknown = || vec![OnceLock::new(); self.raw.node_kind_count()].into();
        KNOWN.with_borrow_mut(|known| {
            Arc::clone(known.entry(self.raw.clone()).or_insert_with(unknown))
        })
    }
}

impl Part<'_> {
    pub fn root(&self) -> Node<'_> {
        Node::new(self.tree.root_node(), self)
    }

    pub fn shape_of(&self, node: tree_sitter::Node) -> Option<&'static Shape> {
        *self
            .shapes
            .get(usize::from(node.kind_id()))?
            .get_or_init(|| {
                let lists_kind =
                    |shape: &&Shape| shape.0.split(' ').any(|kind| kind == node.kind());
                self.grammar
                    .spec
                    .shapes
                    .iter()
                    .find(lists_kind)
                    .filter(|_| node.is_named())
            })
    }

    /// The file's line for a row of `source`. Rows put round a hunk fall just outside it.
    pub fn line_of(&self, row: usize) -> u32 {
        let line = (self.lines.first + row as u32).saturating_sub(self.lead);
        line.clamp(self.lines.first.saturating_sub(1), self.lines.last + 1)
    }
}
