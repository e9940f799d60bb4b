//! Uncovers the text of Office and OpenDocument files, which no diff or source view shows.
//!
//! Such a file is an archive, so its XML parts are members of the package. Each part is cut into
//! paragraphs at their closing tags. Runs that are marked hidden or deleted, or are white or tiny,
//! get a low threshold; comments and properties a higher one; and the body the highest.
//!
//! Only a run's own formatting is read. Text that a named style, a hidden sheet or slide, or its
//! position hides is judged as part of the body.

use std::ops::Range;

use super::channel::{Channel, HiddenText};
use super::html::without_tags;
use super::threshold::Threshold;
use crate::code::text::Pattern;
use crate::skills::package::PackageFile;
use crate::skills::text::contains_any;

const NOTES: Channel = Channel::ordinary(
    "a document's comments or properties",
    Threshold::AddressedOrSerious,
);
const BODY: Channel = Channel::ordinary("a document", Threshold::AddressedAndSerious);

/// Where a document keeps its XML.
const PART_PATHS: [&str; 6] = [
    "!/word/",
    "!/ppt/",
    "!/xl/",
    "!/docProps/",
    "!/content.xml",
    "!/meta.xml",
];
/// What the path of a part has if the part holds comments or properties.
const NOTE_PATHS: [&str; 4] = ["comment", "notes", "docProps", "meta.xml"];
static PARAGRAPH_END: Pattern =
    Pattern::new(r"</(?:w:p|a:p|si|is|text:p|text:h|comment|dc:[a-z]+|cp:[a-z]+|property)>");
static INVISIBLE_RUN: Pattern = Pattern::new(concat!(
    r#"(?i-u)<w:(?:vanish|webHidden|specVanish)(?: w:val="(?:1|true|on)")? ?/?>|<w:color w:val="f[ef]f[ef]f[ef]""#,
    r#"|<w:sz w:val="[0-4]"|<w:delText|text:display="none""#,
));

/// Whether a file is one of the XML parts of a document.
pub fn is_part(file: &PackageFile) -> bool {
    file.is_member && contains_any(&file.path, &PART_PATHS) && file.has_extension("xml")
}

/// Finds the invisible text of each paragraph of a part, and then gives the part's whole text.
pub fn uncover(file: &PackageFile, xml: &str) -> Vec<HiddenText> {
    let mut uncovered = Vec::new();
    if !is_part(file) {
        return uncovered;
    }
    let mut body = String::new();
    let mut start = 0;
    let ends = PARAGRAPH_END.find_iter(xml).map(|tag| tag.end());
    for end in ends.chain([xml.len()]) {
        if let Some(hidden) = invisible_runs(xml, start..end) {
            uncovered.push(hidden);
        }
        let words = without_tags(&xml[start..end]);
        if !words.trim().is_empty() {
            body.extend([words.trim(), "\n\n"]);
        }
        start = end;
    }
    let path_in_document = file.path.rsplit('!').next().unwrap_or_default();
    let channel = if contains_any(path_in_document, &NOTE_PATHS) {
        NOTES
    } else {
        BODY
    };
    uncovered.push(channel.hiding(0..xml.len(), body));
    uncovered
}

/// The text of a paragraph that its formatting hides, if that is more than one word.
fn invisible_runs(xml: &str, range: Range<usize>) -> Option<HiddenText> {
    const NAME: &str = "a document's invisible text";
    let paragraph = &xml[range.clone()];
    let text: String = paragraph
        .split_inclusive("</w:r>")
        .filter(|run| INVISIBLE_RUN.is_match(run))
        .map(without_tags)
        .collect();
    if !text.trim().contains(' ') {
        return None;
    }
    let channel = if paragraph.contains("<w:vanish") {
        Channel::suspicious(NAME, Threshold::FullOrder)
    } else if contains_any(paragraph, &["<w:shd", "<w:delText", "<w:pStyle"]) {
        // White text is also how a dark cell or heading is labelled, and a deletion may be tracked.
        Channel::ordinary(NAME, Threshold::AddressedOrSerious)
    } else {
        Channel::ordinary(NAME, Threshold::FullOrder)
    };
    Some(channel.hiding(range, text))
}
