"""Settings as TOML."""

import tomllib
from collections.abc import Callable, Iterator
from itertools import starmap
from pathlib import Path
from typing import Any

from engine import __version__
from engine.errors import InputError, SettingError
from engine.files.output import replacing
from engine.files.reading import as_text, reading
from engine.problems.tokens import plain
from engine.settings import Settings

_LINE = 100  # characters that fit across a printed report


def read_settings(path: Path) -> dict[str, Any]:
    """What the file says, as plain data for `resolve`."""
    with reading(path):
        text = as_text(path.read_bytes())
    if text is None:
        raise InputError(f"{path} is not plain text; save it from a text editor, in UTF-8.")
    try:
        data = parse_settings(text)
    except (ValueError, RecursionError) as error:
        cure = "Text needs straight quotes, decimals a point."
        if "\xa0" in text:  # pasted from a web page or a slide, and not to be seen
            cure += " It also has no-break spaces; type those spaces again."
        raise InputError(f"{path} is not valid TOML: {error}. {cure}") from None
    return dict(with_files(data, lambda file: str(path.parent / file)))


def with_files(data: Any, rename: Callable[[str], str], key: str = "") -> Any:
    """The same plain data, with another path in place of each that it names."""
    if isinstance(data, dict):
        return {name: with_files(value, rename, name) for name, value in data.items()}
    if isinstance(data, list):
        return [with_files(value, rename, key) for value in data]
    return rename(data) if isinstance(data, str) and key in ("file", "problem.file") else data


def parse_settings(text: str) -> dict[str, Any]:
    data: dict[str, Any] = _lower_keys(tomllib.loads(text))
    return data


def parse_assignment(text: str) -> tuple[str, Any]:
    """The key and value of KEY=VALUE. The value is TOML, or else text without its quotes."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not key or not equals:
        raise InputError(f'--set needs KEY=VALUE, such as algorithm.population=50, not "{text}".')
    try:
        return key.lower(), _lower_keys(tomllib.loads(f"value = {value}")["value"], key.lower())
    except (ValueError, RecursionError):
        return key.lower(), value


def write_settings(settings: Settings, path: Path) -> None:
    _write(settings.spelled_out(), "run", path)


def write_experiment(source: dict[str, Any], path: Path) -> None:
    _write(source, "experiment", path)


def _write(data: dict[str, Any], command: str, path: Path) -> None:
    import tomli_w

    heading = (
        f"# Made by Evolectern {__version__}. "
        f"`evolectern {command}` on this file repeats the {command}.\n\n"
    )
    with replacing(path) as draft:
        draft.write_text(heading + tomli_w.dumps(data), encoding="utf-8")


def compactly(data: dict[str, Any]) -> str:
    """TOML with a line for each setting that fits on one. tomli_w gives each item a line."""
    return "\n".join(_table_lines(data, "")).strip()


def _table_lines(table: dict[str, Any], path: str) -> Iterator[str]:
    apart = {}
    for key, value in table.items():
        line = _pair(key, value, is_alone=True)
        items = value if isinstance(value, list) else [value]
        is_tables = items and all(isinstance(item, dict) for item in items)
        if is_tables and (not path or len(line) > _LINE):
            apart[path + _pair(key, 0).removesuffix(" = 0")] = value
        else:
            yield line
    for name, value in apart.items():
        for each in value if isinstance(value, list) else [value]:
            yield f"\n[[{name}]]" if isinstance(value, list) else f"\n[{name}]"
            yield from _table_lines(each, f"{name}.")


def _pair(key: str, value: Any, is_alone: bool = False) -> str:
    import tomli_w

    if not isinstance(value, dict | list):
        return tomli_w.dumps({key: value}, multiline_strings=is_alone).removesuffix("\n")
    lead = _pair(key, 0).removesuffix("0")
    if isinstance(value, dict):
        return f"{lead}{{ {', '.join(starmap(_pair, value.items()))} }}"
    return f"{lead}[{', '.join(_pair('x', item).removeprefix('x = ') for item in value)}]"


def _lower_keys(value: Any, place: str = "") -> Any:
    """Keys are folded as formulas are, since some of them name a formula's variables."""
    if isinstance(value, list):
        return [_lower_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    if place.endswith("experiment.variants"):  # these are the user's own names
        return {name: _lower_keys(item) for name, item in value.items()}
    lowered = {}
    for key, item in value.items():
        if plain(key) in lowered:
            raise SettingError(key, "is given twice, as letter case makes no difference; keep one.")
        lowered[plain(key)] = _lower_keys(item, f"{place}.{plain(key)}")
    return lowered
