//! Unites the findings that two reviewers gave for one defect, in other words or at other lines.
//!
//! Words alone cannot tell those, so the refuter, which reads them side by side, names them. It can
//! lower nothing this way: the finding that stays has the worse severity and cites both places.

use std::collections::BTreeMap;

use super::candidate::{FindingIdentity, identity};
use super::merge::absorb;
use super::vetted::Vetted;
use crate::code::finding::{Finding, Related, Restatement};
use crate::record::Stage;

/// For some findings, another with the same cause.
#[derive(Default)]
pub(super) struct Twins(BTreeMap<FindingIdentity, FindingIdentity>);

impl Twins {
    /// Notes that a refuter calls these two one defect.
    pub fn add(&mut self, one: FindingIdentity, other: FindingIdentity) {
        self.0.insert(one, other);
    }

    /// Leaves one of each set of twins among the findings that stand.
    pub fn unite(&self, vetted: &mut Vetted) {
        // Where each finding that was folded into another has gone.
        let mut moved: BTreeMap<FindingIdentity, FindingIdentity> = BTreeMap::new();
        for (one, other) in &self.0 {
            let position = |wanted| {
                let wanted = std::iter::successors(Some(wanted), |&it| moved.get(it)).last()?;
                let mut findings = vetted.findings.iter();
                findings.position(|finding| identity(finding) == *wanted)
            };
            let (Some(mut dropped), Some(mut kept)) = (position(one), position(other)) else {
                continue;
            };
            let findings = &mut vetted.findings;
            if dropped == kept || are_from_one_seat(&findings[dropped], &findings[kept]) {
                continue;
            }
            let weight = |index: usize| (findings[index].severity, findings[index].worth);
            if weight(dropped) > weight(kept) {
                std::mem::swap(&mut dropped, &mut kept);
            }
            let twin = findings[dropped].clone();
            fold(&mut findings[kept], &twin);
            moved.insert(identity(&twin), identity(&findings[kept]));
            findings.remove(dropped);
            vetted.record_removal(Stage::Merge, &twin);
        }
    }
}

/// Whether some seat reported both. It then took them for two defects, and each stays.
fn are_from_one_seat(one: &Finding, other: &Finding) -> bool {
    let sources = |finding: &Finding| {
        let restated = finding.duplicates.iter().map(|it| it.source.clone());
        Vec::from_iter(restated.chain([finding.source.clone()]))
    };
    let others = sources(other);
    sources(one).iter().any(|source| others.contains(source))
}

fn fold(kept: &mut Finding, twin: &Finding) {
    absorb(kept, twin);
    kept.worth = kept.worth.max(twin.worth);
    let mut related = kept.related.iter();
    if twin.location != kept.location && !related.any(|it| it.location == twin.location) {
        kept.related.push(Related {
            location: twin.location.clone(),
            label: "another reviewer found it here".into(),
        });
    }
    kept.duplicates.push(Restatement {
        source: twin.source.clone(),
        title: twin.title.clone(),
        raised: false,
    });
    kept.duplicates.extend_from_slice(&twin.duplicates);
}
