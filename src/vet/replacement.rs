//! A model replaces what it quoted, which may be part of a line or lack its indentation. A finding's
//! replacement is always whole lines, as they would stand in the file.

use std::ops::Range;

use super::anchor::readings;

/// From this length, the start of a line is not repeated by chance.
const TELLING_START: usize = 4;

/// What `code`, the cited lines, becomes. `None` when it is not clear what is replaced: the quote
/// or the replacement elides lines, or the quote is there twice.
pub(super) fn fitted(code: &str, quote: &str, replacement: &str) -> Option<String> {
    let quoted = span(code, quote)?;
    let (before, after) = (&code[..quoted.start], &code[quoted.end..]);
    let mut lines: Vec<&str> = replacement.trim_end().lines().collect();
    lines.drain(
        ..lines
            .iter()
            .take_while(|line| line.trim().is_empty())
            .count(),
    );
    if let [first, inner @ .., "```"] = &lines[..]
        && first.starts_with("```")
        && !code.contains("```")
    {
        lines = inner.to_vec();
    }
    let elides = |line: &&str| {
        let line = line.trim();
        matches!(line, "// ..." | "# ..." | "…" | "⋮") && !code.contains(line)
    };
    if lines.iter().any(elides) {
        return None;
    }

    // Having quoted part of a line, a model may still write out the rest of it.
    let (start, end, old) = (before.trim(), after.trim(), &code[quoted]);
    let has_start = !old.starts_with(start) && lines.iter().any(|it| it.trim().starts_with(start));
    let has_end = !old.ends_with(end) && lines.iter().any(|it| it.trim().ends_with(end));
    let has_start = has_start && (has_end || end.is_empty() || start.len() >= TELLING_START);
    let has_end = has_end && (has_start || start.is_empty() && !end.starts_with([')', ']', '}']));

    let text = indented(code, &lines);
    let after = if has_end || end.is_empty() { "" } else { after };
    Some(match text.trim_start() {
        part if !has_start && !start.is_empty() => format!("{before}{part}{after}"),
        "" if !after.is_empty() => format!("{before}{}", after.trim_start()),
        _ => text + after,
    })
}

/// The bytes of `code` that the quote covers.
fn span(code: &str, quote: &str) -> Option<Range<usize>> {
    let characters = code.char_indices().filter(|(_, it)| !it.is_whitespace());
    let offsets: Vec<usize> = characters
        .flat_map(|(at, it)| at..at + it.len_utf8())
        .collect();
    let squeezed: String = code.split_whitespace().collect();
    let (start, piece) = readings(quote).into_iter().find_map(|mut pieces| {
        let piece = pieces.pop().filter(|_| pieces.is_empty())?;
        Some((squeezed.find(&piece)?, piece))
    })?;
    let span = *offsets.get(start)?..offsets.get(start + piece.len() - 1)? + 1;
    (squeezed.rfind(&piece) == Some(start)).then_some(span)
}

/// Gives back the indentation that a model dropped from its first line, or from all of them.
fn indented(code: &str, lines: &[&str]) -> String {
    let Some((first, later)) = lines.split_first() else {
        return String::new();
    };
    let margin = indentation(code.lines().next().unwrap_or_default());
    let only_moves = code
        .split_whitespace()
        .eq(lines.iter().flat_map(|it| it.split_whitespace()));
    if !indentation(first).is_empty() || only_moves {
        return lines.join("\n");
    }
    let is_code = |line: &&str| !line.trim().is_empty();
    let least = code
        .lines()
        .filter(is_code)
        .map(|line| indentation(line).len())
        .min();
    let mut depths = later
        .iter()
        .copied()
        .filter(is_code)
        .map(|line| indentation(line).len());
    let opens_block = first.trim_end().ends_with([':', '{', '(', '[']);
    let is_too_shallow = opens_block && depths.clone().next() <= Some(margin.len());
    let are_in_place = !is_too_shallow && depths.all(|depth| Some(depth) >= least);
    let shifted = |line: &&str| {
        format!(
            "\n{}{line}",
            if are_in_place || !is_code(line) {
                ""
            } else {
                margin
            }
        )
    };
    format!(
        "{margin}{first}{}",
        later.iter().map(shifted).collect::<String>()
    )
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
