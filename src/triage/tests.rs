use std::collections::BTreeSet;

use proptest::prelude::*;

use super::lens::Lens;
use super::shape::ChangeShape;
use super::surface::Surface;
use super::*;
use crate::code::change::{FileChange, FileClass, Version};
use crate::code::text::Text;

fn added(path: &str, text: &str) -> FileChange {
    FileChange::for_test(path, "", text)
}

fn sized(path: &str, lines: usize) -> FileChange {
    added(path, &"x = 1\n".repeat(lines))
}

fn renamed(from: &str, to: &str) -> FileChange {
    let side = |path| Some(Version::text_file(path, Text::new("x = 1\n".repeat(2000))));
    FileChange::between(side(from), side(to)).unwrap()
}

fn triage_with(tier: Option<Tier>, cap: Option<Tier>, files: &[FileChange]) -> Triage {
    let sensitive = PathGlobs::new(&["vault/**".into()]).unwrap();
    let cap = cap.map(|tier| TierCap {
        tier,
        why: "`--max-tier`",
    });
    triage(
        &Change {
            files: files.to_vec(),
        },
        &TriageOptions {
            tier,
            cap,
            sensitive: &sensitive,
        },
    )
}

fn inferred(files: &[FileChange]) -> Triage {
    triage_with(None, None, files)
}

fn seat_names(triage: &Triage) -> Vec<&str> {
    triage.seats.iter().map(|seat| seat.name.as_str()).collect()
}

#[test]
fn bands_count_only_authored_lines_that_stay() {
    let lock = FileChange::for_test("Cargo.lock", "", &"x\n".repeat(5000));
    let mut files = vec![lock, renamed("b.py", "c.py"), sized("a.py", 1)];
    files[0].class = FileClass::Lock;
    files.push(FileChange::for_test("gone.py", &"x\n".repeat(5000), ""));
    for (lines, band) in [
        (300, SizeBand::Small),
        (301, SizeBand::Large),
        (1000, SizeBand::Large),
        (1001, SizeBand::TooLarge),
    ] {
        files[2] = sized("a.py", lines);
        let triage = inferred(&files);
        assert_eq!((triage.changed_lines, triage.band), (lines, band));
        assert_eq!(triage.tier == Tier::Deep, lines > 300);
        assert_eq!(triage.split_advice.is_some(), lines > 1000);
    }
}

#[test]
fn an_ordinary_change_is_one_surface_with_no_notes() {
    let paths = [
        "app/billing.py",
        "jobs/sync.py",
        "tests/test_sync.py",
        "README.md",
        "run.sh",
    ];
    let triage = inferred(&paths.map(|path| sized(path, 10)));
    assert_eq!(triage.tier, Tier::Default);
    assert_eq!(
        seat_names(&triage),
        ["python-review", "python-review-security"]
    );
    assert_eq!(triage.seats[0].paths, triage.seats[1].paths);
    assert!(triage.notes.is_empty());
    let names: Vec<_> = triage.lenses.iter().map(Lens::to_string).collect();
    assert_eq!(
        names,
        [
            "general",
            "technical-coverage",
            "silent-failures",
            "comments"
        ]
    );
    assert_eq!(
        triage.reasons()[0],
        ("size", "50 changed lines: small (up to 300)".into())
    );
}

#[test]
fn two_stacks_are_two_domains() {
    let files = [sized("server/a.ts", 20), sized("src/A.tsx", 10)];
    let reviews = ["backend-review", "frontend-review"];
    let deep = [
        "all-collect",
        "all-collect-security",
        reviews[0],
        reviews[1],
        "all-cross-security",
    ];
    assert_eq!(seat_names(&inferred(&files)), deep);
    assert_eq!(
        seat_names(&triage_with(Some(Tier::Default), None, &files)),
        reviews
    );
    assert_eq!(
        inferred(&[sized("server/a.ts", 1), sized("shared/b.ts", 1)]).tier,
        Tier::Default
    );
}

#[test]
fn mechanical_changes_are_quick() {
    let edit = FileChange::for_test;
    for (file, shape) in [
        (
            added("docs/auth.md", "Bump jwt to 2.0\n"),
            ChangeShape::DocsOnly,
        ),
        (renamed("a.py", "b.py"), ChangeShape::Rename),
        (
            edit("a.rs", "fn f(a:u8){g(a)}\n", "fn f(a: u8) {\n    g(a)\n}\n"),
            ChangeShape::Formatting,
        ),
        (
            edit("a.py", "f(a,b)\n", "f(\n    a, b\n)\n\n"),
            ChangeShape::Formatting,
        ),
        (edit("a.py", "x = 1\n", ""), ChangeShape::PureDeletion),
        (
            edit("a.py", "x = 1\ndef f():\n    g()\n", "x = 1\n"),
            ChangeShape::PureDeletion,
        ),
    ] {
        let triage = inferred(&[file]);
        assert_eq!((triage.tier, triage.shapes), (Tier::Quick, vec![shape]));
        assert_eq!(
            (triage.lenses, triage.notes.len()),
            (vec![Lens::General], 1)
        );
    }
}

#[test]
fn changes_that_only_look_mechanical_are_not() {
    for (path, old, new) in [
        ("a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"),
        (
            "a.py",
            "def f():\n    check()\n    g()\n",
            "def f():\n    g()\n",
        ),
        ("a.rs", "f(\"a b\");\n", "f(\"a  b\");\n"),
        ("a.rs", "// a\nf();\n", "// a f();\n"),
        ("a.js", "return x;\n", "return\nx;\n"),
        ("a.sh", "rm -r /tmp/a\n", "rm -r / tmp/a\n"),
        ("docs/conf.py", "a = 1\n", "a = 2\n"),
    ] {
        assert_eq!(
            inferred(&[FileChange::for_test(path, old, new)]).tier,
            Tier::Default,
            "{new}"
        );
    }
}

#[test]
fn each_surface_is_found_and_says_what_matched() {
    for (path, text, expected) in [
        (
            "a.py",
            "x\nok = checkPassword(p)\n",
            "authentication (check-password in a.py:2)",
        ),
        (
            "OAuthClient.java",
            "x\n",
            "authentication (oauth in OAuthClient.java)",
        ),
        (
            "a.py",
            "session['token'] = t\n",
            "authentication (session-token in a.py:1)",
        ),
        (
            "a.py",
            "store(password, token)\nend(session)\n",
            "authentication (password in a.py:1)",
        ),
        (
            "a.go",
            "h.Set(\"Set-Cookie\", c)\n",
            "web-protocol (set-cookie in a.go:1)",
        ),
        (
            "a.js",
            "const s = require('stripe')\n",
            "payments (stripe in a.js:1)",
        ),
        (
            "a.js",
            "el.innerHTML = x\n",
            "client-sink (inner-html in a.js:1)",
        ),
        ("a.py", "from openai import X\n", "llm (openai in a.py:1)"),
        ("AGENTS.md", "x\n", "llm (model instructions in AGENTS.md)"),
        (
            ".circleci/a.yml",
            "x\n",
            "supply-chain (.circleci in .circleci/a.yml)",
        ),
        (
            "Dockerfile.dev",
            "x\n",
            "infrastructure (dockerfile in Dockerfile.dev)",
        ),
        (
            "a.rb",
            "user.date_of_birth\n",
            "personal-data (date-of-birth in a.rb:1)",
        ),
        (
            "vault/a.md",
            "x\n",
            "configured (sensitive path in vault/a.md)",
        ),
    ] {
        let triage = inferred(&[added(path, text)]);
        assert_eq!(
            triage
                .surfaces
                .iter()
                .map(Surface::to_string)
                .collect::<Vec<_>>(),
            [expected]
        );
        assert_eq!(triage.tier, Tier::Deep);
    }
}

#[test]
fn removing_or_moving_authentication_is_sensitive() {
    for file in [
        FileChange::for_test("app/auth.py", "x = 1\n", ""),
        FileChange::for_test("a.py", "@login_required\ndef f(): ...\n", "def f(): ...\n"),
        FileChange::for_test("a.py", "import jwt\nx = 1\n", "import jwt\nx = 2\n"),
        renamed("app/auth.py", "tests/old.py"),
    ] {
        assert_eq!(inferred(&[file]).tier, Tier::Deep);
    }
}

#[test]
fn innocent_words_raise_no_alarm() {
    for (path, text) in [
        ("authors.py", "author = book.authority\n"),
        ("tokenizer.py", "token = next(tokens)\n"),
        (
            "db/session.py",
            "session = Session(engine)\nsession.commit()\n",
        ),
        ("CHANGELOG.md", "Bump oauth to 2.1\n"),
        ("a.py", "# no jwt here\nstripe = rows[::2]\n"),
        ("locales/en.json", "\"login\": \"Wrong password\"\n"),
        ("tests/test_a.py", "login(password)\n"),
        ("login.css", "a {}\n"),
        ("Makefile", "x\n"),
        ("lexer.py", "token = session.next()\n"),
        ("git.py", "fetch(origin, proxy)\n"),
        ("a.py", "x = 1  # unlike oauth\n"),
        ("a.go", "log(\"the server may rate limit these calls\")\n"),
        (
            "a.py",
            "def f():\n    '''\n    Only an authorized user sees it.\n",
        ),
    ] {
        assert_eq!(inferred(&[added(path, text)]).surfaces, [], "{path}");
    }
}

#[test]
fn a_manifest_is_sensitive_only_in_its_dependencies() {
    for (path, old, new_entry) in [
        (
            "Cargo.toml",
            "[package]\nversion = \"7\"\n[dependencies]\nx = \"8\"\n",
            "y = \"1\"\n",
        ),
        (
            "package.json",
            "{\n \"version\": \"7\",\n \"dependencies\": {\n  \"x\": \"8\",\n",
            "  \"y\": \"1\"\n",
        ),
        (
            "pyproject.toml",
            "[project]\nversion = \"7\"\ndependencies = [\n  \"x>=8\",\n",
            "  \"y\",\n",
        ),
        (
            "go.mod",
            "go 1.7\nrequire (\n\ta.io/x v8\n",
            "\ta.io/y v1\n",
        ),
        ("requirements.txt", "# 7\nx==8\n", "y\n"),
    ] {
        let outcome = |new: String| {
            let triage = inferred(&[FileChange::for_test(path, old, &new)]);
            (
                triage.tier,
                triage.shapes.contains(&ChangeShape::NewDependency),
            )
        };
        assert_eq!(
            outcome(old.replace('7', "9")),
            (Tier::Default, false),
            "{path}"
        );
        assert_eq!(
            outcome(old.replace('8', "9")),
            (Tier::Deep, false),
            "{path}"
        );
        assert_eq!(
            outcome(format!("{old}{new_entry}")),
            (Tier::Deep, true),
            "{path}"
        );
    }
}

#[test]
fn a_shape_escalates_without_raising_the_tier() {
    let triage = inferred(&[
        added("a.py", "run('ALTER TABLE t ADD c')\n"),
        added("a.proto", "x\n"),
    ]);
    assert_eq!(triage.tier, Tier::Default);
    assert_eq!(
        triage.notes,
        ["calls for closer reading: schema, api-contract"]
    );
    assert!(triage.lenses.contains(&Lens::Types));
}

#[test]
fn moved_code_is_a_refactor() {
    let code: String = (0..10)
        .map(|step| format!("total += step({step})\n"))
        .collect();
    let triage = inferred(&[
        FileChange::for_test("a.py", &code, "import b\n"),
        added("b.py", &code),
    ]);
    assert_eq!(triage.shapes, [ChangeShape::Refactor]);
    assert!(triage.lenses.contains(&Lens::Cleanup));
}

#[test]
fn a_lower_tier_is_declared_and_a_cap_binds_only_inference() {
    let files = [sized("auth.py", 1)];
    let quick = triage_with(Some(Tier::Quick), None, &files);
    assert_eq!(
        quick.notes[0],
        "quick tier — reduced coverage on a security-sensitive surface"
    );
    let note = "default tier (capped by `--max-tier`, in place of deep for a sensitive surface \
        (authentication)): no collectors or cross-domain security seat";
    assert_eq!(triage_with(None, Some(Tier::Default), &files).notes, [note]);
    assert_eq!(
        triage_with(Some(Tier::Deep), Some(Tier::Quick), &files).tier,
        Tier::Deep
    );
    assert_eq!("deep".parse(), Ok(Tier::Deep));
    assert!("fast".parse::<Tier>().unwrap_err().contains("`quick`"));
}

#[test]
fn split_advice_names_a_strategy_and_the_groups() {
    let advice = |paths: [&str; 2]| {
        inferred(&paths.map(|path| sized(path, 600)))
            .split_advice
            .unwrap()
    };
    let by_group = "by file group: src/a/ (600 lines), src/b/ (600 lines)";
    assert!(advice(["src/a/x.rs", "src/b/y.rs"]).ends_with(by_group));
    assert!(advice(["app/x.rs", "core/y.rs"]).contains("shared code first: core/"));
    assert!(advice(["a.go", "A.tsx"]).contains("vertically"));
    assert!(advice(["a.go", "a_test.go"]).contains("as a stack"));
}

#[test]
fn a_source_and_its_tests_share_a_key() {
    for (source, test) in [
        ("app/store.py", "tests/test_store.py"),
        ("a/user_store.go", "a/user_store_test.go"),
        ("src/main/UserStore.java", "src/test/UserStoreTest.java"),
        (
            "src/Button/index.tsx",
            "src/Button/__tests__/Button.spec.tsx",
        ),
        ("src/patch/mod.rs", "src/patch/tests.rs"),
    ] {
        assert_eq!(pair_key(source), pair_key(test));
    }
    assert_ne!(pair_key("a/mod.rs"), pair_key("b/mod.rs"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn every_file_has_a_reviewer_at_every_tier(
        files in prop::collection::btree_map(
            "(a/|é/|tests/|server/){0,2}(test_)?[a-c]\\.(py|go|ts|tsx|rs|md)|Cargo.toml",
            ("[a-zA-Z é\"(\\[#-]{0,20}\n", 1..400_usize),
            1..8,
        ),
    ) {
        let paths: Vec<String> = files.keys().cloned().collect();
        let files: Vec<_> =
            files.iter().map(|(path, (line, count))| added(path, &line.repeat(*count))).collect();
        for (tier, counts) in [(Tier::Quick, 1..=1), (Tier::Default, 2..=2), (Tier::Deep, 4..=7)] {
            let triage = triage_with(Some(tier), None, &files);
            let reviews = triage.seats.iter().filter(|seat| seat.job == SeatJob::Review);
            let mut read: Vec<String> = reviews.flat_map(|seat| seat.paths.clone()).collect();
            read.sort();
            read.dedup();
            prop_assert_eq!(&read, &paths);
            let names: BTreeSet<&str> = seat_names(&triage).into_iter().collect();
            prop_assert!(names.len() == triage.seats.len() && counts.contains(&names.len()));
            prop_assert!(triage.seats.iter().all(|seat| !seat.paths.is_empty()));
            let json = serde_json::to_string(&triage).unwrap();
            prop_assert_eq!(serde_json::from_str::<Triage>(&json).unwrap(), triage);
        }
    }
}
