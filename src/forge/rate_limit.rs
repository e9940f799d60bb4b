//! The usual ways in which a server says that requests come too often.

use std::time::Duration;

use jiff::Timestamp;

use crate::http::HttpResponse;

/// How long to wait for a rate limit whose end the server does not state.
pub(super) const DEFAULT_WAIT: Duration = Duration::from_secs(60);

/// How long to wait, if the status and the headers say that a rate limit was hit.
pub(super) fn standard_wait(response: &HttpResponse) -> Option<Duration> {
    match response.status {
        429 => Some(stated_wait(response).unwrap_or(DEFAULT_WAIT)),
        // Without such a header, a 403 is about permissions.
        403 => stated_wait(response),
        _ => None,
    }
}

/// The wait that the headers ask for, if any.
pub(super) fn stated_wait(response: &HttpResponse) -> Option<Duration> {
    response.retry_after().or_else(|| until_reset(response))
}

/// The time until a used-up allowance of requests is renewed.
fn until_reset(response: &HttpResponse) -> Option<Duration> {
    if response.header_number("x-ratelimit-remaining")? > 0 {
        return None;
    }
    let reset = response.header_number("x-ratelimit-reset")?;
    let now = Timestamp::now().as_second().unsigned_abs();
    // Both times are in whole seconds, so one more is needed to be past the reset.
    Some(Duration::from_secs(
        reset.saturating_sub(now).saturating_add(1),
    ))
}
