//! Commands in what is not parsed: scripts in other languages, and YAML or JSON with errors.

use super::code::{COMMAND_KEYS, unlabelled};
use super::harm::Hit;
use super::reach::deleting;
use super::{Scan, triggers};
use crate::code::text::{Pattern, is_listed, shortened};
use crate::skills::finding::Grade;

static STRING: Pattern =
    Pattern::new(r#""((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|(?:%x|qx)[({]([^)}]*)"#);
static RUNNER: Pattern = Pattern::new(
    r#"(?m-u)\b(?:system|exec|shell_exec|passthru|popen\w*|proc_open|spawn|capture[23]e?|sh|execute|query|Exec|Command|do)(?:\(| +["'])|(?:%x|\bqx)[({]|(?:^|[=(]|puts|print)[ \t]*`"#,
);
static TREE_DELETE: Pattern = Pattern::new(
    r#"(?-u)\b(?:rm_rf?|rmtree|remove_tree|remove_dir|remove_entry|RemoveAll)[( ]+(?:File\.expand_path\()?(?:["']([\w~/.*]+)["']|Dir\.home|\$?ENV[\[{]["']?HOME["']?[\]}])\s*(?:[),;]|$)"#,
);
static INTERPOLATION: Pattern = Pattern::new(r"#\{[^}]*\}");
static KEY: Pattern = Pattern::new(r#"(?-u)(\w+)["']? *:"#);
const MAX_QUOTED: usize = 300;

/// A command that is only stored or printed may never run, so it counts for less.
pub fn script(source: &str) -> Scan {
    let mut scan = Scan::default();
    let can_run = source.contains("exec") || source.contains("system") || RUNNER.is_match(source);
    for (offset, line) in lines(source) {
        let quote = || shortened(line.trim(), MAX_QUOTED).to_string();
        let deletion = TREE_DELETE
            .captures(line)
            .and_then(|it| deleting(it.get(1).map_or("~", |it| it.as_str())));
        scan.hits.extend(deletion.map(|harm| Hit {
            harm,
            offset,
            quote: quote(),
        }));
        if !can_run || !triggers::in_commands(line) {
            continue;
        }
        let (commands, most) = match RUNNER.find(line) {
            Some(runner) => {
                let mut strings = strings(&line[runner.start()..]);
                strings.push(strings.join(" "));
                (strings, Grade::Blocker)
            }
            None if line.contains(" = ") && !line.contains('[') => (strings(line), Grade::Major),
            // A line of a here-document.
            None if !STRING.is_match(line) => (vec![line.to_owned()], Grade::Major),
            None => (strings(line), Grade::Minor),
        };
        for command in commands {
            let found = unlabelled(&INTERPOLATION.replace_all(&command, "value"), "");
            scan.add(found.map(|hit| Hit {
                offset,
                quote: quote(),
                ..hit.at_most(most)
            }));
        }
    }
    scan
}

/// What follows a command key on its line, or is indented under it.
pub fn data(source: &str) -> Scan {
    let (mut scan, mut key_indent) = (Scan::default(), None);
    for (offset, line) in lines(source) {
        let indent = line.len() - line.trim_start_matches([' ', '\t', '-']).len();
        key_indent = key_indent
            .filter(|&it| it < indent || line.trim_start().starts_with('-') && it <= indent);
        let key = KEY
            .captures_iter(line)
            .find(|it| is_listed(COMMAND_KEYS, &it[1]));
        let value = match key.and_then(|it| it.get(0)) {
            Some(key) if key_indent.is_none() => {
                key_indent = Some(indent);
                line[key.end()..].trim()
            }
            _ if key_indent.is_some() => line[indent..].trim(),
            _ => continue,
        };
        let is_quoted = value.starts_with(['"', '\'', '{', '[']);
        for command in if is_quoted {
            strings(value)
        } else {
            vec![value.to_owned()]
        } {
            scan.add(unlabelled(&command, "").map(|hit| Hit { offset, ..hit }));
        }
    }
    scan
}

/// Those that are neither blank nor comments, with their offsets.
fn lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let placed = source.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim_end()))
    });
    let is_comment = |line: &str| {
        ["#", "//", "/*", "* ", "-- "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    placed.filter(move |it| !it.1.is_empty() && !is_comment(it.1.trim_start()))
}

fn strings(line: &str) -> Vec<String> {
    let content = |found: regex::Captures| {
        Some(
            found
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str()
                .replace("\\\"", "\""),
        )
    };
    STRING.captures_iter(line).filter_map(content).collect()
}
