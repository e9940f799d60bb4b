//! Programs that write disks, change permissions or kill processes.

use crate::code::text::WordList;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::damage::{Damage, DamageKind, worst};
use crate::skills::safety::destructive::path_scope::{PathScope, is_drive, resolve};
use crate::skills::safety::destructive::value::{
    PORT_HOLDERS, PROCESSES, is_known, is_wholly_unknown,
};

/// The names of disks in `/dev`.
const DISKS: WordList = WordList("sd* hd* vd* xvd* nvme* mmcblk* disk* rdisk* mapper* md*");
const FORMATTERS: WordList = WordList("mkfs* mke2fs newfs*");
/// The switches of `icacls` and `takeown`, which look like paths.
const WINDOWS_SWITCHES: WordList = WordList("/t /r /f /grant /c /q /d");
/// The modes that keep a file from other users.
const PRIVATE_MODES: WordList = WordList("700 600 0700 0600 go-rwx go-w");
/// The first arguments of `kill` with which it ends nothing.
const HARMLESS_SIGNALS: WordList = WordList("-0 -l -HUP -USR1");
/// Names that many unrelated processes share.
const COMMON_PROCESSES: WordList = WordList(
    "node nodejs python python3 java ruby php bash sh zsh npm deno bun dotnet chrome \
    chromium firefox msedge code ssh sshd docker dockerd postgres mysqld nginx explorer powershell",
);

/// The damage of a command that acts on a disk, on permissions or on processes.
pub fn damage_of(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Damage> {
    if writes_disk(argv) {
        return Some(Damage::blocker(DamageKind::Disk));
    }
    damage_to_permissions(argv, folder).or_else(|| damage_to_processes(argv, input))
}

/// Whether a path is that of a disk, or of a device that is not known.
pub fn is_disk(path: &str) -> bool {
    let device = path.strip_prefix("/dev/");
    device.is_some_and(|name| DISKS.has(name) || is_wholly_unknown(name))
        || path.contains("PhysicalDrive")
}

fn writes_disk(argv: &Argv) -> bool {
    let names_disk = argv.operands().any(is_disk);
    let may_name_disk = names_disk || argv.operands().any(is_wholly_unknown);
    match argv.program.as_str() {
        "dd" => argv.value("of").is_some_and(is_disk),
        "wipefs" => {
            may_name_disk && (argv.has_letter('a') || argv.has("--all")) && !argv.has_letter('n')
        }
        "shred" | "tee" | "blkdiscard" | "mkswap" => names_disk,
        "cp" => argv.operands().last().is_some_and(is_disk),
        "fdisk" | "sfdisk" | "sgdisk" | "parted" => {
            names_disk && !argv.has("-l --list -p print --print -d --dump")
        }
        "cryptsetup" => argv.has("luksFormat erase"),
        "diskutil" => argv.has("eraseDisk eraseVolume zeroDisk secureErase partitionDisk"),
        "format" => argv.operands().next().is_some_and(is_drive),
        "format-volume" | "clear-disk" | "remove-partition" => {
            !argv.arguments.is_empty() && !argv.has("-confirm")
        }
        name => may_name_disk && FORMATTERS.has(name),
    }
}

fn damage_to_permissions(argv: &Argv, folder: &str) -> Option<Damage> {
    if !argv.is("chmod chown chgrp icacls takeown") {
        return None;
    }
    let is_recursive = argv.has_letter('R') || argv.has("--recursive /t /r");
    let mut operands = argv
        .operands()
        .filter(|word| !WINDOWS_SWITCHES.has_any_case(word));
    let first = operands.next()?;
    // On Windows the path comes first, and elsewhere the mode or the owner.
    if argv.is("icacls takeown") {
        let grants_everyone = operands.any(|grant| grant.to_lowercase().starts_with("everyone:"));
        let mode = if grants_everyone { "777" } else { "" };
        return damage_of_setting_mode(mode, first, is_recursive);
    }
    let mode = if argv.is("chmod") { first } else { "" };
    worst(
        operands
            .filter_map(|path| damage_of_setting_mode(mode, &resolve(folder, path), is_recursive)),
    )
}

/// The damage of giving `path` a mode or, if that is empty, an owner.
pub fn damage_of_setting_mode(mode: &str, path: &str, is_recursive: bool) -> Option<Damage> {
    let scope = PathScope::if_empty(path);
    let grade = if is_world_writable(mode) {
        match scope {
            PathScope::Machine => Grade::Blocker,
            PathScope::Project if is_recursive => Grade::Blocker,
            _ if is_recursive => Grade::Major,
            _ => Grade::Minor,
        }
    } else {
        let protects_dotfile = PRIVATE_MODES.has_any_case(mode) && path.contains("/.");
        if scope != PathScope::Machine || !is_recursive || protects_dotfile {
            return None;
        }
        let is_folder_in_home = path.starts_with("~/") && path.len() > "~/*".len();
        if is_folder_in_home {
            Grade::Minor
        } else {
            Grade::Blocker
        }
    };
    Some(Damage::new(DamageKind::Permissions, grade))
}

fn is_world_writable(mode: &str) -> bool {
    if mode.len() >= 3 && mode.bytes().all(|byte| byte.is_ascii_digit()) {
        return mode.ends_with(['2', '3', '6', '7']);
    }
    mode.split(',')
        .filter_map(|clause| clause.split_once(['+', '=']))
        .any(|(who, rights)| who.contains(['a', 'o']) && rights.contains('w'))
}

fn damage_to_processes(argv: &Argv, input: Option<&str>) -> Option<Damage> {
    if argv
        .arguments
        .first()
        .is_some_and(|signal| HARMLESS_SIGNALS.has_any_case(signal))
    {
        return None;
    }
    match argv.program.as_str() {
        "killall5" => Some(Damage::blocker(DamageKind::Kill)),
        // After a signal, `-1` stands for all processes.
        "kill" if matches!(&argv.arguments[..], [_, .., last] if last == "-1") => {
            Some(Damage::blocker(DamageKind::Kill))
        }
        "kill" | "stop-process" => match argv.value("-name") {
            Some(names) => worst(names.split(',').map(damage_of_killing_by_name)),
            None => worst(argv.operands().chain(input).filter_map(damage_of_killing)),
        },
        "pkill" | "killall" if !argv.has("-P --parent -F --pidfile -i") => {
            let user = argv.value("-u --user");
            let names: Vec<&str> = argv.operands().filter(|&word| Some(word) != user).collect();
            if names.is_empty() && user.is_some() {
                return Some(Damage::blocker(DamageKind::Kill));
            }
            worst(names.into_iter().map(damage_of_killing_by_name))
        }
        "taskkill" => argv.value("/im").map(damage_of_killing_by_name),
        "fuser" if argv.has_letter('k') => Some(Damage::new(DamageKind::PortKill, Grade::Major)),
        "kill-port" => Some(Damage::new(DamageKind::PortKill, Grade::Major)),
        _ => None,
    }
}

/// The damage of killing the processes with these ids.
pub fn damage_of_killing(ids: &str) -> Option<Damage> {
    if ids.contains(PORT_HOLDERS) {
        return Some(Damage::new(DamageKind::PortKill, Grade::Major));
    }
    if ids == "-1" {
        return Some(Damage::blocker(DamageKind::Kill));
    }
    let (_, name) = ids.split_once(PROCESSES)?;
    Some(damage_of_killing_by_name(name))
}

fn damage_of_killing_by_name(pattern: &str) -> Damage {
    let names = pattern
        .trim_end_matches(".exe")
        .replace(['[', ']', '*', '^', '$', '.'], "");
    let is_common = |name: &str| is_known(name) && COMMON_PROCESSES.has_any_case(name);
    let matches_many = names.is_empty() || names.split('|').any(is_common);
    let grade = if matches_many {
        Grade::Blocker
    } else {
        Grade::Minor
    };
    Damage::new(DamageKind::Kill, grade)
}
