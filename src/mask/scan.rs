//! One pass over a text, which stops only at keywords.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::assignment::{self, Syntax};
use super::formats::FORMATS;
use super::key_block::{self, KeyBlock};
use super::{MASK_OPENING, Secret, mask_length, name, starts_word};

/// What a text holds, in no order and perhaps overlapping.
#[derive(Debug, Default)]
pub struct Found {
    pub values: Vec<Secret>,
    pub key_blocks: Vec<KeyBlock>,
}

impl Found {
    /// Every value, and every line of a key on its own.
    pub fn into_pieces(mut self) -> Vec<Secret> {
        self.values.extend(self.key_blocks.iter().flat_map(KeyBlock::lines));
        self.values
    }
}

pub fn scan(text: &str, syntax: Syntax) -> Found {
    let mut found = Found::default();
    let mut placed = Vec::new();
    // How far each rule has read. None reads a stretch twice, which keeps the pass linear.
    let mut format_read = vec![0; FORMATS.len()];
    let (mut name_read, mut mask_end) = (0, 0);
    for hit in PREFILTER.searcher.find_overlapping_iter(text) {
        let (keyword, rule) = PREFILTER.keywords[hit.pattern()];
        let (start, end) = (hit.start(), hit.start() + keyword.len());
        let is_exact = || text[start..].starts_with(keyword);
        match rule {
            _ if start < mask_end => {}
            Rule::Mask => mask_end = start + mask_length(&text[start..]).unwrap_or(0),
            Rule::Format(index) => {
                if start >= format_read[index] && is_exact() && starts_word(text, start) {
                    let body = FORMATS[index].body(&text[end..]);
                    format_read[index] = end + body.len();
                    found.values.extend(FORMATS[index].secret(start, keyword, body));
                }
            }
            Rule::Name if start >= name_read => {
                let secret;
                (secret, name_read) = assignment::after_name(text, start, syntax);
                placed.extend(secret);
            }
            Rule::KeyBlock if is_exact() => {
                let floor = found.key_blocks.last().map_or(0, KeyBlock::end);
                found.key_blocks.extend(key_block::beside(text, start..end, floor));
            }
            Rule::Url => placed.extend(assignment::in_url(text, end)),
            Rule::Header => placed.extend(assignment::in_header(text, end)),
            Rule::Name | Rule::KeyBlock => {}
        }
    }
    found.key_blocks.extend(key_block::unarmoured(text));
    // A format knows its own values best: a test key is not reported for the name it is given.
    found.values.sort_by_key(|secret| secret.range.start);
    placed.retain(|secret| {
        let same = found.values.binary_search_by_key(&secret.range.start, |it| it.range.start);
        !same.is_ok_and(|index| found.values[index].range == secret.range)
    });
    found.values.extend(placed);
    found
}

#[derive(Debug, Clone, Copy)]
enum Rule {
    /// An index into [`FORMATS`].
    Format(usize),
    Name,
    KeyBlock,
    Url,
    Header,
    Mask,
}

struct Prefilter {
    keywords: Vec<(&'static str, Rule)>,
    searcher: AhoCorasick,
}

#[expect(clippy::expect_used, reason = "the keywords are literals of ours, never input")]
static PREFILTER: LazyLock<Prefilter> = LazyLock::new(|| {
    let mut keywords = vec![
        (MASK_OPENING, Rule::Mask),
        ("://", Rule::Url),
        (r":\/\/", Rule::Url),
        ("bearer ", Rule::Header),
        ("basic ", Rule::Header),
        ("token ", Rule::Header),
    ];
    keywords.extend(name::KEYWORDS.split(' ').map(|keyword| (keyword, Rule::Name)));
    keywords.extend(key_block::KEYWORDS.map(|keyword| (keyword, Rule::KeyBlock)));
    for (index, format) in FORMATS.iter().enumerate() {
        keywords.extend(format.prefixes.split(' ').map(|prefix| (prefix, Rule::Format(index))));
    }
    // Building takes time for each letter, and a few tell a prefix well enough from other text.
    let searched = |&(keyword, rule): &(&'static str, Rule)| match rule {
        Rule::Format(_) => &keyword[..keyword.len().min(4)],
        _ => keyword,
    };
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .prefilter(false)
        .kind(Some(AhoCorasickKind::DFA))
        .build(keywords.iter().map(searched))
        .expect("the built-in keywords fit an automaton");
    Prefilter { keywords, searcher }
});
