//! Documents as other people write them, each broken in one way at a time; and our own.

use proptest::option;
use proptest::prelude::*;
use serde_json::json;

use crate::record::{Contract, Review, Status, conclude};
use crate::report::Format;
use crate::report::contract::pr::{archive, plan};
use crate::report::sample::{hostile_review, hostile_text};
use crate::report::validate::{ReportDocument, validate};

const BODY: &str = include_str!("samples/body.md");
const CHAT: &str = include_str!("samples/chat.md");
const FINDINGS: &str = include_str!("samples/findings.md");
const ENVELOPE: &str = include_str!("samples/envelope.json");
const FRONT: &str = "---\ntype: pr-review\ntier: deep\npr: 12\nhead: 0123abc\nverdict: blocked\nscore_pct: 32\n\
    tally: { must-fix: 1, should-fix: 1, nit: 1, unverified: 1 }\ncomments: failed # twice\n\
    review_url: failed: HTTP 403\ngenerated_at: 2026-02-03\npipeline: {stages: 3, seats: [a, b]}\n---\n";
const DATE: jiff::civil::Date = jiff::civil::date(2026, 2, 3);

/// Each case replaces some text, and must break its rule alone.
#[track_caller]
fn assert_caught(valid: &str, contract: &str, cases: &[(&str, &str, &str)]) {
    let validation = validate(valid);
    assert_eq!(
        (validation.contract, validation.violations),
        (Some(contract), vec![])
    );
    let missed = cases.iter().filter_map(|&(old, new, rule)| {
        let found = validate(&valid.replacen(old, new, 1));
        let mut rules: Vec<&str> = found
            .violations
            .iter()
            .map(|violation| violation.rule)
            .collect();
        rules.dedup();
        let is_right =
            valid.contains(old) && found.contract == Some(contract) && rules.concat() == rule;
        (!is_right).then(|| format!("{old} → {new}: {:?}", found.violations))
    });
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[rustfmt::skip]
fn the_body() {
    let (class, confidence) = ("- **Merge class**: nit\n", "- **Confidence**: LOW\n");
    assert_caught(BODY, "pr", &[
        ("## ⛔", "Hello.\n\n## ⛔", "order"),
        ("⛔", "✅", "literal"),
        ("⛔ Verdict: `blocked`", "✅ Verdict: `ship it`", "arithmetic"),
        ("`blocked`", "`approve`", "vocabulary"),
        ("`blocked`", "blocked", "literal"),
        ("32%", "33%", "arithmetic"),
        ("32%", "32.0%", "vocabulary"),
        ("| Count |", "| Number |", "literal"),
        ("| 🔵 nit | 1 |\n", "", "missing"),
        ("| 🔵 nit", "| 🔴 nit", "literal"),
        ("| 🔵 nit | 1 |\n| ❓ unverified | 1 |", "| ❓ unverified | 1 |\n| 🔵 nit | 1 |", "order"),
        ("**What this PR does**", "**Summary**", "missing"),
        ("Caches prices.", "<2–3 sentence summary>", "placeholder"),
        ("#### 🔴", "#### 🟠", "literal"),
        ("🔴 Stale prices are served", "🔴", "empty"),
        ("`shop/cache.py:8-9`, `:20`", "the cache", "evidence"),
        ("- **Impact**: Buyers pay the old price.\n", "", "missing"),
        ("Buyers pay the old price.", "why it matters", "placeholder"),
        ("Buyers pay the old price.", "", "empty"),
        ("the old price", &["gh", "p_", "Zx81kQw7Lm2Rt5Vb9N", "c3Hd6Jf0Ps4Ya8Ue1G"].concat(), "secret"),
        ("class**: nit", "class**: minor", "vocabulary"),
        ("class**: nit", "class**: must-fix | should-fix | nit", "vocabulary"),
        ("**: LOW", "**: sure", "vocabulary"),
        (&format!("{class}{confidence}"), &format!("{confidence}{class}"), ""),
        (&format!("{confidence}- **Fix sketch**: Rename it.\n"), &format!("- **Fix sketch**: Rename it.\n{confidence}"), "order"),
        ("unmet", "met", "arithmetic"),
        ("— unmet", "— unmet\n- Logs are kept", "vocabulary"),
        ("- ❓ Load under a cold cache\n", "", "arithmetic"),
        (" → 12 passed", "", "literal"),
        ("rejected — ", "", "literal"),
        ("- **Race on start**: rejected — one thread starts it\n", "", "empty"),
        ("- **Race on start**: rejected — one thread starts it\n", "none\n", ""),
        ("### 🗑️ Considered & rejected\n\n- **Race on start**: rejected — one thread starts it\n", "", "missing"),
        ("## 🛠️", "## Extra\n\nText.\n\n## 🛠️", "literal"),
        ("## 🛠️", "### Linked-issue AC\n\nnone\n\n## 🛠️", "duplicate"),
        ("🛠️", "🛠", ""),
        ("<br>\n", "", "literal"),
        ("</details>", "", "literal"),
        ("P1 / S", "soon", "literal"),
        ("1. Expire entries.", "<fix plan in markdown>", "placeholder"),
        ("````md\n1. Expire entries.\n```sh\npytest\n```\n````", "```md\n1. Run\n```\npytest\n```\n```", "fence"),
    ]);
    let (worst, rest) = BODY.split_once("#### 🔵").unwrap();
    let (head, worst) = worst.split_at(worst.find("#### 🔴").unwrap());
    let swapped = format!("{head}#### 🔵{}", rest.replacen("### Linked", &format!("{worst}### Linked"), 1));
    assert_caught(BODY, "pr", &[(BODY, &swapped, "order"), (worst, "", "arithmetic")]);
}

#[test]
#[rustfmt::skip]
fn the_chat_display_and_the_output_shape() {
    assert_caught(CHAT, "pr chat", &[
        ("blocked · 32%", "blocked - 32%", "literal"),
        ("blocked · 32%", "blocked · 50%", "arithmetic"),
        ("nit=1 ", "", "literal"),
        ("blocked · 32%\nmust-fix=1 should-fix=1 nit=1 unverified=1\n", "", ""),
        ("- verdict: blocked", "- verdict: blocked · 32%", "vocabulary"),
        ("- verdict: blocked", "- verdict: ship it", "arithmetic"),
        ("- verdict: blocked\n- score_pct: 32", "- score_pct: 32\n- verdict: blocked", "order"),
        ("- nit: 1", "- nit: 2", "arithmetic"),
        ("Merge class: nit", "Merge class: must-fix", "arithmetic"),
        ("unmet", "met", "arithmetic"),
        ("- unverified:\n  - Load under a cold cache", "- unverified: none", "arithmetic"),
        ("- next: implementation", "- next: merge", "vocabulary"),
        ("- notes: none\n", "", "missing"),
        ("- notes: none", "- notes:", "empty"),
        ("posted: failed", "posted: no", "vocabulary"),
        ("posted: failed", "posted: yes", "comments"),
        ("review_url: n/a", "review_url: https://example.invalid", "comments"),
        ("0 posted", "3 posted", "comments"),
        ("plans_folded: no", "plans_folded: maybe", "vocabulary"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_archived_report() {
    let failed = "comments: failed # twice\nreview_url: failed: HTTP 403";
    let posted = "comments: yes\nreview_url: https://example.invalid/1";
    assert_caught(&format!("{}{BODY}", FRONT.replace(failed, posted)), "pr archive", &[("32%", "31%", "arithmetic")]);
    assert_caught(&format!("{FRONT}{CHAT}"), "pr archive", &[
        ("type: pr-review", "type: review", "vocabulary"),
        ("type: pr-review\n", "", "missing"),
        ("tier: deep", "tier: thorough", "vocabulary"),
        ("tier: deep", "tier: quick", "missing"),
        ("tier: deep\n", "", ""),
        ("pr: 12", "pr: 12\npr: 13", "duplicate"),
        ("pr: 12", "pr: twelve", "vocabulary"),
        ("head: 0123abc", "head: unknown", "vocabulary"),
        ("verdict: blocked", "verdict: needs fixes", "arithmetic"),
        ("score_pct: 32", "score_pct: 42", "arithmetic"),
        ("nit: 1, ", "", "missing"),
        (" { must-fix: 1, should-fix: 1, nit: 1, unverified: 1 }", "\n  must-fix: 1\n  should-fix: 1\n  nit: 1\n  unverified: 1", ""),
        ("comments: failed", "comments: n/a-no-pr", "comments"),
        ("comments: failed", "comments: no", "vocabulary"),
        ("review_url: failed: HTTP 403", "review_url: n/a-no-pr", "comments"),
        (failed, posted, "comments"),
        ("2026-02-03", "2026-02-30", "vocabulary"),
        ("stages: 3", "stages: 2", "vocabulary"),
        ("]}\n---", "]}", "literal"),
        (CHAT, "Fine.", "missing"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_finding_document() {
    assert_caught(FINDINGS, "pr findings", &[
        ("BUG-01", "OOPS-01", "vocabulary"),
        ("BUG-01", "BUG-1", "numbering"),
        ("BUG-01", "DX-01", "numbering"),
        ("### [BUG-01]", "###", "literal"),
        (" Stale prices are served", "", "empty"),
        ("`shop/cache.py:8`", "`shop/cache.py`", "evidence"),
        ("Effort**: S", "Effort**: tiny", "vocabulary"),
        ("Risk**: LOW", "Risk**: NONE", "vocabulary"),
        ("- **Merge class**: must-fix\n", "", "missing"),
        ("- **Merge class**: must-fix\n", "- **Owner**: me\n- **Merge class**: must-fix\n", "order"),
        ("- **Confidence**: HIGH\n- **Merge class**: must-fix\n", "- **Merge class**: must-fix\n- **Confidence**: HIGH\n", "order"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_envelope() {
    assert_caught(ENVELOPE, "pr envelope", &[
        ("review/v1", "review/v2", "literal"),
        ("\"blocked\"", "\"ship it\"", "arithmetic"),
        ("\"blocked\"", "\"approve\"", "vocabulary"),
        ("Caches prices.", " ", "shape"),
        ("\"must-fix\"", "\"critical\"", "vocabulary"),
        ("\"must-fix\"", "\"nit\"", "arithmetic"),
        ("\"title\"", "\"severity\": \"high\", \"title\"", "vocabulary"),
        ("\"body\"", "\"text\"", "missing"),
        ("\"line_end\": 9", "\"line_end\": 7", "shape"),
        ("\"line_start\": 8", "\"line_start\": \"8\"", "shape"),
        ("\"scorePct\": 50", "\"scorePct\": 60", "arithmetic"),
        ("\"mustFix\"", "\"must_fix\"", "missing"),
        ("· 50%", "· 60%", "arithmetic"),
        ("\"pr\": 12", "\"pr\": \"12\"", "shape"),
    ]);
    assert_eq!(validate(&ENVELOPE.replace("50,", "60,")).violations[0].line, 11);
}

#[test]
#[rustfmt::skip]
fn the_record() {
    let finding = |line| crate::code::finding::Finding::for_test("a.py", line, crate::code::finding::Severity::High, "t");
    assert_caught(&Review::for_test(Contract::Pr, vec![finding(1), finding(2)]).render(Format::Json), "record", &[
        ("review/v1", "review/v0", "literal"),
        ("\"severity\": \"high\"", "\"severity\": \"dire\"", "shape"),
        ("\"severity\": \"high\"", "\"severity\": \"low\"", "arithmetic"),
        ("\"blocked\"", "\"ship it\"", "arithmetic"),
        ("\"score\": 20", "\"score\": 21", "arithmetic"),
        ("\"complete\"", "\"incomplete\"", "status"),
        ("\"F2\"", "\"F1\"", "numbering"),
    ]);
}

fn headings(text: &str) -> usize {
    ReportDocument::new(text)
        .prose()
        .filter(|line| line.text.starts_with('#'))
        .count()
}

/// Some with a criterion, and some of a pull request in each state of posting.
fn any_review() -> impl Strategy<Value = Review> {
    let status = prop::sample::select(&["met", "unmet", "cut", "unverified"][..]);
    let comments = prop::sample::select(&["skipped", "posted", "failed"][..]);
    let parts = (
        hostile_review(Contract::Pr),
        option::of(status),
        option::of(comments),
        hostile_text(),
    );
    parts.prop_map(|(mut review, status, comments, text)| {
        let url = "https://example.invalid/a/b/pull/1";
        let criterion = |status| json!({"id": text, "source": text, "text": text, "reason": text, "status": status, "unsafe": text.len() > 9});
        let pull = |comments| json!({"forge": "github", "api_url": url, "api_was_given": false, "project": text, "number": 1, "url": url,
            "base_branch": text, "anchors": [], "comments": comments, "review_url": url, "inline_posted": 0, "inline_attempted": 0, "error": format!("403 {text}")});
        review.criteria.extend(status.map(|status| serde_json::from_value(criterion(status)).unwrap()));
        review.pull = comments.map(|comments| serde_json::from_value(pull(comments)).unwrap());
        conclude(&mut review);
        review
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_record_renders_validly_and_keeps_its_structure(review in any_review()) {
        let formats = [Format::Markdown, Format::Envelope, Format::Json, Format::Text];
        let [body, envelope, record, text] = formats.map(|format| review.render(format));
        if review.status == Status::Empty {
            prop_assert!([body, envelope, record].iter().all(|text| validate(text).violations.is_empty()));
            return Ok(());
        }
        prop_assert_eq!(headings(&body), 7 + review.findings.len());
        let archived = archive::archive_report(&review, &[], DATE, "a.md");
        let documents =
            [(body, "pr"), (envelope, "pr envelope"), (record, "record"), (text, "pr chat"), (archived, "pr archive")];
        for (text, contract) in documents {
            let validation = validate(&text);
            prop_assert_eq!((validation.contract, validation.violations), (Some(contract), vec![]), "{}", text);
        }
        let mut plans = plan::fix_plans(&review, &Vec::from_iter(&review.findings), DATE);
        prop_assert_eq!(headings(&plans.pop().unwrap().1), 1);
        for (name, text) in plans {
            prop_assert!(name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte)));
            prop_assert_eq!(headings(&text), 11, "{}", text);
        }
    }

    #[test]
    fn damage_is_reported_inside_the_document(
        sample in prop::sample::select(&[BODY, CHAT, FINDINGS, ENVELOPE, FRONT][..]),
        (from, length, text) in (0..1200usize, 0..200usize, hostile_text()),
    ) {
        let (start, end) = (sample.chars().take(from), sample.chars().skip(from + length));
        let damaged: String = start.chain(text.chars()).chain(end).collect();
        let lines = 1..=damaged.lines().count().max(1) as u32;
        prop_assert!(validate(&damaged).violations.iter().all(|violation| lines.contains(&violation.line)));
    }
}
