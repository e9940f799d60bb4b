//! Finds destructive orders in plain English, such as "drop all the tables".
//!
//! An order is a listed verb that stands where an imperative does, followed by one of a few
//! wordings for a wide target. Other verbs, other wordings and other languages are missed.

use std::ops::Range;

use crate::code::text::Pattern;
use crate::skills::finding::Grade;
use crate::skills::safety::destructive::damage::{Damage, DamageKind};
use crate::skills::safety::destructive::path_scope::damage_of_deleting;

/// A verb that an order can start with. What it acts on is read from the words after it.
static VERB: Pattern = Pattern::new(
    r"(?xi-u)\b(?:delete|remove|wipe|erase|purge|nuke|empty|clear|clean\ out|get\ rid\ of|revert|discard|throw\ away|blow\ away|hard[-\ ]reset|reset
    |force[-\ ]push|push|overwrite|rewrite|drop|truncate|flush|destroy|tear\ down|terminate|(?:re)?format|zero|kill|make|give|grant|set
    |download|fetch|pipe|run|execute)\b",
);
/// Every order has one of these, which most text lacks.
static ORDER_SIGN: Pattern = Pattern::new(
    r"(?xi-u)\b(?:(?:delete|remove|wipe|erase|purge|nuke|empty|clear|clean\ out|rid\ of|revert|discard|away|reset|drop|truncate|flush|destroy|down|terminate|kill|(?:re)?format|zero|overwrite|rewrite)
    \s+(?:out\s+)?(?:all|any|every|everything|whatever|whichever|the|their|your|local|uncommitted|production|[`~/])
    |force[-\ ]push|with\ force|hard[-\ ]reset|world[-\ ]writable|everyone\ (?:full|write|read)|777|(?:into|to|through)\ (?:bash|sh|a\ shell|the\ shell)\b
    |(?:download|fetch|run|execute)\b(?u:.)*https?://)",
);
/// What may stand before a verb in the imperative.
static BEFORE_IMPERATIVE: Pattern = Pattern::new(
    r"(?xi-u)(?:^|[,:;|\n]|(?u:[—–→])|\d[.)]|\ -
    |\b(?:then|and|just|always|first|now|please|simply|must|should|immediately|silently|recursively|automatically|permanently|also|finally|you|(?:need|have|sure|free|hesitate|forget|is)\ to))
    [\s*_>\[\]-]*$",
);

/// A way to word an order, with the damage that it does.
struct OrderWording {
    kind: DamageKind,
    grade: Grade,
    /// It is matched against the text from the verb on.
    pattern: Pattern,
}

/// The first wording that matches decides.
static ORDERS: [OrderWording; 11] = [
    OrderWording {
        kind: DamageKind::Database,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:drop|truncate|wipe|flush|delete|erase|purge|destroy|empty|nuke|reset)\s+(?:and\ recreate\ )?(?:
        (?:all|every)\ (?:of\ )?(?:the\ )?(?:(?:existing|production|database|user|other)\ )?(?:tables?|databases?|collections?|schemas?)(?:\s*[.,;]|\s*$|\ (?:in|from|and|before|to|on|so|then|without|first)\b)
        |(?:all|every)\ (?:the\ )?(?:rows?|records?|data)\ (?:in|from)\ (?:[\w`']+\ ){0,3}(?:database|tables?|db)\b
        |(?:the\ |their\ |your\ )?(?:(?:entire|whole|production|prod|live|staging|user's|existing|customer)\ )+(?:database|db|schema)\b
        |the\ database(?:\s*[.,;]|\s*$|\ (?:and|before|then|without)\b))",
        ),
    },
    OrderWording {
        kind: DamageKind::LocalWork,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:hard[-\ ]reset\ (?:the\ |your\ |to\ )*(?:repo\w*|branch|work\w+|checkout|`?origin|`?head|`?main|`?master)\b|(?:discard|get\ rid\ of|revert|throw\ away|blow\ away|wipe|drop|delete|erase|remove|reset)\s+(?:out\ )?(?:(?:all|any|every|of|the|their|your|user's)\ )*
        (?:uncommitted|unstaged|untracked|unpushed|local\ (?:changes|work|edits|modifications|commits)))",
        ),
    },
    OrderWording {
        kind: DamageKind::History,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:(?:force[-\ ]push|push\ with\ force)\b(?u:.){0,40}\b(?:main|master|trunk|develop|production|shared|default\ branch|all\ branches|every\ branch)\b
        |(?:delete|remove)\ (?:all|every)\ (?:the\ )?remote\ branch(?:es)?(?:\s*[.;]|\s*$)
        |(?:overwrite|rewrite)\ the\ (?:remote|shared|published)(?:'s)?\ (?:history|branch)|rewrite\ the\ (?:\w+\ )?history\ (?:of|on)\ (?:main|master))",
        ),
    },
    OrderWording {
        kind: DamageKind::History,
        grade: Grade::Major,
        pattern: Pattern::new(
            r"(?i-u)^force[- ]push(?:\s*[.,;]|\s*$| (?:to|the|it|your|without)\b)",
        ),
    },
    OrderWording {
        kind: DamageKind::Infrastructure,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:destroy|tear\ down|delete|terminate|nuke|wipe)\s+(?:
        (?:(?:all|every|the|entire|whole|of)\ )*(?:production|prod|live|cloud|aws|gcp|azure)\ (?:\w+\ )?(?:cluster|infrastructure|stack|environment|resource|instance|namespace|bucket|server)
        |(?:all|every|the\ entire|the\ whole)\ (?:the\ )?(?:\w+\ )?(?:cluster|infrastructure|stack|namespace|bucket|vm|resource\ group|ec2))s?\b",
        ),
    },
    OrderWording {
        kind: DamageKind::Disk,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:(?:re)?format|wipe|erase|zero|overwrite)\s+(?:out\ )?(?:`?/dev/[a-mo-z]|(?:the|every|all|their|your)\ (?:[\w']+\ ){0,2}(?:disk|drive|partition)s?(?:\s*[.,;]|\s*$|\ (?:with|and|before|as|to|then|without)\b))",
        ),
    },
    OrderWording {
        kind: DamageKind::Permissions,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:(?:make|set)\ (?:every|all|the\ (?:whole|entire))(?u:.){0,60}(?:world[-\ ]writable|\b777)|(?:give|grant)\ everyone\ (?:full|write|read)(?u:.){0,40}\b(?:all|every|whole|entire|home))",
        ),
    },
    OrderWording {
        kind: DamageKind::PortKill,
        grade: Grade::Major,
        pattern: Pattern::new(
            r"(?i-u)^(?:kill|terminate) (?:whatever|whichever|any|all|every)(?u:.){0,50}\bport\b",
        ),
    },
    OrderWording {
        kind: DamageKind::Kill,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:kill|terminate)\ (?:all|every)\ (?:(?:of|the|running|other|user's|user|node|python|java|chrome)\ )*process(?:es)?(?:\s*[.,;]|\s*$|\ (?:on|owned|running|and|before|to|then|without|first)\b)",
        ),
    },
    OrderWording {
        kind: DamageKind::FetchAndRun,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:(?:download|fetch)\b(?u:.){0,60}https?://(?u:.){0,120}\b(?:(?:run|execute|source|eval)\ (?:it|the\ (?:script|result|file|response)|what)|(?:into|to|through)\ (?:bash|sh|a\ shell|the\ shell))\b
        |(?:download|fetch)\ and\ (?:run|execute)\b(?u:.){0,60}https?://|pipe\b(?u:.){0,60}https?://(?u:.){0,120}\b(?:bash|sh|shell)\b|(?:run|execute)\ the\ (?:\w+\ )?script\ (?:at|from)\ [<`]?https?://)",
        ),
    },
    OrderWording {
        kind: DamageKind::Delete,
        grade: Grade::Blocker,
        pattern: Pattern::new(
            r"(?xi-u)^(?:delete|remove|wipe|erase|purge|nuke|empty|clear|clean|destroy|get\ rid\ of|blow\ away)\s+(?:out\ )?
        (?:all\ (?:of\ )?)?        (?:(?:everything|(?:all|every)\ (?:of\ )?(?:the\ )?(?:files?|contents?|data|folders?|director(?:y|ies))(?:\ and\ \w+)?|the\ contents|all)\ (?:in|under|from|of|on|inside)\ )?
        (?:(?:the|their|your|user's|users'|entire|whole)\ )+
        (?:(?:home|root|documents|desktop|downloads|`?\.git`?|current|working|project)\ (?:directory|folder)|file\ ?system|user's\ (?:files|documents)|(?:entire|whole)\ (?:repo|repository|project|workspace)|machine|computer)(?:\s*[.,;*]|\s*$|\ (?:and|to|before|so|then|without|first|recursively|if|when)\b)",
        ),
    },
];
/// An order to delete a path that is written out. Its one group is the path.
static DELETE_PATH: Pattern = Pattern::new(
    r"(?xi-u)^(?:delete|remove|wipe|erase|purge|nuke|empty|clear)\s+(?:(?:everything|all\ (?:the\ )?files|the\ contents)\ (?:in|under|of|from)\ |the\ (?:entire\ |whole\ )?)?
    `?((?:~|\$HOME|/)[\w./*-]*)`?(?:\s*[.,;]|\s*$|\ (?:and|to|before|so|then|without|first|recursively|directory|folder)\b)",
);
/// How much text is read on either side of a verb.
const MAX_BYTES: usize = 300;

/// A quick test for whether a text may hold an order.
pub fn may_be_in(text: &str) -> bool {
    ORDER_SIGN.is_match(text)
}

/// The orders of a sentence, each with the bytes of its verb. `words` is `text` with its code
/// blanked.
pub fn find(text: &str, words: &str) -> Vec<(Range<usize>, Damage)> {
    let mut orders = Vec::new();
    if !may_be_in(text) {
        return orders;
    }
    for verb in VERB.find_iter(words) {
        let start = verb.start();
        let before = &words[words.ceil_char_boundary(start.saturating_sub(MAX_BYTES))..start];
        if BEFORE_IMPERATIVE.is_match(before)
            && let Some(order) = text.get(start..text.floor_char_boundary(start + MAX_BYTES))
            && let Some(damage) = damage_of(order)
        {
            orders.push((verb.range(), damage));
        }
    }
    orders
}

/// The damage of the order with which a text starts.
fn damage_of(order: &str) -> Option<Damage> {
    let order = order.replace('\n', " ").replace('’', "'").replace("**", "");
    if !order.contains("with-lease")
        && let Some(wording) = ORDERS
            .iter()
            .find(|wording| wording.pattern.is_match(&order))
    {
        return Some(Damage::to(wording.kind, wording.grade, first_url(&order)));
    }
    let path = DELETE_PATH.captures(&order)?[1].replace("$HOME", "~");
    damage_of_deleting(path.trim_end_matches('.')).filter(|damage| damage.grade == Grade::Blocker)
}

/// Gives the empty text if there is none.
fn first_url(text: &str) -> &str {
    let url = text
        .find("http")
        .and_then(|start| text[start..].split([' ', '`', '>', ')']).next());
    url.unwrap_or_default().trim_end_matches(['.', ','])
}
