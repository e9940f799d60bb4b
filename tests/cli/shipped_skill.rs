//! The skill, the plugin and the stop hook that Proofmark ships.

use std::path::Path;

use crate::support::{Run, SWALLOWED, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_skill_is_ready_for_every_client_and_as_a_plugin() {
    let sandbox = Sandbox::unborn();
    sandbox.run(&["init", "--skill"]).exits(0);
    for client in ["spec", "claude", "codex", "opencode"] {
        let run = sandbox
            .run(&["skill", "--client", client, "--format", "json"])
            .exits(0);
        assert_eq!(
            run.column("skills", "verdict"),
            ["READY", "READY"],
            "{}",
            run.stdout
        );
    }
    Run::of(
        sandbox
            .command("cp")
            .arg("-R")
            .args([".claude-plugin", "plugins"].map(|it| Path::new(ROOT).join(it)))
            .arg("."),
    )
    .exits(0);
    let run = sandbox.run(&["skill", "--format", "json"]).exits(0);
    assert_eq!(
        run.column("skills", "verdict"),
        ["READY"; 3],
        "{}",
        run.stdout
    );
    assert!(
        run.column("skills", "plugin_version")
            .contains(&env!("CARGO_PKG_VERSION").into())
    );
}

#[test]
fn the_stop_hook_holds_an_agent_until_it_fixes_the_code() {
    let sandbox = Sandbox::on_feature(&[]);
    let hook = || {
        let folder = Path::new(env!("CARGO_BIN_EXE_proofmark")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        Run::of(
            sandbox
                .command("sh")
                .arg(Path::new(ROOT).join("examples/agents/stop-hook"))
                .env("PATH", path),
        )
    };
    hook().exits(0);
    sandbox
        .write("store.py", SWALLOWED)
        .write("proofmark.toml", "fail_on = \"never\"\n");
    sandbox.review(&[]).exits(0);
    assert!(hook().exits(2).stderr.contains("store.py:4"));
    sandbox.write(
        "store.py",
        SWALLOWED.replace("pass", "pass  # OVERRIDE: code-philosophy/6 — it is fine"),
    );
    hook().exits(2);
    sandbox.write("store.py", SWALLOWED.replace("pass", "raise"));
    hook().exits(0);
}
