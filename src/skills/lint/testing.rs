//! D9: whether anything shows that the skill was tried.

use crate::code::text::{Pattern, is_listed};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::{Page, excerpt, words};
use crate::skills::subject::{Inspection, Subject};

/// The start of a note on how the skill itself was tested.
static NOTE: Pattern = Pattern::new(
    r"(?i-u)^[*_]*((testing|test note|tests|status)[*_]*:[*_]* )?((this|the) skill (has been|was|is) |(i|we) (have )?)?([a-z]+ly |well[ -]|battle-)?tested\b",
);
/// All that a note says when it names no case, behaviour or result.
const EMPTY_WORDS: &str = "testing test tests note status this the skill has been was is i we have \
                           tested well-tested battle-tested and it works worked working fine well \
                           good great ok okay seems seemed looks to work a few several times bit \
                           manually thoroughly extensively fully locally internally informally \
                           as expected by hand on my machine in production correctly verified all \
                           everything passed no issues problems lot lightly briefly";

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let Some(page) = Page::main(package) else {
        return;
    };
    let notes = Vec::from_iter(
        page.prose()
            .filter(|it| NOTE.is_match(page.slice(&it.range))),
    );
    let is_vague = |text| words(text).all(|word| is_listed(EMPTY_WORDS, word));
    let has_tests = package.files().iter().any(|file| {
        let mut parts = file.path.split(['/', '.', '-', '_']);
        parts.any(|part| is_listed("test tests eval evals evaluations", part))
    });
    let has_section = || {
        let titles = [
            "test note",
            "testing evidence",
            "test evidence",
            "tested",
            "evaluations",
        ];
        page.sections()
            .any(|(title, _)| titles.iter().any(|it| title.to_lowercase().starts_with(it)))
    };
    match notes.first() {
        _ if has_tests => {}
        // A list or a table after it may hold the cases.
        Some(first)
            if notes
                .iter()
                .map(|it| page.slice(&it.range))
                .all(|it| is_vague(it) && !it.trim_end().ends_with(':')) =>
        {
            let issue = "The test note names no case, behaviour or result";
            let fix =
                "Name one prompt that was tried, what the agent did, and whether that was right";
            let place = page.at(first.range.start);
            let finding =
                SkillFinding::new((9, "vague test note"), Grade::Minor, place, issue, fix);
            out.findings
                .push(finding.quoting(excerpt(page.slice(&first.range))));
        }
        None if !has_section() => out.enhancements.push(
            "Record a trigger test (which requests load the skill, and which do not) and a \
             behaviour test (one case, what the agent did, and the result)"
                .to_owned(),
        ),
        _ => {}
    }
}
