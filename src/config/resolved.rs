//! Resolves the layers of settings to one value for each.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::layer::{CheckLevel, ConfigLayer, strongest};
use super::models::Models;
use crate::code::error::{Error, Result};
use crate::code::text::PathGlobs;
use crate::git::SizeLimits;
use crate::model::CodeAccess;
use crate::record::{Contract, FailOn, Tier};
use crate::triage::TierCap;

const MIB: u64 = 1 << 20;
const DEFAULT_FILE_BYTES: u64 = 2 * MIB;
const DEFAULT_CHANGE_BYTES: u64 = 512 * MIB;
const DEFAULT_CHANGE_FILES: usize = 50_000;

/// Every setting, with its final value. [`ConfigLayer`] describes each one.
#[derive(Debug)]
pub struct Config {
    /// `None` if no model is named.
    pub models: Option<Models>,
    /// What the run may spend on its models.
    pub budget: Budget,
    /// The tier that the user forces, if any.
    pub tier: Option<Tier>,
    /// The deepest tier that triage may choose by itself, if there is a limit.
    pub tier_cap: Option<TierCap>,
    pub sensitive: PathGlobs,
    pub nits: bool,
    pub whole_files: bool,
    /// Whether refuters judge the seats' findings.
    pub refute: bool,
    /// Whether the run adds to the store.
    pub save: bool,
    pub contract: Contract,
    pub fail_on: FailOn,
    pub strict_overrides: bool,
    pub exclude: PathGlobs,
    /// The level of each check that is configured, by its id.
    pub checks: BTreeMap<String, CheckLevel>,
    pub sizes: SizeLimits,
}

impl Config {
    /// Takes each setting from the strongest layer that has it. The layers come strongest first.
    pub(super) fn from_layers(layers: &[&ConfigLayer]) -> Result<Self> {
        let models = Models::from_layers(layers)?;
        // A stronger layer's level for a check replaces a weaker one's.
        let mut checks = BTreeMap::new();
        for layer in layers.iter().rev() {
            checks.extend(layer.checks.clone());
        }
        Ok(Self {
            budget: Budget::from_layers(layers, models.as_ref()),
            tier: strongest(layers, |layer| layer.tier),
            tier_cap: tier_cap(layers, models.as_ref()),
            models,
            sensitive: globs("sensitive", layers.iter().map(|layer| &layer.sensitive))?,
            nits: strongest(layers, |layer| layer.nits).unwrap_or(false),
            whole_files: strongest(layers, |layer| layer.whole_files).unwrap_or(false),
            refute: !strongest(layers, |layer| layer.no_refute).unwrap_or(false),
            save: !strongest(layers, |layer| layer.no_save).unwrap_or(false),
            contract: strongest(layers, |layer| layer.contract).unwrap_or_default(),
            fail_on: strongest(layers, |layer| layer.fail_on).unwrap_or_default(),
            strict_overrides: strongest(layers, |layer| layer.strict_overrides).unwrap_or(false),
            exclude: globs("exclude", layers.iter().map(|layer| &layer.exclude))?,
            checks,
            sizes: size_limits(layers),
        })
    }
}

/// The cap that `max_tier` sets or, failing that, the one that an agent CLI gets.
fn tier_cap(layers: &[&ConfigLayer], models: Option<&Models>) -> Option<TierCap> {
    if let Some(tier) = strongest(layers, |layer| layer.max_tier) {
        let why = "`max_tier`";
        return Some(TierCap { tier, why });
    }
    // Each of an agent's seats is a whole session, drawn from the user's subscription.
    if models?.review.access() == CodeAccess::Export {
        return Some(TierCap {
            tier: Tier::Default,
            why: "the use of an agent CLI",
        });
    }
    None
}

fn size_limits(layers: &[&ConfigLayer]) -> SizeLimits {
    let file_bytes = strongest(layers, |layer| layer.limits.file_bytes);
    let change_bytes = strongest(layers, |layer| layer.limits.change_bytes);
    let change_files = strongest(layers, |layer| layer.limits.change_files);
    SizeLimits {
        file_bytes: file_bytes.unwrap_or(DEFAULT_FILE_BYTES),
        change_bytes: change_bytes.unwrap_or(DEFAULT_CHANGE_BYTES),
        change_files: change_files.unwrap_or(DEFAULT_CHANGE_FILES),
    }
}

/// Joins every layer's globs for the setting `key`. Each list is read like a `.gitignore` of its own.
fn globs<'a>(key: &str, lists: impl Iterator<Item = &'a Vec<String>>) -> Result<PathGlobs> {
    let mut all = PathGlobs::default();
    for patterns in lists {
        let globs = PathGlobs::new(patterns).map_err(|error| {
            let cause = format!("`{key}` has a bad pattern: {error}");
            Error::usage(cause, "write globs such as `docs/**` or `*.snap`")
        })?;
        all.extend(globs);
    }
    Ok(all)
}
