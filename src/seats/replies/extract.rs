//! Finds a JSON object among prose, code fences and reasoning.
//!
//! Nothing is repaired: a mended list of findings could pass for a complete one.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::reasoning;

/// What stands at an opening brace.
enum Object<'a> {
    /// `is_blank` if it lists nothing under the last key, as an all-clear does.
    Reply {
        text: &'a str,
        is_blank: bool,
    },
    /// Meant as a reply, but not JSON. With the reason.
    Broken(String),
    Other,
}

/// The object that has one of `keys`, outside the model's reasoning.
///
/// An all-clear, be it a draft or copied out of the change, never displaces a reply that lists
/// something. Between two that both do, or beside a broken one, there is no safe choice.
pub fn object_in<'a>(message: &'a str, keys: &[&str]) -> Result<&'a str, String> {
    let mut replies = Vec::new();
    for object in outside_reasoning(message, keys)? {
        match object {
            Object::Reply { text, is_blank } => replies.push((text, is_blank)),
            Object::Broken(why) => return Err(why),
            Object::Other => {}
        }
    }
    if replies.iter().any(|&(_, is_blank)| !is_blank) {
        replies.retain(|&(_, is_blank)| !is_blank);
        replies.dedup_by(|one, other| is_same_json(one.0, other.0));
        if replies.len() > 1 {
            return Err("it holds more than one such JSON object; give the final one alone".into());
        }
    }
    let longest = replies
        .into_iter()
        .map(|(text, _)| text)
        .max_by_key(|text| text.len());
    longest.ok_or_else(|| format!("it holds no JSON object with `{}`", keys.join("` and `")))
}

/// The objects of a message, but for those in its reasoning. A chat template may open the reasoning
/// itself, so a closing tag with no opening one ends reasoning that began with the message. A tag
/// inside a valid object is part of a string.
fn outside_reasoning<'a>(message: &'a str, keys: &[&str]) -> Result<Vec<Object<'a>>, String> {
    let mut tags = reasoning::tags(message).into_iter().peekable();
    let mut objects = Vec::new();
    // While reasoning is open: how many objects came before it.
    let mut before_reasoning = None;
    let mut at = 0;
    loop {
        while tags.next_if(|tag| tag.range.start < at).is_some() {}
        let next_tag = tags.peek().map_or(message.len(), |tag| tag.range.start);
        if let Some(distance) = message[at..next_tag].find('{') {
            let start = at + distance;
            let (object, length, is_valid) = object_at(&message[start..], keys);
            objects.push(object);
            at = if is_valid {
                start + length
            } else {
                next_tag.min(start + length)
            };
            continue;
        }
        let Some(tag) = tags.next() else { break };
        if tag.opens {
            before_reasoning.get_or_insert(objects.len());
        } else {
            objects.truncate(before_reasoning.take().unwrap_or(0));
        }
        at = tag.range.end;
    }
    match before_reasoning {
        Some(_) => Err("its reasoning never ends, so it holds drafts and no reply".into()),
        None => Ok(objects),
    }
}

/// Reads the start of `text`. Gives how many bytes that took, and whether they are valid JSON.
fn object_at<'a>(text: &'a str, keys: &[&str]) -> (Object<'a>, usize, bool) {
    let mut stream =
        serde_json::Deserializer::from_str(text).into_iter::<BTreeMap<String, &RawValue>>();
    match stream.next() {
        Some(Ok(fields)) => {
            let text = &text[..stream.byte_offset()];
            if !keys.iter().any(|key| fields.contains_key(*key)) {
                return (Object::Other, text.len(), true);
            }
            let list = keys.last().and_then(|key| fields.get(*key));
            let is_blank =
                list.is_none_or(|it| it.get().trim_matches(['[', ']']).trim().is_empty());
            (Object::Reply { text, is_blank }, text.len(), true)
        }
        Some(Err(error)) if error.is_eof() && text.contains('"') => (
            Object::Broken("the JSON object is cut off".into()),
            text.len(),
            false,
        ),
        Some(Err(error)) => {
            let length = offset_of(&error, text);
            if keys
                .iter()
                .any(|key| text[..length].contains(&format!("\"{key}\"")))
            {
                (
                    Object::Broken(format!("the JSON is malformed: {error}")),
                    length,
                    false,
                )
            } else {
                (Object::Other, length, false)
            }
        }
        None => (Object::Other, 1, false),
    }
}

fn is_same_json(one: &str, other: &str) -> bool {
    let parse = |text| serde_json::from_str::<serde_json::Value>(text).ok();
    parse(one).is_some_and(|one| Some(one) == parse(other))
}

/// Where parsing stopped, and at least one byte in.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let lines_before: usize = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    text.floor_char_boundary(lines_before + error.column().saturating_sub(1))
        .max(1)
}

#[cfg(test)]
mod tests {

    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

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
            assert_eq!(object_in(&message, &["findings"]), Ok(REPLY), "{message}");
        }
    }

    #[test]
    fn a_draft_in_the_reasoning_is_never_the_reply() {
        let draft = r#"{"findings": [{"title": "a longer one, which it then withdraws"}]}"#;
        for (opening, closing) in [
            ("", "</think>"),
            ("<think>", "</think>"),
            ("Sure.\n<thought>", "</thought>"),
            ("<THINKING>", "</THINKING>"),
            ("<seed:think>", "</seed:think>"),
            ("[THINK]", "[/THINK]"),
            ("◁think▷", "◁/think▷"),
            (
                "<|channel|>analysis<|message|>",
                "<|end|><|channel|>final<|message|>",
            ),
        ] {
            for reasoning in [
                draft,
                &draft[..30],
                &format!("It strips {closing} here. {draft}"),
            ] {
                let message = format!("{opening}{reasoning} {closing}\n{REPLY}");
                assert_eq!(object_in(&message, &["findings"]), Ok(REPLY), "{message}");
            }
            assert!(object_in(&format!("{opening}{draft}{closing}"), &["findings"]).is_err());
        }
        assert!(
            object_in(&format!("<think>{draft}"), &["findings"])
                .unwrap_err()
                .contains("never ends")
        );
        assert_eq!(
            object_in(&format!("{REPLY}\n<think>{draft}</think>"), &["findings"]),
            Ok(REPLY)
        );
    }

    #[test]
    fn a_tag_that_is_talked_about_is_not_reasoning() {
        let reply =
            r#"{"findings": [{"quote": "text.split('</think>')", "fix": "Done. <think>"}]}"#;
        for message in [
            reply.to_owned(),
            format!("On the <think> parser:\n{reply}\nMind `</think>`."),
        ] {
            assert_eq!(object_in(&message, &["findings"]), Ok(reply), "{message}");
        }
    }

    #[test]
    fn a_long_all_clear_displaces_nothing_and_two_lists_are_no_reply() {
        let clear = format!(
            r#"{{"summary": "{}", "findings": [ ]}}"#,
            "Fine. ".repeat(20)
        );
        assert_eq!(
            object_in(&format!("{clear} {REPLY} {REPLY}"), &["findings"]),
            Ok(REPLY)
        );
        let two = format!(r#"{REPLY} {{"findings": [1]}}"#);
        assert!(
            object_in(&two, &["findings"])
                .unwrap_err()
                .contains("more than one")
        );
    }

    #[test]
    fn a_broken_reply_is_not_passed_over_for_an_empty_one() {
        let empty = r#"{"findings": []}"#;
        for broken in [&REPLY[..25], &REPLY.replace("]}", ",]}")] {
            assert!(
                object_in(&format!("{empty}\n{broken}"), &["findings"]).is_err(),
                "{broken}"
            );
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_cut_reply_is_accepted(length in 0..REPLY.len()) {
            prop_assert!(object_in(&REPLY[..length], &["findings"]).is_err());
        }

        #[test]
        fn whatever_is_found_is_json(message in r#"([{}\[\]:,"é\n\\1]|"findings"|\{"findings":1\}){0,30}"#) {
            if let Ok(found) = object_in(&message, &["findings"]) {
                prop_assert!(serde_json::from_str::<&RawValue>(found).is_ok());
            }
        }
    }
}
