//! The words in which every format tells what came of a finding's probe.

use crate::code::finding::{FixStatus, ProbeRun, Proof};
use crate::code::text::{Pattern, code, code_block, markdown, shortened, visible};
use crate::record::AcceptedFinding;

/// How much of a command, or of one line of output, is shown in a sentence.
const MAX_QUOTED_CHARS: usize = 200;
/// How many lines of a file, an output or a patch are shown.
const MAX_BLOCK_LINES: usize = 80;
const MAX_LINE_CHARS: usize = 240;

/// One side's run, in a few words.
pub struct RunInBrief {
    /// `head` or `base`.
    pub side: &'static str,
    /// How it ended, such as `exit 1`.
    pub ending: String,
    /// The line of its output that says why, unless it passed.
    pub line: Option<String>,
}

/// A text that a reader may want in full.
pub struct ProofBlock {
    pub caption: String,
    pub is_diff: bool,
    /// Its lines, cut to length, and yet to be escaped.
    pub lines: Vec<String>,
}

/// The probe's command, in brief. It is `None` if nothing was run.
pub fn command(proof: &Proof) -> Option<String> {
    proof.head.as_ref()?;
    Some(shortened(&proof.probe.command, MAX_QUOTED_CHARS))
}

/// The runs, each with the line that has the symptom, or else one that names an error, or else its last.
pub fn runs(proof: &Proof) -> Vec<RunInBrief> {
    let in_brief = |(side, run): (&'static str, &ProbeRun)| {
        let symptom = proof.probe.symptom.lines().next().unwrap_or_default();
        let mut lines = run
            .output
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let telling = lines
            .clone()
            .rfind(|line| line.contains(symptom))
            .or(lines
                .clone()
                .rfind(|line| line.to_lowercase().contains("error")))
            .or(lines.next_back());
        RunInBrief {
            side,
            ending: run
                .exit
                .map_or("stopped".into(), |code| format!("exit {code}")),
            line: telling
                .filter(|_| run.exit != Some(0))
                .map(|line| shortened(line, MAX_QUOTED_CHARS)),
        }
    };
    sides(proof).map(in_brief).collect()
}

/// What came of the fix, if one was tried. `id` is the finding's.
pub fn fix(proof: &Proof, id: &str) -> Option<String> {
    Some(match (proof.fix?, &proof.reason) {
        (FixStatus::Verified, _) => format!("verified, and `proofmark apply {id}` makes it"),
        (FixStatus::Failed, Some(reason)) => {
            format!("failed: {}", shortened(reason, MAX_QUOTED_CHARS))
        }
        (FixStatus::Failed, None) => "failed".into(),
    })
}

/// The verified patch, without the lines that only git needs.
pub fn patch(proof: &Proof) -> Option<ProofBlock> {
    let is_for_git =
        |line: &&str| line.starts_with("diff --git ") || line.starts_with("new file mode ");
    let lines = proof
        .verified_patch()?
        .lines()
        .filter(|line| !is_for_git(line));
    Some(ProofBlock {
        is_diff: true,
        ..ProofBlock::new("The verified fix".into(), lines)
    })
}

/// The probe's files and what its runs printed.
pub fn evidence(proof: &Proof) -> Vec<ProofBlock> {
    let mut blocks = Vec::new();
    for (path, text) in &proof.probe.files {
        blocks.push(ProofBlock::new(format!("The probe's {path}"), text.lines()));
    }
    for (side, run) in sides(proof).filter(|(_, run)| !run.output.is_empty()) {
        blocks.push(ProofBlock::new(
            format!("Output at the {side}"),
            run.output.lines(),
        ));
    }
    blocks
}

/// The word that opens what is said of a proof.
pub fn mark(proof: &Proof) -> &'static str {
    if proof.is_proven() {
        "Proven"
    } else {
        "Not proven"
    }
}

/// All that came of a finding's probe, in plain sentences. It is `None` without `--prove`.
pub fn proof_in_sentences(accepted: &AcceptedFinding) -> Option<String> {
    let (mark, text) = sentences(accepted, str::to_owned, |text| format!("`{text}`"))?;
    Some(format!("{mark}: {text}"))
}

/// The same in Markdown, as the mark and the line that follows it.
pub fn markdown_field(accepted: &AcceptedFinding) -> Option<(&'static str, String)> {
    sentences(accepted, markdown, code)
}

/// The fix, the probe and its outputs as folded Markdown, to stand under a bullet.
pub fn markdown_details(proof: &Proof) -> Option<String> {
    let blocks: Vec<ProofBlock> = patch(proof).into_iter().chain(evidence(proof)).collect();
    if blocks.is_empty() {
        return None;
    }
    let subject = match proof.verified_patch() {
        Some(_) => "The fix, the probe and its output",
        None => "The probe and its output",
    };
    let mut text = format!("<details><summary>{subject}</summary>\n\n");
    for block in blocks {
        let language = if block.is_diff { "diff" } else { "text" };
        let content = code_block(language, &block.visible_lines().join("\n"));
        text += &format!("{}:\n\n{content}\n\n", markdown(&block.caption));
    }
    text += "</details>";
    let indented = text
        .lines()
        .map(|line| format!("  {line}").trim_end().to_owned());
    Some(indented.collect::<Vec<_>>().join("\n"))
}

impl ProofBlock {
    fn new<'t>(caption: String, mut all: impl Iterator<Item = &'t str>) -> Self {
        let shown = all.by_ref().take(MAX_BLOCK_LINES);
        let mut lines: Vec<String> = shown.map(|line| shortened(line, MAX_LINE_CHARS)).collect();
        if all.next().is_some() {
            lines.push("…".into());
        }
        Self {
            caption,
            is_diff: false,
            lines,
        }
    }

    /// Its lines for a terminal or a log, where none can act or be taken for a CI runner's command.
    pub fn visible_lines(&self) -> Vec<String> {
        static RUNNER_COMMAND: Pattern = Pattern::new(r"^\s*::[a-zA-Z-]+( .*)?::");
        let inert = |line: &String| match visible(line) {
            line if RUNNER_COMMAND.is_match(&line) => line.replacen("::", ": :", 1),
            line => line,
        };
        self.lines.iter().map(inert).collect()
    }
}

fn sides(proof: &Proof) -> impl Iterator<Item = (&'static str, &ProbeRun)> {
    let sides = [("head", &proof.head), ("base", &proof.base)].into_iter();
    sides.filter_map(|(side, run)| Some((side, run.as_ref()?)))
}

fn sentences(
    accepted: &AcceptedFinding,
    prose: fn(&str) -> String,
    code: fn(&str) -> String,
) -> Option<(&'static str, String)> {
    let proof = accepted.finding.proof.as_deref()?;
    let summary = shortened(&proof.summary(), 2 * MAX_QUOTED_CHARS);
    let mut text = format!("{}.", prose(summary.trim_end_matches('.')));
    if let Some(command) = command(proof) {
        text += &format!(" Command: {}.", code(&command));
    }
    for run in runs(proof) {
        let line = run
            .line
            .map_or(String::new(), |line| format!(", {}", code(&line)));
        text += &format!(" At the {}: {}{line}.", run.side, run.ending);
    }
    if let Some(fix) = fix(proof, &accepted.id) {
        text += &format!(" Patch: {}.", prose(&fix));
    }
    Some((mark(proof), text))
}
