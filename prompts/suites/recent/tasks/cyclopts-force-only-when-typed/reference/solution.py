from typing import Annotated

from cyclopts import App, Parameter, config


def make_app(path):
    app = App(name="prune", config=config.Toml(path))

    @app.default
    def prune(*, days: int = 30, force: Annotated[bool, Parameter(allow_config=False)] = False):
        return days, force

    return app
