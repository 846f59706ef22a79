"""One loopback server that answers as each provider's own API does."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

KEY = "right-key-0123456789"
SPEECH, ANSWER = "Trams it is.", '{"score": 2}'
BOTH = {"model", "temperature", "top_p", "tools", "stream"}
TAKEN = {
    "anthropic": BOTH
    | {"max_tokens", "stop_sequences", "messages", "system", "top_k", "thinking", "output_config"},
    "responses": BOTH | {"input", "max_output_tokens", "text", "reasoning", "prompt_cache_options"},
}


def chat(body):
    message = {"role": "assistant", "content": ANSWER if "response_format" in body else SPEECH}
    usage = {"prompt_tokens": 30, "completion_tokens": 5, "total_tokens": 35}
    return {
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": usage,
    }


def responses(body):
    text = {"type": "output_text", "text": ANSWER if "text" in body else SPEECH, "annotations": []}
    thought = {"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": "Hide it."}]}
    message = {"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": [text]}
    usage = {"input_tokens": 30, "output_tokens": 5, "total_tokens": 35}
    return {
        "id": "resp",
        "object": "response",
        "status": "completed",
        "output": [thought, message],
        "usage": usage,
    }


def anthropic(body):
    text = ANSWER if "format" in body.get("output_config", {}) else SPEECH
    content = [{"type": "thinking", "thinking": "Hide it.", "signature": "s"}, {"type": "text", "text": text}]
    usage = {
        "input_tokens": 10,
        "cache_read_input_tokens": 12,
        "cache_creation_input_tokens": 8,
        "output_tokens": 5,
    }
    usage["cache_creation"] = {"ephemeral_5m_input_tokens": 8, "ephemeral_1h_input_tokens": 0}
    head = {"id": "msg", "type": "message", "role": "assistant", "model": body["model"]}
    return head | {"content": content, "stop_reason": "end_turn", "usage": usage}


def gemini(body):
    text = ANSWER if "responseJsonSchema" in body["generationConfig"] else SPEECH
    content = {"role": "model", "parts": [{"text": "Hide it.", "thought": True}, {"text": text}]}
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 5, "totalTokenCount": 35}
    return {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}


def ollama(body):
    message = {
        "role": "assistant",
        "content": ANSWER if body.get("format") else SPEECH,
        "thinking": "Hide it.",
    }
    counts = {"prompt_eval_count": 30, "eval_count": 5}
    return {"model": body["model"], "message": message, "done": True, "done_reason": "stop", **counts}


OPENAI_401 = 401, {"error": {"message": "Incorrect API key provided.", "code": "invalid_api_key"}}
# By a part of the path: the answer, the headers that may hold the key, and the refusal of a wrong one.
APIS = {
    "/openai/deployments/": (chat, "api-key", (401, {"error": {"code": "401", "message": "Access denied."}})),
    "/chat/completions": (chat, "authorization", OPENAI_401),
    "/responses": (responses, "authorization", OPENAI_401),
    "/v1/messages": (
        anthropic,
        "x-api-key authorization",
        (401, {"type": "error", "error": {"message": "invalid x-api-key"}}),
    ),
    ":generateContent": (
        gemini,
        "x-goog-api-key",
        (400, {"error": {"code": 400, "message": "API key not valid.", "status": "INVALID_ARGUMENT"}}),
    ),
    "/api/chat": (ollama, "authorization", (401, {"error": "unauthorized"})),
}


@contextmanager
def serving():
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, {"version": "0.24.0"})

        def do_CONNECT(self):
            seen.append(SimpleNamespace(path=self.path, headers=str(self.headers)))
            self.answer(502, {})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append(SimpleNamespace(path=self.path, body=body))
            reply, header, refusal = next(api for part, api in APIS.items() if part in self.path)
            if KEY not in (self.headers.get(each, "").removeprefix("Bearer ") for each in header.split()):
                self.answer(*refusal)
            elif unknown := body.keys() - TAKEN.get(reply.__name__, body.keys()):
                self.answer(400, {"error": {"message": f"Unknown parameter: '{min(unknown)}'."}})
            else:
                self.answer(200, reply(body))

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data := json.dumps(body).encode())))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", seen=seen, key=KEY)
        finally:
            server.shutdown()
