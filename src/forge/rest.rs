//! JSON over HTTP, with a forge's paging and rate limits.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::Value;

use super::address::PullAddress;
use super::refusal::ForgeError;
use super::{ForgeResult, token};
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::http::{HttpClient, HttpRequest, HttpResponse, variable};
use crate::process::Cancel;
use crate::record::ForgeKind;

const TRIES: u32 = 4;
/// Past this, `proofmark post` later is better than a job that hangs.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const MAX_PAGES: usize = 100;

pub(super) struct Rest {
    client: HttpClient,
    kind: ForgeKind,
    headers: Vec<(&'static str, String)>,
    /// What to do about a refused or missing token.
    token_advice: String,
    masker: Masker,
    cancel: Cancel,
}

impl Rest {
    pub fn new(address: &PullAddress, secret: Option<&str>, cancel: &Cancel) -> Result<Self> {
        let client = HttpClient::new(address.api_url.clone(), &variable)?;
        let mut headers = Vec::from_iter(secret.map(|secret| match address.kind {
            ForgeKind::Github => ("authorization", format!("Bearer {secret}")),
            ForgeKind::Gitea => ("authorization", format!("token {secret}")),
            ForgeKind::Gitlab => ("private-token", secret.to_owned()),
        }));
        if address.kind == ForgeKind::Github {
            headers.extend([
                ("accept", "application/vnd.github+json".into()),
                ("x-github-api-version", "2022-11-28".into()),
            ]);
        }
        let token_advice = match (secret, token::variables(address, &variable).first()) {
            (Some(_), _) => "check that the token may read and write pull requests there".into(),
            (None, Some(name)) => format!("no token was sent, so set {name}"),
            (None, None) => "no token is sent to a host that only a URL names, so pass `--api-url` if you trust it".into(),
        };
        let mut masker = Masker::default();
        secret.into_iter().for_each(|secret| masker.learn(secret));
        Ok(Self {
            client,
            kind: address.kind,
            headers,
            token_advice,
            masker,
            cancel: cancel.clone(),
        })
    }

    pub fn get(&self, path: &str) -> ForgeResult<Value> {
        self.send(path, None).map(|(value, _)| value)
    }

    /// Never sent again after a failure that may have been a success.
    pub fn post(&self, path: &str, body: &Value) -> ForgeResult<Value> {
        self.send(path, Some(body.to_string().into_bytes().into()))
            .map(|(value, _)| value)
    }

    /// Every item of a list. Pages are asked for by number, so no link can lead the token away.
    pub fn all(&self, path: &str) -> ForgeResult<Vec<Value>> {
        let (size_name, size) = if self.kind == ForgeKind::Gitea {
            ("limit", 50)
        } else {
            ("per_page", 100)
        };
        let mut items: Vec<Value> = Vec::new();
        for page in 1..=MAX_PAGES {
            let (value, response) =
                self.send(&format!("{path}?{size_name}={size}&page={page}"), None)?;
            let list = [&value, &value["check_runs"], &value["statuses"]]
                .into_iter()
                .find_map(Value::as_array)
                .cloned()
                .unwrap_or_default();
            // Some lists ignore paging, and come whole each time.
            if list.is_empty() || list.first() == items.first() {
                return Ok(items);
            }
            let is_full = list.len() >= size;
            items.extend(list);
            let has_next = header(&response, "link")
                .is_some_and(|link| link.contains("rel=\"next\""))
                || header(&response, "x-next-page").is_some_and(|next| !next.is_empty())
                || number(&response, "x-total-count")
                    .is_some_and(|total| total as usize > items.len());
            if !is_full && !has_next {
                return Ok(items);
            }
        }
        let cause = format!("{path} has more than {MAX_PAGES} pages");
        Err(ForgeError::new(413, cause, "review its branch instead"))
    }

    fn send(&self, path: &str, body: Option<Arc<[u8]>>) -> ForgeResult<(Value, HttpResponse)> {
        let mut tries = 0;
        loop {
            tries += 1;
            let deadline = Instant::now() + Duration::from_secs(60);
            let request = HttpRequest {
                path,
                headers: &self.headers,
                body: body.clone(),
                deadline,
                most_bytes: 64 << 20,
            };
            let (refusal, wait) = match self.client.send(request, &self.cancel) {
                Some(Ok(response)) if (200..300).contains(&response.status) => {
                    let not_json = |_| self.unreachable("its answer is not JSON");
                    return Ok((
                        serde_json::from_slice(&response.body).map_err(not_json)?,
                        response,
                    ));
                }
                Some(Ok(response)) => (self.refusal(&response), throttled_for(&response)),
                Some(Err(error)) => (self.unreachable(&error.to_string()), None),
                None => return Err(self.unreachable("no answer came in time")),
            };
            let may_repeat = body.is_none() && refusal.is_doubtful() && tries < 3;
            match wait.or(may_repeat.then(|| Duration::from_millis(250 << tries))) {
                Some(wait) if tries < TRIES && wait <= LONGEST_WAIT => self.cancel.sleep(wait),
                _ => return Err(refusal),
            }
        }
    }

    fn refusal(&self, response: &HttpResponse) -> ForgeError {
        let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
        let parts = ["message", "error", "errors"]
            .map(|key| &body[key])
            .into_iter()
            .filter(|part| !part.is_null());
        let said: Vec<String> = parts
            .map(|part| part.as_str().map_or_else(|| part.to_string(), Into::into))
            .collect();
        let next = match response.status {
            _ if throttled_for(response).is_some() => "wait until the rate limit resets",
            401 | 403 | 404 => &self.token_advice,
            300..=399 => "it may have moved, so update the remote or pass `--api-url`",
            _ => "try again later",
        };
        let said = shortened(&self.masker.mask(&said.join(": ")), 400);
        let cause = format!(
            "{} answered HTTP {} ({said})",
            self.client.host(),
            response.status
        );
        ForgeError::new(response.status, cause, next)
    }

    fn unreachable(&self, cause: &str) -> ForgeError {
        ForgeError {
            status: None,
            cause: format!("cannot use {} ({cause})", self.client.host()),
            help: "check the network and `--api-url`".into(),
        }
    }
}

/// How long to wait, if the request was turned away for coming too often.
fn throttled_for(response: &HttpResponse) -> Option<Duration> {
    let says = |words: &str| memchr::memmem::find(&response.body, words.as_bytes()).is_some();
    if !matches!(response.status, 403 | 429) && !says("submitted too quickly") {
        return None;
    }
    let until_reset = || {
        let reset = number(response, "x-ratelimit-reset")
            .filter(|_| number(response, "x-ratelimit-remaining") == Some(0))?;
        Some(reset.saturating_sub(Timestamp::now().as_second().unsigned_abs()) + 1)
    };
    let unstated = || match response.status {
        422 => Some(5),
        status => (status == 429 || says("secondary rate")).then_some(60),
    };
    number(response, "retry-after")
        .or_else(until_reset)
        .or_else(unstated)
        .map(Duration::from_secs)
}

fn header<'a>(response: &'a HttpResponse, name: &str) -> Option<&'a str> {
    response.headers.get(name)?.to_str().ok()
}

fn number(response: &HttpResponse, name: &str) -> Option<u64> {
    header(response, name)?.trim().parse().ok()
}
