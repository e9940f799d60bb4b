//! A scripted server on loopback.

use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Value,
}

#[derive(Debug, Clone)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

impl Response {
    pub fn json(status: u16, body: &Value) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.to_string(),
        }
    }

    pub fn error(status: u16, code: &str, message: &str) -> Self {
        Self::json(
            status,
            &json!({"error": {"code": code, "message": message}}),
        )
    }

    /// A chat completion.
    pub fn chat(content: &str, finish_reason: &str) -> Self {
        let choice = json!({"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason});
        Self::json(
            200,
            &json!({"choices": [choice], "usage": {"prompt_tokens": 900, "completion_tokens": 40}}),
        )
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

impl Server {
    /// Gives these responses in turn, then the last again.
    pub fn scripted(responses: Vec<Response>) -> Self {
        let mut turn = 0;
        Self::answering(move |_| {
            turn += 1;
            responses[turn.min(responses.len()) - 1].clone()
        })
    }

    pub fn answering(mut answer: impl FnMut(&Request) -> Response + Send + 'static) -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", server.server_addr());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            for mut incoming in server.incoming_requests() {
                let request = Request {
                    method: incoming.method().to_string(),
                    path: incoming.url().into(),
                    headers: incoming
                        .headers()
                        .iter()
                        .map(|it| (it.field.to_string(), it.value.to_string()))
                        .collect(),
                    body: serde_json::from_reader(incoming.as_reader()).unwrap_or_default(),
                };
                log.lock().unwrap().push(request.clone());
                let Response {
                    status,
                    headers,
                    body,
                } = answer(&request);
                let mut response = tiny_http::Response::from_string(body).with_status_code(status);
                for (name, value) in headers {
                    response.add_header(tiny_http::Header::from_bytes(name, value).unwrap());
                }
                // The client may have given up, as some tests want it to.
                let _ = incoming.respond(response);
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
