//! Reads and recomputes the Score part: a number, the counts, and the table row that gave the number.

use super::parts::RulesPart;
use crate::checks::{self, Condition, PriorityCounts, ScoreTable};
use crate::code::text::Pattern;
use crate::report::validate::{ContractRule, Violations};

/// How the Score part of an incomplete review opens.
pub const NO_SCORE_YET: &str = "No score: the review is incomplete, so it is not a pass.";
const MAX_SCORE: u32 = 5;

/// Checks the part. `listed` is the count of the listed findings, or `None` if they cannot be counted.
pub(super) fn check(part: &RulesPart, listed: Option<PriorityCounts>, violations: &mut Violations) {
    let text = part.text();
    if text.contains(NO_SCORE_YET) {
        return;
    }

    // All three things are stated.
    let score = stated_score(part);
    let counts = stated_counts(&text);
    let row = stated_row(&text);
    for (is_absent, what) in [
        (score.is_none(), "the number"),
        (counts.is_none(), "the P0, P1 and P2 counts"),
        (row.is_none(), "the row that produced the number"),
    ] {
        if is_absent {
            violations.add(
                part.line,
                ContractRule::Score,
                format!("the score lacks {what}"),
            );
        }
    }

    // The counts are those of the findings.
    if let Some((stated, listed)) = counts.zip(listed)
        && stated != listed
    {
        let message = format!("it counts {stated}, but the findings are {listed}");
        violations.add(line_with(part, "P2"), ContractRule::Arithmetic, message);
    }
    let Some(counts) = listed.or(counts) else {
        return;
    };

    // The number and the row follow from the counts. A repository's own table is not at hand.
    let default_table = ScoreTable::default();
    let expected = if uses_own_table(&text) {
        None
    } else {
        default_table.row_for(counts)
    };
    if let Some((line, score)) = score {
        match expected {
            Some(row) if score != u32::from(row.score) => {
                let message = format!("{counts} scores {}, not {score}", row.score);
                violations.add(line, ContractRule::Arithmetic, message);
            }
            None if score > MAX_SCORE => {
                let message = format!("{score} is over {MAX_SCORE}");
                violations.add(line, ContractRule::Arithmetic, message);
            }
            _ => {}
        }
    }
    if let Some((phrase, condition)) = row {
        let matches_counts = condition.holds(counts);
        let is_first_match =
            expected.is_none_or(|row| Condition::parse(&row.counts) == Some(condition));
        if !matches_counts || !is_first_match {
            let message = format!("`{phrase}` is not the first row that matches {counts}");
            violations.add(line_with(part, &phrase), ContractRule::Arithmetic, message);
        }
    }
}

/// The first line of the part that has this text, or else the part's own line.
fn line_with(part: &RulesPart, text: &str) -> u32 {
    let line = part.prose().find(|line| line.text.contains(text));
    line.map_or(part.line, |line| line.number)
}

/// Whether the text says that the score comes from the repository's table, and not the default one.
fn uses_own_table(text: &str) -> bool {
    static OWN: Pattern = Pattern::new(r"(?i-u)code\\?_review\\?_rules|\broot\b|\brepo");
    static DEFAULT: Pattern =
        Pattern::new(r"(?i-u)default|baseline|built-in|skill|generic|standard");
    OWN.is_match(text) && !DEFAULT.is_match(text)
}

/// Finds the score, as `4/5` or else as a number that opens a line. Returns its line and its value.
pub(super) fn stated_score(part: &RulesPart) -> Option<(u32, u32)> {
    static FORMS: [Pattern; 2] = [
        Pattern::new(r"(?i-u)\b([0-9]{1,4})\** ?(?:/|out of|of) ?5\b"),
        Pattern::new(
            r"(?i-u)^[ *>`-]*(?:(?:the )?(?:score|number)(?: is)?[ *:`]*)?([0-9]{1,4})(?:[*`.,]|$| [(a-oq-z-]| (?u:[—–]))",
        ),
    ];
    for form in &FORMS {
        for line in part.prose() {
            if let Some(found) = form.captures(line.text) {
                return Some((line.number, found[1].parse().ok()?));
            }
        }
    }
    None
}

/// Finds the three counts, in the first of their usual forms that fits.
fn stated_counts(text: &str) -> Option<PriorityCounts> {
    static FORMS: [Pattern; 4] = [
        // P0: 1, P1: 2, P2: 0
        Pattern::new(
            r"(?i)P0[*` ]*[:=×|(][*` ]*([0-9]+)[^0-9]*P1[*` ]*[:=×|(][*` ]*([0-9]+)[^0-9]*P2[*` ]*[:=×|(][*` ]*([0-9]+)",
        ),
        // one P0, 2 P1 and no P2
        Pattern::new(
            r"(?i)([0-9]+|no|zero|one|two|three|four|five|six|seven|eight|nine)[ ×x*`]*P0[^0-9]{1,20}?([0-9]+|no|zero|one|two|three|four|five|six|seven|eight|nine)[ ×x*`]*P1[^0-9]{1,20}?([0-9]+|no|zero|one|two|three|four|five|six|seven|eight|nine)[ ×x*`]*P2",
        ),
        // P0 findings 1, P1 findings 2, P2 findings 0
        Pattern::new(r"(?i)P0[^0-9]+([0-9]+)[^0-9]*P1[^0-9]+([0-9]+)[^0-9]*P2[^0-9]+([0-9]+)"),
        // P0/P1/P2: 1/2/0
        Pattern::new(r"(?i)P0[^0-9]+P1[^0-9]+P2[^0-9]+([0-9]+)[^0-9]+([0-9]+)[^0-9]+([0-9]+)"),
    ];
    let (_, counts) = FORMS.iter().find_map(|form| form.captures(text))?.extract();
    let [p0, p1, p2] = counts.map(|word| match word.to_lowercase().as_str() {
        "no" => Some(0),
        word => checks::parse_count(word),
    });
    Some(PriorityCounts([p0?, p1?, p2?]))
}

/// Finds the row of a score table that the text names. Returns its phrase, and what that means.
fn stated_row(text: &str) -> Option<(String, Condition)> {
    // A line that speaks of a row may give it in quotes, a code span or a cell.
    for line in text
        .lines()
        .filter(|line| line.to_lowercase().contains("row"))
    {
        for phrase in line.split(['"', '“', '”', '`', '|']).skip(1) {
            if let Some(condition) = Condition::parse(phrase) {
                return Some((phrase.to_owned(), condition));
            }
        }
    }
    // Otherwise it is the default table's row that the text mentions first.
    let lower_case = text.to_lowercase();
    let rows = ScoreTable::default().rows.into_iter();
    let mentions =
        rows.filter_map(|row| Some((lower_case.find(&row.counts.to_lowercase())?, row.counts)));
    let (_, phrase) = mentions.min()?;
    let condition = Condition::parse(&phrase)?;
    Some((phrase, condition))
}
