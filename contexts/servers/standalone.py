"""Export one of our MCP servers, with its code and data, as a folder that runs by itself."""

import ast
import sys
import tempfile
from importlib.metadata import distribution, packages_distributions, version
from pathlib import Path

from contexts.attachment import OwnServer
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.progress import Progress

_ROOT = Path(__file__).parents[2]
_UNUSED_BY = {"pages": ("contexts.search", "contexts.servers.query"), "search": ("contexts.servers.pages",)}

_SCRIPT = """\
# /// script
# requires-python = ">=3.11"
# dependencies = {requirements}
# ///
from pathlib import Path

from contexts.servers.stdio import serve

serve(Path(__file__).resolve().parent)
"""
_README = """\
# {name}

An MCP server over a library's documentation, on standard input and output. Add it to an assistant:

```json
{{"mcpServers": {{"{name}": {{"command": "uv", "args": ["run", "--script", "PATH/TO/server.py"]}}}}}}
```

Without uv, run `pip install -r requirements.txt`, and use `python server.py` as the command.
"""


def standalone(
    server: OwnServer, instruction: str, corpus: Corpus, cache: Path, progress: Progress
) -> dict[str, bytes]:
    """The folder's files, by path."""
    files, requirements = _code(_UNUSED_BY[server.kind])
    readme = _README.format(name=server.name)
    if server.kind == "search":
        model = str(server.settings["embeddings"])
        if Path(model).is_absolute():
            raise ContextError(
                f"the embedding model {model} is a folder, which a library's users would not have. Publish "
                "the model on Hugging Face, and give `embeddings` its name."
            )
        files |= _vectors(server, corpus, cache, progress)
        needs = "OPENAI_API_KEY, which pays for each query" if model.startswith("openai:") else "one download"
        readme += f"\nIt embeds queries with {model}. That needs {needs}.\n"
        # Should the model's publisher change it, the server embeds the pages again.
        server = server.model_copy(update={"settings": {**server.settings, "weights": None}})
    if instruction:
        readme += f"\nTell the assistant, in AGENTS.md or CLAUDE.md:\n\n{instruction}\n"
    texts = {
        "server.py": _SCRIPT.format(requirements=requirements),
        "server.json": server.model_dump_json(indent=1),
        "corpus.json": Corpus(title=corpus.title, source="corpus.json", pages=corpus.pages).model_dump_json(),
        "requirements.txt": "".join(f"{requirement}\n" for requirement in requirements),
        "README.md": readme,
        "contexts/LICENSE": distribution("orchestrate-docs").read_text("licenses/LICENSE") or "MIT",
    }
    return {path: text.encode() for path, text in texts.items()} | files


def _vectors(server: OwnServer, corpus: Corpus, cache: Path, progress: Progress) -> dict[str, bytes]:
    from contexts.search.index import SearchIndex
    from contexts.search.settings import SearchSettings

    index = SearchIndex(corpus, SearchSettings.model_validate(server.settings), cache, progress)
    with tempfile.TemporaryDirectory() as scratch:
        index.save(Path(scratch))
        return {str(path.relative_to(scratch)): path.read_bytes() for path in Path(scratch).rglob("*.sqlite")}


def _code(unused: tuple[str, ...]) -> tuple[dict[str, bytes], list[str]]:
    """Our modules that the server imports, and the packages that those need."""
    files: dict[str, bytes] = {}
    outside: set[str] = set()
    waiting = ["contexts.servers.stdio"]
    while waiting:
        module = waiting.pop()
        top, path = module.partition(".")[0], Path(module.replace(".", "/") + ".py")
        if top != "contexts":
            outside |= {top} - sys.stdlib_module_names
        elif str(path) not in files and not module.startswith(unused):
            files[str(path)] = (_ROOT / path).read_bytes()
            files |= {str(package / "__init__.py"): b"" for package in path.parents[:-1]}
            waiting += _imports(files[str(path)])
    providers = packages_distributions()
    return files, sorted({f"{providers[top][0]}=={version(providers[top][0])}" for top in outside})


def _imports(source: bytes) -> list[str]:
    nodes = list(ast.walk(ast.parse(source)))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return plain + [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
