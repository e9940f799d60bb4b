"""Tries each limit just under and far over, with time and address space capped."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import Cost, Job, commit, git, repository, run_for_memory, write
from loopback import Endless, serving

SECONDS = 180
CAPPED = ["sh", "-c", f'ulimit -v {8 << 20} && exec timeout -k 5 {SECONDS} "$@"', "sh"]
MB = 1_000_000
DEPTH = 10_000
SKILL = "---\nname: big\ndescription: Sorts rows. Use when asked to sort rows.\n---\n"
PARAGRAPH = "Sort the rows by `name`, as in `a.py:1`.\n\n"
REPORT = Path(__file__).parent.parent / "src/report/pr/check/samples/body.md"

Files = dict[str, str]
Trial = tuple[str, Job]


def filled(size: int, unit: str) -> str:
    return unit * (size // len(unit))


def nested(opening: str, core: str, closing: str) -> str:
    return opening * DEPTH + core + closing * DEPTH + "\n"


def large(size: int) -> Files:
    return {
        "a.py": filled(size, "total = add(total, 1)\n"),
        "a.md": filled(size, PARAGRAPH),
    }


def long_lines() -> Files:
    return {
        "a.py": f"rows = [{filled(MB, 'f(1), ')}]\n",
        "a.js": filled(MB, "f(a);"),
        "a.sh": filled(MB, "echo $a; "),
        "a.json": f"[{filled(MB, '1, ')}1]",
        "a.md": filled(MB, "Sort [the](a.py) `rows` *now* "),
    }


def deep() -> Files:
    blocks = nested("{", "f();", "}")
    return {
        "a.py": "a = " + nested("f(", "1", ")"),
        "a.js": nested("f(() => {", "", "})"),
        "a.rs": "fn a() " + blocks,
        "a.c": "void a() " + nested("{ if (a) ", "f();", "}"),
        "a.go": "package a\nfunc a() " + nested("{", "f()", "}"),
        "A.java": "class A { void a() " + nested("{ try ", "{}", " finally {} }") + "}",
        "a.rb": nested("begin\n", "", "end\n"),
        "a.sh": nested("echo $(", "ls", ")"),
        "package.json": nested('{"a":[', "1", "]}"),
        "compose.yaml": "a: " + nested("[", "1", "]"),
        "a.yaml": nested("- ", "1", ""),
        "Cargo.toml": "a = " + nested("[", "1", "]"),
        "a.md": nested("> - ", "a", "") + "\n" + nested("[*", "a", "*](b)"),
        "a.html": nested("<div hidden>", "a", "</div>"),
    }


def many(count: int) -> Files:
    return {f"d{at // 500}/f{at}.py": f"a = {at}\n" for at in range(count)}


def tables(count: int) -> Files:
    """So many different files of 2 MB, which no grammar reads."""
    rows = filled(2 * MB - 100, "parcel,depot," * 7 + "12345678\n")
    return {f"t{at}.csv": f"{at}\n{rows}" for at in range(count)}


INPUTS: dict[str, Callable[[], Files]] = {
    "2 MB files": lambda: large(2 * MB),
    "100 MB files": lambda: large(100 * MB),
    "1 MB lines": long_lines,
    "1 MB of ${a": lambda: {"a.sh": filled(MB, "${a")},
    "10,000 deep": deep,
    "49,999 files": lambda: many(49_999),
    "100,000 files": lambda: many(100_000),
    "528 MB in all": lambda: tables(264),
    "2 GB in all": lambda: tables(1000),
}


def trials_on(files: Files, binary: str, scratch: Path) -> Iterator[Trial]:
    """Each trial must be run before the next is asked for."""
    folder = repository(scratch)
    commit(folder, "Start")
    write(folder, files)
    yield "review uncommitted", Job([binary, "review", "uncommitted"], folder)
    commit(folder, "Add")
    yield "review HEAD", Job([binary, "review", "HEAD"], folder)
    patch = scratch / "change.patch"
    git(folder, "diff", f"--output={patch}", "HEAD^", "HEAD")
    yield "review --diff", Job([binary, "review", "--diff", str(patch)], folder)
    page = files.get("a.md", "")
    write(folder, {"SKILL.md": SKILL + page})
    yield "skill", Job([binary, "skill", "."], folder)
    if page:
        write(folder, {"report.md": REPORT.read_text() + page})
        documents = ["report.md", *(name for name in files if name.endswith(".json"))]
        yield "validate", Job([binary, "validate", *documents], folder)
    shutil.rmtree(folder)


def long_patches(binary: str, scratch: Path) -> Iterator[Trial]:
    patch = scratch / "change.patch"
    job = Job([binary, "review", "--diff", str(patch)], repository(scratch))
    for files in (10, 100):
        hunk = "@@ -0,0 +1,999999 @@\n" + "+1\n" * 999_999
        patch.write_text("".join(f"--- /dev/null\n+++ b/{at}.csv\n{hunk}" for at in range(files)))
        yield f"{files} million lines", job
    hunk = "@@ -9999999 +9999999 @@\n-a = 1\n+a = 2\n"
    patch.write_text("".join(f"--- a/{at}.py\n+++ b/{at}.py\n{hunk}" for at in range(1000)))
    yield "hunks at line 9,999,999", job


def long_reports(binary: str, scratch: Path) -> Iterator[Trial]:
    path = scratch / "report.md"
    for size in (268, 1000):
        path.write_text(REPORT.read_text() + filled(size * MB, PARAGRAPH))
        yield f"validate, {size} MB", Job([binary, "validate", path.name], scratch)
    path.unlink()


def endless_replies(binary: str, scratch: Path) -> Iterator[Trial]:
    folder = repository(scratch)
    write(folder, {"a.py": "a = 1\n", "SKILL.md": SKILL + "Sort the rows.\n"})
    commit(folder, "Add")
    with serving(Endless) as server:
        for name, back_end in (
            ("command", ["--seat-command", "yes"]),
            ("command's errors", ["--seat-command", "yes >&2"]),
            ("HTTP", ["--model", "openai-chat/endless", "--base-url", server.url]),
        ):
            for words in (["review", "HEAD"], ["skill", "."]):
                command = [binary, *words, *back_end, "--no-cache", "--seat-timeout", "5"]
                yield f"{words[0]}, {name}", Job(command, folder)


def survives(subject: str, trial: Trial) -> bool:
    name, job = trial
    ending, peak = run_for_memory(job._replace(command=[*CAPPED, *job.command]))
    is_orderly = 0 <= ending.code <= 4 and "panicked" not in ending.errors
    cost = Cost(ending.wall, ending.cpu, peak)
    remark = "" if is_orderly else f"  FAILED {ending.errors!r}"
    print(f"{subject:14} {name:24} exit {ending.code:<3} {cost}{remark}", flush=True)
    return is_orderly


def report(binary: str, scratch: Path) -> None:
    results: list[bool] = []
    for subject, trials in (
        ("endless reply", endless_replies),
        ("long patch", long_patches),
        ("long report", long_reports),
    ):
        results += [survives(subject, trial) for trial in trials(binary, scratch)]
    for subject, files in INPUTS.items():
        results += [survives(subject, trial) for trial in trials_on(files(), binary, scratch)]
    if not all(results):
        raise SystemExit("a trial crashed or ran out of time")
