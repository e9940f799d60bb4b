//! Sorts a file's tokens into the few kinds that a reader wants coloured.

use std::collections::BTreeMap;
use std::ops::Range;

use super::languages::Language;
use super::node::Node;
use super::spec::Role;
use super::tree::SyntaxTree;
use crate::code::text::{Text, is_listed};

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
    /// Empty for a file in no known language.
    pub fn of(path: &str, text: &Text) -> Self {
        let mut highlights = Self::default();
        let tree = Language::detect(path, text).and_then(|it| SyntaxTree::parse(it, path, text));
        for part in tree.iter().flat_map(|tree| &tree.parts) {
            part.root().traverse(|node, _| {
                let Some(token) = token_of(node) else {
                    return true;
                };
                let (start, end) = (node.raw.start_position(), node.raw.end_position());
                for row in start.row..=end.row {
                    let line = part.line_of(row);
                    let from = if row == start.row { start.column } else { 0 };
                    let to = if row == end.row {
                        end.column
                    } else {
                        text.line(line).len()
                    };
                    highlights
                        .0
                        .entry(line)
                        .or_default()
                        .push((from..to, token));
                }
                false
            });
        }
        highlights
    }

    pub fn on(&self, line: u32) -> &[(Range<usize>, Token)] {
        self.0.get(&line).map_or(&[], Vec::as_slice)
    }
}

fn token_of(node: Node) -> Option<Token> {
    let (text, kind) = (node.text(), node.raw.kind());
    let is_word = || text.starts_with(|it: char| it.is_alphabetic() || it == '_');
    let is_called = || node.part.source.as_bytes().get(node.bytes().end) == Some(&b'(');
    match node.role() {
        Role::Comment => Some(Token::Comment),
        Role::String => Some(Token::String),
        _ if node.raw.child_count() > 0 => None,
        _ if text.starts_with(|it: char| it.is_ascii_digit()) => Some(Token::Constant),
        _ if is_listed("true false null nil none undefined", text) => Some(Token::Constant),
        _ if !is_word() => None,
        _ if !node.raw.is_named() => Some(Token::Keyword),
        _ if is_called() => Some(Token::Function),
        _ => kind.contains("type").then_some(Token::Type),
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn tokens_are_found_line_by_line() {
        let text = Text::new("fn go(a: u8) {\n    /* one\n    two */ f(\"if\", 1)\n}\n");
        let highlights = Highlights::of("a.rs", &text);
        let on = |line| -> Vec<_> {
            highlights
                .on(line)
                .iter()
                .map(|(at, it)| (&text.line(line)[at.clone()], *it))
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
