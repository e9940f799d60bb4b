//! Reads the JSON events that an agent prints.

use serde_json::{Deserializer, Value};

/// Each JSON object that starts a line. Notices between them are passed over.
pub(super) fn json_objects(output: &str) -> Vec<Value> {
    let mut objects = Vec::new();
    let mut rest = output;
    while !rest.is_empty() {
        let mut stream = Deserializer::from_str(rest).into_iter();
        if rest.starts_with('{')
            && let Some(Ok(object)) = stream.next()
        {
            objects.push(object);
            rest = &rest[stream.byte_offset()..];
        }
        let (_end_of_line, next_lines) = rest.split_once('\n').unwrap_or_default();
        rest = next_lines;
    }
    objects
}

/// The last event whose `type` is `kind`.
pub(super) fn last_of_type<'a>(events: &'a [Value], kind: &str) -> Option<&'a Value> {
    events.iter().rfind(|event| event["type"] == kind)
}
