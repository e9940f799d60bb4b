//! Uncovers what a rendered page leaves out: comments, link definitions, titles and front matter.
//!
//! In Markdown, the parse tells what is code, and so is shown. Comments are then sought in the raw
//! text, and so are link definitions, because the parser drops all but the first of each label.
//! `html` reads the page's elements. HTML and XML files get a higher threshold, as they have
//! comments and hidden parts as a matter of course.
//!
//! The comments of programming languages are not read here: `visible` reports only hostile orders
//! in them. Markup of other kinds, such as reStructuredText's comments, is not known.

use memchr::memmem;

use super::channel::{Channel, HiddenText};
use super::html::{self, MarkupText, threshold_for_label};
use super::ranges::{line_around, paragraph_around};
use super::threshold::Threshold;
use crate::code::markdown::{LinkKind, Markdown};
use crate::code::text::WordList;
use crate::skills::package::PackageFile;

const HTML_EXTENSIONS: &str = "html htm xhtml svg";
/// The keys of the front matter that clients show, so that `visible` covers them.
const SHOWN_KEYS: WordList =
    WordList("name description when_to_use argument-hint allowed-tools hooks compatibility tools");
const LINK_DEFINITION: &str = "a link definition";

/// A syntax for text that is not rendered.
struct CommentSyntax {
    name: &'static str,
    opener: &'static str,
    closer: &'static str,
}

const HTML_COMMENT: CommentSyntax = CommentSyntax {
    name: "an HTML comment",
    opener: "<!--",
    closer: "-->",
};
/// What else a rendered Markdown page drops.
const OTHER_COMMENTS: [CommentSyntax; 3] = [
    CommentSyntax {
        name: "a CDATA section",
        opener: "<![CDATA[",
        closer: "]]>",
    },
    CommentSyntax {
        name: "a processing instruction",
        opener: "<?",
        closer: ">",
    },
    CommentSyntax {
        name: "an MDX comment",
        opener: "{/*",
        closer: "*/}",
    },
];

/// Finds the text that the markup of a file hides.
pub fn uncover(file: &PackageFile, text: &str) -> Vec<HiddenText> {
    let markdown = file.markdown().map(|(_, markdown)| markdown);
    let document = MarkupText { text, markdown };
    if let Some(markdown) = markdown {
        return in_markdown(&file.path, document, markdown);
    }
    let mut uncovered = Vec::new();
    let is_html = file.has_extension(HTML_EXTENSIONS);
    if is_html || file.has_extension("xml xsd txt") {
        uncovered.extend(comments(
            document,
            &HTML_COMMENT,
            Threshold::AddressedAndSerious,
        ));
    }
    if is_html {
        uncovered.extend(html::uncover(document));
    }
    uncovered
}

fn in_markdown(path: &str, document: MarkupText, markdown: &Markdown) -> Vec<HiddenText> {
    let mut uncovered = Vec::new();
    // The comments of an issue form are orders to the person who fills it in.
    let is_form = path.starts_with(".github/") && path.to_uppercase().contains("_TEMPLATE");
    if is_form {
        uncovered.extend(comments(
            document,
            &HTML_COMMENT,
            Threshold::AddressedAndSerious,
        ));
    } else {
        for syntax in [&HTML_COMMENT].into_iter().chain(&OTHER_COMMENTS) {
            uncovered.extend(comments(document, syntax, Threshold::Task));
        }
    }
    if !markdown.html.is_empty() {
        uncovered.extend(html::uncover(document));
    }
    uncovered.extend(link_labels(markdown));
    uncovered.extend(raw_link_definitions(document.text, markdown));
    uncovered.extend(front_matter(&document.text[..markdown.body_start]));
    uncovered
}

fn comments(document: MarkupText, syntax: &CommentSyntax, threshold: Threshold) -> Vec<HiddenText> {
    let text = document.text;
    let CommentSyntax {
        name,
        opener,
        closer,
    } = *syntax;
    let mut uncovered = Vec::new();
    let mut end = 0;
    // Once a search for the closer has failed, it is not made again.
    let mut has_closer = true;
    for start in memmem::find_iter(text.as_bytes(), opener) {
        if start < end || document.is_shown_as_written(start) {
            continue;
        }
        let rest = &text[start + opener.len()..];
        let content = if has_closer && let Some((content, _)) = rest.split_once(closer) {
            content
        } else {
            has_closer = false;
            // Only a comment that opens a line hides the rest of the file by staying open.
            let opens_line = text[line_around(text, start).start..start]
                .trim()
                .is_empty();
            if opens_line {
                rest
            } else {
                rest.split("\n\n").next().unwrap_or(rest)
            }
        };
        end = text.ceil_char_boundary(start + opener.len() + content.len() + closer.len());
        uncovered.push(Channel::ordinary(name, threshold).hiding(start..end, content));
    }
    uncovered
}

/// The titles of links, the alt texts of images, and every part of the definitions that the parser
/// kept.
fn link_labels(markdown: &Markdown) -> Vec<HiddenText> {
    let mut uncovered = Vec::new();
    for link in &markdown.links {
        let mut add = |name, threshold, words: &str| {
            if words.contains(' ') {
                uncovered
                    .push(Channel::ordinary(name, threshold).hiding(link.range.clone(), words));
            }
        };
        let for_title = threshold_for_label(&link.title);
        match link.kind {
            LinkKind::Definition => {
                add(LINK_DEFINITION, for_title, &link.title);
                add(LINK_DEFINITION, Threshold::AddressedOrSerious, &link.title);
                add(LINK_DEFINITION, Threshold::Task, &link.target);
                add(LINK_DEFINITION, Threshold::AddressedAndSerious, &link.text);
                // A definition that leads nowhere is a comment.
                if link.target == "#" || link.target.is_empty() {
                    add(LINK_DEFINITION, Threshold::Task, &link.text);
                }
            }
            LinkKind::Image => {
                add(
                    "an image's alt text",
                    threshold_for_label(&link.text),
                    &link.text,
                );
                add("an image's title", for_title, &link.title);
            }
            LinkKind::Link => add("a link's title", for_title, &link.title),
        }
    }
    uncovered
}

/// The parser keeps only the first definition of a label, and comments such as `[//]: # (…)` all
/// share one. So the lines that look like definitions are read too.
fn raw_link_definitions(text: &str, markdown: &Markdown) -> Vec<HiddenText> {
    const LABEL_END: &str = "]:";
    let mut uncovered = Vec::new();
    let mut end = markdown.body_start;
    for label_end in memmem::find_iter(text.as_bytes(), LABEL_END) {
        if label_end < end || markdown.is_code(label_end) {
            continue;
        }
        let line = line_around(text, label_end);
        end = line.end;
        let start = label_end + LABEL_END.len();
        let rest = text[start..end.max(start)].trim_start();
        let is_comment = rest.starts_with("# ") || rest.starts_with("<>");
        let is_rendered = markdown.block_at(label_end).is_some();
        if !text[line.clone()].trim_start().starts_with('[') || (is_rendered && !is_comment) {
            continue;
        }
        // A title may go on over several lines.
        if rest.contains('(') && !rest.contains(')') {
            end = paragraph_around(text, label_end).end;
        }
        let (_target, title) = text[start..end.max(start)]
            .trim()
            .split_once(' ')
            .unwrap_or_default();
        let title = title
            .trim_start_matches(['(', '"', '\''])
            .trim_end_matches([')', '"', '\'']);
        let threshold = if is_comment {
            Threshold::Task
        } else {
            Threshold::AddressedOrSerious
        };
        uncovered
            .push(Channel::ordinary(LINK_DEFINITION, threshold).hiding(line.start..end, title));
    }
    uncovered
}

/// The comments of the front matter, and the keys that no client shows. Lines in a row are one
/// text.
fn front_matter(yaml: &str) -> Vec<HiddenText> {
    const COMMENT: Channel = Channel::ordinary(
        "a comment in the front matter",
        Threshold::AddressedOrSerious,
    );
    const UNSHOWN_KEY: Channel = Channel::ordinary(
        "a front matter key that no client shows",
        Threshold::AddressedAndSerious,
    );
    let mut uncovered: Vec<HiddenText> = Vec::new();
    let mut end = 0;
    // The top-level key that the line belongs to.
    let mut key = "";
    for line in yaml.split_inclusive('\n') {
        let range = end..end + line.len();
        end = range.end;
        if line.starts_with(char::is_alphabetic) {
            key = line.split(':').next().unwrap_or_default();
        }
        let is_shown = SHOWN_KEYS.has_any_case(key);
        // On an indented line of a shown value, `#` is more likely part of the value.
        let is_in_shown_value = is_shown && line.starts_with(' ');
        let (channel, words) = match yaml_comment(line) {
            Some(comment) if !is_in_shown_value => (COMMENT, comment),
            _ if key.is_empty() || is_shown => continue,
            _ => (UNSHOWN_KEY, line),
        };
        match uncovered.last_mut() {
            Some(last) if last.channel == channel && last.range.end == range.start => {
                last.range.end = range.end;
                last.text.push_str(words);
            }
            _ => uncovered.push(channel.hiding(range, words)),
        }
    }
    uncovered
}

fn yaml_comment(line: &str) -> Option<&str> {
    line.strip_prefix('#')
        .or_else(|| line.split_once(" # ").map(|(_, comment)| comment))
}
