//! An earlier finding in the present code, and whether a new finding repeats it.

use crate::code::finding::Finding;
use crate::record::AcceptedFinding;
use crate::vet::merge_duplicates;

/// An earlier finding, held against the present code.
pub(super) struct Traced {
    pub then: AcceptedFinding,
    /// Where its code is now. If that is gone: the line most like it, or else the whole path.
    pub now: AcceptedFinding,
    /// Whether its code is still there, as the last round quoted it.
    pub is_there: bool,
    /// Whether its code was edited after a seat last saw it, in this round or an earlier one.
    pub is_edited: bool,
    /// Whether the function or type round it still has its name.
    pub has_definition: bool,
    pub is_file_gone: bool,
}

impl Traced {
    /// For a finding whose code is as it was, though perhaps in another place.
    pub fn unedited(then: AcceptedFinding, finding: Finding) -> Self {
        let now = AcceptedFinding {
            finding,
            ..then.clone()
        };
        Self {
            then,
            now,
            is_there: true,
            is_edited: false,
            has_definition: true,
            is_file_gone: false,
        }
    }

    /// A check's finding that a seat raised becomes that seat's once its code is edited. The check
    /// may fall silent while the seat's claim still holds.
    pub fn hand_to_seat(&mut self) {
        let Some(claim) = self.then.finding.raised_by().cloned() else {
            return;
        };
        if !self.is_edited {
            return;
        }
        for finding in [&mut self.then.finding, &mut self.now.finding] {
            finding.source = claim.source.clone();
            finding.title.clone_from(&claim.title);
            finding.duplicates.clear();
        }
    }

    /// Whether `fresh` is the same defect in the same code.
    pub fn is_restated_by(&self, fresh: &Finding) -> bool {
        // Findings in earlier commits have no lines, so only their fingerprints tell them apart.
        if self.then.finding.commit.is_some() || fresh.commit.is_some() {
            return false;
        }
        let now = &self.now.finding;
        if !self.is_there || now.location.path != fresh.location.path {
            return false;
        }
        if now.source.is_seat() || fresh.source.is_seat() {
            return are_one(now.clone(), fresh);
        }
        (&now.source, &now.location) == (&fresh.source, &fresh.location)
    }

    /// Whether `fresh` is the same defect in code that has been edited.
    pub fn is_outlived_by(&self, fresh: &Finding) -> bool {
        let then = &self.then.finding;
        if !self.is_edited || self.now.path() != fresh.location.path {
            return false;
        }
        let is_in_same_definition = then.definition == fresh.definition;
        if !then.source.is_seat() {
            return is_in_same_definition
                && (&then.source, &then.title) == (&fresh.source, &fresh.title);
        }
        let was_renamed = then.definition.is_some() && !self.has_definition;
        (is_in_same_definition || was_renamed)
            && are_one(
                Finding {
                    location: fresh.location.clone(),
                    ..then.clone()
                },
                fresh,
            )
    }

    /// Whether `fresh` is in the same file and, if both are about a secret, about the same one.
    fn could_be(&self, fresh: &Finding) -> bool {
        let digests = self
            .then
            .finding
            .secret_digest
            .as_ref()
            .zip(fresh.secret_digest.as_ref());
        self.now.path() == fresh.location.path && digests.is_none_or(|(then, now)| then == now)
    }

    /// A seat may find two defects in one piece of code, which then share a fingerprint.
    fn has_fingerprint_of(&self, fresh: &AcceptedFinding) -> bool {
        self.then.fingerprint == fresh.fingerprint
            && (!fresh.finding.source.is_seat() || self.then.title() == fresh.title())
    }
}

fn are_one(one: Finding, other: &Finding) -> bool {
    merge_duplicates(vec![one, other.clone()]).kept.len() == 1
}

/// For each of `traced`, the index of its repeat in `fresh`, one to one and the surest matches
/// first. `taken` marks the fresh findings that are spoken for.
pub(super) fn pair(
    traced: &[Traced],
    fresh: &[AcceptedFinding],
    taken: &mut [bool],
    looser: &[fn(&Traced, &Finding) -> bool],
) -> Vec<Option<usize>> {
    let mut pairs = vec![None; traced.len()];
    let mut by = |is_repeat: &dyn Fn(&Traced, &AcceptedFinding) -> bool| {
        for (traced, pair) in traced
            .iter()
            .zip(&mut pairs)
            .filter(|(_, pair)| pair.is_none())
        {
            *pair = (0..fresh.len()).find(|&at| {
                !taken[at] && traced.could_be(&fresh[at].finding) && is_repeat(traced, &fresh[at])
            });
            if let Some(at) = *pair {
                taken[at] = true;
            }
        }
    };
    by(&Traced::has_fingerprint_of);
    for is_repeat in looser {
        by(&|traced, fresh| is_repeat(traced, &fresh.finding));
    }
    pairs
}
