//! What someone wrote to debug, and forgot.

use std::cell::LazyCell;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Message, Method, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Call, Language, Node, NodePath, Role};
use crate::code::text::{Pattern, WordList, words_of};

pub static CHECK: Check = Check {
    id: "debug-leftover",
    summary: "A breakpoint, dump or trace print left in product code",
    gate: None,
    category: Category::Debt,
    page: ManualPage {
        finds: "- A call that halts the program, such as `breakpoint()`, `debugger`, `binding.pry` \
                or `dd()`: `medium`.\n\
                - One that only serves debugging, such as `dbg!`, `var_dump` or Go's built-in \
                `println`: `low`.\n\
                - An ordinary print that says `DEBUG` or `here`, that labels a value with its own \
                name, or that bypasses the logger which the rest of the file uses: `low`.",
        matters: "A breakpoint hangs whoever reaches it. A trace print fills the output, and may \
                  write private data to it.",
        example: "```python\nprint(\"order\", order)\n```\n\nDelete it, or use the logger.",
        quiet: "A program's or a script's real output; anything under a `debug` or `verbose` \
                condition, or in a function named for debugging or printing; and test code.",
    },
    reach: FileFilter::ProductCode,
    method: Method::Code {
        languages: Language::ALL,
        scan,
    },
};

/// Names under which printing is the job.
const DELIBERATE: WordList = WordList(
    "debug* verbose trace dump* print* log logger logging report* show* display usage help dev",
);

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let Some(debugging) = source.language.map(|language| &language.spec().debugging) else {
        return Vec::new();
    };
    let names = [debugging.stops, debugging.dumps, debugging.prints]
        .into_iter()
        .flat_map(WordList::iter);
    let names: Vec<&str> = names
        .filter_map(|path| Some(path.rsplit('.').next()?.trim_end_matches('*')))
        .collect();
    let mentions = |run| {
        names
            .iter()
            .any(|name| source.text.slice(run).contains(name))
    };
    if !source.changed_runs().any(mentions) {
        return Vec::new();
    }
    let is_program = LazyCell::new(|| is_program(source));
    let uses_logger = LazyCell::new(|| uses_logger(source.text.as_str()));
    source.visit_changed(|place| {
        let node = place.node;
        let call = node.as_call();
        let is = |list: WordList| {
            // A file may define its own `print` or `dump`.
            call.as_ref()
                .is_some_and(|call| is_listed(call, list) && !is_defined(call, source))
        };
        let is_bare_word = || {
            let stands_alone = place
                .parent()
                .is_some_and(|it| matches!(it.role(), Role::Block | Role::Try))
                || source.text.line(node.lines().first).trim() == node.text();
            node.children().next().is_none()
                && debugging.stops.has(node.text().trim_end_matches(';'))
                && stands_alone
        };
        let is_trace = |call: &Call| {
            let bypasses_logger = || !is_sentence(call) && *uses_logger;
            says_debug(call) || !*is_program && (echoes_a_name(call) || bypasses_logger())
        };
        let (severity, title, impact) = if is(debugging.stops) || is_bare_word() {
            (
                Severity::Medium,
                "Breakpoint left in the code",
                "The program halts when it gets here.",
            )
        } else if is(debugging.dumps) || is(debugging.prints) && call.as_ref().is_some_and(is_trace)
        {
            (
                Severity::Low,
                "Debug output left in the code",
                "It clutters the output, and may put private data there.",
            )
        } else {
            return None;
        };
        let message = Message {
            title: title.into(),
            impact,
            fix: "Delete it, or use the project's logger.",
        };
        (!is_deliberate(place, source)).then(|| Hit::in_syntax(node, node, severity, message))
    })
}

/// A bare name must match in its letter case too: Go's `Println` is not `println`.
fn is_listed(call: &Call, list: WordList) -> bool {
    match call.path[..] {
        [name] => list
            .iter()
            .any(|listed| listed.trim_start_matches('.') == name),
        _ => list.has_path(&call.path),
    }
}

fn is_defined(call: &Call, source: &ParsedSource) -> bool {
    call.path.len() == 1
        && source
            .outline()
            .is_some_and(|it| it.named(call.name()).next().is_some())
}

/// Whether the function's name, or a condition round the call, shows that it is meant to stay.
fn is_deliberate(place: NodePath, source: &ParsedSource) -> bool {
    let line = place.node.lines().first;
    let function = source.definition_at(line).unwrap_or_default();
    let openings = place
        .ancestors()
        .take(8)
        .map(|outer| outer.lines().first)
        .filter(|&first| first > 1 || line == 1);
    let conditions = openings.map(|first| {
        source
            .text
            .line(first)
            .trim_start_matches(['}', ' ', '\t', '#'])
    });
    let mut conditions = conditions.filter(|text| {
        ["if", "elif", "else if", "elsif"]
            .iter()
            .any(|it| text.starts_with(it))
    });
    let is_switch = |text: &str| {
        let condition = text.split(['{', ':']).next().unwrap_or(text);
        words_of(condition)
            .take(20)
            .any(|word| WordList("debug* verbos* trace dev development").has_any_case(word))
    };
    let mut above = source
        .text
        .slice(Lines::one(line).widened(2))
        .lines()
        .take(2);
    let modifier = source.text.line(line).split_once(" if ");
    words_of(&function).any(|word| DELIBERATE.has_any_case(word))
        || conditions.any(is_switch)
        || above
            .any(|text| text.starts_with("#if") && is_switch(text) || text.contains("no-console"))
        || modifier.is_some_and(|(_, condition)| is_switch(condition))
}

fn first_string<'t>(call: &Call<'t>) -> Option<Node<'t>> {
    let strings = call
        .node
        .descendants()
        .take(30)
        .find(|node| node.is(Role::String));
    // A shell's `echo here` has no quotes.
    strings.or_else(|| {
        call.arguments()
            .into_iter()
            .next()
            .filter(|it| it.is(Role::Other) && it.children().next().is_none())
    })
}

fn says_debug(call: &Call) -> bool {
    static SIGN: Pattern = Pattern::new(concat!(
        r#"^[a-z@$]?["'`]?[^A-Za-z]{0,8}(?:(?:DEBUG|DBG|XXX+|HERE)(?-u:\b)|(?i-u:debug ?[:\]0-9]|"#,
        r#"(?:(?:got|i am|i'm|reached|in) )?(?:here|debug|test|asdf|foo|wtf) ?[0-9!.:]*(?:\\n)?["'`]?$))"#,
    ));
    first_string(call).is_some_and(|text| SIGN.is_match(text.text()))
}

/// A message that someone took the trouble to capitalise is meant for a user.
fn is_sentence(call: &Call) -> bool {
    let text = first_string(call)
        .map_or("", Node::text)
        .trim_start_matches(['f', '$']);
    text.trim_start_matches(['"', '\'', '`'])
        .starts_with(char::is_uppercase)
}

/// `print("total", total)`, or `print(f"{total=}")`.
fn echoes_a_name(call: &Call) -> bool {
    let Some(first) = first_string(call).filter(|first| first.is(Role::String)) else {
        return false;
    };
    let label = first
        .text()
        .trim_start_matches(['f', '$'])
        .trim_matches(['"', '\'', '`']);
    let name = label.split([':', '=', ' ']).next().unwrap_or(label);
    let rest = call
        .node
        .text()
        .split_once(name)
        .map_or("", |(_, rest)| rest);
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_short = label.split_whitespace().count() <= 3;
    label.contains("=}")
        || is_short && !name.is_empty() && rest.split(|it| !is_name(it)).any(|word| word == name)
}

/// Whether printing is how this file talks to its user.
fn is_program(source: &ParsedSource) -> bool {
    static ENTRY: Pattern = Pattern::new(
        r"^#!|__main__|[ \n][Mm]ain ?\(|package main|argv|ARGV|argparse|click\.|clap|cobra|urfave|commander|yargs",
    );
    const PLACES: WordList = WordList(
        "bin cli cmd command commands console demo* doc docs example* extra script* tasks tool* \
         sample* migration* setup install* main sh bash",
    );
    words_of(source.path).any(|word| PLACES.has_any_case(word))
        || ENTRY.is_match(source.text.as_str())
}

/// Whether the file logs, and clearly more often than it prints.
fn uses_logger(text: &str) -> bool {
    static LOGS: Pattern = Pattern::new(
        r"(?i-u)\b_?log(?:ger|ging)?(?:\.|->|::)(?:log)?(?:trace|debug|info|warn|error)|\b(?:debug|info|warn|error)!\(",
    );
    static PRINTS: Pattern =
        Pattern::new(r"(?i-u)console\.(?:log|write)|\b(?:e?print(?:f|ln)?!?\(|puts\b)");
    let logs = LOGS.find_iter(text).count();
    logs >= 3 && logs >= 2 * PRINTS.find_iter(text).count()
}
