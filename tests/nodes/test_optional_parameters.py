import json
from urllib.parse import parse_qsl

import pytest

from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import run

AGENT = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions agent.output>out.input"
TYPES = {"name": "string", "email": "string", "age": "integer", "tags": "array", "address": "object"}
PARAMETERS = [{"name": name, "type": kind, "required": False} for name, kind in TYPES.items()]
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture
def call(site, provider):
    async def call(arguments, url="", parameters=PARAMETERS, method="PATCH", **settings):
        provider.script(tool_call("http", arguments))
        tool = node("tool_http", parameters=parameters, method=method, url=site.url + url, **settings)
        turn = await run(AGENT, tool=tool)
        return site.seen[0] if site.seen else turn.error or turn.answer

    return call


@pytest.mark.parametrize(
    "member",
    [
        '"{{ email }}"',
        "{{ email }}",
        "{{- email | tojson -}}",
        '"{{ email | trim | replace(")", "") }}"',
        '"{{ email.lower() }}"',
        "{{ age | int }}",
        '"{{ email or age }}"',
        '"{{ email }}, {{ age }}"',
        "\"{{ tags | join(', ') }}\"",
        '["{{ email }}"]',
        '{"city": "{{ address.city }}"}',
        "\"{{ address['zip code'] }}\"",
        "\"{{ address.get('city') }}\"",
        '{% set kept = email %}"{{ kept }}"',
        '"{{ (email) | lower }}"',
        '"{{ email if email }}"',
        '"{{ email[:50] }}"',
        '"{{ name if age else email }}"',
        '{% set contact = {"email": email} %}{{ contact | tojson }}',
        '{% set contact = {"email": email} %}{{ {"contact": contact} }}',
        '{% set contact = {"email": email} %}"{{ contact.email }}"',
        '{% set contact = {"email": email} %}"{{ contact.email | upper }}"',
        '{% set contact = {"email": email} %}{{ {"mail": contact.email} | tojson }}',
        '{% set contact = {"email": email} %}{% set body = contact %}{{ body | tojson }}',
        '{% set contact = {"email": email} %}{{ [contact] | tojson }}',
        '{% set contact = {"email": email} %}{{ dict(contact, age=age) | tojson }}',
        '{% set c = {"email": email} %}{{ dict(a=age, b=c) | tojson }}',
        '{% set c = {"email": email} %}{{ [[c], dict(a=age), c] | list | tojson }}',
        '{% set c = {"email": email} %}{% with d = c %}{{ d | tojson }}{% endwith %}',
        '{% set c = {"email": email} %}{% set ns = namespace(d=c) %}{{ ns.d | tojson }}',
        '{% set c = {"email": email} %}{% set ns = namespace() %}{% set ns.d = c %}{{ ns.d }}',
        '{% set c = {"email": email} %}{% macro same(d) %}{{ d | tojson }}{% endmacro %}{{ same(c) | safe }}',
        '"{{ email if name else name }}"',
        '"{{ age if age else email if name else name }}"',
        '"{{ (name if age else email) | lower }}"',
        "\"{{ email | lower | default('d') }}\"",
    ],
)
async def test_a_json_member_whose_parameter_is_missing_is_left_out(call, member):
    seen = await call({"name": "Ann", "address": {"street": "A"}}, body=f'{{"x": {member}, "name": "{{{{ name }}}}"}}')
    assert json.loads(seen.body) == {"name": "Ann"}


@pytest.mark.parametrize(
    "body", ['{{ {"name": name, "email": email} | tojson }}', "{{ dict(name=name, email=email | lower) }}"]
)
async def test_so_is_a_member_of_an_object_that_an_expression_builds(call, body):
    assert json.loads((await call({"name": "Ann", "email": None}, body=body)).body) == {"name": "Ann"}


async def test_values_that_are_given_are_sent_though_they_are_empty(call):
    arguments = {"email": "", "age": 0, "tags": [], "address": {"city": None}}
    body = (
        '{"name": "{{ name }}", "email": "{{ email }}", "age": {{ age }}, "tags": {{ tags }}, "address": {{ address }}}'
    )
    assert json.loads((await call(arguments, body=body)).body) == arguments


@pytest.mark.parametrize(
    ("member", "sent"),
    [
        ("{{ age | default(18) }}", 18),
        ("{{ age or 18 }}", 18),
        ("{{ age | default(none) }}", None),
        ('"{{ email | default("") }}"', ""),
        ('"Down. {{ email }}"', "Down. "),
        ('"{{ name }} {{ email }}"', "Ann "),
        ("{{ email is defined }}", False),
        ("{{ email is none }}", True),
        ("{% set email = 'own' %}{{ email }}", "own"),
        ("{}", {}),
        ("\"{{ email if age else '' }}\"", ""),
        ('{% set contact = {"email": email} %}{{ true if contact.email else false }}', False),
        ('{% set contact = {"email": email} %}{% if contact["email"] %}1{% else %}0{% endif %}', 0),
        ('{% set contact = {"email": email, "name": name} %}{{ contact.values() | select | list }}', ["Ann"]),
        ('{% set contact = {"email": email} %}{% set mail = contact.email %}{{ 1 if mail else 0 }}', 0),
        ("\"{{ '' if name else email }}\"", ""),
        ("{{ none if name else email }}", None),
        ('{% set c = {"email": email} %}"{{ [name, c.email] | join(" ") | upper }}"', "ANN "),
        ('{% set c = {"email": email} %}"{{ [name, c.email] | select | join(" ") }}"', "Ann"),
        ('{% set c = {"email": email} %}{% with e = c.email %}{{ 1 if e else 0 }}{% endwith %}', 0),
        (
            '{% set c = {"email": email} %}{% macro f(a, b) %}{{ 1 if b else 0 }}{% endmacro %}"{{ f(1, c.email) }}"',
            "0",
        ),
        ('{% set c = {"email": email, "a": 1} %}{{ c | items | selectattr(1) | list }}', [["a", 1]]),
        ("{{ email == 'a' }}", False),
        (
            '{% set c = {"email": email} %}{{ [c.email == none, c.email != none, c.email in [none]] }}',
            [True, False, True],
        ),
        ('{% set c = {"email": email, "a": 1} %}{{ c.values() | select("ne", none) | list }}', [1]),
        ('{% set c = {"email": email, "a": 1} %}"{% for k, v in c.items() if v != none %}{{ k }}{% endfor %}"', "a"),
        ("\"{{ email or '' }}\"", ""),
        ("{{ name | tojson }}", "Ann"),
        ('["{{ name }}", "{{ email }}", "{{ name }}", {{ age }}]', ["Ann", None, "Ann"]),
    ],
)
async def test_what_the_author_writes_in_its_place_is_sent(call, member, sent):
    seen = await call({"name": "Ann"}, body=f'{{"x": {member}, "y": "{{{{ tags }}}}"}}')
    assert json.loads(seen.body) == {"x": sent}


async def test_query_pairs_form_fields_and_headers_are_left_out(call):
    pairs = "email={{ email }}&name={{ name }}&fixed=&age={{ age }}"
    headers = FORM | {"X-Email": "{{ email }}", "X-Name": "{{ name }}"}
    seen = await call({"name": "A&B"}, f"/p?{pairs}", body=pairs, headers=headers)
    assert (list(seen.url.query.items()), seen.body) == ([("name", "A&B"), ("fixed", "")], "name=A%26B&fixed=")
    assert (seen.headers["X-Name"], "X-Email" in seen.headers) == ("A&B", False)


@pytest.mark.parametrize(
    "pair", ["{{ k }}={{ v }}&", "{% if v %}{{ k }}={{ v or 0 }}&{% endif %}", "{{ k }}={{ v | title }}&"]
)
async def test_a_loop_over_an_object_leaves_a_missing_pair_out(call, pair):
    loop = '{% set c = {"name": name, "email": email} %}{% for k, v in c.items() %}' + pair + "{% endfor %}"
    assert dict((await call({"name": "Ann"}, f"/p?{loop}")).url.query) == {"name": "Ann"}


@pytest.mark.parametrize(
    "pairs",
    [
        "name={{ name | urlencode }}",
        "{{ {'name': name, 'email': email} | urlencode }}",
        "{{ {'name': name, 'email': email} | items | urlencode | replace('%20', '+') }}",
    ],
)
async def test_what_the_author_has_escaped_is_not_escaped_again(call, pairs):
    seen = await call({"name": "A&B я"}, f"/p?{pairs}", body=pairs, headers=FORM)
    assert (dict(seen.url.query), parse_qsl(seen.body, True)) == ({"name": "A&B я"}, [("name", "A&B я")])


@pytest.mark.parametrize(
    ("expression", "read"),
    [
        ("'in:' ~ name | urlencode", "in:a b&c"),
        ("tags | map('urlencode') | join(',')", "a b,é"),
        ("tags[0] | urlencode | replace('%20', '_')", "a_b"),
        ("name | urlencode | replace('%20', '+')", "a b&c"),
        ("(name | urlencode).replace('%20', '+')", "a b&c"),
        ("tags | map('urlencode') | join('+')", "a b é"),
        ("tags[1] | urlencode | lower", "é"),
        ("email ~ ' ' ~ name | urlencode", "a+b%41 a b&c"),
        ("name | urlencode if age else email", "a+b%41"),
        ("{'a': name | urlencode, 'b': email}.b", "a+b%41"),
        ("(name | urlencode)[:5]", "a b"),
        ("name | replace('b', tags[7])", "a &c"),
        ("'a' ~ tags[7] | replace('b', 'c') | upper", "a"),
        ("(name | urlencode)[:1]", "a"),
        ("name | urlencode | safe", "a b&c"),
        ("name | urlencode | urlencode", "a%20b%26c"),
    ],
)
async def test_each_urlencode_escapes_once_and_later_filters_get_its_text(call, expression, read):
    seen = await call({"name": "a b&c", "email": "a+b%41", "tags": ["a b", "é"]}, f"/p?q={{{{ {expression} }}}}")
    assert dict(seen.url.query) == {"q": read}


@pytest.mark.parametrize(
    "encoded",
    [
        "{{- name | urlencode -}}",
        "{% set q = name | urlencode %}{% set r = q | replace('%20', '+') %}{{ r }}",
        "{% set q %}{{ name | urlencode }}{% endset %}{{ q }}",
        "{% set q | urlencode %}{{ name }}{% endset %}{{ q }}",
        "{% for q in [name] | map('urlencode') %}{{ q }}{% endfor %}",
        "{% with b = email, q = name | urlencode %}{{ q }}{% endwith %}",
        "{% macro same(text) %}{{ text }}{% endmacro %}{{ same(name | urlencode) }}",
        "{% filter urlencode %}{{ name }}{% endfilter %}",
        "{% macro q(text) %}{{ text | urlencode }}{% endmacro %}{{ q(name) }}",
    ],
)
async def test_only_what_went_through_urlencode_counts_as_encoded(call, encoded):
    arguments = {"name": "a b+c", "email": "/wiki/a%20b%2Bc+"}
    seen = await call(arguments, f"/p?name={encoded}&email={{{{ email }}}}")
    assert dict(seen.url.query) == arguments


@pytest.mark.parametrize(
    "body",
    [
        '{# A note #}{% set mail = email %}\n{"name": "{{ name }}", "email": "{{ mail }}"}',
        '{% set c = {"name": name, "email": email} %}{{ c | tojson }}',
        '{% set c = {"email": email} %}{% set ns = namespace(a=c.email) %}{% set ns.a = name %}{"name": "{{ ns.a }}"}',
    ],
)
async def test_a_body_is_json_though_it_first_gives_names(call, body):
    seen = await call({"name": 'A"n'}, body=body)
    assert (seen.headers["Content-Type"], json.loads(seen.body)) == ("application/json", {"name": 'A"n'})


async def test_so_is_a_list(call):
    seen = await call({"name": 'A"n'}, body='{# Rows #}\n[{"name": "{{ name }}", "email": "{{ email }}"}]\n')
    assert (seen.headers["Content-Type"], json.loads(seen.body)) == ("application/json", [{"name": 'A"n'}])


async def test_no_internal_mark_is_sent_after_a_filter_over_a_block(call):
    assert "a filter cannot change" in await call({"name": "a"}, "/p?q={% filter upper %}{{ name }}{% endfilter %}")


async def test_text_in_brackets_after_a_comment_stays_text(call):
    assert (await call({"name": "Ann"}, body="{# An alert #}[{{ name }}] Down [p1]")).body == "[Ann] Down [p1]"


async def test_a_body_that_tojson_makes_is_json_under_any_type(call):
    seen = await call({"name": "A B"}, body='{{ {"name": name, "email": email} | tojson }}', headers=FORM)
    assert (seen.headers["Content-Type"], seen.body) == (FORM["Content-Type"], '{"name": "A B"}')


async def test_nothing_is_deleted_at_a_path_that_lacks_a_parameter(call):
    assert "Nothing was deleted" in await call({}, "/users/{{ email }}", method="DELETE")
    assert (await call({"name": "a"}, "/users/{{ name }}?e={{ email }}", method="DELETE")).url.path_qs == "/users/a"


async def test_a_value_that_the_author_has_escaped_stays_within_its_part_of_the_path(call):
    assert (await call({"name": "../a b"}, "/p/{{ name | urlencode }}")).url.raw_path == "/p/..%2Fa%20b"


@pytest.mark.parametrize(
    "url",
    [
        "{{ 'SITE/?name=' ~ name | urlencode }}",
        "{% set url %}SITE/?name={{ name | urlencode }}{% endset %}{{ url }}",
        "{% macro url(text) %}SITE/?name={{ text | urlencode }}{% endmacro %}{{ url(name) }}",
    ],
)
async def test_an_address_that_a_template_builds_whole_keeps_the_authors_escaping(site, provider, url):
    provider.script(tool_call("http", {"name": "A&B"}))
    await run(AGENT, tool=node("tool_http", parameters=PARAMETERS, url=url.replace("SITE", site.url)))
    assert dict(site.seen[0].url.query) == {"name": "A&B"}


async def test_json_in_a_query_stays_json(call):
    url = '/?tags={{ tags | tojson }}&filter={{ {"email": email, "name": name} | tojson }}'
    name = "C++ %41 #1&admin=1"
    seen = await call({"name": name, "tags": ["a", "b"]}, url, body=url[2:], headers=FORM)
    for pairs in (seen.url.query.items(), parse_qsl(seen.body)):
        assert {key: json.loads(text) for key, text in pairs} == {"tags": ["a", "b"], "filter": {"name": name}}


async def test_a_parameter_may_have_the_name_of_a_filter(call):
    parameters = [*PARAMETERS, {"name": "title", "required": False}]
    seen = await call({"name": "ann"}, "", parameters, body='{"x": "{{ name | title | default(\'x\') }}"}')
    assert json.loads(seen.body) == {"x": "Ann"}


async def test_with_nothing_given_there_is_no_query_and_no_body(call):
    seen = await call({}, "/p/{{ name }}?email={{ email }}", body="{{ address }}")
    assert (str(seen.url), seen.body) == ("/p/", "")


@pytest.mark.parametrize("tags", [["a b", "я"], '["a b", "я"]'])
async def test_a_list_is_a_list_in_json_and_repeated_pairs_in_a_query(call, provider, tags):
    seen = await call({"tags": tags}, "/?tag={{ tags }}", body='{"tags": {{ tags }}}', headers={"X-Tags": "{{ tags }}"})
    assert (seen.url.query.getall("tag"), json.loads(seen.body)) == (["a b", "я"], {"tags": ["a b", "я"]})
    assert seen.headers["X-Tags"] == "a b,я"
    offered = provider.requests[0]["tools"][0]["function"]["parameters"]["properties"]["tags"]
    assert (offered["type"], offered["items"]) == ("array", {"type": "string"})


@pytest.mark.parametrize(
    ("arguments", "body", "told"),
    [
        ({"id": None}, "", "These arguments are missing: id."),
        ({"id": "7", "tags": "a"}, "", "The argument tags must be a list."),
        ({"id": "7"}, '{"email": "{{ email }}",}', "The body is not valid JSON"),
    ],
)
async def test_a_call_that_would_go_wrong_is_not_sent(call, arguments, body, told):
    assert told in await call(arguments, "/users/{{ id }}", [*PARAMETERS, {"name": "id"}], body=body)
