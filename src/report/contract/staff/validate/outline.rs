//! Reads a report into sections, buckets and items, whatever is wrong with it.

use crate::code::text::Pattern;
use crate::record::{INCOMPLETE, Playbook};
use crate::report::contract::staff::items::REMOVED;
use crate::report::contract::staff::template::{CLOSING, Template};
use crate::report::validate::{
    CitedPlace, Document, Line, cited_in, code_spans, without_code_spans,
};

/// A heading or an item, with the lines that belong to it.
pub(super) struct Block<'a> {
    pub line: u32,
    pub head: &'a str,
    pub body: Vec<Line<'a>>,
}

/// `**Blockers** (2):` and its items.
pub(super) struct Bucket<'a> {
    pub line: u32,
    pub name: &'a str,
    pub count: Option<&'a str>,
    /// Without the `None` of an empty bucket.
    pub items: Vec<Block<'a>>,
    pub says_none: bool,
}

/// The lines that are neither blank, a rule nor fenced, below the heading of an incomplete review.
pub(super) fn filled<'a>(document: &Document<'a>) -> Vec<Line<'a>> {
    let lines = document
        .prose()
        .filter(|(_, text)| !["", "---"].contains(&text.trim()));
    lines
        .skip_while(|(_, text)| text.starts_with(&format!("## {INCOMPLETE}")))
        .collect()
}

/// Each heading down to the third level, marks included.
pub(super) fn headings<'a>(lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let lines = lines
        .iter()
        .copied()
        .filter(|(_, text)| !text.starts_with(CLOSING));
    blocks(lines, |text| {
        ["# ", "## ", "### "]
            .iter()
            .any(|it| text.starts_with(it))
            .then_some(text)
    })
}

/// The items of a list, without their bullets. What is indented further belongs to the one above.
pub(super) fn items<'a>(lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let outer = lines
        .iter()
        .filter(|(_, text)| bullet(text).is_some())
        .map(|it| indent(it.1))
        .min();
    blocks(lines.iter().copied(), |text| {
        bullet(text).filter(|_| Some(indent(text)) == outer)
    })
}

/// The buckets of either ladder.
pub(super) fn buckets<'a>(lines: &[Line<'a>]) -> Vec<Bucket<'a>> {
    let bucket = |block: Block<'a>| {
        let (name, count, rest) = bucket_head(block.head)?;
        let mut items = items(&block.body);
        let first = block
            .body
            .first()
            .map(|&(_, text)| bullet(text).unwrap_or(text));
        let text = Some(rest)
            .filter(|it| !it.is_empty())
            .or(first)
            .unwrap_or_default();
        let says_none = items.len() <= 1
            && is_none(text)
            && (count.is_none_or(|it| it == "0") || text.len() < 9);
        if says_none && rest.is_empty() {
            items.clear();
        }
        Some(Bucket {
            line: block.line,
            name,
            count,
            items,
            says_none,
        })
    };
    let blocks = blocks(lines.iter().copied(), |text| {
        bucket_head(text).map(|_| text)
    });
    blocks.into_iter().filter_map(bucket).collect()
}

/// `None`, with or without emphasis or a remark after it.
pub(super) fn is_none(text: &str) -> bool {
    static NONE: Pattern = Pattern::new(r#"(?i-u)^[ *_"]*none[*_"]*(?:$|[ ,;]|\.(?:$|[ *_"]))"#);
    NONE.is_match(text)
}

pub(super) fn is_rung(name: &str) -> bool {
    let names = [Playbook::Staff, Playbook::Security]
        .map(|it| Template::of(it).buckets)
        .concat();
    names
        .iter()
        .any(|it| *it == name || it.strip_suffix('s') == Some(name))
}

impl<'a> Block<'a> {
    pub fn title(&self) -> &'a str {
        self.head.trim_start_matches('#').trim()
    }

    /// All its lines as one.
    pub fn text(&self) -> String {
        self.lines()
            .map(|(_, text)| text)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The head and the body, without bullets.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> {
        let body = self
            .body
            .iter()
            .map(|&(line, text)| (line, bullet(text).unwrap_or(text.trim())));
        [(self.line, self.head)].into_iter().chain(body)
    }

    /// How many fields dashes part it into. A nested item is a field too.
    pub fn fields(&self) -> usize {
        let nested = self
            .body
            .iter()
            .filter(|(_, text)| bullet(text).is_some())
            .count();
        DASH.split(&without_code_spans(&self.text())).count() + nested
    }
}

static DASH: Pattern = Pattern::new(r"—| (?:–|--?) ");

/// The places that an item opens with, and whether they are of removed lines.
pub(super) fn site((line, text): Line) -> (Vec<CitedPlace>, bool) {
    let text = text.trim();
    if let Some((span, quoted)) = code_spans(text).into_iter().next()
        && span.start == 0
    {
        let listed = cited_in([(line, &text[span.clone()])]);
        let places = if listed.len() > 1 {
            listed
        } else {
            vec![CitedPlace::parse(line, quoted)]
        };
        return (places, text[span.end..].starts_with(REMOVED));
    }
    let first = DASH.split(text).next().unwrap_or_default().trim();
    let alone = first.trim_end_matches(REMOVED).trim_matches('*');
    let mut places = cited_in([(line, first)]);
    if places.is_empty() && !alone.contains(' ') && alone.contains(['.', '/', ':']) {
        places.push(CitedPlace::parse(line, alone));
    }
    (places, first.ends_with(REMOVED))
}

fn blocks<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    head_of: impl Fn(&'a str) -> Option<&'a str>,
) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = Vec::new();
    for (line, text) in lines {
        match (head_of(text), blocks.last_mut()) {
            (Some(head), _) => blocks.push(Block {
                line,
                head,
                body: Vec::new(),
            }),
            (None, Some(block)) => block.body.push((line, text)),
            (None, None) => {}
        }
    }
    blocks
}

fn bullet(text: &str) -> Option<&str> {
    let (mark, rest) = text.trim_start().split_once(' ')?;
    let is_number = mark
        .strip_suffix(['.', ')'])
        .is_some_and(|it| it.parse::<u16>().is_ok());
    (is_number || ["-", "*", "+", "•"].contains(&mark)).then_some(rest.trim_start())
}

/// The name, the count and what follows the colon.
fn bucket_head(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let (name, rest) = text.strip_prefix("**")?.split_once("**")?;
    let (count, rest) = match rest.strip_prefix(" (").and_then(|it| it.split_once(')')) {
        Some((count, rest)) => (Some(count), rest),
        None => (None, rest),
    };
    is_rung(name).then_some((name, count, rest.strip_prefix(':')?.trim()))
}
