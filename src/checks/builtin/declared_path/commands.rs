//! Reads the scripts that the shell commands of a manifest or a workflow start.

use std::collections::HashSet;

use super::declaration::{Declaration, IfMissing};
use super::fields::Field;
use crate::code::text::WordList;

/// Programs whose first argument is a script.
const RUNNERS: WordList = WordList(
    "bash sh zsh source . node nodemon tsx ts-node bun python python3 ruby php @php perl pwsh",
);
/// Words that may stand before the program that is really run.
const WRAPPERS: WordList = WordList("sudo cross-env npx");
const SCRIPTS: WordList =
    WordList("*.sh *.bash *.js *.mjs *.cjs *.ts *.mts *.py *.rb *.php *.pl *.ps1");
/// Words after which the current folder is unknown, or a file may be optional.
const LOSES_TRACK: WordList =
    WordList("cd pushd Set-Location Push-Location (cd if [ [[ <<* docker ssh");
/// Words that show a command to create a file or a folder.
const MAKERS: WordList =
    WordList("curl wget mkdir cp mv ln tar unzip tee clone new init create* -o --out* >*");
/// What may follow a script's written path, as some runners add an extension.
const SCRIPT_PATH_ENDINGS: &[&str] = &["", "/", ".js", ".ts", ".mts"];

/// The names of the files and folders that some commands may create.
pub(super) struct MadeNames<'a>(HashSet<&'a str>);

impl<'a> MadeNames<'a> {
    /// Collects every name in those `commands` that create something.
    pub fn new(commands: impl Iterator<Item = &'a Field>) -> Self {
        let names = commands
            .flat_map(|command| command.value.split(['\n', '&', ';']))
            .filter(|part| part.split_whitespace().any(|word| MAKERS.has(word)))
            // What runs with its output redirected is not itself made.
            .map(|part| part.split_once('>').map_or(part, |(_, target)| target))
            .flat_map(|part| part.split([' ', '/', '=', '>', '"', '\'']))
            .filter(|name| !["", ".", ".."].contains(name));
        Self(names.collect())
    }

    /// Whether the commands may create `path`, or a folder on the way to it.
    pub fn cover(&self, path: &str) -> bool {
        path.split('/').any(|name| self.0.contains(name))
    }
}

/// The scripts that `command` starts from `folder`, until it changes folder or tests for files.
pub(super) fn scripts_run_by(command: &Field, folder: &str, made: &MadeNames) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (line, code) in (command.line..).zip(command.value.lines()) {
        if code.trim_start().starts_with('#') {
            continue;
        }
        for part in code.split(['&', ';', '|']) {
            if loses_track(part) {
                return found;
            }
            let Some(script) = script_of(part) else {
                continue;
            };
            let if_missing = if SCRIPTS.has(script) && !made.cover(script) {
                IfMissing::FailsUnlessMade
            } else {
                IfMissing::Unknown
            };
            if let Some(declaration) =
                Declaration::new(line, script, &[folder], SCRIPT_PATH_ENDINGS, if_missing)
            {
                found.push(declaration);
            }
        }
    }
    found
}

fn loses_track(command: &str) -> bool {
    command.split_whitespace().any(|word| LOSES_TRACK.has(word))
        || command.trim_start().starts_with("test ")
}

/// The file that one simple command runs: a runner's argument, or a program given by its path.
fn script_of(command: &str) -> Option<&str> {
    let mut words = command
        .split_whitespace()
        .skip_while(|word| word.contains('=') || WRAPPERS.has(word));
    let program = words.next()?;
    let script = if RUNNERS.has(program) {
        words.next()?
    } else if program.contains('/') {
        program
    } else {
        return None;
    };
    Some(script.trim_matches(['"', '\'']))
}
