//! The prompts of the collectors and the reviewers of a change.

use super::headings;
use super::leads::leads_in;
use super::rules::RulesBriefing;
use crate::code::finding::Finding;
use crate::code::mask::Masker;
use crate::code::text::{shortened, some_of};
use crate::record::Playbook;
use crate::seats::context::{Background, Bundle, Callers, fenced, survey};
use crate::seats::replies::CollectorLead;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::task::SeatTask;
use crate::triage::{Lens, SeatJob, Triage};

/// The most items of one list that a seat is shown.
const MAX_LISTED: usize = 40;
const MAX_ITEM_CHARS: usize = 600;

const NITS: &str = include_str!("nits.md");
const SCOUT_FOR_SECURITY: &str =
    "\nScout for security: where outside input enters, and what it can reach.\n";
const LEADS: &str = "Leads, most of them harmless. If an edit hides a fault instead of fixing it, \
    report it as \"high\" with \"gate\": \"G4\".";
const SECURITY_ONLY: &str = "Report only what an attacker can use: name them, what they send and \
    what they gain, and trace the input to the quoted line.";

/// Words the prompt of each seat that reads a change.
pub struct PromptBuilder<'a> {
    pub triage: &'a Triage,
    /// A line for each changed file that no model sees, with the reason.
    pub hidden: &'a [String],
    /// What the checks found.
    pub known: &'a [Finding],
    /// Set under the `staff` and `security` contracts.
    pub playbook: Option<Playbook>,
    /// Whether reviewers are asked for the small points too.
    pub wants_nits: bool,
    pub background: &'a Background,
    pub rules: RulesBriefing<'a>,
    pub callers: Callers,
    pub masker: &'a Masker,
    /// The text that every seat of the review gets.
    pub shared: &'a str,
    /// What a reviewer of whole files is asked besides its review, such as to judge criteria.
    pub side_tasks: &'a str,
}

impl PromptBuilder<'_> {
    /// The seat for a task. `leads` come from the collectors.
    pub fn seat(&self, task: &SeatTask, leads: &[CollectorLead]) -> Seat {
        // Every seat gets its code, and what surrounds that code.
        let paths = task.bundle.paths();
        let mut material = self.code(task);
        material += &self.background.for_paths(&paths, self.masker);
        material += &self.callers.for_paths(&paths);
        if task.collects() {
            if task.job == SeatJob::CollectSecurity {
                material += SCOUT_FOR_SECURITY;
            }
            return Seat::new(&task.name, SeatRole::Collect, self.shared, material);
        }

        // A reviewer is also told what it cannot see, what is known, and where to look.
        material += &list(
            "Also changed, but not shown:",
            "paths",
            &self.not_shown(task),
        );
        material += &list(
            headings::ALREADY_REPORTED,
            "findings",
            &self.known_in(&paths),
        );
        material += &list(LEADS, "leads", &leads_for(task, leads));
        material += &self.rules.for_reviewer(&paths);

        // Its task comes last.
        if task.job == SeatJob::Review {
            material += self.side_tasks;
        }
        material += &self.what_to_look_for(task);
        if let Some(playbook) = self.playbook {
            material += &playbook_task(playbook, task.job);
        }
        let mut seat = Seat::new(&task.name, SeatRole::Review, self.shared, material);
        seat.number = task.peer.unwrap_or(1);
        seat
    }

    /// A task's files: whole, or as a survey that puts the sensitive lines first.
    fn code(&self, task: &SeatTask) -> String {
        if !task.surveys() {
            return task.bundle.render() + &edits_elsewhere(&task.bundle, task.survey_bytes / 4);
        }
        let surfaces = self.triage.surfaces.iter();
        let marked: Vec<_> = surfaces
            .map(|surface| (surface.path.as_str(), surface.line))
            .collect();
        survey(&task.bundle.files(), &marked, task.survey_bytes)
    }

    /// The changed files that are hidden from every seat, and those that other seats read.
    fn not_shown(&self, task: &SeatTask) -> Vec<String> {
        let own = task.bundle.paths();
        let all = task
            .shown
            .change
            .files
            .iter()
            .map(|file| file.path.as_str());
        let others: Vec<&str> = all.filter(|path| !own.contains(path)).collect();
        let mut lines: Vec<String> = self.hidden.iter().take(MAX_LISTED).cloned().collect();
        if !others.is_empty() {
            lines.push(format!("{}: read by other reviewers", some_of(&others)));
        }
        lines
    }

    /// A line for each of the checks' findings in these files.
    fn known_in(&self, paths: &[&str]) -> Vec<String> {
        self.known
            .iter()
            .filter(|finding| paths.contains(&finding.location.path.as_str()))
            .map(|finding| format!("{}: {}", finding.location, finding.title))
            .collect()
    }

    /// The last paragraph of a reviewer's own task.
    fn what_to_look_for(&self, task: &SeatTask) -> String {
        match task.job {
            SeatJob::ReviewSecurity => format!(
                "\nAnother reviewer covers the rest, so review these files for security. \
                 {SECURITY_ONLY}\n"
            ),
            SeatJob::CrossSecurity => format!(
                "\nOthers read each file whole, so look for security holes between them. \
                 {SECURITY_ONLY}\n"
            ),
            _ => {
                let concerns: Vec<&str> = self
                    .triage
                    .lenses
                    .iter()
                    .map(|&lens| concern(lens))
                    .collect();
                let mut text = format!(
                    "\nReview these files. Mind security too, and: {}.\n",
                    concerns.join("; ")
                );
                if self.wants_nits && task.bundle.has_edits() {
                    text += NITS;
                }
                text
            }
        }
    }
}

/// What a lens has a reviewer look for.
fn concern(lens: Lens) -> &'static str {
    match lens {
        Lens::General => "wrong or unsafe behaviour",
        Lens::TechnicalCoverage => "risky behaviour that no test would catch",
        Lens::SilentFailures => "failures that pass for success",
        Lens::Types => "types that no longer fit their data",
        Lens::Cleanup => "code left unused or doubled",
        Lens::Comments => "docs that the code contradicts",
    }
}

/// What the `staff` and `security` contracts add. Under `staff`, a security seat keeps to its own task.
fn playbook_task(playbook: Playbook, job: SeatJob) -> String {
    let own = match (playbook, job) {
        (Playbook::Staff, SeatJob::Review) => include_str!("playbook_staff.md"),
        (Playbook::Staff, _) => return String::new(),
        (Playbook::Security, _) => include_str!("playbook_security.md"),
    };
    format!("\n{own}{}", include_str!("playbook.md"))
}

/// The collectors' leads that are not about some other seat's file, and then those that the
/// edits themselves raise.
fn leads_for(task: &SeatTask, collected: &[CollectorLead]) -> Vec<String> {
    let paths = task.bundle.paths();
    let mut lines = Vec::new();
    for lead in collected {
        let path = lead.path.as_deref();
        let file = path.and_then(|path| task.shown.change.file_as_cited(path));
        if file.is_none_or(|file| paths.contains(&file.path.as_str())) {
            lines.push(format!("{}: {}", path.unwrap_or("anywhere"), lead.text));
        }
    }
    for annotated in task.bundle.files() {
        for lead in leads_in(annotated.file) {
            lines.push(format!("{}: {}", lead.location, lead.text));
        }
    }
    lines
}

/// A survey of the edits in those files of which the bundle has only unedited parts. Nobody could
/// judge such a part without seeing what changed.
fn edits_elsewhere(bundle: &Bundle, bytes: usize) -> String {
    let shows_edits_of = |path: &str| {
        let mut slices = bundle.slices.iter();
        slices.any(|slice| slice.path() == path && slice.has_edits())
    };
    let mut files = bundle.files();
    files.retain(|annotated| {
        !annotated.file.edits().is_empty() && !shows_edits_of(&annotated.file.path)
    });
    if files.is_empty() {
        return String::new();
    }
    format!(
        "\nOthers review the edited parts, which follow. Report only what they break above.\n{}",
        survey(&files, &[], bytes)
    )
}

/// A heading and a bounded list, fenced as data; nothing if the list is empty.
fn list(heading: &str, kind: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let shown = items.iter().take(MAX_LISTED);
    let lines: Vec<String> = shown.map(|item| shortened(item, MAX_ITEM_CHARS)).collect();
    format!("\n{heading}\n{}", fenced(kind, &lines.join("\n")))
}
