from pathlib import Path
from typing import Annotated

from cyclopts import App, Group, Parameter, validators

app = App()
formats = Group("Format", validator=validators.MutuallyExclusive())


@app.default
def convert(
    file: Annotated[Path, Parameter(validator=validators.Path(exists=True, dir_okay=False))],
    *,
    quality: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=100))] = 80,
    png: Annotated[bool, Parameter(group=formats)] = False,
    jpeg: Annotated[bool, Parameter(group=formats)] = False,
):
    print(file.name, quality, "jpeg" if jpeg else "png")


if __name__ == "__main__":
    app()
