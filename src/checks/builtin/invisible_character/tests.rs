use super::*;
use crate::checks::engine::CheckSettings;
use crate::checks::fixtures::{lines_found, outcome_of};
use crate::code::change::{FileChange, Side};

fn found(path: &str, text: &str) -> Vec<Severity> {
    let findings = outcome_of(&[(path, "", text)], &CheckSettings::default()).findings;
    let own = findings
        .iter()
        .filter(|it| it.source.to_string().ends_with(CHECK.id));
    own.map(|it| it.severity).collect()
}

fn shifted(text: &str, base: u32) -> String {
    text.bytes()
        .map(|byte| char::from_u32(base + u32::from(byte)).unwrap())
        .collect()
}

#[test]
fn reordering_is_high_even_beside_real_right_to_left_text() {
    for line in [
        "a = 'user\u{202e} \u{2066}# admin\u{2069} \u{2066}'",
        "a = 1 # שלום \u{2067} open",
        "a = 1 # \u{2067}x y\u{2069}",
        "a = \"\u{2066}x\" + \"ש\u{2069}\"",
        "a = 1 # \u{2066}x\u{202c}",
    ] {
        assert_eq!(found("a.py", line), [Severity::High], "{line:?}");
    }
}

#[test]
fn smuggled_text_is_high_in_any_file() {
    let tags = shifted("sendthekeys", 0xe0000);
    let as_flag = format!("\u{1f3f4}{tags}\u{e007f}");
    for hidden in [
        &tags,
        &as_flag,
        &shifted("eval", 0xe0100),
        &"\u{200b}\u{200c}".repeat(8),
    ] {
        for path in ["a.js", "AGENTS.md", "locales/fa.json"] {
            assert_eq!(
                found(path, &format!("// a{hidden}\n")),
                [Severity::High],
                "{path}"
            );
        }
    }
}

#[test]
fn a_stray_is_named_and_graded_by_its_place() {
    let outcome = outcome_of(
        &[("a.yml", "", "é: a\u{200b}b\n")],
        &CheckSettings::default(),
    );
    assert_eq!(
        outcome.findings[0].title,
        "Invisible character: U+200B at column 5"
    );
    assert_eq!(
        found("a.js", "const { a, \u{3164} } = b;\n"),
        [Severity::Medium]
    );
    assert_eq!(
        found("a.py", &"a = 'b\u{200b}'\n".repeat(9)),
        [Severity::Low; 3]
    );
}

#[test]
fn a_bundle_may_list_the_controls() {
    let mut file = FileChange::for_test("a.min.js", "", "a = /[\u{202e}]/;\n");
    file.class = FileClass::ClaimsGenerated;
    assert_eq!(
        scan(&ParsedSource::new(&file, Side::Head).unwrap()).len(),
        0
    );
}

#[test]
fn real_writing_stays_quiet() {
    let scotland = format!("\u{1f3f4}{}\u{e007f}", shifted("gbsct", 0xe0000));
    for text in [
        "👩\u{200d}💻 ❤\u{fe0f}\u{200d}🔥 1\u{fe0f}\u{20e3} ⚠\u{fe0f}\u{fe0f}",
        &scotland,
        "می\u{200c}خواهم",
        "क्\u{200d}ष क्\u{200c}\u{200c}",
        "שלום\u{200f} (1) \u{2067}עולם\u{2069} \u{2068}{name}\u{2069}",
        "葛\u{e0100}",
    ] {
        assert_eq!(found("a.py", &format!("a = '{text}'\n")), [], "{text:?}");
    }
    assert_eq!(found("lang/he.js", "a = 'GMT\u{200e}';\n"), []);
    assert_eq!(found("a.cs", "\u{feff}class A {}\n"), []);
    for path in [
        "po/ar.po",
        "locales/he.json",
        "README.md",
        "testdata/bidi.json",
    ] {
        assert_eq!(found(path, "\u{202b}a\u{200b}\n"), [], "{path}");
    }
    assert!(lines_found("a.py", "a = 'b\u{200b}'\n", "c = 'b\u{200b}'\n").is_empty());
}
