"""The window in which a class's hand-ins are checked."""

from gui.marking.dialog import MarkingDialog

__all__ = ["MarkingDialog"]
