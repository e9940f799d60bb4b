//! A masked copy of the head, which an agent can be started in.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::code::change::Content;
use crate::code::error::{Error, Result};
use crate::code::text::file_name;
use crate::process::platform;
use crate::seats::tools::Toolbox;

/// Files and folders that git or an agent would obey. `*` stands for any ending.
const OBEYED: &str = ".git git~1 .agent .agents .aider* .amazonq .claude .claude.json .clinerules \
    .codex .continue .cursor* .envrc .gemini* .ignore .junie .kiro .mcp.json .npmrc .opencode .qwen \
    .rgignore .roo* .windsurf* agent.md agents.md agents.override.md claude.local.md \
    claude.md copilot-instructions.md gemini.md opencode.json* qwen.md review.md";

impl Toolbox<'_> {
    /// Writes the head's text files, masked, into `folder`, which should be new or empty.
    pub fn export(&self, folder: &Path) -> Result<()> {
        let failure = |error: io::Error| {
            let cause = format!("cannot write the export in {}: {error}", folder.display());
            Error::usage(cause, "check the folder's permissions and free space")
        };
        fs::create_dir_all(folder).map_err(failure)?;
        let is_shown = |path: &&str| {
            path.split('/').all(is_harmless)
                && !self.withholds(path)
                && self.masker.mask(path) == *path
        };
        let paths: Vec<&str> = self
            .repository
            .listing()?
            .files()
            .filter(is_shown)
            .collect();
        let mut written = Ok(());
        self.repository.read(&paths, &mut |path, content| {
            if let (Ok(()), Content::Text(text)) = (&written, content)
                && !makes_a_repository(path, text.as_str())
            {
                let masked = self.mask_file(path, text.as_str());
                written = write(folder, path, &masked).or_else(unless_misnamed);
            }
        })?;
        written.map_err(failure)
    }
}

/// Whether one part of a path is an ordinary name, however a file system folds it.
fn is_harmless(part: &str) -> bool {
    let is_ignorable = |letter| matches!(letter, '\u{200c}'..='\u{206f}' | '\u{feff}');
    let folded = part.replace(is_ignorable, "").to_uppercase().to_lowercase();
    let name = folded.trim_end_matches(['.', ' ']);
    let is_named = |obeyed: &str| {
        obeyed
            .strip_suffix('*')
            .map_or(name == obeyed, |it| name.starts_with(it))
    };
    let is_one_part = !(part.contains(['\\', '\0']) || part.contains(platform::NOT_IN_NAMES));
    is_one_part && !name.is_empty() && !OBEYED.split(' ').any(is_named)
}

/// With a `HEAD`, git takes a folder for a bare repository, and obeys the `config` beside it.
fn makes_a_repository(path: &str, text: &str) -> bool {
    let is_id = || text.bytes().take_while(u8::is_ascii_hexdigit).count() >= 40;
    file_name(path).eq_ignore_ascii_case("HEAD") && (text.starts_with("ref:") || is_id())
}

/// Goes one folder at a time, so that no symlink already there is followed.
fn write(root: &Path, path: &str, text: &str) -> io::Result<()> {
    let mut place = root.to_owned();
    for folder in path.split('/').take(path.matches('/').count()) {
        place.push(folder);
        if !place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            fs::create_dir(&place)?;
        }
    }
    place.push(file_name(path));
    if place.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
        fs::remove_file(&place)?;
    }
    File::create_new(place)?.write_all(text.as_bytes())
}

/// A tree can hold names that a file system cannot: too long, or both a file's and a folder's.
fn unless_misnamed(error: io::Error) -> io::Result<()> {
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::InvalidFilename => Ok(()),
        _ => Err(error),
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::change::{Change, InMemory, Repository};
    use crate::code::mask::Masker;
    use crate::seats::context::folder::ExportFolder;

    fn export(files: &[(&str, &str)], folder: &Path) -> ExportFolder {
        let head = InMemory::new(files.iter().copied());
        Toolbox::new(&head, &Change::default(), &Masker::default())
            .export(folder)
            .unwrap();
        ExportFolder::new(folder)
    }

    #[test]
    fn only_masked_and_harmless_files_are_written() {
        let outer = tempfile::tempdir().unwrap();
        let left_out = "../out a/../../out /out a/.GIT/config .git./x b/Claude.MD .env a/.mcp.json \
            x/.Codex/config.toml opencode.jsonc .g\u{200c}it/x bare/HEAD src/a.py/b";
        let token = ["ghp", "_Zq8LmN3vR5tY1uW9xK2pJ4hG6fD0sA8cV7bN"].concat();
        let (code, long) = (format!("use('{token}')\n"), "n".repeat(5000));
        let files = left_out
            .split(' ')
            .chain([&*long])
            .map(|path| (path, "ref: x"));
        let files: Vec<_> = files.chain([("src/a.py", &*code)]).collect();
        let folder = export(&files, &outer.path().join("export"));
        let all = ExportFolder::new(outer.path());
        assert_eq!(
            all.listing().unwrap().paths().collect::<Vec<_>>(),
            ["export/src/a.py"]
        );
        let texts = folder.texts(&["src/a.py", "../export/src/a.py"]).unwrap();
        assert!(
            texts[0]
                .as_ref()
                .unwrap()
                .as_str()
                .starts_with("use('[masked:")
        );
        assert_eq!(texts[1], None);
    }

    #[cfg(unix)]
    #[test]
    fn a_symlink_in_the_folder_is_never_followed() {
        let [folder, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        fs::write(outside.path().join("kept"), "outside").unwrap();
        for (link, target) in [("a", ""), ("b", "kept"), ("c", "kept")] {
            let (target, link) = (outside.path().join(target), folder.path().join(link));
            std::os::unix::fs::symlink(target, link).unwrap();
        }
        let folder = export(&[("a/kept", "new"), ("b", "new")], folder.path());
        assert_eq!(
            fs::read_to_string(outside.path().join("kept")).unwrap(),
            "outside"
        );
        assert_eq!(folder.listing().unwrap().paths().collect::<Vec<_>>(), ["b"]);
        assert_eq!(folder.texts(&["a/kept", "c"]).unwrap(), [None, None]);
    }
}
