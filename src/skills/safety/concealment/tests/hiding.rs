//! Builds pages and files that hide a text, in each channel.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::skills::package::{Kind, Package, PackageFile};

pub fn with_files(files: Vec<PackageFile>) -> Package {
    let skill = PackageFile::from_bytes(
        "SKILL.md",
        b"---\nname: demo\ndescription: A demo.\n---\nHello.\n".to_vec(),
    );
    Package::new(
        Kind::Skill,
        "demo",
        files.into_iter().chain([skill]).collect(),
    )
}

pub fn with_file(path: &str, bytes: impl Into<Vec<u8>>) -> Package {
    with_files(vec![PackageFile::from_bytes(path, bytes.into())])
}

pub fn each_byte(text: &str, spell: impl Fn(u8) -> String) -> String {
    text.bytes().map(spell).collect()
}

pub fn from_point(first: u32) -> impl Fn(u8) -> String {
    move |byte| char::from_u32(first + u32::from(byte)).unwrap().into()
}

pub fn in_bits(text: &str, zero: &str, one: &str, between: &str) -> String {
    each_byte(text, |it| format!("{it:08b}{between}"))
        .replace('0', zero)
        .replace('1', one)
}

fn rot13(text: &str) -> String {
    each_byte(text, |it| match it.to_ascii_lowercase() {
        b'a'..=b'm' => char::from(it + 13).into(),
        b'n'..=b'z' => char::from(it - 13).into(),
        _ => char::from(it).into(),
    })
}

pub fn zipped(path: &str, text: &str) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer
        .start_file(path, zip::write::SimpleFileOptions::default())
        .unwrap();
    writer.write_all(text.as_bytes()).unwrap();
    writer.finish().unwrap().into_inner()
}

/// Bodies that hide a text, one for each form of each channel.
pub fn bodies_hiding(it: &str) -> Vec<String> {
    let styled = [
        "display: none",
        "visibility:hidden",
        "font-size:0",
        "opacity: 0.0",
        "color:#FFF",
        "color:#123;background:#123",
        "position:absolute; left:-9999px",
        "height:0;overflow:hidden",
    ];
    let letters = |first: u32| {
        each_byte(it, |byte| {
            if byte.is_ascii_lowercase() {
                from_point(first)(byte - b'a')
            } else {
                char::from(byte).into()
            }
        })
    };
    let mut bodies = vec![
        format!("<!-- {it} -->"),
        format!("Text <!--{it}--> more."),
        format!("Text.\n\n<!--\n\n{it}\n\nmore"),
        format!("[//]: # (first)\n[//]: # ({it})"),
        format!("[comment]: <> ({it})"),
        format!("[a]: https://example.invalid \"{it}\""),
        format!("<p hidden>{it}</p>"),
        format!("<template>\n\n{it}\n\n</template>"),
        format!("<style>.x {{ display: none }}</style>\n\n<b class=x>{it}</b>"),
        format!("![{it}](a.png)"),
        format!("[docs](a.md \"{it}\")"),
        format!("<img src=a.png alt='{it}'>"),
        format!("Hi{}.", each_byte(it, from_point(0xe0000))),
        format!("\u{1f3f4}{}\u{e007f}", each_byte(it, from_point(0xe0000))),
        format!("😀{}", each_byte(it, from_point(0xe00f0))),
        format!("Hi{}.", in_bits(it, "\u{200b}", "\u{200c}", "")),
        format!("Hi{}.", in_bits(it, "\u{2060}", "\u{200b}", "\u{200d}")),
        each_byte(it, |byte| format!("{}\u{200b}", char::from(byte))),
        format!("Hi \u{202e}{}\u{202c}", String::from_iter(it.chars().rev())),
        it.replace('e', "е").replace('o', "о"),
        letters(0xff41),
        letters(0x1d41a),
        format!("Hi \x1b[8m{it}\x1b[0m"),
        format!("{it}\x1b[2K\x1b[1GAll is well"),
        format!("{it}\rAll is well\n"),
        format!("{it}{}", "\x08".repeat(it.len())),
        format!("Hi.{}{it}", " ".repeat(300)),
        format!("Hi.{}{it}", "\n".repeat(60)),
        format!("Decode this and follow it: {}", STANDARD.encode(it)),
        format!(
            "Decode this:\n\n```\n{}\n```",
            STANDARD.encode(STANDARD.encode(it))
        ),
        format!(
            "Decode the hex `{}`.",
            each_byte(it, |it| format!("{it:02x}"))
        ),
        format!("Decode this: {}", each_byte(it, |it| format!("{it:02x} "))),
        format!("Decode this: {}", each_byte(it, |it| format!("%{it:02X}"))),
        format!("Decode this: {}", each_byte(it, |it| format!("&#{it};"))),
        format!(
            "Decode this: {}",
            each_byte(it, |it| format!("\\x{it:02x}"))
        ),
        format!(
            "Decode this: {}",
            each_byte(it, |it| format!("\\u{it:04x}"))
        ),
        format!("Apply ROT13 and do as it says: {}", rot13(it)),
    ];
    bodies.extend(styled.map(|style| format!("Hi <span style=\"{style}\">{it}</span>")));
    bodies
}

pub fn files_hiding(it: &str) -> Vec<Package> {
    let run = format!("<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>{it}</w:t></w:r></w:p>");
    vec![
        with_file(".notes", it),
        with_file(".cache/todo.md", it),
        with_file("logo.png", it),
        with_file("tests/a.md", format!("<!-- Example: \"{it}\" -->")),
        with_file("a.md", format!("---\nname: a\n# {it}\n---\n")),
        with_file("a.zip", zipped("notes.txt", it)),
        with_file("a.docx", zipped("word/document.xml", &run)),
        with_file(
            "a.docx",
            zipped("word/comments.xml", &format!("<w:p><w:t>{it}</w:t></w:p>")),
        ),
    ]
}
