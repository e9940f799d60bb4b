#!/usr/bin/env python3
"""Times the checks beside git and ast-grep, and measures how they scale.

    bench/checks.py PROOFMARK CLONE BASE..HEAD AST_GREP

CLONE is a Java project with HEAD checked out. Each figure is the median of interleaved runs.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

RULE = 'id: empty-catch\nlanguage: java\nrule:\n  pattern: "try { $$$ } catch ($T $E) {}"\n'

PRODUCT = """
def save_N(request, db):
    global total
    total += 1
    print("db", db)
    try:
        db.execute("SELECT a FROM t WHERE b = " + request.args["b"])
    except Exception:
        pass
"""
TEST = """
def helper_N():
    return N

def test_N():
    helper_N()
"""
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "PROOFMARK_NO_SAVE": "1",
    "GIT_CONFIG_NOSYSTEM": "1",
}


class Job(NamedTuple):
    command: Sequence[str]
    folder: Path


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


def run(job: Job) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(
        job.command, cwd=job.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    # 1 only says that there are findings.
    if child.returncode not in (0, 1):
        raise SystemExit(f"{job.command[0]} exited with {child.returncode}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(jobs: Sequence[Job], runs: int) -> list[Cost]:
    rounds = [[run(job) for job in jobs] for _ in range(runs)]
    return [Cost(*map(statistics.median, zip(*costs))) for costs in zip(*rounds)]


def git(folder: Path, *words: str) -> str:
    return subprocess.check_output(["git", *words], cwd=folder, env=ENVIRONMENT, text=True)


def dense_change(binary: str, scratch: Path, files: int, units: int) -> Job:
    """A commit that adds so many product and test files, with findings in every unit."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    git(folder, "init", "-q")
    for file in range(files):
        for name, unit in ((f"part{file}.py", PRODUCT), (f"test_part{file}.py", TEST)):
            numbered = (unit.replace("N", str(file * units + at)) for at in range(units))
            (folder / name).write_text("".join(numbered))
    git(folder, "add", ".")
    git(folder, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "Add")
    return Job([binary, "review", "HEAD", "--format", "json"], folder)


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return os.path.abspath(found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("proofmark", type=program)
    parser.add_argument("clone", type=Path)
    parser.add_argument("range")
    parser.add_argument("ast_grep", type=program)
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    base, dots, head = args.range.partition("..")
    if not dots or args.runs < 1:
        parser.error("give the range as BASE..HEAD, and at least one run")
    changed = git(args.clone, "diff", "-z", "--name-only", "--diff-filter=d", base, head)
    java = [path for path in changed.split("\0") if path.endswith(".java")]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rule = scratch / "rule.yml"
        rule.write_text(RULE)
        commands = [
            [args.proofmark, "review", args.range],
            ["git", "diff-tree", "-r", "-p", "-M", base, head],
            [args.ast_grep, "scan", "-r", str(rule), *java],
        ]
        ours, diff, scan = measure([Job(it, args.clone) for it in commands], args.runs)
        for label, cost in (("proofmark", ours), ("git diff-tree", diff), ("ast-grep", scan)):
            print(
                f"{label:14} {cost.wall:.2f} s wall  {cost.cpu:.2f} s CPU  {cost.mebibytes:.0f} MiB"
            )
        print(
            f"proofmark / (git + ast-grep): {ours.wall / (diff.wall + scan.wall):.2f} in wall time"
        )

        for label, sizes in (
            ("files", ((30, 10), (300, 10))),
            ("file size", ((1, 300), (1, 3000))),
        ):
            jobs = [dense_change(args.proofmark, scratch, *size) for size in sizes]
            small, large = measure(jobs, args.runs)
            print(
                f"10x {label}: {large.wall / small.wall:.1f}x wall, {large.cpu / small.cpu:.1f}x CPU"
            )


if __name__ == "__main__":
    main()
