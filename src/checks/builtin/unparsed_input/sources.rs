//! The places where outside data enters a function: what it reads, and its parameters.

use super::taint::{DataForm, DataOrigin, Taint, key, searched_text};
use crate::code::syntax::{Call, Node, NodePath, Role, Slot};
use crate::code::text::{WordList, ascii_words};

/// Words of a type that holds any keys.
const MAP_TYPES: WordList = WordList("map dict any");
/// Words of a type that holds free text.
const TEXT_TYPES: WordList = WordList("str string char any dict object bytes");
/// Words of a type that holds no free text.
const EXACT_TYPES: WordList = WordList(
    "int integer long short float double decimal number bool boolean uuid guid date literal enum \
     i32 i64 u8 u16 u32 u64 usize",
);
/// The parameters of a request handler that the route does not fill.
const NOT_ROUTED: WordList = WordList("self cls request req");

/// The outside data that a name, a member or a call reads, such as `request.args` or `getenv(..)`.
pub(super) fn read_by(node: Node<'_>) -> Option<Taint<'_>> {
    let is_nameless_member = node.is(Role::Member) && node.get(Slot::Name).is_none();
    if node.is(Role::Index) || is_nameless_member {
        return None;
    }
    let flow = &node.spec().flow;
    let path = node.path();
    let lists = [
        (flow.request, DataOrigin::Request),
        (flow.operator, DataOrigin::Operator),
        (flow.data, DataOrigin::FileOrReply),
    ];
    let (_, origin) = lists.into_iter().find(|(list, _)| list.has_path(&path))?;
    if node.is(Role::Name) {
        // A bare name counts only if it is listed as one, in its own letter case: `.ARGV`.
        let entry = format!(".{}", path.concat());
        if origin == DataOrigin::FileOrReply || !lists.iter().any(|(list, _)| list.has(&entry)) {
            return None;
        }
    }
    let has_key = node
        .as_call()
        .is_some_and(|call| !call.arguments().is_empty());
    let form = if has_key && origin != DataOrigin::FileOrReply {
        DataForm::Text
    } else {
        DataForm::Whole
    };
    Some(Taint::new(origin, form, node))
}

/// Each name that the parameters of a function bind, with the outside data that it holds.
pub(super) fn parameters_of<'t>(function: NodePath<'_, 't>) -> Vec<(Node<'t>, Option<Taint<'t>>)> {
    let node = function.node;
    let route = function.route();
    let is_main = is_main(node);
    let origin = if is_main {
        DataOrigin::Operator
    } else {
        DataOrigin::Request
    };
    let mut parameters = Vec::new();
    for parameter in node.parameters() {
        let form = form_allowed_by(parameter);
        let mut marks = parameter.attributes().chain(parameter.declared_type());
        let is_bound_to_request = marks.any(|mark| mark.is_named_among(node.spec().flow.bindings));
        let is_program_argument = is_main && parameter.declared_type().is_some();
        for name in parameter.bound_names() {
            let is_routed = route.is_some_and(|route| is_filled_with_text(parameter, name, route));
            // A parameter of a type of its own may be a service, unless it is marked as input.
            let is_outside = is_bound_to_request
                || (form != Some(DataForm::Typed) && (is_routed || is_program_argument));
            let taint = match form {
                Some(form) if is_outside => Some(Taint::new(origin, form, name)),
                _ => None,
            };
            parameters.push((name, taint));
        }
    }
    parameters
}

/// Whether `function` is a program's entry point.
pub(super) fn is_main(function: Node) -> bool {
    let name = function.get(Slot::Name);
    name.is_some_and(|name| name.unwrapped().text().eq_ignore_ascii_case("main"))
}

/// What a call such as `scanf` or `Decode` writes into its arguments. `input` is the outside data
/// that it is given, if any.
pub(super) fn filled_by(call: &Call, input: Option<Taint>) -> Option<(DataOrigin, DataForm)> {
    if call.is_decoder() {
        return Some((input?.origin, DataForm::Typed));
    }
    if call.name().contains("Bind") {
        let origin = input.map_or(DataOrigin::Request, |input| input.origin);
        return Some((origin, DataForm::Typed));
    }
    let form = if searched_text(call.node).contains("%d") {
        DataForm::Number
    } else {
        DataForm::Text
    };
    Some((DataOrigin::FileOrReply, form))
}

/// Whether `route` fills the `name` in a parameter with unconverted text. `<int:id>` does not, and
/// neither does the framework's injection of a dependency.
fn is_filled_with_text(parameter: Node, name: Node, route: Node) -> bool {
    let declaration = searched_text(parameter);
    let is_injected = declaration.contains("Depends") || declaration.contains("Services");
    let is_converted_to = |kind| searched_text(route).contains(&format!("<{kind}:{}>", key(name)));
    !is_injected
        && !NOT_ROUTED.has(name.text())
        && !["int", "float", "uuid"].into_iter().any(is_converted_to)
}

/// The form of outside data that a parameter's type lets through, if it lets any.
fn form_allowed_by(parameter: Node) -> Option<DataForm> {
    let Some(declared_type) = parameter.declared_type() else {
        return Some(DataForm::Text);
    };
    let has =
        |words: WordList| ascii_words(key(declared_type)).any(|word| words.has_any_case(word));
    if has(MAP_TYPES) {
        Some(DataForm::Whole)
    } else if has(TEXT_TYPES) {
        Some(DataForm::Text)
    } else if has(EXACT_TYPES) {
        None
    } else {
        Some(DataForm::Typed)
    }
}
