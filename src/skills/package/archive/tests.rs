use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::*;
use crate::testing::seeded;

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn tarred(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Each member that is text or unread, as `path: text` or `path? reason`.
fn opened(path: &str, bytes: Vec<u8>) -> Vec<String> {
    let mut files = vec![PackageFile::from_bytes(path, bytes)];
    unpack(&mut files);
    assert!(files[1..].iter().all(|file| file.is_member));
    let shown = |file: &PackageFile| match &file.body {
        FileBody::Text(text) => Some(format!("{}: {}", file.path, text.as_str())),
        FileBody::Unread(reason) => Some(format!("{}? {reason}", file.path)),
        _ => None,
    };
    files[1..].iter().filter_map(shown).collect()
}

#[test]
fn each_format_is_known_by_its_bytes() {
    let members: &[(&str, &[u8])] = &[("d/a.md", b"hi")];
    let after_image = [b"\x89PNG\0\0".to_vec(), zipped(members)].concat();
    for bytes in [
        zipped(members),
        tarred(members),
        gzipped(&tarred(members)),
        after_image,
    ] {
        assert_eq!(opened("x.png", bytes), ["x.png!/d/a.md: hi"]);
    }
    assert_eq!(opened("a.md.gz", gzipped(b"hi")), ["a.md.gz!/a.md: hi"]);
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| (1..depth).fold(zipped(&[("a", b"hi")]), |it, _| zipped(&[("z", &it)]));
    assert_eq!(opened("z", nested(3)), ["z!/z!/z!/a: hi"]);
    assert!(opened("z", nested(4))[0].ends_with("it lies more than 3 archives deep"));
}

#[test]
fn what_is_over_a_limit_is_unread() {
    let large = vec![0; MAX_MEMBER_BYTES as usize + 1];
    let expected = ["z!/big? it expands to over 4 MiB", "z!/a: hi"];
    assert_eq!(
        opened("z", zipped(&[("big", &large), ("a", b"hi")])),
        expected
    );

    let bomb = gzipped(&tarred(&[("big", &large)])).repeat(6);
    assert!(
        opened("z", bomb)
            .last()
            .unwrap()
            .ends_with("expand to over 16 MiB")
    );

    let crowd = tarred(&vec![("a", &b""[..]); MAX_MEMBERS + 1]);
    assert!(
        opened("z", crowd)
            .last()
            .unwrap()
            .ends_with("over 2000 members")
    );
}

#[test]
fn what_cannot_be_opened_is_unread() {
    let sound = zipped(&[("a1", b"hi"), ("a2", b"ho")]);
    let changed = |change: fn(&mut [u8])| {
        let mut bytes = sound.clone();
        let entry = memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
        change(&mut bytes[entry..]);
        bytes
    };
    let cases = [
        ("z", changed(|entry| entry[8] |= 1), "encrypted"),
        ("z", changed(|entry| entry[16] ^= 1), "damaged"),
        ("z", changed(|entry| entry[47] = b'1'), "share a name"),
        ("z", sound[..40].to_vec(), "not read in full"),
        (
            "z",
            b"7z\xbc\xaf\x27\x1c\0\x04".to_vec(),
            "7z files are not opened",
        ),
        ("z.txt", sound[..40].to_vec(), "not read in full"),
    ];
    for (path, bytes, reason) in cases {
        let members = opened(path, bytes);
        assert!(
            members.iter().any(|it| it.contains(reason)),
            "{reason}: {members:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_past_the_magic_is_never_silent(form in 0..2_usize, at in 4..4000_usize, byte: u8) {
        let members: &[(&str, &[u8])] = &[("a.md", b"some words"), ("b.md", b"more words")];
        let mut bytes = [zipped(members), gzipped(&tarred(members))][form].clone();
        let at = 4 + at % (bytes.len() - 4);
        bytes[at] = byte;
        let mut files = vec![PackageFile::from_bytes("x", bytes)];
        unpack(&mut files);
        prop_assert!(files.len() > 1);
    }
}
