//! Fills in a playbook's template.

use super::prose::{end_of_third_sentence, finished, inline, line_start};
use super::template::{
    INFO, LGTM, LGTM_SECURITY, NOT_ASSESSED, OVERRIDES, PRAISE, PlaybookSection, PlaybookTemplate,
    QUESTIONS, SCOPE_LABELS, closing_line, gate_label, is_in_bucket,
};
use super::{checklist, items, next_steps, remarks};
use crate::code::finding::{Gate, Severity};
use crate::code::text::counted;
use crate::record::{
    Aspect, Assessment, GateStatus, INCOMPLETE, Mark, Note, Playbook, Review, Status, Verdict,
    blocking_gate,
};
use crate::report::sentences;

/// The whole report, in Markdown.
pub(super) fn render(playbook: Playbook, review: &Review) -> String {
    if review.status == Status::Empty {
        return sentences::nothing_to_review(review);
    }
    let no_assessment = Assessment::default();
    let report = PlaybookReport {
        playbook,
        template: PlaybookTemplate::of(playbook),
        review,
        assessment: review.assessment.as_ref().unwrap_or(&no_assessment),
        verdict: review.computed_verdict(),
    };
    let text = report.blocks().join("\n\n");
    text.lines().map(|line| finished(line) + "\n").collect()
}

/// A review, with what each section of its report needs.
struct PlaybookReport<'a> {
    playbook: Playbook,
    template: PlaybookTemplate,
    review: &'a Review,
    assessment: &'a Assessment,
    verdict: Option<Verdict>,
}

impl PlaybookReport<'_> {
    fn blocks(&self) -> Vec<String> {
        let mut blocks = Vec::from_iter(sentences::incomplete_heading(self.review));
        if let Some(note) = remarks::tree_note(self.review) {
            blocks.push(note);
        }
        if self.fits_in_one_line() {
            blocks.push(match self.playbook {
                Playbook::Staff => format!("{LGTM}{}", self.summary()),
                Playbook::Security => LGTM_SECURITY.into(),
            });
        } else {
            blocks.push(self.template.banner.into());
            for caveat in sentences::caveats(self.review) {
                blocks.push(format!("> {caveat}"));
            }
            for &section in self.template.sections {
                blocks.push(format!(
                    "### {}\n{}",
                    section.title(),
                    self.section(section)
                ));
            }
        }
        blocks.push(closing_line(&self.recommendation()));
        blocks
    }

    /// Whether "LGTM" may stand for the report, which it may only if it leaves nothing out.
    fn fits_in_one_line(&self) -> bool {
        let Self {
            review, assessment, ..
        } = self;
        let is_about_depth = |note: &Note| note.topic.as_deref() == Some(Note::DEPTH);
        // A review that has a finding or a caveat gets no plain approval.
        matches!(
            self.verdict,
            Some(Verdict::Approve | Verdict::ApproveSecurity)
        ) && assessment.trivial
            && review.overrides.is_empty()
            && review.unverified.is_empty()
            && review.rejected.is_empty()
            && review.notes.iter().all(is_about_depth)
            && assessment.questions.is_empty()
            && assessment.contradictions.is_empty()
            && assessment
                .dimensions
                .values()
                .all(|&mark| mark <= Mark::Pass)
    }

    fn recommendation(&self) -> String {
        match self.verdict {
            Some(verdict) => verdict.to_string(),
            None => INCOMPLETE.into(),
        }
    }

    fn section(&self, section: PlaybookSection) -> String {
        match section {
            PlaybookSection::Summary => self.summary(),
            PlaybookSection::Scope => self.scope(),
            PlaybookSection::ThreatModel | PlaybookSection::Risk => self.aspects(section),
            PlaybookSection::Findings => self.findings(),
            PlaybookSection::Gates => bullets(&Gate::ALL.map(|gate| self.gate(gate))),
            PlaybookSection::Mitigations => self.mitigations(),
            PlaybookSection::Checklist => {
                checklist::render(self.playbook, self.review, self.assessment)
            }
            PlaybookSection::Recommendation => format!("**{}**", self.recommendation()),
            PlaybookSection::NextSteps => bullets(&next_steps::steps(
                self.playbook,
                self.review,
                self.assessment,
            )),
        }
    }

    /// What the change does, in three sentences at most.
    fn summary(&self) -> String {
        let stated = self.review.summary.as_deref().unwrap_or_default();
        if inline(stated).is_empty() {
            let coverage = sentences::coverage_line(self.review);
            return format!("No model described the change. It has {coverage}.");
        }
        let mut summary = finished(&line_start(stated));
        if let Some(end) = end_of_third_sentence(&summary) {
            summary.truncate(end);
        }
        summary
    }

    fn scope(&self) -> String {
        let review = self.review;
        let about_files = match (self.playbook, &review.assessment) {
            (Playbook::Security, Some(assessment)) => {
                let paths = paths_or(&assessment.sensitive_paths, "none detected");
                format!("security-touched paths: {paths}")
            }
            _ => format!(
                "{} changed, {}(+), {}(-)",
                counted(review.files.len(), "file"),
                counted(review.lines_added(), "insertion"),
                counted(review.lines_removed(), "deletion"),
            ),
        };
        let [source, files, docs] = SCOPE_LABELS;
        let reference_docs = paths_or(&self.assessment.reference_docs, "None applicable");
        bullets(&[
            format!("{source}: {}", inline(&review.scope.to_string())),
            format!("{files}: {} ({about_files})", review.files.len()),
            format!("{docs}: {reference_docs}"),
        ])
    }

    /// The threat model, or the risk assessment.
    fn aspects(&self, section: PlaybookSection) -> String {
        let mut items = Vec::new();
        for &aspect in self.template.aspects(section) {
            let text = match aspect {
                Aspect::Confidence => self.confidence(),
                _ => self.stated(aspect).unwrap_or_else(|| NOT_ASSESSED.into()),
            };
            items.push(format!("{}: {text}", aspect.label()));
        }
        bullets(&items)
    }

    /// What the seats stated about an aspect, if it says anything and keeps to the aspect's scale.
    fn stated(&self, aspect: Aspect) -> Option<String> {
        let text = finished(&inline(self.assessment.risk.get(&aspect)?));
        let keeps_to_scale = aspect.scale().is_empty() || aspect.level(&text).is_some();
        if keeps_to_scale && text.contains(char::is_alphanumeric) {
            Some(text)
        } else {
            None
        }
    }

    /// How far the review can be trusted. Its coverage outweighs what a seat stated.
    fn confidence(&self) -> String {
        let coverage = sentences::coverage_line(self.review);
        if self.review.status != Status::Complete {
            return format!("low — the review is not complete ({coverage})");
        }
        match self.stated(Aspect::Confidence) {
            Some(stated) => format!("{stated} — {coverage}"),
            None => format!("medium — judged by coverage alone ({coverage})"),
        }
    }

    fn findings(&self) -> String {
        let mut buckets = Vec::new();
        for &name in self.template.buckets {
            let items = self.bucket_items(name);
            buckets.push(match name {
                PRAISE => format!("**{name}**:\n{}", bullets(&items)),
                _ => format!("**{name}** ({}):\n{}", items.len(), bullets(&items)),
            });
        }
        format!("\n{}", buckets.join("\n\n"))
    }

    fn bucket_items(&self, bucket: &str) -> Vec<String> {
        let assessment = self.assessment;
        match bucket {
            QUESTIONS => plain_items(&assessment.questions),
            PRAISE => plain_items(&assessment.praise),
            OVERRIDES => items::markers(self.review).recognized,
            INFO => [
                plain_items(&assessment.info),
                labelled_items("To clarify", &assessment.questions),
                labelled_items("Worth copying", &assessment.praise),
                items::markers(self.review).recognized,
            ]
            .concat(),
            _ => self
                .review
                .findings
                .iter()
                .filter(|accepted| is_in_bucket(self.playbook, &accepted.finding, bucket))
                .map(|accepted| items::finding(self.playbook, accepted, self.review, assessment))
                .chain(items::unmet_criteria(self.review, bucket))
                .collect(),
        }
    }

    fn gate(&self, gate: Gate) -> String {
        let entries: Vec<String> = self
            .review
            .findings
            .iter()
            .filter(|accepted| blocking_gate(&accepted.finding) == Some(gate))
            .map(items::gate_entry)
            .collect();
        let label = gate_label(gate);
        if !entries.is_empty() {
            return format!("{label} {}", entries.join("\n  - "));
        }
        match self.review.gates.get(&gate) {
            Some(GateStatus::Passed | GateStatus::Triggered) => format!("{label} None"),
            Some(GateStatus::NotExamined) | None => format!("{label} Not examined"),
        }
    }

    /// A numbered step for all that blocks.
    fn mitigations(&self) -> String {
        let steps: Vec<String> = self
            .review
            .findings
            .iter()
            .filter(|accepted| accepted.severity() >= Severity::High)
            .map(items::mitigation)
            .chain(items::unmet_criteria(self.review, "High"))
            .zip(1..)
            .map(|(step, number)| format!("{number}. {step}"))
            .collect();
        if steps.is_empty() {
            bullets(&[])
        } else {
            steps.join("\n")
        }
    }
}

/// A bulleted list, which says `None` if it has no item.
fn bullets(items: &[String]) -> String {
    if items.is_empty() {
        "- None".into()
    } else {
        format!("- {}", items.join("\n- "))
    }
}

fn plain_items(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| line_start(text)).collect()
}

fn labelled_items(label: &str, texts: &[String]) -> Vec<String> {
    texts
        .iter()
        .map(|text| format!("{label}: {}", inline(text)))
        .collect()
}

fn paths_or(paths: &[String], fallback: &str) -> String {
    if paths.is_empty() {
        fallback.into()
    } else {
        sentences::path_list(paths)
    }
}
