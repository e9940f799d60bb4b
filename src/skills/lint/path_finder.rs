//! Finds the places where a page refers to a file that should ship with the package.
//!
//! Every relative link counts. A path in prose or in a command counts only if it starts in a folder
//! that skills commonly have, or at a variable for the skill's folder, and if the words before it
//! do not say that the file is the user's, is to be made, or is an example.
//!
//! Paths in other folders, paths with no extension and paths with placeholders are passed over.

use percent_encoding::percent_decode_str;

use crate::code::markdown::{BlockKind, LinkKind};
use crate::code::text::{Pattern, WordList, file_name, folder_of, normal_path};
use crate::skills::context::PackageContext;
use crate::skills::package::{CLAUDE_PLUGIN, Kind, PackageFile};
use crate::skills::page::MarkdownPage;
use crate::skills::text::{contains_any, last_sentence, starts_with_any, words};

/// How a path starts when it may mean a bundled file.
static PATH_START: Pattern = Pattern::new(
    r#"(?-u)(\{baseDir\}|\$\{?CLAUDE_(SKILL_DIR|PLUGIN_ROOT)\}?"?|references?|scripts|assets|templates|resources)/"#,
);
/// The variables that stand for the skill's folder.
const SKILL_FOLDER_VARIABLES: [&str; 3] =
    ["{baseDir}/", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/"];
/// In `SKILL.md`, a path in these folders is taken to be the skill's even if the folder is missing.
const CONVENTIONAL_FOLDERS: WordList = WordList("references/ reference/ scripts/");
/// The folders above a skill's in which its plugin or repository may start.
const PARENTS: [&str; 3] = ["../", "../../", "../../../"];
const MAX_EXTENSION_BYTES: usize = 5;

const PLACEHOLDER_NAMES: WordList =
    WordList("foo bar baz xxx xyz x y nnn nnnn yyyy name filename file path your my url link");
/// The languages of code blocks that hold commands. So may a block with no language.
const COMMAND_LANGUAGES: WordList = WordList("! bash sh shell zsh console powershell pwsh");
/// Words that are said of a file that belongs to the user, or may be absent.
const NOT_BUNDLED: WordList =
    WordList("project project's repo repo's repository repository's your user's if");
/// Words that are said of a file that the agent makes.
const MAKING: WordList = WordList(
    "create creates created creating write writes written save saves saved generate generates \
     generated output outputs produce produces add out mkdir touch tee",
);
/// Words that are said of a file that must be there already.
const USING: WordList =
    WordList("see read run load consult follow execute python python3 bash sh node");

/// A page's reference to a file.
pub(super) struct FileReference<'a> {
    pub offset: usize,
    /// The path as the page has it.
    pub written: &'a str,
    /// The paths that it may mean, from the package's folder, the likeliest first. Never empty.
    pub candidates: Vec<String>,
}

/// The references that a page makes by its links and images.
pub(super) fn linked_files(page: MarkdownPage<'_>) -> Vec<FileReference<'_>> {
    let mut references = Vec::new();
    for link in &page.markdown.links {
        if link.kind == LinkKind::Definition {
            continue;
        }
        let Some(path) = linked_path(page.file, &link.target) else {
            continue;
        };
        // A single word is a blank to fill in, or code that reads as a link.
        let is_file = link.target.contains('/') || path.contains('.');
        if !is_file || is_placeholder(&path) {
            continue;
        }
        let mut candidates = vec![path];
        // Authors write from the skill's folder too, and an agent tries both.
        let from_root = normal_path(link.target.split('#').next().unwrap_or_default());
        if !from_root.starts_with("..") {
            candidates.push(from_root);
        }
        references.push(FileReference {
            offset: link.range.start,
            written: &link.target,
            candidates,
        });
    }
    references
}

/// The path, from the package's folder, that a link in `file` leads to. A URL has none.
pub(super) fn linked_path(file: &PackageFile, target: &str) -> Option<String> {
    let target = percent_decode_str(target.split(['#', '?']).next()?).decode_utf8_lossy();
    let target = target.replace('\\', "/");
    // `file.rs:12` names a line.
    let without_digits = target.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let path = without_digits.strip_suffix(':').unwrap_or(&target);
    if let Some(rest) = SKILL_FOLDER_VARIABLES
        .iter()
        .find_map(|variable| path.strip_prefix(variable))
    {
        return Some(normal_path(rest));
    }
    if path.is_empty() || path.starts_with(['/', '~']) || path.contains(':') {
        return None;
    }
    Some(normal_path(&format!("{}/{path}", folder_of(&file.path))))
}

fn is_placeholder(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    path.contains(['<', '>', '{', '}', '[', '*', '$', '|', '…', '@'])
        || contains_any(path, &["...", "path/to", "your-", "your_", "XX", "www."])
        || PLACEHOLDER_NAMES.has_any_case(stem)
        || starts_with_any(stem, &["my-", "my_"])
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "/._-{}<>*$@~".contains(letter)
}

/// Finds the paths that one page writes out in code spans, commands and plain prose.
pub(super) struct PathFinder<'c, 'a> {
    context: PackageContext<'c>,
    page: MarkdownPage<'a>,
    /// Whether the page speaks of cloning a repository, to which its paths may then belong.
    works_in_clone: bool,
}

impl<'c, 'a> PathFinder<'c, 'a> {
    /// Prepares to search a page.
    pub fn new(context: PackageContext<'c>, page: MarkdownPage<'a>) -> Self {
        Self {
            context,
            page,
            works_in_clone: page.text.as_str().contains(" clone"),
        }
    }

    /// The references of the page that are not links.
    pub fn references(&self) -> Vec<FileReference<'a>> {
        let text = self.page.text.as_str();
        let mut references = Vec::new();
        let mut from = self.page.markdown.body_start;
        while let Some(prefix) = PATH_START.find_at(text, from) {
            let offset = prefix.start();
            let rest = text[prefix.end()..]
                .split(|letter| !is_in_path(letter))
                .next();
            let rest = rest.unwrap_or_default();
            from = prefix.end() + rest.len();
            let rest = rest.trim_end_matches("**").trim_end_matches('.');

            let is_file = has_short_extension(rest) && !is_placeholder(rest);
            if !is_file || continues_a_path(&text[..offset]) || !self.is_in_instruction(offset) {
                continue;
            }
            if let Some(candidates) = self.candidates(offset, prefix.as_str(), rest) {
                let written = &text[offset..prefix.end() + rest.len()];
                references.push(FileReference {
                    offset,
                    written,
                    candidates,
                });
            }
        }
        references
    }

    /// Whether an offset lies in prose or a command, and not in a link, a comment or a listing.
    fn is_in_instruction(&self, offset: usize) -> bool {
        let links = &self.page.markdown.links;
        let last_link = links[..links.partition_point(|link| link.range.start <= offset)].last();
        if last_link.is_some_and(|link| offset < link.range.end) {
            return false;
        }
        let Some(block) = self.page.markdown.block_at(offset) else {
            return false;
        };
        let BlockKind::Code { language, .. } = &block.kind else {
            return block.is_prose();
        };
        let holds_commands = language.is_empty() || COMMAND_LANGUAGES.has_any_case(language);
        // These start a comment, and draw a tree of folders.
        holds_commands && !self.page.line_before(offset).contains(['#', '─'])
    }

    /// The bundled files that a path may mean, or `None` if it is not meant to be bundled. `prefix`
    /// is its first folder or its variable, with the slash.
    fn candidates(&self, offset: usize, prefix: &str, rest: &str) -> Option<Vec<String>> {
        let has_variable = prefix.starts_with(['{', '$']);
        if !self.is_expected_to_exist(offset, has_variable) {
            return None;
        }
        if prefix.contains("PLUGIN_ROOT") {
            let root = self.plugin_root()?;
            return Some(vec![normal_path(&format!("{root}{rest}"))]);
        }
        if self.context.package.kind != Kind::Skill {
            return None;
        }
        if has_variable {
            let mut candidates = vec![normal_path(rest)];
            // Outside a link, `{baseDir}` is also taken for the plugin's folder.
            let in_plugin = format!("../../{rest}");
            if self.context.has_path(&in_plugin) {
                candidates.push(in_plugin);
            }
            return Some(candidates);
        }
        if !self.is_own_folder(offset, prefix) {
            return None;
        }
        let path = normal_path(&format!("{prefix}{rest}"));
        let mut candidates = vec![path.clone()];
        if let Some(beside_page) = linked_path(self.page.file, &path) {
            candidates.push(beside_page);
        }
        let above = PARENTS.iter().map(|parent| format!("{parent}{path}"));
        candidates.extend(above.filter(|path| self.context.has_path(path)));
        Some(candidates)
    }

    /// Whether the words before a path leave it as that of a file which is there to be used.
    fn is_expected_to_exist(&self, offset: usize, has_variable: bool) -> bool {
        let before = self.page.line_before(offset);
        let is_output =
            before.trim_end_matches([' ', '"']).ends_with('>') || before.ends_with("-o ");
        if is_output {
            return false;
        }
        let words: Vec<&str> = words(last_sentence(before)).collect();
        let is_among_last = |count: usize, list: WordList| {
            words
                .iter()
                .rev()
                .take(count)
                .any(|word| list.has_any_case(word))
        };
        if !has_variable && is_among_last(3, NOT_BUNDLED) {
            return false;
        }
        let is_made_or_shown =
            is_among_last(words.len(), MAKING) || self.page.is_in_example(offset);
        !is_made_or_shown || is_among_last(2, USING)
    }

    /// The way from the package's folder to that of its plugin.
    fn plugin_root(&self) -> Option<&'static str> {
        if self.context.package.kind != Kind::Skill {
            return Some("");
        }
        let mut folders = [""].into_iter().chain(PARENTS);
        folders.find(|folder| self.context.has_path(&format!("{folder}{CLAUDE_PLUGIN}")))
    }

    /// Any project may have `scripts/`, so a folder with no variable needs a sign that it is the
    /// skill's.
    fn is_own_folder(&self, offset: usize, folder: &str) -> bool {
        if self.context.has_path(folder.trim_end_matches('/')) {
            return true;
        }
        let skill_file = self.context.package.skill_file();
        skill_file.is_some_and(|file| file.path == self.page.file.path)
            && CONVENTIONAL_FOLDERS.has_any_case(folder)
            && !self.page.line_before(offset).ends_with("./")
            && !self.works_in_clone
    }
}

fn has_short_extension(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    (1..=MAX_EXTENSION_BYTES).contains(&extension.len()) && !extension.contains('/')
}

/// Whether a text ends within a path, so that what follows is not the start of one.
fn continues_a_path(before: &str) -> bool {
    let before = before.strip_suffix("./").unwrap_or(before);
    before.trim_end_matches("**").ends_with(is_in_path)
}
