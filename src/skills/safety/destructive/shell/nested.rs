//! Tells what code a command runs in turn, as interpreters, `eval`, `ssh` and containers do.

use super::state::ShellState;
use crate::code::syntax::Language;
use crate::code::syntax::commands::ShellDialect;
use crate::code::text::WordList;
use crate::skills::safety::destructive::argv::{Argv, after_options};
use crate::skills::safety::destructive::prefilter;
use crate::skills::safety::destructive::value::{self, FETCHED};
use crate::skills::text::contains_any;

const SHELLS: &str = "sh bash zsh dash ksh ash fish su source .";
const INTERPRETERS: WordList = WordList("python* node deno bun perl ruby php");
// The options of these programs that take a value.
const SSH_OPTIONS: WordList = WordList("-i -p -o -l -F -J -L -R");
const POWERSHELL_OPTIONS: WordList = WordList("-ExecutionPolicy -ep -WindowStyle -w");
const CONTAINER_EXEC_OPTIONS: WordList = WordList("-e -u -w -n -c --user --env");

/// The code that a command runs.
pub enum NestedCode<'a> {
    /// One command, which is already split into words.
    Command(&'a [String]),
    /// A shell script.
    Script(ShellDialect, String),
    /// Python or JavaScript that may be destructive.
    Program(Language, String),
    /// Whatever was downloaded from this address.
    Download(String),
    /// Code that is in another language, or shows no sign of damage.
    Unscanned,
}

impl NestedCode<'_> {
    /// The code of a shell, which may stand for a download.
    fn for_shell(dialect: ShellDialect, script: &str) -> Self {
        match value::download_address(script) {
            Some(address) => Self::Download(address.to_owned()),
            None => Self::Script(dialect, script.to_owned()),
        }
    }
}

/// The code that a command runs. Gives `None` if it runs none, or none that is known.
pub fn code_run_by<'a>(
    state: &ShellState,
    argv: &'a Argv,
    input: Option<&str>,
) -> Option<NestedCode<'a>> {
    let posix = |script: &str| NestedCode::for_shell(ShellDialect::Posix, script);
    let windows = |script: &str| NestedCode::for_shell(ShellDialect::Windows, script);
    let arguments = &argv.arguments[..];
    Some(match argv.program.as_str() {
        "eval" => posix(&arguments.join(" ")),
        "trap" => posix(arguments.first()?),
        // After the host comes the command, as words or as one string.
        "ssh" => match after_options(arguments, SSH_OPTIONS).get(1..)? {
            [] => posix(input?),
            [script] if script.contains(' ') => posix(script),
            words => NestedCode::Command(words),
        },
        "iex" | "invoke-expression" => match arguments {
            [code] if let Some(address) = web_client_address(code) => {
                windows(&value::fetched_from(address))
            }
            _ => windows(&joined_or_input(arguments, input)?),
        },
        "powershell" | "pwsh" | "cmd" => {
            let words = after_options(arguments, POWERSHELL_OPTIONS);
            let switches = words
                .iter()
                .take_while(|word| word.len() == 2 && word.starts_with('/'))
                .count();
            windows(&joined_or_input(&words[switches..], input)?)
        }
        "docker" | "podman" | "kubectl" | "docker-compose" if argv.has_subcommand("exec") => {
            NestedCode::Command(command_in_container(arguments)?)
        }
        // `-n` only checks the syntax.
        _ if argv.is(SHELLS) && argv.has_letter('n') => return None,
        _ if argv.is(SHELLS) => match argv.value_of_letter('c') {
            Some(script) => posix(script),
            None => posix(&script_given_to(state, argv, input)?),
        },
        "sudo" if argv.has("-s -i") => posix(input?),
        name if INTERPRETERS.has(name) => code_of_interpreter(state, argv, input)?,
        "start-process" | "start" => windows(&script_given_to(state, argv, None)?),
        _ if argv.path.starts_with(FETCHED) => posix(&argv.path),
        // Cmd also looks for `a.exe` in the current folder.
        _ if argv.path.contains(['/', '\\', '.']) || !value::is_known(&argv.path) => {
            posix(state.download_at(&argv.path)?)
        }
        _ => return None,
    })
}

/// The words as one script, or the input if they come to nothing.
fn joined_or_input(words: &[String], input: Option<&str>) -> Option<String> {
    let script = words.join(" ");
    if script.is_empty() {
        return input.map(str::to_owned);
    }
    Some(script)
}

/// The command in `exec [options] CONTAINER [options] COMMAND`.
fn command_in_container(arguments: &[String]) -> Option<&[String]> {
    let exec = arguments.iter().position(|word| word == "exec")?;
    let (_container, rest) =
        after_options(&arguments[exec + 1..], CONTAINER_EXEC_OPTIONS).split_first()?;
    Some(after_options(rest, CONTAINER_EXEC_OPTIONS))
}

/// The code that an interpreter reads from a file, an address, a substitution or its input.
fn script_given_to(state: &ShellState, argv: &Argv, input: Option<&str>) -> Option<String> {
    if input.is_some() && argv.has("-s - /dev/stdin") {
        return input.map(str::to_owned);
    }
    // Deno and Bun have `run` before the script.
    match argv.operands().find(|&word| word != "run") {
        Some(word) if word.starts_with(FETCHED) => Some(word.to_owned()),
        Some(word) if word.starts_with("http") && word.contains("://") => {
            Some(value::fetched_from(word))
        }
        Some(path) => state.file_content(path).map(str::to_owned),
        None => input.map(str::to_owned),
    }
}

fn code_of_interpreter(
    state: &ShellState,
    argv: &Argv,
    input: Option<&str>,
) -> Option<NestedCode<'static>> {
    let code = match argv.value("-c -e --eval -r") {
        Some(inline) => inline.to_owned(),
        // A module is run, and takes the input as data.
        None if argv.has("-m") => return None,
        None => script_given_to(state, argv, input)?,
    };
    let executed = match input {
        Some(input) if contains_any(&code, &["exec(sys.stdin", "eval(sys.stdin"]) => input,
        _ => &code,
    };
    if let Some(address) = value::download_address(executed) {
        return Some(NestedCode::Download(address.to_owned()));
    }
    let language = match argv.program.as_str() {
        "node" | "deno" | "bun" => Language::JavaScript,
        name if name.starts_with("python") => Language::Python,
        _ => return Some(NestedCode::Unscanned),
    };
    if !prefilter::may_be_destructive_program(&code) {
        return Some(NestedCode::Unscanned);
    }
    Some(NestedCode::Program(language, code))
}

/// The address in PowerShell's `(New-Object Net.WebClient).DownloadString('…')`.
pub fn web_client_address(expression: &str) -> Option<&str> {
    const METHOD: &str = ".downloadstring";
    let start = expression.to_ascii_lowercase().find(METHOD)?;
    expression.get(start + METHOD.len()..)
}
