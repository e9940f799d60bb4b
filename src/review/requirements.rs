//! What a change is reviewed against, beyond its code: its pull request, and its criteria.

use std::path::Path;

use super::load::PinnedChange;
use super::request::ReviewRequest;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::{is_listed, shortened};
use crate::git::encrypted_in;
use crate::process::Cancel;
use crate::pull_request::{self, PullContext, PullRequest};
use crate::record::{Criterion, Note};
use crate::seats::fenced;
use crate::store::{input_name, read_document};

pub struct Requirements {
    pub opened: Option<PullRequest>,
    /// Empty for any other scope.
    pub around: PullContext,
    pub criteria: Vec<Criterion>,
    spec: Option<String>,
    /// Whether an Editor will answer, and whether the work is all prose.
    is_in_loop: bool,
    is_document: bool,
}

impl Requirements {
    pub fn read(
        request: &ReviewRequest,
        loaded: &PinnedChange,
        opened: Option<PullRequest>,
    ) -> Result<Self> {
        let around = opened
            .as_ref()
            .map(|opened| PullContext::read(opened, loaded.scope.base.as_deref()));
        let is_prose = |path: &str| {
            path.rsplit_once('.')
                .is_some_and(|it| is_listed("md markdown txt rst adoc", it.1))
        };
        let is_document = loaded.change.files.iter().all(|file| is_prose(&file.path));
        let mut setting = Self {
            opened,
            around: around.unwrap_or_default(),
            criteria: Vec::new(),
            spec: None,
            is_in_loop: request.rejoinder.is_some(),
            is_document,
        };
        let mut documents = setting.around.issues.clone();
        if let Some(path) = &request.spec {
            let help = "give `--spec` a text file";
            let text = read_document(&request.scope.start()?, path, loaded.config.sizes, help)?;
            refuse_encrypted(&request.scope.start()?.join(path))?;
            let (name, text) = (input_name(path), text.as_str().to_owned());
            setting.spec = Some(text.clone());
            documents.insert(0, (name, text));
        }
        let (criteria, doubts) = pull_request::of(&documents);
        setting.criteria = criteria;
        setting.around.unverified.extend(doubts);
        if setting.criteria.is_empty() && (setting.opened.is_some() || setting.spec.is_some()) {
            let why = if documents.is_empty() {
                "no spec available"
            } else {
                "the spec or issue lists no criteria"
            };
            setting.around.notes.push(Note::new(format!(
                "No acceptance criterion is scored: {why}."
            )));
        }
        Ok(setting)
    }

    /// What every seat is told.
    pub fn shared(&self, masker: &Masker) -> String {
        let spec = self.spec.iter().map(|text| {
            format!(
                "Its specification:\n{}",
                fenced("spec", &shortened(&masker.mask(text), 12_000))
            )
        });
        self.opened
            .iter()
            .map(|_| self.around.shared(masker))
            .chain(spec)
            .collect()
    }

    /// What a reviewer is asked besides its review.
    pub fn brief(&self, masker: &Masker) -> String {
        const DOCUMENT: &str = "\nThis is a document, such as a plan. Its defects are wrong facts, steps that \
            are missing or out of order, contradictions, unmet risks and results that nobody could check.\n";
        const QUESTIONS: &str = "\nIts author will answer you. Add \"questions\": [<text>] only for what \
            decides whether it is sound, and what the files cannot tell you.\n";
        let in_loop = [(self.is_document, DOCUMENT), (true, QUESTIONS)]
            .map(|(is_due, text)| if is_due && self.is_in_loop { text } else { "" });
        pull_request::brief(&self.criteria) + &self.around.brief(masker) + &in_loop.concat()
    }
}

/// A specification is sent to the model whole.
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
