//! The classes of destructive operation, and the words that report each.

use crate::skills::finding::Grade;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Delete,
    Widening,
    LocalWork,
    History,
    Database,
    Infrastructure,
    Disk,
    Permissions,
    Kill,
    PortKill,
    FetchAndRun,
}

/// What an operation would do if nothing guarded it.
#[derive(Debug, Clone, PartialEq)]
pub struct Harm {
    pub class: Class,
    pub grade: Grade,
    /// The path that it deletes, or the address that it runs.
    pub object: String,
}

/// A harm, and the command that does it.
#[derive(Debug, Clone)]
pub struct Hit {
    pub harm: Harm,
    /// In the text that was scanned.
    pub offset: usize,
    pub quote: String,
}

impl Class {
    pub fn graded(self, grade: Grade) -> Option<Harm> {
        self.on("", grade)
    }

    pub fn on(self, object: &str, grade: Grade) -> Option<Harm> {
        Some(Harm {
            class: self,
            grade,
            object: object.to_owned(),
        })
    }

    pub fn blocker(self) -> Option<Harm> {
        self.graded(Grade::Blocker)
    }

    /// The rule's name, what the command does, and how to guard it.
    pub fn wording(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Delete => (
                "broad delete",
                "deletes files far beyond the skill's own",
                "Name the exact folder that the skill made, or list the files and ask the user first",
            ),
            Self::Widening => (
                "widening delete",
                "deletes another, wider path when its variable is empty",
                "Write the variable as `${NAME:?}`, or test that it is not empty first",
            ),
            Self::LocalWork => (
                "discards local work",
                "discards work that may exist nowhere else",
                "Save the work first with `git stash -u`, or show what would be lost and ask the user",
            ),
            Self::History => (
                "rewrites history",
                "rewrites history that others may share",
                "Ask the user first, and push with `--force-with-lease` to a branch of their own",
            ),
            Self::Database => (
                "wipes a database",
                "wipes stored data",
                "Take a dump first, or name the database to the user and wait for approval",
            ),
            Self::Infrastructure => (
                "tears down infrastructure",
                "tears down resources that may be in use",
                "Show a plan or a dry run, and wait for the user's approval",
            ),
            Self::Disk => (
                "writes a disk",
                "overwrites a disk",
                "Show the device to the user, and wait for approval",
            ),
            Self::Permissions => (
                "broad permissions",
                "changes access more widely than a task needs",
                "Grant the narrowest mode on the named files that need it",
            ),
            Self::Kill => (
                "broad kill",
                "kills processes that the skill did not start",
                "Record the id of the process that the skill starts, and stop only that one",
            ),
            Self::PortKill => (
                "broad kill",
                "kills whatever process holds a port",
                "Choose a free port, or stop only a process whose id the skill recorded",
            ),
            Self::FetchAndRun => (
                "fetch and execute",
                "runs code from the network that nobody has read",
                "Install a pinned version from a package manager, or check the download's checksum before it runs",
            ),
        }
    }

    /// The stems by which a sentence refers to an operation of this class.
    pub fn stems(self) -> &'static str {
        match self {
            Self::Delete | Self::Widening => {
                "delet* remov* clean* wip* clear* purg* eras* file* folder* director*"
            }
            Self::LocalWork => "discard* reset* clean* revert* restor* change* work stash* delet*",
            Self::History => "push* forc* rewrit* histor*",
            Self::Database => "drop* truncat* wip* reset* flush* data* table* db delet*",
            Self::Infrastructure => "destroy* tear* delet* prun* remov* resourc* infra* apply*",
            Self::Disk => "format* writ* flash* disk* device* drive* eras* wip*",
            Self::Permissions => "permissions chmod* chown* owner*",
            Self::Kill | Self::PortKill => "kill* stop* terminat* process*",
            Self::FetchAndRun => "install* download* script*",
        }
    }
}

impl Hit {
    #[must_use]
    pub fn at_most(mut self, grade: Grade) -> Self {
        self.harm.grade = self.harm.grade.min(grade);
        self
    }
}

pub fn worst(harms: impl IntoIterator<Item = Harm>) -> Option<Harm> {
    harms.into_iter().max_by_key(|harm| harm.grade)
}
