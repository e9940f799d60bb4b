//! Finds code that parsed before the change, and does not parse after it.
//!
//! A grammar can be wrong: it may lag behind its language, or be given a template. So a parse error
//! is reported only where it proves that the code is wrong.

use regex::Regex;

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::{Lines, Side};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::Language::{
    CSharp, Go, Java, JavaScript, Php, Python, Ruby, Rust, TypeScript,
};
use crate::code::syntax::{Language, ParseErrorTrust, SyntaxTree, is_test_path};
use crate::code::text::{Pattern, Text, WordList, file_name};

/// The `syntax-error` check.
pub static CHECK: Check = Check {
    id: "syntax-error",
    summary: "Code that the change stops from parsing",
    gate: None,
    category: Category::Bug,
    page: ManualPage {
        finds: "The first parse error in a new file, or in one that parsed before the change. In \
                TypeScript, JSX, Rust, C# and PHP, whose grammars lag behind the language, only a \
                plain one: an unpaired bracket, a missing semicolon or a missing value.",
        matters: "The file cannot be built or loaded, and where nothing compiles it, that shows \
                  first in production.",
        example: "```python\ndef total(items:\n    return sum(items)\n```\n\nClose the bracket.",
        quiet: "A file that did not parse before; recent syntax that a grammar is known to lack; \
                one that names no encoding, and parses in another than was guessed; \
                templates, Flow-typed JavaScript and test data; a patch's bare hunks; and C, C++ \
                and shell, where a macro or a dialect can make anything valid. Such a file is \
                still disclosed as partly checked.",
    },
    files: FileFilter::Authored,
    method: Method::Code {
        languages: &[
            Python, JavaScript, TypeScript, Go, Rust, Java, CSharp, Ruby, Php,
        ],
        scan,
    },
};

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let Some(line) = line_of_sure_error(source) else {
        return Vec::new();
    };
    if was_broken_before(source) {
        return Vec::new();
    }
    let message = HitMessage {
        title: "Syntax error".into(),
        impact: "The file no longer parses, so it cannot be built or loaded.",
        fix: "Correct the syntax at or just before this line.",
    };
    let code = source.text.line(line);
    vec![Hit::in_text(
        Lines::one(line),
        code,
        Severity::High,
        message,
    )]
}

/// Whether the base has the file in the same language, and it did not parse there either.
fn was_broken_before(source: &ParsedSource) -> bool {
    let Some(old) = ParsedSource::new(source.file, Side::Base) else {
        return false;
    };
    old.language == source.language && old.tree().is_none_or(SyntaxTree::is_damaged)
}

/// The line of the first parse error, if that error is surely the code's fault.
fn line_of_sure_error(source: &ParsedSource) -> Option<u32> {
    let tree = source.tree()?;
    if !tree.is_damaged() || !source.text.is_whole() {
        return None;
    }
    let language = source.language?;
    let error = tree.innermost_error()?;
    if !can_trust_grammar(source, language, tree, error)
        || !is_plain_code(source.text, language)
        || is_sample(source.path)
        || may_be_misread(source, language)
    {
        return None;
    }
    // An error can swallow much sound code; the edit within it is the likelier cause.
    let line = match source.changed_runs().find(|run| run.overlaps(error)) {
        Some(edit) => edit.first.max(error.first),
        None => error.first,
    };
    Some(line.min(source.text.line_count()))
}

/// Whether the grammar is right about the `error`, and not just behind its language.
fn can_trust_grammar(
    source: &ParsedSource,
    language: Language,
    tree: &SyntaxTree,
    error: Lines,
) -> bool {
    static BLUNDER: Pattern = Pattern::new(r#"^[^"'`]*(?: = ?;| = = |[(,] ?, )"#);
    let spec = language.spec();
    if spec.trust == ParseErrorTrust::Never {
        return false;
    }
    let unknown_syntax = spec
        .grammar_gaps
        .and_then(|pattern| Regex::new(pattern).ok());
    let near_error = source.text.slice(error.widened(1));
    if unknown_syntax.is_some_and(|syntax| syntax.is_match(near_error)) {
        return tree.is_unbalanced();
    }
    // The grammars stumble over valid JSX, such as an attribute named `in`.
    let text = source.text.as_str();
    let has_jsx = language == JavaScript && (text.contains("</") || text.contains("/>"));
    if spec.trust == ParseErrorTrust::Always && !has_jsx {
        return true;
    }
    tree.is_unbalanced()
        || tree.lacks_only_semicolons()
        || BLUNDER.is_match(source.text.line(error.first))
}

/// Whether the text has no sign of a template, of another dialect or of a merge conflict, which has
/// a check of its own.
fn is_plain_code(text: &Text, language: Language) -> bool {
    static NOT_PLAIN: Pattern = Pattern::new(
        r"(?m)^(<{7}|>{7}|---$|%[%a-z]|#if)|\x00|<%|\{%|\{\{ ?[a-z_.]+ ?\}\}|<\?=|@flow|^(import|export) type\b",
    );
    // `import type` is Flow in JavaScript, but is plain TypeScript.
    NOT_PLAIN
        .find_iter(text.as_str())
        .all(|sign| language == TypeScript && sign.as_str().ends_with(" type"))
}

/// Whether the error may come of how the bytes were decoded. In Shift-JIS and GBK the second byte
/// of a character can be that of a backslash or a bracket, and a short file is easily misjudged.
fn may_be_misread(source: &ParsedSource, language: Language) -> bool {
    let parses = |text: &Text| {
        SyntaxTree::parse_body(language, source.path, text).is_some_and(|tree| !tree.is_damaged())
    };
    source.text.is_lossy() || source.text.other_readings().iter().any(parses)
}

/// Whether the file is a template, or data for a test, which is often wrong on purpose. A file that
/// is itself named as a test is neither.
fn is_sample(path: &str) -> bool {
    const TEMPLATES: WordList = WordList("template templates tpl skeleton stubs snippets *{{*");
    let is_template = path
        .split(['/', '.'])
        .any(|part| TEMPLATES.has_any_case(part));
    let is_test_data = is_test_path(path) && !is_test_path(file_name(path));
    is_template || is_test_data
}

#[cfg(test)]
mod tests {
    use crate::checks::fixtures::lines_found;

    #[test]
    fn only_an_error_that_the_change_brings_in_counts() {
        let (sound, broken) = ("func a() {\n\tb()\n}\n", "func a() {\n\tb(\n}\n");
        assert_eq!(lines_found("a.go", sound, broken).len(), 1);
        assert_eq!(lines_found("a.go", sound, "func a() {\n\tb()\n").len(), 1);
        assert_eq!(lines_found("a.ts", "", "const a: number = ;\n"), [1]);
        assert_eq!(
            lines_found("a.rs", "", "fn a() {\n    let b = 1\n    let c = 2;\n}\n"),
            [2]
        );
        assert!(lines_found("a.go", broken, &format!("{broken}func (\n")).is_empty());
    }

    #[test]
    fn what_is_not_plain_code_is_left_alone() {
        for (path, code) in [
            ("testdata/bad.py", "def (:\n"),
            ("templates/app.py", "def (:\n"),
            ("app.py", "{% if x %}\nimport a\n{% endif %}\n"),
            ("a.js", "// @flow\nfunction a(b: number): ?string {}\n"),
            ("a.ts", "let a = some future syntax();\n"),
            (
                "a.jsx",
                "const a = <Fade in={open}><b href=\"?a=1&b\" /></Fade>;\n",
            ),
            ("a.c", "BEGIN a(\n"),
        ] {
            assert!(lines_found(path, "", code).is_empty(), "{path}");
        }
    }

    #[test]
    fn valid_code_that_a_grammar_lacks_does_not_block() {
        for (path, code) in [
            ("a.py", "def f[T = int](a: T):\n    return a\n"),
            (
                "a.py",
                "class A[\n    S,\n    T: (a, b) = int,\n]:\n    pass\n",
            ),
            ("a.py", "type A[T = int] = list[T]\n"),
            ("a.py", "lazy from a import b\n"),
            ("a.py", "a = {**b for b in c}\n"),
            ("a.py", "def f():\n    return *[1], *(2,)\n"),
            ("a.go", "package a\n\nvar p = new(int64(3))\n"),
            ("a.go", "package a\n\nfunc (a A) M[T any](t T) {}\n"),
            ("A.java", "import module java.base;\nclass A {}\n"),
            (
                "A.java",
                "class A {\n  A() {\n    int x = 1;\n    f();\n    this(x);\n  }\n}\n",
            ),
            (
                "A.java",
                "class A {\n  void f(String @Nullable ... a) {}\n}\n",
            ),
            (
                "A.java",
                "class A {\n  boolean b = o instanceof Shape.Circle(var r);\n}\n",
            ),
            (
                "A.java",
                "class A {\n  int n = switch (o) {\n    case B _, C _ -> 1;\n  };\n}\n",
            ),
            (
                "A.java",
                "class A {\n  int n = switch (o) {\n    case final B b -> 1;\n  };\n}\n",
            ),
            ("a.js", "export { a } from 'a' with { type: 'json' };\n"),
            ("a.js", "import a from 'a' assert { type: 'json' };\n"),
            ("a.js", "import defer * as a from 'a';\n"),
            ("a.js", "class A {\n  accessor b = 1;\n}\n"),
            ("a.js", "export {\n  remove as delete,\n  b,\n};\n"),
            ("a.js", "import { if as when } from 'a';\n"),
            ("a.rb", "def f(a) = raise ArgumentError, 'a'\n"),
            ("a.php", "<?php\n(void) f();\n"),
        ] {
            assert!(lines_found(path, "", code).is_empty(), "{code}");
        }
    }

    #[test]
    fn such_code_hides_no_blunder_beside_it_and_no_error_elsewhere() {
        assert_eq!(
            lines_found("a.go", "", "package a\n\nvar p = f(new(A)\n").len(),
            1
        );
        assert_eq!(
            lines_found("a.go", "", "package a\nvar p = new(A)\n\n\nvar q := 1\n"),
            [5]
        );
    }
}
