//! What a server's error means, and whether asking again can help.

use std::time::Duration;

use serde_json::Value;

use super::Failure;
use super::http::Response;

pub(super) enum Outcome {
    Answered(Value),
    Final(Failure),
    /// With the wait that the server asked for, if it did.
    Passing(Failure, Option<Duration>),
}

const OVERFLOW: &[&str] =
    &["maximum context length", "context_length_exceeded", "exceed_context_size"];

/// `key_advice` says which key was sent, or where one goes.
pub(super) fn judge(response: &Response, key_advice: &str) -> Outcome {
    let text = String::from_utf8_lossy(&response.body);
    let body: Value = serde_json::from_str(&text).unwrap_or_default();
    let error = &body["error"];
    let status = match response.status {
        200..300 if error.is_null() => return Outcome::Answered(body),
        // Some gateways report a late failure inside a 200.
        200..300 => error["code"].as_u64().unwrap_or(500),
        status => status.into(),
    };
    let message = error["message"].as_str().or(error.as_str()).unwrap_or(text.trim());
    let said = format!("HTTP {status}: {message}");
    match status {
        401 | 403 => Outcome::Final(Failure::Key(format!(
            "the server refused access ({said}); {key_advice}"
        ))),
        _ if status == 402 || text.contains("insufficient_quota") => {
            Outcome::Final(Failure::Credit(said))
        }
        _ if status == 413 || OVERFLOW.iter().any(|sign| text.contains(sign)) => {
            Outcome::Final(Failure::Overflow(said))
        }
        408 | 409 | 429 | 500.. => {
            let seconds = response
                .headers
                .get("retry-after")
                .and_then(|value| value.to_str().ok()?.parse().ok());
            let wait = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            Outcome::Passing(
                Failure::Other(format!("the server failed ({said}); try again later")),
                wait,
            )
        }
        _ => Outcome::Final(Failure::Other(format!(
            "the server rejected the request ({said}); check `--model` and `--base-url`"
        ))),
    }
}
