//! Finds the destructive commands that a Markdown page tells an agent to run.
//!
//! A code block is scanned as the language of its label, after the variables that the text just
//! before it sets. Prose is cut into sentences, and each is searched for commands in code spans,
//! commands in running text, and orders in plain English. `framing` then drops what the words round
//! it forbid, only mention, or put after a confirmation or a backup.
//!
//! All of that goes by English patterns, and looks only at the nearest sentences, the introduction
//! and the heading. An order in another language is found only if it includes the command, and then
//! so is a ban. A guard that is stated further away is not seen.

mod framing;
mod guards;
mod negation;
mod orders;
mod sentence;

use std::ops::Range;

use self::framing::BlockFraming;
use super::code::CodeKind;
use super::damage::DamageKind;
use super::scan::DamageScan;
use super::{prefilter, snippet};
use crate::code::markdown::{Block, BlockKind, Markdown};
use crate::code::text::{Pattern, WordList};
use crate::skills::finding::Grade;

/// A line of a fence that is a sentence or a list item, not a command.
static PROSE_LINE: Pattern = Pattern::new(
    r"(?-u)^\s*(?:[-*] |\d+[.)] |\*\*|[A-Z][a-z']*[,:]? [a-zA-Z`]|(?:NEVER|ALWAYS|DO NOT)\b)",
);
/// A line that sets a shell variable.
static ASSIGNMENT: Pattern = Pattern::new(r"(?m)^[ \t]*(?:export )?[A-Za-z_]+=.*$");
const MARKDOWN_LANGUAGES: WordList = WordList("markdown md");
const PLAIN_LANGUAGES: WordList = WordList("text txt plain plaintext");
/// How far back an earlier fence may have set a variable, and how much of a neighbouring block is
/// read.
const NEARBY_BYTES: usize = 4000;
/// How deep pages within code blocks are followed.
const MAX_DEPTH: usize = 2;
/// How many levels of a nested list are followed up to what introduces it.
const MAX_LEADS: usize = 4;

/// Scans a page.
pub fn scan(text: &str, markdown: &Markdown) -> DamageScan {
    PageScanner {
        text,
        markdown,
        depth: 0,
    }
    .scan()
}

/// Scans one page, or one code block that holds a page.
struct PageScanner<'a> {
    text: &'a str,
    markdown: &'a Markdown,
    /// How many code blocks it lies in.
    depth: usize,
}

impl<'a> PageScanner<'a> {
    fn scan(&self) -> DamageScan {
        let mut scan = DamageScan::default();
        for (index, block) in self.markdown.blocks.iter().enumerate() {
            let mut found = match &block.kind {
                BlockKind::Code { language, body } => self.scan_code_block(block, language, body),
                BlockKind::Heading(_) => continue,
                _ => self.scan_prose(block),
            };
            if !found.commands.is_empty() {
                self.framing(index).apply(&mut found);
            }
            scan.add(found);
        }
        scan
    }

    fn scan_code_block(&self, block: &Block, language: &str, body: &Range<usize>) -> DamageScan {
        let mut source = self.text.get(body.clone()).unwrap_or_default().to_owned();
        if block.is_quoted {
            source = source.replace("\n>", "\n ");
        }
        let mut scan = if let Some(kind) = CodeKind::from_name(language) {
            self.scan_labelled(block, kind, &source, body.start)
        } else if MARKDOWN_LANGUAGES.has_any_case(language) {
            self.scan_inner_page(&source)
        } else if language.is_empty() || PLAIN_LANGUAGES.has_any_case(language) {
            self.scan_unlabelled(&source, body.start)
        } else {
            return DamageScan::default();
        };
        scan.commands
            .retain(|command| !framing::is_excused_by_comment(&source, command));
        scan.shift_by(body.start);
        scan
    }

    fn scan_labelled(
        &self,
        block: &Block,
        kind: CodeKind,
        source: &str,
        start: usize,
    ) -> DamageScan {
        let mut scan = kind.scan(source, &self.prelude(source, start));
        // A schema or a migration shows how to drop a table; a task says to run it.
        if matches!(kind, CodeKind::Sql | CodeKind::Program(_))
            && !framing::says_to_run(self.prose_at(block.lead))
        {
            for command in &mut scan.commands {
                if command.damage.kind == DamageKind::Database {
                    command.damage.limit_to(Grade::Major);
                }
            }
        }
        scan
    }

    /// A block with no language may mix commands and sentences, so each kind of line is scanned
    /// apart.
    fn scan_unlabelled(&self, source: &str, start: usize) -> DamageScan {
        if !may_be_destructive(source) && !prefilter::may_be_destructive_program(source) {
            return DamageScan::default();
        }
        // Each text has blanks for the other's lines, so that offsets stay true.
        let mut commands = String::new();
        let mut prose = String::new();
        for line in source.split_inclusive('\n') {
            let blank = " ".repeat(line.len() - 1) + "\n";
            if PROSE_LINE.is_match(line) {
                prose.push_str(line);
                commands.push_str(&blank);
            } else {
                prose.push_str(&blank);
                commands.push_str(line);
            }
        }
        let mut scan = snippet::scan_unlabelled(&commands, &self.prelude(source, start));
        scan.add(self.scan_inner_page(&prose));
        scan
    }

    /// The assignments shortly before the code at `start`, if that code may depend on them.
    fn prelude(&self, source: &str, start: usize) -> String {
        if !source.contains('$') || !prefilter::may_be_destructive_command(source) {
            return String::new();
        }
        let before = nearby_end(&self.text[..start]);
        let assignments: Vec<&str> = ASSIGNMENT
            .find_iter(before)
            .map(|line| line.as_str())
            .collect();
        assignments.join("\n")
    }

    fn scan_inner_page(&self, text: &str) -> DamageScan {
        if self.depth >= MAX_DEPTH || !may_be_destructive(text) {
            return DamageScan::default();
        }
        let inner = PageScanner {
            text,
            markdown: &Markdown::parse(text, 0),
            depth: self.depth + 1,
        };
        inner.scan()
    }

    fn scan_prose(&self, block: &Block) -> DamageScan {
        let mut scan = DamageScan::default();
        let text = self.text_of(block);
        let is_worth_reading = may_be_destructive(text)
            || (text.contains('(') && prefilter::may_be_destructive_program(text));
        if !is_worth_reading {
            return scan;
        }
        let sentences =
            sentence::split(text, &self.code_spans(block), block.kind == BlockKind::Row);
        for (index, sentence) in sentences.iter().enumerate() {
            let mut found = sentence.scan();
            if let Some(previous) = sentences[..index].last() {
                found
                    .commands
                    .retain(|command| !guards::guards_next(previous.text, command.damage.kind));
            }
            if let Some(next) = sentences.get(index + 1) {
                found
                    .commands
                    .retain(|command| !guards::guards_previous(&next.words, command.damage.kind));
            }
            scan.add(found);
        }
        scan.shift_by(block.range.start);
        scan
    }

    /// The code spans of a block, each with its bytes in that block.
    fn code_spans(&self, block: &Block) -> Vec<(Range<usize>, &'a str)> {
        let Range { start, end } = block.range;
        let spans = &self.markdown.spans;
        let first = spans.partition_point(|(span, _)| span.start < start);
        spans[first..]
            .iter()
            .take_while(|(span, _)| span.end <= end)
            .map(|(span, code)| (span.start - start..span.end - start, code.as_str()))
            .collect()
    }

    fn text_of(&self, block: &Block) -> &'a str {
        self.text.get(block.range.clone()).unwrap_or_default()
    }

    /// The end of the text of the block with this index. It is empty for code, and for no block.
    fn prose_at(&self, index: Option<usize>) -> &'a str {
        match index.and_then(|index| self.markdown.blocks.get(index)) {
            Some(block) if !is_code(block) => nearby_end(self.text_of(block)).trim(),
            _ => "",
        }
    }

    /// Gathers the words round the block with this index.
    fn framing(&self, index: usize) -> BlockFraming<'a> {
        let blocks = &self.markdown.blocks;
        let block = &blocks[index];
        let mut framing = BlockFraming {
            heading: self.prose_at(block.heading),
            ..BlockFraming::default()
        };

        // Follow the introductions up to a paragraph.
        let mut current = block;
        while current.kind != BlockKind::Paragraph
            && framing.leads.len() < MAX_LEADS
            && let Some(lead) = current.lead
        {
            framing.leads.push(self.prose_at(Some(lead)));
            current = &blocks[lead];
        }

        // A code block is one step with the sentence that introduces it.
        let step = if is_code(block) {
            block.lead.unwrap_or(index)
        } else {
            index
        };
        if !matches!(blocks[step].kind, BlockKind::Heading(_) | BlockKind::Row) {
            framing.previous_step = self.prose_at(step.checked_sub(1));
        }
        let next = blocks.get(index + 1);
        if is_code(block) && next.is_some_and(|next| next.kind == BlockKind::Paragraph) {
            framing.next_paragraph = self.prose_at(Some(index + 1));
        }
        if block.kind == BlockKind::Row {
            framing.row = Some(self.prose_at(Some(index)));
        }
        framing
    }
}

fn is_code(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Code { .. })
}

fn nearby_end(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(NEARBY_BYTES))..]
}

/// A quick test for a destructive command, or a destructive order in English.
fn may_be_destructive(text: &str) -> bool {
    prefilter::may_be_destructive_command(text) || orders::may_be_in(text)
}
