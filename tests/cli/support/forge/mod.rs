//! A forge on loopback that holds pull request 7 of `o/r`, over a real bare repository.

mod bare;
mod github;
mod gitlab;

use std::collections::VecDeque;
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use self::bare::Bare;
use super::server::Request;
use super::{Response, Run, Sandbox, Server, one_seat};

/// Of no known format, so that only knowing it can keep it out of sight.
pub const TOKEN: &str = "plain-words-that-open-the-forge";
/// The token's owner, who also opened the request.
pub const US: &str = "author";
/// Each user's id is their place here. The first two can write.
const USERS: [&str; 4] = [US, "maintainer", "stranger", "github-actions[bot]"];

pub struct Forge {
    /// Where the request's author works, on `feature`.
    pub sandbox: Sandbox,
    /// `http://HOST`.
    pub origin: String,
    kind: &'static Kind,
    server: Server,
    state: Arc<Mutex<State>>,
}

struct Kind {
    api: &'static str,
    head_ref: &'static str,
    token_variable: &'static str,
    answer: fn(&mut State, &Request) -> Response,
}

pub struct State {
    pub base_branch: &'static str,
    pub description: String,
    /// The text of issue 1.
    pub issue: Option<String>,
    /// A commit, and the name of a job that failed on it.
    pub failed_jobs: Vec<(String, &'static str)>,
    /// A head for the API to give in place of the ref's.
    pub claimed_head: Option<String>,
    /// The base, once the request is merged.
    pub merged_from: Option<String>,
    /// Whose the token is.
    pub account: &'static str,
    pub is_private: bool,
    pub has_pending_review: bool,
    /// What befalls the next writes, in turn.
    pub faults: VecDeque<Fault>,
    pub posts: Vec<Post>,
    bare: Bare,
}

pub enum Fault {
    Refuse(Response),
    /// The write goes through, and is answered with this status.
    AfterStoring(u16),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Post {
    pub author: &'static str,
    pub body: String,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Conversation,
    Review {
        commit: String,
    },
    Inline {
        path: String,
        side: &'static str,
        first: u64,
        last: u64,
    },
}

impl Forge {
    /// Opens a request for the sandbox's `feature` against its `main`.
    pub fn github(sandbox: Sandbox) -> Self {
        Self::open(sandbox, &github::KIND)
    }

    pub fn gitlab(sandbox: Sandbox) -> Self {
        Self::open(sandbox, &gitlab::KIND)
    }

    fn open(sandbox: Sandbox, kind: &'static Kind) -> Self {
        let path = sandbox.outside("o/r.git");
        sandbox.git(&["init", "-q", "--bare", "-b", "main", path.to_str().unwrap()]);
        sandbox.git(&["remote", "add", "origin", path.to_str().unwrap()]);
        sandbox.git(&[
            "push",
            "-q",
            "origin",
            "main",
            &format!("feature:{}", kind.head_ref),
        ]);
        let state = Arc::new(Mutex::new(State {
            base_branch: "main",
            description: String::new(),
            issue: None,
            failed_jobs: Vec::new(),
            claimed_head: None,
            merged_from: None,
            account: US,
            is_private: false,
            has_pending_review: false,
            faults: VecDeque::new(),
            posts: Vec::new(),
            bare: Bare {
                path,
                head_ref: kind.head_ref,
            },
        }));
        let shared = Arc::clone(&state);
        let server = Server::answering(move |request| {
            if kind.api == github::KIND.api {
                github::log(request);
            }
            (kind.answer)(&mut shared.lock().unwrap(), request)
        });
        Self {
            sandbox,
            origin: server.url.trim_end_matches("/v1").into(),
            kind,
            server,
            state,
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn api_url(&self) -> String {
        format!("{}{}", self.origin, self.kind.api)
    }

    /// Commits the files to the request, and gives its new head.
    pub fn push(&self, files: &[(&str, &str)]) -> String {
        let head = self.sandbox.commit(files);
        self.sandbox.git(&[
            "push",
            "-qf",
            "origin",
            &format!("HEAD:{}", self.kind.head_ref),
        ]);
        head
    }

    /// A fresh clone of the base repository, with no store.
    pub fn clone_with(&self, options: &[&str]) -> Sandbox {
        let (clone, url) = (
            Sandbox::folder(),
            format!("file://{}", self.state().bare.path.display()),
        );
        clone.git(&[&["clone", "-q"], options, &[&url, "."]].concat());
        clone
    }

    /// Points a command at this forge, with the token.
    pub fn run(&self, mut command: Command) -> Run {
        Run::of(
            command
                .env("PROOFMARK_API_URL", self.api_url())
                .env(self.kind.token_variable, TOKEN),
        )
    }

    /// Reviews the request from the author's clone, with no model.
    pub fn check(&self, args: &[&str]) -> Run {
        self.run(self.sandbox.review_command(&[&["7"], args].concat()))
    }

    /// Likewise, with one seat that gives `reply`.
    pub fn review_with(&self, reply: &str, args: &[&str]) -> Run {
        self.check(&one_seat(&self.sandbox.seat(&[reply]), args))
    }

    pub fn say(&self, author: &'static str, body: &str, place: Place) {
        self.state().posts.push(Post {
            author,
            body: body.into(),
            place,
        });
    }

    /// The bodies that the token's owner has posted, but for inline ones.
    pub fn summaries(&self) -> Vec<String> {
        let own = self.own().into_iter();
        own.filter(|it| !matches!(it.place, Place::Inline { .. }))
            .map(|it| it.body)
            .collect()
    }

    /// That owner's inline comments: `PATH SIDE FIRST-LAST`, and the body.
    pub fn inline(&self) -> Vec<(String, String)> {
        let describe = |post: Post| match post.place {
            Place::Inline {
                path,
                side,
                first,
                last,
            } => Some((format!("{path} {side} {first}-{last}"), post.body)),
            _ => None,
        };
        self.own().into_iter().filter_map(describe).collect()
    }

    pub fn places(&self) -> Vec<String> {
        let mut places: Vec<String> = self.inline().into_iter().map(|(place, _)| place).collect();
        places.sort();
        places
    }

    pub fn requests(&self) -> Vec<Request> {
        self.server.requests()
    }

    pub fn writes(&self) -> Vec<Request> {
        self.requests()
            .into_iter()
            .filter(|it| it.method != "GET")
            .collect()
    }

    /// Asks the fake itself, to show that it refuses what the real one does.
    pub fn ask(&self, method: &str, path: &str, accept: &str, body: Value) -> Response {
        let headers = [
            ("authorization", &*format!("Bearer {TOKEN}")),
            ("private-token", TOKEN),
            ("user-agent", "test"),
            ("accept", accept),
        ]
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
        let path = format!("{}{path}", self.kind.api);
        (self.kind.answer)(
            &mut self.state(),
            &Request {
                method: method.into(),
                path,
                headers: headers.into(),
                body,
            },
        )
    }

    fn own(&self) -> Vec<Post> {
        let state = self.state();
        state
            .posts
            .iter()
            .filter(|it| it.author == state.account)
            .cloned()
            .collect()
    }
}

impl Place {
    pub fn line(path: &str, line: u64) -> Self {
        Self::Inline {
            path: path.into(),
            side: "RIGHT",
            first: line,
            last: line,
        }
    }
}

impl State {
    fn head(&self) -> String {
        self.claimed_head
            .clone()
            .unwrap_or_else(|| self.bare.commit(self.bare.head_ref))
    }

    fn base(&self) -> String {
        self.merged_from
            .clone()
            .unwrap_or_else(|| self.bare.commit(self.base_branch))
    }

    fn failed_on(&self, commit: &str) -> impl Iterator<Item = &str> {
        self.failed_jobs
            .iter()
            .filter(move |(on, _)| on == commit)
            .map(|&(_, name)| name)
    }

    /// Makes a write, subject to the next fault.
    fn write(&mut self, write: impl FnOnce(&mut Self) -> Response) -> Response {
        match self.faults.pop_front() {
            None => write(self),
            Some(Fault::Refuse(response)) => response,
            Some(Fault::AfterStoring(status)) => {
                write(self);
                refusal(status, "Server Error")
            }
        }
    }

    /// Gives the post's id.
    fn store(&mut self, body: &Value, place: Place) -> usize {
        self.posts.push(Post {
            author: self.account,
            body: body.as_str().unwrap_or_default().into(),
            place,
        });
        self.posts.len() - 1
    }
}

pub fn refusal(status: u16, message: &str) -> Response {
    Response::json(status, &json!({"message": message}))
}

/// The parts of the path under `api`.
fn route<'a>(request: &'a Request, api: &str) -> Vec<&'a str> {
    request
        .path
        .split('?')
        .next()
        .unwrap()
        .strip_prefix(api)
        .unwrap_or_default()
        .split('/')
        .skip(1)
        .collect()
}

fn origin(request: &Request) -> String {
    format!("http://{}", request.header("host").unwrap_or_default())
}

/// The page that was asked for, and the number of the next one.
fn page(
    request: &Request,
    default_size: usize,
    items: impl Iterator<Item = Value>,
) -> (Value, Option<usize>) {
    let parameter = |name: &str| {
        request
            .path
            .split(['?', '&'])
            .find_map(|pair| pair.strip_prefix(name)?.parse::<usize>().ok())
    };
    let (size, number) = (
        parameter("per_page=").unwrap_or(default_size).min(100),
        parameter("page=").unwrap_or(1),
    );
    let mut rest = items.skip((number - 1) * size);
    (
        rest.by_ref().take(size).collect(),
        rest.next().map(|_| number + 1),
    )
}

fn user_id(name: &str) -> usize {
    USERS.iter().position(|user| *user == name).unwrap()
}

/// A second passes between posts.
fn time_of(id: usize) -> String {
    jiff::Timestamp::from_second(1_800_000_000 + id as i64)
        .unwrap()
        .to_string()
}
