//! Passwords that code passes by position: `smtp.login(user, "…")`, `connect(host, user, "…")`.

use super::input::Input;
use super::judge::{Tie, judge};
use super::literal::{quoted, strings_in_expression};
use super::name::NameKind;
use super::secret::Secret;
use super::slices::{
    MAX_BLANK_BYTES, MAX_GAP_BYTES, ends_with_any, prefix_while, skip, skip_white_space,
    suffix_while,
};

/// The name of such a function has one of these in it.
pub const KEYWORDS: &str = "login logon signin auth credential connect mysqli pdo dialer";

/// The secrets among the arguments, if the word that has `keyword` in it is called.
pub fn arguments(input: Input, keyword: &str) -> Vec<Secret> {
    const MAX_ENDING_BYTES: usize = 30;
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let ending = prefix_while(input.after(keyword), MAX_ENDING_BYTES, in_name);
    let after = input.after(ending);
    // `auth=("user", "password")`
    let is_tuple = keyword == "auth" && after.starts_with([' ', '=']);
    let list = if is_tuple {
        skip(after, " = ".len(), b" =")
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
        && let Some(secret) = judge(input, password, NameKind::Password, Tie::Sure)
    {
        secrets.push(secret);
    }
    // Any string after the first argument may be a password too.
    for (value, _) in strings_in_expression(list, Tie::Near) {
        let before = suffix_while(input.before(value), MAX_BLANK_BYTES, |byte| {
            b" \t\n\"',".contains(&byte)
        });
        if before.contains(',')
            && let Some(secret) = judge(input, value, NameKind::Password, Tie::Likely)
        {
            secrets.push(secret.unreported());
        }
    }
    secrets
}

/// The second argument, if it is a string and the last.
fn second_of_two(arguments: &str) -> Option<&str> {
    let first = prefix_while(arguments, MAX_GAP_BYTES, |byte| !b",()".contains(&byte));
    let second = skip_white_space(arguments[first.len()..].strip_prefix(',')?);
    let (password, rest) = quoted(second)?;
    if skip(rest, MAX_GAP_BYTES, b" \t\n,").starts_with(')') {
        Some(password)
    } else {
        None
    }
}

/// Whether a scheme comes before the keyword, as in `HTTPBasicAuth` or `NetworkCredential`.
fn has_scheme(input: Input, keyword: &str) -> bool {
    ends_with_any(
        input.before(keyword),
        &["Basic", "basic", "basic_", "Digest", "Network"],
    )
}
