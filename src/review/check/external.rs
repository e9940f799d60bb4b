//! What other programs add to a review: the files given to `--import`, and `--verify`.

use std::path::{Path, PathBuf};

use crate::checks::{ImportRoot, Imported, import};
use crate::code::error::{Error, Result};
use crate::code::finding::Finding;
use crate::code::mask::Masker;
use crate::code::text::counted;
use crate::record::{Note, Unverified};
use crate::review::load::PinnedChange;
use crate::store::{input_name, read_text};

#[derive(Default)]
pub struct ExternalFindings {
    pub findings: Vec<Finding>,
    pub unverified: Vec<Unverified>,
    pub notes: Vec<Note>,
}

impl ExternalFindings {
    /// The results of other linters, from the SARIF files at these paths from `start`.
    pub fn imported(
        paths: &[PathBuf],
        start: &Path,
        loaded: &PinnedChange,
        masker: &Masker,
    ) -> Result<Self> {
        let work_tree = loaded.root();
        let root = work_tree.as_deref().unwrap_or(start);
        let checkout = ImportRoot {
            root: work_tree.as_ref().map(|root| root.display().to_string()),
            start: start
                .strip_prefix(root)
                .unwrap_or(Path::new(""))
                .display()
                .to_string(),
            has: &|path| work_tree.is_some() && root.join(path).is_file(),
        };
        let mut outside = Self::default();
        for path in paths {
            let name = input_name(path);
            let help = "run the linter first, and give `--import` the SARIF file that it wrote";
            let text = read_text(start, path, loaded.config.sizes, help)?;
            let imported = import(&text, &loaded.change, &checkout, masker);
            let imported = imported.map_err(|cause| {
                let help =
                    "have the linter write SARIF, as `ruff check --output-format sarif` does";
                Error::usage(format!("{name} is not SARIF 2.1.0: {cause}"), help)
            })?;
            outside.add(&name, imported);
        }
        Ok(outside)
    }

    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.unverified.extend(other.unverified);
        self.notes.extend(other.notes);
    }

    fn add(&mut self, name: &str, imported: Imported) {
        let Imported {
            findings,
            outside,
            unplaced,
            dismissed,
            failed,
        } = imported;
        let mut note = format!(
            "Imported {} from {name}; {outside} lay outside the change",
            counted(findings.len(), "result")
        );
        for (count, fate) in [
            (unplaced, "named no file here"),
            (dismissed, "had been suppressed or baselined"),
        ] {
            if count > 0 {
                note += &format!("; {count} {fate}");
            }
        }
        self.notes.push(Note::new(note + "."));
        self.unverified.extend(failed.iter().map(|tool| {
            Unverified::new(format!(
                "{tool} did not finish, so {name} may lack results."
            ))
        }));
        self.findings.extend(findings);
    }
}
