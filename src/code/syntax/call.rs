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
    pub fn as_call(self) -> Option<Call<'t>> {
        self.is(Role::Call).then(|| Call {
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
        Some(named.get(Slot::Name).unwrap_or(named)).filter(|name| names.has(name.text()))
    }

    /// The last few names of a chain of members and calls.
    pub fn path(self) -> Vec<&'t str> {
        let name_of = |link: Self| match link.role() {
            Role::Name => Some(link),
            Role::Call | Role::Member => link.get(Slot::Name),
            _ => None,
        };
        let mut path: Vec<&str> = self.links().filter_map(name_of).map(bare_name).collect();
        path.reverse();
        path
    }

    /// What a chain of members and calls starts from.
    pub fn root(self) -> Self {
        self.links().last().unwrap_or(self)
    }

    fn links(self) -> impl Iterator<Item = Self> {
        let inner = |link: &Self| link.get(Slot::Callee).or_else(|| link.get(Slot::Receiver));
        let start = Some(self.unwrapped());
        std::iter::successors(start, move |link| inner(link).map(Self::unwrapped)).take(24)
    }
}

impl<'t> Call<'t> {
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

    pub fn arguments(&self) -> Vec<Node<'t>> {
        match self.node.get(Slot::Arguments) {
            Some(list) => list.children().map(Node::unwrapped).collect(),
            // A shell command's arguments are its own children.
            None => {
                let mut cursor = self.node.raw.walk();
                let all = self
                    .node
                    .raw
                    .children_by_field_name("argument", &mut cursor);
                all.map(|raw| Node { raw, ..self.node }).collect()
            }
        }
    }
}

/// A name without its sigil, type arguments, folder or namespace.
fn bare_name(name: Node<'_>) -> &str {
    let text = name.opening(200);
    let text = &text[..text
        .bytes()
        .position(|byte| byte == b'<')
        .unwrap_or(text.len())];
    let separator = text
        .bytes()
        .rposition(|byte| matches!(byte, b'/' | b'\\' | b'.' | b':'));
    text[separator.map_or(0, |at| at + 1)..].trim_start_matches(['$', '@', '#'])
}
