"""Flows that show Dify's rules, each with how its last turn ends in Dify's own engine, graphon 0.8.

A chat is sent "hello there" and then, if it has variables or a memory, "and once more".
"""

from tests.importers.dify import (
    aggregator,
    answer,
    assigner,
    code,
    condition,
    end,
    file,
    if_else,
    inside,
    iteration,
    llm,
    loop,
    template,
)

VALUES = code(
    '{"texts": ["a", "б"], "none": [], "rows": [{"k": 1}], "one": {"k": [1]}, "yes": True, "zero": 0, "null": None}',
    {
        "texts": "array[string]",
        "none": "array[string]",
        "rows": "array[object]",
        "one": "object",
        "yes": "boolean",
        "zero": "number",
        "null": "string",
    },
)
EACH_VALUE = "|".join(f"{{{{#v.{name}#}}}}" for name in VALUES["outputs"])
NUMBERS = code('{"all": [2, 0, 1]}', {"all": "array[number]"})
SIX_OVER = code('{"n": 6 // item}', {"n": "number"}, item="each.item")
GREETED = [condition("sys.query", "start with", "hello")]


def _or_failing(edges, text, **nodes):
    """The node `it` has a fail branch."""
    nodes["it"] |= {"error_strategy": "fail-branch"}
    return file(f"{edges} it>good it.fail-branch>bad", **nodes, good=answer(text), bad=answer("fails"))


def _declared(result, kind):
    return _or_failing("start>it", "gives {{#it.n#}}", it=code(result, {"n": kind}))


def _item_of(items, serial):
    it = {"type": "list-operator", "variable": ["v", "all"], "extract_by": {"enabled": True, "serial": serial}}
    it |= {name: {"enabled": False} for name in ("filter_by", "order_by", "limit")}
    listed = code(f'{{"all": {items}}}', {"all": "array[string]"})
    return _or_failing("start>v v>it", "[{{#it.first_record#}}]", v=listed, it=it)


def _tested(*tests):
    """Says 1 or 0 for each."""
    nodes, edges, before = {}, [], ["v"]
    for number, test in enumerate(tests):
        key = f"t{number}"
        nodes |= {key: if_else(true=[condition(*test)]), f"{key}y": answer("1"), f"{key}n": answer("0")}
        edges += [f"{source}>{key}" for source in before] + [f"{key}.true>{key}y {key}.false>{key}n"]
        before = [f"{key}y", f"{key}n"]
    return file(" ".join(["start>v", *edges]), v=VALUES, **nodes)


def _iterated(body, result, **modes):
    each = iteration("n.all", result, "each_start", **modes)
    steps = inside("each", "iteration", body=body)
    return file(
        "start>n n>each each_start>body each>out", "workflow", n=NUMBERS, each=each, **steps, out=end(r="each.output")
    )


def _counted(count, breaks, edges="", **more):
    body = inside(
        "again",
        "loop",
        add=assigner(("again.n", "+=", 1), ("again.seen", "append", ["again", "n"])),
        twice=code('{"n": n * 2}', {"n": "number"}, n="again.n"),
        **more,
    )
    again = loop(count, breaks, "again_start", n=("number", 0), seen=("array[number]", "[]"))
    wires = f"start>again again_start>add add>twice again>out {edges}"
    return file(wires, "workflow", again=again, **body, out=end(n="again.n", seen="again.seen"))


def _listed(**steps):
    off = {name: {"enabled": False} for name in ("filter_by", "order_by", "limit")}
    words = code('{"all": ["pear", "fig", "peach", "plum"]}', {"all": "array[string]"})
    picked = (
        {"type": "list-operator", "variable": ["w", "all"]} | off | {k: v | {"enabled": True} for k, v in steps.items()}
    )
    out = end(all="picked.result", first="picked.first_record", last="picked.last_record")
    return file("start>w w>picked picked>out", "workflow", w=words, picked=picked, out=out)


RULES = {
    "values in an answer": (
        file("start>v v>say", v=VALUES, say=answer(EACH_VALUE)),
        """- a - б | | - {'k': 1} | { "k": [ 1 ] } | True | 0 |""",
    ),
    "values in a prompt": (
        file("start>v v>m m>say", v=VALUES, m=llm(f"user: {EACH_VALUE} {{{{ x }}}} {{%"), say=answer("{{#m.text#}}")),
        """echo: ["a", "б"]||[{'k': 1}]|{"k": [1]}|True|0| {{ x }} {%""",
    ),
    "values in a template": (
        file(
            "start>v v>t t>say",
            v=VALUES,
            t=template(
                "{{ a }} {{ o.k }} {{ n }} {{ o.lacks }}{% for message in a %}{{ message }}{{ q }}{% endfor %}\n",
                a="v.texts",
                o="v.one",
                n="v.yes",
                q="sys.query",
            ),
            say=answer("{{#t.output#}}"),
        ),
        "['a', 'б'] [1] True ahello thereбhello there",
    ),
    "a skipped node": (
        file(
            "start>which which.true>a which.false>b a>t b>t t>first first>say",
            which=if_else(true=GREETED),
            a=template(""),
            b=template("B"),
            t=template("{{ x }}", x="b.output"),
            first=aggregator("b.output", "a.output", "sys.query"),
            say=answer("{{#t.output#}} [{{#first.output#}}]"),
        ),
        "None []",
    ),
    "the first true case": (
        file(
            "start>which which.one>a which.two>b which.false>c a>out b>out c>out",
            "workflow",
            which=if_else(
                "or",
                one=[condition("env.n", ">", "5"), condition("env.n", "=", "2")],
                two=[condition("env.n", "≥", "1")],
            ),
            env=[("n", "number", 2)],
            **{key: template(key) for key in "abc"},
            out=end(a="a.output", b="b.output"),
        ),
        {"a": "a", "b": None},
    ),
    "conditions": (
        _tested(
            ("sys.query", "contains", "Hello"),
            ("v.zero", "empty"),
            ("v.null", "is not", "x"),
            ("v.null", "not contains", "x"),
            ("v.texts", "contains", "б"),
            ("v.texts", "all of", ["a", "c"]),
            ("sys.query", "in", ["hello there"]),
            ("sys.query", "end with", "{{#sys.query#}}"),
            ("v.yes", "is", "true"),
            ("v.zero", "≠", "0"),
            ("v.zero", "<", "0.5"),
            ("v.null", "null"),
        ),
        "0 1 0 1 1 0 1 1 1 0 1 1",
    ),
    "a join waits for both ways": (
        file(
            "start>a start>b b>c a>say c>say",
            a=template("A"),
            b=template("B"),
            c=template("C{{ b }}", b="b.output"),
            say=answer("{{#a.output#}}{{#c.output#}}"),
        ),
        "ACB",
    ),
    "answers in order": (
        file(
            "start>m m>first first>second second>n n>third",
            m=llm("user: M"),
            first=answer("1"),
            second=answer("{{#m.text#}}"),
            n=llm("system: S", "user: N"),
            third=answer("Then:\n{{#n.text#}}\nEnd"),
        ),
        "1 echo: M Then: echo: N End",
    ),
    "conversation variables": (
        file(
            "start>keep keep>say",
            conversation=[("said", "array[string]", ["x", "y"]), ("n", "number", 1), ("last", "string", "-")],
            keep=assigner(
                ("conversation.said", "append", ["sys", "query"]),
                ("conversation.said", "remove-first", None),
                ("conversation.n", "*=", 3),
                ("conversation.last", "clear", None),
            ),
            say=answer("{{#conversation.said#}}\n{{#conversation.n#}}{{#conversation.last#}} {{#sys.dialogue_count#}}"),
        ),
        "- hello there - and once more 9 2",
    ),
    "an iteration stores null": (
        _iterated(SIX_OVER, "body.n", error_handle_mode="continue-on-error"),
        {"r": [3, None, 6]},
    ),
    "an iteration leaves out": (
        _iterated(SIX_OVER, "body.n", error_handle_mode="remove-abnormal-output", is_parallel=True),
        {"r": [3, 6]},
    ),
    "an iteration flattens": (
        _iterated(code('{"n": [i] * n}', {"n": "array[number]"}, n="each.item", i="each.index"), "body.n"),
        {"r": [0, 0, 2]},
    ),
    "an iteration keeps lists": (
        _iterated(code('{"n": [n]}', {"n": "array[number]"}, n="each.item"), "body.n", flatten_output=False),
        {"r": [[2], [0], [1]]},
    ),
    "a loop ends at its count": (_counted(2, []), {"n": 2, "seen": [1, 2]}),
    "a loop breaks on a variable": (_counted(9, [condition("again.n", "≥", "3")]), {"n": 3, "seen": [1, 2, 3]}),
    "a loop breaks before it begins": (_counted(9, [condition("again.n", "=", "0")]), {"n": 0, "seen": []}),
    "a loop breaks on its body": (_counted(9, [condition("twice.n", ">", "3")]), {"n": 2, "seen": [1, 2]}),
    "a loop is left": (
        _counted(
            9,
            [],
            "twice>far far.true>leave",
            far=if_else(true=[condition("twice.n", "=", "6")]),
            leave={"type": "loop-end"},
        ),
        {"n": 3, "seen": [1, 2, 3]},
    ),
    "a list is filtered, ordered and cut": (
        _listed(
            filter_by={"conditions": [{"comparison_operator": "start with", "value": "p"}]},
            order_by={"value": "desc"},
            limit={"size": 2},
        ),
        {"all": ["plum", "pear"], "first": "plum", "last": "pear"},
    ),
    "an item is taken": (_listed(extract_by={"serial": "2"}), {"all": ["fig"], "first": "fig", "last": "fig"}),
    "a fail branch": (
        file(
            "start>risky risky>good risky.fail-branch>bad",
            risky=code('{"n": 1 // 0}', {"n": "number"}) | {"error_strategy": "fail-branch"},
            good=answer("good"),
            bad=answer("bad"),
        ),
        "bad",
    ),
    "a default value": (
        file(
            "start>risky risky>say",
            risky=code('{"n": 1 // 0}', {"n": "number"})
            | {"error_strategy": "default-value", "default_value": [{"key": "n", "type": "number", "value": 7}]},
            say=answer("It is {{#risky.n#}}"),
        ),
        "It is 7",
    ),
    "a window of one holds no earlier turn": (
        file(
            "start>m m>say",
            m=llm(
                "system: S",
                memory={"window": {"enabled": True, "size": 1}, "query_prompt_template": "Q {{#sys.query#}}"},
            ),
            say=answer("{{#m.text#}}"),
        ),
        "echo: Q and once more",
    ),
    "a fail branch joins again": (
        file(
            "start>risky risky>both risky.fail-branch>sorry sorry>both both>say",
            risky=code('{"n": 1 // 0}', {"n": "number"}) | {"error_strategy": "fail-branch"},
            sorry=template("sorry"),
            both=aggregator("risky.n", "sorry.output"),
            say=answer("{{#both.output#}}"),
        ),
        "sorry",
    ),
    "two Ends that both run give one value": (
        file(
            "start>a start>b a>x b>y",
            "workflow",
            a=template("A"),
            b=template("B"),
            x=end(x="a.output"),
            y=end(y="b.output"),
        ),
        {"x": "A", "y": "B"},
    ),
    "a template knows only the names that it is given": (
        file("start>t t>say", t=template("[{{ message }}{{ input }}]{{ 4 > 3 }}"), say=answer("{{#t.output#}}")),
        "[]True",
    ),
    "code may have a global named as one of ours": (
        file(
            "start>t t>run run>say",
            t=template("T"),
            run=code("{}", {"n": "string"}, x="t.output")
            | {"code": "steps = ['one']\n\ndef main(x):\n    return {'n': x + steps[0]}"},
            say=answer("{{#run.n#}}"),
        ),
        "Tone",
    ),
    **{
        f"code that gives {result} for {kind} {ending}": (_declared(result, kind), ending)
        for result, kind, ending in [
            ('{"n": "abc"}', "number", "fails"),
            ('{"n": 5}', "string", "fails"),
            ("{}", "string", "fails"),
            ('{"n": "a", "more": 1}', "string", "fails"),
            ('{"n": ["a", 1]}', "array[string]", "fails"),
            ('{"n": [1]}', "object", "fails"),
            ('{"n": None}', "object", "gives"),
            ('{"n": True}', "number", "gives 1"),
            ('{"n": ("a", "b")}', "array[string]", "gives - a - b"),
        ]
    },
    "an item of an empty list is nothing": (_item_of("[]", "1"), "[]"),
    "items are counted from one": (_item_of('["a", "b"]', "2"), "[b]"),
    "an item past the end fails": (_item_of('["a"]', "2"), "fails"),
}
