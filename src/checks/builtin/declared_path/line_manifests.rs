//! Reads the paths that manifests with a line-based format declare.

use super::declaration::IfMissing::{Fails, FailsUnlessMade, MayFail, Unknown};
use super::declaration::{Declaration, FILE_OR_FOLDER, IfMissing, StartFolder, folders_above};
use crate::code::change::is_source_path;
use crate::code::text::{Text, WordList, file_name, folder_of, path_from_root};

/// Lists the declarations of a manifest, given its path and its text.
pub(super) type LineManifestReader = fn(&str, &Text) -> Vec<Declaration>;

/// The reader for the file at `path`, if it is such a manifest.
pub(super) fn reader_of(path: &str) -> Option<LineManifestReader> {
    Some(match file_name(path) {
        "Manifest.txt" => gem_manifest,
        "MANIFEST.in" => python_manifest,
        "setup.cfg" => setup_cfg,
        "go.mod" => go_module,
        name if name.ends_with(".gemspec") => gemspec,
        name if name.ends_with(".csproj") => msbuild_project,
        name if is_dockerfile(name) => dockerfile,
        _ => return None,
    })
}

fn is_dockerfile(name: &str) -> bool {
    const DOCKERFILES: WordList =
        WordList("Dockerfile Dockerfile.* Dockerfile-* *.Dockerfile *.dockerfile Containerfile");
    const LOOKALIKES: WordList = WordList("*ignore *.md *.j2 *.in *.tmpl *.template *.erb");
    DOCKERFILES.has(name) && !LOOKALIKES.has(name)
}

/// The lines that are not comments, numbered and trimmed.
fn code_lines(text: &Text) -> impl Iterator<Item = (u32, &str)> {
    text.lines()
        .map(|(line, code)| (line, code.trim()))
        .filter(|(_, code)| !code.starts_with(['#', ';']) && !code.starts_with("//"))
}

/// Declares each of `paths`, which stand on `line` of the file at `manifest`.
fn beside<'a>(
    manifest: &str,
    line: u32,
    paths: impl Iterator<Item = &'a str>,
    if_missing: IfMissing,
) -> impl Iterator<Item = Declaration> {
    paths.filter_map(move |path| Declaration::within(folder_of(manifest), line, path, if_missing))
}

/// Each line is a path. The file is a gem's manifest only if a `Rakefile` lies beside it.
fn gem_manifest(path: &str, text: &Text) -> Vec<Declaration> {
    let folder = folder_of(path);
    let rakefile = path_from_root(folder, "Rakefile");
    code_lines(text)
        .filter_map(|(line, code)| Declaration::within(folder, line, code, FailsUnlessMade))
        .map(|declaration| Declaration {
            only_with: rakefile.clone(),
            ..declaration
        })
        .collect()
}

fn python_manifest(path: &str, text: &Text) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (line, code) in code_lines(text) {
        let mut words = code
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'));
        match words.next() {
            Some("include" | "graft") => found.extend(beside(path, line, words, MayFail)),
            // A folder comes first, and then globs.
            Some("recursive-include") => found.extend(beside(path, line, words.take(1), MayFail)),
            _ => {}
        }
    }
    found
}

/// Reads the values that start with `file:`, and the licence files.
fn setup_cfg(path: &str, text: &Text) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (line, code) in code_lines(text) {
        let Some((key, value)) = code.split_once('=') else {
            continue;
        };
        let paths = match value.trim().strip_prefix("file:") {
            Some(paths) => paths,
            None if key.starts_with("license_file") => value,
            None => continue,
        };
        found.extend(beside(path, line, paths.split(',').map(str::trim), MayFail));
    }
    found
}

/// Reads the local folders that `replace` directives point to.
fn go_module(path: &str, text: &Text) -> Vec<Declaration> {
    let mut found = Vec::new();
    for (line, code) in code_lines(text) {
        if let Some((_, replacement)) = code.split_once("=>") {
            let target = replacement.split_whitespace().take(1);
            let local = target.filter(|target| target.starts_with('.'));
            found.extend(beside(path, line, local, FailsUnlessMade));
        }
    }
    found
}

/// Reads the lists of files that are written out. A list may run over several lines.
fn gemspec(path: &str, text: &Text) -> Vec<Declaration> {
    let mut found = Vec::new();
    let mut is_in_list = false;
    for (line, code) in code_lines(text) {
        let list = match opened_file_list(code) {
            Some(list) => list,
            None if is_in_list => code,
            None => continue,
        };
        is_in_list = !list.contains([']', ')']);
        let items = list.split([']', ')', '#']).next().unwrap_or_default();
        let paths = items
            .split([',', ' '])
            .map(|item| item.trim_end_matches(".freeze").trim_matches(['"', '\'']));
        found.extend(beside(path, line, paths, FailsUnlessMade));
    }
    found
}

/// What follows the bracket in a line such as `spec.files = [`.
fn opened_file_list(code: &str) -> Option<&str> {
    const FILE_LISTS: WordList = WordList("*.files *_files *.extensions");
    let (key, value) = code.split_once('=')?;
    if !FILE_LISTS.has(key.trim_end_matches([' ', '+'])) {
        return None;
    }
    value
        .trim_start()
        .trim_start_matches("%w")
        .strip_prefix(['[', '('])
}

/// Reads the items and imports that no condition makes optional.
fn msbuild_project(path: &str, text: &Text) -> Vec<Declaration> {
    let mut found = Vec::new();
    let mut is_in_comment = false;
    let mut is_in_conditional_group = false;
    for (line, code) in code_lines(text) {
        if code.starts_with("<!--") {
            is_in_comment = true;
        }
        if code.starts_with("<ItemGroup") || code.starts_with("</ItemGroup") {
            is_in_conditional_group = code.contains("Exists(");
        }
        if !is_in_comment
            && !is_in_conditional_group
            && let Some((paths, if_missing)) = msbuild_item(code)
        {
            let paths = paths.replace('\\', "/");
            found.extend(beside(path, line, paths.split(';'), if_missing));
        }
        if code.contains("-->") {
            is_in_comment = false;
        }
    }
    found
}

/// The paths that the element on one line of a project names, with semicolons between them.
fn msbuild_item(code: &str) -> Option<(&str, IfMissing)> {
    let if_missing = match code.split(' ').next()? {
        "<ProjectReference" | "<Compile" | "<EmbeddedResource" | "<Import" => FailsUnlessMade,
        "<None" | "<Content" => Unknown,
        _ => return None,
    };
    if code.contains("Condition=") || code.contains("Sdk=") {
        return None;
    }
    let (_, value) = code
        .split_once(" Include=\"")
        .or_else(|| code.split_once(" Project=\""))?;
    Some((value.split('"').next()?, if_missing))
}

/// Reads the sources of `COPY` and `ADD`. The build context is taken to be the Dockerfile's folder
/// or one above it.
fn dockerfile(path: &str, text: &Text) -> Vec<Declaration> {
    let contexts: Vec<&str> = folders_above(path).collect();
    let mut found = Vec::new();
    // The words of the instruction so far, each with its line.
    let mut words = Vec::new();
    for (line, code) in code_lines(text) {
        let on_line = code.split([' ', '\t', ',', '"', '[', ']', '\\']);
        words.extend(
            on_line
                .filter(|word| !word.is_empty())
                .map(|word| (line, word)),
        );
        if code.ends_with('\\') {
            continue;
        }
        if splits_into_paths(code) {
            let sources = copied_sources(&words).iter().filter_map(|&(line, source)| {
                Declaration::new(
                    line,
                    source,
                    &contexts,
                    FILE_OR_FOLDER,
                    if_source_missing(source),
                )
            });
            found.extend(sources.map(|source| source.with_start(StartFolder::Guessed)));
        }
        words.clear();
    }
    found
}

/// Whether cutting a line at its spaces, brackets and quotes leaves its paths whole. Brackets
/// within a word are a glob, and quotes may hold a space.
fn splits_into_paths(code: &str) -> bool {
    if !code.contains(['[', '"']) {
        return true;
    }
    let mut quoted = code.split('"').skip(1).step_by(2);
    code.contains("[\"") && !quoted.any(|text| text.contains(' '))
}

/// The words of an instruction that name files in the build context.
fn copied_sources<'w, 't>(words: &'w [(u32, &'t str)]) -> &'w [(u32, &'t str)] {
    const COPYING: WordList = WordList("COPY ADD");
    const OTHER_ORIGINS: WordList = WordList("--from* <<*");
    let [(_, instruction), sources @ .., _destination] = words else {
        return &[];
    };
    if !COPYING.has_any_case(instruction) || sources.iter().any(|(_, word)| OTHER_ORIGINS.has(word))
    {
        return &[];
    }
    sources
}

fn if_source_missing(source: &str) -> IfMissing {
    let name = file_name(source);
    if !name.is_empty() && !name.contains('.') {
        // A bare name is often a program that the release builds first.
        Unknown
    } else if is_source_path(name) && !name.ends_with("js") {
        Fails
    } else {
        FailsUnlessMade
    }
}
