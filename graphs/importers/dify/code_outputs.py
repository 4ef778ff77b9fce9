"""Dify fails a Code node whose result differs from the outputs that it declares. This code does the same."""

from graphs.importers.writing import literal

_PYTHON = """\
def with_declared_outputs(result, declared):
    types = {"string": str, "number": (int, float), "boolean": bool, "object": dict, "array": (list, tuple)}

    def fits(value, kind):
        outer, _, inner = kind.rstrip("]").partition("[")
        return value is None or (
            isinstance(value, types.get(outer, object)) and (not inner or all(fits(each, inner) for each in value))
        )

    if not isinstance(result, dict) or set(result) != set(declared):
        raise ValueError("main must return an object with just these keys: " + ", ".join(declared))
    for name, kind in declared.items():
        if not fits(result[name], kind):
            raise ValueError(f"the output {name} must be of the type {kind}")
        if kind == "number" and isinstance(result[name], bool):
            result[name] = int(result[name])
    return result"""
_JAVASCRIPT = """\
function withDeclaredOutputs(result, declared) {
  const kindOf = (value) => (Array.isArray(value) ? "array" : typeof value);
  const fits = (value, kind) => {
    const [outer, inner] = kind.replace("]", "").split("[");
    return value === null || (kindOf(value) === outer && (!inner || value.every((each) => fits(each, inner))));
  };
  result = JSON.parse(JSON.stringify(result ?? null));
  const names = Object.keys(declared);
  if (JSON.stringify(Object.keys(result ?? {}).sort()) !== JSON.stringify([...names].sort())) {
    throw new Error(`main must return an object with just these keys: ${names.join(", ")}`);
  }
  for (const name of names) {
    if (declared[name] === "number" && typeof result[name] === "boolean") result[name] = Number(result[name]);
    if (!fits(result[name], declared[name])) {
      throw new Error(`the output ${name} must be of the type ${declared[name]}`);
    }
  }
  return result;
}"""


def checked_in_python(call: str, declared: dict[str, str]) -> str:
    return f"{_PYTHON}\n\n\nwith_declared_outputs({call}, {literal(declared)})" if declared else call


def checked_in_javascript(call: str, declared: dict[str, str]) -> str:
    return f"{_JAVASCRIPT}\n\nwithDeclaredOutputs({call}, {literal(declared)});" if declared else f"{call};"
