//! An earlier finding, with what has become of its code.

use crate::code::finding::{Finding, Location, Proof, ProofOutcome};
use crate::record::AcceptedFinding;

/// An earlier finding, held against the present code.
pub(super) struct TracedFinding {
    /// The finding as its own round had it.
    pub earlier: AcceptedFinding,
    /// The finding at the present place of its code. If that code is gone, it is at the most similar
    /// line, or else it names the whole file.
    pub current: AcceptedFinding,
    /// Whether its code is still there, as the last round quoted it.
    pub is_present: bool,
    /// Whether its code was edited after a seat last saw it, in this round or an earlier one.
    pub is_edited: bool,
    /// Whether the function or type around it still has its name.
    pub has_definition: bool,
    /// Whether the head is known to lack its file.
    pub is_file_gone: bool,
    /// If it was proven, what its probe shows of the present code. It is `None` until that has run.
    pub rerun: Option<Proof>,
}

impl TracedFinding {
    /// A finding whose code is as it was, and stands at `location`.
    pub fn found_at(earlier: &AcceptedFinding, location: Location) -> Self {
        let mut current = earlier.clone();
        current.finding.location = location;
        Self {
            earlier: earlier.clone(),
            current,
            is_present: true,
            is_edited: false,
            has_definition: true,
            is_file_gone: false,
            rerun: None,
        }
    }

    /// Whether a seat made the finding, and not a check or a tool.
    pub fn is_from_seat(&self) -> bool {
        self.earlier.finding.source.is_seat()
    }

    /// The proof that it had, unless its probe is known to pass now. A fresh run's is preferred.
    pub fn open_proof(&self) -> Option<&Proof> {
        match &self.rerun {
            Some(rerun) if rerun.outcome == ProofOutcome::NotReproduced => None,
            Some(rerun) if rerun.is_proven() => Some(rerun),
            _ => self.earlier.finding.proven(),
        }
    }

    /// Credits a check's finding to the seat that raised its severity, once its code has been edited.
    /// The edit may have silenced the check without fixing what the seat saw, so a refuter must decide.
    pub fn hand_to_seat_if_edited(&mut self) {
        if !self.is_edited {
            return;
        }
        let Some(seat) = self.earlier.finding.raised_by().cloned() else {
            return;
        };
        let findings: [&mut Finding; 2] = [&mut self.earlier.finding, &mut self.current.finding];
        for finding in findings {
            finding.source = seat.source.clone();
            finding.title.clone_from(&seat.title);
            finding.duplicates.clear();
        }
    }
}
