//! Looks up which state a name stands for.

use super::model::{Action, Lock, Model, State, Use};
use crate::code::syntax::{Locals, Node};

pub const SELVES: [&str; 3] = ["self", "this", "cls"];

/// A use whose names are not yet looked up.
pub struct Mention<'t> {
    pub root: Node<'t>,
    pub field: Option<&'t str>,
    pub action: Action,
    pub node: Node<'t>,
    pub function: usize,
    pub lock: Lock<'t>,
}

impl<'t> Mention<'t> {
    pub fn resolve(self, model: &Model<'t>) -> Option<Use<'t>> {
        let Self {
            root,
            field,
            action,
            node,
            function,
            lock,
        } = self;
        let (name, own) = (root.text(), &model.functions[function]);
        let holder = model
            .lineage(function)
            .find(|&it| model.functions[it].locals.contains(name));
        let member = State::Field(own.owner, name);
        let state = match holder {
            _ if SELVES.contains(&name) || Some(name) == own.receiver => {
                State::Field(own.owner, field?)
            }
            _ if is_global(root) => State::Global(name),
            _ if name.starts_with('@') => member,
            Some(holder) if holder == function && field.is_some() && action != Action::Read => {
                State::Foreign(name, field?)
            }
            Some(holder) => State::Local(holder, name),
            None if name == own.owner => State::Field(own.owner, field?),
            None if model.declarations.contains_key(&member)
                && root.spec().sharing.locals == Locals::Declared
                && own.receiver.is_none() =>
            {
                member
            }
            None if own.outer.contains(name) => State::Global(name),
            // Nothing is known of what another file declares.
            None => Some(State::Global(name))
                .filter(|it| name != "_" && model.declarations.contains_key(it))?,
        };
        Some(Use {
            state,
            action,
            node,
            function,
            lock,
        })
    }
}

/// Ruby's globals, class variables and constants.
pub fn is_global(name: Node) -> bool {
    let text = name.text();
    name.spec().sharing.locals == Locals::ByBlock
        && (text.starts_with("@@") || text.starts_with(|it: char| it == '$' || it.is_uppercase()))
}
