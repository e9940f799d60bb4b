//! Looks up which state a name stands for.

use super::model::{AccessKind, FileModel, FunctionId, LockState, StateAccess, StateId};
use crate::code::syntax::{Locals, Node};

/// An access whose names are not yet looked up, since the file may declare them further down.
pub(super) struct UnresolvedAccess<'t> {
    /// The first name of the expression: the `a` in `a.b[c].d`.
    pub root: Node<'t>,
    /// The first member after that: the `b`.
    pub field: Option<&'t str>,
    pub kind: AccessKind,
    pub node: Node<'t>,
    pub function: FunctionId,
    pub lock: LockState<'t>,
}

impl<'t> UnresolvedAccess<'t> {
    /// The access, or `None` if it is to nothing that the file declares.
    pub fn resolve(self, model: &FileModel<'t>) -> Option<StateAccess<'t>> {
        Some(StateAccess {
            state: self.state(model)?,
            kind: self.kind,
            node: self.node,
            function: self.function,
            lock: self.lock,
        })
    }

    fn state(&self, model: &FileModel<'t>) -> Option<StateId<'t>> {
        let name = self.root.text();
        let function = &model.functions[self.function];
        let own_field = |name| StateId::Field {
            owner: function.owner,
            name,
        };

        // The name itself may say what it is.
        if is_instance(name, function.receiver) {
            return self.field.map(own_field);
        }
        if is_ruby_global(self.root) {
            return Some(StateId::Global(name));
        }
        if name.starts_with('@') {
            return Some(own_field(name));
        }

        // A local of this function, or of one that encloses it.
        let mut enclosing = model.enclosing(self.function);
        if let Some(holder) = enclosing.find(|&outer| model.functions[outer].locals.contains(name))
        {
            let writes_own_local = holder == self.function && self.kind != AccessKind::Read;
            return Some(match self.field {
                Some(field) if writes_own_local => StateId::Foreign {
                    object: name,
                    name: field,
                },
                _ => StateId::Local {
                    function: holder,
                    name,
                },
            });
        }

        // A static field, or a field in a language that lets `this` be left out.
        if name == function.owner {
            return self.field.map(own_field);
        }
        let may_omit_this =
            self.root.spec().sharing.locals == Locals::Declared && function.receiver.is_none();
        if may_omit_this && model.declarations.contains_key(&own_field(name)) {
            return Some(own_field(name));
        }

        // Nothing is known of what another file declares.
        let global = StateId::Global(name);
        let is_declared = name != "_" && model.declarations.contains_key(&global);
        if is_declared || function.outer_names.contains(name) {
            return Some(global);
        }
        None
    }
}

/// Whether `name` stands for the instance or its class, in a method with this `receiver`.
pub(super) fn is_instance(name: &str, receiver: Option<&str>) -> bool {
    matches!(name, "self" | "this" | "cls") || Some(name) == receiver
}

/// Whether `name` is one of Ruby's globals, class variables or constants.
pub(super) fn is_ruby_global(name: Node) -> bool {
    let text = name.text();
    name.spec().sharing.locals == Locals::ByBlock
        && (text.starts_with("@@") || text.starts_with('$') || text.starts_with(char::is_uppercase))
}
