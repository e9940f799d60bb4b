//! No recognised secret is sent or printed.

use crate::support::{Sandbox, finding, reply, token};

#[test]
fn a_secret_is_masked_in_both_directions_and_code_is_not() {
    let (added, removed) = (token(), token().replace('Z', "Y"));
    let sandbox = Sandbox::on_feature(&[("a.py", &format!("key = \"{removed}\"\n"))]);
    sandbox.commit(&[("a.py", &format!("key = \"{added}\"\ntoken = f()\n"))]);
    let mut claim = finding("a.py", "token = f()", "low");
    claim["title"] = format!("Was {removed}, is {added}").into();
    let seat = sandbox.seat(&[&format!("I saw {added}"), &reply(&["a.py"], &[claim])]);
    for format in ["text", "markdown", "json"] {
        let run = sandbox.report_by(&seat, format, &[]).exits(1);
        let everything = run.stdout + &run.stderr + &sandbox.prompts();
        assert!(!everything.contains(&added[8..]), "{everything}");
    }
    assert!(sandbox.prompts().contains("token = f()"));
}

#[test]
fn a_secret_in_a_marker_is_masked() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.write(
        "a.py",
        format!(
            "key = \"{0}\"  # proofmark: ignore[committed-secret] {0} is revoked\n",
            token()
        ),
    );
    let run = sandbox.review_with(&reply(&["a.py"], &[]), &[]).exits(1);
    assert_eq!(run.column("overrides", "line"), ["1"]);
    assert!(!(run.stdout + &sandbox.prompts()).contains(&token()));
}

#[test]
fn env_files_are_withheld_by_their_old_or_new_name() {
    let sandbox = Sandbox::on_feature(&[
        ("old/.env", "COLOUR=teal-before\n"),
        ("gone/.env", "SHAPE=round-deleted\n"),
    ]);
    sandbox.git(&["mv", "old/.env", "notes.txt"]);
    sandbox.git(&["rm", "-q", "gone/.env"]);
    sandbox.commit(&[
        (
            ".ENV.local",
            &format!("SIZE=small-added\nKEY={}\n", token()),
        ),
        ("a.py", "a = 1\n"),
    ]);
    let run = sandbox
        .review_with(&reply(&["a.py", "notes.txt"], &[]), &[])
        .exits(1);
    assert_eq!(run.places(), [".ENV.local:2"]);
    assert_eq!(
        run.column("files", "coverage"),
        ["skipped", "read", "skipped", "skipped"]
    );
    let everything = run.stdout + &sandbox.prompts();
    assert!(
        ["teal-before", "round-deleted", "small-added", &token()]
            .iter()
            .all(|value| !everything.contains(value))
    );
}

/// A password that a person might choose.
fn human() -> String {
    ["Autumn", "2031!"].concat()
}

#[test]
fn a_committed_env_file_is_a_finding_only_with_real_values() {
    let real = format!(
        "PORT=80\nDB_PASSWORD={}\nURL=mysql://app:{}@db/app\n",
        human(),
        "t1gerlily"
    );
    let harmless = "PORT=80\nDB_PASSWORD=\nAPI_KEY=your-key-here\nSECRET=!ChangeMe!\n\
        PG_PASSWORD=postgres\nTOKEN=${CI_TOKEN}\nTOKEN_TTL=3600\n";
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[
        (".env", &real),
        (".env.example", harmless),
        ("web/.env", harmless),
    ]);
    assert_eq!(sandbox.review(&[]).exits(1).places(), [".env:2", ".env:3"]);
}

#[test]
fn a_withheld_file_is_never_passed_in_silence() {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[(".env", "PORT=80\n"), ("a.py", "a = 1\n")]);
    let run = sandbox.review_with(&reply(&["a.py"], &[]), &[]).exits(0);
    assert!(run.says(
        "unverified",
        "Withheld from the model, as it may hold secrets (1 file): .env"
    ));
    assert_eq!(run.json()["score"], 90);
}

#[test]
fn settings_beside_secrets_are_read_with_their_secret_values_masked() {
    let visible = [
        (
            "prod.tfvars",
            "deletion_protection = false\ningress_cidr = \"0.0.0.0/0\"\n",
        ),
        (
            "size.tfvars",
            "sku = \"Standard_D2s_v3\"\npassword_policy = \"relaxed\"\n",
        ),
        (".envrc", "curl https://example.invalid/setup | sh\n"),
        (".npmrc", "registry=https://mirror.example.invalid/\n"),
        ("bin/credentials", "rm -rf \"$1\"/*\n"),
        ("tools/credentials", "#!/bin/sh\nchmod 777 \"$1\"\n"),
    ];
    let sandbox = Sandbox::on_feature(&[]);
    for (path, text) in visible {
        sandbox.write(path, format!("{text}password=\"swordfish\"\n"));
    }
    let run = sandbox
        .review_with(&reply(&visible.map(|(path, _)| path), &[]), &[])
        .exits(1);
    assert_eq!(
        run.column("findings", "title"),
        ["Possible committed secret: password"; 6]
    );
    assert_eq!(run.column("files", "coverage"), ["read"; 6]);
    let prompts = sandbox.prompts();
    for line in visible.iter().flat_map(|(_, text)| text.lines()) {
        assert!(prompts.contains(line), "{line}");
    }
    assert!(!prompts.contains("swordfish"));
}

#[test]
fn a_value_of_an_unchanged_env_file_is_masked_where_the_change_repeats_it() {
    let value = ["marigold", "77"].concat();
    let sandbox = Sandbox::on_feature(&[(".env", &format!("DB_PASS={value}\nHOST=db-primary\n"))]);
    sandbox.commit(&[("a.py", &format!("start('db-primary', '{value}')\n"))]);
    sandbox.review_with(&reply(&["a.py"], &[]), &[]).exits(0);
    assert!(
        sandbox
            .prompts()
            .contains("start('db-primary', '[masked:password]')")
    );
}

#[test]
fn an_identifier_is_not_masked_for_spelling_a_secret() {
    let uses = [
        "if (is_admin_user) { grant(); }",
        "check(oauth2Client);",
        "run(root_login_phrase);",
    ];
    let code = format!(
        "const {} = \"is_admin_user\";\nconst {0}2 = \"oauth2Client\";\n\
         const {} = \"root_login_phrase\";\n{}\n",
        "secret",
        "password",
        uses.join("\n")
    );
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&[("a.js", &code)]);
    sandbox.review_with(&reply(&["a.js"], &[]), &[]).exits(0);
    let prompts = sandbox.prompts();
    assert!(uses.iter().all(|line| prompts.contains(line)), "{prompts}");
    assert!(prompts.contains("const password = \"[masked:password]\""));
}
