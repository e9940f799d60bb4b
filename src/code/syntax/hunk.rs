//! Completes a patch's hunk into text that parses, by opening and closing what it cuts through.

use super::node::Node;
use super::parse::{Grammar, Part};
use super::spec::Hunks;
use crate::code::change::Lines;

/// Parses `code`, which is `lines` of a file, with whichever completion leaves the fewest errors.
pub(super) fn parse(grammar: &Grammar, code: &str, lines: Lines) -> Option<Part<'static>> {
    let mut best: Option<(usize, Part)> = None;
    for (before, after) in completions(&grammar.spec.hunks, code) {
        let before = if lines.first == 1 {
            String::new()
        } else {
            before + "\n"
        };
        let lead = before.matches('\n').count() as u32;
        let part = grammar.parse(format!("{before}{code}\n{after}\n").into(), lines, lead)?;
        let broken = part.root().descendants().filter(|node| node.is_error());
        let damage: usize = broken.map(|node: Node| node.text().len() + 1).sum();
        if !part.tree.root_node().has_error() {
            return Some(part);
        }
        if best.as_ref().is_none_or(|(least, _)| damage < *least) {
            best = Some((damage, part));
        }
    }
    best.map(|(_, part)| part)
}

fn completions(hunks: &Hunks, code: &str) -> Vec<(String, String)> {
    match hunks {
        Hunks::Indented => vec![(indented_openers(code), indented_closers(code))],
        Hunks::Keywords(open, close) => {
            let depth = outdents(code).count();
            (0..8)
                .map(|closers| (open.repeat(depth), close.repeat(closers)))
                .collect()
        }
        Hunks::Braces(frames) => {
            let (open, close) = balance(code);
            let framed = |(before, after): &(&str, &str)| {
                // A hunk may leave one function and enter the next, so the frame may be closed.
                let outermost = open.strip_prefix('{').map(|inner| {
                    (
                        format!("{before}{inner}"),
                        format!("{close}{}", after.replacen('}', "", 1)),
                    )
                });
                [
                    Some((format!("{before}{open}"), format!("{close}{after}"))),
                    outermost,
                ]
            };
            frames.iter().flat_map(framed).flatten().collect()
        }
    }
}

/// What opens the brackets that `code` only closes, and what closes those it only opens.
fn balance(code: &str) -> (String, String) {
    let (mut openers, mut closers) = (Vec::new(), Vec::new());
    if code.trim_start().starts_with("catch") {
        openers.push("try {}");
    }
    for (at, bracket) in brackets(code) {
        let next = code[at + 1..].trim_start();
        match bracket {
            b'{' => closers.push("}"),
            b'(' => closers.push(")"),
            b'[' => closers.push("]"),
            _ if closers.pop().is_some() => {}
            b')' => openers.push("f("),
            b']' => openers.push("["),
            _ if next.starts_with("catch") || next.starts_with("finally") => openers.push("try {"),
            _ if next.starts_with("else") => openers.push("if (x) {"),
            _ if next.starts_with([')', ',']) => openers.push("x => {"),
            _ => openers.push("{"),
        }
    }
    (
        openers.into_iter().rev().collect(),
        closers.into_iter().rev().collect(),
    )
}

/// The brackets outside line comments and one-line strings, with their offsets.
fn brackets(code: &str) -> Vec<(usize, u8)> {
    let bytes = code.as_bytes();
    let (mut found, mut closing, mut at) = (Vec::new(), None, 0);
    while let Some(&byte) = bytes.get(at) {
        match (closing, byte) {
            (_, b'\n') => closing = None,
            (Some(b'"'), b'\\') => at += 1,
            (Some(end), _) => closing = closing.filter(|_| byte != end),
            (None, b'"') => closing = Some(byte),
            (None, b'\'') if bytes.get(at + 2) == Some(&b'\'') => at += 2,
            (None, b'/') if bytes.get(at + 1) == Some(&b'/') => closing = Some(b'\n'),
            (None, b'{' | b'}' | b'(' | b')' | b'[' | b']') => found.push((at, byte)),
            _ => {}
        }
        at += 1;
    }
    found
}

/// Each line of code as its indentation and the rest.
fn indented_lines(code: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    let split = code
        .lines()
        .map(|line| line.split_at(line.len() - line.trim_start().len()));
    split.filter(|(_, rest)| !rest.is_empty() && !rest.starts_with('#'))
}

/// The first line, and each that is indented less than all before it.
fn outdents(code: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut least = usize::MAX;
    indented_lines(code).filter(move |(indent, _)| {
        let is_less = indent.len() < least;
        least = least.min(indent.len());
        is_less
    })
}

fn indented_openers(code: &str) -> String {
    let mut openers = Vec::new();
    let mut least: Option<&str> = None;
    for (indent, rest) in outdents(code) {
        let is_clause = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
        let continues_try = is_clause(&["except ", "except:", "except(", "finally:"]);
        let opener = if continues_try { "try:" } else { "if x:" };
        if least.is_some() {
            openers.push(format!("{indent}{opener}"));
        } else if continues_try || is_clause(&["else:", "elif "]) {
            openers.push(format!("{indent}{opener} x"));
        }
        least = Some(indent);
    }
    if least.is_some_and(|least| !least.is_empty()) {
        openers.push("if x:".to_owned());
    }
    openers.reverse();
    openers.join("\n")
}

fn indented_closers(code: &str) -> String {
    match indented_lines(code).next_back() {
        Some((indent, rest)) if rest.ends_with(':') => format!("{indent} x"),
        _ => String::new(),
    }
}
