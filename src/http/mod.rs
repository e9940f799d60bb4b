//! One HTTP exchange, which can be abandoned at any moment. Models and forges both use it.

mod proxy;

use std::io::Read;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use ureq::Agent;
use ureq::http::{self, HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::code::error::Error;
use crate::process::Cancel;

/// Reads a variable that is set and not blank.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Talks to one base URL, and to no other.
pub struct HttpClient {
    agent: Agent,
    url: String,
}

pub struct HttpRequest<'a> {
    /// What follows the client's URL.
    pub path: &'a str,
    pub headers: &'a [(&'a str, String)],
    /// JSON to post; `None` to get.
    pub body: Option<Arc<[u8]>>,
    pub deadline: Instant,
    pub most_bytes: u64,
}

pub struct HttpResponse {
    pub status: u16,
    pub headers: HeaderMap,
    /// One byte longer than the limit, if the body was.
    pub body: Vec<u8>,
}

impl HttpClient {
    /// Fails if the environment names an unusable proxy.
    pub fn new(url: String, environment: Environment) -> Result<Self, Error> {
        #[expect(
            deprecated,
            reason = "the alternative, aws-lc, needs more than a C compiler"
        )]
        let ring = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(ring));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy::for_url(&url, environment)?)
            .http_status_as_error(false)
            // A redirect would carry the code and the key to a place that the user did not name.
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(30)))
            .user_agent(concat!("proofmark/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().new_agent(),
            url,
        })
    }

    pub fn host(&self) -> String {
        host_of(&self.url).unwrap_or_default()
    }

    /// `None` if the deadline passed or the run was stopped first.
    pub fn send(
        &self,
        request: HttpRequest,
        cancel: &Cancel,
    ) -> Option<Result<HttpResponse, ureq::Error>> {
        let HttpRequest {
            path,
            headers,
            body,
            deadline,
            most_bytes,
        } = request;
        let start = http::Request::builder().uri(format!("{}{path}", self.url));
        let start = headers
            .iter()
            .fold(start, |start, (name, value)| start.header(*name, value));
        let timeout =
            Some(deadline.saturating_duration_since(Instant::now()) + Duration::from_secs(1));
        let agent = self.agent.clone();
        let exchange = move || {
            let response = match &body {
                None => agent.run(
                    agent
                        .configure_request(start.body(())?)
                        .timeout_global(timeout)
                        .build(),
                ),
                Some(body) => {
                    let request = start
                        .method("POST")
                        .header("content-type", "application/json")
                        .body(&body[..])?;
                    agent.run(
                        agent
                            .configure_request(request)
                            .timeout_global(timeout)
                            .build(),
                    )
                }
            };
            let (head, content) = response?.into_parts();
            let mut body = Vec::new();
            content
                .into_reader()
                .take(most_bytes.saturating_add(1))
                .read_to_end(&mut body)?;
            Ok(HttpResponse {
                status: head.status.as_u16(),
                headers: head.headers,
                body,
            })
        };
        // A blocked socket cannot be interrupted, so it gets a thread that can be left behind.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(exchange()).is_ok());
        cancel.receive(&receiver, deadline)
    }
}

/// A URL's host and port in lower case, without any credential.
pub fn host_of(url: &str) -> Option<String> {
    let authority = url
        .parse::<Uri>()
        .ok()?
        .authority()?
        .as_str()
        .to_lowercase();
    authority.rsplit('@').next().map(Into::into)
}

/// The process's own environment.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}
