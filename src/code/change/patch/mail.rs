//! Takes mailed patches out of their MIME wrapping, with `mailparse`.

use std::borrow::Cow;

use mailparse::body::Body;
use mailparse::{MailHeaderMap, ParsedMail};
use memchr::memmem;

use super::error::PatchError;
use crate::code::text::{BytePattern, shortened};

/// The line put before each decoded mail, in place of the one before it in its mailbox.
const SEPARATOR: &[u8] = b"From mail Mon Sep 17 00:00:00 2001\n";
/// How deep mails may be attached to mails.
const MAX_DEPTH: usize = 8;
/// How much of a header's value an error quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// The input, with each mail that is encoded or has several parts replaced by its plain text.
/// All else stays as it is, and so keeps its line numbers.
pub fn decoded(input: &[u8]) -> Result<Cow<'_, [u8]>, PatchError> {
    let mails = split(input);
    if !mails.iter().any(|mail| has_headers(mail.content)) {
        return Ok(Cow::Borrowed(input));
    }
    let mut output = Vec::with_capacity(input.len());
    for mail in mails {
        let line = mail.line;
        match plain_text(mail.content).map_err(|cause| PatchError::Mail { line, cause })? {
            Some(text) => output.extend([SEPARATOR, &text].concat()),
            None => output.extend([mail.separator, mail.content].concat()),
        }
    }
    Ok(Cow::Owned(output))
}

/// Each mail's `From ` line, and its subject with the text above its patch.
pub fn messages(input: &[u8]) -> Vec<(String, String)> {
    let mut messages = Vec::new();
    for Mail {
        separator, content, ..
    } in split(input)
    {
        if !has_headers(content) {
            continue;
        }
        let Ok(mail) = mailparse::parse_mail(content) else {
            continue;
        };
        let mut message = mail.headers.get_first_value("Subject").unwrap_or_default() + "\n\n";
        let first_part = mail.parts().find(|part| part.subparts.is_empty());
        let body = first_part
            .and_then(|part| body_of(part).ok())
            .unwrap_or_default();
        for line in String::from_utf8_lossy(&body).lines() {
            if line == "---" || line.starts_with("diff --git ") || line.starts_with("@@ -") {
                break;
            }
            message.extend([line, "\n"]);
        }
        messages.push((String::from_utf8_lossy(separator).into_owned(), message));
    }
    messages
}

/// Whether the line is the `From SENDER DATE` that starts a mail in a mailbox.
pub fn is_separator(line: &[u8]) -> bool {
    static FROM: BytePattern =
        BytePattern::new(r"(?-u)^From \S+ +[A-Z][a-z]{2},? .*[0-9]{2}:[0-9]{2}");
    line.starts_with(b"From ") && FROM.is_match(line)
}

/// Whether the bytes open with a block of headers and a blank line.
pub fn has_headers(bytes: &[u8]) -> bool {
    let mut lines = bytes
        .split(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let is_folded = |line: &[u8]| line.starts_with(b" ") || line.starts_with(b"\t");
    lines.next().is_some_and(is_header)
        && lines
            .find(|line| !is_header(line) && !is_folded(line))
            .is_some_and(<[u8]>::is_empty)
}

/// Whether a line starts with a header's name and a colon.
fn is_header(line: &[u8]) -> bool {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let length = line.iter().take_while(is_in_name).count();
    length > 0 && line.get(length) == Some(&b':')
}

/// One mail of a mailbox, or whatever comes before the first.
struct Mail<'a> {
    /// The number of the line that it starts on.
    line: usize,
    /// Its `From ` line.
    separator: &'a [u8],
    content: &'a [u8],
}

/// Splits a mailbox at its `From ` lines.
fn split(input: &[u8]) -> Vec<Mail<'_>> {
    let mut mails = Vec::new();
    let mut open = Mail {
        line: 1,
        separator: &[],
        content: input,
    };
    let mut offset = 0;
    for (index, line) in input.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let rest = &input[offset + line.len()..];
        if is_separator(line) {
            open.content = &open.content[..open.content.len() - line.len() - rest.len()];
            mails.push(open);
            open = Mail {
                line: index + 1,
                separator: line,
                content: rest,
            };
        }
        offset += line.len();
    }
    mails.push(open);
    mails
}

/// Decodes a mail to plain text. `None` if it is plain text already, or is no mail.
fn plain_text(content: &[u8]) -> Result<Option<Vec<u8>>, String> {
    if !has_headers(content) {
        return Ok(None);
    }
    let mail = mailparse::parse_mail(content).map_err(|error| error.to_string())?;
    let mut text = Vec::new();
    write_part(&mail, 0, &mut text)?;
    let is_unchanged = content.ends_with(&text) && mail.subparts.is_empty();
    let is_encoded = matches!(
        mail.get_body_encoded(),
        Body::Base64(_) | Body::QuotedPrintable(_)
    );
    if is_unchanged && !is_encoded {
        return Ok(None);
    }
    Ok(Some(text))
}

/// Writes all the text that a part holds. A part that may hold a patch in any other form is an
/// error.
fn write_part(part: &ParsedMail<'_>, depth: usize, output: &mut Vec<u8>) -> Result<(), String> {
    let kind = part.ctype.mimetype.as_str();
    if kind.starts_with("image/") || kind.ends_with("-signature") {
        return Ok(());
    }
    let body = body_of(part)?;
    if kind == "message/rfc822" {
        if depth == MAX_DEPTH {
            return Err("its attached mails are nested too deeply".into());
        }
        let attached = mailparse::parse_mail(&body).map_err(|error| error.to_string())?;
        output.extend(SEPARATOR);
        return write_part(&attached, depth + 1, output);
    }
    let has_hunk = memmem::find(&body, b"@@ -").is_some();
    if kind == "text/html" {
        if has_hunk {
            return Err("its patch is in HTML".into());
        }
        return Ok(());
    }
    let format = part.ctype.params.get("format");
    let is_flowed = format.is_some_and(|format| format.eq_ignore_ascii_case("flowed"));
    if is_flowed && memmem::find(&body, b"\n@@ -").is_some() {
        return Err("its patch was sent as `format=flowed`, which wraps and indents lines".into());
    }
    if !has_hunk && body.contains(&0) {
        return Err(format!(
            "it has an attachment that is not text ({})",
            shortened(kind, MAX_QUOTED_CHARS)
        ));
    }
    write_lines(&body, output);

    let mut subparts: Vec<&ParsedMail<'_>> = part.subparts.iter().collect();
    if kind == "multipart/alternative" {
        // Each says the same, and the plainest comes first.
        subparts.sort_by_key(|subpart| subpart.ctype.mimetype == "text/html");
        subparts.truncate(1);
    }
    for subpart in subparts {
        // A patch in an attachment is no part of the message before it.
        output.extend(SEPARATOR);
        write_part(subpart, depth, output)?;
    }
    write_lines(epilogue(part), output);
    Ok(())
}

fn write_lines(text: &[u8], output: &mut Vec<u8>) {
    output.extend(text);
    if !text.is_empty() && !text.ends_with(b"\n") {
        output.push(b'\n');
    }
}

/// A part's bytes without their transfer encoding, and in UTF-8 if it names another character set.
fn body_of(part: &ParsedMail<'_>) -> Result<Vec<u8>, String> {
    let transfer = part
        .headers
        .get_first_value("Content-Transfer-Encoding")
        .unwrap_or_default();
    let is_as_sent = ["", "7bit", "8bit", "binary"]
        .iter()
        .any(|name| transfer.eq_ignore_ascii_case(name));
    let is_printable = |byte: &u8| byte.is_ascii_graphic() || b" \t\r\n".contains(byte);
    match part.get_body_encoded() {
        // The decoder would drop the other bytes.
        Body::QuotedPrintable(body) if !body.get_raw().iter().all(is_printable) => {
            return Err("it holds bytes that quoted-printable does not allow".into());
        }
        Body::SevenBit(_) if !is_as_sent => {
            return Err(format!(
                "its transfer encoding `{}` is unknown",
                shortened(&transfer, MAX_QUOTED_CHARS)
            ));
        }
        _ => {}
    }
    let bytes = part.get_body_raw().map_err(|error| error.to_string())?;
    Ok(in_utf8(bytes, &part.ctype.charset))
}

/// Converts a body from the multi-byte character set that `label` names. Git labels a mail by its
/// message alone, so a label that does not fit the files is passed over.
fn in_utf8(bytes: Vec<u8>, label: &str) -> Vec<u8> {
    let Some(charset) = encoding_rs::Encoding::for_label(label.as_bytes()) else {
        return bytes;
    };
    let is_utf8_already = charset.is_ascii_compatible() && str::from_utf8(&bytes).is_ok();
    if is_utf8_already || charset.is_single_byte() {
        return bytes;
    }
    let (text, _, has_errors) = charset.decode(&bytes);
    if has_errors {
        return bytes;
    }
    text.into_owned().into_bytes()
}

/// What follows the last of several parts, such as a patch that was appended to the saved mail.
fn epilogue<'a>(part: &ParsedMail<'a>) -> &'a [u8] {
    let Some(boundary) = part.ctype.params.get("boundary") else {
        return &[];
    };
    let closing = format!("\n--{boundary}--");
    match memmem::find(part.raw_bytes, closing.as_bytes()) {
        Some(at) if !part.subparts.is_empty() => &part.raw_bytes[at + closing.len()..],
        _ => &[],
    }
}
