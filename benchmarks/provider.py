"""The model behind every measurement: `python -m benchmarks.provider PORT`.

The message "100 20" asks for 100 tokens, 20 ms apart. Each token is the time at which it was written.
"""

import asyncio
import json
import re
import sys
import time

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
CHUNK = 'data: {"id":"c","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,%s}]}\n\n'


def framed(text: str) -> bytes:
    return b"%x\r\n%s\r\n" % (len(text), text.encode())


def embedded(texts: list[str]) -> bytes:
    vectors = [{"index": index, "embedding": [1, len(text)]} for index, text in enumerate(texts)]
    return HEAD.replace(b"text/event-stream", b"application/json") + framed(json.dumps({"data": vectors})) + framed("")


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith((b"POST /v1/chat/completions", b"POST /v1/embeddings")):
                return writer.close()
            length = re.search(rb"(?i)content-length: *(\d+)", head)
            request = json.loads(await reader.readexactly(int(length[1])))
            if "input" in request:
                writer.write(embedded(request["input"]))
                continue
            count, gap = map(int, request["messages"][-1]["content"].split()[:2])
            writer.write(HEAD + framed(CHUNK % '"delta":{"role":"assistant","content":""}'))
            for _token in range(count):
                if writer.is_closing():
                    return None
                writer.write(framed(CHUNK % f'"delta":{{"content":"w{time.monotonic_ns() // 1000} "}}'))
                await (asyncio.sleep(gap / 1000) if gap else writer.drain())
            writer.write(framed(CHUNK % '"delta":{},"finish_reason":"stop"' + "data: [DONE]\n\n") + framed(""))
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main(port: int) -> None:
    await (await asyncio.start_server(answer, "127.0.0.1", port, backlog=2048)).serve_forever()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
