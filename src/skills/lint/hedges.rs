//! D5 and D6: a hard rule that comes with its own way out.

use crate::code::text::Pattern;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::page::MarkdownPage;
use crate::skills::text::{and_others, excerpt, unquoted};

static HEDGE: Pattern = Pattern::new(
    r"(?i-u)\b((if|when|whenever|where|wherever) (convenient|possible|practical|feasible|time permits|time allows|you have time|you feel like it)|unless (it's |it is |the \w+ is |they are )?(very |too )?(small|trivial|simple|minor|obvious|urgent|inconvenient)|generally)\b",
);
static HARD_RULE: Pattern = Pattern::new(r"(?i-u)\b(must|always|never|mandatory)\b");

/// A sentence that states a hard rule and hedges it.
struct HedgedRule<'a> {
    offset: usize,
    sentence: &'a str,
    /// The words that hedge it, such as `when possible`.
    hedge: String,
}

/// Reports the first hedged rule of `SKILL.md`, with a count of the others.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let Some(page) = MarkdownPage::main(context.package) else {
        return;
    };
    let hedged = hedged_rules(page);
    let Some(first) = hedged.first() else {
        return;
    };
    // A table of excuses is the author's own evidence that agents break the rule under pressure.
    let body = page.body().to_ascii_lowercase();
    let (rule, grade) = if body.contains("excuse") && body.contains("reality") {
        ((dimension::DISCIPLINE, "softened rule"), Grade::Major)
    } else {
        ((dimension::FORM, "hedged rule"), Grade::Minor)
    };
    let issue = format!(
        "`{}` lets the agent excuse itself from a hard rule{}",
        first.hedge,
        and_others(hedged.len())
    );
    let fix = "State the rule outright, or name the observable condition that exempts a case";
    let finding = SkillFinding::new(rule, grade, page.location(first.offset), issue, fix);
    inspection
        .findings
        .push(finding.quoting(excerpt(first.sentence)));
}

fn hedged_rules(page: MarkdownPage<'_>) -> Vec<HedgedRule<'_>> {
    let mut found = Vec::new();
    for block in page.prose() {
        let text = page.slice(&block.range);
        if !HEDGE.is_match(text) {
            continue;
        }
        let mut end = block.range.start;
        for sentence in text.split_inclusive(['.', ';', '|', '!', '?']) {
            end += sentence.len();
            let offset = end - sentence.trim_start().len();
            if let Some(hedge) = hedge_on_rule(sentence)
                && !page.is_in_example(offset)
            {
                found.push(HedgedRule {
                    offset,
                    sentence,
                    hedge,
                });
            }
        }
    }
    found
}

/// The first hedge of a sentence, if a hard rule stands in its clause or in one next to it.
fn hedge_on_rule(sentence: &str) -> Option<String> {
    let sentence = unquoted(sentence).replace('\n', " ");
    let hedge = HEDGE.find(&sentence)?;
    let before = sentence[..hedge.start()].rsplit([',', '—']).take(2);
    let after = sentence[hedge.end()..].split([',', '—']).take(2);
    if !before.chain(after).any(|clause| HARD_RULE.is_match(clause)) {
        return None;
    }
    Some(hedge.as_str().to_owned())
}
