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


@dataclass
class Batch:
    name: str
    backend: str
    label: str | None
    results: list
    """Of (id, status or "expired", body)."""
    created: float
    polls: int = 0
    was_turned_away: bool = False

    @property
    def has_ended(self):
        return self.polls > 1


class FakeBatches:
    """`on_create` may give a status to answer with, after the batch has been created."""

    def __init__(self, answer):
        self._answer, self._files, self.made = answer, {}, {}
        self.on_create, self.listing_status = lambda: None, None
        self.queue_size = float("inf")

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
        if route == "GET /batches":
            return self._list(backend, query)
        found = re.fullmatch(r"GET /(?:batches|files)/(b\d+)(.*)", route)
        if not found or found[1] not in self.made:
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
        self._files[name := f"f{len(self._files)}"] = fields["file"]
        return 200, {"id": name, "object": "file"}

    def _create(self, backend, body):
        label, items = self._items(backend, body)
        need(len(dict(items)) == len(items), "ids repeat")
        need(all(re.fullmatch(r"[\w-]{1,64}", name) for name, _ in items), "bad id")
        waiting = sum(len(one.results) for one in self.made.values() if not one.has_ended)
        if waiting + len(items) > self.queue_size:
            if backend != "openai":
                return FORMATS[backend].error(429, "Too much is enqueued.")
            batch = Batch(f"b{len(self.made)}", backend, label, [], time.time(), 0, True)
            self.made[batch.name] = batch
            return 200, self._described(batch)
        results = [(name, *self._answer(backend, *request)) for name, request in items]
        random.Random(len(self.made)).shuffle(results)
        batch = Batch(f"b{len(self.made)}", backend, label, results, time.time())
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
                for line in self._files[body["input_file_id"]].splitlines()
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
        own = [one for one in reversed(self.made.values()) if one.backend == backend]
        after = query.get("after") or query.get("after_id") or query.get("pageToken")
        start = [one.name for one in own].index(after) + 1 if after else 0
        page, has_more = own[start : start + PAGE], len(own) > start + PAGE
        listed, last = list(map(self._described, page)), page[-1].name if page else None
        if backend == "gemini":
            return 200, {"operations": listed, "nextPageToken": last if has_more else None}
        return 200, {"data": listed, "has_more": has_more, "last_id": last}

    def _described(self, batch):
        ended, total = batch.has_ended, len(batch.results)
        if batch.was_turned_away:
            error = {"code": "token_limit_exceeded", "message": "The queue's limit is reached."}
            return {"id": batch.name, "status": "failed", "errors": {"data": [error]}}
        if batch.backend == "openai":
            files = {
                f"{kind}_file_id": f"{batch.name}-{kind}" for kind in ("output", "error") if ended
            }
            return files | {
                "id": batch.name,
                "status": "completed" if ended else "in_progress",
                "created_at": int(batch.created),
                "metadata": batch.label,
                "request_counts": {"total": total, "completed": total * ended, "failed": 0},
            }
        if batch.backend == "anthropic":
            counts = dict.fromkeys(["errored", "canceled", "expired"], 0)
            return {
                "id": batch.name,
                "processing_status": "ended" if ended else "in_progress",
                "created_at": datetime.fromtimestamp(batch.created, UTC).isoformat(),
                "request_counts": counts
                | {"processing": total * (not ended), "succeeded": total * ended},
                "results_url": f"{self._origin}/v1/messages/batches/{batch.name}/results"
                if ended
                else None,
            }
        state = {
            "displayName": batch.label,
            "state": "BATCH_STATE_SUCCEEDED" if ended else "BATCH_STATE_RUNNING",
        }
        output = {
            "output": {"inlinedResponses": {"inlinedResponses": list(self._lines(batch, ""))}}
        }
        return {"name": f"batches/{batch.name}", "metadata": state | (output if ended else {})}

    def _lines(self, batch, file):
        for name, status, body in batch.results:
            if batch.backend == "gemini":
                error = {"error": {"code": 3 if status == 400 else 13, "message": "It failed."}}
                yield {"metadata": {"key": name}} | ({"response": body} if status == 200 else error)
            elif batch.backend == "anthropic":
                kind = "invalid_request_error" if status == 400 else "api_error"
                error = {
                    "type": "errored",
                    "error": {"type": "error", "error": {"type": kind, "message": "It failed."}},
                }
                results = {
                    200: {"type": "succeeded", "message": body},
                    "expired": {"type": "expired"},
                }
                yield {"custom_id": name, "result": results.get(status, error)}
            elif (status == 200) == ("output" in file):
                response = {
                    "status_code": status,
                    "body": body or {"error": {"message": "It failed."}},
                }
                expired = {
                    "response": None,
                    "error": {"code": "batch_expired", "message": "Too late."},
                }
                yield {"custom_id": name} | (
                    expired if status == "expired" else {"response": response, "error": None}
                )
