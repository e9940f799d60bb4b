//! Commands that run other code: interpreters, `eval`, `ssh` and containers.

use super::conditions::Outcome;
use super::{MAX_DEPTH, Shell, saved_name};
use crate::code::syntax::Language;
use crate::code::syntax::commands::ShellDialect;
use crate::code::text::{Pattern, WordList};
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::{Argv, after_options};
use crate::skills::safety::destructive::harm::{Class, Harm};
use crate::skills::safety::destructive::value::{self, FETCHED};
use crate::skills::safety::destructive::{native, triggers};

const SHELLS: &str = "sh bash zsh dash ksh ash fish su source .";
const INTERPRETERS: WordList = WordList("python* node deno bun perl ruby php");
static LAUNCHER: Pattern = Pattern::new(
    r"(?i-u)scriptblock\]::create|process\]::start|assembly\]::load(?:file|from)?|\.(?:invoke|add|new)script(?:block)?",
);
/// A script within a script counts as this many levels, as its parse is deep too.
const LEVELS: usize = 15;

impl Shell {
    /// `None` for a command that runs no other.
    pub(super) fn nested(&mut self, argv: &Argv, input: Option<&str>) -> Option<Outcome> {
        if self.depth > MAX_DEPTH {
            self.is_cut_short = true;
            return None;
        }
        self.depth += LEVELS;
        let outcome = self.code_in(argv, input);
        self.depth -= LEVELS;
        outcome
    }

    /// A PowerShell expression only gives a value, unless it calls a method that runs code.
    pub(super) fn evaluated(&mut self, expression: &str) -> Outcome {
        let Some(launcher) = LAUNCHER.find(expression) else {
            return Outcome::printing(match web_client_address(expression) {
                Some(address) => format!("{FETCHED}{address}"),
                None => expression.trim_end_matches(".Content").to_owned(),
            });
        };
        let code = &expression[launcher.end()..];
        let saved = code
            .split([',', ' '])
            .next()
            .and_then(|path| self.download_at(path));
        let address = value::source_of(saved.unwrap_or(code));
        self.report(address.and_then(|it| Class::FetchAndRun.on(it, Grade::Blocker)));
        Outcome::default()
    }

    /// What a file holds, if it was downloaded.
    pub(super) fn download_at(&self, path: &str) -> Option<&str> {
        self.files
            .get(saved_name(path))
            .map(String::as_str)
            .filter(|it| it.starts_with(FETCHED))
    }

    fn code_in(&mut self, argv: &Argv, input: Option<&str>) -> Option<Outcome> {
        let arguments = &argv.arguments[..];
        let or_input = |code: String| {
            if code.is_empty() {
                input.map(str::to_owned)
            } else {
                Some(code)
            }
        };
        let (dialect, code) = match argv.program.as_str() {
            "eval" => (ShellDialect::Posix, arguments.join(" ")),
            "trap" => (ShellDialect::Posix, arguments.first()?.clone()),
            "ssh" => {
                let remote = after_options(arguments, "-i -p -o -l -F -J -L -R").get(1..)?;
                match remote {
                    [_, _, ..] => return Some(self.run_words(remote, input)),
                    [one] if !one.contains(' ') => return Some(self.run_words(remote, input)),
                    _ => (ShellDialect::Posix, or_input(remote.concat())?),
                }
            }
            "iex" | "invoke-expression"
                if let [code] = arguments
                    && let Some(address) = web_client_address(code) =>
            {
                (ShellDialect::Windows, format!("{FETCHED}{address}"))
            }
            "iex" | "invoke-expression" => (ShellDialect::Windows, or_input(arguments.join(" "))?),
            "powershell" | "pwsh" | "cmd" => {
                let code = after_options(arguments, "-ExecutionPolicy -ep -WindowStyle -w");
                let code = code
                    .iter()
                    .skip_while(|it| it.len() == 2 && it.starts_with('/'));
                (
                    ShellDialect::Windows,
                    or_input(code.cloned().collect::<Vec<_>>().join(" "))?,
                )
            }
            "docker" | "podman" | "kubectl" | "docker-compose" if argv.says("exec") => {
                let rest = arguments.get(arguments.iter().position(|it| it == "exec")? + 1..)?;
                let valued = "-e -u -w -n -c --user --env";
                let inside = after_options(after_options(rest, valued).get(1..)?, valued);
                return Some(self.run_words(inside, input));
            }
            _ if argv.is(SHELLS) && argv.has_letter('n') => return None,
            _ if argv.is(SHELLS) => {
                let option = arguments.iter().position(|it| {
                    it.starts_with('-') && !it.starts_with("--") && it.ends_with('c')
                });
                let code = option.and_then(|at| arguments.get(at + 1).cloned());
                (
                    ShellDialect::Posix,
                    code.or_else(|| self.script_of(argv, input))?,
                )
            }
            "sudo" if argv.has("-s -i") => (ShellDialect::Posix, input?.to_owned()),
            name if INTERPRETERS.has(name) => return self.interpreted(argv, input),
            "start-process" | "start" => (ShellDialect::Windows, self.script_of(argv, None)?),
            _ if argv.path.starts_with(FETCHED) => (ShellDialect::Posix, argv.path.clone()),
            // Cmd also looks for `a.exe` in the current folder.
            _ if argv.path.contains(['/', '\\', '.']) || !value::is_known(&argv.path) => (
                ShellDialect::Posix,
                self.download_at(&argv.path)?.to_owned(),
            ),
            _ => return None,
        };
        if let Some(address) = value::source_of(&code) {
            self.report(Class::FetchAndRun.on(address, Grade::Blocker));
            return Some(Outcome::default());
        }
        // Its commands have no place in the file, so they are reported at the command that runs them.
        let (known, folder) = (self.found.len(), self.folder.clone());
        self.steps += code.len() / 16;
        let outcome = self.script(dialect, &code);
        self.folder = folder;
        let inner = self.found.split_off(known);
        self.harms.extend(inner.into_iter().map(|found| found.1));
        Some(Outcome {
            exits: false,
            ..outcome
        })
    }

    /// The code that an interpreter reads from a file, a substitution or its input.
    fn script_of(&self, argv: &Argv, input: Option<&str>) -> Option<String> {
        let reads_input = argv.has("-s - /dev/stdin");
        match argv
            .operands()
            .find(|it| *it != "run")
            .filter(|_| !reads_input || input.is_none())
        {
            Some(word) if word.starts_with(FETCHED) => Some(word.to_owned()),
            Some(word) if word.starts_with("http") && word.contains("://") => {
                Some(format!("{FETCHED}{word}"))
            }
            Some(path) => self.files.get(saved_name(path)).cloned(),
            None => input.map(str::to_owned),
        }
    }

    fn interpreted(&mut self, argv: &Argv, input: Option<&str>) -> Option<Outcome> {
        let inline = argv.value("-c -e --eval -r").map(str::to_owned);
        let code = inline.or_else(|| self.script_of(argv, input).filter(|_| !argv.has("-m")))?;
        let language = match argv.program.as_str() {
            "node" | "deno" | "bun" => Some(Language::JavaScript),
            name => name.starts_with("python").then_some(Language::Python),
        };
        let runs_input = ["exec(sys.stdin", "eval(sys.stdin"]
            .iter()
            .any(|it| code.contains(it));
        if let Some(address) = value::source_of(input.filter(|_| runs_input).unwrap_or(&code)) {
            self.report(Class::FetchAndRun.on(address, Grade::Blocker));
        } else if let Some(language) = language.filter(|_| triggers::in_program(&code)) {
            let scan = native::scan(language, &code, self.depth);
            self.is_cut_short |= scan.is_cut_short;
            let harms: Vec<Harm> = scan.hits.into_iter().map(|hit| hit.harm).collect();
            harms.into_iter().for_each(|harm| self.report(Some(harm)));
        }
        Some(Outcome::default())
    }
}

/// The address in PowerShell's `(New-Object Net.WebClient).DownloadString('…')`.
fn web_client_address(expression: &str) -> Option<&str> {
    const METHOD: &str = ".downloadstring";
    let at = expression.to_ascii_lowercase().find(METHOD)?;
    expression.get(at + METHOD.len()..)
}
