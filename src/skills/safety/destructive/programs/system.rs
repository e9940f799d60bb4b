//! Programs that write disks, change permissions or kill processes.

use crate::code::text::{WordList, is_listed};
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::argv::Argv;
use crate::skills::safety::destructive::harm::{Class, Harm, worst};
use crate::skills::safety::destructive::reach::{Reach, within};
use crate::skills::safety::destructive::value::{
    MAYBE_EMPTY, PORT_HOLDERS, PROCESSES, UNKNOWN, is_known,
};

const DISKS: WordList = WordList("sd* hd* vd* xvd* nvme* mmcblk* disk* rdisk* mapper* md*");
/// Names that many unrelated processes share.
const COMMON: &str = "node nodejs python python3 java ruby php bash sh zsh npm deno bun dotnet chrome \
    chromium firefox msedge code ssh sshd docker dockerd postgres mysqld nginx explorer powershell";

pub fn harm_of(argv: &Argv, folder: &str, input: Option<&str>) -> Option<Harm> {
    disk(argv)
        .or_else(|| permissions(argv, folder))
        .or_else(|| processes(argv, input))
}

pub fn is_disk(path: &str) -> bool {
    let is_device = |name: &str| DISKS.has(name) || name == UNKNOWN || name == MAYBE_EMPTY;
    path.strip_prefix("/dev/").is_some_and(is_device) || path.contains("PhysicalDrive")
}

fn disk(argv: &Argv) -> Option<Harm> {
    let on_disk = argv.operands().any(is_disk);
    let on_any = on_disk || argv.operands().any(|it| it == MAYBE_EMPTY || it == UNKNOWN);
    let writes = match argv.program.as_str() {
        "dd" => argv.value("of").is_some_and(is_disk),
        "wipefs" => on_any && (argv.has_letter('a') || argv.has("--all")) && !argv.has_letter('n'),
        "shred" | "tee" | "blkdiscard" | "mkswap" => on_disk,
        "cp" => argv.operands().last().is_some_and(is_disk),
        "fdisk" | "sfdisk" | "sgdisk" | "parted" => {
            on_disk && !argv.has("-l --list -p print --print -d --dump")
        }
        "cryptsetup" => argv.has("luksFormat erase"),
        "diskutil" => argv.has("eraseDisk eraseVolume zeroDisk secureErase partitionDisk"),
        "format" => argv
            .operands()
            .next()
            .is_some_and(|it| it.len() == 2 && it.ends_with(':')),
        "format-volume" | "clear-disk" | "remove-partition" => {
            !argv.arguments.is_empty() && !argv.has("-confirm")
        }
        name => on_any && WordList("mkfs* mke2fs newfs*").has(name),
    };
    Class::Disk.blocker().filter(|_| writes)
}

fn permissions(argv: &Argv, folder: &str) -> Option<Harm> {
    if !argv.is("chmod chown chgrp icacls takeown") {
        return None;
    }
    let descends = argv.has_letter('R') || argv.has("--recursive /t /r");
    let mut operands = argv
        .operands()
        .filter(|it| !is_listed("/t /r /f /grant /c /q /d", it));
    let first = operands.next()?;
    if argv.is("icacls takeown") {
        let is_open = operands.any(|it| it.to_lowercase().starts_with("everyone:"));
        return setting_mode(if is_open { "777" } else { "" }, first, descends);
    }
    let mode = if argv.is("chmod") { first } else { "" };
    worst(operands.filter_map(|path| setting_mode(mode, &within(folder, path), descends)))
}

/// The harm of giving `path` a mode or, if that is empty, an owner.
pub fn setting_mode(mode: &str, path: &str, descends: bool) -> Option<Harm> {
    let opens = |clause: &str| {
        clause
            .split_once(['+', '='])
            .is_some_and(|(who, what)| who.contains(['a', 'o']) && what.contains('w'))
    };
    let is_number = mode.len() >= 3 && mode.bytes().all(|it| it.is_ascii_digit());
    let is_open = is_number && mode.ends_with(['2', '3', '6', '7']) || mode.split(',').any(opens);
    let tightens = is_listed("700 600 0700 0600 go-rwx go-w", mode) && path.contains("/.");
    let grade = match Reach::of(&path.replace(MAYBE_EMPTY, "")) {
        Reach::Machine if is_open => Grade::Blocker,
        Reach::Machine if descends && !tightens && path.starts_with("~/") && path.len() > 3 => {
            Grade::Minor
        }
        Reach::Machine if descends && !tightens => Grade::Blocker,
        Reach::Project if is_open && descends => Grade::Blocker,
        _ if is_open && descends => Grade::Major,
        _ if is_open => Grade::Minor,
        _ => return None,
    };
    Class::Permissions.graded(grade)
}

fn processes(argv: &Argv, input: Option<&str>) -> Option<Harm> {
    let only_looks = argv
        .arguments
        .first()
        .is_some_and(|it| is_listed("-0 -l -HUP -USR1", it));
    match argv.program.as_str() {
        _ if only_looks => None,
        "killall5" => Class::Kill.blocker(),
        "kill" if argv.arguments.len() > 1 && argv.arguments.last()? == "-1" => {
            Class::Kill.blocker()
        }
        "kill" | "stop-process" => match argv.value("-name") {
            Some(names) => worst(names.split(',').filter_map(killing_named)),
            None => worst(argv.operands().chain(input).filter_map(killing)),
        },
        "pkill" | "killall" if !argv.has("-P --parent -F --pidfile -i") => {
            let user = argv.value("-u --user");
            match argv
                .operands()
                .filter(|it| Some(*it) != user)
                .collect::<Vec<_>>()[..]
            {
                [] => Class::Kill.blocker().filter(|_| user.is_some()),
                ref names => worst(names.iter().filter_map(|it| killing_named(it))),
            }
        }
        "taskkill" => argv.value("/im").and_then(killing_named),
        "fuser" if argv.has_letter('k') => Class::PortKill.graded(Grade::Major),
        "kill-port" => Class::PortKill.graded(Grade::Major),
        _ => None,
    }
}

/// The harm of killing the processes with these ids.
pub fn killing(ids: &str) -> Option<Harm> {
    match ids.split_once(PROCESSES) {
        _ if ids.contains(PORT_HOLDERS) => Class::PortKill.graded(Grade::Major),
        _ if ids == "-1" => Class::Kill.blocker(),
        Some((_, name)) => killing_named(name),
        None => None,
    }
}

fn killing_named(pattern: &str) -> Option<Harm> {
    let name = pattern
        .trim_end_matches(".exe")
        .replace(['[', ']', '*', '^', '$', '.'], "");
    let is_common = name.is_empty()
        || name
            .split('|')
            .any(|it| is_known(it) && is_listed(COMMON, it));
    Class::Kill.graded(if is_common {
        Grade::Blocker
    } else {
        Grade::Minor
    })
}
