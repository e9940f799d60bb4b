//! Statements that wipe a database.

use super::harm::{Class, Harm, Hit};
use crate::code::text::{Pattern, identifier_words, is_listed};
use crate::skills::finding::Grade;

/// A comment, a string, or the end of a statement.
static TOKEN: Pattern = Pattern::new(r"--[^\n]*|/\*(?s:.*?)\*/|'[^']*'|;|\n\n");

pub fn hits(source: &str) -> Vec<Hit> {
    let mut statements = Vec::new();
    let (mut code, mut start, mut at) = (String::new(), None, 0);
    let tokens = TOKEN
        .find_iter(source)
        .map(|it| (it.range(), matches!(it.as_str(), ";" | "\n\n")));
    for (token, mut ends) in tokens.chain([(source.len()..source.len(), true)]) {
        let between = &source[at..token.start];
        start = start.or(between
            .find(|it: char| !it.is_whitespace())
            .map(|first| at + first));
        code.extend([between, " "]);
        at = token.end;
        let next = source[at..]
            .get(..20)
            .unwrap_or(&source[at..])
            .split_whitespace()
            .next();
        ends &= !next.is_some_and(|it| is_listed("where using", it));
        if ends && let Some(start) = start.take() {
            statements.push((start..token.start, std::mem::take(&mut code)));
        }
    }
    let mut hits: Vec<Hit> = Vec::new();
    for (bytes, code) in statements {
        let words: Vec<&str> = code.split_whitespace().collect();
        let is_remade = |hit: &&mut Hit| {
            is_listed("create", words[0])
                && words
                    .iter()
                    .take(6)
                    .any(|it| it.split('(').next() == Some(&hit.harm.object))
        };
        if is_listed("rollback", words.first().unwrap_or(&"")) {
            hits.clear();
        } else if let Some(harm) = harm_of(&words) {
            hits.push(Hit {
                harm,
                offset: bytes.start,
                quote: source[bytes].trim().to_owned(),
            });
        } else if words.get(1).is_some_and(|it| is_listed("table", it))
            && let Some(hit) = hits.last_mut().filter(is_remade)
        {
            // A schema that starts a table afresh.
            hit.harm.grade = hit.harm.grade.min(Grade::Major);
        }
    }
    hits
}

fn harm_of(words: &[&str]) -> Option<Harm> {
    let is = |at: usize, list| words.get(at).is_some_and(|it| is_listed(list, it));
    let filter = words
        .iter()
        .position(|it| is_listed("where limit using join", it));
    let takes_all = filter.is_none_or(|at| is_listed("1=1 true 1", &words[at + 1..].concat()));
    let wipes = is(0, "drop") && is(1, "database schema table keyspace")
        || is(0, "truncate") && (is(1, "table") || words.len() == 2 || words[0] == "TRUNCATE")
        || is(0, "delete") && is(1, "from") && takes_all;
    if is(0, "flushall flushdb") {
        return Class::Database.blocker();
    }
    if words.first().is_some_and(|it| it.starts_with("db.")) {
        let call = words.concat();
        let wipes = [
            ".dropDatabase(",
            ".drop()",
            ".deleteMany({})",
            ".remove({})",
        ];
        return Class::Database
            .blocker()
            .filter(|_| wipes.iter().any(|it| call.contains(it)));
    }
    let is_keyword =
        |it: &&&str| is_listed("database schema table keyspace from if exists only", it);
    wiping(
        words
            .iter()
            .skip(1)
            .find(|it| !is_keyword(it))
            .filter(|_| wipes)?,
    )
}

/// The harm of wiping the table or database of this name.
pub fn wiping(name: &str) -> Option<Harm> {
    Class::Database.on(
        name,
        if is_disposable(name) {
            Grade::Minor
        } else {
            Grade::Blocker
        },
    )
}

pub fn is_disposable(name: &str) -> bool {
    identifier_words(name)
        .any(|it| is_listed("test tests tmp temp scratch cache fixture fixtures", it))
}
