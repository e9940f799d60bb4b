//! A loopback model that plays every role.

use std::process::Command;

use serde_json::{Value, json};

use super::{Response, Run, Sandbox, Server};

/// One request, as far as a test cares.
#[derive(Debug, Clone)]
pub struct Asked {
    pub role: &'static str,
    pub prompt: String,
}

pub struct Panel(Server);

impl Asked {
    /// Tells the role from what the prompt asks for.
    pub fn of(prompt: String) -> Self {
        let roles = [
            ("{\"rulings\"", "refute"),
            ("{\"leads\"", "collect"),
            ("{\"probes\"", "prove"),
        ];
        let role = roles
            .iter()
            .find(|(key, _)| prompt.contains(key))
            .map_or("review", |&(_, role)| role);
        Self { role, prompt }
    }

    fn of_body(body: &Value) -> Self {
        Self::of(
            body["messages"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(|it| it["content"].as_str())
                .collect(),
        )
    }

    /// The files that the prompt shows.
    pub fn files(&self) -> Vec<&str> {
        self.prompt
            .split(" file=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .collect()
    }

    /// A reply for any role: every file read, those of `findings` whose quote or path is shown, and
    /// `ruling` for each candidate.
    pub fn reply(&self, findings: &[Value], ruling: &Value) -> String {
        let findings: Vec<_> = findings
            .iter()
            .filter(|it| self.files().contains(&it["path"].as_str().unwrap()))
            .collect();
        let rulings = (1..=self.prompt.matches("\nCandidate C").count()).map(|number| {
            let mut ruling = ruling.clone();
            ruling["id"] = format!("C{number}").into();
            ruling
        });
        let rulings: Vec<Value> = rulings.collect();
        json!({"reviewed": self.files(), "findings": findings, "rulings": rulings, "leads": ["Mind the empty list."]}).to_string()
    }

    /// [`Self::reply`] as a chat completion.
    pub fn answer(&self, findings: &[Value], ruling: &Value) -> Response {
        let choice =
            json!({"message": {"content": self.reply(findings, ruling)}, "finish_reason": "stop"});
        Response::json(
            200,
            &json!({"choices": [choice], "usage": {"prompt_tokens": self.prompt.len() / 3, "completion_tokens": 9}}),
        )
    }
}

impl Panel {
    pub fn new(mut answer: impl FnMut(&Asked) -> Response + Send + 'static) -> Self {
        Self(Server::answering(move |request| {
            answer(&Asked::of_body(&request.body))
        }))
    }

    /// Reviewers report `findings`, and refuters confirm them.
    pub fn finding(findings: Vec<Value>) -> Self {
        Self::new(move |asked| asked.answer(&findings, &ruling("confirmed")))
    }

    /// Reviewers report `findings`. Refuters confirm those, and show by `quote` that earlier ones
    /// are fixed.
    pub fn seeing_a_fix(findings: Vec<Value>, quote: &str) -> Self {
        let fixed = json!({"ruling": "refuted", "reason": "It is fixed.", "quote": quote});
        Self::new(move |asked| {
            let is_recheck = asked.prompt.contains("may have been fixed since");
            asked.answer(
                &findings,
                &if is_recheck {
                    fixed.clone()
                } else {
                    ruling("confirmed")
                },
            )
        })
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    pub fn command(&self, sandbox: &Sandbox, args: &[&str]) -> Command {
        sandbox.review_command(
            &[
                &["--model", "openai-chat/m", "--base-url", self.url()],
                args,
            ]
            .concat(),
        )
    }

    pub fn review(&self, sandbox: &Sandbox, args: &[&str]) -> Run {
        Run::of(&mut self.command(sandbox, args))
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.0
            .requests()
            .iter()
            .map(|request| Asked::of_body(&request.body))
            .collect()
    }

    /// How many requests collectors, reviewers and refuters have made.
    pub fn counts(&self) -> [usize; 3] {
        ["collect", "review", "refute"]
            .map(|role| self.asked().iter().filter(|it| it.role == role).count())
    }

    pub fn models(&self) -> Vec<Value> {
        self.0
            .requests()
            .iter()
            .map(|request| request.body["model"].clone())
            .collect()
    }
}

pub fn ruling(word: &str) -> Value {
    json!({"ruling": word, "worth": 8, "reason": "The list is checked by the caller."})
}
