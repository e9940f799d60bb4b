//! Validates an envelope, and recomputes its arithmetic.

use serde_json::Value;

use super::arithmetic::{Listed, Stated};
use super::block::class_names;
use super::has_word;
use crate::code::change::Lines;
use crate::record::{INCOMPLETE, Tally};
use crate::report::contract::pr::envelope::SCHEMA;
use crate::report::validate::{
    CitedPlace, Document, JsonLines, Line, Validator, Violation, Violations,
};

pub const ENVELOPE: Validator = Validator {
    contract: "pr envelope",
    recognises: |document| {
        let json = document.value();
        json["schema"]
            .as_str()
            .is_some_and(|schema| schema.starts_with("mstar."))
            || json
                .get("summary_md")
                .or(json["findings"][0].get("mergeClass"))
                .is_some()
    },
    violations,
    citations,
};

/// Reads values by their pointers, and notes each that is not as the contract says.
struct Reader<'a> {
    json: &'a Value,
    lines: JsonLines,
    faults: Violations,
}

impl<'a> Reader<'a> {
    fn has(&self, pointer: &str) -> bool {
        self.json
            .pointer(pointer)
            .is_some_and(|value| !value.is_null())
    }

    fn add(&mut self, pointer: &str, rule: &'static str, problem: &str) {
        let message = format!(
            "`{}` {problem}",
            pointer.trim_start_matches('/').replace('/', ".")
        );
        self.faults.add(self.lines.line(pointer), rule, message);
    }

    fn read<T>(
        &mut self,
        pointer: &str,
        kind: &str,
        as_kind: fn(&'a Value) -> Option<T>,
    ) -> Option<(u32, T)> {
        match self.json.pointer(pointer).map(as_kind) {
            Some(Some(value)) => return Some((self.lines.line(pointer), value)),
            Some(None) => self.add(pointer, "shape", &format!("must be {kind}")),
            None => self.add(pointer, "missing", "is missing"),
        }
        None
    }

    fn text(&mut self, pointer: &str) -> Option<Line<'a>> {
        self.read(pointer, "text that is not blank", |it| {
            it.as_str().filter(|it| !it.trim().is_empty())
        })
    }

    fn count(&mut self, pointer: &str) -> Option<(u32, usize)> {
        self.read(pointer, "a whole number", |it| {
            usize::try_from(it.as_u64()?).ok()
        })
    }

    fn is_object(&mut self, pointer: &str) -> bool {
        self.read(pointer, "an object", Value::as_object).is_some()
    }

    fn optional<T>(
        &mut self,
        pointer: &str,
        kind: &str,
        as_kind: fn(&'a Value) -> Option<T>,
    ) -> Option<T> {
        self.has(pointer)
            .then(|| self.read(pointer, kind, as_kind))?
            .map(|(_, value)| value)
    }

    fn is_incomplete(&self) -> bool {
        self.json["status"] == INCOMPLETE
    }

    /// Whether this is the null verdict or score of an incomplete review.
    fn is_left_open(&self, pointer: &str) -> bool {
        self.is_incomplete() && !self.has(pointer)
    }

    fn verdict(&mut self, pointer: &str) -> Stated {
        let mut stated = Stated::default();
        if self.is_left_open(pointer) {
            return stated;
        }
        self.text(pointer)
            .into_iter()
            .for_each(|word| stated.read_verdict(word, &mut self.faults));
        stated
    }

    /// The finding's line and class.
    fn finding(&mut self, at: &str) -> Option<(u32, usize)> {
        self.is_object(at).then_some(())?;
        if self.json.pointer(&format!("{at}/severity")).is_some() {
            self.add(
                &format!("{at}/severity"),
                "vocabulary",
                "is no key of the envelope: use `mergeClass`",
            );
        }
        for key in ["title", "body"] {
            self.text(&format!("{at}/{key}"));
        }
        for key in ["category", "file_path", "fingerprint_hint"] {
            self.optional(&format!("{at}/{key}"), "text", Value::as_str);
        }
        let [first, last] = ["line_start", "line_end"].map(|key| {
            self.optional(&format!("{at}/{key}"), "a line's number", |it| {
                it.as_u64().filter(|it| *it > 0)
            })
        });
        if last.is_some() && last < first {
            self.add(&format!("{at}/line_end"), "shape", "is before `line_start`");
        }
        let class = self.text(&format!("{at}/mergeClass"))?;
        Some((
            class.0,
            self.faults.one_of(class, "`mergeClass`", &class_names())?,
        ))
    }

    fn tally(&mut self) -> Stated {
        let mut stated = self.verdict("/tally/verdict");
        if !self.is_left_open("/tally/scorePct") {
            stated.score = self.count("/tally/scorePct");
        }
        if self.is_object("/tally/tally") {
            let keys = ["mustFix", "shouldFix", "nit", "unverified"];
            stated.counts = keys.map(|key| self.count(&format!("/tally/tally/{key}")));
        }
        stated.check(&mut self.faults);
        let headline = if self.is_incomplete() {
            Tally::incomplete_headline
        } else {
            Tally::headline
        };
        let (header, due) = (
            self.text("/tally/chatHeader"),
            stated.tally().map(|it| headline(it).join("\n")),
        );
        if let Some((_, due)) = header
            .zip(due)
            .filter(|((_, header), due)| header.trim_end() != due)
        {
            self.add(
                "/tally/chatHeader",
                "arithmetic",
                &format!("must be {due:?}"),
            );
        }
        stated
    }
}

fn violations(document: &Document) -> Vec<Violation> {
    let mut reader = Reader {
        json: document.value(),
        lines: JsonLines::of(document),
        faults: Violations::default(),
    };
    if reader
        .text("/schema")
        .is_some_and(|(_, schema)| schema != SCHEMA)
    {
        reader.add("/schema", "literal", &format!("must be `{SCHEMA}`"));
    }
    let (outer, summary) = (reader.verdict("/verdict"), reader.text("/summary_md"));
    let findings = reader
        .read("/findings", "an array", Value::as_array)
        .and_then(|(_, all)| {
            let classes: Vec<_> = (0..all.len())
                .map(|at| reader.finding(&format!("/findings/{at}")))
                .collect();
            classes.into_iter().collect()
        });
    if reader
        .optional("/target", "an object", Value::as_object)
        .is_some()
    {
        reader.optional("/target/pr", "a number", Value::as_u64);
        for key in ["owner", "repo", "head_sha"] {
            reader.optional(&format!("/target/{key}"), "text", Value::as_str);
        }
    }
    if reader.is_object("/tally") {
        // Only the summary can tell of unmet criteria, which count but are no findings.
        let tells = |text| {
            ["unmet", "AC", "criterion", "criteria"]
                .iter()
                .any(|it| has_word(text, it))
        };
        let unmet = 0..=if summary.is_some_and(|(_, text)| tells(text)) {
            usize::MAX
        } else {
            0
        };
        let stated = reader.tally();
        stated.check_against(
            &Listed {
                findings,
                unmet,
                unverified: None,
            },
            &mut reader.faults,
        );
        outer.check_repeats(&stated, &mut reader.faults);
    }
    reader.faults.into_violations()
}

fn citations(document: &Document) -> Vec<CitedPlace> {
    let lines = JsonLines::of(document);
    let cite = |(at, finding): (usize, &Value)| {
        let number = |key: &str| {
            finding[key]
                .as_u64()
                .map(|it| u32::try_from(it).unwrap_or(u32::MAX))
        };
        Some(CitedPlace {
            line: lines.line(&format!("/findings/{at}/file_path")),
            path: finding["file_path"].as_str()?.into(),
            lines: number("line_start")
                .map(|first| Lines::new(first, number("line_end").unwrap_or(first))),
        })
    };
    document.value()["findings"]
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .filter_map(cite)
        .collect()
}
