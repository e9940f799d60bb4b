//! One HTTP exchange, which can be abandoned at any moment.

use std::io::Read;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::model::Call;

pub(super) struct Client {
    agent: Agent,
    url: String,
}

pub(super) struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    /// One byte longer than the limit, if the body was.
    pub body: Vec<u8>,
}

impl Client {
    pub fn new(url: String, proxy: Option<Proxy>) -> Self {
        #[expect(deprecated, reason = "the alternative, aws-lc, needs more than a C compiler")]
        let ring = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(ring));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .http_status_as_error(false)
            // A redirect would carry the code and the key to a place that the user did not name.
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(30)))
            .user_agent(concat!("proofmark/", env!("CARGO_PKG_VERSION")));
        Self { agent: config.build().new_agent(), url }
    }

    /// The URL's host and port, which hold no credential.
    pub fn host(&self) -> String {
        let authority = self.url.parse::<Uri>().ok().and_then(|url| url.authority().cloned());
        authority
            .map(|all| all.as_str().rsplit('@').next().unwrap_or_default().to_owned())
            .unwrap_or_default()
    }

    /// Posts JSON. `None` if the deadline passed or the run was stopped first.
    pub fn post(
        &self,
        headers: &[(&str, String)],
        body: &Arc<[u8]>,
        call: &Call,
    ) -> Option<Result<Response, ureq::Error>> {
        let time_left = call.deadline.saturating_duration_since(Instant::now());
        let request = self.agent.post(&self.url).content_type("application/json");
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let request =
            request.config().timeout_global(Some(time_left + Duration::from_secs(1))).build();
        let (body, limit) = (Arc::clone(body), call.reply_bytes.saturating_add(1));
        let exchange = move || {
            let (head, content) = request.send(&body[..])?.into_parts();
            let mut body = Vec::new();
            content.into_reader().take(limit).read_to_end(&mut body)?;
            Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
        };
        // A blocked socket cannot be interrupted, so it gets a thread that can be left behind.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(exchange()).is_ok());
        call.cancel.receive(&receiver, call.deadline)
    }
}
