import shutil

import pytest

from tests.orchestrator.scoring.rig import rig


@pytest.fixture(scope="module")
def scorer():
    if not shutil.which("npm"):
        pytest.skip("npm is not installed. Install Node 20 or newer.")
    with rig() as made:
        yield made
