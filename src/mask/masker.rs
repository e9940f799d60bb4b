//! Replaces secrets with masks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::assignment::Syntax;
use super::scan::scan;
use super::{
    MASK_OPENING, Secret, disjoint, is_withheld, key_block, mask_length, starts_word, value,
    withheld,
};
use crate::change::{Change, FileChange, Side, Text};
use crate::error::{Error, Result};
use crate::util::map_on_cores;

/// Masks what the rules recognise, and every value that it has learnt, wherever it appears.
#[derive(Default)]
pub struct Masker {
    /// Each learnt value, with its kind.
    learnt: BTreeMap<String, &'static str>,
    searchers: OnceLock<Vec<Searcher>>,
}

impl Masker {
    /// Learns the secrets on both sides of every file. A password that is an ordinary word is
    /// masked only where it is assigned.
    pub fn for_change(change: &Change) -> Self {
        let mut masker = Self::default();
        for (value, kind) in map_on_cores(&change.files, secrets_of).into_iter().flatten() {
            masker.insert(value, kind);
        }
        masker
    }

    /// Adds a value, such as the user's API key. A short word, like the `none` or `ollama` that a
    /// local server is given, is no secret and is ignored.
    pub fn learn(&mut self, value: &str) {
        for line in value.lines().map(str::trim) {
            let is_word = line.len() < 8 && line.bytes().all(|byte| byte.is_ascii_alphabetic());
            if line.len() >= 4 && !is_word {
                self.insert(line, "secret");
            }
        }
    }

    /// Masks text of any origin. Every line stays in place, and masking again changes nothing.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.mask_as(Syntax::Code, text)
    }

    /// Masks a file's text, knowing how its format writes values. Of a withheld file, only the key
    /// names remain.
    pub fn mask_file<'a>(&self, path: &str, text: &'a str) -> Cow<'a, str> {
        if is_withheld(path) {
            // Masked first, as a secret can stand where a name would.
            Cow::Owned(withheld::hidden(path, &self.mask(text)))
        } else {
            self.mask_as(Syntax::of(path), text)
        }
    }

    /// Masks every string, keys included.
    pub fn mask_json(&self, value: Value) -> Value {
        let masked = |text: String| self.mask(&text).into_owned();
        match value {
            Value::String(text) => masked(text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.mask_json(item)).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(key, field)| (masked(key), self.mask_json(field)))
                .collect(),
            other => other,
        }
    }

    /// Goes through the serialised form, so that a field added later cannot be forgotten.
    pub fn mask_all<T: Serialize + DeserializeOwned>(&self, record: &T) -> Result<T> {
        let masked = serde_json::to_value(record)
            .and_then(|value| serde_json::from_value(self.mask_json(value)));
        masked.map_err(|error| Error::bug(format!("cannot mask the report: {error}")))
    }

    fn mask_as<'a>(&self, syntax: Syntax, text: &'a str) -> Cow<'a, str> {
        // A mask ends a word, which can reveal a secret that was glued to the one it hides.
        const PASSES: usize = 8;
        let mut text = Cow::Borrowed(text);
        for _ in 0..PASSES {
            let mut secrets = scan(&text, syntax).into_pieces();
            secrets.extend(self.learnt_in(&text));
            let secrets = outside_masks(&text, secrets);
            if secrets.is_empty() {
                break;
            }
            text = Cow::Owned(replaced(&text, &disjoint(secrets)));
        }
        text
    }

    fn insert(&mut self, value: &str, kind: &'static str) {
        let in_json = value.replace('\\', r"\\").replace('"', "\\\"");
        for form in [value.replace('/', r"\/"), in_json, value.to_owned()] {
            self.learnt.entry(form).or_insert(kind);
        }
        self.searchers.take();
    }

    fn learnt_in(&self, text: &str) -> Vec<Secret> {
        let searchers = self.searchers.get_or_init(|| {
            let learnt = self.learnt.iter().map(|(value, &kind)| (value.as_str(), kind));
            Searcher::for_values(&learnt.collect::<Vec<_>>())
        });
        let hits = searchers.iter().flat_map(|Searcher { automaton, kinds }| {
            automaton.find_overlapping_iter(text).map(|hit| (hit.range(), kinds[hit.pattern()]))
        });
        hits.filter(|(range, _)| range.len() >= 12 || is_whole_word(text, range))
            .map(|(range, kind)| Secret { range, kind, confidence: None })
            .collect()
    }
}

impl fmt::Debug for Masker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Masker").finish_non_exhaustive()
    }
}

struct Searcher {
    automaton: AhoCorasick,
    kinds: Vec<&'static str>,
}

impl Searcher {
    /// One searcher, unless the values are too many for one automaton.
    fn for_values(values: &[(&str, &'static str)]) -> Vec<Self> {
        if values.is_empty() {
            return Vec::new();
        }
        match AhoCorasick::new(values.iter().map(|&(value, _)| value)) {
            Ok(automaton) => {
                vec![Self { automaton, kinds: values.iter().map(|&(_, kind)| kind).collect() }]
            }
            Err(_) if values.len() == 1 => Vec::new(),
            Err(_) => values.chunks(values.len().div_ceil(2)).flat_map(Self::for_values).collect(),
        }
    }
}

fn secrets_of(file: &FileChange) -> Vec<(&str, &'static str)> {
    let withheld_as = file.old_path().into_iter().chain([&*file.path]).find(|it| is_withheld(it));
    let mut values = Vec::new();
    for side in [Side::Head, Side::Base] {
        let Some((version, text)) = file.version(side).zip(file.text(side)) else { continue };
        let syntax = Syntax::of(withheld_as.unwrap_or(&version.path));
        let found = stretches(file, side, text).into_iter().flat_map(|stretch| {
            let pieces = scan(stretch, syntax).into_pieces().into_iter();
            pieces.map(|it| (&stretch[it.range], it.kind, it.confidence))
        });
        values.extend(found.filter_map(|(value, kind, confidence)| {
            let is_reported = confidence.is_some() && value.len() >= 8;
            (is_reported || value::is_distinctive(value)).then_some((value, kind))
        }));
        if let Some(path) = withheld_as {
            values.extend(
                withheld::secret_values(path, text.as_str()).into_iter().map(|it| (it, "secret")),
            );
        }
    }
    values
}

/// What to scan of one side. Only a private key spans lines, so the lines that the base shares with
/// the head have nothing more to give, unless a rename changes how they are read.
fn stretches<'a>(file: &FileChange, side: Side, text: &'a Text) -> Vec<&'a str> {
    if side == Side::Head || file.old_path().is_some() || key_block::may_be_in(text.as_str()) {
        return vec![text.as_str()];
    }
    file.changed_runs(side).map(|run| text.slice(run)).collect()
}

fn is_whole_word(text: &str, range: &Range<usize>) -> bool {
    starts_word(text, range.start) && !text[range.end..].starts_with(char::is_alphanumeric)
}

/// Drops what lies within a mask, as a learnt value may.
fn outside_masks(text: &str, mut secrets: Vec<Secret>) -> Vec<Secret> {
    if !secrets.is_empty() {
        let openings = text.match_indices(MASK_OPENING);
        let masks: Vec<Range<usize>> =
            openings.filter_map(|(at, _)| Some(at..at + mask_length(&text[at..])?)).collect();
        secrets.retain(|Secret { range, .. }| {
            let next = masks.partition_point(|mask| mask.end < range.end);
            masks.get(next).is_none_or(|mask| mask.start > range.start)
        });
    }
    secrets
}

fn replaced(text: &str, secrets: &[Secret]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for Secret { range, kind, .. } in secrets {
        masked.extend([&text[copied..range.start], MASK_OPENING, kind, "]"]);
        copied = range.end;
    }
    masked + &text[copied..]
}
