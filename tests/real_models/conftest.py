import pytest
import torch


@pytest.fixture
def set_threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.fixture
def encoded(monkeypatch):
    """The hashes of the images that an encoder has worked on, the probes' aside."""
    from flout.models.backends.local import features

    store, found = features.store, []

    def noted(images, parts, folder, limit_mb):
        if folder:
            found.append([one.sha256 for one in images])
        store(images, parts, folder, limit_mb)

    monkeypatch.setattr(features, "store", noted)
    return found
