"""What holds for code in either language."""

from graphs.engine.phrases import _

SECONDS = 5
MEGABYTES = 128
PROCESSES = 8
PRINTED_CHARS = 10_000

CALL_MAIN = _(
    "The code defines main but never calls it. Its last expression is the output, so end with a call of main."
)
