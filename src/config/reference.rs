//! Writes `docs/reference/configuration.md` from the settings' own comments, and holds the committed page to it.

use serde_json::Value;

use super::layer::{ConfigLayer, Limits};

fn rows(prefix: &str, schema: &Value) -> String {
    let row = |(key, field): (&String, &Value)| {
        let variable = format!("PROOFMARK_{}", key.to_uppercase());
        let has_variable = include_str!("sources.rs").contains(&format!("\"{variable}\""));
        let variable = if has_variable {
            format!("`{variable}`")
        } else {
            String::new()
        };
        let meaning = field["description"]
            .as_str()
            .unwrap_or_else(|| panic!("`{key}` has no comment"));
        format!(
            "| `{prefix}{key}` | {variable} | {} |\n",
            meaning.replace('\n', " ")
        )
    };
    schema["properties"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(key, _)| *key != "limits")
        .map(row)
        .collect()
}

#[test]
fn the_committed_page_is_current() {
    let (layer, limits) = (
        schemars::schema_for!(ConfigLayer),
        schemars::schema_for!(Limits),
    );
    let table = rows("", layer.as_value()) + &rows("limits.", limits.as_value());
    let page = include_str!("reference.md").replace("{settings}\n", &table);
    crate::testing::assert_page_is_current("docs/reference/configuration.md", &page);
}
