//! Writes `docs/reference/configuration.md` from the settings' own comments, and holds the committed page to it.

use serde_json::Value;

use super::layer::{ConfigLayer, Limits};

/// The table's rows for the fields of one struct. `prefix` goes before each key.
fn rows(prefix: &str, schema: &Value) -> String {
    let mut rows = String::new();
    for (key, field) in schema["properties"].as_object().unwrap() {
        // That table's own fields get the rows.
        if key == "limits" {
            continue;
        }
        let Some(comment) = field["description"].as_str() else {
            panic!("`{key}` has no comment");
        };
        let meaning = comment.replace('\n', " ");
        rows += &format!("| `{prefix}{key}` | {} | {meaning} |\n", variable_cell(key));
    }
    rows
}

/// The environment variable for a key, in backticks; empty if `sources.rs` reads none.
fn variable_cell(key: &str) -> String {
    let variable = format!("PROOFMARK_{}", key.to_uppercase());
    if include_str!("sources.rs").contains(&format!("\"{variable}\"")) {
        format!("`{variable}`")
    } else {
        String::new()
    }
}

#[test]
fn the_committed_page_is_current() {
    let layer = schemars::schema_for!(ConfigLayer);
    let limits = schemars::schema_for!(Limits);
    let table = rows("", layer.as_value()) + &rows("limits.", limits.as_value());
    let page = include_str!("reference.md").replace("{settings}\n", &table);
    crate::testing::assert_page_is_current("docs/reference/configuration.md", &page);
}
