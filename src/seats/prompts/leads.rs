//! Finds leads: edits that may patch a symptom and not its cause (gate G4), or that weaken an
//! ordering or a contract.
//!
//! Only judgement can tell whether such an edit is wrong. So a lead is a question that is put to a
//! seat, and never a finding. Each edit is read as plain lines, and nothing is parsed.

use crate::code::change::{Edit, FileChange, FileClass, Lines, Side};
use crate::code::finding::{Lead, Location};
use crate::code::syntax::{Language, is_test_path};
use crate::code::text::{Pattern, Text, WordList, ascii_words};

/// The most leads for one file. More would bury the seat's own reading.
const MAX_IN_A_FILE: usize = 6;
/// How many lines of one side of an edit are compared with the other side.
const MAX_COMPARED_LINES: usize = 50;

const SNAPSHOT_NAMES: WordList = WordList("snap __snapshots__ snapshot golden approved");
const ASSERTIONS: WordList = WordList("assert* expect expected want should refute*");
const WAITS: WordList = WordList("sleep usleep timeout delay backoff wait");
const SLEEPS: WordList = WordList("sleep usleep");
const RETRIES: WordList = WordList("retry retries attempt attempts flaky");
const HANDLERS: WordList = WordList("except catch rescue");

/// The leads in one file, in order.
pub(super) fn leads_in(file: &FileChange) -> Vec<Lead> {
    let Some(old) = file.text(Side::Base) else {
        return leads_in_new_file(file);
    };
    if is_snapshot(&file.path) && !file.edits().is_empty() {
        return vec![Lead {
            location: Location::new(&file.path, Side::Head, None),
            text: "a snapshot changed; is the new output right?".into(),
        }];
    }
    leads_between(file, old, file.text(Side::Head).unwrap_or(old))
}

fn leads_in_new_file(file: &FileChange) -> Vec<Lead> {
    let Some(new) = file.text(Side::Head) else {
        return Vec::new();
    };
    let mut leads = leads_between(file, &Text::new(""), new);
    // The edit is the whole file, so a line would mislead.
    for lead in &mut leads {
        lead.location = Location::new(&file.path, Side::Head, None);
    }
    leads
}

fn leads_between(file: &FileChange, old: &Text, new: &Text) -> Vec<Lead> {
    if file.class != FileClass::Authored {
        return Vec::new();
    }
    let Some(language) = Language::detect(&file.path, new) else {
        return Vec::new();
    };
    let mut leads = Vec::new();
    for edit in file.edits() {
        let lines = EditedLines {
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
        if let Some(question) = lines.question(&file.path) {
            leads.push(Lead {
                location: location_of(edit, &file.path),
                text: question.into(),
            });
        }
        if leads.len() == MAX_IN_A_FILE {
            break;
        }
    }
    leads
}

/// The lines that an edit adds or, if it adds none, the lines that it removes.
fn location_of(edit: &Edit, path: &str) -> Location {
    let side = if edit.added.is_empty() {
        Side::Base
    } else {
        Side::Head
    };
    let run = edit.run(side);
    Location::new(path, side, Some(Lines::new(run.start, run.end - 1)))
}

fn is_snapshot(path: &str) -> bool {
    path.split(['/', '.'])
        .any(|part| SNAPSHOT_NAMES.has_any_case(part))
}

/// One edit, as lines without their indentation.
struct EditedLines<'a> {
    removed: Vec<&'a str>,
    added: Vec<&'a str>,
    language: Language,
}

impl<'a> EditedLines<'a> {
    /// The first question that this edit of the file at `path` raises.
    fn question(&self, path: &str) -> Option<&'static str> {
        // These two are asked in any file, as some languages keep their tests beside the code.
        if self.skips_a_test() {
            Some("a test is switched off; was it failing?")
        } else if !self.literal_changes(ASSERTIONS).is_empty() {
            Some("an expected value changed; was it made to fit a wrong result?")
        } else if is_test_path(path) {
            self.question_in_test()
        } else {
            self.question_in_product()
        }
    }

    fn question_in_test(&self) -> Option<&'static str> {
        if self.removes_all(ASSERTIONS) {
            Some("an assertion is removed; was it failing?")
        } else if self.adds_a_retry() {
            Some("a retry is added; does it hide a real fault?")
        } else if self.shortens_a_wait() {
            Some("a wait is shorter or gone; what orders the work now?")
        } else {
            None
        }
    }

    fn question_in_product(&self) -> Option<&'static str> {
        if self.adds_a_retry() {
            Some("a retry is added; is the operation safe to repeat, and the cause known?")
        } else if self.wraps_in_a_guard() {
            Some("a guard is put round existing code; does it hide the real fault?")
        } else if self.shortens_a_wait() {
            Some("a wait is shorter or gone; what orders the work now?")
        } else if self.returns_a_sentinel() {
            Some("a plain value stands for failure; can real data equal it?")
        } else {
            None
        }
    }

    fn skips_a_test(&self) -> bool {
        let skips = self.language.spec().tests.skips;
        self.gains(|line| has_skip(line, skips))
    }

    fn adds_a_retry(&self) -> bool {
        self.gains(|line| has_word(line, RETRIES))
    }

    /// Whether it adds a `try` or a test for null, round old code or with little else.
    fn wraps_in_a_guard(&self) -> bool {
        static GUARD: Pattern = Pattern::new(
            r"^(?:try|begin)(?-u:\b)|^(?:if|unless|return).*(?-u:\b)(?:None|null|NULL|nil|undefined|isset)(?-u:\b)",
        );
        /// A shorter line, such as a closing bracket, is kept by chance.
        const MIN_KEPT_BYTES: usize = 4;
        const MAX_GUARD_LINES: usize = 4;
        let keeps_old_code = self
            .removed
            .iter()
            .take(MAX_COMPARED_LINES)
            .any(|line| line.len() >= MIN_KEPT_BYTES && self.added.contains(line));
        let is_only_a_guard = self.removed.is_empty() && self.added.len() <= MAX_GUARD_LINES;
        let is_guard = |line: &str| GUARD.is_match(line) && !line.contains("err != nil");
        (keeps_old_code || is_only_a_guard) && self.gains(is_guard)
    }

    fn shortens_a_wait(&self) -> bool {
        let lowers_a_number = self
            .literal_changes(WAITS)
            .into_iter()
            .any(|(old, new)| product_of_numbers(new) < product_of_numbers(old));
        lowers_a_number || self.removes_all(SLEEPS)
    }

    /// Whether it adds a `return` of an ordinary value that stands for failure.
    fn returns_a_sentinel(&self) -> bool {
        static EMPTY: Pattern = Pattern::new(r#"^return (?:0|0\.0|""|''|\[\]|\{\});?$"#);
        let is_handler = |line: &str| line.split([' ', ':', '(']).any(|word| HANDLERS.has(word));
        let mut pairs = self.added.windows(2);
        if pairs.any(|pair| is_handler(pair[0]) && EMPTY.is_match(pair[1])) {
            return true;
        }
        // In C, -1 is how every function fails.
        self.language != Language::C && self.gains(|line| line.trim_end_matches(';') == "return -1")
    }

    /// Whether more lines of some kind are added than removed.
    fn gains(&self, is_kind: impl Fn(&str) -> bool) -> bool {
        let count = |lines: &[&str]| lines.iter().filter(|line| is_kind(line)).count();
        count(&self.added) > count(&self.removed)
    }

    /// Whether it removes a line with one of `words`, and adds none.
    fn removes_all(&self, words: WordList) -> bool {
        let has_any = |lines: &[&str]| lines.iter().any(|line| has_word(line, words));
        has_any(&self.removed) && !has_any(&self.added)
    }

    /// Each removed line with one of `words`, and an added line that differs only in its literals.
    fn literal_changes(&self, words: WordList) -> Vec<(&'a str, &'a str)> {
        let added = without_literals(&self.added, words);
        let mut changes = Vec::new();
        for (old, shape) in without_literals(&self.removed, words) {
            if let Some(&(new, _)) = added.iter().find(|(_, other)| *other == shape)
                && !self.added.contains(&old)
            {
                changes.push((old, new));
            }
        }
        changes
    }
}

/// The lines that have one of `words`, each with a copy in which `_` stands for every literal.
fn without_literals<'a>(lines: &[&'a str], words: WordList) -> Vec<(&'a str, String)> {
    static LITERAL: Pattern = Pattern::new(r#""[^"]*"|'[^']*'|[0-9][0-9_.]*|(?i-u:true|false)"#);
    lines
        .iter()
        .filter(|line| has_word(line, words))
        .take(MAX_COMPARED_LINES)
        .map(|&line| (line, LITERAL.replace_all(line, "_").into_owned()))
        .collect()
}

/// Whether a line is no comment, and has one of `words`.
fn has_word(line: &str, words: WordList) -> bool {
    !line.starts_with(['/', '*', '#']) && ascii_words(line).any(|word| words.has_any_case(word))
}

/// Whether one of `skips` starts a word in `line`, once its spaces are gone.
fn has_skip(line: &str, skips: WordList) -> bool {
    let line = line.replace(' ', "");
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    skips
        .iter()
        .flat_map(|skip| line.match_indices(skip))
        .any(|(at, _)| !line[..at].ends_with(is_in_name))
}

/// The product of a line's numbers, so that `5 * 1000` compares as 5000.
fn product_of_numbers(line: &str) -> f64 {
    line.split(|letter: char| !letter.is_ascii_digit() && !"._".contains(letter))
        .filter_map(|digits| digits.replace('_', "").parse::<f64>().ok())
        .product()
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
        leads_in(&file).into_iter().map(|lead| lead.text).collect()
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
