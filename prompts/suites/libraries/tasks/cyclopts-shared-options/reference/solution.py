from dataclasses import dataclass

from cyclopts import App, Parameter

app = App()


@Parameter(name="*")
@dataclass(frozen=True)
class Connection:
    host: str = "localhost"
    port: int = 5432
    tls: bool = True

    def __str__(self):
        return f"{self.host}:{self.port} {'tls' if self.tls else 'plain'}"


DEFAULT = Connection()


@app.command
def ping(*, connection: Connection = DEFAULT):
    print("ping", connection)


@app.command
def dump(table: str, *, connection: Connection = DEFAULT):
    print("dump", table, connection)


if __name__ == "__main__":
    app()
