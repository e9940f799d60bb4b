//! The replies that only `proofmark eval` asks for: the bare model's, the judge's, and a label.

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::fields;
use crate::code::change::Lines;
use crate::code::finding::Finding;

/// A comment on a place in the code: a label, or what any reviewer said.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ReviewComment {
    pub path: String,
    #[serde(default, deserialize_with = "fields::optional_word")]
    pub line: Option<u32>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    pub end_line: Option<u32>,
    pub text: String,
}

/// The reply of a model that was given the diff and no method.
#[derive(Debug, Deserialize)]
pub struct BareReply {
    pub comments: Vec<ReviewComment>,
}

/// The judge's reply, which says which comments describe which labels.
#[derive(Debug, Deserialize)]
pub struct JudgeReply {
    matches: Vec<Pair>,
}

/// The ids of a label and of a comment that describe the same problem.
#[derive(Debug, Deserialize)]
struct Pair {
    label: String,
    comment: String,
}

/// The reply of the seat that labels a mined case. It has no label if the commit is not to blame.
#[derive(Deserialize)]
pub struct LabelReply {
    pub labels: Vec<ProposedLabel>,
}

/// A bug that a commit brought in, with the code at fault as the model copied it.
#[derive(Deserialize)]
pub struct ProposedLabel {
    pub path: String,
    #[serde(default, deserialize_with = "fields::optional")]
    pub quote: Option<String>,
    #[serde(deserialize_with = "fields::not_blank")]
    pub text: String,
}

impl ReviewComment {
    /// The lines that it is about. `None` if it is about the whole file.
    pub fn lines(&self) -> Option<Lines> {
        let first = self.line?;
        let last = self.end_line.unwrap_or(first).max(first);
        Some(Lines::new(first, last))
    }
}

impl From<&Finding> for ReviewComment {
    fn from(finding: &Finding) -> Self {
        let lines = finding.location.lines();
        Self {
            path: finding.location.path.clone(),
            line: lines.map(|lines| lines.first),
            end_line: lines.map(|lines| lines.last),
            text: format!("{}\n{}\n{}", finding.title, finding.impact, finding.fix),
        }
    }
}

impl From<&Claim> for ReviewComment {
    fn from(claim: &Claim) -> Self {
        Self {
            path: claim.path.clone(),
            line: claim.line_hint,
            end_line: None,
            text: format!("{}\n{}\n{}", claim.title, claim.impact, claim.fix),
        }
    }
}

impl JudgeReply {
    /// For each comment, the indexes of the labels that it matches. It fails on an id that is not
    /// among this many labels and comments.
    pub fn labels_by_comment(
        &self,
        labels: usize,
        comments: usize,
    ) -> Result<Vec<Vec<usize>>, String> {
        let mut fits = vec![Vec::new(); comments];
        for pair in &self.matches {
            let comment = index_of(&pair.comment, 'C', comments)?;
            let label = index_of(&pair.label, 'L', labels)?;
            fits[comment].push(label);
        }
        Ok(fits)
    }
}

/// Turns an id such as `C3`, of which there are `count`, into an index from 0.
fn index_of(id: &str, letter: char, count: usize) -> Result<usize, String> {
    let upper_case = id.trim().to_uppercase();
    match upper_case.strip_prefix(letter).map(str::parse::<usize>) {
        Some(Ok(number)) if (1..=count).contains(&number) => Ok(number - 1),
        _ => Err(format!("`{id}` is not one of {letter}1 to {letter}{count}")),
    }
}
