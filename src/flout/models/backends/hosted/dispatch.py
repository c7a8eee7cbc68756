"""Concurrent requests under the one retry policy. The SDKs' own retries are off."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import tenacity

from flout.config.models import HostedModel
from flout.errors import FloutError, ModelError
from flout.models.backends.hosted import interrupts
from flout.models.backends.hosted.failures import (
    Blocked,
    Failure,
    Fatal,
    NoRoom,
    Passing,
    from_exception,
    without_key,
)
from flout.models.backends.hosted.meter import Meter, refusal, with_limit
from flout.models.backends.hosted.not_taken import explained
from flout.models.backends.hosted.outgoing import Outgoing
from flout.models.backends.hosted.providers import Client
from flout.models.backends.hosted.schedule import Schedule, Subject
from flout.models.backends.hosted.throttle import Stopped, Throttle
from flout.models.types import FollowUps, Reply, Request
from flout.workspace import Workspace

log = logging.getLogger(__name__)

FIRST_BACKOFF, LONGEST_BACKOFF = 0.5, 60
GIVE_UP_AFTER = 3
"""So many requests in a row that used up their retries mean that the server is down."""


class Dispatcher:
    def __init__(
        self,
        config: HostedModel,
        connect: Callable[[], Client],
        key: str | None,
        workspace: Workspace,
    ) -> None:
        self._config, self._connect, self._key = config, connect, key
        # A client per request that is out: a shared one polls all its connections on every call.
        self._idle = [connect()]
        self._meter = Meter(config, workspace, batch=False)
        self._context_is_short = self._has_slots = False

    def replies(
        self, requests: Sequence[Request], follow_ups: FollowUps
    ) -> Iterator[tuple[Request, Reply]]:
        """A request goes out only when an earlier reply has been taken, and so stored.

        A kill therefore loses at most `concurrency` replies. Whatever else ends the job, the
        requests that are out have been paid for, and their replies are still yielded.
        """
        waiting = Schedule(requests)
        throttle = Throttle(self._config.concurrency)
        finished: SimpleQueue[Future[Reply] | None] = SimpleQueue()
        out: dict[Future[Reply], tuple[Subject, Request]] = {}
        # The first request goes alone, so that a bad key or option costs one call.
        window, given_up = 1, 0
        ending: BaseException | None = None
        with (
            interrupts.deferred(lambda: finished.put(None)),
            ThreadPoolExecutor(self._config.concurrency) as pool,
        ):
            try:
                while out or not ending:
                    try:
                        if not ending:
                            waiting.add(follow_ups())
                        while (
                            not ending
                            and len(out) < window
                            and (taken := waiting.take(self._has_slots))
                        ):
                            subject, request, outgoing = taken
                            future = pool.submit(self._ask, request, outgoing, throttle)
                            out[future] = subject, request
                            future.add_done_callback(finished.put)
                        if not out:
                            break
                        if (done := finished.get()) is None:
                            raise KeyboardInterrupt
                        subject, request = out.pop(done)
                        waiting.finish(subject)
                        reply = done.result()
                    except Stopped:
                        continue
                    except Passing as failure:
                        window, given_up = self._config.concurrency, given_up + 1
                        log.warning("%s", self._message("gave up on a request", failure))
                        if given_up >= GIVE_UP_AFTER:
                            ending = ending or self._error("is not answering", failure)
                    except Fatal as failure:
                        ending = ending or self._error("cannot be asked", failure)
                    except (FloutError, KeyboardInterrupt) as error:
                        ending = ending or error
                    else:
                        window, given_up = self._config.concurrency, 0
                        yield request, reply
                    if ending:
                        throttle.stop()
            finally:
                throttle.stop()
        if ending:
            raise ending

    def _ask(self, request: Request, outgoing: Outgoing, throttle: Throttle) -> Reply:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Passing),
            stop=tenacity.stop_after_attempt(self._config.retries + 1),
            wait=self._wait,
            sleep=throttle.stopped.wait,  # type: ignore[arg-type]
            reraise=True,
        )
        return retrying(self._try, request, outgoing, throttle)

    def _try(self, request: Request, outgoing: Outgoing, throttle: Throttle) -> Reply:
        meter = self._meter
        with throttle.slot():
            in_advance = meter.charge_in_advance(request, outgoing)
            charge, _ = meter.ledger.reserve([in_advance], self._config.timeout, throttle.stopped)
            try:
                reply = meter.priced(self._send(request, outgoing))
            except Failure as failure:
                meter.ledger.settle(charge, meter.charge_for_failure(failure, in_advance))
                raise
            meter.settle(charge, request, reply, in_advance)
            return with_limit(reply, request, meter.added_limit or 0)

    def _send(self, request: Request, outgoing: Outgoing) -> Reply:
        with self._client() as client:
            try:
                return self._within_context(client, request, outgoing)
            except Exception as error:
                failure = explained(from_exception(error), request)
        if isinstance(failure, Blocked):
            return refusal(failure)
        if isinstance(failure, Fatal):
            failure.args = (f"{failure} ({_named(request)})",)
        raise failure

    def _within_context(self, client: Client, request: Request, outgoing: Outgoing) -> Reply:
        """vLLM refuses a limit that its context has no room for, where others lower it.

        If flout added that limit, it is left out: the context is then the tighter one, so the
        worst case that was charged still holds.
        """
        limit = self._meter.limit(request)
        if request.max_tokens or not limit or self._config.backend != "openai-compatible":
            return client.send(outgoing, limit)
        if not self._context_is_short:
            try:
                return client.send(outgoing, limit)
            except NoRoom as no_room:
                self._context_is_short = (no_room.context_length or limit + 1) <= limit
        return client.send(outgoing, None)

    @contextmanager
    def _client(self) -> Iterator[Client]:
        try:
            client = self._idle.pop()
        except IndexError:
            client = self._connect()
        try:
            yield client
        finally:
            self._has_slots = self._has_slots or getattr(client, "has_slots", False)
            self._idle.append(client)

    def _wait(self, state: tenacity.RetryCallState) -> float:
        failure = state.outcome.exception() if state.outcome else None
        backoff = min(FIRST_BACKOFF * 2 ** (state.attempt_number - 1), LONGEST_BACKOFF)
        seconds = max(getattr(failure, "wait", None) or 0, backoff * random.uniform(0.5, 1))
        level = logging.INFO if seconds >= 10 or state.attempt_number > 3 else logging.DEBUG
        log.log(level, "%s", self._message(f"is asked again in {seconds:.1f} s", failure))
        return seconds

    def _message(self, what: str, failure: BaseException | None) -> str:
        cause = without_key(str(failure), self._key)
        return f"{self._config.id} at {self._config.base_url} {what}. {cause[:2000]}"

    def _error(self, what: str, failure: Failure) -> ModelError:
        return ModelError(f"{self._message(what, failure)} The replies so far are stored.")


def _named(request: Request) -> str:
    """A later turn is the same for many questions, so the first is named too."""
    said = ", then ".join(repr(one.text[-80:]) for one in request.turns if one.role == "user")
    shown = ", ".join(one.path for one in request.images)
    return f"The request was {said}{shown and f' about {shown}'}."
