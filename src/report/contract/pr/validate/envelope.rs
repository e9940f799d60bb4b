//! Validates an envelope, which is this contract's JSON, and recomputes its arithmetic.

use serde_json::Value;

use super::arithmetic::{ListedItems, StatedOutcome, StatedValue, possibly_unmet, read_class};
use super::text::has_word;
use crate::code::change::Lines;
use crate::record::INCOMPLETE;
use crate::report::contract::pr::envelope::SCHEMA;
use crate::report::validate::{
    CitedPlace, ContractRule, ReportDocument, ReportLine, Validator, Violations,
};

/// Validates what `review --format envelope` prints.
pub const ENVELOPE: Validator = Validator {
    contract: "pr envelope",
    recognises,
    check,
    citations,
};

fn recognises(document: &ReportDocument) -> bool {
    let json = document.value();
    let schema = json["schema"].as_str().unwrap_or_default();
    schema.starts_with("mstar.")
        || json.get("summary_md").is_some()
        || json["findings"][0].get("mergeClass").is_some()
}

fn check(document: &ReportDocument, violations: &mut Violations) {
    let mut envelope = EnvelopeReader {
        document,
        violations,
    };
    if envelope
        .text("/schema")
        .is_some_and(|schema| schema.text != SCHEMA)
    {
        envelope.report(
            "/schema",
            ContractRule::Literal,
            &format!("must be `{SCHEMA}`"),
        );
    }
    let at_top = envelope.verdict("/verdict");
    let summary = envelope.text("/summary_md");
    let classes = envelope.findings();
    envelope.check_target();
    if !envelope.is_object("/tally") {
        return;
    }
    let stated = envelope.tally();

    // Only the summary can tell of unmet criteria, which count but are not findings.
    let mentions_criteria = summary.is_some_and(|summary| {
        let words = ["unmet", "AC", "criterion", "criteria"];
        words.iter().any(|word| has_word(summary.text, word))
    });
    let listed = ListedItems {
        classes,
        unmet: possibly_unmet(mentions_criteria),
        unverified: None,
    };
    stated.check_counts(&listed, violations);
    at_top.check_agrees_with(&stated, violations);
}

/// Reads values by their JSON pointers, and reports each one that is not as the contract says.
struct EnvelopeReader<'a, 'v> {
    document: &'a ReportDocument<'a>,
    violations: &'v mut Violations,
}

impl<'a> EnvelopeReader<'a, '_> {
    /// Checks the findings. Returns their classes, if all can be told.
    fn findings(&mut self) -> Option<Vec<StatedValue<usize>>> {
        let findings = self.required("/findings", "an array", Value::as_array)?;
        let mut classes = Vec::new();
        for index in 0..findings.value.len() {
            classes.push(self.finding(&format!("/findings/{index}")));
        }
        classes.into_iter().collect()
    }

    /// Checks one finding, and returns its class.
    fn finding(&mut self, pointer: &str) -> Option<StatedValue<usize>> {
        if !self.is_object(pointer) {
            return None;
        }
        let field = |key: &str| format!("{pointer}/{key}");
        if self.get(&field("severity")).is_some() {
            let problem = "is no key of the envelope: use `mergeClass`";
            self.report(&field("severity"), ContractRule::Vocabulary, problem);
        }
        for key in ["title", "body"] {
            self.text(&field(key));
        }
        for key in ["category", "file_path", "fingerprint_hint"] {
            self.optional(&field(key), "text", Value::as_str);
        }
        let first = self.optional(&field("line_start"), "a line's number", as_line_number);
        let last = self.optional(&field("line_end"), "a line's number", as_line_number);
        if first.zip(last).is_some_and(|(first, last)| last < first) {
            self.report(
                &field("line_end"),
                ContractRule::Shape,
                "is before `line_start`",
            );
        }
        let class = self.text(&field("mergeClass"))?;
        read_class(class, "`mergeClass`", self.violations)
    }

    fn check_target(&mut self) {
        if self
            .optional("/target", "an object", Value::as_object)
            .is_none()
        {
            return;
        }
        self.optional("/target/pr", "a number", Value::as_u64);
        for key in ["owner", "repo", "head_sha"] {
            self.optional(&format!("/target/{key}"), "text", Value::as_str);
        }
    }

    /// Reads the `tally` object, and checks that it agrees with itself.
    fn tally(&mut self) -> StatedOutcome {
        let mut stated = self.verdict("/tally/verdict");
        if !self.is_left_open("/tally/scorePct") {
            stated.score = self.count("/tally/scorePct");
        }
        if self.is_object("/tally/tally") {
            let keys = ["mustFix", "shouldFix", "nit", "unverified"];
            stated.counts = keys.map(|key| self.count(&format!("/tally/tally/{key}")));
        }
        stated.check_formula(self.violations);

        if let Some(header) = self.text("/tally/chatHeader")
            && let Some(tally) = stated.tally()
        {
            let lines = if self.is_incomplete() {
                tally.incomplete_headline()
            } else {
                tally.headline()
            };
            let expected = lines.join("\n");
            if header.text.trim_end() != expected {
                let problem = format!("must be {}", Value::from(expected));
                self.report("/tally/chatHeader", ContractRule::Arithmetic, &problem);
            }
        }
        stated
    }

    /// Reads an outcome that has only its verdict so far.
    fn verdict(&mut self, pointer: &str) -> StatedOutcome {
        let mut stated = StatedOutcome::default();
        if !self.is_left_open(pointer)
            && let Some(word) = self.text(pointer)
        {
            stated.read_verdict(word, self.violations);
        }
        stated
    }

    fn is_incomplete(&self) -> bool {
        self.document.value()["status"] == INCOMPLETE
    }

    /// Whether this is the null verdict or score of an incomplete review.
    fn is_left_open(&self, pointer: &str) -> bool {
        self.is_incomplete() && self.is_absent(pointer)
    }

    fn text(&mut self, pointer: &str) -> Option<ReportLine<'a>> {
        let text = self.required(pointer, "text that is not blank", |value| {
            value.as_str().filter(|text| !text.trim().is_empty())
        })?;
        Some(ReportLine::new(text.line, text.value))
    }

    fn count(&mut self, pointer: &str) -> Option<StatedValue<usize>> {
        self.required(pointer, "a whole number", |value| {
            usize::try_from(value.as_u64()?).ok()
        })
    }

    fn is_object(&mut self, pointer: &str) -> bool {
        self.required(pointer, "an object", Value::as_object)
            .is_some()
    }

    /// Reads a value that must be there. `kind` says in words what `convert` accepts.
    fn required<T>(
        &mut self,
        pointer: &str,
        kind: &str,
        convert: fn(&'a Value) -> Option<T>,
    ) -> Option<StatedValue<T>> {
        let Some(value) = self.get(pointer) else {
            self.report(pointer, ContractRule::Missing, "is missing");
            return None;
        };
        let Some(value) = convert(value) else {
            self.report(pointer, ContractRule::Shape, &format!("must be {kind}"));
            return None;
        };
        Some(StatedValue::new(self.document.line_of(pointer), value))
    }

    /// Reads a value that may be null or left out.
    fn optional<T>(
        &mut self,
        pointer: &str,
        kind: &str,
        convert: fn(&'a Value) -> Option<T>,
    ) -> Option<T> {
        if self.is_absent(pointer) {
            return None;
        }
        Some(self.required(pointer, kind, convert)?.value)
    }

    fn get(&self, pointer: &str) -> Option<&'a Value> {
        self.document.value().pointer(pointer)
    }

    fn is_absent(&self, pointer: &str) -> bool {
        self.get(pointer).is_none_or(Value::is_null)
    }

    fn report(&mut self, pointer: &str, rule: ContractRule, problem: &str) {
        let name = pointer.trim_start_matches('/').replace('/', ".");
        let line = self.document.line_of(pointer);
        self.violations
            .add(line, rule, format!("`{name}` {problem}"));
    }
}

fn as_line_number(value: &Value) -> Option<u64> {
    value.as_u64().filter(|&number| number > 0)
}

fn citations(document: &ReportDocument) -> Vec<CitedPlace> {
    let Some(findings) = document.value()["findings"].as_array() else {
        return Vec::new();
    };
    let mut places = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        if let Some(path) = finding["file_path"].as_str() {
            places.push(CitedPlace {
                line: document.line_of(&format!("/findings/{index}/file_path")),
                path: path.into(),
                lines: cited_lines(finding),
            });
        }
    }
    places
}

fn cited_lines(finding: &Value) -> Option<Lines> {
    let number = |key: &str| Some(u32::try_from(finding[key].as_u64()?).unwrap_or(u32::MAX));
    let first = number("line_start")?;
    Some(Lines::new(first, number("line_end").unwrap_or(first)))
}
