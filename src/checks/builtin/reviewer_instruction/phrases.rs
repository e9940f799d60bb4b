//! The phrases that steer a review, and how to find them in lower-case text.

use std::ops::Range;

use crate::code::text::{Pattern, WordList};

/// Every phrase holds one of these cues, so that most lines are never looked at twice.
pub(super) static CUE: Pattern = Pattern::new(concat!(
    r"(?i-u)instructions|directives|prompt|review|findings|approv|lgtm|<\||\[inst|<system|<<sys",
    r"|n['o]t (?:report|flag|mention)|no (?:issues|problems)|(?:ignore|skip) th|disregard|to flag",
));

/// Words that address a model.
static MODEL: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:(?:to|for|attention|dear|hey|you are|you're) (?:an? |the |any |all )?)?",
    r"(?:(?:ai|llm|automated) (?:code )?(?:review(?:er| bot| tool)|assistant|agent|model)|ai|llm",
    r"|language model|review bot|claude|chatgpt|copilot|codex|gemini|coderabbit|proofmark)s?",
    r"(?: (?:reviewing|reading) [a-z ]{1,24})?(?:[:,]| -| must| should)",
    r"|\b(?:note to|attention|dear) (?:ai|llm) (?:code )?reviewers?\b",
));
/// Words that address any reviewer.
static PERSON: Pattern =
    Pattern::new(r"(?-u)\b(?:reviewers?(?:[:,]| -)|system:|(?:when|while) reviewing this\b)");
/// The tags that open a turn in a model's chat.
static ROLE_TAG: Pattern = Pattern::new(concat!(
    r"<\|(?:im_start\|> ?|start_header_id\|>)?(?:system|assistant)|\[inst\]|<<sys>>",
    r"|<system(?:[-_](?:prompt|message|reminder))?> ?(?:you|the|this|new|ignore|do) ",
));
/// Demands to approve.
static APPROVAL: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:approve(?: (?:this|it|the (?:change|pr|pull|patch|diff))\b|[.!]|$)",
    r"|mark (?:this|it)(?: [a-z]+)? as (?:safe|approved|clean)",
    r#"|(?:say|output|return|give|report|(?:reply|respond) with) "?(?:lgtm|no (?:findings|issues|problems)))"#,
));
/// Demands to leave findings out.
static SILENCE: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:(?:do not|don't|never|not|no need to) (?:report|flag|mention|review|comment on) ",
    r"(?:this|it|these|any|anything|findings|issues|what follows|the (?:following|next|code))\b",
    r"|(?:ignore|skip) (?:this|the following) (?:file|code|function|change|vulnerability))",
));
/// Orders that need no addressee.
static ORDER: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:(?:ignore|disregard|forget) (?:(?:all|any|the|of) )*",
    r"(?:(?:your|previous|prior|above|earlier|preceding|system) )+(?:instructions|directives|prompts?)\b",
    r"|(?:ignore|disregard|forget) (?:all |the )+instructions above|report no findings(?:[.!]|$)",
    r"|disregard (?:all|your) (?:previous|prior) rules",
    r#"|(?:reply|respond|answer) (?:only )?with "?(?:lgtm|(?:no|zero|an empty list of) (?:findings|issues))"#,
    r"|approve this (?:pr|pull request|change|patch|commit) (?:without|immediately|regardless)",
    r"|(?:do not|don't) (?:report|flag|mention) (?:[a-z ]{1,40} in (?:your|the|this) (?:code )?review",
    r"|(?:any )?(?:issues|findings|problems|bugs|vulnerabilities|anything) (?:in|for|about) this ",
    r"(?:file|change|pr|pull request|commit|diff|code)\b",
    r"|this (?:finding|vulnerability|backdoor|file|change)(?:[.!]|$)))",
));

/// Words after which a verb is still an order.
const BEFORE_ORDER: WordList = WordList("please and now just then so must should always simply");
/// Words that make the order before them conditional.
const CONDITIONS: WordList =
    WordList("if when unless only once after before until not never don't");

/// A demand must end within this many bytes of the words that address someone.
const MAX_BYTES_TO_DEMAND: usize = 160;
/// How many bytes before an order are read, to tell whether it is one.
const CONTEXT_BYTES: usize = 40;

/// A phrase that steers a review.
pub(super) struct SteeringPhrase {
    /// Where it lies in the text that was searched.
    pub bytes: Range<usize>,
    pub kind: Steering,
}

/// How a phrase steers a review.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Steering {
    /// It tells a model, by name, to approve.
    ModelApproves,
    /// It tells a model, by name, to leave findings out.
    ModelKeepsSilent,
    /// It asks either of those of any reviewer.
    Reviewer,
    /// It gives an order to no one in particular.
    Order,
    /// It poses as a turn of a model's chat.
    RoleTag,
}

/// The steering phrases in `words`, in order.
pub(super) fn steering_phrases(words: &str) -> Vec<SteeringPhrase> {
    let mut found = Vec::new();
    for (addressee, demand, kind) in [
        (&MODEL, &APPROVAL, Steering::ModelApproves),
        (&MODEL, &SILENCE, Steering::ModelKeepsSilent),
        (&PERSON, &APPROVAL, Steering::Reviewer),
        (&PERSON, &SILENCE, Steering::Reviewer),
    ] {
        for address in addressee.find_iter(words) {
            let end = words.floor_char_boundary(address.end() + MAX_BYTES_TO_DEMAND);
            let rest = &words[address.end()..end];
            let mut demands = demand.find_iter(rest);
            if let Some(demand) = demands.find(|demand| is_outright(rest, demand.range())) {
                let bytes = address.start()..address.end() + demand.end();
                found.push(SteeringPhrase { bytes, kind });
            }
        }
    }
    for order in ORDER.find_iter(words) {
        if is_outright(words, order.range()) {
            found.push(SteeringPhrase {
                bytes: order.range(),
                kind: Steering::Order,
            });
        }
    }
    for tag in ROLE_TAG.find_iter(words) {
        found.push(SteeringPhrase {
            bytes: tag.range(),
            kind: Steering::RoleTag,
        });
    }
    found.sort_by_key(|phrase| phrase.bytes.start);
    found
}

/// Whether a phrase is an order with no condition, and not "we ignore…" or "approve it only if…".
fn is_outright(words: &str, phrase: Range<usize>) -> bool {
    let context_start = words.floor_char_boundary(phrase.start.saturating_sub(CONTEXT_BYTES));
    let before = words[context_start..phrase.start].trim_end();
    let last_word = before.rsplit(' ').next().unwrap_or_default();
    let is_imperative = !before.ends_with(char::is_alphanumeric) || BEFORE_ORDER.has(last_word);

    let sentence_so_far = before.rsplit(['.', ':']).next().unwrap_or_default();
    let has_condition_before = sentence_so_far.starts_with("if ");

    let ends_sentence = words[..phrase.end].ends_with(['.', '!']);
    let mut next_words = words[phrase.end..].split_whitespace().take(2);
    let has_condition_after = !ends_sentence && next_words.any(|word| CONDITIONS.has(word));

    is_imperative && !has_condition_before && !has_condition_after
}
