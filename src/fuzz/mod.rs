//! A seeded mutation fuzzer over the parsers that we wrote. `PROOFMARK_FUZZ_ROUNDS` sets how many
//! inputs each is given. Keep a crash as a test beside the parser that it broke.

mod mutate;
mod seeds;

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;

use self::mutate::Mutator;
use crate::checks::{FILE_NAME, Rules, RulesFile};
use crate::code::change::{Change, Patch};
use crate::code::text::Text;
use crate::editor_loop::EditorReply;
use crate::record::{Contract, Review};
use crate::report::{Format, validate};
use crate::seats::{CollectReply, ReviewReply, SeatRole, SkillReply, object_in};
use crate::skill_review::skill_finding;
use crate::skills::{
    Kind, Package, PackageContext, PackageFile, SKILL_FILE, capabilities, inspect,
};
use crate::vet::Anchorer;

const DEFAULT_ROUNDS: usize = 300;
/// Low enough that some mutated patches pass it.
const FILE_BYTES: u64 = 120;

/// `target` gets a seed's index and some bytes, and says whether it accepted them. It must accept
/// each seed, or the mutations would start from nowhere.
fn fuzz(seeds: &[&str], target: impl Fn(usize, Vec<u8>) -> bool) {
    for (index, seed) in seeds.iter().enumerate() {
        assert!(
            target(index, seed.as_bytes().into()),
            "this seed is not valid:\n{seed}"
        );
    }
    let rounds = std::env::var("PROOFMARK_FUZZ_ROUNDS").map_or(DEFAULT_ROUNDS, |it| {
        it.parse().expect("PROOFMARK_FUZZ_ROUNDS is a number")
    });
    let crash = |round: usize| {
        let index = round % seeds.len();
        let bytes = Mutator::new(round as u64).mutated(seeds[index], seeds);
        let outcome = catch_unwind(AssertUnwindSafe(|| target(index, bytes.clone())));
        outcome
            .is_err()
            .then(|| format!("round {round}: b\"{}\"", bytes.escape_ascii()))
    };
    let crashes: Vec<_> = (0..rounds).filter_map(crash).take(20).collect();
    assert!(
        crashes.is_empty(),
        "these inputs crash:\n{}",
        crashes.join("\n")
    );
}

fn change_of(patch: impl AsRef<[u8]>) -> Change {
    Patch::parse(patch.as_ref(), FILE_BYTES)
        .unwrap()
        .into_change(Some(&|_| vec![Text::new(seeds::BASE)]))
}

#[test]
fn patches() {
    fuzz(seeds::PATCHES, |_, bytes| {
        let Ok(patch) = Patch::parse(&bytes, FILE_BYTES) else {
            return false;
        };
        for wanted in patch.wanted() {
            assert!(!wanted.path.starts_with('/') && wanted.path.split('/').all(|it| it != ".."));
        }
        patch.into_change(None);
        !change_of(bytes).files.is_empty()
    });
}

#[test]
fn seat_replies() {
    let change = change_of(seeds::PATCHES[0]);
    let anchored = |reply: ReviewReply| {
        let mut anchorer = Anchorer::new(&change);
        let claims = reply.into_claims("seat");
        Vec::from_iter(
            claims
                .iter()
                .filter_map(|claim| anchorer.anchor(claim).ok())
                .map(|it| it.finding),
        )
    };
    fuzz(&seeds::REPLIES.map(|(_, reply)| reply), |index, bytes| {
        let role = seeds::REPLIES[index].0;
        let Ok(reply) = role.validate(Text::decode(bytes).as_str()) else {
            return false;
        };
        match role {
            SeatRole::Collect => {
                CollectReply::deserialize(reply).is_ok_and(|it| !it.into_leads().is_empty())
            }
            SeatRole::Review => {
                ReviewReply::deserialize(reply).is_ok_and(|it| !anchored(it).is_empty())
            }
            SeatRole::Skill => {
                let findings = anchored(SkillReply::deserialize(reply).unwrap().review);
                findings.iter().any(|it| skill_finding(it, &change).is_ok())
            }
            _ => true,
        }
    });
}

#[test]
fn editor_replies() {
    fuzz(&[seeds::EDITOR_REPLY], |_, bytes| {
        object_in(Text::decode(bytes).as_str(), &["answers"])
            .is_ok_and(|object| serde_json::from_str::<EditorReply>(object).is_ok())
    });
}

#[test]
fn rules_files() {
    fuzz(seeds::RULES, |_, bytes| {
        let file = RulesFile::parse(FILE_NAME, &Text::decode(bytes), &|id| {
            id == "swallowed-error"
        });
        file.is_ok_and(|file| !Rules::new(vec![file]).governing("src/a.py").is_empty())
    });
}

#[test]
fn reports() {
    let findings = || {
        let reply = SeatRole::Review.validate(seeds::REPLIES[0].1).unwrap();
        let claims = ReviewReply::deserialize(reply).unwrap().into_claims("seat");
        vec![
            Anchorer::new(&change_of(seeds::PATCHES[0]))
                .anchor(&claims[0])
                .unwrap()
                .finding,
        ]
    };
    let rendered = [
        (Contract::Pr, Format::Json),
        (Contract::Rules, Format::Markdown),
    ]
    .map(|(contract, format)| Review::for_test(contract, findings()).render(format));
    let reports = seeds::REPORTS
        .iter()
        .copied()
        .chain(rendered.iter().map(String::as_str));
    fuzz(&Vec::from_iter(reports), |_, bytes| {
        validate(Text::decode(bytes).as_str()).contract.is_some()
    });
}

#[test]
fn skills() {
    fuzz(
        &seeds::SKILL_FILES.map(|(_, _, text)| text),
        |index, bytes| {
            let (kind, path, _) = seeds::SKILL_FILES[index];
            let mut files = vec![PackageFile::from_bytes(path, bytes)];
            if kind == Kind::Skill && path != SKILL_FILE {
                let page =
                    format!("---\nname: demo\ndescription: Use for demos.\n---\nUse `{path}`.\n");
                files.push(PackageFile::from_bytes(SKILL_FILE, page.into()));
            }
            let package = &Package::new(kind, "demo", files);
            let exists = &|path: &str| Some(package.file(path).is_some());
            let subject = PackageContext {
                package,
                client: None,
                exists,
                read: &|_| None,
                children: &[],
            };
            capabilities(package);
            let not_reviewed = inspect(subject).not_reviewed;
            let contained = not_reviewed
                .iter()
                .find(|it| it.reason.contains("a bug in Proofmark"));
            assert_eq!(contained, None);
            not_reviewed.is_empty()
        },
    );
}
