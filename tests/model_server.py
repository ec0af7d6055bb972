"""A Chat Completions server on loopback that follows a script."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def cell(code):
    return f"```python\n{code}\n```"


class ModelServer:
    """Each step of `script` is a reply's text, an HTTP status, a whole JSON body, a status with a
    message or a body, or a function from the request to one of those. Once it runs out, every step
    is `otherwise`."""

    def __init__(self):
        self.script, self.requests, self.otherwise = [], [], 400
        self.headers = {"Retry-After-Ms": "1"}
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                outer.requests.append(request)
                step = outer.script.pop(0) if outer.script else outer.otherwise
                status, body = outer.respond(step(request) if callable(step) else step)
                data = json.dumps(body).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                for header in outer.headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # a client that gave up has gone away
        self.server.socket.listen(64)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"

    def respond(self, step):
        if isinstance(step, tuple):
            return step[0], {"error": {"message": step[1]}} if isinstance(step[1], str) else step[1]
        if isinstance(step, int):
            return step, {"error": {"message": "scripted failure for sk-test-secret-key"}}
        return 200, completion(step) if isinstance(step, str) else step

    def told(self, turn):
        """The last message of a request."""
        return self.requests[turn]["messages"][-1]["content"]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def completion(text, finish_reason="stop"):
    message = {"role": "assistant", "content": text}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def typed(**fields):
    return f"```json\n{json.dumps(fields)}\n```"


def items_in(request):
    """The numbered texts of a sub-call, by id."""
    found = re.findall(
        r'(?s)<item id="(\d+)">\n(.*?)\n</item>', "".join(m["content"] for m in request["messages"])
    )
    return {int(number): text for number, text in found}
