"""The `provod` command, which is also `manage.py`."""

import io
import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "provod.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a model may write what the terminal cannot show
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
