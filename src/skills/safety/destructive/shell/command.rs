//! One command: the shell's own, a function of the script, or a program.

use super::conditions::{Fact, Outcome};
use super::{MAX_FACTS, Shell, saved_name};
use crate::code::syntax::commands::{ShellCommand, ShellWord, WordPart};
use crate::code::text::is_listed;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::harm::{Class, Harm};
use crate::skills::safety::destructive::programs::{self, Safeguard};
use crate::skills::safety::destructive::reach::{Reach, within};
use crate::skills::safety::destructive::value::{self, ANSWER, FETCHED, MAYBE_EMPTY, UNKNOWN};

impl Shell {
    pub(super) fn command(&mut self, command: &ShellCommand, input: Option<&str>) -> Outcome {
        // PowerShell's `if (…)` and `(…)` are as true as what they hold.
        if let [keyword @ .., ShellWord { pieces, .. }] = &command.words[..]
            && keyword
                .iter()
                .all(|it| it.literal().is_some_and(|it| is_listed("if elseif", it)))
            && let (false, [WordPart::Output(steps)]) = (keyword.is_empty(), &pieces[..])
        {
            return self.given(&[], steps, None);
        }
        let mut words = Vec::new();
        for word in &command.words {
            let value = self.expand(word);
            if word.splits {
                words.extend(value.split_whitespace().map(str::to_owned));
            } else {
                words.push(value);
            }
        }
        let is_comparison = words
            .get(1)
            .is_some_and(|it| is_listed("-eq -ne -match -notmatch", it));
        let is_lone_variable = matches!(&command.words[..], [it] if !it.splits && matches!(it.pieces[..], [WordPart::Variable(..)]));
        // A wholly unknown word may be any command, not only the download.
        let is_download = |it: &String| {
            ![UNKNOWN, MAYBE_EMPTY].contains(&&it[..]) && self.download_at(it).is_some()
        };
        let runs_download = !command.is_expression && words.first().is_some_and(is_download);
        match words.first().map(|it| it.to_lowercase()).as_deref() {
            Some("[" | "[[" | "test" | "test-path" | "-not" | "!") => {
                return Outcome::of_test(&command.words, &words);
            }
            Some("if") => return self.one_line_if(command, &words),
            _ if is_comparison => return Outcome::of_test(&command.words, &words),
            _ if is_lone_variable
                && !runs_download
                && let WordPart::Variable(name, _) = &command.words[0].pieces[0] =>
            {
                return Outcome {
                    output: words.concat(),
                    ..Outcome::proving(Fact::NotEmpty(name.clone()))
                };
            }
            _ if command.is_expression => return self.evaluated(&words.join(" ")),
            _ => {}
        }
        let own_input = command.input.as_ref().map(|word| self.expand(word));
        let outcome = self.run_words(&words, own_input.as_deref().or(input));
        for word in &command.writes {
            let path = self.expand(word);
            if programs::is_disk(&path) {
                self.report(Class::Disk.blocker());
            }
            self.save(&path, &outcome.output);
        }
        outcome
    }

    /// Cmd's `if exist X command` and `if A==B command`.
    fn one_line_if(&mut self, command: &ShellCommand, words: &[String]) -> Outcome {
        let keywords = words
            .iter()
            .take_while(|it| is_listed("if /i not exist defined", it))
            .count();
        let (condition, rest) = words.split_at(words.len().min(keywords + 1));
        let test = Outcome::of_test(&command.words, condition);
        let known = self.facts.len();
        self.learn(&test.if_true);
        let exits = self.run_words(rest, None).exits;
        self.facts.truncate(known);
        if exits {
            self.learn(&test.if_false);
        }
        Outcome::default()
    }

    pub(super) fn run_words(&mut self, words: &[String], input: Option<&str>) -> Outcome {
        let Some(argv) = Argv::of(words, input) else {
            return Outcome::default();
        };
        let first = argv.operands().next();
        match argv.program.as_str() {
            "exit" | "return" | "continue" | "throw" | "goto" => {
                return Outcome {
                    exits: true,
                    ..Outcome::default()
                };
            }
            "set" | "set-strictmode" => self.set(&argv),
            "cd" | "pushd" | "set-location" => self.enter(first.unwrap_or("~")),
            "read" => {
                let value = input
                    .filter(|it| *it != "/dev/tty")
                    .map_or(ANSWER.into(), |it| it.replace(MAYBE_EMPTY, UNKNOWN));
                argv.operands()
                    .chain(["REPLY"])
                    .for_each(|name| self.assign(name, value.clone()));
            }
            "pwd" if !self.folder.is_empty() => {
                return Outcome::printing(self.folder.replace(MAYBE_EMPTY, UNKNOWN));
            }
            "cat" | "get-content" if first == Some("/dev/tty") => {
                return Outcome::printing("/dev/tty".into());
            }
            "cat" | "get-content" if let Some(path) = first => {
                let held = self.files.get(saved_name(path)).map(String::as_str);
                return Outcome::printing(held.unwrap_or(path_or_content(path)).to_owned());
            }
            "git" if argv.says("diff|diff-index") && argv.has("--quiet --exit-code") => {
                return Outcome::proving(Fact::Clean);
            }
            "sha256sum" | "sha512sum" | "shasum" | "gpg" | "cosign" | "minisign"
                if argv.has("-c --check --verify verify-blob -Vm") =>
            {
                self.files
                    .retain(|_, content| !content.starts_with(FETCHED));
            }
            _ => {
                let called = self.call(&argv.path, &argv.arguments, input);
                let outcome = self
                    .nested(&argv, input)
                    .unwrap_or_else(|| self.program(&argv, input));
                let asks =
                    value::names_consent(&argv.program) || argv.is("gum") && argv.has("confirm");
                return match called {
                    _ if asks => Outcome::proving(Fact::Confirmed),
                    None if argv.is("die fail fatal abort") => Outcome {
                        exits: true,
                        ..outcome
                    },
                    called => called.unwrap_or(outcome),
                };
            }
        }
        Outcome::default()
    }

    fn program(&mut self, argv: &Argv, input: Option<&str>) -> Outcome {
        let harm = programs::harm_of(argv, &self.folder, input);
        let if_astray = || {
            let harm = programs::harm_of(argv, "", input).filter(|it| it.class == Class::Delete)?;
            Some(Harm {
                grade: Grade::Major,
                ..harm
            })
        };
        self.report(if harm.is_none() && self.may_be_astray {
            if_astray()
        } else {
            harm
        });
        if self.safeguards.len() < MAX_FACTS {
            self.safeguards.extend(Safeguard::of(argv, &self.folder));
        }
        if let Some((address, Some(file))) = programs::download_of(argv) {
            self.save(file, &format!("{FETCHED}{address}"));
        }
        if let (true, Some(file), Some(content)) = (argv.is("tee"), argv.operands().next(), input) {
            self.save(file, content);
        }
        Outcome::printing(programs::output_of(argv, input))
    }

    pub(super) fn report(&mut self, harm: Option<Harm>) {
        let is_guarded = |harm: &Harm| {
            self.facts.contains(&Fact::Confirmed)
                || harm.class == Class::LocalWork && self.facts.contains(&Fact::Clean)
                || self.safeguards.iter().any(|it| it.covers(harm))
        };
        let unguarded = harm.filter(|it| !is_guarded(it));
        self.harms.extend(unguarded);
    }

    pub fn save(&mut self, path: &str, content: &str) {
        if !path.starts_with("/dev/") && path.parse::<u8>().is_err() && self.files.len() < MAX_FACTS
        {
            self.files
                .insert(saved_name(path).to_owned(), content.to_owned());
        }
    }

    fn set(&mut self, argv: &Argv) {
        self.stops_on_unset |=
            argv.has_letter('u') || argv.has("nounset") || argv.is("set-strictmode");
        self.stops_on_unset &= !argv.has("+u");
        self.stops_on_error |= argv.has_letter('e') || argv.has("errexit");
        self.stops_on_error &= !argv.has("+e");
        if let Some((name, _)) = argv.value("/p").and_then(|it| it.split_once('=')) {
            self.assign(&name.to_uppercase(), ANSWER.to_owned());
        }
    }

    fn enter(&mut self, path: &str) {
        // `cd ""` stays where it is, and `cd` alone goes home.
        let path = if path == MAYBE_EMPTY {
            format!("./{path}")
        } else {
            path.to_owned()
        };
        self.folder = value::bounded(within(&self.folder, &path));
        self.may_be_astray &= Reach::of(&self.folder) == Reach::Scoped;
    }

    /// Follows a function of the script, once for each way that it is called.
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[String],
        input: Option<&str>,
    ) -> Option<Outcome> {
        let body = self.functions.get(name)?.clone();
        let call = (
            name.to_owned(),
            arguments.join(" "),
            self.facts.contains(&Fact::Confirmed),
        );
        let is_short = body.first().is_some_and(|it| it.bytes.len() < 400) && self.depth < 24;
        if !self.calls.insert(call) && !is_short {
            return Some(Outcome::printing(UNKNOWN.to_owned()));
        }
        let names = ["1", "2", "3", "@"];
        let outer = names.map(|it| self.variables.remove(it));
        let values = (0..3)
            .map(|at| arguments.get(at).cloned())
            .chain([Some(arguments.join(" "))]);
        self.bind(names.into_iter().zip(values));
        // It cannot call itself.
        let own = self.functions.remove_entry(name);
        let known = self.facts.len();
        let mut outcome = self.sequence(&body, input);
        self.functions.extend(own);
        self.bind(names.into_iter().zip(outer));
        if self.stops_on_error && outcome.output == MAYBE_EMPTY {
            // Had it failed, the script would have stopped.
            outcome.output = UNKNOWN.to_owned();
        }
        // What it proved holds if it returned success.
        outcome
            .if_true
            .extend(self.facts.drain(known.min(self.facts.len())..));
        Some(outcome)
    }

    fn bind<'n>(&mut self, values: impl Iterator<Item = (&'n str, Option<String>)>) {
        for (name, value) in values {
            match value {
                Some(value) => self.assign(name, value),
                None => drop(self.variables.remove(name)),
            }
        }
    }
}

/// A process substitution stands for what it prints.
fn path_or_content(word: &str) -> &str {
    if value::is_known(word) && !word.ends_with('*') {
        MAYBE_EMPTY
    } else {
        word
    }
}
