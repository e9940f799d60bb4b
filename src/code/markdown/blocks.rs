//! A Markdown text as a flat list of blocks, with the links, code spans and HTML among them.
//!
//! Every range is in bytes of the whole file.

use std::ops::Range;

/// The parts of a Markdown text, as [`Markdown::parse`] finds them.
#[derive(Debug, Default)]
pub struct Markdown {
    /// Where the text after the front matter starts.
    pub body_start: usize,
    /// The blocks, in the order of the text. None lies in another.
    pub blocks: Vec<Block>,
    /// The links, images and link definitions, in the order of the text.
    pub links: Vec<MarkdownLink>,
    /// The range of each code span, backticks included, and its text.
    pub spans: Vec<(Range<usize>, String)>,
    /// The range of each HTML block, and of each inline tag or comment.
    pub html: Vec<Range<usize>>,
}

/// A heading, a paragraph, a table row or another block that holds text itself.
#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub range: Range<usize>,
    /// The index of the nearest heading above the block.
    pub heading: Option<usize>,
    /// The index of the block that introduces this one. For a list item, that is the item around
    /// it, or else the block before its list. For a table row it is the header. A heading has none,
    /// and for any other block it is the one before.
    pub lead: Option<usize>,
    /// Whether the block stands in a `>` quotation.
    pub is_quoted: bool,
}

/// What a [`Block`] is.
#[derive(Debug, PartialEq)]
pub enum BlockKind {
    /// A heading, with its level.
    Heading(u8),
    Paragraph,
    /// The first text of a list item.
    Item,
    /// A row of a table, or its header.
    Row,
    /// A fenced or indented code block.
    Code {
        /// The first word after the fence, in lower case.
        language: String,
        /// The code, without its fences.
        body: Range<usize>,
    },
    Html,
}

/// A link, an image or a link definition.
#[derive(Debug)]
pub struct MarkdownLink {
    pub kind: LinkKind,
    pub range: Range<usize>,
    /// The link's words, an image's alt text, or a definition's label.
    pub text: String,
    pub target: String,
    pub title: String,
}

/// What a [`MarkdownLink`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkKind {
    Link,
    Image,
    /// A line such as `[label]: target "title"`, which the rendered page does not show.
    Definition,
}

impl Markdown {
    /// Finds the block that holds a byte offset.
    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        let started = self
            .blocks
            .partition_point(|block| block.range.start <= offset);
        self.blocks[..started]
            .last()
            .filter(|block| offset < block.range.end)
    }

    /// Whether a byte offset lies in a code block or a code span.
    pub fn is_code(&self, offset: usize) -> bool {
        let started = self.spans.partition_point(|(span, _)| span.start <= offset);
        let is_in_span = self.spans[..started]
            .last()
            .is_some_and(|(span, _)| offset < span.end);
        is_in_span
            || self
                .block_at(offset)
                .is_some_and(|block| matches!(block.kind, BlockKind::Code { .. }))
    }
}

impl Block {
    /// Whether the block is running text: a paragraph, a list item or a table row.
    pub fn is_prose(&self) -> bool {
        matches!(
            self.kind,
            BlockKind::Paragraph | BlockKind::Item | BlockKind::Row
        )
    }
}
