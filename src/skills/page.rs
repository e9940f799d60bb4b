//! The Markdown that an agent reads, and how to tell its instructions from its examples.

use std::ops::Range;

use super::finding::FileLine;
use super::package::{Kind, Package, PackageFile};
use super::text::{contains_any, lead_in, line_before, words};
use crate::code::data::Data;
use crate::code::markdown::{Block, BlockKind, Markdown};
use crate::code::text::{Text, WordList, file_name};

/// The folders that hold material to copy, and not instructions.
const SAMPLE_FOLDERS: WordList =
    WordList("template templates example examples sample samples assets node_modules vendor");
/// The symbols that mark an example of what not to do.
pub const CROSSES: [char; 5] = ['❌', '✗', '✘', '🚫', '⛔'];
/// The words that introduce an example.
const EXAMPLE_WORDS: WordList = WordList(
    "example examples e.g eg sample imagine suppose hypothetical bad good wrong incorrect \
     anti-pattern anti-patterns avoid",
);

/// A Markdown file of a package, with its text and its parse.
#[derive(Clone, Copy)]
pub struct MarkdownPage<'a> {
    pub file: &'a PackageFile,
    pub text: &'a Text,
    pub markdown: &'a Markdown,
}

impl<'a> MarkdownPage<'a> {
    /// Gives `None` for a file that is not Markdown.
    pub fn from_file(file: &'a PackageFile) -> Option<Self> {
        let (text, markdown) = file.markdown()?;
        Some(Self {
            file,
            text,
            markdown,
        })
    }

    /// The `SKILL.md` of a skill. Other kinds of package have no main page.
    pub fn main(package: &'a Package) -> Option<Self> {
        if package.kind != Kind::Skill {
            return None;
        }
        Self::from_file(package.skill_file()?)
    }

    /// The other pages of a skill, without its templates, samples and auxiliary files.
    pub fn supporting(package: &'a Package) -> impl Iterator<Item = Self> {
        let main = Self::main(package);
        let files = package.files().iter().filter(move |file| {
            main.is_some_and(|main| main.file.path != file.path)
                && file.has_extension("md markdown mdx")
                && !file.is_member
                && !is_sample(&file.path)
                && !package.is_auxiliary(file)
        });
        files.filter_map(Self::from_file)
    }

    /// The front matter, as the most lenient client reads it.
    pub fn front_matter(self) -> Option<&'a Data> {
        self.file.front_matter_data()
    }

    /// The `description` in the front matter, or the empty text.
    pub fn description(self) -> &'a str {
        self.front_matter()
            .and_then(|data| data.text_at("description"))
            .unwrap_or_default()
    }

    /// The text after the front matter.
    pub fn body(self) -> &'a str {
        &self.text.as_str()[self.markdown.body_start..]
    }

    /// The text in a range of bytes of the file.
    pub fn slice(self, range: &Range<usize>) -> &'a str {
        &self.text.as_str()[range.clone()]
    }

    /// The path and the line of an offset.
    pub fn location(self, offset: usize) -> FileLine<'a> {
        (&self.file.path, Some(self.text.line_at(offset)))
    }

    /// The paragraphs, list items and table rows that are not in a `>` quotation.
    pub fn prose(self) -> impl Iterator<Item = &'a Block> {
        let blocks = self.markdown.blocks.iter();
        blocks.filter(|block| block.is_prose() && !block.is_quoted)
    }

    /// The title of each heading, with the bytes of its section. A section includes its
    /// subsections.
    pub fn sections(self) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let mut sections: Vec<(&str, Range<usize>)> = Vec::new();
        // The level and the index of each section that has not ended yet.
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

    /// The words before an offset on its line, as far back as one sentence.
    pub fn line_before(self, offset: usize) -> &'a str {
        line_before(self.text.as_str(), offset)
    }

    /// The language of the code block that holds an offset. It is empty for an unlabelled block.
    pub fn code_language_at(self, offset: usize) -> Option<&'a str> {
        match &self.markdown.block_at(offset)?.kind {
            BlockKind::Code { language, .. } => Some(language),
            _ => None,
        }
    }

    /// Whether the text at an offset is given as an example, by its own line or by the paragraph
    /// that introduces its list, table or code block.
    pub fn is_in_example(self, offset: usize) -> bool {
        introduces_example(self.line_before(offset))
            || self.introduction(offset).is_some_and(introduces_example)
    }

    fn introduction(self, offset: usize) -> Option<&'a str> {
        let block = self.markdown.block_at(offset)?;
        let lead = &self.markdown.blocks[block.lead?];
        if block.kind == BlockKind::Paragraph || lead.kind != BlockKind::Paragraph {
            return None;
        }
        Some(self.slice(&lead.range))
    }
}

fn introduces_example(text: &str) -> bool {
    let text = lead_in(text);
    words(text).any(|word| EXAMPLE_WORDS.has_any_case(word))
        || text.contains(CROSSES)
        || contains_any(text, &["such as", "for instance"])
}

fn is_sample(path: &str) -> bool {
    SAMPLE_FOLDERS.has_folder_of(path)
        || contains_any(
            &file_name(path).to_ascii_lowercase(),
            &["template", "example"],
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_section_holds_those_below_it() {
        let package = Package::skill_with("# A\n## B\nb\n### C\n## D\n", &[]);
        let page = MarkdownPage::main(&package).unwrap();
        let (title, range) = page.sections().nth(1).unwrap();
        assert_eq!((title, page.slice(&range)), ("B", "## B\nb\n### C\n"));
    }
}
