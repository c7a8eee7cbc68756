"""The four hosted APIs as the fake server speaks them: strict in, and realistic out.

The shapes are from the SDKs' types. `read` raises `Malformed` at anything unexpected, which
includes parameters that current models refuse, such as a temperature.
"""

import base64
import binascii
import re

SIGNATURES = {"image/jpeg": b"\xff\xd8\xff", "image/png": b"\x89PNG"}
INPUT, CACHED, OUTPUT, THINKING = 400, 100, 5, 20
"""Tokens of every reply. INPUT includes CACHED; OUTPUT does not include THINKING."""


class Malformed(Exception):
    pass


def need(condition, what):
    if not condition:
        raise Malformed(what)


def keys(value, required, optional=""):
    need(isinstance(value, dict), f"expected an object with {required}")
    need(set(required.split()) <= set(value), f"needs {required}, has {list(value)}")
    unknown = set(value) - {*required.split(), *optional.split()}
    need(not unknown, f"unsupported parameter: {sorted(unknown)}")
    return value


def image_bytes(media_type, data, alphabet=None):
    try:
        content = base64.b64decode(data, altchars=alphabet, validate=True)
    except binascii.Error:
        raise Malformed("the image is not base64") from None
    need(content.startswith(SIGNATURES.get(media_type, b"?")), f"the image is no {media_type}")
    need(len(data) <= 5_000_000, "the image is too large")
    return content


def from_data_url(url):
    header, _, data = url.partition(",")
    match = re.fullmatch(r"data:(.+);base64", header)
    need(match, "not a data URL")
    return image_bytes(match[1], data)


def user_parts(messages, field):
    """The image part, if there is one, and the text part of the one user message."""
    need(isinstance(messages, list) and len(messages) == 1, "expected one message")
    message = keys(messages[0], f"role {field}")
    need(message["role"] == "user", "expected the role user")
    parts = message[field]
    need(isinstance(parts, list) and len(parts) in (1, 2), "expected one or two parts")
    return parts[0] if len(parts) == 2 else None, parts[-1]


def typed(part, kind, fields, optional=""):
    need(keys(part, f"type {fields}", optional)["type"] == kind, f"expected a part of type {kind}")
    return part


class OpenAI:
    route, key_header = r"/v1/responses", "Authorization"

    def read(self, body, path):
        keys(
            body,
            "model input",
            "store max_output_tokens reasoning service_tier prompt_cache_options",
        )
        is_recent = re.match(r"gpt-(5\.[6-9]|[6-9])", body["model"])
        need(is_recent or "prompt_cache_" not in str(body), "this model has no cache controls")
        need(body.get("max_output_tokens", 16) >= 16, "max_output_tokens is below 16")
        image, text = user_parts(body["input"], "content")
        image = image and from_data_url(
            typed(image, "input_image", "image_url detail", "prompt_cache_breakpoint")["image_url"]
        )
        return body["model"], typed(text, "input_text", "text")["text"], image

    def reply(self, text, ending, version):
        if ending == "blocked":
            return self.error(400, "Flagged.", "invalid_prompt")
        part = {"type": "output_text", "text": text, "annotations": []}
        if ending == "refused":
            part = {"type": "refusal", "refusal": text}
        message = {"type": "message", "id": "m", "role": "assistant", "content": [part]}
        return 200, {
            "id": "resp_1",
            "object": "response",
            "model": version,
            "status": {"length": "incomplete", "failed": "failed"}.get(ending, "completed"),
            "error": {"code": "server_error", "message": "Oops."} if ending == "failed" else None,
            "incomplete_details": {"reason": "max_output_tokens"} if ending == "length" else None,
            "output": [{"type": "reasoning", "id": "r", "summary": []}] + [message] * bool(text),
            "usage": {
                "input_tokens": INPUT,
                "input_tokens_details": {"cached_tokens": CACHED, "cache_write_tokens": 0},
                "output_tokens": OUTPUT + THINKING,
                "output_tokens_details": {"reasoning_tokens": THINKING},
            },
        }

    def error(self, status, message, code=None):
        code = {"quota": "insufficient_quota", "key": "invalid_api_key"}.get(code, code)
        return status, {"error": {"message": message, "type": "error", "code": code}}


class Compatible(OpenAI):
    route = r"/v1/chat/completions"
    most_tops = 0
    """The highest `top_logprobs` that it takes."""

    def read(self, body, path):
        keys(
            body,
            "model messages",
            "max_tokens temperature" + " logprobs top_logprobs" * bool(self.most_tops),
        )
        need(body.get("top_logprobs", 0) <= self.most_tops, "top_logprobs is too high")
        if isinstance(content := body["messages"][0].get("content"), str):
            return body["model"], content, None
        image, text = user_parts(body["messages"], "content")
        url = keys(typed(image, "image_url", "image_url")["image_url"], "url", "detail")["url"]
        return body["model"], typed(text, "text", "text")["text"], from_data_url(url)

    def reply(self, text, ending, version):
        if ending == "failed":
            return 200, {"error": {"message": "Upstream error.", "code": 502}}
        said = {"content": None, "refusal": text} if ending == "refused" else {"content": text}
        finish = {"length": "length", "blocked": "content_filter"}.get(ending, "stop")
        choice = {"index": 0, "message": {"role": "assistant", **said}, "finish_reason": finish}
        used = {"prompt_tokens": INPUT, "completion_tokens": OUTPUT + THINKING}
        used["total_tokens"] = sum(used.values())
        used["prompt_tokens_details"] = {"cached_tokens": CACHED}
        return 200, {"id": "c", "model": version, "choices": [choice], "usage": used}


class Anthropic:
    route, key_header = r"/v1/messages", "Authorization"

    def read(self, body, path):
        keys(body, "model messages max_tokens", "output_config thinking inference_geo")
        image, text = user_parts(body["messages"], "content")
        if image:
            source = typed(
                typed(image, "image", "source", "cache_control")["source"],
                "base64",
                "media_type data",
            )
            image = image_bytes(source["media_type"], source["data"])
        return body["model"], typed(text, "text", "text")["text"], image

    def reply(self, text, ending, version):
        if ending == "failed":
            return self.error(529, "Overloaded.")
        stop = {"length": "max_tokens", "refused": "refusal", "blocked": "refusal"}
        thought = {"type": "thinking", "thinking": "Hmm, no.", "signature": "s"}
        return 200, {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": version,
            "content": [thought] + [{"type": "text", "text": text}] * bool(text),
            "stop_reason": stop.get(ending, "end_turn"),
            "usage": {
                "input_tokens": INPUT - CACHED,
                "cache_read_input_tokens": CACHED,
                "output_tokens": OUTPUT + THINKING,
            },
        }

    def error(self, status, message, code=None):
        details = {"error_code": "enforced_spend_limit_reached"} if code == "quota" else None
        error = {"type": "api_error", "message": message, "details": details}
        return status, {"type": "error", "error": error}


class Gemini:
    route, key_header = r"/v1/models/([^/:]+):generateContent", "x-goog-api-key"

    def read(self, body, path):
        keys(body, "contents", "generationConfig")
        keys(body.get("generationConfig", {}), "", "maxOutputTokens thinkingConfig")
        image, text = user_parts(body["contents"], "parts")
        if image:
            blob = keys(keys(image, "inlineData")["inlineData"], "data", "mime_type mimeType")
            image = image_bytes(blob.get("mime_type") or blob.get("mimeType"), blob["data"], b"-_")
        return re.fullmatch(self.route, path)[1], keys(text, "text")["text"], image

    def reply(self, text, ending, version):
        used = {
            "promptTokenCount": INPUT,
            "cachedContentTokenCount": CACHED,
            "candidatesTokenCount": OUTPUT,
            "thoughtsTokenCount": THINKING,
        }
        body = {"modelVersion": version, "usageMetadata": used}
        if ending == "blocked":
            return 200, body | {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        finish = {"length": "MAX_TOKENS", "refused": "SAFETY", "failed": "MALFORMED_RESPONSE"}
        parts = [{"text": "Hmm, no.", "thought": True}] + [{"text": text}] * bool(text)
        content = {"role": "model", "parts": parts}
        return 200, body | {
            "candidates": [{"content": content, "finishReason": finish.get(ending, "STOP")}]
        }

    def error(self, status, message, code=None):
        details = {
            "key": [{"reason": "API_KEY_INVALID"}],
            "quota": [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}],
        }.get(code, [])
        status = 400 if code == "key" else status
        error = {"code": status, "message": message, "status": "ERROR", "details": details}
        return status, {"error": error}


FORMATS = {
    "openai": OpenAI(),
    "anthropic": Anthropic(),
    "gemini": Gemini(),
    "openai-compatible": Compatible(),
}
