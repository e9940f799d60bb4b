//! Tells from names, shapes and comments where a lock is held, or is not needed.

use super::model::{LockState, searched_text};
use crate::code::syntax::{Call, Node, Role, Slot};
use crate::code::text::{WordList, ascii_words};

/// Words in the name of a lock.
const LOCK_WORDS: WordList =
    WordList("lock rlock mutex mu cond condition cv sem semaphore monitor");
/// Calls that run their callback under a lock, or only once.
const LOCKING_CALLS: WordList =
    WordList("*synchronize *once.Do call_once runExclusive *with_lock withLock");
/// The last word of a call that takes a lock.
const LOCKING: WordList = WordList("lock trylock wrlock interruptibly");
/// The last word of a call that takes one if its first is `lock`, as in `LockMutex`.
const LOCK_MODES: WordList = WordList("mutex writing write exclusive");
/// The last word of a call that takes one only if it is made on something named as a lock.
const ACQUIRING: WordList = WordList("acquire enter wait async");
/// The last word of a call that lets one go, on the same condition.
const RELEASING: WordList = WordList("release exit post");

/// The first or last word of a function that runs before its state is shared.
const SETUP: WordList = WordList("init initialize initialise setup new constructor main configure");
/// The last word of a function whose caller holds the lock.
const UNDER_LOCK: WordList = WordList("locked unlocked nolock lock unsafe unsynchronized");
/// The first word of a function that runs once the other threads are done.
const TEARDOWN: WordList = WordList("close shutdown stop dispose destroy");

/// How many words of a comment are read.
const MAX_COMMENT_WORDS: usize = 200;

/// What a call does to its function's lock, if anything.
pub(super) fn lock_change<'t>(call: &Call<'t>) -> Option<LockState<'t>> {
    let verb = ascii_words(call.name()).last()?;
    let is_on_lock = || call.path.iter().any(|name| names_lock(name));
    // The verb may come first, as in `UnlockRWLock`.
    let says =
        |word: &str| verb.eq_ignore_ascii_case(word) || call.verb().eq_ignore_ascii_case(word);
    if says("unlock") || (RELEASING.has_any_case(verb) && is_on_lock()) {
        Some(LockState::Released(call.node))
    } else if call.name() == "RLock" || (says("lock") && says("reading")) {
        Some(LockState::HeldForReading)
    } else if LOCKING.has_any_case(verb)
        || (says("lock") && LOCK_MODES.has_any_case(verb))
        || (ACQUIRING.has_any_case(verb) && is_on_lock())
    {
        Some(LockState::Held)
    } else {
        None
    }
}

/// Whether all within `node` runs under a lock.
pub(super) fn holds_lock(node: Node) -> bool {
    match node.role() {
        Role::Locked => true,
        Role::With => node
            .get(Slot::Value)
            .is_some_and(|manager| names_lock(searched_text(manager))),
        Role::Function => {
            ascii_words(node.header()).any(|word| word.eq_ignore_ascii_case("synchronized"))
        }
        _ => false,
    }
}

/// Whether `call` runs its callback under a lock, or only once.
pub(super) fn runs_callback_locked(call: &Call) -> bool {
    LOCKING_CALLS.has_path(&call.path)
}

/// Whether the name of a function of the type `owner` says that it needs no lock of its own.
pub(super) fn is_exempt_by_name(name: &str, owner: &str) -> bool {
    let first_word = ascii_words(name).next().unwrap_or(name);
    let last_word = ascii_words(name).last().unwrap_or(name);
    let is_constructor_or_destructor = name.trim_start_matches('~') == owner;
    is_constructor_or_destructor
        // In C, `do_x` is often the part of `x` that runs under the lock.
        || name.starts_with("do_")
        || SETUP.has_any_case(first_word)
        || SETUP.has_any_case(last_word)
        || UNDER_LOCK.has_any_case(last_word)
}

/// Whether a function's name says that it runs once the other threads are done.
pub(super) fn is_teardown(name: &str) -> bool {
    ascii_words(name)
        .next()
        .is_some_and(|word| TEARDOWN.has_any_case(word))
}

/// Whether a comment or an attribute says who holds the lock, or that one thread runs the code.
pub(super) fn speaks_of_locking(text: &str) -> bool {
    const GUARDED: WordList = WordList("locked guarded");
    const LOCK: WordList = WordList("lock* mutex mu");
    const HELD: WordList = WordList("hold* held caller* must under assume* require*");
    const THREAD: WordList = WordList("thread threaded");
    const SINGLE: WordList = WordList("only single");
    let words = || ascii_words(text).take(MAX_COMMENT_WORDS);
    let says = |list: WordList| words().any(|word| list.has_any_case(word));
    says(GUARDED) || (says(LOCK) && says(HELD)) || (says(THREAD) && says(SINGLE))
}

fn names_lock(text: &str) -> bool {
    ascii_words(text).any(|word| LOCK_WORDS.has_any_case(word))
}
