//! The panel of the `staff` and `security` contracts: pairs of seats that read independently.

use super::decision::Triage;
use super::plan::{PlannedSeat, SeatJob};
use crate::record::Tier;

/// The fewest changed lines that call for a panel by themselves.
const MIN_PANEL_LINES: usize = 500;

impl Triage {
    /// Whether the change gets a panel though nobody asked for one.
    pub fn calls_for_panel(&self) -> bool {
        let is_sensitive = !self.surfaces.is_empty();
        self.changed_lines >= MIN_PANEL_LINES || (is_sensitive && self.tier > Tier::Quick)
    }

    /// Puts two reviewers of the whole change in place of the tier's, and on a sensitive surface
    /// two more for security. The collectors stay.
    pub fn seat_panel(&mut self) {
        let reviewers = self.seats.iter().filter(|seat| seat.job == SeatJob::Review);
        let mut paths: Vec<String> = reviewers.flat_map(|seat| seat.paths.clone()).collect();
        paths.sort();
        paths.dedup();
        if paths.is_empty() {
            return;
        }
        self.seats.retain(|seat| seat.job.collects());
        self.add_pair("reviewer", SeatJob::Review, &paths);
        if !self.surfaces.is_empty() {
            self.add_pair("security", SeatJob::ReviewSecurity, &paths);
        }
    }

    fn add_pair(&mut self, name: &str, job: SeatJob, paths: &[String]) {
        for number in [1, 2] {
            self.seats.push(PlannedSeat {
                name: format!("{name}-{number}"),
                job,
                paths: paths.to_vec(),
                focus: None,
                peer: Some(number),
            });
        }
    }
}
