//! Gate G2: shared state that is written with nothing to guard it.

mod discipline;
mod judge;
mod mention;
mod model;
mod race;
mod reader;
mod signs;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Method, ParsedSource};
use crate::code::finding::{Category, Gate};
use crate::code::syntax::{Language, NodePath, Role};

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
        needs_whole_tree: Some(reads_whole),
    },
};

/// Whether this check needs the code that a change leaves alone.
fn reads_whole(source: &ParsedSource) -> bool {
    source
        .language
        .is_some_and(|it| signs::may_share(it.body_of(source.text), it.spec()))
}

/// The file is judged whole: a new thread or a lost lock makes a race of an old write.
fn visit(file: NodePath) -> Vec<Hit> {
    if signs::may_share(file.node.text(), file.node.spec()) {
        judge::hits(&reader::read(file))
    } else {
        Vec::new()
    }
}
