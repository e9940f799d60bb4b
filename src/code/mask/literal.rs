//! Reads the string literals of any common language, alone or in an expression.

use super::judge::Tie;
use super::slices::{
    MAX_GAP_BYTES, contains_any, first_bytes, first_line, prefix_while, skip, starts_with_any,
};
use super::{name, value};
use crate::code::text::WordList;

/// The longest value that is read after a name.
pub const MAX_VALUE_BYTES: usize = 8192;
const MAX_EXPRESSION_BYTES: usize = 2048;
const MAX_WORD_BYTES: usize = 100;
const MAX_BRACKET_DEPTH: usize = 4;

/// Words that only convert the string that they are given, as in `[]byte("…")`.
const WRAPPERS: WordList = WordList(
    "b64decode base64 buffer byte bytes const data decode decodestring encoding \
    from frombase64string getbytes new of secret secretstr secretstring some str string utf8",
);
/// Words after which a string is the value to fall back on.
const FALLBACKS: WordList = WordList("or else default orelse getorelse unwrap_or unwrap_or_else");

/// The content of the one-line string that `text` begins with, and the text after that string.
pub fn quoted(text: &str) -> Option<(&str, &str)> {
    // Skip a prefix such as the `f` of `f"…"`.
    let text = text
        .strip_prefix("r#")
        .unwrap_or_else(|| skip(text, 1, b"bfruLN@$"));
    let quotes = ["\"\"\"", "'''", "\"", "'", "`", "\\\""];
    let quote = quotes.into_iter().find(|quote| text.starts_with(quote))?;
    let onwards = &text[quote.len()..];
    let bytes = onwards.as_bytes();
    let mut length = 0;
    while !bytes.get(length..)?.starts_with(quote.as_bytes()) {
        match bytes.get(length)? {
            _ if length >= MAX_VALUE_BYTES => return None,
            b'\n' => return None,
            b'\\' if bytes.get(length + 1) != Some(&b'\n') => length += 2,
            _ => length += 1,
        }
    }
    let content = &onwards[..length];
    // In `"password=" + input + "&x"` the first quote closes a string, and code follows it.
    let is_code = content.starts_with([' ', ',', ')', ';', '.']) || content.ends_with('+');
    if is_code && !value::is_random(content) {
        return None;
    }
    Some((content, &onwards[length + quote.len()..]))
}

/// The strings of the expression that `text` begins with, which may go on over several lines.
///
/// A string that is the expression's value, or its fallback, has the tie `direct`. One in a list is
/// at most `Likely`, and one that is passed to some function only `Near`.
pub fn strings_in_expression(text: &str, direct: Tie) -> Vec<(&str, Tie)> {
    let mut strings = Vec::new();
    // The tie that a string would have here.
    let mut tie = direct;
    let mut depth = 0_usize;
    let mut awaits_operand = true;
    let mut rest = text;
    while text.len() - rest.len() < MAX_EXPRESSION_BYTES && depth <= MAX_BRACKET_DEPTH {
        if let Some((content, after)) = quoted(rest) {
            // A string before a colon is the key of a map.
            if !after.starts_with(':') {
                strings.push((content, tie));
            }
            awaits_operand = false;
            rest = after;
            continue;
        }
        let token = next_token(rest);
        rest = &rest[token.len()..];
        match token {
            "" | "\"" | "'" | "`" | ";" => break,
            "," | ")" | "]" | "}" if depth == 0 => break,
            "\n" if depth == 0 && !awaits_operand && !continues_expression(rest) => break,
            "(" => depth += 1,
            // Where a value is expected this opens a list or a map, and elsewhere an index or a
            // block.
            "[" | "{" => {
                depth += 1;
                tie = if awaits_operand {
                    tie.min(Tie::Likely)
                } else {
                    Tie::Near
                };
            }
            ")" | "]" | "}" => {
                depth -= 1;
                awaits_operand = false;
            }
            "," => tie = tie.min(Tie::Likely),
            "||" | "??" | "?:" => {
                tie = direct;
                awaits_operand = true;
            }
            "+" | "\\" => awaits_operand = true,
            "=" | ":" | "?" => {
                tie = Tie::Near;
                awaits_operand = true;
            }
            " " => {}
            // What follows belongs to that name, and is read when its turn comes.
            word if rest.starts_with(['=', ':']) && contains_any(word, name::KEYWORDS) => break,
            word if FALLBACKS.has_any_case(word) => tie = direct,
            word if is_word(word) => {
                if !WRAPPERS.has_any_case(word) {
                    tie = Tie::Near;
                }
                awaits_operand = false;
            }
            _ => {}
        }
    }
    strings
}

/// A comment, a word, an operator or one other character. Empty at the end of the text.
fn next_token(text: &str) -> &str {
    if text.starts_with("// ") || text.starts_with("# ") {
        return first_line(text);
    }
    if starts_with_any(text, &["||", "??", "?:", "::", "[]"]) {
        return &text[..2];
    }
    let word = prefix_while(text, MAX_WORD_BYTES, |byte| {
        byte.is_ascii_alphanumeric() || byte == b'_'
    });
    if word.is_empty() {
        first_bytes(text, text.ceil_char_boundary(1))
    } else {
        word
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
}

/// Whether a line begins with an operator, as formatters put it.
fn continues_expression(line: &str) -> bool {
    let line = skip(line, MAX_GAP_BYTES, b" \t");
    starts_with_any(line, &["||", "?", ": ", "+ ", "."])
}
