"""How some settings differ from others, in words such as "mutation rate 0.01 → 0.05"."""

from collections.abc import Iterator

from engine.parameters import Table
from engine.settings.models import Settings


def change_notes(settings: Settings) -> dict[int, str]:
    """What each change did, by its generation."""
    return {
        change.generation: "; ".join(_differences(before, change.algorithm))
        for before, change in zip(settings.algorithms, settings.changes, strict=False)
        if before != change.algorithm
    }


def contrast(original: Settings, other: Settings) -> str:
    """All that sets one run of a problem apart from another, each from when it first does."""
    parts = [*_differences(original.encoding, other.encoding)]
    if original.seed != other.seed:
        parts.append(f"seed {original.seed} → {other.seed}")
    if original.by_hand != other.by_hand:
        parts.append("another start")
    standing: list[str] = []
    for generation in sorted({0, *(each.generation for each in original.changes + other.changes)}):
        algorithms = (each.algorithm_after(generation) for each in (original, other))
        now = list(_differences(*algorithms))
        if news := "; ".join(part for part in now if part not in standing):
            parts.append(f"at {generation:,}, {news}" if generation else news)
        elif standing and not now:
            parts.append(f"at {generation:,}, alike again")
        standing = now
    return "; ".join(parts)


def _differences(before: Table, after: Table) -> Iterator[str]:
    for name, parameter in after.parameters().items():
        old, new = getattr(before, name), getattr(after, name)
        if old == new:
            continue
        if not parameter.kinds:
            old, new = (parameter.blank if value is None else value for value in (old, new))
            yield f"{name} {old} → {new}".lower()
        elif old.kind == new.kind:
            yield from (f"{name} {difference}" for difference in _differences(old, new))
        else:
            others = _differences(type(new)(), new)
            yield ", ".join([f"{name} {old.kind} → {new.kind}", *others])
