//! The kinds of race, and what a finding says of each.

use crate::checks::engine::HitMessage;
use crate::code::finding::Severity;

/// A way in which an access of shared state can race with another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Race {
    /// A thread or a task writes state that it shares.
    Thread,
    /// A request handler writes state that outlives the request.
    Handler,
    /// A handler on an event loop relies on a module's variable across an `await`.
    Await,
    /// A Rust `static mut` is written.
    MutableStatic,
    /// The write lacks the lock that most other writes of the state hold.
    OutsideLock,
    /// The same on weaker evidence: only readers hold the lock, or the write sets a literal.
    PartlyLocked,
    /// The state is updated on the line after an unlock.
    AfterUnlock,
    /// A collection is changed with no lock, in a class that has locked methods.
    PlainCollection,
    /// A global that every use changes, such as a date formatter, is used with no lock.
    Fragile,
}

impl Race {
    /// How severe a finding of this race is.
    pub fn severity(self) -> Severity {
        match self {
            Self::Thread
            | Self::Handler
            | Self::Await
            | Self::MutableStatic
            | Self::OutsideLock => Severity::High,
            Self::PartlyLocked | Self::AfterUnlock | Self::PlainCollection | Self::Fragile => {
                Severity::Medium
            }
        }
    }

    /// What a finding of this race says.
    pub fn message(self) -> HitMessage {
        const GUARD: &str = "Guard it with a lock, make it atomic, or give it one owner.";
        const SAME_LOCK: &str = "Hold the same lock for this write.";
        let (title, fix) = match self {
            Self::Thread => ("A thread or task writes shared state with no lock", GUARD),
            Self::Handler => ("A request handler writes shared state with no lock", GUARD),
            Self::MutableStatic => ("A mutable static is written with no lock", GUARD),
            Self::Await => (
                "A request handler relies on module state across an `await`",
                "Keep the value local to the request, or read and write it with no `await` between.",
            ),
            Self::OutsideLock | Self::PartlyLocked => (
                "State is written outside the lock that guards it elsewhere",
                SAME_LOCK,
            ),
            Self::AfterUnlock => (
                "State is updated just after its lock is released",
                SAME_LOCK,
            ),
            Self::PlainCollection => (
                "A plain collection is changed with no lock, in a class that locks elsewhere",
                "Use a concurrent collection, or lock the methods that change it.",
            ),
            Self::Fragile => (
                "A global that every use changes is used with no lock",
                "Lock it, or use one that is safe to share.",
            ),
        };
        let impact = "Two callers at the same time can lose an update, see each other's value or \
                      corrupt the state.";
        HitMessage {
            title: title.to_owned(),
            impact,
            fix,
        }
    }
}
