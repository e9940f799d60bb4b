//! The tools' JSON Schemas, kept small: every agent pays for them in its context.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};

/// The keywords that are not worth their space.
const DROPPED_KEYWORDS: [&str; 5] = ["title", "format", "default", "minimum", "maximum"];

/// A JSON object, such as a tool's arguments or a schema.
pub(super) type JsonObject = Map<String, Value>;

/// The schema of a `T`, with no references and no `null`: a field that has no value is left out.
pub(super) fn schema_of<T: JsonSchema>() -> JsonObject {
    let mut settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(shrink));
    settings.meta_schema = None;
    settings.inline_subschemas = true;
    let mut root = settings.into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(root.ensure_object());
    schema.remove("description");
    schema
}

/// The schema of a `Base` that may also have the fields of an `Extra`.
pub(super) fn extended_schema_of<Base: JsonSchema, Extra: JsonSchema>() -> JsonObject {
    let mut schema = schema_of::<Base>();
    if let Some(Value::Object(fields)) = schema.get_mut("properties")
        && let Some(Value::Object(extra_fields)) = schema_of::<Extra>().remove("properties")
    {
        fields.extend(extra_fields);
    }
    schema
}

/// The schema of the words that the command line takes for a `T`.
pub(super) fn flag_values<T: clap::ValueEnum>(_: &mut SchemaGenerator) -> Schema {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    let words: Vec<String> = values.map(|value| value.get_name().to_owned()).collect();
    json_schema!({"type": "string", "enum": words})
}

/// Shortens one level of a schema.
fn shrink(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.retain(|keyword, _| !DROPPED_KEYWORDS.contains(&keyword.as_str()));

    // An optional field is left out, and is never `null`.
    if let Some(Value::Array(types)) = schema.get("type")
        && let Some(real_type) = types.iter().find(|&name| name != "null").cloned()
    {
        schema.insert("type".into(), real_type);
    }
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }

    // An enum with documented variants becomes a plain list of words.
    if let Some(words) = constants_in_one_of(schema) {
        schema.remove("oneOf");
        schema.insert("type".into(), "string".into());
        schema.insert("enum".into(), Value::Array(words));
    }
}

/// The value of each case of a `oneOf`, if they are all constants.
fn constants_in_one_of(schema: &JsonObject) -> Option<Vec<Value>> {
    let cases = schema.get("oneOf")?.as_array()?;
    cases
        .iter()
        .map(|case| case.get("const").cloned())
        .collect()
}
