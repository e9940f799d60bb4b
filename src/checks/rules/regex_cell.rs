//! Reads the `Regex` cell of a row, and refuses one that cannot find what its author meant.

use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};

use super::markdown::{is_code_span, literal};
use super::row::Fault;
use crate::code::text::Pattern;

pub(super) fn read(cell: &str) -> Result<Regex, Fault> {
    static SLASHED: Pattern = Pattern::new(r"^m?/(?:[^/\\]|\\.)+/[gimsux]*$");
    static RAW_STRING: Pattern = Pattern::new(r#"^r(?:".*"|'.*')$"#);
    static QUOTED: Pattern =
        Pattern::new(r#"^["'“‘][^"']*["'”’]$|^(?:\*\*|<code>).*(?:\*\*|</code>)$"#);
    let source = literal(cell);
    if SLASHED.is_match(source) {
        let help = "write it without the slashes, with `(?i)` first to ignore case; for a real first slash, write `[/]`";
        return Err((
            "the regex is between slashes, which it would search for".into(),
            help,
        ));
    }
    if RAW_STRING.is_match(source) || QUOTED.is_match(cell) {
        let help = "write the regex alone, in a code span";
        return Err((
            "the regex is in quotes or markup, which it would search for".into(),
            help,
        ));
    }
    if !is_code_span(cell) && cell.matches('`').count() > 1 {
        let help = "write one regex in one code span, with `\\|` between alternatives";
        return Err((
            "the `Regex` cell holds more than one code span's text".into(),
            help,
        ));
    }
    // Outside a code span, Markdown shows this entity as a bar.
    let source = if is_code_span(cell) {
        source.to_owned()
    } else {
        source.replace("&#124;", "|")
    };
    let regex = Regex::new(&source).map_err(|error| {
        let error = error.to_string();
        let reason = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        let help = "write it in a code span, with `\\|` for `|`; look-around is not supported";
        (format!("bad regex: {reason}"), help)
    })?;
    if regex_syntax::parse(&source).is_ok_and(|parsed| needs_line_end(&parsed)) {
        let help = "write `$` for the end of a line; for code on several lines, use `Pattern`";
        return Err((
            "the regex needs a line end, but is tried on one line at a time".into(),
            help,
        ));
    }
    Ok(regex)
}

/// Whether every match holds a `\n`.
fn needs_line_end(regex: &Hir) -> bool {
    match regex.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Repetition(repetition) => repetition.min > 0 && needs_line_end(&repetition.sub),
        HirKind::Capture(group) => needs_line_end(&group.sub),
        HirKind::Concat(parts) => parts.iter().any(needs_line_end),
        HirKind::Alternation(choices) => choices.iter().all(needs_line_end),
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => false,
    }
}
