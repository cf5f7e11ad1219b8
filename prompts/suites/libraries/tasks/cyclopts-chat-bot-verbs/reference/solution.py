from cyclopts import App, CycloptsError

app = App(result_action="return_value", exit_on_error=False, print_error=False)


@app.command
def add(a: int, b: int):
    return a + b


@app.command
def say(text: str, *, upper: bool = False):
    return text.upper() if upper else text


def handle(line):
    try:
        return app(line)
    except CycloptsError:
        return None
