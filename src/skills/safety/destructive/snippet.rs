//! Scans a piece of shell, SQL, Python or JavaScript, wherever it was found.
//!
//! A piece whose language nothing names is tried as shell, then as SQL, then as Python or
//! JavaScript, until one reading finds something. The dialect and the language are guessed from a
//! few tell-tale words, so a piece can be misread, and one that mixes languages is reported in only
//! one of them.

use regex::Captures;

use super::scan::DamageScan;
use super::shell::Shell;
use super::{prefilter, python_js, sql};
use crate::code::syntax::Language;
use crate::code::syntax::commands::ShellDialect;
use crate::code::text::Pattern;
use crate::skills::text::contains_any;

/// What only PowerShell or cmd would have.
static WINDOWS_SIGNS: Pattern = Pattern::new(
    r"(?-u)\b(?:Remove|Invoke|Stop|Get|New|Format|Clear)-[A-Z]|\$env:|%[A-Z]+%|\b[A-Z]:\\|(?i:\biex\b|\b(?:del|rd|rmdir|taskkill) +/[a-z]+\b)",
);
const JAVASCRIPT_SIGNS: [&str; 5] = ["const ", "require(", "Sync(", "await ", "=>"];
/// The prompt that a transcript shows before a command.
static PROMPT: Pattern =
    Pattern::new(r"(?m-u)^[ \t]*(?:[$%>]|PS[ \w:\\]*>|[A-Z]:\\[\w\\]*>|\w+@[\w.-]+:[~/\w]*[$#]) ");

/// A shell in which nothing has run, and which can follow `python -c` and the like.
pub fn new_shell() -> Shell {
    Shell::new(python_js::scan, 0)
}

/// Scans commands whose language nothing names. `prelude` is shell that ran before them.
pub fn scan_unlabelled(source: &str, prelude: &str) -> DamageScan {
    let dialect = if WINDOWS_SIGNS.is_match(source) {
        ShellDialect::Windows
    } else {
        ShellDialect::Posix
    };
    let mut scan = scan_shell(dialect, source, prelude);
    if scan.commands.is_empty() {
        scan.commands = scan_sql(source).commands;
    }
    if scan.commands.is_empty() {
        let is_javascript = contains_any(source, &JAVASCRIPT_SIGNS);
        let language = if is_javascript {
            Language::JavaScript
        } else {
            Language::Python
        };
        scan.commands = scan_program(language, source).commands;
    }
    scan
}

/// Scans a shell script or a transcript. `prelude` is shell that ran before, and may have set
/// variables.
pub fn scan_shell(dialect: ShellDialect, source: &str, prelude: &str) -> DamageScan {
    if !prefilter::may_be_destructive_command(source) {
        return DamageScan::default();
    }
    let mut shell = new_shell();
    if !prelude.is_empty() {
        shell.scan(dialect, prelude);
    }
    shell.scan(dialect, &blank_out(&PROMPT, source))
}

/// Scans statements for a database.
pub fn scan_sql(source: &str) -> DamageScan {
    let mut scan = DamageScan::default();
    if prefilter::may_be_destructive_command(source) {
        scan.commands = sql::destructive_statements(source);
    }
    scan
}

/// Scans Python, JavaScript or TypeScript.
pub fn scan_program(language: Language, source: &str) -> DamageScan {
    if !prefilter::may_be_destructive_program(source) {
        return DamageScan::default();
    }
    python_js::scan(language, source, 0)
}

/// The text with spaces for each match, so that offsets stay true.
pub fn blank_out(pattern: &Pattern, source: &str) -> String {
    pattern
        .replace_all(source, |found: &Captures| " ".repeat(found[0].len()))
        .into_owned()
}
