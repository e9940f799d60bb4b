//! The value that follows a secret's name: after `=` or `:`, as an argument, or after a space.

use super::input::{
    Input, Syntax, first_bytes, first_line, has_any, prefix_while, skip, suffix_while,
};
use super::judge::{Tie, judge};
use super::literal::{VALUE_LIMIT, quoted, strings_in_expression};
use super::name::Name;
use super::{Secret, below, value};
use crate::code::text::is_listed;

/// What joins a name to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Link {
    /// `name = `, `name: `, `name => `
    Assigned,
    /// `name=`
    Tight,
    /// `<name>`
    Element,
    /// `name(`, `"name", `, `name == `
    Argument,
    /// `--name `, `#define NAME `, `requirepass `
    Spaced,
}

/// The secrets in what is given to `written`, a name or a label that stands for `name`.
pub fn given_to(input: Input, written: &str, name: Name) -> Vec<Secret> {
    let Some((link, rest)) = link(input, written) else {
        return Vec::new();
    };
    if matches!(link, Link::Assigned | Link::Tight)
        && let Some(secrets) = below::values(input, written, rest, name)
    {
        return secrets;
    }
    let mut candidates = Vec::new();
    match link {
        Link::Element => candidates.extend(element_text(rest).map(|text| (text, Tie::Sure))),
        Link::Argument if quoted(rest).is_some() => {
            candidates = strings_in_expression(rest, Tie::Likely);
        }
        Link::Argument => {}
        Link::Spaced => candidates.extend(spaced(input, written, rest)),
        Link::Assigned | Link::Tight => {
            candidates.extend(bare(input, written, link, rest));
            let opens_expression = quoted(rest).is_some() || rest.starts_with(['(', '[', '{']);
            if opens_expression || !input.syntax.has_bare_values() {
                // After `if not password:` and `class Secret:` comes a block, not a value.
                let opens_block = input.after(written).starts_with(":\n");
                let direct = if opens_block { Tie::Likely } else { Tie::Sure };
                candidates.extend(strings_in_expression(rest, direct));
            }
        }
    }
    candidates
        .into_iter()
        .filter_map(|(value, tie)| judge(input, value, name, tie))
        .collect()
}

/// The password of SQL's `IDENTIFIED [WITH plugin] BY 'password'`, given its first word.
pub fn identified_by(input: Input, keyword: &str) -> Option<Secret> {
    let mut words = first_bytes(input.after(keyword), 200)
        .split_whitespace()
        .take(3);
    let by = words.find(|word| word.eq_ignore_ascii_case("by"))?;
    let rest = skip(input.after(by), 200, b" \t\n");
    if let Some((password, _)) = quoted(rest) {
        return judge(input, password, Name::Password, Tie::Sure);
    }
    // Oracle takes it bare, but prose has these words too.
    let word = prefix_while(rest, 200, |byte| byte > b' ' && !b";\"'`,".contains(&byte));
    let is_statement = by == "BY" || has_any(input.line_before(keyword), "create alter grant");
    judge(
        input,
        word,
        Name::Password,
        if is_statement { Tie::Likely } else { Tie::Near },
    )
}

/// The text of an XML element, given what follows its opening tag.
pub fn element_text(rest: &str) -> Option<&str> {
    let rest = skip(rest, 200, b" \t\n");
    if let Some(data) = rest.strip_prefix("<![CDATA[") {
        return Some(prefix_while(data, VALUE_LIMIT, |byte| byte != b']').trim());
    }
    let text = prefix_while(rest, VALUE_LIMIT, |byte| byte != b'<');
    let content = text.trim_end().trim_matches('"');
    if rest[text.len()..].starts_with("</") && !content.contains('\n') {
        Some(content)
    } else {
        None
    }
}

/// Reads what follows a name, up to where its value would begin.
fn link<'a>(input: Input<'a>, name: &str) -> Option<(Link, &'a str)> {
    let (before, after) = (input.before(name), input.after(name));
    let closed = skip(without_array_size(after), 4, b"\\\"'`]");
    let rest = skip_spaces(closed);
    let is_quoted = after.starts_with(['\\', '"', '\'', '`']);
    let is_spaced = rest.len() < closed.len();
    if let Some(value) = ["<- ", "||= ", "??= ", "+= "]
        .iter()
        .find_map(|it| rest.strip_prefix(it))
    {
        return Some((Link::Assigned, value));
    }
    let operator = operator_of(rest);
    let value = skip_spaces(&rest[operator.len()..]);
    let is_ternary = ["? ", "? \"", "? '"]
        .iter()
        .any(|ending| before.ends_with(ending));
    match operator {
        "=" if value.len() + 1 == after.len() => Some((Link::Tight, value)),
        ":" if is_ternary => None,
        ":" => Some((Link::Assigned, after_type(value).unwrap_or(value))),
        "=" | ":=" | "::=" | "=>" | "?=" => Some((Link::Assigned, value)),
        ">" if is_in_opening_tag(before) => Some((Link::Element, value)),
        "(" | "==" | "===" | "!=" | "!==" => Some((Link::Argument, skip(value, 200, b" \t\n"))),
        "," if is_quoted => Some((Link::Argument, skip(value, 200, b" \t\n"))),
        // SQL's `WITH PASSWORD`, or an option in a YAML list, with its value on the next line.
        "" if rest.starts_with('\n') && (name.starts_with("--") || before.ends_with("WITH ")) => {
            let next_line = skip(rest, 200, b" \t\n");
            Some((
                Link::Spaced,
                next_line.strip_prefix("- ").unwrap_or(next_line),
            ))
        }
        // `<Password Type="text">`
        "" if is_spaced && is_in_opening_tag(before) => {
            let attributes = prefix_while(rest, 200, |byte| !b"<>".contains(&byte));
            Some((Link::Element, rest[attributes.len()..].strip_prefix('>')?))
        }
        // `read TOKEN <<EOF`, and C++'s `password{"…"}`
        "" if rest.starts_with("<<E") || after.starts_with('{') => Some((Link::Assigned, rest)),
        "" if is_spaced => match after_type(rest) {
            Some(value) => Some((Link::Assigned, value)),
            None => Some((Link::Spaced, rest)),
        },
        _ => None,
    }
}

fn operator_of(text: &str) -> &str {
    const LONGEST_FIRST: [&str; 14] = [
        "::=", "===", "!==", "::", ":=", "==", "!=", "=>", "?=", "=", ":", ">", "(", ",",
    ];
    LONGEST_FIRST
        .into_iter()
        .find(|operator| text.starts_with(operator))
        .unwrap_or_default()
}

/// Skips spaces, and a line end that a backslash escapes.
fn skip_spaces(text: &str) -> &str {
    let rest = skip(text, 80, b" \t");
    rest.strip_prefix("\\\n")
        .map_or(rest, |next_line| skip(next_line, 80, b" \t"))
}

/// Skips the `[32]` of `char password[32]`.
fn without_array_size(text: &str) -> &str {
    let size = text
        .strip_prefix('[')
        .map(|inside| skip(inside, 6, b"0123456789"));
    size.and_then(|rest| rest.strip_prefix(']')).unwrap_or(text)
}

/// What follows the `=` of `name: &str = ` or `name string = `.
fn after_type(text: &str) -> Option<&str> {
    let in_type = |byte: u8| byte.is_ascii_alphanumeric() || b"&'[]<>?|_{;} ".contains(&byte);
    let value = text[prefix_while(text, 32, in_type).len()..].strip_prefix('=')?;
    if value.starts_with([' ', '\n']) && text[..text.len() - value.len()].ends_with(" =") {
        return Some(skip_spaces(value));
    }
    None
}

/// Whether `before` ends in `<` or in `<namespace:`.
fn is_in_opening_tag(before: &str) -> bool {
    let namespace = suffix_while(before, 20, |byte| {
        byte.is_ascii_alphanumeric() || byte == b':'
    });
    before[..before.len() - namespace.len()].ends_with('<')
}

/// The value that only a space parts from its name.
fn spaced<'a>(input: Input<'a>, name: &str, rest: &'a str) -> Option<(&'a str, Tie)> {
    if let Some((content, _)) = quoted(rest) {
        // In prose, backticks hold the names of things.
        return Some((
            content,
            if rest.starts_with('`') {
                Tie::Near
            } else {
                Tie::Sure
            },
        ));
    }
    let word = prefix_while(rest, VALUE_LIMIT, |byte| {
        byte > b' ' && !b"\"'`\\;".contains(&byte)
    });
    let before = input.line_before(name).trim();
    let ends_line = first_line(input.after(word)).trim().is_empty();
    let is_directive = is_listed("requirepass masterauth rootpw bindpw", name) && before.is_empty();
    let is_option = name.starts_with('-') && !word.starts_with('-');
    let is_setting = match input.syntax {
        Syntax::Code => false,
        Syntax::Text => before.is_empty() && ends_line,
        Syntax::Config | Syntax::Secrets | Syntax::SecretsScript | Syntax::Translations => {
            !before.starts_with('#')
        }
    };
    if ends_line && (is_directive || before == "ENV") {
        Some((word, Tie::Sure))
    } else if is_option || (is_setting && !word.contains(['=', '('])) {
        Some((word, Tie::Likely))
    } else {
        None
    }
}

/// The unquoted value that `text` begins with.
fn bare<'a>(input: Input<'a>, name: &str, link: Link, text: &'a str) -> Option<(&'a str, Tie)> {
    // A chain of `name=name=` is no value, and must not be read again for each of its links.
    let chain = text
        .bytes()
        .take_while(|byte| byte.is_ascii_graphic() && !b"&;,\"'<".contains(byte));
    if chain
        .take(VALUE_LIMIT)
        .filter(|byte| b"=:".contains(byte))
        .nth(4)
        .is_some()
    {
        return None;
    }
    let before = input.before(name);
    if before.ends_with("${") {
        let default = prefix_while(text, VALUE_LIMIT, |byte| byte > b' ' && byte != b'}');
        return Some((default.strip_prefix('-').unwrap_or(default), Tie::Likely));
    }
    if input.syntax.has_bare_values() {
        bare_setting(link, text, before.ends_with(['?', '&']))
    } else {
        bare_in_code(input, name, link, text)
    }
}

/// A value in a format such as YAML, INI or a shell script, where quotes are optional.
fn bare_setting(link: Link, text: &str, is_in_query: bool) -> Option<(&str, Tie)> {
    let text = without_yaml_properties(text);
    let stops: &[u8] = if is_in_query { b"\"'`\\&" } else { b"\"'`\\" };
    let written = prefix_while(text, VALUE_LIMIT, |byte| {
        byte > b' ' && !stops.contains(&byte)
    });
    let after = first_line(&text[written.len()..]).trim_start();
    let mut word = written.trim_end_matches([',', ';', '.']);
    if !word.contains(['{', '[']) {
        word = word.trim_end_matches(['}', ']']);
    }
    let is_alias_or_tag = link != Link::Tight && word.starts_with(['*', '&', '!', '|', '>']);
    if (is_alias_or_tag || word.contains('(')) && !value::is_random(word) {
        return None;
    }
    let is_whole = link == Link::Tight || after.is_empty() || after.starts_with('#');
    Some((word, if is_whole { Tie::Sure } else { Tie::Likely }))
}

/// Skips the `&anchor` or `!!str` before a YAML value.
fn without_yaml_properties(text: &str) -> &str {
    if !text.starts_with('&') && !text.starts_with("!!") {
        return text;
    }
    let property = prefix_while(text, 80, |byte| byte > b' ');
    text[property.len()..].strip_prefix(' ').unwrap_or(text)
}

/// A value in source or prose, where a bare word is more often a variable.
fn bare_in_code<'a>(
    input: Input<'a>,
    name: &str,
    link: Link,
    text: &'a str,
) -> Option<(&'a str, Tie)> {
    let stops = b"\"'`\\,;&<>()[]{}";
    let written = prefix_while(text, VALUE_LIMIT, |byte| {
        byte > b' ' && !stops.contains(&byte)
    });
    let rest = &text[written.len()..];
    let word = written.trim_end_matches('.');
    let is_expression = rest.starts_with(['(', '[', '{', '<']) || word.contains("::");
    if is_expression || is_member(word) || !(value::is_mixed(word) || value::is_random(word)) {
        return None;
    }
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    if link == Link::Tight
        && (is_variable || name.starts_with('-'))
        && !rest.starts_with([',', ')'])
    {
        return Some((word, Tie::Sure));
    }
    let is_long = link == Link::Tight || word.len() >= 20;
    let is_literal = input.syntax == Syntax::Text || input.is_in_string(word);
    if is_literal || (is_long && value::is_random(word)) {
        return Some((word, Tie::Likely));
    }
    Some((word, Tie::Near))
}

/// `config.token`, `$this->token`
fn is_member(word: &str) -> bool {
    word.ends_with('-')
        || word
            .split_once('.')
            .is_some_and(|(owner, _)| !value::is_random(owner))
}
