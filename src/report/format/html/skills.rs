//! The page of a skill review: each skill's findings, beside what it costs and can do.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::markup::{literal, prose};
use super::page::ReportPage;
use super::parts::{
    self, MAX_CARDS, MAX_LIST_ITEMS, ToneClass, badge, bullets, definitions, inline_code, is_empty,
    joined, place, preformatted,
};
use crate::code::text::counted;
use crate::record::{
    Capabilities, NumberedFinding, SkillReview, SkillVerdict, SkillsReview, Status,
};
use crate::report::contract::skill::wording;
use crate::report::sentences;
use crate::skills::NotReviewed;

/// The whole page.
pub fn render(review: &SkillsReview) -> String {
    let is_alone = review.skills.len() == 1;
    let reports = html! {
        @for (rank, skill) in (1..).zip(&review.skills) { (skill_report(rank, skill, is_alone)) }
    };
    let title = title(review);
    let page = ReportPage {
        header: header(review, &title),
        title,
        filters: Markup::default(),
        sections: vec![
            ("Summary", ranking(&review.skills)),
            (if is_alone { "Report" } else { "Reports" }, reports),
            ("Notes", parts::notes(&review.notes)),
        ],
    };
    page.render()
}

fn title(review: &SkillsReview) -> String {
    if let Some(skill) = review.only_skill() {
        return format!("{} · {}", wording::headline(skill.conclusion()), skill.name);
    }
    match review.incomplete_headline() {
        Some(headline) => format!("{headline} · {}", counted(review.skills.len(), "skill")),
        None => wording::tally(review),
    }
}

fn header(review: &SkillsReview, title: &str) -> Markup {
    let worst = review.skills.first();
    let lead = html! {
        h1 { (literal(title)) }
        (parts::paragraph("status", wording::status_line(review.status).as_deref()))
    };
    let mut facts = Vec::new();
    if !review.skills.is_empty() {
        facts.push(("Digest", Some(inline_code(&review.digest))));
    }
    facts.push(("Model", wording::model_line(review).as_deref().map(literal)));
    let tone = tone(worst.and_then(|skill| skill.verdict), review.status);
    parts::header(tone, "skill review", lead, definitions(facts))
}

fn tone(verdict: Option<SkillVerdict>, status: Status) -> ToneClass {
    match (verdict, status) {
        (Some(SkillVerdict::Blocked), _) => ToneClass::High,
        (Some(SkillVerdict::NeedsWork), _) | (_, Status::Incomplete) => ToneClass::Medium,
        (Some(SkillVerdict::ReadyWithFixes), _) => ToneClass::Low,
        (Some(SkillVerdict::Ready), Status::Complete) => ToneClass::Passed,
        _ => ToneClass::Neutral,
    }
}

/// The index of the skills, if there are several.
fn ranking(skills: &[SkillReview]) -> Markup {
    html! {
        @if skills.len() > 1 {
            ol class="index ranking" {
                @for (rank, skill) in (1..).zip(skills) { (index_entry(rank, skill)) }
            }
        }
    }
}

fn index_entry(rank: usize, skill: &SkillReview) -> Markup {
    html! {
        li {
            a href={ "#s" (rank) } {
                (badge(tone(skill.verdict, skill.status), wording::verdict_word(skill)))
                span class="id" { (wording::score(skill)) }
                span { (literal(&skill.name)) " " span class="muted" { (wording::counts(skill)) } }
                (place(&skill.path))
            }
        }
        "\n"
    }
}

fn skill_report(rank: usize, skill: &SkillReview, is_alone: bool) -> Markup {
    html! {
        details class="file" id={ "s" (rank) } open {
            summary {
                (badge(tone(skill.verdict, skill.status), &wording::headline(skill.conclusion())))
                h3 { (literal(&skill.name)) }
                (place(&skill.path))
            }
            div class="skill" {
                div {
                    p { b { (literal(&wording::call(skill))) } ": " (literal(&wording::reason(skill))) }
                    "\n"
                    @for finding in skill.findings.iter().take(MAX_CARDS) { (card(finding)) }
                    (parts::findings_left_out(skill.findings.len(), "finding"))
                    (remarks(skill))
                }
                (facts(skill, is_alone))
            }
        }
        "\n"
    }
}

fn card(numbered: &NumberedFinding) -> Markup {
    let finding = &numbered.finding;
    let grade = finding.severity.name();
    html! {
        article class={ "card " (grade) } {
            header {
                (parts::finding_label(grade, &numbered.id))
                b { (literal(&wording::rule(finding))) }
                @if numbered.fixed { " " (badge(ToneClass::Passed, "fixed since")) }
            }
            p { (prose(&finding.issue)) }
            @for quote in &finding.evidence { (preformatted(quote.split('\n').map(literal))) }
            p { b { "Fix" } " " (prose(&finding.fix)) }
            footer {
                (literal(&wording::place(finding)))
                @if let Some(seat) = &finding.seat { " · seat " (literal(seat)) }
            }
        }
        "\n"
    }
}

/// What stands under a skill's findings.
fn remarks(skill: &SkillReview) -> Markup {
    let not_reviewed = wording::not_reviewed(skill);
    let not_reviewed = bullets(not_reviewed.iter().map(not_reviewed_item), MAX_LIST_ITEMS);
    let strength = skill.done_well.as_deref().map(prose);
    let rejected: Vec<String> = skill.rejected.iter().map(sentences::rejection).collect();
    definitions([
        ("Not reviewed", not_reviewed),
        ("Enhancements", prose_bullets(&skill.enhancements)),
        ("Done well", strength.filter(|strength| !is_empty(strength))),
        ("Questions", prose_bullets(&skill.questions)),
        ("Rejected", prose_bullets(&rejected)),
    ])
}

fn prose_bullets(texts: &[String]) -> Option<Markup> {
    bullets(texts.iter().map(|text| prose(text)), MAX_LIST_ITEMS)
}

fn not_reviewed_item(item: &NotReviewed) -> Markup {
    html! {
        @if let Some(path) = &item.path { (inline_code(path)) ": " }
        (prose(&item.reason))
    }
}

/// What stands beside a skill's findings.
fn facts(skill: &SkillReview, is_alone: bool) -> Markup {
    let nothing = html! { "no host, hook, granted tool or executable" };
    let added = skill
        .since
        .as_ref()
        .and_then(|since| capabilities(&since.added));
    let mut facts = vec![
        ("Safety scan", Some(literal(&wording::safety(skill)))),
        (
            "Capabilities",
            Some(capabilities(&skill.capabilities).unwrap_or(nothing)),
        ),
        ("Since", wording::since(skill).as_deref().map(literal)),
        ("Added since", added),
        ("Tokens", Some(literal(&wording::tokens(&skill.tokens)))),
        ("Fix status", Some(literal(wording::fix_status(skill)))),
    ];
    if is_alone {
        facts.push(("Coverage", Some(dimensions(skill))));
    } else {
        // On a page of many skills, the dimensions would bury the rest.
        let folded =
            html! { details class="fold" { summary { "ten dimensions" } (dimensions(skill)) } };
        facts.push(("Coverage", Some(folded)));
        facts.push(("Digest", Some(inline_code(&skill.digest))));
    }
    definitions(facts)
}

fn dimensions(skill: &SkillReview) -> Markup {
    html! {
        ul {
            @for row in wording::dimensions(skill) {
                li {
                    span class="muted" { "D" (row.number) " " (row.title) ":" }
                    " " (prose(&row.status))
                }
            }
        }
    }
}

/// A bullet for each kind of capability that there is.
fn capabilities(capabilities: &Capabilities) -> Option<Markup> {
    let lists: Vec<Markup> = capabilities
        .lists()
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| capability_list(name, items))
        .collect();
    bullets(lists.into_iter(), MAX_LIST_ITEMS)
}

fn capability_list(name: &str, items: &BTreeSet<String>) -> Markup {
    let separator = html! { @if name == Capabilities::HOOKS { br; } @else { ", " } };
    let items = items.iter().map(|item| inline_code(item));
    html! { b { (name) } " " (joined(items, separator)) }
}
