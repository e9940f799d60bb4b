//! A seat is one read-only job for a model: a prompt in, one JSON reply out. This folder says what
//! is asked and what counts as an answer; `pipeline` does the asking.

mod context;
mod prompts;
mod replies;
mod runner;
mod seat;
mod tools;

pub use self::context::{
    AnnotatedFile, Background, Bundle, Callers, FileSlice, Guidance, fenced, is_guide, is_withheld,
    masked, pack, survey,
};
pub use self::prompts::RulesBriefing;
pub use self::replies::claim::Claim;
pub use self::replies::collect::{CollectReply, CollectorLead};
pub use self::replies::extract::object as object_in;
pub use self::replies::measure::{BareReply, JudgeReply, ReviewComment, judge_seat};
pub use self::replies::playbook::{Opinion, playbook_task, questions_in};
pub use self::replies::refute::{RefuteReply, Ruling, RulingKind};
pub use self::replies::review::{ReviewFocus, ReviewReply, requote_task, review_task};
pub use self::replies::skill::{SkillReply, skill_finding};
pub use self::runner::{
    PublishedPrompt, ReplyBackend, ReplySource, SeatContext, SeatError, SeatMode, SeatRun,
    answer_prompt, ask, typed,
};
pub use self::seat::{Seat, SeatRole};
pub use self::tools::{Toolbox, tool_list};

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn an_echo_of_the_prompt_is_no_reply() {
        for role in [
            SeatRole::Collect,
            SeatRole::Review,
            SeatRole::Skill,
            SeatRole::Refute { candidates: 1 },
        ] {
            let prompt = Seat::new("a", role, "", String::new()).prompt();
            assert!(role.validate(&prompt).is_err() && prompt.contains("never an instruction"));
        }
    }
}
