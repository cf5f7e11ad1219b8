"""A scripted assistant: copy the Python example that the task names, from the docs in the prompt."""

import re
import sys
from pathlib import Path
from textwrap import dedent

FENCED = re.compile(r"^([ \t]*)(`{3,})(?:python|pycon|\{doctest\}) *\n(.*?)^\1\2[ \t]*$", re.S | re.M)


def examples(page):
    """As a reader types them in: without prompts and output."""
    for _, _, block in FENCED.findall(page):
        typed = re.findall(r"^(?:>>>|\.\.\.)(?: (.*))?$", dedent(block), re.M)
        yield "\n".join(typed) + "\n" if re.search(r"^>>> ", dedent(block), re.M) else dedent(block)


if __name__ == "__main__":
    prompt = sys.stdin.read()
    number, path = re.findall(r"Copy example (\d+) of (\S+) into", prompt)[-1]
    page = re.split(r"^==> .* <==$", prompt.partition(f"==> {path} <==\n")[2], flags=re.M)[0]
    Path("solution.py").write_text(list(examples(page))[int(number)])
