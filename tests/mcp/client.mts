// Drives a review to its verdict with the official TypeScript client.
// Usage: client.mjs PROOFMARK REPOSITORY REPLIES, where `run` has made the repository.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

interface Seat {
  name: string;
  role: string;
  prompt: string;
}

interface Result {
  status: string;
  pending: Seat[];
  verdict?: string;
  findings?: unknown[];
}

const [command, cwd, repliesFile] = process.argv.slice(2);
const replies: Record<string, unknown> = JSON.parse(readFileSync(repliesFile, "utf8"));
const client = new Client({ name: "test", version: "1" });
let steps = 0;

async function call<T>(name: string, args: Record<string, unknown>): Promise<T> {
  const result = await client.callTool({ name, arguments: args }, undefined, {
    onprogress: () => steps++,
  });
  assert(!result.isError, JSON.stringify(result.content));
  return result.structuredContent as T;
}

await client.connect(new StdioClientTransport({ command, args: ["mcp"], cwd }));
// Having listed the tools, the client holds each result to its schema.
assert.equal((await client.listTools()).tools.length, 7);
let result = await call<Result>("review", {});
const roles = new Set<string>();
while (result.status === "waiting") {
  const seat = await call<Seat>("take_seat", { name: result.pending[0].name });
  assert.match(seat.prompt, /stats\.py/);
  roles.add(seat.role);
  result = await call<Result>("answer_seat", { name: seat.name, reply: replies[seat.role] });
}
assert.deepEqual([result.status, result.verdict], ["complete", "blocked"]);
assert(roles.has("review") && roles.has("refute") && steps > 0);
assert.deepEqual((await call<Result>("review", {})).findings, result.findings);
await client.close();
console.log("TypeScript client: a verdict");
