"""Writes a value as a file of one of the forms."""

import base64
import json

from graphs.engine.file_values import with_names_for_files
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value
from graphs.outputs.markdown import as_markdown
from graphs.outputs.tasks import Style


def write(form: str, value: Value, style: Style, pictures: dict[str, bytes]) -> str:
    """In Base64."""
    return base64.b64encode(_content(form, value, style, pictures)).decode()


def _content(form: str, value: Value, style: Style, pictures: dict[str, bytes]) -> bytes:
    match form:
        case "xlsx":
            from graphs.outputs.xlsx import as_xlsx

            return as_xlsx(value)
        case "csv":
            from graphs.outputs.delimited import as_csv

            return as_csv(value, style.decimal_mark)
        case "docx":
            from graphs.outputs.docx import as_docx

            return as_docx(as_markdown(value, is_literal=True), pictures)
        case "json":
            plain = json_or_text(value) if isinstance(value, str) else with_names_for_files(value)
            return f"{json.dumps(plain, ensure_ascii=False, indent=2)}\n".encode(errors="replace")
    return as_markdown(value).encode(errors="replace")
