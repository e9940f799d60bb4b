//! In a file that holds secrets, all that is given to a secret's name: a phrase, a list or a map.

use super::below::closer_of;
use super::input::{Input, Syntax, first_line, prefix_while, skip};
use super::judge::judge_setting;
use super::name::Name;
use super::{MASK_OPENING, Secret};

/// The secrets in the value of `written`, and the offset at which that value ends.
pub fn whole_value(input: Input, written: &str) -> Option<(Vec<Secret>, usize)> {
    let singular = written.strip_suffix(['s', 'S']);
    let is_sure = |name: &Name| matches!(name, Name::Password | Name::Secret | Name::Token);
    let name = [Some(written), singular]
        .into_iter()
        .flatten()
        .filter_map(Name::of)
        .find(is_sure)?;
    let rest = skip(input.after(written), 80, b"\"' \t").strip_prefix(['=', ':'])?;
    let rest = skip(rest, 80, b" \t");
    if rest.starts_with(MASK_OPENING) {
        return None;
    }

    let line = first_line(rest);
    let function = prefix_while(rest, 20, |byte| byte.is_ascii_lowercase());
    let mut parts = Vec::new();
    let mut read = "";
    if let Some(closer) = closer_of(line.trim_end()) {
        let lines = input
            .lines_below(line)
            .take_while(|line| !line.contains(closer));
        parts.extend(lines.map(str::trim));
    } else if let Some(value) = string_at(rest).or_else(|| bare_value(input, written, line)) {
        let secret = judge_setting(input, value, name);
        return Some((Vec::from_iter(secret), input.range_of(written).end));
    } else if rest.starts_with(['[', '{']) || rest[function.len()..].starts_with('(') {
        (parts, read) = strings_in_brackets(rest);
    }
    let last = if read.is_empty() { parts.last()? } else { read };
    let end = input.range_of(last).end;
    // A map may also hold descriptions, so its strings are only masked.
    let secrets = parts
        .into_iter()
        .filter_map(|part| judge_setting(input, part, name));
    Some((secrets.map(Secret::quiet).collect(), end))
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
    Some(line.split(" #").next()?.trim_end())
}

/// The content of the one-line string that `text` begins with.
fn string_at(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|it| ['"', '\''].contains(it))?;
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
            if !skip(rest, 80, b" \t").starts_with([':', '=']) {
                strings.push(content);
            }
            continue;
        }
        let is_comment = letter == '#' || rest.starts_with("//");
        rest = &rest[if is_comment {
            first_line(rest).len()
        } else {
            letter.len_utf8()
        }..];
        match letter {
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' if depth <= 1 => break,
            ']' | '}' | ')' => depth -= 1,
            _ => {}
        }
    }
    (strings, &text[..text.len() - rest.len()])
}
