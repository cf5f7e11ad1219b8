from typing import Annotated

from cyclopts import App, Parameter

app = App(version="1.4.0")


@app.default
def greet(
    name: str,
    *,
    times: Annotated[int, Parameter(alias="-t", help="How often to greet.")] = 1,
    shout: Annotated[bool, Parameter(negative=())] = False,
):
    line = f"Hello, {name}!"
    for _ in range(times):
        print(line.upper() if shout else line)


if __name__ == "__main__":
    app()
