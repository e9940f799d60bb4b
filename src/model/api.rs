//! A model behind an HTTP API, with its key and its retries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::http::Client;
use super::status::{self, Outcome};
use super::{Answer, Call, Conversation, Failure, Model, chat};
use crate::util::bytes_in_words;

const KEY_VARIABLES: [&str; 2] = ["PROOFMARK_API_KEY", "OPENAI_API_KEY"];
const RETRIES: u32 = 2;

pub(super) struct Api {
    name: String,
    client: Client,
    /// The variable's name, and its value.
    key: Option<(&'static str, String)>,
}

impl Api {
    pub fn new(name: &str, base_url: &str) -> Self {
        let read = |variable| Some((variable, std::env::var(variable).ok()?.trim().to_owned()));
        let key = KEY_VARIABLES.into_iter().filter_map(read).find(|(_, key)| !key.is_empty());
        Self { name: name.into(), client: Client::new(format!("{base_url}{}", chat::PATH)), key }
    }

    fn attempt(&self, body: &Arc<[u8]>, call: &Call) -> Outcome {
        let headers: Vec<_> =
            self.key.iter().map(|(_, key)| ("authorization", format!("Bearer {key}"))).collect();
        let key_advice = match &self.key {
            Some((variable, _)) => format!("check the key in {variable}"),
            None => format!("no key was sent, so set {}", KEY_VARIABLES.join(" or ")),
        };
        match self.client.post(&headers, body, call) {
            None => Outcome::Final(Failure::TimedOut),
            Some(Ok(response)) if response.body.len() as u64 > call.reply_bytes => {
                Outcome::Final(Failure::TooLong(bytes_in_words(call.reply_bytes)))
            }
            Some(Ok(response)) => status::judge(&response, &key_advice),
            Some(Err(error)) => {
                let cause =
                    format!("cannot reach {} ({error}); check `--base-url`", self.client.host());
                Outcome::Passing(Failure::Other(cause), None)
            }
        }
    }
}

impl Model for Api {
    fn ask(&self, conversation: &Conversation, call: &Call) -> Result<Answer, Failure> {
        let body: Arc<[u8]> =
            chat::request(&self.name, conversation).to_string().into_bytes().into();
        let mut retries = 0;
        loop {
            let ticket = call.meter.admit(body.len() as u64 / 4)?;
            match self.attempt(&body, call) {
                Outcome::Answered(body) => {
                    return chat::answer(&body, ticket)
                        .map(|text| Answer { text, ..Answer::default() });
                }
                Outcome::Final(failure) => return Err(failure),
                Outcome::Passing(failure, asked) => {
                    let wait = asked.unwrap_or(Duration::from_millis(500 << retries));
                    if retries == RETRIES
                        || wait > call.deadline.saturating_duration_since(Instant::now())
                    {
                        return Err(failure);
                    }
                    call.cancel.sleep(wait);
                    retries += 1;
                }
            }
        }
    }

    fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|(_, key)| key.as_str())
    }
}
