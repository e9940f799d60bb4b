//! Edits that may patch a symptom and not its cause (gate G4), or weaken an ordering or a contract.
//!
//! Only judgement can tell, so these are leads for a seat and never findings.

use crate::code::change::{Edit, FileChange, FileClass, Lines, Side};
use crate::code::finding::{Lead, Location};
use crate::code::syntax::{Language, is_test_path};
use crate::code::text::{Pattern, Text, WordList, words_of};

/// More would bury the seat's own reading.
const MAX_IN_A_FILE: usize = 6;

/// One edit, as lines without their indentation.
struct Hunk<'a> {
    removed: Vec<&'a str>,
    added: Vec<&'a str>,
    language: Language,
}

type Rule = (fn(&Hunk) -> bool, &'static str);

const IN_TESTS: &[Rule] = &[
    (skips_a_test, "a test is switched off; was it failing?"),
    (
        changes_an_expectation,
        "an expected value changed; was it made to fit a wrong result?",
    ),
    (
        drops_an_assertion,
        "an assertion is removed; was it failing?",
    ),
    (adds_a_retry, "a retry is added; does it hide a real fault?"),
    (
        shortens_a_wait,
        "a wait is shorter or gone; what orders the work now?",
    ),
];

const IN_PRODUCT: &[Rule] = &[
    (
        adds_a_retry,
        "a retry is added; is the operation safe to repeat, and the cause known?",
    ),
    (
        wraps_in_a_guard,
        "a guard is put round existing code; does it hide the real fault?",
    ),
    (
        shortens_a_wait,
        "a wait is shorter or gone; what orders the work now?",
    ),
    (
        returns_a_sentinel,
        "a plain value stands for failure; can real data equal it?",
    ),
];

/// The leads in one file, in order.
pub fn leads(file: &FileChange) -> Vec<Lead> {
    let (Some(old), Some(new)) = (
        file.text(Side::Base),
        file.text(Side::Head).or(file.text(Side::Base)),
    ) else {
        return leads_in_new_file(file);
    };
    if is_snapshot(&file.path) && !file.edits().is_empty() {
        let location = Location::new(&file.path, Side::Head, None);
        return vec![Lead {
            location,
            text: "a snapshot changed; is the new output right?".into(),
        }];
    }
    leads_between(file, old, new)
}

fn leads_in_new_file(file: &FileChange) -> Vec<Lead> {
    let mut leads = file
        .text(Side::Head)
        .map_or(Vec::new(), |new| leads_between(file, &Text::new(""), new));
    // The edit is the whole file, so a line would mislead.
    leads
        .iter_mut()
        .for_each(|lead| lead.location = Location::new(&file.path, Side::Head, None));
    leads
}

fn leads_between(file: &FileChange, old: &Text, new: &Text) -> Vec<Lead> {
    let Some(language) =
        Language::detect(&file.path, new).filter(|_| file.class == FileClass::Authored)
    else {
        return Vec::new();
    };
    let in_edit = |edit: &Edit| {
        let hunk = Hunk {
            removed: edit
                .removed
                .clone()
                .map(|line| old.line(line).trim())
                .collect(),
            added: edit
                .added
                .clone()
                .map(|line| new.line(line).trim())
                .collect(),
            language,
        };
        // Some languages keep their tests beside the code.
        let is_test =
            is_test_path(&file.path) || skips_a_test(&hunk) || changes_an_expectation(&hunk);
        let (side, run) = if edit.added.is_empty() {
            (Side::Base, &edit.removed)
        } else {
            (Side::Head, &edit.added)
        };
        let location = Location::new(&file.path, side, Some(Lines::new(run.start, run.end - 1)));
        let rules = if is_test { IN_TESTS } else { IN_PRODUCT };
        let (_, text) = rules.iter().find(|(applies, _)| applies(&hunk))?;
        Some(Lead {
            location,
            text: (*text).into(),
        })
    };
    file.edits()
        .iter()
        .filter_map(in_edit)
        .take(MAX_IN_A_FILE)
        .collect()
}

fn is_snapshot(path: &str) -> bool {
    path.split(['/', '.'])
        .any(|part| WordList("snap __snapshots__ snapshot golden approved").has_any_case(part))
}

impl Hunk<'_> {
    /// Whether more lines of this kind are added than removed.
    fn gains(&self, is_kind: impl Fn(&str) -> bool) -> bool {
        let count = |lines: &[&str]| lines.iter().filter(|line| is_kind(line)).count();
        count(&self.added) > count(&self.removed)
    }

    /// Each removed line of a kind, with an added one that differs from it only in its literals.
    fn retouched(&self, is_kind: fn(&str) -> bool) -> impl Iterator<Item = (&str, &str)> {
        static LITERAL: Pattern =
            Pattern::new(r#""[^"]*"|'[^']*'|[0-9][0-9_.]*|(?i-u:true|false)"#);
        let of_kind = move |lines: &'_ [&'_ str]| -> Vec<(usize, String)> {
            let found = lines
                .iter()
                .enumerate()
                .filter(|(_, line)| is_kind(line))
                .take(50);
            found
                .map(|(at, line)| (at, LITERAL.replace_all(line, "_").into_owned()))
                .collect()
        };
        let added = of_kind(&self.added);
        of_kind(&self.removed)
            .into_iter()
            .filter_map(move |(old, shape)| {
                let (new, _) = added.iter().find(|(_, other)| *other == shape)?;
                Some((self.removed[old], self.added[*new]))
                    .filter(|(old, _)| !self.added.contains(old))
            })
    }
}

fn has_word(line: &str, words: &'static str) -> bool {
    !line.starts_with(['/', '*', '#'])
        && words_of(line).any(|word| WordList(words).has_any_case(word))
}

fn is_assertion(line: &str) -> bool {
    has_word(line, "assert* expect expected want should refute*")
}

fn is_wait(line: &str) -> bool {
    has_word(line, "sleep usleep timeout delay backoff wait")
}

fn skips_a_test(hunk: &Hunk) -> bool {
    let skips = hunk.language.spec().tests.skips;
    hunk.gains(|line| {
        let line = line.replace(' ', "");
        let starts_word =
            |at: usize| !line[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
        skips
            .iter()
            .any(|skip| line.match_indices(skip).any(|(at, _)| starts_word(at)))
    })
}

fn changes_an_expectation(hunk: &Hunk) -> bool {
    hunk.retouched(is_assertion).next().is_some()
}

fn drops_an_assertion(hunk: &Hunk) -> bool {
    hunk.removed.iter().any(|line| is_assertion(line))
        && !hunk.added.iter().any(|line| is_assertion(line))
}

fn adds_a_retry(hunk: &Hunk) -> bool {
    hunk.gains(|line| has_word(line, "retry retries attempt attempts flaky"))
}

fn wraps_in_a_guard(hunk: &Hunk) -> bool {
    static GUARD: Pattern = Pattern::new(
        r"^(?:try|begin)(?-u:\b)|^(?:if|unless|return).*(?-u:\b)(?:None|null|NULL|nil|undefined|isset)(?-u:\b)",
    );
    let is_guard = |line: &str| GUARD.is_match(line) && !line.contains("err != nil");
    let keeps_old_code = hunk
        .removed
        .iter()
        .take(50)
        .any(|line| line.len() > 3 && hunk.added.contains(line));
    let is_only_a_guard = hunk.removed.is_empty() && hunk.added.len() <= 4;
    (keeps_old_code || is_only_a_guard) && hunk.gains(is_guard)
}

fn shortens_a_wait(hunk: &Hunk) -> bool {
    let number = |line: &str| {
        let digits = line.split(|it: char| !it.is_ascii_digit() && !"._".contains(it));
        digits
            .filter_map(|digits| digits.replace('_', "").parse::<f64>().ok())
            .product::<f64>()
    };
    let sleeps = |lines: &[&str]| lines.iter().any(|line| has_word(line, "sleep usleep"));
    hunk.retouched(is_wait)
        .any(|(old, new)| number(new) < number(old))
        || sleeps(&hunk.removed) && !sleeps(&hunk.added)
}

fn returns_a_sentinel(hunk: &Hunk) -> bool {
    static EMPTY: Pattern = Pattern::new(r#"^return (?:0|0\.0|""|''|\[\]|\{\});?$"#);
    let is_failure = |line: &str| {
        line.split([' ', ':', '('])
            .any(|it| WordList("except catch rescue").has(it))
    };
    let on_failure = hunk
        .added
        .windows(2)
        .any(|pair| is_failure(pair[0]) && EMPTY.is_match(pair[1]));
    // In C, -1 is how every function fails.
    on_failure
        || hunk.language != Language::C
            && hunk.gains(|line| line.trim_end_matches(';') == "return -1")
}

#[cfg(test)]
mod tests {

    use super::*;

    fn lead(path: &str, old: &str, new: &str) -> String {
        let file = FileChange::for_test(
            path,
            &format!("a()\n{old}z()\n"),
            &format!("a()\n{new}z()\n"),
        );
        leads(&file).into_iter().map(|lead| lead.text).collect()
    }

    #[test]
    fn edits_that_may_hide_a_fault_are_leads() {
        for (path, old, new, words) in [
            (
                "test_a.py",
                "assert total() == 3\n",
                "assert total() == 4\n",
                "expected value",
            ),
            (
                "src/a.rs",
                "assert_eq!(a, \"x\");\n",
                "assert_eq!(a, \"y\");\n",
                "expected value",
            ),
            (
                "test_a.py",
                "assert total() == 3\n",
                "",
                "assertion is removed",
            ),
            ("test_a.py", "", "@pytest.mark.skip\n", "switched off"),
            (
                "a.test.js",
                "it('a', f)\n",
                "it.skip('a', f)\n",
                "switched off",
            ),
            ("__snapshots__/a.snap", "3\n", "4\n", "snapshot"),
            (
                "a.py",
                "pay()\n",
                "for attempt in range(3):\n    pay()\n",
                "retry",
            ),
            (
                "a.py",
                "send(user.mail)\n",
                "if user is not None:\n    send(user.mail)\n",
                "guard",
            ),
            (
                "a.go",
                "time.Sleep(500 * ms)\n",
                "time.Sleep(50 * ms)\n",
                "wait",
            ),
            ("a.rb", "sleep 1\n", "", "wait"),
            (
                "a.py",
                "",
                "x()\ny()\nw()\nexcept OSError:\n    return 0\n",
                "plain value",
            ),
        ] {
            assert!(lead(path, old, new).contains(words), "{new}");
        }
    }

    #[test]
    fn ordinary_edits_are_not() {
        for (path, old, new) in [
            (
                "test_a.py",
                "assert total() == 3\n",
                "assert total() == 3\nassert mean() == 1\n",
            ),
            ("a.test.js", "", "process.exit(1)\n"),
            ("a.go", "", "if err != nil {\nreturn err\n}\n"),
            ("a.go", "time.Sleep(50 * ms)\n", "time.Sleep(500 * ms)\n"),
            ("a.c", "", "return -1;\n"),
            ("a.py", "", "# retry later\n"),
        ] {
            assert_eq!(lead(path, old, new), "", "{new}");
        }
    }
}
