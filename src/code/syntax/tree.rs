//! A parsed file.

use super::component::Scripts;
use super::languages::Language;
use super::node::{Node, NodePath};
use super::parse::{Grammar, Part};
use super::spec::Role;
use super::{hunk, skim};
use crate::code::change::Lines;
use crate::code::text::{Text, extension_of};

/// The syntax of a file or, when only a patch's hunks are known, of each hunk.
#[derive(Debug)]
pub struct SyntaxTree<'a> {
    pub(super) parts: Vec<Part<'a>>,
    /// What was left unparsed at the top, for [`Self::role_at`].
    preamble: Option<(Language, &'a Text)>,
}

impl<'a> SyntaxTree<'a> {
    /// `None` when the text takes far more work to parse than code of its size does.
    pub fn parse(language: Language, path: &str, text: &'a Text) -> Option<Self> {
        let grammar = Grammar::new(language, extension_of(path));
        let parts = if let Some(scripts) = Scripts::of(path, text) {
            let grammar = Grammar::new(language, scripts.extension);
            vec![grammar.parse(
                scripts.code(text).into(),
                Lines::new(1, text.line_count()),
                0,
            )?]
        } else if text.is_whole() {
            vec![grammar.parse(text.as_str().into(), Lines::new(1, text.line_count()), 0)?]
        } else {
            let parse = |lines| hunk::parse(&grammar, text.slice(lines), lines);
            known_runs(text)
                .into_iter()
                .map(parse)
                .collect::<Option<_>>()?
        };
        Some(Self {
            parts,
            preamble: None,
        })
    }

    /// The same, without the comments and plain imports that open the file.
    pub fn parse_body(language: Language, path: &str, text: &'a Text) -> Option<Self> {
        let first = language.preamble_lines(text) + 1;
        if first == 1 {
            return Self::parse(language, path, text);
        }
        let grammar = Grammar::new(language, extension_of(path));
        let lines = Lines::new(first, text.line_count());
        let part = grammar.parse(text.as_str()[text.byte_range(lines)].into(), lines, 0)?;
        Some(Self {
            parts: vec![part],
            preamble: Some((language, text)),
        })
    }

    /// The same, also without the bodies of the methods that are not touched. `None` where that
    /// cannot be done, or leaves an error.
    pub fn skim(
        language: Language,
        path: &str,
        text: &'a Text,
        is_touched: impl Fn(Lines) -> bool,
    ) -> Option<Self> {
        if language.spec().preamble.is_empty() || !text.is_whole() {
            return None;
        }
        let lines = Lines::new(language.preamble_lines(text) + 1, text.line_count());
        let code = skim::skimmed(text, lines.first, is_touched)?;
        let grammar = Grammar::new(language, extension_of(path));
        let part = grammar
            .parse(code.into(), lines, 0)
            .filter(|it| !it.root().is_damaged())?;
        Some(Self {
            parts: vec![part],
            preamble: Some((language, text)),
        })
    }

    /// Visits, in file order, each node whose lines are `wanted`, and enters no other.
    pub fn walk<'t>(
        &'t self,
        wanted: impl Fn(Lines) -> bool,
        mut visit: impl FnMut(NodePath<'_, 't>),
    ) {
        let mut above: Vec<Node> = Vec::new();
        for part in &self.parts {
            part.root().traverse(|node, depth| {
                let enter = (node.raw.is_named() || node.is_error()) && wanted(node.lines());
                if enter {
                    above.truncate(depth);
                    visit(NodePath {
                        node,
                        above: &above,
                    });
                    above.push(node);
                }
                enter
            });
        }
    }

    /// The line of the first `wanted` parse error that a macro does not explain.
    pub fn first_error(&self, wanted: impl Fn(Lines) -> bool) -> Option<u32> {
        let mut first = None;
        for part in &self.parts {
            part.root().traverse(|node, _| {
                let lines = node.lines();
                let enter = first.is_none() && node.is_damaged() && wanted(lines);
                if enter && node.is_error() && lines.last - lines.first >= node.spec().macro_lines {
                    // One stray token can put a whole file of sound functions under an error.
                    let is_lost = |child: &Node| child.lines().first == child.lines().last;
                    let mut lost = node.children().filter(is_lost).map(Node::lines);
                    let is_small = lines.last - lines.first < 20;
                    first = if is_small {
                        Some(lines)
                    } else {
                        lost.find(|&it| wanted(it))
                    };
                }
                enter
            });
        }
        first.map(|lines: Lines| lines.first)
    }

    /// Whether any part of the text could not be parsed.
    pub fn is_damaged(&self) -> bool {
        self.parts.iter().any(|part| part.root().is_damaged())
    }

    /// The lines of the innermost of the first nest of errors.
    pub fn innermost_error(&self) -> Option<Lines> {
        let root = self
            .parts
            .iter()
            .map(Part::root)
            .find(|root| root.is_damaged())?;
        let nest = std::iter::successors(Some(root), |node| {
            node.children().find(|it| it.is_damaged())
        });
        nest.last().map(Node::lines)
    }

    /// Whether adding semicolons is all that the parser had to do.
    pub fn lacks_only_semicolons(&self) -> bool {
        let mut only = true;
        for part in &self.parts {
            part.root().traverse(|node, _| {
                only &= !node.is_error() || node.raw.kind() == ";";
                only && node.is_damaged()
            });
        }
        only
    }

    /// Whether some kind of bracket is opened more often than it is closed, or less.
    pub fn is_unbalanced(&self) -> bool {
        let mut open = [0_i64; 3];
        for part in &self.parts {
            part.root().traverse(|node, _| {
                let is_token =
                    !node.raw.is_named() || (node.is_error() && node.raw.child_count() == 0);
                for letter in node.text().chars().take_while(|_| is_token) {
                    "([{"
                        .find(letter)
                        .into_iter()
                        .for_each(|kind| open[kind] += 1);
                    ")]}"
                        .find(letter)
                        .into_iter()
                        .for_each(|kind| open[kind] -= 1);
                }
                !is_token && !node.is(Role::String)
            });
        }
        open != [0; 3]
    }

    /// `Comment` or `String` if one holds the byte at `column` of `line`, and else `Other`.
    pub fn role_at(&self, line: u32, column: usize) -> Role {
        let index = self.parts.partition_point(|part| part.lines.last < line);
        let Some(part) = self
            .parts
            .get(index)
            .filter(|part| part.lines.first <= line)
        else {
            let is_comment = |(language, text): (Language, &Text)| {
                let first_word = text
                    .line(line)
                    .split_whitespace()
                    .next()
                    .unwrap_or_default();
                index == 0 && !language.spec().preamble.has(first_word)
            };
            return if self.preamble.is_some_and(is_comment) {
                Role::Comment
            } else {
                Role::Other
            };
        };
        let row = (line - part.lines.first + part.lead) as usize;
        let point = tree_sitter::Point { row, column };
        let mut cursor = part.tree.walk();
        let mut found = Role::Other;
        while cursor.goto_first_child_for_point(point).is_some()
            && cursor.node().start_position() <= point
        {
            if let role @ (Role::Comment | Role::String) = Node::new(cursor.node(), part).role() {
                found = role;
            }
        }
        found
    }
}

fn known_runs(text: &Text) -> Vec<Lines> {
    let mut runs: Vec<Lines> = Vec::new();
    for line in (1..=text.line_count()).filter(|&line| text.knows(Lines::one(line))) {
        match runs.last_mut() {
            Some(run) if run.last + 1 == line => run.last = line,
            _ => runs.push(Lines::one(line)),
        }
    }
    runs
}
