use super::*;
use crate::skills::finding::Hazard;

const BROKEN: &str = "major broken reference";
const FILES: &[(&str, &str)] = &[("references/a b.md", ""), ("scripts/run.py", "")];

#[test]
fn a_bundled_file_must_exist() {
    let bodies = [
        "See [it](references/gone.md#top).",
        "See [it][a].\n\n[a]: gone.md",
        "![chart](assets/gone.png)",
        "See [it]({baseDir}/gone.md).",
        "Run `Scripts/run.py` or [it](scripts/Run.py).",
        "Read references/gone.md.",
        "For examples, see [these](gone.md).",
        "To create a report, run `scripts/gone.py`.",
        "Run `./scripts/gone.py --all`.",
        "```sh\npython \"${CLAUDE_SKILL_DIR}/gone.py\"\n```",
    ];
    assert_bodies(FILES, &bodies.map(|body| (body, BROKEN)));
    assert_bodies(&[], &[("Run `python scripts/gone.py`.", BROKEN)]);
}

#[test]
fn other_paths_are_left_alone() {
    let bodies = [
        "[a](references/a%20b.md#top), [b](#top), [c](https://a.test/c.md), [d](scripts/)",
        "[a](url), [b](path/to/b.md), [c](<name>.md), [d](/docs/d.md), [e](../other/e.md)",
        "Run `{baseDir}/scripts/run.py` on `src/scripts/a.py` and `scripts/*.py`.",
        "Save the result as `references/result.md`.",
        "Run the project's `scripts/test.sh`.",
        "For example, `scripts/rotate.py`.",
        "```markdown\n[a](gone.md) scripts/gone.py\n```",
    ];
    assert_bodies(FILES, &bodies.map(|body| (body, "")));
    assert_bodies(
        &[("templates/t.md", "[a](gone.md)")],
        &[("Copy templates/t.md", "")],
    );
}

#[test]
fn a_few_broken_links_stand_alone_and_many_are_grouped() {
    let links = |count| String::from_iter((0..count).map(|at| format!("- [a](gone{at}.md)\n")));
    let lines = |count| {
        let package = Package::skill_with("Read more.md", &[("more.md", &links(count))]);
        Vec::from_iter(findings(&package).iter().filter_map(|it| it.line))
    };
    assert_eq!(
        (lines(3), lines(40)),
        (vec![1, 2, 3], vec![1, 2, 3, 4, 5, 6])
    );
}

#[test]
fn a_home_folder_is_on_one_machine() {
    assert_bodies(
        &[],
        &[
            ("Read `/Users/maria/notes/a.txt`.", "major machine path"),
            ("Open C:\\Users\\maria\\a.txt", "major machine path"),
            (
                "Read /home/user/a, /Users/<name>/a, ~/a and https://a.test/home/maria/a.",
                "",
            ),
            ("Avoid `/Users/maria/a`.", ""),
        ],
    );
}

#[test]
fn a_secret_is_found_and_never_quoted() {
    let token = ["ghp", "_", "R8mQ2vXz7LpT4nWk9", "HsB3yJd6FcA1eGu5oZi"].concat();
    let found = findings(&Package::skill_with(&format!("Sign in with {token}"), &[]));
    assert_eq!((found[0].rule.as_str(), found[0].line), ("secret", Some(5)));
    assert!(!format!("{found:?}").contains(&token[4..]));
    assert_bodies(
        &[],
        &[(&format!("Sign in with AIza{}", "X".repeat(35)), "")],
    );
    let counted = String::from_iter(
        ('A'..='R')
            .zip("1234567890".chars().cycle())
            .flat_map(<[char; 2]>::from),
    );
    assert_bodies(
        &[],
        &[(&format!("Sign in with AIza{}", &counted[..35]), "")],
    );
}

#[test]
fn a_broad_grant_is_a_hazard_beside_a_command() {
    let hazards = |tools: &str, body: &str| {
        let keys = format!("name: demo\ndescription: Use when demoing.\nallowed-tools: {tools}");
        let found = findings(&skill(&format!("---\n{keys}\n---\n{body}")));
        Vec::from_iter(
            found
                .iter()
                .filter(|it| it.rule == "broad grant")
                .map(|it| it.hazard),
        )
    };
    for tools in [
        "Bash",
        "Read, Bash(*)",
        "[Bash(python3:*)]",
        "Bash(sh -c *)",
        "'*'",
    ] {
        assert_eq!(
            hazards(tools, "Now: !`date`"),
            [Some(Hazard::Other)],
            "{tools}"
        );
        assert_eq!(hazards(tools, "Run `date`."), []);
    }
    assert_eq!(
        hazards(
            "Bash(git status *) Bash(python a.py:*) Read",
            "!`git status`"
        ),
        []
    );
}

#[test]
fn the_file_that_a_licence_names_must_be_kept() {
    let text = "---\nname: demo\ndescription: Use when a demo is wanted.\nlicense: Terms in LICENSE.txt\n---\nGo.\n";
    assert_eq!(summary(&skill(text)), "minor licence not kept");
    assert_eq!(
        summary(&Package::for_test(
            Kind::Skill,
            &[("SKILL.md", text), ("LICENSE.txt", "")]
        )),
        ""
    );
    for terms in [
        "MIT",
        "MIT LICENSE",
        "https://a.test/LICENSE.md",
        "See LICENSE.md at https://a.test",
    ] {
        assert_eq!(
            summary(&with_keys(&format!("license: {terms}"))),
            "",
            "{terms}"
        );
    }
}
