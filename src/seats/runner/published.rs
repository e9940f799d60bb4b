//! The answering side of an exchange folder: `proofmark seat`, and the MCP server's seat tools.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::exchange::{HEADER_END, HEADER_START, PromptHeader, valid_reply};
use super::live::LiveReplies;
use super::open_models::OpenModels;
use super::source::{SeatContext, SeatError};
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::{bytes_in_words, json};
use crate::config::{Budget, Models};
use crate::process::{Cancel, Progress};
use crate::seats::context::ExportFolder;
use crate::seats::prompts::dialogue::DIRECTIONS_START;
use crate::seats::prompts::instructions::FOLLOW_THE_MESSAGE;
use crate::seats::role::SeatRole;
use crate::seats::seat::Seat;
use crate::seats::tools::Toolbox;
use crate::store::PromptFile;

/// A prompt, read back from its exchange folder.
pub struct PublishedPrompt {
    file: PromptFile,
    role: SeatRole,
    /// The text for the model, without the directions for answering through files.
    pub prompt: String,
    /// The folder with the masked copy of the code.
    pub code: Option<PathBuf>,
}

impl PublishedPrompt {
    /// Reads a `.prompt.md` file.
    pub fn read(path: &Path) -> Result<Self> {
        let not_a_prompt = |cause: &str| {
            let help = "name a `.prompt.md` file that `review --exchange` wrote";
            Error::usage(format!("{} {cause}", path.display()), help)
        };
        let file =
            PromptFile::at(path).ok_or_else(|| not_a_prompt("is not named like a prompt"))?;
        let text = file
            .read()
            .map_err(|error| not_a_prompt(&format!("cannot be read: {error}")))?;
        let Some((header, prompt)) = parse(text.as_str()) else {
            return Err(not_a_prompt("lacks a prompt's first line"));
        };
        let code = header.code.and_then(|name| file.code(&name));
        Ok(Self {
            file,
            role: header.role,
            prompt: prompt.into(),
            code,
        })
    }

    /// Calls one of a seat's tools on the copy of the code, if there is one.
    pub fn look(&self, tool: &str, arguments: &Value) -> Option<String> {
        let code = ExportFolder::new(self.code.as_deref()?);
        Some(Toolbox::new(&code, &code.change(), &Masker::default()).call(tool, arguments))
    }

    /// Writes a valid reply. For any other it writes nothing, and says why.
    pub fn answer(&self, reply: &str, max_bytes: u64) -> Result<std::result::Result<(), String>> {
        if reply.len() as u64 > max_bytes {
            return Ok(Err(format!("it is over {}", bytes_in_words(max_bytes))));
        }
        let reply = match self.role.validate(reply) {
            Ok(reply) => Masker::default().mask_json(reply),
            Err(problem) => return Ok(Err(problem)),
        };
        self.file.write_reply(&json(&reply))?;
        Ok(Ok(()))
    }

    fn has_valid_reply(&self, max_bytes: u64) -> bool {
        matches!(valid_reply(&self.file, self.role, max_bytes), Some(Ok(_)))
    }

    /// The seat that the prompt was written for, with its instructions parted from the rest again.
    fn seat(&self) -> Seat {
        let mut seat = Seat::new(self.role.name(), self.role, "", self.prompt.clone());
        match self.prompt.strip_prefix(&seat.instructions) {
            Some(material) => seat.material = material.trim_start().into(),
            None => seat.instructions = FOLLOW_THE_MESSAGE.into(),
        }
        seat
    }
}

/// Has a model answer one prompt, unless it has a valid reply. Gives the reply's path, or why the
/// seat failed. A seat command runs in `start`.
pub fn answer_prompt(
    path: &Path,
    models: &Models,
    budget: Budget,
    start: &Path,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<std::result::Result<PathBuf, SeatError>> {
    let published = PublishedPrompt::read(path)?;
    let file = &published.file;
    if budget.use_cache && published.has_valid_reply(budget.reply_bytes) {
        return Ok(Ok(file.reply_path.clone()));
    }

    let mut masker = Masker::default();
    let models = OpenModels::open(models, start, &mut masker);
    let code = published.code.as_deref().map(ExportFolder::new);
    let change = code.as_ref().map(ExportFolder::change).unwrap_or_default();
    let mut context = SeatContext::without_repository(&masker, progress, cancel);
    context.toolbox = code
        .as_ref()
        .map(|code| Toolbox::new(code, &change, &masker));

    let reply = LiveReplies::new(models, budget, None).answer(&published.seat(), &context);
    cancel.check()?;
    match reply {
        Ok(reply) => {
            file.write_reply(&json(&reply))?;
            Ok(Ok(file.reply_path.clone()))
        }
        Err(error) => Ok(Err(error)),
    }
}

/// A prompt file's header, and its prompt without the directions.
fn parse(text: &str) -> Option<(PromptHeader, &str)> {
    let (header, rest) = text.strip_prefix(HEADER_START)?.split_once(HEADER_END)?;
    let prompt = rest
        .rsplit_once(DIRECTIONS_START)
        .map_or(rest, |(prompt, _)| prompt);
    Some((serde_json::from_str(header).ok()?, prompt))
}
