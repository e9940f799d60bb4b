//! The paths that manifests with a line-based format declare.

use super::declaration::Need::{Input, Likely, Sure, Unknown};
use super::declaration::{Base, Declaration, FILE_OR_FOLDER, folders_above};
use crate::code::change::is_source_path;
use crate::code::text::{Text, WordList, file_name, folder_of, joined};

pub(super) type Reader = fn(&str, &Text) -> Vec<Declaration>;

pub(super) fn reader_of(path: &str) -> Option<Reader> {
    let is_dockerfile = |name: &str| {
        WordList("Dockerfile Dockerfile.* Dockerfile-* *.Dockerfile *.dockerfile Containerfile")
            .has(name)
            && !WordList("*ignore *.md *.j2 *.in *.tmpl *.template *.erb").has(name)
    };
    Some(match file_name(path) {
        "Manifest.txt" => gem_manifest,
        "MANIFEST.in" => python_manifest,
        "setup.cfg" => setup,
        "go.mod" => go_module,
        name if name.ends_with(".gemspec") => gemspec,
        name if name.ends_with(".csproj") => project,
        name if is_dockerfile(name) => dockerfile,
        _ => return None,
    })
}

/// The lines that are not comments, trimmed.
fn code(text: &Text) -> impl Iterator<Item = (u32, &str)> {
    let lines = text.lines().map(|(line, code)| (line, code.trim()));
    lines.filter(|(_, code)| !code.starts_with(['#', ';']) && !code.starts_with("//"))
}

fn gem_manifest(path: &str, text: &Text) -> Vec<Declaration> {
    let provided = joined(folder_of(path), "Rakefile");
    let all =
        code(text).filter_map(|(line, it)| Declaration::within(folder_of(path), line, it, Input));
    all.map(|it| Declaration {
        provided: provided.clone(),
        ..it
    })
    .collect()
}

fn python_manifest(path: &str, text: &Text) -> Vec<Declaration> {
    let paths = code(text).flat_map(|(line, code)| {
        let mut words = code
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'));
        let count = match words.next() {
            Some("include" | "graft") => usize::MAX,
            Some("recursive-include") => 1,
            _ => 0,
        };
        words.take(count).map(move |word| (line, word))
    });
    paths
        .filter_map(|(line, it)| Declaration::within(folder_of(path), line, it, Likely))
        .collect()
}

fn setup(path: &str, text: &Text) -> Vec<Declaration> {
    let values = code(text).filter_map(|(line, code)| {
        let (key, value) = code.split_once('=')?;
        let licence = key.starts_with("license_file").then_some(value);
        Some((line, value.trim().strip_prefix("file:").or(licence)?))
    });
    let paths = values.flat_map(|(line, value)| value.split(',').map(move |it| (line, it.trim())));
    paths
        .filter_map(|(line, it)| Declaration::within(folder_of(path), line, it, Likely))
        .collect()
}

fn go_module(path: &str, text: &Text) -> Vec<Declaration> {
    let replacement = |(line, code): (u32, &str)| {
        let target = code.split_once("=>")?.1.split_whitespace().next()?;
        Declaration::within(folder_of(path), line, target, Input)
            .filter(|_| target.starts_with('.'))
    };
    code(text).filter_map(replacement).collect()
}

fn gemspec(path: &str, text: &Text) -> Vec<Declaration> {
    let (mut found, mut is_open) = (Vec::new(), false);
    for (line, code) in code(text) {
        let opened = code.split_once('=').and_then(|(key, value)| {
            let is_files =
                WordList("*.files *_files *.extensions").has(key.trim_end_matches([' ', '+']));
            value
                .trim_start()
                .trim_start_matches("%w")
                .strip_prefix(['[', '('])
                .filter(|_| is_files)
        });
        let Some(list) = opened.or(is_open.then_some(code)) else {
            continue;
        };
        let items = list.split([']', ')', '#']).next().unwrap_or_default();
        is_open = !list.contains([']', ')']);
        let paths = items
            .split([',', ' '])
            .map(|it| it.trim_end_matches(".freeze").trim_matches(['"', '\'']));
        found.extend(paths.filter_map(|it| Declaration::within(folder_of(path), line, it, Input)));
    }
    found
}

fn project(path: &str, text: &Text) -> Vec<Declaration> {
    let (mut found, mut in_comment, mut is_conditional) = (Vec::new(), false, false);
    for (line, code) in code(text) {
        in_comment |= code.starts_with("<!--");
        if code.starts_with("<ItemGroup") || code.starts_with("</ItemGroup") {
            is_conditional = code.contains("Exists(");
        }
        let need = match code.split(' ').next() {
            Some("<ProjectReference" | "<Compile" | "<EmbeddedResource" | "<Import") => Some(Input),
            Some("<None" | "<Content") => Some(Unknown),
            _ => None,
        };
        let value = [" Include=\"", " Project=\""]
            .iter()
            .find_map(|key| code.split_once(key));
        if let Some((need, (_, value))) = need.zip(value)
            && !(in_comment
                || is_conditional
                || code.contains("Condition=")
                || code.contains("Sdk="))
        {
            let value = value
                .split('"')
                .next()
                .unwrap_or_default()
                .replace('\\', "/");
            let paths = value.split(';');
            found.extend(
                paths.filter_map(|it| Declaration::within(folder_of(path), line, it, need)),
            );
        }
        in_comment &= !code.contains("-->");
    }
    found
}

/// The build context is the Dockerfile's folder or one above it, as a rule.
fn dockerfile(path: &str, text: &Text) -> Vec<Declaration> {
    let contexts: Vec<&str> = folders_above(path).collect();
    let (mut found, mut words) = (Vec::new(), Vec::new());
    for (line, code) in code(text) {
        let plain = code
            .split([' ', '\t', ',', '"', '[', ']', '\\'])
            .filter(|it| !it.is_empty());
        words.extend(plain.map(|word| (line, word)));
        if code.ends_with('\\') {
            continue;
        }
        let words = std::mem::take(&mut words);
        let [(_, instruction), sources @ .., _] = &words[..] else {
            continue;
        };
        let is_elsewhere = |&(_, word): &(u32, &str)| WordList("--from* <<*").has(word);
        // Brackets within a word are a glob, and quotes may hold a space.
        let is_plain =
            !code.contains(['[', '"']) || code.contains("[\"") && !has_quoted_space(code);
        if !WordList("COPY ADD").has_any_case(instruction)
            || sources.iter().any(is_elsewhere)
            || !is_plain
        {
            continue;
        }
        for &(line, source) in sources {
            let need = match file_name(source) {
                // A bare name is often a program that the release builds first.
                name if !name.is_empty() && !name.contains('.') => Unknown,
                name if is_source_path(name) && !name.ends_with("js") => Sure,
                _ => Input,
            };
            let declared = Declaration::new(line, source, &contexts, FILE_OR_FOLDER, need);
            found.extend(declared.map(|it| it.with_base(Base::Guessed)));
        }
    }
    found
}

fn has_quoted_space(code: &str) -> bool {
    code.split('"')
        .skip(1)
        .step_by(2)
        .any(|quoted| quoted.contains(' '))
}
