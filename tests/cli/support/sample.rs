//! A small project whose commits have the same ids in every run, and a model's reply about it.
//!
//! The fixtures of released formats were made from it, so its commits must not change.

use serde_json::json;

use super::{DIVISION, SWALLOWED, Sandbox};

const TOTAL: &str = "def total(items):\n    return sum(items)\n";
pub const STATS: &str = "def total(items):\n    return sum(items)\n\n\n\
                         def average(items):\n    return sum(items) / len(items)\n\n\n\
                         def largest(items):\n    return sorted(items)[-1]\n";
const REPORT: &str =
    "from stats import total\n\n\ndef line(rows):\n    return f\"Total: {total(rows)}\"\n";
const CACHE: &str = "def warm(db, row):\n    try:\n        db.execute(row)\n    except Exception:  \
                     # OVERRIDE: code-philosophy/6 — the row is only a cache\n        pass\n";
pub const SKILL: &str = "---\nname: tax\ndescription: Use when the user wants a tax report from a ledger file.\n---\n\
                         # Steps\n\nGroup the entries by month, as [the guide](guide.md) says.\n";

/// `feature` is checked out, with one commit: a check's finding, a marker, a lock file, and the
/// code that [`reply`] speaks of.
pub fn project() -> Sandbox {
    let sandbox = Sandbox::reproducible();
    sandbox.commit(&[
        ("stats.py", TOTAL),
        ("report.py", REPORT),
        ("skills/tax/SKILL.md", SKILL),
    ]);
    sandbox.git(&["checkout", "-qb", "feature"]);
    sandbox.commit(&[
        ("stats.py", STATS),
        ("store.py", SWALLOWED),
        ("cache.py", CACHE),
        ("package-lock.json", "{}\n"),
    ]);
    sandbox
}

/// Serves every role: a blocker with a replacement, a nit, and a claim whose quote is invented.
pub fn reply() -> String {
    let findings = json!([
        {"path": "stats.py", "quote": DIVISION, "severity": "high",
         "title": "Empty input divides by zero", "impact": "A call with no items raises.",
         "fix": "Return 0 for an empty list.",
         "replacement": "    return sum(items) / len(items) if items else 0"},
        {"path": "stats.py", "quote": "return sorted(items)[-1]", "severity": "low",
         "title": "Sorts the whole list to take one item", "impact": "It is slow on long lists.",
         "fix": "Use `max`.", "category": "PERF"},
        {"path": "store.py", "quote": "db.commit_everything(now)", "severity": "medium",
         "title": "Commits too early", "impact": "Half a row is saved.", "fix": "Commit last."},
    ]);
    let ruling = |id| json!({"id": id, "ruling": "confirmed", "worth": 8, "reason": "It does."});
    json!({
        "summary": "Adds two statistics and a store.",
        "reviewed": ["stats.py", "store.py", "cache.py", "SKILL.md"],
        "findings": findings,
        "leads": ["Mind the empty list."],
        "rulings": [ruling("C1"), ruling("C2")],
    })
    .to_string()
}
