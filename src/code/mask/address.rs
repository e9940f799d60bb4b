//! Credentials in URLs, database addresses, connection strings and HTTP headers.

use super::input::Input;
use super::judge::{Tie, judge, judge_login};
use super::literal::MAX_VALUE_BYTES;
use super::name::NameKind;
use super::secret::{Secret, reported_if};
use super::slices::{
    MAX_GAP_BYTES, contains_any, first_bytes, last_bytes, prefix_while, starts_with_any,
    suffix_while, word_until,
};
use super::value;
use crate::code::finding::Confidence;

/// The kind of secret that follows `Bearer` or `Basic`.
pub const HEADER_KIND: &str = "authorization token";
/// The kind of secret that [`telegram_token`] finds.
pub const TELEGRAM_KIND: &str = "Telegram bot token";
const MAX_URL_BYTES: usize = 2048;

/// The secrets of the URL whose `://` is `separator`.
pub fn in_url(input: Input, separator: &str) -> Vec<Secret> {
    let url = prefix_while(input.after(separator), MAX_URL_BYTES, is_in_address);
    let url = url.split("://").next().unwrap_or(url);
    let mut secrets = in_login(input, url);
    let (location, query) = url.split_once('?').unwrap_or((url, &url[url.len()..]));
    let parameters = query.split('&');
    secrets.extend(parameters.filter_map(|parameter| in_parameter(input, parameter)));
    if is_own_credential(location, input.line_before(separator)) {
        let segments = location.split(['/', ':', ')', ',']).skip(1);
        secrets.extend(segments.filter_map(|segment| in_segment(input, segment)));
    }
    secrets
}

fn is_in_address(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`<>\\".contains(&byte)
}

/// Whether an address is itself the credential, as that of a webhook or of some APIs is.
fn is_own_credential(location: &str, line_before: &str) -> bool {
    const HINTS: &str = "hook infura alchemy quiknode hc-ping /bot token secret";
    const MAX_LABEL_BYTES: usize = 40;
    contains_any(location, HINTS) || contains_any(last_bytes(line_before, MAX_LABEL_BYTES), "hook")
}

/// The secret that one segment of such an address is, if it is long and random.
fn in_segment(input: Input, segment: &str) -> Option<Secret> {
    const MIN_BYTES: usize = 20;
    if segment.len() < MIN_BYTES || !(value::is_uuid(segment) || value::is_scrambled(segment)) {
        return None;
    }
    judge(input, segment, NameKind::Key, Tie::Likely).map(Secret::unreported)
}

/// The password of `user:password@host`, or a token in the user's place.
fn in_login(input: Input, url: &str) -> Vec<Secret> {
    let Some((login, host)) = login_and_host(url) else {
        return Vec::new();
    };
    let (user, password) = login
        .split_once(':')
        .unwrap_or((login, &login[login.len()..]));
    // Without a dot, the host is a container beside this one, unless the file is one of secrets.
    let is_remote = host.contains('.') || input.syntax.holds_secrets();
    let address = if is_remote { host } else { "localhost" };
    let mut secrets = Vec::from_iter(judge_login(input, password, address));

    let user_is_token = value::is_scrambled(user)
        || value::is_uuid(user)
        || (password.is_empty() && value::is_strong_password(user));
    if user_is_token && let Some(token) = judge(input, user, NameKind::Token, Tie::Likely) {
        // Beside a password it is an id, and Sentry's key is meant to be shipped to browsers.
        let is_public = !secrets.is_empty() || host.contains("sentry");
        secrets.push(if is_public { token.unreported() } else { token });
    }
    secrets
}

/// Splits a URL at its `@`. People leave a password's `/` unescaped, so it may come after one.
fn login_and_host(url: &str) -> Option<(&str, &str)> {
    let authority = url.split('/').next()?;
    let (login, rest) = match authority.rfind('@') {
        Some(at) => (&url[..at], &url[at + 1..]),
        None => url.split_once('@')?,
    };
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let first_part = password.split(['/', '?', '#', ',']).next()?;
    let is_port = first_part.len() < password.len()
        && first_part.bytes().all(|byte| byte.is_ascii_digit())
        && !value::is_scrambled(password);
    let is_path = password.contains('/') && (password.ends_with('/') || !value::is_mixed(password));
    if user.contains(['/', '?', '#', '[']) || is_port || (is_path && !value::is_random(password)) {
        return None;
    }
    Some((login, rest.split('/').next()?))
}

/// The parameters that sign a URL. Those with a secret's name are found by that name.
fn in_parameter(input: Input, parameter: &str) -> Option<Secret> {
    let (name, rest) = parameter.split_once('=')?;
    let value = prefix_while(rest, MAX_URL_BYTES, |byte| !b"),;#".contains(&byte));
    let name = name.trim_start_matches("amp;").to_ascii_lowercase();
    if name == "key" {
        judge(input, value, NameKind::Key, Tie::Likely)
    } else if !value::is_random(value) {
        None
    } else if name == "sig" {
        judge(input, value, NameKind::Token, Tie::Likely)
    } else if name.ends_with("signature") || ["code", "appid", "sas"].contains(&name.as_str()) {
        judge(input, value, NameKind::Token, Tie::Likely).map(Secret::unreported)
    } else {
        None
    }
}

/// The password before an `@` in an address with no scheme: Go's `user:password@tcp(host)`,
/// Oracle's `user/password@host`, and the like.
pub fn before_at(input: Input, at: &str) -> Option<Secret> {
    let login = suffix_while(input.before(at), MAX_GAP_BYTES, is_in_address);
    if !login.contains([':', '/']) || login.contains("://") {
        return None;
    }
    let host = prefix_while(input.after(at), MAX_GAP_BYTES, is_in_address);
    if host.is_empty() || host.contains('@') {
        return None;
    }
    if starts_with_any(host, &["tcp(", "unix(", "cloudsql("]) {
        // In `dsn:=app:password` and `DSN=app:password`, the user starts after the `=`.
        let login = login.split_once(":=").map_or(login, |(_, login)| login);
        return judge_login(input, login.split_once(':')?.1, host);
    }
    if host.starts_with(['/', '('])
        && let Some((_, password)) = login.rsplit_once(':')
    {
        return judge(input, password, NameKind::Password, Tie::Likely);
    }
    let line = input.line_before(at);
    let is_oracle = contains_any(line, "oracle sqlplus sqlldr expdp impdp rman")
        || line
            .trim_start()
            .to_ascii_lowercase()
            .starts_with("connect ")
        || host.contains(":1521");
    if is_oracle && let Some((_, password)) = login.split_once('/') {
        return judge_login(input, password, host);
    }
    let (_, password) = login.rsplit_once(':').or_else(|| login.split_once('/'))?;
    judge(input, password, NameKind::Password, Tie::Near)
}

/// The value of `Password=` in a connection string, such as ADO.NET's, ODBC's, JDBC's or libpq's.
pub fn in_connection_string(input: Input, name: &str) -> Option<Secret> {
    const MAX_FIELDS_BYTES: usize = 400;
    let rest = input.after(name).strip_prefix('=')?;
    let before = input.line_before(name);
    let fields = last_bytes(before, MAX_GAP_BYTES).to_owned()
        + first_bytes(input.line_of(rest), MAX_FIELDS_BYTES);
    let is_connection = contains_any(
        &fields,
        "server= host= source= database= dbname= uid= jdbc: ssl=",
    );
    if !is_connection || input.is_in_code(name) || before.ends_with(", ") {
        return None;
    }
    let password = if let Some(braced) = rest.strip_prefix('{') {
        let password = word_until(braced, MAX_GAP_BYTES, b"}");
        // Without a password's looks, it is a template's variable.
        if !value::is_strong_password(password) && !value::is_scrambled(password) {
            return None;
        }
        password
    } else if before.ends_with(['?', '&']) {
        word_until(rest, MAX_VALUE_BYTES, b"\"'`\\<&")
    } else {
        word_until(rest, MAX_VALUE_BYTES, b"\"'`\\<;,")
    };
    judge_login(input, password, &fields)
}

/// The credentials that follow `scheme`, such as `Bearer ` or `Basic `.
pub fn in_header(input: Input, scheme: &str) -> Option<Secret> {
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte);
    let token = prefix_while(input.after(scheme), usize::MAX, fits).trim_end_matches('.');
    let is_login = || value::decoded_text(token).is_some_and(|text| text.contains(':'));
    let is_token = value::is_random(token) || (token.len() >= 12 && is_login());
    if !is_token || value::is_filler(token) {
        return None;
    }
    let is_real = token.len() >= 20 && value::is_random(token) && !value::is_example(token);
    let confidence = reported_if(is_real, Confidence::Medium);
    Some(Secret {
        range: input.range_of(token),
        kind: HEADER_KIND,
        confidence,
    })
}

/// A Telegram bot's token, known by its middle: the bot's number, `:AA` and 33 more characters.
pub fn telegram_token(input: Input, middle: &str) -> Option<Secret> {
    const MAX_BOT_DIGITS: usize = 12;
    let bot = suffix_while(input.before(middle), MAX_BOT_DIGITS, |byte| {
        byte.is_ascii_digit()
    });
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let rest = prefix_while(input.after(middle), MAX_GAP_BYTES, fits);
    if middle != ":AA"
        || bot.len() < 8
        || !(32..=34).contains(&rest.len())
        || value::is_filler(rest)
    {
        return None;
    }
    let is_real = value::is_random(rest) && !value::is_example(rest) && !value::is_example(bot);
    let range = input.range_of(bot).start..input.range_of(rest).end;
    let confidence = reported_if(is_real, Confidence::High);
    Some(Secret {
        range,
        kind: TELEGRAM_KIND,
        confidence,
    })
}
