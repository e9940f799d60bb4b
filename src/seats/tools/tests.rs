//! Calls each tool on a repository in memory.

use serde_json::{Value, json};

use super::tool_list;
use super::toolbox::Toolbox;
use crate::code::change::{Change, FileChange, InMemory, Version};
use crate::code::mask::Masker;
use crate::code::text::Text;

fn call(files: &[(&str, &str)], name: &str, arguments: Value) -> String {
    let head = InMemory::new(files.iter().copied());
    Toolbox::new(&head, &Change::default(), &Masker::default()).call(name, &arguments)
}

fn body(answer: &str) -> Vec<&str> {
    answer
        .lines()
        .skip(1)
        .take_while(|line| !line.starts_with("</data-"))
        .collect()
}

#[test]
fn the_list_is_small() {
    let tools = tool_list().into_iter().map(
        |tool| json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters}),
    );
    assert!(tools.collect::<Value>().to_string().len() < 1400);
}

#[test]
fn reads_a_range_and_says_where_to_read_on() {
    let long = "some words\n".repeat(5000);
    let files = [("src/a.txt", "a\nb\nc\n"), ("long", &long)];
    let range = json!({"path": "./src/a.txt", "start": "2", "end": 99});
    assert_eq!(body(&call(&files, "read_file", range)), ["2 b", "3 c"]);
    let answer = call(&files, "read_file", json!({"path": "long"}));
    assert!(answer.len() < 16 << 10);
    assert!(answer.ends_with(&format!("start={}.\n", body(&answer).len() + 1)));
}

#[test]
fn a_mistake_gets_advice() {
    let cases = [
        ("read_file", json!({"path": "a.txt"}), r#"try "src/a.txt""#),
        ("read_file", json!({"path": "../src/b"}), "no such path"),
        (
            "read_file",
            json!({"path": "src/a.txt", "start": 9}),
            "of 1 line",
        ),
        (
            "read_file",
            json!({"path": "src/a.txt", "end": []}),
            "not a number",
        ),
        ("read_file", Value::Null, "not a JSON object"),
        ("search", json!({"text": ""}), "`text` is missing"),
        ("search", json!({"text": "a", "path": "sr"}), "no such path"),
        ("find_uses", json!({"name": "::"}), "holds no name"),
        ("bash", json!({}), "use read_file, search"),
    ];
    for (name, arguments, advice) in cases {
        let answer = call(&[("src/a.txt", "a\n")], name, arguments);
        assert!(
            answer.starts_with("Error: ") && answer.contains(advice),
            "{answer}"
        );
    }
}

#[test]
fn finds_definitions_and_whole_words() {
    let store = "class Store:\n  def save(self):\n    pass\nLIMIT = 3\n";
    let files = [("a.py", store), ("b.py", "def save():\n  autosave()\n")];
    let found = call(&files, "find_definition", json!({"name": "Store::save()"}));
    assert_eq!(
        body(&found),
        ["a.py:2-3", "2   def save(self):", "3     pass"]
    );
    let constant = call(&files, "find_definition", json!({"name": "LIMIT"}));
    assert!(constant.contains("a.py:4: LIMIT = 3"));
    let uses = call(&files, "find_uses", json!({"name": "save", "path": "b.py"}));
    assert_eq!(body(&uses), ["b.py:1: def save():"]);
}

#[test]
fn a_long_line_is_shown_around_its_match() {
    let line = format!("{0} needle {0}", "é ".repeat(50_000));
    let answer = call(&[("a", &line)], "search", json!({"text": "needle"}));
    assert!(answer.contains(" needle ") && answer.len() < 600);
}

#[test]
fn a_large_folder_is_listed_one_level_deep() {
    let paths: Vec<String> = (0..200).map(|number| format!("a/b/{number}")).collect();
    let files: Vec<_> = paths
        .iter()
        .map(|path| (path.as_str(), ""))
        .chain([("a/.env", "")])
        .collect();
    let answer = call(&files, "list_files", json!({"path": "a/"}));
    assert_eq!(body(&answer), ["a/.env (withheld)", "a/b/"]);
}

#[test]
fn the_middle_of_a_key_is_neither_shown_nor_found() {
    let row = [
        "MIIEowIBAAKCAQEA7masked",
        "Zq8LmN3vR5tY1uW9xK2pJ4hG6fD0sA8cV7bN5mQ3e",
    ]
    .concat();
    let label = ["RSA PRIV", "ATE KEY-----"].concat();
    let key = format!("-----BEGIN {label}\n{row}\n{row}\n{row}\n-----END {label}\n");
    let files = [("notes.txt", key.as_str())];
    let middle = call(
        &files,
        "read_file",
        json!({"path": "notes.txt", "start": 3, "end": 3}),
    );
    assert!(
        middle.contains("3 [masked:") && !middle.contains("Zq8L"),
        "{middle}"
    );
    let search = |text| call(&files, "search", json!({ "text": text }));
    for right in ["Zq8L", "masked", &row] {
        assert_eq!(search(right), search("a wrong guess"));
    }
}

#[test]
fn a_withheld_file_stays_so_under_a_new_name() {
    let text = "HOST=inner\n";
    let [old, new] =
        [".env", "plain.txt"].map(|path| Some(Version::text_file(path, Text::new(text))));
    let change = Change {
        files: FileChange::between(old, new).into_iter().collect(),
    };
    let head = InMemory::new([("plain.txt", text), ("a/.ENV", text), ("a/open", text)]);
    let masker = Masker::default();
    let toolbox = Toolbox::new(&head, &change, &masker);
    for path in ["plain.txt", "./plain.txt", "a//.ENV"] {
        assert!(
            toolbox
                .call("read_file", &json!({ "path": path }))
                .contains("withheld")
        );
        assert_eq!(toolbox.text(path), None);
    }
    assert_eq!(toolbox.text("a/open"), Some(Text::new(text)));
    let found = toolbox.find("inner", None, 9).unwrap().found;
    assert_eq!(
        found.iter().map(|line| &line.path).collect::<Vec<_>>(),
        ["a/open"]
    );
}

#[test]
fn every_tool_can_look_at_the_base_but_not_at_a_secret_there() {
    let version = |path, text| Some(Version::text_file(path, Text::new(text)));
    let files = [
        (version("b.py", "old()\n"), version("b.py", "new()\n")),
        (None, version("c.py", "old()\n")),
        (version("gone.py", "def old():\n    pass\n"), None),
        (version(".env", "old=1\n"), version("moved.txt", "old=1\n")),
    ];
    let files = files.map(|(old, new)| FileChange::between(old, new).unwrap());
    let change = Change {
        files: files.into(),
    };
    let head = [
        ("a.py", "old()\n"),
        ("b.py", "new()\n"),
        ("c.py", "old()\n"),
        ("moved.txt", "old=1\n"),
        ("z.py", "old()\n"),
    ];
    let (head, masker) = (InMemory::new(head), Masker::default());
    let call = |name, arguments| Toolbox::new(&head, &change, &masker).call(name, &arguments);

    assert_eq!(
        body(&call("read_file", json!({"path": "b.py", "base": "true"}))),
        ["1 old()"]
    );
    assert_eq!(
        body(&call("search", json!({"text": "old", "base": true}))),
        [
            "a.py:1: old()",
            "b.py:1: old()",
            "gone.py:1: def old():",
            "z.py:1: old()"
        ]
    );
    assert!(call("find_definition", json!({"name": "old", "base": true})).contains("gone.py:1-2"));
    assert!(call("read_file", json!({"path": "c.py", "base": true})).contains("no such path"));
    assert!(call("read_file", json!({"path": ".env", "base": true})).contains("withheld"));
}
