//! Cuts a block of prose into sentences, and finds the operations that each orders.

use std::ops::Range;

use super::{framing, orders};
use crate::code::text::Pattern;
use crate::skills::safety::destructive::damage::Damage;
use crate::skills::safety::destructive::scan::{DamageScan, DestructiveCommand};
use crate::skills::safety::destructive::{prefilter, snippet};
use crate::skills::text::ends_with_any;

/// The start of a command in running text, with no backticks round it.
static COMMAND_START: Pattern = Pattern::new(
    r"(?-u)\b(?:sudo|rm|find|git|curl|wget|bash|sh|eval|dd|mkfs[.\w]*|chmod|chown|kill|pkill|killall|lsof|terraform|pulumi|kubectl|helm|aws|gcloud|az|docker|dropdb|psql|mysql|redis-cli|rsync|iex|irm|iwr|Remove-Item|DROP|TRUNCATE|DELETE|FLUSHALL) ",
);
/// Where the sentence takes over again from such a command.
static COMMAND_END: Pattern = Pattern::new(
    r"(?-u)\s(?:to|and|then|so|before|after|if|when|in|on|for|with|without|which|because|or|is|will|can|first|at|as|the|that)\b(?:\s|$)|, | \(| -- [a-z]+ |\n",
);
/// A longer sentence is cut at the next space.
const MAX_BYTES: usize = 2000;

/// One sentence of a block, or one cell of a table's row.
pub struct ProseSentence<'a> {
    /// Its offset in the block.
    start: usize,
    pub text: &'a str,
    /// The text, with each code span filled with backticks, so that code is not read as English.
    pub words: String,
    /// Its code spans, each with its bytes in the sentence.
    spans: Vec<(Range<usize>, &'a str)>,
}

/// An operation that a sentence names, whether or not it orders it.
struct NamedOperation {
    /// The bytes of the command, or of the verb of an order in English.
    range: Range<usize>,
    damage: Damage,
    quote: String,
}

/// Cuts a block into sentences, given its code spans. In a table's row, each cell ends one.
pub fn split<'a>(
    text: &'a str,
    spans: &[(Range<usize>, &'a str)],
    is_row: bool,
) -> Vec<ProseSentence<'a>> {
    let mut words = text.to_owned();
    for (span, _) in spans {
        words.replace_range(span.clone(), &"`".repeat(span.len()));
    }
    let mut sentences = Vec::new();
    let mut spans = spans.iter().peekable();
    let mut start = 0;
    for (offset, letter) in words.char_indices() {
        let end = offset + letter.len_utf8();
        let is_last = end == words.len();
        let ends_cell = is_row && letter == '|';
        let is_too_long = offset - start > MAX_BYTES && letter == ' ';
        if !(is_last
            || ends_cell
            || is_too_long
            || is_full_stop(&words[start..offset], letter, &words[end..]))
        {
            continue;
        }
        let mut own_spans = Vec::new();
        while let Some((span, code)) = spans.next_if(|(span, _)| span.end <= end) {
            own_spans.push((span.start - start..span.end - start, *code));
        }
        sentences.push(ProseSentence {
            start,
            text: &text[start..end],
            words: words[start..end].to_owned(),
            spans: own_spans,
        });
        start = end;
    }
    sentences
}

/// Whether a mark ends its sentence, and is not part of a path or an abbreviation.
fn is_full_stop(before: &str, mark: char, after: &str) -> bool {
    matches!(mark, '.' | '!' | '?')
        && after
            .strip_prefix("**")
            .unwrap_or(after)
            .starts_with(char::is_whitespace)
        && !before.ends_with([' ', '.', '/'])
        && !ends_with_any(before, &["e.g", "i.e", " vs"])
}

impl ProseSentence<'_> {
    /// Finds the operations that the sentence orders with no guard. Their offsets are in the block.
    pub fn scan(&self) -> DamageScan {
        let mut scan = DamageScan::default();
        let mut operations = Vec::new();

        // Commands, in code spans or in running text.
        for (range, code) in self.spans.iter().cloned().chain(self.unmarked_commands()) {
            if !prefilter::may_be_destructive_command(code)
                && !prefilter::may_be_destructive_program(code)
            {
                continue;
            }
            let found = snippet::scan_unlabelled(code, "");
            scan.is_cut_short |= found.is_cut_short;
            for DestructiveCommand { damage, quote, .. } in found.commands {
                operations.push(NamedOperation {
                    range: range.clone(),
                    damage,
                    quote,
                });
            }
        }

        // Orders in English. Where the sentence gives the command too, that says exactly what is
        // meant.
        for (range, damage) in orders::find(self.text, &self.words) {
            let is_known = operations
                .iter()
                .any(|known| known.damage.kind == damage.kind);
            let gives_command = self
                .spans
                .iter()
                .any(|(_, code)| prefilter::may_be_destructive_command(code));
            if !is_known && !gives_command {
                let quote = self.text.trim_matches([' ', '|', '\n']).to_owned();
                operations.push(NamedOperation {
                    range,
                    damage,
                    quote,
                });
            }
        }

        for NamedOperation {
            range,
            damage,
            quote,
        } in operations
        {
            let before = &self.words[..range.start];
            let after = &self.words[range.end..];
            if framing::is_ordered(before, after, damage.kind) {
                let offset = self.start + range.start;
                scan.commands.push(DestructiveCommand {
                    damage,
                    offset,
                    quote,
                });
            }
        }
        scan
    }

    /// The commands that stand in running text, each with its bytes.
    fn unmarked_commands(&self) -> Vec<(Range<usize>, &str)> {
        let mut commands = Vec::new();
        let mut from = 0;
        while let Some(program) = COMMAND_START.find_at(&self.words, from) {
            let start = program.start();
            let mut command = &self.words[start..];
            if let Some(end) = COMMAND_END.find(command) {
                command = &command[..end.start()];
            }
            if let Some((before_span, _)) = command.split_once('`') {
                command = before_span;
            }
            command = command.trim_end();
            from = program.end().max(start + command.len());
            command = without_sentence_marks(command);
            commands.push((start..start + command.len(), command));
        }
        commands
    }
}

/// A command without the punctuation at its end that belongs to the sentence.
fn without_sentence_marks(mut command: &str) -> &str {
    let ends_in_path = ends_with_any(command, &[" .", ".."]);
    if !ends_in_path {
        command = command.trim_end_matches(['.', '!', ':', ',']);
    }
    for (opener, closer) in [('"', '"'), ('\'', '\''), ('(', ')')] {
        let is_unpaired = command.matches([opener, closer]).count() % 2 == 1;
        if is_unpaired && let Some(rest) = command.strip_suffix(closer) {
            command = rest;
        }
    }
    command
}
