"""The raters' web page. Every address starts with the study's secret."""

import secrets
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import FastAPI, Form, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse

from flout.annotate import PAGES
from flout.annotate.assignment import ANSWER_LENGTH, Desk
from flout.annotate.visits import PROLIFIC
from flout.errors import DataError
from flout.verification.votes.store import rater_id
from flout.verification.votes.task import CHOICES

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

    def onward(path: str, rater: str) -> Response:
        return RedirectResponse(f"{path}?{urlencode({'rater': rater})}", 303)

    @app.middleware("http")
    async def guard(request: Request, serve: Callable[[Request], Awaitable[Response]]) -> Response:
        given = request.scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(), secret.encode()):
            return PlainTextResponse("Not found. Use the whole link that you were sent.", 404)
        response = await serve(request)
        response.headers.update(HEADERS)
        return response

    @app.get("/{_}")
    def without_slash(request: Request) -> Response:
        return RedirectResponse(f"{secret}/?{request.url.query}")

    @app.get("/{_}/")
    def welcome(request: Request) -> Response:
        given = request.query_params
        prolific = {name: given[name] for name in PROLIFIC if name in given}
        rater = prolific.get("PROLIFIC_PID") or given.get("rater", "")
        return page("welcome.html", rater=rater, prolific=prolific, longest=NAME_LENGTH)

    @app.post("/{_}/start")
    def start(request: Request, rater: Field = "", consent: Field = "") -> Response:
        rater, given = rater_id(rater), request.query_params
        if not 0 < len(rater) <= NAME_LENGTH or not rater.isprintable():
            return page("problem.html", 400, problem="Type your name or id.", back="./")
        if settings.consent and not consent:
            return page("problem.html", 400, problem="Taking part needs your consent.", back="./")
        desk.join(rater, {name: given[name][:NAME_LENGTH] for name in PROLIFIC if name in given})
        return onward("task", rater)

    @app.get("/{_}/task")
    def task(rater: str = "") -> Response:
        if not desk.knows(rater := rater_id(rater)):
            return onward("./", rater)
        turn = desk.turn(rater)
        name = "task.html" if turn.task else "done.html"
        return page(name, rater=rater, choices=CHOICES, longest=ANSWER_LENGTH, **turn._asdict())

    @app.post("/{_}/vote")
    def vote(rater: Field = "", task_id: Field = "", vote: Field = "") -> Response:
        try:
            desk.vote(rater_id(rater), task_id, vote)
        except DataError as error:
            back = f"task?{urlencode({'rater': rater})}"
            return page("problem.html", 400, problem=str(error), back=back)
        return onward("task", rater)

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


def _constant(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, media_type=media_type)
