//! Searches a tree for an ast-grep pattern. That crate's types stay in this file.
//!
//! Only its matcher is used, so an `ast-grep-ignore` comment silences nothing.

use std::borrow::Cow;
use std::collections::HashSet;

use ast_grep_core::matcher::{PatternBuilder, PatternNode};
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{AstGrep, Language as _, Pattern, PatternError};

use super::languages::Language;
use super::parse::ParsedPart;
use super::tree::SyntaxTree;
use crate::code::text;
use crate::code::text::Lines;

/// The longest pattern. Patterns are built and matched by recursion, which this bounds.
const MAX_BYTES: usize = 500;

/// The deepest tree to search for a pattern that repeats a hole, as `$A == $A` does. The code that
/// fills the hole is compared by recursion too.
const MAX_COMPARED_DEPTH: usize = 300;

/// Code with holes, such as `eval($CODE)` or `print($$$)`.
#[derive(Debug, Clone)]
pub struct CodePattern {
    /// Its reading by each of the language's grammars that accepts it.
    readings: Vec<(PatternGrammar, Pattern)>,
    repeats_a_hole: bool,
}

/// One grammar of a language, in the form that ast-grep needs.
#[derive(Debug, Clone)]
struct PatternGrammar {
    language: Language,
    raw: tree_sitter::Language,
}

impl CodePattern {
    /// Reads a pattern. The error says what is wrong with `code`.
    pub fn new(language: Language, code: &str) -> Result<Self, String> {
        if code.len() > MAX_BYTES {
            return Err(format!("it is longer than {MAX_BYTES} bytes"));
        }
        let spec = language.spec();
        let mut grammars: Vec<_> = ["", "tsx"].map(spec.grammar).into();
        grammars.dedup();
        let mut readings = Vec::new();
        for raw in grammars {
            let grammar = PatternGrammar { language, raw };
            if let Some(pattern) = grammar.read(code) {
                readings.push((grammar, pattern));
            }
        }
        if readings.is_empty() {
            return Err(format!(
                "it is not one expression, statement or item of {}",
                spec.name
            ));
        }
        Ok(Self {
            readings,
            repeats_a_hole: repeats_a_hole(code),
        })
    }

    /// The lines of each match, in file order. `None` if the tree is too deep to search.
    pub fn find(&self, tree: &SyntaxTree) -> Option<Vec<Lines>> {
        let mut found = Vec::new();
        for part in &tree.parts {
            if self.repeats_a_hole && depth_of(part) > MAX_COMPARED_DEPTH {
                return None;
            }
            for (grammar, pattern) in &self.readings {
                if grammar.raw != *part.tree.language() {
                    continue;
                }
                let document = AstGrep::doc(StrDoc {
                    src: part.source.to_string(),
                    lang: grammar.clone(),
                    tree: part.tree.clone(),
                });
                for node in document.root().find_all(pattern) {
                    let first = part.line_of(node.start_pos().line());
                    let last = part.line_of(node.end_pos().line());
                    found.push(Lines::new(first, last));
                }
            }
        }
        Some(found)
    }
}

fn repeats_a_hole(code: &str) -> bool {
    static NAMED_HOLE: text::Pattern = text::Pattern::new(r"\$[A-Z][A-Z0-9_]*");
    let mut seen = HashSet::new();
    NAMED_HOLE
        .find_iter(code)
        .any(|hole| !seen.insert(hole.as_str()))
}

/// The depth of the deepest node.
fn depth_of(part: &ParsedPart<'_>) -> usize {
    let mut deepest = 0;
    part.root().traverse(|_, depth| {
        deepest = depth.max(deepest);
        true
    });
    deepest
}

impl PatternGrammar {
    /// Reads a pattern. Many grammars take an expression or a statement only in its place, so it
    /// is tried between each of a few pairs of texts.
    fn read(&self, code: &str) -> Option<Pattern> {
        let places: &[(&str, &str)] = match self.language {
            Language::Go => &[("func f() {\n", "\n}"), ("", "\n")],
            Language::Php => &[("<?php ", ""), ("<?php ", ";"), ("<?php class C { ", " }")],
            Language::C | Language::Cpp => &[("void f() { ", "; }"), ("", "")],
            Language::Java | Language::CSharp => &[
                ("class C { void f() { ", "; } }"),
                ("class C { ", " }"),
                ("", ""),
            ],
            Language::Rust => &[("fn f() { ", " }"), ("fn f() { ", "; }"), ("", "")],
            _ => &[("", "")],
        };
        let code = self.pre_process_pattern(code.trim());
        places
            .iter()
            .find_map(|(before, after)| self.read_between(before, &code, after))
    }

    /// Reads `code` in one place. `None` unless it is exactly one node there, and more than a hole.
    fn read_between(&self, before: &str, code: &str, after: &str) -> Option<Pattern> {
        let document = StrDoc::try_new(&format!("{before}{code}{after}"), self.clone()).ok()?;
        let has_errors = document.tree.root_node().has_error();
        let document = AstGrep::doc(document);
        let root = document.root();

        let span = before.len()..before.len() + code.len();
        let innermost = root
            .dfs()
            .skip(1)
            .filter(|node| node.range() == span)
            .last()?;
        let pattern = Pattern::from(innermost);
        if matches!(pattern.node, PatternNode::MetaVar { .. }) || pattern.has_error() {
            return None;
        }
        // A hole may stand where the grammar allows no name, as in `class $A { $$$ }`.
        let mut errors = root
            .dfs()
            .filter(|node| node.is_error() || node.is_missing());
        if has_errors && !errors.all(|node| self.is_hole(&node.text())) {
            return None;
        }
        Some(pattern)
    }

    fn is_hole(&self, text: &str) -> bool {
        text.starts_with(self.expando_char()) && !text.contains([' ', '('])
    }
}

impl ast_grep_core::Language for PatternGrammar {
    /// A letter that stands in for `$` where a name cannot start with that.
    fn expando_char(&self) -> char {
        match self.language {
            Language::JavaScript | Language::TypeScript | Language::Java | Language::Shell => '$',
            Language::C | Language::Cpp => '\u{10000}',
            _ => 'µ',
        }
    }

    fn pre_process_pattern<'q>(&self, code: &'q str) -> Cow<'q, str> {
        static HOLE: text::Pattern = text::Pattern::new(r"\$\$\$|\$\$?[A-Z_]");
        let letter = self.expando_char().to_string();
        HOLE.replace_all(code, |hole: &regex::Captures| hole[0].replace('$', &letter))
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.raw.id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.raw.field_id_for_name(field).map(Into::into)
    }

    fn build_pattern(&self, builder: &PatternBuilder) -> Result<Pattern, PatternError> {
        builder.build(|code| StrDoc::try_new(code, self.clone()))
    }
}

impl LanguageExt for PatternGrammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        self.raw.clone()
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::text::Text;

    fn first_lines(path: &str, pattern: &str, code: &str) -> Vec<u32> {
        let text = Text::new(code);
        let language = Language::detect(path, &text).unwrap();
        let pattern =
            CodePattern::new(language, pattern).unwrap_or_else(|why| panic!("{path}: {why}"));
        let found = pattern.find(&SyntaxTree::parse(language, path, &text).unwrap());
        found.unwrap().iter().map(|lines| lines.first).collect()
    }

    #[test]
    fn a_pattern_finds_code_and_not_comments_in_every_language() {
        for (path, pattern, code) in [
            (
                "a.py",
                "run($$$)",
                "# run(1)\nx = run(1, 2)  # ast-grep-ignore\n",
            ),
            ("a.js", "run($A)", "// run(1)\nx = run(1); run(1, 2);\n"),
            (
                "a.js",
                "class $A { $$$ }",
                "// class A {}\nclass A { f() {} }\n",
            ),
            ("a.ts", "$A as any", "// a as any\nlet x = a as any;\n"),
            ("a.tsx", "run($A)", "// run(1)\nlet x = <b>{run(1)}</b>;\n"),
            (
                "a.go",
                "fmt.Println($A)",
                "package a // fmt.Println(1)\nfunc f() { fmt.Println(1) }\n",
            ),
            (
                "a.rs",
                "$A.unwrap()",
                "// a.unwrap()\nfn f() { let b = a.unwrap(); }\n",
            ),
            (
                "A.java",
                "System.exit($A)",
                "// System.exit(1)\nclass A { void f() { System.exit(1); } }\n",
            ),
            (
                "a.c",
                "gets($A)",
                "// gets(a)\nvoid f() { if (gets(a)) {} }\n",
            ),
            (
                "a.cpp",
                "run($$$)",
                "// run(a)\nvoid f() { int x = run(a, b); }\n",
            ),
            (
                "a.cs",
                "Thread.Sleep($A)",
                "// Thread.Sleep(1)\nclass A { void F() { Thread.Sleep(1); } }\n",
            ),
            ("a.rb", "eval($A)", "# eval(a)\nx = eval(a)\n"),
            ("a.php", "run($A)", "<?php // run($a)\n$x = run($a);\n"),
            ("a.sh", "rm -rf $A", "# rm -rf a\nrm -rf a\n"),
        ] {
            assert_eq!(first_lines(path, pattern, code), [2], "{path}: {pattern}");
        }
    }

    #[test]
    fn what_is_not_one_piece_of_code_is_refused() {
        for code in ["", "run(", "$A", "$$$", "a = 1; b = 2", &"(".repeat(10_000)] {
            assert!(CodePattern::new(Language::Python, code).is_err(), "{code}");
        }
    }

    #[test]
    fn deep_code_is_searched() {
        let code = format!("{}1{}\n", "run(".repeat(10_000), ")".repeat(10_000));
        assert_eq!(first_lines("a.js", "run(1)", &code), [1]);
        assert_eq!(
            first_lines("a.js", "$A == $A", "a == b;\nf(a) == f(a);"),
            [2]
        );

        let text = Text::new(format!("{} == {code}", code.trim_end()));
        let tree = SyntaxTree::parse(Language::JavaScript, "a.js", &text).unwrap();
        assert_eq!(
            CodePattern::new(Language::JavaScript, "$A == $A")
                .unwrap()
                .find(&tree),
            None
        );
    }
}
