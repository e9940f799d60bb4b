//! Works out whether an expression holds outside data, given what is known at that point.

use super::facts::TaintFacts;
use super::sources;
use super::taint::{DataForm, Taint, key, searched_text};
use crate::code::syntax::{Call, Node, Role, Slot};
use crate::code::text::WordList;

/// Members and functions that ask how much there is.
pub(super) const SIZES: WordList = WordList("len length size count strlen is_empty isEmpty any");
/// Methods that pick a part of their receiver. Their argument is only a key.
const ACCESSORS: WordList = WordList("get getlist fetch dig pop first at");
/// Calls that hand on their receiver or first argument unchecked.
const CARRIERS: WordList = WordList(
    "trim* strip lstrip rstrip lower upper toLower* toUpper* to_lowercase toString to_string str \
     string decode encode substring substr",
);
/// Calls that cut text into a list.
const SPLITTERS: WordList = WordList("split splitn rsplit explode");
/// Calls that build text from their receiver and arguments.
const JOINERS: WordList = WordList("format sprintf concat join append");

/// How many nodes one question may look at. What lies beyond counts as clean.
const MAX_NODES: u32 = 200;
/// How many operands or elements of one expression are read.
const MAX_PARTS: usize = 64;

/// The outside data that `node` holds, unless that has been validated.
pub(super) fn taint_of<'t>(node: Node<'t>, facts: &TaintFacts<'t>) -> Option<Taint<'t>> {
    TaintEvaluator::new(facts).expression(node)
}

/// The outside data in the text that `call` builds from `parts`.
pub(super) fn taint_of_text_built<'t>(
    call: &Call<'t>,
    parts: &[Node<'t>],
    facts: &TaintFacts<'t>,
) -> Option<Taint<'t>> {
    let worst = TaintEvaluator::new(facts).worst(parts.iter().copied())?;
    Some(worst.joined_into(call.node))
}

/// Answers one question, within a budget of nodes.
struct TaintEvaluator<'f, 't> {
    facts: &'f TaintFacts<'t>,
    nodes_left: u32,
}

impl<'f, 't> TaintEvaluator<'f, 't> {
    fn new(facts: &'f TaintFacts<'t>) -> Self {
        Self {
            facts,
            nodes_left: MAX_NODES,
        }
    }

    fn expression(&mut self, node: Node<'t>) -> Option<Taint<'t>> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let node = node.unwrapped();
        let taint = match node.role() {
            Role::Name | Role::Member | Role::Index | Role::Call => self.reference(node),
            Role::String | Role::Joined | Role::Run => self.concatenation(node),
            Role::Operation => match node.operator() {
                "+" | "." | "%" | "/" | "<<" => self.concatenation(node),
                // A default after `||` replaces a NaN, but not text.
                "||" | "or" => self.worst(node.children()).filter(Taint::is_text),
                "??" => self.worst(node.children()),
                _ => None,
            },
            Role::Heredoc => self.expression(node.heredoc_text()?),
            Role::Choice => self
                .slot(node, Slot::Body)
                .or_else(|| self.slot(node, Slot::Otherwise)),
            Role::List | Role::Collection => self.worst(node.children()),
            Role::Pair | Role::Assignment | Role::Prefixed | Role::NonNull => {
                self.slot(node, Slot::Value)
            }
            _ => None,
        }?;
        if self.facts.is_validated(node) || self.facts.is_validated(taint.read) {
            return None;
        }
        Some(taint)
    }

    fn slot(&mut self, node: Node<'t>, slot: Slot) -> Option<Taint<'t>> {
        self.expression(node.get(slot)?)
    }

    /// The most harmful data among `nodes`.
    fn worst(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Option<Taint<'t>> {
        nodes
            .take(MAX_PARTS)
            .filter_map(|node| self.expression(node))
            .max_by_key(|taint| (taint.is_text(), taint.origin, taint.form))
    }

    /// Evaluates text that is put together from the node's children.
    fn concatenation(&mut self, node: Node<'t>) -> Option<Taint<'t>> {
        Some(self.worst(node.children())?.joined_into(node))
    }

    /// Evaluates a name, a member, an index or a call.
    fn reference(&mut self, node: Node<'t>) -> Option<Taint<'t>> {
        if let Some(assigned) = self.facts.value_of(key(node)) {
            return assigned.taint;
        }
        if let Some(taint) = sources::read_by(node) {
            return Some(taint);
        }
        if let Some(call) = node.as_call() {
            return self.call(&call);
        }
        let owner = self.slot(node, Slot::Receiver)?;
        match node.get(Slot::Name) {
            Some(name) if SIZES.has_any_case(name.text()) => None,
            // A member with no name is Rust's `?`.
            None if node.is(Role::Member) => Some(owner),
            _ => Some(owner.part(node)),
        }
    }

    /// Evaluates a call. One that is in no list is taken to parse what it is given.
    fn call(&mut self, call: &Call<'t>) -> Option<Taint<'t>> {
        let flow = &call.node.spec().flow;
        let name = call.name();
        if JOINERS.has_any_case(name) || flow.joiners.has_path(&call.path) {
            self.formatted_text(call)
        } else if ACCESSORS.has_any_case(name) {
            Some(self.expression(call.receiver()?)?.part(call.node))
        } else if SPLITTERS.has_any_case(name) {
            self.converted(call, DataForm::Pieces)
        } else if CARRIERS.has_any_case(name) || flow.carriers.has_path(&call.path) {
            self.subject(call)
        } else if flow.lax_numbers.has_path(&call.path) {
            self.converted(call, DataForm::MaybeNaN)
        } else if flow.numbers.has_path(&call.path) {
            self.converted(call, DataForm::Number)
        } else {
            None
        }
    }

    /// The data that a call works on: that of its receiver, or else of its first argument.
    fn subject(&mut self, call: &Call<'t>) -> Option<Taint<'t>> {
        call.receiver()
            .and_then(|receiver| self.expression(receiver))
            .or_else(|| self.expression(*call.arguments().first()?))
    }

    /// Evaluates a call that turns its subject into another `form`.
    fn converted(&mut self, call: &Call<'t>, form: DataForm) -> Option<Taint<'t>> {
        Some(Taint::new(self.subject(call)?.origin, form, call.node))
    }

    /// Evaluates a call such as `format` or `join`.
    fn formatted_text(&mut self, call: &Call<'t>) -> Option<Taint<'t>> {
        let arguments = call.arguments();
        let template = match arguments.first() {
            Some(&first) if first.is(Role::String) => searched_text(first),
            _ => "",
        };
        let taint = self
            .worst(call.receiver().into_iter().chain(arguments))
            .filter(Taint::is_text)
            .or_else(|| self.named_in(template))?;
        let takes_only_numbers =
            template.contains("%d") && template.split("%d").all(|rest| !rest.contains('%'));
        if takes_only_numbers {
            return None;
        }
        Some(taint.joined_into(call.node))
    }

    /// The first outside text that a template names itself, as in `format!("{name}")`.
    fn named_in(&self, template: &str) -> Option<Taint<'t>> {
        template
            .split('{')
            .skip(1)
            .filter_map(|placeholder| placeholder.split(['}', ':']).next())
            .filter_map(|name| self.facts.value_of(name)?.taint)
            .find(|taint| taint.is_text() && !self.facts.is_validated(taint.read))
    }
}
