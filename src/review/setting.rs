//! What a change is reviewed against, beyond its code: its pull request, and its criteria.

use super::load::Loaded;
use super::pull::{Around, Opened};
use super::{Request, criteria};
use crate::context::fenced;
use crate::error::Result;
use crate::mask::Masker;
use crate::pipeline::{input_name, read_text};
use crate::report::{Criterion, Note};
use crate::util::shortened;

pub(super) struct Setting {
    pub opened: Option<Opened>,
    /// Empty for any other scope.
    pub around: Around,
    pub criteria: Vec<Criterion>,
    spec: Option<String>,
}

impl Setting {
    pub fn read(request: &Request, loaded: &Loaded, opened: Option<Opened>) -> Result<Self> {
        let around =
            opened.as_ref().map(|opened| Around::read(opened, loaded.scope.base.as_deref()));
        let mut setting =
            Self { opened, around: around.unwrap_or_default(), criteria: Vec::new(), spec: None };
        let mut documents = setting.around.issues.clone();
        if let Some(path) = &request.spec {
            let help = "give `--spec` a text file";
            let text = read_text(&request.scope.start()?, path, loaded.config.sizes, help)?;
            let (name, text) = (input_name(path), text.as_str().to_owned());
            setting.spec = Some(text.clone());
            documents.insert(0, (name, text));
        }
        setting.criteria = criteria::of(&documents);
        if setting.criteria.is_empty() && (setting.opened.is_some() || setting.spec.is_some()) {
            let why = if documents.is_empty() {
                "no spec available"
            } else {
                "the spec or issue lists no criteria"
            };
            setting
                .around
                .notes
                .push(Note::new(format!("No acceptance criterion is scored: {why}.")));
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
        self.opened.iter().map(|_| self.around.shared(masker)).chain(spec).collect()
    }

    /// What a reviewer is asked besides its review.
    pub fn brief(&self, masker: &Masker) -> String {
        criteria::brief(&self.criteria) + &self.around.brief(masker)
    }
}
