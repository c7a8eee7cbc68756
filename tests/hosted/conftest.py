import pytest

from flout.config.models import model_config
from flout.models.backends.hosted import batch_queue, batches, dispatch
from flout.models.model import Model
from flout.models.types import Pin
from support import workspace_here
from support.wire_formats import FORMATS


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_BACKOFF", 0.01)
    monkeypatch.setattr(batches, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(batch_queue, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(batches, "GRACE", 0.3)


@pytest.fixture(params=FORMATS)
def backend(request):
    return request.param


@pytest.fixture
def hosted(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(backend, model="model", at=server, **keys):
        return Model("m", model_config(at.entry(backend, model, **keys)), Pin(), workspace_here())

    return make


@pytest.fixture
def ambient(monkeypatch):
    """What the SDKs would pick up from the environment. Each value has `ambient` in it."""
    names = "OPENAI_ORG_ID OPENAI_PROJECT_ID OPENAI_ADMIN_KEY AZURE_OPENAI_AD_TOKEN"
    values = {name: f"ambient-{name}" for name in [*names.split(), "ANTHROPIC_AUTH_TOKEN"]}
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        values[name] = "X-Gate: ambient-gate\nAuthorization: Bearer ambient-token"
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    return values
