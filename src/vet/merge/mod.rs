//! Merges findings that describe one defect.

mod description;
mod terms;

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use self::description::Description;
use crate::code::finding::{Finding, Location, Restatement, Severity};

/// Every finding that was given, each in one of two lists and in the order given.
#[derive(Debug, Default)]
pub struct Merged {
    pub kept: Vec<Finding>,
    pub duplicates: Vec<Duplicate>,
}

/// A finding that repeats another.
#[derive(Debug)]
pub struct Duplicate {
    pub finding: Finding,
    /// An index into [`Merged::kept`].
    pub of: usize,
    /// Whether it is a seat's, and gave a check's finding a worse severity.
    pub raised: bool,
}

/// Two findings are one when their lines overlap and they say the same thing. Checks' findings
/// merge only with exact repeats. The one kept counts for as much as the worse of the two, unless
/// a rule has fixed the severity of just one; and even then a blocker stays a blocker.
pub fn merge_duplicates(findings: Vec<Finding>) -> Merged {
    let originals = originals(&findings);
    let kept_indexes: Vec<usize> = (0..findings.len())
        .filter(|&it| originals[it] == it)
        .collect();
    let mut merged = Merged::default();
    for (index, (finding, original)) in findings.into_iter().zip(originals).enumerate() {
        if original == index {
            merged.kept.push(finding);
        } else {
            let of = kept_indexes.partition_point(|&kept| kept < original);
            merged.duplicates.push(Duplicate {
                finding,
                of,
                raised: false,
            });
        }
    }
    for Duplicate {
        finding,
        of,
        raised,
    } in &mut merged.duplicates
    {
        let kept = &mut merged.kept[*of];
        let only_one_blocks =
            (kept.severity >= Severity::High) != (finding.severity >= Severity::High);
        match (&kept.details.rule, &finding.details.rule) {
            (Some(_), None) if !only_one_blocks => {}
            // A seat that names a rule cannot lower what a check found.
            (None, Some(_)) if kept.source.is_seat() && !only_one_blocks => {
                (kept.severity, kept.gate) = (finding.severity, finding.gate);
                kept.details.rule.clone_from(&finding.details.rule);
            }
            _ => {
                if finding.severity > kept.severity {
                    *raised = finding.source.is_seat() && !kept.source.is_seat();
                    kept.severity = finding.severity;
                    kept.details.rule.clone_from(&finding.details.rule);
                }
                kept.gate = kept.gate.or(finding.gate);
            }
        }
        kept.predates_change &= finding.predates_change;
    }
    merged
}

impl Merged {
    /// The kept findings, each with its duplicates listed in it. What a duplicate adds that could
    /// decide the verdict is told in the impact, where every report and every refuter sees it.
    pub fn folded(mut self) -> Vec<Finding> {
        for Duplicate {
            finding,
            of,
            raised,
        } in self.duplicates
        {
            let kept = &mut self.kept[of];
            if raised || are_listed_apart(kept, &finding) {
                let title = finding.title.trim_end_matches('.');
                kept.impact += &format!(" A reviewer adds: {title}. {}", finding.impact);
            }
            let Finding {
                source,
                title,
                duplicates,
                ..
            } = finding;
            kept.duplicates.push(Restatement {
                source,
                title,
                raised,
            });
            kept.duplicates.extend(duplicates);
        }
        self.kept
    }
}

/// Whether one seat gave these as two blockers. They may be two defects, however alike they read.
pub fn are_listed_apart(one: &Finding, other: &Finding) -> bool {
    one.source.is_seat()
        && one.source == other.source
        && one.severity.min(other.severity) >= Severity::High
        && !one.title.eq_ignore_ascii_case(&other.title)
}

/// For each finding, the index of the one that stands for it, which may be its own.
fn originals(findings: &[Finding]) -> Vec<usize> {
    // Narrow findings go first, so that a wide one cannot swallow two separate places.
    let mut order: Vec<usize> = (0..findings.len()).collect();
    order.sort_by_key(|&index| {
        let Finding {
            source,
            location,
            severity,
            ..
        } = &findings[index];
        let width = location.lines().map(|lines| lines.last - lines.first);
        (source.is_seat(), width, Reverse(*severity))
    });
    let descriptions: Vec<_> = findings.iter().map(|_| OnceCell::new()).collect();
    let describe = |at: usize| descriptions[at].get_or_init(|| Description::of(&findings[at]));
    let mut originals = vec![0; findings.len()];
    let mut by_wording = BTreeMap::new();
    let mut kept_in: HashMap<&str, Vec<usize>> = HashMap::new();
    for index in order {
        let finding = &findings[index];
        let kept = kept_in.entry(&finding.location.path).or_default();
        let is_same = |&other: &usize| {
            let Finding {
                source,
                gate,
                location,
                details,
                ..
            } = &findings[other];
            // A check words all its findings alike, so a seat's words for one may share little.
            let names_the_check = || {
                (gate.is_some() && *gate == finding.gate)
                    || describe(index).is_of_same_kind(describe(other))
            };
            overlap(location, &finding.location)
                && (describe(index).restates(describe(other))
                    || (!source.is_seat()
                        && details.rule.is_some()
                        && details.rule == finding.details.rule)
                    || (!source.is_seat() && names_the_check()))
        };
        let likeness = |other: usize| describe(index).similarity(describe(other));
        let closest = || {
            let candidates = if finding.source.is_seat() {
                &kept[..]
            } else {
                &[]
            };
            let same = candidates.iter().copied().filter(is_same);
            same.max_by(|&a, &b| likeness(a).total_cmp(&likeness(b)))
        };
        let check = (!finding.source.is_seat()).then(|| finding.source.to_string());
        let wording = (
            &finding.location,
            check,
            [&finding.title, &finding.impact, &finding.fix],
        );
        originals[index] = *by_wording
            .entry(wording)
            .or_insert_with(|| closest().unwrap_or(index));
        if originals[index] == index {
            kept.push(index);
        }
    }
    originals
}

/// Whether two places in one file share a line, or are both the whole file.
fn overlap(a: &Location, b: &Location) -> bool {
    match (a.lines(), b.lines()) {
        (Some(these), Some(those)) => a.side == b.side && these.overlaps(those),
        (these, those) => these == those,
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::code::change::Lines;
    use crate::code::finding::{Gate, Source};

    fn seat(line: u32, title: &str) -> Finding {
        Finding::for_test("a.py", line, Severity::Medium, title)
    }

    fn check(id: &str, title: &str) -> Finding {
        Finding {
            source: Source::Check(id.into()),
            ..seat(7, title)
        }
    }

    fn kept(findings: &[Finding]) -> usize {
        merge_duplicates(findings.to_vec()).kept.len()
    }

    #[test]
    fn one_defect_in_other_words_is_one_finding() {
        let pairs = [
            (
                "Division by zero when `items` is empty",
                "An empty list divides by zero in `average`",
            ),
            (
                "SQL injection through `name`",
                "`name` is put into the SQL, allowing injection",
            ),
            (
                "The retry loop never sleeps",
                "Retries loop without sleeping between attempts",
            ),
            (
                "The file handle leaks on the error path",
                "An early error return leaks the file",
            ),
            (
                "Race on `counter` between workers",
                "Concurrent workers race to update `counter`",
            ),
            (
                "`sendMail` is not awaited",
                "Missing await on the `sendMail` promise",
            ),
            (
                "Off-by-one skips the last page",
                "The last page is skipped: off-by-one in the loop",
            ),
            (
                "Role check uses `&&`, so an admin must also be an owner",
                "`&&` should be `||`: either role, admin or owner, is enough to pass",
            ),
            (
                "Path traversal through `file.name`",
                "`file.name` permits traversal out of the path",
            ),
            ("?", "?"),
        ];
        for (a, b) in pairs {
            assert_eq!(kept(&[seat(3, a), seat(3, b)]), 1, "{a}");
            assert_eq!(kept(&[seat(3, a), seat(4, b)]), 2, "{a}");
        }
    }

    #[test]
    fn two_defects_on_one_line_stay_two() {
        let pairs = [
            (
                "Missing null check on user",
                "Missing permission check on user",
            ),
            ("SQL injection via raw user input", "XSS via raw user input"),
            (
                "`load_user_row` is never cached",
                "`load_user_row` reads the wrong table",
            ),
            (
                "Image width is not validated on upload",
                "Image height is not validated on upload",
            ),
            (
                "`requests.get` has no timeout",
                "`requests.get` fetches a URL that the caller picks",
            ),
            (
                "`sendMail` is not awaited",
                "`sendMail` gets the unfiltered guest list",
            ),
            (
                "`user.email` may be null",
                "`user.email` is logged in plain text",
            ),
            (
                "`total / count` divides by zero",
                "`total / count` truncates to an integer",
            ),
            (
                "The cache key omits the tenant",
                "The cache key omits the locale",
            ),
            (
                "`opts.min_size` is never read",
                "`opts.max_size` is never read",
            ),
            (
                "The token is compared with `==`",
                "The token is not checked for expiry",
            ),
            (
                "The lock is held across the network call",
                "The lock is not released on error",
            ),
            (
                "`json.loads` fails on an empty body",
                "`json.loads` reads a body of any size",
            ),
            (
                "The query runs once for each row",
                "The query returns deleted rows",
            ),
            (
                "The retry loop never sleeps",
                "The retry loop repeats a payment that succeeded",
            ),
            (
                "`os.open` leaks the descriptor",
                "`os.open` makes the file world-writable",
            ),
        ];
        for (a, b) in pairs {
            assert_eq!(kept(&[seat(3, a), seat(3, b)]), 2, "{a}");
        }
    }

    #[test]
    fn whole_findings_about_one_call_merge_only_when_the_defect_is_one() {
        let whole = |[title, impact, fix]: [&str; 3]| Finding {
            impact: impact.into(),
            fix: fix.into(),
            ..seat(3, title)
        };
        let hangs = whole([
            "`requests.get(hook.url)` has no timeout",
            "A slow webhook server blocks the worker for ever.",
            "Pass a timeout to `requests.get`.",
        ]);
        let blocks = whole([
            "Webhook call can block the worker",
            "Without a timeout, `requests.get` waits on a server that never answers.",
            "Set `timeout=10`.",
        ]);
        let status = whole([
            "The status of `requests.get(hook.url)` is not checked",
            "A webhook server that answers 500 counts as delivered.",
            "Call `raise_for_status` on the result of `requests.get`.",
        ]);
        let forged = whole([
            "`requests.get(hook.url)` reaches internal hosts",
            "A user's webhook can make the worker call a private server.",
            "Check `hook.url` against a list before `requests.get`.",
        ]);
        assert_eq!(kept(&[hangs.clone(), blocks]), 1);
        assert_eq!(kept(&[hangs.clone(), status.clone()]), 2);
        assert_eq!(kept(&[hangs, forged.clone()]), 2);
        assert_eq!(kept(&[status, forged]), 2);
    }

    #[test]
    fn a_wide_finding_does_not_join_two_places() {
        let at = |line| seat(line, "The file handle leaks");
        let wide = Finding {
            location: Location::at("a.py", Lines::new(1, 9)),
            ..at(1)
        };
        assert_eq!(
            merge_duplicates(vec![wide, at(2), at(8)]).kept,
            [at(2), at(8)]
        );
    }

    #[test]
    fn checks_merge_only_with_their_own_repeats() {
        assert_eq!(
            kept(&[check("a", "Swallowed error"), check("b", "Swallowed error")]),
            2
        );
        assert_eq!(
            kept(&[check("a", "Swallowed error"), check("a", "Swallowed error")]),
            1
        );
    }

    #[test]
    fn a_restated_check_is_kept_and_never_softened() {
        let original = Finding {
            predates_change: true,
            ..check("a", "Swallowed error")
        };
        let restated = Finding {
            severity: Severity::Critical,
            gate: Some(Gate::G1),
            ..seat(7, "A failed save is silently ignored")
        };
        let other = seat(7, "The connection leaks");
        let merged = merge_duplicates(vec![restated.clone(), other.clone(), original.clone()]);
        let (severity, gate) = (restated.severity, restated.gate);
        assert_eq!(
            merged.kept,
            [
                other,
                Finding {
                    severity,
                    gate,
                    predates_change: false,
                    ..original
                }
            ]
        );
        assert!(
            matches!(&merged.duplicates[..], [Duplicate { finding, of: 1, raised: true }] if *finding == restated)
        );
    }
}
