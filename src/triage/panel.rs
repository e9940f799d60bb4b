//! The panel of the `staff` and `security` contracts: pairs of seats that read independently.

use super::Triage;
use super::plan::{PlannedSeat, SeatJob};
use crate::record::Tier;

const PANEL_LINES: usize = 500;

impl Triage {
    /// Whether the change gets a panel though nobody asked for one.
    pub fn calls_for_panel(&self) -> bool {
        self.changed_lines >= PANEL_LINES || !self.surfaces.is_empty() && self.tier > Tier::Quick
    }

    /// Puts two reviewers of the whole change in place of the tier's, and on a sensitive surface
    /// two more for security. The collectors stay.
    pub fn seat_panel(&mut self) {
        let reviewers = self.seats.iter().filter(|seat| seat.job == SeatJob::Review);
        let paths: Vec<String> = reviewers.flat_map(|seat| seat.paths.clone()).collect();
        if paths.is_empty() {
            return;
        }
        self.seats
            .retain(|seat| matches!(seat.job, SeatJob::Collect | SeatJob::CollectSecurity));
        let security = (!self.surfaces.is_empty()).then_some(("security", SeatJob::ReviewSecurity));
        for (name, job) in [("reviewer", SeatJob::Review)].into_iter().chain(security) {
            self.seats.extend([1, 2].map(|number| PlannedSeat {
                name: format!("{name}-{number}"),
                job,
                paths: paths.clone(),
                peer: Some(number),
            }));
        }
    }
}
