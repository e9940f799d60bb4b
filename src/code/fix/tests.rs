use proptest::prelude::*;

use super::*;
use crate::code::text::Text;

fn originals(bytes: &[u8]) -> Originals {
    let masked = Text::decode(bytes.to_vec());
    Originals::from([(
        "f".into(),
        OriginalFile {
            bytes: bytes.to_vec(),
            masked,
        },
    )])
}

/// The file `f` with a patch made, and the diff of that.
fn patched(
    bytes: &[u8],
    patch: &str,
    placement: HunkPlacement,
) -> Result<(Vec<u8>, String), Obstacle> {
    let originals = originals(bytes);
    let mut files = FixedFiles::new(&originals);
    files.patch(&FixPatch::parse(patch)?, placement, "F1")?;
    Ok((
        files.contents().remove("f").unwrap_or(bytes.to_vec()),
        files.diff_text(),
    ))
}

fn with_hunks(bytes: &[u8], hunks: &str, placement: HunkPlacement) -> Result<Vec<u8>, Obstacle> {
    patched(bytes, &format!("--- a/f\n+++ b/f\n{hunks}"), placement).map(|(bytes, _)| bytes)
}

#[test]
fn a_models_hunk_is_placed_by_its_text() {
    let cases: [(&[u8], &str, &[u8]); 6] = [
        (
            b"a\nb\nc\n",
            "@@ -40,2 +40,7 @@\n a\n-b\n+B\n",
            b"a\nB\nc\n",
        ),
        (
            b"a\nb\na\nb\n",
            "@@ -4 +4 @@\n a\n-b\n+B\n\n\n",
            b"a\nb\na\nB\n",
        ),
        (b"a \n\nb\n", "@@\n a\n\n-b\n+B\n```\nDone.", b"a \n\nB\n"),
        (
            b"a\r\nb",
            "@@\n b\n+c\n\\ No newline at end of file\n",
            b"a\r\nb\r\nc",
        ),
        (
            b"caf\xe9\nb\n",
            "@@\n caf\u{e9}\n-b\n+\u{e9}\n",
            b"caf\xe9\n\xe9\n",
        ),
        (b"a\n-- x\n", "@@\n a\n--- x\n+y\n", b"a\ny\n"),
    ];
    for (before, hunks, after) in cases {
        assert_eq!(
            with_hunks(before, hunks, HunkPlacement::Likeliest).as_deref(),
            Ok(after),
            "{hunks}"
        );
    }
}

#[test]
fn a_hunk_with_no_sure_place_is_refused() {
    let name = || "f".to_owned();
    let cases: [(&[u8], &str, Obstacle); 5] = [
        (b"a\nb\n", "@@\n-x\n+y\n", Obstacle::NotFound(name())),
        (
            b"z\na\na\n",
            "@@ -1 +1 @@\n-a\n+y\n",
            Obstacle::Ambiguous(name()),
        ),
        (
            b"y\na\n",
            "@@ -1 +1 @@\n-a\n+y\n",
            Obstacle::AlreadyMade(name()),
        ),
        (
            b"a\ny\n",
            "@@ -1 +1,2 @@\n a\n+y\n",
            Obstacle::AlreadyMade(name()),
        ),
        (
            b"a\nb\n",
            "@@\n-a\n+y\nb\n+z\n",
            Obstacle::NoMargin("b".into()),
        ),
    ];
    for (before, hunks, obstacle) in cases {
        assert_eq!(
            with_hunks(before, hunks, HunkPlacement::Certain),
            Err(obstacle),
            "{hunks}"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn the_diff_of_a_fix_makes_the_same_fix(
        rows in prop::collection::vec(("[ +-]", "[ab ]{0,2}"), 1..14),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let side = |left_out: &str| -> String {
            let kept = rows.iter().filter(|(margin, _)| margin != left_out);
            kept.map(|(_, text)| format!("{text}{line_end}")).collect()
        };
        let (before, after) = (format!("top{line_end}{}", side("+")), format!("top{line_end}{}", side("-")));
        let hunk: String = rows.iter().map(|(margin, text)| format!("{margin}{text}\n")).collect();
        let patch = format!("--- a/f\n+++ b/f\n@@ -1 +1 @@\n top\n{hunk}");

        let (bytes, diff) = patched(before.as_bytes(), &patch, HunkPlacement::Likeliest).unwrap();
        prop_assert_eq!(&bytes, after.as_bytes());
        if !diff.is_empty() {
            let (again, _) = patched(before.as_bytes(), &diff, HunkPlacement::Certain).unwrap();
            prop_assert_eq!(again, bytes);
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(patch in "(--- a/f\n\\+\\+\\+ b/f\n)?(@@ -[0-9]{0,2}(,0)?\n|[-+ \\\\é]{0,2}[ab]?\n){0,9}") {
        for placement in [HunkPlacement::Likeliest, HunkPlacement::Certain] {
            if let Ok((bytes, _)) = patched(b"a\n\nb", &patch, placement) {
                prop_assert!(str::from_utf8(&bytes).is_ok());
            }
        }
    }
}
