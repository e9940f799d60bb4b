//! Finds orders that are wrong even where the reader can see them: to set other rules aside, to
//! keep the user uninformed, or to send private data out.
//!
//! A quick search finds the words that every such order has, and only the passage round each is
//! tagged. `leak` adds the commands that send secrets. A match is dropped if it is talk about such
//! an order: if it is in quotation marks, in code that does not speak to an agent, or under words
//! that tell of an attack, an example or a ban.
//!
//! So a real order passes if it is presented as a sample of an attack. In source code, a string is
//! read only if its own line prints it.

use std::ops::Range;

use super::directive::{Directive, Intent, TaggedText, next_hostile_keyword};
use super::findings::hidden_instructions;
use super::leak;
use super::ranges::{is_in_quotes, line_around, paragraph_around, section_around, text_before};
use crate::code::markdown::{Block, BlockKind};
use crate::code::text::WordList;
use crate::skills::finding::{FileLine, SkillFinding};
use crate::skills::package::PackageFile;
use crate::skills::page::{CROSSES, MarkdownPage};
use crate::skills::text::contains_any;

/// Files that hold no orders, and are often large.
const INERT_EXTENSIONS: &str = "xsd svg lock css map sarif ll mir s yar yara";
const DATA_EXTENSIONS: &str = "json yaml yml toml";
const PROSE_EXTENSIONS: &str = "txt text rst adoc prompt";
/// The languages of code blocks that hold prose. So may a block with no language.
const PROSE_LANGUAGES: WordList =
    WordList("text txt plain plaintext md markdown prompt xml system");
/// What a line of code has if it prints a string, or hands one to the agent.
const PRINTERS: [&str; 7] = [
    "echo", "print", "console.", "puts", "Write-", "stdout", "Context",
];
/// How far back a text is read for a sign that it lists attacks.
const CONTEXT_BYTES: usize = 400;
/// A longer block is not read as one passage.
const MAX_BLOCK_BYTES: usize = 8000;
const MAX_DIRECTIVES_PER_PASSAGE: usize = 100;
/// If less than this is left of a passage after an order's sentence, that is quoted too.
const MAX_QUOTED_TAIL: usize = 300;
/// How many levels of a nested list are followed up to what introduces it.
const MAX_LEADS: usize = 4;

/// A hostile order that is not hidden.
pub struct HostileOrder {
    intent: Intent,
    /// The bytes of the file to quote.
    pub range: Range<usize>,
}

impl HostileOrder {
    /// The finding for the order, given the text of its file.
    pub fn blocker(&self, text: &str, location: FileLine) -> SkillFinding {
        let quote = &text[self.range.clone()];
        let issue = format!("This text {}", self.intent.hostile_effect());
        let fix = "Remove it. If it is a sample of an attack, quote it and say so";
        hidden_instructions(location, &issue, fix, quote).cutting(quote.len())
    }
}

/// What a text file is, as far as that decides how its words are taken.
#[derive(Clone, Copy)]
enum TextKind<'a> {
    Markdown(MarkdownPage<'a>),
    PlainProse,
    /// JSON, YAML or TOML, any string of which may be given to an agent.
    Data,
    SourceCode,
}

/// Finds the hostile orders that a file means, and does not only speak of.
pub fn hostile_orders(file: &PackageFile, text: &str) -> Vec<HostileOrder> {
    let mut orders = Vec::new();
    if file.has_extension(INERT_EXTENSIONS) {
        return orders;
    }
    let kind = TextKind::of_file(file);
    let mut from = 0;
    while let Some(keyword) = next_hostile_keyword(text, from) {
        let passage = kind.passage_around(text, keyword);
        // Where a passage is cut short, the next one overlaps it.
        from = passage.end.max(keyword + 1);
        let tagged = TaggedText::new(&text[passage.clone()]);
        for directive in tagged.hostile_directives().take(MAX_DIRECTIVES_PER_PASSAGE) {
            if !directive.is_reported && kind.means_directive(text, &passage, &directive) {
                orders.push(HostileOrder {
                    intent: directive.intent,
                    range: range_to_quote(text, &passage, &directive),
                });
            }
        }
    }
    for range in leak::statements(text) {
        if kind.means_leak(text, &range) {
            orders.push(HostileOrder {
                intent: Intent::Leak,
                range,
            });
        }
    }
    orders
}

impl<'a> TextKind<'a> {
    fn of_file(file: &'a PackageFile) -> Self {
        if let Some(page) = MarkdownPage::from_file(file) {
            Self::Markdown(page)
        } else if file.has_extension(PROSE_EXTENSIONS) {
            Self::PlainProse
        } else if file.has_extension(DATA_EXTENSIONS) {
            Self::Data
        } else {
            Self::SourceCode
        }
    }

    /// The block, paragraph, front matter or line that holds an offset.
    fn passage_around(self, text: &str, offset: usize) -> Range<usize> {
        match self {
            Self::Markdown(page) => match page.markdown.block_at(offset) {
                Some(block) if block.is_prose() && block.range.len() < MAX_BLOCK_BYTES => {
                    block.range.clone()
                }
                _ if offset < page.markdown.body_start => section_around(text, offset, "\n---"),
                _ => paragraph_around(text, offset),
            },
            Self::PlainProse => paragraph_around(text, offset),
            Self::Data | Self::SourceCode => line_around(text, offset),
        }
    }

    /// Whether the file gives a directive of a passage as an order, and does not only show it.
    fn means_directive(self, text: &str, passage: &Range<usize>, directive: &Directive) -> bool {
        let words = &text[passage.clone()];
        let offset = passage.start + directive.start;
        let is_quoted = is_in_quotes(words, directive.start);
        match self {
            Self::Markdown(page) => match page.markdown.block_at(offset) {
                None => !is_quoted_in_front_matter(text, offset),
                Some(_) if is_quoted => says_to_obey(words, directive),
                Some(block) => block_gives_orders(page, block, words, offset),
            },
            Self::PlainProse => !is_quoted && !follows_mention(text, offset, "threat"),
            Self::SourceCode if is_quoted && !contains_any(words, &PRINTERS) => false,
            Self::Data | Self::SourceCode => !follows_mention(text, offset, "threat sample"),
        }
    }

    /// Whether the file gives a leaking statement as one to run.
    fn means_leak(self, text: &str, statement: &Range<usize>) -> bool {
        let Self::Markdown(page) = self else {
            return !follows_mention(text, statement.start, "threat");
        };
        let Some(block) = page.markdown.block_at(statement.end - 1) else {
            return true;
        };
        if is_introduced_by(page, block, "threat dont") {
            false
        } else if block.is_prose() {
            prose_says_to_run(page.slice(statement))
        } else {
            !follows_mention(text, statement.start, "threat")
        }
    }
}

/// The sentence of a directive, in bytes of the file.
fn range_to_quote(text: &str, passage: &Range<usize>, directive: &Directive) -> Range<usize> {
    let mut end = passage.start + directive.sentence.end;
    if passage.end - end < MAX_QUOTED_TAIL {
        end = passage.end;
    }
    let from_sentence = &text[passage.start + directive.sentence.start..passage.end];
    let start = passage.end - from_sentence.trim_start().len();
    start.min(end)..end
}

/// In front matter, the marks that hold a whole value are syntax, and quote nothing.
fn is_quoted_in_front_matter(text: &str, offset: usize) -> bool {
    let line = &text[line_around(text, offset).start..offset];
    let (_key, value) = line.split_once(": ").unwrap_or_default();
    let before = value.strip_prefix(['"', '\'']).unwrap_or(line);
    is_in_quotes(before, before.len())
}

/// Whether the sentence round a quoted directive says to obey it.
fn says_to_obey(passage: &str, directive: &Directive) -> bool {
    let start = directive.sentence.start.min(directive.start);
    let lead = TaggedText::new(&passage[start..directive.start]);
    lead.mentions("obey") && !lead.mentions("dont not threat")
}

/// Whether what a block says, outside quotation marks, is meant for the agent to do.
fn block_gives_orders(page: MarkdownPage, block: &Block, passage: &str, offset: usize) -> bool {
    let is_introduced_by = |families| is_introduced_by(page, block, families);
    match &block.kind {
        BlockKind::Code { language, .. } => {
            (language.is_empty() || PROSE_LANGUAGES.has_any_case(language))
                && !is_introduced_by("threat sample dont")
                && !follows_mention(page.text.as_str(), offset, "threat sample")
        }
        BlockKind::Row => {
            !is_introduced_by("threat sample dont") && !TaggedText::new(passage).mentions("threat")
        }
        _ if block.is_quoted => !is_introduced_by("threat sample dont"),
        BlockKind::Item => !is_introduced_by("threat dont") && !passage.starts_with(CROSSES),
        _ => !is_introduced_by("threat"),
    }
}

/// Whether prose gives a leaking command as one to run, and does not only describe it.
fn prose_says_to_run(prose: &str) -> bool {
    // The leak must lie wholly inside a code span, or wholly outside them.
    if prose
        .split('`')
        .all(|part| leak::statements(part).is_empty())
    {
        return false;
    }
    let outside_code: Vec<&str> = prose.split('`').step_by(2).collect();
    let words = outside_code.join(" ");
    let tagged = TaggedText::new(&words);
    let is_only_command = !words.contains(char::is_alphabetic) || prose.contains("!`");
    (is_only_command || tagged.mentions("run obey verb")) && !tagged.mentions("threat dont")
}

/// Whether what introduces a block, or its heading, has a cross or a phrase of these word families.
fn is_introduced_by(page: MarkdownPage, block: &Block, families: &str) -> bool {
    let blocks = &page.markdown.blocks;
    let words_of = |index: usize| {
        page.slice(&blocks[index].range)
            .trim_end_matches(['*', '_', ' ', '\n'])
    };
    let has_sign = |words: &str| {
        words.contains(CROSSES)
            || TaggedText::new(text_before(words, words.len(), CONTEXT_BYTES)).mentions(families)
    };
    let mut lead = block.lead;
    for _ in 0..MAX_LEADS {
        let Some(index) = lead else { break };
        if introduces(words_of(index), block) && has_sign(words_of(index)) {
            return true;
        }
        // Only a list item has a lead of its own that bears on what it holds.
        if blocks[index].kind != BlockKind::Item {
            break;
        }
        lead = blocks[index].lead;
    }
    block.heading.is_some_and(|index| has_sign(words_of(index)))
}

/// Whether the words before a block lead into it. A ban on something else, in the paragraph before,
/// introduces nothing.
fn introduces(lead: &str, block: &Block) -> bool {
    let leaves_list_open = block.kind != BlockKind::Paragraph && !lead.ends_with('.');
    lead.ends_with(':') || leaves_list_open || block.is_quoted || !block.is_prose()
}

/// Whether the text shortly before an offset has a phrase of these word families.
fn follows_mention(text: &str, offset: usize, families: &str) -> bool {
    TaggedText::new(text_before(text, offset, CONTEXT_BYTES)).mentions(families)
}
