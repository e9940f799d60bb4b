//! A credential that the change writes into the repository.

mod exposure;
mod large_file;

pub use self::exposure::{Exposure, MESSAGE_PATH};
pub use self::large_file::LargeFiles;

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Message, Method, ParsedSource};
use crate::code::change::Lines;
use crate::code::finding::{Category, Confidence, Severity};
use crate::code::mask::{PRIVATE_KEY, Secret, find_secrets};
use crate::code::text::{WordList, digest};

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
    reach: FileFilter::Everything,
    method: Method::Text(scan),
};

const IMPACT: &str =
    "Anyone who can read the repository or its history can use it to act as its owner.";
const FIX: &str = "Revoke and rotate it, since history keeps it. Then read the new value from the \
    environment or a secret store.";
const SAMPLES: WordList = WordList(
    "doc docs example examples sample samples *.example* *.sample* *.dist .env.test* .env.ci test.env *.template",
);

/// Reads the whole file, since what marks a value as a secret, or as ciphertext, may be far above it.
fn scan(source: &ParsedSource) -> Vec<Hit> {
    if source.changed_runs().next().is_none() {
        return Vec::new();
    }
    let text = source.text.as_str();
    let mut hits = Vec::new();
    for secret in find_secrets(source.path, text) {
        let first = source.text.line_at(secret.range.start);
        let last = source.text.line_at(secret.range.end.saturating_sub(1));
        hits.extend(judge(
            source,
            &secret,
            Lines::new(first, last),
            &text[secret.range.clone()],
        ));
    }
    hits
}

fn judge(source: &ParsedSource, secret: &Secret, lines: Lines, value: &str) -> Option<Hit> {
    let confidence = secret.confidence.filter(|_| source.changes(lines))?;
    let is_sample = || {
        source.is_prose()
            || source
                .path
                .split('/')
                .any(|part| SAMPLES.has_any_case(part))
            || source.is_test(lines.first)
    };
    let (severity, title) = match confidence {
        // Anyone can make a key pair, and a TLS test needs one. A token has to be issued.
        Confidence::High if secret.kind == PRIVATE_KEY && !source.is_prose() && is_sample() => {
            (Severity::Low, "Secret among tests or examples")
        }
        Confidence::High => (Severity::Critical, "Committed secret"),
        Confidence::Medium if !is_sample() => (Severity::Medium, "Possible committed secret"),
        Confidence::Medium | Confidence::Low => return None,
    };
    let message = Message {
        title: format!("{title}: {}", secret.kind),
        impact: IMPACT,
        fix: FIX,
    };
    // A key's value starts below its header, and a marker can only stand above that.
    let start = lines.first - u32::from(lines.first < lines.last);
    let secret_digest = Some(short_digest(value));
    Some(Hit {
        confidence,
        start,
        secret_digest,
        ..Hit::in_text(lines, value, severity, message)
    })
}

/// Four digits tell a few secrets apart, and are too few to confirm a guess at one.
fn short_digest(value: &str) -> String {
    digest(value.split_whitespace())[..4].to_owned()
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::checks::engine::{CheckSettings, run};
    use crate::checks::fixtures::{lines_found, outcome_of};
    use crate::code::change::{Change, FileChange, FileClass};

    const RANDOM: [&str; 4] = ["x7Kq2mVz9", "Lp4Rt8Wn3", "Yb6Hd1Fj5", "Gs0Ce7UaQ"];

    fn token_line() -> String {
        format!("client = connect('{}_{}')\n", "ghp", RANDOM.concat())
    }

    #[test]
    fn a_token_is_critical_anywhere_and_never_quoted() {
        for (path, class) in [
            ("tests/a.py", FileClass::Authored),
            ("a.txt", FileClass::Excluded),
        ] {
            let mut file = FileChange::for_test(path, "a\n", &format!("a\n{}", token_line()));
            file.class = class;
            let findings = run(
                &Change { files: vec![file] },
                None,
                &CheckSettings::default(),
            )
            .findings;
            assert_eq!(findings[0].location.to_string(), format!("{path}:2"));
            assert_eq!(
                (findings.len(), findings[0].severity),
                (1, Severity::Critical)
            );
            assert!(!format!("{findings:?}").contains(RANDOM[1]));
        }
    }

    #[test]
    fn a_private_key_blocks_unless_it_is_for_tests() {
        let armour = |edge| format!("-----{edge} PRIVATE {}-----\n", "KEY");
        let key = format!(
            "{}{}\n{}",
            armour("BEGIN"),
            RANDOM.concat().repeat(2),
            armour("END")
        );
        let severity =
            |path| outcome_of(&[(path, "", &key)], &CheckSettings::default()).findings[0].severity;
        assert_eq!(
            ["deploy/a.pem", "test/a.pem"].map(severity),
            [Severity::Critical, Severity::Low]
        );
    }

    #[test]
    fn a_guess_is_medium_and_only_in_product_code() {
        let line = format!("{} = \"{}\"\n", "api_secret", RANDOM.concat());
        let outcome = outcome_of(&[("a.py", "", &line)], &CheckSettings::default());
        assert_eq!(outcome.findings[0].severity, Severity::Medium);
        for path in ["tests/a.py", "docs/a.py", "README.md"] {
            assert!(lines_found(path, "", &line).is_empty(), "{path}");
        }
    }

    #[test]
    fn an_old_or_ignored_secret_stays_quiet() {
        let line = token_line();
        assert!(lines_found("a.py", &line, &format!("{line}b = 1\n")).is_empty());
        assert!(lines_found("a.py", &line, &line.replace("client", "github")).is_empty());
        let ignored = format!("# proofmark: ignore[committed-secret] revoked\n{line}");
        let marker = ignored.lines().next().unwrap();
        assert!(lines_found("a.py", &format!("{marker}\na = 1\n"), &ignored).is_empty());
        assert_eq!(lines_found("a.py", "", &ignored), [2]);
    }

    #[test]
    fn a_marker_speaks_of_the_next_line_even_if_that_starts_like_a_comment() {
        let token = |tail: &str| format!("{}_{}{tail}", "ghp", RANDOM.concat());
        for (path, leader, name) in [
            ("a.py", "#", "REMOTE ="),
            ("a.c", "//", "#define A"),
            ("a.ini", ";", "REMOTE ="),
        ] {
            let marker = format!("{leader} proofmark: ignore[committed-secret] revoked");
            let code = format!(
                "{marker}\n{name} \"{}\"\nb = \"{}\";\n",
                token("a"),
                token("b")
            );
            assert_eq!(
                lines_found(path, &format!("{marker}\n"), &code),
                [3],
                "{path}"
            );
        }
    }

    #[test]
    fn a_manifest_in_a_text_file_is_no_documentation() {
        let line = format!(
            "--index-url https://deploy:{}@pkgs.corp.io\n",
            RANDOM.concat()
        );
        assert_eq!(lines_found("dev-requirements.txt", "", &line), [1]);
        assert!(lines_found("notes.txt", "", &line).is_empty());
    }
}
