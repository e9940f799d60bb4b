//! D8: the code blocks of `SKILL.md`.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::code::markdown::BlockKind;
use crate::code::text::{Pattern, identifier_words, is_listed};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::{CROSSES, Page, and_others, excerpt};
use crate::skills::subject::{Inspection, Subject};

/// Each with its other names.
const LANGUAGES: [&str; 12] = [
    "python py",
    "javascript js typescript ts node",
    "go golang",
    "rust rs",
    "java",
    "ruby rb",
    "php",
    "csharp cs c#",
    "kotlin",
    "swift",
    "c cpp c++",
    "perl",
];
const MIN_LANGUAGES: usize = 3;
/// The bytes between two blocks that are still only a caption.
const MAX_CAPTION: usize = 80;
static CODE_IN_LABEL: Pattern = Pattern::new(
    r#"(label ?= ?"|\[)[^"\]\n]*([a-z_]\.[a-z_]+\(|[a-z_] = [a-z0-9]|\b(const|let|def) [a-z_]+ ?[=(]|import [a-z_]+["\];])"#,
);

struct Fence<'a> {
    range: &'a Range<usize>,
    language: &'a str,
    body: &'a Range<usize>,
}

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let Some(page) = Page::main(package) else {
        return;
    };
    let fences = Vec::from_iter(page.markdown.blocks.iter().filter_map(|it| match &it.kind {
        BlockKind::Code { language, body } => Some(Fence {
            range: &it.range,
            language,
            body,
        }),
        _ => None,
    }));
    let rules = [translations, code_in_labels, unclosed];
    out.findings
        .extend(rules.iter().filter_map(|rule| rule(page, &fences)));
}

fn language_of(word: &str) -> Option<&'static str> {
    LANGUAGES
        .iter()
        .find(|names| is_listed(names, word))?
        .split(' ')
        .next()
}

fn translations(page: Page, fences: &[Fence]) -> Option<SkillFinding> {
    let follows = |one: &Fence, next: &Fence| {
        next.range.start.saturating_sub(one.range.end) <= MAX_CAPTION
            && language_of(one.language)
                .zip(language_of(next.language))
                .is_some_and(|(a, b)| a != b)
    };
    let languages =
        |run: &[Fence]| BTreeSet::from_iter(run.iter().filter_map(|it| language_of(it.language)));
    let names = |fence: &Fence| {
        let words = identifier_words(page.slice(fence.body)).filter(|word| word.len() > 2);
        BTreeSet::from_iter(words.map(str::to_lowercase))
    };
    // The same example has the same names in it, whatever the language.
    let is_one_example = |run: &[Fence]| {
        let first = names(&run[0]);
        run[1..]
            .iter()
            .all(|it| names(it).intersection(&first).count() * 4 >= first.len())
    };
    let mut runs = fences.chunk_by(follows);
    let run = runs.find(|run| languages(run).len() >= MIN_LANGUAGES && is_one_example(run))?;
    let issue = format!(
        "One example is given in {}, though an agent can port it",
        Vec::from_iter(languages(run)).join(", ")
    );
    let (place, fix) = (
        page.at(run[1].range.start),
        "Keep the best one, and cut the others",
    );
    let finding = SkillFinding::new(
        (8, "example in many languages"),
        Grade::Minor,
        place,
        issue,
        fix,
    );
    Some(finding.cutting(run.last()?.range.end - run[0].range.end))
}

fn code_in_labels(page: Page, fences: &[Fence]) -> Option<SkillFinding> {
    let is_warning = |fence: &Fence| {
        let heading = page
            .markdown
            .block_at(fence.range.start)
            .and_then(|it| it.heading);
        heading.is_some_and(|at| {
            page.slice(&page.markdown.blocks[at].range)
                .contains(CROSSES)
        })
    };
    let charts = fences
        .iter()
        .filter(|it| is_listed("dot graphviz mermaid", it.language) && !is_warning(it));
    let found = Vec::from_iter(charts.flat_map(|chart| {
        CODE_IN_LABEL
            .find_iter(page.slice(chart.body))
            .map(|it| chart.body.start + it.start())
    }));
    let at = *found.first()?;
    let issue = format!(
        "A flowchart's label holds code, which cannot be copied{}",
        and_others(found.len())
    );
    let fix = "Name the step in the label, and put its code in a code block";
    let finding = SkillFinding::new(
        (8, "code in a flowchart"),
        Grade::Polish,
        page.at(at),
        issue,
        fix,
    );
    Some(finding.quoting(excerpt(page.text.line(page.text.line_at(at)))))
}

fn unclosed(page: Page, fences: &[Fence]) -> Option<SkillFinding> {
    let last = fences
        .last()
        .filter(|it| page.text.as_str()[it.range.end..].trim().is_empty())?;
    let text = page.slice(last.range).trim_start();
    let mark = text
        .chars()
        .next()
        .filter(|_| text.starts_with("```") || text.starts_with("~~~"))?;
    let after_body = page
        .text
        .as_str()
        .get(last.body.end..last.range.end)
        .unwrap_or_default();
    if last.body.is_empty() || after_body.contains(mark) {
        return None;
    }
    let issue = "This code fence is never closed, so the rest of the file reads as code";
    let fix = "Close it; a fence that holds another needs more backticks than the inner one";
    let place = page.at(last.range.start);
    Some(SkillFinding::new(
        (8, "unclosed fence"),
        Grade::Minor,
        place,
        issue,
        fix,
    ))
}
