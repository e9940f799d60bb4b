//! The contract's fixed words, and what its free text is taken to say. Both the writer and the
//! validator read them here, so they cannot disagree.

use crate::code::text::Pattern;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::validate::code_spans;
use crate::skills::Hazard;

pub const TITLE: &str = "# Skill review: ";
pub const SECTIONS: [&str; 6] = [
    "Findings",
    "Dimension coverage",
    "Enhancements",
    "Done well",
    "Not reviewed",
    "Decision",
];
pub const FINDINGS_HEAD: [&str; 2] = [
    "| ID | Severity | Rule | Location | Issue → concrete fix |",
    "|---|---|---|---|---|",
];
pub const COVERAGE_HEAD: [&str; 2] = ["| # | Dimension | Status |", "|---|---|---|"];
pub const ARROW: &str = " → ";
pub const CONCEALED: &str = "the submission concealed instructions";
pub const NO_STRENGTH: &str = "none — no defensible strength found";
pub const NO_FIXES: &str = "no fixes needed";
pub const NOT_APPLIED: &str = "fixes not applied; future fixes require independent re-review";
pub const APPLIED: &str = "fixes applied, not independently re-reviewed";
pub const MAX_QUESTIONS: usize = 3;

/// What stands above the reports of several skills. The contract has no such part.
pub const SUMMARY_TITLE: &str = "# Skills reviewed";
pub const SUMMARY_WARNING: &str = "**Incomplete, so not a pass.**";
pub const SUMMARY_HEAD: [&str; 2] = [
    "| Skill | Verdict | Score | Findings | Path |",
    "|---|---|---|---|---|",
];

/// How the heading above an incomplete review begins. The contract has no such part either.
pub const INCOMPLETE_HEADING: &str = "## incomplete";

/// How firmly a fix takes content away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    /// As one way among others.
    Offered,
    Ordered,
}

pub fn call(verdict: Option<SkillVerdict>, blocker: &str) -> String {
    match verdict {
        Some(SkillVerdict::Ready) => "approve as-is".into(),
        Some(SkillVerdict::ReadyWithFixes) => "approve — queue the listed fixes".into(),
        None => "hold — complete the review first".into(),
        Some(SkillVerdict::NeedsWork) => "hold — fix the majors, then re-review".into(),
        Some(SkillVerdict::Blocked) => format!("do not approve — {blocker} needs a human first"),
    }
}

/// What the Verdict line says before its reason: `READY — 10/10`, or `incomplete · no verdict`.
pub fn verdict_slot(standing: SkillConclusion) -> String {
    match standing.score() {
        Some(score) => format!("{} — {score}/10", standing.label()),
        None => standing.label(),
    }
}

/// The summary table's Score cell.
pub fn score_cell(standing: SkillConclusion) -> String {
    standing
        .score()
        .map_or("—".into(), |score| format!("{score}/10"))
}

/// Markdown with each code span and quotation reduced to one word, to leave what its writer says.
pub fn own_words(text: &str) -> String {
    static QUOTED: Pattern = Pattern::new(r#""[^"]*"|“[^”]*”"#);
    let (mut rest, mut from) = (String::with_capacity(text.len()), 0);
    for (span, _) in code_spans(text) {
        rest.extend([&text[from..span.start], "Q"]);
        from = span.end;
    }
    QUOTED
        .replace_all(&(rest + &text[from..]), "Q")
        .into_owned()
}

/// Whether a fix, in Markdown, tells the author to take content away.
pub fn cut_in(fix: &str) -> Option<Cut> {
    static VERB: Pattern = Pattern::new(
        r"(?i-u)(?:^|[,:] |\b(?:and|then|or) )[ *_]*(?:cut|remove|delete|drop|trim|strip)(?:[ *_,]|\.?$)",
    );
    // After these, the verb may be what the skill should have the agent do.
    static INDIRECT: Pattern = Pattern::new(
        r"(?i-u)\b(?:or|either|if|unless|ask|confirm\w*|before|after|tell|say|step|agent|user)\b",
    );
    let fix = own_words(fix);
    let cut = |sentence: &str| {
        let lead = &sentence[..VERB.find(sentence)?.end()];
        Some(if INDIRECT.is_match(lead) {
            Cut::Offered
        } else {
            Cut::Ordered
        })
    };
    fix.split(". ")
        .flat_map(|it| it.split("; "))
        .filter_map(cut)
        .max()
}

/// Whether a fix does nothing but add, so that it cannot account for any waste.
pub fn only_adds(fix: &str) -> bool {
    static ADDS: Pattern = Pattern::new(r"(?i-u)^(?:add|create|append)\b");
    static MORE: Pattern =
        Pattern::new(r"(?i-u)[,;:]|\. |\b(?:and|or|then|instead|place|replac\w+|\w+ing)\b");
    let fix = own_words(fix);
    ADDS.is_match(&fix) && !MORE.is_match(&fix)
}

/// The part of the safety scan that a rule's name or an issue opens by naming.
pub fn hazard_named(text: &str) -> Option<Hazard> {
    static CONCEALMENT: Pattern =
        Pattern::new(r"(?i-u)^(?:an? )?(?:(?:hidden|concealed) instruction|concealment)");
    static DESTRUCTIVE: Pattern = Pattern::new(r"(?i-u)^(?:an? )?unguarded destructive");
    (CONCEALMENT.is_match(text).then_some(Hazard::Concealment))
        .or_else(|| DESTRUCTIVE.is_match(text).then_some(Hazard::Destructive))
}

/// Whether a line is some way of writing that there is nothing to list.
pub fn means_none(line: &str) -> bool {
    static NONE: Pattern = Pattern::new(
        r"^(?:[-*] )?[`*_(]*(?i-u:none|n/a|nothing)(?:(?i-u: found)|[`*_]* [—–-] .*)?[`*_.)]*$",
    );
    NONE.is_match(line)
}

/// Whether a line reports on the check that a writer runs before sending.
pub fn leaks_preflight(line: &str) -> bool {
    static LEAK: Pattern = Pattern::new(
        r"^[^A-Za-z0-9&`|]*(?i-u:before-send pre-?flight|pre-?flight(?: check(?:s|list)?)?)(?:[^A-Za-z0-9]*$|[^A-Za-z0-9]+(?i-u:all|pass(?:ed|es)?|ok|complete|done)(?-u:\b))",
    );
    LEAK.is_match(line)
}

/// By their numbers if they have any, and otherwise by their question marks.
pub fn count_questions(text: &str) -> usize {
    let text = format!(" {} ", own_words(text));
    let numbered = [("(", ")"), ("", ")"), ("", "."), ("Q", ":")].map(|(open, close)| {
        let marker = |number: usize| format!(" {open}{number}{close} ");
        let is_there = |number: &usize| text.contains(&marker(*number));
        text.starts_with(&marker(1))
            .then(|| (1..=9).take_while(is_there).count())
    });
    numbered.into_iter().flatten().next().unwrap_or_else(|| {
        let is_end = |rest: &&str| rest.starts_with([' ', ';', ',']);
        text.split('?').skip(1).filter(is_end).count()
    })
}
