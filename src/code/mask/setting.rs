//! In a file that holds secrets, all that is given to a secret's name: a phrase, a list or a map.

use super::below::closer_of;
use super::input::Input;
use super::judge::judge_setting;
use super::name::NameKind;
use super::secret::{MASK_OPENING, Secret};
use super::slices::{
    MAX_BLANK_BYTES, first_line, prefix_while, skip, skip_blanks, without_comment,
};
use super::syntax::Syntax;

/// The secrets in the value of `written`, and the offset at which that value ends.
pub fn whole_value(input: Input, written: &str) -> Option<(Vec<Secret>, usize)> {
    let name = sure_name(written).or_else(|| sure_name(written.strip_suffix(['s', 'S'])?))?;
    let operator = skip(input.after(written), MAX_BLANK_BYTES, b"\"' \t");
    let rest = skip_blanks(operator.strip_prefix(['=', ':'])?);
    if rest.starts_with(MASK_OPENING) {
        return None;
    }
    let line = first_line(rest);

    // A here-document or a multi-line string.
    if let Some(closer) = closer_of(line.trim_end()) {
        let lines = input
            .lines_below(line)
            .take_while(|line| !line.contains(closer));
        let parts: Vec<&str> = lines.map(str::trim).collect();
        let end = input.range_of(parts.last()?).end;
        return Some((masked_parts(input, &parts, name), end));
    }
    // One value on the name's own line.
    if let Some(value) = string_at(rest).or_else(|| bare_value(input, written, line)) {
        let secret = judge_setting(input, value, name);
        return Some((Vec::from_iter(secret), input.range_of(written).end));
    }
    if !opens_collection(rest) {
        return None;
    }
    let (parts, collection) = strings_in_brackets(rest);
    Some((
        masked_parts(input, &parts, name),
        input.range_of(collection).end,
    ))
}

/// The kind of a name that leaves no doubt that its value is a secret.
fn sure_name(written: &str) -> Option<NameKind> {
    let name = NameKind::parse(written)?;
    match name {
        NameKind::Password | NameKind::Secret | NameKind::Token => Some(name),
        NameKind::Qualified | NameKind::Key | NameKind::Vague => None,
    }
}

/// Whether text starts with a list, a map, or a call such as `toset(…)`.
fn opens_collection(text: &str) -> bool {
    const MAX_FUNCTION_BYTES: usize = 20;
    let function = prefix_while(text, MAX_FUNCTION_BYTES, |byte| byte.is_ascii_lowercase());
    text.starts_with(['[', '{']) || text[function.len()..].starts_with('(')
}

/// The secrets among the parts of a value. A map may also hold descriptions, so none is reported.
fn masked_parts(input: Input, parts: &[&str], name: NameKind) -> Vec<Secret> {
    let secrets = parts
        .iter()
        .filter_map(|part| judge_setting(input, part, name));
    secrets.map(Secret::unreported).collect()
}

/// The rest of the line, if the name opens it and no command or bracket can follow.
fn bare_value<'a>(input: Input, written: &str, line: &'a str) -> Option<&'a str> {
    let is_script = input.syntax == Syntax::SecretsScript || input.text.starts_with("#!");
    let before = input.line_before(written).trim_start();
    let before = before.strip_prefix("export ").unwrap_or(before);
    let has_brackets = line.starts_with(['[', '{'])
        || line.contains("(\"")
        || line.contains("([")
        || line.contains("({");
    if is_script || has_brackets || before.contains([' ', '=', '"', '\'']) || line.starts_with('#')
    {
        return None;
    }
    Some(without_comment(line).trim_end())
}

/// The content of the one-line string that `text` begins with.
fn string_at(text: &str) -> Option<&str> {
    let quote = text
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))?;
    let line = first_line(&text[1..]);
    let mut is_escaped = false;
    for (at, letter) in line.char_indices() {
        if letter == quote && !is_escaped {
            return Some(&line[..at]);
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    None
}

/// The strings up to the bracket that closes the first one, but for a map's keys, and all the text
/// that was read.
fn strings_in_brackets(text: &str) -> (Vec<&str>, &str) {
    let mut strings = Vec::new();
    let mut depth = 0;
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        if let Some(content) = string_at(rest) {
            rest = &rest[content.len() + 2..];
            if !skip_blanks(rest).starts_with([':', '=']) {
                strings.push(content);
            }
            continue;
        }
        if letter == '#' || rest.starts_with("//") {
            rest = &rest[first_line(rest).len()..];
            continue;
        }
        rest = &rest[letter.len_utf8()..];
        match letter {
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' if depth <= 1 => break,
            ']' | '}' | ')' => depth -= 1,
            _ => {}
        }
    }
    (strings, &text[..text.len() - rest.len()])
}
