//! Marks text as data, in a way that the text cannot undo.

use crate::code::text::digest;

/// Wraps `body` in tags named after its own digest, which it therefore cannot contain.
pub fn fenced(heading: &str, body: &str) -> String {
    let tag = format!("data-{:.10}", digest([heading, body]));
    let line_end = if body.is_empty() || body.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!("<{tag} {heading}>\n{body}{line_end}</{tag}>\n")
}
