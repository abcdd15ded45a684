"""No test reads or changes the user's own card store or caches."""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# The same cases on every run, however busy the machine is.
settings.register_profile("oddsmith", derandomize=True, deadline=None, database=None)
settings.load_profile("oddsmith")


def user_folders(home: Path) -> dict[str, str]:
    """The variables that put the user's data and cache folders under `home`, on every system."""
    return {"XDG_CACHE_HOME": str(home / "cache"), **data_folder(home / "data")}


def data_folder(folder: Path) -> dict[str, str]:
    return dict.fromkeys(["XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(folder))


def pytest_configure(config: pytest.Config) -> None:
    """Before any import, and in one place for all runs, so that compiled kernels are kept."""
    home = config.cache.mkdir("home") if hasattr(config, "cache") else Path(tempfile.mkdtemp())
    os.environ.update(user_folders(home))


@pytest.fixture(autouse=True)
def empty_data_folder(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    for name, value in data_folder(tmp_path_factory.getbasetemp() / f"data-{os.urandom(6).hex()}").items():
        monkeypatch.setenv(name, value)
