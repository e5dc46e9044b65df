"""A server on loopback that speaks like OpenAI's, and answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, reason="stop", refusal=None, tokens=100):
    content = content if isinstance(content, str | list | None) else json.dumps(content)
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "total_tokens": tokens + 10}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": reason}], "usage": usage}


@contextmanager
def serve(answer, refuse=lambda body: None):
    """`answer` takes a document's text, and gives a status and a body. Yields the address and the requests so far.

    `refuse` takes a request's body, and gives a complaint about its form, if there is one.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            text = json.loads(body["messages"][-1]["content"].splitlines()[-1])["document"]
            requests.append({"text": text, "body": body, "key": self.headers["Authorization"], "path": self.path})
            requests[-1]["headers"] = str(self.headers)
            status, reply = (400, {"error": complaint}) if (complaint := refuse(body)) else answer(text)
            data = json.dumps(reply).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                headers = {"Content-Type": "application/json", "Retry-After-Ms": 5, "Location": "/elsewhere"}
                for name, value in (headers | {"Content-Length": len(data)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
