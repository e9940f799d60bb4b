//! The one place that lists the forges.

use strum::VariantArray;

use super::descriptor::ForgeDescriptor;
use super::{gitea, github, gitlab};
use crate::record::ForgeKind;

/// The descriptor of one forge.
pub(super) fn descriptor(kind: ForgeKind) -> &'static ForgeDescriptor {
    match kind {
        ForgeKind::Github => &github::DESCRIPTOR,
        ForgeKind::Gitlab => &gitlab::DESCRIPTOR,
        ForgeKind::Gitea => &gitea::DESCRIPTOR,
    }
}

/// Every forge with its descriptor, in the order of `ForgeKind`'s variants.
pub(super) fn all() -> impl DoubleEndedIterator<Item = (ForgeKind, &'static ForgeDescriptor)> {
    ForgeKind::VARIANTS
        .iter()
        .map(|&kind| (kind, descriptor(kind)))
}

/// Every forge, in the order in which to ask whether this is its CI job. GitHub comes last, since
/// other forges set its variables too.
pub(super) fn in_ci_order() -> impl Iterator<Item = (ForgeKind, &'static ForgeDescriptor)> {
    all().rev()
}
