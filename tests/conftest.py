import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The reference data. Tests that ask for it fail, and do not skip, when it is missing."""
    assert "GRAPHELIM_DATA" in os.environ, "set GRAPHELIM_DATA to the folder of reference data"
    return Path(os.environ["GRAPHELIM_DATA"])
