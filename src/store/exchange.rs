//! An exchange folder: `NAME.prompt.md` files, and the `NAME.reply.json` files that answer them.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::files::{IGNORE_FILE, outputs_in, write_atomically};
use crate::code::error::{Error, Result};
use crate::code::text::{Text, bytes_in_words};

const PROMPT_SUFFIX: &str = ".prompt.md";
/// How the name of a reply's file ends.
pub(super) const REPLY_SUFFIX: &str = ".reply.json";
/// How the name of a folder of exported code begins.
const CODE_PREFIX: &str = "code-";
/// The fewest digits of a digest that one of our names ends in.
const MIN_KEY_DIGITS: usize = 12;

/// An exchange folder that exists, by its canonical path.
#[derive(Debug)]
pub struct ExchangeFolder(PathBuf);

/// One prompt of an exchange folder, which need not exist yet.
#[derive(Debug, Clone)]
pub struct PromptFile {
    pub path: PathBuf,
    pub reply_path: PathBuf,
}

impl ExchangeFolder {
    /// Makes the folder. A new one ignores itself, so that it is never committed or reviewed.
    pub fn open(path: &Path) -> Result<Self> {
        let canonical = prepare_folder(path).map_err(cannot_write(path))?;
        Ok(Self(canonical))
    }

    /// The paths that a review must leave out if the folder at `path` is its exchange folder.
    pub fn outputs(path: &Path) -> Vec<PathBuf> {
        outputs_in(path, is_named_as_ours)
    }

    /// The prompt in this folder that has this name.
    pub fn prompt(&self, name: &str) -> PromptFile {
        PromptFile {
            path: self.0.join(format!("{name}{PROMPT_SUFFIX}")),
            reply_path: self.0.join(format!("{name}{REPLY_SUFFIX}")),
        }
    }

    /// The folder of code with this digest, which `export` fills if it is not there yet.
    pub fn code(&self, digest: &str, export: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let path = self
            .0
            .join(format!("{CODE_PREFIX}{digest:.MIN_KEY_DIGITS$}"));
        if path.is_dir() {
            return Ok(path);
        }
        // It is filled under another name, so that nobody reads half of it.
        let scratch = tempfile::tempdir_in(&self.0).map_err(cannot_write(&self.0))?;
        let filled = scratch.path().join("code");
        fs::create_dir(&filled).map_err(cannot_write(&filled))?;
        export(&filled)?;
        let renamed = fs::rename(&filled, &path);
        // Another run may have got there first, with the same content.
        if !path.is_dir() {
            renamed.map_err(cannot_write(&path))?;
        }
        Ok(path)
    }

    /// Removes the code that was exported for other trees, as each is a whole copy.
    pub fn remove_other_code(&self, current: &Path) -> Result<()> {
        self.for_each_entry(|entry| {
            let is_code = is_code_name(&entry.file_name().to_string_lossy());
            if is_code && entry.path() != current && entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            }
            Ok(())
        })
    }

    /// Removes our unanswered prompts other than `current`, so that nobody spends time on them.
    /// `is_ours` tells by a prompt's text whether we wrote it.
    pub fn remove_stale(&self, current: &[PathBuf], is_ours: impl Fn(&str) -> bool) -> Result<()> {
        self.for_each_entry(|entry| {
            if let Some(prompt) = PromptFile::at(&entry.path())
                && !current.contains(&prompt.path)
                && !prompt.reply_path.exists()
                && prompt.read().is_ok_and(|text| is_ours(text.as_str()))
            {
                fs::remove_file(&prompt.path)?;
            }
            Ok(())
        })
    }

    /// Visits whatever is directly in the folder, and stops at the first error.
    fn for_each_entry(&self, visit: impl Fn(&DirEntry) -> io::Result<()>) -> Result<()> {
        for entry in fs::read_dir(&self.0).map_err(cannot_write(&self.0))? {
            let visited = entry.and_then(|entry| visit(&entry));
            visited.map_err(cannot_write(&self.0))?;
        }
        Ok(())
    }
}

impl PromptFile {
    /// The prompt at `path`. `None` unless it is named like one.
    pub fn at(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(PROMPT_SUFFIX)?;
        Some(Self {
            path: path.to_owned(),
            reply_path: path.with_file_name(format!("{name}{REPLY_SUFFIX}")),
        })
    }

    /// The folder of code beside the prompt, if `name` is one that [`ExchangeFolder::code`] gives.
    pub fn code(&self, name: &str) -> Option<PathBuf> {
        if !is_code_name(name) {
            return None;
        }
        let path = self.path.with_file_name(name);
        if !path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return None;
        }
        Some(path)
    }

    /// Reads the prompt. A person may have edited it, and so given it a BOM or other line ends.
    pub fn read(&self) -> io::Result<Text> {
        Ok(Text::from_unicode(&fs::read(&self.path)?)?)
    }

    /// Writes the prompt, in place of any that is there.
    pub fn write(&self, prompt: &str) -> Result<()> {
        write_atomically(&self.path, prompt.as_bytes()).map_err(cannot_write(&self.path))
    }

    /// The text of the reply, or why it cannot be read. `None` if there is no reply yet.
    pub fn reply(&self, max_bytes: u64) -> Option<std::result::Result<Text, String>> {
        // One byte more than the limit shows that the reply is over it.
        let mut bytes = Vec::new();
        let read = File::open(&self.reply_path).and_then(|file| {
            file.take(max_bytes.saturating_add(1))
                .read_to_end(&mut bytes)
        });
        match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => Some(Err(format!("it cannot be read: {error}"))),
            Ok(length) if length as u64 > max_bytes => {
                Some(Err(format!("it is over {}", bytes_in_words(max_bytes))))
            }
            Ok(_) => Some(Text::from_unicode(&bytes).map_err(|why| why.to_string())),
        }
    }

    /// Writes the reply, in place of any that is there.
    pub fn write_reply(&self, reply: &str) -> Result<()> {
        write_atomically(&self.reply_path, reply.as_bytes()).map_err(cannot_write(&self.reply_path))
    }
}

/// Makes the folder if need be, has an empty one ignore itself, and gives its canonical path.
fn prepare_folder(path: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(path)?;
    if fs::read_dir(path)?.next().is_none() {
        fs::write(path.join(IGNORE_FILE), "*\n")?;
    }
    path.canonicalize()
}

/// Whether a file is named as our prompts, their replies or the exported code are.
fn is_named_as_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name
        .strip_suffix(PROMPT_SUFFIX)
        .or(name.strip_suffix(REPLY_SUFFIX));
    match stem {
        Some(stem) => stem.rsplit('-').next().is_some_and(is_key),
        None => is_code_name(&name),
    }
}

fn is_code_name(name: &str) -> bool {
    name.strip_prefix(CODE_PREFIX).is_some_and(is_key)
}

/// Whether `text` is the start of a digest, in which each of our names ends.
fn is_key(text: &str) -> bool {
    text.len() >= MIN_KEY_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Words a failure to write `path`, for `map_err`.
fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let cause = format!("cannot write {}: {error}", path.display());
        Error::system(cause, "give `--exchange` a writable folder").with_source(error)
    }
}
