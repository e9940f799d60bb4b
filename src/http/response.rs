//! A server's answer, and the headers that every client reads alike.

use std::time::{Duration, SystemTime};

use ureq::http::HeaderMap;

/// A server's answer, whatever its status.
pub struct HttpResponse {
    pub status: u16,
    pub headers: HeaderMap,
    /// The body. One that passed the request's limit is cut one byte after that limit.
    pub body: Vec<u8>,
}

impl HttpResponse {
    /// Whether the status is one of the 2xx family.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The trimmed value of a header, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        let value = self.headers.get(name)?.to_str().ok()?;
        Some(value.trim())
    }

    /// The value of a header that holds a whole number.
    pub fn header_number(&self, name: &str) -> Option<u64> {
        self.header(name)?.parse().ok()
    }

    /// The wait that `Retry-After` asks for, in seconds or as a date. A date in the past means no
    /// wait at all.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?;
        if let Some(wait) = parse_seconds(value) {
            return Some(wait);
        }
        let date = httpdate::parse_http_date(value).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    }
}

/// Reads a number of seconds, which may have a fraction.
pub fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn retry_after(value: &str) -> Option<Duration> {
        let mut headers = HeaderMap::new();
        headers.insert("retry-after", value.parse().unwrap());
        let response = HttpResponse {
            status: 429,
            headers,
            body: Vec::new(),
        };
        response.retry_after()
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(retry_after(" 7 "), Some(Duration::from_secs(7)));
        assert_eq!(retry_after("0.5"), Some(Duration::from_millis(500)));
        assert_eq!(
            retry_after("Thu, 01 Jan 1970 00:00:00 GMT"),
            Some(Duration::ZERO)
        );
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        let wait = retry_after(&in_an_hour).unwrap();
        assert!((3000..=3600).contains(&wait.as_secs()), "{wait:?}");
        for value in ["", "soon", "-1", "NaN"] {
            assert_eq!(retry_after(value), None, "{value}");
        }
    }
}
