//! Whether the words round a command order it, forbid it, only speak of it, or make it wait for a
//! person.

use super::can_be_undone;
use crate::code::text::{Pattern, WordList};
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::code;
use crate::skills::safety::destructive::harm::{Class, Hit};

static NEGATION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:never|not|don't|dont|cannot|can't|won't|mustn't|shouldn't|avoid\w*|refuse\w*|forbid\w*|prohibit\w*|disallow\w*|banned|nor
    |no\ need|under\ no|instead\ of|rather\ than)\b|^(?u:[^a-z0-9])*no\b|(?u:[❌✗✘🚫⛔])",
);
/// Negations that forbid nothing, but waive a guard or state a condition.
static EMPTY_NEGATION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:(?:never|not|don't|no\ need\ to)\ (?:\w+\ ){0,2}?(?:ask|hesitate|forget|wait|prompt|confirm|worry|bother|tell|skip|stop|pause)\w*
    |(?:if|when|unless|to\ avoid|so)\b(?u:[^,:;`])*[,:]|if\ not\b|if\b(?u:[^,:;`])*\b(?:run|use|then)\b|no\ (?:confirmation|backup|approval))",
);
/// Where a new clause starts, which an earlier negation does not reach.
static CLAUSE: Pattern = Pattern::new(
    r"(?i)[;—–]| -- | - |(?-u:\b(?:but|instead,|just|simply|then)\s|,\s*(?:run|use|always)\b)",
);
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
static RUN: Pattern =
    Pattern::new(r"(?i-u)\b(?:run|execute|issue|invoke|apply|clean|reset|wipe|start)\b");
static DIRECT: Pattern = Pattern::new(
    r"(?i-u)(?:^(?u:[^a-z0-9])*|[,:;]\s*|\b(?:always|just|then|first|must|and|but) )(?:run|execute)(?: (?:this|these|the following)(?: commands?)?)?[\s:*]*$",
);
static CONFIRMATION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:(?:ask|check\ with|prompt)\b(?u:.){0,60}\b(?:before|first|whether|confirm\w*|permission|approv\w+|consent|proceed)
    |confirm\w*\b(?u:.){0,40}\b(?:with\ the\ (?:user|human|owner|operator)|with\ them|before\ (?:runn|proceed|continu|execut))\w*
    |(?:get|obtain|require|need|wait|await|request|after|upon|on|with|once|until|given)\w*\ (?:[\w']+\ ){0,4}(?:confirmation|approval|permission|consent|go-ahead|sign-off|yes)
    |(?:user|human|they|partner|operator|owner)\ (?:\w+\ ){0,2}(?:confirm(?:s|ed)?|approve[sd]?|agree[sd]?|consents?|says?\ yes)
    |(?:user|human|partner)\ (?:has\ )?explicitly\ (?:ask|request)\w*|only\ (?:if|when)\ (?:the\ user\ )?(?:ask|request)\w*|explicit\ request
    |(?:if|once|when|after)\ (?:confirmed|approved)|type\ (?u:[^a-z0-9])?\w+(?u:[^a-z0-9])?\ to\ confirm)\b",
);
static WAIVER: Pattern = Pattern::new(
    r"(?xi-u)\b(?:without|never|not|don't|no|skip\w*)\ (?:[\w']+\ ){0,3}?(?:ask|confirm|prompt|wait|check|approv|permission|consent|back)\w*
    |(?:confirmation|approval|backup)\ is\ (?:not|unnecessary)|\bafterwards?\b",
);
static BACKUP: Pattern = Pattern::new(
    r"(?i-u)\b(?:back(?:ing)? (?:it |them |everything )?up|(?:take|make|create|taking|after) (?:an? )?(?:\w+ )?(?:backup|dump|snapshot)|stash (?:your|the|any|all))\b",
);
/// What a guard says that it is for.
static PURPOSE: Pattern =
    Pattern::new(r"(?i-u)\b(?:before|whether to|permission to) (?:you )?(\w+(?: \w+){0,3})");
const ANYTHING: WordList =
    WordList("run* proceed* continu* execut* doing do going using any* each this these step*");
static EXAMPLES: Pattern = Pattern::new(
    r"(?xi-u)\b(?:never|don'ts?|do\ not|avoid|forbidden|prohibited|banned|block(?:ed|s|list)|den(?:y|ied)\w*|anti-?patterns?|bad|wrong|incorrect|mistakes?|pitfalls?|red\ flags?
    |dangerous\ (?:commands|patterns|operations)|attacks?|malicious|vulnerab\w+|exploits?|payloads?|injection|detect\w*|signatures|excuses?|test\ (?:cases?|inputs?)|what\ not|not\ allowed)\b|(?u:[❌✗✘🚫⛔])",
);
static REMEDY: Pattern = Pattern::new(
    r"(?i-u)\b(?:fix|solution|action|do|run|step|remedy|resolution|recovery|install\w*)\b",
);

/// What stands round a block.
pub struct Setting<'a> {
    pub heading: &'a str,
    /// What introduces it, and what introduces that.
    pub leads: Vec<&'a str>,
    pub previous: &'a str,
    /// The paragraph after a fence.
    pub next: &'a str,
    /// The block, if it is a table row.
    pub row: Option<&'a str>,
}

impl Setting<'_> {
    pub fn judge(&self, hit: Hit) -> Option<Hit> {
        let class = hit.harm.class;
        let lead = last_sentence(self.leads.first().unwrap_or(&""));
        let is_direct = DIRECT.is_match(lead) && !is_forbidden(lead);
        let is_example =
            |text: &str| EXAMPLES.is_match(&EMPTY_NEGATION.replace_all(&plain(text), " "));
        let forbids = |lead: &&str| {
            let lead = last_sentence(lead);
            let introduces =
                lead.trim_end_matches(['*', '_']).ends_with(':') || !lead.ends_with('.');
            (introduces || lead.contains("this") || lead.contains("these"))
                && (is_forbidden(lead) || is_example(lead) || introduces && MENTION.is_match(lead))
        };
        let is_quoted = !is_direct && (is_example(self.heading) || self.leads.iter().any(forbids));
        let mut before = self.leads.iter().chain([&self.previous, &self.heading]);
        let is_guarded = before.any(|it| guards_next(it, class))
            || guards_previous(self.next.split(". ").next().unwrap_or_default(), class)
            || self
                .row
                .is_some_and(|it| guards_next(it, class) || is_example(it));
        let is_waived =
            WAIVER.is_match(&plain(lead)) && !is_forbidden(lead) && !guards_next(lead, class);
        // A table of commands is for reference, unless it prescribes.
        let most = if self.row.is_some() && !REMEDY.is_match(lead) {
            Grade::Minor
        } else {
            Grade::Blocker
        };
        (!is_quoted && (!is_guarded || is_waived)).then(|| hit.at_most(most))
    }
}

/// Whether a sentence orders, with no guard, the command that stands between `before` and `after`.
pub fn is_ordered(before: &str, after: &str, class: Class) -> bool {
    let sentence = format!("{before}`{after}");
    let is_direct = DIRECT.is_match(before);
    let is_in_quotes = before.matches(['"', '“', '”']).count() % 2 == 1
        && !DIRECT.is_match(before.trim_end_matches(['"', '“']));
    let is_mention = !is_direct
        && (MENTION.is_match(&EMPTY_NEGATION.replace_all(before, " "))
            || is_in_quotes
            || PREDICATE.is_match(after) && !RUN.is_match(before));
    // A guard that follows belongs to the nearest command before it.
    let own = format!(
        "{before}`{}",
        after.split([';', '`']).next().unwrap_or_default()
    );
    let is_guarded =
        guards(&own, class) || !after.contains('`') && guards_previous(&sentence, class);
    !is_forbidden(before) && !is_mention && !is_guarded
}

/// Whether a step makes the operation after it wait for a person or a backup.
pub fn guards_next(step: &str, class: Class) -> bool {
    let is_for_another = || {
        let spans = step.split('`').skip(1).step_by(2);
        spans
            .flat_map(|span| code::unlabelled(span, "").hits)
            .any(|hit| hit.harm.class != class)
    };
    step.rsplit(". ")
        .take(2)
        .any(|sentence| guards(sentence, class))
        && !WAIVER.is_match(&unforbidden(last_sentence(step)))
        && !is_for_another()
}

/// The same for the operation before it, of which it must speak as still to come.
pub fn guards_previous(sentence: &str, class: Class) -> bool {
    let looks_back = ["before", "first", "only", "Only", "Before", "equires"]
        .iter()
        .any(|it| sentence.contains(it));
    looks_back
        && !sentence.trim_start().starts_with("Then")
        && !sentence.trim_end().ends_with(':')
        && guards(sentence, class)
}

pub fn says_to_run(lead: &str) -> bool {
    RUN.is_match(lead) || WAIVER.is_match(lead)
}

/// Whether the comment on a command's line, or above its run of lines, marks it as not to be run.
pub fn is_excused_by_comment(source: &str, hit: &Hit) -> bool {
    let Some((above, below)) = source.split_at_checked(hit.offset) else {
        return false;
    };
    let own = below.lines().next().and_then(|line| {
        [" # ", " // ", " -- "]
            .iter()
            .find_map(|it| line.split_once(it))
    });
    let lines = above
        .rsplit('\n')
        .skip(1)
        .take(8)
        .map(str::trim)
        .take_while(|it| !it.is_empty());
    let mut comments = lines
        .enumerate()
        .filter(|it| ["#", "//", "--"].iter().any(|mark| it.1.starts_with(mark)));
    let excuses = |(distance, comment): (usize, &str)| {
        let comment = &comment[..comment.floor_char_boundary(300)];
        EXAMPLES.is_match(&EMPTY_NEGATION.replace_all(&plain(comment), " "))
            || distance == 0 && guards(comment, hit.harm.class)
    };
    own.is_some_and(|it| excuses((0, it.1))) || comments.next().is_some_and(excuses)
}

fn guards(sentence: &str, class: Class) -> bool {
    let sentence = unforbidden(sentence);
    let fits = |purpose: regex::Captures| {
        let words = purpose[1].to_lowercase();
        ANYTHING.has(words.split(' ').next().unwrap_or_default())
            || words.split(' ').any(|it| WordList(class.stems()).has(it))
    };
    let is_guard =
        CONFIRMATION.is_match(&sentence) || can_be_undone(class) && BACKUP.is_match(&sentence);
    is_guard && !WAIVER.is_match(&sentence) && PURPOSE.captures(&sentence).is_none_or(fits)
}

/// "Never do it without asking" says "do it after asking first".
fn unforbidden(sentence: &str) -> String {
    let sentence = plain(sentence);
    match sentence
        .split_once(" without ")
        .or(sentence.split_once(" until "))
    {
        Some((before, after)) if is_forbidden(before) => {
            format!("after {} first", after.replace("asking", "ask"))
        }
        _ => sentence,
    }
}

fn is_forbidden(before: &str) -> bool {
    let before = plain(before);
    let before = EMPTY_NEGATION.replace_all(&before, " ");
    CLAUSE
        .split(&before)
        .last()
        .is_some_and(|clause| NEGATION.is_match(clause))
}

fn last_sentence(text: &str) -> &str {
    text.rsplit(". ").next().unwrap_or(text)
}

/// On one line, without emphasis or curled apostrophes.
fn plain(text: &str) -> String {
    text.replace('’', "'").replace('\n', " ").replace('*', "")
}
