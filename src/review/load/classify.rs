//! Marks the files that are generated, vendored or excluded, by rules that the change did not write.

use super::pinned::{ChangeOrigin, paths_of};
use crate::code::change::{Attributes, Change, Classifier, Side, VendoredTrees};
use crate::code::error::Result;
use crate::code::text::folders_holding;
use crate::config::{ATTRIBUTES_FILE, Config};
use crate::git::{ConfigSource, Repo};

/// A classifier that knows what the configuration and the base say is not worth reading.
pub(super) fn classifier(
    change: &Change,
    config: &Config,
    origin: &ChangeOrigin,
) -> Result<Classifier> {
    let mut classifier = Classifier {
        exclude: config.exclude.clone(),
        ..Classifier::default()
    };
    let present = change
        .files
        .iter()
        .filter(|file| file.version(Side::Head).is_some());
    classifier.newly_vendored = VendoredTrees::among(present.map(|file| file.path.as_str()));

    let Some((repo, source)) = origin.source() else {
        return Ok(classifier);
    };
    let base = match origin {
        ChangeOrigin::Git(trees) => trees.attributes_source(),
        ChangeOrigin::Patch(_) => source.clone(),
    };
    classifier.attributes = attributes(change, repo, &base)?;
    if paths_of(change).any(VendoredTrees::may_hold) {
        classifier.vendored = VendoredTrees::among(base.paths(repo)?.iter().map(String::as_str));
    }
    Ok(classifier)
}

/// The base's `.gitattributes` files, from the root down to each changed file.
fn attributes(change: &Change, repo: &Repo, base: &ConfigSource) -> Result<Attributes> {
    let folders = folders_holding(paths_of(change));
    let files: Vec<String> = folders
        .iter()
        .map(|folder| format!("{folder}{ATTRIBUTES_FILE}"))
        .collect();
    let mut attributes = Attributes::default();
    for (folder, text) in folders.into_iter().zip(base.read(repo, &files)?) {
        if let Some(text) = text {
            attributes.add_file(folder, text.as_str());
        }
    }
    Ok(attributes)
}
