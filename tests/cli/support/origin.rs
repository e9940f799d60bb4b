//! A bare remote `o/r`, and an API on which each of its pull requests is `feature` against `main`.

use serde_json::json;

use super::{Response, Run, Sandbox, Server};

pub struct Origin {
    pub sandbox: Sandbox,
    pub head: String,
    server: Server,
}

impl Origin {
    /// With the pull requests 9, 12 and 15.
    pub fn new() -> Self {
        let sandbox = Sandbox::with_average();
        let (head, bare) = (
            sandbox.git(&["rev-parse", "HEAD"]),
            sandbox.outside("o/r.git"),
        );
        sandbox.git(&["init", "-q", "--bare", bare.to_str().unwrap()]);
        sandbox.git(&["remote", "add", "origin", bare.to_str().unwrap()]);
        let refs = [9, 12, 15].map(|number| format!("feature:refs/pull/{number}/head"));
        sandbox.git(&["push", "-q", "origin", "main", &refs[0], &refs[1], &refs[2]]);
        let pull = json!({"state": "open", "title": "Add an average",
                          "head": {"sha": head, "ref": "feature"}, "base": {"ref": "main"}});
        let server = Server::answering(move |request| match request.path.rsplit_once('/') {
            Some(("/v1/repos/o/r/pulls", _)) => Response::json(200, &pull),
            _ => Response::json(200, &json!([])),
        });
        Self {
            sandbox,
            head,
            server,
        }
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.sandbox
            .run(&[args, &["--forge", "github", "--api-url", &self.server.url]].concat())
    }
}
