//! Gate G2: finds shared state that is written with nothing to guard it. This is a race detector.
//!
//! # Method
//!
//! A file with any sign of concurrency is walked once into a model (`builder`, `model`). The model
//! has each function, whether it is started as a thread or handles requests (`tasks`), and each
//! read and write of a variable or a field, with whether a lock is held at that point (`locks`). A
//! function is exempt if its name, its comment or all its callers show that it runs alone or under
//! a lock (`analysis`). Each remaining write that holds no lock is then judged in two ways
//! (`judge`). It races if a thread or a handler makes it to state that lives outside (`threads`),
//! or if the rest of the file locks that state (`discipline`). JavaScript races only across an
//! `await` (`event_loop`), and Rust only on a `static mut`.
//!
//! # Blind spots
//!
//! Only one file is read, so a thread that another file starts is not seen, nor is state that
//! another file declares. Locks are not told apart: any lock counts as the right one. Functions,
//! locks and safe types are known by name, and a write through an alias is not traced to its state.
//! Control flow is followed only as far as blocks nest. A read with no lock, a test that is
//! followed by an action, and a deadlock are not looked for.

mod analysis;
mod assignment;
mod builder;
mod discipline;
mod event_loop;
mod function;
mod judge;
mod locks;
mod model;
mod race;
mod resolve;
mod tasks;
mod threads;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Method, ParsedSource};
use crate::code::finding::{Category, Gate};
use crate::code::syntax::{Language, NodePath, Role};

/// The `shared-mutation` check.
pub static CHECK: Check = Check {
    id: "shared-mutation",
    summary: "Shared state that is written without a lock, an atomic or a single owner",
    gate: Some(Gate::G2),
    category: Category::Bug,
    page: ManualPage {
        finds: "It reads one file at a time, and trips the gate on:\n\n\
                - a global, a field or a captured variable that threads, tasks or request \
                handlers write with no lock;\n\
                - a write outside the lock that other writes of the same state hold;\n\
                - a write to a `static mut`;\n\
                - a module's variable that a JavaScript handler relies on across an `await`.\n\n\
                Weaker signs are `medium`: a write just after an unlock, a plain collection that \
                a class with locked methods changes unlocked, and a global generator or formatter \
                that is not safe to share.",
        matters: "Two writers that interleave lose an update or corrupt a collection. It happens \
                  under load, and seldom in a test.",
        example: "```go\nfor _, url := range urls {\n    go func() { sizes[url] = fetch(url) }()\n}\n\
                  ```\n\nHold a mutex round the write, or send each result over a channel.",
        quiet: "Constructors, set-up and tear-down; functions whose name, comment or callers show that the \
                lock is already held; a slot for each worker; atomics, concurrent collections, \
                thread-locals and run-once blocks; a result that is read only after a join; and \
                test code.",
    },
    files: FileFilter::ProductCode,
    method: Method::Syntax {
        languages: &[
            Language::Python,
            Language::JavaScript,
            Language::TypeScript,
            Language::Go,
            Language::Rust,
            Language::Java,
            Language::C,
            Language::Cpp,
            Language::CSharp,
            Language::Ruby,
        ],
        roles: &[Role::File],
        visit,
        needs_whole_tree: Some(may_be_concurrent),
    },
};

/// Whether [`visit`] would walk this file, and so needs the code that the change leaves alone.
fn may_be_concurrent(source: &ParsedSource) -> bool {
    let Some(language) = source.language else {
        return false;
    };
    tasks::may_be_concurrent(language.body_of(source.text), language.spec())
}

/// Judges all of a file, since a new thread or a lost lock makes a race of an old write.
fn visit(file: NodePath) -> Vec<Hit> {
    if !tasks::may_be_concurrent(file.node.text(), file.node.spec()) {
        return Vec::new();
    }
    judge::hits(&builder::build(file))
}
