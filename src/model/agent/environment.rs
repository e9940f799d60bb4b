//! Keeps from an agent what would lead it to the checkout, or let it act on a forge.

use std::path::Path;
use std::process::Command;
use std::{env, io};

/// How the names of withheld variables start. Whole families go, since CI systems put tokens in
/// URLs and in variables of many names.
const WITHHELD: &[&str] = &[
    "ACTIONS_",
    "AZURE_DEVOPS_",
    "BITBUCKET_",
    "CI_",
    "FORGEJO_",
    "GH_",
    "GITEA_",
    "GITHUB_",
    "GITLAB_",
    "GIT_",
    "GLAB_",
    "GL_",
    "INPUT_",
    "OLDPWD",
    "PROOFMARK_",
    "SSH_AUTH_SOCK",
    "SYSTEM_ACCESSTOKEN",
];

/// The program, set to run in `folder`.
pub(super) fn command(program: &str, folder: &Path) -> io::Result<Command> {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        if WITHHELD.iter().any(|start| upper.starts_with(start)) {
            command.env_remove(name);
        }
    }
    // A relative entry, or an empty PATH, would find programs among the files under review.
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    let path = env::join_paths(folders).map_err(io::Error::other)?;
    if path.is_empty() {
        return Err(io::ErrorKind::NotFound.into());
    }
    command.current_dir(folder).env("PWD", folder).env("PATH", path);
    Ok(command)
}
