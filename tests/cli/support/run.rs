//! A finished command, and questions about the record that it printed.

use std::process::Command;

use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Exits 2 with no report, and an error that has all of `words` and a next step.
    #[track_caller]
    pub fn assert_refused(self, words: &[&str]) {
        let run = self.exits(2);
        assert_eq!(run.stdout, "");
        for word in words.iter().chain(&["help"]) {
            assert!(run.stderr.contains(word), "no `{word}` in: {}", run.stderr);
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// One field of each item of one of the record's lists.
    #[track_caller]
    pub fn column(&self, list: &str, field: &str) -> Vec<String> {
        let text = |item: &Value| {
            item[field]
                .as_str()
                .map_or_else(|| item[field].to_string(), Into::into)
        };
        self.json()[list]
            .as_array()
            .unwrap()
            .iter()
            .map(text)
            .collect()
    }

    #[track_caller]
    pub fn paths(&self) -> Vec<String> {
        self.column("files", "path")
    }

    #[track_caller]
    pub fn file(&self, path: &str) -> Value {
        let at = self
            .paths()
            .iter()
            .position(|listed| listed == path)
            .unwrap();
        self.json()["files"][at].clone()
    }

    /// Each finding as `path:line`.
    #[track_caller]
    pub fn places(&self) -> Vec<String> {
        let (paths, lines) = (
            self.column("findings", "path"),
            self.column("findings", "line"),
        );
        paths
            .iter()
            .zip(lines)
            .map(|(path, line)| format!("{path}:{line}"))
            .collect()
    }

    /// Whether an item of one of the record's lists holds `words`.
    #[track_caller]
    pub fn says(&self, list: &str, words: &str) -> bool {
        self.json()[list].to_string().contains(words)
    }
}
