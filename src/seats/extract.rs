//! Finds a JSON object among prose, code fences and reasoning.
//!
//! Nothing is repaired: a mended list of findings could pass for a complete one.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

/// The longest object that has one of `keys`. A short draft, or an all-clear copied out of the
/// change, cannot displace a reply that holds findings.
pub fn object<'a>(message: &'a str, keys: &[&str]) -> Result<&'a str, String> {
    let mut rest = without_reasoning(message);
    let mut best: Option<Result<&str, String>> = None;
    let mut longest = 0;
    while let Some(start) = rest.find('{') {
        rest = &rest[start..];
        let mut objects =
            serde_json::Deserializer::from_str(rest).into_iter::<BTreeMap<String, IgnoredAny>>();
        let (length, candidate) = match objects.next() {
            Some(Ok(fields)) => {
                let text = &rest[..objects.byte_offset()];
                (text.len(), keys.iter().any(|key| fields.contains_key(*key)).then_some(Ok(text)))
            }
            Some(Err(error)) if error.is_eof() && rest.contains('"') => {
                return Err("the JSON object is cut off".into());
            }
            Some(Err(error)) => {
                let length = offset_of(&error, rest);
                let is_reply =
                    keys.iter().any(|key| rest[..length].contains(&format!("\"{key}\"")));
                (length, is_reply.then(|| Err(format!("the JSON is malformed: {error}"))))
            }
            None => break,
        };
        if candidate.is_some() && length >= longest {
            (best, longest) = (candidate, length);
        }
        rest = &rest[length..];
    }
    best.unwrap_or_else(|| Err(format!("it holds no JSON object with `{}`", keys.join("` and `"))))
}

fn without_reasoning(message: &str) -> &str {
    let reasoning = message.trim_start().strip_prefix("<think>");
    reasoning.and_then(|rest| rest.split_once("</think>")).map_or(message, |(_, answer)| answer)
}

/// Where parsing stopped, and at least one byte in.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let lines_before: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    text.floor_char_boundary(lines_before + error.column().saturating_sub(1)).max(1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::util::seeded;

    const REPLY: &str = r#"{"findings": [{"title": "a } in text"}]}"#;

    #[test]
    fn finds_the_reply_among_other_text() {
        for message in [
            format!("{REPLY} <|end|> }}"),
            format!("Here, for `fn x() {{`:\n```json\n{REPLY}\n```\nDone {{x}}."),
            format!("{{\"other\": 1}} {REPLY} {{\"findings\": []}}"),
            format!(
                "<think>{{\"findings\": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]}}</think>{REPLY}"
            ),
            format!("{{{REPLY}"),
        ] {
            assert_eq!(object(&message, &["findings"]), Ok(REPLY), "{message}");
        }
    }

    #[test]
    fn a_broken_reply_is_not_passed_over_for_an_empty_one() {
        let empty = r#"{"findings": []}"#;
        for broken in [&REPLY[..25], &REPLY.replace("]}", ",]}")] {
            assert!(object(&format!("{empty}\n{broken}"), &["findings"]).is_err(), "{broken}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_cut_reply_is_accepted(length in 0..REPLY.len()) {
            prop_assert!(object(&REPLY[..length], &["findings"]).is_err());
        }

        #[test]
        fn whatever_is_found_is_json(message in r#"([{}\[\]:,"é\n\\1]|"findings"|\{"findings":1\}){0,30}"#) {
            if let Ok(found) = object(&message, &["findings"]) {
                prop_assert!(serde_json::from_str::<IgnoredAny>(found).is_ok());
            }
        }
    }
}
