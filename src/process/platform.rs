//! Everything that differs between operating systems.

pub use self::native::*;
pub use self::native::{
    NOT_IN_NAMES, config_home, is_executable, is_program, kill_leftovers, kill_tree,
    lead_own_group, make_executable, path_of, private_folder, shell, shell_to_stderr,
    system_config,
};

use std::fs::Metadata;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// Tells a file from any that takes its place, even with the same bytes or inode number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileIdentity {
    dev: u64,
    ino: u64,
    mtime: Option<SystemTime>,
    size: u64,
}

pub fn identity_of(file: &Metadata) -> FileIdentity {
    let (dev, ino) = file_number(file);
    FileIdentity {
        dev,
        ino,
        mtime: file.modified().ok(),
        size: file.len(),
    }
}

#[cfg(unix)]
mod native {
    use std::ffi::OsStr;
    use std::fs::OpenOptions;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    /// What a file's name cannot hold here, beyond what none can anywhere.
    pub const NOT_IN_NAMES: &[char] = &[];

    /// Runs a command line as the user's terminal would.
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
            let _ =
                kill_process_group(pid, Signal::KILL).or_else(|_| kill_process(pid, Signal::KILL));
        }
    }

    /// Kills what is left of the group of a child that has ended.
    pub fn kill_leftovers(id: u32) {
        if let Some(pid) = pid(id) {
            let _ = kill_process_group(pid, Signal::KILL);
        }
    }

    /// A path as git prints it.
    pub fn path_of(bytes: &[u8]) -> PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    /// The folder that holds each program's settings for this user.
    pub fn config_home() -> Option<PathBuf> {
        let set = |name| {
            std::env::var_os(name)
                .map(PathBuf::from)
                .filter(|path| path.is_absolute())
        };
        set("XDG_CONFIG_HOME").or_else(|| Some(set("HOME")?.join(".config")))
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

    pub fn is_program(path: &Path) -> bool {
        path.metadata()
            .is_ok_and(|it| it.is_file() && is_executable(path, &it))
    }

    pub fn is_executable(_: &Path, file: &std::fs::Metadata) -> bool {
        file.permissions().mode() & 0o111 != 0
    }

    pub(super) fn file_number(file: &std::fs::Metadata) -> (u64, u64) {
        use std::os::unix::fs::MetadataExt;
        (file.dev(), file.ino())
    }

    fn pid(id: u32) -> Option<Pid> {
        Pid::from_raw(id.try_into().ok()?)
    }
}

#[cfg(windows)]
mod native {

    use std::fs::OpenOptions;
    use std::os::windows::process::CommandExt;
    use std::path::{Path, PathBuf};
    use std::process::Command;

    pub const NOT_IN_NAMES: &[char] = &[':'];

    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("cmd");
        command.arg("/C").raw_arg(line);
        command
    }

    pub fn shell_to_stderr(line: &str) -> Command {
        shell(&format!("({line}) 1>&2"))
    }

    pub fn lead_own_group(_: &mut Command) {}

    pub fn kill_tree(id: u32) {
        let _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &id.to_string()])
            .output();
    }

    /// Stable Rust gives no file index here, so the time of creation stands in.
    pub(super) fn file_number(file: &std::fs::Metadata) -> (u64, u64) {
        (0, std::os::windows::fs::MetadataExt::creation_time(file))
    }

    /// Windows forgets a process's children when it ends.
    pub fn kill_leftovers(_: u32) {}

    pub fn system_config(program: &str, _: &str) -> PathBuf {
        Path::new(r"C:\ProgramData").join(program)
    }

    /// Each user has a temporary folder of their own.
    pub fn private_folder() -> std::io::Result<tempfile::TempDir> {
        tempfile::tempdir()
    }

    pub fn make_executable(_: &mut OpenOptions) {}

    pub fn is_program(path: &Path) -> bool {
        path.with_extension("exe").is_file()
    }

    pub fn is_executable(path: &Path, _: &std::fs::Metadata) -> bool {
        is_program(path)
    }

    pub fn path_of(bytes: &[u8]) -> PathBuf {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    pub fn config_home() -> Option<PathBuf> {
        std::env::var_os("APPDATA").map(PathBuf::from)
    }
}
