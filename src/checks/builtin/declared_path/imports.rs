//! Reads the paths that source code imports.
//!
//! Imports are found as text, which is cheap. A file is parsed only once one of them turns out to
//! be missing, to see whether it is real code.

use super::declaration::{Declaration, IfMissing, StartFolder, folders_above, stem_of};
use crate::code::syntax::{ImportForm, Imports, Language, Spelling};
use crate::code::text::{Text, folder_of};

/// A line of this many bytes or more was not written by hand.
const MAX_LINE_BYTES: usize = 500;
/// How many lines above a Rust `mod` are searched for its attributes.
const MAX_ATTRIBUTE_LINES: u32 = 8;

/// How the file's language writes imports, or `None` if its imports name no files.
pub(super) fn syntax_of(path: &str, text: &Text) -> Option<&'static Imports> {
    let is_component = path.ends_with(".vue") || path.ends_with(".svelte");
    let language = if is_component {
        Language::JavaScript
    } else {
        Language::detect(path, text)?
    };
    language.spec().imports
}

/// What looks like an import on these `lines` of the file at `path`.
pub(super) fn on_lines(
    syntax: &Imports,
    path: &str,
    text: &Text,
    lines: impl Iterator<Item = u32>,
) -> Vec<Declaration> {
    let mut found = Vec::new();
    for line in lines {
        let code = text.line(line);
        if code.len() >= MAX_LINE_BYTES {
            continue;
        }
        for form in syntax
            .forms
            .iter()
            .filter(|form| code.contains(form.keyword))
        {
            for (column, keyword) in code.match_indices(form.keyword) {
                let import = ImportKeyword {
                    form,
                    path,
                    text,
                    line,
                    before: &code[..column],
                    after: &code[column + keyword.len()..],
                };
                for declaration in import.declarations() {
                    found.push(Declaration {
                        column,
                        ..declaration
                    });
                }
            }
        }
    }
    found
}

/// One occurrence of an import's keyword, with the text of its line on either side of it.
struct ImportKeyword<'a> {
    form: &'a ImportForm,
    /// The path of the importing file.
    path: &'a str,
    text: &'a Text,
    line: u32,
    before: &'a str,
    after: &'a str,
}

impl ImportKeyword<'_> {
    fn declarations(&self) -> Vec<Declaration> {
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_.$@/".contains(letter);
        if self.before.ends_with(is_in_name) || !self.after.starts_with([' ', '\t', '(', '"', '\''])
        {
            return Vec::new();
        }
        let one = match self.form.spelling {
            Spelling::Quoted => self.quoted(),
            Spelling::QuotedWithDot => self.quoted_with_dot(),
            Spelling::Joined(folder_names) => self.joined_to(folder_names),
            Spelling::Searched => self.searched(),
            Spelling::Library(folder) => self.in_library(folder),
            Spelling::Module => self.rust_module(),
            Spelling::Dotted => return self.python_modules(),
            Spelling::Directive => return self.directive_paths(),
        };
        one.into_iter().collect()
    }

    /// A path that starts from one of `folders`.
    fn within(
        &self,
        folders: &[&str],
        written: &str,
        if_missing: IfMissing,
    ) -> Option<Declaration> {
        Declaration::new(self.line, written, folders, self.form.endings, if_missing)
    }

    /// A path that starts from the importing file's folder.
    fn beside(&self, written: &str, if_missing: IfMissing) -> Option<Declaration> {
        self.within(&[folder_of(self.path)], written, if_missing)
    }

    /// Reads an import such as `require_relative "a"`.
    fn quoted(&self) -> Option<Declaration> {
        self.beside(leading_string(self.after)?, IfMissing::Fails)
    }

    /// Reads an import such as `from "./a"`. Without the dot it would name a package.
    fn quoted_with_dot(&self) -> Option<Declaration> {
        let written = leading_string(self.after)?;
        if !matches!(written.split('/').next(), Some("." | "..")) {
            return None;
        }
        let without_query = written.split('?').next()?;
        self.beside(without_query, IfMissing::Fails)
    }

    /// Reads an import such as `require __DIR__ . "/a.php"`.
    fn joined_to(&self, folder_names: &[&str]) -> Option<Declaration> {
        let bare = self.after.replace([' ', '\t', '(', ')', '"', '\''], "");
        let path = folder_names
            .iter()
            .find_map(|name| bare.strip_prefix(name))?
            .strip_prefix('/')?;
        let written = path.split([';', '|', '&', '#']).next()?;
        // With the quotes gone, a constant joined to the path would pass for part of it.
        if !self.after.contains(written) {
            return None;
        }
        // PHP's `include` only warns.
        let if_missing = if self.form.keyword.starts_with("include") {
            IfMissing::MayFail
        } else {
            IfMissing::Fails
        };
        self.beside(written, if_missing)
    }

    /// Reads C's `#include "a.h"` or a shell's `source lib/a.sh`.
    fn searched(&self) -> Option<Declaration> {
        // A bare name may be a system's or a library's file, and not the project's own.
        let (written, is_own) = match self.before.trim() {
            "#" => {
                let written = self
                    .after
                    .trim_start()
                    .strip_prefix('"')?
                    .split('"')
                    .next()?;
                (written, written.starts_with('.'))
            }
            "" => {
                let word = self
                    .after
                    .split([' ', '\t', ';'])
                    .find(|word| !word.is_empty())?;
                let written = word.trim_matches(['"', '\'']);
                (written, written.contains('/') && written.ends_with("sh"))
            }
            _ => return None,
        };
        let if_missing = if is_own {
            IfMissing::MayFail
        } else {
            IfMissing::Unknown
        };
        Some(
            self.beside(written, if_missing)?
                .with_start(StartFolder::Any),
        )
    }

    /// Reads Ruby's `require "gem/a"`, which starts from a gem's folder called `library`.
    fn in_library(&self, library: &str) -> Option<Declaration> {
        let written = leading_string(self.after)?;
        let gem = written.split('/').next()?;
        let libraries: Vec<String> = folders_above(self.path)
            .map(|folder| format!("{folder}/{library}"))
            .collect();
        let libraries: Vec<&str> = libraries.iter().map(String::as_str).collect();

        // The path is known to be the project's only if the importing file is in that same gem.
        let own_library = libraries
            .iter()
            .map(|folder| folder.trim_start_matches('/'))
            .find(|folder| {
                let rest = self.path.strip_prefix(&format!("{folder}/{gem}"));
                rest.is_some_and(|rest| rest.starts_with(['/', '.']))
            });
        let Some(own_library) = own_library else {
            return self.within(&libraries, written, IfMissing::Unknown);
        };
        let root = own_library.strip_suffix(library)?;
        let mut found = self.within(&[own_library], written, IfMissing::Fails)?;
        found.only_with = Some(format!("{root}{gem}.gemspec"));

        // A native extension is built into the library from one of these.
        let name = stem_of(written);
        found.candidates.push(format!("{root}ext/{name}/"));
        found.candidates.push(format!("{root}ext/{written}/"));
        if name.trim_end_matches("_ext") == gem || name.ends_with("_native") {
            found.candidates.push(format!("{root}ext/"));
        }
        Some(found)
    }

    /// Reads Rust's `mod a;`.
    fn rust_module(&self) -> Option<Declaration> {
        let (name, _) = self.after.trim_start().split_once(';')?;
        let name = name.trim_start_matches("r#");
        // Within a block or with a `path` attribute, the file lies elsewhere.
        let is_at_top = self.before.is_empty() || self.before.starts_with("pub");
        let has_path = (self.line.saturating_sub(MAX_ATTRIBUTE_LINES)..self.line)
            .rev()
            .map(|above| self.text.line(above))
            .take_while(|code| !code.trim_end().ends_with([';', '}']))
            .any(|code| code.contains("path =") || code.contains("path="));
        if !is_at_top || has_path {
            return None;
        }
        let own_folder = self.path.strip_suffix(".rs")?;
        if matches!(stem_of(self.path), "mod" | "lib" | "main") {
            return self.beside(name, IfMissing::Fails);
        }
        // Any file can be a crate's root, whose modules lie beside it.
        self.within(&[folder_of(self.path), own_folder], name, IfMissing::Fails)
    }

    /// Reads Python's `from .a import b` and `from . import a, b`.
    fn python_modules(&self) -> Vec<Declaration> {
        let Some((module, names)) = self.after.trim_start().split_once(" import ") else {
            return Vec::new();
        };
        let name = module.trim_start_matches('.');
        let dots = module.len() - name.len();
        if dots == 0 {
            return Vec::new();
        }
        let up = "../".repeat(dots - 1);
        if name.is_empty() {
            // Each may be a module, or a name that the package defines.
            return names
                .split(',')
                .filter_map(|item| item.trim_matches([' ', '(', ')']).split(' ').next())
                .filter(|name| !name.is_empty())
                .filter_map(|name| self.beside(&format!("{up}{name}"), IfMissing::Unknown))
                .collect();
        }
        // A module such as `_speedups` is often compiled.
        let is_private = name
            .rsplit('.')
            .next()
            .is_some_and(|last| last.starts_with('_'));
        let if_missing = if is_private {
            IfMissing::Unknown
        } else {
            IfMissing::Fails
        };
        let written = format!("{up}{}", name.replace('.', "/"));
        self.beside(&written, if_missing).into_iter().collect()
    }

    /// Reads Go's `//go:embed a b`.
    fn directive_paths(&self) -> Vec<Declaration> {
        if !self.before.trim().is_empty() {
            return Vec::new();
        }
        self.after
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '`']).trim_start_matches("all:"))
            .filter_map(|written| self.beside(written, IfMissing::Fails))
            .collect()
    }
}

/// The contents of the string that `code` opens with, unless more is joined to it.
fn leading_string(code: &str) -> Option<&str> {
    let code = code.trim_start_matches([' ', '\t', '(']);
    let quote = code
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))?;
    let (contents, rest) = code[1..].split_once(quote)?;
    if rest.trim_start().starts_with(['+', '.', '%']) {
        return None;
    }
    Some(contents)
}
