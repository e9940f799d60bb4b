//! Sends one request at a time to one server.

use std::io::Read;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, AsSendBody, http};

use super::environment::Environment;
use super::proxy;
use super::response::HttpResponse;
use super::url::{host_of, loggable};
use crate::code::error::Error;
use crate::process::Cancel;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long after the deadline an abandoned request ends by itself. The deadline must come first,
/// so that the caller sees a timeout and not a network error.
const CLEANUP_DELAY: Duration = Duration::from_secs(1);

/// A client that talks to one base URL, and to no other.
pub struct HttpClient {
    agent: Agent,
    base_url: String,
}

/// A GET, or a POST of JSON.
pub struct HttpRequest<'a> {
    /// The part of the URL that follows the client's base URL.
    pub path: &'a str,
    pub headers: &'a [(&'a str, String)],
    /// The JSON to post, or `None` for a GET.
    pub body: Option<Arc<[u8]>>,
    pub deadline: Instant,
    /// The largest body that the caller accepts in the response.
    pub max_bytes: u64,
}

impl HttpClient {
    /// Makes a client. Fails if the environment names an unusable proxy.
    pub fn new(base_url: String, environment: Environment) -> Result<Self, Error> {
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
            .proxy(proxy::for_url(&base_url, environment)?)
            .http_status_as_error(false)
            // A redirect would carry the code and the key to a place that the user did not name.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("proofmark/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().new_agent(),
            base_url,
        })
    }

    /// The server's host and port, for messages.
    pub fn host(&self) -> String {
        host_of(&self.base_url).unwrap_or_default()
    }

    /// Sends a request once. Returns `None` if the deadline passed or the run was stopped first.
    pub fn send(
        &self,
        request: HttpRequest,
        cancel: &Cancel,
    ) -> Option<Result<HttpResponse, ureq::Error>> {
        let started = Instant::now();
        let method = if request.body.is_some() {
            "POST"
        } else {
            "GET"
        };
        let url = self.url(request.path);
        let mut head = http::Request::builder().method(method).uri(&url);
        for (name, value) in request.headers {
            head = head.header(*name, value);
        }
        let transfer = Transfer {
            agent: self.agent.clone(),
            timeout: request.deadline.saturating_duration_since(started) + CLEANUP_DELAY,
            max_bytes: request.max_bytes,
        };

        // A blocked socket cannot be interrupted, so it gets a thread that can be left behind.
        let (sender, receiver) = mpsc::channel();
        let body = request.body;
        thread::spawn(move || sender.send(transfer.run(head, body.as_deref())).is_ok());
        let outcome = cancel.receive(&receiver, request.deadline);

        tracing::debug!(
            method = %method,
            url = %loggable(&url),
            status = %status_in_words(outcome.as_ref()),
            ms = started.elapsed().as_millis(),
            "sent an http request"
        );
        outcome
    }

    /// Waits before the request for `path` is sent again. `retry` counts from 1.
    pub fn wait_to_retry(&self, path: &str, retry: u32, wait: Duration, cancel: &Cancel) {
        tracing::debug!(
            url = %loggable(&self.url(path)),
            retry,
            wait_ms = wait.as_millis(),
            "waiting to retry an http request"
        );
        cancel.sleep(wait);
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base_url)
    }
}

/// The blocking part of a request, which runs on a thread of its own.
struct Transfer {
    agent: Agent,
    timeout: Duration,
    max_bytes: u64,
}

impl Transfer {
    fn run(
        &self,
        head: http::request::Builder,
        json: Option<&[u8]>,
    ) -> Result<HttpResponse, ureq::Error> {
        match json {
            Some(json) => {
                self.exchange(head.header("content-type", "application/json").body(json)?)
            }
            None => self.exchange(head.body(())?),
        }
    }

    fn exchange(
        &self,
        request: http::Request<impl AsSendBody>,
    ) -> Result<HttpResponse, ureq::Error> {
        let request = self
            .agent
            .configure_request(request)
            .timeout_global(Some(self.timeout))
            .build();
        let (head, content) = self.agent.run(request)?.into_parts();
        let mut body = Vec::new();
        content
            .into_reader()
            .take(self.max_bytes.saturating_add(1))
            .read_to_end(&mut body)?;
        Ok(HttpResponse {
            status: head.status.as_u16(),
            headers: head.headers,
            body,
        })
    }
}

/// How a request ended, for the log. An error's own text is left out, since it may quote the URL.
fn status_in_words(outcome: Option<&Result<HttpResponse, ureq::Error>>) -> String {
    match outcome {
        Some(Ok(response)) => response.status.to_string(),
        Some(Err(_)) => "unreachable".to_owned(),
        None => "abandoned".to_owned(),
    }
}
