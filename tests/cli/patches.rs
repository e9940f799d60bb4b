//! `--diff`.

use std::fs::File;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::{AVERAGE, Run, SWALLOWED, Sandbox, finding, one_seat, reply};

/// A repository on `main`, beside a patch that adds a swallowed error at line 34 of `dir b/é.py`.
fn patched() -> (Sandbox, String) {
    let old = format!("first = 1\n{}", "\n".repeat(27)) + AVERAGE;
    let sandbox = Sandbox::on_feature(&[("dir b/é.py", &old)]);
    sandbox.commit(&[("dir b/é.py", &(old + SWALLOWED))]);
    let patch = sandbox.git(&["diff", "main"]) + "\n";
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.write("../change.patch", &patch);
    (sandbox, patch)
}

#[test]
fn in_its_repository_a_patch_is_read_whole() {
    let (sandbox, _) = patched();
    let run = sandbox
        .review_with(&reply(&["dir b/é.py"], &[]), &["--diff", "../change.patch"])
        .exits(1);
    assert_eq!(run.places(), ["dir b/é.py:34"]);
    assert_eq!(run.column("files", "coverage"), ["read"]);
    assert!(sandbox.prompts().contains("first = 1"));
}

#[test]
fn outside_a_repository_a_patch_is_partial() {
    let (_, patch) = patched();
    let sandbox = Sandbox::folder();
    let seat = sandbox.seat(&[&reply(
        &["dir b/é.py"],
        &[finding("dir b/é.py", "db.execute(row)", "low")],
    )]);
    for saved in [
        patch.clone(),
        patch.replace('\n', "\r\n"),
        patch.replace('\n', " \n") + "  \n",
    ] {
        let input = File::open(sandbox.write("p", saved).repo.join("p")).unwrap();
        let mut review = sandbox.review_command(&one_seat(&seat, &["--diff", "-"]));
        let run = Run::of(review.stdin(input)).exits(1);
        assert_eq!(run.places(), ["dir b/é.py:34", "dir b/é.py:33"]);
        assert_eq!(run.column("files", "coverage"), ["partial"]);
        assert!(run.says("unverified", "hunks"));
    }
}

#[test]
fn a_patch_that_is_not_one_is_refused() {
    let (sandbox, patch) = patched();
    sandbox
        .review(&["--diff", "nowhere"])
        .assert_refused(&["nowhere"]);
    sandbox
        .write("../p", "Hello.\n")
        .review(&["--diff", "../p"])
        .assert_refused(&["../p"]);
    sandbox
        .write("../p", &patch[..patch.len() - 40])
        .review(&["--diff", "../p"])
        .assert_refused(&["line"]);
    sandbox
        .write("../p", "")
        .review(&["--diff", "../p"])
        .exits(4);
}

#[test]
fn a_mailed_patch_is_reviewed_as_the_patch_itself() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("a.py", "total = 'é' + b\n")]);
    sandbox.commit(&[("b.py", SWALLOWED)]);
    let [first, second] =
        ["HEAD~", "HEAD"].map(|it| sandbox.git(&["format-patch", "-1", "--stdout", it]) + "\n");
    let attached = sandbox.git(&["format-patch", "main", "--stdout", "--attach"]) + "\n";
    sandbox.git(&["checkout", "-q", "main"]);

    let encoded = |mail: &str, name: &str, encode: fn(&str) -> String| {
        let (headers, body) = mail.split_once("\n\n").unwrap();
        format!(
            "{headers}\nContent-Transfer-Encoding: {name}\n\n{}\n",
            encode(body)
        )
    };
    let quoted = |mail: &str| {
        encoded(mail, "quoted-printable", |it| {
            it.replace('=', "=3D").replace('é', "=C3=\n=A9")
        })
    };
    let base64 = |mail: &str| encoded(mail, "base64", |it| BASE64_STANDARD.encode(it));
    let part = |mail: String| format!("--cut\n{}", &mail[mail.find("Content-Transfer").unwrap()..]);
    let multipart = format!(
        "Subject: Two patches\nContent-Type: multipart/mixed; boundary=cut\n\n--cut\n\nSee these.\n{}{}--cut--\n",
        part(quoted(&first)),
        part(base64(&second))
    );
    let mailbox = quoted(&first) + &base64(&second);
    for mail in [
        mailbox.replace('\n', "\r\n"),
        mailbox,
        base64(&first) + &second,
        multipart,
        attached,
    ] {
        let run = sandbox
            .write("../mail", &mail)
            .review(&["--diff", "../mail"])
            .exits(1);
        assert_eq!(run.paths(), ["a.py", "b.py"], "{mail}");
        assert_eq!(run.places(), ["b.py:4"], "{mail}");
    }
}

#[test]
fn a_context_diff_among_unified_ones_is_refused() {
    let (sandbox, patch) = patched();
    let context = "*** a/b.py\n--- b/b.py\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n";
    sandbox
        .write("../p", patch + context)
        .review(&["--diff", "../p"])
        .assert_refused(&["context diff"]);
}
