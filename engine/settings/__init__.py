"""Everything that determines a run."""

from engine.settings.algorithm import Algorithm
from engine.settings.by_hand import ByHand
from engine.settings.models import Change, Settings
from engine.settings.resolve import override, resolve
from engine.settings.stop import Stop

__all__ = ["Algorithm", "ByHand", "Change", "Settings", "Stop", "override", "resolve"]
