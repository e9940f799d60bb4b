//! One seat's conversation with a model: its look-ups, its reply, and one repair.
//!
//! Everything that goes to the model, or comes back, passes through the masker here.

use serde::Deserialize;
use serde_json::Value;
use tracing::debug;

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

/// The turns in which a seat may use tools.
const TOOL_TURNS: usize = 20;
/// The further turns that a seat gets, in which to notice that it can use no more tools.
const GRACE_TURNS: usize = 2;
const MAX_CALLS_IN_A_TURN: usize = 12;

/// One seat's conversation with its model.
pub(super) struct Dialogue<'a> {
    pub model: &'a dyn Model,
    pub limits: CallLimits<'a>,
    pub masker: &'a Masker,
    /// `None` if the model is offered no tools.
    pub toolbox: Option<&'a Toolbox<'a>>,
    /// How many more bytes of look-ups the model's window has room for.
    pub room: usize,
    /// The look-ups that were made so far, which are stored with the reply.
    pub lookups: Vec<ToolUse>,
}

impl Dialogue<'_> {
    /// Asks the model until it gives a valid reply, and returns that reply masked.
    pub fn run(&mut self, seat: &Seat) -> Result<Value, ModelError> {
        let mut conversation = self.opening(seat);
        let mut was_repaired = false;
        // A repair is for the form of a reply. It is no way to withdraw a blocker.
        let mut owes_a_blocker = false;
        for turn in 0..TOOL_TURNS + GRACE_TURNS {
            let message = self.model.ask(&conversation, &self.limits)?;

            // The model looks something up.
            if !message.calls.is_empty() {
                let results = self.answer_calls(&message.calls, turn);
                conversation.turns.extend([
                    ConversationTurn::Assistant(self.masked_message(message)),
                    ConversationTurn::ToolResults(results),
                ]);
                continue;
            }

            // Or it replies.
            let problem = match seat.role.validate(&message.text) {
                Ok(reply) if owes_a_blocker && !lists_a_blocker(&reply) => {
                    let cause = "its reply was invalid, and the repaired one left out a high or \
                                 critical finding; ask again, or try a stronger model";
                    return Err(ModelError::Other(cause.into()));
                }
                Ok(reply) => return Ok(self.masker.mask_json(reply)),
                Err(problem) => self.masked(&problem),
            };

            // An invalid reply is sent back once.
            if was_repaired {
                let cause = format!(
                    "its reply was invalid, also after a repair ({problem}); try a stronger model"
                );
                return Err(ModelError::Other(cause));
            }
            debug!(seat = seat.name, "the reply is invalid, so it is sent back");
            was_repaired = true;
            owes_a_blocker = seat.role == SeatRole::Review && claims_a_blocker(&message.text);
            conversation.turns.extend([
                ConversationTurn::Assistant(self.masked_message(message)),
                ConversationTurn::User(dialogue::repair(&problem)),
            ]);
        }
        let cause = "it kept calling tools and never replied; try a stronger model";
        Err(ModelError::Other(cause.into()))
    }

    /// A conversation that holds only the seat's prompt.
    fn opening(&self, seat: &Seat) -> Conversation {
        let tools = match self.toolbox {
            Some(_) => tool_list(),
            None => Vec::new(),
        };
        let mut material = self.masked(&seat.material) + &self.masked(&seat.observations);
        if self.limits.export.is_some() {
            material += dialogue::WORKING_FOLDER;
            material += &dialogue::where_the_base_is();
        }
        Conversation {
            role: seat.role.name(),
            instructions: seat.instructions.clone(),
            shared: self.masked(&seat.shared),
            turns: vec![ConversationTurn::User(material)],
            tools,
        }
    }

    /// A result for each call. One that is past a limit tells the model to reply.
    fn answer_calls(&mut self, calls: &[ToolCall], turn: usize) -> Vec<ToolResult> {
        let mut results = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            let may_look = turn < TOOL_TURNS && index < MAX_CALLS_IN_A_TURN && self.room > 0;
            let text = match self.toolbox {
                Some(toolbox) if may_look => self.look_up(toolbox, call),
                _ => dialogue::NO_MORE_LOOKUPS.to_owned(),
            };
            results.push(ToolResult {
                id: call.id.clone(),
                text,
            });
        }
        results
    }

    fn look_up(&mut self, toolbox: &Toolbox, call: &ToolCall) -> String {
        let arguments = self.masker.mask_json(call.arguments.clone());
        let result = toolbox.call(&call.name, &arguments);
        self.room = self.room.saturating_sub(result.len());
        self.lookups.push(ToolUse {
            tool: self.masked(&call.name),
            arguments,
            result: digest([&result]),
        });
        result
    }

    /// Masks the model's own message before it is sent back as history. A provider may have signed
    /// the message, so its original form is kept unless it holds a secret.
    fn masked_message(&self, mut message: ModelMessage) -> ModelMessage {
        let text = self.masked(&message.text);
        let mut holds_secret = text != message.text;
        message.text = text;
        for call in &mut message.calls {
            let arguments = self.masker.mask_json(call.arguments.clone());
            holds_secret |= arguments != call.arguments;
            call.arguments = arguments;
        }
        if holds_secret {
            message.verbatim = None;
        }
        message
    }

    fn masked(&self, text: &str) -> String {
        self.masker.mask(text).into_owned()
    }
}

fn lists_a_blocker(reply: &Value) -> bool {
    ReviewReply::deserialize(reply).is_ok_and(|reply| reply.lists_a_blocker())
}
