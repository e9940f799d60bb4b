//! The platform functions for Windows.

use std::fs::{Metadata, OpenOptions};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The characters that this system forbids in a file name, beyond those that all systems do.
pub const NOT_IN_NAMES: &[char] = &[':'];

/// A command that runs a command line as the user's terminal would.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    command
}

/// Like [`shell`], with all output on standard error, in order.
pub fn shell_to_stderr(line: &str) -> Command {
    shell(&format!("({line}) 1>&2"))
}

/// Like [`shell`], with all output on standard output, in order.
pub fn guarded_shell(line: &str) -> Command {
    shell(&format!("({line}) <NUL 2>&1"))
}

/// Says no, since there are no process groups here.
pub fn is_in_group(_: u32, _: u32) -> bool {
    false
}

/// Does nothing, since [`kill_tree`] needs no process group here.
pub fn lead_own_group(_: &mut Command) {}

/// Kills a child and all that it started.
pub fn kill_tree(id: u32) {
    let _ = Command::new("taskkill")
        .args(["/F", "/T", "/PID", &id.to_string()])
        .output();
}

/// Stands in for device and inode numbers. Stable Rust gives no file index here, so the time of
/// creation is used.
pub(super) fn file_number(file: &Metadata) -> (u64, u64) {
    (0, std::os::windows::fs::MetadataExt::creation_time(file))
}

/// Does nothing, since Windows forgets a process's children when it ends.
pub fn kill_leftovers(_: u32) {}

/// The folder of a program's settings for all users.
pub fn system_config(program: &str, _: &str) -> PathBuf {
    Path::new(r"C:\ProgramData").join(program)
}

/// A new temporary folder. It is private, since each user has a temporary folder of their own.
pub fn private_folder() -> std::io::Result<tempfile::TempDir> {
    tempfile::tempdir()
}

/// Does nothing, since a file's name decides here whether it can be run.
pub fn make_executable(_: &mut OpenOptions) {}

/// Does nothing, for the same reason.
pub fn allow_running(_: &std::fs::File) -> std::io::Result<()> {
    Ok(())
}

/// Whether the path names a program that can be started.
pub fn is_program(path: &Path) -> bool {
    path.with_extension("exe").is_file()
}

/// Whether the file with this path and metadata may be run.
pub fn is_executable(path: &Path, _: &Metadata) -> bool {
    is_program(path)
}

/// Turns the bytes of a path, as git prints them, into a path.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// The folder that holds each program's settings for this user.
pub fn config_home() -> Option<PathBuf> {
    std::env::var_os("APPDATA").map(PathBuf::from)
}

/// The user's home folder.
pub fn home() -> Option<PathBuf> {
    std::env::var_os("USERPROFILE").map(PathBuf::from)
}

/// The folder in which each program may keep what it can make again.
pub fn cache_home() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

/// Does nothing, since a folder inherits its owner's rights here.
pub fn keep_to_owner(_: &Path) -> std::io::Result<()> {
    Ok(())
}

/// Makes a file that holds the link's target, as git does here by default.
pub fn symlink(target: &Path, link: &Path) -> std::io::Result<()> {
    std::fs::write(link, target.as_os_str().as_encoded_bytes())
}

/// When a file was last written.
pub fn changed_at(file: &Metadata) -> std::time::SystemTime {
    file.modified().unwrap_or(std::time::UNIX_EPOCH)
}
