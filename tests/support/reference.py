"""The manual's page on nodes, made from their declarations: `make docs` writes it."""

from graphs.engine.graph import Node
from graphs.engine.planner import plan_node
from graphs.engine.settings import Choice, Number, Rows
from graphs.engine.values import as_text
from graphs.nodes.catalogue import CATALOGUE, OWN_GROUPS

INTRODUCTION = """# Nodes

This page is made from the nodes' declarations by `make docs`.

After a port stands what it carries: **R** a run signal, **V** a value, **T** tokens, or the kind of its link.
Every step also has the input `event` (R), and every step but the sinks the output `error` (RV).
[Templates and expressions](templates.md) are Jinja.
"""


def port(each):
    carries = each.link.label if each.link else "".join(channel.name[0] for channel in each.channels)
    return f"`{each.name}` ({carries}{', required' * each.required})"


def setting(each):
    notes = [str(each.help or "")]
    if isinstance(each, Choice):
        notes.append("One of " + ", ".join(f"`{option}`" for option in each.options if option) + ".")
    elif isinstance(each, Rows):
        notes.append("A list of objects with " + ", ".join(f"`{column.name}`" for column in each.columns) + ".")
    elif isinstance(each, Number):
        notes.append(f"From {each.minimum:,.10g} to {each.maximum:,.10g}.")
    default = "required" if each.required else ""
    default = default if each.default in (None, "", [], {}) else f"`{as_text(each.default)}`"
    return f"| `{each.name}` | {each.label} | {default} | {' '.join(notes).strip()} |"


def page():
    lines = [INTRODUCTION]
    for group, types in OWN_GROUPS.items():
        lines.append(f"## {group}\n")
        for kind in types:
            node = plan_node(Node("node", kind.key), CATALOGUE)
            lines.append(f"### {kind.title}: `{kind.key}`\n\n{kind.help}\n")
            for side, ports in (("Inputs", node.inputs), ("Outputs", node.outputs)):
                if shown := [port(each) for each in ports.values() if not each.quiet]:
                    lines.append(f"{side}: {', '.join(shown)}\n")
            if kind.settings:
                lines += [
                    "| Setting | Label | Default | Notes |\n| --- | --- | --- | --- |",
                    *map(setting, kind.settings),
                    "",
                ]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
