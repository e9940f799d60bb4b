//! A skill review for a terminal: the verdict, each finding as a compiler would show it, and the rest.
//!
//! Several skills get a table first. What they have in common is then told only once.

use std::collections::HashMap;

use annotate_snippets::{Level, Origin};
use anstyle::Style;

use super::terminal::{Colour, LabelledLines, wrapped};
use crate::code::text::{printable, shortened, visible};
use crate::record::{
    Capabilities, NumberedFinding, SkillReview, SkillVerdict, SkillsReview, Status,
};
use crate::report::contract::VerdictTone;
use crate::report::contract::skill::wording::{self, NO_SKILL};
use crate::report::sentences;
use crate::skills::{Grade, NotReviewed};

const MAX_NAME_WIDTH: usize = 40;
/// The width of the table's column of scores, with the space before it.
const SCORE_WIDTH: usize = " 10/10".len();

/// What the report on several skills tells once, and not under each skill.
struct SharedFacts {
    /// Where each finding has been shown in full so far, by the finding's identity.
    shown_findings: HashMap<String, String>,
    /// What was not reviewed in any of the skills.
    not_reviewed: Vec<NotReviewed>,
}

/// The whole report.
pub fn render(review: &SkillsReview, colour: Colour) -> String {
    let mut blocks = Vec::new();
    let mut footer = LabelledLines::default();
    if review.skills.is_empty() {
        blocks.push(format!("nothing to review: {NO_SKILL}"));
    } else if let Some(skill) = review.only_skill() {
        blocks.push(only_skill_heading(skill, colour));
        blocks.extend(
            skill
                .findings
                .iter()
                .map(|finding| diagnostic(finding, colour)),
        );
        add_facts(&mut footer, skill, &[]);
    } else {
        let tally = wording::tally(review);
        blocks.push(colour.with_warning(colour.bold(&tally), wording::status_line(review.status)));
        blocks.push(table(&review.skills, colour));
        let mut shared = SharedFacts {
            shown_findings: HashMap::new(),
            not_reviewed: not_reviewed_in_any(&review.skills),
        };
        for skill in &review.skills {
            blocks.push(one_of_many(skill, &mut shared, colour));
        }
        footer.add("all", tally);
        footer.add_each(
            "unreviewed",
            shared.not_reviewed.iter().map(not_reviewed_line),
        );
        footer.add("digest", &review.digest);
    }

    footer.add_notes(&review.notes);
    if let Some(model) = wording::model_line(review) {
        footer.add("model", model);
    }
    if !footer.is_empty() {
        blocks.push(footer.render(colour));
    }

    let report = blocks.join("\n\n") + "\n";
    match review.incomplete_headline() {
        Some(headline) => format!(
            "{}\n{report}",
            colour.verdict(VerdictTone::Cautious, &headline)
        ),
        None => report,
    }
}

/// The items with no path that every skill lists as not reviewed.
fn not_reviewed_in_any(skills: &[SkillReview]) -> Vec<NotReviewed> {
    let mut lists = skills.iter().map(wording::not_reviewed);
    let mut common = lists.next().unwrap_or_default();
    common.retain(|item| item.path.is_none());
    for list in lists {
        common.retain(|item| list.contains(item));
    }
    common
}

/// A line for each skill: its verdict, its score, its name and the counts of its findings.
fn table(skills: &[SkillReview], colour: Colour) -> String {
    let name = |skill: &SkillReview| shortened(&printable(&skill.name), MAX_NAME_WIDTH);
    let name_width = widest(skills.iter().map(name));
    let verdict_width = widest(skills.iter().map(|skill| skill.conclusion().label()));
    let has_scores = skills
        .iter()
        .any(|skill| skill.conclusion().score().is_some());
    let score_width = if has_scores { SCORE_WIDTH } else { 0 };

    let mut rows = Vec::new();
    for skill in skills {
        let verdict = skill.conclusion().label();
        let score = wording::score(skill);
        let outcome = format!("{verdict:verdict_width$}{score:>score_width$}");
        let outcome = colour.verdict(tone(skill), &outcome);
        let row = format!(
            "{outcome}  {:name_width$}  {}",
            name(skill),
            wording::counts(skill)
        );
        rows.push(row.trim_end().to_owned());
    }
    rows.join("\n")
}

fn widest(cells: impl Iterator<Item = String>) -> usize {
    cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
}

fn only_skill_heading(skill: &SkillReview, colour: Colour) -> String {
    // The verdict of an incomplete review is in the report's first line already.
    let title = match skill.status {
        Status::Incomplete => name_and_path(skill, colour),
        _ => title(skill, colour),
    };
    with_reason(
        colour.with_warning(title, wording::status_line(skill.status)),
        skill,
    )
}

fn one_of_many(skill: &SkillReview, shared: &mut SharedFacts, colour: Colour) -> String {
    let mut heading = title(skill, colour);
    if skill.status == Status::Incomplete {
        heading = colour.with_warning(heading, wording::status_line(skill.status));
    }
    let heading = with_reason(heading, skill);

    let mut diagnostics = Vec::new();
    let mut lines = LabelledLines::default();
    for numbered in &skill.findings {
        let NumberedFinding { id, finding, .. } = numbered;
        let identity = wording::identity(finding);
        if let Some(earlier) = shared.shown_findings.get(&identity) {
            let grade = finding.severity.name();
            lines.add(
                "shared",
                format!("{grade}[{id}] {}: see {earlier}", wording::rule(finding)),
            );
        } else {
            diagnostics.push(diagnostic(numbered, colour));
            shared
                .shown_findings
                .insert(identity, format!("{id} of {}", skill.name));
        }
    }
    add_facts(&mut lines, skill, &shared.not_reviewed);

    let facts = lines.render(colour);
    if diagnostics.is_empty() {
        format!("{heading}\n{facts}")
    } else {
        format!("{heading}\n\n{}\n\n{facts}", diagnostics.join("\n\n"))
    }
}

/// A skill's verdict and score, its name and its path.
fn title(skill: &SkillReview, colour: Colour) -> String {
    let verdict = colour.verdict(tone(skill), &wording::headline(skill.conclusion()));
    format!("{verdict}  {}", name_and_path(skill, colour))
}

fn name_and_path(skill: &SkillReview, colour: Colour) -> String {
    let name = colour.bold(&printable(&skill.name));
    let path = colour.paint(Style::new().dimmed(), &visible(&skill.path));
    format!("{name}  {path}")
}

/// A heading with the reason for the verdict under it, if findings led to a verdict.
fn with_reason(heading: String, skill: &SkillReview) -> String {
    if skill.findings.is_empty() || skill.verdict.is_none() {
        return heading;
    }
    format!("{heading}\n{}", printable(&wording::reason(skill)))
}

fn tone(skill: &SkillReview) -> VerdictTone {
    match (skill.verdict, skill.status) {
        (Some(SkillVerdict::Blocked), _) => VerdictTone::Blocking,
        (Some(SkillVerdict::NeedsWork), _) | (_, Status::Incomplete) => VerdictTone::Cautious,
        _ => VerdictTone::Passing,
    }
}

fn diagnostic(numbered: &NumberedFinding, colour: Colour) -> String {
    let finding = &numbered.finding;
    let level = match finding.severity {
        _ if numbered.fixed => Level::NOTE,
        Grade::Blocker => Level::ERROR,
        Grade::Major => Level::WARNING,
        Grade::Minor | Grade::Polish => Level::NOTE,
    };
    let mut rule = printable(&wording::rule(finding));
    if numbered.fixed {
        rule += " (fixed since)";
    }
    let head = level
        .with_name(finding.severity.name())
        .primary_title(rule)
        .id(visible(&numbered.id))
        .element(Origin::path(visible(&wording::place(finding))));

    let mut facts = vec![("issue", wrapped(&finding.issue))];
    facts.extend(
        finding
            .evidence
            .iter()
            .map(|quote| ("quote", visible(quote))),
    );
    facts.push(("fix", wrapped(&finding.fix)));
    if let Some(seat) = &finding.seat {
        facts.push(("seat", printable(seat)));
    }
    colour.diagnostic(head, facts)
}

/// Adds all that a skill's review holds besides its findings, except what is `told_elsewhere`.
fn add_facts(lines: &mut LabelledLines, skill: &SkillReview, told_elsewhere: &[NotReviewed]) {
    for item in wording::not_reviewed(skill) {
        if !told_elsewhere.contains(&item) {
            lines.add("unreviewed", not_reviewed_line(&item));
        }
    }
    lines.add_each("enhancement", &skill.enhancements);
    if let Some(strength) = &skill.done_well {
        lines.add("done well", strength);
    }
    lines.add_each("question", &skill.questions);
    lines.add_each("rejected", skill.rejected.iter().map(sentences::rejection));
    lines.add("tokens", wording::tokens(&skill.tokens));
    for (name, items) in capability_lines(&skill.capabilities) {
        lines.add(name, items);
    }
    if let Some(since) = wording::since(skill) {
        lines.add("since", since);
    }
    if let Some(since) = &skill.since {
        for (name, items) in capability_lines(&since.added) {
            lines.add("added", format!("{name}: {items}"));
        }
    }
    lines.add("digest", &skill.digest);
}

/// A label and a text for each list of capabilities. None is cut short: an approver needs all.
fn capability_lines(capabilities: &Capabilities) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for (name, items) in capabilities.lists() {
        let items: Vec<String> = items.iter().map(|item| visible(item)).collect();
        if name == Capabilities::HOOKS {
            lines.extend(items.into_iter().map(|hook| (name, hook)));
        } else if !items.is_empty() {
            lines.push((name, items.join(", ")));
        }
    }
    lines
}

fn not_reviewed_line(item: &NotReviewed) -> String {
    match &item.path {
        Some(path) => format!("{}: {}", visible(path), item.reason),
        None => item.reason.clone(),
    }
}
