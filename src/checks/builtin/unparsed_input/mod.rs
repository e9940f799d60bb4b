//! Gate G3: finds outside data that is used before it is parsed. This is a taint tracker.
//!
//! # Method
//!
//! Each function that the change touches, and a script's top level, is walked once from top to
//! bottom (`trace`). Data enters at a *source*: a request, the environment, an argument, a file or
//! a reply, as its language's lists name them (`sources`). The walk records which variables hold
//! such data and in what form (`facts`, `taint`), and follows it through assignments, concatenation
//! and the calls that are known to hand it on (`evaluate`). Any other call is taken to parse it. A
//! *guard*, such as a validator or a comparison, marks it as safe (`guards`). Data that is still
//! unsafe when it reaches a *sink*, such as a query or a shell, is a hit (`sinks`, `call_sinks`).
//!
//! # Blind spots
//!
//! Nothing is followed across functions: a helper's parameter counts as clean, and so does the
//! result of any unknown call, even one that only returns its argument. Sources and sinks are known
//! by name, so an unlisted framework is missed. A guard counts as soon as it is made, whether or
//! not it is the right test and whatever is done with its answer. Branches are read one after the
//! other and loops only once, so data that reaches a sink on a later turn is missed. Expressions
//! are compared as text, so a write through another name for the same object is not seen.

mod call_sinks;
mod evaluate;
mod facts;
mod guards;
mod message;
mod sinks;
mod sources;
mod taint;
mod trace;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Method};
use crate::code::finding::{Category, Gate};
use crate::code::syntax::{Language, NodePath, Role};

/// The `unparsed-input` check.
pub static CHECK: Check = Check {
    id: "unparsed-input",
    summary: "Outside data that reaches a query, command, path, index or store unparsed",
    gate: Some(Gate::G3),
    category: Category::Sec,
    page: ManualPage {
        finds: "Data from a request, the environment, an argument, a file or a reply is followed \
                through the assignments of one function, or of a script's top level. It trips the \
                gate when:\n\n\
                - it is spliced into a query, or reaches a shell or `eval`;\n\
                - a request chooses a file's path or the program to run;\n\
                - a request's body is stored whole.\n\n\
                It is `medium` when it is indexed with no test of its length, serves as an index \
                with no test of its range, or goes through `parseInt` with no test for NaN. \
                So is a file that is run whole, and a shell function that runs its argument.",
        matters: "Whoever supplies the data decides what the query, the command or the path \
                  means, and can read or change what was never meant for them.",
        example: "```python\nname = request.args[\"name\"]\n\
                  db.execute(f\"SELECT * FROM users WHERE name = '{name}'\")\n```\n\n\
                  Bind the value: `db.execute(\"SELECT * FROM users WHERE name = ?\", [name])`.",
        quiet: "Bound parameters; argument lists that no shell reads; values that were validated \
                or looked up in a list; the result of any call that is not known to hand its \
                input on, such as a parser, an escape or `basename`; a program that opens the \
                path its own user named; and test code.",
    },
    files: FileFilter::ProductCode,
    method: Method::Syntax {
        languages: Language::ALL,
        roles: &[Role::File, Role::Function],
        visit,
        needs_whole_tree: None,
    },
};

/// Traces all of a function or a file, so that a new source or a lost guard counts as a new sink
/// does.
fn visit(scope: NodePath) -> Vec<Hit> {
    // A nested function is traced with the one that holds it.
    if scope.ancestors().any(|outer| outer.is(Role::Function)) {
        return Vec::new();
    }
    let node = scope.node;
    let has_code = node.is(Role::Function) || node.children().any(|child| !child.is(Role::Type));
    if !has_code || !may_have_source(scope) {
        return Vec::new();
    }
    trace::hits_in(scope)
}

/// Whether outside data may enter `scope`. Most functions name no source, and are not walked.
fn may_have_source(scope: NodePath) -> bool {
    let node = scope.node;
    let flow = &node.spec().flow;
    let lists = [
        flow.request,
        flow.operator,
        flow.data,
        flow.bindings,
        flow.fillers,
    ];
    lists.iter().any(|list| list.may_be_in(node.text()))
        || sources::is_main(node)
        || scope.route().is_some()
}
