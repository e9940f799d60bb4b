//! JSON over HTTP, with paging and retries. A [`RestDialect`] supplies what differs between forges.
//!
//! A request that hit a rate limit is sent again after the wait. A read is also sent again after a
//! server or network error. A write is not, since it may have gone through.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::error::{ForgeError, ForgeResult};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::http::{HttpClient, HttpRequest, HttpResponse, variable};
use crate::process::Cancel;

/// How often a request is sent in all, when a rate limit turns it away.
const MAX_RATE_LIMITED_TRIES: u32 = 4;
/// How often a read is sent in all, when the server or the network fails.
const MAX_READ_TRIES: u32 = 3;
/// The wait before a failed read is first repeated. Each further wait is twice as long.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// The longest wait. Past this, `proofmark post` later is better than a job that hangs.
const MAX_WAIT: Duration = Duration::from_secs(120);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_RESPONSE_BYTES: u64 = 64 << 20;
const MAX_PAGES: usize = 100;
/// How much of a server's error message is shown.
const MAX_MESSAGE_LENGTH: usize = 400;

/// The conventions of one forge's REST API.
pub(super) struct RestDialect {
    /// The name of the header that carries the token.
    pub token_header: &'static str,
    /// What that header has in front of the token.
    pub token_prefix: &'static str,
    /// The other headers of every request.
    pub headers: &'static [(&'static str, &'static str)],
    pub paging: Paging,
    /// Gives the time to wait, if the response says that requests come too often.
    pub rate_limit_wait: fn(&HttpResponse) -> Option<Duration>,
}

/// How an API splits a list into pages.
pub(super) struct Paging {
    /// The query parameter that sets the size of a page.
    pub size_parameter: &'static str,
    /// The size to ask for. A server may be set up to give fewer items.
    pub size: usize,
    /// The keys that hold the items, in the pages that are objects and not arrays.
    pub list_keys: &'static [&'static str],
    /// Tells from a header other than the standard `Link` whether more pages follow.
    pub has_more: fn(&HttpResponse, items_so_far: usize) -> bool,
}

/// A client for one forge's API.
pub(super) struct RestClient {
    http: HttpClient,
    dialect: &'static RestDialect,
    headers: Vec<(&'static str, String)>,
    /// What to do about a refused or missing token.
    token_advice: String,
    /// Masks the token, in case an error message repeats it.
    masker: Masker,
    cancel: Cancel,
}

impl RestClient {
    /// Makes a client. Fails if the environment names an unusable proxy.
    pub fn new(
        api_url: &str,
        dialect: &'static RestDialect,
        token: Option<&str>,
        token_advice: String,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut headers = Vec::new();
        let mut masker = Masker::default();
        if let Some(token) = token {
            headers.push((
                dialect.token_header,
                format!("{}{token}", dialect.token_prefix),
            ));
            masker.learn(token);
        }
        for &(name, value) in dialect.headers {
            headers.push((name, value.to_owned()));
        }
        Ok(Self {
            http: HttpClient::new(api_url.to_owned(), &variable)?,
            dialect,
            headers,
            token_advice,
            masker,
            cancel: cancel.clone(),
        })
    }

    /// Reads one resource.
    pub fn get(&self, path: &str) -> ForgeResult<Value> {
        self.json_of(&self.send(path, None)?)
    }

    /// Posts `body`. It is never sent again after a failure that may have been a success.
    pub fn post(&self, path: &str, body: &Value) -> ForgeResult<Value> {
        let body = body.to_string().into_bytes().into();
        self.json_of(&self.send(path, Some(body))?)
    }

    /// Reads every item of a list. Pages are asked for by number, so no link can lead the token away.
    pub fn get_all(&self, path: &str) -> ForgeResult<Vec<Value>> {
        let paging = &self.dialect.paging;
        let mut items: Vec<Value> = Vec::new();
        for number in 1..=MAX_PAGES {
            let query = format!("{}={}&page={number}", paging.size_parameter, paging.size);
            let response = self.send(&format!("{path}?{query}"), None)?;
            let page = paging.items_of(&self.json_of(&response)?);
            // Some lists ignore paging, and come whole each time.
            if page.is_empty() || page.first() == items.first() {
                return Ok(items);
            }
            let is_full = page.len() >= paging.size;
            items.extend(page);
            if !is_full && !paging.announces_more(&response, items.len()) {
                return Ok(items);
            }
        }
        let cause = format!("{path} has more than {MAX_PAGES} pages");
        Err(ForgeError::new(413, cause, "review its branch instead"))
    }

    /// Sends a request until it succeeds, or until another try would not help.
    fn send(&self, path: &str, body: Option<Arc<[u8]>>) -> ForgeResult<HttpResponse> {
        let is_read = body.is_none();
        let mut tries = 0;
        loop {
            tries += 1;
            let request = HttpRequest {
                path,
                headers: &self.headers,
                body: body.clone(),
                deadline: Instant::now() + REQUEST_TIMEOUT,
                max_bytes: MAX_RESPONSE_BYTES,
            };
            let mut rate_limit_wait = None;
            let error = match self.http.send(request, &self.cancel) {
                Some(Ok(response)) if response.is_success() => return Ok(response),
                Some(Ok(response)) => {
                    rate_limit_wait = (self.dialect.rate_limit_wait)(&response);
                    self.refusal(&response, rate_limit_wait.is_some())
                }
                Some(Err(error)) => self.unusable(&error.to_string()),
                None => return Err(self.unusable("no answer came in time")),
            };

            let wait = match rate_limit_wait {
                Some(wait) if tries < MAX_RATE_LIMITED_TRIES && wait <= MAX_WAIT => wait,
                None if is_read && error.may_have_succeeded() && tries < MAX_READ_TRIES => {
                    FIRST_BACKOFF * 2_u32.pow(tries - 1)
                }
                _ => return Err(error),
            };
            self.http.wait_to_retry(path, tries, wait, &self.cancel);
        }
    }

    fn json_of(&self, response: &HttpResponse) -> ForgeResult<Value> {
        serde_json::from_slice(&response.body).map_err(|_| self.unusable("its answer is not JSON"))
    }

    /// The error for a response whose status is not a success.
    fn refusal(&self, response: &HttpResponse, is_rate_limited: bool) -> ForgeError {
        let status = response.status;
        let help = match status {
            _ if is_rate_limited => "wait until the rate limit resets",
            401 | 403 | 404 => &self.token_advice,
            300..=399 => "it may have moved, so update the remote or pass `--api-url`",
            _ => "try again later",
        };
        let message = error_message(response);
        let message = shortened(&self.masker.mask(&message), MAX_MESSAGE_LENGTH);
        let cause = format!("{} answered HTTP {status} ({message})", self.http.host());
        ForgeError::new(status, cause, help)
    }

    /// The error for a request that got no answer, or none that can be read.
    fn unusable(&self, cause: &str) -> ForgeError {
        ForgeError {
            status: None,
            cause: format!("cannot use {} ({cause})", self.http.host()),
            help: "check the network and `--api-url`".into(),
        }
    }
}

impl Paging {
    fn items_of(&self, page: &Value) -> Vec<Value> {
        let wrapped = || self.list_keys.iter().find_map(|key| page[key].as_array());
        page.as_array()
            .or_else(wrapped)
            .cloned()
            .unwrap_or_default()
    }

    /// Whether the headers of a page say that another follows.
    fn announces_more(&self, response: &HttpResponse, items_so_far: usize) -> bool {
        let links = response.header("link").unwrap_or_default();
        links.contains("rel=\"next\"") || (self.has_more)(response, items_so_far)
    }
}

/// The server's own words on what went wrong.
fn error_message(response: &HttpResponse) -> String {
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let mut parts = Vec::new();
    for key in ["message", "error", "errors"] {
        match &body[key] {
            Value::Null => {}
            Value::String(text) => parts.push(text.clone()),
            structured => parts.push(structured.to_string()),
        }
    }
    parts.join(": ")
}
