//! Chooses the proxy that a URL goes through. ureq's own choice ignores the URL's scheme.

use std::net::IpAddr;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use super::environment::Environment;
use crate::code::error::{Error, Result};

/// Hosts that are always reached directly, written as in `NO_PROXY`.
const LOOPBACK: [&str; 4] = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

/// One of the variables that configure proxies.
struct ProxyVariable {
    /// The name in the spelling that is set.
    name: String,
    value: String,
}

impl ProxyVariable {
    /// Reads the variable by its lower-case name, or else by its upper-case one.
    fn read(name: &str, environment: Environment) -> Option<Self> {
        for name in [name.to_owned(), name.to_uppercase()] {
            if let Some(value) = environment(&name) {
                return Some(Self { name, value });
            }
        }
        None
    }
}

/// The proxy for a URL, or `None` to connect directly. A proxy that cannot be used is a failure:
/// going round it is not what the user asked for.
pub(super) fn for_url(url: &str, environment: Environment) -> Result<Option<Proxy>> {
    let url: Uri = url.parse().unwrap_or_default();
    let scheme = url.scheme_str().unwrap_or("http");
    let host = url.host().unwrap_or_default();
    let host = host.trim_matches(['[', ']']).to_lowercase();
    let default_port = if scheme == "https" { 443 } else { 80 };
    if is_exempt(&host, url.port_u16().unwrap_or(default_port), environment) {
        return Ok(None);
    }

    let variable = ProxyVariable::read(&format!("{scheme}_proxy"), environment)
        .or_else(|| ProxyVariable::read("all_proxy", environment));
    let Some(variable) = variable else {
        return Ok(None);
    };
    match Proxy::new(&variable.value) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        // The value is left out, since it may hold a password.
        _ => Err(Error::usage(
            format!("{} is not the URL of an HTTP proxy", variable.name),
            format!("correct it, or add {host} to NO_PROXY"),
        )),
    }
}

/// Whether a host is this machine, or is listed in `NO_PROXY`.
fn is_exempt(host: &str, port: u16, environment: Environment) -> bool {
    let listed = match ProxyVariable::read("no_proxy", environment) {
        Some(variable) => variable.value.to_lowercase(),
        None => String::new(),
    };
    listed
        .split([',', ' '])
        .chain(LOOPBACK)
        .any(|entry| !entry.is_empty() && covers(entry, host, port))
}

/// Whether an entry of `NO_PROXY` means this host: `*`, a domain with its subdomains, an address
/// or a network.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    let without_port = entry
        .strip_suffix(&format!(":{port}"))
        .unwrap_or(entry)
        .trim_matches(['[', ']']);
    if let Ok(address) = host.parse::<IpAddr>() {
        // The end of an IPv6 address can look like a port, so both readings are tried.
        return network_contains(entry, address) || network_contains(without_port, address);
    }
    let domain = without_port.trim_start_matches('*').trim_start_matches('.');
    host == domain || host.ends_with(&format!(".{domain}"))
}

/// Whether an address is in `network`, which is `ADDRESS/PREFIX_LENGTH` or a single address.
fn network_contains(network: &str, address: IpAddr) -> bool {
    let (start, prefix_length) = network.split_once('/').unwrap_or((network, "128"));
    let Ok(prefix_length) = prefix_length.parse::<u32>() else {
        return false;
    };
    match (start.parse(), address.to_canonical()) {
        (Ok(IpAddr::V4(start)), IpAddr::V4(address)) => {
            let equal_bits = (start.to_bits() ^ address.to_bits()).leading_zeros();
            equal_bits >= prefix_length.min(u32::BITS)
        }
        (Ok(IpAddr::V6(start)), IpAddr::V6(address)) => {
            let equal_bits = (start.to_bits() ^ address.to_bits()).leading_zeros();
            equal_bits >= prefix_length.min(u128::BITS)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> std::result::Result<Option<u16>, String> {
        let variables: BTreeMap<&str, &str> = variables.iter().copied().collect();
        let read = |name: &str| variables.get(name).map(ToString::to_string);
        Ok(for_url(url, &read)
            .map_err(|error| error.with_help())?
            .map(|proxy| proxy.port()))
    }

    #[test]
    fn the_scheme_picks_the_variable() {
        let all = [
            ("HTTP_PROXY", "p.test:1"),
            ("https_proxy", "p.test:2"),
            ("ALL_PROXY", "p.test:3"),
        ];
        assert_eq!(chosen("http://a.test/v1", &all), Ok(Some(1)));
        assert_eq!(chosen("https://a.test/v1", &all), Ok(Some(2)));
        assert_eq!(chosen("http://a.test/v1", &all[1..]), Ok(Some(3)));
        assert_eq!(chosen("https://a.test/v1", &all[..1]), Ok(None));
    }

    #[test]
    fn loopback_and_no_proxy_go_direct() {
        let exempt = "a.test, .B.test,c.test:8080,192.0.2.0/25,[2001:db8::1]:80";
        let variables = [("ALL_PROXY", "p.test:1"), ("NO_PROXY", exempt)];
        let via = |host| chosen(&format!("http://{host}/v1"), &variables).unwrap();
        for host in [
            "LocalHost:9",
            "127.9.0.1",
            "[::1]:9",
            "a.test",
            "x.a.test",
            "b.test",
        ] {
            assert_eq!(via(host), None, "{host}");
        }
        for host in ["c.test:8080", "192.0.2.127", "[2001:db8::1]"] {
            assert_eq!(via(host), None, "{host}");
        }
        for host in [
            "xa.test",
            "c.test",
            "192.0.2.128",
            "[2001:db8::2]",
            "localhost.test",
        ] {
            assert_eq!(via(host), Some(1), "{host}");
        }
        assert_eq!(
            chosen("http://a.test", &[variables[0], ("no_proxy", "*")]),
            Ok(None)
        );
    }

    #[test]
    fn an_unusable_proxy_is_named_but_not_shown() {
        let failure = chosen("https://a.test", &[("HTTPS_PROXY", "socks5://hidden.test")]);
        let message = failure.unwrap_err();
        assert!(
            message.contains("HTTPS_PROXY") && !message.contains("hidden"),
            "{message}"
        );
    }
}
