//! A parsed file.

use super::component::Scripts;
use super::languages::Language;
use super::node::Node;
use super::node_path::NodePath;
use super::parse::{FileGrammar, ParsedPart};
use super::spec::Role;
use super::{hunk, skim};
use crate::code::text::{Lines, Text, extension_of};

/// The syntax of a file or, when only a patch's hunks are known, of each hunk.
#[derive(Debug)]
pub struct SyntaxTree<'a> {
    /// The whole file, or else each hunk in order.
    pub(super) parts: Vec<ParsedPart<'a>>,
    /// The language and the text of the file, where its preamble was left unparsed.
    preamble: Option<(Language, &'a Text)>,
}

impl<'a> SyntaxTree<'a> {
    /// Parses a file. `None` when the text takes far more work than code of its size does.
    pub fn parse(language: Language, path: &str, text: &'a Text) -> Option<Self> {
        let Some(parts) = parse_parts(language, path, text) else {
            tracing::debug!(
                path,
                "the parser gave up: the file is over its budget of steps"
            );
            return None;
        };
        Some(Self {
            parts,
            preamble: None,
        })
    }

    /// Parses a file without the comments and plain imports that open it.
    pub fn parse_body(language: Language, path: &str, text: &'a Text) -> Option<Self> {
        let first = language.preamble_lines(text) + 1;
        if first == 1 {
            return Self::parse(language, path, text);
        }
        let grammar = FileGrammar::new(language, extension_of(path));
        let lines = Lines::new(first, text.line_count());
        let body = &text.as_str()[text.byte_range(lines)];
        let Some(part) = grammar.parse(body.into(), lines, 0) else {
            tracing::debug!(
                path,
                "the parser gave up: the file is over its budget of steps"
            );
            return None;
        };
        Some(Self {
            parts: vec![part],
            preamble: Some((language, text)),
        })
    }

    /// Parses a file without its preamble, and without the bodies of the methods that are not
    /// touched. `None` where that cannot be done, or leaves an error.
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
        let grammar = FileGrammar::new(language, extension_of(path));
        let part = grammar.parse(code.into(), lines, 0)?;
        if part.root().is_damaged() {
            return None;
        }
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
        let mut first: Option<u32> = None;
        for part in &self.parts {
            part.root().traverse(|node, _| {
                let enter = first.is_none() && node.is_damaged() && wanted(node.lines());
                if enter && node.is_error() {
                    first = line_of_error(node, &wanted);
                }
                enter
            });
        }
        first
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
            .map(ParsedPart::root)
            .find(|root| root.is_damaged())?;
        let nest = std::iter::successors(Some(root), |node| {
            node.children().find(|child| child.is_damaged())
        });
        nest.last().map(Node::lines)
    }

    /// Whether adding semicolons is all that the parser had to do.
    pub fn lacks_only_semicolons(&self) -> bool {
        let mut only = true;
        for part in &self.parts {
            part.root().traverse(|node, _| {
                if node.is_error() && node.raw.kind() != ";" {
                    only = false;
                }
                only && node.is_damaged()
            });
        }
        only
    }

    /// Whether some kind of bracket is opened more often than it is closed, or less.
    pub fn is_unbalanced(&self) -> bool {
        // How many more of `(`, `[` and `{` have been opened than closed.
        let mut open = [0_i64; 3];
        for part in &self.parts {
            part.root().traverse(|node, _| {
                let is_token =
                    !node.raw.is_named() || (node.is_error() && node.raw.child_count() == 0);
                if is_token {
                    count_brackets(node.text(), &mut open);
                }
                !is_token && !node.is(Role::String)
            });
        }
        open != [0; 3]
    }

    /// `Comment` or `String` if one holds the byte at `column` of `line`, and else `Other`.
    pub fn role_at(&self, line: u32, column: usize) -> Role {
        let index = self.parts.partition_point(|part| part.lines.last < line);
        match self.parts.get(index) {
            Some(part) if part.lines.first <= line => role_in_part(part, line, column),
            _ if index == 0 && self.is_comment_in_preamble(line) => Role::Comment,
            _ => Role::Other,
        }
    }

    /// Whether a line above the parsed text is a comment. In a preamble, all but imports are.
    fn is_comment_in_preamble(&self, line: u32) -> bool {
        let Some((language, text)) = self.preamble else {
            return false;
        };
        let first_word = text
            .line(line)
            .split_whitespace()
            .next()
            .unwrap_or_default();
        !language.spec().preamble.has(first_word)
    }
}

/// Parses the scripts of a component, a whole file, or else each hunk.
fn parse_parts<'a>(language: Language, path: &str, text: &'a Text) -> Option<Vec<ParsedPart<'a>>> {
    let all_lines = Lines::new(1, text.line_count());
    if let Some(scripts) = Scripts::parse(path, text) {
        let grammar = FileGrammar::new(language, scripts.extension);
        return Some(vec![grammar.parse(
            scripts.code(text).into(),
            all_lines,
            0,
        )?]);
    }
    let grammar = FileGrammar::new(language, extension_of(path));
    if text.is_whole() {
        return Some(vec![grammar.parse(text.as_str().into(), all_lines, 0)?]);
    }
    let hunks = known_runs(text).into_iter();
    hunks
        .map(|lines| hunk::parse(&grammar, text.slice(lines), lines))
        .collect()
}

/// The line to report for an error node. `None` if a macro may explain it, or no `wanted` line is
/// at fault.
fn line_of_error(error: Node, wanted: impl Fn(Lines) -> bool) -> Option<u32> {
    const LARGE_ERROR_LINES: u32 = 20;
    let lines = error.lines();
    let height = lines.last - lines.first;
    if height < error.spec().macro_lines {
        return None;
    }
    if height < LARGE_ERROR_LINES {
        return Some(lines.first);
    }
    // One stray token can put a whole file of sound functions under an error. What the parser
    // could not place is then among the children of one line.
    let mut children = error.children().map(Node::lines);
    let stray = children.find(|&lines| lines.first == lines.last && wanted(lines))?;
    Some(stray.first)
}

fn count_brackets(token: &str, open: &mut [i64; 3]) {
    for letter in token.chars() {
        if let Some(kind) = "([{".find(letter) {
            open[kind] += 1;
        } else if let Some(kind) = ")]}".find(letter) {
            open[kind] -= 1;
        }
    }
}

/// The role of the innermost comment or string that holds a place, or else `Other`.
fn role_in_part(part: &ParsedPart<'_>, line: u32, column: usize) -> Role {
    let row = (line - part.lines.first + part.lines_before) as usize;
    let point = tree_sitter::Point { row, column };
    let root = part.root();
    let mut cursor = part.tree.walk();
    let mut found = Role::Other;
    while cursor.goto_first_child_for_point(point).is_some()
        && cursor.node().start_position() <= point
    {
        let role = root.wrap(cursor.node()).role();
        if matches!(role, Role::Comment | Role::String) {
            found = role;
        }
    }
    found
}

/// The runs of lines that a patch shows.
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
