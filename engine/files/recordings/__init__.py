"""A watch's export, or a table of readings, as a `Recording`."""

from engine.files.recordings.cleaning import Found
from engine.files.recordings.formats import read_recording, typed_recording
from engine.files.recordings.units import UNITS, UnknownUnitError

__all__ = ["UNITS", "Found", "UnknownUnitError", "read_recording", "typed_recording"]
