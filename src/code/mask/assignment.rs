//! The value that follows a secret's name: after `=` or `:`, as an argument, or after a space.

use super::input::Input;
use super::judge::{Tie, judge, judge_all};
use super::link::{NameLink, link_after};
use super::literal::{MAX_VALUE_BYTES, quoted, strings_in_expression};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{
    MAX_GAP_BYTES, contains_any, first_bytes, first_line, prefix_while, skip_white_space,
    word_until,
};
use super::syntax::Syntax;
use super::{below, value};
use crate::code::text::WordList;

/// The secrets in what is given to `written`, a name or a label that stands for `name`.
pub fn given_to(input: Input, written: &str, name: NameKind) -> Vec<Secret> {
    let Some((link, rest)) = link_after(input, written) else {
        return Vec::new();
    };
    if matches!(link, NameLink::Assigned | NameLink::Tight)
        && let Some(secrets) = below::values(input, written, rest, name)
    {
        return secrets;
    }
    let candidates = match link {
        NameLink::Element => Vec::from_iter(element_text(rest).map(|text| (text, Tie::Sure))),
        NameLink::Argument if quoted(rest).is_some() => strings_in_expression(rest, Tie::Likely),
        NameLink::Argument => Vec::new(),
        NameLink::Spaced => Vec::from_iter(spaced(input, written, rest)),
        NameLink::Assigned | NameLink::Tight => assigned(input, written, link, rest),
    };
    judge_all(input, candidates, name)
}

/// The values after `=` or `:`: an unquoted one, and the strings of an expression.
fn assigned<'a>(
    input: Input<'a>,
    name: &str,
    link: NameLink,
    rest: &'a str,
) -> Vec<(&'a str, Tie)> {
    let mut candidates = Vec::from_iter(bare(input, name, link, rest));
    let opens_expression = quoted(rest).is_some() || rest.starts_with(['(', '[', '{']);
    if opens_expression || !input.syntax.has_bare_values() {
        // After `if not password:` and `class Secret:` comes a block, not a value.
        let opens_block = input.after(name).starts_with(":\n");
        let direct = if opens_block { Tie::Likely } else { Tie::Sure };
        candidates.extend(strings_in_expression(rest, direct));
    }
    candidates
}

/// The password of SQL's `IDENTIFIED [WITH plugin] BY 'password'`, given its first word.
pub fn identified_by(input: Input, keyword: &str) -> Option<Secret> {
    let mut words = first_bytes(input.after(keyword), MAX_GAP_BYTES)
        .split_whitespace()
        .take(3);
    let by = words.find(|word| word.eq_ignore_ascii_case("by"))?;
    let rest = skip_white_space(input.after(by));
    if let Some((password, _)) = quoted(rest) {
        return judge(input, password, NameKind::Password, Tie::Sure);
    }
    // Oracle takes it bare, but prose has these words too.
    let word = word_until(rest, MAX_GAP_BYTES, b";\"'`,");
    let is_statement = by == "BY" || contains_any(input.line_before(keyword), "create alter grant");
    let tie = if is_statement { Tie::Likely } else { Tie::Near };
    judge(input, word, NameKind::Password, tie)
}

/// The text of an XML element, given what follows its opening tag.
pub fn element_text(rest: &str) -> Option<&str> {
    let rest = skip_white_space(rest);
    if let Some(data) = rest.strip_prefix("<![CDATA[") {
        return Some(prefix_while(data, MAX_VALUE_BYTES, |byte| byte != b']').trim());
    }
    let text = prefix_while(rest, MAX_VALUE_BYTES, |byte| byte != b'<');
    let content = text.trim_end().trim_matches('"');
    if rest[text.len()..].starts_with("</") && !content.contains('\n') {
        Some(content)
    } else {
        None
    }
}

/// The value that only a space parts from its name.
fn spaced<'a>(input: Input<'a>, name: &str, rest: &'a str) -> Option<(&'a str, Tie)> {
    /// Settings of Redis and OpenLDAP that take a password.
    const DIRECTIVES: WordList = WordList("requirepass masterauth rootpw bindpw");
    if let Some((content, _)) = quoted(rest) {
        // In prose, backticks hold the names of things.
        let tie = if rest.starts_with('`') {
            Tie::Near
        } else {
            Tie::Sure
        };
        return Some((content, tie));
    }
    let word = word_until(rest, MAX_VALUE_BYTES, b"\"'`\\;");
    let before = input.line_before(name).trim();
    let ends_line = first_line(input.after(word)).trim().is_empty();
    let is_directive = DIRECTIVES.has_any_case(name) && before.is_empty();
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
fn bare<'a>(input: Input<'a>, name: &str, link: NameLink, text: &'a str) -> Option<(&'a str, Tie)> {
    if starts_with_chain(text) {
        return None;
    }
    let before = input.before(name);
    if before.ends_with("${") {
        let default = word_until(text, MAX_VALUE_BYTES, b"}");
        return Some((default.strip_prefix('-').unwrap_or(default), Tie::Likely));
    }
    if input.syntax.has_bare_values() {
        bare_setting(link, text, before.ends_with(['?', '&']))
    } else {
        bare_in_code(input, name, link, text)
    }
}

/// Whether text starts with a long chain of `name=name=`. That is no value, and must not be read
/// again for each of its links.
fn starts_with_chain(text: &str) -> bool {
    const MAX_LINKS: usize = 4;
    let in_chain = |byte: &u8| byte.is_ascii_graphic() && !b"&;,\"'<".contains(byte);
    let chain = text.bytes().take(MAX_VALUE_BYTES).take_while(in_chain);
    let mut links = chain.filter(|byte| b"=:".contains(byte));
    links.nth(MAX_LINKS).is_some()
}

/// A value in a format such as YAML, INI or a shell script, where quotes are optional.
fn bare_setting(link: NameLink, text: &str, is_in_query: bool) -> Option<(&str, Tie)> {
    let text = without_yaml_properties(text);
    let stops: &[u8] = if is_in_query { b"\"'`\\&" } else { b"\"'`\\" };
    let written = word_until(text, MAX_VALUE_BYTES, stops);
    let after = first_line(&text[written.len()..]).trim_start();
    let mut word = written.trim_end_matches([',', ';', '.']);
    if !word.contains(['{', '[']) {
        word = word.trim_end_matches(['}', ']']);
    }
    let is_alias_or_tag = link != NameLink::Tight && word.starts_with(['*', '&', '!', '|', '>']);
    if (is_alias_or_tag || word.contains('(')) && !value::is_random(word) {
        return None;
    }
    let is_whole = link == NameLink::Tight || after.is_empty() || after.starts_with('#');
    Some((word, if is_whole { Tie::Sure } else { Tie::Likely }))
}

/// Skips the `&anchor` or `!!str` before a YAML value.
fn without_yaml_properties(text: &str) -> &str {
    if !text.starts_with('&') && !text.starts_with("!!") {
        return text;
    }
    const MAX_PROPERTY_BYTES: usize = 80;
    let property = word_until(text, MAX_PROPERTY_BYTES, b"");
    text[property.len()..].strip_prefix(' ').unwrap_or(text)
}

/// A value in source or prose, where a bare word is more often a variable.
fn bare_in_code<'a>(
    input: Input<'a>,
    name: &str,
    link: NameLink,
    text: &'a str,
) -> Option<(&'a str, Tie)> {
    let stops = b"\"'`\\,;&<>()[]{}";
    let written = word_until(text, MAX_VALUE_BYTES, stops);
    let rest = &text[written.len()..];
    let word = written.trim_end_matches('.');
    let is_expression = rest.starts_with(['(', '[', '{', '<']) || word.contains("::");
    if is_expression || is_member(word) || !(value::is_mixed(word) || value::is_random(word)) {
        return None;
    }
    let is_environment_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    if link == NameLink::Tight
        && (is_environment_variable || name.starts_with('-'))
        && !rest.starts_with([',', ')'])
    {
        return Some((word, Tie::Sure));
    }
    let is_long = link == NameLink::Tight || word.len() >= 20;
    let is_literal = input.syntax == Syntax::Text || input.is_in_string(word);
    if is_literal || (is_long && value::is_random(word)) {
        return Some((word, Tie::Likely));
    }
    Some((word, Tie::Near))
}

/// Whether a word starts a member access, as in `config.token` or `$this->token`.
fn is_member(word: &str) -> bool {
    word.ends_with('-')
        || word
            .split_once('.')
            .is_some_and(|(owner, _)| !value::is_random(owner))
}
