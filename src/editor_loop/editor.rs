//! Gets the Editor's message: from a command, from an exchange folder, or from the caller.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::ledger::Ledger;
use crate::code::error::Result;
use crate::code::mask::Masker;
use crate::code::text::{Text, digest, json, shortened};
use crate::process::{self, Cancel, ProcessLimits, platform};
use crate::record::{Brief, PendingSeat};
use crate::seats::prompts::dialogue::editor_prompt;
use crate::store::ExchangeFolder;

const HEADER: &str = "<!-- proofmark.editor/v1 -->\n";

#[derive(Debug, Clone)]
pub enum Editor {
    /// Gets the brief on standard input, and answers on standard output.
    Command {
        line: String,
        timeout: Duration,
    },
    Exchange(PathBuf),
    /// Whoever runs the loop, with their message if they have one.
    Caller(Option<String>),
}

pub(super) enum Said {
    /// The ledger has taken a valid message.
    Taken,
    /// A reply file is awaited.
    Awaited(PendingSeat),
    /// The caller is to answer this.
    Asked(Brief),
    /// Why a command's messages could not be used.
    Invalid(String),
}

pub(super) struct Turn<'a> {
    pub ledger: &'a mut Ledger,
    pub brief: Brief,
    /// Tells this loop from any that had its task's name before.
    pub identity: &'a str,
    pub start: &'a Path,
    pub reply_bytes: u64,
    pub masker: &'a Masker,
    pub cancel: &'a Cancel,
}

impl Editor {
    pub(super) fn take(&mut self, mut turn: Turn) -> Result<Said> {
        match self {
            Self::Command { line, timeout } => turn.run(line, *timeout),
            Self::Exchange(folder) => turn.exchange(folder),
            Self::Caller(message) => Ok(match message.take().map(|it| turn.hear(&it)) {
                Some(Ok(())) => Said::Taken,
                refused => Said::Asked(Brief {
                    error: refused.and_then(|it| it.err()),
                    ..turn.brief
                }),
            }),
        }
    }
}

impl Turn<'_> {
    /// An invalid message is redone once.
    fn run(&mut self, line: &str, timeout: Duration) -> Result<Said> {
        for _ in 0..2 {
            let mut command = platform::shell(line);
            command
                .current_dir(self.start)
                .env("PROOFMARK_SEAT_ROLE", "editor");
            let bounds = ProcessLimits {
                deadline: Instant::now() + timeout,
                output_bytes: self.reply_bytes,
            };
            let ran = process::capture(&mut command, json(&self.brief).into(), bounds, self.cancel);
            self.cancel.check()?;
            let problem = match ran {
                Ok(run) if run.status.success() => {
                    let said = Text::from_unicode(&run.stdout).map_err(|why| why.to_string());
                    match said.and_then(|text| self.hear(text.as_str())) {
                        Ok(()) => return Ok(Said::Taken),
                        Err(problem) => problem,
                    }
                }
                Ok(run) => format!(
                    "it ended with {} ({})",
                    run.status,
                    run.stderr.lines().next_back().unwrap_or("no message")
                ),
                Err(error) => return Ok(Said::Invalid(format!("it {error}"))),
            };
            self.brief.error = Some(shortened(&self.masker.mask(&problem), 600));
        }
        Ok(Said::Invalid(self.brief.error.take().unwrap_or_default()))
    }

    fn exchange(&mut self, folder: &Path) -> Result<Said> {
        let (folder, brief) = (ExchangeFolder::open(folder)?, json(&self.brief));
        let key = digest([self.identity, &brief]);
        let file = folder.prompt(&format!("editor-{}-{key:.16}", self.ledger.cycles));
        let error = match file
            .reply(self.reply_bytes)
            .map(|text| self.hear(text?.as_str()))
        {
            Some(Ok(())) => return Ok(Said::Taken),
            refused => refused.and_then(|it| it.err()),
        };
        let reply = file.reply_path.display().to_string();
        let items = json(&self.brief.items);
        file.write(&(HEADER.to_owned() + &editor_prompt(&items, &reply)))?;
        Ok(Said::Awaited(PendingSeat {
            name: "editor".into(),
            role: "editor",
            prompt: file.path.display().to_string(),
            reply,
            error,
        }))
    }

    fn hear(&mut self, message: &str) -> std::result::Result<(), String> {
        let mask = |text: &str| shortened(&self.masker.mask(text), 4000);
        self.ledger
            .answer(message, &mask)
            .map_err(|problem| mask(&problem))
    }
}
