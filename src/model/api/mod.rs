//! A model behind an HTTP API, with its key and its retries.

mod chat;
mod cut;
mod messages;
mod protocol;
mod providers;
mod responses;
mod server;
mod status;
#[cfg(test)]
mod tests;

pub use self::providers::{PROVIDERS, Provider};

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use self::providers::Need;
use self::status::Setback;
use super::{CallLimits, Conversation, Model, ModelError, ModelMessage, Tool};
use crate::code::text::bytes_in_words;
use crate::http::{Environment, HttpClient, HttpRequest};

const RETRIES: u32 = 2;

pub(super) struct Api {
    provider: &'static Provider,
    name: String,
    /// A failure here is known before any request.
    client: Result<HttpClient, ModelError>,
    key: Option<String>,
    key_advice: String,
    rejects_tools: AtomicBool,
}

impl Api {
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
        let client = match &key {
            None if provider.key == Need::Required => Err(ModelError::Key(format!(
                "there is no key for `{}`; {key_advice}",
                provider.name
            ))),
            Some(key) if !key.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
                Err(ModelError::Key(format!(
                    "the key holds a line break or another odd character; {key_advice}"
                )))
            }
            _ => HttpClient::new(endpoint(base_url, provider.protocol.path()), environment)
                .map_err(|error| ModelError::Other(error.with_help())),
        };
        Self {
            provider,
            name: name.into(),
            client,
            key,
            key_advice,
            rejects_tools: false.into(),
        }
    }

    fn body(&self, conversation: &Conversation, tools: &[Tool]) -> Arc<[u8]> {
        let protocol = self.provider.protocol;
        let mut body = protocol.request(&self.name, conversation);
        if !tools.is_empty() {
            body["tools"] = tools.iter().map(|tool| protocol.tool(tool)).collect();
        }
        body.to_string().into_bytes().into()
    }

    fn attempt(
        &self,
        conversation: &Conversation,
        tools: &[Tool],
        call: &CallLimits,
    ) -> Result<ModelMessage, Setback> {
        let client = self
            .client
            .as_ref()
            .map_err(|failure| Setback::Final(failure.clone()))?;
        if call.cancel.is_cancelled() || Instant::now() >= call.deadline {
            return Err(Setback::Final(ModelError::TimedOut));
        }
        let (protocol, body) = (self.provider.protocol, self.body(conversation, tools));
        let ticket = call.meter.admit(&body).map_err(Setback::Final)?;
        let headers = self
            .key
            .as_deref()
            .map(|key| protocol.headers(key))
            .unwrap_or_default();
        let response = client.send(
            HttpRequest {
                path: "",
                headers: &headers,
                body: Some(body),
                deadline: call.deadline,
                most_bytes: call.reply_bytes,
            },
            call.cancel,
        );
        let response = response
            .ok_or(Setback::Final(ModelError::TimedOut))?
            .map_err(|error| {
                let cause = format!(
                    "cannot reach {} ({error}); check the network and `--base-url`",
                    client.host()
                );
                Setback::Passing(ModelError::Other(cause), None)
            })?;
        if response.body.len() as u64 > call.reply_bytes {
            return Err(Setback::Final(ModelError::TooLong(bytes_in_words(
                call.reply_bytes,
            ))));
        }
        let reply = match status::judge(&response, &self.key_advice) {
            Ok(reply) => reply,
            Err(setback) => {
                // A request that is turned away costs nothing.
                ticket.settle(0, 0, 0);
                return Err(setback);
            }
        };
        let tokens = protocol.tokens(&reply["usage"]);
        tokens.charge(ticket);
        cut::check(conversation, tokens.input)
            .and_then(|()| protocol.answer(&reply))
            .map_err(Setback::Final)
    }
}

impl Model for Api {
    fn ask(
        &self,
        conversation: &Conversation,
        call: &CallLimits,
    ) -> Result<ModelMessage, ModelError> {
        let mut retries = 0;
        loop {
            let rejects_tools = self.rejects_tools.load(Ordering::Relaxed);
            let tools = if rejects_tools {
                &[][..]
            } else {
                &conversation.tools
            };
            match self.attempt(conversation, tools, call) {
                Ok(answer) => return Ok(answer),
                Err(Setback::Tools(_)) if !tools.is_empty() => {
                    self.rejects_tools.store(true, Ordering::Relaxed);
                }
                Err(Setback::Final(failure) | Setback::Tools(failure)) => return Err(failure),
                Err(Setback::Passing(failure, asked)) => {
                    let wait = asked.unwrap_or(Duration::from_millis(500 << retries));
                    let time_left = call.deadline.saturating_duration_since(Instant::now());
                    if retries == RETRIES || wait > time_left {
                        return Err(failure);
                    }
                    call.cancel.sleep(wait);
                    retries += 1;
                }
            }
        }
    }

    fn keys(&self) -> Vec<String> {
        self.key.iter().cloned().collect()
    }
}

/// A query, such as Azure's `?api-version=`, stays at the end.
fn endpoint(base_url: &str, path: &str) -> String {
    let (base, query) = base_url.split_at(base_url.find('?').unwrap_or(base_url.len()));
    format!("{}{path}{query}", base.trim_end_matches('/'))
}
