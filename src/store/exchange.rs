//! A folder of `NAME.prompt.md` files, and the `NAME.reply.json` files that answer them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::files::{IGNORE_FILE, outputs_in, write_atomically};
use crate::code::error::{Error, Result};
use crate::code::text::{Text, bytes_in_words};

const PROMPT: &str = ".prompt.md";
pub(super) const REPLY: &str = ".reply.json";
const CODE: &str = "code-";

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
        let prepare = || {
            fs::create_dir_all(path)?;
            if fs::read_dir(path)?.next().is_none() {
                fs::write(path.join(IGNORE_FILE), "*\n")?;
            }
            path.canonicalize()
        };
        prepare()
            .map(Self)
            .map_err(|error| cannot_write(path, &error))
    }

    pub fn outputs(path: &Path) -> Vec<PathBuf> {
        outputs_in(path, |path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let stem = name.strip_suffix(PROMPT).or(name.strip_suffix(REPLY));
            let key = stem
                .and_then(|it| it.rsplit('-').next())
                .or(name.strip_prefix(CODE));
            key.is_some_and(is_key)
        })
    }

    pub fn prompt(&self, name: &str) -> PromptFile {
        PromptFile {
            path: self.0.join(format!("{name}{PROMPT}")),
            reply_path: self.0.join(format!("{name}{REPLY}")),
        }
    }

    /// The folder of code with this digest, which `export` fills if it is not there yet.
    pub fn code(&self, digest: &str, export: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let path = self.0.join(format!("{CODE}{digest:.12}"));
        if !path.is_dir() {
            let unfinished =
                tempfile::tempdir_in(&self.0).map_err(|error| cannot_write(&self.0, &error))?;
            let filled = unfinished.path().join("code");
            fs::create_dir(&filled).map_err(|error| cannot_write(&filled, &error))?;
            export(&filled)?;
            // Another run may have got there first, with the same content.
            fs::rename(&filled, &path).or_else(|error| {
                if path.is_dir() {
                    Ok(())
                } else {
                    Err(cannot_write(&path, &error))
                }
            })?;
        }
        Ok(path)
    }

    /// Removes the code that was exported for other trees, as each is a whole copy.
    pub fn remove_other_code(&self, current: &Path) -> Result<()> {
        let remove = || {
            for entry in fs::read_dir(&self.0)? {
                let entry = entry?;
                let is_code = entry
                    .file_name()
                    .to_string_lossy()
                    .strip_prefix(CODE)
                    .is_some_and(is_key);
                if is_code && entry.path() != current && entry.file_type()?.is_dir() {
                    fs::remove_dir_all(entry.path())?;
                }
            }
            Ok(())
        };
        remove().map_err(|error| cannot_write(&self.0, &error))
    }

    /// Removes our unanswered prompts other than `current`, so that nobody spends time on them.
    pub fn remove_stale(&self, current: &[PathBuf], is_ours: impl Fn(&str) -> bool) -> Result<()> {
        let remove = || {
            for entry in fs::read_dir(&self.0)? {
                let Some(prompt) = PromptFile::at(&entry?.path()) else {
                    continue;
                };
                if !current.contains(&prompt.path)
                    && !prompt.reply_path.exists()
                    && prompt.read().is_ok_and(|text| is_ours(text.as_str()))
                {
                    fs::remove_file(&prompt.path)?;
                }
            }
            Ok(())
        };
        remove().map_err(|error| cannot_write(&self.0, &error))
    }
}

impl PromptFile {
    /// `None` unless the name is that of a prompt.
    pub fn at(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(PROMPT)?;
        Some(Self {
            path: path.to_owned(),
            reply_path: path.with_file_name(format!("{name}{REPLY}")),
        })
    }

    /// The folder of code beside the prompt, if `name` is one that [`ExchangeFolder::code`] gives.
    pub fn code(&self, name: &str) -> Option<PathBuf> {
        let path = self.path.with_file_name(name);
        (is_key(name.strip_prefix(CODE)?) && path.symlink_metadata().ok()?.is_dir()).then_some(path)
    }

    pub fn read(&self) -> io::Result<Text> {
        Ok(Text::from_unicode(&fs::read(&self.path)?)?)
    }

    pub fn write(&self, prompt: &str) -> Result<()> {
        write_atomically(&self.path, prompt.as_bytes())
            .map_err(|error| cannot_write(&self.path, &error))
    }

    /// `None` if there is no reply yet; otherwise its text, or why it cannot be read.
    pub fn reply(&self, max_bytes: u64) -> Option<std::result::Result<Text, String>> {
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

    pub fn write_reply(&self, reply: &str) -> Result<()> {
        write_atomically(&self.reply_path, reply.as_bytes())
            .map_err(|error| cannot_write(&self.reply_path, &error))
    }
}

/// The start of a digest, in which each of our names ends.
fn is_key(text: &str) -> bool {
    text.len() >= 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::usage(
        format!("cannot write {}: {error}", path.display()),
        "give `--exchange` a writable folder",
    )
}
