//! The code spans of one line.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

/// Finds the code spans of a line. Each comes as its byte range, backticks included, and its
/// trimmed text.
///
/// Only backticks and backslashes decide. A span still counts in a line that is indented, or inside
/// an HTML tag or a link's target.
pub fn code_spans(line: &str) -> Vec<(Range<usize>, &str)> {
    if !line.contains('`') {
        return Vec::new();
    }
    // The parser sees a letter for each other byte, so offsets carry over. One more letter in front
    // keeps three backticks from opening a fence.
    let mut plain = String::with_capacity(line.len() + 1);
    plain.push('x');
    plain.extend(line.bytes().map(|byte| match byte {
        b'`' | b'\\' => char::from(byte),
        _ => 'x',
    }));

    let mut spans = Vec::new();
    for (event, range) in Parser::new(&plain).into_offset_iter() {
        if let Event::Code(_) = event {
            let range = range.start - 1..range.end - 1;
            let text = line[range.clone()].trim_matches('`').trim();
            spans.push((range, text));
        }
    }
    spans
}

/// Returns the line with each code span replaced by a space.
pub fn without_code_spans(line: &str) -> String {
    let mut prose = String::with_capacity(line.len());
    let mut from = 0;
    for (span, _) in code_spans(line) {
        prose.push_str(&line[from..span.start]);
        prose.push(' ');
        from = span.end;
    }
    prose + &line[from..]
}

/// Whether the text is one code span and nothing else.
pub fn is_code_span(text: &str) -> bool {
    between_backticks(text).is_some_and(|(ticks, code)| !code.contains(ticks))
}

/// Takes off the backticks around a text, and one space of padding inside them. A text without such
/// backticks stays as it is.
pub fn unwrap_code_span(text: &str) -> &str {
    let Some((_, code)) = between_backticks(text) else {
        return text;
    };
    let unpadded = code
        .strip_prefix(' ')
        .and_then(|rest| rest.strip_suffix(' '));
    unpadded.unwrap_or(code)
}

/// Splits a text that opens and closes with the same backticks into those and what they enclose.
fn between_backticks(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches('`');
    let ticks = &text[..text.len() - rest.len()];
    if ticks.is_empty() {
        return None;
    }
    Some((ticks, rest.strip_suffix(ticks)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_spans_end_as_markdown_ends_them() {
        assert_eq!(without_code_spans("a`b`c``d`e``f"), "a c f");
        assert_eq!(
            without_code_spans(r"\`a\` `b\` \\`c` ` d"),
            r"\`a\`   \\  ` d"
        );
        assert_eq!(code_spans(r"\``a`"), [(2..5, "a")]);
    }

    #[test]
    fn no_other_markup_hides_a_span() {
        for line in ["    `é`", "<div title=\"`é`\">", "[a](`é`)", "```é```"] {
            let texts: Vec<&str> = code_spans(line).into_iter().map(|span| span.1).collect();
            assert_eq!(texts, ["é"], "{line}");
        }
    }
}
