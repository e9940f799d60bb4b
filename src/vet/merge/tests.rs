//! Pairs of findings that must merge, and pairs that must not.

use super::duplicates::{MergedDuplicate, merge_duplicates};
use crate::code::change::Lines;
use crate::code::finding::{Finding, Gate, Location, Severity, Source};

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
        matches!(&merged.duplicates[..], [MergedDuplicate { finding, kept_index: 1, raised: true }] if *finding == restated)
    );
}

#[test]
fn duplicates_merge_in_any_script() {
    for [one, same, other] in [
        [
            "列表为空时除以零导致崩溃",
            "空列表会导致除以零错误并崩溃",
            "未关闭文件句柄造成资源泄漏",
        ],
        [
            "リストが空のときゼロ除算が発生する",
            "空のリストでゼロ除算になる",
            "ファイルが閉じられずリークが発生する",
        ],
        [
            "목록이 비어 있으면 나눗셈 오류가 발생합니다",
            "비어 있는 목록에서 나눗셈 오류 발생",
            "파일을 닫지 않아 누수가 발생합니다",
        ],
        [
            "หารด้วยศูนย์เมื่อรายการว่าง",
            "รายการว่างทำให้เกิดการหารด้วยศูนย์",
            "ไฟล์ไม่ถูกปิดหลังใช้งาน",
        ],
        [
            "Деление на ноль при пустом списке",
            "Пустой список приводит к делению на ноль",
            "Файл не закрывается при ошибке",
        ],
        [
            "قسمة على صفر عندما تكون القائمة فارغة",
            "القائمة فارغة تسبب قسمة على صفر",
            "الملف لا يغلق بعد الخطأ",
        ],
    ] {
        assert_eq!(kept(&[seat(7, one), seat(7, same)]), 1, "{one}");
        assert_eq!(kept(&[seat(7, one), seat(7, other)]), 2, "{one}");
    }
}

#[test]
fn two_reviewers_low_findings_merge_though_they_cite_other_lines() {
    let low = |reviewer: &str, line, title| Finding {
        source: Source::Seat(reviewer.into()),
        severity: Severity::Low,
        ..seat(line, title)
    };
    let first = low("one", 7, "A block of ranges is silently ignored");
    let again = "The block of ranges is silently discarded";
    for (second, count) in [
        (low("two", 12, again), 1),
        (low("one", 12, again), 2),
        (low("two", 90, again), 2),
        (low("two", 12, "The timeout is in the wrong unit"), 2),
    ] {
        assert_eq!(kept(&[first.clone(), second]), count);
    }
}
