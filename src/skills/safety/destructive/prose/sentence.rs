//! The sentences of a block, and the operations that each orders.

use std::ops::Range;

use super::{orders, stance};
use crate::code::text::Pattern;
use crate::skills::safety::destructive::harm::Hit;
use crate::skills::safety::destructive::{Scan, code, triggers};

/// A command in running text: a program, and the rest of its line.
static BARE: Pattern = Pattern::new(
    r"(?-u)\b(?:sudo|rm|find|git|curl|wget|bash|sh|eval|dd|mkfs[.\w]*|chmod|chown|kill|pkill|killall|lsof|terraform|pulumi|kubectl|helm|aws|gcloud|az|docker|dropdb|psql|mysql|redis-cli|rsync|iex|irm|iwr|Remove-Item|DROP|TRUNCATE|DELETE|FLUSHALL) ",
);
/// Where the sentence takes over again.
static RESUMES: Pattern = Pattern::new(
    r"(?-u)\s(?:to|and|then|so|before|after|if|when|in|on|for|with|without|which|because|or|is|will|can|first|at|as|the|that)\b(?:\s|$)|, | \(| -- [a-z]+ |\n",
);
const MAX_BYTES: usize = 2000;

pub struct Sentence<'a> {
    start: usize,
    pub text: &'a str,
    /// The text, with each code span filled with backticks, so that code is not read as English.
    pub words: String,
    spans: Vec<(Range<usize>, &'a str)>,
}

/// In a table row, each cell ends a sentence.
pub fn split<'a>(
    text: &'a str,
    spans: &[(Range<usize>, &'a str)],
    is_row: bool,
) -> Vec<Sentence<'a>> {
    let mut words = text.to_owned();
    spans
        .iter()
        .for_each(|(span, _)| words.replace_range(span.clone(), &"`".repeat(span.len())));
    let (mut sentences, mut start, mut spans) = (Vec::new(), 0, spans.iter().peekable());
    for (at, letter) in words.char_indices() {
        let end = at + letter.len_utf8();
        let (before, after) = (&words[start..at], &words[end..]);
        let is_stop = ".!?".contains(letter)
            && after
                .strip_prefix("**")
                .unwrap_or(after)
                .starts_with(char::is_whitespace)
            && !before.ends_with([' ', '.', '/'])
            && !["e.g", "i.e", " vs"].iter().any(|it| before.ends_with(it));
        let is_long = before.len() > MAX_BYTES && letter == ' ';
        if is_stop || is_long || is_row && letter == '|' || after.is_empty() {
            let own = std::iter::from_fn(|| spans.next_if(|it| it.0.end <= end));
            let spans = own
                .map(|(span, code)| (span.start - start..span.end - start, *code))
                .collect();
            sentences.push(Sentence {
                start,
                text: &text[start..end],
                words: words[start..end].to_owned(),
                spans,
            });
            start = end;
        }
    }
    sentences
}

impl Sentence<'_> {
    pub fn scan(&self) -> Scan {
        let mut scan = Scan::default();
        let mut commands: Vec<(Range<usize>, Hit)> = Vec::new();
        for (bytes, code) in self.spans.iter().cloned().chain(self.bare()) {
            if triggers::in_commands(code) || triggers::in_program(code) {
                let found = code::unlabelled(code, "");
                scan.is_cut_short |= found.is_cut_short;
                commands.extend(found.hits.into_iter().map(|hit| (bytes.clone(), hit)));
            }
        }
        for (bytes, harm) in orders::of(self.text, &self.words) {
            if !commands.iter().any(|it| it.1.harm.class == harm.class)
                && self.spans.iter().all(|it| !triggers::in_commands(it.1))
            {
                commands.push((
                    bytes,
                    Hit {
                        harm,
                        offset: 0,
                        quote: self.text.trim_matches([' ', '|', '\n']).to_owned(),
                    },
                ));
            }
        }
        for (bytes, hit) in commands {
            let (before, after) = (&self.words[..bytes.start], &self.words[bytes.end..]);
            if stance::is_ordered(before, after, hit.harm.class) {
                scan.hits.push(Hit {
                    offset: self.start + bytes.start,
                    ..hit
                });
            }
        }
        scan
    }

    fn bare(&self) -> Vec<(Range<usize>, &str)> {
        let (mut commands, mut at) = (Vec::new(), 0);
        while let Some(program) = BARE.find_at(&self.words, at) {
            let rest = &self.words[program.start()..];
            let length = [RESUMES.find(rest).map(|it| it.start()), rest.find('`')]
                .into_iter()
                .flatten()
                .min();
            let mut command = rest[..length.unwrap_or(rest.len())].trim_end();
            at = program.end().max(program.start() + command.len());
            if !command.ends_with(" .") && !command.ends_with("..") {
                command = command.trim_end_matches(['.', '!', ':', ',']);
            }
            for closer in ['"', '\'', ')'] {
                let is_odd = command
                    .matches([closer, if closer == ')' { '(' } else { closer }])
                    .count()
                    % 2
                    == 1;
                command = command
                    .strip_suffix(closer)
                    .filter(|_| is_odd)
                    .unwrap_or(command);
            }
            commands.push((program.start()..program.start() + command.len(), command));
        }
        commands
    }
}
