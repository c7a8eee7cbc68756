import shutil

import pytest

from support import data, fake_backend
from support.project import Project, copy_checkout

CONFIG = {
    "dataset": {"kind": "vqav2", "path": "my data"},
    "sample": {"sampler": "random", "size": 16},
    "models": {name: {"backend": "transformers", "id": name} for name in ("one", "two")},
    "generators": ["one"],
    "evaluate": ["one"],
    "modifiers": ["visual"],
    "judge": {"kind": "vqa"},
    "verification": {"by": "none"},
    "controls": [],
}


def make_project(root):
    checkout = copy_checkout(root / "check out")
    shutil.copy(fake_backend.__file__, checkout / "src/flout/models/backends/local/__init__.py")
    project = Project(root / "étude 1", checkout)
    data.write_vqa(project.directory / "my data")
    project.configure(**CONFIG)
    return project


@pytest.fixture
def project(tmp_path):
    """A small study on the fake backend, not yet run."""
    return make_project(tmp_path)


@pytest.fixture(scope="session")
def _finished_once(tmp_path_factory):
    base = tmp_path_factory.mktemp("finished")
    project = make_project(base / "live")
    project.output = project.run()
    project.take_calls()
    shutil.copytree(base / "live", base / "snapshot")
    return base, project


@pytest.fixture
def finished(_finished_once):
    """The same study after a run. It is restored in place, as its settings hold absolute paths."""
    base, project = _finished_once
    shutil.rmtree(base / "live")
    shutil.copytree(base / "snapshot", base / "live")
    return project
