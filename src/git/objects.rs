//! Reads any number of blobs through one `git cat-file`, which runs no filter.

use std::io::{self, BufRead};

use super::repo::Repo;
use crate::code::change::{Content, Version};
use crate::code::error::Result;
use crate::code::text::Text;

/// What git holds under a name.
#[derive(Debug)]
pub(super) enum Blob {
    Bytes(Vec<u8>),
    TooLarge(u64),
    /// No such object, or not a blob.
    Missing,
}

impl Blob {
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        if let Self::Bytes(bytes) = self {
            Some(bytes)
        } else {
            None
        }
    }

    pub fn into_content(self, path: &str, earlier: Option<&Version>) -> Content {
        match self {
            Self::Bytes(bytes) => Content::decode(path, bytes, earlier),
            Self::TooLarge(size) => Content::TooLarge(size),
            Self::Missing => Content::Unreadable("its content is missing from this clone".into()),
        }
    }
}

impl Repo {
    /// The text of each blob. A name is an id, or `ID:path`.
    pub fn texts(&self, names: &[String], max_bytes: u64) -> Result<Vec<Option<Text>>> {
        let mut texts = Vec::with_capacity(names.len());
        self.each_blob(names, max_bytes, |blob| {
            texts.push(blob.into_bytes().map(Text::decode));
            Ok(())
        })?;
        Ok(texts)
    }

    /// Calls `take` once for each name, in order.
    pub(super) fn each_blob(
        &self,
        names: &[String],
        max_bytes: u64,
        take: impl FnMut(Blob) -> Result<()>,
    ) -> Result<()> {
        self.each_object("blob", names, max_bytes, take)
    }

    /// The same for objects of any one `kind`.
    pub(super) fn each_object(
        &self,
        kind: &str,
        names: &[String],
        max_bytes: u64,
        mut take: impl FnMut(Blob) -> Result<()>,
    ) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        // The protocol is one name a line, so a name with a line end in it cannot be asked for.
        let lines = names
            .iter()
            .flat_map(|name| [if name.contains('\n') { "" } else { name }, "\n"]);
        let input: String = lines.collect();
        self.git
            .call("cat-file --batch --buffer")
            .input(input.as_bytes())
            .stream(|output| {
                names.iter().try_for_each(|_| {
                    take(next_blob(output, kind, max_bytes)?).map_err(io::Error::other)
                })
            })
    }
}

fn next_blob(output: &mut dyn BufRead, kind: &str, max_bytes: u64) -> io::Result<Blob> {
    let mut header = String::new();
    if output.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let Some((name, Ok(size))) = header
        .trim_end()
        .rsplit_once(' ')
        .map(|(name, size)| (name, size.parse::<u64>()))
    else {
        return Ok(Blob::Missing);
    };
    let is_wanted = name.ends_with(kind);
    if !is_wanted || size > max_bytes {
        io::copy(&mut io::Read::take(output, size + 1), &mut io::sink())?;
        return Ok(if is_wanted {
            Blob::TooLarge(size)
        } else {
            Blob::Missing
        });
    }
    let mut bytes = vec![0; size as usize + 1];
    output.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(Blob::Bytes(bytes))
}
