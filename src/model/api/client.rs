//! Asks a model over HTTP, with its key and its retries.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::providers::Provider;
use super::status::{self, AttemptError};
use super::truncation;
use super::url::with_path;
use crate::code::text::bytes_in_words;
use crate::http::{Environment, HttpClient, HttpRequest, HttpResponse};
use crate::model::backend::{CallLimits, Model};
use crate::model::conversation::{Conversation, ModelMessage, Tool};
use crate::model::error::ModelError;

const MAX_RETRIES: u32 = 2;
/// The wait before the first retry, unless the server names one. Each further wait is twice as long.
const FIRST_BACKOFF: Duration = Duration::from_millis(500);

/// One model on one server.
pub(in crate::model) struct ApiModel {
    provider: &'static Provider,
    name: String,
    /// The client, or the reason why no request can be made.
    client: Result<HttpClient, ModelError>,
    key: Option<String>,
    /// What to do if the key is refused or missing.
    key_advice: String,
    /// Whether the server has refused tools, after which none are offered.
    rejects_tools: AtomicBool,
}

impl ApiModel {
    /// Finds the key and readies the client. A problem with either is reported by the first request.
    pub fn new(
        provider: &'static Provider,
        name: &str,
        base_url: &str,
        environment: Environment,
    ) -> Self {
        let variables = provider.key_variables_at(base_url, environment);
        let found = variables
            .iter()
            .find_map(|variable| Some((variable, environment(variable)?)));
        let key_advice = match &found {
            Some((variable, _)) => format!("check the key in {variable}"),
            None => format!("set {}", variables.join(" or ")),
        };
        let key = found.map(|(_, key)| key);
        let client = match key_problem(provider, key.as_deref()) {
            Some(problem) => Err(ModelError::Key(format!("{problem}; {key_advice}"))),
            None => HttpClient::new(with_path(base_url, provider.protocol.path()), environment)
                .map_err(|error| ModelError::Other(error.with_help())),
        };
        Self {
            provider,
            name: name.into(),
            client,
            key,
            key_advice,
            rejects_tools: AtomicBool::new(false),
        }
    }

    fn request_body(&self, conversation: &Conversation, tools: &[Tool]) -> Arc<[u8]> {
        let protocol = self.provider.protocol;
        let mut body = protocol.request(&self.name, conversation);
        if !tools.is_empty() {
            body["tools"] = tools.iter().map(|tool| protocol.tool(tool)).collect();
        }
        body.to_string().into_bytes().into()
    }

    /// Makes one request, and counts it on the meter.
    fn attempt(
        &self,
        client: &HttpClient,
        conversation: &Conversation,
        tools: &[Tool],
        call: &CallLimits,
    ) -> Result<ModelMessage, AttemptError> {
        if call.cancel.is_cancelled() || Instant::now() >= call.deadline {
            return Err(ModelError::TimedOut.into());
        }
        let body = self.request_body(conversation, tools);
        let ticket = call.meter.admit(&body)?;
        let response = self.send(client, body, call)?;
        let reply = match status::reply_or_error(&response, &self.key_advice) {
            Ok(reply) => reply,
            Err(error) => {
                ticket.refund();
                return Err(error);
            }
        };
        let protocol = self.provider.protocol;
        let tokens = protocol.tokens(&reply["usage"]);
        ticket.charge(tokens);
        truncation::check(conversation, tokens.input)?;
        Ok(protocol.answer(&reply)?)
    }

    fn send(
        &self,
        client: &HttpClient,
        body: Arc<[u8]>,
        call: &CallLimits,
    ) -> Result<HttpResponse, AttemptError> {
        let headers = match &self.key {
            Some(key) => self.provider.protocol.headers(key),
            None => Vec::new(),
        };
        let request = HttpRequest {
            path: "",
            headers: &headers,
            body: Some(body),
            deadline: call.deadline,
            max_bytes: call.reply_bytes,
        };
        match client.send(request, call.cancel) {
            Some(Ok(response)) if response.body.len() as u64 > call.reply_bytes => {
                Err(ModelError::TooLong(bytes_in_words(call.reply_bytes)).into())
            }
            Some(Ok(response)) => Ok(response),
            Some(Err(error)) => Err(AttemptError::Transient {
                error: ModelError::Other(format!(
                    "cannot reach {} ({error}); check the network and `--base-url`",
                    client.host()
                )),
                stated_wait: None,
            }),
            None => Err(ModelError::TimedOut.into()),
        }
    }
}

impl Model for ApiModel {
    fn ask(
        &self,
        conversation: &Conversation,
        call: &CallLimits,
    ) -> Result<ModelMessage, ModelError> {
        let client = self.client.as_ref().map_err(ModelError::clone)?;
        let mut retries = 0;
        loop {
            let tools: &[Tool] = if self.rejects_tools.load(Ordering::Relaxed) {
                &[]
            } else {
                &conversation.tools
            };
            match self.attempt(client, conversation, tools, call) {
                Ok(answer) => return Ok(answer),
                Err(AttemptError::ToolsRejected(_)) if !tools.is_empty() => {
                    tracing::debug!(model = %self.name, "the server takes no tools, so asking without");
                    self.rejects_tools.store(true, Ordering::Relaxed);
                }
                Err(AttemptError::Permanent(error) | AttemptError::ToolsRejected(error)) => {
                    return Err(error);
                }
                Err(AttemptError::Transient { error, stated_wait }) => {
                    let wait = stated_wait.unwrap_or(FIRST_BACKOFF * 2_u32.pow(retries));
                    let time_left = call.deadline.saturating_duration_since(Instant::now());
                    if retries == MAX_RETRIES || wait > time_left {
                        return Err(error);
                    }
                    retries += 1;
                    client.wait_to_retry("", retries, wait, call.cancel);
                }
            }
        }
    }

    fn keys(&self) -> Vec<String> {
        self.key.iter().cloned().collect()
    }
}

/// Why no request can be made with this key, if none can.
fn key_problem(provider: &Provider, key: Option<&str>) -> Option<String> {
    match key {
        None if provider.needs_key => Some(format!("there is no key for `{}`", provider.name)),
        Some(key) if !key.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
            Some("the key holds a line break or another odd character".into())
        }
        _ => None,
    }
}
