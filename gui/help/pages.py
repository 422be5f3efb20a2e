"""The manual's pages and the glossary's terms, and finding words in them."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

GLOSSARY = "glossary.md"

_FIRST = ("window.md", "lessons.md", "inside.md", "experiments.md", "reports.md", GLOSSARY)
_HEADING = re.compile(r"^#+ +(.+)$", re.MULTILINE)
_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


class Section(NamedTuple):
    page: str
    heading: str
    text: str


def anchor(heading: str) -> str:
    """As GitHub makes them, so that one link serves there and here."""
    return re.sub(r"[^\w\- ]", "", heading.casefold()).replace(" ", "-")


@cache
def pages() -> dict[str, str]:
    """Markdown, by the name of its file."""
    found = {
        file.name: file.read_text(encoding="utf-8")
        for file in files("docs").iterdir()
        if file.name.endswith(".md")
    }
    return {name: found[name] for name in (*_FIRST, *sorted(found))}


@cache
def sections(page: str) -> list[Section]:
    """The first is headed by the page's title."""
    text = _CODE.sub(lambda code: code[0].replace("\n#", "\n #"), pages()[page])
    _, *parts = _HEADING.split(text)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [Section(page, heading.replace("`", ""), body.strip()) for heading, body in pairs]


def search(query: str) -> list[Section]:
    """Those with every word: first in the heading, and then the glossary's before the rest."""
    words = query.casefold().split()

    def has_all(text: str) -> bool:
        return all(word in text.casefold() for word in words)

    def remoteness(section: Section) -> tuple[bool, ...]:
        is_named = {*words} <= {*re.findall(r"\w+", section.heading.casefold())}
        return not is_named, not has_all(section.heading), section.page != GLOSSARY

    found = [s for page in pages() for s in sections(page) if has_all(f"{s.heading} {s.text}")]
    return sorted(found, key=remoteness)
