"""Cutting a formula, as people type or paste it, into numbers, names and signs."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple
from unicodedata import category, normalize

from engine.errors import SettingError
from engine.problems.expression import CONSTANTS, FUNCTIONS, SYNONYMS


class Token(NamedTuple):
    kind: Literal["number", "function", "constant", "variable", "sign", "end"]
    text: str
    position: int


_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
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
    text = plain(formula)
    named = _NAMED.match(text)
    pieces = list(_PIECE.finditer(text, named.end() if named else 0))
    lone = {piece["word"] for piece in pieces if len(piece["word"] or "") == 1}
    names = {*declared, *(lone - {*_SYMBOLS, *CONSTANTS}), "x", "y", "z"}
    tokens = [token for piece in pieces for token in _tokens(piece, names)]
    return [*tokens, Token("end", "", len(text.rstrip()))]


def plain(text: str) -> str:
    """Text without its typography: a character for each, so that positions still hold."""

    def simple(character: str) -> str:
        if category(character) == "Cf":  # invisible, and pasted from equation editors
            return " "
        folded = character if character in _RAISED else normalize("NFKC", character).lower()
        return folded if len(folded) == 1 else character

    return "".join(map(simple, text)).translate(_LOOKALIKES)


def _tokens(piece: re.Match[str], names: set[str]) -> Iterator[Token]:
    start = piece.start()
    if piece["raised"]:
        lowered = re.sub(r"([a-z])(\d)", r"\1^\2", normalize("NFKC", piece["raised"]))
        power = tokenize(f"^({lowered})", names)[:-1]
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
    """A run of names as its parts, "x1sin5y" as x1, sin, 5, y. Empty if it is a word of its own."""
    functions = {*FUNCTIONS, *SYNONYMS}
    known = {*functions, *CONSTANTS, *variables}
    parts: list[str] = []
    while word:
        candidates = [name for name in known if word.startswith(name)]
        candidates += re.findall(r"^[^\W\d_]_?\d+", word)
        if parts and parts[-1] in functions:
            # Its argument may be a number or a last letter, but "sine" is a slip and not sin e.
            candidates += re.findall(r"^\d+|^[^\W\d_]$", word)
            candidates = [each for each in candidates if each != "e"]
        if not candidates:
            return []
        parts.append(max(candidates, key=len))
        word = word.removeprefix(parts[-1])
    return parts
