"""Serves the built-in embeddings or reranker on loopback, in the form that remote providers use."""

import json
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from graphs.providers.builtin import EMBEDDING_MODEL, MULTILINGUAL_MODEL
from graphs.providers.builtin.downloads import Downloader
from graphs.providers.builtin.encoder import Encoder

# Longer texts are cut.
MAX_TOKENS = {"embedding": 256, "rerank": 512}
# Texts up to this long are computed exactly, since an embedding must be within a cosine of 0.999 of those in storage.
# The multilingual model's rounding errors cancel out over a passage, but not over a few words. The English one's stay.
EXACT_TOKENS = {MULTILINGUAL_MODEL: 32, EMBEDDING_MODEL: MAX_TOKENS["embedding"]}


def serve(kind: str, model: str, downloader: Downloader, key: str) -> None:
    encoder = Encoder(model, downloader, MAX_TOKENS[kind], EXACT_TOKENS.get(model, 0))

    def answer(body: dict[str, Any]) -> dict[str, Any]:
        if kind == "embedding":
            return {"data": [{"embedding": vector} for vector in encoder.embed(body["input"])]}
        return {"results": [{"relevance_score": score} for score in encoder.score(body["query"], body["documents"])]}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if not secrets.compare_digest(self.headers.get("Authorization", ""), f"Bearer {key}"):
                return self.send_error(401)
            reply = json.dumps(answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)
            return None

        def log_message(self, *args: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    downloader.report("ready", url=f"http://127.0.0.1:{server.server_port}/v1")
    server.serve_forever()
