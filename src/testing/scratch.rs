//! A real git repository for a unit test, away from the developer's own settings.

use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use tempfile::TempDir;

/// Set in the process that [`in_clean_process`] starts.
const IS_CLEAN: &str = "PROOFMARK_TEST_IS_CLEAN";

/// Runs the calling test again in a process with a cleared environment and a scratch home, and
/// runs `test` there. A process cannot safely clear its own environment.
pub fn in_clean_process(test: impl FnOnce()) {
    if env::var_os(IS_CLEAN).is_some() {
        return test();
    }
    let home = TempDir::new().unwrap();
    let run = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env_clear()
        .env(IS_CLEAN, "1")
        .env("PATH", env::var_os("PATH").unwrap())
        .env("HOME", home.path())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .output()
        .unwrap();
    let output = String::from_utf8_lossy(&run.stdout);
    assert!(output.contains("test result: ok. 1 passed"), "{output}");
}

/// A repository whose `main` has one commit, with the branch `work` checked out.
pub struct ScratchRepo(TempDir);

impl ScratchRepo {
    /// `files` are the first commit's paths and texts.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self(TempDir::new().unwrap());
        repo.git(&["init", "-q", "-b", "main"]);
        for (path, text) in files {
            repo.write(path, text);
        }
        repo.git(&["add", "."]);
        repo.git(&[
            "-c",
            "user.name=A",
            "-c",
            "user.email=a@example.com",
            "commit",
            "-qm",
            "Start",
        ]);
        repo.git(&["switch", "-qc", "work"]);
        repo
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file of the work tree.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn git(&self, arguments: &[&str]) {
        assert!(
            Command::new("git")
                .current_dir(self.path())
                .args(arguments)
                .status()
                .unwrap()
                .success()
        );
    }
}
