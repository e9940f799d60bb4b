//! Answers questions about a finished model: who else touches some state, what its declaration
//! says, and which functions need no lock.

use std::collections::{HashMap, HashSet};

use super::locks::holds_lock;
use super::model::{
    AccessKind, CallerLock, FileModel, FunctionId, LockState, StateAccess, StateId, TaskLaunch,
    searched_text,
};
use crate::code::syntax::Role;
use crate::code::text::{WordList, ascii_words};

/// How many accesses of one piece of state, or calls of one function, are compared.
const MAX_COMPARED: usize = 200;
/// An exemption is handed down through this many levels of helpers.
const MAX_HELPER_DEPTH: usize = 4;

/// Words in the type of a collection, in any letter case.
const COLLECTIONS: WordList = WordList("map list set dictionary queue deque stack vector builder");
/// More such words, which count only as they are spelt here.
const EXACT_COLLECTIONS: WordList = WordList("*dict Hash Array Vec Counter");
/// Words in the type of a hash table that two threads may not even store into.
const UNSAFE_TABLES: WordList = WordList("map dictionary");
/// Words in the type of any hash table.
const TABLES: WordList = WordList("map dictionary *dict hash counter");

/// A file's model, with what can be worked out from it.
pub(super) struct SharingAnalysis<'m, 't> {
    pub model: &'m FileModel<'t>,
    by_state: HashMap<StateId<'t>, Vec<&'m StateAccess<'t>>>,
    /// For each function, whether it runs alone or under its caller's lock.
    exempt: Vec<bool>,
    /// The names of the types that have a method which holds a lock throughout.
    locking_types: HashSet<&'t str>,
}

impl<'m, 't> SharingAnalysis<'m, 't> {
    /// Indexes `model`, and works out which of its functions are exempt.
    pub fn new(model: &'m FileModel<'t>) -> Self {
        let mut by_state: HashMap<_, Vec<_>> = HashMap::new();
        for access in &model.accesses {
            by_state.entry(access.state).or_default().push(access);
        }
        let locking_methods = model
            .functions
            .iter()
            .filter(|function| holds_lock(function.node));
        let mut analysis = Self {
            model,
            by_state,
            exempt: model
                .functions
                .iter()
                .map(|function| function.is_exempt)
                .collect(),
            locking_types: locking_methods.map(|function| function.owner).collect(),
        };
        for _ in 0..MAX_HELPER_DEPTH {
            analysis.exempt = (0..model.functions.len())
                .map(|function| analysis.is_exempt_given_callers(function))
                .collect();
        }
        analysis
    }

    /// Whether a function is exempt, given the functions that are known to be so far.
    fn is_exempt_given_callers(&self, id: FunctionId) -> bool {
        let function = &self.model.functions[id];
        if self.launch_of(id).is_some() {
            return false;
        }
        if self.is_exempt(id) {
            return true;
        }
        if function.node.is(Role::Lambda) {
            return function.parent.is_some_and(|parent| self.is_exempt(parent));
        }
        // Other files may call a public function. In Go, that is a method with a capital.
        let is_public = function.node.header().contains("public ")
            || (function.receiver.is_some() && function.name.starts_with(char::is_uppercase));
        let calls = self.calls_of(id);
        let is_safe = |call: &CallerLock| {
            call.lock == LockState::Held || self.is_exempt(call.caller) || call.caller == id
        };
        !is_public && !calls.is_empty() && calls.iter().all(is_safe)
    }

    /// Whether a function runs alone, or under its caller's lock.
    pub fn is_exempt(&self, function: FunctionId) -> bool {
        self.exempt[function]
    }

    /// Whether the type called `name` has a method that holds a lock throughout.
    pub fn is_locking_type(&self, name: &str) -> bool {
        self.locking_types.contains(name)
    }

    /// How a function comes to run beside others, if it does.
    pub fn launch_of(&self, function: FunctionId) -> Option<TaskLaunch> {
        let function = &self.model.functions[function];
        function
            .launch
            .max(self.model.launches.get(function.name).copied())
    }

    /// The first calls in this file of anything with a function's name.
    pub fn calls_of(&self, function: FunctionId) -> &'m [CallerLock<'t>] {
        match self.model.calls.get(self.model.functions[function].name) {
            Some(calls) => &calls[..calls.len().min(MAX_COMPARED)],
            None => &[],
        }
    }

    /// The first accesses of the same state as `access`, which may be among them.
    pub fn peers(&self, access: &StateAccess<'t>) -> impl Iterator<Item = &'m StateAccess<'t>> {
        let all = self.by_state.get(&access.state);
        all.into_iter().flatten().take(MAX_COMPARED).copied()
    }

    /// The text of the state's declaration, or else of its first assignment.
    pub fn declaration(&self, access: &StateAccess<'t>) -> &'t str {
        match self.model.declarations.get(&access.state) {
            Some(&declaration) => searched_text(declaration),
            None => self.first_assignment(access),
        }
    }

    fn first_assignment(&self, access: &StateAccess<'t>) -> &'t str {
        let first = self
            .peers(access)
            .find(|peer| peer.kind == AccessKind::Store);
        first.map_or("", |store| searched_text(store.node))
    }

    /// Whether the state is declared `static`.
    pub fn is_static(&self, access: &StateAccess<'t>) -> bool {
        self.declaration(access).contains("static ")
    }

    /// Whether there is one copy of the state for the whole program.
    pub fn is_global(&self, access: &StateAccess<'t>) -> bool {
        matches!(access.state, StateId::Global(_)) || self.is_static(access)
    }

    /// Whether the state's type makes this access safe, as an atomic or a thread-local does.
    pub fn is_thread_safe(&self, access: &StateAccess<'t>) -> bool {
        let safe_types = access.node.spec().sharing.safe;
        let declaration = self.declaration(access);
        let has_safe_type = [declaration, self.first_assignment(access)]
            .into_iter()
            .flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .any(|name| safe_types.has(name) && name != access.state.name());
        let is_plain_store = matches!(access.kind, AccessKind::StoreLiteral | AccessKind::Store);
        has_safe_type || (is_plain_store && declaration.contains("volatile "))
    }

    /// Whether the state's type or first value is that of a collection.
    pub fn may_be_collection(&self, access: &StateAccess<'t>) -> bool {
        let declaration = self.declaration(access);
        if let Some((_, value)) = declaration.split_once('=')
            && value.trim_start().starts_with(['[', '{'])
        {
            return true;
        }
        declaration
            .split(|letter: char| !letter.is_alphanumeric() && !"_@$".contains(letter))
            .filter(|&name| name != access.state.name())
            .flat_map(ascii_words)
            .any(|word| COLLECTIONS.has_any_case(word) || EXACT_COLLECTIONS.has(word))
    }

    /// Whether the write may be to an element that its worker has to itself. Each worker may fill
    /// its own place in an array, but not in a hash table.
    pub fn may_write_own_element(&self, access: &StateAccess<'t>) -> bool {
        let declaration = self.declaration(access);
        let says = |types: WordList| ascii_words(declaration).any(|word| types.has_any_case(word));
        match access.kind {
            AccessKind::StoreElement => !says(UNSAFE_TABLES),
            AccessKind::UpdateElement => {
                let is_table = says(TABLES) || declaration.ends_with('}');
                let is_same_for_all = searched_text(access.node).contains("[0]");
                !is_table && !is_same_for_all
            }
            _ => false,
        }
    }
}
