//! Reads a scope once, in order, and keeps track of which variables hold outside data.

use super::taint::{Facts, Form, Origin, Scope, Setting, Taint, head, key, setting_of};
use super::{guards, sinks};
use crate::checks::engine::Hit;
use crate::code::syntax::{Call, Node, NodePath, Role, Slot};
use crate::code::text::{WordList, words_of};

/// Words of a type that holds free text.
const TEXT_TYPES: WordList = WordList("str string char any dict object bytes");
/// Words of a type that holds none.
const EXACT_TYPES: WordList = WordList(
    "int integer long short float double decimal number bool boolean uuid guid date literal enum \
     i32 i64 u8 u16 u32 u64 usize",
);
/// Methods that add their arguments to their receiver.
const APPENDERS: WordList = WordList("append AppendFormat AppendLine push push_str WriteString");

pub fn hits_in(scope: NodePath) -> Vec<Hit> {
    let mut trace = Trace::default();
    let mut hits = Vec::new();
    trace.facts.scopes.push(Scope {
        end: usize::MAX,
        ..Scope::default()
    });
    scope.walk(|place| {
        let (node, role) = (place.node, place.node.role());
        trace.advance(node.bytes().start);
        match role {
            // Each is traced when the change touches it.
            Role::Function if scope.node.is(Role::File) => return false,
            Role::Attribute | Role::Comment => return false,
            Role::Function | Role::Lambda => trace.enter(place),
            Role::If => trace.branches.push(node),
            Role::Assignment | Role::Update | Role::Binding | Role::Call => {
                trace.pending.push(node)
            }
            _ => {}
        }
        hits.extend(sinks::hit_at(place, &trace.facts));
        guards::note(place, &mut trace.facts);
        true
    });
    hits.sort_by_key(|hit| hit.lines.first);
    hits.dedup_by_key(|hit| (hit.lines.first, hit.severity));
    hits
}

pub fn is_main(name: Node) -> bool {
    name.unwrapped().text().eq_ignore_ascii_case("main")
}

#[derive(Default)]
struct Trace<'t> {
    facts: Facts<'t>,
    /// What takes effect once its value has been read, innermost last.
    pending: Vec<Node<'t>>,
    branches: Vec<Node<'t>>,
}

impl<'t> Trace<'t> {
    fn advance(&mut self, to: usize) {
        let end = |node: &Node| node.get(Slot::Value).unwrap_or(*node).bytes().end;
        while let Some(node) = self.pending.pop_if(|it| end(it) <= to) {
            self.leave_before(node.bytes().start);
            match node.as_call() {
                Some(call) => self.fill(&call),
                None => self.assign(node),
            };
        }
        self.leave_before(to);
    }

    fn leave_before(&mut self, byte: usize) {
        while self.facts.scopes.pop_if(|it| it.end <= byte).is_some() {}
        while self.facts.pinned.pop_if(|it| it.1 <= byte).is_some() {}
        while self.branches.pop_if(|it| it.bytes().end <= byte).is_some() {}
    }

    fn enter(&mut self, place: NodePath<'_, 't>) {
        let node = place.node;
        self.facts.scopes.push(Scope {
            end: node.bytes().end,
            ..Scope::default()
        });
        let (route, is_main) = (place.route(), node.get(Slot::Name).is_some_and(is_main));
        let bindings = node.spec().flow.bindings;
        for parameter in node.parameters() {
            let mut marks = parameter.attributes().chain(parameter.declared_type());
            let is_bound = marks.any(|it| it.is_named_among(bindings));
            let is_injected = ["Depends", "Services"]
                .iter()
                .any(|it| head(parameter).contains(it));
            for name in parameter.bound_names() {
                let is_routed = route.is_some_and(|it| !is_injected && passes_as_text(it, name));
                let origin = if is_main {
                    Origin::Operator
                } else {
                    Origin::Request
                };
                let form = form_of(parameter).filter(|&form| {
                    let is_typed = parameter.declared_type().is_some();
                    is_bound || (form != Form::Typed && (is_routed || (is_main && is_typed)))
                });
                self.set(name, form.map(|form| Taint::new(origin, form, name)));
            }
        }
    }

    fn assign(&mut self, node: Node<'t>) -> Option<()> {
        let (target, value) = (node.get(Slot::Target)?.unwrapped(), node.get(Slot::Value)?);
        // A key in an object, or a cast, is no variable.
        if target == value
            || node.operator() == "(" && node.is(Role::Assignment)
            || node.has_token(":") && !node.has_token("=") && !node.is(Role::Binding)
        {
            return None;
        }
        let taint = self.facts.taint_of(value);
        guards::note_parse(value, &mut self.facts);
        if ["+=", ".="].contains(&node.operator()) {
            self.append(target, taint, node);
        } else if node.is(Role::Update) {
            self.set(target, taint.or(self.facts.taint_of(target)));
        } else if matches!(target.role(), Role::Name | Role::Member | Role::Index) {
            let taint = if node.is(Role::Binding) {
                taint.map(|it| it.part(target))
            } else {
                taint
            };
            self.replace(target, taint, value);
        } else {
            // `value, err := f()` takes nothing apart.
            let is_result = target.is(Role::List) && target.children().last()?.text() == "err";
            for name in target
                .bound_names()
                .into_iter()
                .filter(|it| it.text() != "err")
            {
                self.set(
                    name,
                    taint.map(|it| if is_result { it } else { it.part(name) }),
                );
            }
        }
        Some(())
    }

    fn replace(&mut self, target: Node<'t>, taint: Option<Taint<'t>>, value: Node<'t>) {
        let held = self
            .facts
            .value_of(key(target))
            .filter(|(held, _)| held.is_some());
        let branch = self.branches.last().map_or(0, |it| it.bytes().start);
        let is_default =
            taint.is_none() && matches!(value.unwrapped().role(), Role::String | Role::Literal);
        // A default that one branch sets leaves the outside value on the other.
        if !(is_default && held.is_some_and(|(_, since)| since < branch)) {
            self.set(target, taint);
        }
        if let Some(scope) = self.facts.scopes.last_mut() {
            if taint.is_none() && setting_of(value) > Setting::Text {
                scope.queries.insert(key(target));
            }
            if taint.is_some() {
                scope.validated.remove(key(target));
            }
        }
    }

    fn append(&mut self, target: Node<'t>, added: Option<Taint<'t>>, whole: Node<'t>) {
        let taint = added.filter(Taint::is_text).or(self.facts.taint_of(target));
        let is_query = self
            .facts
            .scopes
            .last()
            .is_some_and(|it| it.queries.contains(key(target)));
        let setting = is_query.then_some(Setting::Sql);
        let taint = taint.map(|it| {
            Taint {
                setting: it.setting.max(setting),
                ..it
            }
            .joined(whole)
        });
        self.set(target, taint);
    }

    /// Calls that write to an argument or to their receiver.
    fn fill(&mut self, call: &Call<'t>) -> Option<()> {
        let flow = &call.node.spec().flow;
        let variable = |it: Node<'t>| {
            it.get(Slot::Value)
                .filter(|_| it.is(Role::Prefixed))
                .unwrap_or(it)
        };
        if APPENDERS.has_any_case(call.name()) {
            let added = self.facts.text_built_by(call, &call.arguments())?;
            self.append(call.receiver()?.root(), Some(added), call.node);
        } else if flow.builders.has_path(&call.path) {
            let arguments = call.arguments();
            let (target, parts) = arguments.split_first()?;
            self.append(
                variable(*target),
                self.facts.text_built_by(call, parts),
                call.node,
            );
        } else if flow.fillers.has_path(&call.path) {
            let arguments = call.arguments();
            let is_decoder = call.is_decoder() || call.name().contains("Bind");
            let given = call
                .receiver()
                .into_iter()
                .chain(arguments.first().copied());
            let given = given.filter_map(|it| self.facts.taint_of(it)).next();
            let (origin, form) = match given {
                Some(given) if is_decoder => (given.origin, Form::Typed),
                None if call.is_decoder() => return None,
                None if is_decoder => (Origin::Request, Form::Typed),
                _ if head(call.node).contains("%d") => (Origin::Data, Form::Number),
                _ => (Origin::Data, Form::Text),
            };
            let skipped = usize::from(flow.handle_first.has_path(&call.path));
            for name in arguments.into_iter().skip(skipped).take(8).map(variable) {
                let is_variable = name.text().starts_with(char::is_lowercase)
                    || call.node.get(Slot::Arguments).is_none();
                self.set(name, is_variable.then(|| Taint::new(origin, form, name)));
            }
        }
        Some(())
    }

    fn set(&mut self, target: Node<'t>, taint: Option<Taint<'t>>) {
        if let Some(scope) = self.facts.scopes.last_mut() {
            scope
                .values
                .insert(key(target), (taint, target.bytes().start));
        }
    }
}

/// Whether a route leaves a parameter as text: `<int:id>` does not.
fn passes_as_text(route: Node, name: Node) -> bool {
    let is_converted = |kind| head(route).contains(&format!("<{kind}:{}>", key(name)));
    !["self", "cls", "request", "req"].contains(&name.text())
        && !["int", "float", "uuid"].into_iter().any(is_converted)
}

/// What a parameter's type lets through.
fn form_of(parameter: Node) -> Option<Form> {
    let Some(kind) = parameter.declared_type() else {
        return Some(Form::Text);
    };
    let has = |words: WordList| words_of(key(kind)).any(|it| words.has_any_case(it));
    if has(WordList("map dict any")) {
        Some(Form::Whole)
    } else if has(TEXT_TYPES) {
        Some(Form::Text)
    } else {
        (!has(EXACT_TYPES)).then_some(Form::Typed)
    }
}
