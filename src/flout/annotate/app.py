"""The raters' web page. Every address starts with the study's secret."""

import logging
import re
import secrets
from collections.abc import Awaitable, Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import FastAPI, Form, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from starlette.exceptions import HTTPException

from flout.annotate import PAGES
from flout.annotate.assignment import ANSWER_LENGTH, Desk
from flout.annotate.visits import PROLIFIC
from flout.errors import DataError
from flout.storage.hashing import digest
from flout.verification.votes.store import rater_id
from flout.verification.votes.task import CHOICES

log = logging.getLogger(__name__)

COOKIE = "flout_rater"
UNFILLED = re.compile(r"[{}]|%[A-Za-z_]+%|PROLIFIC_PID", re.IGNORECASE)
"""A link's placeholder, such as {{%PROLIFIC_PID%}}, which many people would share."""
NAME_LENGTH = 100
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
Field = Annotated[str, Form()]


def create_app(desk: Desk, secret: str) -> FastAPI:
    """Links are relative, so the page also works under a proxy's path."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    settings, jpeg = desk.settings.page, lru_cache(256)(desk.pool.jpeg)

    def page(name: str, status: int = 200, **values: Any) -> Response:
        text = PAGES.get_template(name).render(settings=settings, **values)
        return HTMLResponse(text, status, {"Cache-Control": "no-store"})

    def onward(path: str, rater: str, **more: str) -> Response:
        return RedirectResponse(f"{path}?{urlencode({'rater': rater} | more)}", 303)

    def problem(
        request: Request, status: int, text: str, title: str = "That was not saved", rater: str = ""
    ) -> Response:
        rater = rater or request.query_params.get("rater", "")
        back = f"task?{urlencode({'rater': rater})}" if rater else f"./?{request.url.query}"
        up = "../" * (request.scope["path"].count("/") - 2)
        return page("problem.html", status, title=title, problem=text, back=up + back)

    @app.middleware("http")
    async def guard(request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        given = request.scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(), secret.encode()):
            return PlainTextResponse("Not found. Use the whole link that you were sent.", 404)
        try:
            response = await serve(request)
        except Exception:
            log.exception("The raters' page failed:")
            text = (
                "Your earlier answers are safe. Go back, and answer again if you see the same task."
            )
            response = problem(request, 500, text, "Something went wrong on our side")
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(HTTPException)
    def lost(request: Request, error: HTTPException) -> Response:
        return problem(
            request, error.status_code, "Your answers are safe.", "There is no such page"
        )

    @app.get("/{_}")
    def without_slash(request: Request) -> Response:
        return RedirectResponse(f"{secret}/?{request.url.query}")

    @app.get("/{_}/")
    def welcome(request: Request) -> Response:
        given = request.query_params
        prolific = _prolific(given)
        rater = prolific.get("PROLIFIC_PID") or given.get("rater", "")
        is_unfilled = "PROLIFIC_PID" in given.keys() - prolific.keys() or bool(
            UNFILLED.search(rater)
        )
        values = {"prolific": prolific, "longest": NAME_LENGTH, "is_unfilled": is_unfilled}
        return page("welcome.html", 200, rater="" if is_unfilled else rater, **values)

    @app.post("/{_}/start")
    def start(
        request: Request, rater: Field = "", consent: Field = "", is_new: Field = ""
    ) -> Response:
        rater, prolific = rater_id(rater), _prolific(request.query_params)
        if not 0 < len(rater) <= NAME_LENGTH or not rater.isprintable() or UNFILLED.search(rater):
            return problem(request, 400, "Type your name or id.")
        if settings.consent and not consent:
            return problem(request, 400, "Taking part needs your consent.")
        mark = digest(secret, rater)[:32]
        if is_new and desk.knows(rater) and request.cookies.get(COOKIE) != mark:
            return page("taken.html", 409, rater=rater, consent=consent, prolific=prolific)
        desk.join(rater, prolific)
        response = onward("task", rater)
        response.set_cookie(COOKIE, mark, max_age=90 * 86_400, httponly=True)
        return response

    @app.get("/{_}/task")
    def task(rater: str = "", again: str = "") -> Response:
        if not desk.knows(rater := rater_id(rater)):
            return onward("./", rater)
        turn, earlier = desk.turn(rater), desk.vote_of(rater, again) if again else None
        values = {"rater": rater, "choices": CHOICES, "longest": ANSWER_LENGTH, "earlier": earlier}
        return page("task.html" if turn.task else "done.html", 200, **values, **turn._asdict())

    @app.post("/{_}/vote")
    def vote(
        request: Request, rater: Field = "", task_id: Field = "", vote: Field = ""
    ) -> Response:
        try:
            is_first = desk.vote(rater_id(rater), task_id, vote)
        except DataError as error:
            return problem(request, 400, str(error), rater=rater)
        return onward("task", rater, **({} if is_first else {"again": task_id}))

    @app.post("/{_}/undo")
    def undo(request: Request, rater: Field = "", undone: Field = "") -> Response:
        try:
            desk.undo(rater_id(rater), undone)
        except DataError as error:
            return problem(request, 400, str(error), "That was not undone", rater)
        return onward("task", rater)

    @app.get("/{_}/vote")
    @app.get("/{_}/undo")
    @app.get("/{_}/start")
    def reloaded(request: Request, rater: str = "") -> Response:
        return onward("task", rater) if rater else RedirectResponse(f"./?{request.url.query}", 303)

    @app.get("/{_}/images/{sha256}.jpg")
    def image(sha256: str) -> Response:
        if sha256 not in desk.pool.images:
            return Response(status_code=404)
        return Response(
            jpeg(sha256),
            media_type="image/jpeg",
            headers={"Cache-Control": "private, max-age=3600"},
        )

    for name, kind in {"page.css": "text/css", "keys.js": "text/javascript"}.items():
        app.get(f"/{{_}}/{name}")(
            _constant((Path(__file__).parent / "pages" / name).read_bytes(), kind)
        )
    return app


def _prolific(given: Mapping[str, str]) -> dict[str, str]:
    values = {name: given.get(name, "")[:NAME_LENGTH] for name in PROLIFIC}
    return {name: one for name, one in values.items() if one and not UNFILLED.search(one)}


def _constant(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, media_type=media_type)
