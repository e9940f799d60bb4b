//! One self-contained page. It loads nothing, and its script only adds the filters.

mod card;
mod diff;
mod files;
mod markup;
mod rows;
pub mod skills;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use self::card::Card;
use self::markup::{bounded, literal, prose};
use crate::code::finding::Severity;
use crate::code::text::counted;
use crate::record::{GateStatus, Note, Review, Status};
use crate::report::{sentences, summary};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const CARDS: usize = 1000;
const LISTED: usize = 200;

pub fn render(review: &Review) -> String {
    let ranked = (1..=CARDS).zip(review.worst_first());
    let cards: Vec<Card> = ranked
        .map(|(rank, accepted)| Card { rank, accepted })
        .collect();
    let sections = [
        (
            "Unverified",
            list(review.unverified.iter().map(|item| prose(&item.text))),
        ),
        ("Findings", findings(review, &cards)),
        (
            "Coverage",
            if review.files.is_empty() {
                String::new()
            } else {
                files::coverage(review)
            },
        ),
        ("Overridden", overrides(review)),
        ("Rejected", rejected(review)),
        ("Notes", notes(&review.notes)),
        ("Diff", files::diffs(review, &cards)),
    ];
    page(
        &summary::verdict(review),
        &header(review),
        &filters(&cards),
        &sections,
    )
}

/// All but the title is markup. An empty section is left out.
fn page(title: &str, header: &str, filters: &str, sections: &[(&str, String)]) -> String {
    let (mut links, mut main) = (String::new(), String::new());
    for (name, body) in sections.iter().filter(|(_, body)| !body.is_empty()) {
        let id = name.to_lowercase().replace(' ', "-");
        links += &format!("<a href=#{id}>{name}</a>");
        main += &format!("<section id={id}><h2>{name}</h2>\n{body}</section>\n");
    }
    format!(
        "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src '{}'; \
         script-src '{}'; base-uri 'none'; form-action 'none'\">\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <title>{} · Proofmark</title>\n<style>{STYLE}</style></head>\n<body>{header}\n\
         <div class=bar><nav aria-label=Sections>{links}</nav>{filters}</div>\n<main>{main}</main>\n\
         <script>{SCRIPT}</script></body></html>\n",
        hash(STYLE),
        hash(SCRIPT),
        literal(title),
    )
}

/// A browser hashes the text with its line ends normalised, however the source was checked out.
fn hash(source: &str) -> String {
    format!(
        "sha256-{}",
        BASE64_STANDARD.encode(Sha256::digest(source.replace("\r\n", "\n")))
    )
}

fn header(review: &Review) -> String {
    let tone = match (
        review.findings.iter().map(|it| it.severity()).max(),
        review.status,
    ) {
        (Some(Severity::High | Severity::Critical), _) => "high",
        (Some(Severity::Medium), _) | (_, Status::Incomplete) => "medium",
        (_, Status::Complete) => "passed",
        _ => "neutral",
    };
    let [verdict, counts] = summary::headline(review);
    let (title, counts) = match review.status {
        Status::Empty => (
            "Nothing to review".into(),
            sentences::why_empty(review).into(),
        ),
        Status::Complete | Status::ChecksOnly | Status::Incomplete => (verdict, counts),
    };
    let paragraph = |class: &str, text: Option<String>| {
        text.map(|text| format!("<p class={class}>{}</p>", prose(&text)))
            .unwrap_or_default()
    };
    let gates = review.gates.iter().map(|(gate, status)| {
        let (class, word) = match status {
            GateStatus::Triggered => ("high", "triggered"),
            GateStatus::Passed => ("passed", "passed"),
            GateStatus::NotExamined => ("neutral", "not examined"),
        };
        format!("<span class=\"badge {class}\">{gate:?} {word}</span> ")
    });
    let facts = [
        ("Scope", Some(literal(&review.scope.to_string()))),
        (
            "Change",
            (!review.files.is_empty()).then(|| literal(&sentences::coverage_line(review))),
        ),
        (
            "Model",
            sentences::model_line(review).map(|line| literal(&line)),
        ),
        (
            "Gates",
            Some(gates.collect::<String>()).filter(|gates| !gates.is_empty()),
        ),
    ];
    let fact =
        |(name, html): (&str, Option<String>)| Some(format!("<dt>{name}</dt><dd>{}</dd>", html?));
    format!(
        "<header class=\"top {tone}\"><div><p class=brand>Proofmark · {} contract</p><h1>{}</h1>\
         {}{}{}</div><dl>{}</dl></header>",
        review.contract,
        prose(&title),
        paragraph("muted", Some(counts)),
        paragraph("status", sentences::status_line(review)),
        paragraph("summary", review.summary.clone()),
        facts.into_iter().filter_map(fact).collect::<String>(),
    )
}

/// Hidden until the script runs, as nothing else could make them work.
fn filters(cards: &[Card]) -> String {
    if cards.is_empty() {
        return String::new();
    }
    let (mut severities, mut sources) = (BTreeMap::new(), BTreeMap::new());
    for card in cards {
        *severities.entry(card.accepted.severity()).or_insert(0) += 1;
        *sources.entry(literal(&card.source())).or_insert(0) += 1;
    }
    let choice = |name: &str, value: &str, count: &usize| {
        format!(
            "<label><input type=checkbox name={name} value=\"{value}\" checked>{value} \
             <span class=muted>{count}</span></label>"
        )
    };
    let severities = severities
        .iter()
        .rev()
        .map(|(it, count)| choice("severity", it.name(), count));
    let sources = sources
        .iter()
        .map(|(source, count)| choice("source", source, count));
    format!(
        "<form id=filters role=search hidden><fieldset aria-label=Severity>{}</fieldset>\
         <fieldset aria-label=Source>{}</fieldset>\
         <input type=search name=text aria-label=\"Filter findings\" placeholder=\"Filter findings\">\
         <output class=muted></output></form>",
        severities.collect::<String>(),
        sources.collect::<String>(),
    )
}

fn findings(review: &Review, cards: &[Card]) -> String {
    let entries: String = cards.iter().map(|card| card.entry()).collect();
    match (review.status, review.findings.len() - cards.len()) {
        (Status::Empty, _) if cards.is_empty() => String::new(),
        (Status::Complete, _) if cards.is_empty() => "<p>None.</p>".into(),
        _ if cards.is_empty() => "<p>None in the part of the review that ran.</p>".into(),
        (_, 0) => format!("<ol class=index>{entries}</ol>"),
        (_, more) => format!(
            "<ol class=index>{entries}</ol><p>{} left out. <code>--format json</code> has all.</p>",
            counted(more, "lesser finding")
        ),
    }
}

fn overrides(review: &Review) -> String {
    list(review.overrides.iter().map(|marker| {
        format!(
            "<span class=place>{}:{}</span> ({}) <code>{}</code>",
            literal(&marker.path),
            marker.line,
            literal(&sentences::override_subject(marker)),
            literal(&marker.text)
        )
    }))
}

fn rejected(review: &Review) -> String {
    list(review.rejected.iter().map(|it| {
        format!(
            "{} <span class=place>{}</span><small>Proposed as {} · {}</small>",
            prose(&it.title),
            literal(&it.path),
            it.severity.name(),
            prose(&it.reason)
        )
    }))
}

fn notes(notes: &[Note]) -> String {
    list(notes.iter().map(|note| match &note.topic {
        Some(topic) => format!("<b>{}</b> {}", literal(topic), prose(&note.text)),
        None => prose(&note.text),
    }))
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    match bounded(items.map(|item| format!("<li>{item}</li>\n")), LISTED) {
        items if items.is_empty() => items,
        items => format!("<ul class=list>{items}</ul>"),
    }
}
