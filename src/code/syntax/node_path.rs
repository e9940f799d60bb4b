//! A node together with the nodes that enclose it.

use tree_sitter::TreeCursor;

use super::node::{Node, REACH};
use super::spec::Role;

/// How many siblings a look to either side goes through, counting punctuation and comments.
const MAX_SIBLINGS: usize = 24;

/// A node with those that enclose it, as a walk meets it.
#[derive(Debug, Clone, Copy)]
pub struct NodePath<'w, 't> {
    pub node: Node<'t>,
    /// The enclosing nodes, outermost first.
    pub(super) above: &'w [Node<'t>],
}

impl<'t> NodePath<'_, 't> {
    /// Visits this node and all within it, in file order. It enters a node if `visit` returns true.
    pub fn walk(self, mut visit: impl FnMut(NodePath<'_, 't>) -> bool) {
        const ANCESTORS_KEPT: usize = 16;
        let mut above = self.above[self.above.len().saturating_sub(ANCESTORS_KEPT)..].to_vec();
        let outside = above.len();
        self.node.traverse(|node, depth| {
            if !node.raw.is_named() {
                return false;
            }
            above.truncate(outside + depth);
            let enter = visit(NodePath {
                node,
                above: &above,
            });
            above.push(node);
            enter
        });
    }

    /// The parent, with what encloses it.
    pub fn up(self) -> Option<Self> {
        let (&node, above) = self.above.split_last()?;
        Some(Self { node, above })
    }

    /// The node that directly encloses this one.
    pub fn parent(self) -> Option<Node<'t>> {
        self.above.last().copied()
    }

    /// The nearest enclosing nodes, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        self.above.iter().rev().take(REACH).copied()
    }

    /// The few statements before the one that holds this node, nearest first.
    pub fn earlier(self) -> impl Iterator<Item = Node<'t>> {
        const MAX_LEVELS: usize = 32;
        let block = self
            .ancestors()
            .take(MAX_LEVELS)
            .find(|node| node.is(Role::Block));
        let before = siblings(self.node, block, TreeCursor::goto_previous_sibling);
        before.take(MAX_SIBLINGS).filter(|node| node.is_code())
    }

    /// The statement that follows this one.
    pub fn next(self) -> Option<Node<'t>> {
        let after = siblings(self.node, self.parent(), TreeCursor::goto_next_sibling);
        after.take(MAX_SIBLINGS).find(|node| node.is_code())
    }

    /// All the siblings before this node, nearest first.
    pub(super) fn previous_siblings(self) -> impl Iterator<Item = Node<'t>> {
        siblings(self.node, self.parent(), TreeCursor::goto_previous_sibling)
    }
}

/// Starts at the child of `ancestor` that holds `node`, and gives each sibling that `step` moves
/// to.
fn siblings<'t>(
    node: Node<'t>,
    ancestor: Option<Node<'t>>,
    step: fn(&mut TreeCursor<'t>) -> bool,
) -> impl Iterator<Item = Node<'t>> {
    let mut cursor = ancestor.and_then(|ancestor| cursor_on_child(ancestor, node));
    std::iter::from_fn(move || {
        let cursor = cursor.as_mut()?;
        if !step(cursor) {
            return None;
        }
        Some(node.wrap(cursor.node()))
    })
}

/// A cursor on the child of `ancestor` that holds `node`.
fn cursor_on_child<'t>(ancestor: Node<'t>, node: Node<'t>) -> Option<TreeCursor<'t>> {
    let mut cursor = ancestor.raw.walk();
    cursor.goto_first_child_for_byte(node.raw.start_byte())?;
    Some(cursor)
}
