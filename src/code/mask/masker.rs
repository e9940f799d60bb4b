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

use super::input::Syntax;
use super::learning::{self, Learnt, Reach, SecretValues};
use super::scan::scan_for_masking;
use super::withheld::{self, Secrecy};
use super::{MASK_OPENING, Secret, disjoint, mask_length};
use crate::code::change::Change;
use crate::code::error::{Error, Result};

/// Masks what the rules recognise, and every value that it has learnt, wherever it appears.
#[derive(Default)]
pub struct Masker {
    learnt: BTreeMap<String, Learnt>,
    searchers: OnceLock<Vec<Searcher>>,
}

impl Masker {
    /// Learns the secrets on both sides of every file. A password that is an ordinary word is
    /// masked only where it is assigned, and one that is also an identifier only in quotes.
    pub fn for_change(change: &Change) -> Self {
        Self::with_texts(change, &[])
    }

    /// Also learns the secrets of other texts, which the change may repeat. Each comes with its
    /// path, which is empty for prose such as a commit message.
    pub fn with_texts(change: &Change, texts: &[(&str, &str)]) -> Self {
        let mut masker = Self::default();
        for (value, learnt) in learning::values(change, texts) {
            masker.insert(value, learnt);
        }
        masker
    }

    /// Adds values that `change` may repeat.
    pub fn learn_all(&mut self, values: &SecretValues, change: &Change) {
        for (value, learnt) in values.for_change(change) {
            self.insert(value, learnt);
        }
    }

    /// Adds a value, such as the user's API key. A short word, like the `none` or `ollama` that a
    /// local server is given, is no secret and is ignored.
    pub fn learn(&mut self, value: &str) {
        for line in value.lines().map(str::trim) {
            let is_word = line.len() < 8 && line.bytes().all(|byte| byte.is_ascii_alphabetic());
            if line.len() >= 4 && !is_word {
                self.insert(
                    line,
                    Learnt {
                        kind: "secret",
                        reach: Reach::by_length(line),
                    },
                );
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
        if Secrecy::of(path, text) == Secrecy::Withheld {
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
            let secrets = scan_for_masking(&text, syntax, self.learnt_in(&text));
            let secrets = outside_masks(&text, secrets);
            if secrets.is_empty() {
                break;
            }
            text = Cow::Owned(replaced(&text, &disjoint(secrets)));
        }
        text
    }

    fn insert(&mut self, value: &str, learnt: Learnt) {
        let in_json = value.replace('\\', r"\\").replace('"', "\\\"");
        for form in [value.replace('/', r"\/"), in_json, value.to_owned()] {
            self.learnt.entry(form).or_insert(learnt);
        }
        self.searchers.take();
    }

    fn learnt_in(&self, text: &str) -> Vec<Secret> {
        let searchers = self.searchers.get_or_init(|| {
            let values = self
                .learnt
                .iter()
                .map(|(value, &learnt)| (value.as_str(), learnt));
            Searcher::for_values(&values.collect::<Vec<_>>())
        });
        let mut secrets = Vec::new();
        for Searcher { automaton, learnt } in searchers {
            for hit in automaton.find_overlapping_iter(text) {
                let Learnt { kind, reach } = learnt[hit.pattern()];
                if reach.covers(text, hit.range()) {
                    secrets.push(Secret {
                        range: hit.range(),
                        kind,
                        confidence: None,
                    });
                }
            }
        }
        secrets
    }
}

impl fmt::Debug for Masker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Masker").finish_non_exhaustive()
    }
}

struct Searcher {
    automaton: AhoCorasick,
    /// One for each of the automaton's patterns.
    learnt: Vec<Learnt>,
}

impl Searcher {
    /// One searcher, unless the values are too many for one automaton.
    fn for_values(values: &[(&str, Learnt)]) -> Vec<Self> {
        if values.is_empty() {
            return Vec::new();
        }
        match AhoCorasick::new(values.iter().map(|&(value, _)| value)) {
            Ok(automaton) => {
                vec![Self {
                    automaton,
                    learnt: values.iter().map(|&(_, learnt)| learnt).collect(),
                }]
            }
            Err(_) if values.len() == 1 => Vec::new(),
            Err(_) => values
                .chunks(values.len().div_ceil(2))
                .flat_map(Self::for_values)
                .collect(),
        }
    }
}

/// Drops what lies within a mask, as a learnt value may.
fn outside_masks(text: &str, mut secrets: Vec<Secret>) -> Vec<Secret> {
    if !secrets.is_empty() {
        let openings = text.match_indices(MASK_OPENING);
        let masks: Vec<Range<usize>> = openings
            .filter_map(|(at, _)| Some(at..at + mask_length(&text[at..])?))
            .collect();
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
