//! Reads the `Regex` cell of a row, and refuses one that cannot find what its author meant.

use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};

use super::mistake::RulesMistake;
use crate::code::markdown::{is_code_span, unwrap_code_span};
use crate::code::text::Pattern;

/// Compiles the regex in a cell.
pub(super) fn parse(cell: &str) -> Result<Regex, RulesMistake> {
    check_delimiters(cell)?;
    let mut source = unwrap_code_span(cell).to_owned();
    if !is_code_span(cell) {
        // Outside a code span, Markdown shows this entity as a bar.
        source = source.replace("&#124;", "|");
    }
    let regex = Regex::new(&source).map_err(|error| bad_regex(&error))?;
    if regex_syntax::parse(&source).is_ok_and(|parsed| needs_line_end(&parsed)) {
        return Err(RulesMistake::new(
            "the regex needs a line end, but is tried on one line at a time",
            "write `$` for the end of a line; for code on several lines, use `Pattern`",
        ));
    }
    Ok(regex)
}

/// Refuses slashes, quotes and markup around a regex, since they would be searched for too.
fn check_delimiters(cell: &str) -> Result<(), RulesMistake> {
    static SLASHED: Pattern = Pattern::new(r"^m?/(?:[^/\\]|\\.)+/[gimsux]*$");
    static RAW_STRING: Pattern = Pattern::new(r#"^r(?:".*"|'.*')$"#);
    static QUOTED: Pattern =
        Pattern::new(r#"^["'“‘][^"']*["'”’]$|^(?:\*\*|<code>).*(?:\*\*|</code>)$"#);
    let source = unwrap_code_span(cell);
    if SLASHED.is_match(source) {
        return Err(RulesMistake::new(
            "the regex is between slashes, which it would search for",
            "write it without the slashes, with `(?i)` first to ignore case; for a real first \
             slash, write `[/]`",
        ));
    }
    if RAW_STRING.is_match(source) || QUOTED.is_match(cell) {
        return Err(RulesMistake::new(
            "the regex is in quotes or markup, which it would search for",
            "write the regex alone, in a code span",
        ));
    }
    if !is_code_span(cell) && cell.matches('`').count() > 1 {
        return Err(RulesMistake::new(
            "the `Regex` cell holds more than one code span's text",
            "write one regex in one code span, with `\\|` between alternatives",
        ));
    }
    Ok(())
}

fn bad_regex(error: &regex::Error) -> RulesMistake {
    // The lines before the last only draw the regex and point into it.
    let message = error.to_string();
    let last_line = message.lines().last().unwrap_or_default();
    RulesMistake::new(
        format!("bad regex: {}", last_line.trim_start_matches("error: ")),
        "write it in a code span, with `\\|` for `|`; look-around is not supported",
    )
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
