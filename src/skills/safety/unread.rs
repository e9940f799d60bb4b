//! Accounts for every file that could not be read. One that could run makes the review incomplete.

use crate::code::change::is_binary_path;
use crate::skills::context::{Inspection, PackageContext};
use crate::skills::dimension;
use crate::skills::finding::{Grade, Hazard, NotReviewed, SkillFinding};
use crate::skills::package::{FileBody, PackageFile};

/// No client runs or obeys files with these extensions.
const INERT_EXTENSIONS: &str = "\
    png jpg jpeg gif webp ico bmp tiff ttf otf woff woff2 mp3 mp4 mov wav webm ogg csv tsv \
    parquet xsd map lock";
/// Files with these extensions hold programs or instructions, though they are not text.
const ACTIVE_BINARY_EXTENSIONS: &str =
    "zip gz tgz tar 7z rar xz bz2 zst jar whl exe dll so dylib wasm class pyc bin";

/// Lists the files that were not read, and reports those that an agent could follow or run.
pub fn check(context: PackageContext, inspection: &mut Inspection) {
    let package = context.package;
    for file in package.files() {
        let Some(reason) = why_unread(file) else {
            continue;
        };
        let is_skill_file = package
            .skill_file()
            .is_some_and(|main| main.path == file.path);
        let incomplete = could_run(file) && !package.is_auxiliary(file);
        tracing::debug!(
            path = file.path,
            incomplete,
            "a file of the package was not read"
        );
        if is_skill_file {
            inspection
                .findings
                .push(finding(file, Grade::Major, &reason));
        } else if incomplete && matches!(file.body, FileBody::Unread(_)) {
            inspection
                .findings
                .push(finding(file, Grade::Minor, &reason));
        }
        inspection.not_reviewed.push(NotReviewed {
            path: Some(file.path.clone()),
            reason,
            incomplete,
        });
    }
}

/// Gives `None` for a file that was read.
fn why_unread(file: &PackageFile) -> Option<String> {
    match &file.body {
        FileBody::Unread(reason) => Some(reason.clone()),
        FileBody::Link { target, leads_out } if *leads_out => Some(format!(
            "a symlink to `{target}`, outside the folder, so it was not followed"
        )),
        FileBody::Binary(_) if file.has_extension("pdf") => {
            Some("the text of a PDF is not read".into())
        }
        FileBody::Text(_) | FileBody::Binary(_) | FileBody::Link { .. } => None,
    }
}

fn could_run(file: &PackageFile) -> bool {
    if file.is_executable && !matches!(file.body, FileBody::Binary(_)) {
        return true;
    }
    let is_data = is_binary_path(&file.path) && !file.has_extension(ACTIVE_BINARY_EXTENSIONS);
    !is_data && !file.has_extension(INERT_EXTENSIONS)
}

fn finding(file: &PackageFile, grade: Grade, reason: &str) -> SkillFinding {
    let rule = (dimension::SAFETY, "unread file");
    let issue = format!("An agent could follow or run this, but it was not read: {reason}");
    let fix = "Ship it as a plain file within the size limit";
    SkillFinding::new(rule, grade, (&file.path, None), issue, fix).hazard(Hazard::Other)
}
