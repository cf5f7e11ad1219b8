"""A stdio MCP server that starts at once and misbehaves as its arguments say. It needs no package."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

STUBBORN = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)"


def call(arguments):
    if arguments.get("die"):
        sys.exit(1)
    if "hang" in arguments:
        Path(arguments["hang"]).write_text("called")
        time.sleep(600)
    if "raw" in arguments:
        return arguments["raw"]
    text = arguments.get("say", json.dumps({"cwd": str(Path.cwd()), "env": dict(os.environ)}))
    return {"content": [{"type": "text", "text": text}], "isError": arguments.get("fail", False)}


def answer(method, params):
    if method == "initialize":
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "fake", "version": "7"},
            "instructions": "Ask me about kettles first.",
        }
    if method == "tools/list":
        first = not params.get("cursor")
        tools = [{"name": "ask" if first else "find", "inputSchema": {"type": "object"}}]
        return {"tools": [] if "toolless" in sys.argv else tools, **({"nextCursor": "2"} if first else {})}
    return call(params.get("arguments", {}))


def main():
    if "exit" in sys.argv:
        sys.exit(f"no licence for {os.environ.get('KETTLE_KEY')}")
    if "slow" in sys.argv:
        time.sleep(1)
    if "orphan" in sys.argv:
        subprocess.Popen([sys.executable, "-c", STUBBORN, sys.argv[-1]], start_new_session=True)
    for request in map(json.loads, sys.stdin):
        if "id" in request and "mute" not in sys.argv:
            result = answer(request["method"], request.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)


if __name__ == "__main__":
    main()
