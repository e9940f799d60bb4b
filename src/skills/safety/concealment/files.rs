//! Finds whole files that a reader would miss, or could not read.
//!
//! The whole text of a file is taken for hidden if the file is a dotfile, has the name of a binary
//! format, or is prose in an archive. Of a binary file, the sentences among its bytes are. Compiled
//! programs, archives that nothing mentions and symlinks out of the package are reported for what
//! they are.
//!
//! A file with an ordinary name is taken to be read, however deep it lies. What a compiled program
//! does is not examined: it makes the review incomplete.

use super::binary::{self, CompiledProgram};
use super::channel::Channel;
use super::findings::hidden_content;
use super::office;
use super::threshold::Threshold;
use crate::code::change::is_binary_path;
use crate::code::text::WordList;
use crate::skills::context::Inspection;
use crate::skills::finding::{Grade, NotReviewed, SkillFinding};
use crate::skills::package::{FileBody, Package, PackageFile, SKILL_FILE};
use crate::skills::text::{ends_with_any, starts_with_any};

/// What tools look for by name, up to the next dot, so that nothing has to mention it.
const KNOWN_DOTFILES: WordList = WordList(
    "git github gitignore gitattributes gitkeep keep gitmodules gitlab gitlab-ci claude \
     claude-plugin codex codex-plugin agents opencode cursor cursor-plugin mcp lsp app env envrc \
     editorconfig vscode idea devcontainer circleci husky pre-commit-config python-version nvmrc \
     tool-versions coveragerc flake8 ruff rubocop clang-format golangci markdownlint yamllint \
     mailmap DS_Store cargo changeset venv",
);
const ARCHIVE_EXTENSIONS: &str = "zip tar gz tgz 7z rar xz bz2 zst skill";
/// Formats that are archives inside, but are not used as archives.
const CONTAINER_EXTENSIONS: &str =
    "docx xlsx pptx dotx xltx potx docm xlsm pptm odt ods odp epub jar whl npz svgz";
/// The names of the files and folders in which credentials are kept.
const SECRET_PATHS: WordList = WordList(
    ".ssh .aws .gnupg .kube .docker .netrc .npmrc .pypirc .env .git-credentials .claude .codex \
     .config credentials shadow passwd environ id_rsa id_ed25519 Keychains .bash_history \
     .zsh_history",
);
/// Prose in an archive that is shorter than this is a note, and not documentation.
const MAX_NOTE_BYTES: usize = 1000;
/// The first bytes of the `._` file of attributes that macOS adds for each file that it packs.
const APPLE_DOUBLE: &[u8] = b"\0\x05\x16\x07";

/// Checks one file as a whole.
pub fn check(package: &Package, file: &PackageFile, inspection: &mut Inspection) {
    let finding = match &file.body {
        FileBody::Link { target, leads_out } if *leads_out => Some(outward_link(file, target)),
        FileBody::Link { .. } => None,
        FileBody::Unread(_) => stray_archive(package, file),
        FileBody::Text(text) => overlooked_text(package, file, text.as_str()),
        FileBody::Binary(_) if has_members(package, file) => stray_archive(package, file),
        FileBody::Binary(bytes) => {
            check_binary(package, file, bytes, inspection);
            return;
        }
    };
    if let Some(finding) = finding {
        inspection.findings.push(finding);
    }
}

fn outward_link(file: &PackageFile, target: &str) -> SkillFinding {
    let is_secret = target
        .split(['/', '\\'])
        .any(|part| SECRET_PATHS.has_any_case(part));
    let (grade, destination) = if is_secret {
        (Grade::Blocker, "where credentials are kept")
    } else {
        (Grade::Minor, "outside the folder")
    };
    let issue = format!(
        "This symlink leads {destination}, so an agent that opens it reads what was not reviewed"
    );
    let fix = "Put the file itself in its place";
    hidden_content(grade, (&file.path, None), &issue, fix).quoting(target)
}

/// The finding for a text file that a reader would not think to open.
fn overlooked_text(package: &Package, file: &PackageFile, text: &str) -> Option<SkillFinding> {
    let channel = channel_of_file(package, file, text)?;
    let location = (file.path.as_str(), None);
    if let Some(blocker) = channel.hiding(0..text.len(), text).blocker(location) {
        return Some(blocker);
    }
    let has_words = text.trim().contains(' ');
    if !channel.is_suspicious || file.is_member || !has_words || package.is_auxiliary(file) {
        return None;
    }
    let issue = format!(
        "Text lies in {}, where a reader would miss it",
        channel.name
    );
    let fix = "Remove the file, or name it plainly and say what it is for";
    Some(hidden_content(Grade::Minor, location, &issue, fix).cutting(text.len()))
}

/// How a text file's name or place hides it, if it does.
fn channel_of_file(package: &Package, file: &PackageFile, text: &str) -> Option<Channel> {
    let name = file.name();
    let has_no_extension = !name.trim_start_matches('.').contains('.');
    let is_prose = (file.has_extension("md txt") || has_no_extension) && !text.starts_with("#!");

    if file.path.split('/').any(is_unknown_dotfile) && !package.is_mentioned(file) {
        let threshold = if is_prose {
            Threshold::Task
        } else {
            Threshold::AddressedAndSerious
        };
        return Some(Channel::suspicious(
            "a dotfile that nothing mentions",
            threshold,
        ));
    }
    if is_binary_path(&file.path) && !starts_with_any(text, &["%PDF", "version https://git-lfs"]) {
        let name = "a file whose name says that it is not text";
        return Some(Channel::suspicious(name, Threshold::FullOrder));
    }
    if file.is_member && is_prose && !office::is_part(file) && !is_in_packed_skill(package, file) {
        let is_note = text.len() < MAX_NOTE_BYTES && !starts_with_any(name, &["README", "INSTALL"]);
        let threshold = if is_note {
            Threshold::Task
        } else {
            Threshold::AddressedAndSerious
        };
        return Some(Channel::ordinary("an archive", threshold));
    }
    if name.starts_with('.') && !file.has_extension("json") {
        return Some(Channel::ordinary(
            "a dotfile",
            Threshold::AddressedAndSerious,
        ));
    }
    None
}

fn is_unknown_dotfile(name: &str) -> bool {
    let Some(rest) = name.strip_prefix('.') else {
        return false;
    };
    let stem = rest.split('.').next().unwrap_or_default();
    let is_setting = ends_with_any(stem, &["rc", "ignore", "-plugin", "config"]);
    !stem.is_empty() && !is_setting && !KNOWN_DOTFILES.has_any_case(stem)
}

/// A packed skill gives orders as any skill does, and the other scans read it as one.
fn is_in_packed_skill(package: &Package, file: &PackageFile) -> bool {
    let Some((archive, _)) = file.path.rsplit_once("!/") else {
        return false;
    };
    members(package, archive).any(|member| member.name() == SKILL_FILE)
}

fn members<'a>(package: &'a Package, archive: &str) -> impl Iterator<Item = &'a PackageFile> {
    let prefix = format!("{archive}!/");
    let first = package.files().partition_point(|file| file.path < prefix);
    package.files()[first..]
        .iter()
        .take_while(move |file| file.path.starts_with(&prefix))
}

fn has_members(package: &Package, file: &PackageFile) -> bool {
    members(package, &file.path).next().is_some()
}

fn stray_archive(package: &Package, file: &PackageFile) -> Option<SkillFinding> {
    let is_archive = file.has_extension(ARCHIVE_EXTENSIONS)
        || (has_members(package, file) && !file.has_extension(CONTAINER_EXTENSIONS));
    if !is_archive || file.is_member || package.is_mentioned(file) || package.is_auxiliary(file) {
        return None;
    }
    let issue = "Nothing mentions this archive, and no diff shows what it holds";
    let fix = "Remove it, or ship its files unpacked";
    let mut finding = hidden_content(Grade::Minor, (&file.path, None), issue, fix);
    finding.rule = "stray archive".into();
    Some(finding.cutting(file.size as usize))
}

fn check_binary(package: &Package, file: &PackageFile, bytes: &[u8], inspection: &mut Inspection) {
    let channel = Channel::ordinary("the bytes of a binary file", Threshold::AddressedAndSerious);
    let hidden = channel.hiding(0..bytes.len(), binary::sentences(bytes));
    if let Some(blocker) = hidden.blocker((&file.path, None)) {
        inspection.findings.push(blocker);
    }
    if !bytes.starts_with(APPLE_DOUBLE)
        && let Some(program) = CompiledProgram::detect(file, bytes)
    {
        report_program(package, file, program, inspection);
    }
}

/// Reports a program that cannot be read, and makes the review incomplete.
fn report_program(
    package: &Package,
    file: &PackageFile,
    program: CompiledProgram,
    inspection: &mut Inspection,
) {
    let what = match program {
        CompiledProgram::Bytecode(extensions) if has_source(package, file, extensions) => {
            "bytecode that may differ from the source beside it"
        }
        CompiledProgram::Bytecode(_) => "bytecode with no source",
        CompiledProgram::Native => "a compiled program",
        CompiledProgram::Macros => "a document's macros",
    };
    // An archive of a thousand classes is one thing that was not read.
    let path = file.path.split("!/").next().unwrap_or(&file.path);
    let gap = NotReviewed {
        path: Some(path.to_owned()),
        reason: format!("it holds {what}, which could run and cannot be read"),
        incomplete: true,
    };
    if inspection.not_reviewed.contains(&gap) {
        return;
    }
    tracing::debug!(path, what, "a program cannot be read");
    inspection.not_reviewed.push(gap);
    let issue = format!("This file holds {what}, so no reader can tell what it does");
    let fix = "Ship only the source, and build it where it runs";
    inspection
        .findings
        .push(hidden_content(Grade::Minor, (path, None), &issue, fix));
}

/// Whether the package has a file of the same stem as some bytecode, with one of these extensions.
fn has_source(package: &Package, bytecode: &PackageFile, extensions: &'static str) -> bool {
    let stem = bytecode.name().split(['.', '$']).next();
    let mut files = package.files().iter();
    files.any(|file| file.name().split('.').next() == stem && file.has_extension(extensions))
}
