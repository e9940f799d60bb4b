//! What a definition declares before its body. The grammars agree on the names of these fields.

use super::node::{Node, NodePath};
use super::spec::{Role, Slot};
use crate::code::text::WordList;

impl<'t> Node<'t> {
    /// The parameters of a function or a lambda.
    pub fn parameters(self) -> Vec<Self> {
        // In C they hang on the declarator.
        let holders = std::iter::successors(Some(self), |it| it.field("declarator"));
        match holders
            .take(4)
            .find_map(|it| it.field("parameters").or(it.field("parameter")))
        {
            Some(only)
                if only.children().next().is_none() && !only.text().ends_with([')', '|']) =>
            {
                vec![only]
            }
            list => list.into_iter().flat_map(Self::children).take(64).collect(),
        }
    }

    /// The names that a parameter or a pattern binds.
    pub fn bound_names(self) -> Vec<Self> {
        let named = || {
            ["name", "pattern", "declarator"]
                .iter()
                .find_map(|it| self.field(it))
        };
        let pattern = if self.is(Role::Name) {
            self
        } else {
            named().unwrap_or(self)
        };
        if pattern.children().next().is_none() || pattern.is(Role::Name) {
            return vec![pattern];
        }
        let kind = pattern.declared_type();
        let enter = move |it: Self| Some(it) != kind && !it.is(Role::Name);
        let names = pattern.descendants_entering(enter).take(64);
        names
            .filter(|&it| it.is(Role::Name) && Some(it) != kind)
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
            let parts = self.raw.children_by_field_name(field, &mut cursor).take(64);
            let parts = parts.map(|raw| Self { raw, ..self }.unwrapped());
            names.extend(parts.flat_map(Self::bound_names));
        }
        names
    }

    /// A definition's text up to its body.
    pub fn header(self) -> &'t str {
        let length = self
            .get(Slot::Body)
            .map_or(200, |it| it.bytes().start - self.bytes().start);
        self.opening(length.min(1000))
    }

    /// The type that a parameter or a variable is declared with.
    pub fn declared_type(self) -> Option<Self> {
        self.field("type")
    }

    /// The attributes that a definition or a parameter holds.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        let body = self.get(Slot::Body);
        let header = self.children().take(16).filter(move |&it| Some(it) != body);
        let modifiers = |it: Self| {
            it.children()
                .take(if it.raw.kind() == "modifiers" { 16 } else { 0 })
        };
        let all = header.flat_map(move |it| std::iter::once(it).chain(modifiers(it)));
        all.filter(|it| it.is(Role::Attribute))
    }

    /// Whether an attribute or a type is named, before any arguments, by one of `names`.
    pub fn is_named_among(self, names: WordList) -> bool {
        let text = self.opening(100);
        let head = text.split(['(', '<']).next().unwrap_or(text);
        head.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|it| names.has(it))
    }

    fn field(self, name: &str) -> Option<Self> {
        self.raw
            .child_by_field_name(name)
            .map(|raw| Self { raw, ..self })
    }
}

impl<'t> NodePath<'_, 't> {
    /// The attributes of a definition, whether it holds them or they come before it.
    pub fn attributes(self) -> Vec<Node<'t>> {
        let mut cursor = self.parent().map(|parent| parent.raw.walk());
        cursor.take_if(|it| {
            it.goto_first_child_for_byte(self.node.raw.start_byte())
                .is_none()
        });
        let before = std::iter::from_fn(|| {
            let cursor = cursor.as_mut()?;
            cursor.goto_previous_sibling().then(|| Node {
                raw: cursor.node(),
                ..self.node
            })
        });
        let before = before.take(16).take_while(|it| it.is(Role::Attribute));
        before.chain(self.node.attributes()).collect()
    }

    /// The attribute that makes this function a request handler.
    pub fn route(self) -> Option<Node<'t>> {
        let routes = self.node.spec().flow.routes;
        let attributes = if routes.is_empty() {
            Vec::new()
        } else {
            self.attributes()
        };
        // `@patch(..)` makes a mock.
        let is_route = |it: &Node| it.is_named_among(routes) && !it.text().starts_with("@patch");
        attributes.into_iter().find(is_route)
    }
}
