import json

import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.credentials.service import HttpService
from graphs.documents.reading import Whole
from graphs.engine.graphfile import BadGraphFile, write
from graphs.importers.reading import read
from tests.importers.dify import answer, code, condition, end, file, if_else, llm, start, template
from tests.importers.dify_rules import RULES
from tests.support.provider import tool_call
from tests.support.running import LOOPBACK, Talk, World

SAY = answer("{{#m.text#}}")
FILES = [("a.png", Whole(picture_type="image/png", picture=b"x")), ("b.txt", Whole("Words"))]
MODEL = {"name": "gpt-4o", "completion_params": {}}


def talk_to(content, world=None):
    imported = read(content)
    assert imported.is_complete, imported.notes()
    return Talk.with_graph(imported.graph, world)


def said(request):
    return [(message["role"], message["content"]) for message in request["messages"]]


def missing(imported):
    return [(note["node"], note["message"]) for note in imported.notes() if note["level"] == "missing"]


@pytest.mark.parametrize("rule", RULES)
async def test_it_ends_as_it_does_in_dify(rule, provider):
    content, expected = RULES[rule]
    talk = talk_to(content)
    assert not talk.plan.problems
    turn = await talk.say("hello there")
    if b"memory" in content or b"conversation_variables: []" not in content:
        turn = await talk.say("and once more")
    assert turn.error is None
    if isinstance(expected, dict):
        assert turn.value == expected
    else:
        assert "".join(turn.answer.split()) == "".join(expected.split())


async def test_a_prompt_has_its_messages_then_the_history_then_the_query(provider):
    memory = {"window": {"enabled": True, "size": 2}, "query_prompt_template": "Q: {{#sys.query#}}"}
    talk = talk_to(file("start>m m>say", m=llm("system: S", "user: U", "assistant: A", memory=memory), say=SAY))
    for message in "abc":
        await talk.say(message)
    assert said(provider.requests[2]) == [
        ("system", "S"),
        ("user", "U"),
        ("assistant", "A"),
        ("user", "b"),
        ("assistant", "echo: Q: b"),
        ("user", "Q: c"),
    ]


@pytest.mark.parametrize(
    ("text", "streams"),
    [
        ("{{#m.text#}}", True),
        ("Look:\n{{#m.text#}}\nBye", True),
        ("**{{#m.text#}}**", False),
        ("```\n{{#m.text#}}\n```", False),
    ],
)
async def test_an_answer_streams_wherever_that_leaves_it_the_same(provider, text, streams):
    turn = await talk_to(file("start>m m>say", m=llm("user: hi"), say=answer(text))).say()
    assert (bool(turn.tokens()), turn.answer.split()) == (streams, text.replace("{{#m.text#}}", "echo: hi").split())


async def test_either_branchs_model_streams_into_one_answer(provider):
    which = if_else(true=[condition("sys.query", "is", "a")])
    nodes = {"which": which, "a": llm("user: A"), "b": llm("user: B"), "say": answer("{{#a.text#}}{{#b.text#}}")}
    talk = talk_to(file("start>which which.true>a which.false>b a>say b>say", **nodes))
    assert ["".join((await talk.say(message)).tokens()) for message in "ab"] == ["echo: A", "echo: B"]
    assert [node.label for node in talk.plan.graph.nodes if node.type == "llm"] == ["gpt-4o"]


@pytest.mark.parametrize("text", ["about bills", "{{#sort.class_name#}}"])
async def test_a_classifier_chooses_a_way(provider, text):
    classes = [{"id": "1", "name": "about bills"}, {"id": "2", "name": "other"}]
    sort = {
        "type": "question-classifier",
        "classes": classes,
        "model": MODEL,
        "query_variable_selector": ["sys", "query"],
    }
    provider.script(json.dumps({"class": "about bills" if "#" in text else "about_bills"}))
    talk = talk_to(file("start>sort sort.1>a sort.2>b", sort=sort, a=answer(text), b=answer("no")))
    assert (await talk.say("My invoice")).answer == "about bills"


async def test_extracted_and_structured_values_are_read_by_name(provider):
    parameters = [{"name": "cities", "type": "array[string]", "description": "Where", "required": True}]
    pick = {"type": "parameter-extractor", "parameters": parameters, "model": MODEL, "query": ["sys", "query"]}
    schema = {"type": "object", "properties": {"tags": {"type": "array", "items": {"type": "string"}}}}
    m = llm("user: {{#pick.cities#}}", structured_output_enabled=True, structured_output={"schema": schema})
    provider.script('{"cities": ["Oslo"]}')
    provider.script('{"tags": ["cold"]}')
    turn = await talk_to(
        file("start>pick pick>m m>say", pick=pick, m=m, say=answer("{{#m.structured_output.tags#}}"))
    ).say()
    assert (said(provider.requests[1])[-1], turn.answer.strip()) == (("user", '["Oslo"]'), "- cold")


async def test_passages_are_a_models_context_and_keep_difys_shape_for_a_template(provider):
    find = {"type": "knowledge-retrieval", "dataset_ids": ["0123456789"], "query_variable_selector": ["start", "q"]}
    m = llm("user: {{#context#}}", context={"enabled": True, "variable_selector": ["find", "result"]})
    passages = [{"text": f"open {hour}", "source": "a.txt", "url": "", "score": 1} for hour in (9, 10)]
    for more in ({}, {"t": template("{{ found[0].title }}", found="find.result")}):
        out = end(reply="m.text", **dict.fromkeys(more, "t.output"))
        edges = "start>find find>m m>out" + " find>t t>out" * len(more)
        content = file(edges, "workflow", start=start(q="text-input"), find=find, m=m, **more, out=out)
        turn = await talk_to(content, World(passages={"Dify 01234567": passages})).say("", variables={"q": "open"})
        assert turn.value == {"reply": "echo: open 9\nopen 10"} | dict.fromkeys(more, "a.txt")


async def test_a_request_is_the_same_and_its_key_comes_from_a_service():
    seen = []

    async def handle(request):
        seen.append((request.path_qs, request.headers["X-Key"], await request.json()))
        return web.json_response({"ok": 1}, status=200 if len(seen) == 1 else 404)

    async with RawTestServer(handle) as server:
        call = {
            "type": "http-request",
            "method": "post",
            "url": f"{server.make_url('/')}{{{{#env.path#}}}}",
            "params": "q:a {{#sys.query#}}",
            "authorization": {
                "type": "api-key",
                "config": {"type": "custom", "header": "X-Key", "api_key": "{{#env.KEY#}}"},
            },
            "body": {"type": "json", "data": [{"type": "text", "value": '{"t": "{{#sys.query#}}", "n": {{#env.n#}}}'}]},
        }
        env = [("path", "string", "v1/x"), ("n", "string", "[1]"), ("KEY", "secret", "theirs")]
        content = file("start>call call>say", env=env, call=call, say=answer("{{#call.status_code#}} {{#call.body#}}"))
        talk = talk_to(
            content, World(services={"127.0.0.1": HttpService(str(server.make_url("/")), "X-Key", "ours", LOOPBACK)})
        )
        assert [(await talk.say('"&')).answer.strip() for _time in range(2)] == ['200 {"ok": 1}', "500"]
    assert seen[0] == ("/v1/x?q=a%20%22%26", "ours", {"t": '"&', "n": [1]})


async def test_a_plain_agent_app_has_its_variables_tools_and_memory(provider):
    config = {
        "model": MODEL,
        "pre_prompt": "Speak {{tongue}}, not {{other}}.",
        "opening_statement": "Hello!",
        "user_input_form": [{"select": {"variable": "tongue", "options": ["Latin"], "default": "Latin"}}],
        "agent_mode": {"tools": [{"provider_type": "builtin", "tool_name": "eval_expression", "enabled": True}]},
    }
    for mode in ("agent-chat", "chat"):
        provider.reset()
        talk = talk_to(yaml.safe_dump({"app": {"mode": mode, "name": "A"}, "model_config": config}).encode())
        if mode == "agent-chat":
            provider.script(tool_call("calculator", {"expression": "6*7"}))
        assert (await talk.say("one")).answer == ("tool said: 42" if mode == "agent-chat" else "echo: one")
        await talk.say("two")
        assert said(provider.requests[-1])[:2] == [("system", "Speak Latin, not {{other}}."), ("user", "one")]
        assert talk.plan.entry.settings["greeting"] == "Hello!"


def test_human_input_asks_and_goes_on_by_its_action():
    ask = {
        "type": "human-input",
        "form_content": "Send {{#sys.query#}}? {{#$output.why#}}",
        "inputs": [{"type": "paragraph", "output_variable_name": "why"}],
        "user_actions": [{"id": "yes", "title": "Send"}, {"id": "no", "title": "Drop"}],
    }
    plan = talk_to(file("start>ask ask.yes>a ask.no>b", ask=ask, a=answer("sent"), b=answer("{{#ask.why#}}"))).plan
    assert [field["name"] for field in plan.nodes["ask"].settings["fields"]] == ["why", "action"]
    assert "ask_switch.case_Drop->answer_2.input" in plan.wires and not plan.problems


async def test_files_are_tested_filtered_and_read():
    is_a_picture = {"key": "type", "comparison_operator": "in", "value": ["image"]}
    has = condition("sys.files", "contains") | {"sub_variable_condition": {"conditions": [is_a_picture]}}
    documents = {"type": "list-operator", "variable": ["sys", "files"]}
    documents["filter_by"] = {"enabled": True, "conditions": [is_a_picture | {"value": ["document"]}]}
    nodes = {"which": if_else(true=[has]), "documents": documents, "say": answer("{{#text.text#}}")}
    nodes["text"] = {"type": "document-extractor", "variable_selector": ["documents", "result"]}
    talk = talk_to(file("start>which which.true>documents documents>text text>say", **nodes))
    files = [await talk.world.files.keep(name, b"x", whole) for name, whole in FILES]
    assert (await talk.say(files=files)).answer.strip() == "- Words"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"type": "tool", "provider_id": "acme", "tool_name": "fly"}, "acme/fly"),
        ({"type": "code", "code_language": "ruby", "code": "def main; end"}, "ruby"),
        ({"type": "teleport", "far": True}, "teleport"),
        ({"type": "llm", "prompt_template": 5}, "“prompt_template” is not a list"),
    ],
)
def test_what_has_no_counterpart_is_marked_and_keeps_its_wires_and_settings(data, reason):
    imported = read(file("start>odd odd>say", odd=data, say=answer("It says {{#odd.text#}}.")))
    plan = Talk.with_graph(imported.graph).plan
    assert [(node, reason in message) for node, message in missing(imported)] == [("odd", True)]
    assert plan.nodes["odd"].settings["original"] == {"title": "Odd", **data}
    assert {"start.output->odd.input", "odd.output->say.input"} <= set(plan.wires)
    assert [(problem.code, problem.node) for problem in plan.problems] == [("not_imported", "odd")]


def test_a_lacking_module_is_missing_only_if_it_is_used():
    def imported(result):
        run = code(result, {})
        return read(file("start>run", run=run | {"code": f"import json, requests\n{run['code']}"}))

    assert imported("{}").is_complete
    assert missing(imported("requests.get()")) == [("run", "The sandbox has no module “requests”.")]


def test_no_secret_gets_into_the_graph_or_the_report():
    secrets = [f"hush{number}hush{number}" for number in range(9)] + ["sk-" + "aB3" * 10]
    call = {
        "type": "http-request",
        "url": f"https://me:{secrets[0]}@example.com/?key={secrets[1]}",
        "headers": f"Authorization:Bearer {secrets[2]}\nX-Api-Key: {secrets[3]}",
        "authorization": {"type": "api-key", "config": {"type": "bearer", "api_key": secrets[4]}},
    }
    plugin = {"type": "tool", "tool_name": "db", "tool_parameters": {"db_password": {"value": secrets[5]}}}
    run = code(f'dict(api_key="{secrets[6]}")', {}) | {"desc": f"Try {secrets[7]}"}
    env = [("a", "secret", secrets[7]), ("SERVICE_TOKEN", "string", secrets[8])]
    imported = read(
        file("start>call call>run run>m", env=env, call=call, plugin=plugin, run=run, m=llm(f"user: {secrets[9]}"))
    )
    assert [secret for secret in secrets if secret in write(imported.graph) + str(imported.notes())] == []
    assert {node for node, _message in missing(imported)} == {"call", "plugin", "run", "llm"}


def test_what_only_looks_like_a_secret_stays():
    text = "token = tokens[0]; password = data['password']; max_token: 100; see the app-configuration-reference-page"
    imported = read(file("start>say", say=answer(text)))
    assert imported.is_complete and text in write(imported.graph)


def test_titles_notes_and_the_arrangement_are_kept():
    document = yaml.safe_load(file("start>low start>top", low=answer("1") | {"desc": "Below"}, top=answer("2")))
    rich = {"root": {"children": [{"type": "paragraph", "children": [{"text": "Mind "}, {"text": "this"}]}]}}
    nodes = document["workflow"]["graph"]["nodes"]
    nodes.append(
        {"id": "n", "type": "custom-note", "data": {"text": json.dumps(rich)}, "position": {"x": 0, "y": -200}}
    )
    nodes[2]["position"] = {"x": 300, "y": 60}
    graph = {node.id: node for node in read(yaml.safe_dump(document).encode()).graph.nodes}
    assert [node.settings["text"] for node in graph.values() if node.type == "note"] == ["Mind this", "Low: Below"]
    assert (graph["top"].label, graph["top"].position[0]) == ("Top", graph["low"].position[0])
    assert graph["top"].position[1] + 100 <= graph["low"].position[1]


KEY = "Zq8xLmN4pR7tVw2y"


@pytest.mark.parametrize(
    ("fields", "secret"),
    [
        ({"params": f"q:1\nkey:{KEY}"}, KEY),
        ({"params": "password:correcthorse"}, "correcthorse"),
        ({"headers": "Authorization:Basic dXNlcjpwYXNz"}, "dXNlcjpwYXNz"),
        ({"headers": "X-Api-Key:nodigitshere"}, "nodigitshere"),
        ({"headers": f"X-Auth:{KEY}"}, KEY),
        ({"headers": f"Cookie:lang=en; sessionid={KEY}"}, KEY),
        ({"desc": '{"password": "Tr0ub#dor&3x"}'}, "dor&3x"),
        ({"desc": f'AMAP_KEY = "{KEY}"'}, KEY),
        ({"desc": f'h["X-Api-Key"] = "{KEY}"'}, KEY),
        ({"desc": f"curl -u admin:{KEY} there"}, KEY),
        ({"type": "tool", "tool_name": "hook", "tool_configurations": {"hook_key": KEY}}, KEY),
        ({"type": "tool", "tool_name": "db", "tool_parameters": {"password": {"value": 31415926}}}, "31415926"),
    ],
)
def test_a_secret_is_found_where_people_put_them(fields, secret):
    call = {"type": "http-request", "url": "https://example.com/"} | fields
    assert secret not in write(read(file("start>call call>say", call=call, say=answer("ok"))).graph)


def test_an_ordinary_word_under_a_doubtful_name_stays_everywhere():
    text = 'category; stop_token = "continue"; max_token = 10000000; app-header-navigation-bar2; /?key=category'
    env = [("SORT_KEY", "string", "category"), ("MAX_TOKEN", "number", 500)]
    imported = read(file("start>say", env=env, say=answer(text + " {{#env.MAX_TOKEN#}}")))
    assert imported.is_complete and "SECRET_REMOVED" not in write(imported.graph)


def test_a_removed_secret_is_a_problem_on_the_canvas_too():
    imported = read(file("start>say", say=answer(f'token = "{KEY}"')))
    assert [problem.code for problem in Talk.with_graph(imported.graph).plan.problems] == ["secret_removed"]


@pytest.mark.parametrize(
    "text", ["{{" + " " * 60_000 + "x", "{% " * 30_000, "app-" * 40_000, "{% set" + " " * 60_000], ids=len
)
def test_a_text_made_to_be_slow_is_read(text):
    assert read(file("start>t t>say", t=template(text), say=answer("{{#t.output#}}"))).builder == "Dify"


def test_a_file_cut_before_its_last_node_is_refused():
    document = yaml.safe_load(file("start>a start>b", a=answer("1"), b=answer("2")))
    del document["workflow"]["graph"]["nodes"][-1]
    with pytest.raises(BadGraphFile, match="cut off"):
        read(yaml.safe_dump(document).encode())


def test_what_the_sandbox_cannot_run_is_missing():
    run = code("{}", {}) | {"code": "def main():\n    yield 1"}
    assert missing(read(file("start>run run>say", run=run, say=answer("ok"))))[0][1].endswith("this: yield.")
