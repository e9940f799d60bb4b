//! What a test proves, when it passes and when it fails.

use crate::code::syntax::commands::{ShellAction, ShellStep, ShellWord, WordPart};
use crate::code::text::is_listed;
use crate::skills::safety::destructive::value::{ANSWER, MAYBE_EMPTY};

#[derive(Debug, Clone, PartialEq)]
pub enum Fact {
    /// A person agreed.
    Confirmed,
    /// The work tree holds no changes.
    Clean,
    NotEmpty(String),
    /// What a later assignment undid.
    Outdated,
}

/// What is known after a step.
#[derive(Debug)]
pub struct Outcome {
    pub output: String,
    pub if_true: Vec<Fact>,
    pub if_false: Vec<Fact>,
    /// Whether nothing after it runs.
    pub exits: bool,
}

impl Default for Outcome {
    fn default() -> Self {
        Self::printing(MAYBE_EMPTY.to_owned())
    }
}

impl Outcome {
    pub fn printing(output: String) -> Self {
        Self {
            output,
            if_true: Vec::new(),
            if_false: Vec::new(),
            exits: false,
        }
    }

    pub fn proving(fact: Fact) -> Self {
        Self {
            if_true: vec![fact],
            ..Self::default()
        }
    }

    pub fn negated(self) -> Self {
        Self {
            if_true: self.if_false,
            if_false: self.if_true,
            ..self
        }
    }

    /// Of `test`, `[[` or a PowerShell comparison. `values` are the words, expanded.
    pub fn of_test(words: &[ShellWord], values: &[String]) -> Self {
        let mut outcome = Self::default();
        let has = |list| values.iter().any(|it| is_listed(list, it));
        let operators = words.iter().map(|it| it.literal().unwrap_or_default());
        let mut is_negated = false;
        for (operator, operand) in operators.zip(words.iter().skip(1)) {
            let fact = match &operand.pieces[..] {
                [WordPart::Variable(name, _)] => Some(Fact::NotEmpty(name.clone())),
                [WordPart::Output(steps)] if steps.iter().any(is_status) => {
                    is_negated = !is_negated;
                    Some(Fact::Clean)
                }
                _ => None,
            };
            let is_alone = words.len() <= 3;
            if is_listed("-n -d -e -f -z test-path", operator) || is_alone && !operator.is_empty() {
                let holds = (operator == "-z") == is_negated;
                if holds && !has("|| -o -or") {
                    outcome.if_true.extend(fact);
                } else if !holds && !has("&& -a -and") {
                    outcome.if_false.extend(fact);
                }
            }
            is_negated = is_listed("! -not", operator);
        }
        if values.iter().any(|it| it.contains(ANSWER)) {
            let names_no = values.iter().any(|it| it != "*" && is_refusal(it));
            let agrees = has("!= ! -ne -notmatch -not neq not -z") == names_no;
            if agrees {
                &mut outcome.if_true
            } else {
                &mut outcome.if_false
            }
            .push(Fact::Confirmed);
        }
        outcome
    }
}

/// Whether a pattern stands for the answer no, or for any answer.
pub fn is_refusal(pattern: &str) -> bool {
    let letters = pattern.trim_matches(|it: char| "^$[]*\"'".contains(it));
    pattern == "*" || is_listed("n nn no nn][oo false", letters)
}

fn is_status(step: &ShellStep) -> bool {
    let ShellAction::Run(command) = &step.action else {
        return false;
    };
    command
        .words
        .iter()
        .any(|it| it.literal() == Some("--porcelain"))
}
