"""Restricts passages to the codes that a question names, so that a model cannot answer about a similar code."""

from graphs.documents.chunks import parts_of
from graphs.retrieval.codes import ExactCode


def without_other_rows(passage: str, codes: list[ExactCode]) -> str:
    """Leaves out each table row that is about other codes of the same series. Empty, if only titles would be left."""
    kept, was_cut, has_content = [], False, False
    for kind, part in parts_of(passage, longest_heading=len(passage)):
        if kind == "table":
            header, rule, *rows = part.split("\n")
            wanted = [row for row in rows if not _is_about_others(row, codes)]
            was_cut |= len(wanted) < len(rows)
            if rows and not wanted:
                continue
            part = "\n".join((header, rule, *wanted))
        has_content |= kind != "heading"
        kept.append(part)
    if not was_cut:
        return passage
    return "\n\n".join(kept) if has_content else ""


def _is_about_others(row: str, codes: list[ExactCode]) -> bool:
    first_cell = row.split(" | ")[0]
    has_series = any(code.series_in(first_cell if code.may_be_a_grade else row) for code in codes)
    return has_series and not any(code.has_a_variant_in(row) for code in codes)
