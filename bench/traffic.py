"""What a review sends to a model that finds nothing, on real changes and on one added comment."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import changes
from harness import Job, commit, finished, git, repository, run, write
from instant import Instant
from loopback import Server, serving

SOURCE = re.compile(r"\.(c|cc|cpp|cs|go|h|java|jsx?|mjs|php|pyi?|rb|rs|sh|svelte|tsx?|vue)$")
TIERS = {"--quick": ["--quick"], "inferred tier": []}


class Case(NamedTuple):
    folder: Path
    base: str
    head: str


class Silent(Instant):
    """Finds nothing, and keeps each prompt that a reviewer gets."""

    prompts: ClassVar[list[str]] = []

    def reply_to_proofmark(self, prompt: str) -> dict[str, Any]:
        if '"findings":' in prompt:
            self.prompts.append(prompt)
        paths = re.findall(r'(?m)^<data-\w+ file=("(?:[^"\\]|\\.)*")', prompt)
        return {"leads": [], "reviewed": [json.loads(it) for it in paths], "findings": []}


def read_cases(file: Path, repos: Path) -> Iterator[Case]:
    for line in file.read_text().splitlines():
        case = json.loads(line)
        yield Case(repos / case["repo"].replace("/", "+"), case["base"], case["head"])


def changed_source_lines(case: Case) -> Iterator[str]:
    """Each line that the change adds to a source file or removes from one, after its mark."""
    listing = git(case.folder, "diff", "--name-only", "--no-renames", "-z", case.base, case.head)
    sources = [name for name in listing.split("\0") if SOURCE.search(name)]
    if not sources:
        return
    diff = git(case.folder, "diff", "-U0", "-M", case.base, case.head, "--", *sources)
    for file in re.split(r"(?m)^diff --git ", diff):
        for line in file.partition("\n@@")[2].split("\n"):
            if line.startswith(("+", "-")):
                yield line[1:].strip()


def sent_by(job: Job, server: Server) -> tuple[int, int]:
    """The number of requests, and their bytes."""
    server.request_sizes.clear()
    Silent.prompts.clear()
    finished(job, run(job))
    return len(server.request_sizes), sum(server.request_sizes)


def review(binary: str, server: Server, scope: str, folder: Path, flags: list[str]) -> Job:
    model = ["--model", "openai-chat/instant", "--base-url", server.url]
    return Job([binary, "review", scope, "--no-cache", *model, *flags], folder)


def real_changes(binary: str, peer: str, file: Path, repos: Path, scratch: Path) -> None:
    cases = list(read_cases(file, repos))
    with serving(Silent) as server:
        theirs = [
            sent_by(changes.peer_job(peer, server, it.folder, it.base, it.head, scratch), server)
            for it in cases
        ]
        their_requests, their_bytes = map(sum, zip(*theirs))
        print(f"{'open-code-review':24} {their_requests:4} requests {their_bytes // 4:9,} tokens")
        for tier, flags in TIERS.items():
            requests = sent = lines = unseen = 0
            for case in cases:
                job = review(binary, server, f"{case.base}..{case.head}", case.folder, flags)
                count, size = sent_by(job, server)
                requests, sent = requests + count, sent + size
                shown = "\n".join(Silent.prompts)
                for line in changed_source_lines(case):
                    lines += 1
                    unseen += line not in shown
            print(
                f"{'proofmark, ' + tier:24} {requests:4} requests {sent // 4:9,} tokens "
                f"{sent / their_bytes:5.2f} times the peer's; "
                f"{unseen} of {lines:,} changed source lines are in no reviewer's prompt"
            )


def one_comment(binary: str, scratch: Path) -> None:
    with serving(Silent) as server:
        for length in (3_000, 30_000):
            function = changes.BEFORE.splitlines(keepends=True)
            numbers = range(length // len(function) + 1)
            lines = [it.replace("KEY", f"k{at}") for at in numbers for it in function][:length]
            folder = repository(scratch)
            write(folder, {"depot/route.py": "".join(lines)})
            commit(folder, "Weigh the parcels")
            middle = length // 2 // len(function) * len(function) + 1
            lines.insert(middle, "    # Weights are in grams.\n")
            write(folder, {"depot/route.py": "".join(lines)})
            commit(folder, "Name the unit")
            _, sent = sent_by(review(binary, server, "HEAD", folder, ["--quick"]), server)
            print(f"one comment in {length:6,} lines, --quick: {sent // 4:6,} tokens")
