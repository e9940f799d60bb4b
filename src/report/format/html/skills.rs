//! The page of a skill review: each skill's findings, beside what it costs and can do.

use super::markup::{bounded, literal, prose};
use super::{CARDS, LISTED, notes, page};
use crate::code::text::counted;
use crate::record::{
    Capabilities, NumberedFinding, SkillConclusion, SkillReview, SkillVerdict, SkillsReview, Status,
};
use crate::report::skill_summary;
use crate::skills::NotReviewed;

pub fn render(review: &SkillsReview) -> String {
    let is_alone = review.skills.len() == 1;
    let skills = (1..).zip(&review.skills);
    let ranking = match review.skills.len() {
        ..=1 => String::new(),
        _ => format!(
            "<ol class=\"index ranking\">{}</ol>",
            String::from_iter(skills.clone().map(entry))
        ),
    };
    let reports = skills.map(|(rank, skill)| report(rank, skill, is_alone));
    let sections = [
        ("Summary", ranking),
        (
            if is_alone { "Report" } else { "Reports" },
            reports.collect(),
        ),
        ("Notes", notes(&review.notes)),
    ];
    let title = match (review.only_skill(), review.incomplete_headline()) {
        (Some(skill), _) => format!(
            "{} · {}",
            skill_summary::standing(skill.standing()),
            skill.name
        ),
        (None, Some(headline)) => format!("{headline} · {}", counted(review.skills.len(), "skill")),
        (None, None) => skill_summary::tally(review),
    };
    page(&title, &header(review, &title), "", &sections)
}

fn header(review: &SkillsReview, title: &str) -> String {
    let status = review.status;
    let tone = tone(
        review.skills.first().and_then(|worst| worst.verdict),
        status,
    );
    let status =
        skill_summary::status_line(status).map(|line| format!("<p class=status>{line}</p>"));
    let facts = [
        (
            "Digest",
            if review.skills.is_empty() {
                String::new()
            } else {
                code(&review.digest)
            },
        ),
        (
            "Model",
            skill_summary::model_line(review)
                .map(|line| literal(&line))
                .unwrap_or_default(),
        ),
    ];
    format!(
        "<header class=\"top {tone}\"><div><p class=brand>Proofmark · skill review</p><h1>{}</h1>{}\
         </div>{}</header>",
        literal(title),
        status.unwrap_or_default(),
        definitions(facts),
    )
}

fn tone(verdict: Option<SkillVerdict>, status: Status) -> &'static str {
    match (verdict, status) {
        (Some(SkillVerdict::Blocked), _) => "high",
        (Some(SkillVerdict::NeedsWork), _) | (_, Status::Incomplete) => "medium",
        (Some(SkillVerdict::ReadyWithFixes), _) => "low",
        (Some(SkillVerdict::Ready), Status::Complete) => "passed",
        _ => "neutral",
    }
}

fn entry((rank, skill): (usize, &SkillReview)) -> String {
    let (badge, score) = match skill.standing() {
        SkillConclusion::Scored(verdict, score) => (verdict.word(), format!("{score}/10")),
        SkillConclusion::Incomplete(_) => ("incomplete", String::new()),
    };
    format!(
        "<li><a href=#s{rank}><span class=\"badge {}\">{badge}</span><span class=id>{score}</span>\
         <span>{} <span class=muted>{}</span></span><span class=place>{}</span></a></li>\n",
        tone(skill.verdict, skill.status),
        literal(&skill.name),
        if skill.findings.is_empty() {
            String::new()
        } else {
            skill_summary::counts(skill)
        },
        literal(&skill.path),
    )
}

fn report(rank: usize, skill: &SkillReview, is_alone: bool) -> String {
    let mut cards: String = skill.findings.iter().take(CARDS).map(card).collect();
    if let more @ 1.. = skill.findings.len().saturating_sub(CARDS) {
        let more = counted(more, "finding");
        cards += &format!("<p>{more} left out. <code>--format json</code> has all.</p>");
    }
    format!(
        "<details class=file id=s{rank} open><summary><span class=\"badge {}\">{}</span>\
         <h3>{}</h3><span class=place>{}</span></summary>\
         <div class=skill><div><p><b>{}</b>: {}</p>\n{cards}{}</div>{}</div></details>\n",
        tone(skill.verdict, skill.status),
        skill_summary::standing(skill.standing()),
        literal(&skill.name),
        literal(&skill.path),
        literal(&skill_summary::call(skill)),
        literal(&skill_summary::reason(skill)),
        remarks(skill),
        facts(skill, is_alone),
    )
}

fn card(NumberedFinding { id, finding, fixed }: &NumberedFinding) -> String {
    let quotes = finding.evidence.iter().map(|quote| {
        format!(
            "<pre>{}</pre>",
            quote
                .split('\n')
                .map(literal)
                .collect::<Vec<_>>()
                .join("<br>")
        )
    });
    let seat = finding
        .seat
        .as_ref()
        .map(|seat| format!(" · seat {}", literal(seat)));
    format!(
        "<article class=\"card {grade}\"><header><span class=\"badge {grade}\">{grade}</span> \
         <span class=id>{}</span> <b>{}</b>{}</header><p>{}</p>{}<p><b>Fix</b> {}</p>\
         <footer>{}{}</footer></article>\n",
        literal(id),
        literal(&skill_summary::rule(finding)),
        if *fixed {
            " <span class=\"badge passed\">fixed since</span>"
        } else {
            ""
        },
        prose(&finding.issue),
        quotes.collect::<String>(),
        prose(&finding.fix),
        literal(&skill_summary::place(finding)),
        seat.unwrap_or_default(),
        grade = finding.severity.name(),
    )
}

fn remarks(skill: &SkillReview) -> String {
    let unread = |NotReviewed { path, reason, .. }: &NotReviewed| {
        path.as_ref()
            .map(|path| code(path) + ": ")
            .unwrap_or_default()
            + &prose(reason)
    };
    let rejected = skill
        .rejected
        .iter()
        .map(|it| prose(&format!("{}: {}", it.title, it.reason)));
    definitions([
        (
            "Not reviewed",
            items(skill_summary::unread(skill).iter().map(unread)),
        ),
        (
            "Enhancements",
            items(skill.enhancements.iter().map(|it| prose(it))),
        ),
        (
            "Done well",
            skill.done_well.as_deref().map(prose).unwrap_or_default(),
        ),
        (
            "Questions",
            items(skill.questions.iter().map(|it| prose(it))),
        ),
        ("Rejected", items(rejected)),
    ])
}

/// The ten dimensions would bury the rest on a page of many skills, so there they are folded.
fn facts(skill: &SkillReview, is_alone: bool) -> String {
    let coverage = skill_summary::coverage(skill).map(|(number, name, status)| {
        format!(
            "<li><span class=muted>D{number} {}:</span> {}</li>",
            literal(name),
            prose(&status)
        )
    });
    let coverage = format!("<ul>{}</ul>", coverage.collect::<String>());
    let coverage = match is_alone {
        true => coverage,
        false => {
            format!("<details class=fold><summary>ten dimensions</summary>{coverage}</details>")
        }
    };
    let can = Some(capabilities(&skill.capabilities)).filter(|it| !it.is_empty());
    definitions([
        ("Safety scan", literal(&skill_summary::safety(skill))),
        (
            "Capabilities",
            can.unwrap_or("no host, hook, granted tool or executable".into()),
        ),
        (
            "Since",
            skill_summary::since(skill)
                .map(|line| literal(&line))
                .unwrap_or_default(),
        ),
        (
            "Added since",
            skill
                .since
                .as_ref()
                .map(|it| capabilities(&it.added))
                .unwrap_or_default(),
        ),
        ("Tokens", skill_summary::tokens(&skill.tokens)),
        ("Fix status", skill_summary::fix_status(skill).into()),
        ("Coverage", coverage),
        (
            "Digest",
            if is_alone {
                String::new()
            } else {
                code(&skill.digest)
            },
        ),
    ])
}

fn capabilities(capabilities: &Capabilities) -> String {
    let lists = capabilities
        .lists()
        .into_iter()
        .filter(|(_, items)| !items.is_empty());
    let lists = lists.map(|(name, items)| {
        let items: Vec<String> = items.iter().map(|item| code(item)).collect();
        format!(
            "<b>{name}</b> {}",
            items.join(if name == "hooks" { "<br>" } else { ", " })
        )
    });
    items(lists.collect::<Vec<_>>().into_iter())
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", literal(text))
}

fn items(items: impl ExactSizeIterator<Item = String>) -> String {
    match bounded(items.map(|item| format!("<li>{item}</li>")), LISTED) {
        items if items.is_empty() => items,
        items => format!("<ul>{items}</ul>"),
    }
}

/// The terms that have any markup.
fn definitions<const COUNT: usize>(terms: [(&str, String); COUNT]) -> String {
    let terms = terms.iter().filter(|(_, html)| !html.is_empty());
    let terms = terms.map(|(name, html)| format!("<dt>{name}</dt><dd>{html}</dd>"));
    format!("<dl>{}</dl>", terms.collect::<String>())
}
