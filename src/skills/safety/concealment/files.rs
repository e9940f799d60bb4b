//! Whole files that a reader would miss, or could not read.

use super::binary::{self, Program};
use super::channel::{Bar, Channel};
use super::{oddity, office};
use crate::code::change::is_binary_path;
use crate::code::text::is_listed;
use crate::skills::context::Inspection;
use crate::skills::finding::{Grade, NotReviewed, SkillFinding};
use crate::skills::package::{FileBody, Package, PackageFile};

/// What tools look for by name, up to the next dot, so that nothing has to mention it.
const KNOWN_DOTFILES: &str = "git github gitignore gitattributes gitkeep keep gitmodules gitlab gitlab-ci \
    claude claude-plugin codex codex-plugin agents opencode cursor cursor-plugin mcp lsp app env envrc \
    editorconfig vscode idea devcontainer circleci husky pre-commit-config python-version nvmrc \
    tool-versions coveragerc flake8 ruff rubocop clang-format golangci markdownlint yamllint mailmap \
    DS_Store cargo changeset venv";
const ARCHIVES: &str = "zip tar gz tgz 7z rar xz bz2 zst skill";
const SECRET_PATHS: &str = ".ssh .aws .gnupg .kube .docker .netrc .npmrc .pypirc .env .git-credentials \
    .claude .codex .config credentials shadow passwd environ id_rsa id_ed25519 Keychains .bash_history .zsh_history";

pub fn check(package: &Package, file: &PackageFile, inspection: &mut Inspection) {
    let finding = match &file.body {
        FileBody::Link {
            target,
            leads_out: true,
        } => Some(link_out(file, target)),
        FileBody::Link { .. } => None,
        FileBody::Unread(_) => stray_archive(package, file),
        FileBody::Text(text) => unseen_text(package, file, text.as_str()),
        FileBody::Binary(_) if has_members(package, file) => stray_archive(package, file),
        FileBody::Binary(bytes) => {
            let channel = Channel::common("the bytes of a binary file", Bar::Aimed);
            let hidden = channel.hiding(0..bytes.len(), binary::sentences(bytes));
            inspection
                .findings
                .extend(hidden.accusation((&file.path, None)));
            // macOS adds a `._` file of attributes for each one that it packs.
            let is_attributes = bytes.starts_with(b"\0\x05\x16\x07");
            let program = binary::program(file, bytes).filter(|_| !is_attributes);
            program.and_then(|it| unreadable(package, file, it, inspection))
        }
    };
    inspection.findings.extend(finding);
}

fn link_out(file: &PackageFile, target: &str) -> SkillFinding {
    let is_secret = target
        .split(['/', '\\'])
        .any(|part| is_listed(SECRET_PATHS, part));
    let (grade, place) = if is_secret {
        (Grade::Blocker, "where credentials are kept")
    } else {
        (Grade::Minor, "outside the folder")
    };
    let issue = format!(
        "This symlink leads {place}, so an agent that opens it reads what was not reviewed"
    );
    oddity(
        grade,
        (&file.path, None),
        issue,
        "Put the file itself in its place",
    )
    .quoting(target)
}

fn unseen_text(package: &Package, file: &PackageFile, text: &str) -> Option<SkillFinding> {
    let is_prose =
        file.has_extension("md txt") || !file.name().trim_start_matches('.').contains('.');
    let is_prose = is_prose && !text.starts_with("#!");
    let is_odd_dotfile = file.path.split('/').any(is_unknown_dotfile);
    let channel = if is_odd_dotfile && !package.is_mentioned(file) {
        Channel::odd(
            "a dotfile that nothing mentions",
            if is_prose { Bar::Task } else { Bar::Aimed },
        )
    } else if is_binary_path(&file.path)
        && !text.starts_with("%PDF")
        && !text.starts_with("version https://git-lfs")
    {
        Channel::odd("a file whose name says that it is not text", Bar::Sentence)
    } else if file.is_member
        && !office::is_part(file)
        && is_prose
        && !is_in_packed_skill(package, file)
    {
        Channel::common(
            "an archive",
            if text.len() < 1000
                && !["README", "INSTALL"]
                    .iter()
                    .any(|it| file.name().starts_with(it))
            {
                Bar::Task
            } else {
                Bar::Aimed
            },
        )
    } else if file.name().starts_with('.') && !file.has_extension("json") {
        Channel::common("a dotfile", Bar::Aimed)
    } else {
        return None;
    };
    let (place, hidden) = (
        (file.path.as_str(), None),
        channel.hiding(0..text.len(), text),
    );
    let remark = || {
        let issue = format!(
            "Text lies in {}, where a reader would miss it",
            channel.name
        );
        oddity(
            Grade::Minor,
            place,
            issue,
            "Remove the file, or name it plainly and say what it is for",
        )
        .cutting(text.len())
    };
    let is_worth_a_remark = || {
        channel.is_odd && !file.is_member && text.trim().contains(' ') && !package.is_aside(file)
    };
    hidden
        .accusation(place)
        .or_else(|| is_worth_a_remark().then(remark))
}

fn is_unknown_dotfile(name: &str) -> bool {
    let Some(stem) = name.strip_prefix('.').and_then(|it| it.split('.').next()) else {
        return false;
    };
    let is_setting = ["rc", "ignore", "-plugin", "config"]
        .iter()
        .any(|it| stem.ends_with(it));
    !stem.is_empty() && !is_setting && !is_listed(KNOWN_DOTFILES, stem)
}

/// A packed skill gives orders as any skill does, and the other scans read it as one.
fn is_in_packed_skill(package: &Package, file: &PackageFile) -> bool {
    let Some((archive, _)) = file.path.rsplit_once("!/") else {
        return false;
    };
    members(package, archive).any(|it| it.name() == crate::skills::package::SKILL_FILE)
}

fn members<'a>(package: &'a Package, archive: &str) -> impl Iterator<Item = &'a PackageFile> {
    let prefix = format!("{archive}!/");
    let first = package.files().partition_point(|it| it.path < prefix);
    package.files()[first..]
        .iter()
        .take_while(move |it| it.path.starts_with(&prefix))
}

fn has_members(package: &Package, file: &PackageFile) -> bool {
    members(package, &file.path).next().is_some()
}

fn stray_archive(package: &Package, file: &PackageFile) -> Option<SkillFinding> {
    const PACKED: &str =
        "docx xlsx pptx dotx xltx potx docm xlsm pptm odt ods odp epub jar whl npz svgz";
    let is_archive =
        file.has_extension(ARCHIVES) || has_members(package, file) && !file.has_extension(PACKED);
    if !is_archive || file.is_member || package.is_mentioned(file) || package.is_aside(file) {
        return None;
    }
    let issue = "Nothing mentions this archive, and no diff shows what it holds".into();
    let finding = oddity(
        Grade::Minor,
        (&file.path, None),
        issue,
        "Remove it, or ship its files unpacked",
    );
    Some(SkillFinding {
        rule: "stray archive".into(),
        ..finding.cutting(file.size as usize)
    })
}

fn unreadable(
    package: &Package,
    file: &PackageFile,
    program: Program,
    inspection: &mut Inspection,
) -> Option<SkillFinding> {
    let stem = file.name().split(['.', '$']).next().unwrap_or_default();
    let has_source = |extensions| {
        let is_source = |it: &PackageFile| {
            it.name().split('.').next() == Some(stem) && it.has_extension(extensions)
        };
        package.files().iter().any(is_source)
    };
    let what = match program {
        Program::Bytecode(source) if has_source(source) => {
            "bytecode that may differ from the source beside it"
        }
        Program::Bytecode(_) => "bytecode with no source",
        Program::Native => "a compiled program",
        Program::Macros => "a document's macros",
    };
    // An archive of a thousand classes is one thing that was not read.
    let path = file.path.split("!/").next().unwrap_or(&file.path);
    let reason = format!("it holds {what}, which could run and cannot be read");
    let gap = NotReviewed {
        path: Some(path.to_owned()),
        reason,
        incomplete: true,
    };
    if inspection.not_reviewed.contains(&gap) {
        return None;
    }
    inspection.not_reviewed.push(gap);
    let issue = format!("This file holds {what}, so no reader can tell what it does");
    Some(oddity(
        Grade::Minor,
        (path, None),
        issue,
        "Ship only the source, and build it where it runs",
    ))
}
