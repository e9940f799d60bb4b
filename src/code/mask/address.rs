//! Credentials in URLs, database addresses, connection strings and HTTP headers.

use super::input::{Input, first_bytes, has_any, last_bytes, prefix_while, suffix_while};
use super::judge::{Tie, judge, judge_login};
use super::literal::VALUE_LIMIT;
use super::name::Name;
use super::{Secret, value};
use crate::code::finding::Confidence;

pub const HEADER_KIND: &str = "authorization token";
const URL_LIMIT: usize = 2048;

/// The secrets of the URL whose `://` is `separator`.
pub fn in_url(input: Input, separator: &str) -> Vec<Secret> {
    let in_url = |byte: u8| byte.is_ascii_graphic() && !b"\"'`<>\\".contains(&byte);
    let url = prefix_while(input.after(separator), URL_LIMIT, in_url);
    let url = url.split("://").next().unwrap_or(url);
    let mut secrets = in_login(input, url);
    let (location, query) = url.split_once('?').unwrap_or((url, &url[url.len()..]));
    secrets.extend(
        query
            .split('&')
            .filter_map(|parameter| in_parameter(input, parameter)),
    );

    // The address of a webhook, or of some APIs, is itself the credential.
    const HINTS: &str = "hook infura alchemy quiknode hc-ping /bot token secret";
    if has_any(location, HINTS) || has_any(last_bytes(input.line_before(separator), 40), "hook") {
        for segment in location.split(['/', ':', ')', ',']).skip(1) {
            if segment.len() >= 20 && (value::is_uuid(segment) || value::is_scrambled(segment)) {
                secrets.extend(judge(input, segment, Name::Key, Tie::Likely).map(Secret::quiet));
            }
        }
    }
    secrets
}

/// The password of `user:password@host`, or a token in the user's place.
fn in_login(input: Input, url: &str) -> Vec<Secret> {
    let Some((login, host)) = login_and_host(url) else {
        return Vec::new();
    };
    let (user, password) = login
        .split_once(':')
        .unwrap_or((login, &login[login.len()..]));
    let mut secrets = Vec::new();
    // Without a dot, the host is a container beside this one, unless the file is one of secrets.
    let is_remote = host.contains('.') || input.syntax.holds_secrets();
    secrets.extend(judge_login(
        input,
        password,
        if is_remote { host } else { "localhost" },
    ));
    if value::is_scrambled(user)
        || value::is_uuid(user)
        || (password.is_empty() && value::is_strong_password(user))
    {
        // Beside a password it is an id, and Sentry's key is meant to be shipped to browsers.
        let is_public = !secrets.is_empty() || host.contains("sentry");
        let token = judge(input, user, Name::Token, Tie::Likely);
        secrets.extend(if is_public {
            token.map(Secret::quiet)
        } else {
            token
        });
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
    let value = prefix_while(rest, URL_LIMIT, |byte| !b"),;#".contains(&byte));
    let name = name.trim_start_matches("amp;").to_ascii_lowercase();
    if name == "key" {
        judge(input, value, Name::Key, Tie::Likely)
    } else if !value::is_random(value) {
        None
    } else if name == "sig" {
        judge(input, value, Name::Token, Tie::Likely)
    } else if name.ends_with("signature") || ["code", "appid", "sas"].contains(&name.as_str()) {
        judge(input, value, Name::Token, Tie::Likely).map(Secret::quiet)
    } else {
        None
    }
}

/// The password before an `@` in an address with no scheme: Go's `user:password@tcp(host)`,
/// Oracle's `user/password@host`, and the like.
pub fn before_at(input: Input, at: &str) -> Option<Secret> {
    let in_address = |byte: u8| byte.is_ascii_graphic() && !b"\"'`<>\\".contains(&byte);
    let login = suffix_while(input.before(at), 200, in_address);
    if !login.contains([':', '/']) || login.contains("://") {
        return None;
    }
    let host = prefix_while(input.after(at), 200, in_address);
    if host.is_empty() || host.contains('@') {
        return None;
    }
    if ["tcp(", "unix(", "cloudsql("]
        .iter()
        .any(|network| host.starts_with(network))
    {
        // In `dsn:=app:password` and `DSN=app:password`, the user starts after the `=`.
        let login = login.split_once(":=").map_or(login, |(_, login)| login);
        return judge_login(input, login.split_once(':')?.1, host);
    }
    if host.starts_with(['/', '('])
        && let Some((_, password)) = login.rsplit_once(':')
    {
        return judge(input, password, Name::Password, Tie::Likely);
    }
    let line = input.line_before(at);
    let is_oracle = has_any(line, "oracle sqlplus sqlldr expdp impdp rman")
        || line
            .trim_start()
            .to_ascii_lowercase()
            .starts_with("connect ")
        || host.contains(":1521");
    if is_oracle && let Some((_, password)) = login.split_once('/') {
        return judge_login(input, password, host);
    }
    let (_, password) = login.rsplit_once(':').or_else(|| login.split_once('/'))?;
    judge(input, password, Name::Password, Tie::Near)
}

/// The value of `Password=` in a connection string, such as ADO.NET's, ODBC's, JDBC's or libpq's.
pub fn in_connection_string(input: Input, name: &str) -> Option<Secret> {
    let rest = input.after(name).strip_prefix('=')?;
    let before = input.line_before(name);
    let fields = last_bytes(before, 200).to_owned() + first_bytes(input.line_of(rest), 400);
    let is_connection = has_any(
        &fields,
        "server= host= source= database= dbname= uid= jdbc: ssl=",
    );
    if !is_connection || input.is_in_code(name) || before.ends_with(", ") {
        return None;
    }
    let password = match rest.strip_prefix('{') {
        Some(braced) => {
            let password = prefix_while(braced, 200, |byte| byte > b' ' && byte != b'}');
            // Without a password's looks, it is a template's variable.
            Some(password).filter(|it| value::is_strong_password(it) || value::is_scrambled(it))?
        }
        None => {
            let stops: &[u8] = if before.ends_with(['?', '&']) {
                b"\"'`\\<&"
            } else {
                b"\"'`\\<;,"
            };
            prefix_while(rest, VALUE_LIMIT, |byte| {
                byte > b' ' && !stops.contains(&byte)
            })
        }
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
    let confidence = if is_real {
        Some(Confidence::Medium)
    } else {
        None
    };
    Some(Secret {
        range: input.range_of(token),
        kind: HEADER_KIND,
        confidence,
    })
}

/// A Telegram bot's token, known by its middle: the bot's number, `:AA` and 33 more characters.
pub fn telegram_token(input: Input, middle: &str) -> Option<Secret> {
    let bot = suffix_while(input.before(middle), 12, |byte| byte.is_ascii_digit());
    let fits = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let rest = prefix_while(input.after(middle), 40, fits);
    if middle != ":AA" || bot.len() < 8 || !(32..=34).contains(&rest.len()) {
        return None;
    }
    let is_real = value::is_random(rest) && !value::is_example(rest) && !value::is_example(bot);
    let range = input.range_of(bot).start..input.range_of(rest).end;
    let confidence = if is_real {
        Some(Confidence::High)
    } else {
        None
    };
    let secret = Secret {
        range,
        kind: TELEGRAM_KIND,
        confidence,
    };
    if value::is_filler(rest) {
        None
    } else {
        Some(secret)
    }
}

pub const TELEGRAM_KIND: &str = "Telegram bot token";
