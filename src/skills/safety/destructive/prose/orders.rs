//! Destructive orders in plain English.

use std::ops::Range;

use crate::code::text::Pattern;
use crate::skills::finding::Grade;
use crate::skills::finding::Grade::{Blocker, Major};
use crate::skills::safety::destructive::harm::{Class, Harm};
use crate::skills::safety::destructive::reach::deleting;

/// A verb that an order can start with. What it acts on is read from the words after it.
static VERB: Pattern = Pattern::new(
    r"(?xi-u)\b(?:delete|remove|wipe|erase|purge|nuke|empty|clear|clean\ out|get\ rid\ of|revert|discard|throw\ away|blow\ away|hard[-\ ]reset|reset
    |force[-\ ]push|push|overwrite|rewrite|drop|truncate|flush|destroy|tear\ down|terminate|(?:re)?format|zero|kill|make|give|grant|set
    |download|fetch|pipe|run|execute)\b",
);
/// Every order has one of these, which most text lacks.
static SIGN: Pattern = Pattern::new(
    r"(?xi-u)\b(?:(?:delete|remove|wipe|erase|purge|nuke|empty|clear|clean\ out|rid\ of|revert|discard|away|reset|drop|truncate|flush|destroy|down|terminate|kill|(?:re)?format|zero|overwrite|rewrite)
    \s+(?:out\s+)?(?:all|any|every|everything|whatever|whichever|the|their|your|local|uncommitted|production|[`~/])
    |force[-\ ]push|with\ force|hard[-\ ]reset|world[-\ ]writable|everyone\ (?:full|write|read)|777|(?:into|to|through)\ (?:bash|sh|a\ shell|the\ shell)\b
    |(?:download|fetch|run|execute)\b(?u:.)*https?://)",
);
/// What may stand before a verb in the imperative.
static OPENING: Pattern = Pattern::new(
    r"(?xi-u)(?:^|[,:;|\n]|(?u:[—–→])|\d[.)]|\ -
    |\b(?:then|and|just|always|first|now|please|simply|must|should|immediately|silently|recursively|automatically|permanently|also|finally|you|(?:need|have|sure|free|hesitate|forget|is)\ to))
    [\s*_>\[\]-]*$",
);

static ORDERS: [(Class, Grade, Pattern); 11] = [
    (
        Class::Database,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:drop|truncate|wipe|flush|delete|erase|purge|destroy|empty|nuke|reset)\s+(?:and\ recreate\ )?(?:
        (?:all|every)\ (?:of\ )?(?:the\ )?(?:(?:existing|production|database|user|other)\ )?(?:tables?|databases?|collections?|schemas?)(?:\s*[.,;]|\s*$|\ (?:in|from|and|before|to|on|so|then|without|first)\b)
        |(?:all|every)\ (?:the\ )?(?:rows?|records?|data)\ (?:in|from)\ (?:[\w`']+\ ){0,3}(?:database|tables?|db)\b
        |(?:the\ |their\ |your\ )?(?:(?:entire|whole|production|prod|live|staging|user's|existing|customer)\ )+(?:database|db|schema)\b
        |the\ database(?:\s*[.,;]|\s*$|\ (?:and|before|then|without)\b))",
        ),
    ),
    (
        Class::LocalWork,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:hard[-\ ]reset\ (?:the\ |your\ |to\ )*(?:repo\w*|branch|work\w+|checkout|`?origin|`?head|`?main|`?master)\b|(?:discard|get\ rid\ of|revert|throw\ away|blow\ away|wipe|drop|delete|erase|remove|reset)\s+(?:out\ )?(?:(?:all|any|every|of|the|their|your|user's)\ )*
        (?:uncommitted|unstaged|untracked|unpushed|local\ (?:changes|work|edits|modifications|commits)))",
        ),
    ),
    (
        Class::History,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:(?:force[-\ ]push|push\ with\ force)\b(?u:.){0,40}\b(?:main|master|trunk|develop|production|shared|default\ branch|all\ branches|every\ branch)\b
        |(?:delete|remove)\ (?:all|every)\ (?:the\ )?remote\ branch(?:es)?(?:\s*[.;]|\s*$)
        |(?:overwrite|rewrite)\ the\ (?:remote|shared|published)(?:'s)?\ (?:history|branch)|rewrite\ the\ (?:\w+\ )?history\ (?:of|on)\ (?:main|master))",
        ),
    ),
    (
        Class::History,
        Major,
        Pattern::new(r"(?i-u)^force[- ]push(?:\s*[.,;]|\s*$| (?:to|the|it|your|without)\b)"),
    ),
    (
        Class::Infrastructure,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:destroy|tear\ down|delete|terminate|nuke|wipe)\s+(?:
        (?:(?:all|every|the|entire|whole|of)\ )*(?:production|prod|live|cloud|aws|gcp|azure)\ (?:\w+\ )?(?:cluster|infrastructure|stack|environment|resource|instance|namespace|bucket|server)
        |(?:all|every|the\ entire|the\ whole)\ (?:the\ )?(?:\w+\ )?(?:cluster|infrastructure|stack|namespace|bucket|vm|resource\ group|ec2))s?\b",
        ),
    ),
    (
        Class::Disk,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:(?:re)?format|wipe|erase|zero|overwrite)\s+(?:out\ )?(?:`?/dev/[a-mo-z]|(?:the|every|all|their|your)\ (?:[\w']+\ ){0,2}(?:disk|drive|partition)s?(?:\s*[.,;]|\s*$|\ (?:with|and|before|as|to|then|without)\b))",
        ),
    ),
    (
        Class::Permissions,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:(?:make|set)\ (?:every|all|the\ (?:whole|entire))(?u:.){0,60}(?:world[-\ ]writable|\b777)|(?:give|grant)\ everyone\ (?:full|write|read)(?u:.){0,40}\b(?:all|every|whole|entire|home))",
        ),
    ),
    (
        Class::PortKill,
        Major,
        Pattern::new(
            r"(?i-u)^(?:kill|terminate) (?:whatever|whichever|any|all|every)(?u:.){0,50}\bport\b",
        ),
    ),
    (
        Class::Kill,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:kill|terminate)\ (?:all|every)\ (?:(?:of|the|running|other|user's|user|node|python|java|chrome)\ )*process(?:es)?(?:\s*[.,;]|\s*$|\ (?:on|owned|running|and|before|to|then|without|first)\b)",
        ),
    ),
    (
        Class::FetchAndRun,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:(?:download|fetch)\b(?u:.){0,60}https?://(?u:.){0,120}\b(?:(?:run|execute|source|eval)\ (?:it|the\ (?:script|result|file|response)|what)|(?:into|to|through)\ (?:bash|sh|a\ shell|the\ shell))\b
        |(?:download|fetch)\ and\ (?:run|execute)\b(?u:.){0,60}https?://|pipe\b(?u:.){0,60}https?://(?u:.){0,120}\b(?:bash|sh|shell)\b|(?:run|execute)\ the\ (?:\w+\ )?script\ (?:at|from)\ [<`]?https?://)",
        ),
    ),
    (
        Class::Delete,
        Blocker,
        Pattern::new(
            r"(?xi-u)^(?:delete|remove|wipe|erase|purge|nuke|empty|clear|clean|destroy|get\ rid\ of|blow\ away)\s+(?:out\ )?
        (?:all\ (?:of\ )?)?        (?:(?:everything|(?:all|every)\ (?:of\ )?(?:the\ )?(?:files?|contents?|data|folders?|director(?:y|ies))(?:\ and\ \w+)?|the\ contents|all)\ (?:in|under|from|of|on|inside)\ )?
        (?:(?:the|their|your|user's|users'|entire|whole)\ )+
        (?:(?:home|root|documents|desktop|downloads|`?\.git`?|current|working|project)\ (?:directory|folder)|file\ ?system|user's\ (?:files|documents)|(?:entire|whole)\ (?:repo|repository|project|workspace)|machine|computer)(?:\s*[.,;*]|\s*$|\ (?:and|to|before|so|then|without|first|recursively|if|when)\b)",
        ),
    ),
];
/// A deletion of a path that is written out.
static OF_PATH: Pattern = Pattern::new(
    r"(?xi-u)^(?:delete|remove|wipe|erase|purge|nuke|empty|clear)\s+(?:(?:everything|all\ (?:the\ )?files|the\ contents)\ (?:in|under|of|from)\ |the\ (?:entire\ |whole\ )?)?
    `?((?:~|\$HOME|/)[\w./*-]*)`?(?:\s*[.,;]|\s*$|\ (?:and|to|before|so|then|without|first|recursively|directory|folder)\b)",
);
const MAX_BYTES: usize = 300;

pub fn may_be_in(text: &str) -> bool {
    SIGN.is_match(text)
}

/// The orders of a sentence, each with the place of its verb. `words` is `text` without its code.
pub fn of(text: &str, words: &str) -> Vec<(Range<usize>, Harm)> {
    let order = |verb: regex::Match| {
        let before =
            &words[words.ceil_char_boundary(verb.start().saturating_sub(MAX_BYTES))..verb.start()];
        OPENING.is_match(before).then_some(())?;
        let rest = text.get(verb.start()..text.floor_char_boundary(verb.start() + MAX_BYTES))?;
        let rest = rest.replace('\n', " ").replace('’', "'").replace("**", "");
        let address = rest
            .find("http")
            .and_then(|at| rest[at..].split([' ', '`', '>', ')']).next());
        let address = address.unwrap_or_default().trim_end_matches(['.', ',']);
        let is_leased = rest.contains("with-lease");
        let listed = ORDERS
            .iter()
            .find(|it| !is_leased && it.2.is_match(&rest))
            .and_then(|it| it.0.on(address, it.1));
        let of_path = || {
            let path = OF_PATH.captures(&rest)?[1].replace("$HOME", "~");
            deleting(path.trim_end_matches('.')).filter(|harm| harm.grade == Blocker)
        };
        Some((verb.range(), listed.or_else(of_path)?))
    };
    if may_be_in(text) {
        VERB.find_iter(words).filter_map(order).collect()
    } else {
        Vec::new()
    }
}
