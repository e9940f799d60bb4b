"""A scripted model on loopback that speaks the streaming protocols of the three agents.

It makes its tool calls one by one, whether or not the tool was offered, and then replies. It is
also the agents' proxy: a tunnel to any other host is recorded and refused.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
ToolCall = tuple[str, Json]


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: str

    def tools(self) -> set[str]:
        """The names of the tools that the request offers the model."""
        body = json.loads(self.body)
        offered = list(body.get("tools", []))
        for item in body.get("input", []):
            offered += item.get("tools", [])
        return {name for tool in offered for name in tool_names(tool)}


def tool_names(tool: Json) -> list[str]:
    group = tool.get("functionDeclarations") or tool.get("tools")
    if group:
        return [name for member in group for name in tool_names(member)]
    return [tool.get("function", tool).get("name") or tool["type"]]


def responses_events(step: ToolCall | str, turn: int) -> list[Json]:
    item: Json
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif "input" in step[1]:
        item = {"type": "custom_tool_call", "call_id": f"call{turn}", "name": step[0]} | step[1]
    else:
        item = {"type": "function_call", "call_id": f"call{turn}", "name": step[0]}
        item["arguments"] = json.dumps(step[1])
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"response{turn}"}},
    ]


def chat_events(step: ToolCall | str, turn: int) -> list[Json]:
    if isinstance(step, str):
        return [{"choices": [{"delta": {"content": step}, "finish_reason": "stop"}]}]
    function = {"name": step[0], "arguments": json.dumps(step[1])}
    call = {"index": 0, "id": f"call{turn}", "type": "function", "function": function}
    return [{"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]}]


def gemini_events(step: ToolCall | str) -> list[Json]:
    part: Json
    if isinstance(step, str):
        part = {"text": step}
    else:
        part = {"functionCall": {"name": step[0], "args": step[1]}}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


class MockModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls: list[ToolCall] = []
        self.reply = ""
        self.requests: list[Request] = []
        self.turns: list[Request] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Request) -> list[Json] | None:
        """The next step of the script, or None if the request is not for a model."""
        turn = len(self.turns)
        step = self.calls[turn] if turn < len(self.calls) else self.reply
        route = request.path.partition("?")[0]
        if route.endswith("/responses"):
            events = responses_events(step, turn)
        elif route.endswith("/chat/completions"):
            events = chat_events(step, turn)
        elif route.endswith(":streamGenerateContent"):
            events = gemini_events(step)
        else:
            return None
        self.turns.append(request)
        return events


class Handler(BaseHTTPRequestHandler):
    server: MockModel
    protocol_version = "HTTP/1.1"

    def record(self) -> Request:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, body.decode(errors="replace"))
        self.server.requests.append(request)
        return request

    def do_CONNECT(self) -> None:
        self.record()
        self.respond(403)

    def do_GET(self) -> None:
        request = self.record()
        if "upgrade" in request.headers:
            # This moves Codex from WebSocket to HTTP.
            self.respond(426)
        elif request.path.endswith("/accounts/check"):
            # Under a ChatGPT login, Codex first asks whether the account has a server of its own.
            origin = self.server.url.replace("http:", "https:")
            account = {"id": "account", "workspace_backend_origin": origin}
            account["account_routing_override"] = "NO_CONSTRAINT"
            self.respond(200, json.dumps({"accounts": [account]}))
        else:
            self.respond(404)

    def do_POST(self) -> None:
        events = self.server.answer(self.record())
        if events is None:
            self.respond(404)
        else:
            stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
            self.respond(200, stream, "text/event-stream")

    def respond(self, status: int, body: str = "", kind: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.send_header("connection", "close")
        # An agent that has finished no longer waits for its answers.
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
