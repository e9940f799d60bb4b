//! D9: whether anything shows that the skill was tried.

use crate::code::markdown::Block;
use crate::code::text::{Pattern, WordList};
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::Package;
use crate::skills::page::MarkdownPage;
use crate::skills::text::{excerpt, starts_with_any, words};

/// The start of a note on how the skill itself was tested.
static TEST_NOTE: Pattern = Pattern::new(
    r"(?i-u)^[*_]*((testing|test note|tests|status)[*_]*:[*_]* )?((this|the) skill (has been|was|is) |(i|we) (have )?)?([a-z]+ly |well[ -]|battle-)?tested\b",
);
/// All that a note says when it names no case, behaviour or result.
const EMPTY_WORDS: WordList = WordList(
    "testing test tests note status this the skill has been was is i we have tested well-tested \
     battle-tested and it works worked working fine well good great ok okay seems seemed looks to \
     work a few several times bit manually thoroughly extensively fully locally internally \
     informally as expected by hand on my machine in production correctly verified all everything \
     passed no issues problems lot lightly briefly",
);
/// The words that mark a path as that of a test.
const TEST_PATH_WORDS: WordList = WordList("test tests eval evals evaluations");
const TEST_SECTION_TITLES: [&str; 5] = [
    "test note",
    "testing evidence",
    "test evidence",
    "tested",
    "evaluations",
];

/// Reports a test note that says nothing, and advises one where there is no evidence at all.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(page) = MarkdownPage::main(context.package) else {
        return;
    };
    if has_test_files(context.package) {
        return;
    }
    let notes: Vec<&Block> = page
        .prose()
        .filter(|block| TEST_NOTE.is_match(page.slice(&block.range)))
        .collect();
    let Some(first) = notes.first() else {
        if !has_test_section(page) {
            let advice = "Record a trigger test (which requests load the skill, and which do \
                          not) and a behaviour test (one case, what the agent did, and the result)";
            inspection.enhancements.push(advice.to_owned());
        }
        return;
    };
    if notes.iter().all(|note| is_vague(page.slice(&note.range))) {
        let rule = (dimension::TESTING, "vague test note");
        let location = page.location(first.range.start);
        let issue = "The test note names no case, behaviour or result";
        let fix = "Name one prompt that was tried, what the agent did, and whether that was right";
        let finding = SkillFinding::new(rule, Grade::Minor, location, issue, fix);
        inspection
            .findings
            .push(finding.quoting(excerpt(page.slice(&first.range))));
    }
}

fn has_test_files(package: &Package) -> bool {
    let paths = package.files().iter().map(|file| &file.path);
    paths
        .flat_map(|path| path.split(['/', '.', '-', '_']))
        .any(|word| TEST_PATH_WORDS.has_any_case(word))
}

fn has_test_section(page: MarkdownPage) -> bool {
    page.sections()
        .any(|(title, _)| starts_with_any(&title.to_lowercase(), &TEST_SECTION_TITLES))
}

/// A note that ends in a colon is not vague: a list or a table after it may hold the cases.
fn is_vague(note: &str) -> bool {
    words(note).all(|word| EMPTY_WORDS.has_any_case(word)) && !note.trim_end().ends_with(':')
}
