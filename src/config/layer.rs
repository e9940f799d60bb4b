//! The settings that one source gives.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::Deserialize;

use crate::code::finding::Severity;
use crate::record::{Contract, FailOn, Tier};

/// The settings that one source gives, which is also the shape of both TOML files. The comments on
/// its fields are the rows of the manual's table.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ConfigLayer {
    /// `PROVIDER/NAME`; never from a repository.
    pub model: Option<String>,
    /// The model's server; never from a repository.
    pub base_url: Option<String>,
    /// A program as the model; never from a repository.
    pub seat_command: Option<String>,
    /// Seconds for one seat. Default: 600.
    pub seat_timeout: Option<NonZeroU64>,
    /// What exits 1. Default: `needs-fixes`.
    #[cfg_attr(test, schemars(with = "String"))]
    pub fail_on: Option<FailOn>,
    /// A marker that the change adds silences nothing. Default: `false`.
    pub strict_overrides: Option<bool>,
    /// Another model for the collectors; never from a repository.
    pub collect_model: Option<String>,
    /// Another model for the refuters; never from a repository.
    pub refute_model: Option<String>,
    /// Tokens that the model can hold. Default: the provider's.
    pub context_window: Option<NonZeroU64>,
    /// Seats asked at once. Default: 4.
    pub jobs: Option<NonZeroU64>,
    /// Seconds for all seats. Default: 3,600.
    pub max_time: Option<NonZeroU64>,
    /// Requests, retries included. Default: 300.
    pub max_requests: Option<NonZeroU64>,
    /// Tokens, in and out. Default: 10,000,000.
    pub max_tokens: Option<NonZeroU64>,
    /// Caps the inferred tier. Default: none, but `default` for an agent CLI.
    pub max_tier: Option<Tier>,
    /// The tier that a flag forces. Like the three below, it cannot be set in a file.
    #[serde(skip)]
    pub tier: Option<Tier>,
    #[serde(skip)]
    pub no_cache: Option<bool>,
    #[serde(skip)]
    pub no_refute: Option<bool>,
    #[serde(skip)]
    pub no_save: Option<bool>,
    /// `pr`, `rules`, `staff` or `security`. Default: `pr`.
    pub contract: Option<Contract>,
    /// Ask reviewers for the small points too, which never block. Default: `false`.
    pub nits: Option<bool>,
    /// Show reviewers every changed file whole. Default: `false`.
    pub whole_files: Option<bool>,
    /// Globs that count as a sensitive surface, written as for `exclude`.
    pub sensitive: Vec<String>,
    /// Globs to skip, as in `.gitignore`, so braces are literal; those of both files apply.
    pub exclude: Vec<String>,
    /// A table of check ids, each `off`, `low`, `medium`, `high` or `critical`.
    #[cfg_attr(test, schemars(with = "String"))]
    pub checks: BTreeMap<String, CheckLevel>,
    pub limits: Limits,
}

impl ConfigLayer {
    /// Whether it names a model or a seat command to review with.
    pub(super) fn names_a_model(&self) -> bool {
        self.model.is_some() || self.seat_command.is_some()
    }

    /// The same settings, with nobody to ask.
    #[must_use]
    pub fn without_models(self) -> Self {
        Self {
            model: None,
            seat_command: None,
            collect_model: None,
            refute_model: None,
            ..self
        }
    }
}

/// The settings in the `[limits]` table.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// A larger file is skipped, by name. Default: 2 MiB.
    pub file_bytes: Option<u64>,
    /// A larger change, counting both sides, is refused. Default: 512 MiB.
    pub change_bytes: Option<u64>,
    /// A change with more files is refused. Default: 50,000.
    pub change_files: Option<usize>,
    /// A longer reply fails its seat. Default: 4 MiB.
    pub reply_bytes: Option<u64>,
}

/// A check's severity, or `None` for `off`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct CheckLevel(pub Option<Severity>);

impl TryFrom<String> for CheckLevel {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        if word.eq_ignore_ascii_case("off") {
            return Ok(Self(None));
        }
        match Severity::parse(&word) {
            Some(severity) => Ok(Self(Some(severity))),
            None => Err(format!(
                "`{word}` is not one of off, low, medium, high, critical"
            )),
        }
    }
}

/// A setting from the strongest layer that has it. The layers come strongest first.
pub(super) fn strongest<T>(
    layers: &[&ConfigLayer],
    setting: impl Fn(&ConfigLayer) -> Option<T>,
) -> Option<T> {
    layers.iter().find_map(|layer| setting(layer))
}
