//! Makes outside text safe to put in the templates. The validator reads by the same patterns.

use super::phrases::{banned, without_banned_phrases};
use super::template::CLOSING;
use crate::code::finding::Gate;
use crate::code::text::{Pattern, WordList, code, markdown, printable};
use crate::report::contract::spans::{rewrite, rewrite_prose};

/// A word that makes a report look unfinished.
pub(super) static UNFINISHED: Pattern = Pattern::new(r"(?-u)\b(?:TODO|TBD)\b");
/// The name of a hard gate. A finding that holds one is taken to cite that gate.
pub(super) static GATE: Pattern = Pattern::new(r"(?-u)\bG[1-5]\b");
/// The words that mean something in the template when they open a line. Each has four letters.
const RESERVED_OPENINGS: WordList = WordList("None LGTM");

/// Escapes a text as one line of Markdown. Quoted code stays quoted.
pub(super) fn inline(text: &str) -> String {
    rewrite(&printable(text), escaped, |_, content| code(content))
}

/// Like [`inline`], for the start of a paragraph or an item. A text that could pass for a list, a
/// rule or a word of the template is put in quotation marks.
pub(super) fn line_start(text: &str) -> String {
    let line = inline(text);
    let opens_plainly = line.starts_with(|first: char| first.is_alphabetic() || first == '`');
    let is_reserved = line
        .get(..4)
        .is_some_and(|word| RESERVED_OPENINGS.has_any_case(word));
    if opens_plainly && !is_reserved {
        line
    } else {
        format!("“{line}”")
    }
}

/// Rewords a line of a report, so that it has no banned phrase and does not look unfinished.
pub(super) fn finished(line: &str) -> String {
    rewrite_prose(line, |prose| {
        let prose = without_banned_phrases(prose);
        UNFINISHED.replace_all(&prose, spelled_out).into_owned()
    })
}

fn spelled_out(unfinished: &regex::Captures) -> &'static str {
    if &unfinished[0] == "TBD" {
        "undecided"
    } else {
        "to-do"
    }
}

/// A place, such as `path:7`. It is quoted as code unless it cannot be misread.
pub(super) fn place(path: &str, line: Option<u32>) -> String {
    let place = match line {
        Some(line) => format!("{path}:{line}"),
        None => path.to_owned(),
    };
    let is_plain = |character: char| character.is_alphanumeric() || "_./-".contains(character);
    let looks_like_a_path = path.starts_with(char::is_alphabetic)
        && path.contains('.')
        && path.chars().all(is_plain)
        && markdown(path) == path;
    let has_loaded_word =
        UNFINISHED.is_match(path) || GATE.is_match(path) || banned(&place).next().is_some();
    if looks_like_a_path && !has_loaded_word {
        place
    } else {
        code(&place)
    }
}

/// Makes a line cite no gate but `own`. The digit of any other becomes an HTML entity, which reads
/// the same.
pub(super) fn citing_only(own: Option<Gate>, line: &str) -> String {
    let own_name = own.map(|gate| gate.to_string());
    let respelled = |found: &regex::Captures| match &found[0] {
        name if own_name.as_deref() == Some(name) => name.to_owned(),
        name => format!("G&#{};", name.as_bytes()[1]),
    };
    rewrite_prose(line, |prose| {
        GATE.replace_all(prose, respelled).into_owned()
    })
}

/// Where the third sentence ends, if a fourth follows. In doubt, a sentence goes on.
pub(super) fn end_of_third_sentence(text: &str) -> Option<usize> {
    static SENTENCE_BREAK: Pattern = Pattern::new(r"(?-u)[a-z]{3}[.!?] [A-Z]");
    // No sentence ends inside code. Blanking it keeps the offsets.
    let prose = rewrite(text, str::to_owned, |span, _| "`".repeat(span.len()));
    let third_break = SENTENCE_BREAK
        .find_iter(&prose)
        .filter(|found| !found.as_str().starts_with("etc"))
        .nth(2)?;
    // The match takes in the space and the capital of the next sentence.
    Some(third_break.end() - 2)
}

/// The number of the principle that an override marker names, if the marker also gives a reason.
pub(super) fn overridden_principle(text: &str) -> Option<u32> {
    static MARKER: Pattern =
        Pattern::new(r"OVERRIDE: *code-philosophy/([0-9]+) *[—–:-]+ *[^ `—–:-]");
    MARKER.captures(text)?[1].parse().ok()
}

/// Escapes prose that holds no code span. Besides Markdown's own marks, the long dash parts the
/// fields of an item, braces mark the gaps of a template, and the closing line ends the report.
fn escaped(prose: &str) -> String {
    let pieces: Vec<String> = prose.split('`').map(markdown_keeping_spaces).collect();
    pieces
        .join("\\`")
        .replace('{', "\\{")
        .replace('}', "\\}")
        .replace('—', "–")
        .replace(CLOSING, &CLOSING.replace('(', "\\("))
}

/// Like [`markdown`], which would trim the spaces at either end.
fn markdown_keeping_spaces(text: &str) -> String {
    let start = text.len() - text.trim_start().len();
    let end = text.trim_end().len().max(start);
    [&text[..start], &markdown(&text[start..end]), &text[end..]].concat()
}
