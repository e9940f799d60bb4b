//! Turns the seats that triage planned into tasks that each fit a prompt.

use std::collections::BTreeSet;

use super::material::SeatMaterial;
use crate::seats::{Bundle, Excerpt, Omission, SeatTask, ShownChange, excerpts_for_review, pack};
use crate::triage::{PlannedSeat, SeatJob};

/// The most bytes that a reviewer which surveys the change is shown.
const MAX_SURVEY_BYTES: usize = 24_000;
/// The most bytes that a collector is shown. It looks up what it needs.
const MAX_COLLECTOR_BYTES: usize = 6000;

/// What the reviewers of a change are shown, which is the same for them all.
pub(super) struct ReviewReading<'a> {
    shown: &'a ShownChange<'a>,
    /// One bundle, unless the change outgrows a prompt.
    bundles: Vec<Bundle<'a>>,
    code_bytes: usize,
    /// The paths of which every line is shown.
    pub whole: BTreeSet<String>,
    /// The paths that have edits of which only a summary is shown.
    pub summarised: BTreeSet<String>,
}

impl<'a> ReviewReading<'a> {
    /// Chooses what to show of each file that some planned seat answers for.
    pub fn new(material: &SeatMaterial, shown: &'a ShownChange<'a>) -> Self {
        let seats = material.plan.triage.seats.iter();
        let paths: BTreeSet<&String> = seats.flat_map(|seat| &seat.paths).collect();
        let files: Vec<_> = paths.iter().filter_map(|path| shown.file(path)).collect();
        let excerpts = excerpts_for_review(
            &files,
            &material.plan.reread,
            material.reviewer_context,
            material.code_bytes,
        );
        Self {
            shown,
            whole: paths_where(&excerpts, Excerpt::is_whole),
            summarised: paths_where(&excerpts, |excerpt| {
                excerpt.omission == Some(Omission::TestData)
                    || excerpt.annotated.has_summarised_outputs()
            }),
            bundles: pack(excerpts, material.code_bytes),
            code_bytes: material.code_bytes,
        }
    }

    /// The tasks of all the planned seats.
    pub fn tasks(&self, planned: &'a [PlannedSeat]) -> Vec<SeatTask<'a>> {
        planned
            .iter()
            .flat_map(|seat| self.tasks_of(seat))
            .collect()
    }

    /// One task for a planned seat, or several if the change does not fit one prompt.
    fn tasks_of(&self, planned: &'a PlannedSeat) -> Vec<SeatTask<'a>> {
        let seat = SeatTask {
            reader: &planned.name,
            job: planned.job,
            focus: planned.focus,
            own_files: Some(&planned.paths),
            peer: planned.peer,
            survey_bytes: self.code_bytes.min(MAX_SURVEY_BYTES),
            ..SeatTask::reviewer(planned.name.clone(), self.shown, Bundle::default())
        };
        // What lies between the parts of a split change can be seen only in a survey of them all.
        let is_split = self.bundles.len() > 1;
        if planned.job.collects() || (is_split && planned.job == SeatJob::CrossSecurity) {
            return Vec::from_iter(self.as_survey(seat, planned));
        }

        let mut parts = Vec::new();
        for (index, bundle) in self.bundles.iter().enumerate() {
            parts.push(seat.part(&(index + 1).to_string(), bundle.clone()));
        }
        parts.retain(|part| !part.own_paths().is_empty());
        // Another seat reads all of a long file. A second reading pays only where it changed.
        if planned.job == SeatJob::ReviewSecurity && self.bundles.iter().any(Bundle::has_edits) {
            parts.retain(|part| part.bundle.has_edits());
        }
        if let [only] = &mut parts[..] {
            only.name = seat.name;
            only.is_part = is_split;
        }
        parts
    }

    /// Makes a task survey its planned files. `None` if no model may see any of them.
    fn as_survey(&self, mut task: SeatTask<'a>, planned: &PlannedSeat) -> Option<SeatTask<'a>> {
        let files = planned.paths.iter().filter_map(|it| self.shown.file(it));
        task.bundle = Bundle::new(files.map(Excerpt::empty).collect());
        task.is_survey = true;
        if task.collects() {
            task.survey_bytes = task.survey_bytes.min(MAX_COLLECTOR_BYTES);
        }
        (!task.bundle.excerpts.is_empty()).then_some(task)
    }
}

fn paths_where<'a>(
    excerpts: &[Excerpt<'a>],
    is_wanted: impl Fn(&Excerpt<'a>) -> bool,
) -> BTreeSet<String> {
    let wanted = excerpts.iter().filter(|excerpt| is_wanted(excerpt));
    wanted.map(|excerpt| excerpt.path().to_owned()).collect()
}
