//! Whether an expression holds outside data, given what is known at that point.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use crate::code::syntax::{Call, Node, Role, Slot};
use crate::code::text::{WordList, words_of};

/// Methods that pick a part of their receiver. Their argument is only a key.
const ACCESSORS: WordList = WordList("get getlist fetch dig pop first at");
const CARRIERS: WordList = WordList(
    "trim* strip lstrip rstrip lower upper toLower* toUpper* to_lowercase toString to_string str \
     string decode encode substring substr",
);
const SPLITTERS: WordList = WordList("split splitn rsplit explode");
const JOINERS: WordList = WordList("format sprintf concat join append");
const SQL: WordList =
    WordList("select insert update delete drop alter create truncate where order");
const SQL_SEQUELS: WordList = WordList("from into set table database like by");

/// Outside data.
#[derive(Debug, Clone, Copy)]
pub struct Taint<'t> {
    pub origin: Origin,
    pub form: Form,
    /// The expression that read it. A test of this is a test of all that is made from it.
    pub read: Node<'t>,
    /// The text that it has been joined to, if any.
    pub setting: Option<Setting>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A shell function's argument, which the script itself may have supplied.
    Caller,
    Operator,
    Data,
    Request,
}

/// Later forms do more harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Number,
    MaybeNaN,
    /// Decoded into a type, whose strings are still free text.
    Typed,
    /// Split into an unknown number of pieces.
    Pieces,
    /// As it came, with all its keys.
    Whole,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Text,
    Sql,
    /// SQL with quotes, which only strings need.
    QuotedSql,
}

/// What is known inside one function or lambda, by the text of each expression.
#[derive(Debug, Default)]
pub struct Scope<'t> {
    pub end: usize,
    /// What each variable holds, and the byte at which it was set.
    pub values: HashMap<&'t str, (Option<Taint<'t>>, usize)>,
    pub validated: HashSet<&'t str>,
    /// Those whose length or range was tested.
    pub measured: HashSet<&'t str>,
    /// Variables that hold the start of a query.
    pub queries: HashSet<&'t str>,
}

/// The open scopes, innermost last.
#[derive(Debug, Default)]
pub struct Facts<'t> {
    pub scopes: Vec<Scope<'t>>,
    /// What is known to equal a literal, and the byte at which that ends. Innermost last.
    pub pinned: Vec<(&'t str, usize)>,
    /// How many more nodes one question may look at.
    fuel: Cell<u32>,
}

impl<'t> Taint<'t> {
    pub fn new(origin: Origin, form: Form, read: Node<'t>) -> Self {
        Self {
            origin,
            form,
            read,
            setting: None,
        }
    }

    pub fn is_text(&self) -> bool {
        self.form >= Form::Typed
    }

    /// One member or element, read by `read`.
    pub fn part(self, read: Node<'t>) -> Self {
        match self.form {
            Form::Whole | Form::Pieces => Self {
                form: Form::Text,
                read,
                ..self
            },
            Form::Typed => Self { read, ..self },
            _ => self,
        }
    }

    /// The same, as part of the text that `whole` builds.
    pub fn joined(self, whole: Node) -> Self {
        let form = if self.form > Form::Typed {
            Form::Text
        } else {
            self.form
        };
        Self {
            form,
            setting: self.setting.max(Some(setting_of(whole))),
            ..self
        }
    }
}

impl<'t> Facts<'t> {
    pub fn taint_of(&self, node: Node<'t>) -> Option<Taint<'t>> {
        self.fuel.set(200);
        self.of(node)
    }

    pub fn value_of(&self, name: &str) -> Option<(Option<Taint<'t>>, usize)> {
        self.nearest()
            .find_map(|scope| scope.values.get(name))
            .copied()
    }

    pub fn is_measured(&self, node: Node) -> bool {
        self.nearest()
            .any(|scope| scope.measured.contains(key(node)))
    }

    fn is_validated(&self, node: Node) -> bool {
        self.nearest()
            .any(|scope| scope.validated.contains(key(node)))
            || self
                .pinned
                .iter()
                .rev()
                .take(8)
                .any(|&(name, _)| name == key(node))
    }

    fn nearest(&self) -> impl Iterator<Item = &Scope<'t>> {
        self.scopes.iter().rev().take(8)
    }

    fn of(&self, node: Node<'t>) -> Option<Taint<'t>> {
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let node = node.unwrapped();
        let slot = |slot| self.of(node.get(slot)?);
        let taint = match node.role() {
            Role::Name | Role::Member | Role::Index | Role::Call => {
                match self.value_of(key(node)) {
                    Some((value, _)) => value,
                    None => source(node).or_else(|| self.of_access(node)),
                }
            }
            Role::String | Role::Joined | Role::Run => {
                self.worst(node.children()).map(|it| it.joined(node))
            }
            Role::Operation => match node.operator() {
                "+" | "." | "%" | "/" | "<<" => {
                    self.worst(node.children()).map(|it| it.joined(node))
                }
                "||" | "or" => self.worst(node.children()).filter(Taint::is_text),
                "??" => self.worst(node.children()),
                _ => None,
            },
            Role::Heredoc => self.of(node.heredoc_text()?),
            Role::Choice => slot(Slot::Body).or_else(|| slot(Slot::Otherwise)),
            Role::List | Role::Collection => self.worst(node.children()),
            Role::Pair | Role::Assignment | Role::Prefixed | Role::NonNull => slot(Slot::Value),
            _ => None,
        };
        taint.filter(|it| !self.is_validated(node) && !self.is_validated(it.read))
    }

    fn of_access(&self, node: Node<'t>) -> Option<Taint<'t>> {
        if let Some(call) = node.as_call() {
            return self.of_call(&call);
        }
        let owner = self.of(node.get(Slot::Receiver)?)?;
        match node.get(Slot::Name) {
            Some(name) if super::guards::SIZES.has_any_case(name.text()) => None,
            // Rust's `?`.
            None if node.is(Role::Member) => Some(owner),
            _ => Some(owner.part(node)),
        }
    }

    fn of_call(&self, call: &Call<'t>) -> Option<Taint<'t>> {
        let (node, flow) = (call.node, &call.node.spec().flow);
        let receiver = || self.of(call.receiver()?);
        let subject = || receiver().or_else(|| self.of(*call.arguments().first()?));
        let number = |form| subject().map(|it| Taint::new(it.origin, form, node));
        if JOINERS.has_any_case(call.name()) || flow.joiners.has_path(&call.path) {
            self.of_joiner(call)
        } else if ACCESSORS.has_any_case(call.name()) {
            receiver().map(|it| it.part(node))
        } else if SPLITTERS.has_any_case(call.name()) {
            subject().map(|it| Taint::new(it.origin, Form::Pieces, node))
        } else if CARRIERS.has_any_case(call.name()) || flow.carriers.has_path(&call.path) {
            subject()
        } else if flow.lax_numbers.has_path(&call.path) {
            number(Form::MaybeNaN)
        } else if flow.numbers.has_path(&call.path) {
            number(Form::Number)
        } else {
            None
        }
    }

    /// The text that a call builds from its receiver and arguments.
    pub fn text_built_by(&self, call: &Call<'t>, parts: &[Node<'t>]) -> Option<Taint<'t>> {
        self.fuel.set(200);
        self.worst(parts.iter().copied())
            .map(|it| it.joined(call.node))
    }

    fn of_joiner(&self, call: &Call<'t>) -> Option<Taint<'t>> {
        let arguments = call.arguments();
        let template = arguments
            .first()
            .filter(|it| it.is(Role::String))
            .map_or("", |it| head(*it));
        // A template may name its own values, as in `format!("{name}")`.
        let named = template
            .split('{')
            .skip(1)
            .filter_map(|it| it.split(['}', ':']).next());
        let named = named.filter_map(|name| self.value_of(name)?.0);
        let mut named = named.filter(|it| it.is_text() && !self.is_validated(it.read));
        let given = self.worst(call.receiver().into_iter().chain(arguments));
        let only_numbers =
            template.contains("%d") && template.split("%d").all(|it| !it.contains('%'));
        let taint = given.filter(Taint::is_text).or_else(|| named.next());
        taint
            .filter(|_| !only_numbers)
            .map(|it| it.joined(call.node))
    }

    fn worst(&self, nodes: impl Iterator<Item = Node<'t>>) -> Option<Taint<'t>> {
        let taints = nodes.take(64).filter_map(|it| self.of(it));
        taints.max_by_key(|it| (it.is_text(), it.origin, it.form))
    }
}

/// What an expression is known by.
pub fn key(node: Node<'_>) -> &str {
    node.opening(160)
}

/// As much of a node's text as is worth searching.
pub fn head(node: Node<'_>) -> &str {
    node.opening(1000)
}

pub fn setting_of(node: Node) -> Setting {
    let text = head(node);
    let mut words = words_of(text);
    let is_sql = words.any(|it| SQL.has_any_case(it))
        && words.any(|it| SQL_SEQUELS.has_any_case(it))
        || ["WHERE ", " AND "].iter().any(|it| text.contains(it));
    match (is_sql, text.contains('\'')) {
        (true, true) => Setting::QuotedSql,
        (true, false) => Setting::Sql,
        (false, _) => Setting::Text,
    }
}

fn source(node: Node<'_>) -> Option<Taint<'_>> {
    let flow = &node.spec().flow;
    let is_named =
        !node.is(Role::Index) && (!node.is(Role::Member) || node.get(Slot::Name).is_some());
    let path = if is_named { node.path() } else { return None };
    let lists = [
        (flow.request, Origin::Request),
        (flow.operator, Origin::Operator),
        (flow.data, Origin::Data),
    ];
    let (_, origin) = lists.into_iter().find(|(list, _)| list.has_path(&path))?;
    let is_call = node.is(Role::Call);
    if node.is(Role::Name)
        && !lists
            .iter()
            .any(|(list, _)| list.has(&format!(".{}", path.concat())))
    {
        return None;
    }
    let has_key = node
        .as_call()
        .is_some_and(|call| !call.arguments().is_empty());
    match origin {
        Origin::Data if node.is(Role::Name) => None,
        Origin::Request | Origin::Operator if is_call && has_key => {
            Some(Taint::new(origin, Form::Text, node))
        }
        _ => Some(Taint::new(origin, Form::Whole, node)),
    }
}
