//! Finds the compilers and interpreters that the user has installed outside the system's folders.
//!
//! A folder on `PATH` counts only if it holds one of the tools listed here, since others, such as a
//! cloud's command line, keep their credentials beside their programs.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use crate::code::text::WordList;
use crate::process::platform;

const TOOLS: WordList = WordList(
    "bun cargo cc clang cmake dart deno dotnet elixir gcc ghc go gradle java julia kotlinc lua make \
     meson mise mvn ninja node npm perl php pnpm poetry python python3 ruby rustc swift uv yarn zig",
);
/// The names of folders of programs, whose parent is then the whole installation.
const PROGRAM_FOLDERS: WordList = WordList("bin shims");
/// Where version managers and installers keep toolchains, below the home folder.
const IN_HOME: WordList = WordList(
    ".cargo/bin .rustup .local/share/uv/python .local/share/mise .local/share/pipx/venvs \
     .tool-versions .cache/node/corepack",
);
/// The folders below the home folder that may hold a tool, and much else.
const MIXED_IN_HOME: WordList =
    WordList(".local .local/bin .local/share .cache .cargo .config bin");
/// Where package managers keep what they have downloaded, below the home folder.
const DOWNLOADS_IN_HOME: WordList =
    WordList(".cargo/registry .cargo/git go/pkg/mod .m2/repository .nuget/packages .local/lib");
/// The files of an installation that may hold a registry's password.
const CREDENTIAL_FILES: WordList = WordList(
    ".condarc .netrc .npmrc .pypirc credentials credentials.toml etc/npmrc etc/pip.conf pip.conf conf/settings.xml",
);

/// The user's toolchains.
#[derive(Default)]
pub(super) struct Toolchains {
    /// The installations and the single programs that a run may read.
    pub paths: BTreeSet<PathBuf>,
    /// The names of the tools that are on `PATH`.
    pub names: BTreeSet<&'static str>,
}

/// The absolute folders on this process's `PATH`.
pub(super) fn search_path() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter(|it| it.is_absolute())
        .collect()
}

impl Toolchains {
    /// Looks in these folders of programs. `private` are the folders that no toolchain may hold or be.
    pub fn find(folders: &[PathBuf], home: &Path, private: &[&Path]) -> Self {
        let private = private_folders(home, private);
        let mut found = Self::default();
        for folder in folders {
            for name in TOOLS.iter() {
                let program = folder.join(name);
                if platform::is_program(&program) {
                    found.names.insert(name);
                    for step in link_chain(program) {
                        found.paths.insert(installation_of(step, &private));
                    }
                }
            }
        }
        found
            .paths
            .extend(IN_HOME.iter().map(|path| home.join(path)));
        found
            .paths
            .extend(env::var_os("RUSTUP_HOME").map(PathBuf::from));
        found
            .paths
            .retain(|path| path.is_absolute() && path.exists());
        found
    }
}

/// Each folder of downloaded packages: where it is, and its path from a home folder.
pub(super) fn downloads(home: &Path) -> Vec<(PathBuf, &'static str)> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let mut folders = Vec::new();
    for path in DOWNLOADS_IN_HOME.iter() {
        let source = match (path.strip_prefix(".cargo/"), &cargo_home) {
            (Some(name), Some(cargo_home)) => cargo_home.join(name),
            _ => home.join(path),
        };
        if source.is_dir() {
            folders.push((source, path));
        }
    }
    folders
}

/// The files of an installation that must stay hidden.
pub(super) fn credentials_in(installation: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = CREDENTIAL_FILES.iter().map(|name| installation.join(name));
    paths.filter(|path| path.is_file())
}

/// The given folders and those of the home folder that hold all sorts of things, each also by its real
/// path.
fn private_folders(home: &Path, others: &[&Path]) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = MIXED_IN_HOME.iter().map(|path| home.join(path)).collect();
    folders.extend(others.iter().map(PathBuf::from));
    let real: Vec<PathBuf> = folders.iter().flat_map(|it| it.canonicalize()).collect();
    folders.extend(real);
    folders
}

/// A program's path, and each that its symlinks lead to.
fn link_chain(program: PathBuf) -> Vec<PathBuf> {
    let mut chain = vec![program.clone()];
    // The first link may name a folder that is itself a link, which must be there too.
    chain.extend(
        program
            .read_link()
            .ok()
            .filter(|target| target.is_absolute()),
    );
    chain.extend(program.canonicalize());
    chain
}

/// What a program needs round it: its whole installation, or less where that holds other things too.
fn installation_of(program: PathBuf, private: &[PathBuf]) -> PathBuf {
    let is_shared = |folder: &Path| private.iter().any(|it| it.starts_with(folder));
    let Some(folder) = program.parent().filter(|folder| !is_shared(folder)) else {
        return program;
    };
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    match folder.parent() {
        Some(parent) if PROGRAM_FOLDERS.has(&name) && !is_shared(parent) => parent.to_owned(),
        _ => folder.to_owned(),
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_folder_that_holds_other_things_is_not_part_of_a_toolchain() {
        let home = Path::new("/home/u");
        let private = private_folders(home, &[Path::new("/work/shop"), Path::new("/tmp")]);
        let cases = [
            ("/home/u/.pyenv/shims/python3", "/home/u/.pyenv"),
            (
                "/home/u/.nvm/versions/node/v20/bin/node",
                "/home/u/.nvm/versions/node/v20",
            ),
            ("/home/u/.cargo/bin/cargo", "/home/u/.cargo/bin"),
            ("/home/u/.local/bin/uv", "/home/u/.local/bin/uv"),
            ("/home/u/bin/node", "/home/u/bin/node"),
            ("/home/u/node", "/home/u/node"),
            ("/work/bin/make", "/work/bin"),
            ("/tmp/bin/go", "/tmp/bin"),
            ("/opt/zig/zig", "/opt/zig"),
        ];
        for (program, installation) in cases {
            assert_eq!(
                installation_of(program.into(), &private),
                Path::new(installation)
            );
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_home_folder_behind_a_symlink_shows_no_more() {
        let scratch = tempfile::tempdir().unwrap();
        let (real, home) = (
            scratch.path().canonicalize().unwrap().join("real"),
            scratch.path().join("home"),
        );
        std::fs::create_dir_all(real.join(".local/bin")).unwrap();
        platform::symlink(&real, &home).unwrap();
        let program = real.join(".local/bin/uv");
        assert_eq!(
            installation_of(program.clone(), &private_folders(&home, &[])),
            program
        );
    }
}
