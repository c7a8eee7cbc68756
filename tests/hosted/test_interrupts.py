import signal

import pytest

from flout import Workspace
from flout.config.models import model_config
from flout.models.model import Model
from flout.models.types import Pin, Request


def test_an_interrupt_while_a_reply_is_stored_loses_none(server, tmp_path):
    config = model_config(server.entry("openai-compatible", concurrency=2))
    backend, taken = Model("vlm", config, Pin(), Workspace(tmp_path)).backend, []
    requests = [Request.single(f"Is it {count}?", None, None) for count in range(50)]
    usual = signal.signal(signal.SIGUSR2, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            for request, _ in backend.replies(requests):
                if len(taken) == 3:
                    signal.raise_signal(signal.SIGUSR2)
                taken.append(request)
        assert signal.getsignal(signal.SIGUSR2) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGUSR2, usual)
    assert {call.prompt for call in server.calls} == {one.prompt for one in taken}
    assert 3 < len(taken) < 10
