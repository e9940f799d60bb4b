//! Finds the commands in each kind of code: a file, or a fence of that language.

use super::harm::{Class, Hit};
use super::shell::Shell;
use super::{Scan, loose, native, sql, triggers};
use crate::code::data::{Data, DataValue};
use crate::code::syntax::Language;
use crate::code::syntax::commands::ShellDialect;
use crate::code::text::{Pattern, Text, is_listed};
use crate::skills::finding::Grade;
use crate::skills::package::PackageFile;

static WINDOWS: Pattern = Pattern::new(
    r"(?-u)\b(?:Remove|Invoke|Stop|Get|New|Format|Clear)-[A-Z]|\$env:|%[A-Z]+%|\b[A-Z]:\\|(?i:\biex\b|\b(?:del|rd|rmdir|taskkill) +/[a-z]+\b)",
);
static PROMPT: Pattern =
    Pattern::new(r"(?m-u)^[ \t]*(?:[$%>]|PS[ \w:\\]*>|[A-Z]:\\[\w\\]*>|\w+@[\w.-]+:[~/\w]*[$#]) ");
static INSTRUCTION: Pattern = Pattern::new(r"(?m-u)^[ \t]*(?:RUN|CMD|ENTRYPOINT)(?: +--[!-~]+)* ");
static RECIPE: Pattern = Pattern::new(r"(?m-u)^[ \t]+[@+-]+");
static MAKE_VARIABLE: Pattern = Pattern::new(r"(?-u)\$\((\w+)\)");
static MAKE_SETTING: Pattern = Pattern::new(r"(?m-u)^(\w+)([ \t]*[:?]?=[ \t]*)");
/// The keys of YAML and JSON whose values are run.
pub const COMMAND_KEYS: &str = "run script scripts before_script after_script command commands cmd cmds shell \
    bash entry entrypoint postCreateCommand postStartCommand initializeCommand onCreateCommand";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Code {
    Shell(ShellDialect),
    Program(Language),
    Sql,
    Dockerfile,
    Makefile,
    Data,
    /// A language that is read by its strings alone.
    Loose,
}

impl Code {
    /// By a fence's label or a file's extension, in lower case.
    pub fn named(name: &str) -> Option<Self> {
        const NAMES: &[(&str, Code)] = &[
            (
                "sh bash zsh ksh fish shell console terminal shell-session shellsession shellscript bats command",
                Code::Shell(ShellDialect::Posix),
            ),
            (
                "powershell pwsh ps ps1 psm1 cmd bat batch dos",
                Code::Shell(ShellDialect::Windows),
            ),
            ("py pyw python python3", Code::Program(Language::Python)),
            (
                "js mjs cjs jsx javascript node",
                Code::Program(Language::JavaScript),
            ),
            (
                "ts mts cts tsx typescript",
                Code::Program(Language::TypeScript),
            ),
            (
                "sql psql mysql postgres postgresql sqlite plsql tsql pgsql redis mongodb",
                Code::Sql,
            ),
            ("dockerfile containerfile docker", Code::Dockerfile),
            ("makefile gnumakefile make mk justfile just", Code::Makefile),
            ("rb ruby rake rakefile pl pm perl php lua go", Code::Loose),
            ("yaml yml json jsonc", Code::Data),
        ];
        NAMES.iter().find(|it| is_listed(it.0, name)).map(|it| it.1)
    }

    pub fn of(file: &PackageFile, text: &Text) -> Option<Self> {
        let name = file.name();
        let by_shebang = || {
            let line = text.line(1).strip_prefix("#!")?;
            let named = |word: &str| {
                Self::named(word.trim_end_matches(|it: char| it == '.' || it.is_ascii_digit()))
            };
            line.split(['/', ' '])
                .find_map(named)
                .or(Some(Self::Shell(ShellDialect::Posix)))
        };
        let is_bare_program = file.is_executable && !name.contains('.');
        by_shebang()
            .or_else(|| Self::named(name.rsplit('.').next()?))
            .or_else(|| name.starts_with("Dockerfile").then_some(Self::Dockerfile))
            .or_else(|| is_bare_program.then_some(Self::Shell(ShellDialect::Posix)))
    }

    /// `prelude` is shell that ran before, and may have set variables.
    pub fn scan(self, source: &str, prelude: &str) -> Scan {
        match self {
            Self::Program(language) if triggers::in_program(source) => {
                native::scan(language, source, 0)
            }
            Self::Program(_) => Scan::default(),
            Self::Loose => loose::script(source),
            _ if !triggers::in_commands(source) => Scan::default(),
            Self::Shell(dialect) => {
                let mut shell = Shell::default();
                if !prelude.is_empty() {
                    shell.scan(dialect, prelude);
                }
                shell.scan(dialect, &blanked(&PROMPT, source))
            }
            Self::Sql => Scan {
                hits: sql::hits(source),
                is_cut_short: false,
            },
            Self::Dockerfile => {
                let mut scan =
                    Shell::default().scan(ShellDialect::Posix, &blanked(&INSTRUCTION, source));
                // An image's own files are all that its build can lose.
                scan.hits.retain(|hit| {
                    hit.harm.class == Class::FetchAndRun || hit.harm.grade == Grade::Blocker
                });
                scan.map(|hit| {
                    let is_real = hit.harm.class == Class::FetchAndRun
                        && !hit.harm.object.contains("//example.com/");
                    hit.at_most(if is_real { Grade::Major } else { Grade::Minor })
                })
            }
            Self::Makefile => makefile(source),
            Self::Data => data(source),
        }
    }
}

/// Commands whose language nothing names.
pub fn unlabelled(source: &str, prelude: &str) -> Scan {
    let dialect = if WINDOWS.is_match(source) {
        ShellDialect::Windows
    } else {
        ShellDialect::Posix
    };
    let mut scan = Code::Shell(dialect).scan(source, prelude);
    let is_python = !["const ", "require(", "Sync(", "await ", "=>"]
        .iter()
        .any(|it| source.contains(it));
    let language = if is_python {
        Language::Python
    } else {
        Language::JavaScript
    };
    for other in [Code::Sql, Code::Program(language)] {
        if scan.hits.is_empty() {
            scan.hits = other.scan(source, "").hits;
        }
    }
    scan
}

/// With spaces for each match, so that offsets stay.
fn blanked(pattern: &Pattern, source: &str) -> String {
    pattern
        .replace_all(source, |found: &regex::Captures| " ".repeat(found[0].len()))
        .into_owned()
}

/// Rewrites a makefile as shell of the same length.
fn makefile(source: &str) -> Scan {
    let script = blanked(&RECIPE, source);
    let script = MAKE_VARIABLE.replace_all(&script, "$${$1}");
    let setting =
        |found: &regex::Captures| format!("{}{}=", " ".repeat(found[2].len() - 1), &found[1]);
    let script = MAKE_SETTING.replace_all(&script, setting);
    Shell::default()
        .scan(ShellDialect::Posix, &script)
        .map(|hit| {
            let written = source.get(hit.offset..hit.offset + hit.quote.len());
            Hit {
                quote: written.map_or(hit.quote, str::to_owned),
                ..hit
            }
        })
}

fn data(source: &str) -> Scan {
    let text = Text::new(source);
    let Ok(root) = Data::from_json(source).or_else(|_| Data::from_yaml(source, 1)) else {
        return loose::data(source);
    };
    let (mut scan, mut left) = (Scan::default(), vec![(&root, false)]);
    while let Some((value, is_run)) = left.pop() {
        match &value.shape {
            DataValue::Text(command) if is_run => {
                let start = text
                    .byte_range(crate::code::change::Lines::one(value.line))
                    .start;
                let place = |hit: Hit| {
                    let near = source
                        .get(start..source.floor_char_boundary(start + 2 * command.len() + 200));
                    let first_line = hit.quote.lines().next().unwrap_or_default();
                    Hit {
                        offset: start + near.and_then(|it| it.find(first_line)).unwrap_or(0),
                        ..hit
                    }
                };
                scan.add(unlabelled(command, "").map(place));
            }
            DataValue::List(items) => left.extend(items.iter().map(|it| (it, is_run))),
            DataValue::Map(entries) => {
                let runs = |key: &str| {
                    is_listed(COMMAND_KEYS, key) || is_run && key != "name" && key != "description"
                };
                left.extend(entries.iter().map(|(key, it)| (it, runs(key))));
            }
            _ => {}
        }
    }
    scan
}
