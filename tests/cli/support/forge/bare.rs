//! The repository behind a forge, and its diffs as git itself gives them.

use std::path::PathBuf;
use std::process::Command;

use crate::support::Run;

pub struct Bare {
    pub path: PathBuf,
    pub head_ref: &'static str,
}

#[derive(Default)]
pub struct FileDiff {
    pub path: String,
    pub old_path: String,
    pub patch: String,
    pub hunks: Vec<Vec<Row>>,
}

/// A line's old and new numbers. Only a line of context has both.
pub type Row = (Option<u64>, Option<u64>);

impl Bare {
    pub fn commit(&self, name: &str) -> String {
        self.git(&["rev-parse", name])
    }

    pub fn merge_base(&self, base: &str, head: &str) -> String {
        self.git(&["merge-base", base, head])
    }

    pub fn has_commit(&self, id: &str) -> bool {
        self.git(&["rev-list", "--all"])
            .lines()
            .any(|line| line == id)
    }

    pub fn diff(&self, base: &str, head: &str) -> Vec<FileDiff> {
        let diff = self.git(&[
            "diff",
            "-U3",
            "-M",
            "--no-prefix",
            &format!("{base}...{head}"),
        ]);
        let (mut files, mut old, mut new) = (Vec::<FileDiff>::new(), 0, 0);
        for line in diff.lines() {
            if let Some(paths) = line.strip_prefix("diff --git ") {
                let (old_path, path) = paths.split_once(' ').unwrap();
                files.push(FileDiff {
                    path: path.into(),
                    old_path: old_path.into(),
                    ..FileDiff::default()
                });
                continue;
            }
            let file = files.last_mut().unwrap();
            if let Some(header) = line.strip_prefix("@@ -") {
                let start = |range: &str| {
                    range
                        .split([',', ' '])
                        .next()
                        .unwrap()
                        .parse::<u64>()
                        .unwrap()
                };
                (old, new) = (start(header), start(header.split_once('+').unwrap().1));
                file.hunks.push(Vec::new());
            }
            let Some(hunk) = file.hunks.last_mut() else {
                continue;
            };
            file.patch += &format!("{line}\n");
            if line.starts_with([' ', '-', '+']) {
                let row = (
                    (!line.starts_with('+')).then_some(old),
                    (!line.starts_with('-')).then_some(new),
                );
                (old, new) = (
                    old + u64::from(row.0.is_some()),
                    new + u64::from(row.1.is_some()),
                );
                hunk.push(row);
            }
        }
        files
    }

    fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        let output = Run::of(git.arg("--git-dir").arg(&self.path).args(args))
            .exits(0)
            .stdout;
        output.trim_end_matches('\n').into()
    }
}
