import json
import random

import pytest
import yaml

from graphs.engine.phrases import Failure
from graphs.importers.reading import read
from tests.importers import dify, langflow
from tests.importers.dify_rules import RULES

DIFY = dify.file("start>say", say=dify.answer("Привет,\nмир"))
LANGFLOW = langflow.file("p.prompt>out.input_value", p=langflow.component("Prompt", template="Привет"))
BOMB = "app:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize("content", [DIFY, LANGFLOW])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mark_and_windows_line_ends_make_no_difference(content, encoding):
    assert read(content.decode().replace("\n", "\r\n").encode(encoding)).graph == read(content).graph


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (BOMB, "YAML bomb"),
        ("app: &a [*a]", "YAML bomb"),
        ("app: " + "[" * 100 + "]" * 100, "YAML bomb"),
        ("app: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("app:\n  name: 'cut", "cut off: see line 2"),
        (DIFY.decode().partition("    nodes:")[0], "Dify is damaged or cut off"),
        (LANGFLOW.decode()[:200], "not valid JSON, or it is cut off"),
        (f"[{LANGFLOW.decode()}]", "one at a time"),
        ('{"nodes": [], "connections": {}}', "n8n"),
        ('{"nodes": [{"data": {"inputAnchors": []}}], "edges": []}', "Flowise"),
        (json.dumps({"app": {}, "workflow": {"graph": {"nodes": [{}] * 1001}}}), "at most 1000 nodes"),
        ("version: 3\nservices: {}", "not a Dify export"),
    ],
    ids=lambda value: value[:24],
)
def test_a_file_that_cannot_be_read_is_named(content, named):
    with pytest.raises(Failure, match=named):
        read(content.encode())


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def test_a_damaged_value_gives_a_graph_or_a_sentence():
    choose, opened = random.Random(1).choice, 0
    files = [LANGFLOW, *(content for content, _ending in RULES.values())]
    for _time in range(150):
        document = yaml.load(choose(files), yaml.CSafeLoader)
        holder, key = choose(list(places_in(document)))
        holder[key] = choose([None, "", "start", -1, True, [], [[]], ["a"], {"a": 1}, "{{#a.b#}}"])
        try:
            opened += bool(read(json.dumps(document).encode()).graph.nodes)
        except Failure as failure:
            assert "damaged" in str(failure)
    assert opened > 50  # so the converters were reached
