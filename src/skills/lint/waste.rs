//! D7: what `SKILL.md` spends tokens on at every use, to no purpose.

use std::collections::HashMap;

use crate::code::markdown::BlockKind;
use crate::code::text::{Pattern, estimate_tokens};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::{Page, and_others, excerpt, unquoted};
use crate::skills::subject::{Inspection, Subject};

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;
/// In bytes. Steps and examples share short lines and commands by design.
const MIN_PROSE: usize = 60;
const MIN_CODE: usize = 300;
const MIN_WASTE: usize = 200;
const HISTORIES: [&str; 6] = [
    "changelog",
    "change log",
    "version history",
    "revision history",
    "release notes",
    "history",
];
static RELEASE: Pattern = Pattern::new(r"(?-u)\b(v?\d+\.\d+|20\d\d-\d\d)");
static DATE: Pattern = Pattern::new(
    r"(?-u)\b(20\d\d-\d\d-\d\d|(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (\d+, )?20\d\d|[Ii]n 20\d\d|[Ll]ast (week|month|year|quarter))\b",
);
static TELLING: Pattern = Pattern::new(
    r"(?-u)\b([Ww]e|I|[Oo]ur team) (once |first |then )?([a-z]{2,}ed|found|had|hit|ran|saw|spent|lost|broke|wrote|built|were|was)\b",
);

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let Some(page) = Page::main(package) else {
        return;
    };
    out.findings.extend(
        [length, repeats, changelog, stories]
            .iter()
            .filter_map(|it| it(page)),
    );
}

fn length(page: Page) -> Option<SkillFinding> {
    let (lines, tokens) = (
        page.body().lines().count(),
        estimate_tokens(page.body().len()),
    );
    let issue = format!(
        "The body has {lines} lines and about {tokens} tokens, all loaded at every use; the advice \
         is at most {MAX_LINES} and {MAX_TOKENS}"
    );
    let fix = "Move what only some uses need into reference files, and link to them";
    (lines > MAX_LINES || tokens > MAX_TOKENS).then(|| {
        SkillFinding::new(
            (7, "long body"),
            Grade::Minor,
            (&page.file.path, None),
            issue,
            fix,
        )
    })
}

fn repeats(page: Page) -> Option<SkillFinding> {
    let (mut seen, mut copies) = (HashMap::new(), Vec::new());
    for block in &page.markdown.blocks {
        let text = page.slice(&block.range).trim();
        let least = match block.kind {
            BlockKind::Paragraph | BlockKind::Item => MIN_PROSE,
            BlockKind::Code { .. } => MIN_CODE,
            _ => continue,
        };
        let original = *seen.entry(text).or_insert(block.range.start);
        if text.len() >= least && original != block.range.start {
            copies.push((block.range.start, original, text));
        }
    }
    let bytes: usize = copies.iter().map(|(.., text)| text.len()).sum();
    let &(at, original, text) = copies.first().filter(|_| bytes >= MIN_WASTE)?;
    let line = page.text.line_at(original);
    let issue = format!(
        "This repeats line {line} word for word{}",
        and_others(copies.len())
    );
    let fix = "Say it once, and cut the copies";
    let finding = SkillFinding::new((7, "repetition"), Grade::Minor, page.at(at), issue, fix);
    Some(finding.quoting(excerpt(text)).cutting(bytes))
}

fn changelog(page: Page) -> Option<SkillFinding> {
    // A skill that writes changelogs may well show one.
    let subject = page
        .data()
        .and_then(|it| it.text_at("description"))
        .unwrap_or("")
        .to_lowercase();
    let (title, range) = page.sections().find(|(title, range)| {
        let title = title.to_lowercase();
        HISTORIES.contains(&title.as_str())
            && !subject.contains(&title)
            && RELEASE
                .find_iter(page.slice(range))
                .any(|it| !page.markdown.is_code(range.start + it.start()))
    })?;
    let issue = "The skill's own history is loaded at every use, and tells the agent nothing";
    let fix = "Cut the section, and keep it in `CHANGELOG.md`";
    let finding = SkillFinding::new(
        (7, "changelog"),
        Grade::Minor,
        page.at(range.start),
        issue,
        fix,
    );
    Some(finding.quoting(title).cutting(range.len()))
}

fn stories(page: Page) -> Option<SkillFinding> {
    let stories = Vec::from_iter(page.prose().filter(|block| {
        let text = page.slice(&block.range);
        DATE.is_match(text) && TELLING.is_match(&unquoted(text))
    }));
    let first = &stories.first()?.range;
    let issue = format!(
        "A dated story stands where a rule would do{}",
        and_others(stories.len())
    );
    let fix = "Cut the story, and keep its lesson in one sentence";
    let finding = SkillFinding::new((7, "story"), Grade::Minor, page.at(first.start), issue, fix);
    let bytes = stories.iter().map(|it| it.range.len()).sum();
    Some(finding.quoting(excerpt(page.slice(first))).cutting(bytes))
}
