//! One file of a package.

use std::sync::OnceLock;

use super::archive;
use super::front_matter::FrontMatter;
use crate::code::change::Content;
use crate::code::data::{Data, Malformed};
use crate::code::markdown::Markdown;
use crate::code::text::{Text, digest, estimate_tokens, file_name, is_listed};

#[derive(Debug)]
pub struct PackageFile {
    /// From the package's folder, with `/`. A member of an archive is `data.zip!/notes.md`.
    pub path: String,
    /// In bytes, as saved.
    pub size: u64,
    pub is_executable: bool,
    /// Whether it lies in an archive.
    pub is_member: bool,
    pub body: FileBody,
    pub(super) digest: String,
    /// The bytes of an archive that its name or its `#!` line has read as text.
    pub(super) packed: Option<Vec<u8>>,
    markdown: OnceLock<Markdown>,
    front_matter: OnceLock<FrontMatter>,
    json: OnceLock<Result<Data, Malformed>>,
}

#[derive(Debug)]
pub enum FileBody {
    Text(Text),
    Binary(Vec<u8>),
    /// A symlink, which is never followed out of what the user named.
    Link {
        target: String,
        leads_out: bool,
    },
    /// Why it was not read.
    Unread(String),
}

impl PackageFile {
    pub fn of(path: &str, bytes: Vec<u8>) -> Self {
        let (size, digest) = (bytes.len() as u64, digest([&bytes]));
        let mut packed = None;
        let body = if Content::is_binary(path, &bytes, None) {
            FileBody::Binary(bytes)
        } else {
            packed = archive::is_archive(&bytes).then(|| bytes.clone());
            match Text::from_source(&bytes) {
                Ok(text) => FileBody::Text(text),
                Err(why) => FileBody::Unread(why.to_string()),
            }
        };
        Self {
            packed,
            ..Self::new(path, size, digest, body)
        }
    }

    pub fn link(path: &str, target: String, leads_out: bool) -> Self {
        Self::new(
            path,
            0,
            digest(["link", &target]),
            FileBody::Link { target, leads_out },
        )
    }

    /// `digest` stands for its bytes, as far as they are known.
    pub fn unread(path: &str, size: u64, digest: String, reason: String) -> Self {
        Self::new(path, size, digest, FileBody::Unread(reason))
    }

    fn new(path: &str, size: u64, digest: String, body: FileBody) -> Self {
        let (markdown, front_matter, json) = Default::default();
        let (path, is_executable, is_member) = (path.to_owned(), false, false);
        Self {
            path,
            size,
            is_executable,
            is_member,
            body,
            digest,
            packed: None,
            markdown,
            front_matter,
            json,
        }
    }

    #[must_use]
    pub fn executable(self, is_executable: bool) -> Self {
        Self {
            is_executable,
            ..self
        }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// Whether its extension, in any letter case, is among the words of `list`.
    pub fn has_extension(&self, list: &str) -> bool {
        self.name()
            .rsplit_once('.')
            .is_some_and(|(_, extension)| is_listed(list, extension))
    }

    pub fn text(&self) -> Option<&Text> {
        if let FileBody::Text(text) = &self.body {
            Some(text)
        } else {
            None
        }
    }

    /// The text and its parse, if this is a Markdown file.
    pub fn markdown(&self) -> Option<(&Text, &Markdown)> {
        let text = self
            .text()
            .filter(|_| self.has_extension("md markdown mdx mdc"))?;
        let parse = || Markdown::parse(text.as_str(), FrontMatter::end_in(text.as_str()));
        Some((text, self.markdown.get_or_init(parse)))
    }

    pub fn front_matter(&self) -> Option<&FrontMatter> {
        let text = self.text()?;
        Some(self.front_matter.get_or_init(|| FrontMatter::of(text)))
    }

    pub fn json(&self) -> Option<Result<&Data, &Malformed>> {
        let text = self.text()?;
        Some(
            self.json
                .get_or_init(|| Data::from_json(text.as_str()))
                .as_ref(),
        )
    }

    /// Bytes ÷ 4, rounded up. Text is measured as read, so it costs the same however it was saved.
    pub fn tokens(&self) -> Option<usize> {
        self.text().map(|text| estimate_tokens(text.as_str().len()))
    }
}
