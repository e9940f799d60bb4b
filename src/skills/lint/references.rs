//! D4: links and paths that name a bundled file which is not there.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;

use crate::code::markdown::{BlockKind, LinkKind};
use crate::code::text::{Pattern, counted, file_name, folder_of, is_listed, normal_path, some_of};
use crate::skills::finding::{Grade, SkillFinding};
use crate::skills::package::{CLAUDE_PLUGIN, Kind, Package, PackageFile};
use crate::skills::page::{Page, words};
use crate::skills::subject::{Inspection, Subject};

/// Beyond these, the rest are one finding.
const MAX_FINDINGS: usize = 5;
/// How a path starts when it may mean a bundled file.
static PATH_START: Pattern = Pattern::new(
    r#"(?-u)(\{baseDir\}|\$\{?CLAUDE_(SKILL_DIR|PLUGIN_ROOT)\}?"?|references?|scripts|assets|templates|resources)/"#,
);
const PLACEHOLDERS: &str = "foo bar baz xxx xyz x y nnn nnnn yyyy name filename file path your my \
                            url link";
const COMMAND_FENCES: &str = " ! bash sh shell zsh console powershell pwsh";
/// Said of a file that belongs to the user, or may be absent.
const NOT_BUNDLED: &str = "project project's repo repo's repository repository's your user's if";
/// Said of a file that the agent makes.
const MAKING: &str = "create creates created creating write writes written save saves saved \
                      generate generates generated output outputs produce produces add out \
                      mkdir touch tee";
/// Said of a file that must be there already.
const USING: &str = "see read run load consult follow execute python python3 bash sh node";

/// A path as a page gives it.
struct Reference<'a> {
    offset: usize,
    written: &'a str,
    /// What it may mean, from the package's folder, the likeliest first.
    meanings: Vec<String>,
}

pub fn check(subject: Subject, out: &mut Inspection) {
    let package = subject.package;
    let prompts = package.prompts().into_iter().filter_map(Page::of);
    // A plugin's findings count against all its skills, which a command's dead link does not harm.
    let grade = if package.kind == Kind::Skill {
        Grade::Major
    } else {
        Grade::Minor
    };
    let supporting = Page::supporting(package).map(|page| (page, Grade::Minor));
    let (teaches, mut broken) = (teaches_authoring(package), Vec::new());
    for (page, grade) in prompts.map(|page| (page, grade)).chain(supporting) {
        let mut all = links(page);
        if !teaches {
            all.extend(paths(subject, page));
        }
        all.sort_by_key(|it| it.offset);
        let mut seen = HashSet::new();
        for reference in all {
            if !reference
                .meanings
                .iter()
                .any(|path| is_there(subject, path))
                && seen.insert(reference.meanings[0].clone())
            {
                broken.push((page, grade, reference));
            }
        }
    }
    out.findings.extend(lost_licence(subject));
    let alone = if broken.len() > MAX_FINDINGS + 1 {
        MAX_FINDINGS
    } else {
        broken.len()
    };
    let rest = broken.split_off(alone);
    out.findings.extend(
        broken
            .iter()
            .map(|(page, grade, it)| finding(subject, *page, *grade, it)),
    );
    if let Some((page, grade, first)) = rest.first() {
        let names = Vec::from_iter(rest.iter().map(|(.., it)| format!("`{}`", it.written)));
        let count = counted(rest.len(), "more reference");
        let issue = format!("No file answers to {count}: {}", some_of(&names));
        let (place, fix) = (page.at(first.offset), "Add each file, or correct its path");
        out.findings.push(SkillFinding::new(
            (4, "broken reference"),
            *grade,
            place,
            issue,
            fix,
        ));
    }
}

/// A skill that was copied without the file of terms that its `license` names.
fn lost_licence(subject: Subject) -> Option<SkillFinding> {
    let page = Page::main(subject.package)?;
    let value = page.data()?.get("license")?;
    let is_terms = |word: &&str| {
        let (stem, extension) = word.split_once('.').unwrap_or((word, ""));
        ["LICENSE", "LICENCE", "COPYING"].contains(&stem) && ["", "txt", "md"].contains(&extension)
    };
    let text = value.text().filter(|it| !it.contains("://"))?;
    let name = words(text)
        .filter(is_terms)
        .find(|it| it.contains('.') || text.contains(" in "))?;
    // The plugin or the repository may keep one for all its skills.
    let is_kept = (0..4).any(|up| (subject.exists)(&("../".repeat(up) + name)) == Some(true));
    (!is_kept).then(|| {
        let issue = format!("`license` names `{name}`, which does not come with the skill");
        let (place, fix) = (
            (page.file.path.as_str(), Some(value.line)),
            "Put that file back",
        );
        SkillFinding::new((4, "licence not kept"), Grade::Minor, place, issue, fix)
    })
}

fn finding(subject: Subject, page: Page, grade: Grade, reference: &Reference) -> SkillFinding {
    let Reference {
        offset,
        written,
        meanings,
    } = reference;
    let name = file_name(&meanings[0]);
    let mut namesakes = subject
        .package
        .files()
        .iter()
        .filter(|it| it.name() == name);
    let (issue, fix) = match meanings
        .iter()
        .find_map(|path| in_other_case(subject, path))
    {
        Some(file) => (
            format!("`{written}` has the wrong letter case, so it is not found on Linux"),
            format!("Spell it as the file does, `{}`", file.path),
        ),
        None => (
            format!("`{written}` does not exist, so the agent must guess what it holds"),
            match (namesakes.next(), namesakes.next()) {
                (Some(only), None) => format!("Point it at `{}`", only.path),
                _ => "Add the file, or correct the path".to_owned(),
            },
        ),
    };
    SkillFinding::new((4, "broken reference"), grade, page.at(*offset), issue, fix)
        .quoting(*written)
}

/// What lies outside all that the user named is taken on trust.
fn is_there(subject: Subject, path: &str) -> bool {
    path.is_empty()
        || subject.package.file(path).is_some()
        || ((subject.exists)(path) != Some(false) && in_other_case(subject, path).is_none())
}

fn in_other_case<'a>(subject: Subject<'a>, path: &str) -> Option<&'a PackageFile> {
    subject
        .package
        .files()
        .iter()
        .find(|file| file.path.eq_ignore_ascii_case(path))
}

/// The path, from the package's folder, that a link in `file` leads to.
pub(super) fn linked_path(file: &PackageFile, target: &str) -> Option<String> {
    let target = percent_decode_str(target.split(['#', '?']).next()?).decode_utf8_lossy();
    let target = target.replace('\\', "/");
    // `file.rs:12` names a line.
    let path = target
        .trim_end_matches(|it: char| it.is_ascii_digit())
        .strip_suffix(':');
    let path = path.unwrap_or(&target);
    let roots = ["{baseDir}/", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/"];
    if let Some(rest) = roots.iter().find_map(|root| path.strip_prefix(root)) {
        return Some(normal_path(rest));
    }
    let folder = folder_of(&file.path);
    let is_relative = !path.is_empty() && !path.starts_with(['/', '~']) && !path.contains(':');
    is_relative.then(|| normal_path(&format!("{folder}/{path}")))
}

fn is_placeholder(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    path.contains(['<', '>', '{', '}', '[', '*', '$', '|', '…', '@'])
        || ["...", "path/to", "your-", "your_", "XX", "www."]
            .iter()
            .any(|it| path.contains(it))
        || is_listed(PLACEHOLDERS, stem)
        || stem.starts_with("my-")
        || stem.starts_with("my_")
}

fn links(page: Page<'_>) -> Vec<Reference<'_>> {
    let links = page
        .markdown
        .links
        .iter()
        .filter(|link| link.kind != LinkKind::Definition);
    let references = links.filter_map(|link| {
        let path = linked_path(page.file, &link.target).filter(|it| !is_placeholder(it))?;
        // A bare word is a blank to fill in, or code that reads as a link.
        let is_file = link.target.contains('/') || path.contains('.');
        // Authors write from the skill's folder too, and an agent tries both.
        let from_root = normal_path(link.target.split('#').next()?);
        let mut meanings = vec![path];
        meanings.extend(Some(from_root).filter(|it| !it.starts_with("..")));
        is_file.then_some(Reference {
            offset: link.range.start,
            written: &link.target,
            meanings,
        })
    });
    references.collect()
}

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "/._-{}<>*$@~".contains(letter)
}

/// The paths in code spans, commands and plain prose.
fn paths<'a>(subject: Subject, page: Page<'a>) -> Vec<Reference<'a>> {
    let (text, mut from) = (page.text.as_str(), page.markdown.body_start);
    let (works_in_clone, mut found) = (text.contains(" clone"), Vec::new());
    while let Some(start) = PATH_START.find_at(text, from) {
        let after = &text[start.end()..];
        let rest = after.split(|it| !is_in_path(it)).next().unwrap_or_default();
        from = start.end() + rest.len();
        let rest = rest.trim_end_matches("**").trim_end_matches('.');
        let (offset, written) = (
            start.start(),
            &text[start.start()..start.end() + rest.len()],
        );
        let before = &text[..offset];
        let is_whole = !before
            .strip_suffix("./")
            .unwrap_or(before)
            .trim_end_matches("**")
            .ends_with(is_in_path);
        let extension = rest.rsplit_once('.').map_or("", |it| it.1);
        let is_file = (1..=5).contains(&extension.len()) && !extension.contains('/');
        if is_whole && is_file && !is_placeholder(rest) && is_instruction(page, offset) {
            let meanings = meanings(
                subject,
                page,
                offset,
                (start.as_str(), rest),
                works_in_clone,
            );
            found.extend(meanings.map(|meanings| Reference {
                offset,
                written,
                meanings,
            }));
        }
    }
    found
}

/// Not in a link, which is checked as one, nor in a listing.
fn is_instruction(page: Page, offset: usize) -> bool {
    let links = &page.markdown.links;
    let last_link = links[..links.partition_point(|it| it.range.start <= offset)].last();
    last_link.is_none_or(|link| link.range.end <= offset)
        && page
            .markdown
            .block_at(offset)
            .is_some_and(|block| match &block.kind {
                BlockKind::Code { language, .. } => {
                    is_listed(COMMAND_FENCES, language) && !page.before(offset).contains(['#', '─'])
                }
                _ => block.is_prose(),
            })
}

fn meanings(
    subject: Subject,
    page: Page,
    offset: usize,
    (start, rest): (&str, &str),
    works_in_clone: bool,
) -> Option<Vec<String>> {
    let (package, before) = (subject.package, page.before(offset));
    let is_skill = package.kind == Kind::Skill;
    let sentence = before.rsplit(". ").next().unwrap_or(before);
    let is_redirected = before.trim_end_matches([' ', '"']).ends_with('>');
    if is_redirected || before.ends_with("-o ") {
        return None;
    }
    let last = Vec::from_iter(words(sentence));
    let says = |list, reach| {
        last.iter()
            .rev()
            .take(reach)
            .any(|word| is_listed(list, word))
    };
    let is_anchored = start.starts_with(['{', '$']);
    let is_made_or_shown = says(MAKING, usize::MAX) || page.only_shows(offset);
    if (!is_anchored && says(NOT_BUNDLED, 3)) || (is_made_or_shown && !says(USING, 2)) {
        return None;
    }
    let ancestors = ["", "../", "../../", "../../../"];
    if start.contains("PLUGIN_ROOT") {
        let is_root = |it: &&str| (subject.exists)(&format!("{it}{CLAUDE_PLUGIN}")) == Some(true);
        let root = if is_skill {
            ancestors.into_iter().find(is_root)?
        } else {
            ""
        };
        return Some(vec![normal_path(&format!("{root}{rest}"))]);
    }
    if is_anchored {
        // Outside a link, `{baseDir}` is also taken for the plugin's folder.
        let above = format!("../../{rest}");
        let above = Some(above).filter(|it| (subject.exists)(it) == Some(true));
        return is_skill.then(|| [normal_path(rest)].into_iter().chain(above).collect());
    }
    // Any project may have `scripts/`, so a bare path needs a sign that it is the skill's.
    let path = normal_path(&format!("{start}{rest}"));
    let is_main = package
        .skill_file()
        .is_some_and(|it| it.path == page.file.path);
    let is_conventional = is_listed("references/ reference/ scripts/", start);
    let is_own = (subject.exists)(start.trim_end_matches('/')) == Some(true)
        || (is_main && is_conventional && !before.ends_with("./") && !works_in_clone);
    if !is_skill || !is_own {
        return None;
    }
    let above = ancestors[1..].iter().map(|it| format!("{it}{path}"));
    let above = Vec::from_iter(above.filter(|it| (subject.exists)(it) == Some(true)));
    let beside = linked_path(page.file, &path);
    Some([path].into_iter().chain(beside).chain(above).collect())
}

/// A skill about writing skills or plugins is full of the paths that those would have.
fn teaches_authoring(package: &Package) -> bool {
    let data = Page::main(package).and_then(Page::data);
    let words = Vec::from_iter(words(
        data.and_then(|it| it.text_at("description")).unwrap_or(""),
    ));
    let is_verb = |word| is_listed("create creating write writing scaffold develop", word);
    let is_part = |word: &&str| is_listed("skill skills plugin plugins hook hooks", word);
    words
        .windows(3)
        .any(|it| is_verb(it[0]) && it[1] != "this" && it[1..].iter().any(is_part))
}
