//! The sandbox on macOS: `sandbox-exec`, with a profile that denies whatever it does not name.
//!
//! It cannot mount, so a run sees its tree at a path of the workspace. It cannot give a run a loopback
//! of its own either, so a probe gets none.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use super::view::{HostView, Network};
use super::workspace::RunFolder;
use crate::process::platform;
use crate::store::{make_way_below, remove_all};

pub(super) const PROGRAM: &str = "/usr/bin/sandbox-exec";

/// What every run may do. Of the system's values it reads only some, as others tell the variables of
/// the user's processes.
const BASE_PROFILE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork ipc-posix-sem ipc-posix-shm file-read-metadata)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.max") (sysctl-name-prefix "sysctl.")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.usrstack64" "kern.version" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null" "/dev/zero") (subpath "/dev/fd"))
"#;

/// What a run may do in its own folders.
const SCRATCH_PROFILE: &str =
    r#"(allow file-read* file-write* network-bind network-outbound (subpath (param "SCRATCH")))"#;

/// What a setup may do too.
const NETWORK_PROFILE: &str = r#"(allow system-socket network-inbound)
(allow network-bind (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.SecurityServer" "com.apple.trustd.agent"
  "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

/// The command that has `sandbox-exec` run what is added to it.
pub(super) fn command(
    view: &HostView,
    folder: &RunFolder,
    network: Network,
) -> io::Result<Command> {
    let mut command = Command::new(PROGRAM);
    let mut profile = BASE_PROFILE.to_owned();
    if network == Network::Shared {
        profile += NETWORK_PROFILE;
    }
    define(&mut command, "SCRATCH", &folder.0);

    // A later rule beats an earlier one, so a rule for a deeper path comes later.
    let shared = view.shared.iter().map(|shared| ("allow", &shared.source));
    let hidden = view
        .hidden
        .iter()
        .chain([&view.checkout])
        .map(|path| ("deny", path));
    let mut rules: Vec<_> = shared.chain(hidden).collect();
    rules.sort_by_key(|(_, path)| path.components().count());
    for (number, (action, path)) in rules.into_iter().enumerate() {
        let name = format!("PATH_{number}");
        define(
            &mut command,
            &name,
            &path.canonicalize().unwrap_or(path.clone()),
        );
        profile += &format!("({action} file-read-data (subpath (param \"{name}\")))\n");
    }
    profile += SCRATCH_PROFILE;
    command.args(["-p", &profile, "--"]);

    // Tools look for what the user has installed below the home folder that they are given.
    for shared in &view.shared {
        if let Ok(path) = shared.place.strip_prefix(&view.home) {
            let link = make_way_below(&folder.home(), path)?;
            remove_all(&link)?;
            platform::symlink(&shared.source, &link)?;
        }
    }
    Ok(command)
}

/// Passes a path as a parameter, so that no character of it is read as part of the profile.
fn define(command: &mut Command, name: &str, path: &Path) {
    let mut definition = OsString::from(format!("{name}="));
    definition.push(path);
    command.arg("-D").arg(definition);
}
