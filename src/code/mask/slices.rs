//! Takes pieces from either end of a text.
//!
//! Every look along a line has a limit, so that one huge line keeps the scan linear. Each result is
//! a slice of the text that was passed in.

/// How far a rule looks along a line.
pub const MAX_LINE_BYTES: usize = 1000;
/// How far a rule looks for the next part of a statement, such as an argument or a closing tag.
pub const MAX_GAP_BYTES: usize = 200;
/// How far a rule looks for the next token on the same line.
pub const MAX_BLANK_BYTES: usize = 80;

/// The start of `text`, up to its first line end.
pub fn first_line(text: &str) -> &str {
    let text = first_bytes(text, MAX_LINE_BYTES);
    memchr::memchr(b'\n', text.as_bytes()).map_or(text, |at| &text[..at])
}

/// The end of `text`, from the line end before its last two lines.
pub fn last_two_lines(text: &str) -> &str {
    let line_end = text.rmatch_indices('\n').nth(1);
    line_end.map_or(text, |(at, _)| &text[at..])
}

/// At most `limit` bytes from the start of `text`.
pub fn first_bytes(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// At most `limit` bytes from the end of `text`.
pub fn last_bytes(text: &str, limit: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(limit))..]
}

/// The longest start of `text`, of at most `limit` bytes, whose bytes all pass `test`.
pub fn prefix_while(text: &str, limit: usize, test: impl Fn(u8) -> bool) -> &str {
    let passing = text.bytes().take(limit).take_while(|&byte| test(byte));
    first_bytes(text, passing.count())
}

/// The longest end of `text`, of at most `limit` bytes, whose bytes all pass `test`.
pub fn suffix_while(text: &str, limit: usize, test: impl Fn(u8) -> bool) -> &str {
    let passing = text
        .bytes()
        .rev()
        .take(limit)
        .take_while(|&byte| test(byte));
    last_bytes(text, passing.count())
}

/// The start of `text`, of at most `limit` bytes, up to a space, a control or one of `stops`.
pub fn word_until<'a>(text: &'a str, limit: usize, stops: &[u8]) -> &'a str {
    prefix_while(text, limit, |byte| byte > b' ' && !stops.contains(&byte))
}

/// What follows the longest start of `text`, of at most `limit` bytes, that is made of `bytes`.
pub fn skip<'a>(text: &'a str, limit: usize, bytes: &[u8]) -> &'a str {
    &text[prefix_while(text, limit, |byte| bytes.contains(&byte)).len()..]
}

/// Skips spaces and tabs.
pub fn skip_blanks(text: &str) -> &str {
    skip(text, MAX_BLANK_BYTES, b" \t")
}

/// Skips spaces, tabs and line ends.
pub fn skip_white_space(text: &str) -> &str {
    skip(text, MAX_GAP_BYTES, b" \t\n")
}

/// The text before a trailing ` #` comment.
pub fn without_comment(text: &str) -> &str {
    text.split_once(" #").map_or(text, |(before, _)| before)
}

/// The column at which a line's content starts. The dash of a YAML list counts as a space.
pub fn indent(line: &str) -> usize {
    let content = line.trim_start();
    let content = content.strip_prefix("- ").unwrap_or(content).trim_start();
    line.len() - content.len()
}

/// Whether `text` has one of the space-separated, lower-case `needles` anywhere, in any letter
/// case.
pub fn contains_any(text: &str, needles: &str) -> bool {
    let text = text.to_ascii_lowercase();
    needles.split(' ').any(|needle| text.contains(needle))
}

/// Whether `text` starts with one of `prefixes`.
pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// Whether `text` ends with one of `endings`.
pub fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| text.ends_with(ending))
}

/// Whether a word can begin at `offset`. An escape such as `\n` or `%3D` ends the word before it.
pub fn starts_word(text: &str, offset: usize) -> bool {
    match &text.as_bytes()[..offset] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'3', _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}
