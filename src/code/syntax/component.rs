//! Vue and Svelte components, whose `<script>` blocks are JavaScript or TypeScript.
//!
//! Only the scripts are parsed. The markup, with the expressions in it, is not.

use std::ops::Range;

use super::languages::Language;
use crate::code::text::{Pattern, Text, WordList, extension_of};

/// The script blocks of one component.
#[derive(Debug)]
pub struct Scripts {
    /// What a file of this code would end in: `js`, `ts` or `tsx`.
    pub extension: &'static str,
    /// The bytes between each pair of tags.
    blocks: Vec<Range<usize>>,
}

impl Scripts {
    /// Finds a component's scripts. `None` for any other file, for a patch's bare hunks, and for a
    /// component with no script or with one in another language.
    pub fn parse(path: &str, text: &Text) -> Option<Self> {
        // A tag that does not open its line is part of the markup, or of a string in it.
        static BLOCK: Pattern = Pattern::new(concat!(
            r"(?ms)<!--.*?-->|(?:^[ \t]*|</template>\s*)",
            r#"<script(\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>(.*?)</script\s*>"#,
        ));
        static DIALECT: Pattern = Pattern::new(r#"\s(?:lang|type)\s*=\s*["']?([\w/+-]+)"#);
        const EXTENSIONS: WordList = WordList("vue svelte");
        if !EXTENSIONS.has_any_case(extension_of(path)) || !text.is_whole() {
            return None;
        }
        let mut scripts = Self {
            extension: "js",
            blocks: Vec::new(),
        };
        for found in BLOCK.captures_iter(text.as_str()) {
            let Some(code) = found.get(2) else { continue };
            let attributes = found.get(1).map_or("", |group| group.as_str());
            if attributes.ends_with('/') {
                return None;
            }
            let declared = DIALECT.captures(attributes).and_then(|found| found.get(1));
            match declared.map_or("js", |group| group.as_str()) {
                "js" | "jsx" | "javascript" | "module" | "text/javascript" => {}
                "ts" | "typescript" | "text/typescript" => scripts.extension = "ts",
                "tsx" => scripts.extension = "tsx",
                data if data.contains("json") => continue,
                _ => return None,
            }
            scripts.blocks.push(code.range());
        }
        if scripts.blocks.is_empty() {
            None
        } else {
            Some(scripts)
        }
    }

    /// The language that the scripts are parsed as.
    pub fn language(&self) -> Language {
        if self.extension == "js" {
            Language::JavaScript
        } else {
            Language::TypeScript
        }
    }

    /// Whether a byte of the file lies in a script.
    pub fn contains(&self, offset: usize) -> bool {
        let next = self.blocks.partition_point(|block| block.end <= offset);
        self.blocks
            .get(next)
            .is_some_and(|block| block.start <= offset)
    }

    /// The file with spaces for all else, so that each script keeps its lines and columns.
    pub(super) fn code(&self, text: &Text) -> String {
        let mut code = String::new();
        for block in &self.blocks {
            let markup = &text.as_str()[code.len()..block.start];
            code.extend(
                markup
                    .bytes()
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
            code.push_str(&text.as_str()[block.clone()]);
        }
        code
    }
}

impl Language {
    /// The language in which the code checks read a file: its own, or that of its scripts.
    pub fn of_code(path: &str, text: &Text) -> Option<Self> {
        Self::detect(path, text).or_else(|| Some(Scripts::parse(path, text)?.language()))
    }
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;

    fn code(text: &str) -> Option<(&'static str, String)> {
        let text = Text::new(text);
        let scripts = Scripts::parse("a.vue", &text)?;
        Some((
            scripts.extension,
            scripts.code(&text).split_whitespace().collect(),
        ))
    }

    #[test]
    fn only_the_components_own_scripts_are_code() {
        let two =
            "<script>a;</script>\n<script setup lang=\"ts\" generic=\"T extends A<B>\">b;</script>";
        assert_eq!(code(two), Some(("ts", "a;b;".into())));
        let others = "<!--\n<script>a</script>\n-->\n{@html `<script>b</script>`}\n\
            <script type=\"application/ld+json\">{}</script>\n<script>c</script>";
        assert_eq!(code(others), Some(("js", "c".into())));
        assert_eq!(code("<script lang=\"coffee\">a = -> 1</script>"), None);
        assert_eq!(code("<template><p/></template>"), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn code_stays_where_it_was(text in "(<script>|</script>|<!--|-->|\n|é|a| |\"){0,20}") {
            let text = Text::new(text);
            if let Some(scripts) = Scripts::parse("a.svelte", &text) {
                for (at, byte) in scripts.code(&text).bytes().enumerate() {
                    let original = text.as_str().as_bytes()[at];
                    let is_kept = scripts.contains(at) || original == b'\n';
                    prop_assert_eq!(byte, if is_kept { original } else { b' ' });
                }
            }
        }
    }
}
