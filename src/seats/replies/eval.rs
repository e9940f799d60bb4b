//! The replies that only `proofmark eval` asks for: the bare model's, and the judge's.

use serde::Deserialize;

use super::claim::Claim;
use super::fields;
use crate::code::change::Lines;
use crate::code::finding::Finding;

/// Words about a place: a label, or what any reviewer said.
#[derive(Debug, Clone, Deserialize)]
pub struct ReviewComment {
    pub path: String,
    #[serde(default, deserialize_with = "fields::optional_word")]
    pub line: Option<u32>,
    #[serde(default, deserialize_with = "fields::optional_word")]
    end_line: Option<u32>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub struct BareReply {
    pub comments: Vec<ReviewComment>,
}

#[derive(Debug, Deserialize)]
pub struct JudgeReply {
    matches: Vec<Pair>,
}

#[derive(Debug, Deserialize)]
struct Pair {
    label: String,
    comment: String,
}

impl ReviewComment {
    pub fn lines(&self) -> Option<Lines> {
        self.line
            .map(|first| Lines::new(first, self.end_line.unwrap_or(first).max(first)))
    }
}

impl From<&Finding> for ReviewComment {
    fn from(
        Finding {
            location,
            title,
            impact,
            fix,
            ..
        }: &Finding,
    ) -> Self {
        let (line, end_line) = location
            .lines()
            .map(|lines| (lines.first, lines.last))
            .unzip();
        Self {
            path: location.path.clone(),
            line,
            end_line,
            text: format!("{title}\n{impact}\n{fix}"),
        }
    }
}

impl From<&Claim> for ReviewComment {
    fn from(
        Claim {
            path,
            line_hint,
            title,
            impact,
            fix,
            ..
        }: &Claim,
    ) -> Self {
        Self {
            path: path.clone(),
            line: *line_hint,
            end_line: None,
            text: format!("{title}\n{impact}\n{fix}"),
        }
    }
}

impl JudgeReply {
    /// For each comment, the indexes of the labels that it matches.
    pub fn fits(&self, labels: usize, comments: usize) -> Result<Vec<Vec<usize>>, String> {
        let index = |id: &str, letter: char, count: usize| {
            let number = id
                .trim()
                .to_uppercase()
                .strip_prefix(letter)
                .and_then(|it| it.parse::<usize>().ok());
            number
                .filter(|it| (1..=count).contains(it))
                .map(|it| it - 1)
                .ok_or(format!("`{id}` is not one of {letter}1 to {letter}{count}"))
        };
        let mut fits = vec![Vec::new(); comments];
        for Pair { label, comment } in &self.matches {
            fits[index(comment, 'C', comments)?].push(index(label, 'L', labels)?);
        }
        Ok(fits)
    }
}
