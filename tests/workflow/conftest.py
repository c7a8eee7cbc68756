import shutil

import pytest

from support.project import make_project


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
