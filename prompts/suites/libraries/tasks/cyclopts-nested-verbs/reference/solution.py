from typing import Literal

from cyclopts import App

app = App()
user = App(name="user")
app.command(user)


@user.command
def add(name: str, *, role: Literal["reader", "editor", "owner"] = "reader"):
    print(f"added {name} as {role}")


@user.command(alias="rm")
def remove(name: str):
    if name == "root":
        return 3
    print(f"removed {name}")
    return 0


@app.command(name="import")
def import_files(first: str, /, *others: str):
    print(f"importing {1 + len(others)} files")


if __name__ == "__main__":
    app()
