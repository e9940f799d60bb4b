//! What the configuration asks of the checks.

use std::collections::BTreeMap;

use crate::checks::{self, CheckSettings, CheckSeverity, OverridePolicy, mentions_marker};
use crate::code::change::{ScopeKind, Side};
use crate::code::error::{Error, Result};
use crate::code::text::Text;
use crate::review::load::PinnedChange;

/// The checks' settings for this change.
pub(super) fn check_settings(pinned: &PinnedChange) -> Result<CheckSettings> {
    let config = &pinned.config;
    let mut settings = CheckSettings::default();
    for (id, level) in &config.checks {
        if checks::find(id).is_none() {
            let cause = format!("the configuration names the unknown check `{id}`");
            return Err(Error::usage(cause, "`proofmark explain` lists the checks"));
        }
        let severity = level.0.map_or(CheckSeverity::Off, CheckSeverity::At);
        settings.levels.insert(id.clone(), severity);
    }
    settings.overrides = if config.strict_overrides {
        OverridePolicy::Strict
    } else {
        OverridePolicy::Honour
    };
    if pinned.scope.kind == ScopeKind::Paths {
        // A file that is read whole looks new, but has not grown, and its markers may be old.
        settings
            .levels
            .insert("long-file".to_owned(), CheckSeverity::Off);
        settings.committed = committed_versions(pinned)?;
    }
    Ok(settings)
}

/// The committed version of each file that may hold a marker.
fn committed_versions(pinned: &PinnedChange) -> Result<BTreeMap<String, Text>> {
    let Some(trees) = pinned.trees() else {
        return Ok(BTreeMap::new());
    };
    let mut paths = Vec::new();
    for file in &pinned.change.files {
        if let Some(text) = file.text(Side::Head)
            && mentions_marker(text.as_str())
        {
            paths.push(file.path.clone());
        }
    }
    if paths.is_empty() {
        return Ok(BTreeMap::new());
    }
    let names: Vec<String> = paths.iter().map(|path| format!("HEAD:{path}")).collect();
    let texts = trees.repo.texts(&names, pinned.config.sizes.file_bytes)?;
    Ok(paths
        .into_iter()
        .zip(texts)
        .filter_map(|(path, text)| Some((path, text?)))
        .collect())
}
