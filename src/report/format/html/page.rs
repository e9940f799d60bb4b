//! The frame of a page: its head, its header, the bar of links, and its sections.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::markup::literal;
use super::parts::is_empty;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// What a page shows.
pub(super) struct ReportPage {
    /// The title of the browser's tab, as plain text.
    pub title: String,
    pub header: Markup,
    /// The controls beside the links to the sections.
    pub filters: Markup,
    /// The heading and the content of each section. An empty section is left out.
    pub sections: Vec<(&'static str, Markup)>,
}

impl ReportPage {
    /// The whole document.
    pub fn render(mut self) -> String {
        self.sections.retain(|(_, content)| !is_empty(content));
        let document = html! {
            (PreEscaped("<!doctype html>\n<html lang=en>"))
            head {
                (self.metadata())
                style { (PreEscaped(STYLE)) }
            }
            "\n"
            body {
                (self.body())
                script { (PreEscaped(SCRIPT)) }
            }
            (PreEscaped("</html>\n"))
        };
        document.into_string()
    }

    fn metadata(&self) -> Markup {
        html! {
            meta charset="utf-8"; "\n"
            meta http-equiv="Content-Security-Policy" content=(security_policy()); "\n"
            meta name="viewport" content="width=device-width, initial-scale=1"; "\n"
            title { (literal(&self.title)) " · Proofmark" } "\n"
        }
    }

    fn body(&self) -> Markup {
        html! {
            (self.header) "\n"
            div class="bar" {
                nav aria-label="Sections" {
                    @for (heading, _) in &self.sections {
                        a href={ "#" (section_id(heading)) } { (heading) }
                    }
                }
                (self.filters)
            }
            "\n"
            main {
                @for (heading, content) in &self.sections {
                    section id=(section_id(heading)) { h2 { (heading) } "\n" (content) } "\n"
                }
            }
            "\n"
        }
    }
}

fn section_id(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-")
}

/// Allows the page's own style sheet and script, and nothing else.
fn security_policy() -> String {
    format!(
        "default-src 'none'; style-src '{}'; script-src '{}'; base-uri 'none'; form-action 'none'",
        policy_hash(STYLE),
        policy_hash(SCRIPT)
    )
}

fn policy_hash(source: &str) -> String {
    // A browser hashes the text with its line ends normalised, however the source was checked out.
    let hash = Sha256::digest(source.replace("\r\n", "\n"));
    format!("sha256-{}", BASE64_STANDARD.encode(hash))
}
