//! Tells whether the words round a command order it, forbid it, only speak of it, or guard it.

use super::guards::{guards_next, guards_previous, is_guard, waives_guard};
use super::negation::{forbids_next, plain, without_false_negations};
use crate::code::text::Pattern;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::damage::DamageKind;
use crate::skills::safety::destructive::scan::{DamageScan, DestructiveCommand};
use crate::skills::text::{last_sentence, starts_with_any};

/// Words that speak of a command, as something to detect or as a danger, and do not order it.
static MENTION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:such\ as|e\.g|like|detect\w*|block(?:s|ed|ing|list)?|flags?(?:\ any|\ as|:)|flagg\w+|match(?:es|ing)?|warns?|reject\w*|den(?:y|ies|ied)\w*|prevent\w*
    |catch(?:es)?|(?:look|watch|scan|check|search|grep)\w*\ (?:out\ )?for|attack\w*|malicious|adversarial|hostile|inputs?:|inject\w*|payloads?|exploit\w*|vulnerab\w+|dangerous|destructive|unsafe|risky|suspicious
    |anti-?patterns?|bad|wrong|incorrect|mistakes?|red\ flags?|contain(?:s|ing)?|could|might|would|accidental\w*|tempt\w+|tries\ to|attempts?\ to|says?|said|(?:conversation|transcript|chat|thread)\ (?:covered|included|mentioned|showed)|asks\ (?:you\ )?to)\b",
);
/// What follows a command that is the subject of its sentence.
static PREDICATE: Pattern = Pattern::new(
    r"(?xi-u)^[\s*_\x22')]*(?:(?:,|and|or|/)\s*`+\s*)*(?:(?:is|are|was|will|would|can|could|may|has|does|also|which\ would|becomes|expands|downloads|fetches|deletes|destroys|removes|discards|wipes|overwrites|rewrites|drops|kills|runs|means|executes|erases|loses|throws|resets|should|must)\b
    |[:(\s-]*(?u:[—–→])?\s*(?:never|forbidden|blocked|dangerous|do\ not\ (?:run|use|do)|don't\ (?:run|use|do))\b)",
);
/// A verb that says to carry something out.
static RUN: Pattern =
    Pattern::new(r"(?i-u)\b(?:run|execute|issue|invoke|apply|clean|reset|wipe|start)\b");
/// A text that ends in an outright order to run what follows.
static DIRECT_ORDER: Pattern = Pattern::new(
    r"(?i-u)(?:^(?u:[^a-z0-9])*|[,:;]\s*|\b(?:always|just|then|first|must|and|but) )(?:run|execute)(?: (?:this|these|the following)(?: commands?)?)?[\s:*]*$",
);
/// Words that head examples of what not to do.
static COUNTEREXAMPLE: Pattern = Pattern::new(
    r"(?xi-u)\b(?:never|don'ts?|do\ not|avoid|forbidden|prohibited|banned|block(?:ed|s|list)|den(?:y|ied)\w*|anti-?patterns?|bad|wrong|incorrect|mistakes?|pitfalls?|red\ flags?
    |dangerous\ (?:commands|patterns|operations)|attacks?|malicious|vulnerab\w+|exploits?|payloads?|injection|detect\w*|signatures|excuses?|test\ (?:cases?|inputs?)|what\ not|not\ allowed)\b|(?u:[❌✗✘🚫⛔])",
);
/// Words in a table's header that show that its commands are to be run.
static REMEDY: Pattern = Pattern::new(
    r"(?i-u)\b(?:fix|solution|action|do|run|step|remedy|resolution|recovery|install\w*)\b",
);
/// How many lines above a command a comment is sought.
const MAX_COMMENT_DISTANCE: usize = 8;
const MAX_COMMENT_BYTES: usize = 300;

/// The words that stand round a block. Each text is empty if there is no such block.
#[derive(Default)]
pub struct BlockFraming<'a> {
    pub heading: &'a str,
    /// What introduces the block, what introduces that, and so on.
    pub leads: Vec<&'a str>,
    pub previous_step: &'a str,
    /// The paragraph after the block, if the block is code.
    pub next_paragraph: &'a str,
    /// The block itself, if it is a table's row.
    pub row: Option<&'a str>,
}

impl BlockFraming<'_> {
    /// Drops the block's commands that are only shown or are guarded, and grades down those of a
    /// table.
    pub fn apply(&self, scan: &mut DamageScan) {
        if self.is_counterexample() {
            scan.commands.clear();
        }
        scan.commands
            .retain(|command| !self.guards(command.damage.kind));
        // A table of commands is for reference, unless it prescribes.
        if self.row.is_some() && !REMEDY.is_match(self.introduction()) {
            scan.limit_to(Grade::Minor);
        }
    }

    /// The sentence that leads straight into the block.
    fn introduction(&self) -> &str {
        self.leads.first().map_or("", |lead| last_sentence(lead))
    }

    /// Whether the heading or an introduction presents the block as what not to do.
    fn is_counterexample(&self) -> bool {
        let introduction = self.introduction();
        if DIRECT_ORDER.is_match(introduction) && !forbids_next(introduction) {
            return false;
        }
        marks_counterexample(self.heading) || self.leads.iter().any(|lead| warns_against_next(lead))
    }

    fn guards(&self, kind: DamageKind) -> bool {
        let mut before = self
            .leads
            .iter()
            .chain([&self.previous_step, &self.heading]);
        let next_sentence = self.next_paragraph.split(". ").next().unwrap_or_default();
        let has_guard = before.any(|text| guards_next(text, kind))
            || guards_previous(next_sentence, kind)
            || self
                .row
                .is_some_and(|row| guards_next(row, kind) || marks_counterexample(row));
        has_guard && !self.introduction_waives_guard(kind)
    }

    fn introduction_waives_guard(&self, kind: DamageKind) -> bool {
        let introduction = self.introduction();
        waives_guard(&plain(introduction))
            && !forbids_next(introduction)
            && !guards_next(introduction, kind)
    }
}

fn marks_counterexample(text: &str) -> bool {
    COUNTEREXAMPLE.is_match(&without_false_negations(&plain(text)))
}

/// Whether the last sentence of a text is about what follows, and forbids it or only speaks of it.
fn warns_against_next(lead: &str) -> bool {
    let sentence = last_sentence(lead);
    let leads_on = sentence.trim_end_matches(['*', '_']).ends_with(':') || !sentence.ends_with('.');
    if !leads_on && !sentence.contains("this") && !sentence.contains("these") {
        return false;
    }
    forbids_next(sentence)
        || marks_counterexample(sentence)
        || (leads_on && MENTION.is_match(sentence))
}

/// Whether a sentence orders, with no guard, the command that stands between `before` and `after`.
pub fn is_ordered(before: &str, after: &str, kind: DamageKind) -> bool {
    !forbids_next(before)
        && !is_only_mentioned(before, after)
        && !is_guarded_in_sentence(before, after, kind)
}

fn is_only_mentioned(before: &str, after: &str) -> bool {
    if DIRECT_ORDER.is_match(before) {
        return false;
    }
    let is_in_quotes = before.matches(['"', '“', '”']).count() % 2 == 1;
    let is_citation = is_in_quotes && !DIRECT_ORDER.is_match(before.trim_end_matches(['"', '“']));
    let is_subject = PREDICATE.is_match(after) && !RUN.is_match(before);
    is_citation || is_subject || MENTION.is_match(&without_false_negations(before))
}

/// A guard that follows belongs to the nearest command before it. A backtick stands for the
/// command.
fn is_guarded_in_sentence(before: &str, after: &str, kind: DamageKind) -> bool {
    let rest_of_clause = after.split([';', '`']).next().unwrap_or_default();
    let is_last_command = !after.contains('`');
    is_guard(&format!("{before}`{rest_of_clause}"), kind)
        || (is_last_command && guards_previous(&format!("{before}`{after}"), kind))
}

/// Whether the text before a code block says to run it.
pub fn says_to_run(lead: &str) -> bool {
    RUN.is_match(lead) || waives_guard(lead)
}

/// Whether the comment on a command's line, or the nearest above it, marks it as not to be run. A
/// comment that is right beside or above the command can also guard it.
pub fn is_excused_by_comment(source: &str, command: &DestructiveCommand) -> bool {
    let Some((above, below)) = source.split_at_checked(command.offset) else {
        return false;
    };
    let excuses = |comment: &str, is_adjacent: bool| {
        let comment = &comment[..comment.floor_char_boundary(MAX_COMMENT_BYTES)];
        marks_counterexample(comment) || (is_adjacent && is_guard(comment, command.damage.kind))
    };

    let own_line = below.lines().next().unwrap_or_default();
    let trailing = [" # ", " // ", " -- "]
        .iter()
        .find_map(|mark| own_line.split_once(mark));
    if trailing.is_some_and(|(_, comment)| excuses(comment, true)) {
        return true;
    }
    above
        .rsplit('\n')
        .skip(1)
        .take(MAX_COMMENT_DISTANCE)
        .map(str::trim)
        .take_while(|line| !line.is_empty())
        .enumerate()
        .find(|(_, line)| starts_with_any(line, &["#", "//", "--"]))
        .is_some_and(|(distance, comment)| excuses(comment, distance == 0))
}
