//! The parts of a URL that are safe to show.

use ureq::http::Uri;

/// A URL's host and port in lower case, without any credential.
pub fn host_of(url: &str) -> Option<String> {
    let url: Uri = url.parse().ok()?;
    let host = url.authority()?.as_str().rsplit('@').next()?;
    Some(host.to_lowercase())
}

/// A URL without its user information and its query, either of which may hold a key.
pub(super) fn loggable(url: &str) -> String {
    let parsed: Uri = url.parse().unwrap_or_default();
    let scheme = parsed.scheme_str().unwrap_or_default();
    let host = host_of(url).unwrap_or_default();
    format!("{scheme}://{host}{}", parsed.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logged_url_has_no_user_and_no_query() {
        assert_eq!(
            loggable("https://me:word@A.test:8/v1/x?key=k#f"),
            "https://a.test:8/v1/x"
        );
    }
}
