import pytest

from flout.config.models import model_config
from flout.models.backends.hosted import dispatch
from flout.models.model import Model
from flout.models.types import Pin
from support.wire_formats import FORMATS


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_BACKOFF", 0.01)


@pytest.fixture(params=FORMATS)
def backend(request):
    return request.param


@pytest.fixture
def hosted(server, tmp_path):
    def make(backend, model="model", at=server, **keys):
        return Model(
            "m", model_config(at.entry(backend, model, **keys)), Pin(), tmp_path / "replies"
        )

    return make
