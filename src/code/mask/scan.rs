//! One pass over a text, which stops only at keywords and hands each to its rule.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::command::PROGRAMS;
use super::formats::FORMATS;
use super::input::{Input, Syntax, suffix_while};
use super::key_block::{self, KeyBlock};
use super::name::{self, Name};
use super::{
    MASK_OPENING, Secret, address, assignment, call, ciphertext, disjoint, manifest, mask_length,
    record, setting, starts_word, table, unnamed,
};

/// What a text holds, in no order and perhaps overlapping.
#[derive(Debug, Default)]
pub struct Found {
    pub values: Vec<Secret>,
    pub key_blocks: Vec<KeyBlock>,
    /// Sorted and disjoint.
    ciphertext: Vec<Range<usize>>,
}

/// The secrets that a format or a structure gives away.
pub fn scan(text: &str, syntax: Syntax) -> Found {
    Scanner::run(Input { text, syntax }).finish()
}

/// All that is to be masked: those secrets, with each line of a key on its own, then the `learnt`
/// ones, then every other word that looks like a secret.
pub fn scan_for_masking(text: &str, syntax: Syntax, learnt: Vec<Secret>) -> Vec<Secret> {
    let input = Input { text, syntax };
    let Found {
        values,
        key_blocks,
        ciphertext,
    } = scan(text, syntax);
    let mut secrets: Vec<Secret> = key_blocks.iter().flat_map(KeyBlock::lines).collect();
    secrets.extend(values);
    secrets.extend(learnt);

    let known: Vec<_> = disjoint(secrets.clone())
        .into_iter()
        .map(|it| it.range)
        .collect();
    let mut others = unnamed::anywhere(input);
    others.retain(|it| !overlaps(&known, &it.range) && !overlaps(&ciphertext, &it.range));
    secrets.extend(others);
    secrets
}

/// Whether `range` meets one of `ranges`, which are sorted and disjoint.
fn overlaps(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = ranges.partition_point(|it| it.end <= range.start);
    ranges.get(next).is_some_and(|it| it.start < range.end)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Rule {
    Mask,
    /// An index into [`FORMATS`].
    Format(usize),
    Telegram,
    KeyBlock,
    Ciphertext,
    Name,
    /// SQL's `IDENTIFIED BY`.
    Identified,
    Url,
    At,
    Header,
    /// An index into [`PROGRAMS`].
    Program(usize),
    Call,
    Statement,
    Manifest,
}

struct Scanner<'a> {
    input: Input<'a>,
    /// Secrets that are known by their own form.
    found: Found,
    /// Secrets that are known by where they stand.
    placed: Vec<Secret>,
    read: Progress,
}

/// How far each rule that can read far has read. None reads a stretch twice, which keeps the pass
/// linear.
#[derive(Default)]
struct Progress {
    formats: Vec<usize>,
    programs: Vec<usize>,
    mask: usize,
    name: usize,
    setting: usize,
    table: usize,
    manifest: usize,
}

impl<'a> Scanner<'a> {
    fn run(input: Input<'a>) -> Self {
        let read = Progress {
            formats: vec![0; FORMATS.len()],
            programs: vec![0; PROGRAMS.len()],
            ..Progress::default()
        };
        let mut scanner = Self {
            input,
            found: Found::default(),
            placed: Vec::new(),
            read,
        };
        for hit in PREFILTER.searcher.find_overlapping_iter(input.text) {
            let (keyword, rule) = PREFILTER.keywords[hit.pattern()];
            if hit.start() >= scanner.read.mask {
                scanner.apply(rule, keyword, &input.text[hit.range()]);
            }
        }
        scanner
    }

    /// `hit` is where the text has `keyword`, in any letter case.
    fn apply(&mut self, rule: Rule, keyword: &str, hit: &'a str) {
        let (input, text) = (self.input, self.input.text);
        let start = input.range_of(hit).start;
        let is_exact = text[start..].starts_with(keyword);
        let is_word = starts_word(text, start);
        match rule {
            Rule::Mask => self.read.mask = start + mask_length(&text[start..]).unwrap_or(0),
            Rule::Format(index) if is_exact && is_word && start >= self.read.formats[index] => {
                let end = start + keyword.len();
                let body = FORMATS[index].body(&text[end..]);
                self.read.formats[index] = end + body.len();
                self.found
                    .values
                    .extend(FORMATS[index].secret(start, keyword, body));
            }
            Rule::Telegram => self
                .found
                .values
                .extend(address::telegram_token(input, hit)),
            Rule::KeyBlock if is_exact => {
                let floor = self.found.key_blocks.last().map_or(0, KeyBlock::end);
                self.found
                    .key_blocks
                    .extend(key_block::beside(text, input.range_of(hit), floor));
            }
            Rule::Ciphertext
                if self
                    .found
                    .ciphertext
                    .last()
                    .is_none_or(|last| last.end <= start) =>
            {
                self.found.ciphertext.push(ciphertext::after(input, hit));
            }
            Rule::Name if start >= self.read.name => self.after_name(name::around(input, hit)),
            Rule::Identified => {
                self.placed.extend(assignment::identified_by(input, hit));
            }
            Rule::Url => self.placed.extend(address::in_url(input, hit)),
            Rule::At => self.placed.extend(address::before_at(input, hit)),
            Rule::Header => self.placed.extend(address::in_header(input, hit)),
            Rule::Program(index) if is_word && start >= self.read.programs[index] => {
                let (secret, end) = PROGRAMS[index].password(input, hit);
                self.placed.extend(secret);
                self.read.programs[index] = end;
            }
            Rule::Call => self.placed.extend(call::arguments(input, hit)),
            Rule::Statement if is_word && start >= self.read.table => {
                if let Some((secrets, end)) = table::in_statement(input, hit) {
                    self.placed.extend(secrets);
                    self.read.table = end;
                }
            }
            Rule::Manifest if is_word && start >= self.read.manifest => {
                let (secrets, end) = manifest::secret_data(input, hit);
                self.placed.extend(secrets);
                self.read.manifest = end;
            }
            _ => {}
        }
    }

    /// Tries each way in which a name is tied to its value, the firmest first.
    fn after_name(&mut self, written: &'a str) {
        let input = self.input;
        let place = input.range_of(written);
        self.read.name = place.end;
        // Most names in code are only used, and this spares them a closer look.
        if input.after(written).starts_with(['.', ')', ';']) && input.syntax == Syntax::Code {
            return;
        }
        let Some(name) = Name::of(written) else {
            return;
        };
        // In `arn:aws:…:secret:NAME`, what follows is the secret's name.
        let in_arn = |byte: u8| byte.is_ascii_alphanumeric() || b":-${}".contains(&byte);
        let before = input.before(written);
        if before.ends_with(':') && suffix_while(before, 120, in_arn).contains("arn:") {
            return;
        }
        if input.syntax.holds_secrets()
            && place.start >= self.read.setting
            && let Some((secrets, end)) = setting::whole_value(input, written)
        {
            self.placed.extend(secrets);
            self.read.setting = end;
        }
        if input.syntax == Syntax::Text
            && place.start >= self.read.table
            && let Some((secrets, end)) = table::under_header(input, written)
        {
            self.placed.extend(secrets);
            self.read.table = end;
        }

        let mut secrets = Vec::new();
        if name == Name::Password || written.eq_ignore_ascii_case("pwd") {
            secrets.extend(address::in_connection_string(input, written));
        }
        if secrets.is_empty() {
            secrets = record::values(input, written, name);
        }
        if secrets.is_empty() {
            secrets = assignment::given_to(input, written, name);
        }
        self.placed.extend(secrets);
    }

    fn finish(self) -> Found {
        let Self {
            input,
            mut found,
            mut placed,
            ..
        } = self;
        found.key_blocks.extend(key_block::unarmoured(input.text));
        // A format knows its own values best: a test key is not reported for the name it is given.
        let known: HashSet<Range<usize>> = found.values.iter().map(|it| it.range.clone()).collect();
        placed.retain(|it| !known.contains(&it.range) && !overlaps(&found.ciphertext, &it.range));
        found.values.extend(placed);
        found
    }
}

struct Prefilter {
    keywords: Vec<(&'static str, Rule)>,
    searcher: AhoCorasick,
}

#[expect(
    clippy::expect_used,
    reason = "the keywords are literals of ours, never input"
)]
static PREFILTER: LazyLock<Prefilter> = LazyLock::new(|| {
    let mut keywords = vec![
        (MASK_OPENING, Rule::Mask),
        (":AA", Rule::Telegram),
        ("identified ", Rule::Identified),
        ("://", Rule::Url),
        (r":\/\/", Rule::Url),
        ("@", Rule::At),
        ("bearer ", Rule::Header),
        ("basic ", Rule::Header),
        ("token ", Rule::Header),
        ("insert into", Rule::Statement),
        ("copy ", Rule::Statement),
        ("kind", Rule::Manifest),
    ];
    keywords.extend(
        name::KEYWORDS
            .split(' ')
            .map(|keyword| (keyword, Rule::Name)),
    );
    keywords.extend(
        call::KEYWORDS
            .split(' ')
            .map(|keyword| (keyword, Rule::Call)),
    );
    keywords.extend(key_block::KEYWORDS.map(|keyword| (keyword, Rule::KeyBlock)));
    keywords.extend(ciphertext::KEYWORDS.map(|keyword| (keyword, Rule::Ciphertext)));
    for (index, format) in FORMATS.iter().enumerate() {
        keywords.extend(
            format
                .prefixes
                .split(' ')
                .map(|prefix| (prefix, Rule::Format(index))),
        );
    }
    for (index, program) in PROGRAMS.iter().enumerate() {
        keywords.extend(
            program
                .names
                .split(' ')
                .map(|name| (name, Rule::Program(index))),
        );
    }
    // Building takes time for each letter, and a few tell a prefix well enough from other text.
    let searched = |&(keyword, rule): &(&'static str, Rule)| match rule {
        Rule::Format(_) => &keyword[..keyword.len().min(4)],
        _ => keyword,
    };
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .prefilter(false)
        .kind(Some(AhoCorasickKind::DFA))
        .build(keywords.iter().map(searched))
        .expect("the built-in keywords fit an automaton");
    Prefilter { keywords, searcher }
});
