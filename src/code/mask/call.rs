//! Passwords that code passes by position: `smtp.login(user, "…")`, `connect(host, user, "…")`.

use super::Secret;
use super::input::{Input, prefix_while, skip, suffix_while};
use super::judge::{Tie, judge};
use super::literal::{quoted, strings_in_expression};
use super::name::Name;

/// The name of such a function has one of these in it.
pub const KEYWORDS: &str = "login logon signin auth credential connect mysqli pdo dialer";

/// The secrets among the arguments, if the word that has `keyword` in it is called.
pub fn arguments(input: Input, keyword: &str) -> Vec<Secret> {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let ending = prefix_while(input.after(keyword), 30, in_name);
    let after = input.after(ending);
    // `auth=("user", "password")`
    let is_tuple = keyword == "auth" && after.starts_with([' ', '=']);
    let list = if is_tuple {
        skip(after, 3, b" =")
    } else {
        after
    };
    // What `authorize` and `author` are given is no password.
    if !list.starts_with('(') || ending.starts_with("or") {
        return Vec::new();
    }
    let mut secrets = Vec::new();
    // `auth("admin", "editor")` may as well list roles, so only a sure login hides a plain word.
    let is_login = is_tuple || keyword.eq_ignore_ascii_case("login") || has_scheme(input, keyword);
    if is_login
        && ending.is_empty()
        && let Some(password) = second_of_two(&list[1..])
    {
        secrets.extend(judge(input, password, Name::Password, Tie::Sure));
    }
    for (value, _) in strings_in_expression(list, Tie::Near) {
        let before = suffix_while(input.before(value), 80, |byte| b" \t\n\"',".contains(&byte));
        if before.contains(',') {
            secrets.extend(judge(input, value, Name::Password, Tie::Likely).map(Secret::quiet));
        }
    }
    secrets
}

/// The second argument, if it is a string and the last.
fn second_of_two(arguments: &str) -> Option<&str> {
    let first = prefix_while(arguments, 200, |byte| !b",()".contains(&byte));
    let second = skip(arguments[first.len()..].strip_prefix(',')?, 200, b" \t\n");
    let (password, rest) = quoted(second)?;
    if skip(rest, 200, b" \t\n,").starts_with(')') {
        Some(password)
    } else {
        None
    }
}

/// `HTTPBasicAuth`, `basic_auth`, `NetworkCredential`
fn has_scheme(input: Input, keyword: &str) -> bool {
    let before = input.before(keyword);
    ["Basic", "basic", "basic_", "Digest", "Network"]
        .iter()
        .any(|scheme| before.ends_with(scheme))
}
