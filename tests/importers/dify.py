"""Small Dify files, written in a few lines."""

import yaml


def file(edges, mode="advanced-chat", conversation=(), env=(), **nodes):
    """An edge is `a>b`, or `a.handle>b`. A node's `parent` is the loop that holds it."""
    nodes = {"start": start()} | nodes
    listed = [
        {
            "id": key,
            "position": {"x": 300 * place, "y": 100},
            "data": {"title": key.title()} | {name: value for name, value in data.items() if name != "parent"},
        }
        | ({"parentId": data["parent"]} if "parent" in data else {})
        for place, (key, data) in enumerate(nodes.items())
    ]
    ends = [(*f"{source}.source".split(".")[:2], target) for source, target in (e.split(">") for e in edges.split())]
    workflow = {
        "conversation_variables": [_variable(*each) for each in conversation],
        "environment_variables": [_variable(*each) for each in env],
        "graph": {
            "nodes": listed,
            "edges": [{"source": a, "sourceHandle": handle, "target": b} for a, handle, b in ends],
        },
    }
    document = {"app": {"mode": mode, "name": "Flow"}, "kind": "app", "version": "0.3.0", "workflow": workflow}
    return yaml.safe_dump(document, allow_unicode=True).encode()


def _variable(name, kind, value):
    return {"name": name, "value_type": kind, "value": value}


def _named(selectors):
    return [{"variable": name, "value_selector": path.split(".")} for name, path in selectors.items()]


def start(**kinds):
    return {"type": "start", "variables": [{"variable": k, "label": k, "type": kind} for k, kind in kinds.items()]}


def answer(text):
    return {"type": "answer", "answer": text}


def end(**outputs):
    return {"type": "end", "outputs": _named(outputs)}


def llm(*messages, model="gpt-4o", **more):
    """Each message is `role: text`."""
    return {
        "type": "llm",
        "model": {"provider": "openai", "name": model, "mode": "chat", "completion_params": {}},
        "prompt_template": [dict(zip(("role", "text"), each.split(": ", 1), strict=True)) for each in messages],
        "context": {"enabled": False},
    } | more


def template(text, **variables):
    return {"type": "template-transform", "template": text, "variables": _named(variables)}


def code(result, kinds, **variables):
    """`result` is what its `main` returns."""
    return {
        "type": "code",
        "code_language": "python3",
        "code": f"def main({', '.join(variables)}):\n    return {result}\n",
        "variables": _named(variables),
        "outputs": {name: {"type": kind} for name, kind in kinds.items()},
    }


def condition(path, operator, value=""):
    return {"variable_selector": path.split("."), "comparison_operator": operator, "value": value}


def if_else(operator="and", **cases):
    rows = [{"case_id": key, "logical_operator": operator, "conditions": tests} for key, tests in cases.items()]
    return {"type": "if-else", "cases": rows}


def aggregator(*paths):
    return {"type": "variable-aggregator", "output_type": "string", "variables": [path.split(".") for path in paths]}


def assigner(*items):
    """Each is a variable, an operation, and a selector as a list or else a constant."""
    rows = [
        {
            "variable_selector": path.split("."),
            "operation": operation,
            "input_type": "variable" if isinstance(value, list) or value is None else "constant",
            "value": value,
        }
        for path, operation, value in items
    ]
    return {"type": "assigner", "version": "2", "items": rows}


def iteration(over, result, first, **more):
    selectors = {"iterator_selector": over.split("."), "output_selector": result.split(".")}
    return {"type": "iteration", "start_node_id": first, **selectors, **more}


def loop(count, breaks, first, **variables):
    """Each variable has its type, and a constant or a selector."""
    rows = [
        {
            "label": name,
            "var_type": kind,
            "value_type": "variable" if isinstance(value, list) else "constant",
            "value": value,
        }
        for name, (kind, value) in variables.items()
    ]
    limits = {"loop_count": count, "break_conditions": breaks, "logical_operator": "and"}
    return {"type": "loop", "start_node_id": first, "loop_variables": rows, **limits}


def inside(parent, kind, **nodes):
    """The body of an iteration or a loop, which begins at PARENT_start."""
    nodes = {f"{parent}_start": {"type": f"{kind}-start"}} | nodes
    return {key: {"parent": parent, f"{kind}_id": parent} | data for key, data in nodes.items()}
