"""A scripted stand-in for a model. It speaks OpenAI's Responses API and Gemini's, and keeps what it served."""

import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer

PORT = 8400  # always free, as each use has a network namespace of its own
URL = f"http://127.0.0.1:{PORT}"
KEY = "made-up-key"


@dataclass
class Usage:
    input: int  # with the cached
    cached: int
    output: int  # with the reasoning
    reasoning: int


class StandIn(HTTPServer):
    """`scripts` gives each prompt its replies: a call is `[tool, arguments]`, and the answer is a text."""

    def __init__(self, scripts):
        super().__init__(("127.0.0.1", PORT), Handler)
        self.scripts, self.served, self.refused = scripts, [], []

    def reply(self, request, results):
        prompt = next(prompt for prompt in self.scripts if prompt in request)
        reply = self.scripts[prompt][results]
        n = len(self.served) + 1  # no two replies cost the same, so one that is lost or doubled shows
        usage = Usage(input=1000 + 101 * n, cached=200 + 13 * n, output=50 + 7 * n, reasoning=10 + n)
        self.served.append({"prompt": prompt, "request": request, "reply": reply, **vars(usage)})
        return n, reply, usage


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.refuse("it is no request for a reply")

    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if KEY not in (self.headers["x-goog-api-key"], self.headers.get("Authorization", "").removeprefix("Bearer ")):
            return self.refuse("it lacks the key")
        if self.path == "/v1/responses":
            events = responses(self.server, request)
        elif ":streamGenerateContent" in self.path:
            events = gemini(self.server, request)
        else:
            return self.refuse("it is no request for a reply")
        try:
            body = "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode()
        except (IndexError, RuntimeError):
            return self.refuse("the script has no reply to it")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def refuse(self, why):
        self.server.refused.append(f"{self.command} {self.path}: {why}")
        self.send_error(400, why)

    def log_message(self, *_):
        pass


def responses(model, request):
    asked = json.loads(request)
    results = sum(item.get("type", "").endswith("_call_output") for item in asked["input"])
    n, reply, usage = model.reply(request, results)
    item = {"id": f"item_{n}", "status": "completed"}
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    else:
        item |= {"type": "function_call", "call_id": f"call_{n}", "name": reply[0], "arguments": json.dumps(reply[1])}
    response = {"id": f"resp_{n}", "created_at": 0, "model": asked["model"]}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}}
    if isinstance(reply, str):
        yield {"type": "response.output_text.delta", "item_id": item["id"], "output_index": 0, "delta": reply}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    counts = {
        "input_tokens": usage.input,
        "input_tokens_details": {"cached_tokens": usage.cached},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": usage.reasoning},
        "total_tokens": usage.input + usage.output,
    }
    yield {"type": "response.completed", "response": response | {"usage": counts}}


def gemini(model, request):
    results = sum("functionResponse" in part for said in json.loads(request)["contents"] for part in said["parts"])
    _, reply, usage = model.reply(request, results)
    part = {"text": reply} if isinstance(reply, str) else {"functionCall": {"name": reply[0], "args": reply[1]}}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": usage.input,
            "cachedContentTokenCount": usage.cached,
            "candidatesTokenCount": usage.output - usage.reasoning,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.input + usage.output,
        },
    }
