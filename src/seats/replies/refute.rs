//! The refuter: a fresh seat that tries to defeat other seats' findings.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RefuteReply {
    rulings: Vec<Ruling>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct Ruling {
    id: String,
    #[serde(deserialize_with = "fields::word")]
    pub ruling: RulingKind,
    #[serde(default, deserialize_with = "fields::optional_word")]
    pub worth: Option<f64>,
    #[serde(default, deserialize_with = "fields::optional")]
    pub reason: String,
    #[serde(default, deserialize_with = "fields::optional")]
    pub path: Option<String>,
    #[serde(default, deserialize_with = "fields::optional")]
    pub quote: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RulingKind {
    Confirmed,
    Refuted,
    Predates,
    Unsure,
}

impl RefuteReply {
    /// The rulings on `C1` to `Cn`, each of which must have exactly one.
    pub fn in_order(&self, candidates: usize) -> Result<Vec<Ruling>, String> {
        let ruling_on = |number: usize| {
            let id = format!("C{number}");
            let mut own = self
                .rulings
                .iter()
                .filter(|ruling| ruling.id.trim().eq_ignore_ascii_case(&id));
            let first = own.next().ok_or(format!("it has no ruling on {id}"))?;
            if own.any(|other| other.ruling != first.ruling) {
                return Err(format!("it has two different rulings on {id}"));
            }
            Ok(first.clone())
        };
        (1..=candidates).map(ruling_on).collect()
    }
}
