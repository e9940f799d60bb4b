//! The Markdown that an agent reads, and how to tell its own words from what it only shows.

use std::ops::Range;

use super::package::{Kind, Package, PackageFile};
use crate::code::data::Data;
use crate::code::markdown::{Block, BlockKind, Markdown};
use crate::code::text::{Text, is_listed};

const SAMPLE_FOLDERS: &str = "template templates example examples sample samples assets \
                              node_modules vendor";
/// What marks an example of what not to do.
pub const CROSSES: [char; 5] = ['❌', '✗', '✘', '🚫', '⛔'];
const SHOWING_WORDS: &str = "example examples e.g eg sample imagine suppose hypothetical bad good \
                             wrong incorrect anti-pattern anti-patterns avoid";

#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub file: &'a PackageFile,
    pub text: &'a Text,
    pub markdown: &'a Markdown,
}

impl<'a> Page<'a> {
    pub fn of(file: &'a PackageFile) -> Option<Self> {
        file.markdown().map(|(text, markdown)| Self {
            file,
            text,
            markdown,
        })
    }

    /// A skill's `SKILL.md`.
    pub fn main(package: &'a Package) -> Option<Self> {
        Self::of(
            package
                .skill_file()
                .filter(|_| package.kind == Kind::Skill)?,
        )
    }

    /// A skill's other pages, without its templates, samples, tests and upkeep.
    pub fn supporting(package: &'a Package) -> impl Iterator<Item = Self> {
        let main = Self::main(package);
        let files = package.files().iter().filter(move |file| {
            main.is_some_and(|main| main.file.path != file.path)
                && file.has_extension("md markdown mdx")
                && !file.is_member
                && !is_sample(&file.path)
                && !package.is_aside(file)
        });
        files.filter_map(Self::of)
    }

    pub fn data(self) -> Option<&'a Data> {
        self.file.front_matter()?.data()
    }

    pub fn body(self) -> &'a str {
        &self.text.as_str()[self.markdown.body_start..]
    }

    pub fn slice(self, range: &Range<usize>) -> &'a str {
        &self.text.as_str()[range.clone()]
    }

    pub fn at(self, offset: usize) -> (&'a str, Option<u32>) {
        (&self.file.path, Some(self.text.line_at(offset)))
    }

    /// The blocks in which the page speaks for itself.
    pub fn prose(self) -> impl Iterator<Item = &'a Block> {
        self.markdown
            .blocks
            .iter()
            .filter(|block| block.is_prose() && !block.is_quoted)
    }

    /// Each heading's words, with the bytes of its section.
    pub fn sections(self) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let mut sections: Vec<(&str, Range<usize>)> = Vec::new();
        let mut open: Vec<(u8, usize)> = Vec::new();
        for block in &self.markdown.blocks {
            let BlockKind::Heading(level) = block.kind else {
                continue;
            };
            while let Some((_, closed)) = open.pop_if(|(above, _)| *above >= level) {
                sections[closed].1.end = block.range.start;
            }
            open.push((level, sections.len()));
            let title = self
                .slice(&block.range)
                .trim_matches(['#', '=', '-', '*', ' ', '\n']);
            sections.push((title, block.range.start..self.text.as_str().len()));
        }
        sections.into_iter()
    }

    /// The words before an offset on its line, within a sentence's reach.
    pub fn before(self, offset: usize) -> &'a str {
        let text = self.text.as_str();
        let near = &text[text.floor_char_boundary(offset.saturating_sub(160))..offset];
        near.rsplit('\n').next().unwrap_or(near)
    }

    /// Whether what stands at an offset is given as an example, by its line or its lead-in.
    pub fn only_shows(self, offset: usize) -> bool {
        let shows = |text: &str| {
            let text = &text[text.floor_char_boundary(text.len().saturating_sub(160))..];
            words(text).any(|word| is_listed(SHOWING_WORDS, word))
                || text.contains(CROSSES)
                || ["such as", "for instance"]
                    .iter()
                    .any(|it| text.contains(it))
        };
        let block = self.markdown.block_at(offset);
        let lead = block
            .filter(|it| it.kind != BlockKind::Paragraph)
            .and_then(|it| it.lead);
        let lead = lead.map(|at| &self.markdown.blocks[at]);
        let lead = lead.filter(|it| it.kind == BlockKind::Paragraph);
        shows(self.before(offset)) || lead.is_some_and(|it| shows(self.slice(&it.range)))
    }
}

fn is_sample(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders
        .split('/')
        .any(|folder| is_listed(SAMPLE_FOLDERS, folder))
        || ["template", "example"]
            .iter()
            .any(|it| name.to_ascii_lowercase().contains(it))
}

/// What stands between spaces, without the punctuation round it. `I/O` and `us-east` stay whole.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| it.is_whitespace() || matches!(it, '—' | '|' | ','));
    words
        .map(|it| it.trim_matches(|it: char| !it.is_alphanumeric()))
        .filter(|it| !it.is_empty())
}

/// The text without its quotations and code spans.
pub fn unquoted(text: &str) -> String {
    let (mut own, mut closer, mut last) = (String::new(), None, ' ');
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_apostrophe = matches!(letter, '\'' | '’')
            && letters.peek().is_some_and(|next| next.is_alphanumeric());
        match (closer, letter) {
            (Some(it), _) if it == letter && !is_apostrophe => closer = None,
            (Some(_), _) => {}
            (None, '"' | '`' | '\'') if !last.is_alphanumeric() => closer = Some(letter),
            (None, '“') => closer = Some('”'),
            (None, '‘') => closer = Some('’'),
            (None, '«') => closer = Some('»'),
            (None, _) => own.push(letter),
        }
        last = letter;
    }
    own
}

/// On one line, and short enough to quote.
pub fn excerpt(text: &str) -> String {
    const MAX_WORDS: usize = 60;
    // Whole words only, so that a secret is still recognised and masked.
    let mut words: Vec<&str> = text.split_whitespace().take(MAX_WORDS + 1).collect();
    if let Some(last) = words.get_mut(MAX_WORDS) {
        *last = "…";
    }
    words.join(" ")
}

/// What to add to a finding that stands for `count` places.
pub fn and_others(count: usize) -> String {
    match count {
        0 | 1 => String::new(),
        _ => format!(
            " (and in {})",
            crate::code::text::counted(count - 1, "more place")
        ),
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn an_apostrophe_opens_and_closes_no_quotation() {
        assert_eq!(
            unquoted("the user's 'I'm late', “my” `me` users' x"),
            "the user's ,   users' x"
        );
    }

    #[test]
    fn a_section_holds_those_below_it() {
        let package = Package::skill_with("# A\n## B\nb\n### C\n## D\n", &[]);
        let page = Page::main(&package).unwrap();
        let (title, range) = page.sections().nth(1).unwrap();
        assert_eq!((title, page.slice(&range)), ("B", "## B\nb\n### C\n"));
    }
}
