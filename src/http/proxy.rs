//! Which proxy a URL goes through. ureq's own choice ignores the URL's scheme.

use std::net::IpAddr;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use super::Environment;
use crate::code::error::{Error, Result};

/// A proxy that cannot be used is a failure: going round it is not what the user asked for.
pub(super) fn for_url(url: &str, environment: Environment) -> Result<Option<Proxy>> {
    let url: Uri = url.parse().unwrap_or_default();
    let read = |name: &str| {
        [name.to_owned(), name.to_uppercase()]
            .into_iter()
            .find_map(|name| Some((environment(&name)?, name)))
    };
    let scheme = url.scheme_str().unwrap_or("http");
    let host = url
        .host()
        .unwrap_or_default()
        .trim_matches(['[', ']'])
        .to_lowercase();
    let port = url
        .port_u16()
        .unwrap_or(if scheme == "https" { 443 } else { 80 });
    let exempt = read("no_proxy").unwrap_or_default().0.to_lowercase();
    let mut exempt = exempt
        .split([',', ' '])
        .chain(LOOPBACK)
        .filter(|entry| !entry.is_empty());
    if exempt.any(|entry| covers(entry, &host, port)) {
        return Ok(None);
    }
    let Some((proxy, variable)) = read(&format!("{scheme}_proxy")).or_else(|| read("all_proxy"))
    else {
        return Ok(None);
    };
    match Proxy::new(&proxy) {
        Ok(proxy) if matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https) => {
            Ok(Some(proxy))
        }
        // The value is left out, since it may hold a password.
        _ => Err(Error::usage(
            format!("{variable} is not the URL of an HTTP proxy"),
            format!("correct it, or add {host} to NO_PROXY"),
        )),
    }
}

const LOOPBACK: [&str; 4] = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0"];

/// Whether an entry of `NO_PROXY` means this host: `*`, a domain with its subdomains, an address
/// or a network.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    let bare = entry
        .strip_suffix(&format!(":{port}"))
        .unwrap_or(entry)
        .trim_matches(['[', ']']);
    if let Ok(address) = host.parse::<IpAddr>() {
        return entry == "*"
            || [entry, bare]
                .iter()
                .any(|it| holds(it, address) == Some(true));
    }
    let domain = bare.trim_start_matches('*').trim_start_matches('.');
    entry == "*" || host == domain || host.ends_with(&format!(".{domain}"))
}

fn holds(network: &str, address: IpAddr) -> Option<bool> {
    let (start, length) = network.split_once('/').unwrap_or((network, "128"));
    let same_bits = match (start.parse().ok()?, address.to_canonical()) {
        (IpAddr::V4(start), IpAddr::V4(address)) => {
            (start.to_bits() ^ address.to_bits()).leading_zeros()
        }
        (IpAddr::V6(start), IpAddr::V6(address)) => {
            (start.to_bits() ^ address.to_bits()).leading_zeros()
        }
        _ => return None,
    };
    Some(
        same_bits
            >= length
                .parse::<u32>()
                .ok()?
                .min(if start.contains(':') { 128 } else { 32 }),
    )
}

#[cfg(test)]
mod tests {

    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> std::result::Result<Option<u16>, String> {
        let read = |name: &str| {
            variables
                .iter()
                .find(|it| it.0 == name)
                .map(|it| it.1.to_owned())
        };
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
