//! D8: the code blocks of `SKILL.md`.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::code::markdown::{Block, BlockKind};
use crate::code::text::{Pattern, WordList, words_and_numbers};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::{CROSSES, MarkdownPage};
use crate::skills::text::{and_others, excerpt, starts_with_any};

/// Each programming language, followed by its other names.
const LANGUAGES: [WordList; 12] = [
    WordList("python py"),
    WordList("javascript js typescript ts node"),
    WordList("go golang"),
    WordList("rust rs"),
    WordList("java"),
    WordList("ruby rb"),
    WordList("php"),
    WordList("csharp cs c#"),
    WordList("kotlin"),
    WordList("swift"),
    WordList("c cpp c++"),
    WordList("perl"),
];
/// An example in this many languages is in too many.
const MIN_LANGUAGES: usize = 3;
/// Up to this many bytes between two blocks are only a caption.
const MAX_CAPTION_BYTES: usize = 80;
const CHART_LANGUAGES: WordList = WordList("dot graphviz mermaid");
/// A call, an assignment, a declaration or an import within the label of a flowchart's node.
static CODE_IN_LABEL: Pattern = Pattern::new(
    r#"(label ?= ?"|\[)[^"\]\n]*([a-z_]\.[a-z_]+\(|[a-z_] = [a-z0-9]|\b(const|let|def) [a-z_]+ ?[=(]|import [a-z_]+["\];])"#,
);

/// A fenced or indented block of code.
struct ExampleBlock<'a> {
    block: &'a Block,
    language: &'a str,
    /// The bytes of the code, without the fences.
    body: &'a Range<usize>,
}

/// Reports one example in many languages, code in a flowchart and a fence that is never closed.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(page) = MarkdownPage::main(context.package) else {
        return;
    };
    let mut examples = Vec::new();
    for block in &page.markdown.blocks {
        if let BlockKind::Code { language, body } = &block.kind {
            examples.push(ExampleBlock {
                block,
                language,
                body,
            });
        }
    }
    for rule in [many_languages, code_in_labels, unclosed_fence] {
        if let Some(finding) = rule(page, &examples) {
            inspection.findings.push(finding);
        }
    }
}

impl ExampleBlock<'_> {
    /// The usual name of the block's programming language.
    fn programming_language(&self) -> Option<&'static str> {
        let names = LANGUAGES
            .iter()
            .find(|names| names.has_any_case(self.language))?;
        names.iter().next()
    }

    /// Whether `next` follows at once, in another language.
    fn may_be_translated_by(&self, next: &Self) -> bool {
        if next.block.range.start.saturating_sub(self.block.range.end) > MAX_CAPTION_BYTES {
            return false;
        }
        match (self.programming_language(), next.programming_language()) {
            (Some(one), Some(other)) => one != other,
            _ => false,
        }
    }

    /// The words that the names in the code are made of.
    fn vocabulary(&self, page: MarkdownPage) -> BTreeSet<String> {
        words_and_numbers(page.slice(self.body))
            .filter(|word| word.len() > 2)
            .map(str::to_lowercase)
            .collect()
    }

    /// Whether its heading marks it as an example of what not to do.
    fn is_counterexample(&self, page: MarkdownPage) -> bool {
        let heading = self.block.heading.map(|index| &page.markdown.blocks[index]);
        heading.is_some_and(|heading| page.slice(&heading.range).contains(CROSSES))
    }
}

fn many_languages(page: MarkdownPage, examples: &[ExampleBlock]) -> Option<SkillFinding> {
    let run = examples
        .chunk_by(ExampleBlock::may_be_translated_by)
        .find(|run| languages_of(run).len() >= MIN_LANGUAGES && is_one_example(page, run))?;
    let languages: Vec<&str> = languages_of(run).into_iter().collect();
    let rule = (dimension::EXAMPLES, "example in many languages");
    let issue = format!(
        "One example is given in {}, though an agent can port it",
        languages.join(", ")
    );
    let fix = "Keep the best one, and cut the others";
    let location = page.location(run[1].block.range.start);
    let copies = run.last()?.block.range.end - run[0].block.range.end;
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix).cutting(copies))
}

fn languages_of(run: &[ExampleBlock]) -> BTreeSet<&'static str> {
    run.iter()
        .filter_map(ExampleBlock::programming_language)
        .collect()
}

/// The same example has the same names in it, whatever the language: at least a quarter of them.
fn is_one_example(page: MarkdownPage, run: &[ExampleBlock]) -> bool {
    let first = run[0].vocabulary(page);
    run[1..].iter().all(|example| {
        let shared = example.vocabulary(page).intersection(&first).count();
        shared * 4 >= first.len()
    })
}

fn code_in_labels(page: MarkdownPage, examples: &[ExampleBlock]) -> Option<SkillFinding> {
    let mut offsets = Vec::new();
    for chart in examples {
        if CHART_LANGUAGES.has_any_case(chart.language) && !chart.is_counterexample(page) {
            let labels = CODE_IN_LABEL.find_iter(page.slice(chart.body));
            offsets.extend(labels.map(|label| chart.body.start + label.start()));
        }
    }
    let first = *offsets.first()?;
    let rule = (dimension::EXAMPLES, "code in a flowchart");
    let issue = format!(
        "A flowchart's label holds code, which cannot be copied{}",
        and_others(offsets.len())
    );
    let fix = "Name the step in the label, and put its code in a code block";
    let finding = SkillFinding::new(rule, Grade::Polish, page.location(first), issue, fix);
    Some(finding.quoting(excerpt(page.text.line(page.text.line_at(first)))))
}

/// Finds a fence that runs to the end of the file.
fn unclosed_fence(page: MarkdownPage, examples: &[ExampleBlock]) -> Option<SkillFinding> {
    let text = page.text.as_str();
    let last = examples.last()?;
    let range = &last.block.range;
    let block = page.slice(range).trim_start();
    let ends_file = text[range.end..].trim().is_empty();
    if !ends_file || !starts_with_any(block, &["```", "~~~"]) || last.body.is_empty() {
        return None;
    }
    let fence_mark = block.chars().next()?;
    let after_body = text.get(last.body.end..range.end).unwrap_or_default();
    if after_body.contains(fence_mark) {
        return None;
    }
    let rule = (dimension::EXAMPLES, "unclosed fence");
    let issue = "This code fence is never closed, so the rest of the file reads as code";
    let fix = "Close it; a fence that holds another needs more backticks than the inner one";
    let location = page.location(range.start);
    Some(SkillFinding::new(rule, Grade::Minor, location, issue, fix))
}
