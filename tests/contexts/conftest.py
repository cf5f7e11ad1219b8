import pytest

from tests.fakes.docs_services import docs_service
from tests.fakes.services import FakeServices, corpus_of

PAGES = {
    "boil.md": "# Boiling\r\n\r\nHeat the water until it bubbles & sings <b>loudly</b>.\r\n",
    "guides/tea time.md": (
        "# Tea [green]\n\nSteep the [leaves](x.md) for three minutes.\n\n## Strength\n\n"
        "```python\n# not a heading\npot = kettle.BrewPot(steep_seconds=180)\n```\n"
    ),
    "care.md": "# Care\n\nRemove limescale with vinegar once a month.\n",
}


@pytest.fixture
def services(tmp_path):
    return FakeServices(corpus_of(PAGES), tmp_path)


@pytest.fixture
def service(monkeypatch):
    """Every outside service, on loopback."""
    with docs_service() as running:
        for name, value in {**running.environment(), "OPENAI_BASE_URL": f"{running.url}/v1"}.items():
            monkeypatch.setenv(name, value)
        yield running
