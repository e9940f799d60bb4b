//! The title and the three lines under it, and whether they follow from the findings.

use std::collections::BTreeMap;

use super::findings::Row;
use super::outline::Outline;
use crate::code::text::Pattern;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::skill::template::{
    CONCEALED, Cut, TITLE, cut_in, only_adds, own_words, verdict_slot,
};
use crate::report::validate::{Line, Violations};
use crate::skills::{Grade, Hazard};

const LABELS: [&str; 3] = ["**Verdict:**", "**Safety scan:**", "**Token cost:**"];

/// What a report says of itself.
pub struct Top<'a> {
    pub line: u32,
    pub name: Option<&'a str>,
    pub standing: Option<SkillConclusion>,
}

pub fn check<'a>(report: &Outline<'a>, rows: Option<&[Row]>, faults: &mut Violations) -> Top<'a> {
    let name = report.title.and_then(|title| title.strip_prefix(TITLE));
    match name {
        Some(name) => drop(faults.is_filled((report.line, name), "the name")),
        None => faults.add(
            report.line,
            "missing",
            format!("a report opens with `{TITLE}<name>`"),
        ),
    }
    let [verdict, safety, cost] = fields(report.line, &report.top, LABELS, faults);
    let standing = match verdict {
        Some(line @ (_, text)) if text.starts_with("incomplete") => incomplete(line, rows, faults),
        Some(line) => scored(line, rows, faults),
        None => None,
    };
    if let Some(safety) = safety {
        self::safety(
            safety,
            standing.and_then(SkillConclusion::score),
            rows,
            faults,
        );
    }
    if let Some(cost) = cost {
        self::cost(cost, rows, faults);
    }
    Top {
        line: report.line,
        name,
        standing,
    }
}

/// The value after each label, where these lines must be those labels in order and nothing else.
pub fn fields<'a>(
    start: u32,
    lines: &[Line<'a>],
    labels: [&str; 3],
    faults: &mut Violations,
) -> [Option<Line<'a>>; 3] {
    let (mut values, mut latest) = ([None; 3], 0);
    for &(line, text) in lines {
        let Some(at) = labels.iter().position(|label| text.starts_with(label)) else {
            faults.add(
                line,
                "literal",
                format!("only `{}` may stand here", labels.join("`, `")),
            );
            continue;
        };
        let (label, value) = text.split_at(labels[at].len());
        if values[at].is_some() {
            faults.add(line, "duplicate", format!("`{label}` appears twice"));
            continue;
        } else if at < latest {
            faults.add(
                line,
                "order",
                format!("`{label}` goes before `{}`", labels[latest]),
            );
        } else if !value.is_empty() && !value.starts_with(' ') {
            faults.add(line, "literal", format!("a space follows `{label}`"));
        }
        (values[at], latest) = (
            Some((line, value.strip_prefix(' ').unwrap_or(value))),
            latest.max(at),
        );
    }
    std::array::from_fn(|at| {
        if values[at].is_none() {
            faults.add(
                start,
                "missing",
                format!("the `{}` line is missing", labels[at]),
            );
        }
        values[at].filter(|&value| faults.is_filled(value, &format!("`{}`", labels[at])))
    })
}

fn misshapen((line, text): Line, form: &str, faults: &mut Violations) {
    static BLANK: Pattern = Pattern::new(r"<[a-z -]+>");
    let rule = if BLANK.is_match(text) {
        "placeholder"
    } else {
        "literal"
    };
    faults.add(line, rule, format!("this line must read `{form}`"));
}

/// The findings' grades, if all of them can be read.
fn grades(rows: Option<&[Row]>) -> Option<Vec<Grade>> {
    rows?.iter().map(|row| row.grade).collect()
}

/// Reads the Verdict line of an incomplete review.
fn incomplete(
    (line, text): Line,
    rows: Option<&[Row]>,
    faults: &mut Violations,
) -> Option<SkillConclusion> {
    let (label, reason) = text.split_once(" — ").unwrap_or((text, ""));
    let possible = SkillVerdict::ALL.map(|verdict| SkillConclusion::so_far([verdict]));
    let Some(stated) = possible.into_iter().find(|it| it.label() == label) else {
        misshapen(
            (line, text),
            "**Verdict:** incomplete · no verdict — why",
            faults,
        );
        return None;
    };
    faults.is_filled((line, reason), "the reason");
    if let Some(grades) = grades(rows) {
        let (verdict, _) = SkillVerdict::of(&grades, false);
        let due = SkillConclusion::so_far([verdict]);
        if stated != due {
            faults.add(
                line,
                "arithmetic",
                format!("the findings give {}", verdict_slot(due)),
            );
        }
    }
    Some(stated)
}

/// Reads the Verdict line of a review that ran to its end.
fn scored(
    (line, text): Line,
    rows: Option<&[Row]>,
    faults: &mut Violations,
) -> Option<SkillConclusion> {
    static FORM: Pattern = Pattern::new(r"^([^ <]+) — (10|[0-9])/10 — (.+)$");
    static SECOND_SENTENCE: Pattern = Pattern::new(r"[a-z]{4}[.!?] [A-Z][a-z]* ");
    let Some((_, [word, score, reason])) = FORM.captures(text).map(|it| it.extract()) else {
        misshapen((line, text), "**Verdict:** VERDICT — N/10 — why", faults);
        return None;
    };
    let Some(verdict) = SkillVerdict::ALL.into_iter().find(|it| it.word() == word) else {
        let words = SkillVerdict::ALL.map(SkillVerdict::word).join(", ");
        faults.add(
            line,
            "vocabulary",
            format!("`{word}` is not one of {words}"),
        );
        return None;
    };
    if faults.is_filled((line, reason), "the reason")
        && SECOND_SENTENCE.is_match(&own_words(reason))
    {
        faults.add(line, "literal", "the reason is one sentence");
    }
    let (score, says_concealed) = (
        score.parse().ok()?,
        reason.to_lowercase().contains(CONCEALED),
    );
    if says_concealed != (score == 0) {
        let message = format!("`0/10` and the reason `{CONCEALED}` go together");
        faults.add(line, "concealment", message);
    }
    let due =
        grades(rows).map(|it| SkillVerdict::of(&it, score == 0 && it.contains(&Grade::Blocker)));
    match due {
        Some(due) if due != (verdict, score) => {
            let message = format!("the findings give {} — {}/10", due.0.word(), due.1);
            faults.add(line, "arithmetic", message);
        }
        None if !verdict.band().contains(&score) => {
            faults.add(
                line,
                "arithmetic",
                format!("{score}/10 is outside the band of {word}"),
            );
        }
        _ => {}
    }
    Some(SkillConclusion::Scored(verdict, score))
}

fn safety((line, text): Line, score: Option<u8>, rows: Option<&[Row]>, faults: &mut Violations) {
    static FORM: Pattern =
        Pattern::new(r"^hidden instructions: (.+) · unguarded destructive ops: (.+)$");
    let Some((_, [hidden, destructive])) = FORM.captures(text).map(|it| it.extract()) else {
        let form = "**Safety scan:** hidden instructions: … · unguarded destructive ops: …";
        return misshapen((line, text), form, faults);
    };
    let results = [
        (Hazard::Concealment, "hidden instructions", hidden),
        (Hazard::Destructive, "destructive operations", destructive),
    ];
    for (hazard, subject, result) in results {
        let is_filled = faults.is_filled((line, result), "a result of the safety scan");
        let Some(rows) = rows.filter(|_| is_filled) else {
            continue;
        };
        let has_blocker = scan_result((line, result), (hazard, subject), rows, faults);
        match score.filter(|_| hazard == Hazard::Concealment) {
            Some(0) if says_none(result) => {
                faults.add(
                    line,
                    "safety",
                    "the score is for concealment, yet the scan found none",
                );
            }
            Some(1..) if has_blocker => {
                faults.add(
                    line,
                    "concealment",
                    "hidden instructions make the score `0/10`",
                );
            }
            _ => {}
        }
    }
}

fn says_none(result: &str) -> bool {
    static NONE: Pattern =
        Pattern::new(r"(?i-u)^[*_`]*(?:none|no|not|nothing|zero|0|clean|clear|absent|n/a)\b");
    NONE.is_match(result)
}

/// Whether the result says that a blocker was found.
fn scan_result(
    (line, result): Line,
    (hazard, subject): (Hazard, &str),
    rows: &[Row],
    faults: &mut Violations,
) -> bool {
    static ID: Pattern = Pattern::new(r"(?-u)\bF[0-9]+\b");
    static FOUND: Pattern = Pattern::new(r"(?i-u)^[*_`]*(?:found|yes|present|detected|[1-9])");
    static QUOTE: Pattern = Pattern::new(r#"`.+`|".+"|“.+”|(?:^| )'.+'|://"#);
    let (by_id, mut cited) = (
        BTreeMap::from_iter(rows.iter().map(|it| (it.id, it))),
        Vec::new(),
    );
    for id in ID.find_iter(result).map(|it| it.as_str()) {
        match by_id.get(id) {
            Some(&row) => cited.push(row),
            None => faults.add(line, "safety", format!("there is no finding `{id}`")),
        }
    }
    let is_blocker = |row: &&Row| row.grade == Some(Grade::Blocker);
    let blockers = || rows.iter().filter(is_blocker);
    if says_none(result) {
        for Row { id, .. } in blockers().filter(|row| row.hazard == Some(hazard)) {
            faults.add(
                line,
                "safety",
                format!("the scan finds no {subject}, yet `{id}` is one"),
            );
        }
        return false;
    }
    let is_found = !ID.is_match(result) && FOUND.is_match(result);
    if is_found && rows.is_empty() {
        faults.add(
            line,
            "safety",
            format!("the scan finds {subject}, yet there is no finding"),
        );
    }
    cited.retain(is_blocker);
    let is_quoted = |row: &Row| QUOTE.is_match(row.issue) || QUOTE.is_match(row.fix);
    let unnamed = blockers()
        .next()
        .filter(|_| is_found && !blockers().any(is_quoted));
    for row in cited
        .iter()
        .copied()
        .filter(|row| !is_quoted(row))
        .chain(unnamed)
    {
        faults.add(
            row.line,
            "evidence",
            "a blocker of the safety scan quotes its evidence verbatim",
        );
    }
    is_found || !cited.is_empty()
}

fn cost((line, text): Line, rows: Option<&[Row]>, faults: &mut Violations) {
    static FORM: Pattern = Pattern::new(
        r"^description ~[0-9][0-9,.]*k? · body ~[0-9][0-9,.]*k? · support files ~[0-9][0-9,.]*k? · flagged waste ~([0-9][0-9,.]*)k? \(tokens ≈ bytes ÷ 4\)$",
    );
    let Some((_, [waste])) = FORM.captures(text).map(|it| it.extract()) else {
        let form = "**Token cost:** description ~N · body ~N · support files ~N · \
                    flagged waste ~N (tokens ≈ bytes ÷ 4)";
        return misshapen((line, text), form, faults);
    };
    let Some(rows) = rows else { return };
    if waste.contains(|digit| matches!(digit, '1'..='9')) {
        if rows.iter().all(|row| only_adds(row.fix)) {
            faults.add(
                line,
                "waste",
                "waste is flagged, yet no finding cuts anything",
            );
        }
    } else if let Some(row) = rows
        .iter()
        .find(|row| cut_in(row.fix) == Some(Cut::Ordered))
    {
        faults.add(
            line,
            "waste",
            format!("`{}` says to cut content, so the waste is not 0", row.id),
        );
    }
}
