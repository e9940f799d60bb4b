//! What a server's error means, and whether asking again can help.

use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::http::HttpResponse;
use crate::model::ModelError;
use crate::model::error_patterns::{BAD_KEY, CREDIT, NO_TOOLS, OVERFLOW, excerpt, says};
use crate::model::json::Lenient;

/// A failure, by what to do about it.
pub(super) enum Setback {
    Final(ModelError),
    /// With the wait that the server asked for, if it did.
    Passing(ModelError, Option<Duration>),
    /// The server takes no tools.
    Tools(ModelError),
}

/// The body, unless it is an error. `key_advice` says which key was sent, or where one goes.
pub(super) fn judge(response: &HttpResponse, key_advice: &str) -> Result<Value, Setback> {
    if let (200..300, Err(error)) = (response.status, str::from_utf8(&response.body)) {
        return Err(Setback::Final(ModelError::Other(format!(
            "the server's answer is not UTF-8 ({error}); check the server and `--base-url`"
        ))));
    }
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let error = error_in(&body);
    let status = match (response.status, error) {
        (200..300, None) => return Ok(body),
        // Gateways report a late failure inside a 200.
        (200..300, Some(error)) => status_of(error),
        (status, _) => status.into(),
    };
    // An error page is only shown, and its status matters more than its bytes.
    let text = String::from_utf8_lossy(&response.body);
    let error = error.unwrap_or(&body);
    let message = [&error["message"], error, &error["detail"]]
        .into_iter()
        .find_map(Value::as_str);
    let said = format!("HTTP {status}: {}", excerpt(message.unwrap_or(&text)));
    // Only the error is searched: beside it may be a reply that speaks of such things.
    let whole = if error.is_null() {
        text.to_string()
    } else {
        error.to_string()
    };
    let other = |what, next| ModelError::Other(format!("the server {what} ({said}); {next}"));
    let failure = match status {
        _ if status == 402 || says(&whole, CREDIT) => ModelError::Credit(said),
        _ if matches!(status, 401 | 403) || says(&whole, BAD_KEY) => {
            ModelError::Key(format!("the server refused access ({said}); {key_advice}"))
        }
        _ if status == 413 || says(&whole, OVERFLOW) => ModelError::Overflow(said),
        _ if says(&whole, NO_TOOLS) => {
            return Err(Setback::Tools(other(
                "takes no tools",
                "check its settings",
            )));
        }
        300..400 => other(
            "redirected the request",
            "give the final URL as `--base-url`",
        ),
        _ => {
            let is_passing = matches!(status, 408 | 409 | 429 | 500..);
            let failure = if is_passing {
                other("failed", "try again later")
            } else {
                other("rejected the request", "check `--model` and `--base-url`")
            };
            let advice = header(response, "x-should-retry").and_then(|it| it.parse().ok());
            if advice.unwrap_or(is_passing) {
                return Err(Setback::Passing(failure, wait(response, error)));
            }
            failure
        }
    };
    Err(Setback::Final(failure))
}

/// Gemini wraps its error in an array, and OpenRouter may put one in the choice.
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
fn status_of(error: &Value) -> u64 {
    let is_invalid = ["code", "type"]
        .iter()
        .any(|it| error[it].text().starts_with("invalid_"));
    let code = error["code"]
        .as_u64()
        .or_else(|| error["code"].text().parse().ok());
    code.filter(|code| (400..600).contains(code))
        .unwrap_or(if is_invalid { 400 } else { 500 })
}

fn wait(response: &HttpResponse, error: &Value) -> Option<Duration> {
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until = |text: &str| {
        let date = httpdate::parse_http_date(text).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    let retry_info = |detail: &Value| seconds(detail["retryDelay"].text().strip_suffix('s')?);
    header(response, "retry-after-ms")
        .and_then(|text| Some(seconds(text)? / 1000))
        .or_else(|| header(response, "retry-after").and_then(|it| seconds(it).or(until(it))))
        .or_else(|| error["details"].items().iter().find_map(retry_info))
}

fn header<'a>(response: &'a HttpResponse, name: &str) -> Option<&'a str> {
    Some(response.headers.get(name)?.to_str().ok()?.trim())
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
        match judge(&response, "") {
            Err(Setback::Final(failure) | Setback::Passing(failure, _)) => failure.to_string(),
            _ => panic!("it was accepted"),
        }
    }

    #[test]
    fn an_answer_that_is_not_utf8_is_a_failure_and_an_error_page_keeps_its_status() {
        assert!(failure(200, b"{\"text\": \"caf\xe9\"}").contains("not UTF-8"));
        assert!(failure(502, b"Passerelle d\xe9faillante").contains("HTTP 502: Passerelle"));
    }
}
