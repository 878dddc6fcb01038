"""An OpenAI-compatible API on loopback that answers as a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """A whole HTTP response."""

    status: int
    body: str = ""
    headers: tuple[tuple[str, str], ...] = ()


def completion(content, finish_reason="stop", prompt_tokens=100):
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 20}
    return Raw(200, json.dumps({"object": "chat.completion", "choices": [choice], "usage": usage}))


def corrections(*rows):
    """Each row is (original, corrected) or (original, corrected, reason)."""
    entries = [dict(zip(("original", "corrected", "reason"), (*row, "理由"), strict=False)) for row in rows]
    return json.dumps({"corrections": entries}, ensure_ascii=False)


def knowing(*rows):
    """An answer that has those of the rows which the prose quotes."""
    return lambda prose: corrections(*(row for row in rows if row[0] in prose))


class MockLlm:
    """Use it in `with`. `answer` takes the prose, and gives the reply's content, a `Raw`, or None to hang up."""

    def __init__(self, answer=lambda prose: corrections()):
        self.answer, self.requests, self.headers = answer, [], []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                mock.requests.append(request)
                mock.headers.append(self.headers)
                found = self.path == "/v1/chat/completions"
                answered = mock.answer(request["messages"][-1]["content"]) if found else Raw(404)
                if answered is None:
                    return
                status, body, headers = answered if isinstance(answered, Raw) else completion(answered)
                self.send_response(status)
                for name, value in (("Content-Length", len(body.encode())), *headers):
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def prose(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
