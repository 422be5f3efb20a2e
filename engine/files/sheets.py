"""Tables for other programs: CSV, Markdown, LaTeX and the terminal. Text in them stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from textwrap import fill
from typing import Any
from unicodedata import name as character_name

from engine.files.output import replacing

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "−": "$-$",
    "–": "--",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "√": r"$\surd$",
    "∞": r"$\infty$",
}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_GREEK_CAPITALS = "ΓΔΘΛΞΠΣΥΦΨΩ"  # LaTeX has no commands for those that look Latin


@dataclass(frozen=True)
class Sheet:
    """A table that is ready to be read."""

    title: str
    headings: list[str]
    rows: Sequence[Sequence[str]]
    texts: frozenset[int]  # the columns that hold words, and not numbers
    notes: Sequence[str] = ()

    def as_text(self) -> str:
        table = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [
            "  ".join(
                (cell.ljust if place in self.texts else cell.rjust)(widths[place])
                for place, cell in enumerate(row)
            ).rstrip()
            for row in table
        ]
        return "\n".join([self.title, "", *lines, "", *(fill(each, 100) for each in self.notes)])

    def as_markdown(self) -> str:
        rule = ["---" if place in self.texts else "--:" for place in range(len(self.headings))]
        rows = [map(_markdown, self.headings), rule, *(map(_markdown, row) for row in self.rows)]
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return "\n\n".join([f"**{_markdown(self.title)}**", table, *map(_markdown, self.notes)])

    def table_as_html(self) -> str:
        def row(cells: Sequence[str], tag: str) -> str:
            sides = ("left" if place in self.texts else "right" for place in range(len(cells)))
            pairs = zip(sides, map(escape, cells), strict=True)
            return (
                "<tr>"
                + "".join(f'<{tag} align="{side}">{x}</{tag}>' for side, x in pairs)
                + "</tr>"
            )

        body = "\n".join(row(cells, "td") for cells in self.rows)
        return f'<table cellspacing="0"><thead>{row(self.headings, "th")}</thead>\n{body}</table>'

    def as_latex(self) -> str:
        columns = "".join(
            "l" if place in self.texts else "r" for place in range(len(self.headings))
        )
        heading, *rows = (
            " & ".join(map(_latex, row)) + r" \\" for row in [self.headings, *self.rows]
        )
        lines = [
            r"% Needs \usepackage{booktabs, graphicx}.",
            r"\begin{table}\centering",
            rf"\caption{{{' '.join(map(_latex, [self.title + '.', *self.notes]))}}}\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", heading, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
        return "\n".join(lines)

    def as_tabs(self) -> str:
        """For pasting into a spreadsheet."""
        return "\n".join("\t".join(map(inert, row)) for row in [self.headings, *self.rows])


def inert(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    is_number = re.fullmatch(r"-[\d.,]+(e[-+]?\d+)?", text)
    return f"'{text}" if text.lstrip().startswith((*"=+-@",)) and not is_number else text


def write_csv(path: Path, rows: Iterable[Iterable[Any]], is_ascii: bool = True) -> None:
    """Excel reads other characters rightly only after a byte order mark."""
    encoding = "utf-8" if is_ascii else "utf-8-sig"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$^]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    text = "".join(_LATEX.get(character) or _greek(character) for character in text)
    text = re.sub(r"(?<![\w.-])(-?\d[\d.]*)e([-+])0*(\d+)\b", r"$\1\\times10^{\2\3}$", text)
    return re.sub(r"(?<![^\s(])-(?=\d)", "$-$", text).replace("10^{+", "10^{")


def _greek(character: str) -> str:
    match = _GREEK.fullmatch(character_name(character, ""))
    if (
        not match
        or match[2] == "OMICRON"
        or (match[1] == "CAPITAL") > (character in _GREEK_CAPITALS)
    ):
        return character
    command = match[2].lower().replace("lamda", "lambda")
    return f"$\\{command.capitalize() if match[1] == 'CAPITAL' else command}$"
