//! Each rule of quality, firing and quiet, through all the checks at once.

mod capabilities;
mod loading;
mod references;
mod wording;

use super::context::{Inspection, PackageContext, SkillClient};
use super::finding::SkillFinding;
use super::inspect::inspect;
use super::package::{Kind, Package};
use super::test_support::run_check;

fn inspection(client: Option<SkillClient>, package: &Package) -> Inspection {
    let checks: super::inspect::PackageCheck = match client {
        None => |subject, out| *out = inspect(subject),
        Some(SkillClient::Spec) => |it, out| *out = inspect_for(SkillClient::Spec, it),
        Some(SkillClient::Claude) => |it, out| *out = inspect_for(SkillClient::Claude, it),
        Some(SkillClient::Codex) => |it, out| *out = inspect_for(SkillClient::Codex, it),
        Some(SkillClient::Opencode) => |it, out| *out = inspect_for(SkillClient::Opencode, it),
    };
    let inspection = run_check(checks, package);
    assert_eq!(inspection.not_reviewed, []);
    for it in &inspection.findings {
        let fix = it.fix.to_lowercase();
        let cuts = fix
            .split(' ')
            .any(|word| ["cut", "remove", "delete"].contains(&word));
        assert_eq!(cuts, it.waste > 0, "{it:?}");
    }
    inspection
}

fn inspect_for(client: SkillClient, subject: PackageContext) -> Inspection {
    inspect(PackageContext {
        client: Some(client),
        ..subject
    })
}

fn findings(package: &Package) -> Vec<SkillFinding> {
    inspection(None, package).findings
}

/// `minor name; major description`.
fn summary(package: &Package) -> String {
    let line = |it: &SkillFinding| format!("{} {}", it.severity.name(), it.rule);
    Vec::from_iter(findings(package).iter().map(line)).join("; ")
}

fn skill(text: &str) -> Package {
    Package::for_test(Kind::Skill, &[("SKILL.md", text)])
}

fn with_keys(keys: &str) -> Package {
    skill(&format!(
        "---\nname: demo\ndescription: Use when a demo is wanted.\n{keys}\n---\nGo.\n"
    ))
}

#[track_caller]
fn assert_bodies(others: &[(&str, &str)], cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(
            summary(&Package::skill_with(body, others)),
            *expected,
            "{body}"
        );
    }
}

#[test]
fn a_small_sound_skill_gets_only_advice() {
    let Inspection {
        findings,
        enhancements,
        ..
    } = inspection(
        None,
        &Package::skill_with("# Demo\n\nShow the demo.\n", &[]),
    );
    assert_eq!((findings, enhancements.len()), (vec![], 2));
    let body = "Do not use it for talks.\n\nTested: asked for a demo, it opened the slides; right.";
    assert!(
        inspection(None, &Package::skill_with(body, &[]))
            .enhancements
            .is_empty()
    );
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_text_breaks_a_check(
        body in "(scripts/|a\\.md|é|…|\\{baseDir\\}/|/Users/|C:|://|```|[-#>|`*\\[\\]()!@$\\\\'\" \n]){0,40}"
    ) {
        let package = Package::skill_with(&body, &[("a.md", &body), ("scripts/a.sh", &body)]);
        super::capabilities::capabilities(&package);
        let not_reviewed = run_check(|it, out| *out = inspect(it), &package).not_reviewed;
        proptest::prop_assert_eq!(not_reviewed, []);
    }
}
