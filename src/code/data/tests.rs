use proptest::prelude::*;

use super::*;
use crate::code::text::Text;
use crate::testing::seeded;

#[test]
fn values_know_their_lines() {
    let yaml = Data::from_yaml("a: no\nb:\n  - &x [1, true]\n  - *x\n", 2).unwrap();
    assert_eq!(
        (yaml.text_at("a"), yaml.get("b").unwrap().line),
        (Some("no"), 3)
    );
    assert_eq!(
        yaml.get("b").unwrap().items()[1].items()[1].shape,
        DataValue::Bool(true)
    );
    let json = Data::from_json("{\n\t\"a\": 1,\n\t\"b\": \"\\ud83d\\ude00\"\n}").unwrap();
    assert_eq!(json.text_at("b"), Some("😀"));
    assert_eq!(Data::from_json("{\n\"a\": 1,\n}").unwrap_err().line, 3);
}

#[test]
fn merge_keys_resolve_as_yaml_defines_them() {
    let anchors = "a: &a {x: a}\nb: &b {x: b, y: b}\n";
    for (mapping, x, y) in [
        ("{x: own, <<: *b}", Some("own"), Some("b")),
        ("{<<: *b, x: own}", Some("own"), Some("b")),
        ("{<<: [*a, *b]}", Some("a"), Some("b")),
        ("{<<: {<<: *b, x: inner}}", Some("inner"), Some("b")),
        ("{!!merge m: *a}", Some("a"), None),
        ("{k: &m <<, *m : *a}", Some("a"), None),
        ("{\"<<\": *b}", None, None),
        ("{'<<': *b}", None, None),
        ("{!!str <<: *b}", None, None),
    ] {
        let data = Data::from_yaml(&format!("{anchors}c: {mapping}\n"), 1).unwrap();
        let merged = data.get("c").unwrap();
        assert_eq!(
            (merged.text_at("x"), merged.text_at("y")),
            (x, y),
            "{mapping}"
        );
        assert!(
            merged
                .entries()
                .iter()
                .filter(|(key, _)| key == "x")
                .count()
                <= 1
        );
    }
}

#[test]
fn json_merges_nothing_and_keeps_its_lines_and_repeated_keys() {
    let text = "{\"a\": \"\\ud83d\\ude00\",\n\"<<\": {\"b\": 1},\n\"a\"\n: 2}";
    let data = Data::from_json(text).unwrap();
    let keys: Vec<_> = data
        .entries()
        .iter()
        .map(|(key, value)| (key.as_str(), value.line))
        .collect();
    assert_eq!(keys, [("a", 1), ("<<", 2), ("a", 3)]);
}

#[test]
fn aliases_and_nesting_are_within_a_budget() {
    let level = |at: usize| format!("k{at}: &k{at} [{}]\n", format!("*k{},", at - 1).repeat(9));
    let bomb = "k0: &k0 x\n".to_owned() + &(1..30).map(level).collect::<String>();
    assert!(
        Data::from_yaml(&bomb, 1)
            .unwrap_err()
            .cause
            .contains("expands")
    );
    assert!(Data::from_yaml(&"- ".repeat(10_000), 1).is_err());
}

#[test]
fn an_entry_has_the_line_of_its_key_or_of_its_value() {
    let line = |data: &Data| data.get("a").unwrap().line;
    let json = "{\"a\":\n1}";
    assert_eq!(line(&Data::from_json(json).unwrap()), 1);
    assert_eq!(
        line(&Data::from_json_with(json, EntryLine::OfValue).unwrap()),
        2
    );
    for yaml in ["a:\n  b", "a: |\n  b\n", "a: >- # why\n  b\n"] {
        assert_eq!(line(&Data::from_yaml(yaml, 1).unwrap()), 1, "{yaml}");
        assert_eq!(
            line(&Data::from_yaml_as_written(yaml).unwrap()[0]),
            2,
            "{yaml}"
        );
    }
    let toml = Data::from_toml(&Text::new("\na = [\n'x']\n")).unwrap();
    assert_eq!(line(&toml), 2);
    assert_eq!(toml.get("a").unwrap().items()[0].line, 3);
}

#[test]
fn yaml_as_written_resolves_nothing_and_has_every_document() {
    let documents = Data::from_yaml_as_written("a: &a {x: 1}\n<<: *a\n---\nTrue: null\n").unwrap();
    assert_eq!(documents[0].get("a").unwrap().text_at("x"), Some("1"));
    assert_eq!(documents[0].get("<<").unwrap().shape, DataValue::Null);
    assert_eq!(documents[1].text_at("True"), Some("null"));
    assert!(Data::from_yaml_as_written(&"- a\n".repeat(60_000)).is_ok());
    assert!(Data::from_yaml_as_written(&"- ".repeat(100_000)).is_ok());
}

#[test]
fn json_is_refused_as_serde_refuses_it() {
    let deep = "[".repeat(200) + &"]".repeat(200);
    for text in [
        "",
        "[1,]",
        "// a\n1",
        "1e999",
        "\"\\ud83d\"",
        "{1: 2}",
        &deep,
    ] {
        let expected = serde_json::from_str::<serde_json::Value>(text).unwrap_err();
        let found = Data::from_json(text).unwrap_err();
        assert_eq!(found.cause, expected.to_string());
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn json_reads_as_serde_reads_it(key in "\\PC{0,6}", text in "[\\PC\n\t]{0,20}") {
        let data = Data::from_json(&format!("{:#}", serde_json::json!({&key: [text]}))).unwrap();
        prop_assert_eq!(data.get(&key).unwrap().items()[0].text(), Some(text.as_str()));
    }
}
