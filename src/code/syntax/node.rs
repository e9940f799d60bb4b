//! A node of a syntax tree, in the terms that every language shares.

use tree_sitter::TreeCursor;

use super::parse::ParsedPart;
use super::spec::{LanguageSpec, Role, Slot};
use crate::code::text::{Lines, ascii_words};

/// A look round a node stops after this many others, so that nesting cannot make it quadratic.
pub(super) const REACH: usize = 1000;

/// A piece of syntax.
#[derive(Debug, Clone, Copy)]
pub struct Node<'t> {
    pub(super) raw: tree_sitter::Node<'t>,
    pub(super) part: &'t ParsedPart<'t>,
}

impl ParsedPart<'_> {
    /// The node that holds all of the parsed text.
    pub fn root(&self) -> Node<'_> {
        Node {
            raw: self.tree.root_node(),
            part: self,
        }
    }
}

impl<'t> Node<'t> {
    /// Wraps another node of the same tree.
    pub(super) fn wrap(self, raw: tree_sitter::Node<'t>) -> Self {
        Self { raw, ..self }
    }

    /// What is known about the node's language.
    pub fn spec(self) -> &'static LanguageSpec {
        self.part.grammar.spec
    }

    /// What the node is.
    pub fn role(self) -> Role {
        self.part
            .shape_of(self.raw)
            .map_or(Role::Other, |&(_, role, _)| role)
    }

    /// Whether the node has this role.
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

    /// The source text of the node.
    pub fn text(self) -> &'t str {
        self.part
            .source
            .get(self.raw.byte_range())
            .unwrap_or_default()
    }

    /// The first `bytes` of its text at most. The limit keeps a search of many nested nodes linear.
    pub fn opening(self, bytes: usize) -> &'t str {
        &self.text()[..self.text().floor_char_boundary(bytes)]
    }

    /// The lines of the file that the node covers.
    pub fn lines(self) -> Lines {
        let end = self.raw.end_position();
        // A node that ends with a line end does not reach into the next line.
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

    /// Whether a word of any name or keyword within passes `test`. A node that is too large to
    /// search counts as having one.
    pub fn has_word(self, test: impl Fn(&str) -> bool) -> bool {
        let mut left = 20 * REACH;
        let mut found = false;
        self.traverse(|node, _| {
            if found {
                return false;
            }
            left -= 1;
            let is_searched = !matches!(node.role(), Role::String | Role::Comment);
            let is_token = is_searched && node.raw.child_count() == 0;
            found = left == 0 || (is_token && ascii_words(node.text()).any(&test));
            is_searched && !found
        });
        found
    }

    /// Whether an operator or keyword is among its own first few children.
    pub fn has_token(self, token: &str) -> bool {
        const MAX_CHILDREN: u32 = 8;
        (0..MAX_CHILDREN)
            .filter_map(|index| self.raw.child(index))
            .any(|child| child.kind() == token)
    }

    /// Whether a line of the file's own code follows. None does at the end of a hunk, where a
    /// block with no closing token may go on unseen.
    pub fn is_followed_by_known_line(self) -> bool {
        let rest = self
            .part
            .source
            .get(self.raw.end_byte()..)
            .unwrap_or_default();
        let rest = &rest[..rest.floor_char_boundary(REACH)];
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let Some(rows_below) = rest.split('\n').position(is_code) else {
            return false;
        };
        self.part.line_of(self.raw.end_position().row + rows_below) <= self.part.lines.last
    }

    /// The part of the node that fills a slot, such as a call's arguments.
    pub fn get(self, slot: Slot) -> Option<Self> {
        let (_, _, slots) = self.part.shape_of(self.raw)?;
        let mut places = slots.iter().filter(|(listed, _)| *listed == slot);
        places.find_map(|(_, place)| self.child_at(place))
    }

    /// The child at a place in a language's table: `:kind`, an index, `last`, or a field's name.
    fn child_at(self, place: &str) -> Option<Self> {
        if let Some(kind) = place.strip_prefix(':') {
            self.children().find(|child| child.raw.kind() == kind)
        } else if let Ok(index) = place.parse() {
            self.children().nth(index)
        } else if place == "last" {
            self.children().last()
        } else {
            self.field(place)
        }
    }

    /// The child in one of the grammar's own fields.
    pub(super) fn field(self, name: &str) -> Option<Self> {
        Some(self.wrap(self.raw.child_by_field_name(name)?))
    }

    /// The children, without punctuation and comments.
    pub fn children(self) -> impl Iterator<Item = Self> {
        // A cursor allocates, which a leaf is not worth.
        let mut cursor = None;
        if self.raw.named_child_count() > 0 {
            cursor = Some(self.raw.walk());
        }
        let mut has_next = cursor.as_mut().is_some_and(TreeCursor::goto_first_child);
        let all = std::iter::from_fn(move || {
            if !has_next {
                return None;
            }
            let cursor = cursor.as_mut()?;
            let child = self.wrap(cursor.node());
            has_next = cursor.goto_next_sibling();
            Some(child)
        });
        all.filter(|child| child.is_code())
    }

    /// Whether it is neither punctuation nor a comment.
    pub(super) fn is_code(self) -> bool {
        self.raw.is_named() && !self.is(Role::Comment)
    }

    /// This node and those within it, in file order, as far as [`REACH`] allows.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.descendants_entering(|_| true)
    }

    /// Like [`Self::descendants`], but without what lies within a descendant that `enter` refuses.
    pub fn descendants_entering(self, enter: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut cursor = self.raw.walk();
        let mut has_next = true;
        let all = std::iter::from_fn(move || {
            if !has_next {
                return None;
            }
            let node = self.wrap(cursor.node());
            let has_entered = (node == self || enter(node)) && cursor.goto_first_child();
            if !has_entered {
                while has_next && !cursor.goto_next_sibling() {
                    has_next = cursor.goto_parent();
                }
            }
            Some(node)
        });
        all.take(REACH)
            .filter(|node| node.raw.is_named() || node.is_error())
    }

    /// The expression inside any brackets, `await`, cast, or list of one.
    pub fn unwrapped(self) -> Self {
        const MAX_WRAPPERS: usize = 16;
        std::iter::successors(Some(self), |node| node.wrapped_value())
            .take(MAX_WRAPPERS)
            .last()
            .unwrap_or(self)
    }

    /// What this node only wraps, if that is all it does.
    fn wrapped_value(self) -> Option<Self> {
        match self.role() {
            Role::Wrapper | Role::Statement => self.get(Slot::Value),
            Role::List if self.children().nth(1).is_none() => self.children().next(),
            _ => None,
        }
    }

    /// The statements of a block that do something. Any other node is its own one statement.
    pub fn statements(self) -> impl Iterator<Item = Self> {
        let all = self.descendants_entering(move |node| node.is(Role::Block));
        let limit = if self.is(Role::Block) { REACH } else { 1 };
        all.take(limit).filter(|node| node.does_something())
    }

    fn does_something(self) -> bool {
        let inner = self.unwrapped();
        match inner.role() {
            Role::Block | Role::Comment | Role::NoOp => false,
            // Any other literal is a fallback value.
            Role::Literal => !["nil", "undefined", "None"].contains(&inner.text()),
            Role::Statement => self.children().next().is_some(),
            _ => true,
        }
    }

    /// The string that a [`Role::Heredoc`] opens.
    pub fn heredoc_text(self) -> Option<Self> {
        let below = tree_sitter::Point {
            row: self.raw.end_position().row + 1,
            column: 0,
        };
        let mut cursor = self.part.tree.walk();
        let inward = std::iter::from_fn(|| {
            cursor.goto_first_child_for_point(below)?;
            Some(self.wrap(cursor.node()))
        });
        inward.take(REACH).find(|node| node.is(Role::String))
    }

    /// Where it lies in the text that was parsed.
    pub fn bytes(self) -> std::ops::Range<usize> {
        self.raw.byte_range()
    }

    /// The first unnamed token among its first few children: an operator or a keyword.
    pub fn operator(self) -> &'t str {
        const MAX_CHILDREN: u32 = 4;
        let mut tokens = (0..MAX_CHILDREN).filter_map(|index| self.raw.child(index));
        let token = tokens.find(|child| !child.is_named());
        token.map_or("", |raw| self.wrap(raw).text())
    }

    /// Visits this node and all within it, each with its depth. It enters a node if `visit` returns
    /// true.
    pub(super) fn traverse(self, mut visit: impl FnMut(Self, usize) -> bool) {
        let mut cursor = self.raw.walk();
        let mut depth = 0;
        loop {
            if visit(self.wrap(cursor.node()), depth) && cursor.goto_first_child() {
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
