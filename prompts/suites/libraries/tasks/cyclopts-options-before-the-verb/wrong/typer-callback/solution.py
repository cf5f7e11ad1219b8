from typing import Annotated

from cyclopts import App, Parameter

app = App()


@app.command
def start(service: str):
    print("started", service)


@app.command
def stop(service: str, *, force: bool = False):
    print("killed" if force else "stopped", service)


@app.callback()
def launch(
    profile: str = "dev",
    verbosity: Annotated[int, Parameter(name="-v", count=True)] = 0,
):
    print(f"profile={profile} verbosity={verbosity}")


if __name__ == "__main__":
    app()
