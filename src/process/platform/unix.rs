//! The platform functions for Linux, macOS and other Unix systems.

use nix::unistd::getpgid;
use std::ffi::OsStr;
use std::fs::{Metadata, OpenOptions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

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

/// Like [`shell`], with all output on standard output, in order. The line cannot write a file of over
/// 4 GiB or a core dump. Its process group is killed when standard input closes, as that does when
/// Proofmark dies in any way.
pub fn guarded_shell(line: &str) -> Command {
    const GUARD: &str = r#"exec 3<&0 </dev/null 2>&1
(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
exec 3<&-
ulimit -c 0
ulimit -f 8388608 2>/dev/null
/bin/sh -c "$1"
exit $?"#;
    let mut command = shell(GUARD);
    command.args(["sh", line]);
    command
}

/// Whether a process is in the group that the other one leads.
pub fn is_in_group(id: u32, leader: u32) -> bool {
    // The same function of rustix panics for a kernel's thread, whose group is 0.
    let group = id
        .try_into()
        .map(|id| getpgid(Some(nix::unistd::Pid::from_raw(id))));
    matches!(group, Ok(Ok(group)) if group.as_raw().try_into() == Ok(leader))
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
    absolute_path_in("XDG_CONFIG_HOME").or_else(|| Some(home()?.join(".config")))
}

/// The user's home folder.
pub fn home() -> Option<PathBuf> {
    absolute_path_in("HOME")
}

/// The folder in which each program may keep what it can make again.
pub fn cache_home() -> Option<PathBuf> {
    absolute_path_in("XDG_CACHE_HOME").or_else(|| Some(home()?.join(".cache")))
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

/// Lets the owner of a folder do anything in it, and nobody else.
pub fn keep_to_owner(folder: &Path) -> std::io::Result<()> {
    std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))
}

/// Makes a symlink.
pub fn symlink(target: &Path, link: &Path) -> std::io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// When a file's content or metadata last changed. No program can set this time back.
pub fn changed_at(file: &Metadata) -> SystemTime {
    let seconds = file.ctime().try_into().unwrap_or(0);
    UNIX_EPOCH + Duration::new(seconds, file.ctime_nsec().try_into().unwrap_or(0))
}

/// Has the file created so that it can be run.
pub fn make_executable(options: &mut OpenOptions) {
    options.mode(0o777);
}

/// Lets whoever may read an open file run it too.
pub fn allow_running(file: &std::fs::File) -> std::io::Result<()> {
    let mode = file.metadata()?.permissions().mode();
    file.set_permissions(std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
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
