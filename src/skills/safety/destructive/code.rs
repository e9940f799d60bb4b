//! Tells what kind of code a file or a code block holds, and hands it to the reader for that kind.
//!
//! The kind comes from a `#!` line, a file's name or a fence's label. A Dockerfile or a makefile is
//! rewritten as a shell script of the same length, so that offsets stay true.
//!
//! Code in any language that is not listed here is not scanned. Of make, only variables and the
//! prefixes of recipes are understood.

use regex::Captures;

use super::damage::DamageKind;
use super::scan::DamageScan;
use super::snippet::{self, blank_out};
use super::{data_files, other_languages, prefilter};
use crate::code::syntax::Language;
use crate::code::syntax::commands::ShellDialect;
use crate::code::text::{Pattern, Text, WordList};
use crate::skills::finding::Grade;
use crate::skills::package::PackageFile;

/// The start of a Dockerfile's instruction that runs a command.
static DOCKER_INSTRUCTION: Pattern =
    Pattern::new(r"(?m-u)^[ \t]*(?:RUN|CMD|ENTRYPOINT)(?: +--[!-~]+)* ");
/// The marks that make allows before a command.
static RECIPE_PREFIX: Pattern = Pattern::new(r"(?m-u)^[ \t]+[@+-]+");
static MAKE_VARIABLE: Pattern = Pattern::new(r"(?-u)\$\((\w+)\)");
static MAKE_ASSIGNMENT: Pattern = Pattern::new(r"(?m-u)^(\w+)([ \t]*[:?]?=[ \t]*)");

/// A kind of code, as far as that decides how it is read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CodeKind {
    Shell(ShellDialect),
    /// Python, JavaScript or TypeScript.
    Program(Language),
    Sql,
    Dockerfile,
    Makefile,
    /// YAML or JSON.
    Data,
    /// A language that is read line by line, and not parsed.
    OtherLanguage,
}

/// The extensions, file names and fence labels of each kind.
const NAMES: &[(WordList, CodeKind)] = &[
    (
        WordList(
            "sh bash zsh ksh fish shell console terminal shell-session shellsession shellscript \
             bats command",
        ),
        CodeKind::Shell(ShellDialect::Posix),
    ),
    (
        WordList("powershell pwsh ps ps1 psm1 cmd bat batch dos"),
        CodeKind::Shell(ShellDialect::Windows),
    ),
    (
        WordList("py pyw python python3"),
        CodeKind::Program(Language::Python),
    ),
    (
        WordList("js mjs cjs jsx javascript node"),
        CodeKind::Program(Language::JavaScript),
    ),
    (
        WordList("ts mts cts tsx typescript"),
        CodeKind::Program(Language::TypeScript),
    ),
    (
        WordList("sql psql mysql postgres postgresql sqlite plsql tsql pgsql redis mongodb"),
        CodeKind::Sql,
    ),
    (
        WordList("dockerfile containerfile docker"),
        CodeKind::Dockerfile,
    ),
    (
        WordList("makefile gnumakefile make mk justfile just"),
        CodeKind::Makefile,
    ),
    (
        WordList("rb ruby rake rakefile pl pm perl php lua go"),
        CodeKind::OtherLanguage,
    ),
    (WordList("yaml yml json jsonc"), CodeKind::Data),
];

impl CodeKind {
    /// The kind that a fence's label, an extension or an interpreter's name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        let (_, kind) = NAMES.iter().find(|(names, _)| names.has_any_case(name))?;
        Some(*kind)
    }

    /// The kind of a file's code. An executable of no known kind is taken for a shell script.
    pub fn from_file(file: &PackageFile, text: &Text) -> Option<Self> {
        const SHELL: CodeKind = CodeKind::Shell(ShellDialect::Posix);
        if let Some(shebang) = text.line(1).strip_prefix("#!") {
            let is_in_version = |letter: char| letter == '.' || letter.is_ascii_digit();
            let mut words = shebang.split(['/', ' ']);
            let named =
                words.find_map(|word| Self::from_name(word.trim_end_matches(is_in_version)));
            return Some(named.unwrap_or(SHELL));
        }
        let name = file.name();
        let extension_or_name = name.rsplit('.').next()?;
        if let Some(kind) = Self::from_name(extension_or_name) {
            Some(kind)
        } else if name.starts_with("Dockerfile") {
            Some(Self::Dockerfile)
        } else if file.is_executable && !name.contains('.') {
            Some(SHELL)
        } else {
            None
        }
    }

    /// Scans code of this kind. `prelude` is shell that ran before it, and may have set variables.
    pub fn scan(self, source: &str, prelude: &str) -> DamageScan {
        match self {
            Self::Shell(dialect) => snippet::scan_shell(dialect, source, prelude),
            Self::Program(language) => snippet::scan_program(language, source),
            Self::Sql => snippet::scan_sql(source),
            Self::OtherLanguage => other_languages::scan(source),
            Self::Dockerfile | Self::Makefile | Self::Data
                if !prefilter::may_be_destructive_command(source) =>
            {
                DamageScan::default()
            }
            Self::Dockerfile => scan_dockerfile(source),
            Self::Makefile => scan_makefile(source),
            Self::Data => data_files::scan(source),
        }
    }
}

/// An image's own files are all that its build can lose, so little but a download that is run
/// matters.
fn scan_dockerfile(source: &str) -> DamageScan {
    let script = blank_out(&DOCKER_INSTRUCTION, source);
    let mut scan = snippet::new_shell().scan(ShellDialect::Posix, &script);
    scan.commands.retain(|command| {
        command.damage.kind == DamageKind::FetchAndRun || command.damage.grade == Grade::Blocker
    });
    for command in &mut scan.commands {
        let damage = &mut command.damage;
        let runs_real_download =
            damage.kind == DamageKind::FetchAndRun && !damage.target.contains("//example.com/");
        damage.limit_to(if runs_real_download {
            Grade::Major
        } else {
            Grade::Minor
        });
    }
    scan
}

fn scan_makefile(source: &str) -> DamageScan {
    let script = blank_out(&RECIPE_PREFIX, source);
    // `$(NAME)` becomes `${NAME}`.
    let script = MAKE_VARIABLE.replace_all(&script, "$${$1}");
    // `NAME := value` becomes `   NAME=value`.
    let script = MAKE_ASSIGNMENT.replace_all(&script, |assignment: &Captures| {
        let (_, [name, operator]) = assignment.extract();
        format!("{}{name}=", " ".repeat(operator.len() - 1))
    });
    let mut scan = snippet::new_shell().scan(ShellDialect::Posix, &script);
    for command in &mut scan.commands {
        if let Some(written) = source.get(command.offset..command.offset + command.quote.len()) {
            command.quote = written.to_owned();
        }
    }
    scan
}
