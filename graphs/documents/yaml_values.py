"""YAML as JSON values. A few lines of aliases can stand for gigabytes, so it is measured before it is built."""

import json
import re

import yaml

from graphs.engine import limits
from graphs.engine.values import Value, parse_json

_PLAIN_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]{0,30})",
    "float": r"-?[0-9]{1,30}\.[0-9]{1,30}(e[-+][0-9]{1,2})?",
    "merge": r"<<",
}


class BadYaml(Exception):
    """With no `line`, the syntax is right, but it holds something that JSON cannot."""

    def __init__(self, line: int | None = None) -> None:
        self.line = line


class YamlTooLarge(Exception):
    pass


class _Loader(yaml.CSafeLoader):
    """Dates, 012 and 1:30 stay text."""

    yaml_implicit_resolvers = {
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(rf"(?:{form})\Z")) for tag, form in _PLAIN_SCALARS.items()]
    }


def load_yaml(text: str, most_values: int, most_chars: int) -> Value:
    """The limits count each alias as what it stands for. Raises BadYaml or YamlTooLarge."""
    try:
        _measure(text, most_chars // most_values, most_chars)
        return parse_json(json.dumps(yaml.load(text, _Loader)))
    except yaml.MarkedYAMLError as error:
        raise BadYaml(error.problem_mark.line + 1 if error.problem_mark else 1) from None
    except (yaml.YAMLError, TypeError, ValueError, LookupError, AttributeError):  # the last two for a mistagged value
        raise BadYaml from None


def _measure(text: str, value_weight: int, limit: int) -> None:
    """Weights are in characters."""
    weight, weights = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            is_within_itself = any(anchor == event.anchor for anchor, _weight in opened)
            weight += 2 * limit if is_within_itself else weights.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            weights[event.anchor] = max(len(event.value), value_weight)
            weight += weights[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, weight))
            weight += value_weight
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            weights[anchor] = weight - before
        if weight > limit or len(opened) > limits.NESTING:
            raise YamlTooLarge
