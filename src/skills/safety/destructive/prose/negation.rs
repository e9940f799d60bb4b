//! Tells whether English words forbid what follows them.

use std::borrow::Cow;

use crate::code::text::Pattern;

static NEGATION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:never|not|don't|dont|cannot|can't|won't|mustn't|shouldn't|avoid\w*|refuse\w*|forbid\w*|prohibit\w*|disallow\w*|banned|nor
    |no\ need|under\ no|instead\ of|rather\ than)\b|^(?u:[^a-z0-9])*no\b|(?u:[❌✗✘🚫⛔])",
);
/// Negations that forbid nothing, but waive a guard or state a condition.
static FALSE_NEGATION: Pattern = Pattern::new(
    r"(?xi-u)\b(?:(?:never|not|don't|no\ need\ to)\ (?:\w+\ ){0,2}?(?:ask|hesitate|forget|wait|prompt|confirm|worry|bother|tell|skip|stop|pause)\w*
    |(?:if|when|unless|to\ avoid|so)\b(?u:[^,:;`])*[,:]|if\ not\b|if\b(?u:[^,:;`])*\b(?:run|use|then)\b|no\ (?:confirmation|backup|approval))",
);
/// Where a new clause starts, which an earlier negation does not reach.
static CLAUSE_START: Pattern = Pattern::new(
    r"(?i)[;—–]| -- | - |(?-u:\b(?:but|instead,|just|simply|then)\s|,\s*(?:run|use|always)\b)",
);

/// Whether the last clause of a text forbids what comes after it.
pub fn forbids_next(before: &str) -> bool {
    let before = plain(before);
    let before = without_false_negations(&before);
    let last_clause = CLAUSE_START.split(&before).last();
    last_clause.is_some_and(|clause| NEGATION.is_match(clause))
}

/// The text without such words as "don't hesitate" and "if not", which forbid nothing.
pub fn without_false_negations(text: &str) -> Cow<'_, str> {
    FALSE_NEGATION.replace_all(text, " ")
}

/// The text on one line, without emphasis or curled apostrophes.
pub fn plain(text: &str) -> String {
    text.replace('’', "'").replace('\n', " ").replace('*', "")
}
