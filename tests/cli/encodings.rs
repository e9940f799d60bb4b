//! Source, patches and replies that are not in UTF-8.

use std::fs;

use encoding_rs::{Encoding, GBK, ISO_2022_JP, SHIFT_JIS};

use crate::formats::review_as;
use crate::support::{Run, SWALLOWED, Sandbox, finding, reply, token};

fn saved(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    let (bytes, _, has_errors) = encoding.encode(text);
    assert!(!has_errors, "{text}");
    bytes.into_owned()
}

/// Valid programs. The last byte of each string is that of a backslash, but in `declared.py`, whose
/// bytes are valid UTF-8 too.
const PROGRAMS: [(&str, &Encoding, &str); 4] = [
    (
        "Menu.java",
        SHIFT_JIS,
        "// 画面に出す文字です。\nclass Menu {\n  String title = \"一覧表\";\n}\n",
    ),
    ("declared.py", GBK, "# coding: gbk\nname = \"模\"\n"),
    (
        "named.py",
        SHIFT_JIS,
        "# -*- coding: cp932 -*-\nname = \"ソ\"\n",
    ),
    (
        "plain.py",
        GBK,
        "# 这个文件保存用户的设置，请不要删除。\nname = \"真誠\"\n",
    ),
];

fn with_programs() -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    for (path, encoding, text) in PROGRAMS {
        sandbox.write(path, saved(encoding, text));
    }
    sandbox
}

fn assert_programs_are_read(sandbox: &Sandbox, scope: &[&str], others: &[&str]) {
    let paths = [&PROGRAMS.map(|(path, ..)| path), others].concat();
    let run = sandbox.review_with(&reply(&paths, &[]), scope).exits(0);
    assert_eq!(run.column("files", "coverage"), vec!["read"; paths.len()]);
    assert!(run.says("notes", "declared.py (as GBK)"), "{}", run.stdout);
    assert!(
        run.says("notes", "Menu.java (as Shift_JIS, by a guess)"),
        "{}",
        run.stdout
    );
    let prompts = sandbox.prompts();
    for line in PROGRAMS.iter().flat_map(|(.., text)| text.lines()) {
        assert!(prompts.contains(line), "{line}\n{prompts}");
    }
}

#[test]
fn source_in_shift_jis_or_gbk_is_read_rightly() {
    assert_programs_are_read(&with_programs(), &[], &[]);
}

#[test]
fn each_file_of_a_patch_is_read_in_its_own_encoding() {
    let sandbox = with_programs();
    sandbox.commit(&[("wide.py", "name = \"naïve ☃\"\n")]);
    sandbox.git(&["diff", "main", "--output", "../p"]);
    sandbox.git(&["checkout", "-q", "main"]);
    assert_programs_are_read(&sandbox, &["--diff", "../p"], &["wide.py"]);
    assert!(sandbox.prompts().contains("naïve ☃"));
}

#[test]
fn a_hunk_is_read_in_the_encoding_of_its_file() {
    let old = format!("# coding: gbk\n{}a = 1\n", "\n".repeat(9));
    let sandbox = Sandbox::on_feature(&[("a.py", &old)]);
    sandbox.write("a.py", saved(GBK, &format!("{old}b = \"誠\"\n")));
    sandbox.git(&["diff", "--output", "../p"]);
    sandbox
        .review_with(&reply(&["a.py"], &[]), &["--diff", "../p"])
        .exits(0);
    assert!(sandbox.prompts().contains("b = \"誠\""));
}

#[test]
fn a_wrong_guess_is_no_syntax_error_but_a_real_one_still_blocks() {
    let sandbox = Sandbox::on_feature(&[]);
    for (number, letter) in "ソ噂浬欺圭構蚕十申曾箪貼能表暴予禄兔喀媾彌拿杤歃濬畚"
        .chars()
        .enumerate()
    {
        sandbox.write(
            format!("a{number}.py"),
            saved(SHIFT_JIS, &format!("s = \"x{letter}\"\n")),
        );
    }
    sandbox.write(
        "broken.py",
        saved(SHIFT_JIS, "s = \"一覧表\"\ndef f(:\n    pass\n"),
    );
    assert_eq!(sandbox.review(&[]).exits(1).places(), ["broken.py:2"]);
}

#[test]
fn a_file_too_short_to_tell_is_checked_but_shown_to_no_model() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "Short.java",
        saved(SHIFT_JIS, "class Short { String s = \"表\"; }\n"),
    );
    let run = sandbox
        .write("a.py", "a = 1\n")
        .review_with(&reply(&["a.py"], &[]), &[])
        .exits(3);
    assert!(run.places().is_empty());
    assert!(
        run.file("Short.java")["reason"]
            .as_str()
            .unwrap()
            .contains("may be Shift-JIS")
    );
    assert!(!sandbox.prompts().contains("class Short"));

    sandbox.write(
        "a.py",
        saved(SHIFT_JIS, &format!("{SWALLOWED}s = \"表\"\n")),
    );
    assert_eq!(sandbox.review(&[]).exits(1).places(), ["a.py:4"]);
}

#[test]
fn source_that_would_read_as_noise_is_refused_by_name() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "bare.py",
        Vec::from_iter(SWALLOWED.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    sandbox.write("false.py", [b"\xff\xfe", SWALLOWED.as_bytes()].concat());
    let run = sandbox
        .write("a.py", "a = 1\n")
        .review_with(&reply(&["a.py"], &[]), &[])
        .exits(3);
    assert!(
        run.file("bare.py")["reason"]
            .as_str()
            .unwrap()
            .contains("UTF-16 without a BOM")
    );
    assert!(
        run.file("false.py")["reason"]
            .as_str()
            .unwrap()
            .contains("is not in UTF-16")
    );
    assert!(run.says("unverified", "bare.py, false.py"));
}

#[test]
fn a_stray_byte_hides_no_bidirectional_control() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "a.py",
        [b"# caf\xe9\n", "role = 'user\u{202e}'\n".as_bytes()].concat(),
    );
    assert_eq!(sandbox.review(&[]).exits(1).places(), ["a.py:2"]);
}

#[test]
fn a_suggestion_is_written_in_the_files_encoding_or_left_out() {
    let before = "# coding: shift_jis\na = old(\"一覧表\")\n\n\nb = other()\n";
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", saved(SHIFT_JIS, before)).commit(&[]);
    let mut findings = Vec::new();
    for (quote, replacement) in [
        ("old(\"一覧表\")", "new(\"表\")"),
        ("other()", "other(\"é\")"),
    ] {
        let mut found = finding("a.py", quote, "medium");
        found["replacement"] = replacement.into();
        found["title"] = format!("Call {replacement}").into();
        findings.push(found);
    }
    let seat = sandbox.seat(&[&reply(&["a.py"], &findings)]);
    let output = review_as(&sandbox, "patch", &seat).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("encoding may lack"));
    sandbox
        .write("../fix.patch", output.stdout)
        .git(&["apply", "../fix.patch"]);
    let after = before.replace("old(\"一覧表\")", "new(\"表\")");
    assert_eq!(
        fs::read(sandbox.repo.join("a.py")).unwrap(),
        saved(SHIFT_JIS, &after)
    );
}

#[test]
fn a_bad_byte_in_another_programs_output_is_an_error() {
    let sandbox = Sandbox::with_average();
    sandbox.write(
        "../a.sarif",
        b"{\"version\": \"2.1.0\",\n\"runs\": [], \"a\": \"\xe9\"}",
    );
    sandbox
        .review(&["--import", "../a.sarif"])
        .assert_refused(&["line 2 is not valid UTF-8"]);
}

#[test]
fn a_reply_in_an_exchange_folder_may_be_utf16_but_not_corrupt() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write("a.py", "a = 1\n");
    let review =
        || Run::of(&mut sandbox.review_command(&["--quick", "--no-cache", "--exchange", "../x"]));
    review().exits(5);
    let names = fs::read_dir(sandbox.outside("x"))
        .unwrap()
        .map(|it| it.unwrap().file_name());
    let name = names
        .filter_map(|it| Some(it.to_str()?.strip_suffix(".prompt.md")?.to_owned()))
        .next();
    let path = format!("../x/{}.reply.json", name.unwrap());
    let answer = reply(&["a.py"], &[]).replace("Adds", "Café adds");

    sandbox.write(&path, Vec::from_iter(answer.chars().map(|it| it as u8)));
    let refused = review();
    assert_ne!(refused.code, Some(0));
    assert!(
        format!("{refused:?}").contains("not valid UTF-8"),
        "{refused:?}"
    );
    sandbox.write(
        &path,
        Vec::from_iter(
            format!("\u{feff}{answer}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        ),
    );
    assert_eq!(review().exits(0).json()["summary"], "Café adds an average.");
}

#[test]
fn a_declared_encoding_is_honoured_or_refused_by_name() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "jis.py",
        saved(ISO_2022_JP, "# coding: iso-2022-jp\ns = \"あいうえお\"\n"),
    );
    sandbox.write("dos.py", b"# coding: cp850\ns = '\x82'\n");
    sandbox.write("seven.py", "# coding: utf-7\n# +AAo-print(1)\n");
    sandbox.write("notes.yml", "# encoding: base64\na: 1\n");
    for name in [
        "ascii",
        "binary",
        "utf-8-unix",
        "utf8",
        "utf-8-sig",
        "cp437",
    ] {
        sandbox.write(format!("{name}.rb"), format!("# coding: {name}\na = 1\n"));
    }
    sandbox.commit(&[]);
    sandbox.git(&["diff", "main", "--output", "../p"]);
    for scope in [&[][..], &["--diff", "../p"]] {
        let run = sandbox.review(scope);
        assert!(run.places().is_empty());
        assert!(
            run.says("unverified", "(2 files): dos.py, seven.py."),
            "{}",
            run.stdout
        );
        assert!(
            run.file("seven.py")["reason"]
                .as_str()
                .unwrap()
                .contains("`utf-7`")
        );
        assert!(run.says("notes", "jis.py (as ISO-2022-JP)"));
    }
}

#[test]
fn a_stray_byte_leaves_the_rest_of_a_file_in_utf8() {
    let old = "# 設定を読み込みます\ns = \"あ\"\n";
    let sandbox = Sandbox::on_feature(&[("m.py", old)]);
    sandbox.write("m.py", [old.as_bytes(), b"# caf\xe9\n"].concat());
    sandbox.git(&["diff", "--output", "../p"]);
    for scope in [&[][..], &["--diff", "../p"]] {
        let run = sandbox.review(scope).exits(0);
        let file = run.file("m.py");
        assert_eq!([&file["added"], &file["removed"]], [1, 0]);
        assert!(run.places().is_empty() && run.says("notes", "as UTF-8, with invalid bytes"));
    }
}

#[test]
fn only_what_is_really_binary_is_skipped_as_binary() {
    let sandbox = Sandbox::on_feature(&[]);
    let script = format!("run {}\n", token());
    sandbox.write("app.log", format!("# \0\n{script}"));
    sandbox.write("blob", Vec::from_iter(0..=u8::MAX));
    sandbox.write("x.pyw", format!("# \0\n{SWALLOWED}"));
    let deploy = script.replace('Z', "Y");
    sandbox.commit(&[(".gitattributes", "deploy -diff\n"), ("deploy", &deploy)]);
    sandbox.git(&["diff", "main", "--binary", "--output", "../full"]);
    for scope in [&[][..], &["--diff", "../full"]] {
        let run = sandbox.review(scope).exits(1);
        assert_eq!(run.places()[..2], ["app.log:2", "deploy:1"]);
        assert_ne!(run.file("x.pyw")["coverage"], "skipped");
        assert_eq!(run.file("blob")["reason"], "binary");
    }
    sandbox.git(&["diff", "main", "--output", "../bare"]);
    let run = sandbox.review(&["--diff", "../bare"]);
    assert!(
        run.says("unverified", "(3 files): app.log, deploy, x.pyw."),
        "{}",
        run.stdout
    );
}
