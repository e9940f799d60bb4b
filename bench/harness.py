"""Runs commands in a cleared environment, and says what they cost."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "PROOFMARK_NO_SAVE": "1",
    "GIT_CONFIG_NOSYSTEM": "1",
}


class Job(NamedTuple):
    command: Sequence[str]
    folder: Path
    variables: Mapping[str, str] = {}


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.wall:7.3f} s wall {self.cpu:7.3f} s CPU {self.mebibytes:5.0f} MiB"


class Ending(NamedTuple):
    code: int
    errors: str
    wall: float
    cpu: float


def run(job: Job) -> Ending:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            job.command,
            cwd=job.folder,
            env={**ENVIRONMENT, **job.variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read(2000).decode(errors="replace")
    return Ending(child.returncode, said, wall, usage.ru_utime + usage.ru_stime)


def run_for_memory(job: Job) -> tuple[Ending, float]:
    """Also gives the peak of the largest process, in MiB.

    A child's peak starts at its parent's size, so the parent is GNU time, and not Python.
    """
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["time", "--quiet", "--format=%M", f"--output={peak.name}", *job.command]
        return run(job._replace(command=command)), int(peak.read()) / 1024


def finished(job: Job, ending: Ending) -> Ending:
    # 1 only says that there are findings.
    if ending.code not in (0, 1):
        raise SystemExit(f"{job.command[0]} exited with {ending.code}:\n{ending.errors}")
    return ending


def measure(jobs: Sequence[Job], runs: int) -> list[Cost]:
    """Memory is from a first run, which warms the caches. Times are medians of interleaved runs."""
    peaks = [run_for_memory(job)[1] for job in jobs]
    rounds = [[finished(job, run(job)) for job in jobs] for _ in range(runs)]
    median = statistics.median
    return [
        Cost(median(it.wall for it in endings), median(it.cpu for it in endings), peak)
        for peak, endings in zip(peaks, zip(*rounds))
    ]


def git(folder: Path, *words: str) -> str:
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "gc.auto=0"]
    command = ["git", *settings, *words]
    return subprocess.check_output(command, cwd=folder, env=ENVIRONMENT, text=True)


def repository(scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    git(folder, "init", "-qb", "main")
    return folder


def write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def commit(folder: Path, message: str) -> None:
    git(folder, "add", ".")
    git(folder, "commit", "--allow-empty", "-qm", message)
