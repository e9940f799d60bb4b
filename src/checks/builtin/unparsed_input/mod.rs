//! Gate G3: outside data that is used before it is parsed.

mod guards;
mod sinks;
mod taint;
mod trace;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Method};
use crate::code::finding::{Category, Gate};
use crate::code::syntax::{Language, NodePath, Role, Slot};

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

/// A whole scope is traced, so that a new source or a lost guard counts as a new sink does.
fn visit(place: NodePath) -> Vec<Hit> {
    let node = place.node;
    let flow = &node.spec().flow;
    let sources = [
        flow.request,
        flow.operator,
        flow.data,
        flow.bindings,
        flow.fillers,
    ];
    let may_read = || {
        sources.iter().any(|it| it.may_be_in(node.text()))
            || node.get(Slot::Name).is_some_and(trace::is_main)
            || place.route().is_some()
    };
    let has_code = || node.is(Role::Function) || node.children().any(|it| !it.is(Role::Type));
    let is_nested = place.ancestors().any(|it| it.is(Role::Function));
    if !is_nested && has_code() && may_read() {
        trace::hits_in(place)
    } else {
        Vec::new()
    }
}
