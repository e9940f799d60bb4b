//! Finds the searches that a specification gains, with what it claims of each.

use std::collections::HashSet;

use super::claim::CountClaim;
use super::command::Grep;
use super::dialect::GrepDialect;
use crate::checks::engine::ParsedSource;
use crate::code::change::{FileChange, FileClass, Side};
use crate::code::markdown::Fencing;
use crate::code::text::{Pattern, WordList, ascii_words};

/// Words in the path of a document that specifies work.
const SPECIFICATION_NAMES: WordList = WordList(
    "spec specs specification* tdd tdds adr adrs plan plans rfc rfcs prd acceptance criteria ac \
     requirements design",
);
/// A line of this many bytes or more is not read.
const MAX_LINE_BYTES: usize = 2000;
/// The claim after a command may run over this many pieces of prose and inline code.
const MAX_CLAIM_PIECES: usize = 3;

/// A search in a document.
#[derive(Debug)]
pub(super) struct WrittenSearch {
    pub line: u32,
    pub grep: Grep,
    /// `None` where the document only implies that it finds something.
    pub claim: Option<CountClaim>,
}

impl WrittenSearch {
    /// A key that stays the same when the search moves within its document.
    ///
    /// It goes into a digest that is stored with a review, so its spelling must never change.
    pub fn key(&self) -> String {
        let Grep {
            patterns,
            targets,
            dialect,
            flags,
            includes,
            is_counted,
            is_opaque,
            walk,
        } = &self.grep;
        let claim = match &self.claim {
            Some(CountClaim { count, is_of_files }) => format!(
                "Some(Claim {{ count: {}..={}, is_of_files: {is_of_files} }})",
                count.start(),
                count.end()
            ),
            None => "None".to_owned(),
        };
        format!(
            "Grep {{ patterns: {}, targets: {}, dialect: {dialect}, flags: \"{flags}\", \
             includes: {}, is_counted: {is_counted}, is_opaque: {is_opaque}, walk: {walk} }} {claim}",
            list_in_key(patterns),
            list_in_key(targets),
            list_in_key(includes),
        )
    }
}

/// Spells a list as `["a", "b"]`, with the escapes of a Rust string.
fn list_in_key(items: &[String]) -> String {
    let escaped = |letter: char| match letter {
        '\'' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    let items: Vec<String> = items
        .iter()
        .map(|item| format!("\"{}\"", item.chars().map(escaped).collect::<String>()))
        .collect();
    format!("[{}]", items.join(", "))
}

/// The searches that the head of a specification has and its base lacks. Other files have none.
pub(super) fn new_searches(file: &FileChange) -> Vec<WrittenSearch> {
    if file.class == FileClass::Excluded {
        return Vec::new();
    }
    let Some(head) = ParsedSource::new(file, Side::Head).filter(is_specification) else {
        return Vec::new();
    };
    let old_keys: HashSet<String> = match ParsedSource::new(file, Side::Base) {
        Some(base) => searches_in(&base).iter().map(WrittenSearch::key).collect(),
        None => HashSet::new(),
    };
    let mut searches = searches_in(&head);
    searches.retain(|search| !old_keys.contains(&search.key()));
    searches
}

/// Whether it is a document whose path, or one of whose headings, says that it specifies work.
fn is_specification(source: &ParsedSource) -> bool {
    if !source.is_prose() {
        return false;
    }
    ascii_words(source.path).any(|word| SPECIFICATION_NAMES.has_any_case(word))
        || source.text.as_str().lines().any(is_acceptance_heading)
}

fn is_acceptance_heading(line: &str) -> bool {
    let line = line.to_lowercase();
    (line.starts_with(['#', '*']) && line.contains("acceptance"))
        || line.trim_end_matches([':', ' ']) == "acceptance criteria"
}

fn searches_in(source: &ParsedSource) -> Vec<WrittenSearch> {
    let fences = source.fences();
    let mut found = Vec::new();
    for (number, text) in source.text.lines() {
        if text.len() >= MAX_LINE_BYTES {
            continue;
        }
        let next_line = source.text.line(number + 1).trim_start();
        let fencing = fences.at(number);
        if fencing != Fencing::Outside
            && let Some(search) = fenced_command(number, text, next_line)
        {
            found.push(search);
            continue;
        }
        // What follows a fence that is never closed may be prose too.
        let may_be_prose = matches!(fencing, Fencing::Outside | Fencing::Unclosed);
        let may_have_search =
            text.contains("grep ") || text.contains("`rg ") || text.contains("atch");
        if may_be_prose && may_have_search {
            // In a table's cell, `\|` is how a pipe is written.
            let text = if text.trim_start().starts_with('|') {
                text.replace("\\|", "|")
            } else {
                text.to_owned()
            };
            found.extend(inline_commands(number, &text, next_line));
            found.extend(regexes_in_prose(number, &text));
        }
    }
    found
}

/// The command on a line of fenced code. Its claim is in a comment, after an arrow, or is the
/// output that the next line shows.
fn fenced_command(line: u32, text: &str, next_line: &str) -> Option<WrittenSearch> {
    let grep = Grep::parse(text.trim_start_matches(['>', ' ']))?;
    let is_output = next_line.starts_with('#') || next_line.trim_end().parse::<usize>().is_ok();
    let remark = match text.rfind(" #").or(text.rfind('→')) {
        Some(at) => &text[at..],
        None if is_output => next_line,
        None => "",
    };
    // After a colon, a bare number reads as a count.
    let claim = CountClaim::parse(&format!(": {}", remark.trim_start_matches([' ', '#'])));
    Some(WrittenSearch { line, grep, claim })
}

/// The commands between backticks on a line of prose, each with the claim that follows it.
fn inline_commands(line: u32, text: &str, next_line: &str) -> Vec<WrittenSearch> {
    // Prose and code take turns, so the pieces at odd indexes are code.
    let pieces: Vec<&str> = text.split('`').collect();
    let mut found = Vec::new();
    for index in (1..pieces.len()).step_by(2) {
        let Some(grep) = Grep::parse(pieces[index]) else {
            continue;
        };
        let mut after: String = pieces[index + 1..]
            .iter()
            .copied()
            .take_while(|piece| Grep::parse(piece).is_none())
            .take(MAX_CLAIM_PIECES)
            .collect();
        let is_last_code = index + 2 >= pieces.len();
        if is_last_code && next_line.starts_with(char::is_lowercase) {
            after = format!("{after} {next_line}");
        }
        let before = pieces[index - 1];
        let claim = CountClaim::parse(&after).or_else(|| CountClaim::parse_absence(before));
        found.push(WrittenSearch { line, grep, claim });
    }
    found
}

/// The searches that a line puts in words, as in "must match `REGEX` in `PATH`".
fn regexes_in_prose(line: u32, text: &str) -> Vec<WrittenSearch> {
    /// Its groups are a negation, the regex and the path.
    static PROSE: Pattern = Pattern::new(
        r"(?i)(not\s+|no\s+\w+\s+)?match(?:es)?\s+`([^`]+)`\s+(?:in|against)\s+`([^`\s]+)`",
    );
    if !text.contains("` in `") && !text.contains("` against `") {
        return Vec::new();
    }
    let mut found = Vec::new();
    for parts in PROSE.captures_iter(text) {
        let path = &parts[3];
        if !path.contains(['.', '/']) {
            continue;
        }
        let is_negated = parts.get(1).is_some();
        let claim = if is_negated {
            Some(CountClaim::NO_MATCH)
        } else {
            CountClaim::parse(&text[parts.get_match().end()..])
        };
        let grep = Grep {
            patterns: vec![parts[2].to_owned()],
            targets: vec![path.to_owned()],
            dialect: GrepDialect::Perl,
            ..Grep::default()
        };
        found.push(WrittenSearch { line, grep, claim });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_of_a_key_is_fixed() {
        let text = "`rg -c -e \"it's\" -e 'a\\.\"é' d` gives 2\n`grep --include=*.rs a d`\n";
        let searches = new_searches(&FileChange::for_test("plan.md", "", text));
        let keys: Vec<String> = searches.iter().map(WrittenSearch::key).collect();
        let first = concat!(
            r#"Grep { patterns: ["it's", "a\\.\"é"], targets: ["d"], dialect: Perl, flags: "rc", "#,
            "includes: [], is_counted: false, is_opaque: false, walk: Visible } ",
            "Some(Claim { count: 2..=2, is_of_files: false })",
        );
        let second = concat!(
            r#"Grep { patterns: ["a"], targets: ["d"], dialect: Basic, flags: "", "#,
            r#"includes: ["*.rs"], is_counted: false, is_opaque: false, walk: Everything } None"#,
        );
        assert_eq!(keys, [first, second]);
    }
}
