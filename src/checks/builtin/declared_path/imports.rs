//! The paths that source code imports.

use super::declaration::{Base, Declaration, Need, folders_above, stem_of};
use crate::checks::engine::ParsedSource;
use crate::code::syntax::{ImportForm, Imports, Language, Role, Spelling};
use crate::code::text::{Text, WordList, folder_of};

/// A longer line was not written by hand.
const LINE_BYTES: usize = 500;

pub(super) fn imports_of(path: &str, text: &Text) -> Option<&'static Imports> {
    let is_component = path.ends_with(".vue") || path.ends_with(".svelte");
    if is_component {
        Language::JavaScript
    } else {
        Language::detect(path, text)?
    }
    .spec()
    .imports
}

/// What looks like an import on these lines. Nothing is parsed until [`is_live`] is asked.
pub(super) fn declared(
    imports: &Imports,
    path: &str,
    text: &Text,
    lines: impl Iterator<Item = u32>,
) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (line, code) in lines
        .map(|it| (it, text.line(it)))
        .filter(|it| it.1.len() < LINE_BYTES)
    {
        for form in imports
            .forms
            .iter()
            .filter(|form| code.contains(form.keyword))
        {
            for (column, keyword) in code.match_indices(form.keyword) {
                let (before, rest) = (&code[..column], &code[column + keyword.len()..]);
                let is_joined = |letter: char| letter.is_alphanumeric() || "_.$@/".contains(letter);
                if !before.ends_with(is_joined) && rest.starts_with([' ', '\t', '(', '"', '\'']) {
                    let site = Site {
                        form,
                        path,
                        text,
                        line,
                        before,
                        rest,
                    };
                    found.extend(
                        site.read()
                            .into_iter()
                            .map(|it| Declaration { column, ..it }),
                    );
                }
            }
        }
    }
    found
}

/// Whether an import is code, and not optional.
pub(super) fn is_live(imports: &Imports, source: &ParsedSource, import: &Declaration) -> bool {
    let (text, line) = (source.text, import.line);
    let is_directive = imports
        .forms
        .iter()
        .any(|form| form.spelling == Spelling::Directive);
    let is_code = match source.role_at(line, import.column) {
        Some(role) => {
            role == if is_directive {
                Role::Comment
            } else {
                Role::Other
            }
        }
        None => !text.line(line).trim_start().starts_with(['/', '*', '<']),
    };
    let says = |line: u32, words: WordList| {
        let code = text.line(line).replace(&import.written, "");
        let mut all = code.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it));
        all.any(|word| words.has(word))
    };

    let mut depth = text.indent(line);
    let mut enclosing = (line.saturating_sub(100)..line).rev().filter(|&above| {
        let code = text.line(above).trim();
        let is_condition = above + 1 == line && code.starts_with("#if");
        let encloses = code.len() > 1 && text.indent(above) < depth;
        depth = if encloses { text.indent(above) } else { depth };
        encloses || is_condition
    });
    let is_optional = says(line, imports.guards)
        || enclosing.any(|above| says(above, imports.guards))
        || (text.indent(line) > 0 && (line..line + 8).any(|below| says(below, imports.rescues)));
    is_code && !is_optional
}

/// A keyword, with the text on either side of it.
struct Site<'a> {
    form: &'a ImportForm,
    path: &'a str,
    text: &'a Text,
    line: u32,
    before: &'a str,
    rest: &'a str,
}

impl Site<'_> {
    fn read(&self) -> Vec<Declaration> {
        let one = match self.form.spelling {
            Spelling::Quoted => quoted(self.rest).and_then(|it| self.beside(it, Need::Sure)),
            Spelling::QuotedWithDot => quoted(self.rest)
                .filter(|it| matches!(it.split('/').next(), Some("." | "..")))
                .and_then(|it| self.beside(it.split('?').next()?, Need::Sure)),
            Spelling::Joined(names) => self.joined(names),
            Spelling::Searched => self.searched(),
            Spelling::Library(folder) => self.library(folder),
            Spelling::Module => self.module(),
            Spelling::Dotted => return self.dotted().unwrap_or_default(),
            Spelling::Directive => {
                let paths = self
                    .rest
                    .split_whitespace()
                    .filter(|_| self.before.trim().is_empty());
                let paths = paths.map(|it| it.trim_matches(['"', '`']).trim_start_matches("all:"));
                return paths.filter_map(|it| self.beside(it, Need::Sure)).collect();
            }
        };
        Vec::from_iter(one)
    }

    fn beside(&self, written: &str, need: Need) -> Option<Declaration> {
        Declaration::new(
            self.line,
            written,
            &[folder_of(self.path)],
            self.form.endings,
            need,
        )
    }

    fn joined(&self, names: &[&str]) -> Option<Declaration> {
        let bare = self.rest.replace([' ', '\t', '(', ')', '"', '\''], "");
        let path = names
            .iter()
            .find_map(|name| bare.strip_prefix(name))?
            .strip_prefix('/')?;
        let written = path.split([';', '|', '&', '#']).next()?;
        // With the quotes gone, a constant joined to the path would pass for part of it.
        let need = if self.form.keyword.starts_with("include") {
            Need::Likely
        } else {
            Need::Sure
        };
        self.beside(written, need)
            .filter(|_| self.rest.contains(written))
    }

    fn searched(&self) -> Option<Declaration> {
        let is_include = self.before.trim() == "#";
        let bare = || {
            self.rest
                .split([' ', '\t', ';'])
                .find(|word| !word.is_empty())
        };
        let written = if is_include {
            self.rest
                .trim_start()
                .strip_prefix('"')?
                .split('"')
                .next()?
        } else {
            bare()
                .filter(|_| self.before.trim().is_empty())?
                .trim_matches(['"', '\''])
        };
        // A bare name may be a system's or a library's.
        let is_own = if is_include {
            written.starts_with('.')
        } else {
            written.contains('/') && written.ends_with("sh")
        };
        let need = if is_own { Need::Likely } else { Need::Unknown };
        Some(self.beside(written, need)?.with_base(Base::Any))
    }

    /// A package that is named after the path's first part is known to own it.
    fn library(&self, library: &str) -> Option<Declaration> {
        let written = quoted(self.rest)?;
        let package = written.split('/').next()?;
        let folders: Vec<_> = folders_above(self.path)
            .map(|it| format!("{it}/{library}"))
            .collect();
        let folders: Vec<_> = folders.iter().map(String::as_str).collect();
        let own = folders
            .iter()
            .map(|it| it.trim_start_matches('/'))
            .find(|folder| {
                let inner = self.path.strip_prefix(&format!("{folder}/{package}"));
                inner.is_some_and(|it| it.starts_with(['/', '.']))
            });
        let Some(own) = own else {
            return Declaration::new(
                self.line,
                written,
                &folders,
                self.form.endings,
                Need::Unknown,
            );
        };
        let root = own.strip_suffix(library)?;
        let mut found =
            Declaration::new(self.line, written, &[own], self.form.endings, Need::Sure)?;
        // A native extension is built into the library from one of these.
        let name = stem_of(written);
        let native = name.trim_end_matches("_ext") == package || name.ends_with("_native");
        found
            .candidates
            .extend([name, written].map(|it| format!("{root}ext/{it}/")));
        found
            .candidates
            .extend(native.then(|| format!("{root}ext/")));
        Some(Declaration {
            provided: Some(format!("{root}{package}.gemspec")),
            ..found
        })
    }

    fn module(&self) -> Option<Declaration> {
        let name = self
            .rest
            .trim_start()
            .split_once(';')?
            .0
            .trim_start_matches("r#");
        let above = (self.line.saturating_sub(8)..self.line)
            .rev()
            .map(|it| self.text.line(it));
        let mut attributes = above.take_while(|it| !it.trim_end().ends_with([';', '}']));
        // Within a block or with a `path`, the file lies elsewhere.
        if !(self.before.is_empty() || self.before.starts_with("pub"))
            || attributes.any(|it| it.contains("path =") || it.contains("path="))
        {
            return None;
        }
        // Any file can be a crate's root, whose modules lie beside it.
        let folders = [folder_of(self.path), self.path.strip_suffix(".rs")?];
        let is_root = WordList("mod lib main").has(stem_of(self.path));
        let folders = &folders[..if is_root { 1 } else { 2 }];
        Declaration::new(self.line, name, folders, self.form.endings, Need::Sure)
    }

    fn dotted(&self) -> Option<Vec<Declaration>> {
        let (module, names) = self.rest.trim_start().split_once(" import ")?;
        let name = module.strip_prefix('.')?.trim_start_matches('.');
        let up = "../".repeat(module.len() - name.len() - 1);
        if name.is_empty() {
            // Each may be a module, or a name that the package defines.
            let names = names
                .split(',')
                .filter_map(|it| it.trim_matches([' ', '(', ')']).split(' ').next());
            let module = |name| self.beside(&format!("{up}{name}"), Need::Unknown);
            return Some(
                names
                    .filter(|it| !it.is_empty())
                    .filter_map(module)
                    .collect(),
            );
        }
        let is_compiled = name.rsplit('.').next()?.starts_with('_');
        let need = if is_compiled {
            Need::Unknown
        } else {
            Need::Sure
        };
        Some(vec![
            self.beside(&format!("{up}{}", name.replace('.', "/")), need)?,
        ])
    }
}

/// The string that `rest` opens with, unless more is joined to it.
fn quoted(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches([' ', '\t', '(']);
    let quote = rest.chars().next().filter(|it| "\"'".contains(*it))?;
    let (inner, after) = rest[1..].split_once(quote)?;
    (!after.trim_start().starts_with(['+', '.', '%'])).then_some(inner)
}
