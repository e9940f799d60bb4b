//! Each limit of `docs/reference/limits.md`, at a size that is quick. `bench/run.py limits` tries the real ones.

use crate::support::{ONE_SEAT, Response, Run, SWALLOWED, Sandbox, Server};

const SKILL: &str = "---\nname: repo\ndescription: Sorts rows. Use when asked to sort rows.\n---\n";

fn nested(opening: &str, core: &str, closing: &str) -> String {
    opening.repeat(10_000) + core + &closing.repeat(10_000) + "\n"
}

/// Every job reads these files, and comes to an orderly end.
fn assert_survives(files: &[(&str, String)]) {
    let sandbox = Sandbox::on_feature(&[]);
    for (path, text) in files {
        sandbox.write(path, text);
    }
    sandbox.commit(&[("z.py", SWALLOWED)]);
    let run = sandbox.review(&["HEAD"]).exits(1);
    assert!(run.places().contains(&"z.py:4".into()) && !run.stdout.contains("a bug in Proofmark"));

    let run = sandbox
        .write("SKILL.md", SKILL)
        .run(&["skill", "--format", "json"]);
    assert!(
        run.json().is_object() && !run.stdout.contains("a bug in Proofmark"),
        "{run:?}"
    );
    let paths = Vec::from_iter(files.iter().map(|(path, _)| *path));
    sandbox.run(&[&["validate"], &paths[..]].concat()).exits(1);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    assert_survives(&[
        ("a.py", nested("f(", "1", ")")),
        ("a.js", nested("{", "f()", "}")),
        ("a.sh", nested("echo $(", "ls", ")")),
        ("package.json", nested("{\"a\":[", "1", "]}")),
        ("compose.yaml", nested("[", "1", "]")),
        ("a.md", nested("> - ", "a", "")),
        ("a.html", nested("<div hidden>", "a", "</div>")),
    ]);
}

#[test]
fn a_line_of_a_megabyte_is_read() {
    assert_survives(&[("a.py", format!("a = '{}'\n", "rows ".repeat(200_000)))]);
}

#[test]
fn a_file_is_too_large_at_the_same_size_in_every_scope() {
    let limit = format!("limits.file_bytes = {}\n", SWALLOWED.len());
    let sandbox =
        Sandbox::on_feature(&[("proofmark.toml", &limit), ("grown.py", "a = 1\nb = 2\n")]);
    sandbox
        .write("fits.py", SWALLOWED)
        .write("over.py", format!("{SWALLOWED}\n"));
    sandbox.write(
        "grown.py",
        format!(
            "a = 1\nb = 2\n{}",
            "c = 3\n".repeat(SWALLOWED.len() / 6 - 1)
        ),
    );
    let assert_skips = |scope: &[&str]| {
        let run = sandbox.review(scope).exits(1);
        assert_eq!(run.places(), ["fits.py:4"], "{scope:?}");
        assert!(run.says("unverified", "grown.py, over.py"), "{run:?}");
        assert_eq!(run.file("over.py")["change"], run.file("fits.py")["change"]);
    };
    assert_skips(&["uncommitted"]);
    sandbox.commit(&[]);
    assert_skips(&["HEAD"]);
    sandbox.write(
        "../change.patch",
        sandbox.git(&["diff", "-U1", "main"]) + "\n",
    );
    assert_skips(&["--diff", "../change.patch"]);
}

#[test]
fn too_much_uncommitted_work_is_refused_before_git_copies_it() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "limits.change_files = 2\n")]);
    sandbox
        .write("a.py", "a = 1\n")
        .write("b.py", "b = 1\n")
        .review(&["uncommitted"])
        .exits(0);
    let trace = sandbox.write("c.py", "c = 1\n").outside("trace");
    let mut review = sandbox.review_command(&["uncommitted"]);
    Run::of(review.env("GIT_TRACE", &trace)).assert_refused(&["3 files", "limits.change_files"]);
    let trace = std::fs::read_to_string(trace).unwrap();
    assert!(
        trace.contains("ls-files") && !trace.contains("update-index"),
        "{trace}"
    );
}

#[test]
fn many_uncommitted_files_are_packed_and_give_the_tree_that_a_commit_does() {
    let sandbox = Sandbox::on_feature(&[(".gitattributes", "*.txt text\n")]);
    for number in 0..300 {
        sandbox.write(format!("f{number}.py"), format!("a = {number}\n"));
    }
    sandbox
        .write("converted.txt", "a\r\n")
        .write("large.txt", "rows\n".repeat(20_000));
    sandbox.write("empty.py", "").write("z.py", SWALLOWED);
    let (objects, trace) = (
        sandbox.git(&["count-objects", "-v"]),
        sandbox.outside("trace"),
    );
    let run = Run::of(
        sandbox
            .review_command(&["uncommitted"])
            .env("GIT_TRACE", &trace),
    )
    .exits(1);
    assert!(
        std::fs::read_to_string(trace)
            .unwrap()
            .contains("fast-import")
    );
    assert_eq!(run.places(), ["z.py:4"]);
    assert_eq!(sandbox.git(&["count-objects", "-v"]), objects);
    sandbox.commit(&[]);
    assert_eq!(
        run.json()["scope"]["snapshot"],
        sandbox.git(&["rev-parse", "HEAD^{tree}"])
    );
}

#[test]
fn a_server_that_says_too_much_fails_its_seat() {
    let server = Server::scripted(vec![Response::chat(&"and ".repeat(2 << 20), "stop")]);
    let model = ["--model", "openai-chat/x", "--base-url", &server.url];
    let run = Sandbox::with_average()
        .review(&[&ONE_SEAT[..], &model].concat())
        .exits(3);
    assert!(run.says("unverified", "4 MiB"), "{run:?}");
}
