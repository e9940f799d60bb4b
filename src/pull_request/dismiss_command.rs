//! The comment `/proofmark dismiss F3 REASON`, with which a maintainer dismisses a posted finding.

use std::collections::HashMap;

use tracing::debug;

use crate::code::text::Pattern;
use crate::forge::{Forge, PullComment};
use crate::record::{Dismissal, Note, Review};

/// A command, at the start of a line. It captures the finding's id and the reason.
static COMMAND: Pattern = Pattern::new(r"(?m)^/proofmark dismiss ([Ff][0-9]+) +(\S.*)");

/// The commands in a pull request's comments. Only an author with write access is obeyed.
pub(super) struct DismissCommands<'a> {
    forge: &'a dyn Forge,
    /// Whether each author that was asked about has write access.
    can_write: HashMap<String, bool>,
    /// The dismissals that hold.
    pub dismissals: Vec<Dismissal>,
    /// A note for each command whose author may not give it.
    pub refusals: Vec<Note>,
}

/// Whether a comment holds a command, valid or not.
pub(super) fn has_dismiss_command(comment: &PullComment) -> bool {
    COMMAND.is_match(&comment.body)
}

impl<'a> DismissCommands<'a> {
    /// Starts with no commands. `forge` is asked who has write access.
    pub fn new(forge: &'a dyn Forge) -> Self {
        Self {
            forge,
            can_write: HashMap::new(),
            dismissals: Vec::new(),
            refusals: Vec::new(),
        }
    }

    /// Reads the commands in one comment. An id means what it meant in `posted`, which is the last
    /// review before that comment.
    pub fn read(&mut self, comment: &PullComment, posted: &Review) {
        for command in COMMAND.captures_iter(&comment.body) {
            let id = &command[1];
            let mut findings = posted.findings.iter();
            let Some(finding) = findings.find(|finding| finding.id.eq_ignore_ascii_case(id)) else {
                debug!(id, "a comment dismisses a finding that was not posted");
                continue;
            };
            let name = &comment.author.name;
            if self.author_can_write(comment) {
                self.dismissals.push(Dismissal {
                    dismissal: format!("{name}'s comment"),
                    reason: command[2].trim().into(),
                    finding: finding.clone(),
                });
            } else {
                self.refusals.push(Note::new(format!(
                    "{name} is not known to have write access, so cannot dismiss {}.",
                    finding.id
                )));
            }
        }
    }

    /// Asks the forge once for each author. If it will not say, the answer is no.
    fn author_can_write(&mut self, comment: &PullComment) -> bool {
        let author = &comment.author;
        let answer = self.can_write.entry(author.name.clone());
        *answer.or_insert_with(|| self.forge.can_write(author).unwrap_or(false))
    }
}
