//! The reply of a refuter, which is a fresh seat that tries to defeat other seats' findings.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct RefuteReply {
    rulings: Vec<Ruling>,
}

// What a refuter says of one candidate. `path` and `quote` are its evidence, as yet unverified.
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
    /// The id of another candidate with the same cause.
    #[serde(default, deserialize_with = "fields::optional")]
    same_as: Option<String>,
    /// Of a candidate with a probe: whether that runs the project's code, and fails for the reason claimed.
    #[serde(default, deserialize_with = "fields::optional_word")]
    pub probe_is_sound: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RulingKind {
    Confirmed,
    Refuted,
    Predates,
    Unsure,
}

impl Ruling {
    /// The index, from 0, of the candidate that `same_as` names.
    pub fn index_of_twin(&self) -> Option<usize> {
        let number = self.same_as.as_ref()?.trim().strip_prefix(['C', 'c'])?;
        number.parse::<usize>().ok()?.checked_sub(1)
    }
}

impl RefuteReply {
    /// The rulings on `C1` to `Cn`, each of which must have exactly one.
    pub fn in_order(&self, candidates: usize) -> Result<Vec<Ruling>, String> {
        (1..=candidates)
            .map(|number| self.ruling_on(&format!("C{number}")))
            .collect()
    }

    /// The first ruling with this id. Any repeat must agree with it.
    fn ruling_on(&self, id: &str) -> Result<Ruling, String> {
        let mut with_id = self
            .rulings
            .iter()
            .filter(|ruling| ruling.id.trim().eq_ignore_ascii_case(id));
        let Some(first) = with_id.next() else {
            return Err(format!("it has no ruling on {id}"));
        };
        if with_id.any(|other| other.ruling != first.ruling) {
            return Err(format!("it has two different rulings on {id}"));
        }
        Ok(first.clone())
    }
}
