//! Secrets known by their place: after a secret-like name, in a URL, in a header.

use super::name::{self, Name};
use super::{Secret, is_listed, is_withheld, prefix_while, value};
use crate::change::{file_name, is_source_path};
use crate::finding::Confidence;

/// How a file writes its literals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Source, prose, or not known: a bare word is a variable.
    Code,
    /// A bare word is a value.
    Config,
    /// Translations: the value of `password` is the word for it.
    Messages,
}

impl Syntax {
    pub fn of(path: &str) -> Self {
        const CONFIG: &str =
            "bash cfg cnf conf dockerfile env ini properties service sh yaml yml zsh";
        const MESSAGES: &str =
            "i18n l10n lang langs languages locale locales messages translations";
        let is_config = |part| is_listed(CONFIG, part);
        let name = file_name(path);
        if is_withheld(path) {
            Self::Config
        } else if path.split(['/', '_', '.']).any(|part| is_listed(MESSAGES, part)) {
            Self::Messages
        } else if name.rsplit('.').take(1).any(is_config)
            || (!is_source_path(path) && name.split('.').any(is_config))
        {
            Self::Config
        } else {
            Self::Code
        }
    }
}

pub const HEADER_KIND: &str = "authorization token";
const NAME_LIMIT: usize = 64;
const VALUE_LIMIT: usize = 8192;

/// The literal given to the name that has a keyword at `keyword`, and how far the text was read.
pub fn after_name(text: &str, keyword: usize, syntax: Syntax) -> (Option<Secret>, usize) {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    let end = keyword + prefix_while(&text[keyword..], NAME_LIMIT, in_name).len();
    let earlier = text[..keyword].bytes().rev().take(NAME_LIMIT);
    let mut start = keyword - earlier.take_while(|&byte| in_name(byte) || byte == b'.').count();
    start += usize::from(start < keyword && text[..start].ends_with('\\'));
    let written = &text[start..end];
    let found = link(&text[..start], written, &text[end..]).and_then(|(link, rest)| {
        let quoted = quoted(rest);
        let could_be_bare = matches!(link, Link::Assigned | Link::Tight | Link::Element);
        let name = (quoted.is_some() || could_be_bare).then(|| Name::of(written))??;
        let literal = quoted.or_else(|| bare(&text[..start], written, link, rest, syntax))?;
        Some((name, link, literal))
    });
    let Some((name, link, literal)) = found else { return (None, end) };
    let is_sure = literal.is_certain && link != Link::Argument && syntax != Syntax::Messages;
    let start = text.len() - literal.onwards.len();
    let range = start..start + literal.length;
    let value = &text[range.clone()];
    let confidence = match judge(name, value) {
        Strength::Strong => Some(Confidence::Medium),
        Strength::Quiet => None,
        Strength::Weak
            if is_sure || (literal.is_certain && value.is_ascii() && is_mixed(value)) =>
        {
            None
        }
        // A string or a query may hold an assignment of its own.
        _ => return (None, end),
    };
    (Some(Secret { range: range.clone(), kind: name.kind(), confidence }), range.end)
}

/// The password in `user:password@host`, where the authority begins at `start`.
pub fn in_url(text: &str, start: usize) -> Option<Secret> {
    let fits = |byte: u8| byte.is_ascii_graphic() && !b"/\"'`<>\\".contains(&byte);
    let authority = prefix_while(&text[start..], VALUE_LIMIT, fits);
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    let is_port = password.split(['?', '#', ',']).next().is_some_and(|port| {
        port.len() < password.len() && port.bytes().all(|byte| byte.is_ascii_digit())
    });
    if is_port || user.contains(['?', '#', '[']) {
        return None;
    }
    let is_local =
        ["localhost", "127.0.0.1", "example", ".test"].iter().any(|it| host.contains(it));
    let confidence = match judge(Name::Password, password) {
        Strength::None => return None,
        Strength::Strong => Some(Confidence::Medium),
        _ if password.len() >= 8 && is_mixed(password) && !value::is_example(password) => {
            Some(Confidence::Medium).filter(|_| !is_local && host.contains('.'))
        }
        _ => None,
    };
    let start = start + user.len() + 1;
    Some(Secret { range: start..start + password.len(), kind: "password", confidence })
}

/// The credentials that follow `Bearer ` or `Basic `, from `start`.
pub fn in_header(text: &str, start: usize) -> Option<Secret> {
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte);
    let token = prefix_while(&text[start..], usize::MAX, fits).trim_end_matches('.');
    (value::is_random(token) && !value::is_filler(token)).then(|| Secret {
        range: start..start + token.len(),
        kind: HEADER_KIND,
        confidence: Some(Confidence::Medium)
            .filter(|_| token.len() >= 20 && !value::is_example(token)),
    })
}

/// What joins a name to its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Link {
    /// `name = `, `name: `, `name => `
    Assigned,
    /// `name=`, `--name `
    Tight,
    /// `<name>`
    Element,
    /// `name(`, `"name", `, `name == `
    Argument,
}

/// Reads what follows a name, up to where its value would begin.
fn link<'a>(before: &str, name: &str, after: &'a str) -> Option<(Link, &'a str)> {
    let skip_spaces =
        |text: &'a str| &text[prefix_while(text, 80, |b| b" \t".contains(&b)).len()..];
    let closed = &after[prefix_while(after, 4, |byte| b"\\\"'`]".contains(&byte)).len()..];
    let rest = skip_spaces(closed);
    let (is_quoted, is_spaced) = (closed.len() < after.len(), rest.len() < closed.len());
    let operator = prefix_while(rest, 3, |byte| b"=:>!?(,".contains(&byte));
    let value = skip_spaces(&rest[operator.len()..]);
    // `name: &str = ` and `name string = `
    let after_type = |text: &'a str| {
        let in_type = |byte: u8| byte.is_ascii_alphanumeric() || b"&'[]<>?|_ ".contains(&byte);
        let rest = text[prefix_while(text, 24, in_type).len()..].strip_prefix("= ")?;
        quoted(rest).map(|_| (Link::Assigned, rest))
    };
    match operator {
        "=" if value.len() + 1 == after.len() => Some((Link::Tight, value)),
        ":" if before.ends_with("? ") || before.ends_with("? \"") || before.ends_with("? '") => {
            None
        }
        ":" => after_type(value).or(Some((Link::Assigned, value))),
        "=" | ":=" | "=>" | "?=" => Some((Link::Assigned, value)),
        ">" if before.ends_with('<') => Some((Link::Element, value)),
        "(" | "==" | "===" | "!=" | "!==" => Some((Link::Argument, value)),
        "," if is_quoted => Some((Link::Argument, value)),
        "" if is_quoted => Some((Link::Assigned, rest.strip_prefix("value=")?)),
        "" if is_spaced && before.ends_with("ENV ") => Some((Link::Assigned, rest)),
        "" if is_spaced && name.starts_with("--") => Some((Link::Tight, rest)),
        "" if is_spaced => after_type(rest),
        _ => None,
    }
    .filter(|&(link, value)| link != Link::Tight || !operator.is_empty() || starts_mixed(value))
}

struct Literal<'a> {
    /// The text from the value's first byte on.
    onwards: &'a str,
    length: usize,
    /// False for a bare word that could be a variable.
    is_certain: bool,
}

fn quoted(text: &str) -> Option<Literal<'_>> {
    let text = &text[prefix_while(text, 1, |byte| b"bruL@".contains(&byte)).len()..];
    let quotes = ["\"\"\"", "\"", "'", "`", "\\\""];
    let quote = quotes.into_iter().find(|quote| text.starts_with(quote))?;
    let onwards = &text[quote.len()..];
    let bytes = onwards.as_bytes();
    let mut length = 0;
    while !bytes.get(length..)?.starts_with(quote.as_bytes()) {
        match bytes.get(length).filter(|_| length < VALUE_LIMIT)? {
            b'\n' => return None,
            b'\\' if bytes.get(length + 1) != Some(&b'\n') => length += 2,
            _ => length += 1,
        }
    }
    // In `"password=" + input + "&x"` the quote closes a string, and code follows it.
    let is_code =
        onwards.starts_with([' ', ',', ')', ';', '.']) || onwards[..length].ends_with('+');
    (!is_code || value::is_random(&onwards[..length])).then_some(Literal {
        onwards,
        length,
        is_certain: true,
    })
}

fn bare<'a>(
    before: &str,
    name: &str,
    link: Link,
    text: &'a str,
    syntax: Syntax,
) -> Option<Literal<'a>> {
    // A chain of `name=name=` is no value, and must not be read again for each of its links.
    let links =
        text.bytes().take_while(|byte| byte.is_ascii_graphic() && !b"&;,\"'<".contains(byte));
    if links.take(VALUE_LIMIT).filter(|byte| b"=:".contains(byte)).nth(4).is_some() {
        return None;
    }
    let is_config = syntax == Syntax::Config;
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    let in_query = before.ends_with(['?', '&']);
    let stops: &[u8] = match link {
        Link::Element => b"<\"\\",
        _ if is_config && in_query => b"\"'`\\&",
        _ if is_config => b"\"'`\\",
        _ => b"\"'`\\,;&<>()[]{}",
    };
    let word = prefix_while(text, VALUE_LIMIT, |byte| byte > b' ' && !stops.contains(&byte));
    let rest = &text[word.len()..];
    let word = word.trim_end_matches([',', ';', '.']);
    let literal = |is_certain| Some(Literal { onwards: text, length: word.len(), is_certain });
    if link == Link::Element {
        literal(true).filter(|_| rest.starts_with("</"))
    } else if is_config {
        let after = prefix_while(rest, 80, |byte| byte != b'\n').trim_start();
        let is_whole = link == Link::Tight || after.is_empty() || after.starts_with('#');
        // YAML's anchors, aliases, tags and block markers, and calls in an embedded script.
        let is_syntax = word.starts_with(['*', '&', '!', '|', '>']) || word.contains('(');
        literal(is_whole && !is_syntax)
    } else if rest.starts_with(['(', '[', '{', '<']) || word.contains("::") || is_member(word) {
        None
    } else {
        let is_setting = link == Link::Tight && (is_variable || name.starts_with("--"));
        let is_certain = is_setting && !rest.starts_with([',', ')']) && is_mixed(word);
        let could_be_constant = link != Link::Tight && word.len() < 20;
        literal(is_certain).filter(|_| is_mixed(word) && !could_be_constant)
    }
}

/// `config.token`, `$this->token`
fn is_member(word: &str) -> bool {
    word.ends_with('-') || word.split_once('.').is_some_and(|(owner, _)| !value::is_random(owner))
}

enum Strength {
    Strong,
    /// Random, but an example or under a vague name.
    Quiet,
    /// A secret only if it is certainly a literal.
    Weak,
    None,
}

fn judge(name: Name, value: &str) -> Strength {
    const NOT_SECRETS: &str = "true false null none nil yes off undefined string str text hidden \
        required optional empty unset inherit write read auto bool boolean number unknown";
    let is_other = value::is_filler(value) || value::is_reference(value) || value::is_digest(value);
    let is_other = is_other || value::is_version(value);
    if value.len() < 4 || is_other || name::is_label(value) || is_listed(NOT_SECRETS, value) {
        return Strength::None;
    }
    let is_outright = matches!(name, Name::Password | Name::Secret);
    if value::is_uuid(value) {
        return if is_outright { Strength::Quiet } else { Strength::None };
    }
    match name {
        Name::Vague if value::is_hex(value) || value.len() < 20 => Strength::None,
        Name::Vague if value::is_random(value) => Strength::Quiet,
        _ if value::is_random(value) && value::is_example(value) => Strength::Quiet,
        _ if value::is_random(value) => Strength::Strong,
        _ if value.contains(' ') && !is_passphrase(name, value) => Strength::None,
        _ if is_outright && !is_capitalised_word(value) => Strength::Weak,
        Name::Token if value.len() >= 8 && is_mixed(value) => Strength::Weak,
        _ => Strength::None,
    }
}

/// A few lower-case words, none of which a message about a password would use.
fn is_passphrase(name: Name, value: &str) -> bool {
    const PROSE: &str = "a an the is are be to of for in not no or and must required invalid";
    name == Name::Password
        && value.split(' ').count() >= 4
        && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
        && !value.split(' ').any(|word| is_listed(PROSE, word))
}

/// A label in any language: `Passwort`, `Пароль`, `密码`.
fn is_capitalised_word(value: &str) -> bool {
    let word = value.trim_end_matches(':');
    word.chars().all(char::is_alphabetic)
        && !word.starts_with(char::is_lowercase)
        && !word.chars().skip(1).any(char::is_uppercase)
}

fn is_mixed(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Tells `--password s3cret` from `--password sets the password`.
fn starts_mixed(text: &str) -> bool {
    is_mixed(prefix_while(text, 80, |byte| byte > b' '))
}
