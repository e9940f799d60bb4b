//! Finds characters that a reader cannot see, or that reorder what the reader sees.

mod line;
#[cfg(test)]
mod tests;

use self::line::{LineFault, worst_fault};
use crate::checks::engine::{Check, FileFilter, Hit, HitMessage, ManualPage, Method, ParsedSource};
use crate::code::change::{FileClass, Lines, is_source_path};
use crate::code::finding::{Category, Severity};
use crate::code::syntax::{Role, is_test_path};
use crate::code::text::{WordList, is_invisible};

/// The `invisible-character` check.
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
    files: FileFilter::Included,
    method: Method::Text(scan),
};

/// The names of folders and files that hold translations.
const TRANSLATIONS: WordList = WordList(
    "locale locales _locales i18n intl l10n lang langs translations *.lproj *.po *.pot *.xlf *.xliff \
     *.arb *.ftl *.resx *.strings strings.xml messages_*",
);
/// The most `low` hits in one file. Pasted text can hold stray characters by the hundred.
const MAX_LOW_HITS: usize = 3;
const BYTE_ORDER_MARK: char = '\u{feff}';

fn scan(source: &ParsedSource) -> Vec<Hit> {
    let lines = source
        .changed_runs()
        .filter(|&run| !source.text.slice(run).is_ascii())
        .flat_map(|run| run.first..=run.last);
    let mut hits = Vec::new();
    let mut low_hits = 0;
    for hit in lines.filter_map(|number| hit_on_line(source, number)) {
        if hit.severity == Severity::Low {
            low_hits += 1;
            if low_hits > MAX_LOW_HITS {
                continue;
            }
        }
        hits.push(hit);
    }
    hits
}

fn hit_on_line(source: &ParsedSource, number: u32) -> Option<Hit> {
    let mut line = source.text.line(number);
    // A patch shows a file's byte-order mark on its first line.
    if number == 1 {
        line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    }
    if !line.contains(is_invisible) {
        return None;
    }
    let letters: Vec<char> = line.chars().collect();
    let (fault, at) = worst_fault(&letters)?;
    if fault != LineFault::HiddenText && !is_code_or_config(source) {
        return None;
    }
    let severity = match fault {
        LineFault::HiddenText | LineFault::Reordering => Severity::High,
        LineFault::Stray => {
            let column = letters[..at].iter().map(|letter| letter.len_utf8()).sum();
            stray_severity(source, number, column)?
        }
    };
    let (title, impact) = match fault {
        LineFault::HiddenText => (
            "Text hidden in invisible characters",
            "A program or a model can read a payload here that no reviewer sees.",
        ),
        LineFault::Reordering => (
            "Bidirectional control reorders the line",
            "The line is shown in another order than it is run, so it can pass for other code.",
        ),
        LineFault::Stray => (
            "Invisible character",
            "Names or strings that look the same differ, so a look-up or a comparison fails.",
        ),
    };
    let code_point = format!("U+{:04X}", u32::from(letters[at]));
    let message = HitMessage {
        title: format!("{title}: {code_point} at column {}", at + 1),
        impact,
        fix: "Delete it. If it is meant, write it as an escape.",
    };
    Some(Hit {
        identity: code_point,
        ..Hit::in_text(Lines::one(number), line, severity, message)
    })
}

/// How much a stray character matters where it stands, or `None` if it does no harm there.
fn stray_severity(source: &ParsedSource, line: u32, column: usize) -> Option<Severity> {
    if source.is_test(line) {
        return None;
    }
    match source.role_at(line, column) {
        Some(Role::String) if is_translation(source.path) => None,
        Some(Role::Other) => Some(Severity::Medium),
        _ => Some(Severity::Low),
    }
}

/// Whether people wrote the file for a program to read, and not as prose, translation or test data.
fn is_code_or_config(source: &ParsedSource) -> bool {
    if source.file.class != FileClass::Authored {
        return false;
    }
    let is_text = source.is_prose() || is_test_path(source.path) || is_translation(source.path);
    is_source_path(source.path) || !is_text
}

fn is_translation(path: &str) -> bool {
    path.split('/').any(|part| TRANSLATIONS.has_any_case(part))
}
