"""Writes docs/reference.md from the declarations of the parameters and of the command line."""

from argparse import Action, ArgumentParser, _SubParsersAction
from collections.abc import Iterator
from pathlib import Path

from engine.experiments.design import Design
from engine.files.examples import examples
from engine.parameters import Kind, Parameter, Table
from engine.problems.base import NumericProblem, Problem
from engine.problems.formula import Formula, Textbook
from engine.problems.python import PythonFunction
from engine.settings import Algorithm, ByHand, Settings, Stop
from engine.settings.methods import METHODS
from main import _parser

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
TABLES = {"algorithm": Algorithm, "stop": Stop, "by_hand": ByHand, "experiment": Design}


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def default(parameter: Parameter) -> str:
    value = parameter.default
    if value in (None, "", {}) or "\n" in str(value):
        return parameter.blank or ("a sample" if value else "")
    return f"`{value.kind if isinstance(value, Kind) else str(value).lower()}`"


def parameters(table: type[Table], only: tuple[str, ...] = ()) -> Iterator[str]:
    listed = {name: each for name, each in table.parameters().items() if name in only or not only}
    if listed:
        yield "\n| Key | Default | Value | Meaning |\n|---|---|---|---|"
    for name, each in listed.items():
        unit = f" ({each.unit})" if each.unit else ""
        usual = f" Usually {each.usual}." if each.usual else ""
        yield row(f"`{name}`", default(each), each.expects + unit, each.help + usual)


def facts(problem: Problem) -> str:
    if not (optimum := problem.optimum()):
        return ""
    what = f" `{problem.formula}`" if isinstance(problem, Textbook) else ""
    ranges = dict.fromkeys(problem.ranges().values()) if isinstance(problem, NumericProblem) else ()
    where = " × ".join(f"[{low:g}, {high:g}]" for low, high in ranges)
    size = " at the default size" if problem.parameters() else ""
    goal = f"{problem.direction.capitalize()}{what}{' on ' if where else ''}{where}"
    return f" {goal}; the optimum{size} is {optimum.fitness:.10g}."


def kinds(key: str, slot: Parameter) -> Iterator[str]:
    yield f"\n## `{key}`\n\n{slot.help}"
    for name, kind in (slot.kinds or {}).items():
        known = issubclass(kind, Problem) and kind not in (Formula, PythonFunction)
        suits = " or ".join(getattr(kind, "encodings", ()))
        suits = f" Encoding: {suits}." if suits else ""
        yield f"\n### `{name}`\n\n{kind.help()}{facts(kind()) if known else ''}{suits}"
        yield from parameters(kind)


def spelling(argument: Action) -> str:
    """As in the usage line. Argparse's own wording varies with Python's version and the screen."""
    value = "|".join(argument.choices) if argument.choices else str(argument.metavar or "")
    if argument.option_strings:
        return f"{argument.option_strings[-1]} {value}".strip()
    return {"?": "[{}]", "*": "[{}...]", "+": "{}..."}.get(str(argument.nargs), "{}").format(value)


def sentence(text: str | None) -> str:
    return f"{text[0].upper()}{text[1:]}." if text else ""


def command(parser: ArgumentParser, purpose: str | None) -> Iterator[str]:
    arguments = [each for each in parser._actions if each.dest != "help"]
    arguments.sort(key=lambda each: bool(each.option_strings))
    usage = [spelling(each) for each in arguments if each.required or not each.option_strings]
    if len(usage) < len(arguments):
        usage.append("[options]")
    yield f"\n### `{parser.prog}`\n\n{sentence(purpose)}"
    if arguments:
        yield f"\n```\n{' '.join([parser.prog, *usage])}\n```\n\n| Argument | Meaning |\n|---|---|"
    for each in arguments:
        yield row(f"`{spelling(each)}`", sentence(each.help))


def commands() -> Iterator[str]:
    yield "\n## Commands\n\nEach takes `--help`, and `evolectern --version` prints the version."
    listing = next(each for each in _parser()._actions if isinstance(each, _SubParsersAction))
    for entry in listing._choices_actions:
        yield from command(listing.choices[entry.dest], entry.help)


def lines() -> Iterator[str]:
    yield "# Reference\n"
    yield "Every setting, problem, operator, [example](#examples) and [command](#commands)."
    yield "[Settings and the command line](settings.md) explains the file and the output."
    yield "This page is made from the source by `scripts/write_reference.py`.\n\n## Top level"
    yield from parameters(Settings, only=("format", "seed"))
    for name, table in TABLES.items():
        yield f"\n## `{name}`\n\n{table.__doc__}"
        yield from parameters(table)
    yield "\n## `algorithm.method`\n\n| Name | Encodings | What it is |\n|---|---|---|"
    for name, method in METHODS.items():
        yield row(f"`{name}`", ", ".join(method.encodings), method.help())
    for prefix, owner in (("algorithm.", Algorithm), ("", Settings)):
        for name, slot in owner.parameters().items():
            if slot.kinds:
                yield from kinds(prefix + name, slot)
    yield "\n## Examples\n\n| Name | Title | What to look for |\n|---|---|---|"
    for name, example in examples().items():
        yield row(f"`{name}`", example.title, example.description)
    yield from commands()


def page() -> str:
    return "\n".join(lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
