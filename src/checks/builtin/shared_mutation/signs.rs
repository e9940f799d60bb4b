//! What names and shapes say about locks, threads and handlers.

use super::model::{Lock, Start};
use crate::code::syntax::{Call, LanguageSpec, Node, NodePath, Role, Slot, Threads};
use crate::code::text::{Pattern, WordList, words_of};

const LOCK_WORDS: WordList =
    WordList("lock rlock mutex mu cond condition cv sem semaphore monitor");
/// Calls that run their callback under a lock, or only once.
const LOCKING_CALLS: WordList =
    WordList("*synchronize *once.Do call_once runExclusive *with_lock withLock");
/// The first or last word of a function that runs before its state is shared.
const SETUP: WordList = WordList("init initialize initialise setup new constructor main configure");
/// The last word of a function whose caller holds the lock.
const UNDER_LOCK: WordList = WordList("locked unlocked nolock lock unsafe unsynchronized");
const TEARDOWN: WordList = WordList("close shutdown stop dispose destroy");
const WAITS: WordList = WordList("join wait* await* result value shutdown pthread_join thrd_join");
const LOOPS: WordList = WordList("each* times map upto forEach");

/// Whether the text has any sign of concurrency. Most files have none, and are not walked.
pub fn may_share(text: &str, spec: &LanguageSpec) -> bool {
    let sharing = &spec.sharing;
    match sharing.threads {
        Threads::Checked => text.contains("static mut "),
        Threads::OneLoop => text.contains("await") && sharing.handlers.may_be_in(text),
        Threads::FreshHandlers | Threads::SharedHandlers => {
            static LOCKS: Pattern = Pattern::new(concat!(
                r"(?-u)(?:Lock|LOCK|[_. ]lock)\w* ?[(.]|\.lock\b|with [ -~]*(?i:lock)",
                r"|synchronize|\tgo |go func|Monitor\.",
            ));
            let lists = [
                sharing.spawners,
                sharing.pools,
                sharing.handlers,
                sharing.guards,
                spec.flow.routes,
            ];
            LOCKS.is_match(text)
                || lists.iter().any(|it| it.may_be_in(text))
                || sharing.fragile.iter().any(|it| may_be_global(text, it))
        }
    }
}

/// Whether `sign` follows a `static`, or stands near the margin.
fn may_be_global(text: &str, sign: &str) -> bool {
    text.match_indices(sign).any(|(at, _)| {
        let before = &text[text.floor_char_boundary(at.saturating_sub(300))..at];
        let line = before.rsplit('\n').next().unwrap_or(before);
        before.contains("static ") || !line.starts_with("\t\t") && !line.starts_with("     ")
    })
}

/// What a call does to its function's lock.
pub fn lock_change<'t>(call: &Call<'t>) -> Option<Lock<'t>> {
    let last = words_of(call.name()).last()?;
    let is = |words| WordList(words).has_any_case(last);
    let on_lock = || call.path.iter().any(|it| names_lock(it));
    if is("unlock") || (is("release exit post") && on_lock()) {
        Some(Lock::Released(call.node))
    } else if call.name() == "RLock" {
        Some(Lock::Shared)
    } else {
        let takes = is("lock trylock wrlock interruptibly");
        (takes || (is("acquire enter wait async") && on_lock())).then_some(Lock::Held)
    }
}

/// Whether all within `node` runs under a lock.
pub fn holds_lock(node: Node) -> bool {
    match node.role() {
        Role::Locked => true,
        Role::With => node.get(Slot::Value).is_some_and(|it| names_lock(head(it))),
        Role::Function => words_of(node.header()).any(|it| it.eq_ignore_ascii_case("synchronized")),
        _ => false,
    }
}

pub fn runs_callback_locked(call: &Call) -> bool {
    LOCKING_CALLS.has_path(&call.path)
}

pub fn is_wait(node: Node) -> bool {
    match node.role() {
        Role::Call => node
            .name_among(WordList("*"))
            .is_some_and(|it| WAITS.has_any_case(it.text())),
        Role::Wrapper => node.operator() == "await",
        Role::Prefixed => node.operator() == "<-",
        _ => false,
    }
}

/// How the function that `place` is, or names, is started by what encloses it.
pub fn start_of(place: NodePath) -> Option<Start> {
    let sharing = &place.node.spec().sharing;
    let mut outer = place
        .ancestors()
        .take(5)
        .take_while(|it| !matches!(it.role(), Role::Block | Role::Lambda | Role::Function));
    let starter = outer.find_map(|it| match it.as_call() {
        Some(call) if sharing.pools.has_path(&call.path) => Some(Start::Many),
        Some(call) => sharing.spawners.has_path(&call.path).then_some(Start::Once),
        None if it.is(Role::Spawn) => Some(Start::Once),
        None => it
            .declared_type()
            .and_then(|it| sharing.spawners.has_path(&it.path()).then_some(Start::Once)),
    })?;
    let is_loop = |it: Node| match it.role() {
        Role::Loop | Role::Binding => true,
        Role::Call => it.name_among(LOOPS).is_some(),
        // A comprehension.
        Role::Other => it.children().nth(1).is_some_and(|it| it.is(Role::Binding)),
        _ => false,
    };
    let mut outer = place
        .ancestors()
        .take(16)
        .take_while(|it| !it.is(Role::Function));
    Some(if outer.any(is_loop) {
        Start::Many
    } else {
        starter
    })
}

/// Whether it is the `run` method of a class of tasks.
pub fn is_task_body(place: NodePath) -> bool {
    let class = || place.ancestors().take(2).find(|it| it.is(Role::Type));
    let is_task =
        |class: Node| words_of(class.header()).any(|it| ["Runnable", "Thread"].contains(&it));
    place
        .node
        .get(Slot::Name)
        .is_some_and(|it| it.text() == "run")
        && class().is_some_and(is_task)
}

pub fn is_handler(place: NodePath) -> bool {
    let node = place.node;
    let handlers = node.spec().sharing.handlers;
    let is_request = |parameter: &Node| {
        let mut names =
            head(*parameter).split(|it: char| !it.is_alphanumeric() && !"._".contains(it));
        names.any(|it| handlers.has(it) || handlers.has(it.rsplit('.').next().unwrap_or(it)))
    };
    let in_controller = || {
        let name = place
            .ancestors()
            .take(2)
            .find(|it| it.is(Role::Type))?
            .get(Slot::Name)?;
        words_of(name.text()).last().filter(|it| handlers.has(it))
    };
    let is_routed =
        |call: Call| call.receiver().is_none() && node.spec().flow.routes.has(call.name());
    node.parameters().iter().take(3).any(is_request)
        || place
            .parent()
            .and_then(Node::as_call)
            .is_some_and(is_routed)
        || (node.is(Role::Function) && (place.route().is_some() || in_controller().is_some()))
}

/// Whether a function's name says that it needs no lock of its own.
pub fn is_excused_by_name(name: &str, owner: &str) -> bool {
    let (first, last) = (
        words_of(name).next().unwrap_or(name),
        words_of(name).last().unwrap_or(name),
    );
    name.trim_start_matches('~') == owner
        || name.starts_with("do_")
        || SETUP.has_any_case(first)
        || SETUP.has_any_case(last)
        || UNDER_LOCK.has_any_case(last)
}

/// Whether a function's name says that it runs once the other threads are done.
pub fn is_teardown(name: &str) -> bool {
    words_of(name)
        .next()
        .is_some_and(|it| TEARDOWN.has_any_case(it))
}

/// Whether a comment or an attribute says who holds the lock, or that one thread runs the code.
pub fn speaks_of_locking(text: &str) -> bool {
    let says = |words| {
        words_of(text)
            .take(200)
            .any(|it| WordList(words).has_any_case(it))
    };
    says("locked guarded")
        || says("lock* mutex mu") && says("hold* held caller* must under assume* require*")
        || says("thread threaded") && says("only single")
}

pub fn head(node: Node<'_>) -> &str {
    node.opening(300)
}

fn names_lock(text: &str) -> bool {
    words_of(text).any(|it| LOCK_WORDS.has_any_case(it))
}
