//! What one simple command does to the state of the shell, where it runs no other code.

use super::conditions::{ShellFact, StepOutcome};
use super::nested::web_client_address;
use super::state::{MAX_REMEMBERED, ShellState};
use crate::code::syntax::commands::{ShellCommand, ShellStep, WordPart};
use crate::code::text::{Pattern, WordList};
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::path_scope::{PathScope, resolve};
use crate::skills::safety::destructive::programs::{self, Backup};
use crate::skills::safety::destructive::value::{self, ANSWER, MAYBE_EMPTY, UNKNOWN};

const POWERSHELL_CONDITIONALS: WordList = WordList("if elseif");
const POWERSHELL_COMPARISONS: WordList = WordList("-eq -ne -match -notmatch");
/// A method of .NET that runs code.
static LAUNCHER: Pattern = Pattern::new(
    r"(?i-u)scriptblock\]::create|process\]::start|assembly\]::load(?:file|from)?|\.(?:invoke|add|new)script(?:block)?",
);
/// The words that come before the operand of cmd's `if`.
const CMD_IF_KEYWORDS: WordList = WordList("if /i not exist defined");

/// What the words of a command amount to, in any of the dialects.
pub enum CommandForm<'a> {
    /// `test`, `[[` or a PowerShell comparison.
    Test,
    /// Cmd's `if exist X command` or `if A==B command`.
    OneLineIf {
        condition: &'a [String],
        body: &'a [String],
    },
    /// One variable by itself, which PowerShell takes for a test of whether it is set.
    LoneVariable(&'a str),
    /// A PowerShell expression.
    Expression,
    /// A builtin, a function or a program, with its arguments.
    Ordinary,
}

impl<'a> CommandForm<'a> {
    /// Tells the form of a command, given its words once they are expanded.
    pub fn classify(state: &ShellState, command: &'a ShellCommand, words: &'a [String]) -> Self {
        let first = words.first().map_or("", String::as_str);
        if first.eq_ignore_ascii_case("if") {
            let keywords = words
                .iter()
                .take_while(|word| CMD_IF_KEYWORDS.has_any_case(word))
                .count();
            let (condition, body) = words.split_at(words.len().min(keywords + 1));
            return Self::OneLineIf { condition, body };
        }
        let is_comparison = words
            .get(1)
            .is_some_and(|word| POWERSHELL_COMPARISONS.has_any_case(word));
        if is_comparison
            || matches!(
                first.to_lowercase().as_str(),
                "[" | "[[" | "test" | "test-path" | "-not" | "!"
            )
        {
            return Self::Test;
        }
        if let [word] = &command.words[..]
            && !word.splits
            && let [WordPart::Variable(name, _)] = &word.pieces[..]
        {
            // A wholly unknown word may be any command, not only the download.
            let is_download =
                !value::is_wholly_unknown(first) && state.download_at(first).is_some();
            if command.is_expression || !is_download {
                return Self::LoneVariable(name);
            }
        }
        if command.is_expression {
            Self::Expression
        } else {
            Self::Ordinary
        }
    }
}

/// The steps within PowerShell's `if (…)`, which is as true as they are.
pub fn powershell_condition(command: &ShellCommand) -> Option<&[ShellStep]> {
    let (last, keywords) = command.words.split_last()?;
    let mut literals = keywords
        .iter()
        .map(|word| word.literal().unwrap_or_default());
    let is_conditional =
        !keywords.is_empty() && literals.all(|word| POWERSHELL_CONDITIONALS.has_any_case(word));
    match &last.pieces[..] {
        [WordPart::Output(steps)] if is_conditional => Some(steps),
        _ => None,
    }
}

/// A PowerShell expression only gives a value, unless it calls a method that runs code.
pub fn evaluate_expression(state: &mut ShellState, expression: &str) -> StepOutcome {
    let Some(launcher) = LAUNCHER.find(expression) else {
        return StepOutcome::printing(match web_client_address(expression) {
            Some(address) => value::fetched_from(address),
            None => expression.trim_end_matches(".Content").to_owned(),
        });
    };
    // The method is given the code, or the path of a file that holds it.
    let arguments = &expression[launcher.end()..];
    let first_argument = arguments.split([',', ' ']).next().unwrap_or_default();
    let code = state.download_at(first_argument).unwrap_or(arguments);
    if let Some(address) = value::download_address(code) {
        let damage = Damage::fetch_and_run(address);
        state.report(damage);
    }
    StepOutcome::default()
}

/// Follows a builtin of the shell, or one of the few programs that bear on its state as a builtin
/// does. Gives `None` for any other command.
pub fn run_builtin(
    state: &mut ShellState,
    argv: &Argv,
    input: Option<&str>,
) -> Option<StepOutcome> {
    let first = argv.operands().next();
    let mut outcome = StepOutcome::default();
    match argv.program.as_str() {
        "exit" | "return" | "continue" | "throw" | "goto" => outcome.exits = true,
        "set" | "set-strictmode" => set_options(state, argv),
        "cd" | "pushd" | "set-location" => change_folder(state, first.unwrap_or("~")),
        "read" => read_into_variables(state, argv, input),
        "pwd" if !state.folder.is_empty() => {
            outcome.output = state.folder.replace(MAYBE_EMPTY, UNKNOWN)
        }
        "cat" | "get-content" => outcome.output = content_of(state, first?).to_owned(),
        "git" if argv.has_subcommand("diff|diff-index") && argv.has("--quiet --exit-code") => {
            outcome.if_true.push(ShellFact::CleanWorkTree);
        }
        "sha256sum" | "sha512sum" | "shasum" | "gpg" | "cosign" | "minisign"
            if argv.has("-c --check --verify verify-blob -Vm") =>
        {
            state.trust_downloads();
        }
        _ => return None,
    }
    Some(outcome)
}

fn set_options(state: &mut ShellState, argv: &Argv) {
    if argv.has("+u") {
        state.stops_on_unset = false;
    } else if argv.has_letter('u') || argv.has("nounset") || argv.is("set-strictmode") {
        state.stops_on_unset = true;
    }
    if argv.has("+e") {
        state.stops_on_error = false;
    } else if argv.has_letter('e') || argv.has("errexit") {
        state.stops_on_error = true;
    }
    // Cmd's `set /p NAME=question`.
    if let Some((name, _)) = argv.value("/p").and_then(|prompt| prompt.split_once('=')) {
        state.assign(&name.to_uppercase(), ANSWER.to_owned());
    }
}

fn change_folder(state: &mut ShellState, path: &str) {
    // `cd ""` stays where it is.
    let path = if path == MAYBE_EMPTY {
        format!("./{path}")
    } else {
        path.to_owned()
    };
    state.folder = value::bounded(resolve(&state.folder, &path));
    // In a wide folder, a deletion is reported whether or not the `cd` worked.
    if PathScope::from_path(&state.folder) != PathScope::Narrow {
        state.cd_may_have_failed = false;
    }
}

/// `read` takes a person's answer, unless something else is its input.
fn read_into_variables(state: &mut ShellState, argv: &Argv, input: Option<&str>) {
    let value = match input {
        None | Some("/dev/tty") => ANSWER.to_owned(),
        Some(input) => input.replace(MAYBE_EMPTY, UNKNOWN),
    };
    for name in argv.operands().chain(["REPLY"]) {
        state.assign(name, value.clone());
    }
}

/// What `cat` prints of one operand.
fn content_of<'a>(state: &'a ShellState, operand: &'a str) -> &'a str {
    // The terminal is passed on by name, for `read` to know.
    if operand == "/dev/tty" {
        return operand;
    }
    if let Some(content) = state.file_content(operand) {
        return content;
    }
    // A process substitution has been replaced by what it prints.
    let is_substitution = !value::is_known(operand) || operand.ends_with('*');
    if is_substitution {
        operand
    } else {
        MAYBE_EMPTY
    }
}

/// Whether a command succeeds only if a person agrees.
pub fn asks_for_consent(argv: &Argv) -> bool {
    value::names_consent(&argv.program) || (argv.is("gum") && argv.has("confirm"))
}

/// Follows a program: reports its damage, and remembers what it backs up, downloads or writes.
pub fn run_program(state: &mut ShellState, argv: &Argv, input: Option<&str>) -> StepOutcome {
    if let Some(damage) = programs::damage_of(argv, &state.folder, input) {
        state.report(damage);
    } else if state.cd_may_have_failed
        && let Some(mut damage) = programs::damage_of(argv, "", input)
        && damage.kind == DamageKind::Delete
    {
        // The deletion is safe where it is meant to run, but not in the working folder.
        damage.grade = Grade::Major;
        state.report(damage);
    }

    if state.backups.len() < MAX_REMEMBERED {
        state.backups.extend(Backup::made_by(argv, &state.folder));
    }
    if let Some(download) = programs::download_of(argv)
        && let Some(file) = download.file
    {
        state.save_file(file, &value::fetched_from(download.address));
    }
    if argv.is("tee")
        && let Some(file) = argv.operands().next()
        && let Some(content) = input
    {
        state.save_file(file, content);
    }
    StepOutcome::printing(programs::output_of(argv, input))
}
