from cyclopts import App, config

app = App(
    config=[
        config.Env("RELAY_", command=False),
        config.Toml("pyproject.toml", section="tool.relay"),
    ]
)


@app.command
def serve(*, host: str = "localhost", port: int = 8000):
    print(f"{host}:{port}")


if __name__ == "__main__":
    app()
