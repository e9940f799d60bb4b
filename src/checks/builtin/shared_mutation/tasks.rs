//! Tells from names and shapes which code runs beside other code: threads, tasks and handlers.

use super::model::{TaskLaunch, searched_text};
use crate::code::syntax::{LanguageSpec, Node, NodePath, Role, Slot, Threads};
use crate::code::text::{Pattern, WordList, ascii_words};

/// Calls that wait for other work to end.
const WAITS: WordList = WordList("join wait* await* result value shutdown pthread_join thrd_join");
/// Methods that run their callback many times.
const LOOPS: WordList = WordList("each* times map upto forEach");

/// How many enclosing nodes of a function are searched for what starts it.
const MAX_NODES_TO_LAUNCHER: usize = 5;
/// How many enclosing nodes are searched for a loop.
pub(super) const MAX_NODES_TO_LOOP: usize = 16;
/// A handler takes its request among this many first parameters.
const MAX_HANDLER_PARAMETERS: usize = 3;
/// How many bytes before a declaration's type are searched for `static`.
const MAX_BYTES_TO_STATIC: usize = 300;

/// Whether the text has any sign of concurrency. Most files have none, and are not walked.
pub(super) fn may_be_concurrent(text: &str, spec: &LanguageSpec) -> bool {
    static LOCKS_OR_GOROUTINES: Pattern = Pattern::new(concat!(
        r"(?-u)(?:Lock|LOCK|[_. ]lock)\w* ?[(.]|\.lock\b|with [ -~]*(?i:lock)",
        r"|synchronize|\tgo |go func|Monitor\.",
    ));
    let sharing = &spec.sharing;
    match sharing.threads {
        Threads::Checked => text.contains("static mut "),
        Threads::OneLoop => text.contains("await") && sharing.handlers.may_be_in(text),
        Threads::FreshHandlers | Threads::SharedHandlers => {
            let lists = [
                sharing.spawners,
                sharing.pools,
                sharing.handlers,
                sharing.guards,
                spec.flow.routes,
            ];
            LOCKS_OR_GOROUTINES.is_match(text)
                || lists.iter().any(|list| list.may_be_in(text))
                || sharing.fragile.iter().any(|sign| may_be_global(text, sign))
        }
    }
}

/// Whether `sign` follows a `static` somewhere in `text`, or stands on a line that is hardly
/// indented.
fn may_be_global(text: &str, sign: &str) -> bool {
    text.match_indices(sign).any(|(at, _)| {
        let before = &text[text.floor_char_boundary(at.saturating_sub(MAX_BYTES_TO_STATIC))..at];
        let line = before.rsplit('\n').next().unwrap_or(before);
        let is_indented = line.starts_with("\t\t") || line.starts_with("     ");
        before.contains("static ") || !is_indented
    })
}

/// Whether `node` waits for other work: a join, an `await`, or a receive from a channel.
pub(super) fn is_wait(node: Node) -> bool {
    const ANY_NAME: WordList = WordList("*");
    match node.role() {
        Role::Call => node
            .name_among(ANY_NAME)
            .is_some_and(|name| WAITS.has_any_case(name.text())),
        Role::Wrapper => node.operator() == "await",
        Role::Prefixed => node.operator() == "<-",
        _ => false,
    }
}

/// How the function that this node is, or names, is started by what encloses it.
pub(super) fn launch_of(node_path: NodePath) -> Option<TaskLaunch> {
    let launch = node_path
        .ancestors()
        .take(MAX_NODES_TO_LAUNCHER)
        .take_while(|outer| !matches!(outer.role(), Role::Block | Role::Lambda | Role::Function))
        .find_map(launch_by)?;
    let is_in_loop = node_path
        .ancestors()
        .take(MAX_NODES_TO_LOOP)
        .take_while(|outer| !outer.is(Role::Function))
        .any(is_loop);
    Some(if is_in_loop { TaskLaunch::Many } else { launch })
}

/// How `node` starts the function that it is given, if it starts one.
fn launch_by(node: Node) -> Option<TaskLaunch> {
    let sharing = &node.spec().sharing;
    let spawns = match node.as_call() {
        Some(call) if sharing.pools.has_path(&call.path) => return Some(TaskLaunch::Many),
        Some(call) => sharing.spawners.has_path(&call.path),
        None if node.is(Role::Spawn) => true,
        // A declaration such as `std::thread worker(f)`.
        None => sharing.spawners.has_path(&node.declared_type()?.path()),
    };
    if spawns { Some(TaskLaunch::Once) } else { None }
}

fn is_loop(node: Node) -> bool {
    match node.role() {
        Role::Loop | Role::Binding => true,
        Role::Call => node.name_among(LOOPS).is_some(),
        // A comprehension.
        Role::Other => node
            .children()
            .nth(1)
            .is_some_and(|second| second.is(Role::Binding)),
        _ => false,
    }
}

/// Whether a function is the `run` method of a class of tasks.
pub(super) fn is_task_body(function: NodePath) -> bool {
    if function.node.get(Slot::Name).map(Node::text) != Some("run") {
        return false;
    }
    let Some(class) = class_of(function) else {
        return false;
    };
    ascii_words(class.header()).any(|word| word == "Runnable" || word == "Thread")
}

/// Whether a function or a lambda handles requests.
pub(super) fn is_handler(function: NodePath) -> bool {
    let node = function.node;
    if node
        .parameters()
        .into_iter()
        .take(MAX_HANDLER_PARAMETERS)
        .any(is_request)
    {
        return true;
    }
    // A block such as Sinatra's `get "/" do`.
    if let Some(call) = function.parent().and_then(Node::as_call)
        && call.receiver().is_none()
        && node.spec().flow.routes.has(call.name())
    {
        return true;
    }
    node.is(Role::Function) && (function.route().is_some() || is_in_controller(function))
}

/// Whether a parameter's name or type is that of a request.
fn is_request(parameter: Node) -> bool {
    let handlers = parameter.spec().sharing.handlers;
    searched_text(parameter)
        .split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter))
        .any(|name| handlers.has(name) || handlers.has(name.rsplit('.').next().unwrap_or(name)))
}

/// Whether a method's class has a name such as `UserController`.
fn is_in_controller(method: NodePath) -> bool {
    let handlers = method.node.spec().sharing.handlers;
    let name = class_of(method).and_then(|class| class.get(Slot::Name));
    let last_word = name.and_then(|name| ascii_words(name.text()).last());
    last_word.is_some_and(|word| handlers.has(word))
}

/// The type that holds a method, directly or through its body.
fn class_of<'t>(method: NodePath<'_, 't>) -> Option<Node<'t>> {
    method
        .ancestors()
        .take(2)
        .find(|outer| outer.is(Role::Type))
}
