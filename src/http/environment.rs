//! Reads the variables that name servers, proxies and keys.

/// A function that reads a variable, such as [`variable`]. Tests pass one of their own.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The trimmed value of one of this process's variables, or `None` if it is unset or blank.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    let value = value.trim();
    if value.is_empty() {
        return None;
    }
    Some(value.to_owned())
}
