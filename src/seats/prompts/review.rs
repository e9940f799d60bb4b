//! The prompts of the collectors and the reviewers of a change.

use super::headings;
use super::leads::leads_in;
use super::rules::RulesBriefing;
use crate::code::finding::{Finding, Severity, Source};
use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::record::Playbook;
use crate::seats::context::{
    Background, Bundle, Callees, Callers, Excerpt, HandedOver, fenced, outline, survey,
};
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::task::SeatTask;
use crate::triage::{Lens, ReviewFocus, SeatJob, Triage};

/// The most items of one list that a seat is shown.
const MAX_LISTED: usize = 40;
const MAX_ITEM_CHARS: usize = 600;
/// The room for the definitions that even the smallest change calls.
const MIN_CALLEE_BYTES: usize = 3000;

const NITS: &str = include_str!("nits.md");
const SCOUT_FOR_SECURITY: &str =
    "\nScout for security: where outside input enters, what it can reach, and what guards it.\n";
const LEADS: &str = "Leads, most of them harmless. If an edit hides a fault instead of fixing it, \
    report it as \"high\" with \"gate\": \"G4\".";
const SECURITY_ONLY: &str = "Report only what an attacker can use: name them, what they send and \
    what they gain, and trace the input to the quoted line.";
const SECURITY_FIRST: &str = "Another reviewer starts from the callers. Start from security: what \
    outside input reaches the new code, and what an attacker could gain.";
const DEPENDENTS: &str = "Another reviewer starts from the new code's own corners. Start from the \
    code that did not change, and from what it still assumes.";
const CORNERS: &str = "Try the new code's corners: empty, repeated and extreme input, a failure \
    half way, a second call, and another order of events. Report any defect that you find.";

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
    pub callees: Callees,
    pub masker: &'a Masker,
    /// What the project and the author say, which every reviewer gets.
    pub shared: &'a str,
    /// What a general reviewer is asked besides its review, such as to judge criteria.
    pub side_tasks: &'a str,
}

impl PromptBuilder<'_> {
    /// The seat of a collector, which gets a short survey and nothing else.
    pub fn collector(&self, task: &SeatTask) -> Seat {
        let mut material = self.survey(task);
        if task.job == SeatJob::CollectSecurity {
            material += SCOUT_FOR_SECURITY;
        }
        Seat::new(&task.name, SeatRole::Collect, "", material)
    }

    /// The seat of a reviewer. Those who read the same bundle differ only in their last lines, so a
    /// provider can cache all the rest.
    pub fn reviewer(&self, task: &SeatTask, handed_over: &HandedOver) -> Seat {
        let shared = self.shared.to_owned() + &self.reading_matter(task, handed_over);
        let mut own = String::new();
        if task.job == SeatJob::Review {
            own += self.side_tasks;
        }
        own += &self.what_to_look_for(task);
        if let Some(playbook) = self.playbook {
            own += &playbook_task(playbook, task.job);
        }
        let mut seat = Seat::new(&task.name, SeatRole::Review, &shared, own);
        seat.number = task.peer.unwrap_or(1);
        seat
    }

    /// A task's code, and then what surrounds it, what is known and where to look.
    fn reading_matter(&self, task: &SeatTask, handed_over: &HandedOver) -> String {
        let paths = task.bundle.paths();
        let mut text = if task.is_survey {
            self.survey(task)
        } else {
            task.bundle.render() + &other_parts(task)
        };
        text += &self.background.for_paths(&paths, self.masker);
        text += &self.callers.for_paths(&paths);
        let code_bytes: usize = task.bundle.excerpts.iter().map(Excerpt::size).sum();
        let callee_bytes = code_bytes.max(MIN_CALLEE_BYTES).min(task.survey_bytes / 2);
        text += &self.callees.for_paths(&paths, callee_bytes);
        text += &handed_over.for_bundle(&paths, task.survey_bytes / 4);
        text += &list("Also changed, but not shown:", "paths", self.hidden);
        text += &list(
            headings::ALREADY_REPORTED,
            "findings",
            &self.known_in(&paths),
        );
        text += &list(
            LEADS,
            "leads",
            &[self.doubts_in(&paths), leads_for(&task.bundle)].concat(),
        );
        text + &self.rules.for_reviewer(&paths)
    }

    /// A survey of a task's files that puts the sensitive lines first.
    fn survey(&self, task: &SeatTask) -> String {
        let surfaces = self.triage.surfaces.iter();
        let marked: Vec<_> = surfaces
            .map(|surface| (surface.path.as_str(), surface.line))
            .collect();
        survey(&task.bundle.files(), &marked, task.survey_bytes)
    }

    /// A line for each of the checks' findings in these files.
    fn known_in(&self, paths: &[&str]) -> Vec<String> {
        self.known
            .iter()
            .filter(|finding| paths.contains(&finding.location.path.as_str()) && !is_lead(finding))
            .take(MAX_LISTED)
            .map(|finding| format!("{}: {}", finding.location, finding.title))
            .collect()
    }

    /// A question for each of the checks' findings in these files that only a reader can settle.
    fn doubts_in(&self, paths: &[&str]) -> Vec<String> {
        self.known
            .iter()
            .filter(|finding| paths.contains(&finding.location.path.as_str()) && is_lead(finding))
            .take(MAX_LISTED)
            .map(|finding| {
                format!(
                    "{}: an error is dropped; is that harmless for every error here?",
                    finding.location
                )
            })
            .collect()
    }

    /// The paragraph that tells one reviewer from the others.
    fn what_to_look_for(&self, task: &SeatTask) -> String {
        match task.job {
            SeatJob::ReviewSecurity if task.peer.is_none() => {
                format!("\n{SECURITY_FIRST} {CORNERS}\n")
            }
            SeatJob::ReviewSecurity | SeatJob::CrossSecurity => {
                format!("\nOthers cover the rest, so review this for security. {SECURITY_ONLY}\n")
            }
            SeatJob::Review | SeatJob::Collect | SeatJob::CollectSecurity => {
                self.general_task(task)
            }
        }
    }

    fn general_task(&self, task: &SeatTask) -> String {
        let lenses = self.triage.lenses.iter();
        let concerns: Vec<&str> = lenses.map(|&lens| concern(lens)).collect();
        let mut text = format!(
            "\nReview this change. Mind security too, and: {}.\n",
            concerns.join("; ")
        );
        match task.focus {
            Some(ReviewFocus::Dependents) => text += &format!("{DEPENDENTS}\n"),
            Some(ReviewFocus::Corners) => text += &format!("{CORNERS}\n"),
            None => {}
        }
        let own = task.own_paths();
        if own.len() < task.bundle.paths().len() {
            text += "Others start from the other files. Read these most closely, and see how they \
                     fit the rest:\n";
            text += &fenced("paths", &own.join("\n"));
        }
        // One reviewer's nits are enough.
        if self.wants_nits && task.bundle.has_edits() && task.focus != Some(ReviewFocus::Dependents)
        {
            text += NITS;
        }
        text
    }
}

/// What a lens has a reviewer look for.
fn concern(lens: Lens) -> &'static str {
    match lens {
        Lens::General => "wrong or unsafe behaviour",
        Lens::TechnicalCoverage => "bugs on the paths that no test takes",
        Lens::SilentFailures => "failures that pass for success",
        Lens::Types => "types that no longer fit their data",
        Lens::Cleanup => "behaviour that was lost when code moved or went",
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

/// Whether a check's finding is of a dropped error that may well be harmless.
fn is_lead(finding: &Finding) -> bool {
    finding.severity == Severity::Low
        && matches!(&finding.source, Source::Check(id) if id == "swallowed-error")
}

/// The questions that a bundle's edits raise.
fn leads_for(bundle: &Bundle) -> Vec<String> {
    let files = bundle.files().into_iter();
    let leads = files.flat_map(|it| it.leads.get_or_init(|| leads_in(it.file)));
    leads
        .take(MAX_LISTED)
        .map(|lead| format!("{}: {}", lead.location, lead.text))
        .collect()
}

/// What a seat that has only a part of the change is told of the other parts.
fn other_parts(task: &SeatTask) -> String {
    if !task.is_part {
        return String::new();
    }
    // A file is listed too if it is cut, and another part has more of its edits.
    let shown_rows = |path: &str| -> usize {
        let excerpts = task.bundle.excerpts.iter();
        let of_file = excerpts.filter(|excerpt| excerpt.path() == path);
        of_file.map(Excerpt::changed_rows).sum()
    };
    let own = task.bundle.paths();
    let (mut cut, others): (Vec<_>, Vec<_>) = task
        .shown
        .files()
        .into_iter()
        .partition(|annotated| own.contains(&annotated.file.path.as_str()));
    cut.retain(|annotated| shown_rows(&annotated.file.path) < annotated.changed_rows());

    // Nobody could judge the unedited part of a file without seeing what changed in it.
    let mut unseen = cut.clone();
    unseen.retain(|annotated| shown_rows(&annotated.file.path) == 0);
    let mut text = String::new();
    if !unseen.is_empty() {
        text +=
            "\nOthers review the edited parts, which follow. Report only what they break above.\n";
        text += &survey(&unseen, &[], task.survey_bytes / 4);
    }
    cut.extend(others);
    if !cut.is_empty() {
        let outline = outline(&cut, task.survey_bytes / 3);
        text += &format!("\n{}\n{outline}", headings::OTHER_PARTS);
    }
    text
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
