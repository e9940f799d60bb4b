//! Walks a function once, in order, and keeps track of which variables hold outside data.

use super::evaluate::{taint_of, taint_of_text_built};
use super::facts::TaintFacts;
use super::taint::{JoinedText, Taint, key};
use super::{guards, sinks, sources};
use crate::checks::engine::Hit;
use crate::code::syntax::{Call, Node, NodePath, Role, Slot};
use crate::code::text::WordList;

/// Methods that add their arguments to their receiver.
const APPENDERS: WordList = WordList("append AppendFormat AppendLine push push_str WriteString");
/// How many arguments a call such as `scanf` is taken to fill.
const MAX_FILLED_ARGUMENTS: usize = 8;

/// The hits in a function, or in the top level of a file. A line has at most one of each severity.
pub(super) fn hits_in(scope: NodePath) -> Vec<Hit> {
    let mut tracer = TaintTracer {
        facts: TaintFacts::new(),
        pending: Vec::new(),
        branches: Vec::new(),
    };
    let mut hits = Vec::new();
    scope.walk(|node_path| {
        let node = node_path.node;
        tracer.advance_to(node.bytes().start);
        match node.role() {
            // Each function of a file is traced by itself, when the change touches it.
            Role::Function if scope.node.is(Role::File) => return false,
            Role::Attribute | Role::Comment => return false,
            Role::Function | Role::Lambda => tracer.enter_function(node_path),
            Role::If => tracer.branches.push(node),
            Role::Assignment | Role::Update | Role::Binding | Role::Call => {
                tracer.pending.push(node)
            }
            _ => {}
        }
        if let Some(hit) = sinks::hit_at(node_path, &tracer.facts) {
            hits.push(hit);
        }
        guards::record_tests(node_path, &mut tracer.facts);
        true
    });
    hits.sort_by_key(|hit| hit.lines.first);
    hits.dedup_by_key(|hit| (hit.lines.first, hit.severity));
    hits
}

/// The state of the walk.
struct TaintTracer<'t> {
    facts: TaintFacts<'t>,
    /// The assignments and calls that the walk is inside, innermost last. Each takes effect only
    /// once its value has been read, so that `x = run(x)` is judged with the old `x`.
    pending: Vec<Node<'t>>,
    /// The `if` statements that the walk is inside, innermost last.
    branches: Vec<Node<'t>>,
}

impl<'t> TaintTracer<'t> {
    /// Applies what has ended by `byte`, and leaves the functions and branches that have.
    fn advance_to(&mut self, byte: usize) {
        let value_end = |node: Node| node.get(Slot::Value).unwrap_or(node).bytes().end;
        while let Some(node) = self.pending.pop_if(|node| value_end(*node) <= byte) {
            self.close_before(node.bytes().start);
            match node.as_call() {
                Some(call) => self.apply_call(&call),
                None => self.apply_assignment(node),
            }
        }
        self.close_before(byte);
    }

    fn close_before(&mut self, byte: usize) {
        self.facts.close_before(byte);
        while self
            .branches
            .pop_if(|branch| branch.bytes().end <= byte)
            .is_some()
        {}
    }

    fn enter_function(&mut self, function: NodePath<'_, 't>) {
        self.facts.open_scope(function.node.bytes().end);
        for (name, taint) in sources::parameters_of(function) {
            self.facts.assign(name, taint);
        }
    }

    fn apply_assignment(&mut self, node: Node<'t>) {
        let (Some(target), Some(value)) = (node.get(Slot::Target), node.get(Slot::Value)) else {
            return;
        };
        let target = target.unwrapped();
        // Grammars give these two the shape of an assignment, but they set no variable.
        let is_cast = node.is(Role::Assignment) && node.operator() == "(";
        let is_object_key = node.has_token(":") && !node.has_token("=") && !node.is(Role::Binding);
        if target == value || is_cast || is_object_key {
            return;
        }
        let mut taint = taint_of(value, &self.facts);
        guards::record_strict_parse(value, &mut self.facts);

        if matches!(node.operator(), "+=" | ".=") {
            self.append(target, taint, node);
        } else if node.is(Role::Update) {
            let taint = taint.or_else(|| taint_of(target, &self.facts));
            self.facts.assign(target, taint);
        } else if matches!(target.role(), Role::Name | Role::Member | Role::Index) {
            // A loop's variable holds one element of the value.
            if node.is(Role::Binding) {
                taint = taint.map(|whole| whole.part(target));
            }
            self.replace(target, taint, value);
        } else {
            self.destructure(target, taint);
        }
    }

    /// Gives each name in the pattern `target` a part of the value.
    fn destructure(&mut self, target: Node<'t>, taint: Option<Taint<'t>>) {
        // Go's `value, err := f()` takes nothing apart.
        let is_result = target.is(Role::List)
            && target
                .children()
                .last()
                .is_some_and(|last| last.text() == "err");
        for name in target.bound_names() {
            if name.text() == "err" {
                continue;
            }
            let part = if is_result {
                taint
            } else {
                taint.map(|whole| whole.part(name))
            };
            self.facts.assign(name, part);
        }
    }

    /// Applies `target = value`, where the value holds `taint`.
    fn replace(&mut self, target: Node<'t>, taint: Option<Taint<'t>>, value: Node<'t>) {
        if taint.is_some() {
            self.facts.assign(target, taint);
            self.facts.unmark_validated(target);
            return;
        }
        // A default that one branch sets leaves the outside value on the other.
        let is_default = matches!(value.unwrapped().role(), Role::String | Role::Literal);
        if !(is_default && self.was_tainted_before_branch(target)) {
            self.facts.assign(target, None);
        }
        if JoinedText::built_by(value) > JoinedText::Plain {
            self.facts.mark_query(target);
        }
    }

    /// Whether `target` got outside data before the innermost open `if` began.
    fn was_tainted_before_branch(&self, target: Node<'t>) -> bool {
        let (Some(branch), Some(held)) = (self.branches.last(), self.facts.value_of(key(target)))
        else {
            return false;
        };
        held.taint.is_some() && held.assigned_at < branch.bytes().start
    }

    /// Applies the code `whole`, which adds text that holds `added` to the end of `target`.
    fn append(&mut self, target: Node<'t>, added: Option<Taint<'t>>, whole: Node<'t>) {
        let mut taint = added
            .filter(Taint::is_text)
            .or_else(|| taint_of(target, &self.facts));
        if let Some(taint) = &mut taint {
            if self.facts.is_query(target) {
                taint.joined_to = taint.joined_to.max(Some(JoinedText::Sql));
            }
            *taint = taint.joined_into(whole);
        }
        self.facts.assign(target, taint);
    }

    /// Applies a call that writes to its receiver or to an argument.
    fn apply_call(&mut self, call: &Call<'t>) {
        let flow = &call.node.spec().flow;
        if APPENDERS.has_any_case(call.name()) {
            if let Some(receiver) = call.receiver()
                && let Some(added) = taint_of_text_built(call, &call.arguments(), &self.facts)
            {
                self.append(receiver.root(), Some(added), call.node);
            }
        } else if flow.builders.has_path(&call.path) {
            if let Some((&target, parts)) = call.arguments().split_first() {
                let added = taint_of_text_built(call, parts, &self.facts);
                self.append(without_address_of(target), added, call.node);
            }
        } else if flow.fillers.has_path(&call.path) {
            self.fill_arguments(call);
        }
    }

    /// Applies a call that reads outside data into its arguments, such as `scanf`.
    fn fill_arguments(&mut self, call: &Call<'t>) {
        let arguments = call.arguments();
        let mut inputs = call
            .receiver()
            .into_iter()
            .chain(arguments.first().copied());
        let input = inputs.find_map(|input| taint_of(input, &self.facts));
        let Some((origin, form)) = sources::filled_by(call, input) else {
            return;
        };
        let takes_handle = call.node.spec().flow.handle_first.has_path(&call.path);
        let first = if takes_handle { 1 } else { 0 };
        let is_shell_command = call.node.get(Slot::Arguments).is_none();
        for &argument in arguments.iter().skip(first).take(MAX_FILLED_ARGUMENTS) {
            let name = without_address_of(argument);
            // Elsewhere than in shell, a name in capitals is a constant.
            let taint = if is_shell_command || name.text().starts_with(char::is_lowercase) {
                Some(Taint::new(origin, form, name))
            } else {
                None
            };
            self.facts.assign(name, taint);
        }
    }
}

/// The `x` in `&x`, or else the node itself.
fn without_address_of(node: Node<'_>) -> Node<'_> {
    if node.is(Role::Prefixed) {
        node.get(Slot::Value).unwrap_or(node)
    } else {
        node
    }
}
