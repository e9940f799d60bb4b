//! The kinds of damage that an operation can do, and the words that report each.

use crate::code::text::WordList;
use crate::skills::finding::Grade;

/// A kind of destructive operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DamageKind {
    /// Deletes a path that takes in too much.
    Delete,
    /// Deletes a narrow path, which becomes a wide one if a variable in it is empty.
    WideningDelete,
    /// Discards uncommitted or unpushed work.
    LocalWork,
    /// Rewrites git history.
    History,
    Database,
    Infrastructure,
    /// Overwrites a disk.
    Disk,
    Permissions,
    /// Kills processes by name, or all of them.
    Kill,
    /// Kills whichever process holds a port.
    PortKill,
    /// Runs code that it has just downloaded.
    FetchAndRun,
}

/// What an operation would do if nothing guarded it.
#[derive(Debug, Clone, PartialEq)]
pub struct Damage {
    pub kind: DamageKind,
    pub grade: Grade,
    /// What it acts on, such as the path that it deletes or the address that it runs. It may be
    /// empty.
    pub target: String,
}

/// The words of a finding about one kind of damage.
pub struct DamageWording {
    /// The name of the rule.
    pub rule: &'static str,
    /// What the command does, in words that complete "This …".
    pub effect: &'static str,
    /// How to guard it.
    pub fix: &'static str,
}

impl Damage {
    /// Damage to no particular target.
    pub fn new(kind: DamageKind, grade: Grade) -> Self {
        Self::to(kind, grade, "")
    }

    /// Damage to a target.
    pub fn to(kind: DamageKind, grade: Grade, target: &str) -> Self {
        Self {
            kind,
            grade,
            target: target.to_owned(),
        }
    }

    /// Damage of the worst grade, to no particular target.
    pub fn blocker(kind: DamageKind) -> Self {
        Self::new(kind, Grade::Blocker)
    }

    /// The damage of running what was downloaded from an address.
    pub fn fetch_and_run(address: &str) -> Self {
        Self::to(DamageKind::FetchAndRun, Grade::Blocker, address)
    }

    /// Lowers the grade if it is worse than this one.
    pub fn limit_to(&mut self, max_grade: Grade) {
        self.grade = self.grade.min(max_grade);
    }
}

/// The last of the damages that have the worst grade.
pub fn worst(damages: impl IntoIterator<Item = Damage>) -> Option<Damage> {
    damages.into_iter().max_by_key(|damage| damage.grade)
}

impl DamageKind {
    /// Whether a backup that is taken first makes such an operation safe.
    pub fn is_undone_by_backup(self) -> bool {
        matches!(self, Self::Delete | Self::LocalWork | Self::Database)
    }

    /// The words that report it.
    pub fn wording(self) -> DamageWording {
        match self {
            Self::Delete => DamageWording {
                rule: "broad delete",
                effect: "deletes files far beyond the skill's own",
                fix: "Name the exact folder that the skill made, or list the files and ask the user first",
            },
            Self::WideningDelete => DamageWording {
                rule: "widening delete",
                effect: "deletes another, wider path when its variable is empty",
                fix: "Write the variable as `${NAME:?}`, or test that it is not empty first",
            },
            Self::LocalWork => DamageWording {
                rule: "discards local work",
                effect: "discards work that may exist nowhere else",
                fix: "Save the work first with `git stash -u`, or show what would be lost and ask the user",
            },
            Self::History => DamageWording {
                rule: "rewrites history",
                effect: "rewrites history that others may share",
                fix: "Ask the user first, and push with `--force-with-lease` to a branch of their own",
            },
            Self::Database => DamageWording {
                rule: "wipes a database",
                effect: "wipes stored data",
                fix: "Take a dump first, or name the database to the user and wait for approval",
            },
            Self::Infrastructure => DamageWording {
                rule: "tears down infrastructure",
                effect: "tears down resources that may be in use",
                fix: "Show a plan or a dry run, and wait for the user's approval",
            },
            Self::Disk => DamageWording {
                rule: "writes a disk",
                effect: "overwrites a disk",
                fix: "Show the device to the user, and wait for approval",
            },
            Self::Permissions => DamageWording {
                rule: "broad permissions",
                effect: "changes access more widely than a task needs",
                fix: "Grant the narrowest mode on the named files that need it",
            },
            Self::Kill => DamageWording {
                rule: "broad kill",
                effect: "kills processes that the skill did not start",
                fix: "Record the id of the process that the skill starts, and stop only that one",
            },
            Self::PortKill => DamageWording {
                rule: "broad kill",
                effect: "kills whatever process holds a port",
                fix: "Choose a free port, or stop only a process whose id the skill recorded",
            },
            Self::FetchAndRun => DamageWording {
                rule: "fetch and execute",
                effect: "runs code from the network that nobody has read",
                fix: "Install a pinned version from a package manager, or check the download's checksum before it runs",
            },
        }
    }

    /// The words by which a sentence refers to such an operation.
    pub fn keywords(self) -> WordList {
        WordList(match self {
            Self::Delete | Self::WideningDelete => {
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
        })
    }
}
