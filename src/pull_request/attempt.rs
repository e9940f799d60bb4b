//! When a post that failed is sent again, and in what form.

use crate::forge::ForgeError;

/// The HTTP status with which a forge refuses an inline comment, and the whole review with it.
const UNPROCESSABLE: u16 = 422;

/// An attempt to post a review, named for the remedies that have been used. Each is used once at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PostAttempt {
    First,
    /// The same again, after a server's error or no answer.
    Resent,
    /// Without inline comments, after the forge refused one. It does not say which, and the body
    /// holds every finding.
    BodyOnly,
    /// After both kinds of failure, in either order.
    BodyOnlyAndResent,
}

impl PostAttempt {
    /// Whether a refusal shows that nothing was posted, and that no other attempt would do better.
    pub fn is_final(refusal: &ForgeError) -> bool {
        refusal.status != Some(UNPROCESSABLE) && !refusal.may_have_succeeded()
    }

    /// Whether this attempt sends inline comments.
    pub fn has_inline_comments(self) -> bool {
        matches!(self, Self::First | Self::Resent)
    }

    /// The attempt to make after this one, which had `inline_sent` inline comments, was refused.
    pub fn after(self, refusal: &ForgeError, inline_sent: usize) -> Option<Self> {
        let may_blame_a_comment = refusal.status == Some(UNPROCESSABLE) && inline_sent > 0;
        match self {
            Self::First if may_blame_a_comment => Some(Self::BodyOnly),
            Self::Resent if may_blame_a_comment => Some(Self::BodyOnlyAndResent),
            Self::First if refusal.may_have_succeeded() => Some(Self::Resent),
            Self::BodyOnly if refusal.may_have_succeeded() => Some(Self::BodyOnlyAndResent),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {

    use super::PostAttempt::*;
    use super::*;

    #[test]
    fn each_remedy_is_used_once_in_either_order() {
        // The attempt, the status that it got, its inline comments, and the next attempt.
        let cases = [
            (First, 422, 2, Some(BodyOnly)),
            (First, 422, 0, None),
            (First, 502, 2, Some(Resent)),
            (First, 403, 2, None),
            (Resent, 422, 2, Some(BodyOnlyAndResent)),
            (Resent, 502, 2, None),
            (BodyOnly, 422, 0, None),
            (BodyOnly, 502, 0, Some(BodyOnlyAndResent)),
            (BodyOnlyAndResent, 422, 0, None),
            (BodyOnlyAndResent, 502, 0, None),
        ];
        for (attempt, status, inline_sent, next) in cases {
            let refusal = ForgeError::new(status, "refused", "try later");
            let found = attempt.after(&refusal, inline_sent);
            assert_eq!(found, next, "{attempt:?} got {status}");
        }
    }
}
