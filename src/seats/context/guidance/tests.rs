use std::collections::BTreeMap;

use super::document::{Guidance, Relevance};
use super::gather::gather_guidance;
use crate::code::text::Text;

/// The guidance for the `changed` paths, in a repository with these files.
pub fn guidance_among(files: &[(&str, &str)], changed: &[&str]) -> Vec<Guidance> {
    let files = BTreeMap::from_iter(files.iter().copied());
    let paths: Vec<String> = files.keys().map(|&path| path.into()).collect();
    let read = |paths: &[String]| {
        let texts = paths
            .iter()
            .map(|path| Some(Text::new(files[path.as_str()])));
        Ok(texts.collect())
    };
    gather_guidance(&paths, changed, &read).unwrap()
}

fn texts(files: &[(&str, &str)], changed: &[&str]) -> Vec<String> {
    let guidance = guidance_among(files, changed).into_iter();
    guidance
        .map(|document| document.text.trim().to_owned())
        .collect()
}

#[test]
fn documents_bear_on_the_files_that_they_govern_or_name() {
    let changed = ["src/net/rate_limiter.rs", "src/main.rs"];
    let files = [
        ("Agents.md", "Root."),
        ("CLAUDE.md", "@Agents.md\n"),
        ("src/net/review.md", "Near."),
        ("src/ne/AGENTS.md", "Elsewhere."),
        ("docs/adr/0003-use-a-rate-limiter.md", "Why."),
        (
            "docs/spec/a.md",
            "See [it](../../src/net/rate_limiter.rs#L3).",
        ),
        ("docs/tdd/b.md", "All of `src/net/**`."),
        (
            "docs/tdd/main.md",
            "In src/, see main.rs, src/net/other.rs and src/network.",
        ),
        ("docs/guide/rate-limiter.md", "No spec."),
        ("specs/001-net/plan.md", "Plan."),
    ];
    let guidance = guidance_among(&files, &changed);
    let found: Vec<_> = guidance
        .iter()
        .map(|document| (&*document.path, document.relevance_to(&changed)))
        .collect();
    let expected = [
        ("Agents.md", None),
        ("src/net/review.md", Some(Relevance::Governs(2))),
        (
            "docs/adr/0003-use-a-rate-limiter.md",
            Some(Relevance::SharesItsName),
        ),
        ("docs/spec/a.md", Some(Relevance::NamesIt)),
        ("docs/tdd/b.md", Some(Relevance::NamesItsFolder)),
        ("specs/001-net/plan.md", Some(Relevance::SharesItsName)),
    ];
    assert_eq!(found, expected);
    let for_main = |document: &Guidance| document.relevance_to(&["src/main.rs"]);
    assert_eq!(guidance.iter().find_map(for_main), None);
}

#[test]
fn the_guides_of_other_reviewers_apply_where_they_say() {
    let rabbit = "reviews:\n  path_instructions:\n    - path: \"web/**\"\n      instructions: Rule.\n    - path: \"*.go\"\n      instructions: Other.\n";
    for (path, text, applies) in [
        (".github/copilot-instructions.md", "Rule.", true),
        (".claude/CLAUDE.md", "Rule.", true),
        (".cursor/BUGBOT.md", "Rule.", true),
        ("web/.cursor/BUGBOT.md", "Rule.", true),
        ("api/.cursor/BUGBOT.md", "Rule.", false),
        ("GEMINI.md", "Rule.", true),
        ("web/gemini.md", "Rule.", false),
        (
            ".github/instructions/a.instructions.md",
            "---\napplyTo: \"**/*.py,**/*.{ts,tsx}\"\n---\nRule.",
            true,
        ),
        (
            ".github/instructions/a.instructions.md",
            "---\napplyTo: '**/*.py'\n---\nRule.",
            false,
        ),
        (
            ".github/instructions/a.instructions.md",
            "---\napplyTo: '**'\nexcludeAgent: code-review\n---\nRule.",
            false,
        ),
        (
            ".cursor/rules/ui/a.mdc",
            "---\nglobs: *.ts\nalwaysApply: false\n---\nRule.",
            true,
        ),
        (
            ".cursor/rules/a.mdc",
            "---\nglobs:\nalwaysApply: false\n---\nRule.",
            false,
        ),
        (
            ".claude/rules/a.md",
            "---\npaths:\n  - \"web/**\"\n---\nRule.",
            true,
        ),
        (".coderabbit.yaml", rabbit, true),
        (
            ".pr_agent.toml",
            "[pr_reviewer]\nextra_instructions = \"Rule.\"\n",
            true,
        ),
        ("greptile.json", "{\"instructions\": \"Rule.\"}", true),
    ] {
        let found = texts(&[(path, text)], &["web/cart.ts"]);
        assert_eq!(found.len(), usize::from(applies), "{path}: {text}");
        assert!(
            found
                .iter()
                .all(|text| text.ends_with("Rule.") && !text.contains("---"))
        );
    }
}

#[test]
fn includes_are_followed_once_and_never_to_a_secret_or_out_of_the_repository() {
    let files = [
        ("CLAUDE.md", "@docs/conv.md\n"),
        (
            "docs/conv.md",
            "Money is in cents. See @../CLAUDE.md, @more.md and @.env.",
        ),
        (
            "docs/more.md",
            "@../../outside.md `@docs/sample.md`\n```\n@docs/sample.md\n```\n@docs/conv.md",
        ),
        ("docs/sample.md", "Only shown as an example."),
        ("outside.md", "Not what was meant."),
        (".env", "A=1"),
    ];
    let guidance = guidance_among(&files, &["a.py"]);
    let paths: Vec<&str> = guidance.iter().map(|it| it.path.as_str()).collect();
    assert_eq!(paths, ["docs/conv.md", "docs/more.md"]);
    assert!(guidance.iter().all(Guidance::is_universal));
}
