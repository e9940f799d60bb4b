//! What a definition declares before its body. The grammars agree on the names of these fields.

use super::node::Node;
use super::node_path::NodePath;
use super::spec::{Role, Slot};
use crate::code::text::WordList;

/// How many nodes are looked through for parameters or for the names that they bind.
const MAX_NAMES: usize = 64;
/// How many nodes are looked through for attributes.
const MAX_ATTRIBUTES: usize = 16;

impl<'t> Node<'t> {
    /// The parameters of a function or a lambda.
    pub fn parameters(self) -> Vec<Self> {
        const MAX_DECLARATORS: usize = 4;
        // In C they hang on the declarator.
        let holders = std::iter::successors(Some(self), |holder| holder.field("declarator"));
        let Some(list) = holders
            .take(MAX_DECLARATORS)
            .find_map(|holder| holder.field("parameters").or(holder.field("parameter")))
        else {
            return Vec::new();
        };
        // A lambda's only parameter may stand with no list round it, as in `x => x`.
        if list.children().next().is_none() && !list.text().ends_with([')', '|']) {
            return vec![list];
        }
        list.children().take(MAX_NAMES).collect()
    }

    /// The names that a parameter or a pattern binds.
    pub fn bound_names(self) -> Vec<Self> {
        if self.is(Role::Name) {
            return vec![self];
        }
        let mut fields = ["name", "pattern", "declarator"].into_iter();
        let pattern = fields.find_map(|name| self.field(name)).unwrap_or(self);
        if pattern.children().next().is_none() || pattern.is(Role::Name) {
            return vec![pattern];
        }
        let declared_type = pattern.declared_type();
        let is_type = |node: Self| Some(node) == declared_type;
        pattern
            .descendants_entering(|node| !is_type(node) && !node.is(Role::Name))
            .take(MAX_NAMES)
            .filter(|&node| node.is(Role::Name) && !is_type(node))
            .collect()
    }

    /// The names that this declares, if it is a declaration.
    pub fn declared_names(self) -> Vec<Self> {
        let may_declare = !matches!(self.role(), Role::Name | Role::Call | Role::Member);
        if !may_declare || !self.spec().sharing.declarations.has(self.raw.kind()) {
            return Vec::new();
        }
        let mut cursor = self.raw.walk();
        let mut names = Vec::new();
        for field in ["name", "declarator", "left", "pattern"] {
            for raw in self
                .raw
                .children_by_field_name(field, &mut cursor)
                .take(MAX_NAMES)
            {
                names.extend(self.wrap(raw).unwrapped().bound_names());
            }
        }
        names
    }

    /// A definition's text up to its body.
    pub fn header(self) -> &'t str {
        const MAX_BYTES: usize = 1000;
        const BYTES_WITHOUT_BODY: usize = 200;
        let length = match self.get(Slot::Body) {
            Some(body) => body.bytes().start - self.bytes().start,
            None => BYTES_WITHOUT_BODY,
        };
        self.opening(length.min(MAX_BYTES))
    }

    /// The type that a parameter or a variable is declared with.
    pub fn declared_type(self) -> Option<Self> {
        self.field("type")
    }

    /// The attributes that a definition or a parameter holds.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        let body = self.get(Slot::Body);
        self.children()
            .take(MAX_ATTRIBUTES)
            .filter(move |&child| Some(child) != body)
            .flat_map(|child| std::iter::once(child).chain(child.modifiers()))
            .filter(|node| node.is(Role::Attribute))
    }

    /// The children of a `modifiers` node, which is where Java keeps annotations. Others have none.
    fn modifiers(self) -> impl Iterator<Item = Self> {
        let limit = if self.raw.kind() == "modifiers" {
            MAX_ATTRIBUTES
        } else {
            0
        };
        self.children().take(limit)
    }

    /// Whether an attribute or a type is named, before any arguments, by one of `names`.
    pub fn is_named_among(self, names: WordList) -> bool {
        const MAX_BYTES: usize = 100;
        let text = self.opening(MAX_BYTES);
        let head = text.split(['(', '<']).next().unwrap_or(text);
        head.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|name| names.has(name))
    }
}

impl<'t> NodePath<'_, 't> {
    /// The attributes of a definition, whether it holds them or they come before it.
    pub fn attributes(self) -> Vec<Node<'t>> {
        self.previous_siblings()
            .take(MAX_ATTRIBUTES)
            .take_while(|sibling| sibling.is(Role::Attribute))
            .chain(self.node.attributes())
            .collect()
    }

    /// The attribute that makes this function a request handler.
    pub fn route(self) -> Option<Node<'t>> {
        let routes = self.node.spec().flow.routes;
        if routes.is_empty() {
            return None;
        }
        // `@patch(..)` makes a mock.
        let is_route = |attribute: &Node| {
            attribute.is_named_among(routes) && !attribute.text().starts_with("@patch")
        };
        self.attributes().into_iter().find(is_route)
    }
}
