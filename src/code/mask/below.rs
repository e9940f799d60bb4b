//! Values on the lines below their name: YAML blocks, here-documents and multi-line strings.

use super::input::Input;
use super::judge::{Tie, judge_all};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{first_line, indent, without_comment};
use crate::code::text::WordList;

/// How many lines below a name are read.
const MAX_LINES: usize = 50;

/// The secrets under `written`, if `rest`, which follows its `=` or `:`, says that they are there.
pub fn values(input: Input, written: &str, rest: &str, name: NameKind) -> Option<Vec<Secret>> {
    let line = first_line(rest);
    let opener = without_comment(line).trim();
    let lines = input
        .lines_below(line)
        .take(MAX_LINES)
        .filter(|line| !line.trim().is_empty());
    let is_public = |line: &str| line.contains("PUBLIC KEY--") || line.contains("CERTIFICATE--");
    let lines = lines.take_while(|line| !is_public(line));
    let is_block_scalar = opener.starts_with(['|', '>'])
        && opener[1..]
            .bytes()
            .all(|byte| b"+-123456789".contains(&byte));
    let is_nested =
        (opener.is_empty() || opener.starts_with("# ")) && input.syntax.has_bare_values();

    let candidates = if is_block_scalar || is_nested {
        let column = indent(input.line_of(written));
        indented(lines.take_while(|line| indent(line) > column))
    } else {
        let closer = closer_of(opener)?;
        enclosed(lines, closer)
    };
    Some(judge_all(input, candidates, name))
}

/// What ends the multi-line string or the here-document that `opener` starts.
pub fn closer_of(opener: &str) -> Option<&str> {
    if let Some((_, tag)) = opener.split_once("<<") {
        let mut words = tag.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        return words.find(|word| word.starts_with(char::is_uppercase));
    }
    let quote = opener
        .trim_start_matches(['r', 'b', '@', '('])
        .trim_end_matches('\\');
    ["\"\"\"", "'''", "''", "`", "\"", "'"]
        .into_iter()
        .find(|&closer| closer == quote)
}

/// The lines up to `closer`, for as long as each is one word.
fn enclosed<'a>(lines: impl Iterator<Item = &'a str>, closer: &str) -> Vec<(&'a str, Tie)> {
    let mut values = Vec::new();
    for line in lines {
        let is_last = line.contains(closer);
        let content = line
            .split(closer)
            .next()
            .unwrap_or(line)
            .trim()
            .trim_end_matches('\\');
        if content.contains(' ') {
            break;
        }
        let tie = if values.is_empty() {
            Tie::Sure
        } else {
            Tie::Likely
        };
        values.push((content, tie));
        if is_last {
            break;
        }
    }
    values
}

/// The scalars of an indented block: its own text, a list's items or a mapping's values.
fn indented<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, Tie)> {
    const VALUE_KEYS: WordList = WordList("value default");
    let mut values = Vec::new();
    for line in lines {
        let content = without_comment(line[indent(line)..].trim_end());
        if content.starts_with('#') {
            continue;
        }
        let is_item = line.trim_start().starts_with("- ");
        let (scalar, tie) = match content.split_once(": ") {
            Some((key, scalar)) if VALUE_KEYS.has_any_case(key) => (scalar, Tie::Sure),
            Some((_, scalar)) => (scalar, Tie::Near),
            None if content.ends_with(':') => continue,
            None if content.trim_end_matches('=').contains('=') => (content, Tie::Near),
            None if is_item || !values.is_empty() => (content, Tie::Likely),
            None => (content, Tie::Sure),
        };
        values.push((scalar.trim().trim_matches(['"', '\'']), tie));
    }
    values
}
