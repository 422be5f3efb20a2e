"""The track points of TCX and GPX files."""

import re
from pathlib import Path

from engine.errors import InputError
from engine.files.recordings.samples import Point, Samples, check_count, from_points
from engine.files.recordings.times import iso_seconds

_START = re.compile(r"\s*<(\?xml|!|html|([\w.-]+:)?(gpx|TrainingCenterDatabase))", re.IGNORECASE)
_ROOTS = ("trainingcenterdatabase", "gpx")
_POINTS = ("trackpoint", "trkpt")
# The field of a `Point` that each element gives, however deep in the point's extensions it is.
_FIELDS = {
    "time": "time",
    "heartratebpm": "heart_rate",
    "heartrate": "heart_rate",
    "hr": "heart_rate",
    "speed": "speed",
    "distancemeters": "distance",
    "distance": "distance",
    "latitudedegrees": "latitude",
    "longitudedegrees": "longitude",
}


def is_xml(text: str) -> bool:
    return bool(_START.match(text))


def read_track(path: Path, text: str) -> Samples:
    from xml.parsers import expat

    track = _Track(path)
    parser = expat.ParserCreate()  # without namespaces, as some apps fail to declare theirs
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = track.on_doctype
    parser.StartElementHandler = track.on_start
    parser.CharacterDataHandler = track.text.append
    parser.EndElementHandler = track.on_end
    stripped = text.lstrip()  # Strava puts spaces before the declaration, which XML forbids
    try:
        parser.Parse(stripped, True)
    except (expat.ExpatError, ValueError):
        line = parser.CurrentLineNumber + text.count("\n", 0, len(text) - len(stripped))
        raise InputError(
            f"{path} is damaged or cut short at line {line}; export it again."
        ) from None
    return from_points(path, track.points)


class _Track:
    """Gathers points as the parser goes, so that a long file never becomes a tree."""

    def __init__(self, path: Path) -> None:
        self.points: list[Point] = []
        self.text: list[str] = []
        self._path = path
        self._open: list[str] = []
        self._values: dict[str, float] | None = None  # of the point that is open

    def on_doctype(self, *_: object) -> None:
        """Entities can be declared nowhere else, so none can blow up or fetch anything."""
        raise InputError(
            f"{self._path} has a DOCTYPE, as web pages do and TCX and GPX files do not; "
            "export the run again."
        )

    def on_start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2].lower()
        if not self._open and name not in _ROOTS:
            raise InputError(f"{self._path} is XML, but not TCX or GPX; export the run as either.")
        self._open.append(name)
        self.text.clear()
        if name in _POINTS:
            self._values = {
                "latitude": float(attributes.get("lat") or "nan"),
                "longitude": float(attributes.get("lon") or "nan"),
            }

    def on_end(self, _: str) -> None:
        name = self._open.pop()
        if self._values is None:
            return
        if name in _POINTS:
            self.points.append(Point(**self._values))
            self._values = None
            check_count(self._path, len(self.points))
            return
        field = _FIELDS.get(self._open[-1] if name == "value" else name)
        if field and (text := "".join(self.text).strip()):
            self._values[field] = iso_seconds(text) if field == "time" else float(text)
        self.text.clear()
