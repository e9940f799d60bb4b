//! Finds a model's JSON reply among prose, code fences and reasoning.
//!
//! The message is read from left to right, and a JSON parser is tried at each opening brace. An
//! object counts as a reply if it has one of the keys that its role requires. Whatever stands between
//! reasoning tags is a draft, and is dropped. Of the replies that remain, one that lists something
//! beats one that lists nothing. Where the choice is not safe the message is refused, with a reason
//! that the model can act on: if two replies list different things, or if one is cut off or
//! malformed. Nothing is repaired, because a mended list of findings could pass for a complete one.
//!
//! It knows only the tags that `reasoning` lists, so a draft in untagged reasoning counts as a reply.
//! A reply that is nested in another object is not found. A malformed object is taken for prose if
//! it breaks before any required key. And an all-clear that a model merely quotes from the change is
//! accepted if the message holds no other reply.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::reasoning;

/// What stands at an opening brace.
enum Braced<'a> {
    /// A valid object with a required key, which lists something under the last of those keys.
    Reply(&'a str),
    /// A valid object with a required key, which lists nothing.
    AllClear(&'a str),
    /// Text that was meant as a reply and is not JSON, with the reason.
    BrokenReply(String),
    /// A valid object without a required key.
    OtherObject,
    /// A brace in prose or in code.
    NotJson,
}

impl Braced<'_> {
    fn is_valid_json(&self) -> bool {
        !matches!(self, Self::BrokenReply(_) | Self::NotJson)
    }
}

/// Finds the object that has one of `keys`, outside the model's reasoning. The last key is that of
/// the reply's main list.
///
/// An all-clear, be it a draft or copied out of the change, never displaces a reply that lists
/// something. Between two that both do, or beside a broken one, there is no safe choice.
pub fn object_in<'a>(message: &'a str, keys: &[&str]) -> Result<&'a str, String> {
    let mut replies = Vec::new();
    let mut all_clears = Vec::new();
    for braced in outside_reasoning(message, keys)? {
        match braced {
            Braced::Reply(text) => replies.push(text),
            Braced::AllClear(text) => all_clears.push(text),
            Braced::BrokenReply(reason) => return Err(reason),
            Braced::OtherObject | Braced::NotJson => {}
        }
    }
    replies.dedup_by(|one, other| is_same_json(one, other));
    match replies[..] {
        [reply] => Ok(reply),
        [] => all_clears
            .into_iter()
            .max_by_key(|text| text.len())
            .ok_or_else(|| format!("it holds no JSON object with `{}`", keys.join("` and `"))),
        _ => Err("it holds more than one such JSON object; give the final one alone".into()),
    }
}

/// What stands at each opening brace of a message, but for those in its reasoning.
///
/// A chat template may open the reasoning itself, so a closing tag with no opening one ends
/// reasoning that began with the message.
fn outside_reasoning<'a>(message: &'a str, keys: &[&str]) -> Result<Vec<Braced<'a>>, String> {
    let mut tags = reasoning::tags(message).into_iter().peekable();
    let mut found = Vec::new();
    // While reasoning is open, this is how many were found before it.
    let mut count_before_reasoning = None;
    let mut at = 0;
    loop {
        // A tag inside a valid object is part of a string.
        while tags.next_if(|tag| tag.range.start < at).is_some() {}
        let next_tag = tags.peek().map_or(message.len(), |tag| tag.range.start);

        if let Some(distance) = message[at..next_tag].find('{') {
            let start = at + distance;
            let (braced, length) = read_braced(&message[start..], keys);
            at = start + length;
            if !braced.is_valid_json() {
                at = at.min(next_tag);
            }
            found.push(braced);
            continue;
        }

        let Some(tag) = tags.next() else { break };
        if tag.opens {
            count_before_reasoning.get_or_insert(found.len());
        } else {
            found.truncate(count_before_reasoning.take().unwrap_or(0));
        }
        at = tag.range.end;
    }
    if count_before_reasoning.is_some() {
        return Err("its reasoning never ends, so it holds drafts and no reply".into());
    }
    Ok(found)
}

/// Reads the start of `text`, which is a brace. Also gives how many bytes that took.
fn read_braced<'a>(text: &'a str, keys: &[&str]) -> (Braced<'a>, usize) {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    match stream.next() {
        Some(Ok(fields)) => {
            let length = stream.byte_offset();
            (valid_object(&text[..length], &fields, keys), length)
        }
        Some(Err(error)) if error.is_eof() && text.contains('"') => {
            let reason = "the JSON object is cut off".into();
            (Braced::BrokenReply(reason), text.len())
        }
        Some(Err(error)) => {
            let length = offset_of(&error, text);
            let was_read = |key: &&str| text[..length].contains(&format!("\"{key}\""));
            if keys.iter().any(was_read) {
                let reason = format!("the JSON is malformed: {error}");
                return (Braced::BrokenReply(reason), length);
            }
            (Braced::NotJson, length)
        }
        None => (Braced::NotJson, 1),
    }
}

/// Says what kind of object `text` is, from its top-level `fields`.
fn valid_object<'a>(
    text: &'a str,
    fields: &BTreeMap<String, &RawValue>,
    keys: &[&str],
) -> Braced<'a> {
    if !keys.iter().any(|key| fields.contains_key(*key)) {
        return Braced::OtherObject;
    }
    let list = keys.last().and_then(|key| fields.get(*key));
    if list.is_none_or(|list| list.get().trim_matches(['[', ']']).trim().is_empty()) {
        Braced::AllClear(text)
    } else {
        Braced::Reply(text)
    }
}

/// Whether two texts are the same JSON, whatever their layout.
fn is_same_json(one: &str, other: &str) -> bool {
    let parse = |text| serde_json::from_str::<serde_json::Value>(text).ok();
    parse(one).is_some_and(|one| Some(one) == parse(other))
}

/// The byte of `text` at which parsing stopped. It is at least 1, so that a scan always moves on.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let line_start: usize = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    text.floor_char_boundary(line_start + error.column().saturating_sub(1))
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
