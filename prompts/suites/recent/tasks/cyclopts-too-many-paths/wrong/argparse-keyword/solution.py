from cyclopts import App

app = App(fromfile_prefix_chars="@")


@app.default
def lint(*paths: str, fix: bool = False):
    return list(paths), fix
