//! LenientJson reading of JSON from outside: what is absent, or of another type, is empty.

use serde_json::Value;

/// Reads a JSON value as the type that is expected, and never fails.
pub(super) trait LenientJson {
    /// The string, or an empty one.
    fn text(&self) -> &str;
    /// The whole number, or zero.
    fn count(&self) -> u64;
    /// The items of the array, or none.
    fn items(&self) -> &[Value];

    /// The items whose `type` is `kind`.
    fn of_type(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.items().iter().filter(move |item| item["type"] == kind)
    }

    /// The sum of these fields.
    fn total(&self, fields: &[&str]) -> u64;
}

impl LenientJson for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn total(&self, fields: &[&str]) -> u64 {
        fields
            .iter()
            .map(|field| self[field].count())
            .fold(0, u64::saturating_add)
    }
}
