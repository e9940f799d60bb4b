//! What is found outside the checks' own run, and how the files given to `--import` add to it.

use std::path::{Path, PathBuf};

use crate::checks::{ImportRoot, Imported, import};
use crate::code::error::{Error, Result};
use crate::code::finding::Finding;
use crate::code::mask::Masker;
use crate::code::text::counted;
use crate::record::{Note, Unverified};
use crate::review::load::PinnedChange;
use crate::store::{input_name, read_text};

/// What the imports, the search for secrets or `--verify` found, with their notes and doubts.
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
        pinned: &PinnedChange,
        masker: &Masker,
    ) -> Result<Self> {
        let work_tree = pinned.root();
        let root = work_tree.as_deref().unwrap_or(start);
        let start_from_root = start.strip_prefix(root).unwrap_or(Path::new(""));
        let import_root = ImportRoot {
            root: work_tree.as_ref().map(|root| root.display().to_string()),
            start: start_from_root.display().to_string(),
            has: &|path| work_tree.is_some() && root.join(path).is_file(),
        };
        let mut external = Self::default();
        for path in paths {
            let name = input_name(path);
            let help = "run the linter first, and give `--import` the SARIF file that it wrote";
            let text = read_text(start, path, pinned.config.sizes, help)?;
            match import(&text, &pinned.change, &import_root, masker) {
                Ok(imported) => external.add_import(&name, imported),
                Err(cause) => {
                    return Err(Error::usage(
                        format!("{name} is not SARIF 2.1.0: {cause}"),
                        "have the linter write SARIF, as `ruff check --output-format sarif` does",
                    ));
                }
            }
        }
        Ok(external)
    }

    /// Appends what another source found.
    pub fn extend(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.unverified.extend(other.unverified);
        self.notes.extend(other.notes);
    }

    /// Adds the results of the SARIF file with this name, and a note that accounts for all of them.
    fn add_import(&mut self, name: &str, imported: Imported) {
        let count = counted(imported.findings.len(), "result");
        let outside = imported.outside;
        let mut note = format!("Imported {count} from {name}; {outside} lay outside the change");
        if imported.unplaced > 0 {
            note += &format!("; {} named no file here", imported.unplaced);
        }
        if imported.dismissed > 0 {
            note += &format!("; {} had been suppressed or baselined", imported.dismissed);
        }
        self.notes.push(Note::new(note + "."));
        for tool in &imported.failed {
            let text = format!("{tool} did not finish, so {name} may lack results.");
            self.unverified.push(Unverified::new(text));
        }
        self.findings.extend(imported.findings);
    }
}
