//! The terminal report: the verdict, each finding as a compiler would show it, then the facts.

use std::collections::HashMap;

use annotate_snippets::{Level, Origin};
use anstyle::{AnsiColor, Style};

use crate::code::text::{printable, shortened, visible};
use crate::record::{
    Capabilities, NumberedFinding, SkillReview, SkillVerdict, SkillsReview, Status,
};
use crate::report::format::text::review::{Colour, WIDTH, labelled, wrapped};
use crate::report::skill_summary;
use crate::skills::{Grade, NotReviewed};

const NAME_WIDTH: usize = 40;

type Row<'a> = (&'a str, String);

/// What has been said already, and need not be said of another skill again.
#[derive(Default)]
struct Said {
    /// Where each finding was spelled out.
    findings: HashMap<String, String>,
    /// What was not reviewed in any skill.
    unread: Vec<NotReviewed>,
}

pub fn render(review: &SkillsReview, colour: Colour) -> String {
    let (mut blocks, mut said, mut rows) = (Vec::new(), Said::default(), Vec::new());
    match (review.only_skill(), &review.skills[..]) {
        (_, []) => blocks.push(format!("nothing to review: {}", skill_summary::NO_SKILL)),
        (Some(skill), _) => {
            // An incomplete skill's standing is the first line, which is added below.
            let title = match skill.status {
                Status::Incomplete => name_and_path(skill, colour),
                _ => title(skill, colour),
            };
            blocks.push(heading(
                title,
                skill,
                skill_summary::status_line(review.status),
                colour,
            ));
            blocks.extend(skill.findings.iter().map(|it| diagnostic(it, colour)));
            rows = facts(skill, &said);
        }
        (None, skills @ [first, ..]) => {
            said.unread = skill_summary::unread(first);
            for unread in skills.iter().map(skill_summary::unread) {
                said.unread
                    .retain(|item| item.path.is_none() && unread.contains(item));
            }
            blocks.extend(summary(review, colour));
            blocks.extend(
                skills
                    .iter()
                    .map(|skill| one_of_many(skill, &mut said, colour)),
            );
            rows.push(("all", skill_summary::tally(review)));
            rows.extend(said.unread.iter().map(unread));
            rows.push(("digest", review.digest.clone()));
        }
    }
    rows.extend(
        review
            .notes
            .iter()
            .map(|it| (it.topic.as_deref().unwrap_or("note"), it.text.clone())),
    );
    rows.extend(skill_summary::model_line(review).map(|line| ("model", line)));
    blocks.extend((!rows.is_empty()).then(|| labelled(&rows, colour)));
    let mut report = String::new();
    if let Some(headline) = review.incomplete_headline() {
        report += &colour.paint(AnsiColor::Yellow.on_default().bold(), &headline);
        report += "\n";
    }
    report + &blocks.join("\n\n") + "\n"
}

fn summary(review: &SkillsReview, colour: Colour) -> [String; 2] {
    let tally = colour.paint(Style::new().bold(), &skill_summary::tally(review));
    let name = |skill: &SkillReview| shortened(&printable(&skill.name), NAME_WIDTH);
    let widest = |text: &dyn Fn(&SkillReview) -> String| {
        review
            .skills
            .iter()
            .map(|skill| text(skill).chars().count())
            .max()
            .unwrap_or(0)
    };
    let (labels, names) = (widest(&|skill| skill.standing().label()), widest(&name));
    let scores = widest(&|skill| skill.standing().score().map_or("", |_| " 10/10").into());
    let row = |skill: &SkillReview| {
        let score = skill
            .standing()
            .score()
            .map(|score| format!("{score}/10"))
            .unwrap_or_default();
        let standing = format!("{:labels$}{score:>scores$}", skill.standing().label());
        let counts = if skill.findings.is_empty() {
            String::new()
        } else {
            skill_summary::counts(skill)
        };
        let standing = colour.paint(style(skill), &standing);
        format!("{standing}  {:names$}  {counts}", name(skill))
            .trim_end()
            .to_owned()
    };
    [
        tally + &warning(skill_summary::status_line(review.status), colour),
        review.skills.iter().map(row).collect::<Vec<_>>().join("\n"),
    ]
}

fn one_of_many(skill: &SkillReview, said: &mut Said, colour: Colour) -> String {
    let status =
        skill_summary::status_line(skill.status).filter(|_| skill.status == Status::Incomplete);
    let mut blocks = vec![heading(title(skill, colour), skill, status, colour)];
    let mut rows = Vec::new();
    for numbered in &skill.findings {
        let (identity, id) = (skill_summary::identity(numbered), &numbered.id);
        if let Some(earlier) = said.findings.get(&identity) {
            let (grade, rule) = (
                numbered.finding.severity.name(),
                skill_summary::rule(&numbered.finding),
            );
            rows.push(("shared", format!("{grade}[{id}] {rule}: see {earlier}")));
        } else {
            blocks.push(diagnostic(numbered, colour));
            said.findings
                .insert(identity, format!("{id} of {}", skill.name));
        }
    }
    rows.extend(facts(skill, said));
    blocks.push(labelled(&rows, colour));
    blocks.join(if blocks.len() > 2 { "\n\n" } else { "\n" })
}

/// The standing, the name and the path.
fn title(skill: &SkillReview, colour: Colour) -> String {
    let standing = colour.paint(style(skill), &skill_summary::standing(skill.standing()));
    format!("{standing}  {}", name_and_path(skill, colour))
}

fn name_and_path(skill: &SkillReview, colour: Colour) -> String {
    format!(
        "{}  {}",
        colour.paint(Style::new().bold(), &printable(&skill.name)),
        colour.paint(Style::new().dimmed(), &visible(&skill.path)),
    )
}

fn heading(title: String, skill: &SkillReview, status: Option<&str>, colour: Colour) -> String {
    let mut heading = title + &warning(status, colour);
    if !skill.findings.is_empty() && skill.verdict.is_some() {
        heading += &format!("\n{}", printable(&skill_summary::reason(skill)));
    }
    heading
}

fn warning(status: Option<&str>, colour: Colour) -> String {
    let line = |status| format!("\n{}", colour.paint(AnsiColor::Yellow.on_default(), status));
    status.map(line).unwrap_or_default()
}

fn style(skill: &SkillReview) -> Style {
    let hue = match (skill.verdict, skill.status) {
        (Some(SkillVerdict::Blocked), _) => AnsiColor::Red,
        (Some(SkillVerdict::NeedsWork), _) | (_, Status::Incomplete) => AnsiColor::Yellow,
        _ => AnsiColor::Green,
    };
    hue.on_default().bold()
}

fn diagnostic(NumberedFinding { id, finding, fixed }: &NumberedFinding, colour: Colour) -> String {
    let level = match finding.severity {
        _ if *fixed => Level::NOTE,
        Grade::Blocker => Level::ERROR,
        Grade::Major => Level::WARNING,
        Grade::Minor | Grade::Polish => Level::NOTE,
    };
    let title =
        printable(&skill_summary::rule(finding)) + if *fixed { " (fixed since)" } else { "" };
    let title = level
        .with_name(finding.severity.name())
        .primary_title(title)
        .id(visible(id));
    let prose = |text: &str| wrapped(&printable(text), WIDTH - 16);
    let facts = [("issue", prose(&finding.issue))]
        .into_iter()
        .chain(
            finding
                .evidence
                .iter()
                .map(|quote| ("quote", visible(quote))),
        )
        .chain([("fix", prose(&finding.fix))])
        .chain(finding.seat.iter().map(|seat| ("seat", printable(seat))))
        .filter(|(_, text)| !text.trim().is_empty())
        .map(|(name, text)| Level::NOTE.with_name(name).message(text));
    let place = Origin::path(visible(&skill_summary::place(finding)));
    colour
        .renderer()
        .render(&[title.element(place).elements(facts)])
}

fn facts<'a>(skill: &'a SkillReview, said: &Said) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = Vec::new();
    rows.extend(
        skill_summary::unread(skill)
            .iter()
            .filter(|it| !said.unread.contains(it))
            .map(unread),
    );
    rows.extend(
        skill
            .enhancements
            .iter()
            .map(|it| ("enhancement", it.clone())),
    );
    rows.extend(skill.done_well.iter().map(|it| ("done well", it.clone())));
    rows.extend(skill.questions.iter().map(|it| ("question", it.clone())));
    rows.extend(
        skill
            .rejected
            .iter()
            .map(|it| ("rejected", format!("{}: {}", it.title, it.reason))),
    );
    rows.push(("tokens", skill_summary::tokens(&skill.tokens)));
    rows.extend(capabilities(&skill.capabilities));
    rows.extend(skill_summary::since(skill).map(|line| ("since", line)));
    let added = skill
        .since
        .iter()
        .flat_map(|since| capabilities(&since.added));
    rows.extend(added.map(|(name, items)| ("added", format!("{name}: {items}"))));
    rows.push(("digest", skill.digest.clone()));
    rows
}

/// A hook is a whole command, so each has a row. Nothing is left out: an approver needs all.
fn capabilities<'a>(capabilities: &Capabilities) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for (name, items) in capabilities
        .lists()
        .into_iter()
        .filter(|(_, it)| !it.is_empty())
    {
        let items = items.iter().map(|item| visible(item));
        match name {
            "hooks" => rows.extend(items.map(|item| (name, item))),
            _ => rows.push((name, items.collect::<Vec<_>>().join(", "))),
        }
    }
    rows
}

fn unread<'a>(NotReviewed { path, reason, .. }: &NotReviewed) -> Row<'a> {
    let path = path
        .as_ref()
        .map(|path| format!("{}: ", visible(path)))
        .unwrap_or_default();
    ("unreviewed", path + reason)
}
