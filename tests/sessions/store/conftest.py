import shutil

import pytest

from sessions.folder import StudyFolder
from sessions.store import Store
from tests.stored import rebuilt

# Two groups, two orders and two variants, and as short as a study can be.
SETTINGS = """
variants = 2
starts = 4
compare = "between"
agents = { a = "expert", b = "novice" }
before = [{ phase = "check" }]
block = [{ phase = "watch" }, { phase = "predict", scenarios = 2 }]

[conditions]
long = { method = "intentional", budget = 1, episodes = 20 }
short = { method = "intentional", budget = 1, episodes = 20, context = 0 }
"""


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    path = tmp_path_factory.mktemp("built")
    (path / "study.toml").write_text(SETTINGS)
    rebuilt(StudyFolder(path), consent="A form.")
    return path


@pytest.fixture
def folder(built_once, tmp_path):
    return StudyFolder(shutil.copytree(built_once, tmp_path / "study"))


@pytest.fixture
def other_folder(built_once, tmp_path):
    return StudyFolder(shutil.copytree(built_once, tmp_path / "other"))


@pytest.fixture
def store(folder, database_url):
    with Store(folder) as opened:
        yield opened
