//! Completes a patch's hunk into text that parses, by opening and closing what it cuts through.

use super::parse::{FileGrammar, ParsedPart};
use super::spec::HunkCompletion;
use crate::code::text::Lines;

/// Parses `code`, which is `lines` of a file, with whichever completion leaves the fewest errors.
pub(super) fn parse(
    grammar: &FileGrammar,
    code: &str,
    lines: Lines,
) -> Option<ParsedPart<'static>> {
    let mut best: Option<(usize, ParsedPart)> = None;
    for (before, after) in completions(&grammar.spec.hunks, code) {
        // Nothing can come before the first line of a file.
        let before = if lines.first == 1 {
            String::new()
        } else {
            before + "\n"
        };
        let lines_before = before.matches('\n').count() as u32;
        let source = format!("{before}{code}\n{after}\n");
        let part = grammar.parse(source.into(), lines, lines_before)?;
        if !part.root().is_damaged() {
            return Some(part);
        }
        let errors = part.root().descendants().filter(|node| node.is_error());
        let damage: usize = errors.map(|node| node.text().len() + 1).sum();
        if best.as_ref().is_none_or(|(least, _)| damage < *least) {
            best = Some((damage, part));
        }
    }
    best.map(|(_, part)| part)
}

/// The pairs of texts to try before and after a hunk, the likeliest first.
fn completions(method: &HunkCompletion, code: &str) -> Vec<(String, String)> {
    const MAX_CLOSERS: usize = 7;
    match method {
        HunkCompletion::Indented => vec![(indented_openers(code), indented_closers(code))],
        HunkCompletion::Keywords(open, close) => {
            let depth = outdents(code).count();
            (0..=MAX_CLOSERS)
                .map(|closers| (open.repeat(depth), close.repeat(closers)))
                .collect()
        }
        HunkCompletion::Braces(frames) => brace_completions(frames, code),
    }
}

/// Balances the brackets of `code`, and puts that in each frame, such as a class or a function.
fn brace_completions(frames: &[(&str, &str)], code: &str) -> Vec<(String, String)> {
    let (open, close) = balance(code);
    let mut completions = Vec::new();
    for (before, after) in frames {
        completions.push((format!("{before}{open}"), format!("{close}{after}")));
        // A hunk may leave one function and enter the next, so it may close the frame itself.
        if let Some(inner) = open.strip_prefix('{') {
            let after = after.replacen('}', "", 1);
            completions.push((format!("{before}{inner}"), format!("{close}{after}")));
        }
    }
    completions
}

/// What opens the brackets that `code` only closes, and what closes those it only opens.
fn balance(code: &str) -> (String, String) {
    let mut openers = Vec::new();
    let mut closers = Vec::new();
    if code.trim_start().starts_with("catch") {
        openers.push("try {}");
    }
    for (at, bracket) in brackets(code) {
        match bracket {
            b'{' => closers.push("}"),
            b'(' => closers.push(")"),
            b'[' => closers.push("]"),
            _ => {
                if closers.pop().is_none() {
                    openers.push(opener_for(bracket, code[at + 1..].trim_start()));
                }
            }
        }
    }
    (
        openers.into_iter().rev().collect(),
        closers.into_iter().rev().collect(),
    )
}

/// The code that most likely opened a closing bracket, going by what follows it.
fn opener_for(bracket: u8, next: &str) -> &'static str {
    match bracket {
        b')' => "f(",
        b']' => "[",
        _ if next.starts_with("catch") || next.starts_with("finally") => "try {",
        _ if next.starts_with("else") => "if (x) {",
        _ if next.starts_with([')', ',']) => "x => {",
        _ => "{",
    }
}

/// The brackets outside line comments and one-line strings, with their offsets.
fn brackets(code: &str) -> Vec<(usize, u8)> {
    let bytes = code.as_bytes();
    let mut found = Vec::new();
    // The byte that ends the string or the comment that is open.
    let mut closing = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match (closing, byte) {
            (_, b'\n') => closing = None,
            (Some(b'"'), b'\\') => at += 1,
            (Some(end), _) if byte == end => closing = None,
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

/// The Python that opens each block which a hunk starts inside.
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
            // The first line is a later clause, so it needs a whole first clause before it.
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

/// A body for the block that a hunk of Python opens on its last line, if it opens one.
fn indented_closers(code: &str) -> String {
    match indented_lines(code).next_back() {
        Some((indent, rest)) if rest.ends_with(':') => format!("{indent} x"),
        _ => String::new(),
    }
}
