//! Fills in a playbook's template.

use super::prose::{end_of_third_sentence, finished, inline, opening};
use super::template::{
    CLOSING, LGTM, LGTM_SECURITY, NOT_ASSESSED, OVERRIDES, PRAISE, SCOPE_LABELS, Section, Template,
    gate_label,
};
use super::{caveats, checklist, items, next_steps, tree_note};
use crate::code::finding::{Gate, Severity};
use crate::code::text::{code, counted};
use crate::record::{
    Aspect, Assessment, GateStatus, INCOMPLETE, Note, Playbook, Review, Status, blocking_gate,
};
use crate::report::{sentences, summary};

pub fn render(playbook: Playbook, review: &Review) -> String {
    if review.status == Status::Empty {
        return sentences::nothing_to_review(review);
    }
    let verdict = review
        .computed_verdict()
        .map_or(INCOMPLETE.into(), |it| it.to_string());
    let nothing = Assessment::default();
    let said = review.assessment.as_ref().unwrap_or(&nothing);
    let report = Report {
        playbook,
        template: Template::of(playbook),
        review,
        said,
        verdict: &verdict,
    };

    let mut blocks = Vec::from_iter(summary::incomplete_heading(review));
    blocks.extend(tree_note(review));
    if report.is_lgtm() {
        blocks.push(match playbook {
            Playbook::Staff => format!("{LGTM}{}", report.summary()),
            Playbook::Security => LGTM_SECURITY.into(),
        });
    } else {
        blocks.push(report.template.banner.into());
        blocks.extend(caveats(review).iter().map(|caveat| format!("> {caveat}")));
        let sections = report.template.sections.iter();
        blocks.extend(sections.map(|&it| format!("### {}\n{}", it.title(), report.section(it))));
    }
    blocks.push(format!("{CLOSING}{verdict})."));
    blocks
        .join("\n\n")
        .lines()
        .map(|line| finished(line) + "\n")
        .collect()
}

struct Report<'a> {
    playbook: Playbook,
    template: Template,
    review: &'a Review,
    said: &'a Assessment,
    verdict: &'a str,
}

impl Report<'_> {
    /// One line may stand for the report only when it leaves nothing out.
    fn is_lgtm(&self) -> bool {
        let Self { review, said, .. } = self;
        said.trivial
            && self.verdict == self.playbook.recommendations()[0].to_string()
            && review.overrides.is_empty()
            && review.unverified.is_empty()
            && review.rejected.is_empty()
            && review
                .notes
                .iter()
                .all(|note| note.topic.as_deref() == Some(Note::DEPTH))
            && said.questions.is_empty()
            && said.contradictions.is_empty()
            && said
                .dimensions
                .values()
                .all(|&mark| mark <= crate::record::Mark::Pass)
            && caveats(review).is_empty()
    }

    fn section(&self, section: Section) -> String {
        let Self {
            playbook,
            review,
            said,
            ..
        } = *self;
        match section {
            Section::Summary => self.summary(),
            Section::Scope => self.scope(),
            Section::ThreatModel | Section::Risk => {
                let aspects = self.template.aspects(section).iter();
                list(aspects.map(|&it| format!("{}: {}", it.label(), self.aspect(it))))
            }
            Section::Findings => {
                let buckets = self.template.buckets.iter().map(|name| self.bucket(name));
                format!("\n{}", buckets.collect::<Vec<_>>().join("\n\n"))
            }
            Section::Gates => list(Gate::ALL.map(|gate| self.gate(gate))),
            Section::Mitigations => {
                let blocking = review
                    .findings
                    .iter()
                    .filter(|it| it.severity() >= Severity::High);
                let steps = blocking
                    .map(items::mitigation)
                    .chain(items::unmet(review, "High"));
                let steps = (1..).zip(steps).map(|(at, step)| format!("{at}. {step}"));
                steps
                    .reduce(|all, next| all + "\n" + &next)
                    .unwrap_or_else(|| list([]))
            }
            Section::Checklist => checklist::render(playbook, review, said),
            Section::Recommendation => format!("**{}**", self.verdict),
            Section::NextSteps => list(next_steps::steps(playbook, review, said)),
        }
    }

    fn summary(&self) -> String {
        let Some(summary) = self
            .review
            .summary
            .as_ref()
            .filter(|it| !inline(it).is_empty())
        else {
            return format!(
                "No model described the change. It has {}.",
                sentences::coverage_line(self.review)
            );
        };
        let mut summary = finished(&opening(summary));
        summary.truncate(end_of_third_sentence(&summary).unwrap_or(summary.len()));
        summary
    }

    fn scope(&self) -> String {
        let files = &self.review.files;
        let paths = |paths: &[String], otherwise: &str| match paths {
            [] => otherwise.to_owned(),
            _ => paths
                .iter()
                .map(|path| code(path))
                .collect::<Vec<_>>()
                .join(", "),
        };
        let about = match (self.playbook, &self.review.assessment) {
            (Playbook::Security, Some(said)) => {
                format!(
                    "security-touched paths: {}",
                    paths(&said.sensitive_paths, "none detected")
                )
            }
            _ => format!(
                "{} changed, {}(+), {}(-)",
                counted(files.len(), "file"),
                counted(files.iter().map(|file| file.added).sum(), "insertion"),
                counted(files.iter().map(|file| file.removed).sum(), "deletion"),
            ),
        };
        let values = [
            inline(&self.review.scope.to_string()),
            format!("{} ({about})", files.len()),
            paths(&self.said.reference_docs, "None applicable"),
        ];
        list(
            SCOPE_LABELS
                .iter()
                .zip(values)
                .map(|(label, value)| format!("{label}: {value}")),
        )
    }

    fn aspect(&self, aspect: Aspect) -> String {
        let stated = self
            .said
            .risk
            .get(&aspect)
            .map(|text| finished(&inline(text)));
        let stated = stated.filter(|text| {
            text.contains(char::is_alphanumeric)
                && (aspect.scale().is_empty() || aspect.level(text).is_some())
        });
        if aspect != Aspect::Confidence {
            return stated.unwrap_or_else(|| NOT_ASSESSED.into());
        }
        let coverage = sentences::coverage_line(self.review);
        match stated {
            _ if self.review.status != Status::Complete => {
                format!("low — the review is not complete ({coverage})")
            }
            Some(stated) => format!("{stated} — {coverage}"),
            None => format!("medium — judged by coverage alone ({coverage})"),
        }
    }

    fn bucket(&self, name: &str) -> String {
        let Self {
            playbook,
            review,
            said,
            ..
        } = *self;
        let notes = |texts: &[String]| texts.iter().map(|text| opening(text)).collect::<Vec<_>>();
        let labelled = |label: &str, texts: &[String]| {
            texts
                .iter()
                .map(|text| format!("{label}: {}", inline(text)))
                .collect::<Vec<_>>()
        };
        let items = match name {
            "Questions" => notes(&said.questions),
            PRAISE => return format!("**{name}**:\n{}", list(notes(&said.praise))),
            OVERRIDES => items::overrides(review).0,
            "Info" => [
                notes(&said.info),
                labelled("To clarify", &said.questions),
                labelled("Worth copying", &said.praise),
                items::overrides(review).0,
            ]
            .concat(),
            _ => {
                let own = review
                    .findings
                    .iter()
                    .filter(|it| name.starts_with(playbook.rung(&it.finding)));
                let found = own.map(|it| items::finding(playbook, it, review, said));
                found.chain(items::unmet(review, name)).collect()
            }
        };
        format!("**{name}** ({}):\n{}", items.len(), list(items))
    }

    fn gate(&self, gate: Gate) -> String {
        let fired = self
            .review
            .findings
            .iter()
            .filter(|it| blocking_gate(&it.finding) == Some(gate));
        let entries: Vec<String> = fired.map(items::gate_entry).collect();
        let text = match self.review.gates.get(&gate) {
            _ if !entries.is_empty() => &entries.join("\n  - "),
            Some(GateStatus::Passed | GateStatus::Triggered) => "None",
            Some(GateStatus::NotExamined) | None => "Not examined",
        };
        format!("{} {text}", gate_label(gate))
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    format!(
        "- {}",
        if items.is_empty() {
            "None".into()
        } else {
            items.join("\n- ")
        }
    )
}
