"""Drives a review to its verdict with the official Python client, in both protocol eras.

Usage: client.py PROOFMARK REPOSITORY, where `run` has made the repository.
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters

REPLIES = json.loads(Path(__file__).with_name("replies.json").read_text())


async def review(server: StdioServerParameters, mode: str, tier: str) -> str:
    """Gives the version of the protocol that was spoken."""
    steps: list[float] = []

    async def note(progress: float, total: float | None, message: str | None) -> None:
        steps.append(progress)

    async with Client(server, mode=mode, read_timeout_seconds=120) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            result = await client.call_tool(tool, arguments, progress_callback=note)
            assert not result.is_error, result.content
            return result.structured_content

        assert len((await client.list_tools()).tools) == 7
        result = await call("review", tier=tier)
        roles = set()
        while result["status"] == "waiting":
            seat = await call("take_seat", name=result["pending"][0]["name"])
            assert "stats.py" in seat["prompt"]
            roles.add(seat["role"])
            result = await call("answer_seat", name=seat["name"], reply=REPLIES[seat["role"]])
        assert (result["status"], result["verdict"]) == ("complete", "blocked"), result
        assert {"review", "refute"} <= roles and steps
        # The client holds this one to the schema of `review`.
        assert (await call("review", tier=tier))["findings"] == result["findings"]
        return client.protocol_version


async def main(proofmark: str, repository: str) -> None:
    server = StdioServerParameters(command=proofmark, args=["mcp"], cwd=repository)
    assert await review(server, "auto", "deep") == "2026-07-28"
    assert await review(server, "legacy", "quick") == "2025-11-25"
    print("Python client: a verdict in both eras")


asyncio.run(main(*sys.argv[1:]))
