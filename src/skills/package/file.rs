//! One file of a package.

use std::sync::OnceLock;

use super::archive_format::is_disguised_archive;
use super::front_matter::FrontMatter;
use crate::code::change::Content;
use crate::code::data::{Data, Malformed};
use crate::code::markdown::Markdown;
use crate::code::text::{Text, WordList, digest, estimate_tokens, extension_of, file_name};

/// A file's content, with its Markdown, front matter and JSON each parsed on first use.
#[derive(Debug)]
pub struct PackageFile {
    /// The path from the package's folder, with `/`. A member of an archive is
    /// `data.zip!/notes.md`.
    pub path: String,
    /// The size in bytes, as saved.
    pub size: u64,
    pub is_executable: bool,
    /// Whether it lies in an archive.
    pub is_member: bool,
    pub body: FileBody,
    /// A hash of the bytes, as far as they are known.
    pub(super) digest: String,
    /// The bytes of an archive that was read as text because of its name or its `#!` line.
    pub(super) archive_bytes: Option<Vec<u8>>,
    markdown: OnceLock<Markdown>,
    front_matter: OnceLock<FrontMatter>,
    json: OnceLock<Result<Data, Malformed>>,
}

/// What a file holds.
#[derive(Debug)]
pub enum FileBody {
    Text(Text),
    Binary(Vec<u8>),
    /// A symlink, which is never followed out of what the user named.
    Link {
        target: String,
        /// Whether the target lies outside the package.
        leads_out: bool,
    },
    /// A file that was not read, with the reason.
    Unread(String),
}

impl PackageFile {
    /// A file with these bytes, which are decoded if they are text.
    pub fn from_bytes(path: &str, bytes: Vec<u8>) -> Self {
        let size = bytes.len() as u64;
        let digest = digest([&bytes]);
        if Content::is_binary(path, &bytes, None) {
            return Self::new(path, size, digest, FileBody::Binary(bytes));
        }
        let body = match Text::from_source(&bytes) {
            Ok(text) => FileBody::Text(text),
            Err(reason) => FileBody::Unread(reason.to_string()),
        };
        let mut file = Self::new(path, size, digest, body);
        if is_disguised_archive(&bytes) {
            file.archive_bytes = Some(bytes);
        }
        file
    }

    /// A symlink.
    pub fn link(path: &str, target: String, leads_out: bool) -> Self {
        let digest = digest(["link", &target]);
        Self::new(path, 0, digest, FileBody::Link { target, leads_out })
    }

    /// A file that was not read. `digest` stands for its bytes, as far as they are known.
    pub fn unread(path: &str, size: u64, digest: String, reason: String) -> Self {
        Self::new(path, size, digest, FileBody::Unread(reason))
    }

    fn new(path: &str, size: u64, digest: String, body: FileBody) -> Self {
        Self {
            path: path.to_owned(),
            size,
            is_executable: false,
            is_member: false,
            body,
            digest,
            archive_bytes: None,
            markdown: OnceLock::new(),
            front_matter: OnceLock::new(),
            json: OnceLock::new(),
        }
    }

    /// The last part of the path.
    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// Whether the file has one of these extensions, which spaces divide, in any letter case.
    pub fn has_extension(&self, extensions: &'static str) -> bool {
        WordList(extensions).has_any_case(extension_of(&self.path))
    }

    /// The decoded text, if this is a text file.
    pub fn text(&self) -> Option<&Text> {
        match &self.body {
            FileBody::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The text and its parse, if this is a Markdown file.
    pub fn markdown(&self) -> Option<(&Text, &Markdown)> {
        let text = self.text()?;
        if !self.has_extension("md markdown mdx mdc") {
            return None;
        }
        let parse = || Markdown::parse(text.as_str(), FrontMatter::end_in(text.as_str()));
        Some((text, self.markdown.get_or_init(parse)))
    }

    /// The state of the front matter, if this is a text file.
    pub fn front_matter(&self) -> Option<&FrontMatter> {
        let text = self.text()?;
        Some(self.front_matter.get_or_init(|| FrontMatter::parse(text)))
    }

    /// The keys and values of the front matter, as the most lenient client reads them.
    pub fn front_matter_data(&self) -> Option<&Data> {
        self.front_matter()?.data()
    }

    /// The result of parsing the file as JSON, if it is a text file.
    pub fn json(&self) -> Option<Result<&Data, &Malformed>> {
        let text = self.text()?;
        let parsed = self.json.get_or_init(|| Data::from_json(text.as_str()));
        Some(parsed.as_ref())
    }

    /// The tokens that a text file costs. It is measured as decoded, so its encoding does not
    /// matter.
    pub fn tokens(&self) -> Option<usize> {
        self.text().map(|text| estimate_tokens(text.as_str().len()))
    }
}
