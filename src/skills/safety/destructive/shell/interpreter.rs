//! The walk over a script's steps. All of the shell reader's recursion is in this file.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{replace, take};
use std::ops::Range;
use std::rc::Rc;

use regex::Captures;

use super::commands::{self, CommandForm};
use super::conditions::{self, ShellFact, StepOutcome};
use super::nested::{self, NestedCode};
use super::state::ShellState;
use crate::code::syntax::Language;
use crate::code::syntax::commands::{
    IfEmpty, ShellAction, ShellCommand, ShellDialect, ShellOperator, ShellStep, ShellWord, WordPart,
};
use crate::code::text::Pattern;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::programs;
use crate::skills::safety::destructive::scan::{DamageScan, DestructiveCommand};
use crate::skills::safety::destructive::value::{self, ANSWER, MAYBE_EMPTY, UNKNOWN};

/// How deep steps, calls and scripts within scripts are followed.
const MAX_DEPTH: usize = 120;
/// A script within a script counts as this many levels, as its parse is deep too.
const NESTED_SCRIPT_DEPTH: usize = 15;
const MAX_STEPS: usize = 200_000;
/// Expanding or parsing this many bytes counts as one step.
const EXPANDED_BYTES_PER_STEP: usize = 256;
const PARSED_BYTES_PER_STEP: usize = 16;
const MAX_LOOP_VALUES: usize = 8;
/// How many stages of a pipeline have their damage quoted with the whole of it.
const MAX_PIPELINE_STAGES: usize = 64;
/// A function shorter than this is followed at every call, while the depth is below the next limit.
const SHORT_FUNCTION_BYTES: usize = 400;
const SHORT_FUNCTION_DEPTH: usize = 24;
/// A blank to fill in, such as `<name>`, which a shell would take for redirections.
static PLACEHOLDER: Pattern =
    Pattern::new(r"(?-u)<[A-Za-z][\w./|-]*(?: [\w-]+){0,3}>|\$?\{\{[\w .-]*\}\}");

/// Scans Python or JavaScript that a script runs, at a depth. That reader starts shells in turn, so
/// it is handed in and not imported.
pub type ProgramScanner = fn(Language, &str, usize) -> DamageScan;

/// A shell that follows scripts, and keeps its state from one to the next.
pub struct Shell {
    state: ShellState,
    scan_program: ProgramScanner,
    functions: BTreeMap<String, Rc<[ShellStep]>>,
    /// For each function, the ways in which it has been followed: with which arguments, and whether
    /// a person had agreed.
    calls: BTreeMap<String, BTreeSet<(String, bool)>>,
    /// The damage of the steps that have ended, each with the bytes of its step.
    found: Vec<(Range<usize>, Damage)>,
    depth: usize,
    steps: usize,
    is_cut_short: bool,
}

impl Shell {
    /// A shell that lies as deep as the code that starts it.
    pub fn new(scan_program: ProgramScanner, depth: usize) -> Self {
        Self {
            state: ShellState::default(),
            scan_program,
            functions: BTreeMap::new(),
            calls: BTreeMap::new(),
            found: Vec::new(),
            depth,
            steps: 0,
            is_cut_short: false,
        }
    }

    /// Follows a script, and gives its destructive commands.
    pub fn scan(&mut self, dialect: ShellDialect, source: &str) -> DamageScan {
        self.run_script(dialect, source);
        let mut commands = Vec::new();
        for (bytes, damage) in take(&mut self.found) {
            let offset = bytes.start;
            let quote = source.get(bytes).unwrap_or_default().trim().to_owned();
            commands.push(DestructiveCommand {
                damage,
                offset,
                quote,
            });
        }
        DamageScan {
            commands,
            is_cut_short: self.is_cut_short,
        }
    }

    /// Follows a command that Python or JavaScript starts, and gives its damage.
    pub fn run_for_program(&mut self, words: &[String]) -> Vec<Damage> {
        self.run_words(words, None);
        take(&mut self.state.damages)
    }

    /// Remembers what Python or JavaScript has written to a file.
    pub fn save_file(&mut self, path: &str, content: &str) {
        self.state.save_file(path, content);
    }

    /// Whether something was too long or too deep to follow.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn run_script(&mut self, dialect: ShellDialect, source: &str) -> StepOutcome {
        let source = PLACEHOLDER.replace_all(source, |blank: &Captures| "_".repeat(blank[0].len()));
        let outer_functions = take(&mut self.functions);
        let outcome = self.run_steps(&dialect.parse(&source), None);

        // A function that nothing here calls may be called from elsewhere, where nobody has agreed.
        if outer_functions.is_empty() {
            self.state
                .facts
                .retain(|fact| *fact != ShellFact::Confirmed);
        }
        let names: Vec<String> = self.functions.keys().cloned().collect();
        for name in names {
            if !self.calls.contains_key(&name) {
                self.call_function(&name, &[], None);
            }
        }
        self.functions = outer_functions;
        outcome
    }

    /// Follows steps in a row, and gives the outcome of the last.
    fn run_steps(&mut self, steps: &[ShellStep], input: Option<&str>) -> StepOutcome {
        let mut outcome = StepOutcome::default();
        let mut exits = false;
        for step in steps {
            let folder = self.state.folder.clone();
            outcome = self.run_step(step, input);
            exits |= outcome.exits;
            // Nothing tests whether a command that stands alone has failed, unless `set -e` does.
            if matches!(step.action, ShellAction::Run(_)) {
                if self.state.stops_on_error {
                    self.state.learn(&outcome.if_true);
                } else if folder != self.state.folder {
                    self.state.cd_may_have_failed = true;
                }
            }
        }
        outcome.exits = exits;
        outcome
    }

    /// Does something that happens only if `facts` hold. What is proved meanwhile ends with it.
    fn assuming(
        &mut self,
        facts: &[ShellFact],
        run: impl FnOnce(&mut Self) -> StepOutcome,
    ) -> StepOutcome {
        let known = self.state.facts.len();
        self.state.learn(facts);
        let outcome = run(self);
        self.state.facts.truncate(known);
        outcome
    }

    /// Follows steps that run only if `facts` hold.
    fn run_branch(
        &mut self,
        facts: &[ShellFact],
        steps: &[ShellStep],
        input: Option<&str>,
    ) -> StepOutcome {
        self.assuming(facts, |shell| shell.run_steps(steps, input))
    }

    /// Follows steps whose `cd` and `exit` end with them.
    fn run_subshell(&mut self, steps: &[ShellStep], input: Option<&str>) -> StepOutcome {
        let folder = self.state.folder.clone();
        let cd_may_have_failed = self.state.cd_may_have_failed;
        let mut outcome = self.run_branch(&[], steps, input);
        self.state.folder = folder;
        self.state.cd_may_have_failed = cd_may_have_failed;
        outcome.exits = false;
        outcome
    }

    /// Follows one step within the limits, and files the damage that it does itself under its
    /// bytes.
    fn run_step(&mut self, step: &ShellStep, input: Option<&str>) -> StepOutcome {
        self.steps += 1;
        if self.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            self.is_cut_short = true;
            return StepOutcome::default();
        }
        let outer_damages = take(&mut self.state.damages);
        self.depth += 1;
        let outcome = self.run_action(step, input);
        self.depth -= 1;
        for damage in replace(&mut self.state.damages, outer_damages) {
            self.found.push((step.bytes.clone(), damage));
        }
        outcome
    }

    fn run_action(&mut self, step: &ShellStep, input: Option<&str>) -> StepOutcome {
        match &step.action {
            ShellAction::Run(command) => return self.run_command(command, input),
            ShellAction::Chain(links) => return self.run_chain(links, input),
            ShellAction::Group(steps) => return self.run_steps(steps, input),
            ShellAction::Not(steps) => return self.run_branch(&[], steps, input).negated(),
            ShellAction::Subshell(steps) => return self.run_subshell(steps, input),
            ShellAction::Pipeline(stages) => return self.run_pipeline(&step.bytes, stages, input),
            ShellAction::Case { value, arms } => self.run_case(value, arms),
            ShellAction::Assign(name, word) => {
                let value = self.expand(word);
                self.state.assign(name, value);
            }
            ShellAction::If {
                condition,
                then,
                otherwise,
            } => {
                let test = self.run_branch(&[], condition, input);
                let exits_if_true = self.run_branch(&test.if_true, then, None).exits;
                let exits_if_false = self.run_branch(&test.if_false, otherwise, None).exits;
                // If just one branch leaves, the other's facts hold from here on.
                if exits_if_true && !exits_if_false {
                    self.state.learn(&test.if_false);
                } else if exits_if_false && !exits_if_true {
                    self.state.learn(&test.if_true);
                }
            }
            ShellAction::While { condition, body } => {
                let test = self.run_branch(&[], condition, input);
                self.run_branch(&test.if_true, body, None);
            }
            ShellAction::Each { name, values, body } => self.run_for_loop(name, values, body),
            ShellAction::Function(name, body) => {
                // An earlier body of this name must not go unread.
                self.call_function(name, &[], None);
                self.calls.remove(name);
                self.functions.insert(name.clone(), Rc::clone(body));
            }
            ShellAction::Unread => self.is_cut_short = true,
        }
        StepOutcome::default()
    }

    fn run_pipeline(
        &mut self,
        bytes: &Range<usize>,
        stages: &[ShellStep],
        input: Option<&str>,
    ) -> StepOutcome {
        let known = self.found.len();
        let mut outcome = StepOutcome::default();
        for (index, stage) in stages.iter().enumerate() {
            let piped = if index == 0 {
                input
            } else {
                Some(outcome.output.as_str())
            };
            outcome = self.run_step(stage, piped);
        }
        // What feeds a command is part of the evidence.
        for (place, _) in self.found.iter_mut().skip(known) {
            if stages
                .iter()
                .take(MAX_PIPELINE_STAGES)
                .any(|stage| stage.bytes.start == place.start)
            {
                *place = bytes.clone();
            }
        }
        outcome
    }

    /// Follows steps that `&&` and `||` join. `a || b` is followed as `!(!a && !b)`.
    fn run_chain(
        &mut self,
        links: &[(ShellOperator, ShellStep)],
        input: Option<&str>,
    ) -> StepOutcome {
        let Some(((_, first), rest)) = links.split_first() else {
            return StepOutcome::default();
        };
        let mut outcome = self.run_step(first, input);
        for (operator, step) in rest {
            let is_or = *operator == ShellOperator::Or;
            let left = if is_or { outcome.negated() } else { outcome };
            let right = self.assuming(&left.if_true, |shell| shell.run_step(step, None));
            if right.exits {
                self.state.learn(&left.if_false);
            }
            outcome = if is_or {
                // A fallback's output is passed over for that of the command that it stands in for.
                let output = left.output.clone();
                StepOutcome {
                    output,
                    ..left.and(right.negated()).negated()
                }
            } else {
                left.and(right)
            };
        }
        outcome
    }

    fn run_case(&mut self, value: &ShellWord, arms: &[(String, Vec<ShellStep>)]) {
        let is_on_answer = self.expand(value).contains(ANSWER);
        let mut refusal_exits = false;
        for (pattern, steps) in arms {
            if is_on_answer && !conditions::is_refusal(pattern) {
                self.run_branch(&[ShellFact::Confirmed], steps, None);
            } else {
                refusal_exits |= self.run_branch(&[], steps, None).exits;
            }
        }
        if is_on_answer && refusal_exits {
            self.state.learn(&[ShellFact::Confirmed]);
        }
    }

    fn run_for_loop(&mut self, name: &str, values: &ShellWord, body: &[ShellStep]) {
        let mut values = self.expand(values).replace(MAYBE_EMPTY, UNKNOWN);
        if values.is_empty() {
            values.push_str(UNKNOWN);
        }
        for value in values.split_whitespace().take(MAX_LOOP_VALUES) {
            self.state.assign(name, value.to_owned());
            self.run_branch(&[], body, None);
        }
    }

    fn expand(&mut self, word: &ShellWord) -> String {
        let mut text = String::new();
        for piece in &word.pieces {
            match piece {
                WordPart::Text(piece) => text.push_str(piece),
                WordPart::Output(steps) => text.push_str(&self.run_subshell(steps, None).output),
                WordPart::Variable(name, if_empty) => {
                    text.push_str(&self.expand_variable(name, if_empty))
                }
            }
            text = value::bounded(text);
        }
        self.steps += text.len() / EXPANDED_BYTES_PER_STEP;
        text
    }

    fn expand_variable(&mut self, name: &str, if_empty: &IfEmpty) -> String {
        if matches!(if_empty, IfEmpty::Fails) {
            self.state.learn(&[ShellFact::NotEmpty(name.to_owned())]);
        }
        let has_fallback = !matches!(if_empty, IfEmpty::Nothing);
        let value = self.state.variable(name, has_fallback).to_owned();
        if value == MAYBE_EMPTY
            && let IfEmpty::Gives(word) = if_empty
        {
            let fallback = self.expand(word);
            if !fallback.is_empty() {
                return fallback;
            }
        }
        value
    }

    fn run_command(&mut self, command: &ShellCommand, input: Option<&str>) -> StepOutcome {
        if let Some(steps) = commands::powershell_condition(command) {
            return self.run_branch(&[], steps, None);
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
        match CommandForm::classify(&self.state, command, &words) {
            CommandForm::Test => StepOutcome::of_test(&command.words, &words),
            CommandForm::OneLineIf { condition, body } => {
                let test = StepOutcome::of_test(&command.words, condition);
                if self
                    .assuming(&test.if_true, |shell| shell.run_words(body, None))
                    .exits
                {
                    self.state.learn(&test.if_false);
                }
                StepOutcome::default()
            }
            CommandForm::LoneVariable(name) => StepOutcome {
                output: words.concat(),
                ..StepOutcome::proving(ShellFact::NotEmpty(name.to_owned()))
            },
            CommandForm::Expression => {
                commands::evaluate_expression(&mut self.state, &words.join(" "))
            }
            CommandForm::Ordinary => self.run_with_redirections(command, &words, input),
        }
    }

    fn run_with_redirections(
        &mut self,
        command: &ShellCommand,
        words: &[String],
        input: Option<&str>,
    ) -> StepOutcome {
        let own_input = command.input.as_ref().map(|word| self.expand(word));
        let outcome = self.run_words(words, own_input.as_deref().or(input));
        for word in &command.writes {
            let path = self.expand(word);
            if programs::is_disk(&path) {
                self.state.report(Damage::blocker(DamageKind::Disk));
            }
            self.state.save_file(&path, &outcome.output);
        }
        outcome
    }

    /// Follows a command whose words are expanded: a builtin, a function of the script or a
    /// program.
    fn run_words(&mut self, words: &[String], input: Option<&str>) -> StepOutcome {
        let Some(argv) = Argv::parse(words, input) else {
            return StepOutcome::default();
        };
        if let Some(outcome) = commands::run_builtin(&mut self.state, &argv, input) {
            return outcome;
        }
        // A function may wrap the program whose name it has, so both are followed.
        let as_function = self.call_function(&argv.path, &argv.arguments, input);
        let mut as_program = match self.run_nested(&argv, input) {
            Some(outcome) => outcome,
            None => commands::run_program(&mut self.state, &argv, input),
        };
        if commands::asks_for_consent(&argv) {
            return StepOutcome::proving(ShellFact::Confirmed);
        }
        // These are the usual names of a function, from some other file, that exits.
        as_program.exits |= argv.is("die fail fatal abort");
        as_function.unwrap_or(as_program)
    }

    /// Follows the code that a command such as `eval` runs. Gives `None` for a command that runs
    /// none.
    fn run_nested(&mut self, argv: &Argv, input: Option<&str>) -> Option<StepOutcome> {
        if self.depth > MAX_DEPTH {
            self.is_cut_short = true;
            return None;
        }
        let code = nested::code_run_by(&self.state, argv, input)?;
        let mut outcome = StepOutcome::default();
        self.depth += NESTED_SCRIPT_DEPTH;
        match code {
            NestedCode::Command(words) => outcome = self.run_words(words, input),
            NestedCode::Script(dialect, script) => {
                outcome = self.run_inner_script(dialect, &script)
            }
            NestedCode::Download(address) => self.state.report(Damage::fetch_and_run(&address)),
            NestedCode::Program(language, source) => {
                let scan = (self.scan_program)(language, &source, self.depth);
                self.is_cut_short |= scan.is_cut_short;
                for command in scan.commands {
                    self.state.report(command.damage);
                }
            }
            NestedCode::Unscanned => {}
        }
        self.depth -= NESTED_SCRIPT_DEPTH;
        Some(outcome)
    }

    fn run_inner_script(&mut self, dialect: ShellDialect, script: &str) -> StepOutcome {
        let known = self.found.len();
        let folder = self.state.folder.clone();
        self.steps += script.len() / PARSED_BYTES_PER_STEP;
        let mut outcome = self.run_script(dialect, script);
        self.state.folder = folder;
        // Its commands have no place in the file, so they are reported at the command that runs
        // them.
        let inner = self.found.split_off(known);
        self.state
            .damages
            .extend(inner.into_iter().map(|(_, damage)| damage));
        outcome.exits = false;
        outcome
    }

    /// Follows a function of the script, once for each way that it is called. Gives `None` if there
    /// is no such function.
    fn call_function(
        &mut self,
        name: &str,
        arguments: &[String],
        input: Option<&str>,
    ) -> Option<StepOutcome> {
        let body = Rc::clone(self.functions.get(name)?);
        let way = (arguments.join(" "), self.state.is_confirmed());
        let is_new_way = self.calls.entry(name.to_owned()).or_default().insert(way);
        let is_short = body
            .first()
            .is_some_and(|step| step.bytes.len() < SHORT_FUNCTION_BYTES);
        let is_cheap = is_short && self.depth < SHORT_FUNCTION_DEPTH;
        if !is_new_way && !is_cheap {
            return Some(StepOutcome::printing(UNKNOWN.to_owned()));
        }

        let parameters = [
            ("1", arguments.first().cloned()),
            ("2", arguments.get(1).cloned()),
            ("3", arguments.get(2).cloned()),
            ("@", Some(arguments.join(" "))),
        ];
        let outer_parameters =
            parameters.map(|(name, value)| (name, self.state.replace_variable(name, value)));
        // While it is hidden, the function cannot call itself.
        self.functions.remove(name);
        let known = self.state.facts.len();
        let mut outcome = self.run_steps(&body, input);
        self.functions.insert(name.to_owned(), body);
        for (name, value) in outer_parameters {
            self.state.replace_variable(name, value);
        }

        if self.state.stops_on_error && outcome.output == MAYBE_EMPTY {
            // Had it failed, the script would have stopped.
            outcome.output = UNKNOWN.to_owned();
        }
        // What it proved holds only if it returned success.
        let facts = &mut self.state.facts;
        outcome
            .if_true
            .extend(facts.drain(known.min(facts.len())..));
        Some(outcome)
    }
}
