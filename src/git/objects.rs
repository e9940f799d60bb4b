//! Reads any number of objects through one `git cat-file`, which runs no filter.
//!
//! An object's name here is an id, or `ID:path`. Names go through standard input, where none can
//! be taken for an option.

use std::io::{self, BufRead, Read};

use super::repo::Repo;
use crate::code::change::{Content, Version};
use crate::code::error::Result;
use crate::code::text::Text;

/// A function that reads one streamed file. It gets the index of what was asked for, its size in
/// bytes, and its content. It need not read all of that.
pub type TakeContent<'a> = &'a mut dyn FnMut(usize, u64, &mut dyn BufRead) -> io::Result<()>;

/// What git holds under a name.
#[derive(Debug)]
pub(super) enum Blob {
    Bytes(Vec<u8>),
    /// An object over the limit, with its size.
    TooLarge(u64),
    /// There is no such object, or it is of another type.
    Missing,
}

impl Blob {
    /// The content, if it was read.
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::TooLarge(_) | Self::Missing => None,
        }
    }

    /// Decodes the blob as the file at `path`. `earlier` is that file's version at the base.
    pub fn into_content(self, path: &str, earlier: Option<&Version>) -> Content {
        match self {
            Self::Bytes(bytes) => Content::decode(path, bytes, earlier),
            Self::TooLarge(size) => Content::TooLarge(size),
            Self::Missing => Content::Unreadable("its content is missing from this clone".into()),
        }
    }
}

impl Repo {
    /// The text of each named blob, or `None` for one that is missing or too large.
    pub fn texts(&self, names: &[String], max_bytes: u64) -> Result<Vec<Option<Text>>> {
        self.map_blobs(names, max_bytes, |blob| blob.into_bytes().map(Text::decode))
    }

    /// What `convert` makes of each named blob, in order.
    pub(super) fn map_blobs<T>(
        &self,
        names: &[String],
        max_bytes: u64,
        convert: impl Fn(Blob) -> T,
    ) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(names.len());
        self.each_blob(names, max_bytes, |_, blob| {
            values.push(convert(blob));
            Ok(())
        })?;
        Ok(values)
    }

    /// Calls `take` once for each name, in order, with the name's index and its blob.
    pub(super) fn each_blob(
        &self,
        names: &[String],
        max_bytes: u64,
        take: impl FnMut(usize, Blob) -> Result<()>,
    ) -> Result<()> {
        self.each_object("blob", names, max_bytes, take)
    }

    /// Like [`Self::each_blob`], for objects of any one type.
    pub(super) fn each_object(
        &self,
        object_type: &str,
        names: &[String],
        max_bytes: u64,
        mut take: impl FnMut(usize, Blob) -> Result<()>,
    ) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let input = batch_input(names);
        let call = self.git.call("cat-file --batch --buffer");
        call.input(&input).stream(|output| {
            for index in 0..names.len() {
                let object = read_object(output, object_type, max_bytes)?;
                take(index, object).map_err(io::Error::other)?;
            }
            Ok(())
        })
    }

    /// Streams each named blob, whatever its size. Returns the indexes of those that are missing.
    pub(super) fn stream_blobs(&self, names: &[String], take: TakeContent) -> Result<Vec<usize>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let input = batch_input(names);
        let call = self.git.call("cat-file --batch=%(objectsize) --buffer");
        call.input(&input)
            .stream(|output| stream_objects(output, names.len(), take))
    }
}

/// The input of `cat-file --batch`. It is one name a line, so a name with a line end in it cannot
/// be asked for, and an empty line stands in.
fn batch_input(names: &[String]) -> Vec<u8> {
    let mut input = Vec::new();
    for name in names {
        if !name.contains('\n') {
            input.extend_from_slice(name.as_bytes());
        }
        input.push(b'\n');
    }
    input
}

/// Reads the line that stands before an object.
fn read_header(output: &mut dyn BufRead) -> io::Result<String> {
    let mut header = String::new();
    if output.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(header)
}

/// Reads `ID TYPE SIZE`, the content and a line end, or else `NAME missing`.
fn read_object(output: &mut dyn BufRead, object_type: &str, max_bytes: u64) -> io::Result<Blob> {
    let header = read_header(output)?;
    let (id_and_type, size) = header.trim_end().rsplit_once(' ').unwrap_or_default();
    let Ok(size) = size.parse::<u64>() else {
        return Ok(Blob::Missing);
    };
    if !id_and_type.ends_with(object_type) {
        skip_content(output, size)?;
        return Ok(Blob::Missing);
    }
    if size > max_bytes {
        skip_content(output, size)?;
        return Ok(Blob::TooLarge(size));
    }
    let mut bytes = vec![0; size as usize + 1];
    output.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(Blob::Bytes(bytes))
}

/// Passes over `size` bytes of content, and the line end after them.
fn skip_content(output: &mut dyn BufRead, size: u64) -> io::Result<()> {
    io::copy(&mut output.take(size + 1), &mut io::sink())?;
    Ok(())
}

/// Hands `count` objects to `take`, each after a header that is only its size. Returns the indexes
/// of those that are missing.
fn stream_objects(
    output: &mut dyn BufRead,
    count: usize,
    take: TakeContent,
) -> io::Result<Vec<usize>> {
    let mut missing = Vec::new();
    for index in 0..count {
        let Ok(size) = read_header(output)?.trim_end().parse::<u64>() else {
            missing.push(index);
            continue;
        };
        let mut content = Read::take(&mut *output, size);
        take(index, size, &mut content)?;
        // Pass over what `take` left, and the line end after it.
        io::copy(&mut content, &mut io::sink())?;
        output.read_exact(&mut [0])?;
    }
    Ok(missing)
}
