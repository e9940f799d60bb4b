//! What a step proves when it succeeds, and when it fails.

use crate::code::syntax::commands::{ShellAction, ShellStep, ShellWord, WordPart};
use crate::code::text::WordList;
use crate::skills::safety::destructive::value::{ANSWER, MAYBE_EMPTY};

/// How many facts a chain of tests proves at most.
const MAX_CHAINED_FACTS: usize = 500;
/// The operators that test one operand for being set or empty.
const UNARY_TESTS: WordList = WordList("-n -d -e -f -z test-path");
const NOT_OPERATORS: WordList = WordList("! -not");
const OR_OPERATORS: WordList = WordList("|| -o -or");
const AND_OPERATORS: WordList = WordList("&& -a -and");
/// The words that make a test of an answer pass if the answer is something else.
const INEQUALITY_WORDS: WordList = WordList("!= ! -ne -notmatch -not neq not -z");
/// The spellings of "no", with `[Nn]` and `[Nn][Oo]` as they are without their outer brackets.
const NO_SPELLINGS: WordList = WordList("n nn no nn][oo false");

/// Something that a test has proved.
#[derive(Debug, Clone, PartialEq)]
pub enum ShellFact {
    /// A person agreed.
    Confirmed,
    /// The git work tree holds no changes.
    CleanWorkTree,
    /// The variable with this name is not empty.
    NotEmpty(String),
    /// Holds the place of a fact that a later assignment undid.
    Outdated,
}

impl ShellFact {
    /// Whether it proves that this variable is not empty.
    pub fn proves_not_empty(&self, variable: &str) -> bool {
        matches!(self, Self::NotEmpty(name) if name == variable)
    }
}

/// What is known after a step.
#[derive(Debug)]
pub struct StepOutcome {
    /// What it prints.
    pub output: String,
    /// What holds if it succeeds.
    pub if_true: Vec<ShellFact>,
    /// What holds if it fails.
    pub if_false: Vec<ShellFact>,
    /// Whether nothing after it runs.
    pub exits: bool,
}

impl Default for StepOutcome {
    /// The outcome of a step of which nothing is known.
    fn default() -> Self {
        Self::printing(MAYBE_EMPTY.to_owned())
    }
}

impl StepOutcome {
    /// The outcome of a step that prints this, and proves nothing.
    pub fn printing(output: String) -> Self {
        Self {
            output,
            if_true: Vec::new(),
            if_false: Vec::new(),
            exits: false,
        }
    }

    /// The outcome of a step whose success proves a fact.
    pub fn proving(fact: ShellFact) -> Self {
        Self {
            if_true: vec![fact],
            ..Self::default()
        }
    }

    /// The outcome of `! step`.
    pub fn negated(self) -> Self {
        Self {
            if_true: self.if_false,
            if_false: self.if_true,
            ..self
        }
    }

    /// The outcome of `self && next`.
    pub fn and(mut self, next: Self) -> Self {
        self.if_true.extend(next.if_true);
        self.if_true.truncate(MAX_CHAINED_FACTS);
        // Either may have failed, so only what both failures prove holds:
        // `[ $a != y ] && [ $a != Y ]` fails only on consent.
        self.if_false.retain(|fact| next.if_false.contains(fact));
        self.output = next.output;
        self.exits = false;
        self
    }

    /// The outcome of `test`, `[[` or a PowerShell comparison. `values` are the words, expanded.
    pub fn of_test(words: &[ShellWord], values: &[String]) -> Self {
        let mut outcome = Self::default();
        let has = |list: WordList| values.iter().any(|value| list.has_any_case(value));

        // What the test proves of each operand. As in `[ "$a" ]`, a short one needs no operator.
        let is_short = words.len() <= 3;
        let mut is_negated = false;
        for [operator, operand] in words.array_windows() {
            let operator = operator.literal().unwrap_or_default();
            let tests_operand =
                UNARY_TESTS.has_any_case(operator) || (is_short && !operator.is_empty());
            if tests_operand && let Some(fact) = fact_about(operand) {
                let passes_if_empty = (operator == "-z") != is_negated;
                let holds_if_empty = fact == ShellFact::CleanWorkTree;
                let holds_on_success = passes_if_empty == holds_if_empty;
                // With "or", another part may have passed, and with "and", another may have failed.
                if holds_on_success && !has(OR_OPERATORS) {
                    outcome.if_true.push(fact);
                } else if !holds_on_success && !has(AND_OPERATORS) {
                    outcome.if_false.push(fact);
                }
            }
            is_negated = NOT_OPERATORS.has_any_case(operator);
        }

        // Whether it tests a person's answer, and for which.
        if values.iter().any(|value| value.contains(ANSWER)) {
            let compares_with_no = values.iter().any(|value| value != "*" && is_refusal(value));
            if has(INEQUALITY_WORDS) == compares_with_no {
                outcome.if_true.push(ShellFact::Confirmed);
            } else {
                outcome.if_false.push(ShellFact::Confirmed);
            }
        }
        outcome
    }
}

/// The fact that depends on whether an operand is empty.
fn fact_about(operand: &ShellWord) -> Option<ShellFact> {
    match &operand.pieces[..] {
        [WordPart::Variable(name, _)] => Some(ShellFact::NotEmpty(name.clone())),
        [WordPart::Output(steps)] if steps.iter().any(is_git_status) => {
            Some(ShellFact::CleanWorkTree)
        }
        _ => None,
    }
}

/// Whether a pattern stands for the answer no, or for any answer.
pub fn is_refusal(pattern: &str) -> bool {
    let letters = pattern.trim_matches(['^', '$', '[', ']', '*', '"', '\'']);
    pattern == "*" || NO_SPELLINGS.has_any_case(letters)
}

fn is_git_status(step: &ShellStep) -> bool {
    let ShellAction::Run(command) = &step.action else {
        return false;
    };
    command
        .words
        .iter()
        .any(|word| word.literal() == Some("--porcelain"))
}
