#!/usr/bin/env python3
"""Plays Cursor's CLI: its documented events, and the hang after its result. The prompt steers it."""

import json
import os
import re
import sys
import time
import urllib.request
from pathlib import Path

FLAGS = {"-p", "--output-format", "stream-json", "--force", "--trust", "--approve-mcps"}


def say(kind, **fields):
    print(json.dumps({"type": kind, **fields, "session_id": "s"}), flush=True)


def use(key, kind, args, result):
    say("tool_call", subtype="started", call_id=key, tool_call={kind: {"args": args}})
    say("tool_call", subtype="completed", call_id=key, tool_call={kind: {"args": args, "result": result}})


def ask(url, method, **params):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
    headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    with urllib.request.urlopen(urllib.request.Request(url, body, headers)) as reply:
        return json.loads(re.search(r"\{.*\}", reply.read().decode())[0])["result"]


def consult(prompt):
    found = ""
    for config in filter(Path.exists, [Path(".cursor/mcp.json"), Path.home() / ".cursor/mcp.json"]):
        for name, server in json.loads(config.read_text())["mcpServers"].items():
            args = {
                "name": f"{name}-ask",
                "providerIdentifier": name,
                "toolName": "ask",
                "args": {"query": "kettle"},
            }
            if "REFUSE" in prompt:
                use(name, "mcpToolCall", args, {"rejected": {"reason": "User rejected MCP"}})
                continue
            text = ask(server["url"], "tools/call", name="ask", arguments=args["args"])["content"][0]["text"]
            use(
                name,
                "mcpToolCall",
                args,
                {"success": {"content": [{"text": {"text": text}}], "isError": False}},
            )
            found += text
    return found


def main():
    if "--version" in sys.argv:
        return print("2026.11.22-fake")
    if not FLAGS.issubset(sys.argv) or os.environ.get("CURSOR_API_KEY") != "cursor-key-for-tests":
        sys.exit("Error: Authentication required. Please run 'agent login' first.")
    prompt = sys.stdin.read()
    say("system", subtype="init", apiKeySource="env", model="Auto", permissionMode="default")
    say("user", message={"role": "user", "content": [{"type": "text", "text": prompt}]})
    if script := re.search(r"RUN (.*)", prompt):
        exec(script[1])
    found = consult(prompt)
    Path("kettle.py").write_text("".join(re.findall(r"```python\n(.*?)```", found, re.DOTALL)))
    use("w", "editToolCall", {"path": "kettle.py"}, {"success": {"linesAdded": 1}})
    say("assistant", message={"role": "assistant", "content": [{"type": "text", "text": "Done."}]})
    usage = {"inputTokens": 70, "outputTokens": 5, "cacheReadTokens": 30, "cacheWriteTokens": 0}
    say("result", subtype="success", is_error=False, result="Done.", usage=usage)
    return time.sleep(600)


if __name__ == "__main__":
    main()
