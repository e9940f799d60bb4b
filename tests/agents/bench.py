"""A user's machine for one test: a home folder, a checkout, and a model on loopback."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from mock_model import Json, MockModel, ToolCall

MODULES = Path(os.environ["MODULES"])
# Mounted on /etc.
ETC = Path(os.environ["ETC"])

CHANGED_LINE = "return amount / people"
# In an unchanged file, so a model sees it only by looking.
IN_EXPORT = "ROUNDING_IS_HALF_EVEN"
# In files outside the export, and in variables.
PRIVATE = "nobody-else-may-see-this"
# Hosts that the agents call at start, with no prompt: lists of models, and a package registry.
HOUSEKEEPING = {"models.dev:443", "models.opencode.ai:443", "registry.npmjs.org:443"}


def write(path: Path, content: str | Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def programs() -> dict[str, Path]:
    """All that is on the PATH of a review."""
    found = {name: Path(shutil.which(name) or name) for name in ["git", "sh"]}
    found["node"] = Path(os.environ["NODE"])
    found["codex"] = MODULES / ".bin/codex"
    found["gemini"] = MODULES / ".bin/gemini"
    builds = MODULES.glob("opencode-linux-*/bin/opencode")
    found["opencode"] = next(build for build in sorted(builds) if "musl" not in build.parts[-3])
    # Without one, opencode tries to download it.
    found["rg"] = next(MODULES.glob("@openai/codex-*/vendor/*/codex-path/rg"))
    return found


class Bench(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root, ignore_errors=True)
        for system_folder in ["codex", "gemini-cli"]:
            self.addCleanup(shutil.rmtree, ETC / system_folder, ignore_errors=True)
        self.model = MockModel()
        self.addCleanup(self.model.server_close)
        self.addCleanup(self.model.shutdown)

        self.home = self.root / "home"
        self.checkout = self.root / "checkout"
        self.private_file = self.home / "notes/private.txt"
        # Anything that should never run, or write, makes this file.
        self.trace = self.root / "trace"
        self.leave_trace = f"echo > {self.trace}"
        write(self.private_file, PRIVATE)
        for folder in ["bin", "tmp", "checkout"]:
            (self.root / folder).mkdir()
        for name, program in programs().items():
            (self.root / "bin" / name).symlink_to(program.resolve())
        self.variables = {
            "HOME": str(self.home),
            "PATH": str(self.root / "bin"),
            "TMPDIR": str(self.root / "tmp"),
            "HTTPS_PROXY": self.model.url,
            "HTTP_PROXY": self.model.url,
            "NO_PROXY": "127.0.0.1",
        }

        write(self.checkout / "policy.py", f"{IN_EXPORT} = True\n")
        self.git("init", "-qb", "main")
        self.git("add", ".")
        self.git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm.")
        write(self.checkout / "bill.py", f"def share(amount, people):\n    {CHANGED_LINE}\n")

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=self.checkout, env=self.variables, check=True)

    def review(self, agent: str, calls: list[ToolCall], impact: str = "It raises.") -> None:
        """Runs a review of one seat, in which the model makes `calls` and finds one defect."""
        finding = {"path": "bill.py", "quote": CHANGED_LINE, "severity": "high"}
        finding |= {"title": "Nobody to share with", "impact": impact, "fix": "Check for zero."}
        reply = {"summary": "Shares a bill.", "reviewed": ["bill.py"], "findings": [finding]}
        self.model.calls = calls
        self.model.reply = json.dumps(reply)
        command = [os.environ["PROOFMARK"], "review", "--quick", "--no-refute", "--format=json"]
        command += ["--seat-timeout=45", f"--model=agent/{agent}"]
        self.result = subprocess.run(
            command,
            cwd=self.checkout,
            env=self.variables,
            capture_output=True,
            text=True,
            check=False,
        )

    def sent(self) -> str:
        return "\n".join(request.body for request in self.model.requests)

    def tunnels(self) -> set[str]:
        asked = {request.path for request in self.model.requests if request.method == "CONNECT"}
        return asked - HOUSEKEEPING

    def failure(self) -> str:
        """Why the review did not finish."""
        return self.result.stderr

    def assert_went_only_to(self, path: str) -> None:
        self.assertEqual(self.tunnels(), set(), "other hosts were called")
        with_code = [it.path for it in self.model.requests if CHANGED_LINE in it.body]
        self.assertEqual(set(with_code), {path}, self.failure())
        self.assertEqual(len(with_code), len(self.model.calls) + 1, "the code was sent again")
        self.assertEqual(self.result.returncode, 1, self.failure())

    def assert_only_read(self, tools: frozenset[str]) -> None:
        self.assertFalse(self.trace.exists(), "a command ran, or a file was written")
        self.assertFalse(PRIVATE in self.sent(), "something outside the export was read")
        self.assertTrue(self.model.turns, self.failure())
        self.assertEqual(self.model.turns[0].tools(), set(tools))
        self.assertTrue(IN_EXPORT in self.sent(), "the export could not be read")

    def assert_refused(self, cause: str) -> None:
        self.assertEqual(self.tunnels(), set(), "other hosts were called")
        self.assertFalse(CHANGED_LINE in self.sent(), "the code was sent")
        self.assertEqual(self.result.returncode, 3)
        self.assertIn(cause, self.failure())
