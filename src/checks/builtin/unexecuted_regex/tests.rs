use crate::checks::engine::CheckResults;
use crate::checks::fixtures::outcome_between;
use crate::code::finding::Gate;

const TREE: &[(&str, &str)] = &[
    ("d/a.md", "**Life**: kept\nretry retry\n"),
    ("d/b.md", "Retry\n"),
];

fn outcome(path: &str, text: &str) -> CheckResults {
    outcome_between(TREE, &[TREE, &[(path, text)]].concat())
}

#[test]
fn a_wrong_count_trips_the_gate() {
    for (text, counts) in [
        (
            r"- `grep -cE 'retry\|kept' d/a.md` returns 2.",
            "2, actual 0",
        ),
        (
            "Must match `Life:.*kept` in `d/a.md`.",
            "at least 1, actual 0",
        ),
        ("`grep -rl retry d/` lists exactly two files", "2, actual 1"),
        ("`rg -i retry d` gives no matches", "0, actual 2"),
        (
            "````\n```\n````\n`grep -c kept d/a.md` returns 5",
            "5, actual 1",
        ),
        (
            "~~~\n```\n~~~\n`grep -c kept d/a.md` returns 6",
            "6, actual 1",
        ),
        (
            "```\nnever closed\n\n`grep -c kept d/a.md` returns 7",
            "7, actual 1",
        ),
        (
            "```sh\ngrep -o retry d/*.md | wc -l  # → 3\n```",
            "3, actual 2",
        ),
    ] {
        let found = outcome("docs/tdd/x.md", text).findings;
        assert_eq!(found.len(), 1, "{text}");
        assert!(found[0].title.contains(counts), "{}", found[0].title);
        assert_eq!(found[0].gate, Some(Gate::G5));
        assert!(outcome("README.md", text).findings.is_empty());
    }
}

#[test]
fn a_true_claim_stays_quiet() {
    for text in [
        r"| `grep -cE 'retry\|kept' d/a.md` | 2 |",
        r"`grep -c 'retry\|kept' d/a.md` returns `2`",
        "`git grep -iw -e retry -- d` finds at least 1 line",
        "`grep -xF retry d/a.md` → 0",
        "`grep -L kept d/a.md d/b.md` lists one file",
        "`grep x $FILE` returns 9",
        "<!-- OVERRIDE: code-philosophy/5 — holds after the work -->\n`grep x d/a.md` returns 9",
    ] {
        let outcome = outcome("spec.md", text);
        assert!(
            outcome.findings.is_empty() && outcome.gaps.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn what_cannot_be_evaluated_is_disclosed() {
    for text in [
        "`grep -P 'a(?=b)' d/a.md`",
        "`grep a d/a.md | sort`",
        "`grep a d/new.md`",
        "`grep --regexp a+ d/a.md` returns 0",
    ] {
        let outcome = outcome("spec.md", text);
        assert_eq!(
            (outcome.findings.len(), outcome.gaps.len()),
            (0, 1),
            "{text}"
        );
    }
}

#[test]
fn work_still_to_do_does_not_block() {
    for text in [
        "- [ ] Add it, then run `grep -n backoff d/a.md`",
        "Must match `def wait` in `d/a.md`.",
    ] {
        let found = outcome("plan.md", text).findings;
        assert_eq!((found.len(), found[0].gate), (1, None), "{text}");
    }
}

#[test]
fn each_program_reads_the_files_that_it_would() {
    let tree = [TREE, &[("d/.hidden.md", "retry\n"), ("top.md", "retry\n")]].concat();
    for text in [
        "`git grep -l '^retry' -- '*.md'` lists 3 files",
        "`git grep -l '^retry' -- *.md` lists 1 file",
        "`grep -rl '^retry' d` lists 2 files",
        "`rg -l '^retry' d` lists 1 file",
        "`rg -l '^retry' d/.hidden.md` lists 1 file",
        "`grep '' d/a.md d/b.md` returns 3 lines",
    ] {
        let outcome = outcome_between(&tree, &[&tree[..], &[("spec.md", text)]].concat());
        assert!(
            outcome.findings.is_empty() && outcome.gaps.is_empty(),
            "{text}"
        );
    }
}
