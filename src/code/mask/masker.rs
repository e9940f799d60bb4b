//! Replaces secrets with masks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::learning::{self, LearntValue, MaskScope, SecretValues};
use super::masks::{outside_masks, with_masks};
use super::scan::scan_for_masking;
use super::secrecy::Secrecy;
use super::secret::{Secret, disjoint};
use super::syntax::Syntax;
use super::withheld;
use crate::code::change::Change;
use crate::code::error::{Error, Result};

/// Masks what the rules recognise, and every value that it has learnt, wherever it appears.
#[derive(Default)]
pub struct Masker {
    learnt: BTreeMap<String, LearntValue>,
    /// The searchers for the learnt values, built on first use and dropped when one is added.
    searchers: OnceLock<Vec<ValueSearcher>>,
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

    /// Adds every value that another masker has learnt.
    pub fn learn_from(&mut self, other: &Self) {
        self.learnt.extend(other.learnt.clone());
        self.searchers.take();
    }

    /// Adds a value, such as the user's API key. A short word, like the `none` or `ollama` that a
    /// local server is given, is no secret and is ignored.
    pub fn learn(&mut self, value: &str) {
        const MIN_BYTES: usize = 4;
        const MIN_WORD_BYTES: usize = 8;
        for line in value.lines().map(str::trim) {
            let is_word = line.bytes().all(|byte| byte.is_ascii_alphabetic());
            let min_bytes = if is_word { MIN_WORD_BYTES } else { MIN_BYTES };
            if line.len() >= min_bytes {
                let learnt = LearntValue {
                    kind: "secret",
                    scope: MaskScope::by_length(line),
                };
                self.insert(line, learnt);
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
            Cow::Owned(withheld::names_only(path, &self.mask(text)))
        } else {
            self.mask_as(Syntax::from_path(path), text)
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

    /// Masks every string in a record. It goes through the serialised form, so that a field added
    /// later cannot be forgotten.
    pub fn mask_all<T: Serialize + DeserializeOwned>(&self, record: &T) -> Result<T> {
        let masked = serde_json::to_value(record)
            .and_then(|value| serde_json::from_value(self.mask_json(value)));
        masked.map_err(|error| Error::bug(format!("cannot mask the report: {error}")))
    }

    fn mask_as<'a>(&self, syntax: Syntax, text: &'a str) -> Cow<'a, str> {
        // A mask ends a word, which can reveal a secret that was glued to the one it hides.
        const MAX_PASSES: usize = 8;
        let mut text = Cow::Borrowed(text);
        for _ in 0..MAX_PASSES {
            let secrets = scan_for_masking(&text, syntax, self.learnt_in(&text));
            let secrets = outside_masks(&text, secrets);
            if secrets.is_empty() {
                break;
            }
            text = Cow::Owned(with_masks(&text, &disjoint(secrets)));
        }
        text
    }

    /// Learns a value, also in the two forms that JSON may escape it to.
    fn insert(&mut self, value: &str, learnt: LearntValue) {
        let in_json = value.replace('\\', r"\\").replace('"', "\\\"");
        for form in [value.replace('/', r"\/"), in_json, value.to_owned()] {
            self.learnt.entry(form).or_insert(learnt);
        }
        self.searchers.take();
    }

    fn build_searchers(&self) -> Vec<ValueSearcher> {
        let values: Vec<_> = self
            .learnt
            .iter()
            .map(|(value, &learnt)| (value.as_str(), learnt))
            .collect();
        ValueSearcher::for_values(&values)
    }

    /// Each place where a learnt value stands in the text, and is to be masked.
    fn learnt_in(&self, text: &str) -> Vec<Secret> {
        let searchers = self.searchers.get_or_init(|| self.build_searchers());
        let mut secrets = Vec::new();
        for ValueSearcher { automaton, learnt } in searchers {
            for hit in automaton.find_overlapping_iter(text) {
                let LearntValue { kind, scope } = learnt[hit.pattern()];
                if scope.covers(text, hit.range()) {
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

// Written by hand, so that no learnt value is ever printed.
impl fmt::Debug for Masker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Masker").finish_non_exhaustive()
    }
}

/// Finds many learnt values in one pass.
struct ValueSearcher {
    automaton: AhoCorasick,
    /// One for each of the automaton's patterns.
    learnt: Vec<LearntValue>,
}

impl ValueSearcher {
    /// One searcher, unless the values are too many for one automaton.
    fn for_values(values: &[(&str, LearntValue)]) -> Vec<Self> {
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
