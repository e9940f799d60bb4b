//! One pass over a text, which stops only at keywords and hands each to its rule.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::command::PROGRAMS;
use super::formats::FORMATS;
use super::input::Input;
use super::key_block::{self, KeyBlock};
use super::masks::mask_length;
use super::name::{self, NameKind};
use super::secret::{MASK_OPENING, Secret, disjoint};
use super::slices::{starts_word, suffix_while};
use super::syntax::Syntax;
use super::{address, assignment, call, ciphertext, manifest, record, setting, table, unnamed};

/// The secrets in a file, or in a fragment of one, sorted and disjoint.
pub fn find_secrets(path: &str, text: &str) -> Vec<Secret> {
    let syntax = Syntax::from_path(path);
    let found = Scanner::run(Input { text, syntax });
    let keys = found.key_blocks.iter().filter_map(KeyBlock::whole);
    disjoint(keys.chain(found.values).collect())
}

/// All that is to be masked: the secrets that the rules find, with each line of a key on its own,
/// then the `learnt` ones, then every other word that looks like a secret. They may overlap.
pub fn scan_for_masking(text: &str, syntax: Syntax, learnt: Vec<Secret>) -> Vec<Secret> {
    let input = Input { text, syntax };
    let found = Scanner::run(input);
    let mut secrets: Vec<Secret> = found.key_blocks.iter().flat_map(KeyBlock::lines).collect();
    secrets.extend(found.values);
    secrets.extend(learnt);

    let known: Vec<_> = disjoint(secrets.clone())
        .into_iter()
        .map(|secret| secret.range)
        .collect();
    for secret in unnamed::anywhere(input) {
        if !overlaps(&known, &secret.range) && !overlaps(&found.ciphertext, &secret.range) {
            secrets.push(secret);
        }
    }
    secrets
}

/// What the rules find in a text.
#[derive(Debug, Default)]
struct ScanResult {
    /// The secrets other than private keys, in no order and perhaps overlapping.
    values: Vec<Secret>,
    key_blocks: Vec<KeyBlock>,
    /// The stretches that only look secret, sorted and disjoint.
    ciphertext: Vec<Range<usize>>,
}

/// Whether `range` meets one of `ranges`, which are sorted and disjoint.
fn overlaps(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = ranges.partition_point(|other| other.end <= range.start);
    ranges
        .get(next)
        .is_some_and(|other| other.start < range.end)
}

/// The rule that a keyword calls for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ScanRule {
    /// A mask that is already there, which is passed over.
    Mask,
    /// A token's prefix. It holds an index into [`FORMATS`].
    Format(usize),
    Telegram,
    KeyBlock,
    Ciphertext,
    /// A word in the name of a secret, such as `token`.
    Name,
    /// SQL's `IDENTIFIED BY`.
    Identified,
    /// The `://` of a URL.
    Url,
    /// The `@` of an address with no scheme.
    At,
    /// A scheme of HTTP authorization, such as `Bearer`.
    Header,
    /// A program's name. It holds an index into [`PROGRAMS`].
    Program(usize),
    /// A word in the name of a function that takes a password.
    Call,
    /// SQL's `INSERT INTO` or `COPY`.
    Statement,
    /// The `kind` of a Kubernetes object.
    Manifest,
}

/// The state of one pass.
struct Scanner<'a> {
    input: Input<'a>,
    /// Secrets that are known by their own form.
    found: ScanResult,
    /// Secrets that are known by where they stand.
    placed: Vec<Secret>,
    read: ReadOffsets,
}

/// How far each rule that can read far has read. None reads a stretch twice, which keeps the pass
/// linear.
#[derive(Default)]
struct ReadOffsets {
    formats: Vec<usize>,
    programs: Vec<usize>,
    mask: usize,
    name: usize,
    setting: usize,
    table: usize,
    manifest: usize,
}

impl<'a> Scanner<'a> {
    fn run(input: Input<'a>) -> ScanResult {
        let read = ReadOffsets {
            formats: vec![0; FORMATS.len()],
            programs: vec![0; PROGRAMS.len()],
            ..ReadOffsets::default()
        };
        let mut scanner = Self {
            input,
            found: ScanResult::default(),
            placed: Vec::new(),
            read,
        };
        for hit in KEYWORD_SEARCH.searcher.find_overlapping_iter(input.text) {
            let (keyword, rule) = KEYWORD_SEARCH.keywords[hit.pattern()];
            if hit.start() >= scanner.read.mask {
                scanner.apply(rule, keyword, &input.text[hit.range()]);
            }
        }
        scanner.finish()
    }

    /// Runs a keyword's rule. `hit` is where the text has that keyword, in any letter case.
    fn apply(&mut self, rule: ScanRule, keyword: &str, hit: &'a str) {
        let input = self.input;
        let start = input.range_of(hit).start;
        let is_exact = input.text[start..].starts_with(keyword);
        let is_word = starts_word(input.text, start);
        match rule {
            ScanRule::Mask => {
                self.read.mask = start + mask_length(&input.text[start..]).unwrap_or(0);
            }
            ScanRule::Format(index) if is_exact && is_word && start >= self.read.formats[index] => {
                self.read_token(index, start, keyword);
            }
            ScanRule::Telegram => {
                if let Some(secret) = address::telegram_token(input, hit) {
                    self.found.values.push(secret);
                }
            }
            ScanRule::KeyBlock if is_exact => {
                let floor = self.found.key_blocks.last().map_or(0, KeyBlock::end);
                if let Some(block) = key_block::beside(input.text, input.range_of(hit), floor) {
                    self.found.key_blocks.push(block);
                }
            }
            ScanRule::Ciphertext => {
                let last = self.found.ciphertext.last();
                if last.is_none_or(|last| last.end <= start) {
                    self.found.ciphertext.push(ciphertext::after(input, hit));
                }
            }
            ScanRule::Name if start >= self.read.name => self.after_name(name::around(input, hit)),
            ScanRule::Identified => self.add_placed(assignment::identified_by(input, hit)),
            ScanRule::Url => self.placed.extend(address::in_url(input, hit)),
            ScanRule::At => self.add_placed(address::before_at(input, hit)),
            ScanRule::Header => self.add_placed(address::in_header(input, hit)),
            ScanRule::Program(index) if is_word && start >= self.read.programs[index] => {
                let (secret, end) = PROGRAMS[index].password(input, hit);
                self.add_placed(secret);
                self.read.programs[index] = end;
            }
            ScanRule::Call => self.placed.extend(call::arguments(input, hit)),
            ScanRule::Statement if is_word && start >= self.read.table => {
                if let Some((secrets, end)) = table::in_statement(input, hit) {
                    self.placed.extend(secrets);
                    self.read.table = end;
                }
            }
            ScanRule::Manifest if is_word && start >= self.read.manifest => {
                let (secrets, end) = manifest::secret_data(input, hit);
                self.placed.extend(secrets);
                self.read.manifest = end;
            }
            _ => {}
        }
    }

    /// Records the secret that a rule found by its place, if it found one.
    fn add_placed(&mut self, secret: Option<Secret>) {
        if let Some(secret) = secret {
            self.placed.push(secret);
        }
    }

    /// Reads the token of one of the [`FORMATS`], whose `prefix` stands at `start`.
    fn read_token(&mut self, index: usize, start: usize, prefix: &str) {
        let format = &FORMATS[index];
        let body_start = start + prefix.len();
        let body = format.body(&self.input.text[body_start..]);
        self.read.formats[index] = body_start + body.len();
        if let Some(secret) = format.secret(start, prefix, body) {
            self.found.values.push(secret);
        }
    }

    /// Tries each way in which a name is tied to its value, the firmest first.
    fn after_name(&mut self, written: &'a str) {
        let input = self.input;
        let place = input.range_of(written);
        self.read.name = place.end;
        // Most names in code are only used, and need no closer look.
        if input.after(written).starts_with(['.', ')', ';']) && input.syntax == Syntax::Code {
            return;
        }
        let Some(name) = NameKind::parse(written) else {
            return;
        };
        if ends_in_arn(input.before(written)) {
            return;
        }

        // Two rules read on for many values, whatever the others find.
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

        let is_password = name == NameKind::Password || written.eq_ignore_ascii_case("pwd");
        if is_password && let Some(secret) = address::in_connection_string(input, written) {
            self.placed.push(secret);
            return;
        }
        let mut secrets = record::values(input, written, name);
        if secrets.is_empty() {
            secrets = assignment::given_to(input, written, name);
        }
        self.placed.extend(secrets);
    }

    fn finish(self) -> ScanResult {
        let mut found = self.found;
        found
            .key_blocks
            .extend(key_block::unarmoured(self.input.text));
        // A format knows its own values best: a test key is not reported for the name it is given.
        let known: HashSet<_> = found
            .values
            .iter()
            .map(|secret| secret.range.clone())
            .collect();
        for secret in self.placed {
            if !known.contains(&secret.range) && !overlaps(&found.ciphertext, &secret.range) {
                found.values.push(secret);
            }
        }
        found
    }
}

/// Whether text ends inside an AWS resource name. In `arn:aws:…:secret:NAME`, what follows `secret`
/// is the secret's name and not its value.
fn ends_in_arn(text: &str) -> bool {
    const MAX_ARN_BYTES: usize = 120;
    let in_arn = |byte: u8| byte.is_ascii_alphanumeric() || b":-${}".contains(&byte);
    text.ends_with(':') && suffix_while(text, MAX_ARN_BYTES, in_arn).contains("arn:")
}

/// Finds every rule's keywords at once, in any letter case.
struct KeywordSearch {
    /// Each keyword with its rule, in the order of the searcher's patterns.
    keywords: Vec<(&'static str, ScanRule)>,
    searcher: AhoCorasick,
}

#[expect(
    clippy::expect_used,
    reason = "the keywords are literals of ours, never input"
)]
static KEYWORD_SEARCH: LazyLock<KeywordSearch> = LazyLock::new(|| {
    let keywords = all_keywords();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .prefilter(false)
        .kind(Some(AhoCorasickKind::DFA))
        .build(
            keywords
                .iter()
                .map(|&(keyword, rule)| searched_part(keyword, rule)),
        )
        .expect("the built-in keywords fit an automaton");
    KeywordSearch { keywords, searcher }
});

fn all_keywords() -> Vec<(&'static str, ScanRule)> {
    let mut keywords = vec![
        (MASK_OPENING, ScanRule::Mask),
        (":AA", ScanRule::Telegram),
        ("identified ", ScanRule::Identified),
        ("://", ScanRule::Url),
        (r":\/\/", ScanRule::Url),
        ("@", ScanRule::At),
        ("bearer ", ScanRule::Header),
        ("basic ", ScanRule::Header),
        ("token ", ScanRule::Header),
        ("insert into", ScanRule::Statement),
        ("copy ", ScanRule::Statement),
        ("kind", ScanRule::Manifest),
    ];
    let with_rule = |words: &'static str, rule| words.split(' ').map(move |word| (word, rule));
    keywords.extend(with_rule(name::KEYWORDS, ScanRule::Name));
    keywords.extend(with_rule(call::KEYWORDS, ScanRule::Call));
    keywords.extend(key_block::KEYWORDS.map(|keyword| (keyword, ScanRule::KeyBlock)));
    keywords.extend(ciphertext::KEYWORDS.map(|keyword| (keyword, ScanRule::Ciphertext)));
    for (index, format) in FORMATS.iter().enumerate() {
        keywords.extend(with_rule(format.prefixes, ScanRule::Format(index)));
    }
    for (index, program) in PROGRAMS.iter().enumerate() {
        keywords.extend(with_rule(program.names, ScanRule::Program(index)));
    }
    keywords
}

/// The part of a keyword that is searched for. Building the searcher takes time for each letter,
/// and a few tell a token's prefix well enough from other text.
fn searched_part(keyword: &str, rule: ScanRule) -> &str {
    const PREFIX_BYTES: usize = 4;
    match rule {
        ScanRule::Format(_) => &keyword[..keyword.len().min(PREFIX_BYTES)],
        _ => keyword,
    }
}
