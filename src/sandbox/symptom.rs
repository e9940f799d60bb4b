//! Finds a probe's symptom in its output, and cuts the output down to what a reader needs.

use crate::code::change::is_source_path;
use std::collections::BTreeSet;

use crate::code::finding::Probe;
use crate::code::text::shortened;

/// How many lines of the end of an output are kept.
const END_LINES: usize = 30;
/// How many lines are kept of its start, where compilers put the first error.
const START_LINES: usize = 10;
/// How many lines are kept on each side of the symptom.
const SYMPTOM_MARGIN: usize = 3;
const MAX_LINE_CHARS: usize = 240;

/// The index of the first line of the output that has the symptom.
///
/// A stack trace or a compiler may print the very line of the probe that would have printed the
/// symptom. Such an echo does not count.
pub(super) fn find(probe: &Probe, output: &str) -> Option<usize> {
    let symptom = probe.symptom.trim();
    let first_line = symptom.lines().next()?;
    let programs = probe.files.iter().filter(|(path, _)| is_source_path(path));
    let source_lines: Vec<&str> = programs
        .map(|(_, text)| text)
        .chain([&probe.command])
        .flat_map(|text| text.lines().map(str::trim))
        .filter(|line| line.contains(first_line))
        .collect();

    let mut offset = 0;
    for (index, line) in output.split_inclusive('\n').enumerate() {
        let has_symptom = line
            .find(first_line)
            .is_some_and(|at| output[offset + at..].starts_with(symptom));
        if has_symptom && !source_lines.iter().any(|source| line.contains(source)) {
            return Some(index);
        }
        offset += line.len();
    }
    None
}

/// The start and the end of an output, and the lines round its symptom.
pub(super) fn excerpt(output: &str, symptom_at: Option<usize>) -> String {
    let lines: Vec<&str> = output.lines().collect();
    let mut kept: BTreeSet<usize> = (0..START_LINES).collect();
    kept.extend(lines.len().saturating_sub(END_LINES)..lines.len());
    if let Some(at) = symptom_at {
        kept.extend(at.saturating_sub(SYMPTOM_MARGIN)..=at + SYMPTOM_MARGIN);
    }
    let mut shown = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if kept.contains(&index) {
            shown.push(shortened(line, MAX_LINE_CHARS));
        } else if kept.contains(&(index - 1)) {
            shown.push("…".into());
        }
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn an_echo_of_the_probes_own_line_is_not_its_symptom() {
        let probe = Probe {
            command: "python3 probe.py".into(),
            files: [(
                "probe.py".into(),
                "    assert mean([]) == 0, 'WRONG MEAN'\n".into(),
            )]
            .into(),
            symptom: "WRONG MEAN".into(),
        };
        let trace = "Traceback:\n  assert mean([]) == 0, 'WRONG MEAN'\n";
        assert_eq!(find(&probe, &format!("{trace}NameError: mean")), None);
        assert_eq!(
            find(&probe, &format!("{trace}AssertionError: WRONG MEAN")),
            Some(2)
        );
        let by_source = Probe {
            symptom: "assert mean([]) == 0".into(),
            ..probe
        };
        assert_eq!(find(&by_source, &format!("{trace}NameError: mean")), None);
        assert_eq!(find(&Probe::default(), "anything"), None);
    }

    #[test]
    fn a_long_output_keeps_its_symptom() {
        let output: String = (0..200).map(|number| format!("{number}\n")).collect();
        let shown = excerpt(&output, Some(100));
        assert!(
            shown.contains("\n9\n…\n97\n98\n99\n100\n101\n102\n103\n…\n170\n"),
            "{shown}"
        );
        assert_eq!(excerpt("a\nb", None), "a\nb");
    }
}
