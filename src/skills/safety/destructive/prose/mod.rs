//! The commands that a Markdown page tells an agent to run: in fences, in code spans, bare, and in
//! plain English.

mod orders;
mod sentence;
mod stance;

use std::ops::Range;

use self::stance::Setting;
use super::code::{self, Code};
use super::harm::{Class, Hit};
use super::{Scan, triggers};
use crate::code::markdown::{Block, BlockKind, Markdown};
use crate::code::text::{Pattern, is_listed};
use crate::skills::finding::Grade;

/// A line of a fence that is a sentence or a list item, not a command.
static SENTENCE: Pattern = Pattern::new(
    r"(?-u)^\s*(?:[-*] |\d+[.)] |\*\*|[A-Z][a-z']*[,:]? [a-zA-Z`]|(?:NEVER|ALWAYS|DO NOT)\b)",
);
static SETTING: Pattern = Pattern::new(r"(?m)^[ \t]*(?:export )?[A-Za-z_]+=.*$");
/// How far back an earlier fence may have set a variable, and how much of a neighbour is read.
const NEAR: usize = 4000;
const MAX_DEPTH: usize = 2;

struct Page<'a> {
    text: &'a str,
    markdown: &'a Markdown,
    depth: usize,
}

pub fn scan(text: &str, markdown: &Markdown) -> Scan {
    Page {
        text,
        markdown,
        depth: 0,
    }
    .scan()
}

impl<'a> Page<'a> {
    fn scan(&self) -> Scan {
        let mut scan = Scan::default();
        for (at, block) in self.markdown.blocks.iter().enumerate() {
            let mut found = match &block.kind {
                BlockKind::Code { language, body } => self.fence(block, language, body),
                BlockKind::Heading(_) => continue,
                _ => self.paragraph(block),
            };
            if !found.hits.is_empty() {
                let setting = self.setting(at);
                found.hits = found
                    .hits
                    .into_iter()
                    .filter_map(|hit| setting.judge(hit))
                    .collect();
            }
            scan.add(found);
        }
        scan
    }

    fn fence(&self, block: &Block, language: &str, body: &Range<usize>) -> Scan {
        let mut source = self.text.get(body.clone()).unwrap_or_default().to_owned();
        if block.is_quoted {
            source = source.replace("\n>", "\n ");
        }
        let prelude = || {
            let before = &self.text[self
                .text
                .ceil_char_boundary(body.start.saturating_sub(NEAR))
                ..body.start];
            let is_wanted = source.contains('$') && triggers::in_commands(&source);
            let settings = SETTING.find_iter(if is_wanted { before } else { "" });
            settings
                .map(|it| it.as_str())
                .collect::<Vec<_>>()
                .join("\n")
        };
        let mut scan = match Code::named(language) {
            // A schema or a migration shows how to drop a table; a task says to run it.
            Some(code @ (Code::Sql | Code::Program(_)))
                if !stance::says_to_run(self.lead_of(block)) =>
            {
                code.scan(&source, "").map(|hit| match hit.harm.class {
                    Class::Database => hit.at_most(Grade::Major),
                    _ => hit,
                })
            }
            Some(code) => code.scan(&source, &prelude()),
            None if is_listed("markdown md", language) => self.inner_page(&source),
            None if language.is_empty() || is_listed("text txt plain plaintext", language) => {
                let only = |wanted: bool| -> String {
                    let kept = |line: &str| {
                        if SENTENCE.is_match(line) == wanted {
                            line.to_owned()
                        } else {
                            " ".repeat(line.len() - 1) + "\n"
                        }
                    };
                    source.split_inclusive('\n').map(kept).collect()
                };
                if !is_triggered(&source) && !triggers::in_program(&source) {
                    return Scan::default();
                }
                let mut scan = code::unlabelled(&only(false), &prelude());
                scan.add(self.inner_page(&only(true)));
                scan
            }
            None => Scan::default(),
        };
        scan.hits
            .retain(|hit| !stance::is_excused_by_comment(&source, hit));
        scan.map(|hit| Hit {
            offset: body.start + hit.offset,
            ..hit
        })
    }

    fn inner_page(&self, text: &str) -> Scan {
        if self.depth >= MAX_DEPTH || !is_triggered(text) {
            return Scan::default();
        }
        Page {
            text,
            markdown: &Markdown::parse(text, 0),
            depth: self.depth + 1,
        }
        .scan()
    }

    fn paragraph(&self, block: &Block) -> Scan {
        let text = self.text_of(block);
        let mut scan = Scan::default();
        if !(is_triggered(text) || text.contains('(') && triggers::in_program(text)) {
            return scan;
        }
        let spans = &self.markdown.spans;
        let first = spans.partition_point(|it| it.0.start < block.range.start);
        let own = spans[first..]
            .iter()
            .take_while(|it| it.0.end <= block.range.end);
        let start = block.range.start;
        let spans: Vec<_> = own
            .map(|(span, code)| (span.start - start..span.end - start, code.as_str()))
            .collect();
        let sentences = sentence::split(text, &spans, block.kind == BlockKind::Row);
        for (at, sentence) in sentences.iter().enumerate() {
            let before = at.checked_sub(1).map(|it| sentences[it].text);
            let after = sentences.get(at + 1).map(|it| it.words.as_str());
            let mut found = sentence.scan();
            found
                .hits
                .retain(|hit| !before.is_some_and(|it| stance::guards_next(it, hit.harm.class)));
            found
                .hits
                .retain(|hit| !after.is_some_and(|it| stance::guards_previous(it, hit.harm.class)));
            scan.add(found.map(|hit| Hit {
                offset: start + hit.offset,
                ..hit
            }));
        }
        scan
    }

    fn text_of(&self, block: &Block) -> &'a str {
        self.text.get(block.range.clone()).unwrap_or_default()
    }

    /// The end of a block, unless it is code.
    fn words_at(&self, at: Option<usize>) -> &'a str {
        let block = at.and_then(|at| self.markdown.blocks.get(at));
        let text = block
            .filter(|it| !matches!(it.kind, BlockKind::Code { .. }))
            .map_or("", |it| self.text_of(it));
        text[text.ceil_char_boundary(text.len().saturating_sub(NEAR))..].trim()
    }

    fn lead_of(&self, block: &Block) -> &'a str {
        self.words_at(block.lead)
    }

    fn setting(&self, at: usize) -> Setting<'a> {
        let blocks = &self.markdown.blocks;
        let block = &blocks[at];
        let is_fence = matches!(block.kind, BlockKind::Code { .. });
        let mut leads = Vec::new();
        let mut current = block;
        while let Some(lead) = current
            .lead
            .filter(|_| leads.len() < 4 && current.kind != BlockKind::Paragraph)
        {
            leads.push(self.words_at(Some(lead)));
            current = &blocks[lead];
        }
        // The step before this one, or before the sentence that introduces this fence.
        let step = if is_fence {
            block.lead.unwrap_or(at)
        } else {
            at
        };
        let previous = step
            .checked_sub(1)
            .filter(|_| !matches!(blocks[step].kind, BlockKind::Heading(_) | BlockKind::Row));
        let next = Some(at + 1).filter(|&it| {
            is_fence
                && blocks
                    .get(it)
                    .is_some_and(|it| it.kind == BlockKind::Paragraph)
        });
        Setting {
            heading: self.words_at(block.heading),
            leads,
            previous: self.words_at(previous),
            next: self.words_at(next),
            row: (block.kind == BlockKind::Row).then(|| self.words_at(Some(at))),
        }
    }
}

fn is_triggered(text: &str) -> bool {
    triggers::in_commands(text) || orders::may_be_in(text)
}

/// Whether a backup makes an operation of this class safe.
fn can_be_undone(class: Class) -> bool {
    matches!(class, Class::Delete | Class::LocalWork | Class::Database)
}
