//! A real Gitea, which takes any anchor: so what was posted is read back.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::posting::{all_over, three_hunks};
use crate::support::{Panel, Run, SWALLOWED, Sandbox};

const NOBODY: u32 = 65_534;
const PULL: &str = "/repos/o/r/pulls/1";

struct Gitea {
    server: Child,
    host: String,
    token: String,
    _folder: TempDir,
}

impl Gitea {
    /// With one user, `o`. As root it runs as `nobody`, from a copy that `nobody` can reach.
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path();
        fs::copy(std::env::var_os("GITEA").unwrap(), home.join("gitea")).unwrap();
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let is_root = home.metadata().unwrap().uid() == 0;
        let user = if is_root {
            "nobody".into()
        } else {
            Run::of(Command::new("id").arg("-un")).stdout
        };
        let settings = format!(
            "RUN_USER={}\n[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={}\nROOT_URL=http://{address}/\nDISABLE_SSH=true\n\
             OFFLINE_MODE=true\n[database]\nDB_TYPE=sqlite3\n[security]\nINSTALL_LOCK=true\n[cron.update_checker]\nENABLED=false\n",
            user.trim(),
            address.port()
        );
        fs::write(home.join("app.ini"), settings).unwrap();
        if is_root {
            for path in [home, &home.join("app.ini")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        let gitea = |words: &str| {
            let mut command = Command::new(home.join("gitea"));
            command
                .env_clear()
                .env("PATH", std::env::var_os("PATH").unwrap())
                .env("HOME", home)
                .env("USER", user.trim());
            command
                .current_dir(home)
                .arg("-w")
                .arg(home)
                .arg("-c")
                .arg(home.join("app.ini"))
                .args(words.split(' '));
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        let run = |words| Run::of(&mut gitea(words)).exits(0).stdout;
        run("migrate");
        run(
            "admin user create --username o --random-password --email o@example.invalid --must-change-password=false",
        );
        let token = run(
            "admin user generate-access-token -u o -t test --scopes write:repository,write:user,write:issue --raw",
        );
        let token = token.lines().last().unwrap().into();
        let server = gitea("web").stdout(Stdio::null()).spawn().unwrap();
        let gitea = Self {
            server,
            host: address.to_string(),
            token,
            _folder: folder,
        };
        gitea.wait_for("/version", |_| true);
        gitea
    }

    fn call(&self, path: &str, body: Option<Value>) -> Result<Value, ureq::Error> {
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .build()
            .new_agent();
        let (url, token) = (
            format!("http://{}/api/v1{path}", self.host),
            format!("token {}", self.token),
        );
        let mut response = match body {
            None => agent.get(url).header("authorization", token).call(),
            Some(body) => agent
                .post(url)
                .header("authorization", token)
                .content_type("application/json")
                .send(body.to_string()),
        }?;
        Ok(serde_json::from_reader(response.body_mut().as_reader()).unwrap())
    }

    fn wait_for(&self, path: &str, is_ready: impl Fn(&Value) -> bool) {
        let mut answers = (0..600).map(|_| {
            sleep(Duration::from_millis(200));
            self.call(path, None)
        });
        assert!(
            answers.any(|answer| answer.is_ok_and(|it| is_ready(&it))),
            "{path} was never ready"
        );
    }

    fn git_url(&self) -> String {
        format!("http://o:{}@{}/o/r.git", self.token, self.host)
    }

    /// A clone that has no store, and no credentials for git.
    fn runner(&self) -> Sandbox {
        let clone = Sandbox::folder();
        clone.git(&["clone", "-q", "--depth=1", &self.git_url(), "."]);
        clone.git(&[
            "remote",
            "set-url",
            "origin",
            &format!("http://{}/o/r.git", self.host),
        ]);
        clone
    }

    /// Each review's body, and its comments as `PATH OLD NEW`, with the line that Gitea shows there.
    fn reviews(&self) -> Vec<(String, Vec<String>)> {
        let list = |path: String| self.call(&path, None).unwrap().as_array().unwrap().clone();
        let place = |it: &Value| {
            let shown = it["diff_hunk"]
                .as_str()
                .unwrap()
                .lines()
                .last()
                .unwrap_or_default();
            format!(
                "{} {} {} {shown}",
                it["path"].as_str().unwrap(),
                it["original_position"],
                it["position"]
            )
        };
        let review = |it: &Value| {
            assert_eq!(it["state"], "COMMENT");
            let mut places: Vec<String> = list(format!("{PULL}/reviews/{}/comments", it["id"]))
                .iter()
                .map(place)
                .collect();
            places.sort();
            (it["body"].as_str().unwrap().to_owned(), places)
        };
        list(format!("{PULL}/reviews")).iter().map(review).collect()
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        self.server
            .kill()
            .and_then(|()| self.server.wait())
            .unwrap();
    }
}

#[test]
#[ignore = "needs the path of a Gitea binary in GITEA"]
fn a_private_request_is_reviewed_fixed_and_reviewed_again() {
    // Not renamed: beside a comment, Gitea would show such a file as all new.
    let (gitea, author) = (Gitea::start(), three_hunks("new.py"));
    gitea
        .call(
            "/user/repos",
            Some(json!({"name": "r", "private": true, "default_branch": "main"})),
        )
        .unwrap();
    author.git(&["push", "-q", &gitea.git_url(), "main", "feature"]);
    gitea.wait_for("/repos/o/r/branches", |branches| branches[1].is_object());
    gitea
        .call(
            "/repos/o/r/pulls",
            Some(json!({"title": "Reorder", "head": "feature", "base": "main"})),
        )
        .unwrap();
    let round = |findings: &[Value]| {
        let (runner, panel) = (
            gitea.runner(),
            Panel::seeing_a_fix(findings.to_vec(), "lock()"),
        );
        let mut command = panel.command(&runner, &["1", "--forge", "gitea", "--post"]);
        Run::of(command.env("GITEA_TOKEN", &gitea.token))
    };
    let findings = serde_json::from_str::<Value>(&all_over()).unwrap()["findings"]
        .as_array()
        .unwrap()
        .clone();
    round(&findings).exits(1);
    assert_eq!(
        gitea.reviews()[0].1,
        [
            "new.py 0 10 +early()",
            "new.py 0 40 +late()",
            "new.py 0 51  step_52()",
            "new.py 50 0 -step_50()"
        ]
    );

    let fixed = fs::read_to_string(author.repo.join("new.py"))
        .unwrap()
        .replace("early()", "lock()\nstep_10()");
    let head = author.commit(&[("new.py", &fixed), ("save.py", SWALLOWED)]);
    author.git(&["push", "-q", &gitea.git_url(), "feature"]);
    gitea.wait_for(PULL, |_| {
        author
            .git(&["ls-remote", &gitea.git_url(), "refs/pull/1/head"])
            .starts_with(&head)
    });
    let second = round(&findings[1..]).exits(1);
    assert!(second.says("round", "resolved") && second.says("round", "outstanding"));
    round(&findings[1..]).exits(1);
    let reviews = gitea.reviews();
    assert_eq!(
        (reviews.len(), &reviews[1].1),
        (2, &vec!["save.py 0 4 +    except Exception:".to_owned()])
    );

    let dismissal = json!({"body": format!("/proofmark dismiss {} on purpose", second.column("findings", "id")[0])});
    gitea
        .call("/repos/o/r/issues/1/comments", Some(dismissal))
        .unwrap();
    assert_eq!(
        round(&findings[1..]).exits(1).column("dismissed", "reason"),
        ["on purpose"]
    );
    let (delta, comments) = &gitea.reviews()[2];
    assert!(
        delta.starts_with("## Re-Review Round-3") && comments.is_empty(),
        "{delta}"
    );
}
