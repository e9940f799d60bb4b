//! What the headings of a rules file say about the text below them, and what a bullet says itself.

use super::markdown::plain_words;
use super::row::RuleKind;
use super::score::Priority;
use crate::code::text::WordList;

/// What a heading, together with those above it, says about the text below.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RulesSection {
    pub level: usize,
    /// The kind of its bullets, and of its rows that name none. Without one, a bullet is guidance.
    pub kind: Option<RuleKind>,
    /// The priority of its rules that name none.
    pub priority: Option<Priority>,
    /// Whether its text says what P0 to P2 mean.
    pub defines_severities: bool,
}

impl RulesSection {
    /// The section that a heading opens within this one.
    pub fn subsection(self, level: usize, title: &str) -> Self {
        let title = plain_words(title);
        let kind = match (announces_flag(&title), announces_leave_alone(&title)) {
            // A heading over both kinds says nothing of either.
            (true, true) => None,
            (true, false) => Some(RuleKind::Flag),
            (false, true) => Some(RuleKind::LeaveAlone),
            (false, false) => self.kind,
        };
        Self {
            level,
            kind,
            priority: first_priority(&title).or(self.priority),
            defines_severities: self.defines_severities || title.starts_with("severit"),
        }
    }
}

/// Whether a title's first telling word is "flag", as in "What to flag" but not in "Feature flags".
fn announces_flag(title: &str) -> bool {
    const BEFORE_FLAG: WordList = WordList("always must please things what to p0 p1 p2");
    let is_filler = |word: &str| BEFORE_FLAG.has_any_case(word) || word.parse::<u32>().is_ok();
    let first = title.split(' ').find(|word| !is_filler(word));
    matches!(first, Some("flag" | "flags"))
}

fn announces_leave_alone(title: &str) -> bool {
    // As plain words, "don't flag" is "don t flag".
    const PHRASES: [&str; 5] = [
        "leave alone",
        "not flag",
        "not to flag",
        "n t flag",
        "never flag",
    ];
    PHRASES.iter().any(|phrase| title.contains(phrase))
}

/// Finds the priority that a bullet opens with or has in bold. Returns it, and the bullet's text
/// without such an opening.
pub(super) fn split_priority(bullet: &str) -> (Option<Priority>, &str) {
    if let Some((priority, rest)) = opening_priority(bullet) {
        return (Some(priority), rest);
    }
    let mut bold_parts = bullet.split("**").skip(1).step_by(2);
    let priority = bold_parts.find_map(|bold| first_priority(&plain_words(bold)));
    (priority, bullet)
}

/// Reads an opening such as `**P2**:`, `[P2]` or `P2:`. In "P2 findings are…" it is only a word.
fn opening_priority(bullet: &str) -> Option<(Priority, &str)> {
    let unmarked = bullet.trim_start_matches(['*', '_', '[', '(']);
    let (word, rest) = unmarked.split_at_checked("P0".len())?;
    let is_set_off = unmarked != bullet || !rest.starts_with(' ');
    if !is_set_off || rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    let is_decoration = |mark: char| "*_[]():.-–—".contains(mark) || mark.is_whitespace();
    Some((priority_of(word)?, rest.trim_start_matches(is_decoration)))
}

fn first_priority(words: &str) -> Option<Priority> {
    words.split(' ').find_map(priority_of)
}

/// Reads a priority in prose, where `P3` and `P4` stand for the mildest one.
fn priority_of(word: &str) -> Option<Priority> {
    const MILDER_THAN_P2: WordList = WordList("p3 p4");
    if MILDER_THAN_P2.has_any_case(word) {
        return Some(Priority::P2);
    }
    Priority::parse(word)
}
