"""Which settings stay on screen in presenter mode."""

from PySide6.QtCore import QSettings

_FIRST_PINS = (
    "algorithm.crossover.probability algorithm.mutation.rate algorithm.mutation.probability"
)


def pins() -> list[str]:
    """The keys of the pinned settings."""
    return str(QSettings().value("pins", _FIRST_PINS)).split()


def set_pinned(key: str, pinned: bool) -> None:
    others = [each for each in pins() if each != key]
    QSettings().setValue("pins", " ".join(others + [key] * pinned))
