import pytest
from hypothesis import settings

from support import ROOT, fake_backend

settings.register_profile(
    "seeded", derandomize=True, max_examples=100, deadline=None, database=None
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the reference data, ../shared/data, is not part of the repository")
    return folder


@pytest.fixture
def make_model(tmp_path, monkeypatch):
    """A `Model` whose backend replies with `script(request)`, a text or a `Reply`."""
    from flout import registry
    from flout.config.models import model_config
    from flout.models.model import Model
    from flout.models.types import Pin

    monkeypatch.setitem(registry.BACKENDS, "transformers", fake_backend.__name__)
    monkeypatch.chdir(tmp_path)

    def make(script, pin=None, **entry):
        config = model_config({"backend": "transformers", "id": "fake", **entry})
        model = Model("fake", config, pin or Pin("1"), tmp_path / "replies")
        model.backend = fake_backend.Scripted(script)
        return model

    return make
