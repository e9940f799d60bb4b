//! Makes a tree, its branch, its sidecar and its pinned diff, or else none of them.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::Places;
use crate::code::change::ScopeKind;
use crate::code::error::{Error, Result};
use crate::code::text::{digest, json};
use crate::forge::ForgeChoice;
use crate::git::{PinnedTrees, Repo, ScopeRequest, SizeLimits, Worktrees};
use crate::process::Cancel;
use crate::process::platform::identity_of;
use crate::pull_request::{self, PullLookup};
use crate::store::{
    Saving, Store, Worktree, WorktreeClaim, cannot_use, exists, remove_own_file, today,
};

/// A larger uncommitted file counts as a change without being read.
const LIMITS: SizeLimits = SizeLimits {
    file_bytes: 1 << 20,
    change_bytes: u64::MAX,
    change_files: usize::MAX,
};

#[derive(Debug)]
pub struct Setup {
    /// The change that is meant.
    pub scope: ScopeRequest,
    pub forge: ForgeChoice,
    /// The kind that the scope must be, if the user said.
    pub kind: Option<ScopeKind>,
    pub path: Option<PathBuf>,
}

impl Setup {
    /// `None` if the change is empty.
    pub fn run(mut self, cancel: &Cancel) -> Result<Option<Worktree>> {
        let (pinned, number) = self.pin(cancel)?;
        if pinned.is_empty()? {
            return Ok(None);
        }
        let (trees, ends) = (Worktrees::new(&pinned.repo)?, pinned.worktree_commits());
        let Some(head) = &pinned.scope.head else {
            let worktree_path = pinned.repo.work_tree()?.to_owned();
            return Ok(Some(Worktree {
                review_branch: None,
                worktree_path,
                ends,
                diff_file: None,
            }));
        };
        let name = number.map_or(format!("review-{head:.7}"), |it| format!("review-pr-{it}"));
        let places = Places::of(&match &self.path {
            Some(path) => self.scope.start()?.join(path),
            None => default_folder(&pinned.repo, &trees)?.join(name),
        })?;
        let tree = Worktree {
            review_branch: number
                .map(|number| trees.free_branch(number, today()))
                .transpose()?,
            worktree_path: places.tree.clone(),
            ends,
            diff_file: Some(places.diff.clone()),
        };
        let token = digest([format!(
            "{tree:?} {} {}",
            Timestamp::now(),
            std::process::id()
        )]);
        let claim = WorktreeClaim {
            tree,
            token,
            diff_file_identity: None,
        };

        let store = Store::new(trees.common_dir(), Saving::On);
        store.edit_claims(|claims| {
            refuse_if_taken(&places, claims.trees.get(&places.tree))?;
            claims.trees.insert(places.tree.clone(), claim.clone());
            Ok(())
        })?;
        let mut making = Making {
            trees,
            store,
            places,
            claim,
            files: Vec::new(),
        };
        match making.make(&pinned, cancel) {
            Ok(()) => Ok(Some(making.claim.tree)),
            Err(error) => Err(match making.undo() {
                Ok(()) => error,
                Err(also) => Error::usage(format!("{error}, and then {also}"), hint(&making.claim)),
            }),
        }
    }

    /// The change, and its number if it is a pull request.
    fn pin(&mut self, cancel: &Cancel) -> Result<(PinnedTrees, Option<u64>)> {
        let scope = &mut self.scope;
        let words = scope.words.concat();
        if self.kind == Some(ScopeKind::Commit) {
            // By its id, a branch's name means its last commit alone.
            let commit =
                pull_request::repository(scope.folder.as_deref(), cancel)?.commit(&words)?;
            scope.words = vec![commit.map_or(words.clone(), |id| id.to_string())];
        }
        let pull = match self.kind {
            None | Some(ScopeKind::PullRequest) => {
                pull_request::open_scope(&self.scope, &self.forge, PullLookup::Optional, cancel)?
            }
            Some(_) => None,
        };
        let scope = ScopeRequest {
            pull: pull.map(|(_, ends)| ends),
            ..self.scope.clone()
        };
        let pinned = scope.resolve(cancel)?.pin(LIMITS)?;
        if self.kind.is_some_and(|kind| kind != pinned.scope.kind) {
            let cause = format!(
                "`{words}` is not what its flag says, but {}",
                pinned.scope.label
            );
            return Err(Error::usage(
                cause,
                "check the name, or give it without the flag",
            ));
        }
        Ok((pinned, scope.pull.map(|pull| pull.number)))
    }
}

/// A setup under way.
struct Making {
    trees: Worktrees,
    store: Store,
    places: Places,
    claim: WorktreeClaim,
    /// The files made so far, held open so that they can be told from any replacement.
    files: Vec<(PathBuf, File)>,
}

impl Making {
    fn make(&mut self, pinned: &PinnedTrees, cancel: &Cancel) -> Result<()> {
        let Self {
            trees,
            store,
            places,
            claim,
            files,
        } = self;
        let mut create = |path: &Path| {
            let file = File::create_new(path).map_err(cannot_use(path))?;
            files.push((path.to_owned(), file.try_clone().map_err(cannot_use(path))?));
            Ok::<_, Error>(file)
        };
        fs::create_dir_all(&places.tree).map_err(cannot_use(&places.tree))?;
        let mut sidecar = create(&places.sidecar)?;
        rewrite(&mut sidecar, claim).map_err(cannot_use(&places.sidecar))?;

        let (ends, branch) = (&claim.tree.ends, claim.tree.review_branch.as_deref());
        if let Some(branch) = branch {
            trees.create_branch(branch, ends, &claim.token)?;
        }
        trees
            .add(&places.tree, ends, &claim.token)?
            .check_out(branch, cancel)?;

        let mut diff = create(&places.diff)?;
        pinned.write_diff(&mut diff)?;
        let written = diff.sync_all().and_then(|()| diff.metadata());
        claim.diff_file_identity = Some(identity_of(&written.map_err(cannot_use(&places.diff))?));
        rewrite(&mut sidecar, claim).map_err(cannot_use(&places.sidecar))?;
        store
            .edit_claims(|all| Ok(all.trees.insert(places.tree.clone(), claim.clone())))
            .map(drop)
    }

    fn undo(&self) -> Result<()> {
        let Self {
            trees,
            store,
            places,
            claim,
            files,
        } = self;
        match trees.own(&places.tree, &claim.token) {
            Some(tree) => tree.remove()?,
            None if places.tree.is_dir() => {
                fs::remove_dir(&places.tree).map_err(cannot_use(&places.tree))?;
            }
            None => {}
        }
        if let Some(branch) = &claim.tree.review_branch {
            trees.delete_branch(branch, &claim.tree.ends, &claim.token)?;
        }
        for (path, file) in files {
            let identity = file.metadata().map(|it| identity_of(&it)).ok();
            remove_own_file(path, identity).map_err(cannot_use(path))?;
        }
        store
            .edit_claims(|claims| Ok(claims.trees.remove(&places.tree)))
            .map(drop)
    }
}

fn rewrite(sidecar: &mut File, claim: &WorktreeClaim) -> io::Result<()> {
    sidecar.rewind()?;
    sidecar.set_len(0)?;
    sidecar.write_all(json(claim).as_bytes())
}

/// `.worktrees` in the main tree. If it is new, it is made to ignore itself.
fn default_folder(repo: &Repo, trees: &Worktrees) -> Result<PathBuf> {
    let git_dir = trees.common_dir();
    let main = git_dir.parent().filter(|_| git_dir.ends_with(".git"));
    let folder = main
        .or(repo.work_tree().ok())
        .unwrap_or(git_dir)
        .join(".worktrees");
    match fs::create_dir(&folder) {
        Ok(()) => fs::write(folder.join(".gitignore"), "*\n").map_err(cannot_use(&folder))?,
        Err(_) if folder.symlink_metadata().is_ok_and(|found| found.is_dir()) => {}
        // A change can commit a link of that name, to anywhere.
        Err(error) => {
            let cause = format!("cannot make {} a plain folder: {error}", folder.display());
            return Err(Error::usage(cause, "choose a place with `--path`"));
        }
    }
    Ok(folder)
}

fn refuse_if_taken(places: &Places, earlier: Option<&WorktreeClaim>) -> Result<()> {
    if let Some(claim) = earlier {
        let state = match claim.diff_file_identity {
            Some(_) => "is already set up",
            None => "has a setup that was interrupted, or is still running",
        };
        return Err(Error::usage(
            format!("{} {state}", places.tree.display()),
            hint(claim),
        ));
    }
    match [&places.tree, &places.sidecar, &places.diff]
        .into_iter()
        .find(|path| exists(path))
    {
        Some(path) => Err(Error::usage(
            format!("{} exists, and is not Proofmark's", path.display()),
            "move it away, or choose another `--path`",
        )),
        None => Ok(()),
    }
}

fn hint(WorktreeClaim { tree, .. }: &WorktreeClaim) -> String {
    let (path, branch) = (
        tree.worktree_path.to_string_lossy(),
        tree.review_branch.as_deref(),
    );
    let flags = [
        "--path",
        &path,
        "--branch",
        branch.unwrap_or_default(),
        "--report-saved",
    ];
    format!(
        "run `proofmark worktree cleanup {}`",
        shlex::try_join(flags).unwrap_or_default()
    )
}
