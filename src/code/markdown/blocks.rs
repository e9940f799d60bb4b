//! Markdown as a flat list of blocks, with the links, code spans and HTML among them.
//!
//! Every range is in bytes of the whole file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

#[derive(Debug, Default)]
pub struct Markdown {
    /// Where the text after the front matter starts.
    pub body_start: usize,
    /// In the order of the text. None lies in another.
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    /// Each code span, with its backticks, and its text.
    pub spans: Vec<(Range<usize>, String)>,
    /// Each HTML block, and each inline tag or comment.
    pub html: Vec<Range<usize>>,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub range: Range<usize>,
    /// The index of the nearest heading above it.
    pub heading: Option<usize>,
    /// The index of what introduces it: for a list item the block before its list or the item round
    /// it, for a table row the header, and for any other block the one before it in its section.
    pub lead: Option<usize>,
    /// Whether it stands in a `>` quotation.
    pub is_quoted: bool,
}

#[derive(Debug, PartialEq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    /// The first text of a list item.
    Item,
    Row,
    /// `language` is the first word after the fence, in lower case.
    Code {
        language: String,
        body: Range<usize>,
    },
    Html,
}

#[derive(Debug)]
pub struct Link {
    pub kind: LinkKind,
    pub range: Range<usize>,
    /// The link's words, an image's alt text, or a definition's label.
    pub text: String,
    pub target: String,
    pub title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Link,
    Image,
    /// `[label]: target "title"`, which no page shows.
    Definition,
}

#[derive(Default)]
struct Reader {
    markdown: Markdown,
    heading: Option<usize>,
    /// What introduces each open list or table.
    leads: Vec<Option<usize>>,
    /// The first block of each open item, once it has one.
    items: Vec<Option<usize>>,
    quotes: usize,
    /// Whether inline text belongs to the last block.
    is_in_block: bool,
    open_links: Vec<usize>,
}

impl Markdown {
    pub fn parse(text: &str, body_start: usize) -> Self {
        let shifted = |range: &Range<usize>| range.start + body_start..range.end + body_start;
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
        let mut events = Parser::new_ext(&text[body_start..], options).into_offset_iter();
        let mut reader = Reader::default();
        for (event, range) in events.by_ref() {
            reader.read(event, shifted(&range));
        }
        let mut markdown = Self {
            body_start,
            ..reader.markdown
        };
        markdown.links.extend(
            events
                .reference_definitions()
                .iter()
                .map(|(label, it)| Link {
                    kind: LinkKind::Definition,
                    range: shifted(&it.span),
                    text: label.to_owned(),
                    target: it.dest.to_string(),
                    title: it.title.as_deref().unwrap_or_default().to_owned(),
                }),
        );
        markdown.links.sort_by_key(|link| link.range.start);
        markdown
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        let before = self
            .blocks
            .partition_point(|block| block.range.start <= offset);
        self.blocks[..before]
            .last()
            .filter(|block| offset < block.range.end)
    }

    /// Whether an offset lies in a code block or a code span.
    pub fn is_code(&self, offset: usize) -> bool {
        let before = self.spans.partition_point(|(span, _)| span.start <= offset);
        self.spans[..before]
            .last()
            .is_some_and(|(span, _)| offset < span.end)
            || self
                .block_at(offset)
                .is_some_and(|it| matches!(it.kind, BlockKind::Code { .. }))
    }
}

impl Block {
    pub fn is_prose(&self) -> bool {
        matches!(
            self.kind,
            BlockKind::Paragraph | BlockKind::Item | BlockKind::Row
        )
    }
}

impl Reader {
    fn read(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag),
            Event::Html(_) | Event::Rule => {}
            inline => self.inline(inline, range),
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } => {
                self.open(BlockKind::Heading(level as u8), range);
                self.heading = Some(self.markdown.blocks.len() - 1);
            }
            Tag::Paragraph => self.open(BlockKind::Paragraph, range),
            Tag::TableHead | Tag::TableRow => self.open(BlockKind::Row, range),
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind {
                    info
                } else {
                    ""
                };
                let language = info
                    .split([' ', ',', '{'])
                    .next()
                    .unwrap_or("")
                    .to_lowercase();
                self.open(
                    BlockKind::Code {
                        language,
                        body: range.end..range.end,
                    },
                    range,
                );
            }
            Tag::HtmlBlock => {
                self.markdown.html.push(range.clone());
                self.open(BlockKind::Html, range);
            }
            Tag::List(_) | Tag::Table(_) => {
                self.is_in_block = false;
                self.leads
                    .push(self.items.last().copied().flatten().or(self.previous()));
            }
            Tag::Item => self.items.push(None),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::Link {
                link_type: LinkType::Email,
                ..
            } => self.link(LinkKind::Link, range, "mailto:", ""),
            Tag::Link {
                dest_url, title, ..
            } => self.link(LinkKind::Link, range, &dest_url, &title),
            Tag::Image {
                dest_url, title, ..
            } => {
                self.link(LinkKind::Image, range, &dest_url, &title);
            }
            _ => self.cover(range),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                self.open_links.pop();
                return;
            }
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::TableCell => return,
            TagEnd::List(_) | TagEnd::Table => _ = self.leads.pop(),
            TagEnd::Item => _ = self.items.pop(),
            TagEnd::BlockQuote(_) => self.quotes = self.quotes.saturating_sub(1),
            TagEnd::TableHead => {
                let header = self.previous();
                self.leads
                    .last_mut()
                    .into_iter()
                    .for_each(|lead| *lead = header);
            }
            _ => {}
        }
        self.is_in_block = false;
    }

    fn inline(&mut self, event: Event, range: Range<usize>) {
        self.cover(range.clone());
        let Markdown {
            blocks,
            links,
            spans,
            html,
            ..
        } = &mut self.markdown;
        if let Some(link) = self.open_links.last().and_then(|&at| links.get_mut(at)) {
            link.text += if let Event::Text(text) | Event::Code(text) = &event {
                text
            } else {
                " "
            };
        }
        match (event, blocks.last_mut().map(|block| &mut block.kind)) {
            (_, Some(BlockKind::Code { body, .. })) => {
                *body = body.start.min(range.start)..range.end
            }
            (Event::Code(text), _) => spans.push((range, text.into_string())),
            (Event::InlineHtml(_), _) => html.push(range),
            _ => {}
        }
    }

    fn link(&mut self, kind: LinkKind, range: Range<usize>, target: &str, title: &str) {
        self.cover(range.clone());
        self.open_links.push(self.markdown.links.len());
        let (target, title) = (target.to_owned(), title.to_owned());
        self.markdown.links.push(Link {
            kind,
            range,
            text: String::new(),
            target,
            title,
        });
    }

    /// The text of a tight list's item has no paragraph round it, so its block grows with it.
    fn cover(&mut self, range: Range<usize>) {
        match self.markdown.blocks.last_mut().filter(|_| self.is_in_block) {
            Some(block) => block.range.end = block.range.end.max(range.end),
            None => self.open(BlockKind::Paragraph, range),
        }
    }

    fn open(&mut self, mut kind: BlockKind, range: Range<usize>) {
        if let Some(first @ None) = self.items.last_mut() {
            *first = Some(self.markdown.blocks.len());
            if kind == BlockKind::Paragraph {
                kind = BlockKind::Item;
            }
        }
        let lead = match kind {
            BlockKind::Heading(_) => None,
            BlockKind::Item | BlockKind::Row => self.leads.last().copied().flatten(),
            _ => self.previous(),
        };
        let (heading, is_quoted) = (self.heading, self.quotes > 0);
        self.markdown.blocks.push(Block {
            kind,
            range,
            heading,
            lead,
            is_quoted,
        });
        self.is_in_block = true;
    }

    fn previous(&self) -> Option<usize> {
        self.markdown.blocks.len().checked_sub(1)
    }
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
            .map(|it| (text[it.range.clone()].trim(), it.lead));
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
            let ranges = blocks.iter().map(|it| &it.range).chain(links.iter().map(|it| &it.range));
            prop_assert!(ranges.cloned().all(|range| text.get(range).is_some()));
            prop_assert!(blocks.is_sorted_by_key(|block| block.range.start));
        }
    }
}
