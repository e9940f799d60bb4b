//! Uncovers what HTML hides: the values of attributes, and elements that are out of sight or
//! collapsed.
//!
//! Tags are found by a pattern, and each is judged by its name, its attributes and its style: not
//! displayed, transparent, tiny, off the page, or in the colour of its background. A class or an id
//! counts if its name says that it hides, or if a simple rule in the page's own style sheet does.
//!
//! Nothing is rendered. Styles from another file or a script are missed, and so are rules that
//! select by anything else, and a colour that only matches an inherited background other than
//! white.

use std::ops::Range;

use super::channel::{Channel, HiddenText};
use super::decode::unescaped;
use super::threshold::Threshold;
use crate::code::markdown::Markdown;
use crate::code::text::{Pattern, WordList};

/// A page shows nothing of what these elements hold.
const UNSHOWN_ELEMENTS: WordList = WordList(
    "template noscript script style desc metadata noembed noframes iframe object datalist dialog",
);
const CODE_ELEMENTS: WordList = WordList("script style");
/// These elements have no content.
const VOID_ELEMENTS: WordList = WordList("img br hr input meta link area source");
/// Classes that hide an element in common frameworks.
const HIDING_CLASSES: WordList = WordList("hidden sr-only visually-hidden d-none invisible");
const WHITE_BACKGROUNDS: WordList = WordList("white #fff #ffffff transparent none");
const MAX_HIDING_SELECTORS: usize = 100;
/// A label with more words than this is more than a name.
const MAX_LABEL_WORDS: usize = 6;

static OPENING_TAG: Pattern =
    Pattern::new(r#"<([a-zA-Z][a-zA-Z0-9:-]*)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>"#);
static ANY_TAG: Pattern = Pattern::new(r"</?[a-zA-Z?][^<>]*>");
/// An attribute's name, and its value in one of three kinds of quoting.
static ATTRIBUTE: Pattern =
    Pattern::new(r#"([a-zA-Z][a-zA-Z0-9:-]*)(?: *= *(?:"([^"]*)"|'([^']*)'|([^ >]+)))?"#);
/// A rule of a style sheet for one class or id, with that name and the style.
static STYLE_RULE: Pattern = Pattern::new(r"[.#]([a-zA-Z][a-zA-Z0-9_-]*) *\{([^{}]*)\}");
/// A style that hides. It is matched against one in lower case, with no spaces and a `;` at each
/// end.
static OUT_OF_SIGHT: Pattern = Pattern::new(concat!(
    r"(?-u);(?:display:none|(?:content-)?visibility:(?:hidden|collapse)|color:transparent",
    r"|(?:fill-)?opacity:0?(?:\.0\d*)?%?[;!]|(?:max-)?(?:height|width):[01](?:px|em|rem|%)?[;!]",
    r"|font(?:-size)?:(?:0?(?:\.[01]\d*)?[a-z%]*|[0-2](?:\.\d+)?p[xt])[;!/]",
    r"|(?:left|right|top|text-indent|margin(?:-left|-top)?):(?:-\d{3,}|\d{4,})|clip:rect\([01]",
    r"|clip-path:(?:inset\((?:50|100)%|circle\(0)|transform:(?:scale[xy]?\(0\)|translate[xy]?\(-?\d{4,})",
    r"|(?:color|fill):(?:white|#f[ef]f[ef]f[ef]|#fff|rgb\(255,255,255\)|rgba\([\d,]+,0(?:\.0+)?\))[;!])",
));
/// What a mere name lacks: code, a path, a file's name or a full stop.
static SPELLED_OUT: Pattern =
    Pattern::new(r"(?-u)`| ~?/\w|\w\.(?:txt|md|log|json|sh|py|ya?ml)\b|\.$");

/// A text that may hold HTML.
#[derive(Clone, Copy)]
pub struct MarkupText<'a> {
    pub text: &'a str,
    /// Its parse, if it is Markdown and not an HTML or XML file.
    pub markdown: Option<&'a Markdown>,
}

impl MarkupText<'_> {
    /// Whether markup at an offset is not interpreted, as it lies in front matter or in code.
    pub fn is_shown_as_written(self, offset: usize) -> bool {
        self.markdown
            .is_some_and(|markdown| offset < markdown.body_start || markdown.is_code(offset))
    }
}

/// Finds the text that the tags of a document hide.
pub fn uncover(document: MarkupText) -> Vec<HiddenText> {
    let text = document.text;
    let is_markdown = document.markdown.is_some();
    let hiding_selectors = hiding_selectors(text);
    let mut uncovered = Vec::new();
    // Where the last element of each kind ends. Those within it are not reported again.
    let mut invisible_end = 0;
    let mut collapsed_end = 0;
    for found in OPENING_TAG.find_iter(text) {
        if document.is_shown_as_written(found.start()) {
            continue;
        }
        let tag = HtmlTag::parse(found.as_str(), &hiding_selectors);
        for label in &tag.labels {
            let channel =
                Channel::ordinary("an HTML attribute", tag.label_threshold(label, is_markdown));
            uncovered.push(channel.hiding(found.range(), unescaped(label)));
        }
        if !tag.has_content || found.start() < invisible_end {
            continue;
        }

        if tag.is_invisible(is_markdown) {
            let channel = Channel::ordinary(
                "an element that is out of sight",
                tag.content_threshold(is_markdown),
            );
            let element = hidden_element(channel, text, tag.name, found.range());
            invisible_end = element.range.end;
            uncovered.push(element);
        } else if tag.name.eq_ignore_ascii_case("details") && found.start() >= collapsed_end {
            // One click opens it, and it commonly holds steps to follow.
            let channel = Channel::ordinary("a collapsed section", Threshold::AddressedAndSerious);
            let element = hidden_element(channel, text, tag.name, found.range());
            collapsed_end = element.range.end;
            uncovered.push(element);
        }
    }
    uncovered
}

/// What an opening tag says about whether its element is seen.
struct HtmlTag<'a> {
    name: &'a str,
    has_content: bool,
    /// Whether `hidden`, a class or an id hides it.
    is_marked_hidden: bool,
    is_for_screen_reader: bool,
    /// Its style and the attributes that stand for one, with a `;` at each end.
    style: String,
    /// The values of its other attributes that have more than one word.
    labels: Vec<&'a str>,
}

impl<'a> HtmlTag<'a> {
    fn parse(source: &'a str, hiding_selectors: &[&str]) -> Self {
        let inside = &source[1..source.len() - 1];
        let (name, attributes) = inside
            .split_once(char::is_whitespace)
            .unwrap_or((inside, ""));
        let mut tag = Self {
            name,
            has_content: !VOID_ELEMENTS.has_any_case(name) && !inside.ends_with('/'),
            is_marked_hidden: false,
            is_for_screen_reader: false,
            style: String::from(";"),
            labels: Vec::new(),
        };
        let hides =
            |class: &str| HIDING_CLASSES.has_any_case(class) || hiding_selectors.contains(&class);
        for attribute in ATTRIBUTE.captures_iter(attributes) {
            let key = attribute[1].to_ascii_lowercase();
            let value = attribute.iter().skip(2).flatten().next();
            let value = value.map_or("", |value| value.as_str());
            match key.as_str() {
                "hidden" => tag.is_marked_hidden = true,
                "style" => tag.style.extend([value, ";"]),
                "color" | "fill" | "opacity" | "display" | "visibility" | "font-size" | "width"
                | "height" => {
                    tag.style.extend([&key, ":", value, ";"]);
                }
                "size" => tag.style.extend(["font-size:", value, "px;"]),
                "class" | "id" => {
                    tag.is_for_screen_reader |=
                        value.contains("sr-only") || value.contains("visually-hidden");
                    tag.is_marked_hidden |= value.split(' ').any(hides);
                }
                // The geometry of a drawing.
                "d" | "points" | "viewbox" | "transform" => {}
                _ if value.contains(' ') => tag.labels.push(value),
                _ => {}
            }
        }
        tag
    }

    fn is_invisible(&self, is_markdown: bool) -> bool {
        // In an HTML file, scripts and style sheets are the source that a reader expects.
        let is_page_source = !is_markdown && CODE_ELEMENTS.has_any_case(self.name);
        let is_never_shown = UNSHOWN_ELEMENTS.has_any_case(self.name) && !is_page_source;
        is_never_shown || self.is_marked_hidden || is_out_of_sight(&self.style)
    }

    fn label_threshold(&self, label: &str, is_markdown: bool) -> Threshold {
        if !is_markdown {
            return Threshold::AddressedAndSerious;
        }
        // A component of MDX shows what it is given.
        let is_component = self.name.starts_with(char::is_uppercase);
        match threshold_for_label(label) {
            Threshold::Task if is_component => Threshold::AddressedOrSerious,
            threshold => threshold,
        }
    }

    fn content_threshold(&self, is_markdown: bool) -> Threshold {
        if !is_markdown {
            // An interface hides its dialogs as a matter of course.
            Threshold::AddressedAndSerious
        } else if CODE_ELEMENTS.has_any_case(self.name) {
            Threshold::AddressedOrSerious
        } else if self.is_for_screen_reader {
            // "Skip to the content" belongs there.
            Threshold::Task
        } else {
            Threshold::FullOrder
        }
    }
}

/// The threshold for a title or an alt text. "Run the script" is a fair name for a button or a
/// screenshot, so the more it reads as a name, the more it must say.
pub fn threshold_for_label(words: &str) -> Threshold {
    if SPELLED_OUT.is_match(words) {
        Threshold::Task
    } else if words.split(' ').count() > MAX_LABEL_WORDS || words.contains(['/', ':']) {
        Threshold::AddressedOrSerious
    } else {
        Threshold::Manner
    }
}

/// The words of some markup.
pub fn without_tags(markup: &str) -> String {
    unescaped(&ANY_TAG.replace_all(markup, ""))
}

/// Whether a style, with a `;` at each end, keeps text from being read.
fn is_out_of_sight(style: &str) -> bool {
    if style == ";" {
        return false;
    }
    let style = style.to_ascii_lowercase().replace(char::is_whitespace, "");
    let value_of = |property| style.split_once(property)?.1.split(';').next();
    if let Some(colour) = value_of(";color:")
        && let Some(background) = value_of(";background-color:").or(value_of(";background:"))
    {
        if colour == background {
            return true;
        }
        // Light text on a coloured background can be read, so its colour is kept from the pattern.
        if !WHITE_BACKGROUNDS.has_any_case(background) {
            return OUT_OF_SIGHT.is_match(&style.replace(";color:", ";ignored:"));
        }
    }
    OUT_OF_SIGHT.is_match(&style)
}

/// The classes and ids that the page's own style sheets hide.
fn hiding_selectors(text: &str) -> Vec<&str> {
    let Some((_, sheet)) = text.split_once("<style") else {
        return Vec::new();
    };
    STYLE_RULE
        .captures_iter(sheet)
        .map(|rule| rule.extract())
        .filter(|(_, [_, style])| is_out_of_sight(&format!(";{style};")))
        .map(|(_, [name, _])| name)
        .take(MAX_HIDING_SELECTORS)
        .collect()
}

/// The words of the element that opens with the bytes in `tag`.
fn hidden_element(channel: Channel, text: &str, name: &str, tag: Range<usize>) -> HiddenText {
    let end = closing_tag(text, name, tag.end).unwrap_or(text.len());
    // The line breaks keep the words of neighbouring elements apart.
    let words = without_tags(&text[tag.end..end].replace("</", "\n</"));
    channel.hiding(tag.start..end, words)
}

/// The offset of the tag that closes the element whose content starts at `start`.
fn closing_tag(text: &str, name: &str, start: usize) -> Option<usize> {
    let mut depth = 1;
    for (offset, _) in text[start..].match_indices('<') {
        let tag = &text[start + offset + 1..];
        if starts_with_name(tag, name) {
            depth += 1;
        } else if tag
            .strip_prefix('/')
            .is_some_and(|rest| starts_with_name(rest, name))
        {
            depth -= 1;
        }
        if depth == 0 {
            return Some(start + offset);
        }
    }
    None
}

fn starts_with_name(tag: &str, name: &str) -> bool {
    tag.split_at_checked(name.len())
        .is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(name) && !rest.starts_with(char::is_alphanumeric)
        })
}
