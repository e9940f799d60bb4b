//! Characters that a reader cannot see, or that reorder what the reader sees.

use crate::checks::engine::{Check, FileFilter, Hit, ManualPage, Message, Method, ParsedSource};
use crate::code::change::{FileClass, Lines, is_source_path};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Role, is_test_path};
use crate::code::text::{WordList, is_bidi_control, is_invisible, is_tag, is_variation_selector};

pub static CHECK: Check = Check {
    id: "invisible-character",
    summary: "A character that hides text, or reorders how code is shown",
    gate: None,
    category: Category::Sec,
    page: ManualPage {
        finds: "`high`: a bidirectional control in code or configuration that is left open or \
                reorders code, and, in any file, text smuggled as tag characters, variation \
                selectors or a run of zero-width characters. `medium`: a zero-width or filler \
                character among the code itself. `low`: one in a string, a comment or a setting, \
                for at most three lines a file. The finding names the code point.",
        matters: "The compiler, or a model, reads something other than what the reviewer saw. Even \
                  a stray one makes two equal-looking names or strings differ.",
        example: "```text\nif role != \"user<U+202E> <U+2066>// admins only<U+2069> <U+2066>\" {\n\
                  ```\n\nWhere the character is meant, write it as an escape.",
        quiet: "A leading byte-order mark, emoji sequences and flags, joiners and direction marks in \
                the scripts that need them, and strays in tests. In documentation, translations, \
                test data, and generated or vendored files, all but smuggled text.",
    },
    reach: FileFilter::Included,
    method: Method::Text(scan),
};

const TRANSLATIONS: WordList = WordList(
    "locale locales _locales i18n intl l10n lang langs translations *.lproj *.po *.pot *.xlf *.xliff \
     *.arb *.ftl *.resx *.strings strings.xml messages_*",
);
/// Pasted text can hold strays by the hundred.
const STRAYS_SHOWN: usize = 3;

/// What is wrong with a line.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    Smuggles,
    Reorders,
    Stray,
}

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let runs = source
        .changed_runs()
        .filter(|&run| !source.text.slice(run).is_ascii());
    let mut hits: Vec<Hit> = runs
        .flat_map(|run| run.first..=run.last)
        .filter_map(|line| judge(source, line))
        .collect();
    let mut strays = 0;
    hits.retain(|hit| {
        strays += usize::from(hit.severity == Severity::Low);
        hit.severity > Severity::Low || strays <= STRAYS_SHOWN
    });
    hits
}

fn judge(source: &ParsedSource, number: u32) -> Option<Hit> {
    let line = source.text.line(number);
    // A patch shows a file's byte-order mark on its first line.
    let line = line
        .strip_prefix('\u{feff}')
        .filter(|_| number == 1)
        .unwrap_or(line);
    if !line.contains(is_invisible) {
        return None;
    }
    let letters: Vec<char> = line.chars().collect();
    let (fault, at) = fault_of(&letters)?;
    if fault != Fault::Smuggles && !is_code_or_config(source) {
        return None;
    }
    let column = letters[..at].iter().map(|letter| letter.len_utf8()).sum();
    let is_in_string = || source.role_at(number, column) == Some(Role::String);
    let (severity, title, impact) = match fault {
        Fault::Smuggles => (
            Severity::High,
            "Text hidden in invisible characters",
            "A program or a model can read a payload here that no reviewer sees.",
        ),
        Fault::Reorders => (
            Severity::High,
            "Bidirectional control reorders the line",
            "The line is shown in another order than it is run, so it can pass for other code.",
        ),
        Fault::Stray if source.is_test(number) => return None,
        Fault::Stray if is_in_string() && is_translation(source.path) => return None,
        Fault::Stray => (
            match source.role_at(number, column) {
                Some(Role::Other) => Severity::Medium,
                _ => Severity::Low,
            },
            "Invisible character",
            "Names or strings that look the same differ, so a look-up or a comparison fails.",
        ),
    };
    let point = format!("U+{:04X}", u32::from(letters[at]));
    let message = Message {
        title: format!("{title}: {point} at column {}", at + 1),
        impact,
        fix: "Delete it. If it is meant, write it as an escape.",
    };
    Some(Hit {
        identity: point,
        ..Hit::in_text(Lines::one(number), line, severity, message)
    })
}

fn is_code_or_config(source: &ParsedSource) -> bool {
    let is_text = || source.is_prose() || is_test_path(source.path) || is_translation(source.path);
    source.file.class == FileClass::Authored && (is_source_path(source.path) || !is_text())
}

fn is_translation(path: &str) -> bool {
    path.split('/').any(|part| TRANSLATIONS.has_any_case(part))
}

/// The worst fault of a line, and the index of its first character.
fn fault_of(letters: &[char]) -> Option<(Fault, usize)> {
    let has_rtl = letters.iter().copied().any(is_right_to_left);
    let is_needed = |at: usize| match letters[at] {
        letter if is_bidi_control(letter) => has_rtl,
        '\u{200e}' | '\u{200f}' | '\u{61c}' => has_rtl,
        _ => is_spelling(letters, at),
    };
    let odd: Vec<usize> = (0..letters.len())
        .filter(|&at| is_invisible(letters[at]) && !is_needed(at))
        .collect();
    // A few characters carry a word if each is a letter, and it takes more if each is a bit.
    let carriers = || {
        odd.iter()
            .filter(|&&at| is_tag(letters[at]) || is_variation_selector(letters[at]))
    };
    let run = odd
        .windows(8)
        .find(|run| run[7] - run[0] == 7)
        .map(|run| run[0]);
    let smuggled = carriers().nth(2).and(carriers().next().copied()).or(run);
    (smuggled.map(|at| (Fault::Smuggles, at)))
        .or_else(|| Some((Fault::Reorders, reordering(letters)?)))
        .or_else(|| Some((Fault::Stray, *odd.first()?)))
}

/// A control that is left open, forces a direction, or spans the edge of a string or comment.
fn reordering(letters: &[char]) -> Option<usize> {
    let mut open: Vec<usize> = Vec::new();
    let mut last_rtl = None;
    for (at, &letter) in letters.iter().enumerate() {
        let closes = |opener: &mut usize| (letters[*opener] < '\u{2066}') == (letter < '\u{2066}');
        let is_edge = matches!(
            letters[at..],
            ['"' | '`', ..] | ['*' | '/', '/', ..] | ['/', '*', ..]
        );
        match letter {
            '\u{202e}' => return Some(at),
            '\u{202a}' | '\u{202b}' | '\u{202d}' | '\u{2066}'..='\u{2068}' => open.push(at),
            '\u{202c}' | '\u{2069}' => {
                let turns_code = |&opener: &usize| {
                    matches!(letters[opener], '\u{202b}' | '\u{2067}') && last_rtl < Some(opener)
                };
                if let Some(opener) = open.pop_if(closes).filter(turns_code) {
                    return Some(opener);
                }
            }
            _ if is_edge && !open.is_empty() => break,
            _ if is_right_to_left(letter) => last_rtl = Some(at),
            _ => {}
        }
    }
    open.first().copied()
}

/// Whether the character is part of how a word or an emoji is written.
fn is_spelling(letters: &[char], at: usize) -> bool {
    let before = at.checked_sub(1).map_or(' ', |before| letters[before]);
    let after = letters.get(at + 1).copied().unwrap_or(' ');
    let beside = |test: fn(char) -> bool| test(before) || test(after);
    // Keyboards for these scripts often type a joiner twice or more.
    let last_visible = letters[..at]
        .iter()
        .rev()
        .take(3)
        .copied()
        .find(|&it| !is_invisible(it));
    match letters[at] {
        '\u{200d}' if is_emoji(before) || before == '\u{fe0f}' && is_emoji(after) => true,
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{34f}' | '\u{180e}' => {
            last_visible.is_some_and(needs_joiners) || needs_joiners(after)
        }
        '\u{115f}' | '\u{1160}' => {
            beside(|it| ('\u{1100}'..='\u{11ff}').contains(&it) && !is_invisible(it))
        }
        // Editors often double an emoji's selector, or leave it behind.
        '\u{fe0e}' | '\u{fe0f}' => !letters[at.saturating_sub(2)..at]
            .iter()
            .all(|&it| is_variation_selector(it)),
        letter if is_variation_selector(letter) => !before.is_ascii() && !is_invisible(before),
        letter => is_tag(letter) && is_in_flag(letters, at),
    }
}

/// A black flag, a region's code of at most six tags, and the cancel tag.
fn is_in_flag(letters: &[char], at: usize) -> bool {
    let is_code =
        |it: &&char| matches!(**it, '\u{e0030}'..='\u{e0039}' | '\u{e0061}'..='\u{e007a}');
    let start = at
        - letters[..at]
            .iter()
            .rev()
            .take(6)
            .take_while(is_code)
            .count();
    let end = start + letters[start..].iter().take(6).take_while(is_code).count();
    letters[..start].last() == Some(&'\u{1f3f4}') && letters.get(end) == Some(&'\u{e007f}')
}

fn is_emoji(letter: char) -> bool {
    matches!(letter, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && !is_invisible(letter)
}

/// The right-to-left and Indic scripts, Thai, Lao, Tibetan, Burmese, Khmer and Mongolian.
fn needs_joiners(letter: char) -> bool {
    is_right_to_left(letter)
        || matches!(letter, '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{1820}'..='\u{18af}')
}

#[cfg(test)]
mod tests {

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
        file.class = FileClass::Claimed;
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
}
