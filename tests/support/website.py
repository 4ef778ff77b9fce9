"""A web site on this machine, whose pages a test sets and changes."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    body: bytes = b""
    content_type: str = "text/html"
    status: int = 200
    location: str = ""


def page(text, *links, title="", head=""):
    anchors = "".join(f'<a href="{link}"></a>' for link in links)
    return Reply(f"<html><head><title>{title}</title>{head}</head><body><p>{text}</p>{anchors}</body></html>".encode())


def redirect(location):
    return Reply(status=302, location=location)


def plain(text):
    return Reply(text.encode(), "text/plain")


class Website(ThreadingHTTPServer):
    def __init__(self, host="127.0.0.1"):
        super().__init__((host, 0), _Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.pages = {}  # a Reply by its path and query
        self.otherwise = Reply(status=404)
        self.seen, self.times = [], []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def sitemap(self, *paths, of="url"):
        root = {"url": "urlset", "sitemap": "sitemapindex"}[of]
        entries = "".join(f"<{of}><loc> {self.url * path.startswith('/')}{path} </loc></{of}>" for path in paths)
        xml = f'\n<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
        return Reply(xml.encode(), "application/xml")

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        self.server.times.append(time.monotonic())
        reply = self.server.pages.get(self.path, self.server.otherwise)
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(reply.body)))
        if reply.location:
            self.send_header("Location", reply.location)
        self.end_headers()
        self.wfile.write(reply.body)

    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.do_GET()

    def log_message(self, *arguments):
        pass
