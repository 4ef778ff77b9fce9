import ast
import math
import operator
from collections.abc import Callable

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.nodes.support.tools import EXTENSION_OUT, Arguments, Tool, one_string

EXPRESSION_CHARS = 500
RESULT_BITS = 4_000
SAMPLES = ("64 - 9 / 3", "What is the total of 250 and 75?")


def power(base: float, exponent: float) -> float:
    if abs(base) > 1 and exponent * math.log2(abs(base)) > RESULT_BITS:
        raise OverflowError("the result is too large")
    return base**exponent


OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    name: getattr(math, name)
    for name in ("sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "floor", "ceil")
} | {"abs": abs, "min": min, "max": max, "round": lambda number, digits=0: round(float(number), digits)}
CONSTANTS = {"pi": math.pi, "e": math.e}


def evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name) if name in CONSTANTS:
            return CONSTANTS[name]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(left), evaluate(right))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            return FUNCTIONS[name](*map(evaluate, arguments))
    raise ValueError(f"{ast.unparse(node)} is not arithmetic")


async def calculate(arguments: Arguments) -> str:
    expression = as_text(arguments["expression"]).strip().replace("^", "**").replace("×", "*").replace("÷", "/")
    try:
        if len(expression) > EXPRESSION_CHARS:
            raise ValueError("the expression is too long")
        result = evaluate(ast.parse(expression, mode="eval").body)
        if isinstance(result, int):
            return str(result)
        if not math.isfinite(result):
            raise OverflowError("the result is too large")
    except (SyntaxError, ValueError, ArithmeticError, TypeError, RecursionError) as error:
        raise Failure(f"It cannot be calculated: {error}.") from None
    return f"{result:.15g}"


async def resolve(step: Step) -> list[Tool]:
    parameters = one_string("expression", f"Such as (2 + 3) * 4 ^ 2. Functions: {', '.join(FUNCTIONS)}.")
    return [Tool("calculator", "Calculates an arithmetic expression.", parameters, calculate, samples=SAMPLES)]


NODE = NodeType(
    key="tool_calculator",
    title=_("Calculator"),
    icon="calculator",
    role=Role.CONFIG,
    help=_("Lets an agent do arithmetic."),
    outputs=EXTENSION_OUT,
    run=resolve,
)
