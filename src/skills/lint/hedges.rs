//! D5 and D6: a hard rule that comes with its own way out.

use crate::code::text::Pattern;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::{Page, and_others, excerpt, unquoted};
use crate::skills::subject::{Inspection, Subject};

static SOFTENER: Pattern = Pattern::new(
    r"(?i-u)\b((if|when|whenever|where|wherever) (convenient|possible|practical|feasible|time permits|time allows|you have time|you feel like it)|unless (it's |it is |the \w+ is |they are )?(very |too )?(small|trivial|simple|minor|obvious|urgent|inconvenient)|generally)\b",
);
static HARD_RULE: Pattern = Pattern::new(r"(?i-u)\b(must|always|never|mandatory)\b");

pub fn check(Subject { package, .. }: Subject, out: &mut Inspection) {
    let Some(page) = Page::main(package) else {
        return;
    };
    let mut found = Vec::new();
    for block in page
        .prose()
        .filter(|block| SOFTENER.is_match(page.slice(&block.range)))
    {
        let mut at = block.range.start;
        for sentence in page
            .slice(&block.range)
            .split_inclusive(['.', ';', '|', '!', '?'])
        {
            let own = unquoted(sentence).replace('\n', " ");
            let start = at + sentence.len() - sentence.trim_start().len();
            if let Some(softener) = SOFTENER
                .find(&own)
                .filter(|it| bears_on_rule(&own, it.range()))
                && !page.only_shows(start)
            {
                found.push((start, sentence, softener.as_str().to_owned()));
            }
            at += sentence.len();
        }
    }
    let Some((at, sentence, softener)) = found.first() else {
        return;
    };
    // A table of excuses is the author's own evidence that agents break the rule under pressure.
    let body = page.body().to_ascii_lowercase();
    let (rule, grade) = if body.contains("excuse") && body.contains("reality") {
        ((6, "softened rule"), Grade::Major)
    } else {
        ((5, "hedged rule"), Grade::Minor)
    };
    let issue = format!(
        "`{softener}` lets the agent excuse itself from a hard rule{}",
        and_others(found.len())
    );
    let fix = "State the rule outright, or name the observable condition that exempts a case";
    let finding = SkillFinding::new(rule, grade, page.at(*at), issue, fix);
    out.findings.push(finding.quoting(excerpt(sentence)));
}

/// Whether a hard rule stands in the softener's clause, or in the next one.
fn bears_on_rule(sentence: &str, softener: std::ops::Range<usize>) -> bool {
    let before = sentence[..softener.start].rsplit([',', '—']).take(2);
    let after = sentence[softener.end..].split([',', '—']).take(2);
    before.chain(after).any(|clause| HARD_RULE.is_match(clause))
}
