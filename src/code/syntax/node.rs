//! A node of any language, and its place in the tree.

use super::parse::Part;
use super::spec::{LanguageSpec, Role, Slot};
use crate::code::change::Lines;
use crate::code::text::words_of;

/// A look round a node stops after this many others, so that nesting cannot make it quadratic.
const REACH: usize = 1000;

/// A piece of syntax.
#[derive(Debug, Clone, Copy)]
pub struct Node<'t> {
    pub(super) raw: tree_sitter::Node<'t>,
    pub(super) part: &'t Part<'t>,
}

/// A node with those that enclose it, as a walk meets it.
#[derive(Debug, Clone, Copy)]
pub struct NodePath<'w, 't> {
    pub node: Node<'t>,
    pub(super) above: &'w [Node<'t>],
}

impl<'t> Node<'t> {
    pub(super) fn new(raw: tree_sitter::Node<'t>, part: &'t Part<'t>) -> Self {
        Self { raw, part }
    }

    /// What is known about the node's language.
    pub fn spec(self) -> &'static LanguageSpec {
        self.part.grammar.spec
    }

    pub fn role(self) -> Role {
        self.part
            .shape_of(self.raw)
            .map_or(Role::Other, |shape| shape.1)
    }

    pub fn is(self, role: Role) -> bool {
        self.role() == role
    }

    /// Whether the parser could not read this, or had to make it up.
    pub fn is_error(self) -> bool {
        self.raw.is_error() || self.raw.is_missing()
    }

    /// Whether a parse error lies within.
    pub fn is_damaged(self) -> bool {
        self.raw.has_error()
    }

    pub fn text(self) -> &'t str {
        self.part
            .source
            .get(self.raw.byte_range())
            .unwrap_or_default()
    }

    /// At most so many bytes of its text, so that searching each of many nested nodes stays linear.
    pub fn opening(self, bytes: usize) -> &'t str {
        &self.text()[..self.text().floor_char_boundary(bytes)]
    }

    pub fn lines(self) -> Lines {
        let end = self.raw.end_position();
        let last = end.row.saturating_sub(usize::from(end.column == 0));
        Lines::new(
            self.part.line_of(self.raw.start_position().row),
            self.part.line_of(last),
        )
    }

    /// The node's first tokens without layout, comments or a choice of quotes: what a move keeps.
    pub fn code(self) -> String {
        let mut code = String::new();
        let mut left = REACH / 4;
        self.traverse(|node, _| {
            left = left.saturating_sub(1);
            let is_token = node.raw.child_count() == 0 || node.is(Role::String);
            if is_token && !node.is(Role::Comment) {
                let kept = |letter: &char| !letter.is_whitespace() && !"'\",;".contains(*letter);
                code.extend(node.text().chars().take(REACH).filter(kept));
            }
            left > 0 && !is_token && !node.is(Role::Comment)
        });
        code
    }

    /// Whether a word of any name or keyword within passes `test`. So large a node that it cannot
    /// be searched counts as having one.
    pub fn has_word(self, test: impl Fn(&str) -> bool) -> bool {
        let (mut left, mut found) = (20 * REACH, false);
        self.traverse(|node, _| {
            let is_code = !matches!(node.role(), Role::String | Role::Comment);
            left = left.saturating_sub(1);
            found = found
                || left == 0
                || is_code && node.raw.child_count() == 0 && words_of(node.text()).any(&test);
            is_code && !found
        });
        found
    }

    /// Whether an operator or keyword is among its own first few children.
    pub fn has_token(self, token: &str) -> bool {
        (0..8)
            .filter_map(|index| self.raw.child(index))
            .any(|child| child.kind() == token)
    }

    /// False at the end of a hunk, where a block with no closing token may go on unseen.
    pub fn is_followed_by_known_line(self) -> bool {
        let rest = self
            .part
            .source
            .get(self.raw.end_byte()..)
            .unwrap_or_default();
        let rest = &rest[..rest.floor_char_boundary(REACH)];
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let next = rest.split('\n').position(is_code);
        next.is_some_and(|it| {
            self.part.line_of(self.raw.end_position().row + it) <= self.part.lines.last
        })
    }

    pub fn get(self, slot: Slot) -> Option<Self> {
        let mut places = self
            .part
            .shape_of(self.raw)?
            .2
            .iter()
            .filter(|(listed, _)| *listed == slot);
        places.find_map(
            |&(_, place)| match (place.strip_prefix(':'), place.parse()) {
                (Some(kind), _) => self.children().find(|child| child.raw.kind() == kind),
                (_, Ok(index)) => self.children().nth(index),
                _ if place == "last" => self.children().last(),
                _ => self
                    .raw
                    .child_by_field_name(place)
                    .map(|raw| Self { raw, ..self }),
            },
        )
    }

    /// The children, without punctuation and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        // A cursor allocates, which a leaf is not worth.
        let mut cursor = (self.raw.named_child_count() > 0).then(|| self.raw.walk());
        let mut more = cursor
            .as_mut()
            .is_some_and(|cursor| cursor.goto_first_child());
        let all = std::iter::from_fn(move || {
            let cursor = cursor.as_mut()?;
            let raw = more.then(|| cursor.node())?;
            more = cursor.goto_next_sibling();
            Some(Self { raw, ..self })
        });
        all.filter(|child| child.raw.is_named() && !child.is(Role::Comment))
    }

    /// This node and the first of those within it, in file order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.descendants_entering(|_| true)
    }

    /// The same, but not what lies within a descendant that `enter` refuses.
    pub fn descendants_entering(self, enter: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut cursor = self.raw.walk();
        let mut more = true;
        let all = std::iter::from_fn(move || {
            let node = more.then(|| Self {
                raw: cursor.node(),
                ..self
            })?;
            if !((node == self || enter(node)) && cursor.goto_first_child()) {
                while more && !cursor.goto_next_sibling() {
                    more = cursor.goto_parent();
                }
            }
            Some(node)
        });
        all.take(REACH)
            .filter(|node| node.raw.is_named() || node.is_error())
    }

    /// The expression inside any brackets, `await`, cast, or list of one.
    pub fn unwrapped(self) -> Self {
        let inner = |node: &Self| match node.role() {
            Role::Wrapper | Role::Statement => node.get(Slot::Value),
            Role::List if node.children().nth(1).is_none() => node.children().next(),
            _ => None,
        };
        std::iter::successors(Some(self), inner)
            .take(16)
            .last()
            .unwrap_or(self)
    }

    /// The statements of a block that do something. Any other node is its own one statement.
    pub fn statements(self) -> impl Iterator<Item = Self> {
        let all = self.descendants_entering(move |node| node.is(Role::Block));
        let limit = if self.is(Role::Block) { REACH } else { 1 };
        all.take(limit)
            .filter(|node| match node.unwrapped().role() {
                Role::Block | Role::Comment | Role::NoOp => false,
                // Any other literal is a fallback value.
                Role::Literal => !["nil", "undefined", "None"].contains(&node.unwrapped().text()),
                Role::Statement => node.children().next().is_some(),
                _ => true,
            })
    }

    /// The string that a [`Role::Heredoc`] opens.
    pub fn heredoc_text(self) -> Option<Self> {
        let below = tree_sitter::Point {
            row: self.raw.end_position().row + 1,
            column: 0,
        };
        let mut cursor = self.part.tree.walk();
        let inward = std::iter::from_fn(|| {
            cursor.goto_first_child_for_point(below).map(|_| Self {
                raw: cursor.node(),
                ..self
            })
        });
        inward.take(REACH).find(|node| node.is(Role::String))
    }

    /// Where it lies in the text that was parsed.
    pub fn bytes(self) -> std::ops::Range<usize> {
        self.raw.byte_range()
    }

    /// The first token that is no child: an operator or a keyword.
    pub fn operator(self) -> &'t str {
        let mut tokens = (0..4).filter_map(|index| self.raw.child(index));
        let token = tokens.find(|child| !child.is_named());
        token.map_or("", |raw| Self { raw, ..self }.text())
    }

    /// Meets this node and all within it, with their depth, and enters those that `visit` accepts.
    pub(super) fn traverse(self, mut visit: impl FnMut(Self, usize) -> bool) {
        let mut cursor = self.raw.walk();
        let mut depth = 0;
        loop {
            if visit(
                Self {
                    raw: cursor.node(),
                    ..self
                },
                depth,
            ) && cursor.goto_first_child()
            {
                depth += 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
                depth -= 1;
            }
        }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<'t> NodePath<'_, 't> {
    /// Visits this place and all within it, in file order, and enters those that `visit` accepts.
    pub fn walk(self, mut visit: impl FnMut(NodePath<'_, 't>) -> bool) {
        let mut above = self.above[self.above.len().saturating_sub(16)..].to_vec();
        let outside = above.len();
        self.node.traverse(|node, depth| {
            above.truncate(outside + depth);
            let enter = node.raw.is_named()
                && visit(NodePath {
                    node,
                    above: &above,
                });
            above.push(node);
            enter
        });
    }

    /// The parent, with what encloses it.
    pub fn up(self) -> Option<Self> {
        self.above
            .split_last()
            .map(|(&node, above)| Self { node, above })
    }

    pub fn parent(self) -> Option<Node<'t>> {
        self.above.last().copied()
    }

    /// The few statements before the one that holds this node, nearest first.
    pub fn earlier(self) -> impl Iterator<Item = Node<'t>> {
        let block = self.ancestors().take(32).find(|node| node.is(Role::Block));
        let start = self.node.raw.start_byte();
        let mut cursor = block.map(|block| block.raw.walk());
        cursor.take_if(|cursor| cursor.goto_first_child_for_byte(start).is_none());
        let before = std::iter::from_fn(move || {
            let cursor = cursor.as_mut()?;
            cursor.goto_previous_sibling().then(|| Node {
                raw: cursor.node(),
                ..self.node
            })
        });
        before
            .take(24)
            .filter(|node| node.raw.is_named() && !node.is(Role::Comment))
    }

    /// The statement that follows this one.
    pub fn next(self) -> Option<Node<'t>> {
        let mut cursor = self.parent()?.raw.walk();
        cursor.goto_first_child_for_byte(self.node.raw.start_byte())?;
        let after = std::iter::from_fn(|| {
            cursor.goto_next_sibling().then(|| Node {
                raw: cursor.node(),
                ..self.node
            })
        });
        after
            .take(24)
            .find(|node| node.raw.is_named() && !node.is(Role::Comment))
    }

    /// The nearest enclosing nodes, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        self.above.iter().rev().take(REACH).copied()
    }
}
