//! A call, however a language writes it.

use super::node::Node;
use super::spec::{Role, Slot};
use crate::code::text::WordList;

/// A call of a function, a method, a constructor, a macro or a command.
#[derive(Debug, Clone)]
pub struct Call<'t> {
    pub node: Node<'t>,
    /// The names that lead to the callee: `a.b(x).c()` gives `a`, `b`, `c`.
    pub path: Vec<&'t str>,
}

impl<'t> Node<'t> {
    /// The node as a call, if it is one.
    pub fn as_call(self) -> Option<Call<'t>> {
        if !self.is(Role::Call) {
            return None;
        }
        Some(Call {
            node: self,
            path: self.path(),
        })
    }

    /// The last name of a callee, if it is one of `names`. Cheaper than the whole path.
    pub fn name_among(self, names: WordList) -> Option<Self> {
        if names.is_empty() {
            return None;
        }
        let named = self.get(Slot::Callee).map_or(self, Self::unwrapped);
        let name = named.get(Slot::Name).unwrap_or(named);
        if names.has(name.text()) {
            Some(name)
        } else {
            None
        }
    }

    /// The last few names of a chain of members and calls.
    pub fn path(self) -> Vec<&'t str> {
        let mut path: Vec<&str> = self
            .links()
            .filter_map(name_of_link)
            .map(bare_name)
            .collect();
        path.reverse();
        path
    }

    /// What a chain of members and calls starts from.
    pub fn root(self) -> Self {
        self.links().last().unwrap_or(self)
    }

    /// The links of a chain of members and calls, from this one back to its start.
    fn links(self) -> impl Iterator<Item = Self> {
        const MAX_LINKS: usize = 24;
        let inner = |link: &Self| link.get(Slot::Callee).or_else(|| link.get(Slot::Receiver));
        let start = Some(self.unwrapped());
        std::iter::successors(start, move |link| inner(link).map(Self::unwrapped)).take(MAX_LINKS)
    }
}

impl<'t> Call<'t> {
    /// The callee's own name, which is the last of its path.
    pub fn name(&self) -> &'t str {
        self.path.last().copied().unwrap_or_default()
    }

    /// What a method is called on.
    pub fn receiver(&self) -> Option<Node<'t>> {
        let member = self
            .node
            .get(Slot::Callee)
            .map_or(self.node, Node::unwrapped);
        member.get(Slot::Receiver).map(Node::unwrapped)
    }

    /// The arguments, each without any brackets, `await` or cast round it.
    pub fn arguments(&self) -> Vec<Node<'t>> {
        if let Some(list) = self.node.get(Slot::Arguments) {
            return list.children().map(Node::unwrapped).collect();
        }
        // A shell command's arguments are its own children.
        let mut cursor = self.node.raw.walk();
        let arguments = self
            .node
            .raw
            .children_by_field_name("argument", &mut cursor);
        arguments.map(|raw| self.node.wrap(raw)).collect()
    }
}

/// The name that one link adds to a chain of members and calls.
fn name_of_link(link: Node<'_>) -> Option<Node<'_>> {
    match link.role() {
        Role::Name => Some(link),
        Role::Call | Role::Member => link.get(Slot::Name),
        _ => None,
    }
}

/// A name without its sigil, type arguments, folder or namespace.
fn bare_name(name: Node<'_>) -> &str {
    const MAX_BYTES: usize = 200;
    let text = name.opening(MAX_BYTES);
    let type_arguments = text.bytes().position(|byte| byte == b'<');
    let text = &text[..type_arguments.unwrap_or(text.len())];
    let separator = text
        .bytes()
        .rposition(|byte| matches!(byte, b'/' | b'\\' | b'.' | b':'));
    text[separator.map_or(0, |at| at + 1)..].trim_start_matches(['$', '@', '#'])
}
