"""A project's settings for the audit, in `orchestrate-audit.yaml`."""

from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from contexts.corpus.examples.names import parse_python
from contexts.corpus.pages import Page
from contexts.corpus.project import Project
from contexts.corpus.selection import patterns
from orchestrator.errors import BadInput
from orchestrator.study import Names
from prompts.yaml_file import YamlError, YamlFile, first_problem

FILE = "orchestrate-audit.yaml"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    setup: str | dict[str, str] = ""
    """Code that the examples assume. A mapping gives it for the pages that each pattern matches."""
    include: Names = ()
    exclude: Names = ()
    ignore: Names = ()
    """Findings to leave out, each as `SYMBOL`, `FILE` or `FILE: SYMBOL`, where `*` stands for any text."""
    beside: Names = Field((), alias="with")
    """Other packages that the examples use."""

    def setup_of(self, page: Page) -> str:
        """Return the code that runs before a page's examples: the project's, then the page's own."""
        by_pattern = self.setup if isinstance(self.setup, dict) else {"*": self.setup}
        own = (
            code
            for one, code in by_pattern.items()
            if any(patterns([one]).match_files([page.path, page.source]))
        )
        # Without hidden set-up that does not parse, its names are reported as not resolved.
        hidden = page.setup if parse_python(page.setup) else ""
        return "".join(f"{code.rstrip()}\n" for code in (*own, hidden) if code.strip())

    def ignores(self, file: str, symbol: str) -> bool:
        names = (symbol, file, f"{file}: {symbol}")
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.ignore)


def settings_file(source: str) -> Path | None:
    """Look from a local source up to its project's root, and then in the working directory."""
    path, folders = Path(source).expanduser().absolute(), []
    if "://" not in source and path.exists():
        folders = Project.around(path.resolve() if path.is_dir() else path.resolve().parent).folders
    return next((one / FILE for one in (*folders, Path()) if (one / FILE).is_file()), None)


def read_settings(file: Path) -> Settings:
    try:
        written = YamlFile.parse(str(file), file.read_bytes())
        return Settings.model_validate({key: one for key, one in written.data.items() if one is not None})
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}. Check the path.") from None
    except YamlError as error:
        raise BadInput(str(error)) from None
    except ValidationError as error:
        keys = [field.alias or name for name, field in Settings.model_fields.items()]
        raise BadInput(str(written.error(*first_problem(error, keys)))) from None
