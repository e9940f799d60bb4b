"""A model that answers at once. It finds one defect, and says nothing of review quality."""

import json
import re
from typing import Any, NamedTuple

from loopback import Handler

Json = dict[str, Any]


class Defect(NamedTuple):
    path: str
    quote: str
    title: str


DEFECT = Defect("depot/route0.py", "    heaviest_r0_2 = max(loaded)", "An empty route raises")
FILES_IN_A_GROUP = 10


def proofmark_reply(prompt: str) -> Json:
    """One object that suits a collector, a reviewer and a refuter alike."""
    finding = {
        **DEFECT._asdict(),
        "severity": "high",
        "impact": "A route with nothing loaded stops the run.",
        "fix": "Give `max` a default.",
    }
    return {
        "leads": [],
        "summary": "Weighs only the loaded parcels.",
        "reviewed": sorted(set(re.findall(r"depot/route\d+\.py", prompt))),
        "findings": [finding] if DEFECT.quote in prompt else [],
        "rulings": [{"id": "C1", "ruling": "confirmed", "worth": 9, "reason": "All may be held."}],
    }


def peer_reply(request: Json, prompt: str) -> list[Json] | tuple[str, Json]:
    """What open-code-review waits for: a tool's name and arguments, or else a JSON answer."""
    offered = {tool["function"]["name"] for tool in request.get("tools") or ()}
    has_commented = any(message.get("tool_calls") for message in request["messages"])
    if "approve_all_comments" in offered:
        return "approve_all_comments", {}
    if "task_done" not in offered:
        numbers = [int(it) for it in re.findall(r"(?m)^\[(\d+)\] ", prompt)]
        starts = range(0, len(numbers), FILES_IN_A_GROUP)
        return [{"label": f"Part {at}", "files": numbers[at:][:FILES_IN_A_GROUP]} for at in starts]
    if has_commented or DEFECT.title in prompt or DEFECT.quote not in prompt:
        return "task_done", {"state": "DONE"}
    comment = {"path": DEFECT.path, "existing_code": DEFECT.quote, "content": DEFECT.title}
    comment |= {"category": "bug", "severity": "high"}
    return "code_comment", {"path": DEFECT.path, "comments": [comment]}


def choice(reply: object) -> Json:
    message: Json = {"role": "assistant"}
    if not isinstance(reply, tuple):
        return {"message": message | {"content": json.dumps(reply)}, "finish_reason": "stop"}
    function = {"name": reply[0], "arguments": json.dumps(reply[1])}
    message["tool_calls"] = [{"type": "function", "id": "call", "function": function}]
    return {"message": message, "finish_reason": "tool_calls"}


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(it.get("text", "") for it in content)


class Instant(Handler):
    def reply_to_proofmark(self, prompt: str) -> Json:
        return proofmark_reply(prompt)

    def do_POST(self) -> None:
        received = self.receive()
        request = json.loads(received)
        prompt = "\n".join(map(text_of, request["messages"]))
        is_ours = request["model"] == "instant"
        reply = self.reply_to_proofmark(prompt) if is_ours else peer_reply(request, prompt)
        usage = {"prompt_tokens": len(received) // 4, "completion_tokens": 50}
        body = json.dumps({"choices": [choice(reply)], "usage": usage}).encode()
        self.begin_reply("Content-Length", str(len(body)))
        self.wfile.write(body)
