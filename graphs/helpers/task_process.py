"""The helper process of a `Task`: it reads a call from standard input, and prints its outcome as JSON."""

import gc
import json
import logging
import os
import pickle
import pkgutil
import sys

from graphs.engine.phrases import Failure, Phrase
from graphs.helpers.limits import memory_limit, time_limit


def phrase_as_json(phrase: Phrase) -> dict[str, object]:
    """It is translated where it is shown."""
    return {"phrase": phrase.template, "fields": phrase.fields}


def main(function: str, seconds: str, megabytes: str) -> None:
    logging.disable()
    gc.disable()  # the process ends with its one call, and a table is a great many objects that all stay alive
    with memory_limit(int(megabytes)):
        work, arguments = pkgutil.resolve_name(function), pickle.load(sys.stdin.buffer)
        try:
            with time_limit(float(seconds)):
                outcome = {"result": work(*arguments)}
        except Failure as failure:
            outcome = {"failure": failure.sentence}
        sys.stdout.write(json.dumps(outcome, default=phrase_as_json))
    sys.stdout.flush()
    os._exit(0)  # freeing a table's objects one by one would take a tenth of the time


if __name__ == "__main__":
    main(*sys.argv[1:])
