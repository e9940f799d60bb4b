"""Holds the requests that the tests sent to the GitHub fake against GitHub's own OpenAPI description.

Usage: github_requests.py DESCRIPTION REQUESTS
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from jsonschema import Draft4Validator

Json = dict[str, Any]

REVIEWS = "/repos/o/r/pulls/7/reviews"
# Each must be caught, or the check shows nothing.
WRONG: list[tuple[str, str, Json | None]] = [
    ("GET", "/repos/o/r/pulls/7/threads", None),
    ("GET", "/repos/o/r/pulls/seven", None),
    ("DELETE", REVIEWS, None),
    ("GET", REVIEWS + "?limit=50", None),
    ("GET", REVIEWS + "?page=last", None),
    ("GET", REVIEWS, {"event": "COMMENT"}),
    ("POST", REVIEWS, {"event": "APPROVED"}),
    ("POST", REVIEWS, {"comments": [{"path": "a"}]}),
    ("POST", REVIEWS, {"comments": [{"path": "a", "body": "b", "new_position": 1}]}),
]


def strict(description: Json, node: Any) -> Any:
    """The node with its references followed, and its objects closed to unknown keys."""
    if isinstance(node, list):
        return [strict(description, item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return strict(description, description["components"][kind][name])
    closed = {"additionalProperties": False} if "properties" in node else {}
    return closed | {key: strict(description, value) for key, value in node.items()}


def faults(description: Json, method: str, url: str, body: Json | None) -> Iterator[str]:
    path, _, query = url.partition("?")
    # A literal segment beats a parameter.
    for template in sorted(description["paths"], key=lambda it: it.count("{")):
        names = re.findall(r"{(.+?)}", template)
        match = re.fullmatch(re.sub(r"{.+?}", "([^/]+)", template), path)
        operation = description["paths"][template].get(method.lower())
        if match and operation:
            break
    else:
        yield "no such operation"
        return
    parameters = strict(description, operation.get("parameters", []))
    schemas = {(it["in"], it["name"]): it["schema"] for it in parameters}
    given = {("path", name): text for name, text in zip(names, match.groups(), strict=True)}
    given |= {("query", name): text for name, text in parse_qsl(query)}
    for key, text in given.items():
        if key not in schemas:
            yield f"no parameter {key}"
            continue
        is_number = schemas[key].get("type") == "integer" and text.isdigit()
        yield from violations(schemas[key], int(text) if is_number else text)
    if "requestBody" in operation:
        content = strict(description, operation["requestBody"])["content"]
        yield from violations(content["application/json"]["schema"], body)
    elif body is not None:
        yield "it takes no body"


def violations(schema: Json, value: Any) -> list[str]:
    return [error.message for error in Draft4Validator(schema).iter_errors(value)]


def main(description_file: str, requests_file: str) -> None:
    description = json.loads(Path(description_file).read_bytes())
    lines = sorted(set(Path(requests_file).read_bytes().splitlines()))
    sent = [(it["method"], it["path"], it["body"]) for it in map(json.loads, lines)]
    problems = [f"{it[0]} {it[1]}: {fault}" for it in sent for fault in faults(description, *it)]
    problems += [f"not caught: {it}" for it in WRONG if not any(faults(description, *it))]
    if not any(body and body["comments"] for _, _, body in sent):
        problems.append("no review with comments was sent")
    if problems:
        sys.exit("\n".join(problems))
    print(f"{len(sent)} distinct requests fit GitHub's description; {len(WRONG)} wrong ones do not")


if __name__ == "__main__":
    main(*sys.argv[1:])
