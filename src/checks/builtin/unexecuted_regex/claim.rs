//! Reads what a document claims that a search finds, such as "returns at least 2 files".

use std::ops::RangeInclusive;

use crate::checks::rules::parse_count;
use crate::code::text::Pattern;

/// How many things a search is said to find.
#[derive(Debug, Clone)]
pub(super) struct CountClaim {
    /// The counts that make the claim true.
    pub count: RangeInclusive<usize>,
    /// Whether it counts files, and not matches.
    pub is_of_files: bool,
}

impl CountClaim {
    /// The claim that a search finds nothing.
    pub const NO_MATCH: Self = Self::matches(0..=0);
    /// The claim that a search finds something.
    pub const SOME_MATCH: Self = Self::matches(1..=usize::MAX);
    /// A claim that any count makes true.
    const ANY_COUNT: Self = Self::matches(0..=usize::MAX);

    const fn matches(count: RangeInclusive<usize>) -> Self {
        Self {
            count,
            is_of_files: false,
        }
    }

    /// The claim in the `words` that follow a search, if they make one.
    pub fn parse(words: &str) -> Option<Self> {
        /// Its groups are a comparison, the number, "or more", and what is counted.
        static COUNT: Pattern = Pattern::new(concat!(
            r"(?i)(?:(?:returns?|prints?|outputs?|gives?|yields?|shows?|finds?|reports?|lists?|match(?:es)?",
            r"|expect(?:s|ed)?|equals?|be|is|→|->|=>|==|^\s*[:|(=])[\s:*]*|^\s*)",
            r"(exactly|only|at least|at most|more than|>=|≥|<=|≤|>)?[\s*]*",
            r"([0-9]+|zero|one|two|three|four|five|six|seven|eight|nine|ten)(\+| or more)?",
            r"(?:[\s*]+(?:matching )?(files?|match|line|hit|result|time|occurrence)|[\s*]*(?:$|[|),;]|\.(?:\s|$)))",
        ));
        // A count from before the work says nothing of the head, and an exit code is no count.
        const NOT_ABOUT_THE_HEAD: [&str; 4] = ["currently", "before", "today", "exit"];

        let words = words.to_lowercase();
        if NOT_ABOUT_THE_HEAD.iter().any(|word| words.contains(word)) {
            return Some(Self::ANY_COUNT);
        }
        let Some(parts) = COUNT.captures(&words) else {
            return Self::parse_absence(&words);
        };
        let group = |index| parts.get(index).map_or("", |group| group.as_str());
        let comparison = group(1);
        let number = parse_count(group(2))?;
        let is_open_ended = !group(3).is_empty();
        let count = match comparison {
            "at least" | ">=" | "≥" => number..=usize::MAX,
            "more than" | ">" => number.saturating_add(1)..=usize::MAX,
            "at most" | "<=" | "≤" => 0..=number,
            _ if is_open_ended => number..=usize::MAX,
            _ => number..=number,
        };
        Some(Self {
            count,
            is_of_files: group(4).starts_with("file"),
        })
    }

    /// The claim that nothing is found, if `words` make it.
    pub fn parse_absence(words: &str) -> Option<Self> {
        static NONE: Pattern = Pattern::new(
            r"(?i)(?:^|[^a-z-])(?:no (?:match|hit|result|output|line|file|occurrence)|nothing|empty|not match)",
        );
        let is_negated = words.contains("not empty") || words.contains("not be empty");
        if NONE.is_match(words) && !is_negated {
            Some(Self::NO_MATCH)
        } else {
            None
        }
    }

    /// The claimed count in words.
    pub fn expected(&self) -> String {
        match (*self.count.start(), *self.count.end()) {
            (least, most) if least == most => least.to_string(),
            (least, usize::MAX) => format!("at least {least}"),
            (_, most) => format!("at most {most}"),
        }
    }
}
