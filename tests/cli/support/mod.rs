//! A repository, a home and a temporary folder of a test's own.

pub mod forge;
mod origin;
mod panel;
mod run;
pub mod sample;
mod server;
mod wait;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use origin::Origin;
pub use panel::{Asked, Panel, ruling};
pub use run::Run;
use serde_json::{Value, json};
pub use server::{Response, Server};
use tempfile::TempDir;
pub use wait::{eventually, wait_on};

/// Trips gate G1 on line 4.
pub const SWALLOWED: &str =
    "def save(db, row):\n    try:\n        db.execute(row)\n    except Exception:\n        pass\n";
pub const AVERAGE: &str = "def average(items):\n    return sum(items) / len(items)\n";
pub const DIVISION: &str = "    return sum(items) / len(items)";

/// Flags under which a review is exactly one seat, asked afresh.
pub const ONE_SEAT: [&str; 3] = ["--quick", "--no-refute", "--no-cache"];

pub struct Sandbox {
    folder: TempDir,
    pub repo: PathBuf,
    /// The date of every commit, where their ids must be the same in each run.
    date: Option<&'static str>,
}

impl Sandbox {
    /// A plain folder.
    pub fn folder() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["home", "repo", "tmp"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        Self {
            repo: folder.path().join("repo"),
            folder,
            date: None,
        }
    }

    /// A repository on `main`, with no commit.
    pub fn unborn() -> Self {
        let sandbox = Self::folder();
        sandbox.git(&["init", "-qb", "main"]);
        sandbox
    }

    /// The same, with a clock that stands still.
    pub fn reproducible() -> Self {
        Self {
            date: Some("2026-01-01T12:00:00Z"),
            ..Self::unborn()
        }
    }

    /// These files and a README committed on `main`, and `feature` checked out.
    pub fn on_feature(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::unborn();
        sandbox.write("README.md", "A project.\n").commit(files);
        sandbox.git(&["checkout", "-qb", "feature"]);
        sandbox
    }

    /// `feature` adds `stats.py`, which holds [`AVERAGE`].
    pub fn with_average() -> Self {
        let sandbox = Self::on_feature(&[]);
        sandbox.commit(&[("stats.py", AVERAGE)]);
        sandbox
    }

    /// A path beside the repository.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.repo.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes the files, commits everything, and returns the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        for (path, content) in files {
            self.write(path, content);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "Change things", "--allow-empty"]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn git(&self, args: &[&str]) -> String {
        Run::of(self.command("git").args(args))
            .exits(0)
            .stdout
            .trim_end()
            .to_owned()
    }

    /// A program in the repository, with a cleared environment.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.repo)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        command
            .env("HOME", self.outside("home"))
            .env("TMPDIR", self.outside("tmp"));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.folder.path());
        for who in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{who}_NAME"), "Test");
            command.env(format!("GIT_{who}_EMAIL"), "test@example.invalid");
            command.envs(self.date.map(|date| (format!("GIT_{who}_DATE"), date)));
        }
        command
    }

    pub fn proofmark(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_proofmark"));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.proofmark(args))
    }

    /// `proofmark review --format json ARGS`, not yet run.
    pub fn review_command(&self, args: &[&str]) -> Command {
        self.proofmark(&[&["review", "--format", "json"], args].concat())
    }

    pub fn review(&self, args: &[&str]) -> Run {
        Run::of(&mut self.review_command(args))
    }

    /// The report, in this format, of one seat that this command answers.
    pub fn report_by(&self, seat: &str, format: &str, args: &[&str]) -> Run {
        self.run(&[vec!["review", "--format", format], one_seat(seat, args)].concat())
    }

    /// A seat command that logs its prompts and gives these replies in turn, then the last again.
    pub fn seat(&self, replies: &[&str]) -> String {
        let folder = self.outside("seat");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("count"), "").unwrap();
        for (number, reply) in (1..).zip(replies) {
            fs::write(folder.join(format!("{number}")), reply).unwrap();
        }
        let (folder, last) = (folder.display(), replies.len());
        format!(
            "cd {folder}; cat >> prompts; echo >> count; cat $(wc -l < count) 2>/dev/null || cat {last}"
        )
    }

    /// Reviews with a seat that always gives `reply`.
    pub fn review_with(&self, reply: &str, args: &[&str]) -> Run {
        self.review_by(&self.seat(&[reply]), args)
    }

    /// Reviews with one seat, which this command answers.
    pub fn review_by(&self, seat: &str, args: &[&str]) -> Run {
        self.report_by(seat, "json", args)
    }

    /// Everything that [`Self::seat`] commands were sent.
    pub fn prompts(&self) -> String {
        fs::read_to_string(self.outside("seat/prompts")).unwrap_or_default()
    }
}

/// These flags, and those under which a review is one seat that this command answers.
pub fn one_seat<'a>(seat: &'a str, args: &[&'a str]) -> Vec<&'a str> {
    [&ONE_SEAT[..], &["--seat-command", seat], args].concat()
}

/// A reviewer's reply.
pub fn reply(reviewed: &[&str], findings: &[Value]) -> String {
    json!({"summary": "Adds an average.", "reviewed": reviewed, "findings": findings}).to_string()
}

pub fn finding(path: &str, quote: &str, severity: &str) -> Value {
    json!({"path": path, "quote": quote, "severity": severity, "title": "Empty input divides by zero",
           "impact": "A call with no items raises.", "fix": "Return 0 for an empty list."})
}

/// A token in GitHub's format, put together so that no scanner flags this file.
pub fn token() -> String {
    ["gh", "p_", "Zx81kQw7Lm2Rt5Vb9N", "c3Hd6Jf0Ps4Ya8Ue1G"].concat()
}
