from typing import Annotated

from cyclopts import App, Parameter

app = App()


@app.command
def start(service: str):
    print("started", service)


@app.command
def stop(service: str, *, force: bool = False):
    print("killed" if force else "stopped", service)


@app.meta.default
def launch(
    *rest: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    profile: str = "dev",
    verbosity: Annotated[int, Parameter(name="-v", count=True)] = 0,
):
    print(f"profile={profile} verbosity={verbosity}")
    return app(rest)


if __name__ == "__main__":
    app.meta()
