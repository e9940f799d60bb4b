//! Holds a loop's report to its contract.

use std::iter::Peekable;

use super::render::{ITEM_ID, is_emoji, value_of};
use crate::record::Decision;
use crate::report::validate::{
    Document, Line, Validator, Violation, Violations, without_code_spans,
};

pub const VALIDATOR: Validator = Validator {
    contract: "loop",
    recognises: |document| {
        document.prose().any(|(_, text)| {
            text.starts_with("review_cycles:") || text.starts_with("**Final decision:**")
        })
    },
    violations,
    citations: |_| Vec::new(),
};

struct Reader<'a> {
    /// Those that are not blank.
    lines: Peekable<std::vec::IntoIter<Line<'a>>>,
    last_line: u32,
    cycles: u32,
    faults: Violations,
}

fn violations(document: &Document) -> Vec<Violation> {
    let lines = Vec::from_iter(document.lines().filter(|(_, text)| !text.is_empty()));
    let last_line = lines.last().map_or(1, |line| line.0);
    let mut reader = Reader {
        lines: lines.into_iter().peekable(),
        last_line,
        cycles: u32::MAX,
        faults: Violations::default(),
    };
    reader.front_matter();
    reader.expect("# ", "title", "a `# ` title");
    reader.body();
    reader.ending();
    for (line, text) in document
        .prose()
        .skip_while(|(_, text)| !text.starts_with("# "))
        .skip(1)
    {
        let words = without_code_spans(text);
        let inner = words.trim_start_matches(['>', ' ']);
        let banned = [
            (
                inner.starts_with('#') && inner.trim_start_matches('#').starts_with(' '),
                "a heading",
            ),
            (inner.starts_with('|') && inner.ends_with('|'), "a table"),
            (words.contains(is_emoji), "an emoji"),
            (ITEM_ID.is_match(text), "a finding's id"),
        ];
        for (_, what) in banned.into_iter().filter(|it| it.0) {
            reader
                .faults
                .add(line, "banned", format!("the report may not hold {what}"));
        }
    }
    reader.faults.into_violations()
}

impl<'a> Reader<'a> {
    fn front_matter(&mut self) {
        if self.lines.next_if(|line| line.1 == "---").is_none() {
            self.faults.add(
                1,
                "front-matter",
                "it must open with front matter between `---` lines",
            );
        }
        let mut keys = Vec::new();
        while let Some((line, text)) = self
            .lines
            .next_if(|line| line.1 != "---" && !line.1.starts_with("# "))
        {
            let (key, value) = text
                .split_once(':')
                .map_or((text, ""), |(key, value)| (key, value_of(value)));
            let is_valid = match key {
                _ if keys.contains(&key) => false,
                "created" => value.len() == 10 && value.parse::<jiff::civil::Date>().is_ok(),
                "task" => !value.is_empty() && !value.contains([' ', '<']),
                "review_cycles" => value
                    .parse()
                    .inspect(|&cycles| self.cycles = cycles)
                    .is_ok(),
                _ => false,
            };
            if !is_valid {
                self.faults.add(line, "front-matter", "give `created: YYYY-MM-DD`, an optional `task: slug` and `review_cycles: N`, once each");
            }
            keys.push(key);
        }
        for key in ["created", "review_cycles"]
            .into_iter()
            .filter(|key| !keys.contains(key))
        {
            self.faults
                .add(1, "front-matter", format!("`{key}` is missing"));
        }
        self.expect(
            "---",
            "front-matter",
            "the `---` that closes the front matter",
        );
    }

    fn body(&mut self) {
        let is_body = |line: &Line| line.1 != "---" && !line.1.starts_with("**Final decision:**");
        let (mut topics, mut sentences) = (0, Vec::new());
        while let Some((line, text)) = self.lines.next_if(is_body) {
            match text.strip_prefix("Topic:") {
                Some(title) => {
                    self.filled((line, title), "topic");
                    self.turns(line);
                    self.expect("**Conclusion:**", "topic", "the topic's `**Conclusion:**`");
                    topics += 1;
                }
                None => sentences.push((line, text)),
            }
        }
        let allowed = usize::from(
            topics == 0
                && sentences
                    .first()
                    .is_some_and(|it| !it.1.starts_with(['>', '*'])),
        );
        for &(line, _) in &sentences[allowed..] {
            self.faults.add(line, "topic", "this belongs to no topic; each is a `Topic:` line, one quote block and one conclusion");
        }
        if topics == 0 && sentences.is_empty() {
            let line = self.next_line();
            self.faults.add(
                line,
                "topic",
                "with no topic, one sentence must say that nothing material was discussed",
            );
        }
    }

    /// `En` comes before `Rn`. Only the last Editor turn may be for a pass that has not run.
    fn turns(&mut self, topic: u32) {
        let (mut previous, mut last_line, mut is_parted) = (None, None, true);
        while let Some((line, text)) = self.lines.next_if(|line| line.1.starts_with('>')) {
            if last_line.replace(line).is_some_and(|last| last + 1 != line) {
                self.faults.add(
                    line,
                    "turns",
                    "a topic has one quote block; part its turns with a bare `>`",
                );
            }
            let text = text[1..].trim_start();
            let Some((turn @ (pass, is_reviewer), words)) = label(text) else {
                if previous.is_none() {
                    self.faults
                        .add(line, "turns", "a turn opens with `**En:**` or `**Rn:**`");
                }
                is_parted = text.is_empty();
                continue;
            };
            let has_list = self.lines.peek().is_some_and(|next| {
                next.1.starts_with('>') && label(next.1[1..].trim_start()).is_none()
            });
            for (is_wrong, message) in [
                (
                    !std::mem::take(&mut is_parted),
                    "turns are parted by a bare `>`",
                ),
                (
                    previous
                        .replace(turn)
                        .is_some_and(|previous| previous >= turn),
                    "turns go in order: E1, R1, E2, R2",
                ),
                (
                    pass == 0 || pass.saturating_sub(u32::from(!is_reviewer)) > self.cycles,
                    "this pass is not within `review_cycles`",
                ),
                (
                    words.trim().is_empty() && !has_list,
                    "this turn says nothing",
                ),
            ] {
                if is_wrong {
                    self.faults.add(line, "turns", message);
                }
            }
        }
        if previous.is_none() {
            self.faults
                .add(topic, "turns", "this topic has no turns in a quote block");
        }
    }

    fn ending(&mut self) {
        self.expect(
            "---",
            "order",
            "one horizontal rule before the final decision",
        );
        let decision = self
            .expect("**Final decision:**", "order", "`**Final decision:**`")
            .and_then(|(line, text)| {
                let decision = Decision::ALL
                    .into_iter()
                    .find(|it| text == format!("`{}`", it.word()));
                if decision.is_none() {
                    self.faults.add(
                        line,
                        "decision",
                        "the decision is one of the six, in backticks",
                    );
                }
                decision
            });
        self.expect("**Outcome:**", "order", "`**Outcome:**`");
        if let Some((line, text)) = self.expect("**Remaining:**", "order", "`**Remaining:**`") {
            let is_none = text.trim_matches(['`', '.']).eq_ignore_ascii_case("none");
            match decision {
                Some(Decision::Approved) if !is_none => {
                    self.faults
                        .add(line, "decision", "nothing can remain after APPROVED")
                }
                Some(Decision::NeedsUser | Decision::Blocked) if is_none => {
                    self.faults.add(
                        line,
                        "decision",
                        "a pause gives the exact question or the resume condition",
                    );
                }
                _ => {}
            }
        }
        if decision.is_some_and(|it| it != Decision::UserStop) && self.cycles == 0 {
            self.faults.add(
                1,
                "front-matter",
                "`review_cycles` counts the pass that decided, so it is at least 1",
            );
        }
        if let Some((line, _)) = self.lines.next() {
            self.faults
                .add(line, "order", "nothing may follow `**Remaining:**`");
        }
    }

    /// Takes the next line if it opens so, and gives the rest of it. Its text may be wrapped.
    fn expect(&mut self, opening: &str, rule: &'static str, what: &str) -> Option<Line<'a>> {
        let Some((line, text)) = self.lines.next_if(|line| line.1.starts_with(opening)) else {
            let line = self.next_line();
            self.faults
                .add(line, rule, format!("{what} should come here"));
            return None;
        };
        let rest = text[opening.len()..].trim();
        if opening != "---" {
            self.filled((line, rest), rule);
            let goes_on = |next: &Line, last: u32| {
                next.0 == last + 1
                    && !next.1.starts_with(['*', '-', '#', '>'])
                    && !next.1.starts_with("Topic:")
            };
            let mut last = line;
            while let Some((line, _)) = self
                .lines
                .next_if(|next| opening != "# " && goes_on(next, last))
            {
                last = line;
            }
        }
        Some((line, rest))
    }

    fn filled(&mut self, (line, text): Line, rule: &'static str) {
        let text = text.trim();
        if text.is_empty() || text.starts_with('<') && text.ends_with('>') {
            self.faults
                .add(line, rule, "this is blank, or still a placeholder");
        }
    }

    fn next_line(&mut self) -> u32 {
        self.lines.peek().map_or(self.last_line, |line| line.0)
    }
}

/// A turn's pass, whether it is the Reviewer's, and its words.
fn label(text: &str) -> Option<((u32, bool), &str)> {
    let (label, words) = text.strip_prefix("**")?.split_once(":**")?;
    let pass = label.strip_prefix(['E', 'R'])?.parse().ok()?;
    Some(((pass, label.starts_with('R')), words))
}

#[cfg(test)]
mod tests {

    use crate::report::validate::validate;

    const REPORT: &str = "---\ncreated: 2030-01-31\nreview_cycles: 2\n---\n\n# Retry plan\n\nTopic: Backoff\n\n\
        > **E1:** Retries at once.\n>\n> **R1:**\n> - It floods.\n> - No cap.\n>\n> **E2:** Added both.\n>\n> **R2:** Good.\n\n\
        **Conclusion:** Capped backoff,\nwith jitter.\n\n---\n\n**Final decision:** `APPROVED`\n\n**Outcome:** Ready.\n\n**Remaining:** none\n";

    #[test]
    fn each_break_is_named() {
        assert_eq!(validate(REPORT).violations, []);
        for (old, new, rule) in [
            ("2030-01-31", "2030-02-31", "front-matter"),
            ("review_cycles: 2\n", "", "front-matter"),
            (
                "review_cycles: 2",
                "review_cycles: 2\nreviewer: me",
                "front-matter",
            ),
            ("review_cycles: 2", "review_cycles: 1", "turns"),
            ("# Retry plan\n", "", "title"),
            ("Topic: Backoff", "Topic: <question>", "topic"),
            ("**Conclusion:**", "So:", "topic"),
            ("**E2:**", "**E1:**", "turns"),
            ("both.\n>\n", "both.\n", "turns"),
            ("both.\n>\n", "both.\n\n", "turns"),
            ("Good.", "F1 is fixed.", "banned"),
            ("Good.", "Good ✅", "banned"),
            ("> - No cap.", "> | a | b |", "banned"),
            ("jitter.\n\n---", "jitter.\n", "order"),
            ("`APPROVED`", "`DONE`", "decision"),
            ("`APPROVED`", "`BLOCKED`", "decision"),
            ("none\n", "one test\n", "decision"),
            ("none\n", "none\n\n## Appendix\n", "order"),
        ] {
            let found = validate(&REPORT.replace(old, new)).violations;
            assert!(found.iter().any(|it| it.rule == rule), "{new}: {found:?}");
        }
    }
}
