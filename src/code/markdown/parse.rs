//! Turns the nested events of `pulldown-cmark` into the flat blocks of a [`Markdown`].
//!
//! Lists, tables and quotations make no blocks of their own. Each block within them records what
//! introduces it instead. Of the extensions to CommonMark, only tables and task lists are read, so
//! a footnote or a formula is plain text.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::blocks::{Block, BlockKind, LinkKind, Markdown, MarkdownLink};

impl Markdown {
    /// Parses the part of `text` from the byte offset `body_start` on.
    pub fn parse(text: &str, body_start: usize) -> Self {
        let in_file = |range: &Range<usize>| range.start + body_start..range.end + body_start;
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
        let mut events = Parser::new_ext(&text[body_start..], options).into_offset_iter();
        let mut collector = BlockCollector::default();
        for (event, range) in events.by_ref() {
            collector.read(event, in_file(&range));
        }

        let mut markdown = collector.markdown;
        markdown.body_start = body_start;
        for (label, definition) in events.reference_definitions().iter() {
            markdown.links.push(MarkdownLink {
                kind: LinkKind::Definition,
                range: in_file(&definition.span),
                text: label.to_owned(),
                target: definition.dest.to_string(),
                title: definition.title.as_deref().unwrap_or_default().to_owned(),
            });
        }
        markdown.links.sort_by_key(|link| link.range.start);
        markdown
    }
}

/// The blocks so far, and the containers that are open at the current event.
#[derive(Default)]
struct BlockCollector {
    markdown: Markdown,
    /// The index of the latest heading.
    heading: Option<usize>,
    /// For each open list or table, the index of the block that introduces it.
    leads: Vec<Option<usize>>,
    /// For each open list item, the index of its first block, once it has one.
    items: Vec<Option<usize>>,
    quote_depth: usize,
    /// Whether inline text belongs to the last block.
    is_in_block: bool,
    /// The index of each link or image whose text is being read.
    open_links: Vec<usize>,
}

impl BlockCollector {
    fn read(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start_tag(tag, range),
            Event::End(tag) => self.end_tag(tag),
            Event::Html(_) | Event::Rule => {}
            inline => self.read_inline(inline, range),
        }
    }

    fn start_tag(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } => {
                self.open_block(BlockKind::Heading(level as u8), range);
                self.heading = self.last_block();
            }
            Tag::Paragraph => self.open_block(BlockKind::Paragraph, range),
            Tag::TableHead | Tag::TableRow => self.open_block(BlockKind::Row, range),
            Tag::CodeBlock(kind) => {
                let language = language_of(&kind);
                let body = range.end..range.end;
                self.open_block(BlockKind::Code { language, body }, range);
            }
            Tag::HtmlBlock => {
                self.markdown.html.push(range.clone());
                self.open_block(BlockKind::Html, range);
            }
            Tag::List(_) | Tag::Table(_) => {
                self.is_in_block = false;
                let outer_item = self.items.last().copied().flatten();
                self.leads.push(outer_item.or(self.last_block()));
            }
            Tag::Item => self.items.push(None),
            Tag::BlockQuote(_) => self.quote_depth += 1,
            Tag::Link {
                link_type: LinkType::Email,
                ..
            } => self.open_link(LinkKind::Link, range, "mailto:", ""),
            Tag::Link {
                dest_url, title, ..
            } => self.open_link(LinkKind::Link, range, &dest_url, &title),
            Tag::Image {
                dest_url, title, ..
            } => self.open_link(LinkKind::Image, range, &dest_url, &title),
            _ => self.extend_block(range),
        }
    }

    fn end_tag(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                self.open_links.pop();
                return;
            }
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::TableCell => return,
            TagEnd::List(_) | TagEnd::Table => {
                self.leads.pop();
            }
            TagEnd::Item => {
                self.items.pop();
            }
            TagEnd::BlockQuote(_) => self.quote_depth = self.quote_depth.saturating_sub(1),
            TagEnd::TableHead => {
                let header = self.last_block();
                if let Some(lead) = self.leads.last_mut() {
                    *lead = header;
                }
            }
            _ => {}
        }
        self.is_in_block = false;
    }

    fn read_inline(&mut self, event: Event, range: Range<usize>) {
        self.extend_block(range.clone());
        let markdown = &mut self.markdown;
        if let Some(&index) = self.open_links.last() {
            markdown.links[index].text += match &event {
                Event::Text(text) | Event::Code(text) => text,
                _ => " ",
            };
        }
        if let Some(block) = markdown.blocks.last_mut()
            && let BlockKind::Code { body, .. } = &mut block.kind
        {
            *body = body.start.min(range.start)..range.end;
            return;
        }
        match event {
            Event::Code(text) => markdown.spans.push((range, text.into_string())),
            Event::InlineHtml(_) => markdown.html.push(range),
            _ => {}
        }
    }

    fn open_link(&mut self, kind: LinkKind, range: Range<usize>, target: &str, title: &str) {
        self.extend_block(range.clone());
        self.open_links.push(self.markdown.links.len());
        self.markdown.links.push(MarkdownLink {
            kind,
            range,
            text: String::new(),
            target: target.to_owned(),
            title: title.to_owned(),
        });
    }

    /// Makes the current block cover some inline text, or opens a block for it. The text of a tight
    /// list's item has no paragraph around it, so its block has to grow with it.
    fn extend_block(&mut self, range: Range<usize>) {
        if self.is_in_block
            && let Some(block) = self.markdown.blocks.last_mut()
        {
            block.range.end = block.range.end.max(range.end);
        } else {
            self.open_block(BlockKind::Paragraph, range);
        }
    }

    fn open_block(&mut self, mut kind: BlockKind, range: Range<usize>) {
        if let Some(first_of_item) = self.items.last_mut()
            && first_of_item.is_none()
        {
            *first_of_item = Some(self.markdown.blocks.len());
            if kind == BlockKind::Paragraph {
                kind = BlockKind::Item;
            }
        }
        let lead = match kind {
            BlockKind::Heading(_) => None,
            BlockKind::Item | BlockKind::Row => self.leads.last().copied().flatten(),
            _ => self.last_block(),
        };
        self.markdown.blocks.push(Block {
            kind,
            range,
            heading: self.heading,
            lead,
            is_quoted: self.quote_depth > 0,
        });
        self.is_in_block = true;
    }

    fn last_block(&self) -> Option<usize> {
        self.markdown.blocks.len().checked_sub(1)
    }
}

/// The first word after a code block's fence, in lower case.
fn language_of(kind: &CodeBlockKind) -> String {
    let CodeBlockKind::Fenced(info) = kind else {
        return String::new();
    };
    let first_word = info.split([' ', ',', '{']).next();
    first_word.unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_block_knows_what_introduces_it() {
        let text =
            "# T\n\nNever:\n\n- **a** `b`\n  - [c](d.md)\n- e\n\n```Sh\nls\n```\n\n|h|\n|-|\n|r|\n";
        let markdown = Markdown::parse(text, 0);
        let seen = markdown
            .blocks
            .iter()
            .map(|block| (text[block.range.clone()].trim(), block.lead));
        let expected = [
            ("# T", None),
            ("Never:", Some(0)),
            ("**a** `b`", Some(1)),
            ("[c](d.md)", Some(2)),
            ("e", Some(1)),
            ("```Sh\nls\n```", Some(4)),
            ("|h|", Some(5)),
            ("|r|", Some(6)),
        ];
        assert_eq!(seen.collect::<Vec<_>>(), expected);
        let BlockKind::Code { language, body } = &markdown.blocks[5].kind else {
            panic!()
        };
        assert_eq!((language.as_str(), &text[body.clone()]), ("sh", "ls\n"));
        assert_eq!(
            (&markdown.links[0].text[..], &markdown.links[0].target[..]),
            ("c", "d.md")
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_range_is_text(text in "([-#>|`*\\[\\]()<!é:a] ?|\n|    ){0,60}") {
            let Markdown { blocks, links, .. } = Markdown::parse(&text, 0);
            let ranges = blocks.iter().map(|block| &block.range).chain(links.iter().map(|link| &link.range));
            prop_assert!(ranges.cloned().all(|range| text.get(range).is_some()));
            prop_assert!(blocks.is_sorted_by_key(|block| block.range.start));
        }
    }
}
