"""How a suite is read for each ecosystem. The rest of one is in `orchestrator/ecosystems/`."""

from typing import Literal, NamedTuple

EcosystemName = Literal["pypi", "npm"]


class SuiteRules(NamedTuple):
    hyphen_in_imports: str = "-"
    """What a hyphen in a package's name becomes in the name that it is imported by."""
    has_scopes: bool = False
    """Whether a package's name may begin with `@SCOPE/`."""
    manifest: str | None = None
    """A starter that has this file gets an environment of its own."""
    fills_starter: bool = False
    """Whether parameters are filled into a script's starter. The first release stored digests of that."""


SUITE_RULES: dict[EcosystemName, SuiteRules] = {
    "pypi": SuiteRules(hyphen_in_imports="_", fills_starter=True),
    "npm": SuiteRules(has_scopes=True, manifest="package.json"),
}
