from cyclopts import App

app = App()
app.argfile_prefix = "@"


@app.default
def lint(*paths: str, fix: bool = False):
    return list(paths), fix
