"""A tree as text: on one line, as nested rules, or in Python."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from engine.trees.language import Branch

Template: TypeAlias = Callable[[Branch], str]

_PLAIN = 9  # the binding of whatever needs no brackets


def as_text(branch: Branch) -> str:
    return written(branch, lambda each: each.symbol.text)[0]


def as_code(branch: Branch) -> str:
    return written(branch, lambda each: each.symbol.code)[0]


def written(branch: Branch, template: Template) -> tuple[str, int]:
    """With the brackets that keep the order of its arithmetic; and how tightly that binds."""
    text = template(branch)
    if not branch.children:
        return text, branch.symbol.binding
    binding = _PLAIN if text.endswith(")") else branch.symbol.binding
    parts = []
    for index, child in enumerate(branch.children):
        part, theirs = written(child, template)
        if not child.children and part.startswith("-"):  # x - 1, and not x + (-1)
            for sign, opposite in (("+", "-"), ("-", "+")):
                if f"{sign} {{{index}}}" in text:
                    text = text.replace(f"{sign} {{{index}}}", f"{opposite} {{{index}}}")
                    part, theirs = part[1:], _PLAIN
                    break
        is_loose = binding < _PLAIN and (
            theirs < binding or (theirs == binding and _needs(index, binding))
        )
        parts.append(f"({part})" if is_loose else part)
    return text.format(*parts), binding


def _needs(index: int, binding: int) -> bool:
    """Among equals: a - (b - c) needs brackets, but neither (a - b) - c nor an `else if` does."""
    return index < 2 if binding == 0 else index > 0 and binding > 2


def as_rules(
    branch: Branch, write: Callable[[Branch], str], leaf: str, indent: str = ""
) -> Iterator[str]:
    """Lines of if, elif and else, as Python has them. `leaf` has {0} for an outcome."""
    word = "if"
    while branch.children and branch.symbol.label == "if":
        test, then, branch = branch.children
        yield f"{indent}{word} {write(test)}:"
        yield from as_rules(then, write, leaf, indent + "    ")
        word = "elif"
    if word == "elif":
        yield f"{indent}else:"
        indent += "    "
    yield indent + leaf.format(write(branch))
