"""The child process of one built-in model: `python -m graphs.providers.builtin.child KIND MODEL`."""

import json
import os
import sys
import threading
from typing import Any

from graphs.providers.builtin.downloads import Downloader, ModelFault


def main(kind: str, model: str) -> None:
    # Libraries print to standard output, which must carry reports alone.
    reports = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)

    def report(state: str, **fields: Any) -> None:
        print(json.dumps({"state": state, **fields}), file=reports)

    def exit_with_parent() -> None:
        sys.stdin.read()
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    downloader, key = Downloader(report), os.environ["PROVOD_MODEL_KEY"]
    try:
        if kind == "chat":
            from graphs.providers.builtin import llama

            llama.serve(model, downloader, key)
        else:
            from graphs.providers.builtin import encoder_server

            encoder_server.serve(kind, model, downloader, key)
    except ModelFault as fault:
        report("failed", cause=fault.cause, detail=fault.detail)
    except Exception as error:
        report("failed", cause="crash", detail=str(error)[:200])
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
