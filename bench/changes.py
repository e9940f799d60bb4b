"""A small and a wide generated change: without a model beside git, and with one beside a peer."""

import re
import tempfile
from pathlib import Path

from harness import Job, commit, finished, git, measure, repository, run, write
from instant import DEFECT, Instant
from loopback import Server, serving

SMALL, WIDE = 6, 120
FUNCTIONS, EDITED = 20, (2, 7, 12, 17, 19)

BEFORE = '''def weigh_KEY(parcels, depot):
    """The weight that a depot ships on route KEY."""
    grams = [parcel.grams for parcel in parcels]
    packing = depot.packing * len(grams)
    return sum(grams) + packing


'''
# Three lines go and seven come, so five such edits make 50 changed lines in a file.
AFTER = '''def weigh_KEY(parcels, depot):
    """The weight that a depot ships on route KEY."""
    loaded = []
    for parcel in parcels:
        if parcel.route == "KEY" and not parcel.is_held:
            loaded.append(parcel.grams + depot.packing)
    heaviest_KEY = max(loaded)
    depot.note_heaviest(heaviest_KEY)
    return sum(loaded)


'''


def generated(scratch: Path, files: int) -> Path:
    """A repository whose `feature` changes 50 lines in each file. Only the small one has DEFECT."""
    folder = repository(scratch)
    prefix = "r" if files == SMALL else "w"
    for edited in ((), EDITED):
        for file in range(files):
            functions = (
                (AFTER if at in edited else BEFORE).replace("KEY", f"{prefix}{file}_{at}")
                for at in range(FUNCTIONS)
            )
            write(folder, {f"depot/route{file}.py": "".join(functions)})
        commit(folder, "Weigh only what is loaded" if edited else "Weigh the parcels")
        if not edited:
            git(folder, "checkout", "-qb", "feature")
    counts = re.findall(r"(\d+) (?:ins|del)", git(folder, "diff", "--shortstat", "main"))
    assert sum(map(int, counts)) == 50 * files
    assert (DEFECT.quote in (folder / DEFECT.path).read_text()) == (files == SMALL)
    return folder


def beside_git(binary: str, scratch: Path, runs: int) -> None:
    folder = generated(scratch, SMALL)
    commands = [
        [binary, "review", "main...feature", "--no-save"],
        ["git", "diff", "main...feature"],
    ]
    # Each takes milliseconds, so a steady median needs more runs.
    ours, diff = measure([Job(it, folder) for it in commands], runs * 10)
    print(f"{'proofmark':16} {ours}\n{'git diff':16} {diff}")
    print(f"proofmark / git diff: {ours.wall / diff.wall:.1f} in wall time; the goal is under 15")


def peer_job(peer: str, server: Server, folder: Path, base: str, head: str, scratch: Path) -> Job:
    command = [peer, "review", "--from", base, "--to", head]
    command += ["--format", "json", "--audience", "agent"]
    settings = {
        "HOME": tempfile.mkdtemp(dir=scratch),
        "OCR_NO_UPDATE": "1",
        "OCR_USE_ANTHROPIC": "false",
        "OCR_LLM_URL": f"{server.url}/chat/completions",
        "OCR_LLM_TOKEN": "unused",
        "OCR_LLM_MODEL": "gpt-4o",
    }
    return Job(command, folder, settings)


def with_a_model(binary: str, peer: str, scratch: Path, runs: int) -> None:
    with serving(Instant) as server:
        ours = [binary, "review", "main...feature", "--no-cache"]
        ours += ["--model", "openai-chat/instant", "--base-url", server.url]
        for size, files in (("small", SMALL), ("wide", WIDE)):
            folder = generated(scratch, files)
            jobs = {
                "proofmark": Job(ours, folder),
                "open-code-review": peer_job(peer, server, folder, "main", "feature", scratch),
            }
            for (name, job), cost in zip(jobs.items(), measure(list(jobs.values()), runs)):
                server.request_sizes.clear()
                finished(job, run(job))
                requests, sent = len(server.request_sizes), sum(server.request_sizes) / 1000
                print(f"{size:5} {name:16} {requests:3} requests {sent:6,.0f} KB {cost}")
