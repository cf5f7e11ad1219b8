import json
import re
from typing import Annotated

from cyclopts import App, Parameter

app = App()
UNITS = {"s": 1, "m": 60, "h": 3600}


def seconds(type_, tokens):
    match = re.fullmatch(r"(\d+)([smh])", tokens[0].value)
    if not match:
        raise ValueError("Give a whole number and s, m or h.")
    return int(match[1]) * UNITS[match[2]]


@app.default
def watch(
    *,
    every: Annotated[int, Parameter(converter=seconds)],
    hosts: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    window: tuple[int, int] = (0, 24),
):
    print(json.dumps({"every": every, "hosts": hosts or [], "window": window}))


if __name__ == "__main__":
    app()
