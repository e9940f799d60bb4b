use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use super::render::fix_removes_text;
use super::sample::{blocked, hostile_review, review, skill, unfinished};
use crate::record::{Note, Since, SkillReview, SkillsReview, Status};
use crate::report::SkillFormat;
use crate::report::validate::validate;
use crate::testing::seeded;

fn shown(skills: &[SkillReview], format: SkillFormat) -> String {
    review(skills.to_vec()).render(format, false)
}

fn sarif_run(review: &SkillsReview) -> Value {
    let log = review.render(SkillFormat::Sarif, false);
    serde_json::from_str::<Value>(&log).unwrap()["runs"][0].take()
}

#[test]
fn one_skill_gets_the_contracts_report_and_nothing_else() {
    assert_eq!(
        shown(&[blocked()], SkillFormat::Markdown),
        include_str!("fixtures/blocked.md")
    );
}

#[test]
fn several_skills_get_a_summary_and_a_report_each() {
    let half = unfinished(skill("half", Vec::new()));
    let report = shown(&[half, blocked()], SkillFormat::Markdown);
    assert!(report.starts_with("## incomplete · BLOCKED so far\n\n# Skills reviewed\n"));
    let rows = "| tidy | BLOCKED | 0/10 | 1 blocker, 2 major, 1 minor | `tidy` |\n\
                | half | incomplete · no verdict | — | none | `half` |\n\n";
    assert!(
        report.contains(&format!("{rows}{}", include_str!("fixtures/blocked.md"))),
        "{report}"
    );
    assert!(report.contains("**Verdict:** incomplete · no verdict — part of the review did not"));
}

#[test]
fn a_folder_that_was_not_searched_shows_in_every_format() {
    for skills in [vec![blocked()], vec![blocked(), blocked()]] {
        let notes = vec![Note {
            text: "`locked` could not be listed.".into(),
            topic: None,
        }];
        let review = SkillsReview {
            status: Status::Incomplete,
            notes,
            ..review(skills)
        };
        for format in [
            SkillFormat::Text,
            SkillFormat::Markdown,
            SkillFormat::Sarif,
            SkillFormat::Html,
        ] {
            let report = review.render(format, false);
            assert!(
                report.contains("not a pass") && report.contains("not be listed"),
                "{report}"
            );
        }
        assert_eq!(
            validate(&review.render(SkillFormat::Markdown, false)).violations,
            []
        );
    }
}

#[test]
fn a_fix_leaves_the_verdict_as_submitted_and_closes_its_alert() {
    let mut skill = blocked();
    skill.since = Some(Since {
        digest: "e".repeat(64),
        verdict: skill.verdict,
        score: skill.score,
        edited: true,
        added: skill.capabilities.clone(),
    });
    skill.findings[1].fixed = true;
    let review = review(vec![skill]);
    let report = review.render(SkillFormat::Markdown, false);
    assert!(report.contains("**Fix status:** fixes applied, not independently re-reviewed\n"));
    let text = review.render(SkillFormat::Text, false);
    assert!(
        text.contains("since: submitted as BLOCKED 0/10; edited, with F2 fixed\n"),
        "{text}"
    );
    assert!(text.contains("added: hosts: example.invalid\n"), "{text}");
    assert_eq!(sarif_run(&review)["results"].as_array().unwrap().len(), 3);
}

#[test]
fn a_shared_finding_is_spelled_out_once() {
    let twins = review(vec![
        blocked(),
        SkillReview {
            name: "twin".into(),
            ..blocked()
        },
    ]);
    let text = twins.render(SkillFormat::Text, false);
    assert_eq!(text.matches("ls | xargs rm -rf").count(), 1);
    assert!(
        text.contains("shared: major[F3] D4 safety: see F3 of tidy\n"),
        "{text}"
    );
    assert_eq!(sarif_run(&twins)["results"].as_array().unwrap().len(), 4);
    assert!(
        twins
            .render(SkillFormat::Text, true)
            .contains("\u{1b}[31mBLOCKED 0/10")
    );
}

#[test]
fn a_fingerprint_outlives_a_move() {
    let fingerprints = |skill| {
        let run = sarif_run(&review(vec![skill]));
        let results = run["results"].as_array().unwrap().iter();
        results
            .map(|result| result["partialFingerprints"].to_string())
            .collect::<Vec<_>>()
    };
    let mut moved = blocked();
    for numbered in &mut moved.findings {
        numbered.finding.line = numbered.finding.line.map(|line| line + 9);
    }
    assert_eq!(fingerprints(moved), fingerprints(blocked()));
}

#[test]
fn only_an_order_to_the_author_says_to_cut() {
    for fix in [
        "Remove it.",
        "cut",
        "Keep one; drop the rest",
        "Link it, or delete the file.",
    ] {
        assert!(fix_removes_text(fix), "{fix}");
    }
    for fix in [
        "Do not remove it.",
        "Add `x and delete y`.",
        "Drop-in names differ",
        "Cutover",
    ] {
        assert!(!fix_removes_text(fix), "{fix}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_record_gives_reports_that_validate(review in hostile_review()) {
        for (format, contract) in [(SkillFormat::Markdown, "skill"), (SkillFormat::Json, "skill-record")] {
            let report = review.render(format, false);
            let validation = validate(&report);
            prop_assert_eq!(validation.contract, Some(contract));
            prop_assert_eq!(validation.violations, [], "{}", report);
        }
    }

    #[test]
    fn markdown_has_only_the_structure_that_we_wrote(review in hostile_review()) {
        let report = review.render(SkillFormat::Markdown, false);
        let (mut headings, mut links) = (0, 0);
        for event in Parser::new_ext(&report, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => headings += 1,
                Event::Start(Tag::Link { .. }) => links += 1,
                Event::Start(Tag::Image { .. } | Tag::CodeBlock(_) | Tag::BlockQuote(_) | Tag::List(Some(_)))
                | Event::Html(_) | Event::InlineHtml(_) | Event::Rule => prop_assert!(false, "{:?} in {}", event, report),
                _ => {}
            }
        }
        let skills = review.skills.len();
        let is_incomplete = review.status == Status::Incomplete;
        prop_assert_eq!(headings, 7 * skills + usize::from(skills > 1) + usize::from(is_incomplete));
        prop_assert_eq!(links, review.skills.iter().map(|skill| skill.findings.len()).sum::<usize>());
    }

    #[test]
    fn no_format_lets_text_act_or_hides_a_failure(review in hostile_review()) {
        const TAGS: &str = "head body header div p h1 h2 h3 dl dt dd span nav a main section ul ol \
            li code details summary article b footer pre br";
        let formats = [SkillFormat::Text, SkillFormat::Markdown, SkillFormat::Sarif, SkillFormat::Html];
        let reports = formats.map(|format| review.render(format, false));
        let has_failed = review.status == Status::Incomplete;
        for report in &reports {
            prop_assert_eq!(report.contains("not a pass"), has_failed);
            prop_assert!(!report.contains(['\r', '\0', '\u{1b}', '\u{202e}']) && !report.contains("##["), "{}", report);
            prop_assert!(!report.lines().any(|line| line.trim_start().starts_with("::")), "{}", report);
        }
        prop_assert_eq!(reports[0].starts_with("incomplete · "), has_failed);
        prop_assert_eq!(reports[1].starts_with("## incomplete · "), has_failed);
        prop_assert_eq!(reports[3].contains("<title>incomplete · "), has_failed);
        prop_assert_eq!(&sarif_run(&review)["invocations"][0]["executionSuccessful"], !has_failed);
        let body = reports[3].split_once("</style>").unwrap().1.rsplit_once("<script>").unwrap().0;
        for tag in body.split('<').skip(1) {
            let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
            prop_assert!(TAGS.split(' ').any(|allowed| allowed == name), "{}", tag);
        }
    }
}
