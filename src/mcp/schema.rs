//! The tools' JSON Schemas, kept small: every agent pays for them in its context.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};

pub(super) type Object = Map<String, Value>;

/// With no references and no `null`: a field that has no value is left out.
pub(super) fn of<T: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.meta_schema = None;
        settings.inline_subschemas = true;
    });
    let generator = settings
        .with_transform(RecursiveTransform(shrink))
        .into_generator();
    let mut schema = std::mem::take(generator.into_root_schema_for::<T>().ensure_object());
    schema.remove("description");
    schema
}

/// An `A`, with or without the fields of a `B`.
pub(super) fn extended<A: JsonSchema, B: JsonSchema>() -> Object {
    let mut schema = of::<A>();
    if let (Some(Value::Object(fields)), Some(Value::Object(more))) =
        (schema.get_mut("properties"), of::<B>().remove("properties"))
    {
        fields.extend(more);
    }
    schema
}

/// The words that the command line takes for a `T`.
pub(super) fn choice<T: clap::ValueEnum>(_: &mut SchemaGenerator) -> Schema {
    let values = T::value_variants().iter().filter_map(T::to_possible_value);
    let words: Vec<String> = values.map(|value| value.get_name().to_owned()).collect();
    json_schema!({"type": "string", "enum": words})
}

fn shrink(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.retain(|key, _| !["title", "format", "default", "minimum", "maximum"].contains(&&**key));
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|&kind| kind != "null").cloned();
        schema.extend(only.map(|kind| ("type".to_owned(), kind)));
    }
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    let cases = schema.get("oneOf").and_then(Value::as_array);
    let words = cases.and_then(|all| all.iter().map(|case| case.get("const").cloned()).collect());
    if let Some(words) = words {
        schema.remove("oneOf");
        schema.extend([
            ("type".into(), "string".into()),
            ("enum".into(), Value::Array(words)),
        ]);
    }
}
