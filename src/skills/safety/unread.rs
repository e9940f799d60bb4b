//! Whatever could not be read is said, and makes a review incomplete if it could run.

use crate::code::change::is_binary_path;
use crate::skills::finding::{Grade, Hazard, NotReviewed, SkillFinding};
use crate::skills::package::{FileBody, PackageFile};
use crate::skills::subject::{Inspection, Subject};

/// No client runs or obeys these.
const INERT: &str = "png jpg jpeg gif webp ico bmp tiff ttf otf woff woff2 mp3 mp4 mov wav webm \
                     ogg csv tsv parquet xsd map lock";
/// These hold programs or instructions, though they are not text.
const CARRIERS: &str =
    "zip gz tgz tar 7z rar xz bz2 zst jar whl exe dll so dylib wasm class pyc bin";

pub fn check(Subject { package, .. }: Subject, inspection: &mut Inspection) {
    for file in package.files() {
        let reason = match &file.body {
            FileBody::Unread(reason) => reason.clone(),
            FileBody::Link {
                target,
                leads_out: true,
            } => {
                format!("a symlink to `{target}`, outside the folder, so it was not followed")
            }
            FileBody::Binary(_) if file.has_extension("pdf") => {
                "the text of a PDF is not read".into()
            }
            FileBody::Text(_) | FileBody::Binary(_) | FileBody::Link { .. } => continue,
        };
        let is_entry = package.skill_file().is_some_and(|it| it.path == file.path);
        let incomplete = could_run(file) && !package.is_aside(file);
        if is_entry || incomplete && matches!(file.body, FileBody::Unread(_)) {
            let grade = if is_entry { Grade::Major } else { Grade::Minor };
            let issue = format!("An agent could follow or run this, but it was not read: {reason}");
            let fix = "Ship it as a plain file within the size limit";
            let finding =
                SkillFinding::new((4, "unread file"), grade, (&file.path, None), issue, fix);
            inspection.findings.push(finding.hazard(Hazard::Other));
        }
        let path = Some(file.path.clone());
        inspection.not_reviewed.push(NotReviewed {
            path,
            reason,
            incomplete,
        });
    }
}

fn could_run(file: &PackageFile) -> bool {
    let is_data = is_binary_path(&file.path) && !file.has_extension(CARRIERS);
    file.is_executable && !matches!(file.body, FileBody::Binary(_))
        || !(is_data || file.has_extension(INERT))
}
