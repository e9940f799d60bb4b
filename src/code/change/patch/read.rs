//! Splits a patch into its entries, and reads their headers.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::hunk::{self, Hunk};
use super::names::{self, NO_FILE};
use super::{PatchError, binary, foreign, mail};
use crate::code::change::file::{Content, FileMode, Side};
use crate::code::text::{BytePattern, path_from_bytes};

/// What one commit does to one file.
#[derive(Debug)]
pub struct Entry {
    /// Which commit of a series it belongs to, from 1. It is 0 outside any commit.
    pub commit: usize,
    pub old: Option<Named>,
    pub new: Option<Named>,
    /// Whether the old file stays.
    pub is_copy: bool,
    /// What stands for both sides when the patch does not show their text.
    pub unshown: Option<Content>,
    pub hunks: Vec<Hunk>,
}

/// One side of an entry.
#[derive(Debug, Clone, Default)]
pub struct Named {
    pub path: String,
    pub mode: Option<FileMode>,
    pub blob_id: Option<String>,
}

#[derive(Debug)]
pub struct Entries {
    pub entries: Vec<Entry>,
    /// Whether it is the output of `git log`, which usually lists the newest commit first.
    pub is_log: bool,
    /// For each commit of a series, from the first: its id or, if it has none, its number.
    pub commits: Vec<String>,
}

pub fn read(bytes: &[u8], file_bytes: u64, most_rows: usize) -> Result<Entries, PatchError> {
    let bytes = without_colour(bytes);
    let text = match str::from_utf8(&bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => Cow::Owned(path_from_bytes(&bytes)),
    };
    let cursor = &mut Cursor::new(&text, &bytes);
    let mut rows = 0;
    let (mut entries, mut commits, mut is_log) = (Vec::new(), Vec::new(), false);
    // A mail's message is not indented, so it may hold anything.
    let mut in_message = false;
    let mut svn_path = None;
    while let Some(line) = cursor.peek(0) {
        let number = cursor.number() + 1;
        let entry = if let Some(pair) = cursor.take("diff --git ") {
            in_message = false;
            git_entry(pair, cursor, file_bytes)?
        } else if cursor.is_at_names() && (!in_message || has_hunk_after_names(cursor)) {
            in_message = false;
            plain_entry(cursor, file_bytes)?
        } else if line.starts_with("diff --cc ") || line.starts_with("diff --combined ") {
            return Err(PatchError::Combined(number));
        } else if line.starts_with("@@ -") && !in_message {
            return Err(PatchError::NoFile(number));
        } else if line.starts_with("--- ") && cursor.peek(1).is_none() && !entries.is_empty() {
            return Err(PatchError::CutOff(number));
        } else if let Some(kind) = foreign::kind_at(cursor, !commits.is_empty()) {
            return Err(PatchError::Foreign(number, kind));
        } else if foreign::is_transfer_encoding(line) {
            let cause = "it is encoded, and has no `From ` line to part it from the text above";
            return Err(PatchError::Mail {
                line: number,
                cause: cause.into(),
            });
        } else {
            cursor.advance();
            let is_mail = starts_mail(line) || (number == 1 && mail::has_headers(&bytes));
            let is_logged = starts_with_id(line.strip_prefix("commit ").unwrap_or(line));
            is_log |= is_logged && commits.is_empty();
            in_message = if is_mail {
                has_message(cursor)
            } else {
                in_message && line != "---"
            };
            if is_mail || is_logged {
                let id = line.split(' ').take(2).find(|word| starts_with_id(word));
                commits.push(id.map_or_else(|| (commits.len() + 1).to_string(), str::to_owned));
            }
            svn_path = line.strip_prefix("Index: ").or(svn_path);
            let Some(entry) = one_line_entry(line, svn_path).filter(|_| !in_message) else {
                continue;
            };
            entry
        };
        if entry
            .old
            .iter()
            .chain(&entry.new)
            .any(|side| side.path.is_empty())
        {
            return Err(PatchError::BadHeader(number));
        }
        rows += entry
            .hunks
            .iter()
            .map(|hunk| hunk.rows.len())
            .sum::<usize>();
        if rows > most_rows {
            return Err(PatchError::TooLong(most_rows));
        }
        entries.push(Entry {
            commit: commits.len(),
            ..entry
        });
    }
    if entries.is_empty() {
        Err(PatchError::NoDiff)
    } else {
        Ok(Entries {
            entries,
            is_log,
            commits,
        })
    }
}

fn starts_mail(line: &str) -> bool {
    let is_gits = line.strip_prefix("From ").is_some_and(starts_with_id);
    is_gits || mail::is_separator(line.as_bytes())
}

/// Whether the mail at the cursor marks where its message ends. If not, a diff may start anywhere.
fn has_message(cursor: &Cursor<'_>) -> bool {
    let mut lines = cursor.rest().take_while(|line| !starts_mail(line));
    lines.any(|line| line == "---" || line.starts_with("diff --git "))
}

/// Such a diff counts even within a mail's message, since `git am` applies it.
fn has_hunk_after_names(cursor: &Cursor<'_>) -> bool {
    cursor.peek(2).is_some_and(|line| line.starts_with("@@ -"))
}

impl Entry {
    fn between((old, new): (String, String), unshown: Option<Content>) -> Self {
        let named = |path| {
            Some(Named {
                path,
                ..Named::default()
            })
        };
        Self {
            commit: 0,
            old: named(old),
            new: named(new),
            is_copy: false,
            unshown,
            hunks: vec![],
        }
    }
}

fn git_entry(pair: &str, cursor: &mut Cursor<'_>, file_bytes: u64) -> Result<Entry, PatchError> {
    let header = cursor.number();
    let (old_name, new_name) = names::pair(pair, " ").ok_or(PatchError::BadHeader(header))?;
    let (old_path, new_path) = names::without_prefixes(&old_name, &new_name);
    let mut old = Named {
        path: old_path,
        ..Named::default()
    };
    let mut new = Named {
        path: new_path,
        ..Named::default()
    };
    let (mut absent, mut is_copy) = (None, false);
    let path = |text| names::confined(&names::whole(text));
    loop {
        if let Some(mode) = cursor.take("old mode ") {
            old.mode = FileMode::from_octal(mode);
        } else if let Some(mode) = cursor.take("new mode ") {
            new.mode = FileMode::from_octal(mode);
        } else if let Some(mode) = cursor.take("new file mode ") {
            (new.mode, absent) = (FileMode::from_octal(mode), Some(Side::Base));
        } else if let Some(mode) = cursor.take("deleted file mode ") {
            (old.mode, absent) = (FileMode::from_octal(mode), Some(Side::Head));
        } else if let Some(name) = cursor.take("rename from ") {
            old.path = path(name);
        } else if let Some(name) = cursor.take("copy from ") {
            (old.path, is_copy) = (path(name), true);
        } else if let Some(name) = cursor
            .take("rename to ")
            .or_else(|| cursor.take("copy to "))
        {
            new.path = path(name);
        } else if let Some(index) = cursor.take("index ") {
            let (ids, mode) = index.split_once(' ').unwrap_or((index, ""));
            let (old_id, new_id) = ids.split_once("..").unwrap_or_default();
            for (side, id) in [(&mut old, old_id), (&mut new, new_id)] {
                side.blob_id = is_id(id).then(|| id.to_owned());
                side.mode = side.mode.or(FileMode::from_octal(mode));
            }
        } else if cursor
            .take("similarity ")
            .or_else(|| cursor.take("dissimilarity "))
            .is_none()
        {
            break;
        }
    }
    let is_binary = cursor
        .take("Binary files ")
        .or_else(|| cursor.take("GIT binary patch"))
        .is_some();
    let (mut hunks, mut unshown) = (Vec::new(), None);
    if cursor.is_at_names() {
        let plain = plain_entry(cursor, file_bytes)?;
        absent = absent.or(plain.old.is_none().then_some(Side::Base));
        absent = absent.or(plain.new.is_none().then_some(Side::Head));
        (hunks, unshown) = (plain.hunks, plain.unshown);
    } else if is_binary && absent == Some(Side::Head) {
        unshown = Some(Content::Binary);
    } else if is_binary {
        match binary::read(&new.path, cursor, file_bytes) {
            Ok(hunk) => hunks.push(hunk),
            Err(content) => unshown = Some(content),
        }
    } else {
        let promises_text = new.blob_id.is_some() && old.blob_id != new.blob_id && !new.is_empty();
        let says_nothing = absent.is_none() && old.path == new.path && old.mode == new.mode;
        if promises_text || says_nothing {
            return Err(PatchError::CutOff(header));
        }
    }
    Ok(Entry {
        commit: 0,
        old: (absent != Some(Side::Base)).then_some(old),
        new: (absent != Some(Side::Head)).then_some(new),
        is_copy,
        unshown,
        hunks,
    })
}

impl Named {
    /// Whether the id is that of the empty blob, under SHA-1 or SHA-256.
    pub fn is_empty(&self) -> bool {
        let matches = |id: &str, known: &str| id.starts_with(known) || known.starts_with(id);
        self.blob_id
            .as_ref()
            .is_some_and(|id| matches(id, "e69de29b") || matches(id, "473a0f4c"))
    }
}

/// Reads from the `---` line to the end of the hunks.
fn plain_entry(cursor: &mut Cursor<'_>, file_bytes: u64) -> Result<Entry, PatchError> {
    let header = cursor.number() + 1;
    let (old, old_stamp) = names::with_stamp(cursor.take("--- ").unwrap_or_default());
    let (new, new_stamp) = names::with_stamp(cursor.take("+++ ").unwrap_or_default());
    if cursor.peek(0).is_some_and(|line| line.starts_with("@@@")) {
        return Err(PatchError::Combined(header));
    }
    let mut size = hunk::Size::within(file_bytes);
    let mut hunks = hunk::read_all(cursor, &mut size)?;
    if hunks.is_empty() {
        return Err(PatchError::CutOff(header));
    }
    // `diff -N` dates an absent file at the epoch, in the local time zone; Subversion names it.
    let exists = |name: &str, stamp: &str, side| {
        let marks = ["1970", "1969", "(nonexistent)", "(revision 0)"];
        let is_marked = stamp
            .split('.')
            .take(1)
            .any(|date| marks.iter().any(|it| date.contains(it)));
        let mut rows = hunks.iter().flat_map(|hunk| &hunk.rows);
        !(name == NO_FILE || is_marked) || rows.any(|row| row.text(side).is_some())
    };
    let (has_old, has_new) = (
        exists(&old, old_stamp, Side::Base),
        exists(&new, new_stamp, Side::Head),
    );
    let too_large = size.excessive().map(Content::TooLarge);
    if too_large.is_some() {
        hunks = Vec::new();
    }
    let entry = Entry::between(names::without_prefixes(&old, &new), too_large);
    let (old, new) = (entry.old.filter(|_| has_old), entry.new.filter(|_| has_new));
    Ok(Entry {
        old,
        new,
        hunks,
        ..entry
    })
}

/// A file that `diff -r`, git, Mercurial or Subversion only mentions. `svn_path` is from the last
/// `Index:` line.
fn one_line_entry(line: &str, svn_path: Option<&str>) -> Option<Entry> {
    let not_shown = |advice: &str| {
        Some(Content::Unreadable(format!(
            "the patch names it but does not show it; {advice}"
        )))
    };
    let differing = |opening| {
        let (old, new) = names::pair(
            line.strip_prefix(opening)?.strip_suffix(" differ")?,
            " and ",
        )?;
        Some(names::without_prefixes(&old, &new))
    };
    let same = |path: &str| (names::confined(path), names::confined(path));
    let called_binary = |paths: (String, String)| {
        let content = binary::by_name(&paths.1);
        Some(Entry::between(paths, Some(content)))
    };
    if let Some(paths) = differing("Binary files ") {
        called_binary(paths)
    } else if let Some(paths) = differing("Files ").or_else(|| differing("Symbolic links ")) {
        Some(Entry::between(
            paths,
            not_shown("use `git diff --no-index`"),
        ))
    } else if line.starts_with("Cannot display: file marked as a binary type") {
        called_binary(same(svn_path?))
    } else if let Some(rest) = line.strip_prefix("Binary file ") {
        called_binary(same(rest.strip_suffix(" has changed")?))
    } else if let Some(path) = line.strip_prefix("* Unmerged path ") {
        Some(Entry::between(
            same(path),
            not_shown("resolve its conflict"),
        ))
    } else if let Some(rest) = line.strip_prefix("File ") {
        let (path, _) = rest.split_once(" while file ")?.1.rsplit_once(" is a ")?;
        Some(Entry::between(
            same(names::below_top(path)),
            not_shown("use `git diff --no-index`"),
        ))
    } else if let Some(place) = line.strip_prefix("Only in ") {
        let (folder, name) = place.split_once(": ")?;
        let path = format!("{folder}/{name}");
        Some(Entry::between(
            same(names::below_top(&path)),
            not_shown("use `diff -ruN`"),
        ))
    } else {
        let summary = line.strip_prefix("Submodule ")?;
        let (path, range) = summary.split(" (").next()?.rsplit_once(' ')?;
        is_id(range.split_once("..")?.0)
            .then(|| Entry::between(same(path), not_shown("use `--submodule=short`")))
    }
}

/// Whether it is an object's id, and not the zeros of an absent side.
fn is_id(text: &str) -> bool {
    (4..=64).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && text.bytes().any(|byte| byte != b'0')
}

pub fn starts_with_id(text: &str) -> bool {
    text.split(' ')
        .next()
        .is_some_and(|word| word.len() >= 7 && is_id(word))
}

/// In a patch without colour every line starts with its sign, and an escape is the file's own.
pub fn without_colour(bytes: &[u8]) -> Cow<'_, [u8]> {
    static COLOUR: BytePattern = BytePattern::new(r"\x1b\[[0-9;]*[mK]");
    if bytes.starts_with(b"\x1b") || memchr::memmem::find(bytes, b"\n\x1b").is_some() {
        COLOUR.replace_all(bytes, b"")
    } else {
        Cow::Borrowed(bytes)
    }
}
