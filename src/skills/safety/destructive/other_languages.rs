//! Finds the commands in Ruby, Perl, PHP, Lua and Go, which are not parsed.
//!
//! Each line is searched for a call that deletes a folder. If the file runs commands at all, the
//! strings of each line are scanned as snippets too. A command that is only stored or printed may
//! never run, so it counts for less than one in a call such as `system`.
//!
//! No variable is followed and no guard is seen, and a command that is built over several lines is
//! missed.

use super::path_scope::damage_of_deleting;
use super::prefilter;
use super::scan::{DamageScan, DestructiveCommand};
use super::snippet::scan_unlabelled;
use crate::code::text::{Pattern, shortened};
use crate::skills::finding::Grade;
use crate::skills::text::{contains_any, starts_with_any};

/// A string in any kind of quoting. The group that matches is its content.
static STRING: Pattern =
    Pattern::new(r#""((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|(?:%x|qx)[({]([^)}]*)"#);
/// The start of a call or a literal that runs a command or a query.
static RUNNER: Pattern = Pattern::new(
    r#"(?m-u)\b(?:system|exec|shell_exec|passthru|popen\w*|proc_open|spawn|capture[23]e?|sh|execute|query|Exec|Command|do)(?:\(| +["'])|(?:%x|\bqx)[({]|(?:^|[=(]|puts|print)[ \t]*`"#,
);
/// A call that deletes a folder. Its one group is the path, and does not match for the home folder.
static TREE_DELETE: Pattern = Pattern::new(
    r#"(?-u)\b(?:rm_rf?|rmtree|remove_tree|remove_dir|remove_entry|RemoveAll)[( ]+(?:File\.expand_path\()?(?:["']([\w~/.*]+)["']|Dir\.home|\$?ENV[\[{]["']?HOME["']?[\]}])\s*(?:[),;]|$)"#,
);
/// Ruby's `#{…}`.
static INTERPOLATION: Pattern = Pattern::new(r"#\{[^}]*\}");
const MAX_QUOTED_CHARS: usize = 300;

/// Scans a script line by line.
pub fn scan(source: &str) -> DamageScan {
    let mut scan = DamageScan::default();
    let runs_commands = contains_any(source, &["exec", "system"]) || RUNNER.is_match(source);
    for (offset, line) in code_lines(source) {
        let quote = || shortened(line.trim(), MAX_QUOTED_CHARS);
        if let Some(call) = TREE_DELETE.captures(line)
            && let Some(damage) = damage_of_deleting(call.get(1).map_or("~", |path| path.as_str()))
        {
            scan.commands.push(DestructiveCommand {
                damage,
                offset,
                quote: quote(),
            });
        }
        if !runs_commands || !prefilter::may_be_destructive_command(line) {
            continue;
        }
        let (scripts, max_grade) = scripts_in(line);
        for script in scripts {
            let mut found = scan_unlabelled(&INTERPOLATION.replace_all(&script, "value"), "");
            found.limit_to(max_grade);
            for command in &mut found.commands {
                command.offset = offset;
                command.quote = quote();
            }
            scan.add(found);
        }
    }
    scan
}

/// The texts of a line that may be commands, with the worst grade that they can have.
fn scripts_in(line: &str) -> (Vec<String>, Grade) {
    if let Some(runner) = RUNNER.find(line) {
        // Each string may be a whole command, or one word of it.
        let mut strings = string_literals(&line[runner.start()..]);
        strings.push(strings.join(" "));
        (strings, Grade::Blocker)
    } else if line.contains(" = ") && !line.contains('[') {
        (string_literals(line), Grade::Major)
    } else if !STRING.is_match(line) {
        // A line of a here-document.
        (vec![line.to_owned()], Grade::Major)
    } else {
        (string_literals(line), Grade::Minor)
    }
}

/// The lines that are neither blank nor comments, with their offsets.
pub fn code_lines(source: &str) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in source.split_inclusive('\n') {
        let code = line.trim();
        if !code.is_empty() && !starts_with_any(code, &["#", "//", "/*", "* ", "-- "]) {
            lines.push((offset, line.trim_end()));
        }
        offset += line.len();
    }
    lines
}

/// The content of each string on a line.
pub fn string_literals(line: &str) -> Vec<String> {
    STRING
        .captures_iter(line)
        .filter_map(|string| string.iter().skip(1).flatten().next())
        .map(|content| content.as_str().replace("\\\"", "\""))
        .collect()
}
