#!/usr/bin/env python3
"""Measures Proofmark's speed, memory and traffic beside its peers. Needs Linux and GNU time.

Parts (all but `limits`, unless some are named):
  checks   a Java project's range, beside git and ast-grep   --clone, --ast-grep
  scaling  ten times the files, and ten times their size
  small    a small change with no model, beside `git diff`
  model    against a model that answers at once              --open-code-review
  traffic  tokens sent on real changes                       --open-code-review, --cases, --repos
  comment  tokens sent for one comment in a long file
  probes   a probe on both sides of a change; needs bubblewrap
  skills   a folder of skills, beside agnix                  --skills, --agnix
  limits   each limit, just under and far over; takes minutes

A part whose options are not given is skipped.
"""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import changes
import checks
import limits
import probes
import traffic
from harness import Job, measure


class Part(NamedTuple):
    needs: tuple[str, ...]
    work: Callable[[], None]


def skills(binary: str, agnix: str, folder: Path, runs: int) -> None:
    jobs = [Job([binary, "skill", ".", "--no-save"], folder), Job([agnix, "."], folder)]
    ours, theirs = measure(jobs, runs)
    print(f"{'proofmark':16} {ours}\n{'agnix':16} {theirs}")
    print(f"proofmark / agnix: {ours.wall / theirs.wall:.2f} wall, {ours.cpu / theirs.cpu:.2f} CPU")


def parts(args: argparse.Namespace, scratch: Path) -> dict[str, Part]:
    binary, runs = args.proofmark, args.runs
    return {
        "checks": Part(
            ("clone", "ast_grep"),
            lambda: checks.beside_peers(
                binary, args.ast_grep, args.clone, args.range, scratch, runs
            ),
        ),
        "scaling": Part((), lambda: checks.scaling(binary, scratch, runs)),
        "small": Part((), lambda: changes.beside_git(binary, scratch, runs)),
        "model": Part(
            ("open_code_review",),
            lambda: changes.with_a_model(binary, args.open_code_review, scratch, runs),
        ),
        "traffic": Part(
            ("open_code_review", "cases", "repos"),
            lambda: traffic.real_changes(
                binary, args.open_code_review, args.cases, args.repos, scratch
            ),
        ),
        "comment": Part((), lambda: traffic.one_comment(binary, scratch)),
        "probes": Part((), lambda: probes.cost_of_a_probe(binary, scratch, runs)),
        "skills": Part(("skills", "agnix"), lambda: skills(binary, args.agnix, args.skills, runs)),
        "limits": Part((), lambda: limits.report(binary, scratch)),
    }


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return os.path.abspath(found)


def directory(name: str) -> Path:
    if not os.path.isdir(name):
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("proofmark", type=program, help="a release build")
    parser.add_argument("parts", nargs="*", metavar="part")
    parser.add_argument("--clone", type=directory, help="with the range's end checked out")
    parser.add_argument("--range", default="HEAD~2000..HEAD", help="default: %(default)s")
    parser.add_argument("--cases", type=Path, help="changes, as `proofmark eval` takes them")
    parser.add_argument("--repos", type=directory, help="a clone of each, named OWNER+NAME")
    parser.add_argument("--skills", type=directory)
    for peer in ("--ast-grep", "--open-code-review", "--agnix"):
        parser.add_argument(peer, type=program, metavar="PROGRAM")
    parser.add_argument("--runs", type=int, default=7, help="default: %(default)s")
    args = parser.parse_intermixed_args()
    if ".." not in args.range or args.runs < 1:
        parser.error("give the range as BASE..HEAD, and at least one run")
    if shutil.which("time") is None:
        parser.error("install GNU time, which measures the memory")

    with tempfile.TemporaryDirectory() as scratch:
        known = parts(args, Path(scratch))
        if unknown := [name for name in args.parts if name not in known]:
            parser.error(f"{unknown[0]} is not one of {', '.join(known)}")
        for name in args.parts or [name for name in known if name != "limits"]:
            print(f"\n# {name}", flush=True)
            if missing := [it for it in known[name].needs if getattr(args, it) is None]:
                print("Skipped: give", " and ".join(f"--{it.replace('_', '-')}" for it in missing))
            else:
                known[name].work()


if __name__ == "__main__":
    main()
