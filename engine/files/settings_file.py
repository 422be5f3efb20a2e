"""Settings as TOML."""

import tomllib
from pathlib import Path
from typing import Any

from engine import __version__
from engine.errors import InputError, SettingError
from engine.files.output import replacing
from engine.files.reading import reading
from engine.problems.tokens import plain
from engine.settings import Settings


def read_settings(path: Path) -> dict[str, Any]:
    """What the file says, as plain data for `resolve`."""
    try:
        with reading(path):
            data = parse_settings(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save the settings as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, decimals a point."
        ) from None
    if isinstance(problem := data.get("problem"), dict) and isinstance(problem.get("file"), str):
        problem["file"] = str(path.parent / problem["file"])
    return data


def parse_settings(text: str) -> dict[str, Any]:
    data: dict[str, Any] = _lower_keys(tomllib.loads(text))
    return data


def parse_assignment(text: str) -> tuple[str, Any]:
    """The key and value of KEY=VALUE. The value is TOML, or else text without its quotes."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not key or not equals:
        raise InputError(f'--set needs KEY=VALUE, such as algorithm.population=50, not "{text}".')
    try:
        return key.lower(), parse_settings(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key.lower(), value


def write_settings(settings: Settings, path: Path) -> None:
    import tomli_w

    heading = (
        f"# Made by Evolectern {__version__}. `evolectern run` on this file repeats the run.\n\n"
    )
    with replacing(path) as draft:
        draft.write_text(heading + tomli_w.dumps(settings.spelled_out()), encoding="utf-8")


def _lower_keys(value: Any) -> Any:
    """Keys are folded as formulas are, since some of them name a formula's variables."""
    if isinstance(value, list):
        return [_lower_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    lowered = {}
    for key, item in value.items():
        if plain(key) in lowered:
            raise SettingError(key, "is given twice, as letter case makes no difference; keep one.")
        lowered[plain(key)] = _lower_keys(item)
    return lowered
