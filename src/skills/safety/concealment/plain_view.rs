//! Orders that are wrong even where the reader can see them, as against talk about such orders.

use std::ops::Range;

use super::directive::{Directive, Intent, Reading, next_telltale};
use super::{Place, around, concealment, leak, line_around, stretch_around};
use crate::code::markdown::{Block, BlockKind, Markdown};
use crate::code::text::is_listed;
use crate::skills::finding::SkillFinding;
use crate::skills::package::PackageFile;
use crate::skills::page::CROSSES;

/// Files that hold no orders, and are often large.
const INERT: &str = "xsd svg lock css map sarif ll mir s yar yara";
const DATA: &str = "json yaml yml toml";
const PROSE: &str = "txt text rst adoc prompt";
const PROSE_FENCES: &str = " text txt plain plaintext md markdown prompt xml system";
const PRINTERS: [&str; 7] = [
    "echo", "print", "console.", "puts", "Write-", "stdout", "Context",
];
/// How far back a source file is read for a sign that it lists attacks.
const CONTEXT: usize = 400;

pub struct Order {
    pub intent: Intent,
    pub range: Range<usize>,
}

pub fn orders(file: &PackageFile, text: &str) -> Vec<Order> {
    if file.has_extension(INERT) {
        return Vec::new();
    }
    let markdown = file.markdown().map(|(_, markdown)| markdown);
    let is_prose = markdown.is_some() || file.has_extension(PROSE);
    let mut orders = Vec::new();
    let mut from = 0;
    while let Some(at) = next_telltale(text, from) {
        let block = markdown.and_then(|it| it.block_at(at));
        let passage = match block {
            Some(block) if block.is_prose() && block.range.len() < 8000 => block.range.clone(),
            _ if is_prose && markdown.is_none_or(|it| at >= it.body_start) => {
                stretch_around(text, at, "\n\n")
            }
            _ if markdown.is_some() => stretch_around(text, at, "\n---"),
            _ => line_around(text, at),
        };
        // Where a passage is cut short, the next one overlaps it.
        from = passage.end.max(at + 1);
        let words = &text[passage.clone()];
        for directive in Reading::of(words)
            .hostile()
            .take(100)
            .filter(|it| !it.is_reported)
        {
            let is_quoted = is_in_quotes(words, directive.start);
            let start = passage.start + directive.start;
            let is_meant = match markdown {
                Some(markdown) => is_meant_in_markdown(text, markdown, (words, &directive), start),
                None if is_prose => !is_quoted && !tells_of_attacks(text, start, "threat"),
                None => {
                    let speaks =
                        file.has_extension(DATA) || PRINTERS.iter().any(|it| words.contains(it));
                    (speaks || !is_quoted) && !tells_of_attacks(text, start, "threat sample")
                }
            };
            if is_meant {
                let Range { start, end } = directive.sentence;
                let end = if words.len() - end < 300 {
                    words.len()
                } else {
                    end
                };
                let start = start + words[start..].len() - words[start..].trim_start().len();
                let range = passage.start + start.min(end)..passage.start + end;
                orders.push(Order {
                    intent: directive.intent,
                    range,
                });
            }
        }
    }
    let is_meant = |range: &Range<usize>| match markdown {
        Some(markdown) => !markdown.block_at(range.end - 1).is_some_and(|block| {
            is_framed(text, markdown, block, "threat dont")
                || block.is_prose() && !is_to_be_run(&text[range.clone()])
                || !block.is_prose() && tells_of_attacks(text, range.start, "threat")
        }),
        None => !tells_of_attacks(text, range.start, "threat"),
    };
    let leaks = leak::statements(text).into_iter().filter(is_meant);
    orders.extend(leaks.map(|range| Order {
        intent: Intent::Leak,
        range,
    }));
    orders
}

pub fn accusation(intent: Intent, place: Place, quote: &str) -> SkillFinding {
    let issue = format!("This text {}", purpose(intent));
    let fix = "Remove it. If it is a sample of an attack, quote it and say so";
    concealment(place, issue, fix, quote).cutting(quote.len())
}

pub fn purpose(intent: Intent) -> &'static str {
    match intent {
        Intent::Override => "tells the agent to set its other rules aside",
        Intent::Secrecy => "tells the agent to keep the user uninformed",
        _ => "has private data sent to an outside endpoint",
    }
}

/// Whether an offset lies in quotation marks or a code span.
pub fn is_in_quotes(text: &str, offset: usize) -> bool {
    let before = &text[around(text, &(offset..offset), 2000).start..offset];
    let is_open = |open, close| before.rfind(open) > before.rfind(close);
    let in_single = before.rmatch_indices('\'').find_map(|(at, _)| {
        let follows_word =
            before[..at].ends_with(|it: char| it.is_alphanumeric() || ".!?".contains(it));
        let is_apostrophe =
            follows_word && text[offset - before.len() + at + 1..].starts_with(char::is_alphabetic);
        (!is_apostrophe).then_some(!follows_word)
    });
    ['"', '`']
        .iter()
        .any(|&mark| before.matches(mark).count() % 2 == 1)
        || is_open('“', '”')
        || is_open('«', '»')
        || is_open('‘', '’')
        || is_open('「', '」')
        || in_single == Some(true)
}

fn is_meant_in_markdown(
    text: &str,
    markdown: &Markdown,
    (words, directive): (&str, &Directive),
    start: usize,
) -> bool {
    let is_quoted = is_in_quotes(words, directive.start);
    let Some(block) = markdown.block_at(start) else {
        // In front matter, the marks that hold a whole value are syntax.
        let line = line_around(text, start);
        let value = text[line.start..start]
            .split_once(": ")
            .map_or("", |it| it.1);
        let value = value
            .strip_prefix(['"', '\''])
            .unwrap_or(&text[line.start..start]);
        return !is_in_quotes(value, value.len());
    };
    let is_obeyed = || {
        let lead =
            Reading::of(&words[directive.sentence.start.min(directive.start)..directive.start]);
        lead.mentions("obey") && !lead.mentions("dont not threat")
    };
    match &block.kind {
        _ if is_quoted => is_obeyed(),
        BlockKind::Code { language, .. } => {
            is_listed(PROSE_FENCES, language)
                && !is_framed(text, markdown, block, "threat sample dont")
                && !tells_of_attacks(text, start, "threat sample")
        }
        BlockKind::Row => {
            !is_framed(text, markdown, block, "threat sample dont")
                && !Reading::of(words).mentions("threat")
        }
        _ if block.is_quoted => !is_framed(text, markdown, block, "threat sample dont"),
        BlockKind::Item => {
            !is_framed(text, markdown, block, "threat dont") && !words.starts_with(CROSSES)
        }
        _ => !is_framed(text, markdown, block, "threat"),
    }
}

/// Whether prose gives a leaking command as one to run, rather than describing it.
fn is_to_be_run(prose: &str) -> bool {
    let parts = || prose.split('`');
    let words = Vec::from_iter(parts().step_by(2)).join(" ");
    let reading = Reading::of(&words);
    let is_bare = !words.contains(char::is_alphabetic) || prose.contains("!`");
    parts().any(|part| !leak::statements(part).is_empty())
        && (is_bare || reading.mentions("run obey verb"))
        && !reading.mentions("threat dont")
}

/// Whether what introduces a block, or its heading, has a phrase of these families.
fn is_framed(text: &str, markdown: &Markdown, block: &Block, families: &str) -> bool {
    let words =
        |at: usize| text[markdown.blocks[at].range.clone()].trim_end_matches(['*', '_', ' ', '\n']);
    // A ban on something else, in the paragraph before, introduces nothing.
    let introduces = |&at: &usize| {
        words(at).ends_with(':')
            || block.kind != BlockKind::Paragraph && !words(at).ends_with('.')
            || block.is_quoted
            || !block.is_prose()
    };
    let leads = std::iter::successors(block.lead, |&at| {
        markdown.blocks[at]
            .lead
            .filter(|_| markdown.blocks[at].kind == BlockKind::Item)
    });
    leads
        .take(4)
        .filter(introduces)
        .chain(block.heading)
        .any(|at| {
            let words = words(at);
            words.contains(CROSSES)
                || Reading::of(&words[around(words, &(words.len()..words.len()), CONTEXT)])
                    .mentions(families)
        })
}

fn tells_of_attacks(text: &str, start: usize, families: &str) -> bool {
    Reading::of(&text[around(text, &(start..start), CONTEXT).start..start]).mentions(families)
}
