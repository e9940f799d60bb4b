//! The manual's tutorial runs as written, and its links and source paths lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::support::{Run, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// The text of each code block in this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(page);
    while let Some(event) = events.next() {
        if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if &*info == language)
        {
            blocks.push(text_until(&mut events, |end| end == TagEnd::CodeBlock));
        }
    }
    blocks
}

fn text_until(events: &mut Parser, is_end: fn(TagEnd) -> bool) -> String {
    let mut text = String::new();
    for event in events {
        match event {
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::End(end) if is_end(end) => break,
            _ => {}
        }
    }
    text
}

/// The anchor of each heading, as forges make it.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut events = Parser::new(page);
    while let Some(event) = events.next() {
        if matches!(event, Event::Start(Tag::Heading { .. })) {
            let mut heading = text_until(&mut events, |end| matches!(end, TagEnd::Heading(_)));
            heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
            anchors.push(heading.to_lowercase().replace(' ', "-"));
        }
    }
    anchors
}

fn pages() -> Vec<PathBuf> {
    let mut pages = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"]
        .map(|name| Path::new(ROOT).join(name))
        .to_vec();
    for entry in ignore::Walk::new(Path::new(ROOT).join("docs")) {
        pages.push(entry.unwrap().into_path());
    }
    pages.retain(|path| path.is_file());
    pages
}

#[test]
fn the_tutorial_prints_what_it_shows_and_ends_in_a_fixed_finding() {
    let page = read("docs/tutorial.md");
    let commands = blocks(&page, "sh");
    assert!(commands[0].starts_with("cargo install"));
    let installed = Path::new(env!("CARGO_BIN_EXE_proofmark")).parent().unwrap();
    let script = format!("exec 2>&1\nPATH=$0:$PATH\n{}", commands[1..].concat());
    let run = Run::of(
        Sandbox::folder()
            .command("sh")
            .args(["-c", &script])
            .arg(installed),
    );

    let ids = Regex::new("base [0-9a-f]{12}").unwrap();
    let shown = blocks(&page, "text").concat();
    assert_eq!(
        ids.replace_all(&run.stdout, "base ID"),
        ids.replace_all(&shown, "base ID")
    );
    assert!(shown.contains("the earlier F1 (Empty handler swallows a storage error) is resolved"));
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = read(&page);
        for event in Parser::new(&text) {
            let Event::Start(Tag::Link { dest_url, .. }) = event else {
                continue;
            };
            if dest_url.contains("://") {
                continue;
            }
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let is_found = target.exists()
                && (anchor.is_empty() || anchors(&read(&target)).iter().any(|it| it == anchor));
            if !is_found {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn every_source_path_that_a_contributor_is_sent_to_exists() {
    let path = Regex::new(r"`((?:[a-z_]+/)+(?:[a-z_]+\.rs)?)`").unwrap();
    let mut missing = Vec::new();
    for page in ["docs/architecture.md", "CONTRIBUTING.md"] {
        let text = read(page);
        let paths: Vec<&str> = path
            .captures_iter(&text)
            .map(|found| found.get(1).unwrap().as_str())
            .collect();
        assert!(paths.len() > 5);
        for path in paths {
            let exists = [".", "src"]
                .iter()
                .any(|base| Path::new(ROOT).join(base).join(path).exists());
            if !exists && !["refs/proofmark/", "target/"].contains(&path) {
                missing.push(format!("{page}: {path}"));
            }
        }
    }
    assert_eq!(missing, [""; 0]);
}
