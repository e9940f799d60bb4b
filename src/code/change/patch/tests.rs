use proptest::prelude::*;

use super::*;
use super::{apply, read};
use crate::code::change::edits;
use crate::code::change::{ChangeKind, FileMode, Side};
use crate::code::text::Lines;
use crate::testing::seeded;

const EDIT: &str = "@@ -1 +1 @@\n-a\n+b\n";

fn parse(text: &str) -> Result<Patch, PatchError> {
    Patch::parse(text.as_bytes(), u64::MAX)
}

fn files(text: &str) -> Vec<FileChange> {
    parse(text).unwrap().into_change(None).files
}

fn applied(text: &str, candidate: &str) -> FileChange {
    parse(text)
        .unwrap()
        .into_change(Some(&|_| vec![Text::new(candidate)]))
        .files
        .remove(0)
}

fn sides(file: &FileChange) -> [&str; 2] {
    [Side::Base, Side::Head].map(|side| file.text(side).map_or("", Text::as_str))
}

/// A diff of two texts without context, by the differ that committed changes go through.
fn diff(old: &str, new: &str) -> String {
    let (old, new) = (Text::new(old), Text::new(new));
    let mut patch = String::new();
    for edit in edits::between(Some(&old), Some(&new)) {
        let range = |run: &std::ops::Range<u32>| {
            format!("{},{}", run.start - u32::from(run.is_empty()), run.len())
        };
        patch += &format!("@@ -{} +{} @@\n", range(&edit.removed), range(&edit.added));
        for (sign, text, run) in [('-', &old, edit.removed), ('+', &new, edit.added)] {
            for line in run.map(|line| &text.as_str()[text.byte_range(Lines::one(line))]) {
                let end = if line.ends_with('\n') {
                    ""
                } else {
                    "\n\\ No newline at end of file\n"
                };
                patch += &format!("{sign}{line}{end}");
            }
        }
    }
    if patch.is_empty() {
        patch
    } else {
        format!("diff --git a/f b/f\n--- a/f\n+++ b/f\n{patch}")
    }
}

#[test]
fn paths_come_out_exact_and_confined() {
    let cases = [
        ("a/dir b/f.py", "b/dir b/f.py", "dir b/f.py"),
        (
            r#""a/caf\303\251\t\"x""#,
            r#""b/caf\303\251\t\"x""#,
            "café\t\"x",
        ),
        (r#""a/x\377""#, r#""b/x\377""#, r"x\xff"),
        ("a/f", "a/f", "a/f"),
        ("i/src/f g", "w/src/f g", "src/f g"),
        ("before/f g", "now/f g", "f g"),
        ("f.orig", "f", "f"),
        ("/srv/f", "/srv/f", "srv/f"),
        ("a/../x/..\\f", "b/../x/..\\f", "__/x/__\\f"),
    ];
    for (old, new, path) in cases {
        let plain = format!("--- {old}\t2024-01-01\n+++ {new}\t2024-01-01\n{EDIT}");
        let git = format!("diff --git {old} {new}\n{plain}");
        for text in [git.replace('\n', "\r\n"), git, plain] {
            let file = &files(&text)[0];
            assert_eq!(
                (&*file.path, file.kind()),
                (path, ChangeKind::Modified),
                "{text}"
            );
        }
    }
}

#[test]
fn every_kind_of_git_entry_is_listed() {
    let files = files(
        "diff --git a/1 b/1\nold mode 100644\nnew mode 100755\n\
         diff --git a/x y b/2 z\nsimilarity index 100%\nrename from x y\nrename to 2 z\n\
         diff --git a/1 b/3\ncopy from 1\ncopy to 3\n--- a/1\n+++ b/3\n@@ -4 +4 @@\n-a\n+b\n\
         diff --git a/4 b/4\nnew file mode 100644\nindex 0000000..e69de29\n\
         diff --git a/5 b/5\ndeleted file mode 100644\nBinary files a/5 and /dev/null differ\n\
         diff --git a/6 b/6\nindex 1111..2222 160000\n--- a/6\n+++ b/6\n\
         @@ -1 +1 @@\n-Subproject commit 1111\n+Subproject commit 2222\n\
         diff --git a/7 b/7\ndeleted file mode 100644\n--- a/7\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n\
         diff --git a/7 b/7\nnew file mode 120000\n--- /dev/null\n+++ b/7\n\
         @@ -0,0 +1 @@\n+to\n\\ No newline at end of file\n",
    );
    use ChangeKind::{Added, Deleted, Modified, Renamed};
    let kinds: Vec<_> = files.iter().map(FileChange::kind).collect();
    assert_eq!(
        kinds,
        [Modified, Renamed, Added, Added, Deleted, Modified, Modified]
    );
    let latest = |index: usize| files[index].latest().unwrap();
    assert_eq!(
        (latest(0).mode, latest(6).mode),
        (FileMode::Executable, FileMode::Symlink)
    );
    assert_eq!((files[1].old_path(), &*files[1].path), (Some("x y"), "2 z"));
    assert_eq!(files[2].changed_lines(Side::Head).collect::<Vec<_>>(), [4]);
    assert_eq!(latest(4).content, Content::Binary);
    assert_eq!(latest(5).content, Content::Commit("2222".into()));
    assert_eq!(sides(&files[6]), ["a\n", "to"]);
}

#[test]
fn a_recursive_diff_loses_no_file() {
    let files = files(
        "diff -ruN old/a new/a\n--- old/a\t1970-01-01 01:00:00 +0100\n+++ new/a\t2024-01-01\n\
         @@ -0,0 +1 @@\n+x\nBinary files old/b and c and new/b and c differ\nOnly in new/d: e\n",
    );
    assert_eq!(
        files.iter().map(|file| &*file.path).collect::<Vec<_>>(),
        ["a", "b and c", "d/e"]
    );
    assert_eq!(files[0].kind(), ChangeKind::Added);
    assert!(matches!(
        files[2].latest().unwrap().content,
        Content::Unreadable(_)
    ));
}

#[test]
fn hunks_keep_their_line_numbers_through_colour_and_stripped_blanks() {
    let text = "\x1b[1m--- a/f\x1b[m\n\x1b[1m+++ b/f\x1b[m\n@@ -3,3 +3,3 @@ fn\n a\n\n-b\n\x1b[32m+c\x1b[m\n";
    let file = &files(text)[0];
    assert_eq!(sides(file), ["\n\na\n\nb\n", "\n\na\n\nc\n"]);
    let head = file.text(Side::Head).unwrap();
    assert!(head.knows(Lines::new(3, 5)) && !head.knows(Lines::one(2)) && !head.is_whole());
    assert_eq!(file.changed_lines(Side::Head).collect::<Vec<_>>(), [5]);
}

#[test]
fn a_series_folds_in_the_order_it_was_committed() {
    let entry =
        |ids, hunk| format!("diff --git a/f b/f\nindex {ids} 100644\n--- a/f\n+++ b/f\n{hunk}");
    let first = entry("1111..2222", EDIT);
    let second = entry("2222..3333", "@@ -1 +1,2 @@\n-b\n+c\n+d\n");
    let mail = "From 1234567 Mon Sep 17\n\n@@ -1 +1 @@\nOnly in this: case\n---\n f | 2 +-\n\n";
    let log = "commit 1234567\n\n    Subject\n\n";
    for text in [
        format!("{mail}{first}-- \n2.40\n\n{mail}{second}-- \n2.40\n"),
        format!("{log}{second}\n{log}{first}"),
        format!("{log}{first}\n{log}{second}"),
    ] {
        assert_eq!(
            files(&text).iter().map(sides).collect::<Vec<_>>(),
            [["a\n", "c\nd\n"]]
        );
        let blob_ids = vec!["1111".into(), "3333".into()];
        assert_eq!(
            parse(&text).unwrap().wanted(),
            [WantedFile {
                path: "f".into(),
                blob_ids
            }]
        );
    }
}

#[test]
fn hunks_fit_a_known_text_either_way_and_at_an_offset() {
    let text = "--- a/f\n+++ b/f\n@@ -2 +2,2 @@\n b\n+c\n";
    for top in ["", "a\n", "x\nab\na\n"] {
        let (old, new) = (format!("{top}b\n"), format!("{top}b\nc\n"));
        assert_eq!(sides(&applied(text, &old)), [&old, &new]);
        assert_eq!(sides(&applied(text, &new)), [&old, &new]);
    }
    assert!(
        !applied(text, "a\nab\n")
            .text(Side::Head)
            .unwrap()
            .is_whole()
    );
}

#[test]
fn what_cannot_be_read_in_full_is_an_error() {
    let miscounted = |line| PatchError::Miscounted { header: 3, line };
    let cases = [
        ("@@ -1,2 +1,2 @@\n a\n", PatchError::CutOff(3)),
        ("", PatchError::CutOff(1)),
        ("@@ -1 +1 @@\n-a\n+b\n+c\n", miscounted(6)),
        ("@@ -1,2 +1,2 @@\n a\ndiff --git a/g b/g\n", miscounted(5)),
        (
            "@@ -1,2 +1,2 @@\n a\n--- a/g\n+++ b/g\n@@ -9 +9 @@\n-a\n+b\n",
            miscounted(5),
        ),
        (
            "@@ -1 +1 @@\n-a\n+b\n@@ -1 +1 @@\n-a\n+b\n",
            PatchError::Disjointed(6),
        ),
        (
            "@@ -1 +1 @@\n-a\n+b\nprose\n@@ -5 +5 @@\n",
            PatchError::NoFile(7),
        ),
        (
            "@@ -1 +1 @@\n-a\n+b\ndiff --git a/g b/g\nindex 1111..2222\n",
            PatchError::CutOff(6),
        ),
        ("@@ -x +1 @@\n", PatchError::BadHeader(3)),
        (
            "@@ -99999999999999999999 +1 @@\n-a\n+b\n",
            PatchError::AbsurdLine(3),
        ),
        ("@@@ -1 -1 +1 @@@\n", PatchError::Combined(1)),
    ];
    for (hunks, error) in cases {
        assert_eq!(
            parse(&format!("--- a/f\n+++ b/f\n{hunks}")).unwrap_err(),
            error,
            "{hunks}"
        );
    }
    assert_eq!(parse("hello\n").unwrap_err(), PatchError::NoDiff);
    assert!(files(" \n").is_empty());
}

#[test]
fn a_change_in_another_form_is_refused_by_name() {
    let unified = format!("--- a/f\n+++ b/f\n{EDIT}");
    for (other, name) in [
        (
            "*** a/g\n--- b/g\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n",
            "context diff",
        ),
        ("diff a/g b/g\n1c1\n< a\n---\n> b\n", "normal"),
        ("3a4,5\n> a\n> b\n", "normal"),
        ("diff -e a/g b/g\n1c\nb\n.\n", "`ed`"),
        (
            "\n> --- a/g\n> +++ b/g\n> @@ -1 +1 @@\n> -a\n> +b\n",
            "quoted",
        ),
        ("\nContent-Transfer-Encoding: base64\n\nLS0t\n", "encoded"),
    ] {
        for text in [format!("{unified}{other}"), format!("{other}{unified}")] {
            let error = parse(&text).unwrap_err().to_string();
            assert!(error.contains(name), "{text}\n{error}");
        }
    }
}

#[test]
fn a_file_that_is_only_mentioned_is_listed() {
    let text = "Index: a.png\n====\nCannot display: file marked as a binary type.\n\
                Binary file b.png has changed\n* Unmerged path c\n\
                File old/d is a directory while file new/d is a regular file\n";
    assert_eq!(
        Vec::from_iter(files(text).iter().map(|file| &*file.path)),
        ["a.png", "b.png", "c", "d"]
    );
}

const MAILBOX: &str = "From a@example.invalid Tue Mar  4 10:00:00 2025\nSubject: [PATCH] x\n";

#[test]
fn a_plain_diff_in_a_mail_is_read_wherever_it_stands() {
    let plain = |name: &str| format!("--- a/{name}\n+++ b/{name}\n{EDIT}");
    let text = format!(
        "From 1234567 Mon Sep 17 00:00:00 2001\nSubject: x\n\n{}\nMore.\n---\n{}\n{MAILBOX}\n{}",
        plain("f"),
        plain("g"),
        plain("h")
    );
    assert_eq!(
        Vec::from_iter(files(&text).iter().map(|file| &*file.path)),
        ["f", "g", "h"]
    );
}

#[test]
fn a_mail_that_cannot_be_decoded_is_refused_by_name() {
    let diff = format!("--- a/f\n+++ b/f\n{EDIT}");
    for (header, body, name) in [
        (
            "Content-Type: text/plain; format=flowed",
            diff.as_str(),
            "format=flowed",
        ),
        ("Content-Type: text/html", &diff, "HTML"),
        (
            "Content-Transfer-Encoding: x-uuencode",
            "begin 644 f\n",
            "x-uuencode",
        ),
        (
            "Content-Transfer-Encoding: base64",
            "not ? base64\n",
            "Base64",
        ),
        (
            "Content-Transfer-Encoding: quoted-printable",
            "+é\n",
            "quoted-printable",
        ),
        (
            "Content-Type: application/gzip",
            "\x1f\0\0",
            "application/gzip",
        ),
    ] {
        let error = parse(&format!("{diff}{MAILBOX}{header}\n\n{body}"))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("the mail on line 6 "), "{error}");
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn large_line_numbers_share_one_budget() {
    let entry = |name| format!("--- {name}\n+++ {name}\n@@ -9000000 +9000000 @@\n-a\n+b\n");
    let patch = parse(&(0..3).map(entry).collect::<String>()).unwrap();
    let mut budget = 8_999_998;
    let file = apply::change(&patch.files[0], None, u64::MAX, &mut budget).unwrap();
    assert!(matches!(
        file.latest().unwrap().content,
        Content::Unreadable(_)
    ));
    let small = parse("--- f\n+++ f\n@@ -9 +9 @@\n-a\n+b\n").unwrap();
    apply::change(&small.files[0], None, u64::MAX, &mut budget);
    assert_eq!(budget, 8_999_990);
}

fn texts() -> impl Strategy<Value = String> {
    let lines = prop::collection::vec(
        prop::sample::select(&["a", "b", "é", "", "-- x", "@@ y"]),
        0..12,
    );
    (lines, "\n?").prop_map(|(lines, end)| lines.join("\n") + &end)
}

fn scraps() -> impl Strategy<Value = String> {
    let scraps = "diff --git a/f b/f\n|diff --git |--- a/f\n+++ b/f\n|--- /dev/null\n+++ |@@ -1 +1 @@\n|\
        @@ -0,0 +1 @@\n|@@ -3,2 +0,0 @@\n|-a\n|+é\n| a\n|\n|\\ No\n|\"|\\3|é|../|/| |rename from |\
        copy from g\n|rename to g\n|new file mode 160000\n|deleted file mode 100644\n|commit 1234567\n";
    let scraps: Vec<&str> = scraps.split('|').collect();
    prop::collection::vec(prop::sample::select(scraps), 0..10).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn a_series_of_diffs_round_trips(old in texts(), middle in texts(), new in texts()) {
        prop_assume!(old != new);
        for text in [diff(&old, &new), diff(&old, &middle) + &diff(&middle, &new)] {
            let partial = &files(&text)[0];
            for (side, whole) in [(Side::Base, Text::new(&*old)), (Side::Head, Text::new(&*new))] {
                let shown = partial.text(side).unwrap();
                for line in partial.changed_lines(side) {
                    prop_assert!(shown.knows(Lines::one(line)));
                    prop_assert_eq!(shown.line(line), whole.line(line));
                }
            }
            let known = |_: &str| vec![Text::new(&*old), Text::new(&*new)];
            let file = parse(&text).unwrap().into_change(Some(&known)).files.remove(0);
            // Without context, repeated lines can fit both ways; one side is still a known text.
            let [base, head] = sides(&file);
            prop_assert!([base, head] == [&old, &new] || head == old, "{text}");
        }
    }

    #[test]
    fn a_mailed_diff_reads_as_the_diff(old in texts(), new in texts(), is_base64: bool) {
        use base64::prelude::{BASE64_STANDARD, Engine};
        prop_assume!(old != new);
        let patch = diff(&old, &new);
        let quoted = |byte: u8| if byte == b'\n' { "\n".into() } else { format!("={byte:02X}=\n") };
        let (name, body) = match is_base64 {
            true => ("base64", BASE64_STANDARD.encode(&patch)),
            false => ("Quoted-Printable", patch.bytes().map(quoted).collect()),
        };
        let mail = format!("{MAILBOX}Content-Transfer-Encoding: {name}\n\n{body}\n");
        prop_assert_eq!(files(&mail), files(&patch));
    }

    #[test]
    fn any_input_gives_an_error_or_confined_paths(text in scraps(), candidate in texts()) {
        if let Ok(patch) = parse(&text) {
            for file in patch.into_change(Some(&|_| vec![Text::new(&*candidate)])).files {
                prop_assert!(file.path.split('/').all(|part| !matches!(part, "" | "..")));
            }
        }
    }
}

#[test]
fn the_lines_of_all_files_count_towards_the_limit() {
    let patch = format!("--- a/f\n+++ b/f\n{EDIT}--- a/g\n+++ b/g\n{EDIT}");
    assert!(read::read(patch.as_bytes(), u64::MAX, 4).is_ok());
    assert_eq!(
        read::read(patch.as_bytes(), u64::MAX, 3).unwrap_err(),
        PatchError::TooLong(3)
    );
}

#[test]
fn source_that_a_patch_calls_binary_is_not_skipped_by_design() {
    let content = |path: &str| {
        let patch =
            format!("diff --git a/{path} b/{path}\nBinary files a/{path} and b/{path} differ\n");
        files(&patch)[0].latest().unwrap().content.clone()
    };
    assert!(matches!(content("a.py"), Content::Unreadable(why) if why.contains("--text")));
    assert_eq!(content("a.png"), Content::Binary);
}
