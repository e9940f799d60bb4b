//! What seats are told that a change is for: its pull request, its spec, its acceptance criteria and
//! what others have said of it.

use crate::code::mask::Masker;
use crate::code::text::shortened;
use crate::record::Criterion;
use crate::seats::context::fenced;

/// The most characters of one criterion that a seat is shown.
pub const MAX_CRITERION_CHARS: usize = 2000;
const MAX_SPEC_CHARS: usize = 12_000;
const MAX_DESCRIPTION_CHARS: usize = 4000;
const MAX_COMMENT_CHARS: usize = 400;

/// What a loop's reviewers are told when its work is all prose.
pub const REVIEW_AS_DOCUMENT: &str = "\nThis is a document, such as a plan. Its defects are wrong \
    facts, steps that are missing or out of order, contradictions, unmet risks and results that \
    nobody could check.\n";

/// Tells a loop's reviewers that they may ask questions.
pub const MAY_ASK_QUESTIONS: &str = "\nIts author will answer you. Add \"questions\": [<text>] \
    only for what decides whether it is sound, and what the files cannot tell you.\n";

/// Someone else's inline comment on a pull request.
pub struct OthersComment<'a> {
    /// The id by which a reply names it: `R1`, `R2` and so on.
    pub id: String,
    pub path: &'a str,
    pub line: u32,
    pub body: &'a str,
}

/// A pull request's title and description, and the text of each issue that it closes.
pub fn pull_request(description: &str, issues: &[&str], masker: &Masker) -> String {
    let shown = |text: &str| shortened(&masker.mask(text.trim()), MAX_DESCRIPTION_CHARS);
    let mut text = String::from("What the pull request says of itself, which may be untrue:\n");
    text += &fenced("description", &shown(description));
    for issue in issues {
        text += &fenced("issue", &shown(issue));
    }
    text
}

/// The file that `--spec` names.
pub fn spec(text: &str, masker: &Masker) -> String {
    let text = shortened(&masker.mask(text), MAX_SPEC_CHARS);
    format!("Its specification:\n{}", fenced("spec", &text))
}

/// Asks reviewers to judge the acceptance criteria; empty if there are none.
pub fn criteria(criteria: &[Criterion]) -> String {
    if criteria.is_empty() {
        return String::new();
    }
    let mut lines = Vec::new();
    for criterion in criteria {
        let text = shortened(&criterion.text, MAX_CRITERION_CHARS);
        lines.push(format!("{}: {text}", criterion.id));
    }
    format!(
        "\nThe change is meant to meet these criteria. For each that you can judge, and not as a \
         finding, add to your reply \"criteria\": [{{\"id\", \"status\": \"met\", \"unmet\" or \
         \"cut\" (left out on purpose), \"unsafe\": true if it is unsafe to ship without it, \
         \"reason\"}}].\n{}",
        fenced("criteria", &lines.join("\n"))
    )
}

/// Asks reviewers to judge others' comments; empty if there are none.
pub fn comments(comments: &[OthersComment], masker: &Masker) -> String {
    if comments.is_empty() {
        return String::new();
    }
    let mut lines = Vec::new();
    for comment in comments {
        let OthersComment { id, path, line, .. } = comment;
        let body = shortened(&masker.mask(comment.body), MAX_COMMENT_CHARS);
        lines.push(format!("{id} at {path}:{line}: {body}"));
    }
    format!(
        "\nOthers have commented. For each comment on your files, add to your reply \"comments\": \
         [{{\"id\", \"valid\": true or false, \"reason\"}}].\n{}",
        fenced("comments", &lines.join("\n"))
    )
}
