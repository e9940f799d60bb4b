//! D7: what `SKILL.md` spends tokens on at every use, to no purpose.

use std::collections::HashMap;
use std::ops::Range;

use crate::code::markdown::BlockKind;
use crate::code::text::{Pattern, estimate_tokens};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::MarkdownPage;
use crate::skills::text::{and_others, excerpt, unquoted};

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;
// Steps and examples share short lines and commands by design, so only longer copies count.
const MIN_REPEATED_PROSE_BYTES: usize = 60;
const MIN_REPEATED_CODE_BYTES: usize = 300;
/// Copies that come to less than this in all are not worth a finding.
const MIN_WASTED_BYTES: usize = 200;
const HISTORY_TITLES: [&str; 6] = [
    "changelog",
    "change log",
    "version history",
    "revision history",
    "release notes",
    "history",
];
/// A version number, or the year and month of a release.
static RELEASE: Pattern = Pattern::new(r"(?-u)\b(v?\d+\.\d+|20\d\d-\d\d)");
static DATE: Pattern = Pattern::new(
    r"(?-u)\b(20\d\d-\d\d-\d\d|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (\d+, )?20\d\d|[Ii]n 20\d\d|[Ll]ast (week|month|year|quarter))\b",
);
/// The author's telling of a past event, such as "we found".
static NARRATION: Pattern = Pattern::new(
    r"(?-u)\b([Ww]e|I|[Oo]ur team) (once |first |then )?([a-z]{2,}ed|found|had|hit|ran|saw|spent|lost|broke|wrote|built|were|was)\b",
);

/// A block that repeats an earlier one.
struct RepeatedBlock<'a> {
    offset: usize,
    original_offset: usize,
    text: &'a str,
}

/// Reports a long body, repeated blocks, a changelog and dated stories.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(page) = MarkdownPage::main(context.package) else {
        return;
    };
    for rule in [long_body, repetition, changelog, stories] {
        if let Some(finding) = rule(page) {
            inspection.findings.push(finding);
        }
    }
}

fn long_body(page: MarkdownPage) -> Option<SkillFinding> {
    let lines = page.body().lines().count();
    let tokens = estimate_tokens(page.body().len());
    if lines <= MAX_LINES && tokens <= MAX_TOKENS {
        return None;
    }
    let rule = (dimension::TOKEN_EFFICIENCY, "long body");
    let location = (page.file.path.as_str(), None);
    let issue = format!(
        "The body has {lines} lines and about {tokens} tokens, all loaded at every use; the advice \
         is at most {MAX_LINES} and {MAX_TOKENS}"
    );
    let fix = "Move what only some uses need into reference files, and link to them";
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
}

fn repetition(page: MarkdownPage) -> Option<SkillFinding> {
    let mut first_offsets = HashMap::new();
    let mut copies = Vec::new();
    for block in &page.markdown.blocks {
        let min_bytes = match block.kind {
            BlockKind::Paragraph | BlockKind::Item => MIN_REPEATED_PROSE_BYTES,
            BlockKind::Code { .. } => MIN_REPEATED_CODE_BYTES,
            _ => continue,
        };
        let offset = block.range.start;
        let text = page.slice(&block.range).trim();
        let original_offset = *first_offsets.entry(text).or_insert(offset);
        if text.len() >= min_bytes && original_offset != offset {
            copies.push(RepeatedBlock {
                offset,
                original_offset,
                text,
            });
        }
    }
    let bytes: usize = copies.iter().map(|copy| copy.text.len()).sum();
    if bytes < MIN_WASTED_BYTES {
        return None;
    }
    let first = copies.first()?;
    let rule = (dimension::TOKEN_EFFICIENCY, "repetition");
    let line = page.text.line_at(first.original_offset);
    let issue = format!(
        "This repeats line {line} word for word{}",
        and_others(copies.len())
    );
    let fix = "Say it once, and cut the copies";
    let finding = SkillFinding::new(rule, Grade::Minor, page.location(first.offset), issue, fix);
    Some(finding.quoting(excerpt(first.text)).cutting(bytes))
}

fn changelog(page: MarkdownPage) -> Option<SkillFinding> {
    // A skill that writes changelogs may well show one.
    let description = page.description().to_lowercase();
    let (title, range) = page.sections().find(|(title, range)| {
        let title = title.to_lowercase();
        HISTORY_TITLES.contains(&title.as_str())
            && !description.contains(&title)
            && names_a_release(page, range)
    })?;
    let rule = (dimension::TOKEN_EFFICIENCY, "changelog");
    let issue = "The skill's own history is loaded at every use, and tells the agent nothing";
    let fix = "Cut the section, and keep it in `CHANGELOG.md`";
    let finding = SkillFinding::new(rule, Grade::Minor, page.location(range.start), issue, fix);
    Some(finding.quoting(title).cutting(range.len()))
}

/// Whether a section names a version or a date outside its code.
fn names_a_release(page: MarkdownPage, section: &Range<usize>) -> bool {
    RELEASE
        .find_iter(page.slice(section))
        .any(|release| !page.markdown.is_code(section.start + release.start()))
}

fn stories(page: MarkdownPage) -> Option<SkillFinding> {
    let is_story = |text: &str| DATE.is_match(text) && NARRATION.is_match(&unquoted(text));
    let stories: Vec<&Range<usize>> = page
        .prose()
        .map(|block| &block.range)
        .filter(|range| is_story(page.slice(range)))
        .collect();
    let first = stories.first()?;
    let rule = (dimension::TOKEN_EFFICIENCY, "story");
    let issue = format!(
        "A dated story stands where a rule would do{}",
        and_others(stories.len())
    );
    let fix = "Cut the story, and keep its lesson in one sentence";
    let finding = SkillFinding::new(rule, Grade::Minor, page.location(first.start), issue, fix);
    let bytes = stories.iter().map(|range| range.len()).sum();
    Some(finding.quoting(excerpt(page.slice(first))).cutting(bytes))
}
