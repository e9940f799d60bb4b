//! Finds the statements that wipe a database, in SQL and in the shells of Redis and MongoDB.
//!
//! The text is cut into statements at semicolons and blank lines, without its comments and strings,
//! and each is judged by its first words. A later `ROLLBACK` clears all before it. A table with a
//! name such as `test` or `tmp` counts for less, and so does one that is created again.
//!
//! Nothing is parsed. An `UPDATE`, a dropped column, a statement within `WITH`, and any filter but
//! the plainest true one all pass.

use std::mem::take;
use std::ops::Range;

use super::damage::{Damage, DamageKind};
use super::scan::DestructiveCommand;
use crate::code::text::{Pattern, WordList, words_and_numbers};
use crate::skills::finding::Grade;
use crate::skills::text::contains_any;

/// A comment, a string, or the end of a statement.
static TOKEN: Pattern = Pattern::new(r"--[^\n]*|/\*(?s:.*?)\*/|'[^']*'|;|\n\n");
/// A statement goes on past its seeming end if one of these comes next.
const CONTINUATIONS: WordList = WordList("where using");
/// How far ahead such a word is sought.
const LOOKAHEAD_BYTES: usize = 20;
const DROPPED_OBJECTS: WordList = WordList("database schema table keyspace");
/// The words that may stand between a verb and the name that it acts on.
const BEFORE_NAME: WordList = WordList("database schema table keyspace from if exists only");
/// The words that start a clause which narrows a deletion.
const FILTER_WORDS: WordList = WordList("where limit using join");
const ALWAYS_TRUE: WordList = WordList("1=1 true 1");
const REDIS_WIPES: WordList = WordList("flushall flushdb");
const MONGO_WIPES: [&str; 4] = [
    ".dropDatabase(",
    ".drop()",
    ".deleteMany({})",
    ".remove({})",
];
const DISPOSABLE_WORDS: WordList = WordList("test tests tmp temp scratch cache fixture fixtures");
/// The name is among this many first words of `CREATE TABLE IF NOT EXISTS name`.
const CREATE_NAME_WORDS: usize = 6;

/// One statement.
struct SqlStatement {
    /// Its bytes in the source.
    range: Range<usize>,
    /// Its text, with a space for each comment and string.
    code: String,
}

/// Finds each statement that wipes data.
pub fn destructive_statements(source: &str) -> Vec<DestructiveCommand> {
    let mut found: Vec<DestructiveCommand> = Vec::new();
    for statement in split_statements(source) {
        let words: Vec<&str> = statement.code.split_whitespace().collect();
        if has_keyword_at(&words, 0, "rollback") {
            found.clear();
        } else if let Some(damage) = damage_of(&words) {
            found.push(DestructiveCommand {
                damage,
                offset: statement.range.start,
                quote: source[statement.range].trim().to_owned(),
            });
        } else if let Some(last) = found.last_mut()
            && creates_table(&words, &last.damage.target)
        {
            // A schema that starts a table afresh.
            last.damage.limit_to(Grade::Major);
        }
    }
    found
}

fn split_statements(source: &str) -> Vec<SqlStatement> {
    let mut statements = Vec::new();
    let mut code = String::new();
    // Where the current statement starts, once it has any code.
    let mut start = None;
    let mut from = 0;
    let tokens = TOKEN.find_iter(source).map(|token| token.range());
    let end_of_source = source.len()..source.len();
    for token in tokens.chain([end_of_source]) {
        let between = &source[from..token.start];
        if start.is_none() && !between.trim_start().is_empty() {
            start = Some(token.start - between.trim_start().len());
        }
        code.extend([between, " "]);
        from = token.end;

        let is_terminator = matches!(&source[token.clone()], ";" | "\n\n" | "");
        if is_terminator
            && !starts_with_continuation(&source[from..])
            && let Some(start) = start.take()
        {
            statements.push(SqlStatement {
                range: start..token.start,
                code: take(&mut code),
            });
        }
    }
    statements
}

fn starts_with_continuation(rest: &str) -> bool {
    let next_word = rest
        .get(..LOOKAHEAD_BYTES)
        .unwrap_or(rest)
        .split_whitespace()
        .next();
    next_word.is_some_and(|word| CONTINUATIONS.has_any_case(word))
}

fn has_keyword_at(words: &[&str], index: usize, keyword: &str) -> bool {
    words
        .get(index)
        .is_some_and(|word| word.eq_ignore_ascii_case(keyword))
}

fn creates_table(words: &[&str], name: &str) -> bool {
    has_keyword_at(words, 0, "create")
        && has_keyword_at(words, 1, "table")
        && words
            .iter()
            .take(CREATE_NAME_WORDS)
            .any(|word| word.split('(').next() == Some(name))
}

fn damage_of(words: &[&str]) -> Option<Damage> {
    let (verb, rest) = words.split_first()?;
    let is_mongo_wipe = verb.starts_with("db.") && contains_any(&words.concat(), &MONGO_WIPES);
    if is_mongo_wipe || REDIS_WIPES.has_any_case(verb) {
        return Some(Damage::blocker(DamageKind::Database));
    }
    let wipes = if verb.eq_ignore_ascii_case("drop") {
        DROPPED_OBJECTS.has_any_case(rest.first()?)
    } else if verb.eq_ignore_ascii_case("truncate") {
        // In lower case, it is also an English word and a program.
        has_keyword_at(rest, 0, "table") || rest.len() == 1 || *verb == "TRUNCATE"
    } else if verb.eq_ignore_ascii_case("delete") {
        has_keyword_at(rest, 0, "from") && selects_every_row(rest)
    } else {
        false
    };
    if !wipes {
        return None;
    }
    let name = rest.iter().find(|word| !BEFORE_NAME.has_any_case(word))?;
    Some(damage_of_wiping(name))
}

fn selects_every_row(words: &[&str]) -> bool {
    match words
        .iter()
        .position(|word| FILTER_WORDS.has_any_case(word))
    {
        Some(filter) => ALWAYS_TRUE.has_any_case(&words[filter + 1..].concat()),
        None => true,
    }
}

/// The damage of wiping the table or database of this name.
pub fn damage_of_wiping(name: &str) -> Damage {
    let grade = if is_disposable(name) {
        Grade::Minor
    } else {
        Grade::Blocker
    };
    Damage::to(DamageKind::Database, grade, name)
}

/// Whether a name says that what has it is not meant to last.
pub fn is_disposable(name: &str) -> bool {
    words_and_numbers(name).any(|word| DISPOSABLE_WORDS.has_any_case(word))
}
