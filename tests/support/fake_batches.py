"""The three batch APIs. A batch is answered when created, and its results come shuffled."""

import email
import json
import random
import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

from support.wire_formats import FORMATS, keys, need

PAGE = 2
GRPC_CODES = {400: 3, 402: 8, 403: 7, 404: 5, 429: 8, "cancelled": 1}
ANTHROPIC_ERRORS = {400: "invalid_request_error", 402: "billing_error", 403: "permission_error"}
ANTHROPIC_ERRORS |= {404: "not_found_error", 429: "rate_limit_error"}


@dataclass
class Batch:
    name: str
    backend: str
    label: str | None
    results: list
    """Of (id, status or "expired" or "cancelled", body or `Fail`)."""
    created: float
    polls: int = 0
    was_turned_away: bool = False
    upload: str | None = None
    fate: str | None = None
    """`cancelled`, or `expired` with no results at all."""

    @property
    def has_ended(self):
        return self.polls > 1


class FakeBatches:
    """`on_create` may give a status to answer with, after the batch has been created.

    A batch in which any item is `cancelled` was cancelled, and `expires` has the next one expire.
    """

    def __init__(self, answer):
        self._answer, self._files, self.made = answer, {}, {}
        self.on_create, self.listing_status = lambda: None, None
        self.queue_size, self.expires, self.results_origin = float("inf"), False, None
        self.on_delete, self.deleted, self.refusal = lambda: None, set(), None

    def kept(self):
        """The uploads, result files and batches with results in them that are not deleted."""
        names = set(self._files)
        for batch in self.made.values():
            names.update(self._result_files(batch) if batch.backend == "openai" else [batch.name])
        return names - self.deleted

    @staticmethod
    def _result_files(batch):
        has_files = batch.has_ended and batch.fate != "expired" and not batch.was_turned_away
        return [f"{batch.name}-{kind}" for kind in ("output", "error") if has_files]

    def _delete(self, backend, name):
        if status := self.on_delete():
            return FORMATS[backend].error(status, "Not now.")
        if name not in self.kept():
            return FORMATS[backend].error(404, "It is gone.")
        self.deleted.add(name)
        return 200, {"id": name, "deleted": True} if backend != "gemini" else {}

    def handle(self, method, address, headers, raw):
        self._origin, parts = f"http://{headers['Host']}", urlsplit(address)
        query = {name: values[0] for name, values in parse_qs(parts.query).items()}
        backend = (
            "gemini"
            if "x-goog-api-key" in headers
            else "anthropic"
            if "/messages" in address
            else "openai"
        )
        route = f"{method} {parts.path.removeprefix('/v1').removeprefix('/messages')}"
        if route == "POST /files":
            return self._upload(headers, raw)
        if route == "POST /batches" or route.endswith(":batchGenerateContent"):
            return self._create(backend, json.loads(raw))
        if method == "DELETE":
            return self._delete(backend, route.rpartition("/")[2])
        if route == "GET /files":
            kept = self.kept().intersection(self._files)
            listed = [{"id": name, "filename": self._files[name][0]} for name in kept]
            return 200, {"data": listed, "has_more": False}
        if route == "GET /batches":
            return self._list(backend, query)
        found = re.fullmatch(r"GET /(?:batches|files)/(b\d+)(.*)", route)
        if not found or found[1] not in self.made or self.deleted & {found[1], found[1] + found[2]}:
            return FORMATS[backend].error(404, "No such route.")
        batch = self.made[found[1]]
        if found[2]:
            need(batch.has_ended, "the batch has not ended")
            return 200, "".join(json.dumps(line) + "\n" for line in self._lines(batch, found[2]))
        batch.polls += 1
        return 200, self._described(batch)

    def _upload(self, headers, raw):
        form = email.message_from_bytes(
            f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + raw
        )
        fields = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        need(fields["purpose"] == b"batch", "wrong purpose")
        filename = next(filter(None, (part.get_filename() for part in form.get_payload())))
        self._files[name := f"f{len(self._files)}"] = filename, fields["file"]
        return 200, {"id": name, "object": "file"}

    def _create(self, backend, body):
        label, items = self._items(backend, body)
        need(len(dict(items)) == len(items), "ids repeat")
        need(all(re.fullmatch(r"[\w-]{1,64}", name) for name, _ in items), "bad id")
        if self.refusal:
            return FORMATS[backend].error(*self.refusal)
        upload = body.get("input_file_id")
        waiting = sum(len(one.results) for one in self.made.values() if not one.has_ended)
        if waiting + len(items) > self.queue_size:
            if backend != "openai":
                return FORMATS[backend].error(429, "Too much is enqueued.")
            batch = Batch(f"b{len(self.made)}", backend, label, [], time.time(), 0, True, upload)
            self.made[batch.name] = batch
            return 200, self._described(batch)
        expires, self.expires = self.expires, False
        results = [
            (name, *(("expired", None) if expires else self._answer(backend, *request)))
            for name, request in items
        ]
        random.Random(len(self.made)).shuffle(results)
        batch = Batch(f"b{len(self.made)}", backend, label, results, time.time(), upload=upload)
        is_cancelled = any(status == "cancelled" for _, status, _ in results)
        batch.fate = "expired" if expires else "cancelled" if is_cancelled else None
        self.made[batch.name] = batch
        status = self.on_create()
        return FORMATS[backend].error(status, "Oops.") if status else (200, self._described(batch))

    def _items(self, backend, body):
        read = FORMATS[backend].read
        if backend == "anthropic":
            return None, [
                (one["custom_id"], read(keys(one, "custom_id params")["params"], ""))
                for one in body["requests"]
            ]
        if backend == "openai":
            keys(body, "input_file_id endpoint completion_window metadata")
            lines = [
                keys(json.loads(line), "custom_id method url body")
                for line in self._files[body["input_file_id"]][1].splitlines()
            ]
            return body["metadata"], [(one["custom_id"], read(one["body"], "")) for one in lines]
        items = body["batch"]["inputConfig"]["requests"]["requests"]
        paths = [f"/v1/{one['request'].pop('model')}:generateContent" for one in items]
        return body["batch"]["displayName"], [
            (one["metadata"]["key"], read(one["request"], path))
            for one, path in zip(items, paths, strict=True)
        ]

    def _list(self, backend, query):
        if self.listing_status:
            return FORMATS[backend].error(self.listing_status, "Not allowed.")
        own = [
            one
            for one in reversed(self.made.values())
            if one.backend == backend and one.name not in self.deleted
        ]
        after = query.get("after") or query.get("after_id") or query.get("pageToken")
        start = [one.name for one in own].index(after) + 1 if after else 0
        page, has_more = own[start : start + PAGE], len(own) > start + PAGE
        listed, last = list(map(self._described, page)), page[-1].name if page else None
        if backend == "gemini":
            return 200, {"operations": listed, "nextPageToken": last if has_more else None}
        return 200, {"data": listed, "has_more": has_more, "last_id": last}

    def _described(self, batch):
        ended, total = batch.has_ended, len(batch.results)
        own = {"id": batch.name, "metadata": batch.label, "input_file_id": batch.upload}
        if batch.was_turned_away:
            error = {"code": "token_limit_exceeded", "message": "The queue's limit is reached."}
            return own | {"status": "failed", "errors": {"data": [error]}}
        if batch.backend == "openai":
            files = {f"{one.partition('-')[2]}_file_id": one for one in self._result_files(batch)}
            return (
                own
                | files
                | {
                    "status": (batch.fate or "completed") if ended else "in_progress",
                    "created_at": int(batch.created),
                    "request_counts": {"total": total, "completed": total * ended, "failed": 0},
                }
            )
        if batch.backend == "anthropic":
            counts = dict.fromkeys(["errored", "canceled", "expired"], 0)
            created = datetime.fromtimestamp(batch.created, UTC).isoformat()
            origin = self.results_origin or self._origin
            return {
                "id": batch.name,
                "cancel_initiated_at": created if batch.fate == "cancelled" else None,
                "processing_status": "ended" if ended else "in_progress",
                "created_at": created,
                "request_counts": counts
                | {"processing": total * (not ended), "succeeded": total * ended},
                "results_url": f"{origin}/v1/messages/batches/{batch.name}/results"
                if ended
                else None,
            }
        state = {
            "displayName": batch.label,
            "state": f"BATCH_STATE_{(batch.fate or 'succeeded').upper()}"
            if ended
            else "BATCH_STATE_RUNNING",
        }
        output = {
            "output": {"inlinedResponses": {"inlinedResponses": list(self._lines(batch, ""))}}
        }
        return {
            "name": f"batches/{batch.name}",
            "metadata": state | (output if ended and batch.fate != "expired" else {}),
        }

    def _lines(self, batch, file):
        for name, status, body in batch.results:
            message = getattr(body, "message", "It failed.")
            if batch.backend == "gemini":
                details = FORMATS["gemini"].error(400, "", getattr(body, "code", None))[1]
                error = {"code": GRPC_CODES.get(status, 13), "message": message}
                error["details"] = details["error"]["details"]
                result = {"response": body} if status == 200 else {"error": error}
                yield {"metadata": {"key": name}} | result
            elif batch.backend == "anthropic":
                error = FORMATS["anthropic"].error(400, message, getattr(body, "code", None))[1]
                error["error"]["type"] = ANTHROPIC_ERRORS.get(status, "api_error")
                results = {
                    200: {"type": "succeeded", "message": body},
                    "expired": {"type": "expired"},
                    "cancelled": {"type": "canceled"},
                }
                failed = {"type": "errored", "error": error}
                yield {"custom_id": name, "result": results.get(status, failed)}
            elif (status == 200) == ("output" in file):
                if isinstance(status, str):
                    error = {"code": f"batch_{status}", "message": "It was not run."}
                    yield {"custom_id": name, "response": None, "error": error}
                    continue
                if not isinstance(body, dict):
                    body = FORMATS["openai"].error(status, message, body.code)[1]
                response = {"status_code": status, "body": body}
                yield {"custom_id": name, "response": response, "error": None}
