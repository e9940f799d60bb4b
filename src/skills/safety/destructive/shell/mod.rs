//! Follows a script's steps without running them, to learn what each command acts on and what
//! guards it.

mod command;
mod conditions;
mod nested;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use self::conditions::{Fact, Outcome};
use super::harm::{Harm, Hit};
use super::programs::Safeguard;
use super::value::{self, ANSWER, MAYBE_EMPTY, UNKNOWN};
use super::{Scan, triggers};
use crate::code::syntax::commands::{
    IfEmpty, ShellAction, ShellDialect, ShellOperator, ShellStep, ShellWord, WordPart,
};

/// How deep steps, calls and scripts within scripts are followed.
const MAX_DEPTH: usize = 120;
const MAX_STEPS: usize = 200_000;
const MAX_FACTS: usize = 500;

#[derive(Default)]
pub struct Shell {
    variables: HashMap<String, String>,
    /// What downloads and redirections have put in files.
    files: BTreeMap<String, String>,
    functions: BTreeMap<String, Rc<[ShellStep]>>,
    /// Each function that was followed, with its arguments and whether it was confirmed.
    calls: BTreeSet<(String, String, bool)>,
    facts: Vec<Fact>,
    safeguards: Vec<Safeguard>,
    /// Where `cd` has led. Empty for the working folder.
    folder: String,
    /// Whether the last `cd` may have failed unnoticed.
    may_be_astray: bool,
    stops_on_unset: bool,
    stops_on_error: bool,
    /// The harms of the steps in hand, which have not been given a place yet.
    harms: Vec<Harm>,
    found: Vec<(std::ops::Range<usize>, Harm)>,
    depth: usize,
    steps: usize,
    is_cut_short: bool,
}

impl Shell {
    /// A shell that lies as deep as the code that starts it.
    pub fn at(depth: usize) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    pub fn scan(&mut self, dialect: ShellDialect, source: &str) -> Scan {
        self.script(dialect, source);
        let hit = |(bytes, harm): (std::ops::Range<usize>, Harm)| {
            let quote = source
                .get(bytes.clone())
                .unwrap_or_default()
                .trim()
                .to_owned();
            Hit {
                harm,
                offset: bytes.start,
                quote,
            }
        };
        Scan {
            hits: self.found.drain(..).map(hit).collect(),
            is_cut_short: self.is_cut_short,
        }
    }

    /// The harms of a script or an argument list that other code starts, and what it prints.
    pub fn start(&mut self, words: &[String]) -> (Vec<Harm>, String) {
        let output = self.run_words(words, None).output;
        (std::mem::take(&mut self.harms), output)
    }

    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn script(&mut self, dialect: ShellDialect, source: &str) -> Outcome {
        let outer = std::mem::take(&mut self.functions);
        let outcome = self.sequence(
            &dialect.parse(&triggers::without_placeholders(source)),
            None,
        );
        // A function that nothing here calls may be called from elsewhere.
        self.facts
            .retain(|fact| *fact != Fact::Confirmed || !outer.is_empty());
        for name in self.functions.keys().cloned().collect::<Vec<_>>() {
            let first = self
                .calls
                .range((name.clone(), String::new(), false)..)
                .next();
            if first.is_none_or(|call| call.0 != name) {
                self.call(&name, &[], None);
            }
        }
        self.functions = outer;
        outcome
    }

    fn sequence(&mut self, steps: &[ShellStep], input: Option<&str>) -> Outcome {
        let (mut last, mut exits) = (Outcome::default(), false);
        for step in steps {
            let folder = self.folder.clone();
            last = self.step(step, input);
            let is_bare = matches!(step.action, ShellAction::Run(_));
            if is_bare && self.stops_on_error {
                self.learn(&last.if_true);
            }
            self.may_be_astray |= is_bare && !self.stops_on_error && folder != self.folder;
            exits |= last.exits;
        }
        Outcome { exits, ..last }
    }

    fn learn(&mut self, facts: &[Fact]) {
        self.facts.extend(
            facts
                .iter()
                .take(MAX_FACTS.saturating_sub(self.facts.len()))
                .cloned(),
        );
    }

    /// Follows steps that run only if `facts` hold. What they prove or save ends with them.
    fn given(&mut self, facts: &[Fact], steps: &[ShellStep], input: Option<&str>) -> Outcome {
        let known = self.facts.len();
        self.learn(facts);
        let outcome = self.sequence(steps, input);
        self.facts.truncate(known);
        outcome
    }

    fn step(&mut self, step: &ShellStep, input: Option<&str>) -> Outcome {
        self.steps += 1;
        if self.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            self.is_cut_short = true;
            return Outcome::default();
        }
        let outer = std::mem::take(&mut self.harms);
        self.depth += 1;
        let outcome = self.action(step, input);
        self.depth -= 1;
        let own = std::mem::replace(&mut self.harms, outer);
        self.found
            .extend(own.into_iter().map(|harm| (step.bytes.clone(), harm)));
        outcome
    }

    fn action(&mut self, step: &ShellStep, input: Option<&str>) -> Outcome {
        match &step.action {
            ShellAction::Run(command) => return self.command(command, input),
            ShellAction::Chain(links) => return self.chain(links, input),
            ShellAction::Group(steps) => return self.sequence(steps, input),
            ShellAction::Not(steps) => return self.given(&[], steps, input).negated(),
            ShellAction::Subshell(steps) => {
                return Outcome {
                    exits: false,
                    ..self.apart(steps, input)
                };
            }
            ShellAction::Case { value, arms } => return self.case(value, arms),
            ShellAction::Pipeline(stages) => {
                let (mut last, known) = (None::<Outcome>, self.found.len());
                for stage in stages {
                    last = Some(self.step(stage, last.as_ref().map(|it| &it.output[..]).or(input)));
                }
                // What feeds a command is part of the evidence.
                let is_stage = |at: usize| stages.iter().take(64).any(|it| it.bytes.start == at);
                let own = self
                    .found
                    .iter_mut()
                    .skip(known)
                    .filter(|it| is_stage(it.0.start));
                own.for_each(|found| found.0 = step.bytes.clone());
                return last.unwrap_or_default();
            }
            ShellAction::Assign(name, word) => {
                let value = self.expand(word);
                self.assign(name, value);
            }
            ShellAction::If {
                condition,
                then,
                otherwise,
            } => {
                let test = self.given(&[], condition, input);
                let then = self.given(&test.if_true, then, None);
                let otherwise = self.given(&test.if_false, otherwise, None);
                if then.exits != otherwise.exits {
                    self.learn(if then.exits {
                        &test.if_false
                    } else {
                        &test.if_true
                    });
                }
            }
            ShellAction::While { condition, body } => {
                let test = self.given(&[], condition, input);
                self.given(&test.if_true, body, None);
            }
            ShellAction::Each { name, values, body } => {
                let values = self.expand(values).replace(MAYBE_EMPTY, UNKNOWN);
                for value in values
                    .split_whitespace()
                    .take(8)
                    .chain(values.is_empty().then_some(UNKNOWN))
                {
                    self.assign(name, value.to_owned());
                    self.given(&[], body, None);
                }
            }
            ShellAction::Function(name, body) => {
                // An earlier body of this name must not go unread.
                self.call(name, &[], None);
                self.calls.retain(|call| call.0 != *name);
                self.functions.insert(name.clone(), Rc::clone(body));
            }
            ShellAction::Unread => self.is_cut_short = true,
        }
        Outcome::default()
    }

    fn apart(&mut self, steps: &[ShellStep], input: Option<&str>) -> Outcome {
        let place = (self.folder.clone(), self.may_be_astray);
        let outcome = self.given(&[], steps, input);
        (self.folder, self.may_be_astray) = place;
        outcome
    }

    fn chain(&mut self, links: &[(ShellOperator, ShellStep)], input: Option<&str>) -> Outcome {
        let Some(((_, first), rest)) = links.split_first() else {
            return Outcome::default();
        };
        let mut so_far = self.step(first, input);
        for (link, step) in rest {
            let is_or = *link == ShellOperator::Or;
            let mut before = if is_or { so_far.negated() } else { so_far };
            let known = self.facts.len();
            self.learn(&before.if_true);
            let next = self.step(step, None);
            self.facts.truncate(known);
            if next.exits {
                self.learn(&before.if_false);
            }
            let next = if is_or { next.negated() } else { next };
            before.if_true.extend(next.if_true);
            before.if_true.truncate(MAX_FACTS);
            // Only a refusal survives: `[ $a != y ] && [ $a != Y ]` fails only on consent.
            before.if_false.retain(|fact| next.if_false.contains(fact));
            let output = if is_or { before.output } else { next.output };
            let joined = Outcome {
                output,
                exits: false,
                ..before
            };
            so_far = if is_or { joined.negated() } else { joined };
        }
        so_far
    }

    fn case(&mut self, value: &ShellWord, arms: &[(String, Vec<ShellStep>)]) -> Outcome {
        let is_answer = self.expand(value).contains(ANSWER);
        let mut refusal_exits = false;
        for (pattern, steps) in arms {
            let agrees = is_answer && !conditions::is_refusal(pattern);
            let facts = Vec::from_iter(agrees.then_some(Fact::Confirmed));
            refusal_exits |= self.given(&facts, steps, None).exits && is_answer && !agrees;
        }
        self.learn(&Vec::from_iter(refusal_exits.then_some(Fact::Confirmed)));
        Outcome::default()
    }

    fn assign(&mut self, name: &str, value: String) {
        let was = Fact::NotEmpty(name.to_owned());
        self.facts
            .iter_mut()
            .filter(|it| **it == was)
            .for_each(|it| *it = Fact::Outdated);
        self.variables.insert(name.to_owned(), value);
    }

    fn expand(&mut self, word: &ShellWord) -> String {
        let mut text = String::new();
        for piece in &word.pieces {
            match piece {
                WordPart::Text(piece) => text += piece,
                WordPart::Output(steps) => text += &self.apart(steps, None).output,
                WordPart::Variable(name, if_empty) => text += &self.variable(name, if_empty),
            }
            text = value::bounded(text);
        }
        self.steps += text.len() / 256;
        text
    }

    fn variable(&mut self, name: &str, if_empty: &IfEmpty) -> String {
        let set = self
            .variables
            .get(name)
            .map(String::as_str)
            .or(value::of_environment(name));
        let value = match set {
            Some("") => MAYBE_EMPTY,
            Some(value) => value,
            None if value::names_consent(name) => ANSWER,
            // `set -u` stops at a variable that was never set, but not at one that came out empty.
            None if self.stops_on_unset && matches!(if_empty, IfEmpty::Nothing) => UNKNOWN,
            None => MAYBE_EMPTY,
        }
        .to_owned();
        let proof = Fact::NotEmpty(name.to_owned());
        match if_empty {
            IfEmpty::Gives(word) if value == MAYBE_EMPTY && !self.facts.contains(&proof) => {
                return Some(self.expand(word))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(value);
            }
            IfEmpty::Fails => self.learn(std::slice::from_ref(&proof)),
            _ => {}
        }
        if value == MAYBE_EMPTY && self.facts.contains(&proof) {
            UNKNOWN.to_owned()
        } else {
            value
        }
    }
}

/// A file that a script writes is known by its name alone, whichever slashes lead to it.
fn saved_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
