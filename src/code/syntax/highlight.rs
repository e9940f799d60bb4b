//! Sorts a file's tokens into the few kinds that a reader wants coloured.

use std::collections::BTreeMap;
use std::ops::Range;

use super::languages::Language;
use super::node::Node;
use super::spec::Role;
use super::tree::SyntaxTree;
use crate::code::text::{Text, WordList};

/// A kind of token that gets its own colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Token {
    Comment,
    String,
    Keyword,
    Constant,
    Type,
    Function,
}

/// The tokens of each line, in order, with their bytes in that line.
#[derive(Debug, Default)]
pub struct Highlights(BTreeMap<u32, Vec<(Range<usize>, Token)>>);

impl Highlights {
    /// Finds the tokens of a file. There are none if it is in no known language, or cannot be
    /// parsed.
    pub fn parse(path: &str, text: &Text) -> Self {
        let mut highlights = Self::default();
        let language = Language::detect(path, text);
        let Some(tree) = language.and_then(|language| SyntaxTree::parse(language, path, text))
        else {
            return highlights;
        };
        for part in &tree.parts {
            part.root().traverse(|node, _| {
                let Some(token) = token_of(node) else {
                    return true;
                };
                highlights.add(node, token, text);
                false
            });
        }
        highlights
    }

    /// The tokens on one line, in order.
    pub fn on(&self, line: u32) -> &[(Range<usize>, Token)] {
        self.0.get(&line).map_or(&[], Vec::as_slice)
    }

    /// Records a token on each line that it covers.
    fn add(&mut self, node: Node, token: Token, text: &Text) {
        let start = node.raw.start_position();
        let end = node.raw.end_position();
        for row in start.row..=end.row {
            let line = node.part.line_of(row);
            let from = if row == start.row { start.column } else { 0 };
            let to = if row == end.row {
                end.column
            } else {
                text.line(line).len()
            };
            self.0.entry(line).or_default().push((from..to, token));
        }
    }
}

/// The colour of a whole node, if it has one.
fn token_of(node: Node) -> Option<Token> {
    match node.role() {
        Role::Comment => Some(Token::Comment),
        Role::String => Some(Token::String),
        _ if node.raw.child_count() == 0 => token_of_leaf(node),
        _ => None,
    }
}

fn token_of_leaf(node: Node) -> Option<Token> {
    const CONSTANTS: WordList = WordList("true false null nil none undefined");
    let text = node.text();
    let first = text.chars().next()?;
    let is_called = node.part.source.as_bytes().get(node.bytes().end) == Some(&b'(');
    if first.is_ascii_digit() || CONSTANTS.has_any_case(text) {
        Some(Token::Constant)
    } else if !first.is_alphabetic() && first != '_' {
        None
    } else if !node.raw.is_named() {
        Some(Token::Keyword)
    } else if is_called {
        Some(Token::Function)
    } else if node.raw.kind().contains("type") {
        Some(Token::Type)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn tokens_are_found_line_by_line() {
        let text = Text::new("fn go(a: u8) {\n    /* one\n    two */ f(\"if\", 1)\n}\n");
        let highlights = Highlights::parse("a.rs", &text);
        let on = |line| -> Vec<_> {
            highlights
                .on(line)
                .iter()
                .map(|(at, token)| (&text.line(line)[at.clone()], *token))
                .collect()
        };
        assert_eq!(
            on(1),
            [
                ("fn", Token::Keyword),
                ("go", Token::Function),
                ("u8", Token::Type)
            ]
        );
        assert_eq!(
            on(3),
            [
                ("    two */", Token::Comment),
                ("f", Token::Function),
                ("\"if\"", Token::String),
                ("1", Token::Constant)
            ]
        );
    }
}
