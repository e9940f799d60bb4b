//! Escapes text from a change or a model, so that Markdown shows it as plain text.

use super::escape::{printable, visible};

/// Escapes prose for one line of Markdown. Code spans stay, and nothing else can format, link,
/// embed or mention.
pub fn markdown(text: &str) -> String {
    prose_and_code(text, plain_markdown, code)
}

/// Makes text into one line, and escapes its code spans with `code` and the rest with `prose`.
pub fn prose_and_code(text: &str, prose: fn(&str) -> String, code: fn(&str) -> String) -> String {
    let text = printable(text);
    let has_unpaired_backtick = !text.matches('`').count().is_multiple_of(2);
    if has_unpaired_backtick || text.contains("``") {
        return prose(&text);
    }
    let mut escaped = String::with_capacity(text.len());
    for (index, part) in text.split('`').enumerate() {
        let escape = if index % 2 == 0 { prose } else { code };
        escaped.push_str(&escape(part));
    }
    escaped
}

/// Puts text in a Markdown code span that it cannot close.
pub fn code(text: &str) -> String {
    let text = visible(text);
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let needs_padding = text.is_empty() || text.starts_with('`') || text.ends_with('`');
    let pad = if needs_padding { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// Puts text in a fenced Markdown block that it cannot close.
pub fn code_block(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// Escapes all markup, code spans included, in text that is already printable.
pub fn plain_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    let mut previous = ' ';
    while let Some(character) = characters.next() {
        let before_word = characters.peek().is_some_and(|next| next.is_alphanumeric());
        match character {
            '_' if previous.is_alphanumeric() && before_word => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => {
                escaped.extend(['\\', character])
            }
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            // A zero-width space keeps a forge from notifying the user of that name.
            '@' if before_word || characters.peek() == Some(&'_') => escaped.push_str("@&#8203;"),
            other => escaped.push(other),
        }
        previous = character;
    }
    escaped
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(
            markdown("![x](u) <img> @bob\n# `a<b` snake_case _x_"),
            r"!\[x\](u) &lt;img&gt; @&#8203;bob \# `a<b` snake_case \_x\_"
        );
        assert_eq!(markdown("one ` tick <b>"), r"one \` tick &lt;b&gt;");
        assert_eq!(code("a`b"), "``a`b``");
    }
}
