"""What the engine itself takes to run a probe on both sides of a change. Needs bubblewrap."""

import json
import shlex
from pathlib import Path

from harness import Job, commit, measure, repository, write

FILES = 5000
MOST_PROBES = 4
FAULTS = ("sums twice", "drops the sign", "rounds down", "leaks a handle")


def seat_command(folder: Path, count: int) -> str:
    """A seat that reports this many findings, and gives each a probe that takes no time."""
    paths = [f"part0/file{number}.sh" for number in range(MOST_PROBES)]
    common = {"quote": "state=broken", "severity": "medium", "impact": "Wrong.", "fix": "Undo."}
    findings = [{"path": path, "title": fault, **common} for path, fault in zip(paths, FAULTS)]
    probes = [
        {"id": f"C{number}", "command": f". ./{path}; echo $state; [ $state = fine ]"}
        | {"symptom": "broken"}
        for number, path in enumerate(paths, 1)
    ]
    reply = folder / f"reply-{count}.json"
    reply.write_text(
        json.dumps({"reviewed": paths, "findings": findings[:count], "probes": probes})
    )
    return f"cat >/dev/null; cat {shlex.quote(str(reply))}"


def cost_of_a_probe(binary: str, scratch: Path, runs: int) -> None:
    folder = repository(scratch)
    names = [f"part{number // 20}/file{number}.sh" for number in range(FILES)]
    write(folder, {name: f"# {name}\n" * 100 + "state=fine\n" for name in names})
    commit(folder, "Start")
    write(folder, {name: f"# {name}\n" * 100 + "state=broken\n" for name in names[:MOST_PROBES]})
    commit(folder, "Break")

    def review(count: int) -> Job:
        flags = ["--quick", "--no-refute", "--no-cache", "--prove"]
        seat = ["--seat-command", seat_command(scratch, count)]
        return Job([binary, "review", "HEAD", *flags, *seat], folder, {"HOME": str(scratch)})

    none, one, most = measure([review(0), review(1), review(MOST_PROBES)], runs)
    print(f"the first probe in {FILES:,} files: {one.wall - none.wall:6.3f} s")
    print(f"each further probe:             {(most.wall - one.wall) / (MOST_PROBES - 1):6.3f} s")
