//! Finds what someone wrote to debug, and forgot.

use std::cell::OnceCell;

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Call, Language, Node, NodePath, Role};
use crate::code::text::{Pattern, WordList, ascii_words};

/// The `debug-leftover` check.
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
    files: FileFilter::ProductCode,
    method: Method::Code {
        languages: Language::ALL,
        scan,
    },
};

/// Words in the name of a function whose job is to print.
const PRINTING_FUNCTIONS: WordList = WordList(
    "debug* verbose trace dump* print* log logger logging report* show* display usage help dev",
);
/// Words in a condition that switches debugging on.
const DEBUG_SWITCHES: WordList = WordList("debug* verbos* trace dev development");

/// How many enclosing nodes are searched for such a condition.
const MAX_ANCESTORS: usize = 8;
/// How many words of a condition are read.
const MAX_CONDITION_WORDS: usize = 20;
/// How many nodes of a call are searched for its first string.
const MAX_CALL_NODES: usize = 30;

fn scan(source: &ParsedSource) -> Vec<Hit> {
    if !changes_mention_a_debug_call(source) {
        return Vec::new();
    }
    let finder = LeftoverFinder {
        source,
        is_program: OnceCell::new(),
        uses_logger: OnceCell::new(),
    };
    source.visit_changed(|node_path| finder.hit_at(node_path))
}

/// Whether a changed line has the name of a call that halts or prints. Most have none, and then the
/// tree is not walked.
fn changes_mention_a_debug_call(source: &ParsedSource) -> bool {
    let Some(language) = source.language else {
        return false;
    };
    let calls = &language.spec().debugging;
    let names: Vec<&str> = [calls.stops, calls.dumps, calls.prints]
        .into_iter()
        .flat_map(WordList::iter)
        .filter_map(|path| Some(path.rsplit('.').next()?.trim_end_matches('*')))
        .collect();
    source
        .changed_runs()
        .map(|run| source.text.slice(run))
        .any(|text| names.iter().any(|name| text.contains(name)))
}

/// Judges the nodes of one file. What it needs to know of the whole file, it works out once.
struct LeftoverFinder<'s, 't> {
    source: &'s ParsedSource<'t>,
    is_program: OnceCell<bool>,
    uses_logger: OnceCell<bool>,
}

impl LeftoverFinder<'_, '_> {
    fn hit_at(&self, node_path: NodePath) -> Option<Hit> {
        let node = node_path.node;
        let call = node.as_call();
        let stops = node.spec().debugging.stops;
        let is_breakpoint = call.as_ref().is_some_and(|call| self.is_among(call, stops))
            || self.is_bare_breakpoint(node_path);
        if !is_breakpoint && !self.is_debug_output(&call?) {
            return None;
        }
        if is_deliberate(node_path, self.source) {
            return None;
        }
        let fix = "Delete it, or use the project's logger.";
        if is_breakpoint {
            let message = HitMessage {
                title: "Breakpoint left in the code".into(),
                impact: "The program halts when it gets here.",
                fix,
            };
            Some(Hit::in_syntax(node, node, Severity::Medium, message))
        } else {
            let message = HitMessage {
                title: "Debug output left in the code".into(),
                impact: "It clutters the output, and may put private data there.",
                fix,
            };
            Some(Hit::in_syntax(node, node, Severity::Low, message))
        }
    }

    /// Whether it is a breakpoint that is a single word, such as JavaScript's `debugger`.
    fn is_bare_breakpoint(&self, node_path: NodePath) -> bool {
        let node = node_path.node;
        let stops = node.spec().debugging.stops;
        if node.children().next().is_some() || !stops.has(node.text().trim_end_matches(';')) {
            return false;
        }
        let is_statement = node_path
            .parent()
            .is_some_and(|parent| matches!(parent.role(), Role::Block | Role::Try));
        is_statement || self.source.text.line(node.lines().first).trim() == node.text()
    }

    fn is_debug_output(&self, call: &Call) -> bool {
        let calls = &call.node.spec().debugging;
        self.is_among(call, calls.dumps)
            || (self.is_among(call, calls.prints) && self.is_trace(call))
    }

    /// Whether an ordinary print looks written for debugging.
    fn is_trace(&self, call: &Call) -> bool {
        if says_debug(call) {
            return true;
        }
        if *self.is_program.get_or_init(|| is_program(self.source)) {
            return false;
        }
        if echoes_a_name(call) {
            return true;
        }
        let text = self.source.text.as_str();
        !is_sentence(call) && *self.uses_logger.get_or_init(|| uses_logger(text))
    }

    /// Whether `call` is one of the language's own `calls`.
    fn is_among(&self, call: &Call, calls: WordList) -> bool {
        let [name] = call.path[..] else {
            return calls.has_path(&call.path);
        };
        // A bare name must match in its letter case too: Go's `Println` is not `println`.
        if !calls
            .iter()
            .any(|listed| listed.trim_start_matches('.') == name)
        {
            return false;
        }
        // A file may define its own `print` or `dump`.
        let outline = self.source.outline();
        outline.is_none_or(|outline| outline.named(name).next().is_none())
    }
}

/// Whether the function's name, or a condition round the call, shows that it is meant to stay.
fn is_deliberate(node_path: NodePath, source: &ParsedSource) -> bool {
    let line = node_path.node.lines().first;
    let function = source.definition_at(line).unwrap_or_default();
    if ascii_words(&function).any(|word| PRINTING_FUNCTIONS.has_any_case(word)) {
        return true;
    }
    if is_inside_debug_branch(node_path, source) {
        return true;
    }
    // A preprocessor's condition or a linter's exemption, in the two lines above.
    let mut above = source
        .text
        .slice(Lines::one(line).widened(2))
        .lines()
        .take(2);
    let is_switch_directive = |text: &str| text.starts_with("#if") && is_debug_switch(text);
    if above.any(|text| is_switch_directive(text) || text.contains("no-console")) {
        return true;
    }
    // Ruby's `puts x if verbose`.
    let modifier = source.text.line(line).split_once(" if ");
    modifier.is_some_and(|(_, condition)| is_debug_switch(condition))
}

fn is_inside_debug_branch(node_path: NodePath, source: &ParsedSource) -> bool {
    const BRANCHES: [&str; 4] = ["if", "elif", "else if", "elsif"];
    let line = node_path.node.lines().first;
    node_path
        .ancestors()
        .take(MAX_ANCESTORS)
        .map(|outer| outer.lines().first)
        // The node of the whole file starts on line 1, whatever stands there.
        .filter(|&first| first > 1 || line == 1)
        .map(|first| {
            source
                .text
                .line(first)
                .trim_start_matches(['}', ' ', '\t', '#'])
        })
        .filter(|text| BRANCHES.iter().any(|keyword| text.starts_with(keyword)))
        .any(is_debug_switch)
}

/// Whether `text` starts with a condition that switches debugging on.
fn is_debug_switch(text: &str) -> bool {
    let condition = text.split(['{', ':']).next().unwrap_or(text);
    ascii_words(condition)
        .take(MAX_CONDITION_WORDS)
        .any(|word| DEBUG_SWITCHES.has_any_case(word))
}

/// The first text that a call prints.
fn first_string<'t>(call: &Call<'t>) -> Option<Node<'t>> {
    let mut nodes = call.node.descendants().take(MAX_CALL_NODES);
    if let Some(string) = nodes.find(|node| node.is(Role::String)) {
        return Some(string);
    }
    // A shell's `echo here` has no quotes.
    let first = call.arguments().into_iter().next();
    first.filter(|word| word.is(Role::Other) && word.children().next().is_none())
}

/// Whether it prints a word such as `DEBUG` or `here`.
fn says_debug(call: &Call) -> bool {
    static SIGN: Pattern = Pattern::new(concat!(
        r#"^[a-z@$]?["'`]?[^A-Za-z]{0,8}(?:(?:DEBUG|DBG|XXX+|HERE)(?-u:\b)|(?i-u:debug ?[:\]0-9]|"#,
        r#"(?:(?:got|i am|i'm|reached|in) )?(?:here|debug|test|asdf|foo|wtf) ?[0-9!.:]*(?:\\n)?["'`]?$))"#,
    ));
    first_string(call).is_some_and(|text| SIGN.is_match(text.text()))
}

/// Whether its text starts with a capital, which shows that it is meant for a user.
fn is_sentence(call: &Call) -> bool {
    first_string(call)
        .map_or("", Node::text)
        .trim_start_matches(['f', '$'])
        .trim_start_matches(['"', '\'', '`'])
        .starts_with(char::is_uppercase)
}

/// Whether it labels a value with its own name: `print("total", total)` or `print(f"{total=}")`.
fn echoes_a_name(call: &Call) -> bool {
    const MAX_LABEL_WORDS: usize = 3;
    let Some(first) = first_string(call).filter(|first| first.is(Role::String)) else {
        return false;
    };
    let label = first
        .text()
        .trim_start_matches(['f', '$'])
        .trim_matches(['"', '\'', '`']);
    if label.contains("=}") {
        return true;
    }
    let name = label.split([':', '=', ' ']).next().unwrap_or(label);
    if name.is_empty() || label.split_whitespace().count() > MAX_LABEL_WORDS {
        return false;
    }
    let Some((_, after_label)) = call.node.text().split_once(name) else {
        return false;
    };
    after_label
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .any(|word| word == name)
}

/// Whether printing is how this file talks to its user.
fn is_program(source: &ParsedSource) -> bool {
    static ENTRY: Pattern = Pattern::new(
        r"^#!|__main__|[ \n][Mm]ain ?\(|package main|argv|ARGV|argparse|click\.|clap|cobra|urfave|commander|yargs",
    );
    const PATH_WORDS: WordList = WordList(
        "bin cli cmd command commands console demo* doc docs example* extra script* tasks tool* \
         sample* migration* setup install* main sh bash",
    );
    ascii_words(source.path).any(|word| PATH_WORDS.has_any_case(word))
        || ENTRY.is_match(source.text.as_str())
}

/// Whether the file logs, and at least twice as often as it prints.
fn uses_logger(text: &str) -> bool {
    const MIN_LOG_CALLS: usize = 3;
    static LOGS: Pattern = Pattern::new(
        r"(?i-u)\b_?log(?:ger|ging)?(?:\.|->|::)(?:log)?(?:trace|debug|info|warn|error)|\b(?:debug|info|warn|error)!\(",
    );
    static PRINTS: Pattern =
        Pattern::new(r"(?i-u)console\.(?:log|write)|\b(?:e?print(?:f|ln)?!?\(|puts\b)");
    let logs = LOGS.find_iter(text).count();
    logs >= MIN_LOG_CALLS && logs >= 2 * PRINTS.find_iter(text).count()
}
