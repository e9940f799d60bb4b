//! Makes outside text safe to put in the templates. The validator reads by the same patterns.

use super::phrases::{banned, tempered};
use super::template::CLOSING;
use crate::code::finding::Gate;
use crate::code::text::{Pattern, code, is_listed, markdown, printable};
use crate::report::validate::code_spans;

pub(super) static UNFINISHED: Pattern = Pattern::new(r"(?-u)\b(?:TODO|TBD)\b");
pub(super) static GATE: Pattern = Pattern::new(r"(?-u)\bG[1-5]\b");

/// One line of Markdown. Quoted code stays as it is.
pub(super) fn inline(text: &str) -> String {
    let text = printable(text);
    let (mut line, mut from) = (String::new(), 0);
    for (span, quoted) in code_spans(&text) {
        line.extend([escaped(&text[from..span.start]), code(quoted)]);
        from = span.end;
    }
    line + &escaped(&text[from..])
}

/// For the start of a paragraph or an item, where it must pass for no list, rule or `None`.
pub(super) fn opening(text: &str) -> String {
    let line = inline(text);
    let is_safe = line.starts_with(|it: char| it.is_alphabetic() || it == '`')
        && !line
            .get(..4)
            .is_some_and(|word| is_listed("None LGTM", word));
    if is_safe {
        line
    } else {
        format!("“{line}”")
    }
}

/// The last step for each line of a report: no banned phrase, and no word that reads as unfinished.
pub(super) fn finished(line: &str) -> String {
    let spelled_out = |found: &regex::Captures| {
        if &found[0] == "TBD" {
            "undecided"
        } else {
            "to-do"
        }
    };
    outside_code(line, |prose| {
        UNFINISHED
            .replace_all(&tempered(prose), spelled_out)
            .into_owned()
    })
}

/// `path:7`, bare where that cannot be misread.
pub(super) fn place(path: &str, line: Option<u32>) -> String {
    let text = line.map_or(path.to_owned(), |line| format!("{path}:{line}"));
    let is_bare = path.starts_with(char::is_alphabetic)
        && path.contains('.')
        && path
            .chars()
            .all(|it| it.is_alphanumeric() || "_./-".contains(it))
        && markdown(path) == path
        && !(UNFINISHED.is_match(path) || GATE.is_match(path) || banned(&text).next().is_some());
    if is_bare { text } else { code(&text) }
}

/// Spells the name of any gate but `own` so that it reads the same, and cites nothing.
pub(super) fn citing_only(own: Option<Gate>, line: &str) -> String {
    let respelled = |found: &regex::Captures| match &found[0] {
        name if own.is_some_and(|own| format!("{own:?}") == name) => name.to_owned(),
        name => format!("G&#{};", name.as_bytes()[1]),
    };
    outside_code(line, |prose| {
        GATE.replace_all(prose, respelled).into_owned()
    })
}

/// The text with `change` applied to all that is not quoted code.
pub(super) fn outside_code(text: &str, change: impl Fn(&str) -> String) -> String {
    let (mut changed, mut from) = (String::new(), 0);
    for (span, _) in code_spans(text) {
        changed += &change(&text[from..span.start]);
        changed += &text[span.clone()];
        from = span.end;
    }
    changed + &change(&text[from..])
}

/// Where the third sentence ends, if a fourth follows. In doubt, a sentence goes on.
pub(super) fn end_of_third_sentence(text: &str) -> Option<usize> {
    static BREAK: Pattern = Pattern::new(r"(?-u)[a-z]{3}[.!?] [A-Z]");
    let prose = code_spans(text)
        .into_iter()
        .fold(text.to_owned(), |mut prose, (span, _)| {
            prose.replace_range(span.clone(), &"`".repeat(span.len()));
            prose
        });
    let mut breaks = BREAK
        .find_iter(&prose)
        .filter(|found| !found.as_str().starts_with("etc"));
    breaks.nth(2).map(|found| found.end() - 2)
}

/// The principle that an override with a reason names.
pub(super) fn overridden_principle(text: &str) -> Option<u32> {
    static MARKER: Pattern =
        Pattern::new(r"OVERRIDE: *code-philosophy/([0-9]+) *[—–:-]+ *[^ `—–:-]");
    MARKER.captures(text)?[1].parse().ok()
}

/// The long dash parts an item's fields, and braces mark a template's gaps.
fn escaped(prose: &str) -> String {
    let keeping_spaces = |piece: &str| {
        let start = piece.len() - piece.trim_start().len();
        let end = piece.trim_end().len().max(start);
        [
            &piece[..start],
            &markdown(&piece[start..end]),
            &piece[end..],
        ]
        .concat()
    };
    let pieces: Vec<String> = prose.split('`').map(keeping_spaces).collect();
    let text = pieces
        .join("\\`")
        .replace('{', "\\{")
        .replace('}', "\\}")
        .replace('—', "–");
    text.replace(CLOSING, &CLOSING.replace('(', "\\("))
}
