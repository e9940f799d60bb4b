//! Acceptance criteria: finding them in an issue or a spec, and gathering the seats' judgements.

use serde_json::Value;

use super::reading::SeatReply;
use crate::context::fenced;
use crate::report::{Criterion, CriterionStatus, Unverified};
use crate::util::{Pattern, shortened, some_of};

/// The criteria of each `(source, text)`, numbered, and as yet unjudged.
pub(super) fn of(documents: &[(String, String)]) -> Vec<Criterion> {
    let all = documents
        .iter()
        .flat_map(|(source, text)| items(text).into_iter().map(move |item| (source, item)));
    let criterion = |(number, (source, text)): (u32, (&String, String))| Criterion {
        id: format!("AC{number}"),
        source: source.clone(),
        text,
        status: CriterionStatus::Unverified,
        is_unsafe: false,
        reason: "no seat judged it".into(),
    };
    (1..).zip(all).map(criterion).collect()
}

/// What reviewers are told; nothing if there is no criterion.
pub(super) fn brief(criteria: &[Criterion]) -> String {
    if criteria.is_empty() {
        return String::new();
    }
    let lines: Vec<String> =
        criteria.iter().map(|it| format!("{}: {}", it.id, shortened(&it.text, 600))).collect();
    format!(
        "\nThe change is meant to meet these criteria. For each that you can judge, and not as a finding, add to your \
         reply \"criteria\": [{{\"id\", \"status\": \"met\", \"unmet\" or \"cut\" (left out on purpose), \"unsafe\": true \
         if it is unsafe to ship without it, \"reason\"}}].\n{}",
        fenced("criteria", &lines.join("\n"))
    )
}

/// Where seats disagree, `unmet` wins; where none speaks, an `earlier` round stands. Gives an item
/// for those that nobody judged.
pub(super) fn judge(
    criteria: &mut [Criterion],
    replies: &[SeatReply],
    earlier: &[Criterion],
) -> Option<Unverified> {
    let said: Vec<&Value> =
        replies.iter().filter_map(|it| it.reply["criteria"].as_array()).flatten().collect();
    for criterion in criteria.iter_mut() {
        let is_about = |it: &&&Value| {
            it["id"].as_str().is_some_and(|id| id.trim().eq_ignore_ascii_case(&criterion.id))
                || it["text"] == criterion.text
        };
        let own: Vec<&Value> = said.iter().filter(is_about).copied().collect();
        let with = |status: CriterionStatus| {
            let is_so = |it: &&&Value| {
                it["status"]
                    .as_str()
                    .is_some_and(|word| word.trim().eq_ignore_ascii_case(status.name()))
            };
            own.iter().filter(is_so).max_by_key(|it| it["unsafe"] == true).map(|&it| (status, it))
        };
        if let Some((status, answer)) =
            [CriterionStatus::Unmet, CriterionStatus::Met, CriterionStatus::Cut]
                .into_iter()
                .find_map(with)
        {
            criterion.is_unsafe = status == CriterionStatus::Unmet && answer["unsafe"] == true;
            (criterion.status, criterion.reason) =
                (status, answer["reason"].as_str().unwrap_or("no reason was given").into());
        } else if let Some(earlier) = earlier.iter().find(|it| it.text == criterion.text) {
            *criterion = Criterion { id: criterion.id.clone(), ..earlier.clone() };
        }
    }
    let open: Vec<&str> = criteria
        .iter()
        .filter(|it| it.status == CriterionStatus::Unverified)
        .map(|it| it.id.as_str())
        .collect();
    (!open.is_empty()).then(|| {
        Unverified::new(format!("No seat judged these acceptance criteria: {}.", some_of(&open)))
    })
}

/// The list under a heading that says it holds criteria; failing that, any checklist.
fn items(text: &str) -> Vec<String> {
    static ITEM: Pattern = Pattern::new(r"^( *)(?:[-*+]|[0-9]+[.)]) +(\[[ xX]\] +)?(.+)");
    static HEADING: Pattern =
        Pattern::new(r"(?i)acceptance|criteria|requirements|done when|definition of done");
    let (mut headed, mut ticked) = (Vec::<String>::new(), Vec::new());
    let (mut is_under, mut in_code, mut may_go_on) = (false, false, false);
    for line in text.lines() {
        in_code ^= line.trim_start().starts_with("```");
        match ITEM.captures(line) {
            _ if in_code || line.trim().is_empty() => may_go_on = false,
            Some(item) => {
                ticked.extend(item.get(2).map(|_| item[3].trim().to_owned()));
                headed.extend(is_under.then(|| item[3].trim().to_owned()));
                may_go_on = is_under;
            }
            None if may_go_on && line.starts_with(' ') => {
                headed.last_mut().into_iter().for_each(|last| *last += &format!(" {}", line.trim()))
            }
            None if line.starts_with(['#', '*'])
                || line.trim_end().ends_with(':')
                || line.len() < 30 && HEADING.is_match(line) =>
            {
                is_under = HEADING.is_match(line) || is_under && line.trim_end().ends_with(':');
            }
            None => {}
        }
    }
    if headed.is_empty() { ticked } else { headed }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn criteria_are_a_headed_list_or_a_checklist_and_never_invented() {
        let headed = "- background\n## Acceptance Criteria\n1. Empty input\n   gives 0\n- [x] Logged\n```\n- code\n```\n## Notes\n- [ ] later\n";
        assert_eq!(items(headed), ["Empty input gives 0", "Logged"]);
        assert_eq!(items("It crashes.\n- step one\n- [ ] No crash\n"), ["No crash"]);
        assert!(items("It crashes.\n- step one\n").is_empty());
    }
}
