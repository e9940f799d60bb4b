//! The check itself: which of a file's secrets are reported, and how severe each is.

use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::{Category, Confidence, Severity};
use crate::code::mask::{PRIVATE_KEY, Secret, find_secrets};
use crate::code::text::{WordList, digest};

/// The `committed-secret` check.
pub static CHECK: Check = Check {
    id: "committed-secret",
    summary: "A token, private key or password that the change adds",
    gate: None,
    category: Category::Sec,
    page: ManualPage {
        finds: "A token of a known form or a private key, in any text file, even a generated, \
                excluded or oversized one: `critical`. A random-looking value that a name, a URL \
                or a command marks as a secret: `medium`. So is a password that a person chose, \
                in a connection string or in a file such as `.env`. A private key among tests or \
                examples, which is most likely made for them: `low`. The finding names the kind, \
                never the value.\n\nEach commit under review is read too, with its message. A \
                secret that a later commit deletes is a finding that names the commit. No marker \
                silences that one: rewrite the history, or use `proofmark dismiss`.",
        matters: "Whoever can read the repository, a fork or a build log can use it. Deleting the \
                  line does not help, as history keeps it: the secret must be rotated.",
        example: "```python\nTOKEN = \"ghp_…\"\n```\n\nRead it from the environment or a secret \
                  store instead.",
        quiet: "Placeholders, well-known example keys, references to variables, hashes, \
                ciphertext, a secret that is only moved, and `medium` guesses in tests, fixtures, \
                examples and documentation.",
    },
    files: FileFilter::Everything,
    method: Method::Text(scan),
};

/// The names of folders and files that hold examples.
const SAMPLES: WordList = WordList(
    "doc docs example examples sample samples *.example* *.sample* *.dist .env.test* .env.ci test.env *.template",
);

/// So many hex digits tell a few secrets apart, and are too few to confirm a guess at one.
const DIGEST_DIGITS: usize = 4;

/// Finds the secrets on the changed lines of a file.
pub(super) fn scan(source: &ParsedSource) -> Vec<Hit> {
    if source.changed_runs().next().is_none() {
        return Vec::new();
    }
    // What marks a value as a secret, or as ciphertext, may be far above it, so all is read.
    find_secrets(source.path, source.text.as_str())
        .into_iter()
        .filter_map(|secret| hit_for(source, &secret))
        .collect()
}

/// The hit for a secret, or `None` if it is unchanged or too doubtful to report.
fn hit_for(source: &ParsedSource, secret: &Secret) -> Option<Hit> {
    let confidence = secret.confidence?;
    let lines = Lines::new(
        source.text.line_at(secret.range.start),
        source.text.line_at(secret.range.end.saturating_sub(1)),
    );
    if !source.changes(lines) {
        return None;
    }
    let is_sample = || is_sample(source, lines.first);
    let (severity, title) = match confidence {
        // Anyone can make a key pair, and a TLS test needs one. A token has to be issued.
        Confidence::High if secret.kind == PRIVATE_KEY && !source.is_prose() && is_sample() => {
            (Severity::Low, "Secret among tests or examples")
        }
        Confidence::High => (Severity::Critical, "Committed secret"),
        Confidence::Medium if !is_sample() => (Severity::Medium, "Possible committed secret"),
        Confidence::Medium | Confidence::Low => return None,
    };
    let message = HitMessage {
        title: format!("{title}: {}", secret.kind),
        impact: "Anyone who can read the repository or its history can use it to act as its owner.",
        fix: "Revoke and rotate it, since history keeps it. Then read the new value from the \
              environment or a secret store.",
    };
    // A key's value starts below its header, and a marker can only stand above that.
    let statement_start = if lines.first < lines.last {
        lines.first - 1
    } else {
        lines.first
    };
    let value = &source.text.as_str()[secret.range.clone()];
    Some(Hit {
        confidence,
        statement_start,
        secret_digest: Some(short_digest(value)),
        ..Hit::in_text(lines, value, severity, message)
    })
}

/// Whether `line` is in documentation, an example or a test.
fn is_sample(source: &ParsedSource, line: u32) -> bool {
    source.is_prose()
        || source
            .path
            .split('/')
            .any(|part| SAMPLES.has_any_case(part))
        || source.is_test(line)
}

/// A digest that tells one secret from another, and is safe to store and show.
pub(super) fn short_digest(value: &str) -> String {
    digest(value.split_whitespace())[..DIGEST_DIGITS].to_owned()
}
