"""The command `list`."""

from textwrap import fill

from engine.files.examples import examples
from engine.lessons.script import built_in
from engine.settings import Algorithm, Settings
from engine.settings.methods import METHODS


def catalogue() -> str:
    """The examples, and all that can fill each slot."""
    sections = {
        "Examples": {name: f"{e.title}. {e.description}" for name, e in examples().items()},
        "Lessons": {name: f"{each.title}. {each.about}" for name, each in built_in().items()},
        "Methods (algorithm.method)": {name: each.help() for name, each in METHODS.items()},
    }
    for prefix, table in (("", Settings), ("algorithm.", Algorithm)):
        for name, slot in table.parameters().items():
            if slot.kinds:
                sections[f"{slot.label} ({prefix}{name}.kind)"] = {
                    kind: each.help() + _takes(list(each.parameters()))
                    for kind, each in slot.kinds.items()
                }
    return "\n\n".join(
        "\n".join([heading, *(_entry(*entry) for entry in entries.items())])
        for heading, entries in sections.items()
    )


def _takes(names: list[str]) -> str:
    return f" Takes {', '.join(names)}." if names else ""


def _entry(name: str, text: str) -> str:
    return fill(text, 100, initial_indent=f"  {name:<22}", subsequent_indent=" " * 24)
