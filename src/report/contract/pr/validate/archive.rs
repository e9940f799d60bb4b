//! Validates an archived report: its front matter, and the body or the display below it.

use jiff::civil::Date;

use super::arithmetic::Stated;
use super::{bare, block, body, chat, filled, has_word, in_markdown};
use crate::report::validate::{Document, Line, Validator, Violations};

pub const ARCHIVE: Validator = Validator {
    contract: "pr archive",
    recognises: |document| {
        let is_sign = |text: &str| {
            ["type: pr-review", "score_pct:", "review_url:"]
                .iter()
                .any(|it| text.starts_with(it))
        };
        parts(&filled(document))
            .is_some_and(|(front, _)| front.iter().any(|(_, text)| is_sign(text)))
    },
    violations: |document| in_markdown(document, |lines, faults| check(document, lines, faults)),
    citations: |document| match parts(&filled(document)) {
        Some((_, Some(below))) if body::is_body(below) => block::citations(below),
        Some((_, Some(below))) => chat::citations(below),
        _ => Vec::new(),
    },
};

/// A seat's evidence file, whose content the contract leaves free.
pub const EVIDENCE: Validator = Validator {
    contract: "pr evidence",
    recognises: |document| {
        let opens = |text: &str| {
            ["# Stage 1 evidence: ", "# Stage 2 evidence: "]
                .iter()
                .any(|it| text.starts_with(it))
        };
        document.lines().next().is_some_and(|(_, text)| opens(text))
    },
    violations: |document| in_markdown(document, |_, _| ()),
    citations: |_| Vec::new(),
};

const REQUIRED: [&str; 7] = [
    "type",
    "verdict",
    "score_pct",
    "tally",
    "comments",
    "review_url",
    "generated_at",
];
const OPTIONAL: [&str; 6] = ["tier", "pr", "url", "head", "base", "pipeline"];

/// The front matter and, if that is closed, what is below it.
fn parts<'a>(lines: &'a [Line<'a>]) -> Option<(&'a [Line<'a>], Option<&'a [Line<'a>]>)> {
    let [(_, "---"), rest @ ..] = lines else {
        return None;
    };
    Some(match rest.iter().position(|(_, text)| *text == "---") {
        Some(end) => (&rest[..end], Some(&rest[end + 1..])),
        None => (rest, None),
    })
}

/// Read line by line: the contract's own `review_url: failed: why` is not YAML.
struct Front<'a>(Vec<&'a [Line<'a>]>);

impl<'a> Front<'a> {
    fn entries(&self, key: &str) -> impl Iterator<Item = &'a [Line<'a>]> {
        self.0
            .iter()
            .copied()
            .filter(move |entry| pair(entry[0]).is_some_and(|(name, _)| name == key))
    }

    fn get(&self, key: &str) -> Option<Line<'a>> {
        pair(self.entries(key).next()?[0]).map(|(_, value)| value)
    }

    /// The pairs of a mapping, in braces or indented.
    fn mapping(&self, key: &str) -> Vec<(&'a str, Line<'a>)> {
        let below = self
            .entries(key)
            .take(1)
            .flat_map(|entry| entry[1..].iter().copied());
        let split =
            |(line, text): Line<'a>| text.split(['{', ',', '}']).map(move |part| (line, part));
        self.get(key)
            .into_iter()
            .chain(below)
            .flat_map(split)
            .filter_map(pair)
            .collect()
    }
}

fn pair((line, text): Line<'_>) -> Option<(&str, Line<'_>)> {
    let (name, value) = text.split(" #").next()?.split_once(':')?;
    Some((bare(name), (line, bare(value))))
}

fn check(document: &Document, lines: &[Line], faults: &mut Violations) {
    let Some((front, Some(below))) = parts(lines) else {
        return faults.add(1, "literal", "the front matter has no closing `---`");
    };
    let front = Front(
        front
            .chunk_by(|_, (_, text)| text.starts_with([' ', '\t', '}']))
            .collect(),
    );
    let stated = check_front(&front, faults);
    let is_posted = check_posting(&front, faults);

    let title = usize::from(
        below
            .first()
            .is_some_and(|(_, text)| text.starts_with("# ")),
    );
    let (below, end) = (&below[title..], lines.last().map_or(1, |it| it.0));
    let (line, is_body) = (below.first().map_or(end, |it| it.0), body::is_body(below));
    if !is_body && !chat::is_chat(below) {
        return faults.add(
            line,
            "missing",
            "neither the posted body nor the chat display follows",
        );
    }
    if is_posted.is_some_and(|is_posted| is_posted != is_body) {
        faults.add(
            line,
            "comments",
            "a posted review archives its body, and any other its chat display",
        );
    }
    let repeated = if is_body {
        body::check(document, below, faults)
    } else {
        chat::check(below, faults)
    };
    repeated.check_repeats(&stated, faults);
    if let Some((line, "quick")) = front.get("tier")
        && !below
            .iter()
            .any(|(_, text)| has_word(text, "quick") || has_word(text, "coverage"))
    {
        faults.add(
            line,
            "missing",
            "the quick tier must declare its reduced coverage in the notes",
        );
    }
}

fn check_front(front: &Front, faults: &mut Violations) -> Stated {
    for key in REQUIRED.iter().filter(|key| front.get(key).is_none()) {
        faults.add(1, "missing", format!("the front matter has no `{key}`"));
    }
    for key in REQUIRED.iter().chain(&OPTIONAL) {
        if let Some(entry) = front.entries(key).nth(1) {
            faults.add(entry[0].0, "duplicate", format!("`{key}` comes twice"));
        }
    }
    let stages = front
        .mapping("pipeline")
        .into_iter()
        .find(|(name, _)| *name == "stages");
    let choices: [(_, _, &[&str]); 3] = [
        (front.get("type"), "`type`", &["pr-review"]),
        (front.get("tier"), "`tier`", &["quick", "default", "deep"]),
        (stages.map(|(_, value)| value), "`stages`", &["3"]),
    ];
    for (word, subject, known) in choices {
        word.and_then(|word| faults.one_of(word, subject, known));
    }
    front
        .get("pr")
        .and_then(|number| faults.number(number, "`pr`"));
    let mut require = |key: &str, form: &str, fits: fn(&str) -> bool| {
        if let Some((line, _)) = front.get(key).filter(|(_, value)| !fits(value)) {
            faults.add(line, "vocabulary", format!("`{key}` must be {form}"));
        }
    };
    require("generated_at", "a date, as YYYY-MM-DD", |it| {
        it.len() == 10 && it.parse::<Date>().is_ok()
    });
    require("head", "a commit id, or left out", |it| {
        it.len() >= 7 && it.bytes().all(|it| it.is_ascii_hexdigit())
    });
    require("url", "a URL, or left out", |it| it.starts_with("http"));

    let mut stated = Stated::default();
    front
        .get("verdict")
        .into_iter()
        .for_each(|word| stated.read_verdict(word, faults));
    front
        .get("score_pct")
        .into_iter()
        .for_each(|score| stated.read_score(score, faults));
    if let Some((line, _)) = front.get("tally") {
        stated.read_counts(line, &front.mapping("tally"), faults);
    }
    stated.check(faults);
    stated
}

/// Whether the review was posted, if that can be told.
fn check_posting(front: &Front, faults: &mut Violations) -> Option<bool> {
    let comments @ (line, state) = front.get("comments")?;
    faults.one_of(
        comments,
        "`comments`",
        &["posted", "yes", "n/a-no-pr", "failed", "skipped"],
    )?;
    let (starts, form): (&[&str], _) = match state {
        "posted" | "yes" => (&["http"], "the review's URL"),
        "failed" => (&["failed: "], "`failed: WHY`"),
        "skipped" => (&["n/a", "skipped"], "`n/a-no-pr`"),
        _ => (&["n/a"], "`n/a-no-pr`"),
    };
    if let Some((line, _)) = front
        .get("review_url")
        .filter(|(_, url)| !starts.iter().any(|it| url.starts_with(it)))
    {
        faults.add(
            line,
            "comments",
            format!("with `comments: {state}`, `review_url` is {form}"),
        );
    }
    if state == "n/a-no-pr" && front.get("pr").is_some() {
        faults.add(
            line,
            "comments",
            "a review of a pull request is never `n/a-no-pr`",
        );
    }
    Some(matches!(state, "posted" | "yes"))
}
