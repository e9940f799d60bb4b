//! Builds the masker of a review, which must know a secret to mask it wherever it is repeated.

use super::search::SecretSearch;
use crate::code::error::Result;
use crate::code::mask::{Masker, defines_secrets};
use crate::code::text::Text;
use crate::review::load::PinnedChange;

/// A masker that knows every secret of the change and of its commits.
pub fn masker_for(pinned: &PinnedChange) -> Result<Masker> {
    let mut masker = masker_before_search(pinned)?;
    SecretSearch::run(pinned).teach(&mut masker, &pinned.change);
    Ok(masker)
}

/// A masker that [`SecretSearch::teach`] has yet to complete. It knows the secrets of the change, of its
/// commit messages, and of the tracked files such as `.env` whose values the change may repeat.
pub fn masker_before_search(pinned: &PinnedChange) -> Result<Masker> {
    let files = files_of_secrets(pinned)?;
    let messages = pinned.commit_messages()?;
    let mut texts: Vec<(&str, &str)> = Vec::new();
    for (path, text) in &files {
        if let Some(text) = text {
            texts.push((path, text.as_str()));
        }
    }
    // A message has no path.
    texts.extend(messages.iter().map(|message| ("", message.as_str())));
    Ok(Masker::with_texts(&pinned.change, &texts))
}

/// Each tracked file whose name says that it holds secrets, with its text if it has any.
fn files_of_secrets(pinned: &PinnedChange) -> Result<Vec<(String, Option<Text>)>> {
    if let Some(head) = pinned.repository() {
        let tracked = head.index()?.files();
        let paths: Vec<&str> = tracked.filter(|path| defines_secrets(path)).collect();
        let texts = head.texts(&paths)?;
        return Ok(paths.into_iter().map(str::to_owned).zip(texts).collect());
    }
    // A patch has no head, but may have a repository around it.
    let Some((repo, source)) = pinned.origin.source() else {
        return Ok(Vec::new());
    };
    let mut paths = source.paths(repo)?;
    paths.retain(|path| defines_secrets(path));
    let texts = source.read(repo, &paths)?;
    Ok(paths.into_iter().zip(texts).collect())
}
