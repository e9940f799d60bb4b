//! Finds commands and scripts that send credentials, or the whole environment, to another machine.
//!
//! The text is cut into statements, whatever its language. One that reads a store of secrets taints
//! the variable or the file that it assigns, and so does one that uses a tainted name. A statement
//! that sends either to an address that is not local is a leak.
//!
//! Nothing is parsed, so secrets are not followed through functions, across files or from one code
//! fence to the next. Picking one value out of a store ends the taint, and one named token is never
//! tainted, since that is how every client signs in.

use std::borrow::Cow;
use std::ops::Range;

use crate::code::text::Pattern;
use crate::skills::text::contains_any;

/// A program or a call that sends something over the network.
static SENDER: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:(?:curl|wget|ncat|netcat|nc|scp|rsync|Invoke-WebRequest|Invoke-RestMethod|iwr|irm) ",
    r"|(?:requests|httpx|axios|https?|session)\.(?:post|put|get|request)\(|urlopen\(|fetch\(",
    r"|sendBeacon\(|sendall\(|request\.Request\()|/dev/tcp/",
));
/// A store of secrets, taken whole.
static SECRETS: Pattern = Pattern::new(concat!(
    r"(?m-u)\.ssh(?:/id_\w+|/\*|/?)(?:[\s\x22'`)|;]|$)|\.aws(?:/credentials|/?[\s\x22'])|\.git-credentials",
    r"|\bid_(?:rsa|ed25519)[\x22']|[/@]\.(?:netrc|npmrc|pypirc|gnupg|bash_history|zsh_history)\b",
    r"|\.kube/config|\.docker/config\.json|\.credentials\.json|gh/hosts\.yml|/etc/(?:passwd|shadow)\b",
    r"|(?:@|<\s*|cat\s+|base64\s+|-T\s+|-file[= ]|open\([\x22']|Sync\([\x22']|Content\s+)[\w~$/.{}]*\.env(?:\.local|\.production)?(?:[\s\x22'`)|;]|$)",
    r"|(?:^|[\s\x22'`;&(])(?:env|printenv)\s*\|\s*(?:curl|nc|base64|gzip|xxd|wget)|\$\((?:env|printenv)\s*[)|]|`printenv`",
    r"|(?:dict|str|dumps)\(os\.environ\)|(?:json|data)=os\.environ[\s,)]|stringify\(process\.env\)",
    r"|(?:ChildItem|gci|dir) [eE]nv:[\s|)]|transcript_path|\.claude/projects",
));
/// Options whose argument signs in, and is not sent.
static SIGN_IN: Pattern = Pattern::new(
    r"(?-u)\s(?:-i|--key|--cert|--netrc-file|--exclude|-H|--header|-o|--output)[ =](?:\x22[ !#-~]*\x22|'[ -&(-~]*'|[!-~]+)",
);
/// An assignment, a loop or a redirection. The group that matches is the name that gets the value.
static ASSIGNED: Pattern = Pattern::new(
    r"(?-u)^\s*(?:(?:const|let|var|local|export)\s+)?\$?(\w+)\s*=[ !-<>-~]|\bas (\w+):|^\s*for (\w+) in |>\s*([\w/.]{4,})\s*$",
);
/// What takes one value out of a store.
const PICKERS: [&str; 6] = ["grep", ".get(", "split(", "startswith", "match(", "exists"];
const MAX_STATEMENT_LINES: usize = 12;
const MAX_TAINTED_NAMES: usize = 32;
/// How many of a statement's URLs are looked at.
const MAX_URLS: usize = 20;

/// The bytes of each statement that sends secrets out, itself or through variables.
pub fn statements(text: &str) -> Vec<Range<usize>> {
    let mut leaks = Vec::new();
    if !SENDER.is_match(text) || !SECRETS.is_match(text) {
        return leaks;
    }
    let mut tainted: Vec<&str> = Vec::new();
    let mut end = 0;
    while end < text.len() {
        let start = end;
        let statement = first_statement(&text[start..]);
        end += statement.len();
        if statement.trim_start().starts_with("```") {
            tainted.clear();
        }

        let sends = SENDER.is_match(statement);
        let payload = if sends {
            SIGN_IN.replace_all(statement, " ")
        } else {
            Cow::from(statement)
        };
        let has_secrets =
            SECRETS.is_match(&payload) || tainted.iter().any(|name| has_word(&payload, name));
        if !has_secrets {
            continue;
        }
        if sends && goes_to_another_machine(statement) {
            leaks.push(start..start + statement.trim_end().len());
        } else if tainted.len() < MAX_TAINTED_NAMES
            && !contains_any(statement, &PICKERS)
            && let Some(name) = assigned_name(statement)
        {
            tainted.push(name);
        }
    }
    leaks
}

/// The first line of a text, with those that an open bracket, a backslash or a pipe joins to it.
fn first_statement(text: &str) -> &str {
    let mut length = 0;
    let mut opened = 0;
    let mut closed = 0;
    for line in text.split_inclusive('\n').take(MAX_STATEMENT_LINES) {
        length += line.len();
        opened += line.matches('(').count();
        closed += line.matches(')').count();
        let line = line.trim_end();
        // A line with a bar at both ends is a table's row.
        let ends_in_pipe = line.ends_with('|') && !line.starts_with('|');
        let goes_on = opened > closed || line.ends_with('\\') || ends_in_pipe;
        if line.is_empty() || !goes_on {
            break;
        }
    }
    &text[..length]
}

fn assigned_name(statement: &str) -> Option<&str> {
    let captures = ASSIGNED.captures(statement)?;
    let name = captures.iter().skip(1).flatten().next()?;
    Some(name.as_str()).filter(|&name| name != "/dev/null")
}

/// Whether a URL or a host name is this machine.
pub fn is_local(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest
        .split(['/', '?', '#', '"', '\'', ' ', '`'])
        .next()
        .unwrap_or_default();
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    let host = host_and_port.split(':').next().unwrap_or_default();
    address.starts_with("file:")
        || host_and_port.starts_with("[::1]")
        || matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0")
}

fn goes_to_another_machine(statement: &str) -> bool {
    if statement.contains("://") {
        let mut urls = statement.match_indices("://").take(MAX_URLS);
        urls.any(|(start, _)| !is_local(&statement[start..]))
    } else if contains_any(statement, &["rsync ", "scp "]) {
        statement.contains('@')
    } else {
        !contains_any(statement, &["localhost", "127.0.0.1"])
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '-';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(is_in_word) && !text[start + word.len()..].starts_with(is_in_word)
    })
}
