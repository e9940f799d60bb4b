//! Writes an export: a masked copy of the head, which an agent can be started in.
//!
//! The change must not steer the agent that reviews it. So the export has only text files, and
//! none that git or a known agent would obey. The list of those names cannot know of newer agents.

use crate::store::create_below;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::code::change::{Content, FileMode, Side};
use crate::code::error::{Error, Result};
use crate::code::parallel::map_on_cores;
use crate::code::text::{Text, WordList, file_name, json};
use crate::process::platform;
use crate::seats::tools::Toolbox;

/// The folder of an export that holds the changed files as they were before the change.
pub const BASE_FOLDER: &str = ".proofmark-base";
/// The file in that folder which lists, as JSON, the paths that the base does not have.
pub(super) const ADDED_LIST: &str = ".proofmark-added.json";

/// The files and folders that git or an agent would obey, or that are the export's own.
const OBEYED_NAMES: WordList = WordList(
    ".git git~1 .agent .agents .aider* .amazonq .claude .claude.json .clinerules .codex .continue \
    .cursor* .envrc .gemini* .ignore .junie .kiro .mcp.json .npmrc .opencode .proofmark-* \
     .qwen .rgignore .roo* \
    .windsurf* agent.md agents.md agents.override.md claude.local.md claude.md \
    copilot-instructions.md gemini.md opencode.json* qwen.md review.md",
);
/// How much text is read before it is masked and written on every core.
const BATCH_BYTES: usize = 2 << 20;
/// The length of git's shortest kind of object id.
const OBJECT_ID_DIGITS: usize = 40;

impl Toolbox<'_> {
    /// Writes the head's text files, masked, into `folder`, which should be new or empty. The
    /// changed files' earlier versions go in [`BASE_FOLDER`] there.
    pub fn export(&self, folder: &Path) -> Result<()> {
        self.export_files(folder, self.index()?.files())?;

        let mut old_paths = Vec::new();
        let mut added = Vec::new();
        for file in &self.change.files {
            let old = file.version(Side::Base);
            let old_file = old.filter(|version| version.mode != FileMode::Symlink);
            old_paths.extend(old_file.map(|version| version.path.as_str()));
            if old.is_none_or(|version| version.path != file.path) && self.may_export(&file.path) {
                added.push(&file.path);
            }
        }
        self.at_base(|base| base.export_files(&folder.join(BASE_FOLDER), old_paths.into_iter()))?;
        fs::write(folder.join(BASE_FOLDER).join(ADDED_LIST), json(&added))
            .map_err(|error| cannot_export(folder, error))
    }

    fn export_files<'p>(&self, folder: &Path, paths: impl Iterator<Item = &'p str>) -> Result<()> {
        fs::create_dir_all(folder).map_err(|error| cannot_export(folder, error))?;
        let paths: Vec<&str> = paths.filter(|path| self.may_export(path)).collect();
        let mut written = Ok(());
        let mut write = |batch: Vec<(String, Text)>| {
            if written.is_ok() {
                written = self.export_batch(folder, &batch);
            }
        };
        let (mut batch, mut batch_bytes) = (Vec::new(), 0);
        self.repository.read(&paths, &mut |path, content| {
            if let Content::Text(text) = content {
                batch_bytes += text.as_str().len();
                batch.push((path.to_owned(), text));
            }
            if batch_bytes >= BATCH_BYTES {
                write(std::mem::take(&mut batch));
                batch_bytes = 0;
            }
        })?;
        write(batch);
        written.map_err(|error| cannot_export(folder, error))
    }

    fn export_batch(&self, folder: &Path, batch: &[(String, Text)]) -> io::Result<()> {
        let results = map_on_cores(batch, |(path, text)| self.export_file(folder, path, text));
        results.into_iter().collect()
    }

    /// Whether a path is harmless, is not withheld, and holds no secret itself.
    fn may_export(&self, path: &str) -> bool {
        path.split('/').all(is_harmless) && !self.withholds(path) && self.masker.mask(path) == path
    }

    fn export_file(&self, folder: &Path, path: &str, text: &Text) -> io::Result<()> {
        if makes_a_repository(path, text.as_str()) {
            return Ok(());
        }
        let masked = self.mask_file(path, text.as_str());
        let created = create_below(folder, Path::new(path), false);
        match created.and_then(|mut file| file.write_all(masked.as_bytes())) {
            Err(error) if is_due_to_the_name(&error) => {
                tracing::debug!(path, %error, "the export leaves out a file that it cannot name");
                Ok(())
            }
            written => written,
        }
    }
}

fn cannot_export(folder: &Path, error: io::Error) -> Error {
    let cause = format!("cannot write the export in {}: {error}", folder.display());
    Error::system(cause, "check the folder's permissions and free space").with_source(error)
}

/// Whether one part of a path is an ordinary name, however a file system folds it.
fn is_harmless(part: &str) -> bool {
    if part.contains(['\\', '\0']) || part.contains(platform::NOT_IN_NAMES) {
        return false;
    }
    // HFS+ ignores some of these characters in a name, and Windows a closing dot or space.
    let is_ignorable = |letter| matches!(letter, '\u{200c}'..='\u{206f}' | '\u{feff}');
    let folded = part.replace(is_ignorable, "").to_uppercase().to_lowercase();
    let name = folded.trim_end_matches(['.', ' ']);
    !name.is_empty() && !OBEYED_NAMES.has(name)
}

/// Whether a file is a `HEAD`. With one, git takes a folder for a bare repository, and obeys the
/// `config` beside it.
fn makes_a_repository(path: &str, text: &str) -> bool {
    let is_id = || text.bytes().take_while(u8::is_ascii_hexdigit).count() >= OBJECT_ID_DIGITS;
    file_name(path).eq_ignore_ascii_case("HEAD") && (text.starts_with("ref:") || is_id())
}

/// Whether a write failed on a name that a tree can hold and a file system cannot: one that is too
/// long, or that is both a file's and a folder's.
fn is_due_to_the_name(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::AlreadyExists | ErrorKind::InvalidFilename
    )
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::change::{Change, InMemory, Repository};
    use crate::code::mask::Masker;
    use crate::seats::context::ExportFolder;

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
            x/.Codex/config.toml opencode.jsonc .g\u{200c}it/x bare/HEAD .proofmark-base/x";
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
            all.index().unwrap().paths().collect::<Vec<_>>(),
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
        assert_eq!(folder.index().unwrap().paths().collect::<Vec<_>>(), ["b"]);
        assert_eq!(folder.texts(&["a/kept", "c"]).unwrap(), [None, None]);
    }
}
