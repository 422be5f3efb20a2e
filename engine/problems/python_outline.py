"""What can be known of the user's Python code without running it."""

import ast
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from engine import limits
from engine.errors import SettingError
from engine.problems.tokens import plain

_CONSTANTS = {  # the setting that each of the file's constants stands for
    "variables": "variables",
    "bounds": "variables",
    "goal": "goal",
    "vectorized": "vectorized",
    "vectorised": "vectorized",
}


@dataclass(frozen=True, eq=False)
class Outline:
    arguments: list[str]  # of fitness, in lower case as the keys of settings are
    required: int  # how many of them have no default
    constants: dict[str, ast.expr]  # by the setting that each stands for


@lru_cache(maxsize=16)
def outline_of(code: str) -> Outline:
    signature, constants = None, {}
    for statement in _parse(code).body:
        match statement:
            case ast.FunctionDef(name="fitness", args=found):
                signature = found
            case ast.Assign(targets=[ast.Name("fitness")], value=ast.Lambda(args=found)):
                signature = found
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and (key := _CONSTANTS.get(name.lower())):
                    constants[key] = value
    if signature is None:
        raise SettingError("code", "has no function called fitness; add def fitness(x): to it.")
    arguments = [plain(each.arg) for each in signature.posonlyargs + signature.args]
    if not arguments or None in signature.kw_defaults:
        raise SettingError("code", "must give fitness plain arguments, as in def fitness(x, y):.")
    return Outline(arguments, len(arguments) - len(signature.defaults), constants)


def _parse(code: str) -> ast.Module:
    if len(code) > limits.CODE_BYTES:
        raise SettingError("code", f"is over {limits.CODE_BYTES // 1000} kB; move its data out.")
    try:
        with warnings.catch_warnings(action="ignore"):  # the child will give them
            # Compiling runs nothing, and finds more mistakes, such as a stray `return`.
            compile(code, "<your file>", "exec", dont_inherit=True)
            return ast.parse(code)
    except SyntaxError as error:
        where = f"line {error.lineno} " if error.lineno else ""
        reason = error.msg.rstrip(".?")
        raise SettingError("code", f"{where}is not valid Python: {reason}.") from None
    except ValueError:
        raise SettingError("code", "is not plain text; save it as UTF-8.") from None
    except (RecursionError, MemoryError):
        raise SettingError("code", "is nested too deeply; split its longest line.") from None


def literal(node: ast.expr) -> Any:
    """A value that is written out, or repeated as in [(-5, 5)] * 10. Raises ValueError if not."""
    match node:
        case ast.BinOp(ast.List(items) as left, ast.Mult(), ast.Constant(int(times))):
            if len(items) * times <= limits.GENES:
                return ast.literal_eval(left) * times
    return ast.literal_eval(node)


def name_ranges(value: Any, arguments: list[str]) -> dict[str, Any]:
    """Ranges by name, from those or from one pair for all the arguments, or a list of pairs."""
    if isinstance(value, dict):
        return {str(name): bounds for name, bounds in value.items()}
    if not isinstance(value, list | tuple):
        raise ValueError
    if all(isinstance(each, int | float) for each in value):
        return dict.fromkeys(arguments, value)
    if len(arguments) == 1:
        return {f"x{number}": bounds for number, bounds in enumerate(value, 1)}
    if len(value) != len(arguments):
        reason = f"must have one range for each of the {len(arguments)} arguments of fitness."
        raise SettingError("variables", reason)
    return dict(zip(arguments, value, strict=True))
