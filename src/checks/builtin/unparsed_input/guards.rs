//! Recognises the tests that make outside data safe to use.
//!
//! With one exception, it is enough that a test is made: what the code does with the answer is not
//! followed. The exception is an `if` that only compares with a string, a [`LoneComparison`].

use super::evaluate::{SIZES, taint_of};
use super::facts::TaintFacts;
use super::taint::{DataForm, JoinedText, key};
use crate::code::syntax::{Call, Indexing, Node, NodePath, Role, Slot};
use crate::code::text::{WordList, ascii_words};

/// A word in the name of a call that judges all that it is given.
const VALIDATORS: WordList =
    WordList("valid* verify check ensure assert* allowed safe sanitize whitelist* allowlist*");
/// Calls that test one value.
const TESTS: WordList = WordList(
    "*match* test contains* include* has in_array array_key_exists key? member? indexOf \
     startsWith starts_with start_with? str_starts_with str_contains HasPrefix equals* strcmp \
     strncmp strspn strcspn strpbrk strstr strpos isdigit isalnum isalpha isnumeric isdecimal \
     isidentifier is_numeric is_int ctype_* filter_var isNaN isInteger isSafeInteger isFinite \
     isUUID IsLocal is_relative_to relative_to commonpath all TryParse",
);
const SCHEMAS: WordList = WordList("*schema");
const EQUALS_METHODS: WordList = WordList("equals*");
/// Words by which a branch keeps the code after it from running.
const STOPS: WordList =
    WordList("return raise throw exit die abort halt panic fatal* fail* continue break next");

/// How many nodes of a condition are read.
const MAX_CONDITION_NODES: usize = 64;
/// How many arguments of a call count as tested by it.
const MAX_TESTED_ARGUMENTS: usize = 4;

/// Records in `facts` what this node tests.
pub(super) fn record_tests<'t>(node_path: NodePath<'_, 't>, facts: &mut TaintFacts<'t>) {
    if let Some(comparison) = LoneComparison::at(node_path) {
        if comparison.is_equality {
            facts.pin(comparison.tested, comparison.branch.bytes().end);
            return;
        }
        if !comparison.rules_out_other_values() {
            return;
        }
    }
    let node = node_path.node;
    match node.role() {
        Role::Switch if let Some(subject) = node.get(Slot::Condition) => validate(subject, facts),
        Role::If if let Some(condition) = node.get(Slot::Condition) => {
            record_condition(condition, facts)
        }
        Role::Choice if let Some(condition) = node.children().next() => {
            record_condition(condition, facts)
        }
        Role::Operation => record_comparison(node, facts),
        Role::Member => record_size_member(node, facts),
        Role::Call if let Some(call) = node.as_call() => record_call(&call, facts),
        _ => {}
    }
}

/// Records that an assigned `value` tests the text that it parses, if it fails on all but a number.
pub(super) fn record_strict_parse<'t>(value: Node<'t>, facts: &mut TaintFacts<'t>) {
    let flow = &value.spec().flow;
    // The languages in which a bad index fails are those in which a bad number does.
    if flow.indexing == Indexing::Fails
        && let Some(call) = value.unwrapped().as_call()
        && flow.numbers.has_path(&call.path)
        && let Some(&text) = call.arguments().first()
    {
        validate(text, facts);
    }
}

/// The whole condition of an `if` with no `else`, where that compares something with a string.
///
/// `if name == "x"` vouches for the name only within its branch. `if name != "x"` vouches for it
/// only if the branch stops, or replaces the name.
struct LoneComparison<'t> {
    /// The `if`.
    branch: Node<'t>,
    tested: Node<'t>,
    is_equality: bool,
}

impl<'t> LoneComparison<'t> {
    fn at(node_path: NodePath<'_, 't>) -> Option<Self> {
        let node = node_path.node;
        if !matches!(node.role(), Role::Operation | Role::Call) {
            return None;
        }
        // Brackets may lie between the condition and its `if`.
        let branch = node_path
            .ancestors()
            .take(2)
            .find(|outer| outer.is(Role::If))?;
        if branch.get(Slot::Condition)?.unwrapped() != node
            || branch.get(Slot::Otherwise).is_some()
            || branch.has_token("unless")
        {
            return None;
        }
        let (left, right) = match node.as_call() {
            Some(call) if EQUALS_METHODS.has_any_case(call.name()) => {
                (call.receiver()?, *call.arguments().first()?)
            }
            Some(_) => return None,
            None => (node.children().next()?, node.children().nth(1)?),
        };
        let is_equality = match node.operator() {
            _ if node.is(Role::Call) => true,
            "==" | "===" => true,
            "!=" | "!==" => false,
            _ => return None,
        };
        let tested = if left.is(Role::String) {
            right
        } else if right.is(Role::String) {
            left
        } else {
            return None;
        };
        Some(Self {
            branch,
            tested: tested.unwrapped(),
            is_equality,
        })
    }

    /// Whether the branch stops, or gives the tested expression a new value.
    fn rules_out_other_values(&self) -> bool {
        let mut targets = self
            .branch
            .descendants()
            .filter_map(|node| node.get(Slot::Target));
        self.branch.has_word(|word| STOPS.has_any_case(word))
            || targets.any(|target| key(target.unwrapped()) == key(self.tested))
    }
}

/// Any condition on a number or a list is taken to be the test of range or length that it needs.
fn record_condition<'t>(condition: Node<'t>, facts: &mut TaintFacts<'t>) {
    let parts = condition.descendants_entering(|node| !node.is(Role::Index));
    for part in parts.take(MAX_CONDITION_NODES) {
        if matches!(part.role(), Role::Name | Role::Member | Role::Index) {
            facts.mark_measured(part);
        }
    }
}

fn record_comparison<'t>(node: Node<'t>, facts: &mut TaintFacts<'t>) {
    let mut sides = node.children().map(Node::unwrapped);
    let (Some(left), Some(right)) = (sides.next(), sides.next()) else {
        return;
    };
    let is_filled_string = |side: Node| side.is(Role::String) && side.text().len() > 2;
    match node.operator() {
        // `".." in name` tests the name, but `"id" in form` only finds a key.
        "in" | "not in" | "not"
            if is_filled_string(left) && !key(left).contains(char::is_alphabetic) =>
        {
            validate(right, facts);
        }
        "in" | "not in" | "not" | "=~" | "!~" => validate(left, facts),
        "==" | "===" | "!=" | "!==" if is_filled_string(right) => validate(left, facts),
        "<" | "<=" | ">" | ">=" => {
            facts.mark_measured(left);
            facts.mark_measured(right);
        }
        _ => {}
    }
}

/// Records a member such as `list.length`.
fn record_size_member<'t>(member: Node<'t>, facts: &mut TaintFacts<'t>) {
    if let Some(name) = member.get(Slot::Name)
        && SIZES.has_any_case(name.text())
        && let Some(measured) = member.get(Slot::Receiver)
    {
        facts.mark_measured(measured);
    }
}

fn record_call<'t>(call: &Call<'t>, facts: &mut TaintFacts<'t>) {
    if SIZES.has_any_case(call.name()) {
        for operand in operands(call) {
            facts.mark_measured(operand);
        }
    } else if is_validator(call) {
        for operand in operands(call) {
            validate(operand, facts);
        }
    } else if TESTS.has_any_case(call.name()) {
        let mut tested = operands(call);
        tested.retain(|&operand| is_tested_by(call, operand, facts));
        for operand in tested {
            validate(operand, facts);
        }
    }
}

/// A call's receiver and its first few arguments.
fn operands<'t>(call: &Call<'t>) -> Vec<Node<'t>> {
    let arguments = call.arguments().into_iter().take(MAX_TESTED_ARGUMENTS);
    call.receiver().into_iter().chain(arguments).collect()
}

fn is_validator(call: &Call) -> bool {
    // Python's `check_output` validates nothing.
    let is_named_so = ascii_words(call.name()).any(|word| VALIDATORS.has_any_case(word))
        && !call.node.spec().flow.spawners.has_path(&call.path);
    is_named_so || call.path.iter().any(|name| SCHEMAS.has_any_case(name))
}

/// Whether one of [`TESTS`] tests the contents of this operand.
fn is_tested_by<'t>(call: &Call<'t>, operand: Node<'t>, facts: &TaintFacts<'t>) -> bool {
    let Some(taint) = taint_of(operand, facts) else {
        return true;
    };
    // `req.query.has("id")` only finds a key.
    let is_map = call.receiver() == Some(operand)
        && taint.form == DataForm::Whole
        && !operand.is(Role::Name);
    // A query that is already built cannot be made safe.
    let is_query = taint.joined_to > Some(JoinedText::Plain);
    !is_map && !is_query
}

/// Marks `node` as safe, and with it the expression that read its data.
fn validate<'t>(node: Node<'t>, facts: &mut TaintFacts<'t>) {
    if let Some(taint) = taint_of(node, facts) {
        facts.mark_validated(node.unwrapped());
        facts.mark_validated(taint.read);
    }
}
