//! Lenient reading of JSON from outside: what is absent, or of another type, is empty.

use serde_json::Value;

pub(super) trait Lenient {
    fn text(&self) -> &str;
    fn count(&self) -> u64;
    fn items(&self) -> &[Value];

    /// The items whose `type` is `kind`.
    fn of_type(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.items().iter().filter(move |item| item["type"] == kind)
    }

    /// The sum of these fields.
    fn total(&self, fields: &[&str]) -> u64;
}

impl Lenient for Value {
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
