//! Words the prompt of each seat that triage planned.

use std::collections::HashMap;

use crate::checks;
use crate::code::change::Change;
use crate::code::finding::Finding;
use crate::code::mask::Masker;
use crate::code::text::{shortened, some_of};
use crate::record::Playbook;
use crate::seats::{
    AnnotatedFile, Background, Bundle, Callers, CollectorLead, FileSlice, ReviewFocus,
    RulesBriefing, Seat, SeatRole, fenced, pack, playbook_task, review_task, survey,
};
use crate::triage::{PlannedSeat, SeatJob, Triage};

/// A seat that surveys is there to look around, not to read everything a second time.
const SURVEY_BYTES: usize = 24_000;
const MAX_LISTED: usize = 40;

/// All that seats may be shown.
pub(super) struct PromptBuilder<'a> {
    pub triage: &'a Triage,
    /// The masked change, without the files that no model sees.
    pub shown: &'a Change,
    pub listings: &'a HashMap<&'a str, &'a AnnotatedFile<'a>>,
    /// Each file that no model sees, with the reason.
    pub hidden: Vec<String>,
    /// What the checks found.
    pub known: &'a [Finding],
    pub playbook: Option<Playbook>,
    pub wants_nits: bool,
    pub background: &'a Background,
    pub briefing: RulesBriefing<'a>,
    pub callers: Callers,
    pub masker: &'a Masker,
    /// The start of every prompt.
    pub shared: String,
    /// What a reviewer of whole files is asked besides its review.
    pub brief: String,
    /// How many bytes of files a seat has room for.
    pub budget: usize,
}

/// A planned seat, or one of the parts that it was split into.
#[derive(Clone)]
pub(super) struct SeatTask<'a> {
    pub name: String,
    pub job: SeatJob,
    pub bundle: Bundle<'a>,
    /// On a panel, which one of a pair it is.
    pub peer: Option<u32>,
    /// For a job that surveys its bundle, how many bytes it is shown.
    survey_bytes: usize,
}

impl<'a> PromptBuilder<'a> {
    pub fn assignments(&self) -> Vec<SeatTask<'a>> {
        self.triage
            .seats
            .iter()
            .flat_map(|planned| self.assignments_of(planned))
            .collect()
    }

    /// `leads` come from the collectors.
    pub fn seat(&self, assignment: &SeatTask<'a>, leads: &[CollectorLead]) -> Seat {
        let SeatTask {
            name,
            job,
            bundle,
            peer,
            survey_bytes,
        } = assignment;
        let paths = bundle.paths();
        let mut material = if assignment.surveys() {
            self.survey(bundle, *survey_bytes)
        } else {
            bundle.render() + &edits_elsewhere(bundle, survey_bytes / 4)
        };
        material += &self.background.for_paths(&paths, self.masker);
        material += &self.callers.for_paths(&paths);
        if assignment.collects() {
            if *job == SeatJob::CollectSecurity {
                material +=
                    "\nScout for security: where outside input enters, and what it can reach.\n";
            }
            return Seat::new(name, SeatRole::Collect, &self.shared, material);
        }

        let elsewhere: Vec<&str> = self
            .shown
            .files
            .iter()
            .map(|file| file.path.as_str())
            .filter(|path| !paths.contains(path))
            .collect();
        let others = (!elsewhere.is_empty())
            .then(|| format!("{}: read by other reviewers", some_of(&elsewhere)));
        material += &listed(
            "Also changed, but not shown:",
            "paths",
            self.hidden.iter().cloned().chain(others),
        );
        let known = self
            .known
            .iter()
            .filter(|finding| paths.contains(&finding.location.path.as_str()));
        let known = known.map(|finding| format!("{}: {}", finding.location, finding.title));
        material += &listed(
            "Already reported, so do not repeat these:",
            "findings",
            known,
        );
        let heading = "Leads, most of them harmless. If an edit hides a fault instead of fixing it, \
                       report it as \"high\" with \"gate\": \"G4\".";
        material += &listed(heading, "leads", self.leads_for(bundle, leads));

        let focus = match job {
            SeatJob::ReviewSecurity => ReviewFocus::Security,
            SeatJob::CrossSecurity => ReviewFocus::SecurityAcrossFiles,
            _ if self.wants_nits && bundle.has_edits() => ReviewFocus::DefectsAndNits,
            _ => ReviewFocus::Defects,
        };
        material += &self.briefing.for_reviewer(&paths);
        material += if *job == SeatJob::Review {
            &self.brief
        } else {
            ""
        };
        material += &review_task(focus, self.triage);
        material.extend(self.playbook.map(|playbook| playbook_task(playbook, *job)));
        Seat {
            number: peer.unwrap_or(1),
            ..Seat::new(name, SeatRole::Review, &self.shared, material)
        }
    }

    fn assignments_of(&self, planned: &PlannedSeat) -> Vec<SeatTask<'a>> {
        let listings: Vec<&AnnotatedFile> = planned
            .paths
            .iter()
            .filter_map(|path| self.listings.get(path.as_str()).copied())
            .collect();
        let bundle = Bundle {
            pieces: listings.iter().map(|listing| listing.whole()).collect(),
        };
        let survey_bytes = self.budget.min(SURVEY_BYTES);
        let whole = SeatTask {
            name: planned.name.clone(),
            job: planned.job,
            peer: planned.peer,
            bundle,
            survey_bytes,
        };
        let mut bundles = if whole.surveys() && !listings.is_empty() {
            vec![whole.bundle.clone()]
        } else {
            pack(&listings, self.budget)
        };
        if planned.job == SeatJob::ReviewSecurity && bundles.iter().any(Bundle::has_edits) {
            // Another seat reads all of a long file. A second reading pays only where it changed.
            bundles.retain(Bundle::has_edits);
        }
        let is_split = bundles.len() > 1;
        let part = |(number, bundle): (usize, Bundle<'a>)| SeatTask {
            name: if is_split {
                format!("{}-{number}", whole.name)
            } else {
                whole.name.clone()
            },
            job: whole.job,
            peer: whole.peer,
            bundle,
            survey_bytes,
        };
        (1..).zip(bundles).map(part).collect()
    }

    fn survey(&self, bundle: &Bundle<'a>, bytes: usize) -> String {
        let marked: Vec<_> = self
            .triage
            .surfaces
            .iter()
            .map(|surface| (surface.path.as_str(), surface.line))
            .collect();
        survey(&bundle.listings(), &marked, bytes)
    }

    fn leads_for(&self, bundle: &Bundle, collected: &[CollectorLead]) -> Vec<String> {
        let paths = bundle.paths();
        let is_here = |lead: &&CollectorLead| {
            let file = lead
                .path
                .as_deref()
                .and_then(|path| self.shown.file_as_cited(path));
            file.is_none_or(|file| paths.contains(&file.path.as_str()))
        };
        let collected = collected.iter().filter(is_here);
        let collected = collected.map(|lead| {
            format!(
                "{}: {}",
                lead.path.as_deref().unwrap_or("anywhere"),
                lead.text
            )
        });
        let own = bundle
            .listings()
            .into_iter()
            .flat_map(|listing| checks::leads(listing.file));
        collected
            .chain(own.map(|lead| format!("{}: {}", lead.location, lead.text)))
            .collect()
    }
}

impl SeatTask<'_> {
    pub fn collects(&self) -> bool {
        matches!(self.job, SeatJob::Collect | SeatJob::CollectSecurity)
    }

    fn surveys(&self) -> bool {
        self.collects() || self.job == SeatJob::CrossSecurity
    }

    /// The same work in smaller prompts; empty if none can be smaller.
    pub fn split(&self) -> Vec<Self> {
        if self.surveys() {
            let smaller = Self {
                survey_bytes: self.survey_bytes / 3,
                ..self.clone()
            };
            return Vec::from_iter(Some(smaller).filter(|it| it.survey_bytes > 500));
        }
        let halves = ["a", "b"]
            .into_iter()
            .zip(self.bundle.halves().into_iter().flatten());
        halves
            .map(|(half, bundle)| Self {
                name: format!("{}-{half}", self.name),
                bundle,
                ..self.clone()
            })
            .collect()
    }
}

/// Whoever reads an unedited part of a long file cannot judge it without seeing what changed.
fn edits_elsewhere(bundle: &Bundle, bytes: usize) -> String {
    let is_edited_elsewhere = |listing: &&AnnotatedFile| {
        let mut parts = bundle
            .pieces
            .iter()
            .filter(|it| it.path() == listing.file.path);
        !listing.file.edits().is_empty() && !parts.any(FileSlice::has_edits)
    };
    let listings = Vec::from_iter(bundle.listings().into_iter().filter(is_edited_elsewhere));
    if listings.is_empty() {
        return String::new();
    }
    format!(
        "\nOthers review the edited parts, which follow. Report only what they break above.\n{}",
        survey(&listings, &[], bytes)
    )
}

/// A heading and a bounded list, fenced as data; nothing if the list is empty.
fn listed(heading: &str, kind: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items
        .into_iter()
        .take(MAX_LISTED)
        .map(|item| shortened(&item, 600))
        .collect();
    if items.is_empty() {
        String::new()
    } else {
        format!("\n{heading}\n{}", fenced(kind, &items.join("\n")))
    }
}
