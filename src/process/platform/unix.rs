//! The platform functions for Linux, macOS and other Unix systems.

use std::ffi::OsStr;
use std::fs::{Metadata, OpenOptions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// The characters that this system forbids in a file name, beyond those that all systems do.
pub const NOT_IN_NAMES: &[char] = &[];

/// A command that runs a command line as the user's terminal would.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(line);
    command
}

/// Like [`shell`], with all output on standard error, in order.
pub fn shell_to_stderr(line: &str) -> Command {
    shell(&format!("exec 1>&2; {line}"))
}

/// Lets [`kill_tree`] reach whatever the command starts.
pub fn lead_own_group(command: &mut Command) {
    command.process_group(0);
}

/// Kills a child's process group or, if it leads none, the child.
pub fn kill_tree(id: u32) {
    if let Some(pid) = pid(id) {
        // It may have ended by itself, which is all that was wanted.
        let _ = kill_process_group(pid, Signal::KILL).or_else(|_| kill_process(pid, Signal::KILL));
    }
}

/// Kills what is left of the group of a child that has ended.
pub fn kill_leftovers(id: u32) {
    if let Some(pid) = pid(id) {
        let _ = kill_process_group(pid, Signal::KILL);
    }
}

/// Turns the bytes of a path, as git prints them, into a path.
pub fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// The folder that holds each program's settings for this user.
pub fn config_home() -> Option<PathBuf> {
    absolute_path_in("XDG_CONFIG_HOME").or_else(|| Some(absolute_path_in("HOME")?.join(".config")))
}

/// The path in a variable, unless it is relative.
fn absolute_path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
}

/// The folder of a program's settings for all users. On macOS it has another name.
pub fn system_config(program: &str, name_on_macos: &str) -> PathBuf {
    if cfg!(target_os = "macos") {
        Path::new("/Library/Application Support").join(name_on_macos)
    } else {
        Path::new("/etc").join(program)
    }
}

/// A new temporary folder that other users cannot look into.
pub fn private_folder() -> std::io::Result<tempfile::TempDir> {
    tempfile::Builder::new()
        .permissions(std::fs::Permissions::from_mode(0o700))
        .tempdir()
}

/// Has the file created so that it can be run.
pub fn make_executable(options: &mut OpenOptions) {
    options.mode(0o777);
}

/// Whether the path names a program that can be started.
pub fn is_program(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && is_executable(path, &file))
}

/// Whether the file with this path and metadata may be run.
pub fn is_executable(_: &Path, file: &Metadata) -> bool {
    file.permissions().mode() & 0o111 != 0
}

/// A file's device and inode numbers.
pub(super) fn file_number(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

fn pid(id: u32) -> Option<Pid> {
    Pid::from_raw(id.try_into().ok()?)
}
