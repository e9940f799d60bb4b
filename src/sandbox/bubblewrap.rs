//! The sandbox on Linux: bubblewrap.
//!
//! A run gets namespaces of its own and an empty root, into which the [`HostView`] and its scratch
//! folders are mounted. All its processes end when the first does, or when Proofmark does.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use super::mirror::mirror;
use super::view::{HostView, Network};
use super::workspace::RunFolder;
use crate::code::text::digest;
use crate::store::{create_below, make_way_below, remove_all};

const ISOLATION: [&str; 9] = [
    "--unshare-all",
    "--die-with-parent",
    "--new-session",
    "--cap-drop",
    "ALL",
    "--proc",
    "/proc",
    "--dev",
    "/dev",
];

/// Something that a run finds at `place`.
struct Mount<'a> {
    place: &'a Path,
    kind: MountKind<'a>,
}

#[derive(Clone, Copy)]
enum MountKind<'a> {
    ReadOnly(&'a Path),
    Writable(&'a Path),
    EmptyFolder,
}

/// The command that has `program`, which is bubblewrap, run what is added to it.
pub(super) fn command(
    program: &Path,
    view: &HostView,
    folder: &RunFolder,
    network: Network,
) -> io::Result<Command> {
    let (tree, home, temporary) = (folder.tree(), folder.home(), folder.temporary());
    let mut mounts = vec![
        Mount::new(Path::new("/tmp"), MountKind::Writable(&temporary)),
        Mount::new(Path::new("/dev/shm"), MountKind::Writable(&temporary)),
        Mount::new(&view.home, MountKind::Writable(&home)),
        Mount::new(&view.checkout, MountKind::Writable(&tree)),
    ];
    for shared in &view.shared {
        mounts.push(Mount::new(
            &shared.place,
            MountKind::ReadOnly(&shared.source),
        ));
    }
    let empty_file = folder.0.join("empty");
    std::fs::write(&empty_file, "")?;
    for place in &view.hidden {
        let cover = if place.is_file() {
            MountKind::ReadOnly(&empty_file)
        } else {
            MountKind::EmptyFolder
        };
        mounts.push(Mount::new(place, cover));
    }
    let mut copies = Vec::new();
    for place in &view.copied {
        let copy = folder.0.join(format!(
            "copy-{:.8}",
            digest([place.as_os_str().as_encoded_bytes()])
        ));
        if !copy.exists() {
            mirror(place, &copy, SystemTime::UNIX_EPOCH)?;
        }
        copies.push((place, copy));
    }
    for (place, copy) in &copies {
        mounts.push(Mount::new(place, MountKind::Writable(copy)));
    }
    // What lies deeper is mounted later, and so on top.
    mounts.sort_by_key(|mount| mount.place.components().count());

    let mut command = Command::new(program);
    command.args(ISOLATION);
    if network == Network::Shared {
        command.arg("--share-net");
    }
    for (index, mount) in mounts.iter().enumerate() {
        mount.make_place(&mounts[..index])?;
        mount.add_to(&mut command);
    }
    command.args(["--remount-ro", "/dev", "--remount-ro", "/", "--chdir"]);
    command.arg(&view.checkout).arg("--");
    Ok(command)
}

impl<'a> Mount<'a> {
    fn new(place: &'a Path, kind: MountKind<'a>) -> Self {
        Self { place, kind }
    }

    fn add_to(&self, command: &mut Command) {
        match self.kind {
            // Where `/bin` is a link into `/usr`, the links inside it work only from there.
            MountKind::ReadOnly(source)
                if source.parent() == Some(Path::new("/"))
                    && let Ok(target) = source.read_link() =>
            {
                command.arg("--symlink").arg(target)
            }
            MountKind::ReadOnly(source) => command.arg("--ro-bind").arg(source),
            MountKind::Writable(source) => command.arg("--bind").arg(source),
            MountKind::EmptyFolder => command.arg("--tmpfs"),
        };
        command.arg(self.place);
    }

    /// Makes the mount's place, if that is in a scratch folder. Bubblewrap would too, but it would
    /// follow any symlink that the change has put on the way.
    fn make_place(&self, earlier: &[Self]) -> io::Result<()> {
        let holder = earlier.iter().rfind(|it| self.place.starts_with(it.place));
        let Some(&Self {
            place,
            kind: MountKind::Writable(scratch),
        }) = holder
        else {
            return Ok(());
        };
        let path = self.place.strip_prefix(place).unwrap_or(self.place);
        if path == OsStr::new("") {
            return Ok(());
        }
        if matches!(self.kind, MountKind::ReadOnly(source) if source.is_file()) {
            return create_below(scratch, path, false).map(drop);
        }
        let folder = make_way_below(scratch, path)?;
        remove_all(&folder)?;
        std::fs::create_dir(folder)
    }
}
