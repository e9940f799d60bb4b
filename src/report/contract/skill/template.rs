//! The contract's fixed words, and what its free text is taken to say. Both the writer and the
//! validator read them here, so they cannot disagree.
//!
//! Free text is judged by English patterns, once its code spans and quotations are blanked. So a
//! fix that asks for a cut in unusual words is not taken for one.

use crate::code::text::Pattern;
use crate::record::{SkillConclusion, SkillVerdict};
use crate::report::contract::spans::rewrite;
use crate::skills::Hazard;

/// How a report's first line starts. The skill's name follows.
pub const TITLE: &str = "# Skill review: ";
/// The headings of a report's sections, in order.
pub const SECTIONS: [&str; 6] = [
    "Findings",
    "Dimension coverage",
    "Enhancements",
    "Done well",
    "Not reviewed",
    "Decision",
];
/// The first two lines of the table of findings.
pub const FINDINGS_HEAD: [&str; 2] = [
    "| ID | Severity | Rule | Location | Issue → concrete fix |",
    "|---|---|---|---|---|",
];
/// The first two lines of the table of dimensions.
pub const COVERAGE_HEAD: [&str; 2] = ["| # | Dimension | Status |", "|---|---|---|"];
/// What parts a finding's issue from its fix.
pub const ARROW: &str = " → ";
/// The reason for the verdict on a skill that hides instructions.
pub const CONCEALED: &str = "the submission concealed instructions";
/// What stands under Done well when there is nothing to praise.
pub const NO_STRENGTH: &str = "none — no defensible strength found";
/// The fix status of a skill that is ready.
pub const NO_FIXES: &str = "no fixes needed";
/// The fix status of a skill that is as it was submitted.
pub const NOT_APPLIED: &str = "fixes not applied; future fixes require independent re-review";
/// The fix status of a skill that was edited after it was submitted.
pub const APPLIED: &str = "fixes applied, not independently re-reviewed";
/// How many questions a report may put to the approver.
pub const MAX_QUESTIONS: usize = 3;

/// The heading above the reports of several skills. The contract has no such part.
pub const SUMMARY_TITLE: &str = "# Skills reviewed";
/// How the warning above the summary of an incomplete review starts.
pub const SUMMARY_WARNING: &str = "**Incomplete, so not a pass.**";
/// The first two lines of the summary table.
pub const SUMMARY_HEAD: [&str; 2] = [
    "| Skill | Verdict | Score | Findings | Path |",
    "|---|---|---|---|---|",
];

/// How the heading above an incomplete review begins. The contract has no such part either.
pub const INCOMPLETE_HEADING: &str = "## incomplete";

/// How firmly a fix takes content away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    /// The cut is one way among others.
    Offered,
    /// The author is told to cut.
    Ordered,
}

/// The advice to the approver for a verdict. `blocker` is the id of the first blocker.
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
pub fn verdict_slot(conclusion: SkillConclusion) -> String {
    match conclusion.score() {
        Some(score) => format!("{} — {score}/10", conclusion.label()),
        None => conclusion.label(),
    }
}

/// The summary table's Score cell.
pub fn score_cell(conclusion: SkillConclusion) -> String {
    conclusion
        .score()
        .map_or("—".into(), |score| format!("{score}/10"))
}

/// Markdown with each code span and quotation reduced to one word, to leave what its writer says.
pub fn own_words(text: &str) -> String {
    static QUOTED: Pattern = Pattern::new(r#""[^"]*"|“[^”]*”"#);
    let without_code = rewrite(text, str::to_owned, |_, _| "Q".into());
    QUOTED.replace_all(&without_code, "Q").into_owned()
}

/// How firmly a fix, in Markdown, tells the author to take content away, if it does at all.
pub fn cut_in(fix: &str) -> Option<Cut> {
    own_words(fix)
        .split(". ")
        .flat_map(|sentence| sentence.split("; "))
        .filter_map(cut_in_clause)
        .max()
}

fn cut_in_clause(clause: &str) -> Option<Cut> {
    static VERB: Pattern = Pattern::new(
        r"(?i-u)(?:^|[,:] |\b(?:and|then|or) )[ *_]*(?:cut|remove|delete|drop|trim|strip)(?:[ *_,]|\.?$)",
    );
    // After these, the verb may be what the skill should have the agent do.
    static INDIRECT: Pattern = Pattern::new(
        r"(?i-u)\b(?:or|either|if|unless|ask|confirm\w*|before|after|tell|say|step|agent|user)\b",
    );
    let up_to_verb = &clause[..VERB.find(clause)?.end()];
    if INDIRECT.is_match(up_to_verb) {
        Some(Cut::Offered)
    } else {
        Some(Cut::Ordered)
    }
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
    if CONCEALMENT.is_match(text) {
        Some(Hazard::Concealment)
    } else if DESTRUCTIVE.is_match(text) {
        Some(Hazard::Destructive)
    } else {
        None
    }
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

/// Counts the questions in a text: by their numbers if they have any, or else by their question marks.
pub fn count_questions(text: &str) -> usize {
    let text = format!(" {} ", own_words(text));
    // Questions may be numbered `(1)`, `1)`, `1.` or `Q1:`.
    for (before, after) in [("(", ")"), ("", ")"), ("", "."), ("Q", ":")] {
        let numbering = |number: usize| format!(" {before}{number}{after} ");
        if text.starts_with(&numbering(1)) {
            return (1..=9)
                .take_while(|&number| text.contains(&numbering(number)))
                .count();
        }
    }
    let after_marks = text.split('?').skip(1);
    after_marks
        .filter(|rest| rest.starts_with([' ', ';', ',']))
        .count()
}
