"""How some settings differ from others, in words such as "mutation rate 0.01 → 0.05"."""

from collections.abc import Iterator

from engine.parameters import Table
from engine.settings.models import Settings

_CHANGE, _CONTRAST = "{name} {old} → {new}", "{name} {new}, not {old}"


def change_notes(settings: Settings) -> dict[int, str]:
    """What each change did, by its generation."""
    return {
        change.generation: "; ".join(_differences(before, change.algorithm, _CHANGE))
        for before, change in zip(settings.algorithms, settings.changes, strict=False)
        if before != change.algorithm
    }


def contrast(original: Settings, other: Settings) -> str:
    """All that sets one run of a problem apart from another, each from when it first does."""
    old, new = original.encoding, other.encoding
    parts = [_CONTRAST.format(name="encoding", old=old.kind, new=new.kind)]
    if old.kind == new.kind:
        parts = [*_differences(old, new, _CONTRAST)]
    if original.seed != other.seed:
        parts.append(_CONTRAST.format(name="seed", old=original.seed, new=other.seed))
    if original.by_hand != other.by_hand:
        parts.append("another start")
    standing: list[str] = []
    for generation in sorted({0, *(each.generation for each in original.changes + other.changes)}):
        theirs, ours = (each.algorithm_after(generation) for each in (original, other))
        now = list(_differences(theirs, ours, _CONTRAST))
        if news := "; ".join(part for part in now if part not in standing):
            parts.append(f"after {generation:,}, {news}" if generation else news)
        elif standing and not now:
            parts.append(f"after {generation:,}, alike again")
        standing = now
    return "; ".join(parts)


def _differences(before: Table, after: Table, form: str) -> Iterator[str]:
    for name, parameter in after.parameters().items():
        old, new = getattr(before, name), getattr(after, name)
        if old == new:
            continue
        if name == "method":  # its slots would be a long list
            yield form.format(name=name, old=old, new=new)
            return
        if not parameter.kinds:
            old, new = (parameter.blank if value is None else value for value in (old, new))
            yield form.format(name=name, old=old, new=new).lower()
        elif old.kind == new.kind:
            yield from (f"{name} {difference}" for difference in _differences(old, new, form))
        else:
            others = _differences(type(new)(), new, form)
            yield ", ".join([form.format(name=name, old=old.kind, new=new.kind), *others])
