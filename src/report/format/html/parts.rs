//! The pieces that the pages of a code review and of a skill review share.

use maud::{Markup, html};

use super::markup::{literal, prose};
use crate::code::text::counted;
use crate::record::Note;

/// How many findings get a card.
pub(super) const MAX_CARDS: usize = 1000;
/// How many items any other list shows.
pub(super) const MAX_LIST_ITEMS: usize = 200;

/// The colour of a header or a badge. In lower case, it is a class of the style sheet.
#[derive(Debug, Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum ToneClass {
    High,
    Medium,
    Low,
    Passed,
    Neutral,
}

/// Whether there is nothing in some markup.
pub(super) fn is_empty(markup: &Markup) -> bool {
    markup.0.is_empty()
}

/// The header of a page: the kind of review with `lead` under it, and `facts` beside them.
pub(super) fn header(tone: ToneClass, kind: &str, lead: Markup, facts: Markup) -> Markup {
    html! {
        header class={ "top " (tone) } {
            div { p class="brand" { "Proofmark · " (kind) } (lead) }
            (facts)
        }
    }
}

/// A paragraph of prose with a class, if there is a text.
pub(super) fn paragraph(class: &str, text: Option<&str>) -> Markup {
    html! { @if let Some(text) = text { p class=(class) { (prose(text)) } } }
}

/// A coloured label.
pub(super) fn badge(class: impl ToString, text: &str) -> Markup {
    html! { span class={ "badge " (class.to_string()) } { (text) } }
}

/// The badge with a finding's severity, and its id.
pub(super) fn finding_label(severity: &str, id: &str) -> Markup {
    html! { (badge(severity, severity)) " " span class="id" { (literal(id)) } " " }
}

/// A path, or a path with its lines.
pub(super) fn place(text: &str) -> Markup {
    html! { span class="place" { (literal(text)) } }
}

/// Outside text, set as code.
pub(super) fn inline_code(text: &str) -> Markup {
    html! { code { (literal(text)) } }
}

/// Several pieces, with a separator between each two.
pub(super) fn joined(pieces: impl IntoIterator<Item = Markup>, separator: Markup) -> Markup {
    html! {
        @for (index, piece) in pieces.into_iter().enumerate() {
            @if index > 0 { (separator) }
            (piece)
        }
    }
}

/// Lines that keep their spaces. They are parted by `<br>`, as outside text must not start a line.
pub(super) fn preformatted(lines: impl IntoIterator<Item = Markup>) -> Markup {
    html! { pre { (joined(lines, html! { br; })) } }
}

/// A list of terms and their values. A term without a value is left out.
pub(super) fn definitions(
    terms: impl IntoIterator<Item = (&'static str, Option<Markup>)>,
) -> Markup {
    html! {
        dl {
            @for (term, value) in terms {
                @if let Some(value) = value { dt { (term) } dd { (value) } }
            }
        }
    }
}

/// The first `limit` of some `<li>` elements, and one more that counts the rest.
pub(super) fn first_items(items: impl ExactSizeIterator<Item = Markup>, limit: usize) -> Markup {
    let more = items.len().saturating_sub(limit);
    html! {
        @for item in items.take(limit) { (item) }
        @if more > 0 { li class="muted" { "and " (more) " more" } }
    }
}

/// A plain list of the first `limit` items, if there are any.
pub(super) fn bullets(
    items: impl ExactSizeIterator<Item = Markup>,
    limit: usize,
) -> Option<Markup> {
    if items.len() == 0 {
        return None;
    }
    let items = items.map(|item| html! { li { (item) } });
    Some(html! { ul { (first_items(items, limit)) } })
}

/// A list that is the whole of a section. It is empty if there is no item.
pub(super) fn section_list(items: impl ExactSizeIterator<Item = Markup>) -> Markup {
    let items = items.map(|item| html! { li { (item) } "\n" });
    html! { @if items.len() > 0 { ul class="list" { (first_items(items, MAX_LIST_ITEMS)) } } }
}

/// The content of the Notes section.
pub(super) fn notes(notes: &[Note]) -> Markup {
    section_list(notes.iter().map(note))
}

fn note(note: &Note) -> Markup {
    html! {
        @if let Some(topic) = &note.topic { b { (literal(topic)) } " " }
        (prose(&note.text))
    }
}

/// The remark on the findings past [`MAX_CARDS`], if there are so many. `noun` is what to call one.
pub(super) fn findings_left_out(finding_count: usize, noun: &str) -> Markup {
    html! {
        @if finding_count > MAX_CARDS {
            p {
                (counted(finding_count - MAX_CARDS, noun)) " left out. "
                code { "--format json" } " has all."
            }
        }
    }
}
