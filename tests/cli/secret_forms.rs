//! Every way of writing a secret that `secret_forms.txt` lists stays out of all that Proofmark
//! sends, exports, stores, prints and posts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::forge::Forge;
use crate::support::{Sandbox, reply};

struct Form {
    path: String,
    text: String,
    value: String,
    is_reported: bool,
}

/// The forms, each with a value of its own.
fn forms() -> Vec<Form> {
    let listed = include_str!("secret_forms.txt").split("\n== ").skip(1);
    let form = |(entry, seed): (&str, u64)| {
        let (heading, body) = entry.split_once('\n').unwrap();
        let body = body.split("\n\n# ").next().unwrap().trim_end();
        let (before, rest) = body.split_once('‹').unwrap();
        let (kind, after) = rest.split_once('›').unwrap();
        let value = made_up(kind, seed);
        Form {
            path: format!("app/{}", heading.trim_end_matches(" found")),
            text: format!("{before}{value}{after}\n"),
            value,
            is_reported: heading.ends_with(" found"),
        }
    };
    listed.zip(1..).map(form).collect()
}

fn made_up(kind: &str, seed: u64) -> String {
    let mut state = seed;
    let mut pick = |alphabet: &str, length: usize| -> String {
        let mut next = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888);
            alphabet.as_bytes()[(state >> 33) as usize % alphabet.len()] as char
        };
        (0..length).map(|_| next()).collect()
    };
    let letters: String = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    let hex: String = ('a'..='f').chain('0'..='9').collect();
    let word: String = (0..4)
        .map(|_| pick("bdfglmnrtv", 1) + &pick("aeiou", 1))
        .collect();
    match kind {
        "key" => pick(&letters, 32),
        "short" => pick(&letters, 16),
        "hex" => pick(&hex, 32),
        "uuid" => [8, 4, 4, 4, 12].map(|length| pick(&hex, length)).join("-"),
        "bot" => format!("{}:AA{}", pick("2468", 10), pick(&letters, 33)),
        "base64" => base64::engine::general_purpose::STANDARD.encode(format!("W{word}77!")),
        "human" => format!("W{word}77!"),
        "plain" => format!("W{word}2031"),
        "word" => format!("w{word}"),
        _ => panic!("no such kind of value: {kind}"),
    }
}

fn repository(forms: &[Form]) -> Sandbox {
    let sandbox = Sandbox::on_feature(&[]);
    sandbox.commit(&Vec::from_iter(
        forms.iter().map(|form| (&*form.path, &*form.text)),
    ));
    sandbox
}

/// The reply of a seat that has somehow seen the files unmasked, and quotes each of them whole.
fn quoting_reply(forms: &[Form]) -> String {
    let quote = |form: &Form| {
        let first_line = form.text.lines().next().unwrap();
        let quote = first_line.split(&form.value).next().unwrap();
        json!({"path": form.path, "quote": quote, "severity": "high", "title": "A value is fixed",
               "impact": "It cannot be changed.", "fix": format!("Replace this:\n{}", form.text)})
    };
    // A plain word is masked only where its file's format shows it to be a password.
    let is_distinctive = |form: &&Form| !form.value.bytes().all(|it| it.is_ascii_lowercase());
    let findings: Vec<Value> = forms.iter().filter(is_distinctive).map(quote).collect();
    reply(
        &Vec::from_iter(forms.iter().map(|form| &*form.path)),
        &findings,
    )
}

/// The text of every file under `folder`.
fn all_text(folder: &Path) -> String {
    let mut text = String::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        text += &if path.is_dir() {
            all_text(&path)
        } else {
            fs::read_to_string(path).unwrap()
        };
    }
    text
}

#[track_caller]
fn assert_masked(forms: &[Form], place: &str, text: &str) {
    let leaked = forms.iter().filter(|form| text.contains(&form.value));
    let leaked: Vec<&str> = leaked.map(|form| form.path.as_str()).collect();
    assert!(leaked.is_empty(), "{place} has the values of {leaked:?}");
    assert!(text.contains("masked:"), "{place} shows none of the files");
}

#[test]
fn no_form_reaches_a_prompt_the_store_or_the_page() {
    let forms = forms();
    assert!(forms.len() >= 100);
    let sandbox = repository(&forms);
    let seat = sandbox.seat(&[&quoting_reply(&forms)]);
    let args = [
        "review",
        "--format",
        "html",
        "--quick",
        "--no-refute",
        "--seat-command",
        &seat,
    ];
    let page = sandbox.run(&args).exits(1);
    assert!(page.stdout.contains("Replace this"));

    let prompts = sandbox.prompts();
    assert_eq!(
        forms
            .iter()
            .find(|it| !prompts.contains(&it.path))
            .map(|it| &it.path),
        None
    );
    assert_masked(&forms, "a prompt", &prompts);
    assert_masked(&forms, "the page", &(page.stdout + &page.stderr));
    assert_masked(
        &forms,
        "the store",
        &all_text(&sandbox.repo.join(".git/proofmark")),
    );
}

#[test]
fn no_form_reaches_the_export_even_from_an_unchanged_file() {
    let forms = forms();
    let files = Vec::from_iter(forms.iter().map(|form| (&*form.path, &*form.text)));
    let sandbox = Sandbox::on_feature(&files);
    sandbox.commit(&[("a.py", "a = 1\n")]);
    let exchange = sandbox.outside("exchange");
    sandbox
        .run(&[
            "review",
            "--quick",
            "--exchange",
            exchange.to_str().unwrap(),
        ])
        .exits(5);
    assert_masked(&forms, "the export", &all_text(&exchange));
}

#[test]
fn no_form_reaches_a_post() {
    let forms = forms();
    let forge = Forge::github(repository(&forms));
    forge
        .review_with(&quoting_reply(&forms), &["--post"])
        .exits(1);
    let posts: String = forge
        .state()
        .posts
        .iter()
        .map(|post| post.body.as_str())
        .collect();
    assert!(posts.contains("Replace this"));
    assert_masked(&forms, "a post", &posts);
}

#[test]
fn the_forms_that_are_surely_real_are_reported_and_no_others() {
    let forms = forms();
    let run = repository(&forms).review(&[]).exits(1);
    let findings = run
        .column("findings", "path")
        .into_iter()
        .zip(run.column("findings", "source"));
    let found: BTreeSet<String> = findings
        .filter(|(_, source)| source == "check:committed-secret")
        .map(|it| it.0)
        .collect();
    let expected: BTreeSet<String> = forms
        .into_iter()
        .filter(|form| form.is_reported)
        .map(|form| form.path)
        .collect();
    assert_eq!(
        Vec::from_iter(found.symmetric_difference(&expected)),
        Vec::<&String>::new()
    );
}
