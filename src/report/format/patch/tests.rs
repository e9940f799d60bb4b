use super::*;
use crate::code::finding::{Finding, Severity};
use crate::code::fix::OriginalFile;
use crate::record::Contract;

/// The patch for these replacements of single lines, in a file where `hunter2` is a secret.
fn suggest(bytes: &[u8], replacements: &[(u32, Severity, &str)]) -> Suggestions {
    let finding = |&(line, severity, code): &(u32, Severity, &str)| Finding {
        replacement: Some(code.into()),
        ..Finding::for_test("f", line, severity, "t")
    };
    let review = Review::for_test(Contract::Pr, replacements.iter().map(finding).collect());
    let masked = Text::decode(bytes.to_vec())
        .as_str()
        .replace("hunter2", "[masked:secret]");
    let original = OriginalFile {
        bytes: bytes.to_vec(),
        masked: Text::new(masked),
    };
    Suggestions::new(&review, &Originals::from([("f".into(), original)]))
}

fn hunks(suggestions: &Suggestions) -> &str {
    let diff = str::from_utf8(&suggestions.diffs[0]).unwrap();
    diff.strip_prefix("diff --git a/f b/f\n--- a/f\n+++ b/f\n")
        .unwrap()
}

#[test]
fn the_worse_finding_wins_an_overlap() {
    let patch = suggest(
        b"a\nb\n",
        &[(1, Severity::Low, "x"), (1, Severity::High, "y")],
    );
    assert_eq!(hunks(&patch), "@@ -1,2 +1,2 @@\n-a\n+y\n b\n");
    assert_eq!(
        patch.left_out,
        ["the replacement of F1 (f:1) is left out: it overlaps that of F2"]
    );
}

#[test]
fn context_stops_at_a_secret() {
    let edits = [(1, Severity::Low, "x\ny"), (4, Severity::Low, "z")];
    let patch = suggest(b"a\nb\nhunter2\nc\nd\n", &edits);
    assert_eq!(
        hunks(&patch),
        "@@ -1,2 +1,3 @@\n-a\n+x\n+y\n b\n@@ -4,2 +5,2 @@\n-c\n+z\n d\n"
    );
}

#[test]
fn what_cannot_be_applied_safely_is_left_out() {
    let cases: [(&[u8], &str, Obstacle); 12] = [
        (b"hunter2\n", "x", Obstacle::Secret),
        (b"a\nhunter2\n", "x", Obstacle::Secret),
        (b"a\n", "[masked:secret]", Obstacle::Mask),
        (b"a\n", "x\u{202e}", Obstacle::Invisible),
        (b"caf\xe9\n", "\u{3b1}", Obstacle::Encoding),
        (b"caf\xe9\n", "\u{20ac}", Obstacle::Encoding),
        (b"# coding: gbk\n", "\u{4e2d}", Obstacle::Encoding),
        (
            b"\xef\xbb\xbfa = '\xe9'\n",
            "b = '\u{fffd}'",
            Obstacle::Lossy,
        ),
        (b"\xff\xfea\0\n\0", "x", Obstacle::NotLines),
        (b"a\rb\r", "x", Obstacle::NotLines),
        (b"a\n", "a\n", Obstacle::NoChange),
        (b"", "x", Obstacle::NoLines),
    ];
    for (bytes, code, obstacle) in cases {
        let patch = suggest(bytes, &[(1, Severity::Low, code)]);
        assert!(patch.diffs.is_empty(), "{obstacle}");
        assert!(
            patch.left_out[0].ends_with(&obstacle.to_string()),
            "{:?}",
            patch.left_out
        );
    }
}
