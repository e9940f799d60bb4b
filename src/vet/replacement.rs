//! Turns the code that a model suggests into a finding's replacement.
//!
//! A model replaces what it quoted, which may be part of a line or lack its indentation. A finding's
//! replacement is always whole lines, as they would stand in the file. So the rest of the line is
//! put back round the new code unless the model wrote it out too, and so is the indentation.
//!
//! Both are judged from the text alone, and the result is not parsed.

use std::ops::Range;

use super::quote::exact_readings;

/// From this length, the start of a line is not repeated by chance.
const MIN_DISTINCT_START_BYTES: usize = 4;

/// What `code`, the cited lines, becomes. `None` when it is not clear what is replaced: the quote
/// or the replacement leaves lines out, or the quote is there twice.
pub(super) fn fitted(code: &str, quote: &str, replacement: &str) -> Option<String> {
    let quoted = quoted_bytes(code, quote)?;
    let lines = suggested_lines(replacement, code);
    if lines.iter().any(|line| is_elision(line, code)) {
        return None;
    }

    let before = &code[..quoted.start];
    let mut after = &code[quoted.end..];
    let repeated = RepeatedContext::find(&lines, before.trim(), &code[quoted], after.trim());
    if repeated.end || after.trim().is_empty() {
        after = "";
    }
    let text = indented(code, &lines);
    let unindented = text.trim_start();
    if !repeated.start && !before.trim().is_empty() {
        return Some(format!("{before}{unindented}{after}"));
    }
    if unindented.is_empty() && !after.is_empty() {
        // The first words of a line are deleted, and the rest takes their place.
        return Some(format!("{before}{}", after.trim_start()));
    }
    Some(text + after)
}

/// Which of the code round a quote the model wrote out again, though it quoted only part of a line.
struct RepeatedContext {
    start: bool,
    end: bool,
}

impl RepeatedContext {
    /// `start` and `end` are the trimmed code before and after `quoted`.
    fn find(lines: &[&str], start: &str, quoted: &str, end: &str) -> Self {
        let has_start =
            !quoted.starts_with(start) && lines.iter().any(|line| line.trim().starts_with(start));
        let has_end = !quoted.ends_with(end) && lines.iter().any(|line| line.trim().ends_with(end));

        // One end alone may be chance, as with a short start or a closing bracket.
        let start_is_meant =
            has_start && (has_end || end.is_empty() || start.len() >= MIN_DISTINCT_START_BYTES);
        let end_suffices = start.is_empty() && !end.starts_with([')', ']', '}']);
        Self {
            start: start_is_meant,
            end: has_end && (start_is_meant || end_suffices),
        }
    }
}

/// The lines of a replacement, without blank lines or a code fence round them.
fn suggested_lines<'a>(replacement: &'a str, code: &str) -> Vec<&'a str> {
    let lines = replacement.trim_end().lines();
    let lines: Vec<&str> = lines.skip_while(|line| is_blank(line)).collect();
    if let [first, inner @ .., "```"] = &lines[..]
        && first.starts_with("```")
        && !code.contains("```")
    {
        return inner.to_vec();
    }
    lines
}

/// Whether a suggested line stands for lines that the model left out.
fn is_elision(line: &str, code: &str) -> bool {
    let line = line.trim();
    matches!(line, "// ..." | "# ..." | "…" | "⋮") && !code.contains(line)
}

/// The bytes of `code` that the quote covers. `None` unless it is there in one piece, and only once.
fn quoted_bytes(code: &str, quote: &str) -> Option<Range<usize>> {
    let compact: String = code.split_whitespace().collect();
    // For each byte of `compact`, where it is in `code`.
    let offsets: Vec<usize> = code
        .char_indices()
        .filter(|(_, letter)| !letter.is_whitespace())
        .flat_map(|(at, letter)| at..at + letter.len_utf8())
        .collect();
    for reading in exact_readings(quote) {
        if let [piece] = &reading[..]
            && let Some(start) = compact.find(piece)
        {
            if compact.rfind(piece) != Some(start) {
                return None;
            }
            let first = *offsets.get(start)?;
            let last = *offsets.get(start + piece.len() - 1)?;
            return Some(first..last + 1);
        }
    }
    None
}

/// Gives back the indentation that a model dropped from its first line, or from all of them.
fn indented(code: &str, lines: &[&str]) -> String {
    let Some((first, later)) = lines.split_first() else {
        return String::new();
    };
    let new_words = lines.iter().flat_map(|line| line.split_whitespace());
    let changes_only_layout = code.split_whitespace().eq(new_words);
    if !indentation(first).is_empty() || changes_only_layout {
        return lines.join("\n");
    }

    let margin = indentation(code.lines().next().unwrap_or_default());
    let later_need_margin = lack_their_margin(first, later, code, margin);
    let mut text = format!("{margin}{first}");
    for line in later {
        text.push('\n');
        if later_need_margin && !is_blank(line) {
            text.push_str(margin);
        }
        text.push_str(line);
    }
    text
}

/// Whether the `later` lines lost their indentation along with the first. They did if one is
/// shallower than any line of `code`, or if the first opens a block and the next is no deeper.
fn lack_their_margin(first: &str, later: &[&str], code: &str, margin: &str) -> bool {
    let later_depths = || depths(later.iter().copied());
    let opens_block = first.trim_end().ends_with([':', '{', '(', '[']);
    if opens_block && later_depths().next().unwrap_or(0) <= margin.len() {
        return true;
    }
    let shallowest = depths(code.lines()).min().unwrap_or(0);
    later_depths().any(|depth| depth < shallowest)
}

/// How far each line that is not blank is indented, in bytes.
fn depths<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = usize> {
    let code = lines.filter(|line| !is_blank(line));
    code.map(|line| indentation(line).len())
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_replacement_becomes_whole_lines() {
        for (code, quote, replacement, expected) in [
            ("    go(a)", "    go(a)", "    go(b)\n", "    go(b)"),
            ("\tgo(a)", "7 + go(a)", "```go\ngo(b)\n```", "\tgo(b)"),
            (
                "    go(a)",
                "go(a)",
                "if a:\n    go(a)",
                "    if a:\n        go(a)",
            ),
            (
                "    go(a)",
                "go(a)",
                "if a:\n        go(a)",
                "    if a:\n        go(a)",
            ),
            ("    go(a)", "go(a)", "x()\n\ngo(a)", "    x()\n\n    go(a)"),
            ("    go(a)", "go(a)", "x()\n    go(a)", "    x()\n    go(a)"),
            ("    go(a)", "    go(a)", "go(a)", "go(a)"),
            ("    go(a)", "go(a)", "", ""),
            (
                "  é = f(size)  # why",
                "size",
                "int(size)",
                "  é = f(int(size))  # why",
            ),
            (
                "  return a / b;",
                "a / b",
                "return a / c;",
                "  return a / c;",
            ),
            (
                "  return a / b; // x",
                "a / b",
                "return a / c",
                "  return a / c; // x",
            ),
            ("  go(a);", "go(a)", "go(b);", "  go(b);"),
            ("  size)", "size", "int(size)", "  int(size))"),
            ("  await go()", "await", "", "  go()"),
        ] {
            assert_eq!(
                fitted(code, quote, replacement).unwrap(),
                expected,
                "{replacement}"
            );
        }
    }

    #[test]
    fn an_unclear_replacement_is_dropped() {
        assert_eq!(fitted("size + size", "size", "n"), None);
        assert_eq!(fitted("a()\nb()\nc()", "a()\n...\nc()", "d()"), None);
        assert_eq!(fitted("a()\nb()", "a()\nb()", "d()\n// ..."), None);
    }
}
