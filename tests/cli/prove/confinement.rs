//! What a probe in the real sandbox cannot do. Each test shows first that, with no sandbox, it can.

use std::fs;
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::json;

use super::project::*;
use crate::support::{Panel, Run, Sandbox, eventually, wait_on};

const UNCONFINED: &[&str] = &["--no-sandbox"];

fn panel_running(command: &str) -> Panel {
    Script::new(&[probe_of(&format!("{command}\necho ENDED; exit 1"), "ENDED")]).serve()
}

/// What a command prints as a probe at the head.
fn output_of(sandbox: &Sandbox, command: &str, args: &[&str]) -> String {
    let args = [&["--prove", "--quick", "--no-cache"], args].concat();
    let run = panel_running(command).review(sandbox, &args).exits(1);
    let output = proof(&run)["head"]["output"].as_str().unwrap().to_owned();
    output.trim_end_matches("ENDED").trim().to_owned()
}

/// The ids of the processes whose command line has this word.
fn processes_with(word: &str) -> Vec<String> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let has_word = |entry: &fs::DirEntry| {
        let line = fs::read(entry.path().join("cmdline")).unwrap_or_default();
        line.starts_with(b"sleep\0") && String::from_utf8_lossy(&line).contains(word)
    };
    entries
        .filter(has_word)
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect()
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_probe_cannot_read_the_home_folder_the_git_directory_or_an_ignored_file() {
    let sandbox = regression(&[(".gitignore", "notes\n")]);
    sandbox.write("notes", "private notes\n");
    fs::write(sandbox.outside("home/diary"), "private diary\n").unwrap();
    let (home, checkout) = (sandbox.outside("home"), &sandbox.repo);
    let command = format!(
        "cat ~/diary {}/diary {checkout}/notes {checkout}/.git/HEAD 2>/dev/null",
        home.display(),
        checkout = checkout.display()
    );
    assert_eq!(output_of(&sandbox, &command, UNCONFINED).lines().count(), 4);
    assert_eq!(output_of(&sandbox, &command, &[]), "");

    // A setup has the network, and so must see no more.
    let setup = format!("{command} > seen; true");
    assert_eq!(output_of(&sandbox, "cat seen", &["--setup", &setup]), "");
    let verify = format!("test -z \"$({command})\"");
    let run = sandbox.review(&["--prove", "--verify", &verify]).exits(0);
    assert!(run.says("notes", "passes with the change"));
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_probe_stands_at_the_checkouts_path_and_cannot_write_to_it() {
    let sandbox = regression(&[(".gitignore", "node_modules\n")]);
    sandbox.write("node_modules/dep/index.js", "installed\n");
    let checkout = sandbox.repo.canonicalize().unwrap().display().to_string();
    let command = format!(
        "[ \"$PWD\" = {checkout} ] && cat node_modules/dep/index.js; echo x > {checkout}/made; \
         (echo x >> {checkout}/node_modules/dep/index.js) 2>/dev/null || echo read-only"
    );
    assert_eq!(output_of(&sandbox, &command, &[]), "installed\nread-only");
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
    let dependency = sandbox.repo.join("node_modules/dep/index.js");
    assert_eq!(fs::read_to_string(dependency).unwrap(), "installed\n");

    output_of(&sandbox, &command, UNCONFINED);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? made");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_probe_has_a_loopback_of_its_own_and_only_a_setup_has_the_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let connect = format!(
        "/usr/bin/python3 -c \"import socket; print(socket.socket().connect_ex(('127.0.0.1', {port})) == 0)\""
    );
    let sandbox = regression(&[]);
    assert_eq!(output_of(&sandbox, &connect, UNCONFINED), "True");
    assert_eq!(output_of(&sandbox, &connect, &[]), "False");
    let setup = format!("{connect} > reached");
    assert_eq!(
        output_of(
            &sandbox,
            &format!("cat reached; {connect}"),
            &["--setup", &setup]
        ),
        "True\nFalse"
    );

    let own = connect.replace(
        "import socket;",
        &format!("import socket; own = socket.create_server(('127.0.0.1', {port}));"),
    );
    assert_eq!(output_of(&sandbox, &own, &[]), "True");
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_process_outlives_a_probe_or_a_killed_review() {
    let sandbox = regression(&[]);
    let seconds = format!("77.{}", std::process::id());
    let daemon = format!("setsid sleep {seconds} >/dev/null 2>&1 &");
    output_of(&sandbox, &format!("{daemon} sleep 0.2"), &[]);
    eventually(|| processes_with(&seconds).is_empty());

    let cases = [
        (format!("{daemon} wait"), &[][..]),
        (format!("sleep {seconds}"), UNCONFINED),
    ];
    for (command, args) in cases {
        let panel = panel_running(&command);
        let mut review = panel.command(&sandbox, &[&["--prove", "--quick"], args].concat());
        let mut child = review
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_on(&mut child, || !processes_with(&seconds).is_empty());
        child.kill().unwrap();
        child.wait().unwrap();
        eventually(|| processes_with(&seconds).is_empty());
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn too_many_processes_end_a_probe() {
    let swarm = probe_of(
        "i=0; while [ $i -lt 1100 ]; do setsid sleep 60 & i=$((i + 1)); done; wait",
        "x",
    );
    let panel = Script::new(&[swarm, json!({"id": "C1", "cannot": "No."})]).serve();
    panel
        .review(&regression(&[]), &["--prove", "--quick"])
        .exits(1);
    assert!(prompts(&panel, "prove")[1].contains("ran over 1024 processes"));
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_real_editable_install_imports_the_side_under_test() {
    let guarded = "def mean(items):\n    if not items:\n        return 0\n    return sum(items) / len(items)\n";
    let sandbox = Sandbox::on_feature(&[("src/stats.py", guarded), (".gitignore", ".venv\n")]);
    sandbox.write(
        "src/stats.py",
        guarded.replace("    if not items:\n        return 0\n", ""),
    );
    let install = "python3 -m venv --without-pip .venv && echo $PWD/src > $(echo .venv/lib/*/site-packages)/stats.pth";
    Run::of(sandbox.command("sh").args(["-c", install])).exits(0);

    let mut script = Script::new(&[probe_of(
        "python -c 'import stats; stats.mean([])'",
        "ZeroDivisionError",
    )]);
    script.findings = vec![crate::support::finding(
        "src/stats.py",
        "    return sum(items) / len(items)",
        "medium",
    )];
    let panel = script.serve();
    for args in [
        &["--prove", "--quick"][..],
        &["--prove", "--quick", "--no-sandbox"],
    ] {
        assert_eq!(
            proof(&panel.review(&sandbox, args).exits(1))["outcome"],
            "regression"
        );
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn bubblewrap_itself_loads_no_library_of_the_change() {
    let sandbox = regression(&[("libcap.so.2", "This would not load.\n")]);
    let panel = Script::new(&[sound_probe()]).serve();
    let run = Run::of(
        panel
            .command(&sandbox, &["--prove", "--quick"])
            .env("LD_LIBRARY_PATH", "/none:"),
    );
    assert_eq!(proof(&run)["outcome"], "regression");
}

#[test]
#[ignore = "needs bubblewrap"]
fn tools_that_must_write_among_their_own_files_get_a_copy() {
    let sandbox = regression(&[(".gitignore", "node_modules\n")]);
    sandbox.write("node_modules/.bin/vitest", "");
    assert_eq!(
        output_of(&sandbox, "mkdir node_modules/.vite-temp && echo made", &[]),
        "made"
    );
    assert!(!sandbox.repo.join("node_modules/.vite-temp").exists());

    let shims = sandbox.outside("home/.pyenv/shims");
    fs::create_dir_all(&shims).unwrap();
    fs::copy("/bin/true", shims.join("python3")).unwrap();
    let path = format!("{}:{}", shims.display(), std::env::var("PATH").unwrap());
    let panel = panel_running("ls ~/.pyenv/shims");
    let mut review = panel.command(
        &sandbox,
        &[
            "--prove",
            "--quick",
            "--setup",
            "touch ~/.pyenv/shims/pytest",
        ],
    );
    let run = Run::of(review.env("PATH", path)).exits(1);
    assert_eq!(proof(&run)["head"]["output"], "pytest\npython3\nENDED");
    assert!(!shims.join("pytest").exists());
}
