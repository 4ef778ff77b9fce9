"""Where the arguments of a call go in its request."""

from typing import NamedTuple

from graphs.web.openapi.references import Part

BODY, FIELD = "body", "field"  # the places of arguments that are the whole body, or one of its properties
JSON, FORM, MULTIPART, TEXT, FILE = "json", "form", "multipart", "text", "file"
ALLOW_SLASHES = ("allowReserved", "x-multi-segment", "x-ms-skip-url-encoding")


class Argument(NamedTuple):
    place: str  # path, query, header, BODY or FIELD
    name: str  # in the request
    schema: Part
    is_required: bool
    declared: Part  # the parameter, or the field's encoding: it has the style
    takes_files: bool = False

    @property
    def keeps_slashes(self) -> bool:
        return "+" in self.name or any(self.declared.get(key) is True for key in ALLOW_SLASHES)

    @property
    def has_default(self) -> bool:
        """A required parameter, such as an API's version, is sent with its default if a call leaves it out."""
        return self.place in ("query", "header") and self.schema.get("default") is not None


class Body(NamedTuple):
    kind: str
    media_type: str
    schema: Part
    encodings: Part
    is_required: bool

    @property
    def is_a_merge_patch(self) -> bool:
        """There null removes a property, whatever its schema says."""
        return "merge-patch" in self.media_type
