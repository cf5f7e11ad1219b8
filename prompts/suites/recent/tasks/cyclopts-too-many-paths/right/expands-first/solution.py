import sys

from cyclopts import App
from cyclopts.bind import expand_argfiles


class Linter(App):
    def __call__(self, tokens=None, **options):
        words = sys.argv[1:] if tokens is None else list(tokens)
        return super().__call__(expand_argfiles(words, "@", "--"), **options)


app = Linter()


@app.default
def lint(*paths: str, fix: bool = False):
    return list(paths), fix
