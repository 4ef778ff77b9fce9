"""YAML as JSON values. A few lines of aliases can stand for gigabytes, so it is measured before it is built."""

import json
import re

import yaml

from graphs.engine import limits
from graphs.engine.graphfile import BadGraphFile
from graphs.engine.phrases import _
from graphs.engine.values import Value, parse_json

VALUES = 300_000
_VALUE_WEIGHT = limits.FILE_BYTES // VALUES  # in characters

_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]{0,30})",
    "float": r"-?[0-9]{1,30}\.[0-9]{1,30}(e[-+][0-9]{1,2})?",
    "merge": r"<<",
}


class _Loader(yaml.CSafeLoader):
    """Dates, 012 and 1:30 stay text."""

    yaml_implicit_resolvers = {
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(rf"(?:{form})\Z")) for tag, form in _PLAIN_SCALARS.items()]
    }


def parse_yaml(text: str) -> Value:
    """Raises BadGraphFile."""
    try:
        _measure(text)
        return parse_json(json.dumps(yaml.load(text, _Loader)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadGraphFile(_("The file is not valid YAML, or it is cut off: see line %(line)s.", line=line)) from None
    except (yaml.YAMLError, TypeError, ValueError, LookupError, AttributeError):  # the last two for a mistagged value
        raise BadGraphFile(_("The file holds YAML that no export of Dify has.")) from None


def _measure(text: str) -> None:
    weight, weights = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            is_within_itself = any(anchor == event.anchor for anchor, _weight in opened)
            weight += 2 * limits.FILE_BYTES if is_within_itself else weights.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            weights[event.anchor] = max(len(event.value), _VALUE_WEIGHT)
            weight += weights[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, weight))
            weight += _VALUE_WEIGHT
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            weights[anchor] = weight - before
        if weight > limits.FILE_BYTES or len(opened) > limits.NESTING:
            raise BadGraphFile(_("This YAML file expands to far more data than any flow holds, like a YAML bomb."))
