//! What a change is reviewed against, beyond its code: its pull request, its spec and their criteria.

use std::path::Path;

use super::pinned::PinnedChange;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::git::encrypted_in;
use crate::process::Cancel;
use crate::pull_request::{PullContext, PullRequest, RequirementsDocument, criteria_in};
use crate::record::{Criterion, Note};
use crate::seats::prompts::requirements as prompt;
use crate::store::{input_name, read_document};

/// What the change is meant to do, as others have written it down.
pub struct Requirements {
    /// The pull request, if the scope is one.
    pub pull: Option<PullRequest>,
    /// What surrounds the pull request. For any other scope it holds only the notes on the criteria.
    pub context: PullContext,
    /// The acceptance criteria of the spec and the issues, as yet unjudged.
    pub criteria: Vec<Criterion>,
    /// The text of the file given to `--spec`.
    spec: Option<String>,
}

impl Requirements {
    /// Reads what surrounds the pull request, and the spec at `start.join(spec)`.
    pub(super) fn read(
        pinned: &PinnedChange,
        pull: Option<PullRequest>,
        spec: Option<&Path>,
        start: &Path,
    ) -> Result<Self> {
        let mut context = match &pull {
            Some(pull) => PullContext::read(pull, pinned.scope.base.as_deref()),
            None => PullContext::default(),
        };
        let mut documents = context.issues.clone();
        let mut spec_text = None;
        if let Some(path) = spec {
            let spec = read_spec(start, path, pinned)?;
            spec_text = Some(spec.text.clone());
            documents.insert(0, spec);
        }

        let (criteria, doubts) = criteria_in(&documents);
        context.unverified.extend(doubts);
        if criteria.is_empty() && (pull.is_some() || spec.is_some()) {
            let why = if documents.is_empty() {
                "no spec available"
            } else {
                "the spec or issue lists no criteria"
            };
            context.notes.push(Note::new(format!(
                "No acceptance criterion is scored: {why}."
            )));
        }
        Ok(Self {
            pull,
            context,
            criteria,
            spec: spec_text,
        })
    }

    /// What every seat is told of the pull request and the spec.
    pub fn shared_prompt(&self, masker: &Masker) -> String {
        let mut text = String::new();
        if self.pull.is_some() {
            text += &self.context.shared_prompt(masker);
        }
        if let Some(spec) = &self.spec {
            text += &prompt::spec(spec, masker);
        }
        text
    }

    /// What a reviewer is asked to judge besides the code.
    pub fn side_tasks(&self, masker: &Masker) -> String {
        prompt::criteria(&self.criteria) + &self.context.comments.prompt(masker)
    }
}

fn read_spec(start: &Path, path: &Path, pinned: &PinnedChange) -> Result<RequirementsDocument> {
    let help = "give `--spec` a text file";
    let text = read_document(start, path, pinned.config.sizes, help)?;
    refuse_encrypted(&start.join(path))?;
    Ok(RequirementsDocument {
        name: input_name(path),
        text: text.as_str().to_owned(),
    })
}

/// Refuses a spec that a git filter may encrypt, since a spec is sent to the model whole.
fn refuse_encrypted(spec: &Path) -> Result<()> {
    let Ok(spec) = spec.canonicalize() else {
        return Ok(());
    };
    let (Some(folder), Some(name)) = (spec.parent(), spec.file_name()) else {
        return Ok(());
    };
    let name = name.to_string_lossy().into_owned();
    if encrypted_in(folder, &[name], &Cancel::default())?.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "a git filter may encrypt {}, so no model may see it",
        spec.display()
    );
    Err(Error::usage(
        cause,
        "to send it all the same, pipe it to `--spec -`",
    ))
}
