// Turns what is typed for an argument, such as `Hello, {{ input }}`, into a Jinja expression, and back.

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|./gs;
const IN_BRACES = /\{\{(.*?)\}\}(?!\})/s;
const JSON_VALUE = /\{\{.*?\}\}|"(?:\{\{[^{}]*\}\}|(?!\{\{[^{}]*\}\})[^"\\]|\\.)*"|null/gs;
const DEPTH = { "(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1 };

/** The parts between the separators that stand in no string and no brackets. Null if those are not closed. */
function split(source, separator) {
  const parts = [""];
  let depth = 0;
  for (const token of source.match(TOKEN) ?? []) {
    depth += DEPTH[token] ?? 0;
    if (depth < 0 || token === '"' || token === "'") return null;
    if (token === separator && !depth) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return depth ? null : parts;
}

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function stringIn(source) {
  const value = /^'[^'\\]*'$/.test(source) ? source.slice(1, -1) : parsed(source);
  return typeof value === "string" ? value : undefined;
}

/** The expression of each member, by its name. Null unless the source is empty, or an object written out. */
export function membersOf(source) {
  const inside = source.trim() ? /^\{(.*)\}$/s.exec(source.trim())?.[1] : "";
  const pairs = inside === undefined ? null : split(inside, ",");
  const members = new Map();
  for (const pair of pairs?.filter((each) => each.trim()) ?? []) {
    const [key, ...value] = split(pair, ":");
    const name = stringIn(key.trim());
    if (name === undefined || !value.length) return null;
    members.set(name, value.join(":").trim());
  }
  return pairs && members;
}

export function objectOf(members) {
  const lines = [...members].map(([name, source]) => `  ${JSON.stringify(name)}: ${source}`);
  return lines.length ? `{\n${lines.join(",\n")}\n}` : "";
}

/** A half-typed expression stays text, so that the object around it can still be read. */
const isWhole = (source) => source.trim() && split(source, ",")?.length === 1;

/** JSON, with names in it as in `["a", {{ b }}]`. It keeps its spelling, since a long number would not survive parsing. */
function literalOf(typed) {
  if (parsed(typed.replace(JSON_VALUE, '""')) === undefined) return null;
  return typed.trim().replace(JSON_VALUE, (value) => {
    if (value === "null") return "none";
    if (!IN_BRACES.test(value)) return value;
    return `(${toExpression(value[0] === '"' ? (parsed(value) ?? value.slice(1, -1)) : value, "string")})`;
  });
}

export function toExpression(typed, type) {
  // Text at even places, expressions at odd ones. In `}}}` either end may be the expression's own brace.
  const readings = [typed.split(IN_BRACES), typed.split(/\{\{(.*?)\}\}/s)];
  const whole = readings.find((pieces) => pieces.every((piece, place) => place % 2 === 0 || isWhole(piece)));
  const [pieces, areWhole] = [whole ?? readings[0], Boolean(whole)];
  if (!typed) return "";
  if (areWhole && pieces.length === 3 && !pieces[0] && !pieces[2]) return pieces[1].trim();
  const literal = type !== "string" && literalOf(typed);
  if (literal && isWhole(literal)) return literal;
  if (!areWhole || pieces.length === 1) return JSON.stringify(typed);
  const terms = pieces.map((piece, place) => (place % 2 ? `(${piece.trim()})` : piece && JSON.stringify(piece)));
  return terms.filter(Boolean).join(" ~ ");
}

export function toTyped(source, type) {
  if (!source) return "";
  const pieces = (split(source, "~") ?? []).map((term) => {
    return stringIn(term.trim()) ?? term.trim().replace(/^\((.*)\)$/s, (_all, inner) => `{{ ${inner} }}`);
  });
  const typed = pieces.join("");
  // Text that a field would read in another way, or could not hold, is shown as the expression that it is.
  const readsBack = toExpression(typed, type) === (stringIn(source) === undefined ? source : JSON.stringify(typed));
  return readsBack && !/[\r\n]/.test(typed) ? typed : `{{ ${source} }}`;
}

const FITS = {
  integer: Number.isInteger,
  number: Number.isFinite,
  boolean: (value) => typeof value === "boolean",
  array: Array.isArray,
  object: (value) => value?.constructor === Object,
};

/** False for a value of another type, and for braces that hold no name. What a name gives is known only in a run. */
export function mayFit(typed, type) {
  if (typed.includes("{{")) return toExpression(typed, type) !== JSON.stringify(typed);
  return parsed(typed) === null || (FITS[type]?.(parsed(typed)) ?? true);
}
