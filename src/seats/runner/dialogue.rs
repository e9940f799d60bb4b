//! One seat's conversation with a model: its look-ups, its reply, and one repair.
//!
//! Everything that goes to the model, or comes back, passes through the masker here.

use serde_json::Value;

use crate::code::mask::Masker;
use crate::code::text::digest;
use crate::model::{
    CallLimits, Conversation, ConversationTurn, Model, ModelError, ModelMessage, ToolCall,
    ToolResult,
};
use crate::seats::prompts::dialogue;
use crate::seats::replies::{ReviewReply, claims_a_blocker};
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::tools::{Toolbox, tool_list};
use crate::store::ToolUse;

/// Turns in which a seat may use tools, and how many more it gets to notice that it no longer can.
const TOOL_TURNS: usize = 12;
const GRACE_TURNS: usize = 2;
const CALLS_IN_A_TURN: usize = 12;

pub(super) struct Dialogue<'a> {
    pub model: &'a dyn Model,
    pub call: CallLimits<'a>,
    pub masker: &'a Masker,
    pub toolbox: Option<&'a Toolbox<'a>>,
    /// How many bytes of look-ups the window has room for.
    pub room: usize,
    pub lookups: Vec<ToolUse>,
}

impl Dialogue<'_> {
    pub fn hold(&mut self, seat: &Seat) -> Result<Value, ModelError> {
        let mut conversation = Conversation {
            role: seat.role.name(),
            instructions: seat.instructions.clone(),
            shared: self.masked(&seat.shared),
            turns: vec![ConversationTurn::User(self.masked(&seat.material))],
            tools: self.toolbox.map_or(Vec::new(), |_| tool_list()),
        };
        let mut was_repaired = false;
        // A repair is for the form of a reply. It is no way to withdraw a blocker.
        let mut owes_a_blocker = false;
        for turn in 0..TOOL_TURNS + GRACE_TURNS {
            let answer = self.model.ask(&conversation, &self.call)?;
            if !answer.calls.is_empty() {
                let mut results = Vec::new();
                for (index, call) in answer.calls.iter().enumerate() {
                    let may_look = turn < TOOL_TURNS && index < CALLS_IN_A_TURN;
                    let found = if may_look { self.look_up(call) } else { None };
                    let text = found.unwrap_or_else(|| dialogue::NO_MORE_LOOKUPS.into());
                    results.push(ToolResult {
                        id: call.id.clone(),
                        text,
                    });
                }
                let results = ConversationTurn::ToolResults(results);
                conversation.turns.extend([
                    ConversationTurn::Assistant(self.masked_turn(answer)),
                    results,
                ]);
                continue;
            }
            let problem = match seat.role.validate(&answer.text) {
                Ok(reply) if owes_a_blocker && !lists_a_blocker(&reply) => {
                    let cause = "its reply was invalid, and the repaired one left out a high or \
                                 critical finding; ask again, or try a stronger model";
                    return Err(ModelError::Other(cause.into()));
                }
                Ok(reply) => return Ok(self.masker.mask_json(reply)),
                Err(problem) => self.masked(&problem),
            };
            if std::mem::replace(&mut was_repaired, true) {
                let cause = format!(
                    "its reply was invalid, also after a repair ({problem}); try a stronger model"
                );
                return Err(ModelError::Other(cause));
            }
            owes_a_blocker = seat.role == SeatRole::Review && claims_a_blocker(&answer.text);
            let repair = dialogue::repair(&problem);
            conversation.turns.extend([
                ConversationTurn::Assistant(self.masked_turn(answer)),
                ConversationTurn::User(repair),
            ]);
        }
        Err(ModelError::Other(
            "it kept calling tools and never replied; try a stronger model".into(),
        ))
    }

    fn look_up(&mut self, call: &ToolCall) -> Option<String> {
        let arguments = self.masker.mask_json(call.arguments.clone());
        let result = self
            .toolbox
            .filter(|_| self.room > 0)?
            .call(&call.name, &arguments);
        self.room = self.room.saturating_sub(result.len());
        self.lookups.push(ToolUse {
            tool: self.masked(&call.name),
            arguments,
            result: digest([&result]),
        });
        Some(result)
    }

    /// A turn is replayed unchanged, for its signatures' sake, unless it holds a secret.
    fn masked_turn(&self, mut answer: ModelMessage) -> ModelMessage {
        let mut holds_secret = self.masker.mask(&answer.text) != answer.text;
        answer.text = self.masked(&answer.text);
        for call in &mut answer.calls {
            let masked = self.masker.mask_json(call.arguments.clone());
            holds_secret |= masked != std::mem::replace(&mut call.arguments, masked.clone());
        }
        answer.verbatim.take_if(|_| holds_secret);
        answer
    }

    fn masked(&self, text: &str) -> String {
        self.masker.mask(text).into_owned()
    }
}

fn lists_a_blocker(reply: &Value) -> bool {
    super::source::typed::<ReviewReply>(reply).is_ok_and(|reply| reply.lists_a_blocker())
}
