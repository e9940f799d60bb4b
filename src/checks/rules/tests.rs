use proptest::prelude::*;

use super::*;
use crate::code::finding::{Finding, Severity, Source};
use crate::code::text::Text;
use crate::testing::seeded;

const HEADER: &str = "| Kind | Severity | Rule | Why |\n|---|---|---|---|\n";

fn parse(path: &str, text: &str) -> Result<RulesFile, String> {
    let is_check = |id: &str| id == "swallowed-error";
    RulesFile::parse(path, &Text::decode(text.into()), &is_check).map_err(|it| it.to_string())
}

fn describe<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Vec<String> {
    let describe = |rule: &Rule| match &rule.effect {
        RuleEffect::Flag { severity, .. } => {
            format!("{} {}", Priority::from(*severity).name(), rule.text)
        }
        RuleEffect::LeaveAlone { .. } => format!("leave {}", rule.text),
    };
    rules.into_iter().map(describe).collect()
}

fn rows(text: &str) -> Vec<String> {
    describe(&parse(FILE_NAME, text).unwrap().rules)
}

#[test]
fn a_table_reads_alike_however_it_is_typed() {
    let clean = format!("{HEADER}| Flag | P0 | No `a\\|b` | x |\n| Leave-alone | | Sleeps | y |\n");
    for text in [
        clean.clone(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  \n\n"),
        clean.replace("| ", "|\u{a0}").replace("No\u{a0}", "No "),
        clean.replace("|---|---|---|---|\n", ""),
        clean.replace("\\|", "|"),
        clean.replace("P0", "**p0**").replace("Leave-alone | ", "LEAVE ALONE | — "),
        "RULE | **kind** | Owner | severity\n:-|-|-|-:\nNo `a\\|b` | flag | me | P0\nSleeps | Leave alone".into(),
    ] {
        assert_eq!(rows(&text), ["P0 No `a|b`", "leave Sleeps"], "{text}");
    }
}

#[test]
fn bullets_take_their_kind_from_headings_and_their_severity_from_either() {
    let text = "# Ours\n- Be kind.\n## Flag\n- Plain\n  and wrapped\n  - with a detail\n\
                - **P2**: Mild\n### P0\n1. Grave\n* Not so (**P2**)\n\n\
                Leave alone\n---\n- Sleeps\n## Feature flags\n- Name them well.\n\
                ## Severity\n- P0: loses money\n";
    let expected = [
        "P1 Plain and wrapped - with a detail",
        "P2 Mild",
        "P0 Grave",
        "P2 Not so (**P2**)",
        "leave Sleeps",
    ];
    let file = parse(FILE_NAME, text).unwrap();
    assert_eq!(describe(&file.rules), expected);
    assert!(file.guidance.contains("Be kind.") && file.guidance.contains("Name them well."));
    assert!(!file.guidance.contains("Grave") && file.severities.contains("loses money"));
    assert_eq!(
        parse("a/CODE_REVIEW_RULES.md", text).unwrap().severities,
        ""
    );
}

#[test]
fn examples_comments_and_other_tables_are_not_rules() {
    let bad = format!("{HEADER}| Maybe | P9 | x | y |\n");
    let text = format!(
        "{HEADER}| Flag | | Real | |\n\n| Type | Rule |\n|-|-|\n| 类 | PascalCase |\n\n\
         ```md\n{bad}```\n<!--\n{bad}-->\n{HEADER}\nUse a | b in shells.\n"
    );
    let file = parse(FILE_NAME, &text).unwrap();
    assert_eq!(describe(&file.rules), ["P1 Real"]);
    assert!(file.guidance.contains("PascalCase") && file.guidance.contains("in shells"));
}

#[test]
fn a_malformed_row_is_an_error_with_its_line() {
    let header = "| Kind | Rule | Severity | Regex | Pattern | Language | Paths | Check |\n|-|-|\n";
    let scores = "| Counts | Score |\n|-|-|\n";
    for (header, row, cause) in [
        (header, "| Flog | x |", "unknown kind `Flog`"),
        (header, "| Flag | |", "has no rule"),
        (header, "| Flag | x | P5 |", "unknown severity `P5`"),
        (header, "| Flag | x | P0/P1 |", "unknown severity"),
        (header, "| Flag | x | | `(` |", "bad regex: unclosed group"),
        (header, "| Flag | x | | | `f(` | python |", "bad pattern"),
        (header, "| Flag | x | | | `f()` |", "has no `Language`"),
        (
            header,
            "| Flag | x | | | `f()` | cobol |",
            "unknown language `cobol`",
        ),
        (header, "| Flag | x | | a | `f()` | go |", "both"),
        (header, "| Flag | x | | | | | `a[` |", "bad glob"),
        (
            header,
            "| Flag | x | | | | | !tests/ |",
            "only leaves files out",
        ),
        (
            header,
            "| Leave-alone | x | | | | | | swalowed |",
            "unknown check `swalowed`",
        ),
        (header, "| Leave-alone | x | | a |", "Leave-alone row has"),
        (
            header,
            "| Flag | x | | | | | | swallowed-error |",
            "Flag row has",
        ),
        (HEADER, "| Flag | P1 | a | b | c |", "more cells"),
        (scores, "| Plenty | 1 |", "cannot read the counts"),
        (scores, "| Otherwise | 9 |", "cannot read the score"),
        (
            scores,
            "| Any P0 | 1 |",
            "no row of the score table matches P0: 0",
        ),
    ] {
        let error = parse(FILE_NAME, &format!("{header}{row}\n")).unwrap_err();
        assert!(
            error.starts_with("CODE_REVIEW_RULES.md:3: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_slip_in_a_header_loses_no_column() {
    let table = |header| format!("{header}\n|-|-|-|-|\n| Flag | x | P0 | `(` |\n");
    for header in [
        "| Type | Rule | Severity | Regex |",
        "| Kind | Rule | Serverity | Regexp |",
    ] {
        assert!(
            parse(FILE_NAME, &table(header))
                .unwrap_err()
                .contains("bad regex"),
            "{header}"
        );
    }
    assert_eq!(
        rows(&table("| Kind | Rule | Severtiy | Example |")),
        ["P0 x"]
    );
}

/// The regex of each row that has one.
fn regexes(text: &str) -> Vec<String> {
    let rules = parse(FILE_NAME, text)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .rules;
    let regex = |rule: &Rule| match &rule.effect {
        RuleEffect::Flag {
            detector: Some(Detector::Regex(regex, _)),
            ..
        } => Some(regex.to_string()),
        _ => None,
    };
    rules.iter().filter_map(regex).collect()
}

#[test]
fn a_table_under_other_headers_is_read_as_it_was_meant() {
    for text in [
        "| Severity | Rule | Regex |\n|-|-|-|\n| P0 | No exec | `exec` |",
        "| Priority | Message | RegExp |\n|-|-|-|\n| high | No exec | exec |",
        "| Type | Description | Regex |\n|-|-|-|\n| Flag | No exec | `exec` |",
        "| Action | Name | Regex |\n| Flag | No exec | `exec` |",
        "| Kind | Rule | Regular expression |\n|-|-|-|\n| Flag | No exec | `exec` |",
        "| Kind | Rule | Regex pattern | Files |\n|-|-|-|-|\n| Flag | No exec | `exec` | all |",
        "| Kind | Rule | Regex |\n|-|-|-|\n| | | |\n|\tFlag\t|\tNo exec\t|\t`exec`\t|",
        "## Flag\n| What | Regex |\n|-|-|\n| No exec | `exec` |",
    ] {
        assert_eq!(regexes(text), ["exec"], "{text}");
        let rules = Rules::new(vec![parse(FILE_NAME, text).unwrap()]);
        assert_eq!(rules.governing("src/a.py")[0].text, "No exec");
    }
}

#[test]
fn a_table_that_cannot_fire_is_an_error_with_its_line() {
    let header = "| Kind | Rule | Regex |\n|-|-|-|\n";
    let table = format!("{header}| Flag | No exec | `exec` |\n");
    let with_regex = |cell: &str| format!("{header}| Flag | x | {cell} |\n");
    let with_column =
        |name: &str| format!("| Kind | Rule | {name} |\n|-|-|-|\n| Flag | x | `\\bexec` |");
    for (text, line, cause) in [
        (with_regex("`/exec/`"), 3, "between slashes"),
        (with_regex("/exec\\(/gi"), 3, "between slashes"),
        (with_regex("\"exec\""), 3, "in quotes"),
        (with_regex("`r'exec'`"), 3, "in quotes"),
        (with_regex("<code>exec</code>"), 3, "markup"),
        (with_regex("`exec`, `spawn`"), 3, "more than one"),
        (with_regex("`exec` (calls)"), 3, "more than one"),
        (with_regex(r"`except:\n\s+pass`"), 3, "line end"),
        (with_column("Match"), 3, "`match` is not read"),
        (with_column("Muster"), 3, "`muster` is not read"),
        (
            "| Kind | Rule | Regex | Regex |\n| Flag | x | a | b |".into(),
            2,
            "is not read",
        ),
        (
            "| Rule | Regex |\n|-|-|\n| x | `exec` |".into(),
            3,
            "no kind",
        ),
        (
            "| A | B | Regex |\n|-|-|-|\n| Flag | x | `exec` |".into(),
            3,
            "no rule",
        ),
        (
            "| A | Pattern |\n|-|-|\n| x | `exec($A)` |".into(),
            3,
            "no kind",
        ),
        (
            "| Severity | Rule | Pattern |\n|-|-|-|\n| P0 | x | `exec()` |".into(),
            3,
            "no `Language`",
        ),
        (
            format!("# Rules\n```markdown\n{table}```\n"),
            3,
            "code fence",
        ),
        (format!("{table}\n~~~\n{table}"), 6, "code fence"),
        (
            format!("For example:\n```\ncode\n\n{table}"),
            5,
            "never closed",
        ),
        (
            "| Type | Severity | Rule | Regex |\n|-|-|-|-|\n| Allow | P2 | x | a |".into(),
            3,
            "no kind",
        ),
        (format!("<!-- ours\n{table}"), 2, "never closed"),
        (
            format!("{table}Also:\n| Flag | No spawn | `spawn` |\n"),
            5,
            "in no table",
        ),
        (format!("{table}Flag\tNo spawn\tspawn\n"), 4, "tabs"),
        ("Kind\tRule\tRegex\nFlag\tx\ta|b\n".into(), 1, "tabs"),
        ("Severity,Rule,Regex\nP0,x,exec\n".into(), 1, "commas"),
        (
            "Kind    Rule    Regex\n----\nFlag    x       exec\n".into(),
            1,
            "spaces",
        ),
        (
            "<table>\n<tr><th>Rule</th><th>Regex</th></tr>".into(),
            2,
            "HTML",
        ),
    ] {
        let error = parse(FILE_NAME, &text).err().unwrap_or_default();
        let place = format!("CODE_REVIEW_RULES.md:{line}: ");
        assert!(error.starts_with(&place), "{text}\n{error}");
        assert!(error.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn what_only_resembles_such_a_table_is_no_error() {
    let table = "| Kind | Rule | Regex |\n|-|-|-|\n| Flag | No exec | `exec` |\n";
    for text in [
        "| Pattern | Description |\n|-|-|\n| `*.spec.ts` | Unit tests |",
        "| Pattern | Severity |\n|-|-|\n| God object | P2 |",
        "| Kind | Meaning | Since |\n|-|-|-|\n| Flag | Report it | `v2` |",
        "| Flag | Default | Effect |\n|-|-|-|\n| `--fast` | off | Skips tests |",
        "| Language | Pattern |\n|-|-|\n| Go | `_test.go` |",
        "| Rule | Pattern |\n|-|-|\n| Name tests so | `test_*.py` |",
        "| Tool | Regex engine |\n|-|-|\n| grep | POSIX |",
        "| Kind | Description | Since |\n|-|-|-|\n| Flag | Report it | v2 |",
        "| Tool | Use |\n|-|-|\n| Regex | Seldom |",
        "The columns are\nKind, Rule, Regex\nand so on, in any order.",
        "Prefer a parser | a regex is brittle.",
        &format!("For example:\n\n```\n{table}```\n"),
        &format!("<!--\n{table}-->\n"),
        include_str!("../../../examples/init/rules.md"),
    ] {
        assert!(regexes(text).is_empty(), "{text}");
    }
    for regex in ["/usr/bin/", "[/]tmp/", "\"use strict\"", r"a[^\n]*b"] {
        assert_eq!(
            regexes(&table.replace("`exec`", &format!("`{regex}`"))),
            [regex]
        );
    }
}

#[test]
fn a_space_parts_globs_but_not_a_name() {
    let text = "| Kind | Rule | Paths |\n|-|-|-|\n| Flag | x | src/ lib/** my docs/a.md *.sh |\n";
    let rules = Rules::new(vec![parse(FILE_NAME, text).unwrap()]);
    let paths = ["src/a", "lib/b", "my docs/a.md", "c.sh", "docs/a.md"];
    assert_eq!(
        paths.map(|it| describe(rules.governing(it)).len()),
        [1, 1, 1, 1, 0]
    );
}

#[test]
fn a_nested_row_wins_on_its_subject_and_only_below_its_folder() {
    let header = "| Kind | Severity | Rule | Subject | Paths |\n|-|-|-|-|-|\n";
    let root =
        format!("{header}| Flag | P1 | No prints | Printing |\n| Flag | P2 | No sleeps. |\n");
    let nested = format!(
        "{header}| Leave-alone | | Tools print | printing | /bin/*.{{py,sh}}, x |\n\
         | Flag | P0 | no  sleeps |\n\n| Counts | Score |\n|-|-|\n| Otherwise | 1 |\n"
    );
    let files = [
        parse("tools/code_review_rules.md", &nested),
        parse(FILE_NAME, &root),
    ];
    let rules = Rules::new(files.map(Result::unwrap).into());
    let governing = |path| describe(rules.governing(path));
    assert_eq!(
        governing("tools/bin/a.py"),
        ["leave Tools print", "P0 no  sleeps"]
    );
    assert_eq!(governing("tools/a.py"), ["P1 No prints", "P0 no  sleeps"]);
    assert_eq!(
        governing("toolshed/bin/a.py"),
        ["P1 No prints", "P2 No sleeps."]
    );
    assert_eq!(rules.score_table(), None);

    for (path, severity, rule) in [
        ("a.py", Severity::High, Some("printing")),
        ("tools/bin/a.py", Severity::Low, None),
    ] {
        let mut finding = Finding::for_test(path, 1, Severity::Low, "Prints");
        finding.details.rule = Some("Printing".into());
        rules.apply_named_rule(&mut finding);
        assert_eq!(
            (finding.severity, finding.details.rule.as_deref()),
            (severity, rule)
        );
    }
}

const HOSTILE: &str =
    "([a|`\\\\ \n\r\t#*,;é\u{202e}{}\\[\\]?!-]|<!--|```|<br>|Kind|Rule|n/a){0,12}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn prose_is_never_an_error(text in "([a-c 语\n#*`|:.-]|Flag|P0|P7|\n- |\n## |\\*\\*){0,60}") {
        prop_assert!(parse(FILE_NAME, &text).is_ok());
    }

    #[test]
    fn proposed_rows_parse_back(rule in HOSTILE, why in HOSTILE, flag in 0..4usize) {
        let flag = Priority::ALL.get(flag).copied();
        let proposal = RuleProposal { flag, rule: format!("x{rule}"), why };
        let text = proposal.rule.split_whitespace().collect::<Vec<_>>().join(" ");
        let expected = format!("{} {text}", flag.map_or("leave", Priority::name));
        prop_assert_eq!(rows(&pasteable(&[proposal.clone(), proposal])), [expected.as_str(); 2]);
    }

    #[test]
    fn a_leave_alone_row_silences_its_path_alone(name in HOSTILE, title in HOSTILE, why in HOSTILE) {
        let path = format!("src/a{name}");
        let source = Source::Check("swallowed-error".into());
        let finding = Finding { source, ..Finding::for_test(&path, 1, Severity::High, &title) };
        let text = format!("{HEADER}| Flag | P1 | x | y |\n{}", leave_alone_row(&finding, &why));
        let rules = Rules::new(vec![parse(FILE_NAME, &text).unwrap()]);
        let silences = |path: &str| rules.governing(path).iter().any(|it| it.silences(&finding.source));
        let (nested, longer) = (format!("x/{path}"), format!("{path}x"));
        prop_assert!(silences(&path) && !silences(&nested) && !silences(&longer));
    }
}
