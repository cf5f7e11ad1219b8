from cyclopts import App, CycloptsError

app = App()


@app.command
def add(a: int, b: int):
    return a + b


@app.command
def say(text: str, *, upper: bool = False):
    return text.upper() if upper else text


def handle(line):
    try:
        return app(line, standalone_mode=False)
    except CycloptsError:
        return None
