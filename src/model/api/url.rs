//! Turns the ways in which users write a model's server into a base URL.

use std::net::{IpAddr, Ipv6Addr};

use ureq::http::Uri;

const OLLAMA_PORT: u16 = 11434;

/// How a provider's own clients write a server.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum UrlForm {
    /// The whole base URL, as in `https://host/v1`.
    Whole,
    /// The URL without its `/v1`.
    Anthropic,
    /// The URL without its `/v1beta/openai`.
    Gemini,
    /// `[SCHEME://][HOST][:PORT][/PATH]`, without the `/v1`.
    Ollama,
}

impl UrlForm {
    /// Completes the URL of `--base-url`. It is taken as whole, but Anthropic's may lack the `/v1`.
    pub fn complete_given(self, url: &str) -> String {
        match self {
            Self::Anthropic => ending_in(url, &["/v1"]),
            Self::Whole | Self::Gemini | Self::Ollama => url.to_owned(),
        }
    }

    /// The base URL that a variable's value stands for.
    pub fn base_url(self, value: &str) -> Option<String> {
        let url = match self {
            Self::Whole => value.to_owned(),
            Self::Anthropic => ending_in(value, &["/v1"]),
            Self::Gemini => ending_in(value, &["/v1beta", "/openai"]),
            Self::Ollama => ending_in(&ollama_url(value)?, &["/v1"]),
        };
        web_url(&url)
    }
}

/// The URL without its last slash, if it is an http or https one with a host.
pub(super) fn web_url(url: &str) -> Option<String> {
    let parsed: Uri = url.parse().ok()?;
    if !matches!(parsed.scheme_str(), Some("http" | "https")) || parsed.host()?.is_empty() {
        return None;
    }
    Some(url.trim_end_matches('/').into())
}

/// The URL with `path` added to its path. A query, such as Azure's `?api-version=`, stays at the end.
pub(super) fn with_path(url: &str, path: &str) -> String {
    let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    format!("{}{path}{query}", base.trim_end_matches('/'))
}

/// The URL with those of `segments` added that its path does not already end in.
fn ending_in(url: &str, segments: &[&str]) -> String {
    let path = url.split('?').next().unwrap_or(url).trim_end_matches('/');
    let present = (1..=segments.len())
        .rfind(|&count| path.ends_with(&segments[..count].concat()))
        .unwrap_or(0);
    with_path(url, &segments[present..].concat())
}

/// Reads `OLLAMA_HOST` as Ollama does.
fn ollama_url(value: &str) -> Option<String> {
    let value = value.trim_matches(['"', '\'']).trim();
    let written = value.split_once("://");
    let (scheme, rest) = match written {
        Some(parts) => parts,
        None if value == "ollama.com" => ("https", value),
        None => ("http", value),
    };
    let default_port = match scheme {
        "http" if written.is_none() => OLLAMA_PORT,
        "http" => 80,
        "https" => 443,
        _ => return None,
    };
    let (address, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let is_bare_ipv6 = address.parse::<Ipv6Addr>().is_ok() || address.ends_with(']');
    let (host, port): (&str, u16) = match address.rsplit_once(':') {
        Some((host, port)) if !is_bare_ipv6 => (host, port.parse().ok()?),
        _ => (address, default_port),
    };
    Some(format!("{scheme}://{}:{port}{path}", ollama_host(host)))
}

/// The host to connect to. Ollama's server reads the same variable, and to it `0.0.0.0` means every
/// address of this machine.
fn ollama_host(host: &str) -> String {
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(address)) if address.is_unspecified() => "127.0.0.1".into(),
        Ok(IpAddr::V6(address)) if address.is_unspecified() => "[::1]".into(),
        Ok(IpAddr::V6(address)) => format!("[{address}]"),
        _ if host.is_empty() => "127.0.0.1".into(),
        _ => host.to_owned(),
    }
}

#[cfg(test)]
mod tests {

    use proptest::collection::vec;
    use proptest::sample::select;
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn ollama_host_is_read_in_each_of_its_forms() {
        for (value, url) in [
            ("gpu.test", "http://gpu.test:11434/v1"),
            ("gpu.test:8000", "http://gpu.test:8000/v1"),
            ("\"gpu.test\"", "http://gpu.test:11434/v1"),
            (":8000", "http://127.0.0.1:8000/v1"),
            ("0.0.0.0", "http://127.0.0.1:11434/v1"),
            ("[::]:8000", "http://[::1]:8000/v1"),
            ("2001:db8::1", "http://[2001:db8::1]:11434/v1"),
            ("[2001:db8::1]", "http://[2001:db8::1]:11434/v1"),
            ("http://gpu.test", "http://gpu.test:80/v1"),
            ("https://gpu.test/ollama/", "https://gpu.test:443/ollama/v1"),
            ("http://gpu.test:11434/v1", "http://gpu.test:11434/v1"),
            ("ollama.com", "https://ollama.com:443/v1"),
        ] {
            assert_eq!(
                UrlForm::Ollama.base_url(value).as_deref(),
                Some(url),
                "{value}"
            );
        }
        for value in [
            "gpu.test:70000",
            "gpu.test:port",
            "unix:///run/ollama",
            "two words",
        ] {
            assert_eq!(UrlForm::Ollama.base_url(value), None, "{value}");
        }
    }

    #[test]
    fn whatever_a_variable_holds_gives_a_web_url_or_none() {
        let parts = [
            "http", "https", "://", ":", "/", "[", "]", "::1", "a.test", "80", "?", "é",
        ];
        let mut runner = TestRunner::deterministic();
        let outcome = runner.run(&vec(select(parts.to_vec()), 0..8), |parts| {
            for form in [
                UrlForm::Whole,
                UrlForm::Anthropic,
                UrlForm::Gemini,
                UrlForm::Ollama,
            ] {
                if let Some(url) = form.base_url(&parts.concat()) {
                    assert!(
                        url.starts_with("http://") || url.starts_with("https://"),
                        "{url}"
                    );
                    assert!(crate::http::host_of(&url).is_some(), "{url}");
                }
            }
            Ok(())
        });
        outcome.unwrap();
    }

    #[test]
    fn the_version_is_added_once() {
        for (form, path, whole) in [
            (UrlForm::Anthropic, "", "/v1"),
            (UrlForm::Anthropic, "/v1/", "/v1"),
            (
                UrlForm::Anthropic,
                "/v1/team/anthropic/",
                "/v1/team/anthropic/v1",
            ),
            (
                UrlForm::Anthropic,
                "/claude?region=eu",
                "/claude/v1?region=eu",
            ),
            (UrlForm::Gemini, "/", "/v1beta/openai"),
            (UrlForm::Gemini, "/v1beta", "/v1beta/openai"),
            (UrlForm::Gemini, "/v1beta/openai/", "/v1beta/openai"),
            (UrlForm::Whole, "/api/", "/api"),
        ] {
            let url = form.base_url(&format!("https://a.test{path}"));
            assert_eq!(url, Some(format!("https://a.test{whole}")));
        }
    }
}
