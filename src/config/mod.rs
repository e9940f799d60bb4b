//! Settings, from the strongest source to the weakest: flags, `PROOFMARK_*` variables, the
//! repository's `proofmark.toml`, the user's `config.toml`.

mod layer;
mod sources;

use std::collections::BTreeMap;
use std::time::Duration;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

pub use layer::{CheckLevel, Layer};
pub use sources::REPOSITORY_FILE;

use crate::error::{Error, Result};
use crate::git::SizeLimits;
use crate::model::ModelSpec;
use crate::verdict::FailOn;

/// Every setting, with its final value.
#[derive(Debug)]
pub struct Config {
    pub model: Option<ModelSpec>,
    pub fail_on: FailOn,
    pub strict_overrides: bool,
    pub exclude: GlobSet,
    pub checks: BTreeMap<String, CheckLevel>,
    pub seat_timeout: Duration,
    pub sizes: SizeLimits,
    pub reply_bytes: u64,
}

impl Config {
    /// Settles each setting from the first layer that has it.
    pub fn of(layers: &[&Layer]) -> Result<Self> {
        fn first<T>(layers: &[&Layer], setting: impl Fn(&Layer) -> Option<T>) -> Option<T> {
            layers.iter().find_map(|layer| setting(layer))
        }
        const MIB: u64 = 1 << 20;
        const WEEK: u64 = 7 * 24 * 3600;
        let seat_timeout = first(layers, |layer| layer.seat_timeout).map_or(600, u64::from);
        Ok(Self {
            model: model_of(layers)?,
            fail_on: first(layers, |layer| layer.fail_on).unwrap_or_default(),
            strict_overrides: first(layers, |layer| layer.strict_overrides).unwrap_or(false),
            exclude: globs("exclude", layers.iter().flat_map(|layer| &layer.exclude))?,
            checks: layers.iter().rev().flat_map(|layer| layer.checks.clone()).collect(),
            seat_timeout: Duration::from_secs(seat_timeout.min(WEEK)),
            sizes: SizeLimits {
                file_bytes: first(layers, |layer| layer.limits.file_bytes).unwrap_or(2 * MIB),
                change_bytes: first(layers, |layer| layer.limits.change_bytes).unwrap_or(512 * MIB),
                change_files: first(layers, |layer| layer.limits.change_files).unwrap_or(50_000),
            },
            reply_bytes: first(layers, |layer| layer.limits.reply_bytes).unwrap_or(4 * MIB),
        })
    }
}

/// A URL from a weaker layer than the model's is not used if that layer names another model: it
/// was meant for that one, and would receive this one's key.
fn model_of(layers: &[&Layer]) -> Result<Option<ModelSpec>> {
    let names_one = |layer: &&Layer| layer.model.is_some() || layer.seat_command.is_some();
    let Some(chosen) = layers.iter().copied().find(names_one) else { return Ok(None) };
    let provider = |layer: &Layer| Some(layer.model.as_deref()?.split('/').next()?.to_owned());
    let fits = |layer: &&&Layer| !names_one(layer) || provider(layer) == provider(chosen);
    let base_url = layers.iter().filter(fits).find_map(|layer| layer.base_url.as_deref());
    match (&chosen.model, &chosen.seat_command) {
        (Some(model), None) => ModelSpec::parse(model, base_url).map(Some),
        (None, Some(command)) => Ok(Some(ModelSpec::Command(command.clone()))),
        _ => Err(Error::new("both a model and a seat command are set", "keep one of them")),
    }
}

/// Patterns as in `.gitignore`: without a `/` they match at any depth, and a folder holds its files.
fn globs<'a>(key: &str, patterns: impl Iterator<Item = &'a String>) -> Result<GlobSet> {
    let invalid = |error: globset::Error| {
        Error::new(
            format!("`{key}` has a bad pattern: {error}"),
            "write globs such as `docs/**` or `*.snap`",
        )
    };
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = pattern.trim_end_matches('/');
        let any_depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for below in ["", "/**"] {
            let glob = format!("{any_depth}{pattern}{below}");
            set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(invalid)?);
        }
    }
    set.build().map_err(invalid)
}
