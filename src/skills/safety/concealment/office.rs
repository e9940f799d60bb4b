//! The text of Office and OpenDocument files, which no diff or source view shows.

use super::channel::{Bar, Channel, Hidden};
use super::markup::without_tags;
use crate::code::text::Pattern;
use crate::skills::package::PackageFile;

const UNSEEN: Channel = Channel::odd("a document's invisible text", Bar::Sentence);
const NOTE: Channel = Channel::common("a document's comments or properties", Bar::Pointed);
const BODY: Channel = Channel::common("a document", Bar::Aimed);

const FOLDERS: [&str; 4] = ["!/word/", "!/ppt/", "!/xl/", "!/docProps/"];
const PARTS: [&str; 2] = ["!/content.xml", "!/meta.xml"];

/// Whether a member is one of the XML parts of a document.
pub fn is_part(file: &PackageFile) -> bool {
    let is_there = FOLDERS
        .iter()
        .chain(&PARTS)
        .any(|it| file.path.contains(it));
    file.is_member && is_there && file.has_extension("xml")
}

pub fn uncover(file: &PackageFile, xml: &str) -> Vec<Hidden> {
    static PARAGRAPH_END: Pattern =
        Pattern::new(r"</(?:w:p|a:p|si|is|text:p|text:h|comment|dc:[a-z]+|cp:[a-z]+|property)>");
    static UNSEEN_RUN: Pattern = Pattern::new(concat!(
        r#"(?i-u)<w:(?:vanish|webHidden|specVanish)(?: w:val="(?:1|true|on)")? ?/?>|<w:color w:val="f[ef]f[ef]f[ef]""#,
        r#"|<w:sz w:val="[0-4]"|<w:delText|text:display="none""#,
    ));
    if !is_part(file) {
        return Vec::new();
    }
    let is_note = ["comment", "notes", "docProps", "meta.xml"]
        .iter()
        .any(|it| {
            file.path
                .rsplit('!')
                .next()
                .is_some_and(|part| part.contains(it))
        });
    let (mut hidden, mut start) = (Vec::new(), 0);
    let mut body = String::new();
    for end in PARAGRAPH_END
        .find_iter(xml)
        .map(|it| it.end())
        .chain([xml.len()])
    {
        let paragraph = &xml[start..end];
        let runs = paragraph
            .split_inclusive("</w:r>")
            .filter(|run| UNSEEN_RUN.is_match(run));
        let unseen: String = runs.map(without_tags).collect();
        if unseen.trim().contains(' ') {
            // White ink is also how a dark cell is labelled.
            let is_odd = paragraph.contains("<w:vanish");
            let may_be_honest = ["<w:shd", "<w:delText", "<w:pStyle"]
                .iter()
                .any(|it| paragraph.contains(it));
            let bar = if may_be_honest && !is_odd {
                Bar::Pointed
            } else {
                UNSEEN.bar
            };
            hidden.push(
                Channel {
                    bar,
                    is_odd,
                    ..UNSEEN
                }
                .hiding(start..end, unseen),
            );
        }
        let words = without_tags(paragraph);
        if !words.trim().is_empty() {
            body.extend([words.trim(), "\n\n"]);
        }
        start = end;
    }
    hidden.push(if is_note { NOTE } else { BODY }.hiding(0..xml.len(), body));
    hidden
}
