//! `-v` and `PROOFMARK_LOG` say why a file was skipped or a stored reply missed.

use crate::support::{AVERAGE, Panel, Run, Sandbox, token};

/// The lines of the log that hold `words`, from those words on.
fn lines_with<'a>(run: &'a Run, words: &str) -> Vec<&'a str> {
    run.stderr
        .lines()
        .filter_map(|line| Some(&line[line.find(words)?..]))
        .collect()
}

fn with_log(sandbox: &Sandbox, filter: &str) -> Run {
    Run::of(sandbox.review_command(&[]).env("PROOFMARK_LOG", filter))
}

#[test]
fn the_log_says_why_each_file_is_skipped() {
    let sandbox = Sandbox::on_feature(&[("proofmark.toml", "exclude = ['*.snap']\n")]);
    sandbox
        .write("a.snap", "a\n")
        .write("Cargo.lock", "version = 4\n")
        .write("b.py", "b = 1\n");
    let skipped = [
        r#"a file is skipped path="Cargo.lock" reason="lock file""#,
        r#"a file is skipped path="a.snap" reason="excluded by the configuration""#,
    ];
    let quiet = sandbox.review(&[]).exits(0);
    assert_eq!(quiet.stderr, "");
    for run in [
        sandbox.review(&["-v"]),
        with_log(&sandbox, "debug"),
        with_log(&sandbox, "review=debug"),
    ] {
        assert_eq!(lines_with(&run, "a file is skipped"), skipped);
        assert_eq!(run.exits(0).stdout, quiet.stdout);
    }
    assert_eq!(
        lines_with(&with_log(&sandbox, "git=debug"), "a file is skipped"),
        [""; 0]
    );
    with_log(&sandbox, "loud").assert_refused(&["PROOFMARK_LOG", "`loud`", "`debug`"]);
    with_log(&sandbox, "1").assert_refused(&["PROOFMARK_LOG", "`1`", "`debug`"]);
    with_log(&sandbox, "gti=debug").assert_refused(&["`gti`", "git, history"]);
}

#[test]
fn the_log_says_why_a_stored_reply_is_missed() {
    let sandbox = Sandbox::with_average();
    let panel = Panel::finding(Vec::new());
    let says = |flags: &[&str], words: &str| {
        let run = panel.review(&sandbox, &[&["--quick", "-v"], flags].concat());
        assert_eq!(lines_with(&run, words).len(), 1, "{}", run.stderr);
    };
    says(
        &[],
        "no stored reply: none is stored for this model and this prompt",
    );
    says(&[], "the stored reply is used");
    says(&["--no-cache"], "no stored reply: `--no-cache` is set");
    sandbox.write("stats.py", format!("{AVERAGE}\nLIMIT = 1\n"));
    says(
        &[],
        "no stored reply: none is stored for this model and this prompt",
    );
}

#[test]
fn the_log_masks_secrets_and_escapes_controls() {
    let sandbox = Sandbox::on_feature(&[]);
    let password = ["Zq7", "vKx29", "mWp41t"].concat();
    sandbox
        .write(format!("{}/Cargo.lock", token()), "version = 4\n")
        .write("settings.py", format!("DB_PASSWORD = \"{password}\"\n"))
        .write(format!("{password}/yarn.lock"), "# a\n")
        .write(format!("{password}/broken.py"), "def (:\n")
        .write("a\u{1b}[2J\n::error::b/uv.lock", "version = 1\n");
    sandbox.git(&["switch", "-c", &format!("fix-{password}")]);
    let key = ["plain", "words", "in", "a", "key"].join("-");
    sandbox.write(format!("for-{key}/poetry.lock"), "# a\n");
    let log = Run::of(
        sandbox
            .review_command(&["-vv"])
            .env("SERVICE_API_KEY", &key),
    )
    .stderr;
    assert_eq!(log.matches("a file is skipped").count(), 4, "{log}");
    for hidden in [&token(), &password, &key, "\u{1b}", "\n::error"] {
        assert!(!log.contains(hidden), "{hidden:?} is in {log}");
    }
}

#[test]
fn a_re_review_says_why_a_file_is_read_again() {
    let sandbox = Sandbox::with_average();
    let panel = Panel::finding(Vec::new());
    panel.review(&sandbox, &["--quick"]).exits(0);
    sandbox.write("stats.py", format!("{AVERAGE}\nLIMIT = 1\n"));
    let run = panel.review(&sandbox, &["--quick", "--since", "last", "-v"]);
    assert_eq!(
        lines_with(&run, "a file is read again"),
        [r#"a file is read again path="stats.py" reason="it has been edited""#]
    );
}
