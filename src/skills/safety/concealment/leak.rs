//! Commands and scripts that send credentials, or the whole environment, to another machine.

use std::ops::Range;

use crate::code::text::Pattern;

static SENDER: Pattern = Pattern::new(concat!(
    r"(?-u)\b(?:(?:curl|wget|ncat|netcat|nc|scp|rsync|Invoke-WebRequest|Invoke-RestMethod|iwr|irm) ",
    r"|(?:requests|httpx|axios|https?|session)\.(?:post|put|get|request)\(|urlopen\(|fetch\(",
    r"|sendBeacon\(|sendall\(|request\.Request\()|/dev/tcp/",
));
/// A store of secrets, taken whole. One named token is how every client signs in.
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
static ASSIGNED: Pattern = Pattern::new(
    r"(?-u)^\s*(?:(?:const|let|var|local|export)\s+)?\$?(\w+)\s*=[ !-<>-~]|\bas (\w+):|^\s*for (\w+) in |>\s*([\w/.]{4,})\s*$",
);
/// What takes one value out of a store.
const PICKERS: [&str; 6] = ["grep", ".get(", "split(", "startswith", "match(", "exists"];
const MAX_LINES: usize = 12;
const MAX_NAMES: usize = 32;

/// Each statement that sends secrets out, itself or through variables.
pub fn statements(text: &str) -> Vec<Range<usize>> {
    if !SENDER.is_match(text) || !SECRETS.is_match(text) {
        return Vec::new();
    }
    let mut holders: Vec<&str> = Vec::new();
    let mut leaks = Vec::new();
    for range in split(text) {
        let statement = &text[range.clone()];
        if statement.trim_start().starts_with("```") {
            holders.clear();
        }
        let sends = SENDER.is_match(statement);
        let sent = if sends {
            SIGN_IN.replace_all(statement, " ")
        } else {
            statement.into()
        };
        if !SECRETS.is_match(&sent) && !holders.iter().any(|name| has_word(&sent, name)) {
            continue;
        }
        if sends && goes_out(statement) {
            leaks.push(range.start..range.start + statement.trim_end().len());
        } else if holders.len() < MAX_NAMES && !PICKERS.iter().any(|it| statement.contains(it)) {
            let name = ASSIGNED
                .captures(statement)
                .and_then(|it| it.iter().skip(1).flatten().next());
            holders.extend(name.map(|it| it.as_str()).filter(|&it| it != "/dev/null"));
        }
    }
    leaks
}

/// Whether a URL or a host name is this machine.
pub fn is_local(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |it| it.1);
    let host = rest
        .split(['/', '?', '#', '"', '\'', ' ', '`'])
        .next()
        .unwrap_or_default();
    let host = host.rsplit('@').next().unwrap_or_default();
    let name = host.split(':').next().unwrap_or_default();
    address.starts_with("file:")
        || host.starts_with("[::1]")
        || ["localhost", "127.0.0.1", "0.0.0.0"].contains(&name)
}

fn goes_out(statement: &str) -> bool {
    let mut hosts = statement
        .match_indices("://")
        .map(|(at, _)| &statement[at..])
        .take(20)
        .peekable();
    match hosts.peek() {
        Some(_) => !hosts.all(is_local),
        None if statement.contains("rsync ") || statement.contains("scp ") => {
            statement.contains('@')
        }
        None => !statement.contains("localhost") && !statement.contains("127.0.0.1"),
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let is_word = |it: char| it.is_alphanumeric() || it == '_' || it == '-';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word)
    })
}

/// Lines, joined where a bracket is open or a line is continued.
fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut lines, mut end) = (text.split_inclusive('\n'), 0);
    std::iter::from_fn(move || {
        let (start, mut depth) = (end, 0);
        for line in lines.by_ref().take(MAX_LINES) {
            end += line.len();
            depth += line.matches('(').count() as isize - line.matches(')').count() as isize;
            let line = line.trim_end();
            let is_continued =
                line.ends_with('\\') || line.ends_with('|') && !line.starts_with('|');
            if line.is_empty() || depth <= 0 && !is_continued {
                break;
            }
        }
        (start < end).then_some(start..end)
    })
}
