//! The settings that one source gives.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::Deserialize;

use crate::finding::Severity;
use crate::triage::Tier;
use crate::verdict::{Contract, FailOn};

/// One source's settings; also the shape of both TOML files.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    pub model: Option<String>,
    #[serde(alias = "base-url")]
    pub base_url: Option<String>,
    #[serde(alias = "seat-command")]
    pub seat_command: Option<String>,
    #[serde(alias = "seat-timeout")]
    pub seat_timeout: Option<NonZeroU64>,
    #[serde(alias = "fail-on")]
    pub fail_on: Option<FailOn>,
    #[serde(alias = "strict-overrides")]
    pub strict_overrides: Option<bool>,
    #[serde(alias = "collect-model")]
    pub collect_model: Option<String>,
    #[serde(alias = "refute-model")]
    pub refute_model: Option<String>,
    #[serde(alias = "context-window")]
    pub context_window: Option<NonZeroU64>,
    pub jobs: Option<NonZeroU64>,
    #[serde(alias = "max-time")]
    pub max_time: Option<NonZeroU64>,
    #[serde(alias = "max-requests")]
    pub max_requests: Option<NonZeroU64>,
    #[serde(alias = "max-tokens")]
    pub max_tokens: Option<NonZeroU64>,
    #[serde(alias = "max-tier")]
    pub max_tier: Option<Tier>,
    #[serde(skip)]
    pub tier: Option<Tier>,
    #[serde(skip)]
    pub no_cache: Option<bool>,
    #[serde(skip)]
    pub no_refute: Option<bool>,
    #[serde(skip)]
    pub no_save: Option<bool>,
    pub contract: Option<Contract>,
    pub sensitive: Vec<String>,
    pub exclude: Vec<String>,
    pub checks: BTreeMap<String, CheckLevel>,
    pub limits: Limits,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub file_bytes: Option<u64>,
    pub change_bytes: Option<u64>,
    pub change_files: Option<usize>,
    pub reply_bytes: Option<u64>,
}

/// A check's severity, or `None` for `off`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct CheckLevel(pub Option<Severity>);

impl TryFrom<String> for CheckLevel {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        match Severity::parse(&word) {
            None if !word.eq_ignore_ascii_case("off") => {
                Err(format!("`{word}` is not one of off, low, medium, high, critical"))
            }
            severity => Ok(Self(severity)),
        }
    }
}
