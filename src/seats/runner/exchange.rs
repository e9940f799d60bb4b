//! Replies from files, written by a host agent, a person or the jobs of a CI matrix.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::live::{Backends, Live, SeatContext};
use super::source::{ReplySource, SeatError};
use crate::code::change::Change;
use crate::code::error::{Error, Result};
use crate::code::mask::Masker;
use crate::code::text::{bytes_in_words, digest, json};
use crate::config::{Budget, Models};
use crate::process::{Cancel, Progress};
use crate::record::PendingSeat;
use crate::seats::context::ExportFolder;
use crate::seats::seat::{Seat, SeatRole};
use crate::seats::tools::Toolbox;
use crate::store::{ExchangeFolder, PromptFile};

const HEADER: &str = "<!-- proofmark.seat/v1 ";
/// Parts the prompt from the directions for whoever answers it by hand.
const DIRECTIONS: &str = "\n---\n\nHow to answer: ";

/// What `proofmark seat` needs to know about a prompt.
#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    role: SeatRole,
    /// The name of the export beside the prompt.
    code: Option<String>,
}

pub struct Exchange<'a> {
    folder: ExchangeFolder,
    around: SeatContext<'a>,
    reply_bytes: u64,
    pending: Mutex<Vec<(Seat, PromptFile, Option<String>)>>,
}

impl<'a> Exchange<'a> {
    pub fn open(folder: &Path, around: SeatContext<'a>, reply_bytes: u64) -> Result<Self> {
        Ok(Self {
            folder: ExchangeFolder::open(folder)?,
            around,
            reply_bytes,
            pending: Mutex::default(),
        })
    }

    /// Writes the prompt of each seat that lacks a valid reply, and returns those seats.
    pub fn publish(&self) -> Result<Vec<PendingSeat>> {
        let pending = self.lock();
        let current: Vec<PathBuf> = pending
            .iter()
            .map(|(_, file, _)| file.path.clone())
            .collect();
        self.folder
            .remove_stale(&current, |text| text.starts_with(HEADER))?;
        let toolbox = self.around.toolbox.filter(|_| !pending.is_empty());
        let export = |toolbox: &Toolbox| {
            self.folder
                .code(&digest([self.around.tree]), |into| toolbox.export(into))
        };
        let code = toolbox.map(export).transpose()?;
        if let Some(code) = &code {
            self.folder.remove_other_code(code)?;
        }
        let publish = |(seat, file, error): &(Seat, PromptFile, Option<String>)| {
            file.write(&self.prompt_text(seat, file, code.as_deref()))?;
            Ok(PendingSeat {
                name: seat.name.clone(),
                role: seat.role.name(),
                prompt: file.path.display().to_string(),
                reply: file.reply_path.display().to_string(),
                error: error.clone(),
            })
        };
        pending.iter().map(publish).collect()
    }

    fn prompt_text(&self, seat: &Seat, file: &PromptFile, code: Option<&Path>) -> String {
        let name = |path: &Path| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let header = serde_json::to_string(&Header {
            role: seat.role,
            code: code.map(name),
        })
        .unwrap_or_default();
        let look = code.map_or(String::new(), |code| {
            format!("The code under review, with its secrets masked, is in {}. Read there, and nowhere else; run nothing.\n", code.display())
        });
        format!(
            "{HEADER}{header} -->\n{}{DIRECTIONS}write the JSON object, and nothing else, to {}\n{look}\
             If this file was moved, so were those: they lie beside it.\n",
            self.around.masker.mask(&seat.prompt()),
            file.reply_path.display(),
        )
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(Seat, PromptFile, Option<String>)>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ReplySource for Exchange<'_> {
    /// The key is in the file's name, so a reply to any other prompt or tree is never found.
    fn answer(&self, seat: &Seat) -> std::result::Result<Value, SeatError> {
        let role = seat.role.name();
        let key = digest([
            role,
            &seat.number.to_string(),
            &seat.prompt(),
            self.around.tree,
        ]);
        let label = if seat.name.starts_with(role) {
            seat.name.clone()
        } else {
            format!("{role}-{}", seat.name)
        };
        let file = self.folder.prompt(&format!("{label}-{key:.16}"));
        let error = match valid_reply(&file, seat.role, self.reply_bytes) {
            Some(Ok(reply)) => return Ok(self.around.masker.mask_json(reply)),
            Some(Err(error)) => Some(self.around.masker.mask(&error).into_owned()),
            None => None,
        };
        self.lock().push((seat.clone(), file, error));
        Err(SeatError::Pending)
    }

    fn is_waiting(&self) -> bool {
        !self.lock().is_empty()
    }
}

/// A prompt, read back from its folder.
pub struct PublishedPrompt {
    file: PromptFile,
    role: SeatRole,
    /// Without the directions for answering through files.
    pub prompt: String,
    /// The masked export.
    pub code: Option<PathBuf>,
}

impl PublishedPrompt {
    pub fn read(path: &Path) -> Result<Self> {
        let not_a_prompt = |cause: &str| {
            Error::usage(
                format!("{} {cause}", path.display()),
                "name a `.prompt.md` file that `review --exchange` wrote",
            )
        };
        let file =
            PromptFile::at(path).ok_or_else(|| not_a_prompt("is not named like a prompt"))?;
        let text = file
            .read()
            .map_err(|error| not_a_prompt(&format!("cannot be read: {error}")))?;
        let (header, prompt) = parse_prompt(text.as_str())
            .ok_or_else(|| not_a_prompt("lacks a prompt's first line"))?;
        let code = header.code.and_then(|name| file.code(&name));
        Ok(Self {
            file,
            role: header.role,
            prompt: prompt.into(),
            code,
        })
    }

    /// Calls one of a seat's tools on the export, if there is one.
    pub fn look(&self, tool: &str, arguments: &Value) -> Option<String> {
        let code = ExportFolder::new(self.code.as_deref()?);
        Some(Toolbox::new(&code, &Change::default(), &Masker::default()).call(tool, arguments))
    }

    /// Writes a valid reply. For any other it writes nothing, and says why.
    pub fn answer(&self, reply: &str, max_bytes: u64) -> Result<std::result::Result<(), String>> {
        if reply.len() as u64 > max_bytes {
            return Ok(Err(format!("it is over {}", bytes_in_words(max_bytes))));
        }
        match self.role.validate(reply) {
            Ok(reply) => self
                .file
                .write_reply(&json(&Masker::default().mask_json(reply)))
                .map(Ok),
            Err(why) => Ok(Err(why)),
        }
    }
}

/// Has a model answer one prompt, unless it has a valid reply. Gives the reply's path, or why the
/// seat failed.
pub fn answer_prompt(
    path: &Path,
    (models, spending): (&Models, Budget),
    start: &Path,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<std::result::Result<PathBuf, SeatError>> {
    let PublishedPrompt {
        file,
        role,
        prompt,
        code,
    } = PublishedPrompt::read(path)?;
    if spending.use_cache && matches!(valid_reply(&file, role, spending.reply_bytes), Some(Ok(_))) {
        return Ok(Ok(file.reply_path));
    }

    let mut masker = Masker::default();
    let backends = Backends::open(models, start, &mut masker);
    let (code, no_change) = (code.as_deref().map(ExportFolder::new), Change::default());
    let toolbox = code
        .as_ref()
        .map(|code| Toolbox::new(code, &no_change, &masker));
    let around = SeatContext {
        masker: &masker,
        toolbox: toolbox.as_ref(),
        tree: "",
        progress,
        cancel,
    };
    let mut seat = Seat::new(role.name(), role, "", prompt.clone());
    match prompt.strip_prefix(&seat.instructions) {
        Some(material) => seat.material = material.trim_start().into(),
        // Another release wrote it, with instructions of its own.
        None => seat.instructions = "Do as the message says.".into(),
    }
    let reply = Live::new(&backends, around, spending, None).answer(&seat);
    cancel.check()?;
    match reply {
        Ok(reply) => file
            .write_reply(&json(&reply))
            .map(|()| Ok(file.reply_path)),
        Err(miss) => Ok(Err(miss)),
    }
}

fn parse_prompt(text: &str) -> Option<(Header, &str)> {
    let (header, rest) = text.strip_prefix(HEADER)?.split_once(" -->\n")?;
    Some((
        serde_json::from_str(header).ok()?,
        rest.rsplit_once(DIRECTIONS)
            .map_or(rest, |(prompt, _)| prompt),
    ))
}

fn valid_reply(
    file: &PromptFile,
    role: SeatRole,
    max_bytes: u64,
) -> Option<std::result::Result<Value, String>> {
    Some(
        file.reply(max_bytes)?
            .and_then(|text| role.validate(text.as_str())),
    )
}
