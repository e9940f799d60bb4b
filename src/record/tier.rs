//! How much reading a review gets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// How much reading a review gets.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumMessage,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = unknown_tier)]
pub enum Tier {
    Quick,
    Default,
    Deep,
}

impl Tier {
    /// The tier as flags and records spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

fn unknown_tier(name: &str) -> String {
    format!("`{name}` is not a tier; use `quick`, `default` or `deep`")
}
