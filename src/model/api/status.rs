//! What a server's error means, and whether asking again can help.
//!
//! The status alone is not enough: gateways put errors inside a 200, and providers send a lack of
//! credit as a 400 or a 429. So the error's words count too, as `error_patterns` lists them.

use std::time::Duration;

use serde_json::Value;

use crate::http::{HttpResponse, parse_seconds};
use crate::model::error::ModelError;
use crate::model::error_patterns::{BAD_KEY, CREDIT, NO_TOOLS, OVERFLOW, excerpt, mentions};
use crate::model::json::LenientJson;

/// The failure of one request, by what to do about it.
pub(super) enum AttemptError {
    /// Asking again would not help.
    Permanent(ModelError),
    /// Asking again may help.
    Transient {
        error: ModelError,
        /// The wait that the server asked for, if it did.
        stated_wait: Option<Duration>,
    },
    /// The server takes no tools, so asking without them may help.
    ToolsRejected(ModelError),
}

impl From<ModelError> for AttemptError {
    fn from(error: ModelError) -> Self {
        Self::Permanent(error)
    }
}

/// The response's JSON, unless it is an error. `key_advice` says which key was sent, or where one
/// goes.
pub(super) fn reply_or_error(
    response: &HttpResponse,
    key_advice: &str,
) -> Result<Value, AttemptError> {
    if response.is_success()
        && let Err(error) = str::from_utf8(&response.body)
    {
        return Err(AttemptError::Permanent(ModelError::Other(format!(
            "the server's answer is not UTF-8 ({error}); check the server and `--base-url`"
        ))));
    }
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let error = error_in(&body);
    let status = match error {
        None if response.is_success() => return Ok(body),
        // Gateways report a late failure inside a 200.
        Some(error) if response.is_success() => implied_status(error),
        _ => response.status.into(),
    };
    Err(classify(
        response,
        status,
        error.unwrap_or(&body),
        key_advice,
    ))
}

/// Decides what kind of failure an error is. `error` is null if the body is not JSON.
fn classify(response: &HttpResponse, status: u64, error: &Value, key_advice: &str) -> AttemptError {
    // An error page is only shown, and its status matters more than its bytes.
    let page = String::from_utf8_lossy(&response.body);
    let message = [&error["message"], error, &error["detail"]]
        .into_iter()
        .find_map(Value::as_str);
    let summary = format!("HTTP {status}: {}", excerpt(message.unwrap_or(&page)));
    // Only the error is searched: beside it may be a reply that speaks of such things.
    let searched = if error.is_null() {
        page.to_string()
    } else {
        error.to_string()
    };

    if status == 402 || mentions(&searched, CREDIT) {
        return ModelError::Credit(summary).into();
    }
    if matches!(status, 401 | 403) || mentions(&searched, BAD_KEY) {
        let message = format!("the server refused access ({summary}); {key_advice}");
        return ModelError::Key(message).into();
    }
    if status == 413 || mentions(&searched, OVERFLOW) {
        return ModelError::Overflow(summary).into();
    }
    let general = |what, help| ModelError::Other(format!("the server {what} ({summary}); {help}"));
    if mentions(&searched, NO_TOOLS) {
        return AttemptError::ToolsRejected(general("takes no tools", "check its settings"));
    }
    if (300..400).contains(&status) {
        return general(
            "redirected the request",
            "give the final URL as `--base-url`",
        )
        .into();
    }

    let is_transient = matches!(status, 408 | 409 | 429 | 500..);
    let failure = if is_transient {
        general("failed", "try again later")
    } else {
        general("rejected the request", "check `--model` and `--base-url`")
    };
    let should_retry = match response.header("x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        _ => is_transient,
    };
    if !should_retry {
        return failure.into();
    }
    AttemptError::Transient {
        error: failure,
        stated_wait: stated_wait(response, error),
    }
}

/// The error in a body. Gemini wraps its error in an array, and OpenRouter may put one in the choice.
fn error_in(body: &Value) -> Option<&Value> {
    let places = [
        &body["error"],
        &body[0]["error"],
        &body["choices"][0]["error"],
    ];
    places
        .into_iter()
        .find(|error| error.is_object() || !error.text().is_empty())
}

/// The status that an error inside a 200 should have had.
fn implied_status(error: &Value) -> u64 {
    let code = &error["code"];
    if let Some(status @ 400..600) = code.as_u64().or_else(|| code.text().parse().ok()) {
        return status;
    }
    if code.text().starts_with("invalid_") || error["type"].text().starts_with("invalid_") {
        400
    } else {
        500
    }
}

/// The wait that the server asks for: in OpenAI's header, the standard one, or Gemini's `RetryInfo`.
fn stated_wait(response: &HttpResponse, error: &Value) -> Option<Duration> {
    if let Some(thousandfold) = response.header("retry-after-ms").and_then(parse_seconds) {
        return Some(thousandfold / 1000);
    }
    let retry_info = |detail: &Value| parse_seconds(detail["retryDelay"].text().strip_suffix('s')?);
    response
        .retry_after()
        .or_else(|| error["details"].items().iter().find_map(retry_info))
}

#[cfg(test)]
mod tests {

    use super::*;

    fn failure(status: u16, body: &[u8]) -> String {
        let response = HttpResponse {
            status,
            headers: Default::default(),
            body: body.into(),
        };
        match reply_or_error(&response, "") {
            Err(AttemptError::Permanent(error) | AttemptError::Transient { error, .. }) => {
                error.to_string()
            }
            _ => panic!("it was accepted"),
        }
    }

    #[test]
    fn an_answer_that_is_not_utf8_is_a_failure_and_an_error_page_keeps_its_status() {
        assert!(failure(200, b"{\"text\": \"caf\xe9\"}").contains("not UTF-8"));
        assert!(failure(502, b"Passerelle d\xe9faillante").contains("HTTP 502: Passerelle"));
    }
}
