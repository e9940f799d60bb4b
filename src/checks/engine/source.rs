//! One side of a changed file, parsed when a check first needs it.

use std::cell::OnceCell;
use std::ops::Range;

use super::hit::Hit;
use crate::code::change::{FileChange, FileClass, FileMode, Lines, Side};
use crate::code::markdown::{Fences, Fencing};
use crate::code::syntax::{Language, NodePath, Outline, Role, Scripts, SyntaxTree, is_test_path};
use crate::code::text::{FIXTURE_FOLDERS, Text, WordList, file_name};

/// The text that checks read, with its syntax tree and outline.
#[derive(Debug)]
pub struct ParsedSource<'a> {
    /// The file's path on this side.
    pub path: &'a str,
    pub text: &'a Text,
    pub file: &'a FileChange,
    pub side: Side,
    /// `None` if there is no grammar for the file.
    pub language: Option<Language>,
    /// Where the `<script>` blocks are, if the file is a Vue or Svelte component.
    scripts: Option<Scripts>,
    tree: OnceCell<Option<SyntaxTree<'a>>>,
    outline: OnceCell<Outline>,
    is_test_file: OnceCell<bool>,
}

impl<'a> ParsedSource<'a> {
    /// One side of `file`, or `None` if that side is not a regular text file.
    pub fn new(file: &'a FileChange, side: Side) -> Option<Self> {
        let version = file.version(side)?;
        if version.mode == FileMode::Symlink {
            return None;
        }
        let path = version.path.as_str();
        let text = version.text()?;
        Some(Self {
            path,
            text,
            file,
            side,
            language: Language::of_code(path, text),
            scripts: Scripts::parse(path, text),
            tree: OnceCell::new(),
            outline: OnceCell::new(),
            is_test_file: OnceCell::new(),
        })
    }

    /// Marks all of the file as test code, whatever its path says.
    pub(super) fn into_test_file(self) -> Self {
        Self {
            is_test_file: OnceCell::from(true),
            ..self
        }
    }

    /// The runs of lines that the change adds or, at the base, removes.
    pub fn changed_runs(&self) -> impl Iterator<Item = Lines> {
        self.file.changed_runs(self.side)
    }

    /// Whether the change adds or, at the base, removes any of `lines`.
    pub fn changes(&self, lines: Lines) -> bool {
        self.file.changes(self.side, lines)
    }

    /// Whether an edit lies within `lines`, even one that has no line on this side.
    pub(super) fn touches(&self, lines: Lines) -> bool {
        self.next_edit(lines)
            .is_some_and(|edit| edit.start <= lines.last)
    }

    /// Whether the change may have altered the code on `lines`. It has if it touches them. It may
    /// have if it removes the lines right after them, which can cut a block short.
    pub(super) fn may_affect(&self, lines: Lines) -> bool {
        let Some(edit) = self.next_edit(lines) else {
            return false;
        };
        let cuts_short = edit.is_empty() && edit.start == lines.last + 1;
        edit.start <= lines.last || cuts_short
    }

    /// This side of the first edit that does not end before `lines`.
    fn next_edit(&self, lines: Lines) -> Option<Range<u32>> {
        self.file.runs_from(self.side, lines.first).next()
    }

    /// Whether the change keeps the file's path, and edits only the comments and imports that open
    /// the file.
    pub(super) fn changes_only_preamble(&self) -> bool {
        let Some(language) = self.language else {
            return false;
        };
        let (Some(old), Some(new)) = (self.file.text(Side::Base), self.file.text(Side::Head))
        else {
            return false;
        };
        self.file.old_path().is_none()
            && new.is_whole()
            && language.body_of(old) == language.body_of(new)
    }

    /// Whether the file is documentation, where code is only an example.
    pub fn is_prose(&self) -> bool {
        const PROSE: WordList = WordList("*.md *.mdx *.markdown *.rst *.adoc *.txt");
        const MANIFESTS: WordList =
            WordList("CMakeLists.txt *requirements* constraints* conanfile.txt");
        let name = file_name(self.path);
        let is_manifest = name.ends_with(".txt") && MANIFESTS.has_any_case(name);
        PROSE.has_any_case(name) && !is_manifest
    }

    /// Finds the code fences of documentation. Code has none.
    pub fn fences(&self) -> Fences {
        const MARKDOWN: WordList = WordList("*.md *.mdx *.markdown");
        if MARKDOWN.has_any_case(file_name(self.path)) {
            Fences::new(self.text.as_str())
        } else if self.is_prose() {
            // Outside Markdown, a row of tildes underlines a heading.
            Fences::new(&self.text.as_str().replace('~', "-"))
        } else {
            Fences::default()
        }
    }

    /// Whether a line is in a code fence. A fence that is never closed counts only in a patch,
    /// which may not show its end.
    pub fn is_fenced(&self, fences: &Fences, line: u32) -> bool {
        match fences.at(line) {
            Fencing::Outside => false,
            Fencing::Edge | Fencing::Inside => true,
            Fencing::Unclosed => !self.text.is_whole(),
        }
    }

    /// Whether the byte at `column` of `line` is in a `Comment`, a `String` or `Other` code. `None`
    /// where there is no grammar to ask, as in a component's markup.
    pub fn role_at(&self, line: u32, column: usize) -> Option<Role> {
        let offset = self.text.byte_range(Lines::one(line)).start + column;
        if let Some(scripts) = &self.scripts
            && !scripts.contains(offset)
        {
            return None;
        }
        Some(self.tree()?.role_at(line, column))
    }

    /// The name of the definition that holds `line`, in a file that people wrote.
    pub fn definition_at(&self, line: u32) -> Option<String> {
        if self.file.class != FileClass::Authored {
            return None;
        }
        Some(self.outline()?.enclosing(line)?.name.clone())
    }

    /// Whether `line` is test code: in a test file, or in an inline test.
    pub fn is_test(&self, line: u32) -> bool {
        self.is_test_file() || self.outline().is_some_and(|outline| outline.is_test(line))
    }

    /// Whether all of the file is test code.
    pub fn is_test_file(&self) -> bool {
        *self.is_test_file.get_or_init(|| is_test_path(self.path))
    }

    /// Whether the file is input for tests, which no test runner runs.
    pub fn is_test_data(&self) -> bool {
        FIXTURE_FOLDERS.has_folder_of(self.path)
    }

    /// Parses the file, if that is still to do, leaving out what it can of the untouched code.
    pub(super) fn skim(&self) {
        self.tree.get_or_init(|| {
            let language = self.language?;
            SyntaxTree::skim(language, self.path, self.text, |lines| self.touches(lines))
                .or_else(|| SyntaxTree::parse_body(language, self.path, self.text))
        });
    }

    /// The syntax tree, or `None` if the file has no grammar or is too complex to parse.
    pub fn tree(&self) -> Option<&SyntaxTree<'a>> {
        self.tree
            .get_or_init(|| SyntaxTree::parse_body(self.language?, self.path, self.text))
            .as_ref()
    }

    /// The file's definitions, or `None` if it has no syntax tree.
    pub fn outline(&self) -> Option<&Outline> {
        let tree = self.tree()?;
        let outline = self
            .outline
            .get_or_init(|| Outline::of_tree(tree, self.text));
        Some(outline)
    }

    /// Calls `visit` on each node that the change touches, and collects its hits.
    pub fn visit_changed(&self, mut visit: impl FnMut(NodePath) -> Option<Hit>) -> Vec<Hit> {
        let Some(tree) = self.tree() else {
            return Vec::new();
        };
        let mut hits = Vec::new();
        // At the base, a defect may lie on lines that the change only builds on.
        let is_wanted = |lines| self.side == Side::Base || self.may_affect(lines);
        tree.walk(is_wanted, |node_path| {
            if let Some(hit) = visit(node_path) {
                hits.push(hit);
            }
        });
        hits
    }
}
