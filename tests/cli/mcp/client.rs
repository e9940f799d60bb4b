//! A bare JSON-RPC client, which holds every result to its tool's output schema.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Asked, Sandbox, ruling};

#[derive(Clone, Copy, PartialEq)]
pub enum Era {
    /// Begins with `initialize`.
    Handshake,
    /// Each request names its version.
    Stateless,
}

pub struct Client {
    child: Child,
    input: Option<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    era: Era,
    last_id: u64,
    pub tools: Vec<Value>,
    pub notifications: Vec<Value>,
}

impl Client {
    pub fn of(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::start(
            sandbox.proofmark(&[&["mcp"], flags].concat()),
            Era::Handshake,
        )
    }

    pub fn start(mut command: Command, era: Era) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (input, output) = (
            child.stdin.take(),
            BufReader::new(child.stdout.take().unwrap()).lines(),
        );
        let (tools, notifications) = Default::default();
        let mut client = Self {
            child,
            input,
            output,
            era,
            last_id: 0,
            tools,
            notifications,
        };
        if era == Era::Handshake {
            let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {},
                               "clientInfo": {"name": "test", "version": "1"}});
            assert_eq!(
                client.ask("initialize", hello)["result"]["protocolVersion"],
                "2025-06-18"
            );
            client.notify("notifications/initialized", json!({}));
        } else {
            assert!(
                client.ask("server/discover", json!({}))["result"]
                    .to_string()
                    .contains("2026-07-28")
            );
        }
        let list = client.ask("tools/list", json!({}))["result"].take();
        assert_eq!(list.get("ttlMs").is_some(), era == Era::Stateless);
        client.tools = list["tools"].as_array().unwrap().clone();
        client
    }

    pub fn tool(&self, name: &str) -> &Value {
        self.tools.iter().find(|tool| tool["name"] == name).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Gives the request's id.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.era == Era::Stateless {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
        }
        self.last_id += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        self.last_id
    }

    /// Fails on any line that is not the protocol's, and on a response to another request.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        loop {
            let message: Value =
                serde_json::from_str(&self.output.next().unwrap().unwrap()).unwrap();
            if message.get("id").is_some() {
                assert_eq!(message["id"], id, "{message}");
                return message;
            }
            self.notifications.push(message);
        }
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        let content = result["structuredContent"].take();
        let text = result["content"][0]["text"].as_str().unwrap();
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), content);
        assert_fits(
            &content,
            &self.tool(tool)["outputSchema"],
            tool == "answer_seat",
        );
        content
    }

    /// An error result, with `words` and a next step.
    #[track_caller]
    pub fn assert_refused(&mut self, tool: &str, arguments: Value, words: &str) {
        let result = self.result(tool, arguments);
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(
            result["isError"] == true && text.contains(words) && text.contains("help: "),
            "{text}"
        );
    }

    /// Calls a tool, and answers its seats until none is left.
    #[track_caller]
    pub fn finish(&mut self, tool: &str, arguments: Value, findings: &[Value]) -> Value {
        let mut result = self.call(tool, arguments);
        while result["status"] == "waiting" {
            result = self.answer(
                findings,
                if findings.is_empty() {
                    "refuted"
                } else {
                    "confirmed"
                },
            );
            assert_fits(&result, &self.tool(tool)["outputSchema"], false);
        }
        result
    }

    /// Answers the first pending seat.
    #[track_caller]
    pub fn answer(&mut self, findings: &[Value], rule: &str) -> Value {
        let seat = self.call("take_seat", json!({}));
        let reply =
            Asked::of(seat["prompt"].as_str().unwrap().into()).reply(findings, &ruling(rule));
        let reply: Value = serde_json::from_str(&reply).unwrap();
        self.call("answer_seat", json!({"name": seat["name"], "reply": reply}))
    }

    /// Closes the server's input, and gives its exit code.
    pub fn close(&mut self) -> Option<i32> {
        self.input = None;
        self.child.wait().unwrap().code()
    }

    fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take()
    }

    fn write(&mut self, message: &Value) {
        writeln!(self.input.as_mut().unwrap(), "{message}").unwrap();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close();
    }
}

/// Knows the few keywords that the schemas use. Unless `is_open`, every field must be declared.
fn assert_fits(value: &Value, schema: &Value, is_open: bool) {
    match (schema["type"].as_str().unwrap(), value) {
        ("object", Value::Object(fields)) => {
            for name in schema["required"].as_array().into_iter().flatten() {
                assert!(
                    fields.contains_key(name.as_str().unwrap()),
                    "no {name} in {value}"
                );
            }
            for (name, field) in fields {
                match schema["properties"].get(name) {
                    Some(schema) => assert_fits(field, schema, false),
                    None => assert!(is_open, "`{name}` is not declared"),
                }
            }
        }
        ("array", Value::Array(items)) => {
            items
                .iter()
                .for_each(|item| assert_fits(item, &schema["items"], false));
        }
        ("string", Value::String(_)) | ("boolean", Value::Bool(_)) => {}
        ("integer", number) if number.is_u64() => {}
        _ => panic!("{value} does not fit {schema}"),
    }
}
