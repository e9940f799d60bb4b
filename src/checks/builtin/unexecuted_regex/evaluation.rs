//! Runs one search on the text of its files, and compares the count with the claim.

use std::collections::HashMap;

use regex::Regex;

use super::claim::CountClaim;
use super::command::Grep;
use super::dialect::GrepDialect;
use super::document::WrittenSearch;
use super::targets::files_searched;
use crate::checks::engine::{Hit, HitMessage};
use crate::code::change::{Content, Lines, TreeIndex};
use crate::code::finding::Severity;
use crate::code::text::Pattern;

/// Why a search was not run, as the end of a sentence.
pub(super) type WhyNotRun = &'static str;

/// A search that is under way, and what it has found so far.
pub(super) struct SearchRun<'a> {
    pub search: &'a WrittenSearch,
    regex: Regex,
    /// For a search with no claim, a looser regex that finds the text that it was meant to.
    near_miss: Option<Regex>,
    has_near_miss: bool,
    /// For each file, the number of selected lines or of matches, once the file has been read.
    counts: HashMap<&'a str, Option<usize>>,
}

impl<'a> SearchRun<'a> {
    /// Compiles the search, and finds its files in `listing`.
    pub fn new(search: &'a WrittenSearch, listing: &'a TreeIndex) -> Result<Self, WhyNotRun> {
        const UNTRANSLATABLE: WhyNotRun = "its regex, options or pipe cannot be translated";
        let grep = &search.grep;
        if grep.is_opaque {
            return Err(UNTRANSLATABLE);
        }
        let regex = grep.regex().ok_or(UNTRANSLATABLE)?;
        let paths = files_searched(grep, listing).ok_or("a file that it names does not exist")?;
        Ok(Self {
            search,
            regex,
            near_miss: match search.claim {
                Some(_) => None,
                None => near_miss_regex(grep),
            },
            has_near_miss: false,
            counts: paths.into_iter().map(|path| (path, None)).collect(),
        })
    }

    /// The paths of the files that it needs, in no order.
    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.counts.keys().copied()
    }

    /// Searches the file at `path`, if that is one of its files.
    pub fn add_file(&mut self, path: &str, content: &Content) {
        let Some(count) = self.counts.get_mut(path) else {
            return;
        };
        match content {
            Content::Text(text) => {
                let grep = &self.search.grep;
                let lines = text
                    .lines()
                    .map(|(_, line)| count_in_line(grep, &self.regex, line));
                *count = Some(lines.sum());
                if let Some(near_miss) = &self.near_miss {
                    self.has_near_miss |= near_miss.is_match(text.as_str());
                }
            }
            Content::Binary => *count = Some(0),
            _ => {}
        }
    }

    /// The hit, if what the search found is not what the document claims.
    pub fn finish(self) -> Result<Option<Hit>, WhyNotRun> {
        let counts: Option<Vec<usize>> = self.counts.into_values().collect();
        let counts = counts.ok_or("a file that it names is too large or unreadable")?;
        let WrittenSearch { line, grep, claim } = self.search;
        // With no count given and no sign of the words, the work may just be still to do.
        let severity = if claim.is_some() || self.has_near_miss {
            Severity::High
        } else {
            Severity::Low
        };
        let claim = claim.as_ref().unwrap_or(&CountClaim::SOME_MATCH);

        let (actual, unit) = total(grep, claim, &counts);
        // With `-c`, several files give a count each.
        let holds_for_each = grep.has_flag('c')
            && counts.len() > 1
            && counts.iter().all(|count| claim.count.contains(count));
        if claim.count.contains(&actual) || holds_for_each {
            return Ok(None);
        }

        let has_literal_pipe = grep.dialect == GrepDialect::Extended
            && grep.patterns.iter().any(|pattern| pattern.contains("\\|"));
        let expected = claim.expected();
        let message = HitMessage {
            title: format!("Regex count differs: expected {expected}, actual {actual} ({unit})"),
            impact: "The criterion does not hold for the files that it names, so it cannot gate the work.",
            fix: if has_literal_pipe {
                "Under `grep -E` a backslashed pipe is a literal: write a bare `|`, and run it again."
            } else {
                "Run it on the target files, then correct the regex or the count."
            },
        };
        let code = grep.patterns.concat();
        Ok(Some(Hit::in_text(
            Lines::one(*line),
            &code,
            severity,
            message,
        )))
    }
}

/// How much one line adds to its file's count.
fn count_in_line(grep: &Grep, regex: &Regex, line: &str) -> usize {
    if grep.has_flag('o') && !grep.has_flag('c') {
        return regex
            .find_iter(line)
            .filter(|found| !found.is_empty())
            .count();
    }
    let is_selected = regex.is_match(line) != grep.has_flag('v');
    usize::from(is_selected)
}

/// The number to compare with the claim, given each file's count, and what it is a number of.
fn total(grep: &Grep, claim: &CountClaim, counts: &[usize]) -> (usize, &'static str) {
    let matching_files = counts.iter().filter(|&&count| count > 0).count();
    if grep.has_flag('L') {
        (counts.len() - matching_files, "files")
    } else if grep.has_flag('c') && grep.is_counted {
        // `-c` prints a line for every file, and `wc -l` counts those.
        (counts.len(), "files")
    } else if grep.has_flag('l') || claim.is_of_files {
        (matching_files, "files")
    } else {
        (counts.iter().sum(), "matches")
    }
}

/// A regex for the words of a search, or of one of its alternatives, with any punctuation between
/// them. Returns `None` if the search has too few words to go by.
fn near_miss_regex(grep: &Grep) -> Option<Regex> {
    static SYNTAX: Pattern = Pattern::new(r"\\[a-zA-Z]|\[[^\]]*\]+|\{[0-9,\\]*\}");
    let pattern = grep.patterns.join("|");
    // One word is enough where a backslashed pipe may have been meant to part alternatives.
    let min_words = if pattern.contains(r"\|") && !pattern.contains('(') {
        1
    } else {
        2
    };
    let mut alternatives = Vec::new();
    for alternative in SYNTAX.replace_all(&pattern, " ").split('|') {
        let words: Vec<&str> = alternative
            .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            .filter(|word| !word.is_empty())
            .collect();
        if words.len() >= min_words {
            alternatives.push(words.join(r"[^\w\n]+"));
        }
    }
    if alternatives.is_empty() {
        return None;
    }
    Regex::new(&format!(r"\b(?:{})\b", alternatives.join("|"))).ok()
}
