"""Cutting a formula, as people type or paste it, into numbers, names and signs."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple
from unicodedata import normalize

from engine.errors import SettingError
from engine.problems.expression import CONSTANTS, FUNCTIONS, SYNONYMS


class Token(NamedTuple):
    kind: Literal["number", "function", "constant", "variable", "sign", "end"]
    text: str
    position: int


_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˣʸ"
_LOOKALIKES = str.maketrans("−–—‐‑×·⋅∙•∗÷⁄∕∣ˆ", "-----******///|^")
_SYMBOLS = {"π": "pi", "√": "sqrt", "∛": "cbrt"}
_LETTER = rf"[^\W\d_π{_RAISED}½¼¾]"
_NAMED = re.compile(r"\s*(\w+\s*(\([\w\s,]*\))?)?\s*:?=")  # "y =" or "f(x, y) ="
_PIECE = re.compile(
    rf"""(?P<raised>[{_RAISED}]+)
    | (?P<number>(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)
    | ((np|numpy|math)\.)? (?P<word>[π√∛] | {_LETTER}({_LETTER}|[\d_])*)
    | (?P<sign>\.?(\*\*|[*/^]) | [-+%(),|\[\]{{}}])
    | (?P<other>\S)""",
    re.VERBOSE,
)


def mistake(position: int, what: str) -> SettingError:
    return SettingError("expression", f"at character {position + 1}, {what}", position)


def tokenize(formula: str, declared: Collection[str]) -> list[Token]:
    text = "".join(map(_plain, formula))
    named = _NAMED.match(text)
    pieces = list(_PIECE.finditer(text, named.end() if named else 0))
    lone = {piece["word"] for piece in pieces if len(piece["word"] or "") == 1}
    names = {*declared, *(lone - {*_SYMBOLS, *CONSTANTS}), "x", "y", "z"}
    tokens = [token for piece in pieces for token in _tokens(piece, names)]
    return [*tokens, Token("end", "", len(text.rstrip()))]


def _plain(character: str) -> str:
    """One character in place of each, so that positions still point into what was typed."""
    plain = character if character in _RAISED else normalize("NFKC", character).lower()
    return (plain if len(plain) == 1 else character).translate(_LOOKALIKES)


def _tokens(piece: re.Match[str], names: set[str]) -> Iterator[Token]:
    start = piece.start()
    if piece["raised"]:
        power = tokenize(f"^({normalize('NFKC', piece['raised'])})", ())[:-1]
        yield from (token._replace(position=start) for token in power)
    elif piece["number"]:
        yield Token("number", piece["number"], start)
    elif piece["sign"]:
        yield Token("sign", piece["sign"].lstrip(".").replace("**", "^"), start)
    elif piece["word"]:
        word = _SYMBOLS.get(piece["word"], piece["word"])
        for part in _split(word, names) or [word]:
            yield _name(part, start, names)
            start += len(part)
    else:
        raise mistake(start, f'"{piece[0]}" has no meaning in a formula; remove it.')


def _name(word: str, position: int, variables: set[str]) -> Token:
    if word.isdecimal():
        return Token("number", word, position)
    if word in variables:
        return Token("variable", word, position)
    word = SYNONYMS.get(word, word)
    if word in FUNCTIONS:
        return Token("function", word, position)
    return Token("constant" if word in CONSTANTS else "variable", word, position)


def _split(word: str, variables: set[str]) -> list[str]:
    """A run of known names as its parts, "xsin5y" as x, sin, 5, y. Empty if it is not one."""
    functions = {*FUNCTIONS, *SYNONYMS}
    known = sorted({*functions, *CONSTANTS, *variables}, key=len, reverse=True)
    parts: list[str] = []
    while word:
        part = next((name for name in known if word.startswith(name)), "")
        digits = re.match(r"\d+", word)
        if digits and parts[-1] in functions:
            part = digits[0]
        elif digits and len(parts) > 1 and parts[-1] in variables:  # the "x1" of "sinx1"
            part, word = parts[-1] + digits[0], parts.pop() + word
        elif not part or (part == "e" and parts and parts[-1] in functions):  # "sine" is a slip
            return []
        parts.append(part)
        word = word[len(part) :]
    return parts
