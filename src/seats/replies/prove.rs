//! The reply of a prover, which writes probes for the engine to run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::claim::Claim;
use super::fields;
use super::review::Proposal;
use crate::code::finding::Probe;

#[derive(Debug, Deserialize, JsonSchema)]
pub struct ProveReply {
    probes: Vec<ProposedProbe>,
}

// One item of `probes`, as a model writes it. It has a command and a symptom, or else `cannot`.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct ProposedProbe {
    /// The id of its candidate.
    #[serde(default, deserialize_with = "fields::optional")]
    id: String,
    /// The text of each new file, by its path from the root.
    #[serde(default)]
    files: Option<BTreeMap<String, String>>,
    /// A shell command that exits 0 where the behaviour is right.
    #[serde(default, deserialize_with = "fields::optional")]
    command: String,
    /// What the output holds when the command fails because of the defect.
    #[serde(default, deserialize_with = "fields::optional")]
    symptom: String,
    /// A unified diff that fixes the defect.
    #[serde(default, deserialize_with = "fields::optional")]
    patch: Option<String>,
    /// Why there is no probe.
    #[serde(default, deserialize_with = "fields::optional")]
    cannot: Option<String>,
    /// In place of `id`, where a seat probes what nobody has claimed: the finding that a failure would be.
    #[serde(default, deserialize_with = "fields::optional")]
    finding: Option<Proposal>,
}

impl ProveReply {
    /// Fails for an item that is neither a probe nor a reason to have none.
    pub fn check(&self) -> Result<(), String> {
        for item in &self.probes {
            if item.why_not().is_none() && (is_blank(&item.command) || is_blank(&item.symptom)) {
                return Err(
                    "each probe needs a `command` and a `symptom`, or else `cannot`".into(),
                );
            }
        }
        Ok(())
    }

    /// The answer for the candidate with this number, from 1.
    pub fn answer_for(&self, number: usize) -> Option<&ProposedProbe> {
        let id = format!("C{number}");
        self.probes
            .iter()
            .find(|item| item.id.trim().eq_ignore_ascii_case(&id))
    }

    /// The probes that come with a finding of their own, each with that as a claim of this seat.
    pub fn into_claims(self, seat: &str) -> Vec<(Claim, ProposedProbe)> {
        let mut claims = Vec::new();
        for mut item in self.probes {
            if let Some(finding) = item.finding.take()
                && item.why_not().is_none()
            {
                claims.push((finding.into_claim(seat), item));
            }
        }
        claims
    }
}

impl ProposedProbe {
    /// Why the seat gave no probe, if it says that it cannot.
    pub fn why_not(&self) -> Option<&str> {
        let reason = self.cannot.as_deref()?.trim();
        if reason.is_empty() || !is_blank(&self.command) {
            return None;
        }
        Some(reason)
    }

    /// The probe to run.
    pub fn probe(&self) -> Probe {
        let files = self.files.iter().flatten();
        Probe {
            command: self.command.trim().to_owned(),
            files: files
                .map(|(path, text)| (path.trim_start_matches("./").to_owned(), text.clone()))
                .collect(),
            symptom: self.symptom.trim().to_owned(),
        }
    }

    /// The patch, if the seat gave one.
    pub fn patch(&self) -> Option<&str> {
        self.patch.as_deref().filter(|patch| !is_blank(patch))
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
