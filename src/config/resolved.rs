//! Every setting with its final value.

use std::collections::BTreeMap;

use super::layer::{CheckLevel, ConfigLayer, first};
use super::models::{Budget, Models};
use crate::code::error::{Error, Result};
use crate::code::text::PathGlobs;
use crate::git::SizeLimits;
use crate::model::CodeAccess;
use crate::record::{Contract, FailOn, Tier};
use crate::triage::TierCap;

/// Every setting, with its final value.
#[derive(Debug)]
pub struct Config {
    pub models: Option<Models>,
    pub spending: Budget,
    pub tier: Option<Tier>,
    pub tier_cap: Option<TierCap>,
    pub sensitive: PathGlobs,
    pub nits: bool,
    pub refute: bool,
    pub save: bool,
    pub contract: Contract,
    pub fail_on: FailOn,
    pub strict_overrides: bool,
    pub exclude: PathGlobs,
    pub checks: BTreeMap<String, CheckLevel>,
    pub sizes: SizeLimits,
}

impl Config {
    /// Settles each setting from the first layer that has it.
    pub(super) fn of(layers: &[&ConfigLayer]) -> Result<Self> {
        const MIB: u64 = 1 << 20;
        let models = Models::of(layers)?;
        // Each of an agent's seats is a whole session, drawn from the user's subscription.
        let is_agent = models
            .as_ref()
            .is_some_and(|it| it.review.access() == CodeAccess::Export);
        let agent_cap = is_agent.then_some(TierCap {
            tier: Tier::Default,
            why: "the use of an agent CLI",
        });
        let own_cap = first(layers, |layer| layer.max_tier).map(|tier| TierCap {
            tier,
            why: "`max_tier`",
        });
        Ok(Self {
            spending: Budget::of(layers, models.as_ref()),
            models,
            tier: first(layers, |layer| layer.tier),
            tier_cap: own_cap.or(agent_cap),
            sensitive: globs("sensitive", layers.iter().map(|layer| &layer.sensitive))?,
            nits: first(layers, |layer| layer.nits).unwrap_or(true),
            refute: !first(layers, |layer| layer.no_refute).unwrap_or(false),
            save: !first(layers, |layer| layer.no_save).unwrap_or(false),
            contract: first(layers, |layer| layer.contract).unwrap_or_default(),
            fail_on: first(layers, |layer| layer.fail_on).unwrap_or_default(),
            strict_overrides: first(layers, |layer| layer.strict_overrides).unwrap_or(false),
            exclude: globs("exclude", layers.iter().map(|layer| &layer.exclude))?,
            checks: layers
                .iter()
                .rev()
                .flat_map(|layer| layer.checks.clone())
                .collect(),
            sizes: SizeLimits {
                file_bytes: first(layers, |layer| layer.limits.file_bytes).unwrap_or(2 * MIB),
                change_bytes: first(layers, |layer| layer.limits.change_bytes).unwrap_or(512 * MIB),
                change_files: first(layers, |layer| layer.limits.change_files).unwrap_or(50_000),
            },
        })
    }
}

/// Each source's list is read like a `.gitignore` of its own.
fn globs<'a>(key: &str, lists: impl Iterator<Item = &'a Vec<String>>) -> Result<PathGlobs> {
    let invalid = |error: ignore::Error| {
        Error::usage(
            format!("`{key}` has a bad pattern: {error}"),
            "write globs such as `docs/**` or `*.snap`",
        )
    };
    let mut globs = PathGlobs::default();
    for patterns in lists {
        globs.extend(PathGlobs::new(patterns).map_err(invalid)?);
    }
    Ok(globs)
}
