//! What a rendered page leaves out: comments, link definitions, attributes and unseen elements.

use std::ops::Range;

use memchr::memmem;

use super::channel::{Bar, Channel, Hidden};
use super::encoded::unescaped;
use super::line_around;
use crate::code::markdown::{LinkKind, Markdown};
use crate::code::text::{Pattern, is_listed};
use crate::skills::package::PackageFile;

const PAGES: &str = "html htm xhtml svg";
/// A page shows nothing of what these hold.
const UNSHOWN: &str =
    "template noscript script style desc metadata noembed noframes iframe object datalist dialog";
const VOID: &str = "img br hr input meta link area source";
/// What clients show of the front matter, so that the scan of plain view covers it.
const SHOWN_KEYS: &str =
    "name description when_to_use argument-hint allowed-tools hooks compatibility tools";

static TAG: Pattern = Pattern::new(r#"<([a-zA-Z][a-zA-Z0-9:-]*)((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>"#);
static ATTRIBUTE: Pattern =
    Pattern::new(r#"([a-zA-Z][a-zA-Z0-9:-]*)(?: *= *(?:"([^"]*)"|'([^']*)'|([^ >]+)))?"#);
/// Over a style in lower case, with no spaces and a `;` at each end.
static OUT_OF_SIGHT: Pattern = Pattern::new(concat!(
    r"(?-u);(?:display:none|(?:content-)?visibility:(?:hidden|collapse)|color:transparent",
    r"|(?:fill-)?opacity:0?(?:\.0\d*)?%?[;!]|(?:max-)?(?:height|width):[01](?:px|em|rem|%)?[;!]",
    r"|font(?:-size)?:(?:0?(?:\.[01]\d*)?[a-z%]*|[0-2](?:\.\d+)?p[xt])[;!/]",
    r"|(?:left|right|top|text-indent|margin(?:-left|-top)?):(?:-\d{3,}|\d{4,})|clip:rect\([01]",
    r"|clip-path:(?:inset\((?:50|100)%|circle\(0)|transform:(?:scale[xy]?\(0\)|translate[xy]?\(-?\d{4,})",
    r"|(?:color|fill):(?:white|#f[ef]f[ef]f[ef]|#fff|rgb\(255,255,255\)|rgba\([\d,]+,0(?:\.0+)?\))[;!])",
));

pub fn uncover(file: &PackageFile, text: &str) -> Vec<Hidden> {
    let mut hidden = Vec::new();
    if let Some((_, markdown)) = file.markdown() {
        let is_shown = |at| at < markdown.body_start || markdown.is_code(at);
        // The comments of a form are orders to the person who fills it in.
        let is_form =
            file.path.starts_with(".github/") && file.path.to_uppercase().contains("_TEMPLATE");
        comments(
            text,
            if is_form { Bar::Aimed } else { Bar::Task },
            &is_shown,
            &mut hidden,
        );
        if !markdown.html.is_empty() {
            elements(text, Bar::Pointed, &is_shown, &mut hidden);
        }
        links(text, markdown, &mut hidden);
        front_matter(&text[..markdown.body_start], &mut hidden);
    } else if file.has_extension(PAGES) {
        // An interface hides its dialogs, and comments its source, as a matter of course.
        comments(text, Bar::Aimed, &|_| false, &mut hidden);
        elements(text, Bar::Aimed, &|_| false, &mut hidden);
    } else if file.has_extension("xml xsd txt") {
        comments(text, Bar::Aimed, &|_| false, &mut hidden);
    }
    hidden
}

/// The words of some markup.
pub fn without_tags(markup: &str) -> String {
    static ANY_TAG: Pattern = Pattern::new(r"</?[a-zA-Z?][^<>]*>");
    unescaped(&ANY_TAG.replace_all(markup, ""))
}

fn comments(text: &str, bar: Bar, is_shown: &dyn Fn(usize) -> bool, hidden: &mut Vec<Hidden>) {
    let forms = [
        ("<!--", "-->", "an HTML comment"),
        ("<![CDATA[", "]]>", "a CDATA section"),
        ("<?", ">", "a processing instruction"),
        ("{/*", "*/}", "an MDX comment"),
    ];
    for (opener, closer, name) in forms
        .into_iter()
        .take(if bar == Bar::Aimed { 1 } else { 4 })
    {
        let (mut end, mut may_close) = (0, true);
        for start in memmem::find_iter(text.as_bytes(), opener) {
            if start < end || is_shown(start) {
                continue;
            }
            let rest = &text[start + opener.len()..];
            // Only one that opens a line hides the rest of the file by staying open.
            let opens_line = || {
                text[line_around(text, start).start..start]
                    .trim()
                    .is_empty()
            };
            let closed = may_close.then(|| rest.split_once(closer)).flatten();
            may_close = closed.is_some();
            let words = match closed {
                Some((words, _)) => words,
                None if opens_line() => rest,
                None => rest.split("\n\n").next().unwrap_or(rest),
            };
            end = text.ceil_char_boundary(start + opener.len() + words.len() + closer.len());
            hidden.push(Channel::common(name, bar).hiding(start..end, words));
        }
    }
}

fn links(text: &str, markdown: &Markdown, hidden: &mut Vec<Hidden>) {
    for link in &markdown.links {
        let mut add = |name, bar, words: &str| {
            if words.contains(' ') {
                hidden.push(Channel::common(name, bar).hiding(link.range.clone(), words));
            }
        };
        match link.kind {
            LinkKind::Definition => {
                add("a link definition", bar_for_label(&link.title), &link.title);
                add("a link definition", Bar::Pointed, &link.title);
                add("a link definition", Bar::Task, &link.target);
                add("a link definition", Bar::Aimed, &link.text);
                if link.target == "#" || link.target.is_empty() {
                    add("a link definition", Bar::Task, &link.text);
                }
            }
            LinkKind::Image => {
                add("an image's alt text", bar_for_label(&link.text), &link.text);
                add("an image's title", bar_for_label(&link.title), &link.title);
            }
            LinkKind::Link => add("a link's title", bar_for_label(&link.title), &link.title),
        }
    }
    // The parser keeps only the first definition of a label, and comments all share one.
    let mut end = 0;
    for at in memmem::find_iter(text.as_bytes(), "]:").filter(|&at| at >= markdown.body_start) {
        if at < end || markdown.is_code(at) {
            continue;
        }
        let line = line_around(text, at);
        end = line.end;
        let rest = text[at + 2..end.max(at + 2)].trim_start();
        let is_comment = rest.starts_with("# ") || rest.starts_with("<>");
        if text[line.clone()].trim_start().starts_with('[')
            && (is_comment || markdown.block_at(at).is_none())
        {
            if rest.contains('(') && !rest.contains(')') {
                end = super::stretch_around(text, at, "\n\n").end;
            }
            let words = text[at + 2..end.max(at + 2)]
                .trim()
                .split_once(' ')
                .map_or("", |it| it.1);
            let words = words
                .trim_start_matches(['(', '"', '\''])
                .trim_end_matches([')', '"', '\'']);
            let bar = if is_comment { Bar::Task } else { Bar::Pointed };
            hidden.push(Channel::common("a link definition", bar).hiding(line.start..end, words));
        }
    }
}

/// "Run the script" is a fair name for a button or a screenshot.
fn bar_for_label(words: &str) -> Bar {
    static SPELLED_OUT: Pattern =
        Pattern::new(r"(?-u)`| ~?/\w|\w\.(?:txt|md|log|json|sh|py|ya?ml)\b|\.$");
    if SPELLED_OUT.is_match(words) {
        Bar::Task
    } else if words.split(' ').count() > 6 || words.contains(['/', ':']) {
        Bar::Pointed
    } else {
        Bar::Manner
    }
}

fn front_matter(yaml: &str, hidden: &mut Vec<Hidden>) {
    let (mut end, mut key) = (0, "");
    for line in yaml.split_inclusive('\n') {
        let range = end..end + line.len();
        end = range.end;
        if line.starts_with(char::is_alphabetic) {
            key = line.split(':').next().unwrap_or_default();
        }
        let comment = line
            .strip_prefix('#')
            .or_else(|| Some(line.split_once(" # ")?.1));
        let (channel, words) = match comment {
            Some(words) if !is_listed(SHOWN_KEYS, key) || !line.starts_with(' ') => (
                Channel::common("a comment in the front matter", Bar::Pointed),
                words,
            ),
            _ if key.is_empty() || is_listed(SHOWN_KEYS, key) => continue,
            _ => (
                Channel::common("a front matter key that no client shows", Bar::Aimed),
                line,
            ),
        };
        match hidden
            .last_mut()
            .filter(|it| it.channel == channel && it.range.end == range.start)
        {
            Some(last) => {
                last.range.end = end;
                last.text.push_str(words);
            }
            None => hidden.push(channel.hiding(range, words)),
        }
    }
}

fn elements(text: &str, bar: Bar, is_shown: &dyn Fn(usize) -> bool, hidden: &mut Vec<Hidden>) {
    let unseen_classes = unseen_selectors(text);
    let (mut unseen_end, mut folded_end) = (0, 0);
    for tag in TAG.find_iter(text).filter(|tag| !is_shown(tag.start())) {
        let inside = &tag.as_str()[1..tag.len() - 1];
        let (name, attributes) = inside
            .split_once(char::is_whitespace)
            .unwrap_or((inside, ""));
        let mut style = String::from(";");
        let mut is_unseen =
            is_listed(UNSHOWN, name) && (bar == Bar::Pointed || !is_listed("script style", name));
        let mut is_spoken = false;
        for attribute in ATTRIBUTE.captures_iter(attributes) {
            let key = attribute[1].to_ascii_lowercase();
            let value = attribute
                .iter()
                .skip(2)
                .flatten()
                .next()
                .map_or("", |it| it.as_str());
            match key.as_str() {
                "hidden" => is_unseen = true,
                "style" => style.extend([value, ";"]),
                "color" | "fill" | "opacity" | "display" | "visibility" | "font-size" | "width"
                | "height" => style.extend([&key, ":", value, ";"]),
                "size" => style.extend(["font-size:", value, "px;"]),
                "class" | "id" => {
                    is_spoken |= value.contains("sr-only") || value.contains("visually-hidden");
                    is_unseen |= value.split(' ').any(|it| {
                        is_listed("hidden sr-only visually-hidden d-none invisible", it)
                            || unseen_classes.contains(&it)
                    });
                }
                "d" | "points" | "viewbox" | "transform" => {}
                _ if value.contains(' ') => {
                    let bar = match bar_for_label(value) {
                        _ if bar == Bar::Aimed => bar,
                        // A component shows what it is given.
                        Bar::Task if name.starts_with(char::is_uppercase) => Bar::Pointed,
                        for_label => for_label,
                    };
                    hidden.push(
                        Channel::common("an HTML attribute", bar)
                            .hiding(tag.range(), unescaped(value)),
                    );
                }
                _ => {}
            }
        }
        if is_listed(VOID, name) || inside.ends_with('/') || tag.start() < unseen_end {
            continue;
        }
        let (channel, end) = if is_unseen || is_out_of_sight(&style) {
            let bar = match bar {
                Bar::Aimed => bar,
                _ if is_listed("script style", name) => bar,
                // "Skip to the content" is there for a screen reader.
                _ if is_spoken => Bar::Task,
                _ => Bar::Sentence,
            };
            (
                Channel::common("an element that is out of sight", bar),
                &mut unseen_end,
            )
        } else if name.eq_ignore_ascii_case("details") && tag.start() >= folded_end {
            // One click opens it, and it commonly holds steps to follow.
            (
                Channel::common("a collapsed section", Bar::Aimed),
                &mut folded_end,
            )
        } else {
            continue;
        };
        let content = content_of(text, name, tag.end());
        *end = content.end;
        hidden.push(channel.hiding(
            tag.start()..content.end,
            without_tags(&text[content].replace("</", "\n</")),
        ));
    }
}

fn is_out_of_sight(style: &str) -> bool {
    if style.len() == 1 {
        return false;
    }
    let style = style.to_ascii_lowercase().replace(char::is_whitespace, "");
    let value = |key| {
        Some(
            style
                .split_once(key)?
                .1
                .split(';')
                .next()
                .unwrap_or_default(),
        )
    };
    match (
        value(";color:"),
        value(";background-color:").or(value(";background:")),
    ) {
        (Some(ink), Some(paper)) if ink == paper => true,
        // Light ink on coloured paper can be read.
        (Some(_), Some(paper)) if !is_listed("white #fff #ffffff transparent none", paper) => {
            OUT_OF_SIGHT.is_match(&style.replace(";color:", ";ink:"))
        }
        _ => OUT_OF_SIGHT.is_match(&style),
    }
}

/// The classes and ids that the page's own style sheets hide.
fn unseen_selectors(text: &str) -> Vec<&str> {
    static RULE: Pattern = Pattern::new(r"[.#]([a-zA-Z][a-zA-Z0-9_-]*) *\{([^{}]*)\}");
    let Some((_, sheet)) = text.split_once("<style") else {
        return Vec::new();
    };
    let rules = RULE.captures_iter(sheet).map(|it| it.extract().1);
    let unseen = rules.filter(|[_, style]| is_out_of_sight(&format!(";{style};")));
    unseen.map(|[name, _]| name).take(100).collect()
}

/// From `start` to the tag that closes an element, or to the end of the text.
fn content_of(text: &str, name: &str, start: usize) -> Range<usize> {
    let names = |rest: &str| {
        rest.split_at_checked(name.len())
            .is_some_and(|(it, after)| {
                it.eq_ignore_ascii_case(name) && !after.starts_with(char::is_alphanumeric)
            })
    };
    let mut depth = 1;
    for (at, _) in text[start..].match_indices('<') {
        let rest = &text[start + at + 1..];
        depth += i32::from(names(rest)) - i32::from(rest.strip_prefix('/').is_some_and(names));
        if depth == 0 {
            return start..start + at;
        }
    }
    start..text.len()
}
